"""Numerical integration, with an estimate of its error."""

from collections.abc import Callable
from functools import cache, partial

from flint import arb, ctx

from verify.checks.evaluation.arithmetic import size
from verify.checks.evaluation.world import Value

Integrand = Callable[[arb], Value]
Estimate = tuple[Value, arb]
"""A value, and how far off it may be."""

NEGLIGIBLE = arb(1e-21)
_LONGEST_FOR_GAUSS = 8
"""On a longer range, all the nodes might miss a peak."""
_LAST_STEP = 368
"""Far enough for a singularity like 1/√x to have died out."""
_NODE_PRECISION = 320


def integrate(integrand: Integrand, lower: arb, upper: arb, *, is_smooth: bool, is_damped: bool) -> Estimate | None:
    """None if it does not settle. `is_damped` says that the integrand may well die out exponentially."""
    length = upper - lower
    if length.is_finite():
        found = _gauss(integrand, lower, length) if is_smooth and length < _LONGEST_FOR_GAUSS else None
        return found or _trapezoid(partial(_at, integrand, "finite", lower, length, length))
    kind = "half" if lower.is_finite() or upper.is_finite() else "line"
    start, way = (lower, 1) if lower.is_finite() else (upper, -1) if upper.is_finite() else (0, 1)
    found = _trapezoid(partial(_at, integrand, "damped " + kind, start, way, 1)) if is_damped else None
    return found or _trapezoid(partial(_at, integrand, kind, start, way, 1))


@cache
def _legendre(count: int) -> list[tuple[arb, arb]]:
    """The nodes and weights of Gauss's rule on [0, 1]."""
    with ctx.workprec(_NODE_PRECISION):
        roots = (arb.legendre_p_root(count, at, weight=True) for at in range(count))
        return [(((1 + root) / 2).mid(), (weight / 2).mid()) for root, weight in roots]


def _gauss(integrand: Integrand, lower: arb, length: arb) -> Estimate | None:
    """A third of the nodes that `_trapezoid` needs, unless the integrand is singular at an end."""
    rough, fine = (
        [integrand(lower + length * node) * (weight * length) for node, weight in _legendre(count)]
        for count in (16, 24)
    )
    estimate, mass = sum(fine[1:], fine[0]), sum(map(size, fine))
    # At a singular end it converges only like a power, so no more digits are claimed than the two rules share.
    error = 4 * size(estimate - sum(rough[1:], rough[0])) + mass * 1e-19
    return (estimate, error) if error < mass * 1e-16 else None


@cache
def _abscissa(kind: str, step: int) -> tuple[arb, arb]:
    """A point and weight of the double-exponential rules, at t = step / 64."""
    with ctx.workprec(_NODE_PRECISION):
        t = arb(step) / 64
        u, speed = t.sinh() * arb.pi() / 2, t.cosh() * arb.pi() / 2
        if kind == "finite":
            point, weight = 1 / (1 + (-2 * u).exp()), speed / (2 * u.cosh() ** 2)
        elif kind == "half":
            point, weight = u.exp(), speed * u.exp()
        elif kind == "line":
            point, weight = u.sinh(), speed * u.cosh()
        # An integrand that dies out exponentially needs only one more exponential, and then far fewer points.
        elif kind == "damped half":
            point = (t - (-t).exp()).exp()
            weight = point * (1 + (-t).exp())
        else:
            point, weight = t.sinh(), t.cosh()
        return point.mid(), weight.mid()


def _at(integrand: Integrand, kind: str, start: Value, stretch: Value, scale: Value, step: int) -> Value:
    point, weight = _abscissa(kind, step)
    return integrand(start + stretch * point) * (weight * scale)


def _trapezoid(weighted: Callable[[int], Value]) -> Estimate | None:
    running = weighted(0)
    mass, ends = size(running), []
    for direction in (-16, 16):
        step, small = 0, 0
        while small < 2:
            step += direction
            if abs(step) > _LAST_STEP:
                return None
            running += (value := weighted(step))
            mass += (magnitude := size(value))
            small = small + 1 if abs(step) > 64 and magnitude <= mass * NEGLIGIBLE else 0
        ends.append(step - direction)
    for stride in (8, 4, 2, 1):
        before = running * (2 * stride) / 64
        for step in range(ends[0] + stride, ends[1], 2 * stride):
            running += weighted(step)
        estimate = running * stride / 64
        # Halving the stride about doubles the number of right digits.
        change = size(estimate - before) / (mass / 4) if mass > 0 else arb(0)
        if stride <= 4 and change < 1e-10:
            return estimate, mass * (change**1.5 if change > 0 else 0) + mass * 1e-19
    return None
