"""The result of auditing one note, or one formula."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from verify.documents.model import Document
from verify.results import Claim, Verdict
lazy from verify.output.html import claims_fragment, note_fragment
lazy from verify.output.terminal import describe

WARNINGS = (Verdict.SLIP, Verdict.CONDITIONAL)
FINDINGS = (Verdict.REFUTED, *WARNINGS)
_WORST_FIRST = (*FINDINGS, Verdict.UNCHECKED, Verdict.TESTED, Verdict.PROVED, Verdict.GIVEN)


def worst_verdict(claims: Iterable[Claim]) -> Verdict:
    return min((claim.verdict for claim in claims), key=_WORST_FIRST.index, default=Verdict.UNCHECKED)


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

    def _repr_html_(self) -> str:
        return note_fragment(self)


@dataclass(frozen=True)
class FormulaReport:
    """True only when the formula is confirmed."""

    latex: str
    claims: tuple[Claim, ...]
    """One for each relation of a chain."""

    @property
    def verdict(self) -> Verdict:
        return worst_verdict(self.claims)

    def __bool__(self) -> bool:
        return self.verdict.confirmed

    def __str__(self) -> str:
        described = [describe(claim, None) for claim in self.claims]
        return "\n".join(described) or f"unchecked: {self.latex!r} has no relation such as = or <."

    def __repr__(self) -> str:
        return f"<FormulaReport {self.verdict}: {self.latex!r}>"

    def _repr_html_(self) -> str | None:
        return claims_fragment(self.claims) if self.claims else None


def count_verdicts(reports: Iterable[FileReport]) -> dict[Verdict, int]:
    counts = Counter(claim.verdict for report in reports for claim in report.claims)
    return {verdict: counts[verdict] for verdict in Verdict}
