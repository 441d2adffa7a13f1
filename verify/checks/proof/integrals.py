"""Closed forms for the integrals of x^s·(1-x)^t·exp(bx - cx²), where they are known to converge."""

from dataclasses import dataclass

from verify.checks.proof.algebra import Algebra
from verify.checks.proof.functions import beta, digamma, erf, gamma, pi
from verify.checks.proof.polynomials import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    collected,
    number,
    partition,
    single,
    total,
)
from verify.checks.proof.powers import exp, general_power, log, power, quotient, square_root
from verify.checks.proof.signs import NIL, infinity_sign, is_infinite, is_positive, sign

_HIGHEST_DEGREE = 12


@dataclass
class _Integrand:
    """±x^s·(1-x)^t·exp(bx - cx²). A power that is not a whole number is one of the absolute value."""

    s: Poly = ZERO
    t: Poly = ZERO
    b: Poly = ZERO
    c: Poly = ZERO
    flips: Poly = ZERO
    has_bars: bool = False


def integral(a: Algebra, variable: Atom, monomial: Monomial) -> Poly | None:
    """Over the variable's range, of factors that all depend on it."""
    logs, monomial = partition(monomial, lambda atom: atom.kind == "log")
    f = _integrand(a, variable, monomial)
    if f is None:
        return None
    return _with_log(a, variable, f, single(logs)) if logs else _without_log(a, variable, f)


def _with_log(a: Algebra, variable: Atom, f: _Integrand, factor: Poly) -> Poly | None:
    """The mean of log x under a gamma or beta law, or of log(1-x) under the latter."""
    x, ends = variable.poly, variable.args
    if f.c or not (is_positive(a, f.s + ONE) and (whole := _without_log(a, variable, f))):
        return None
    if factor == log(a, x) and not (f.t or ends[0]) and infinity_sign(ends[1]) > 0:
        return a.mul(whole, digamma(a, f.s + ONE) - log(a, f.b))
    if factor in (log(a, x), log(a, x - ONE)) and not f.b and ends == (ZERO, ONE):
        own = f.s if factor == log(a, x) else f.t
        return a.mul(whole, digamma(a, own + ONE) - digamma(a, f.s + f.t + number(2)))
    return None


def _without_log(a: Algebra, variable: Atom, f: _Integrand) -> Poly | None:
    lower, upper = variable.args
    if f.t:
        is_beta = not (f.b or f.c or lower) and upper == ONE and is_positive(a, f.s + ONE) and is_positive(a, f.t + ONE)
        return a.mul(general_power(a, -ONE, f.flips), beta(a, f.s + ONE, f.t + ONE)) if is_beta else None
    degree = f.s.rational
    if not f.has_bars and degree is not None and degree.denominator == 1 and 0 <= degree <= _HIGHEST_DEGREE:
        ends = [_primitive(a, f, int(degree), end) for end in (upper, lower)]
        return None if ends[0] is None or ends[1] is None else ends[0] - ends[1]
    if not (f.b or f.c):
        ends = [_power_primitive(a, f.s + ONE, end) for end in (upper, lower)]
        return None if ends[0] is None or ends[1] is None else ends[0] - ends[1]
    if lower or infinity_sign(upper) <= 0 or (f.b and f.c):
        return None
    shape, rate, scale = (a.mul(HALF, f.s + ONE), f.c, HALF) if f.c else (f.s + ONE, -f.b, ONE)
    if not (is_positive(a, shape) and is_positive(a, rate)):
        return None
    return a.mul(scale, gamma(a, shape), general_power(a, rate, -shape))


def _integrand(a: Algebra, variable: Atom, monomial: Monomial) -> _Integrand | None:
    f, x = _Integrand(), variable.poly
    for atom, exponent in monomial:
        if atom.kind == "exp":
            ((inner, scale),) = collected(atom.args[0] * number(exponent), lambda y: variable in y.free).items()
            if inner in (((variable, 1),), ((variable, 2),)):
                f.b, f.c = (f.b + scale, f.c) if inner[0][1] == 1 else (f.b, f.c - scale)
                continue
            if len(inner) != 1 or inner[0][1] != 1 or inner[0][0].kind != "log":
                return None
            base, has_bars = inner[0][0].args[0], True
        elif atom is variable or atom.kind in ("bracket", "abs"):
            base, scale, has_bars = x if atom is variable else atom.args[0], number(exponent), atom.kind == "abs"
        elif atom.kind == "power" and variable not in atom.args[1].free:
            base, scale, has_bars = atom.args[0], atom.args[1] * number(exponent), False
        else:
            return None
        if base == x:
            f.s, f.has_bars = f.s + scale, f.has_bars or has_bars
        elif base == x - ONE:
            f.t, f.flips = f.t + scale, f.flips if has_bars else f.flips + scale
        else:
            return None
    return f if f.t or not f.flips else None


def _power_primitive(a: Algebra, order: Poly, end: Poly) -> Poly | None:
    """x^order / order, on the positive half-line."""
    if not end or is_infinite(end):
        vanishes = is_positive(a, -order) and infinity_sign(end) > 0 if end else is_positive(a, order)
        return ZERO if vanishes else None
    if not is_positive(a, end):
        return None
    if not order:
        return log(a, end)
    return None if sign(a, order) & NIL else quotient(a, general_power(a, end, order), order)


def _primitive(a: Algebra, f: _Integrand, degree: int, end: Poly) -> Poly | None:
    """An antiderivative of x^degree·exp(bx - cx²) at one end, by parts."""
    side = infinity_sign(end)
    if not (f.b or f.c):
        return None if side else quotient(a, a.expanded(end, degree + 1), number(degree + 1))
    if not (is_positive(a, f.c) if f.c else is_positive(a, f.b * -side) if side else not sign(a, f.b) & NIL):
        return None
    height = ZERO if side else exp(a, a.mul(end, f.b - a.mul(f.c, end)))
    values = [ZERO, _gaussian(a, f, end)] if f.c else [ZERO]
    for k in range(degree + (not f.c)):
        edge = a.mul(height, a.expanded(end, k))
        if f.c:
            values.append(quotient(a, total([a.mul(f.b, values[-1]), values[-2] * k, -edge]), f.c + f.c))
        else:
            values.append(quotient(a, edge - values[-1] * k, f.b))
    return values[-1]


def _gaussian(a: Algebra, f: _Integrand, end: Poly) -> Poly:
    centre, root = quotient(a, f.b, f.c + f.c), square_root(a, f.c)
    share = number(infinity_sign(end)) if is_infinite(end) else erf(a, a.mul(root, end - centre))
    return a.mul(HALF, share, square_root(a, pi(a)), power(a, root, -1), exp(a, a.mul(HALF, f.b, centre)))
