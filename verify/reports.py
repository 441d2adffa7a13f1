"""The result of auditing one note."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from verify.documents.model import Document
from verify.results import Claim, Verdict

WARNINGS = (Verdict.SLIP, Verdict.CONDITIONAL)
FINDINGS = (Verdict.REFUTED, *WARNINGS)


def fails(claim: Claim, *, strict: bool) -> bool:
    return claim.verdict in (FINDINGS if strict else (Verdict.REFUTED,))


@dataclass(frozen=True)
class FileReport:
    path: str
    """As the user gave it."""
    document: Document | None
    claims: tuple[Claim, ...]
    error: str = ""
    """One line that names the file and says why it was not audited, or not fixed."""
    silenced: int = 0
    """How many claims the author's comments and the settings left out."""

    @property
    def findings(self) -> tuple[Claim, ...]:
        """The claims that the author should look at: refuted, slip and conditional."""
        return tuple(claim for claim in self.claims if claim.verdict in FINDINGS)

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in count_verdicts([self]).items() if count)
        return f"<FileReport {self.path!r}: {self.error or counts or 'no claims'}>"


def count_verdicts(reports: Iterable[FileReport]) -> dict[Verdict, int]:
    counts = Counter(claim.verdict for report in reports for claim in report.claims)
    return {verdict: counts[verdict] for verdict in Verdict}
