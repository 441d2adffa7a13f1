"""Numerical integration by the double-exponential rules, with an estimate of its error."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from flint import arb, ctx

from verify.checks.evaluation.arithmetic import size
from verify.checks.evaluation.world import Value

type Integrand = Callable[[list[arb], int], list[Value]]
"""Its value at each of some points. It is told how many times as many will be wanted in all, at the least."""
type Estimate = tuple[Value, arb]
"""A value, and how far off it may be."""
type Weighted = Callable[[Sequence[int], int], list[Value]]
"""The integrand times its weight, at t = step / 64 for each step."""

NEGLIGIBLE = arb(1e-21)
_NODE_PRECISION = 320
_COARSEST = 16
_LAST_STEP = 368
"""Far enough for a singularity like 1/√x to have died out."""
_REACHES = {
    "finite": (96, 96),
    "half": (96, 112),
    "line": (112, 112),
    "damped half": (96, 288),
    "damped line": (288, 288),
}
"""The steps down and up that are always looked at, out to |x| = 40 or more, as a second peak may lie there."""


def integrate(integrand: Integrand, lower: arb, upper: arb, *, is_damped: bool, is_rough: bool) -> Estimate | None:
    """None if it does not settle. `is_damped` says that the integrand may well die out exponentially."""
    kind = ("line", "half", "finite")[lower.is_finite() + upper.is_finite()]
    start = lower if lower.is_finite() else upper if upper.is_finite() else arb(0)
    stretch = upper - lower if kind == "finite" else arb(-1 if upper.is_finite() else 1)
    for rule in ("damped " + kind, kind) if is_damped and kind != "finite" else (kind,):
        weighted = partial(_at, integrand, rule, start, stretch)
        if coarse := _coarse(weighted, _REACHES[rule], 1 if is_rough else 4):
            return _rough(coarse) if is_rough else _refined(weighted, coarse)
    return None


def of_polynomial(integrand: Integrand, lower: arb, upper: arb, degree: int) -> Value:
    """Gauss's rule, which for a polynomial is exact."""
    nodes, half = _legendre(degree // 2 + 1, ctx.prec), (upper - lower) / 2
    values = integrand([lower + half * (1 + point) for point, _ in nodes], 1)
    return _total([value * weight for value, (_, weight) in zip(values, nodes, strict=True)]) * half


@cache
def _legendre(count: int, _precision: int) -> list[tuple[arb, arb]]:
    return [arb.legendre_p_root(count, at, weight=True) for at in range(count)]


@cache
def _abscissa(rule: str, step: int) -> tuple[arb, arb]:
    with ctx.workprec(_NODE_PRECISION):
        t = arb(step) / 64
        u, speed = t.sinh() * arb.pi() / 2, t.cosh() * arb.pi() / 2
        if rule == "finite":
            point, weight = 1 / (1 + (-2 * u).exp()), speed / (2 * u.cosh() ** 2)
        elif rule == "half":
            point, weight = u.exp(), speed * u.exp()
        elif rule == "line":
            point, weight = u.sinh(), speed * u.cosh()
        # An integrand that dies out exponentially needs only one more exponential, and then far fewer points.
        elif rule == "damped half":
            point = (t - (-t).exp()).exp()
            weight = point * (1 + (-t).exp())
        else:
            point, weight = t.sinh(), t.cosh()
        return point.mid(), weight.mid()


def _at(integrand: Integrand, rule: str, start: arb, stretch: arb, steps: Sequence[int], times: int) -> list[Value]:
    nodes, scale = [_abscissa(rule, step) for step in steps], abs(stretch)
    values = integrand([start + stretch * point for point, _ in nodes], times)
    return [value * (weight * scale) for value, (_, weight) in zip(values, nodes, strict=True)]


def _coarse(weighted: Weighted, reaches: tuple[int, int], times: int) -> dict[int, Value] | None:
    """The values at the coarsest stride, out to where they have died out. None if they never do."""
    steps = range(-reaches[0], reaches[1] + 1, _COARSEST)
    values = dict(zip(steps, weighted(steps, times), strict=True))
    sizes = dict(zip(steps, map(size, values.values()), strict=True))
    mass = sum(sizes.values())
    for step, way in (steps[0], -_COARSEST), (steps[-1], _COARSEST):
        while not (mass > 0 and sizes[step] + sizes[step - way] < mass * NEGLIGIBLE) and abs(step) < _LAST_STEP:
            step += way
            values[step] = weighted([step], 1)[0]
            sizes[step] = size(values[step])
            mass += sizes[step]
        if mass > 0 and not sizes[step] + sizes[step - way] < mass * NEGLIGIBLE:
            return None
    least = mass * NEGLIGIBLE
    seen = [-64, 64, *[step for step, magnitude in sizes.items() if magnitude > least]]
    return {step: values[step] for step in range(min(seen) - _COARSEST, max(seen) + 2 * _COARSEST, _COARSEST)}


def _rough(coarse: dict[int, Value]) -> Estimate:
    """Every other point gives a worse estimate, whose error bounds this one's."""
    values = list(coarse.values())
    even, odd = _total(values[::2]), _total(values[1::2])
    return (even + odd) * _COARSEST / 64, size(even - odd) + _mass(values) / 1000


def _refined(weighted: Weighted, coarse: dict[int, Value]) -> Estimate | None:
    values = list(coarse.values())
    total, mass = _total(values), _mass(values)
    for stride in (8, 4, 2, 1):
        before, mass_before = 2 * total, 2 * mass
        values = weighted(range(min(coarse) + stride, max(coarse), 2 * stride), 3 if stride == 8 else 1)
        total, mass = total + _total(values), mass + _mass(values)
        change = size(total - before) / mass if mass > 0 else arb(0)
        # The two sides of a pole can cancel at every stride, but their sizes do not settle.
        if stride <= 4 and change < 1e-10 and abs(mass - mass_before) <= mass / 200:
            # Halving the stride about doubles the number of right digits.
            error = 4 * mass * ((change**1.5 if change > 0 else 0) + arb(1e-19))
            return total * stride / 64, error * stride / 64
    return None


def _total(values: list[Value]) -> Value:
    return sum(values[1:], values[0])


def _mass(values: list[Value]) -> arb:
    return arb(sum(map(arb.abs_upper if isinstance(values[0], arb) else size, values)))
