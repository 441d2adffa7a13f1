"""Symbols, indicators, special functions and unknown functions."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partial, reduce
from math import floor

from verify.checks.proof.algebra import Algebra, Undecided, remembered
from verify.checks.proof.factoring import cancel, factor
from verify.checks.proof.polynomials import HALF, ONE, UNITY, ZERO, Poly, fraction, number, single, total
from verify.checks.proof.powers import exp, magnitude, power, quotient, square_root
from verify.checks.proof.signs import NEGATIVE, NIL, POSITIVE, atom_sign, is_nonnegative, is_whole, sign
from verify.meaning.setting import Trait

_LONGEST_SHIFT = 200


def is_symmetric_entry(a: Algebra, name: str, count: int) -> bool:
    """Whether the symbol with this many indices is an entry of a symmetric matrix."""
    if count < 2 or name not in a.arrays:
        return False
    own, sides = a.arrays[name]
    return len(sides) == 2 and count == own + 2 and a.has(name, Trait.SYMMETRIC, Trait.DEFINITE, Trait.DIAGONAL)


def symbol(a: Algebra, name: str, *indices: Poly) -> Poly:
    symmetric = is_symmetric_entry(a, name, len(indices))
    if symmetric:
        *first, row, column = indices
        row, column = in_order(row, column)
        if a.has(name, Trait.DIAGONAL) and row != column:
            return a.mul(is_zero(a, row - column), symbol(a, name, *first, row, row))
        indices = (*first, row, column)
    atom = a.atom("symbol", name, indices, lambda a, *new: symbol(a, name, *new))
    if symmetric:
        atom.symmetric = True
    return atom.poly


def in_order(*polys: Poly) -> list[Poly]:
    return sorted(polys, key=lambda poly: sorted(poly.items()))


def pi(a: Algebra) -> Poly:
    return a.atom("pi").poly


def _oriented(a: Algebra, value: Poly) -> tuple[Poly, bool]:
    """The value or its negative, whichever is the standard one, and whether that is the negative."""
    value = cancel(a, value)
    flips = bool(value) and value[max(value)] < 0
    return (-value if flips else value), flips


def _stripped(a: Algebra, value: Poly) -> Poly:
    """Without the factors whose sign is known."""
    coefficient, monomial = factor(a, value)
    signs = [atom_sign(a, atom) for atom, _ in monomial]
    flips = (coefficient < 0) + sum(s == NEGATIVE and e % 2 == 1 for s, (_, e) in zip(signs, monomial, strict=True))
    kept = tuple(pair for s, pair in zip(signs, monomial, strict=True) if s not in (POSITIVE, NEGATIVE))
    return a.settled(single(kept, (-UNITY) ** flips))


def _indicator(a: Algebra, kind: str, value: Poly, make: Callable[[Algebra, Poly], Poly]) -> Poly:
    atom = a.atom(kind, "", (value,), make)
    atom.period, atom.folded = 2, atom.poly
    return atom.poly


@remembered
def is_zero(a: Algebra, value: Poly) -> Poly:
    """The indicator that the value is zero: Kronecker's delta."""
    signs = sign(a, value)
    if signs == NIL or not signs & NIL:
        return ONE if signs == NIL else ZERO
    return _indicator(a, "zero", _oriented(a, _stripped(a, value))[0], is_zero)


@remembered
def exceeds_zero(a: Algebra, value: Poly) -> Poly:
    """The indicator that the value is positive."""
    signs = sign(a, value)
    if not signs & POSITIVE:
        return ZERO
    if not signs & NEGATIVE:
        return ONE - is_zero(a, value)
    value, flips = _oriented(a, _stripped(a, value))
    step = _indicator(a, "step", value, exceeds_zero)
    return ONE - step - is_zero(a, value) if flips else step


def signum(a: Algebra, value: Poly) -> Poly:
    return exceeds_zero(a, value) - exceeds_zero(a, -value)


def absolute(a: Algebra, value: Poly) -> Poly:
    return magnitude(a, factor(a, value))


def _shifted(a: Algebra, value: Poly) -> tuple[Poly, int]:
    """The value less a whole number, which leaves its constant term in (-1, 0], and that number."""
    value = cancel(a, value)
    shift = -floor(-fraction(value[()])) if () in value else 0
    a.spend(abs(shift) * (1 if abs(shift) < _LONGEST_SHIFT else abs(shift)))
    return value - number(shift), shift


def factorial(a: Algebra, value: Poly) -> Poly:
    base, shift = _shifted(a, value)
    if base.rational in (0, Fraction(-1, 2)):
        result = square_root(a, pi(a)) if base else ONE
    else:
        result = a.atom("factorial", "", (base,), factorial).poly
    above = [base + number(k) for k in range(1, shift + 1)]
    below = [power(a, base - number(k), -1) for k in range(-shift)]
    return a.mul(result, *above, *below)


def gamma(a: Algebra, value: Poly) -> Poly:
    return factorial(a, value - ONE)


def digamma(a: Algebra, value: Poly) -> Poly:
    base, shift = _shifted(a, value - ONE)
    above = [power(a, base + number(k), -1) for k in range(1, shift + 1)]
    below = [-power(a, base - number(k), -1) for k in range(-shift)]
    return total([a.atom("digamma", "", (base + ONE,), digamma).poly, *above, *below])


def beta(a: Algebra, left: Poly, right: Poly) -> Poly:
    return quotient(a, a.mul(gamma(a, left), gamma(a, right)), gamma(a, left + right))


def _binomial(a: Algebra, top: Poly, bottom: Poly) -> Poly:
    chosen = bottom.rational
    if chosen is not None and chosen.denominator == 1 and 0 <= chosen < _LONGEST_SHIFT:
        return quotient(a, a.mul(*[top - number(k) for k in range(int(chosen))]), factorial(a, bottom))
    return quotient(a, factorial(a, top), a.mul(factorial(a, bottom), factorial(a, top - bottom)))


def _rotation(a: Algebra, angle: Poly) -> tuple[Poly, Poly]:
    """The cosine and sine, by the addition formulas."""
    cosine, sine = ONE, ZERO
    for monomial, coefficient in cancel(a, angle).items():
        term, turns = single(monomial), fraction(coefficient)
        if term == pi(a) and (2 * turns).denominator == 1:
            c, s, repeats = ZERO, ONE, int(2 * turns) % 4
        elif (slope := term.lone) and slope.kind == "arctan" and abs(turns) == 1:
            c = power(a, ONE + a.expanded(slope.args[0], 2), Fraction(-1, 2))
            s, repeats = a.mul(c, slope.args[0], number(turns)), 1
        else:
            repeats = abs(turns.numerator) if abs(turns.numerator) <= 4 else 1
            term = a.mul(term, number(abs(turns) / repeats))
            s = a.atom("sin", "", (term,), sin).poly
            atom = a.atom("cos", "", (term,), cos)
            atom.period, atom.folded = 2, ONE - a.mul(s, s)
            c, s = atom.poly, s if turns > 0 else -s
        for _ in range(repeats):
            cosine, sine = a.mul(cosine, c) - a.mul(sine, s), a.mul(sine, c) + a.mul(cosine, s)
    return cosine, sine


def cos(a: Algebra, angle: Poly) -> Poly:
    return _rotation(a, angle)[0]


def sin(a: Algebra, angle: Poly) -> Poly:
    return _rotation(a, angle)[1]


def _odd(kind: str, a: Algebra, value: Poly) -> Poly:
    value, flips = _oriented(a, value)
    if not value:
        return ZERO
    result = a.atom(kind, "", (value,), partial(_odd, kind)).poly
    return -result if flips else result


def _floor(a: Algebra, value: Poly) -> Poly:
    if (constant := value.rational) is not None:
        return number(floor(constant))
    return value if is_whole(a, value) else a.atom("floor", "", (cancel(a, value),), _floor).poly


def _larger(a: Algebra, left: Poly, right: Poly) -> Poly:
    if is_nonnegative(a, left - right):
        return left
    return a.mul(HALF, left + right + absolute(a, left - right))


def _maximum(a: Algebra, *values: Poly) -> Poly:
    if len(values) < 2:
        raise Undecided
    return reduce(partial(_larger, a), values)


erf = partial(_odd, "erf")

FUNCTIONS: dict[str, Callable[..., Poly]] = {
    "exp": exp,
    "sin": sin,
    "cos": cos,
    "tan": lambda a, x: quotient(a, sin(a, x), cos(a, x)),
    "sinh": lambda a, x: a.mul(HALF, exp(a, x) - exp(a, -x)),
    "cosh": lambda a, x: a.mul(HALF, exp(a, x) + exp(a, -x)),
    "tanh": lambda a, x: ONE - quotient(a, number(2), exp(a, x + x) + ONE),
    "arctan": partial(_odd, "arctan"),
    "erf": erf,
    "abs": absolute,
    "sign": signum,
    "floor": _floor,
    "ceil": lambda a, x: -_floor(a, -x),
    "gamma": gamma,
    "digamma": digamma,
    "factorial": factorial,
    "binom": _binomial,
    "beta": beta,
    "max": _maximum,
    "min": lambda a, *values: -_maximum(a, *[-value for value in values]),
}
"""All but log and sqrt, which bring a convention with them."""


def call(name: Hashable, a: Algebra, *args: Poly) -> Poly:
    """An unknown smooth function. Arguments of the kind `partial` come last, and say how it was differentiated."""
    marks = in_order(*[arg for arg in args if (atom := arg.lone) and atom.kind == "partial"])
    values = [cancel(a, arg) for arg in args if arg not in marks]
    return a.atom("call", name, (*values, *marks), partial(call, name)).poly
