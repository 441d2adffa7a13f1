"""Claims as test cases, in plain tuples that can travel between a test runner's processes."""

from collections import Counter
from collections.abc import Iterator

from verify.output.escaping import printable
from verify.output.terminal import describe
from verify.reports import WARNINGS, FileReport, fails
from verify.results import Verdict


def outcomes(report: FileReport, *, strict: bool) -> Iterator[tuple[str, int, str, str]]:
    """The name, line, outcome (pass, fail, warn or skip) and explanation of each claim that is not given."""
    if report.error:
        yield "readable", 1, "fail", printable(report.error)
    seen: Counter[str] = Counter()
    for claim in report.claims:
        if claim.verdict is Verdict.GIVEN:
            continue
        cell = "" if claim.place.cell is None else f"cell{claim.place.cell}-"
        name = f"{cell}line{claim.place.line}-{claim.rule}"
        seen[name] += 1
        if fails(claim, strict=strict):
            outcome, text = "fail", describe(claim, report.document)
        elif claim.verdict in WARNINGS:
            outcome, text = "warn", describe(claim, report.document)
        else:
            outcome, text = "pass" if claim.verdict.confirmed else "skip", printable(claim.message)
        yield name if seen[name] == 1 else f"{name}-{seen[name]}", claim.place.line, outcome, text
