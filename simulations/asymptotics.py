"""The limit of Lyapunov's ratio, taken with SymPy.

Formulas built from k, powers, exp and log are eventually monotone, so the growth of their partial sums follows from
the logarithmic derivative of the term. What oscillates is replaced by the interval that it stays in.
"""

import itertools
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import sympy as sp

from simulations import moments
from simulations.base import Status
from simulations.distributions import Distribution
from simulations.formulas import Formula, evaluate

_K = sp.Symbol("n", positive=True)
_MOST_CALLS = 3_000_000
# SymPy would write out a power with a larger exact exponent digit by digit.
_LARGEST_EXPONENT = 100
_LONGEST_FORM = 30

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "k": lambda: _K,
    "pi": lambda: sp.pi,
    "e": lambda: sp.E,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
    "%": sp.Mod,
    "sqrt": sp.sqrt,
    "exp": sp.exp,
    "log": sp.log,
    "sin": sp.sin,
    "cos": sp.cos,
}


def _count_moments(variance: Any) -> tuple[Any, Any]:
    return variance, 3 + 1 / variance


# The variance, and an upper bound on the kurtosis up to a constant factor, for shapes that leave every compact set.
_MOMENTS: dict[str, Callable[..., tuple[Any, Any]]] = {
    "bernoulli": lambda p: _count_moments(p * (1 - p)),
    "binom": lambda n, p: _count_moments(n * p * (1 - p)),
    "poisson": _count_moments,
    "skellam": lambda first, second: _count_moments(first + second),
    "gamma": _count_moments,
    "erlang": _count_moments,
    "chi2": _count_moments,
    "geom": lambda p: _count_moments((1 - p) / p**2),
    "nbinom": lambda n, p: (n * (1 - p) / p**2, 3 + 6 / n + p**2 / (n * (1 - p))),
    "randint": lambda low, high: ((high - low) ** 2 - 1, sp.Integer(2)),
    "beta": lambda a, b: (a * b / ((a + b) ** 2 * (a + b + 1)), 3 + 1 / a + 1 / b),
    "lognorm": lambda s: ((sp.exp(s**2) - 1) * sp.exp(s**2), sp.exp(4 * s**2)),
    "t": lambda df: (df / (df - 2), 3 + 6 / (df - 4)),
}


class _Undecided(Exception):
    pass


class _OutOfSteps(BaseException):
    """Not an Exception, so that none of SymPy's handlers swallows it."""


@contextmanager
def _step_budget() -> Iterator[None]:
    """Count calls and not seconds, so that the answer does not depend on the machine's load."""
    calls, previous = itertools.count(), sys.gettrace()

    def count(*_: object) -> None:
        if next(calls) > _MOST_CALLS:
            raise _OutOfSteps

    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(previous)


def lyapunov_limit(distribution: Distribution, delta: float, moment: float | None) -> tuple[Status, str]:
    """Whether the ratio tends to 0, and why. `moment` is E|X - μ|^(2+δ) / σ^(2+δ), if all summands share it."""
    try:
        with _step_budget():
            return _decide(distribution, sp.Rational(str(delta)).limit_denominator(1000), moment)
    except _Undecided, _OutOfSteps, NotImplementedError, sp.PoleError, ArithmeticError, TypeError, ValueError:
        return Status.UNKNOWN, "SymPy could not take the limit of the ratio"


def _decide(distribution: Distribution, delta: Any, moment: float | None) -> tuple[Status, str]:
    ranges: dict[Any, Any] = {}
    scale = _without_bounded_factor(_symbolic(distribution.scale, ranges), ranges)
    shapes = [_symbolic(formula, ranges) for formula in distribution.shapes.values()]
    variance, kurtosis = _orders_of_moments(distribution.family, shapes, ranges, float(2 + delta))
    variance, power = variance * _leading_term(scale) ** 2, 1 + delta / 2
    total_variance = _growth_of_sum(variance)
    if total_variance is None:
        return Status.BROKEN, "the variances have a finite sum, so B_n stays bounded and the ratio cannot tend to 0"

    def ratio(term: Any) -> Any:
        return (_growth_of_sum(term) or 1) / total_variance**power

    # The moment lies between σ^(2+δ) (Jensen) and σ^(2+δ) · kurtosis^(δ/2) (Hölder).
    exact = moment is not None and not ranges
    upper = ratio(variance**power * kurtosis ** (delta / 2))
    if _limit(upper) == 0:
        return Status.HOLD, f"the ratio tends to 0{_order(upper)}"
    lower = _limit(ratio(variance**power))
    if lower == 0:
        raise _Undecided
    if exact:
        closed_form = f"{moment:.4g} × {sp.simplify(lower)} = " if len(str(lower)) < _LONGEST_FORM else ""
        return Status.BROKEN, f"the ratio tends to {closed_form}{float(moment * lower):.4g}, not to 0"
    return Status.BROKEN, "the last summands keep a share of the variance, so the ratio does not tend to 0"


def _order(ratio: Any) -> str:
    exponent = _limit(_K * sp.diff(ratio, _K) / ratio)
    is_power = exponent.is_Rational and exponent < 0 and _limit(ratio / _K**exponent).is_finite
    return f", as O(n^({exponent}))" if is_power else ""


def _symbolic(formula: Formula, ranges: dict[Any, Any]) -> Any:
    """The formula in SymPy. Each oscillating part becomes a symbol, whose interval is put in `ranges`."""
    if formula.operation == "number":
        return sp.Rational(repr(formula.value))
    if not formula.varies and abs(evaluate(formula, np.ones(1)).log[0]) > 700 and evaluate(formula, np.ones(1)).sign[0]:
        raise _Undecided
    operands = [_symbolic(operand, ranges) for operand in formula.operands]
    if formula.operation == "**" and any(abs(atom) > _LARGEST_EXPONENT for atom in operands[1].atoms(sp.Number)):
        raise _Undecided
    if formula.varies and (interval := _oscillation(formula.operation, operands)) is not None:
        symbol = sp.Dummy(real=True)
        ranges[symbol] = interval
        return symbol
    return _OPERATIONS[formula.operation](*operands)


def _oscillation(operation: str, operands: list[Any]) -> Any:
    if operation in ("sin", "cos") or (operation == "**" and operands[0] == -1):
        return sp.AccumBounds(-1, 1)
    if operation == "**" and operands[0].is_negative and not operands[1].is_number:
        raise _Undecided
    if operation != "%":
        return None
    dividend, modulus = operands
    if not (modulus.is_number and modulus.is_positive):
        raise _Undecided
    is_whole = modulus.is_integer and dividend.subs(_K, sp.Dummy(integer=True)).is_integer
    return sp.AccumBounds(0, modulus - 1 if is_whole else modulus)


def _interval(expression: Any, ranges: dict[Any, Any]) -> tuple[float, float]:
    value = expression.subs(ranges)
    low, high = (value.min, value.max) if isinstance(value, sp.AccumBounds) else (value, value)
    return float(low), float(high)


def _without_bounded_factor(scale: Any, ranges: dict[Any, Any]) -> Any:
    """A factor that stays between two positive numbers cannot change whether the ratio tends to 0."""
    if not ranges:
        return scale
    steady, oscillating = sp.factor_terms(scale).as_independent(*ranges, as_Add=False)
    low, high = _interval(sp.limit(oscillating, _K, sp.oo), ranges)
    if not 0 < low <= high < np.inf:
        raise _Undecided
    return steady


def _orders_of_moments(family: Any, shapes: list[Any], ranges: dict[Any, Any], order: float) -> tuple[Any, Any]:
    if not any(shape.free_symbols for shape in shapes) or _stay_regular(family, shapes, ranges, order):
        return sp.S.One, sp.S.One
    if family.name not in _MOMENTS or any(shape.free_symbols - {_K} for shape in shapes):
        raise _Undecided
    variance, kurtosis = map(_leading_term, _MOMENTS[family.name](*shapes))
    if _limit(kurtosis) < 1:
        raise _Undecided
    return variance, kurtosis


def _stay_regular(family: Any, shapes: list[Any], ranges: dict[Any, Any], order: float) -> bool:
    """Whether the shapes end up in a box at whose corners the variance is positive and the moment finite."""
    box = [_interval(sp.limit(shape, _K, sp.oo), ranges) for shape in shapes]
    if not np.isfinite(box).all():
        return False
    corners = list(np.array(list(itertools.product(*box))).T)
    variance = moments.mean_and_variance(family, corners)[1]
    return bool(np.all((variance > 0) & (variance < np.inf)) and np.all(moments.tail_index(family, corners) > order))


def _leading_term(expression: Any) -> Any:
    """A simpler expression with the same growth, which makes every later limit many times cheaper."""
    if expression.has(sp.exp) or any(power.exp.has(_K) for power in expression.atoms(sp.Pow)):
        return expression
    small = sp.Dummy(positive=True)
    return sp.expand_log(expression.subs(_K, 1 / small).as_leading_term(small).subs(small, 1 / _K))


def _limit(expression: Any) -> Any:
    value = sp.limit(expression, _K, sp.oo)
    if not (value.is_number and value.is_extended_real) or value.has(sp.AccumBounds, sp.Limit):
        raise _Undecided
    return value


def _growth_of_sum(term: Any) -> Any:
    """An expression asymptotic to the sum of the first n terms, or None if the series converges."""
    slope = sp.expand_mul(sp.diff(term, _K) / term)
    geometric = _limit(slope)
    if geometric != 0:
        return term / (1 - sp.exp(-geometric)) if geometric > 0 else None
    # Karamata's theorem for term ≈ k^a, and at a = -1 once more for term ≈ log(k)^a / k.
    for stretch in (_K, _K * sp.log(_K)):
        index = _limit(stretch * slope + sp.diff(stretch, _K))
        if index == sp.oo:
            return term / (slope + sp.diff(stretch, _K) / stretch)
        if index != 0:
            return stretch * term / index if index > 0 else None
    raise _Undecided
