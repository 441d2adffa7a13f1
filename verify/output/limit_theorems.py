"""A simulated limit theorem -> text, JSON or Markdown."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from simulations import Result, Row
from verify.output import markup
from verify.output.escaping import printable
lazy from verify.output.limit_figures import figures_of

_TITLES = {"lindeberg-levy": "Lindeberg–Lévy", "lyapunov": "Lyapunov", "de-moivre-laplace": "De Moivre–Laplace"}

# Heading, meaning, value. A column with no value in any row is left out.
_COLUMNS: tuple[tuple[str, str, Callable[[Row], float | None]], ...] = (
    ("distance", "simulated Kolmogorov distance to Φ", lambda row: row.distance),
    ("band", "Dvoretzky–Kiefer–Wolfowitz limit on its error", lambda row: row.band),
    ("bound", "Berry–Esseen bound on the distance", lambda row: row.bound),
    ("exact", "distance from the exact law of the sum to Φ", lambda row: row.exact_distance),
    ("gap", "distance from the simulation to the exact law", lambda row: row.exact_gap),
    ("ratio", "Lyapunov's ratio", lambda row: row.lyapunov_ratio),
    (
        "corrected",
        "simulated distance with the continuity correction",
        lambda row: row.binomial.corrected_distance if row.binomial else None,
    ),
    (
        "exact corr.",
        "the same, from the exact law",
        lambda row: row.binomial.exact_corrected_distance if row.binomial else None,
    ),
    (
        "local",
        "largest error of the local theorem, σ P(S = j) ≈ φ(z_j)",
        lambda row: row.binomial.local_error if row.binomial else None,
    ),
)


def render_json(result: Result) -> str:
    document = {
        "schema": 1,
        "theorem": result.theorem,
        "summands": result.summands,
        "hypotheses": result.hypotheses,
        "conditions": [asdict(condition) for condition in result.conditions],
        "verdict": result.verdict,
        "reason": result.reason,
        "rate": result.rate,
        "delta": result.delta,
        "scaling": result.scaling,
        "notes": result.notes,
        "repetitions": result.settings.repetitions,
        "seed": result.settings.seed,
        "error_rate": result.settings.error_rate,
        "rows": [asdict(row) for row in result.rows],
    }
    return json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def render_text(result: Result) -> str:
    table, legend = _table(result)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = [
        f"{_TITLES[result.theorem]}: {result.summands}",
        *_method(result),
        "",
        f"Hypotheses: {result.hypotheses}",
        *(f"  {condition.status:<8} {condition.name}: {condition.detail}" for condition in result.conditions),
        "",
        *("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in table),
        "",
        *(f"  {heading}: {meaning}" for heading, meaning in legend),
        "",
        *_remarks(result),
        f"Verdict: {result.verdict} ({result.reason})",
    ]
    return "".join(printable(line) + "\n" for line in lines)


def render_markdown(
    result: Result, figures: Path | None = None, *, link: str | None = None, embed: bool = False
) -> str:
    """Figures are written to the folder `figures`, or with `embed` into the text, or else left out.

    `link` is the folder's path as seen from the Markdown file. By default the two stand side by side.
    """
    (heading, *rows), legend = _table(result)
    conditions = [(markup.text(found.name), found.status, markup.text(found.detail)) for found in result.conditions]
    blocks = [
        f"## {_TITLES[result.theorem]}: {markup.code(result.summands)}",
        f"Verdict: **{result.verdict}** ({markup.text(result.reason)}).",
        f"Hypotheses: **{result.hypotheses}**.",
        markup.table(("Hypothesis", "Status", "Why"), conditions),
        " ".join(map(markup.text, _method(result))),
        markup.table(heading, rows),
        "\n".join(f"- **{name}**: {markup.text(meaning)}" for name, meaning in legend),
        *map(markup.text, _remarks(result)),
        *(_images(result, figures, link) if figures or embed else ()),
    ]
    return "\n\n".join(blocks) + "\n"


def _images(result: Result, folder: Path | None, link: str | None) -> list[str]:
    # The checksum tells apart summands that differ only in punctuation, such as 2*k and 2**k.
    words = "-".join(re.findall("[a-z0-9]+", f"{result.theorem} {result.summands}".lower()))
    stem = f"{words[:60]}-{zlib.crc32(ascii(result.summands).encode()):08x}"
    images = []
    for name, caption, png in figures_of(result):
        if folder is None:
            target = "data:image/png;base64," + base64.b64encode(png).decode()
        else:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{stem}-{name}.png").write_bytes(png)
            target = quote(f"{link or folder.name}/{stem}-{name}.png")
        images.append(f"![{caption}]({target})")
    return images


def _table(result: Result) -> tuple[list[list[str]], list[tuple[str, str]]]:
    columns = [column for column in _COLUMNS if any(column[2](row) is not None for row in result.rows)]
    body = [[f"{row.n:,}", *(_cell(value(row)) for _, _, value in columns)] for row in result.rows]
    return [["n", *(column[0] for column in columns)], *body], [column[:2] for column in columns]


def _cell(value: float | None) -> str:
    return "–" if value is None else f"{value:.6f}" if value < 100 else f"{value:.3g}"


def _method(result: Result) -> list[str]:
    settings = result.settings
    return [
        f"{settings.repetitions:,} repetitions, seed {settings.seed}, overall error rate {settings.error_rate:g}.",
        f"Scaling: {result.scaling}.",
    ]


def _remarks(result: Result) -> list[str]:
    if result.rate is None:
        return ["Fitted rate: none, because fewer than two distances are above the band.", *result.notes]
    return [f"Fitted rate: distance ∝ n^({result.rate:.2f}), over the sizes above the band.", *result.notes]
