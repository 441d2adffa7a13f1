"""Closed forms for sums of k^p·q^k, alone or over k! or k!(n-k)!, and of log(k + c)."""

from fractions import Fraction
from math import comb, perm

from verify.checks.proof.algebra import Algebra
from verify.checks.proof.binding import put
from verify.checks.proof.factoring import cancel
from verify.checks.proof.functions import factorial
from verify.checks.proof.polynomials import ONE, Atom, Monomial, Poly, collected, nested, number, single, total
from verify.checks.proof.powers import exp, general_power, log, power, quotient
from verify.checks.proof.signs import NIL, infinity_sign, is_infinite, is_nonnegative, is_positive, is_whole, sign

_HIGHEST_DEGREE = 8
_MOST_SKIPPED = 4


def series(a: Algebra, variable: Atom, monomial: Monomial) -> Poly | None:
    """The sum over the variable's range, of factors that all depend on it."""
    lower, upper = variable.args
    if (only := single(monomial).lone) and only.kind == "log" and not (is_infinite(lower) or is_infinite(upper)):
        shift = only.args[0] - variable.poly
        if variable in shift.free or not is_positive(a, lower + shift):
            return None
        return log(a, factorial(a, upper + shift)) - log(a, factorial(a, lower + shift - ONE))
    degree, ratio, factorials = 0, ONE, []
    for atom, exponent in monomial:
        if atom is variable and exponent.denominator == 1 and 0 < exponent <= _HIGHEST_DEGREE:
            degree = int(exponent)
        elif atom.kind == "factorial" and exponent == -1:
            factorials.append(atom.args[0])
        elif (step := _ratio(a, variable, atom)) is not None:
            ratio = a.mul(ratio, power(a, step, exponent))
        else:
            return None
    if is_infinite(lower) or infinity_sign(upper) < 0:
        return None
    if factorials:
        return _over_factorials(a, variable, degree, ratio, factorials)
    ratio = cancel(a, ratio)
    if ratio == ONE:
        return None if is_infinite(upper) else _power_sum(a, degree, upper) - _power_sum(a, degree, lower - ONE)
    if is_infinite(upper):
        converges = is_positive(a, ONE - ratio) and is_positive(a, ONE + ratio)
        return _tail(a, degree, ratio, lower) if converges else None
    # The formula extends to a ratio of one by continuity, but only if the ratio varies continuously.
    is_discrete = any(is_whole(a, atom.poly) for atom in nested(ratio))
    if is_discrete and sign(a, ONE - ratio) & NIL:
        return None
    return _tail(a, degree, ratio, lower) - _tail(a, degree, ratio, upper + ONE)


def _ratio(a: Algebra, variable: Atom, atom: Atom) -> Poly | None:
    """q, if the atom is q^k."""
    if atom.kind not in ("exp", "power") or (atom.kind == "power" and variable in atom.args[0].free):
        return None
    parts = collected(atom.args[-1], lambda inner: variable in inner.free)
    if list(parts) != [((variable, 1),)]:
        return None
    (slope,) = parts.values()
    return exp(a, slope) if atom.kind == "exp" else general_power(a, atom.args[0], slope)


def _power_sum(a: Algebra, degree: int, last: Poly) -> Poly:
    """1^p + ... + last^p."""
    lower = total(a.mul(number(comb(degree + 1, p)), _power_sum(a, p, last)) for p in range(degree))
    return a.mul(number(Fraction(1, degree + 1)), a.expanded(last + ONE, degree + 1) - ONE - lower)


def _tail(a: Algebra, degree: int, ratio: Poly, first: Poly) -> Poly:
    """The T with T(k) - T(k + 1) = k^p·q^k, at the first k."""
    head = a.mul(a.expanded(first, degree), general_power(a, ratio, first) if first else ONE)
    lower = total(a.mul(number(comb(degree, p)), _tail(a, p, ratio, first)) for p in range(degree))
    return quotient(a, head + a.mul(ratio, lower), ONE - ratio)


def _over_factorials(a: Algebra, variable: Atom, degree: int, ratio: Poly, factorials: list[Poly]) -> Poly | None:
    """The exponential series and the binomial theorem, with k^p written in falling powers."""
    lower, upper = variable.args
    if variable.poly not in factorials or lower.rational not in range(_MOST_SKIPPED):
        return None
    others = [other + variable.poly for other in factorials if other != variable.poly]
    if not others and is_infinite(upper):
        moments = [exp(a, ratio)] * (degree + 1)
    elif len(others) == 1 and _is_complete(a, variable, others[0]) and ratio != -ONE:
        rests = [others[0] - number(j) for j in range(degree + 1)]
        moments = [quotient(a, general_power(a, ONE + ratio, rest), factorial(a, rest)) for rest in rests]
    else:
        return None
    whole = total(a.mul(number(_stirling(degree, j)), a.expanded(ratio, j), m) for j, m in enumerate(moments))
    for k in range(int(lower.rational or 0)):
        below = [power(a, factorial(a, put(a, each, variable, number(k))), -1) for each in factorials]
        whole -= a.mul(number(k**degree), a.expanded(ratio, k), *below)
    return whole


def _is_complete(a: Algebra, variable: Atom, size: Poly) -> bool:
    """Whether the range reaches the last binomial coefficient of this size. Those past it are zero."""
    upper = variable.args[1]
    is_count = variable not in size.free and is_whole(a, size) and (size == upper or is_nonnegative(a, size))
    return is_count and (is_infinite(upper) or is_nonnegative(a, upper - size))


def _stirling(size: int, blocks: int) -> Fraction:
    return Fraction(sum((-1) ** (blocks - k) * comb(blocks, k) * k**size for k in range(blocks + 1)), perm(blocks))
