"""A report that GitHub renders: the summary, each finding with its correction, then every step."""

from collections.abc import Iterator, Sequence

from verify.output import Options
from verify.output.evidence import MARKS, evidence, line_name, with_copies
from verify.output.markup import code, display_math, fence, inline_math, table, text
from verify.output.statistics import summary, tables
from verify.reports import FileReport, count_verdicts
from verify.results import Claim, Verdict


def render(reports: Sequence[FileReport], options: Options) -> str:
    counts = [[text(report.path), *map(str, count_verdicts([report]).values())] for report in reports]
    blocks = ["# Audit", summary(reports), table(["note", *Verdict], counts)]
    if errors := [f"- {text(report.error)}" for report in reports if report.error]:
        blocks += ["## Problems with files", "\n".join(errors)]
    if findings := [block for report in reports for block in _findings(report)]:
        blocks += ["## Findings", *findings]
    if options.statistics:
        blocks += ["## Statistics", *(table(heading, rows) for heading, *rows in tables(reports))]
    if steps := [block for report in reports if report.claims for block in _steps(report)]:
        blocks += ["## Step by step", *steps]
    return "\n\n".join(blocks) + "\n"


def _findings(report: FileReport) -> Iterator[str]:
    for claim, copies in with_copies(report.findings):
        yield f"### {MARKS[claim.verdict]} {text(report.path)}, {line_name(claim.place)}: {claim.verdict}"
        yield "**As written**"
        yield _shown(claim, claim.latex or _source(report, claim), well_formed=claim.verdict is not Verdict.SLIP)
        yield f"**Why it fails.** {text(claim.message)} (rule {code(claim.rule)})"
        notes = evidence(claim, report.path) + [("copied on", line_name(copy.place)) for copy in copies]
        if notes:
            yield "\n".join(f"- {label.capitalize()}: {text(words)}" for label, words in notes)
        if claim.repair and claim.repair.corrected:
            yield "**Corrected**"
            yield _shown(claim, claim.repair.corrected, well_formed=True)


def _shown(claim: Claim, latex: str, *, well_formed: bool) -> str:
    if claim.rule == "code":
        return fence(latex, "python")
    return display_math(latex) if well_formed else fence(latex, "latex")


def _steps(report: FileReport) -> list[str]:
    rows = [
        [line_name(claim.place), _step(report, claim), f"{MARKS[claim.verdict]} {claim.verdict}", _grounds(claim)]
        for claim in report.claims
    ]
    return [f"### {text(report.path)}", table(["Where", "Step", "Verdict", "Why"], rows)]


def _step(report: FileReport, claim: Claim) -> str:
    """What may be ill formed is shown as source, since GitHub would show only an error box."""
    if claim.latex and claim.rule != "code" and claim.verdict not in (Verdict.SLIP, Verdict.UNCHECKED):
        return inline_math(claim.latex)
    return code(claim.latex or _source(report, claim))


def _grounds(claim: Claim) -> str:
    return text(claim.message + (f" Assuming: {'; '.join(claim.assumptions)}." if claim.assumptions else ""))


def _source(report: FileReport, claim: Claim) -> str:
    return report.document.source[claim.place.start : claim.place.end] if report.document else ""
