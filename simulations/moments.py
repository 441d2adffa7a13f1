"""Which moments a SciPy family has, and their values, at location 0 and scale 1. Shapes are arrays of one length."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy import stats

from simulations.base import Floats

_FAR_OUT = np.array([1e9, 1e15, 1e21])
_LATTICE_REACH = 2**16
# A rule that misses the known variance by more than this is not trusted with other moments.
_QUADRATURE_TOLERANCE = 1e-3
_MOST_QUADRATURES = 32


@contextmanager
def quietly() -> Iterator[None]:
    """SciPy warns of infinite moments and far tails, which are what we ask it about."""
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def _log_density(family: Any, points: Floats, shapes: Sequence[Any]) -> Floats:
    method = family.logpmf if isinstance(family, stats.rv_discrete) else family.logpdf
    try:
        return np.asarray(method(points, *shapes), dtype=np.float64)
    except ArithmeticError, ValueError, TypeError:
        return np.full(np.broadcast(points, *shapes).shape, np.nan)


@quietly()
def tail_index(family: Any, shapes: Sequence[Floats]) -> Floats:
    """The α with P(|X| > x) ≈ x^-α, or infinity for lighter tails. Moments exist below order α, and no others.

    It is read from the density, because SciPy gives finite values for some moments that do not exist.
    """
    if family.name == "levy_stable":
        # Its density is an integral that fails far out.
        return np.where(shapes[0] < 2, shapes[0], np.inf)
    index = np.full(max(map(len, shapes), default=1), np.inf)
    for side, end in zip((-1, 1), family.support(*shapes), strict=True):
        if np.isinf(end).any():
            log_density = [_log_density(family, side * point, shapes) for point in _FAR_OUT[:, None]]
            near, far = -np.diff(log_density, axis=0) / np.diff(np.log(_FAR_OUT))[:, None] - 1
            is_power_law = (far > 1e-6) & (np.abs(far - near) < 0.01)
            index = np.minimum(index, np.where(is_power_law, np.round(far, 6), np.inf))
    return index


@quietly()
def mean_and_variance(family: Any, shapes: Sequence[Floats]) -> tuple[Floats, Floats]:
    mean, variance = family.stats(*shapes, moments="mv")
    return np.atleast_1d(mean).astype(np.float64), np.atleast_1d(variance).astype(np.float64)


def _closed_form(name: str, shapes: Sequence[Floats], order: float) -> Floats | float | None:
    match name:
        case "bernoulli":
            p, q = shapes[0], 1 - shapes[0]
            return np.asarray((p ** (order - 1) + q ** (order - 1)) * (p * q) ** (1 - order / 2))
        case "uniform":
            return math.pow(3, order / 2) / (order + 1)
        case "norm":
            return math.sqrt(2**order / math.pi) * math.gamma((order + 1) / 2)
        case "expon" if order == 3:
            return 12 / math.e - 2
    return None


@quietly()
def absolute_moment(family: Any, shapes: Sequence[Floats], order: float) -> tuple[Floats, bool]:
    """E|X - μ|^order / σ^order for an order in (2, 4], and whether it is the value itself or an upper bound.

    It is infinite where the moment does not exist, and NaN where it could not be computed.
    """
    if (closed := _closed_form(family.name, shapes, order)) is not None:
        return np.atleast_1d(closed), True
    tails = tail_index(family, shapes)
    if len(tails) == 1 and tails[0] > order:
        value = _integrate(family, [shape[0] for shape in shapes], order, tails[0])
        if math.isfinite(value):
            return np.array([value]), True
    # Hölder's inequality, between the second and the fourth moment.
    kurtosis = np.where(tails > 4, family.stats(*shapes, moments="k") + 3, np.nan)
    moments = np.where(tails > order, kurtosis ** (order / 2 - 1), np.inf)
    # Spend the quadratures where that bound is missing or loosest.
    for index in np.argsort(np.where(np.isinf(moments), 0, moments))[::-1][:_MOST_QUADRATURES]:
        if tails[index] > order:
            own_shapes = [shape[index % len(shape)] for shape in shapes]
            moments[index] = np.fmin(moments[index], _integrate(family, own_shapes, order, tails[index]))
    return moments, False


def _integrate(family: Any, shapes: Sequence[float], order: float, tail: float) -> float:
    mean, variance = map(float, family.stats(*shapes, moments="mv"))
    if not 0 < variance < math.inf:
        return math.nan
    rule = _lattice_rule if isinstance(family, stats.rv_discrete) else _continuous_rule
    second = moment = 0.0
    for side, end in zip((-1, 1), family.support(*shapes), strict=True):
        gaps, widths = rule(side * mean, abs(end - mean), math.sqrt(variance), tail)
        if not gaps.size:
            continue
        log_density = np.nan_to_num(_log_density(family, _points(family, mean + side * gaps), shapes), nan=-np.inf)
        log_z = np.log(gaps / math.sqrt(variance))
        totals = []
        for power in (2, order):
            heights = np.exp(log_density + power * log_z)
            # Past the last node a power law is integrated exactly, and any other tail must have died out.
            beyond = heights[-1] * gaps[-1] if math.isinf(end) else 0.0
            total = float(np.sum(heights * widths) + beyond / (tail - power))
            totals.append(math.nan if math.isinf(tail) and beyond > _QUADRATURE_TOLERANCE * total else total)
        second, moment = second + totals[0], moment + totals[1]
    return moment if abs(second - 1) < _QUADRATURE_TOLERANCE else math.nan


def _points(family: Any, points: Floats) -> Floats:
    return np.round(points) if isinstance(family, stats.rv_discrete) else points


def _lattice_rule(start: float, reach: float, deviation: float, tail: float) -> tuple[Floats, Floats]:
    """The distances from `start` up to the integers above it, each of width 1."""
    far = min(_LATTICE_REACH, 100 * deviation + 100) if math.isinf(tail) else _LATTICE_REACH
    gaps = np.arange(math.floor(start) + 1 - start, min(reach, far) + 0.5, dtype=np.float64)
    return gaps, np.ones_like(gaps)


def _continuous_rule(start: float, reach: float, deviation: float, tail: float) -> tuple[Floats, Floats]:
    """A double-exponential rule on (0, reach). Its nodes crowd at a finite end, where a density may be infinite."""
    steps, step = np.linspace(-3, 4.6, 761, retstep=True)
    free = deviation * np.exp(np.sinh(steps))
    gaps = free / (1 + free / reach)
    widths = step * np.cosh(steps) * gaps**2 / free
    widths[-1] /= 2
    inside = gaps < reach * (1 - 1e-14)
    return gaps[inside], widths[inside]
