"""Limits, by continuity, L'Hôpital's rule, or the leading term at infinity."""

from typing import NamedTuple

from verify.checks.proof.algebra import Algebra, Undecided, Unsupported
from verify.checks.proof.binding import fresh, put
from verify.checks.proof.derivatives import JUMPS, Derivative
from verify.checks.proof.factoring import factor, multiplied_out, numerator
from verify.checks.proof.functions import absolute, pi
from verify.checks.proof.polynomials import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    collected,
    nested,
    number,
    partition,
    raised,
    single,
    total,
)
from verify.checks.proof.powers import exp, log, power, quotient
from verify.checks.proof.signs import NEGATIVE, NIL, POSITIVE, infinity, infinity_sign, sign

_MOST_DERIVATIVES = 3
_UNCERTAIN = (*JUMPS, "frozen", "expect", "combination")
"""Kinds of atom that may hide a jump or a pole."""


class _Growth(NamedTuple):
    """The value is asymptotic to size·exp(rate), where the rate is zero or unbounded."""

    size: Poly
    rate: Poly


def limit(a: Algebra, body: Poly, variable: Atom, point: Poly, *, from_above: bool) -> Poly:
    """The limit, which may be infinite."""
    if any(variable in atom.free and (atom.bound or atom.kind in _UNCERTAIN) for atom in nested(body)):
        raise Unsupported
    large = fresh(a, "real", (ONE, infinity(a)), body.free | point.free)
    if side := infinity_sign(point):
        body = put(a, body, variable, large.poly * side)
        value = _by_logarithm(a, body, large)
        return _at_infinity(a, body, large) if value is None else value
    if (value := _by_continuity(a, body, variable, point)) is not None:
        return value
    steps = [power(a, large.poly, -1) * side for side in ((1,) if from_above else (1, -1))]
    values = [_at_infinity(a, put(a, body, variable, point + step), large) for step in steps]
    if values[0] != values[-1]:
        raise Unsupported
    return values[0]


def _by_continuity(a: Algebra, body: Poly, variable: Atom, point: Poly) -> Poly | None:
    coefficient, monomial = factor(a, body)
    below = raised(tuple(pair for pair in monomial if pair[1] < 0 and variable in pair[0].free), -1)
    bottom = a.settled(single(below))
    top = multiplied_out(a, (coefficient, tuple(pair for pair in monomial if (pair[0], -pair[1]) not in below)))
    is_smooth = not any(atom.kind in ("abs", "power") and variable in atom.free for atom in nested(body))
    slope = Derivative(a, variable)
    try:
        for _ in range(_MOST_DERIVATIVES + 1):
            high, low = put(a, top, variable, point), put(a, bottom, variable, point)
            if numerator(a, low):
                return quotient(a, high, low)
            if numerator(a, high) or not is_smooth:
                break
            top, bottom = slope(top), slope(bottom)
    except Undecided:
        pass
    return None


def _by_logarithm(a: Algebra, body: Poly, large: Atom) -> Poly | None:
    """For a positive product, such as (1 + x/n)^n, whose logarithm is smooth in 1/n."""
    if len(body) != 1 or not any(atom.kind in ("exp", "power") for atom in body.atoms):
        return None
    ((monomial, coefficient),) = body.items()
    varying, fixed = partition(monomial, lambda atom: large in atom.free)
    small = fresh(a, "real", (ZERO, ONE), body.free)
    inverted = put(a, single(varying), large, power(a, small.poly, -1))
    value = _by_continuity(a, log(a, inverted), small, ZERO) if sign(a, inverted) == POSITIVE else None
    return None if value is None else a.mul(single(fixed, coefficient), exp(a, value))


def _at_infinity(a: Algebra, body: Poly, variable: Atom) -> Poly:
    size, rate = _growth(a, body, variable)
    if not rate or _direction(a, rate, variable) < 0:
        return ZERO if rate else size
    return infinity(a) * _strict_sign(a, size)


def _strict_sign(a: Algebra, value: Poly) -> int:
    signs = sign(a, value)
    if signs not in (POSITIVE, NEGATIVE):
        raise Unsupported
    return 1 if signs == POSITIVE else -1


def _direction(a: Algebra, rate: Poly, variable: Atom) -> int:
    """The sign of the infinity to which a rate tends."""
    parts = collected(rate, lambda atom: variable in atom.free)
    depths = {_logs_around(single(monomial).lone, variable): part for monomial, part in parts.items()}
    if -1 not in depths:
        return _strict_sign(a, depths[min(depths)])
    size, inner = _growth(a, rate, variable)
    if not inner or _direction(a, inner, variable) < 0:
        raise Unsupported
    return _strict_sign(a, size)


def _logs_around(atom: Atom | None, variable: Atom) -> int:
    """0 for x, 1 for log x, 2 for log log x and so on; -1 for anything else."""
    if atom is variable:
        return 0
    inner = _logs_around(atom.args[0].lone, variable) if atom and atom.kind == "log" else -1
    return inner + 1 if inner >= 0 else -1


def _growth(a: Algebra, value: Poly, variable: Atom) -> _Growth:
    a.spend(100)
    best: _Growth | None = None
    for monomial, outside in collected(value, lambda atom: variable in atom.free).items():
        size, rate = _monomial_growth(a, monomial, variable)
        if best and rate == best.rate:
            best = _Growth(best.size + a.mul(outside, size), rate)
        elif not best or _direction(a, rate - best.rate, variable) > 0:
            best = _Growth(a.mul(outside, size), rate)
    return best or _Growth(ZERO, ZERO)


def _monomial_growth(a: Algebra, monomial: Monomial, variable: Atom) -> _Growth:
    parts = [(_atom_growth(a, atom, variable), exponent) for atom, exponent in monomial]
    if any(exponent < 0 and sign(a, growth.size) & NIL for growth, exponent in parts):
        raise Unsupported
    size = a.mul(*[power(a, growth.size, exponent) for growth, exponent in parts])
    return _Growth(size, total(a.mul(growth.rate, number(exponent)) for growth, exponent in parts))


def _atom_growth(a: Algebra, atom: Atom, variable: Atom) -> _Growth:
    if _logs_around(atom, variable) >= 0:
        return _Growth(ONE, log(a, atom.poly))
    if atom.kind not in ("bracket", "abs", "log", "exp", "erf", "arctan", "sin", "cos"):
        raise Unsupported
    size, rate = _growth(a, atom.args[0], variable)
    if atom.kind in ("bracket", "abs"):
        return _Growth(absolute(a, size) if atom.kind == "abs" else size, rate)
    if atom.kind == "log":
        if sign(a, size) & NIL:
            raise Unsupported
        return _growth(a, rate, variable) if rate else _Growth(log(a, size), ZERO)
    if not rate or _direction(a, rate, variable) < 0:
        return _Growth(atom.make(a, ZERO if rate else size), ZERO)
    if atom.kind == "exp":
        return _Growth(ONE, atom.args[0])
    if atom.kind in ("sin", "cos"):
        raise Unsupported
    return _Growth((ONE if atom.kind == "erf" else a.mul(HALF, pi(a))) * _strict_sign(a, size), ZERO)
