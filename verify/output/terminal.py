"""Findings as a compiler gives them: the line, a caret under the fault, the evidence and the fix."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.documents.model import Document
from verify.output import Options
from verify.output.escaping import one_line, printable
from verify.output.evidence import evidence, is_fixable, location, with_copies
from verify.output.excerpts import Excerpt, excerpts, repaired
from verify.output.statistics import Table, counted, summary, tables
from verify.reports import FileReport
from verify.results import Claim, Verdict

BOLD, DIM, RED, GREEN, YELLOW, BLUE = "1", "2", "1;31", "1;32", "1;33", "1;34"
COLOURS = {
    Verdict.PROVED: GREEN,
    Verdict.TESTED: GREEN,
    Verdict.REFUTED: RED,
    Verdict.SLIP: YELLOW,
    Verdict.CONDITIONAL: YELLOW,
    Verdict.GIVEN: DIM,
    Verdict.UNCHECKED: BLUE,
}


def render(reports: Sequence[FileReport], options: Options) -> str:
    blocks = []
    for report in reports:
        printer = _Printer(report.path, report.document, options.colour)
        for claim, copies in with_copies(report.claims if options.verbose else report.findings):
            blocks.append(printer.claim(claim) + [line for copy in copies for line in printer.copy(copy)])
    if options.statistics:
        blocks += map(_aligned, tables(reports))
    blocks.append([summary(reports), *_hints(reports, options)])
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def describe(claim: Claim, document: Document | None) -> str:
    """One claim as plain text."""
    return "\n".join(_Printer(document.path if document else "", document, colour=False).claim(claim))


class _Printer(NamedTuple):
    path: str
    document: Document | None
    colour: bool

    def claim(self, claim: Claim) -> list[str]:
        verdict = self.paint(claim.verdict, COLOURS[claim.verdict])
        heading = f"{verdict}: {printable(one_line(claim.message))} {self.paint(f'[{claim.rule}]', DIM)}"
        notes = [self.note(label, text) for label, text in evidence(claim, self.path)]
        return [self.place(claim) + heading, *self.source(claim), *notes, *self.repair(claim)]

    def copy(self, claim: Claim) -> list[str]:
        where = location(self.path, claim.fault or claim.place)
        return [self.note("copied at", where), *self.source(claim)]

    def place(self, claim: Claim) -> str:
        return self.paint(f"{location(self.path, claim.fault or claim.place)}: ", BOLD) if self.path else ""

    def source(self, claim: Claim) -> list[str]:
        if self.document is None:
            return [self.note("claim", claim.latex)]
        place = claim.fault or claim.place
        return self.marked(excerpts(self.document, place.start, place.end), "^", COLOURS[claim.verdict])

    def repair(self, claim: Claim) -> list[str]:
        if claim.repair and claim.repair.edits and self.document:
            return self.marked(repaired(self.document, claim.repair.edits), "~", GREEN)
        return [self.note("corrected", claim.repair.corrected)] if claim.repair and claim.repair.corrected else []

    def marked(self, shown: list[Excerpt], mark: str, colour: str) -> list[str]:
        lines = []
        for excerpt in shown:
            lines.append(f"{self.paint(f'{excerpt.line:5} |', BLUE)} {excerpt.text}".rstrip())
            lines.append(f"{self.paint('      |', BLUE)} {self.paint(excerpt.underline(mark), colour)}")
        return lines

    def note(self, label: str, text: str) -> str:
        return f"{self.paint('      =', BLUE)} {self.paint(f'{label}:', BOLD)} {printable(one_line(text))}"

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{printable(text)}\x1b[0m" if self.colour else printable(text)


def _aligned(table: Table) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, counts, widths[1:], strict=True)]) for name, *counts in table
    ]


def _hints(reports: Sequence[FileReport], options: Options) -> list[str]:
    claims = [claim for report in reports for claim in report.claims]
    hints = []
    if fixable := sum(map(is_fixable, claims)):
        hints.append(f"--fix repairs {counted(fixable, 'finding')}; --diff shows how.")
    if not options.verbose and any(claim.verdict is Verdict.UNCHECKED for claim in claims):
        hints.append("--verbose says why a claim is unchecked.")
    return [" ".join(hints)] if hints else []
