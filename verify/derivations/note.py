"""A derivation as a Markdown note, and the audit of that note, which is what checks it."""

import re
from dataclasses import replace

from verify.derivations.latex import to_latex
from verify.derivations.steps import Derivation, Step
lazy from verify.documents import parse_document
lazy from verify.driver import check_document


def formula_rows(step: Step) -> list[str]:
    """The LaTeX of each line of a step, with an alignment mark before its relation."""
    rows = [f"&{line.relation} {to_latex(line.value)}" for line in step.lines]
    return [f"{to_latex(step.left)} {rows[0]}", *rows[1:]] if rows else []


def write_note(derivation: Derivation) -> str:
    return "\n".join(text for text, _ in _note_lines(derivation)) + "\n"


def _note_lines(derivation: Derivation) -> list[tuple[str, tuple[int, int] | None]]:
    """Each line of the note, with the numbers of the step and the line that it shows."""
    lines: list[tuple[str, tuple[int, int] | None]] = [(f"## {derivation.title}", None)]
    for number, step in enumerate(derivation.steps):
        # Backticks inside the dollars keep GitHub's Markdown from editing the formula.
        lines += [("", None), (re.sub(r"\$(.+?)\$", r"$`\1`$", step.words), None)]
        if rows := formula_rows(step):
            lines += [("", None), ("```math", None), (r"\begin{aligned}", None)]
            lines += [(row + r" \\" * (at < len(rows) - 1), (number, at)) for at, row in enumerate(rows)]
            lines += [(r"\end{aligned}", None), ("```", None)]
    return lines


def check(derivation: Derivation) -> Derivation:
    """The derivation with the audit's verdicts on its lines."""
    claims = check_document(parse_document(write_note(derivation), f"{derivation.name}.md"))
    shown = [position for _, position in _note_lines(derivation)]

    def checked(number: int, step: Step) -> Step:
        lines = [
            replace(line, claims=tuple(claim for claim in claims if shown[claim.place.line - 1] == (number, at)))
            for at, line in enumerate(step.lines)
        ]
        return replace(step, lines=tuple(lines))

    return replace(derivation, steps=tuple(checked(number, step) for number, step in enumerate(derivation.steps)))
