"""Derivations as text, JSON and Markdown."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

from verify.derivations.latex import to_latex
from verify.derivations.note import formula_rows, write_note
from verify.derivations.steps import Derivation, Step
from verify.output.json import dump


def _summary(derivations: Sequence[Derivation]) -> str:
    verdicts = [verdict for derivation in derivations for step in derivation.steps for verdict in step.verdicts]
    counts = [f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts), key=verdicts.count)[::-1]]
    return f"{len(verdicts)} lines: {', '.join(counts)}."


def render_text(derivations: Sequence[Derivation]) -> str:
    blocks = []
    for derivation in derivations:
        blocks.append(f"{derivation.title} [{derivation.name}]\n{'=' * len(derivation.title)}")
        blocks += map(_step_text, derivation.steps)
    return "\n\n".join([*blocks, _summary(derivations)]) + "\n"


def _step_text(step: Step) -> str:
    rows = [row.replace("&", "", 1) for row in formula_rows(step)]
    lines = [f"  {verdict:9}  {'  ' * (at > 0)}{rows[at]}" for at, verdict in enumerate(step.verdicts)]
    return "\n".join([fill(step.words.replace("$", ""), 100, break_long_words=False), *lines])


def render_json(derivations: Sequence[Derivation]) -> str:
    entries = [
        {"name": each.name, "title": each.title, "holds": each.holds, "steps": [*map(_step_json, each.steps)]}
        for each in derivations
    ]
    return dump({"schema": 1, "derivations": entries})


def _step_json(step: Step) -> dict[str, Any]:
    lines = [
        {"relation": line.relation, "latex": to_latex(line.value), "verdict": verdict}
        for line, verdict in zip(step.lines, step.verdicts, strict=True)
    ]
    return {"name": step.name, "words": step.words, "left": to_latex(step.left) if lines else None, "lines": lines}


def render_markdown(derivations: Sequence[Derivation]) -> str:
    opening = f"SymPy computed each line from its model, and the audit checked it. {_summary(derivations)}"
    return "\n".join([f"# Derivations\n\n{opening}\n", *map(write_note, derivations)])


FORMATS = {"text": render_text, "json": render_json, "markdown": render_markdown}
