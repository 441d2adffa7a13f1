"""Powers, roots, exponentials and logarithms.

The atom `log` is log|x| and a root is taken of |x|, so both split over any product. The bars go once a sign is known.
"""

from fractions import Fraction
from functools import lru_cache

from sympy.ntheory import factorint

from verify.checks.proof.algebra import Algebra, Undecided, Unsupported, remembered
from verify.checks.proof.factoring import Product, cancel, factor
from verify.checks.proof.polynomials import (
    ONE,
    UNITY,
    ZERO,
    Atom,
    Coefficient,
    Exponent,
    Monomial,
    Poly,
    exponent_of,
    number,
    raised,
    single,
    times,
    total,
)
from verify.checks.proof.signs import NEGATIVE, POSITIVE, atom_sign, is_positive, is_whole

_LARGEST_FACTORED = 10**12


def inside(atom: Atom) -> Poly:
    """The value of an atom, with a bracket multiplied out."""
    return atom.args[0] if atom.kind == "bracket" else atom.poly


def power(a: Algebra, base: Poly, exponent: Exponent) -> Poly:
    """With a fractional exponent, that power of the absolute value."""
    if exponent == 1:
        return base
    if exponent.denominator == 1 and exponent >= 0:
        return a.expanded(base, int(exponent))
    return product_power(a, factor(a, base), exponent)


def product_power(a: Algebra, base: Product, exponent: Exponent) -> Poly:
    if exponent.denominator != 1 or not base[0]:
        return magnitude(a, base, exponent)
    return a.expanded(single(base[1], base[0]), int(exponent))


def quotient(a: Algebra, top: Poly, bottom: Poly) -> Poly:
    return a.mul(top, power(a, bottom, -1))


def magnitude(a: Algebra, base: Product, exponent: Exponent = 1) -> Poly:
    """A power of the absolute value."""
    coefficient, monomial = base
    if not coefficient:
        if exponent <= 0:
            raise Undecided
        return ZERO
    result: Monomial = ()
    for atom, own in (*_primes(a, coefficient), *monomial):
        if atom.kind in ("zero", "step") and own * exponent > 0:
            result = times(result, ((atom, 1),))
        elif not (atom.kind == "power" and atom.args[0] == -ONE):
            result = times(result, ((_absolute(a, atom) if own.denominator == 1 else atom, own * exponent),))
    return a.settled(single(result))


def _absolute(a: Algebra, atom: Atom) -> Atom:
    signs = atom_sign(a, atom)
    if not signs & NEGATIVE:
        return atom
    period = 2 if signs & POSITIVE else 1
    result = a.atom("abs", period, (inside(atom),), lambda a, value: magnitude(a, factor(a, value)))
    result.period, result.folded = period, single(((atom, period),), (-UNITY) ** period)
    return result


def _primes(a: Algebra, coefficient: Coefficient) -> list[tuple[Atom, int]]:
    found: list[tuple[Atom, int]] = []
    if coefficient is UNITY:
        return found
    for whole, side in ((abs(int(coefficient.numerator)), 1), (int(coefficient.denominator), -1)):
        if whole > 1:
            for prime, count in _prime_powers(whole):
                atom = a.atom("prime", int(prime))
                atom.period, atom.folded = 1, number(int(prime))
                found.append((atom, side * int(count)))
    return found


@lru_cache(maxsize=256)
def _prime_powers(whole: int) -> list[tuple[int, int]]:
    return sorted(factorint(whole).items()) if whole < _LARGEST_FACTORED else [(whole, 1)]


def symbolic_power(a: Algebra, base: Product, exponent: Poly) -> Poly:
    """Unless the exponent is an integer, the power of the absolute value."""
    if (constant := exponent.rational) is not None:
        return product_power(a, base, constant)
    coefficient, monomial = base
    if not coefficient:
        if is_positive(a, exponent):
            return ZERO
        raise Unsupported
    if not is_whole(a, exponent):
        return exp(a, a.mul(exponent, log_product(a, base)))
    result, positive = ONE, []
    for atom, own in monomial:
        signs = atom_sign(a, atom)
        if signs in (POSITIVE, NEGATIVE) or own.denominator != 1:
            positive.append((atom, own))
            coefficient = -coefficient if signs == NEGATIVE and own % 2 == 1 else coefficient
        else:
            result = a.mul(result, _whole_power(a, inside(atom), exponent * int(own)))
    if coefficient < 0:
        result = a.mul(result, _whole_power(a, -ONE, exponent))
    return a.mul(result, exp(a, a.mul(exponent, log_product(a, (coefficient, tuple(positive))))))


def general_power(a: Algebra, base: Poly, exponent: Poly) -> Poly:
    return symbolic_power(a, factor(a, base), exponent)


def _whole_power(a: Algebra, base: Poly, exponent: Poly) -> Poly:
    result = ONE
    for monomial, coefficient in exponent.items():
        part = base
        if monomial:
            atom = a.atom("power", "", (base, single(monomial)), _remade_power)
            if base == -ONE:
                atom.period, atom.folded = 2, ONE
            part = atom.poly
        result = a.mul(result, power(a, part, exponent_of(coefficient)))
    return result


def _remade_power(a: Algebra, base: Poly, exponent: Poly) -> Poly:
    if not is_whole(a, exponent):
        return a.atom("power", "", (base, exponent), _remade_power).poly
    return general_power(a, base, exponent)


@remembered
def exp(a: Algebra, argument: Poly) -> Poly:
    result = ONE
    for monomial, coefficient in cancel(a, argument).items():
        term, scale = single(monomial), exponent_of(coefficient)
        if (atom := term.lone) and atom.kind == "log":
            result = a.mul(result, magnitude(a, factor(a, atom.args[0]), scale))
        else:
            result = a.mul(result, single(((a.atom("exp", "", (term,), exp), scale),)))
    return result


def log(a: Algebra, argument: Poly) -> Poly:
    """Of the absolute value."""
    return log_product(a, factor(a, argument))


def log_product(a: Algebra, product: Product) -> Poly:
    coefficient, monomial = product
    if not coefficient:
        raise Undecided
    return total(a.mul(number(own), _log_atom(a, atom)) for atom, own in (*_primes(a, coefficient), *monomial))


def _log_atom(a: Algebra, atom: Atom) -> Poly:
    match atom.kind:
        case "exp":
            return atom.args[0]
        case "abs":
            return log(a, atom.args[0])
        case "power":
            return a.mul(atom.args[1], log(a, atom.args[0]))
        case "product":
            return atom.name(a, atom.bound, log(a, atom.args[0]))  # type: ignore[no-any-return]
    return a.atom("log", "", (atom.folded if atom.kind == "prime" else inside(atom),), log).poly


def square_root(a: Algebra, value: Poly) -> Poly:
    return power(a, value, Fraction(1, 2))


def product_of(left: Product, right: Product, exponent: int = 1) -> Product:
    """left · right^exponent."""
    if exponent < 0 and not right[0]:
        raise Undecided
    coefficient = left[0] if right[0] is UNITY else left[0] * right[0] ** exponent
    return coefficient, times(left[1], raised(right[1], exponent))
