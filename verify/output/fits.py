"""Fits as text, JSON and Markdown."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from math import log10
from pathlib import Path
from urllib.parse import quote

lazy from matplotlib.figure import Figure

from verify.oracle.results import Fit, Outcome
from verify.output import markup
from verify.output.escaping import printable
from verify.output.json import dump

_BARS = "▁▂▃▄▅▆▇█"
_BAR_COUNT = 24
_SMALLEST_GAP = 1e-13
"""Relative to the loss; below it a gap is rounding."""


def render_json(fits: Sequence[Fit]) -> str:
    return dump({"schema": 1, "fits": [asdict(fit) for fit in fits]})


def render_text(fits: Sequence[Fit]) -> str:
    rows = [_HEADING, *map(_row, fits)] if fits else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row, fit in zip(rows, [None, *fits], strict=False):
        lines.append("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
        if fit and (fit.path or fit.verdict is not Outcome.AGREES):
            lines += [f"    {_explanation(fit)}", *(f"    {label:12}{values}" for label, values in _coefficients(fit))]
    return "".join(printable(line) + "\n" for line in [*lines, *[""] * bool(lines), _summary(fits)])


def render_markdown(fits: Sequence[Fit], figures: Path | None = None, *, link: str | None = None) -> str:
    """Each loss curve is drawn in characters, and also as an image if there is a folder for `figures`.

    `link` is the folder's path as seen from the Markdown file. By default the two stand side by side.
    """
    blocks = ["# Update rules against statsmodels", _summary(fits)]
    if fits:
        blocks.append(markup.table(_HEADING, [[*map(markup.text, _row(fit))] for fit in fits]))
    for number, fit in enumerate(fits, start=1):
        blocks += [f"## {markup.text(f'{_subject(fit)} on {fit.dataset}')}", markup.display_math(fit.latex)]
        blocks.append(f"**{fit.verdict}**: {markup.text(_explanation(fit))}")
        if fit.theta:
            blocks.append("\n".join(f"- {label}: {markup.code(values)}" for label, values in _coefficients(fit)))
        if len(fit.losses) > 1:
            blocks.append(_curve_in_characters(fit))
            if figures:
                _draw_curve(fit, figures / (name := f"loss-{number}-{fit.name}.png"))
                blocks.append(f"![The loss at each step]({quote(f'{link or figures.name}/{name}')})")
    return "\n\n".join(blocks) + "\n"


_HEADING = ("Rule", "Data", "Verdict", "Max error", "Steps")


def _subject(fit: Fit) -> str:
    return f"{fit.path}:{fit.line} ({fit.name})" if fit.path else fit.name


def _row(fit: Fit) -> tuple[str, ...]:
    error = "" if fit.max_error is None else f"{fit.max_error:.1e}"
    return _subject(fit), fit.dataset, fit.verdict, error, str(fit.iterations or "")


def _explanation(fit: Fit) -> str:
    return f"{fit.message} [{fit.diagnosis}]" if fit.diagnosis else fit.message


def _coefficients(fit: Fit) -> list[tuple[str, str]]:
    pairs = (("rule", fit.theta), ("statsmodels", fit.oracle))
    return [(label, ", ".join(f"{value:.9g}" for value in values)) for label, values in pairs if values]


def _summary(fits: Sequence[Fit]) -> str:
    counts = Counter(fit.verdict for fit in fits)
    return ", ".join(f"{outcome}: {counts[outcome]}" for outcome in Outcome) if fits else "No update rule was found."


def _gaps(fit: Fit) -> list[float]:
    """How far each loss lies above the best one."""
    best = fit.best_loss or 0
    return [max(loss - best, _SMALLEST_GAP * (abs(best) or 1)) for _, loss in fit.losses]


def _curve_in_characters(fit: Fit) -> str:
    heights = [log10(gap) for gap in _gaps(fit)]
    low, span = min(heights), max(heights) - min(heights) or 1
    shown = heights[:: max(1, len(heights) // _BAR_COUNT)]
    bars = "".join(_BARS[round((height - low) / span * (len(_BARS) - 1))] for height in shown)
    (_, first), (steps, last) = fit.losses[0], fit.losses[-1]
    return f"Loss curve: `{bars}` from {first:.6g} to {last:.6g} in {steps} steps; the best is {fit.best_loss:.6g}."


def _draw_curve(fit: Fit, file: Path) -> None:
    figure = Figure(figsize=(5, 2.6))
    figure.subplots_adjust(left=0.16, right=0.97, bottom=0.19, top=0.95)
    axes = figure.add_subplot(yscale="log", xlabel="step", ylabel="loss above statsmodels'")
    axes.plot(
        [step for step, _ in fit.losses], _gaps(fit), color="#d55e00" if fit.verdict.blames_the_rule else "#0072b2"
    )
    axes.minorticks_off()
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=100, metadata={"Software": None})


FORMATS = {"text": render_text, "json": render_json, "markdown": render_markdown}
