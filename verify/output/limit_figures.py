"""The figures of a simulated limit theorem, as PNG."""

import io
import math
from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import norm

from simulations import Result
from simulations.base import Floats
from simulations.tally import EDGES, STEP, Tally

_MOST_PANELS = 6
_PANELS_ACROSS = 3
_REACH = 4.5
_BARS = 60
_SIMULATED, _THEORY, _BOUND = "#0072b2", "#222222", "#d55e00"


def figures_of(result: Result) -> Iterator[tuple[str, str, bytes]]:
    """The name, the caption and the image of each figure."""
    for name, caption, draw in (
        ("histograms", "Histograms of the scaled sums against the normal density", _histograms),
        ("quantiles", "Quantiles of the scaled sums against normal quantiles", _quantiles),
        ("distances", "Distance to the normal law against n, on log axes", _distances),
    ):
        image = io.BytesIO()
        draw(result).savefig(image, format="png", dpi=100, metadata={"Software": None})
        yield name, caption, image.getvalue()


def _chosen(result: Result) -> list[tuple[int, Tally]]:
    """Sizes spread evenly from the first to the last."""
    indices = np.unique(np.linspace(0, len(result.rows) - 1, _MOST_PANELS).round().astype(int))
    return [(result.rows[index].n, result.tallies[index]) for index in indices]


def bar_edges(tally: Tally) -> Floats:
    """On a lattice each bar holds the same number of atoms; otherwise the histogram would look like a comb."""
    width = 2 * _REACH / _BARS
    counts = tally.counts[1:-1]
    atoms = EDGES[:-1][counts > 0] + STEP / 2
    gaps = np.diff(atoms)
    steps = np.round(gaps / gaps.min()) if gaps.size else gaps
    if not gaps.size or gaps.min() < 16 * STEP or np.abs(gaps / gaps.min() - steps).max() > 0.2:
        return np.linspace(-_REACH, _REACH, _BARS + 1, dtype=np.float64)
    spacing = gaps.sum() / steps.sum()
    width = spacing * max(round(width / spacing), 1)
    start = EDGES[counts.argmax()] - spacing / 2
    bars = np.arange(math.floor((-_REACH - start) / width), math.ceil((_REACH - start) / width) + 1)
    return np.asarray(start + width * bars)


def _histograms(result: Result) -> Figure:
    chosen = _chosen(result)
    across = min(len(chosen), _PANELS_ACROSS)
    down = math.ceil(len(chosen) / across)
    figure = Figure(figsize=(3 * across + 0.5, 2.4 * down + 0.4), layout="constrained")
    z = np.linspace(-_REACH, _REACH, 200)
    for position, (n, tally) in enumerate(chosen, start=1):
        axes, edges = figure.add_subplot(down, across, position), bar_edges(tally)
        heights = np.diff(tally.cdf(edges)) / np.diff(edges)
        axes.stairs(heights, edges, fill=True, color=_SIMULATED, alpha=0.6, label="simulated")
        axes.plot(z, norm.pdf(z), color=_THEORY, linewidth=1.2, label="normal")
        axes.set(title=f"n = {n:,}", xlim=(-_REACH, _REACH))
    figure.axes[0].legend(frameon=False, fontsize="small")
    figure.supxlabel("scaled sum", fontsize="medium")
    figure.supylabel("density", fontsize="medium")
    return figure


def _quantiles(result: Result) -> Figure:
    figure = Figure(figsize=(6, 4.5), layout="constrained")
    axes = figure.add_subplot()
    # Further out, a quantile would rest on fewer than ten draws.
    reach = min(norm.isf(10 / result.settings.repetitions), 4)
    z = np.linspace(-reach, reach, 300)
    for n, tally in _chosen(result):
        axes.plot(z, tally.quantiles(norm.cdf(z)), linewidth=1.2, label=f"n = {n:,}")
    axes.plot(z, z, color=_THEORY, linestyle="--", linewidth=1, label="normal")
    axes.set(xlabel="normal quantile", ylabel="simulated quantile (shown within ±8)")
    axes.legend(frameon=False)
    return figure


def _distances(result: Result) -> Figure:
    figure = Figure(figsize=(6, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="n", ylabel="Kolmogorov distance to Φ")
    sizes, band = [row.n for row in result.rows], result.rows[0].band
    floor = min(band, *(row.distance for row in result.rows)) / 3
    for label, style, colour, values in (
        ("simulated", "o-", _SIMULATED, [row.distance for row in result.rows]),
        ("exact law", "x:", _THEORY, [row.exact_distance for row in result.rows]),
        ("Berry–Esseen bound", "s--", _BOUND, [row.bound for row in result.rows]),
    ):
        shown = np.array([value if value and value > floor else np.nan for value in values])
        if np.isfinite(shown).any():
            axes.plot(sizes, shown, style, color=colour, markersize=5, label=label)
    axes.axhspan(floor, band, color="grey", alpha=0.2, linewidth=0, label="within the band")
    axes.set_ylim(bottom=floor)
    axes.legend(frameon=False)
    return figure
