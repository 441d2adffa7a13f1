"""Which signs a value can take, and whether it is an integer."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.checks.proof.algebra import Algebra, remembered
from verify.checks.proof.enclosures import certain_sign
from verify.checks.proof.factoring import Product, factor
from verify.checks.proof.polynomials import ONE, UNITY, ZERO, Atom, Coefficient, Monomial, Poly, collected, total
from verify.meaning.setting import Trait

NEGATIVE, NIL, POSITIVE = 1, 2, 4
"""A set of possible signs is a union of these bits."""
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY = NIL | POSITIVE, NIL | NEGATIVE, NEGATIVE | POSITIVE, 7

SIGNS = {"=": NIL, "!=": NONZERO, "<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE}
"""The signs that each relation allows the difference of its sides."""

_OF_TRAIT = {
    **dict.fromkeys((Trait.POSITIVE, Trait.UNIT, Trait.SIZE, Trait.SIMPLEX), POSITIVE),
    **dict.fromkeys((Trait.NONNEGATIVE, Trait.BINARY, Trait.COUNT), NONNEGATIVE),
    Trait.NEGATIVE: NEGATIVE,
    Trait.SIGN: NONZERO,
}
_OF_KIND = {
    **dict.fromkeys(("exp", "prime", "pi", "margin"), POSITIVE),
    **dict.fromkeys(("zero", "step", "joint", "slack"), NONNEGATIVE),
}
_WHOLE_TRAITS = (Trait.BINARY, Trait.SIGN, Trait.SIZE, Trait.COUNT, Trait.INDEX)
_MOST_BOUNDS = 3


def flipped(signs: int) -> int:
    return signs & NIL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def product_sign(left: int, right: int) -> int:
    return (left | right) & NIL | (right if left & POSITIVE else 0) | (flipped(right) if left & NEGATIVE else 0)


def sum_sign(left: int, right: int) -> int:
    either = (left | right) & NONZERO
    return ANY if either == NONZERO else either | left & right & NIL


def is_positive(a: Algebra, poly: Poly) -> bool:
    return sign(a, poly) == POSITIVE


def is_nonnegative(a: Algebra, poly: Poly) -> bool:
    return not sign(a, poly) & NEGATIVE


@remembered
def sign(a: Algebra, poly: Poly) -> int:
    signs = _termwise(a, poly)
    if len(poly) > 1 and signs not in (POSITIVE, NEGATIVE):
        signs &= term_sign(a, *factor(a, poly))
    return signs or ANY


def _termwise(a: Algebra, poly: Poly) -> int:
    signs = NIL
    for monomial, coefficient in poly.items():
        if (signs := sum_sign(signs, term_sign(a, coefficient, monomial))) == ANY:
            break
    return signs


def term_sign(a: Algebra, coefficient: Coefficient, monomial: Monomial) -> int:
    signs = POSITIVE if coefficient is UNITY or coefficient > 0 else NEGATIVE if coefficient else NIL
    for atom, exponent in monomial:
        own = atom_sign(a, atom)
        if exponent % 2 != 1:
            own = own & NIL | POSITIVE
        signs = product_sign(signs, own & NONZERO or own if exponent < 0 else own)
    return signs


def atom_sign(a: Algebra, atom: Atom) -> int:
    return _evident_sign(a, atom) & a.signs.get(atom, ANY) or ANY


@remembered
def _evident_sign(a: Algebra, atom: Atom) -> int:
    if atom.kind in _OF_KIND:
        return _OF_KIND[atom.kind]
    inner = atom.args[0] if atom.args else ZERO
    match atom.kind:
        case "symbol" | "variable":
            return _leaf_sign(a, atom)
        case "bracket":
            return (
                _bounded_sign(a, inner, 0 if _is_gap_of_peers(a, inner) else _MOST_BOUNDS)
                if inner.free
                else {1: POSITIVE, -1: NEGATIVE, 0: ANY}[certain_sign(inner)]
            )
        case "abs":
            return sign(a, inner) & NIL | POSITIVE
        case "log":
            return sign(a, a.mul(inner, inner) - ONE) if sign(a, inner) != POSITIVE else sign(a, inner - ONE)
        case "factorial":
            return POSITIVE if is_positive(a, inner + ONE) else NONZERO
        case "power" | "product":
            return POSITIVE if is_positive(a, inner) else sign(a, inner) | POSITIVE
        case "sum":
            return _sum_sign(a, atom)
        case "expect":
            return _accumulated(sign(a, inner))
        case "det":
            entry = inner.atoms[0].args[0].lone
            is_definite = entry and entry.kind == "symbol" and a.has(entry.name, Trait.DEFINITE) and entry.symmetric
            return POSITIVE if is_definite else ANY
    return ANY


def _accumulated(signs: int) -> int:
    return sum_sign(signs, signs)


def _sum_sign(a: Algebra, atom: Atom) -> int:
    signs = _accumulated(sign(a, atom.args[0]))
    for variable in atom.bound:
        signs = product_sign(signs, extent_sign(a, variable))
    return signs


def extent_sign(a: Algebra, variable: Atom) -> int:
    """The sign of the sum or integral of a positive function over the variable's range."""
    if variable.name[1] not in ("index", "real"):
        return POSITIVE
    lower, upper = variable.args
    if is_infinite(lower) or is_infinite(upper):
        return POSITIVE if infinity_sign(lower) < infinity_sign(upper) else ANY
    if variable.name[1] == "real":
        return sign(a, upper - lower)
    return POSITIVE if is_nonnegative(a, upper - lower) else NONNEGATIVE


def infinity(a: Algebra) -> Poly:
    return a.atom("infinity").poly


def infinity_sign(poly: Poly) -> int:
    for monomial in poly:
        if monomial and monomial[0][0].kind == "infinity":
            return 1 if poly[monomial] > 0 else -1
    return 0


def is_infinite(poly: Poly) -> bool:
    return infinity_sign(poly) != 0


def _leaf_sign(a: Algebra, atom: Atom) -> int:
    signs = ANY
    if atom.kind == "symbol":
        for trait in a.traits.get(atom.name, ()):
            signs &= _OF_TRAIT.get(trait, ANY)
        if atom.symmetric and atom.args[-1] == atom.args[-2] and a.has(atom.name, Trait.DEFINITE):
            return POSITIVE
    if signs in (POSITIVE, NEGATIVE):
        return signs
    lower, upper, strict = _bounds(a, atom)
    if lower is not None:
        signs &= sum_sign(sign(a, lower), POSITIVE if strict else NONNEGATIVE)
    if upper is not None:
        signs &= sum_sign(sign(a, upper), NEGATIVE if strict else NONPOSITIVE)
    return signs


class _Bounds(NamedTuple):
    lower: Poly | None = None
    upper: Poly | None = None
    strict: bool = False


@remembered
def _bounds(a: Algebra, atom: Atom) -> _Bounds:
    if atom.kind == "variable" and atom.name[1] in ("index", "real") and not extent_sign(a, atom) & NEGATIVE:
        lower, upper = (None if is_infinite(end) else end for end in atom.args)
        return _Bounds(lower, upper, atom.name[1] == "real")
    if atom in a.limits:
        lower, upper = (None if is_infinite(end) else end for end in a.limits[atom])
        return _Bounds(lower, upper)
    if atom.kind == "exp":
        signs = sign(a, atom.args[0])
        return _Bounds(ONE, None, signs == POSITIVE) if not signs & NEGATIVE else _Bounds()
    if atom.kind in ("zero", "step") or (atom.kind == "symbol" and a.has(atom.name, Trait.BINARY)):
        return _Bounds(ZERO, ONE)
    if atom.kind == "sum" and len(atom.bound) == 1 and atom.bound[0].name[1] == "index":
        (first, last), term = atom.bound[0].args, atom.args[0].lone
        if term and _bounds(a, term).upper == ONE and not any(map(is_infinite, (first, last))):
            return _Bounds(None, last - first + ONE)
    if atom.kind in ("sin", "cos"):
        return _Bounds(-ONE, ONE)
    if atom.kind == "symbol" and a.has(atom.name, Trait.UNIT):
        return _Bounds(ZERO, ONE, True)
    if atom.kind == "symbol" and a.has(atom.name, Trait.SIMPLEX):
        return _Bounds(None, ONE)
    return _Bounds(ONE) if atom.kind == "symbol" and a.has(atom.name, Trait.SIZE) else _Bounds()


def _is_gap_of_peers(a: Algebra, poly: Poly) -> bool:
    """Whether it is i - j for two atoms with the same bounds, which then say nothing about its sign."""
    if len(poly) != 2 or len(poly.atoms) != 2:
        return False
    first, second = poly.atoms
    if _bounds(a, first) != _bounds(a, second) or _stated_margins(a, first) or _stated_margins(a, second):
        return False
    return poly == second.poly - first.poly


def _bounded_sign(a: Algebra, poly: Poly, depth: int) -> int:
    """Write a bounded atom as its bound plus a margin, until the terms agree in sign."""
    signs = _termwise(a, poly)
    if signs in (POSITIVE, NEGATIVE, NIL) or not depth:
        return signs
    for atom in reversed(poly.atoms):
        forms = list(_with_margin(a, poly, atom))
        for form in forms:
            signs &= _bounded_sign(a, form, depth - 1)
        if forms:
            break
    return signs


def _with_margin(a: Algebra, poly: Poly, atom: Atom) -> Iterator[Poly]:
    """Polynomials with the sign of this one, in which the atom's bounds are built in."""
    lower, upper, strict = _bounds(a, atom)
    options = [] if lower is None and upper is None else _margins(a, atom, lower, upper, strict)
    options += _stated_margins(a, atom)
    if not options:
        return
    powers = {m[0][1] if m else 0: part for m, part in collected(poly, lambda other: other is atom).items()}
    if all(e.denominator == 1 and e >= 0 for e in powers):
        degree = int(max(powers))
        for top, bottom in options:
            yield total(
                a.mul(part, a.expanded(top, int(e)), a.expanded(bottom, degree - int(e))) for e, part in powers.items()
            )


def _margins(a: Algebra, atom: Atom, lower: Poly | None, upper: Poly | None, strict: bool) -> list[tuple[Poly, Poly]]:
    margin = a.atom("margin" if strict else "slack", int(atom)).poly
    if strict and lower is not None and upper is not None:
        return [(lower + a.mul(upper, margin), ONE + margin)]
    return [(end + step, ONE) for end, step in ((lower, margin), (upper, -margin)) if end is not None]


def _stated_margins(a: Algebra, atom: Atom) -> list[tuple[Poly, Poly]]:
    """From facts such as a - 1 > 0, each read as a bound on its latest atom."""
    options = []
    for known, signs in a.signs.items():
        if known.kind == "bracket" and signs & NONZERO != NONZERO and max(known.args[0]) == ((atom, 1),):
            rest = atom.poly - known.args[0]
            if atom not in rest.atoms:
                margin = a.atom("slack" if signs & NIL else "margin", int(known)).poly
                options.append((rest + margin if signs & POSITIVE else rest - margin, ONE))
    return options[:2]


def assume(a: Algebra, product: Product, signs: int) -> None:
    """Record what the sign of a product tells about its factors."""
    coefficient, monomial = product
    unknown = []
    for atom, exponent in monomial:
        own = atom_sign(a, atom)
        if not signs & NIL and own & NIL:
            learn(a, atom, own := own & NONZERO)
        if own == NEGATIVE and exponent % 2 == 1:
            coefficient = -coefficient
        elif own not in (POSITIVE, NEGATIVE) and (exponent % 2 == 1 or own & NIL):
            unknown.append((atom, exponent))
    if len(unknown) == 1 and unknown[0][1] % 2 == 1:
        learn(a, unknown[0][0], signs if coefficient > 0 else flipped(signs))
    elif signs == POSITIVE and (odd := [atom for atom, exponent in unknown if exponent % 2 == 1]):
        a.positives.setdefault(odd[-1], (1 if coefficient > 0 else -1, odd[:-1]))


def learn(a: Algebra, atom: Atom, signs: int) -> None:
    known = atom_sign(a, atom)
    if known & signs and known & signs != known:
        a.signs[atom] = known & signs
        a.memory.pop((sign.__wrapped__, (atom.poly,)), None)  # type: ignore[attr-defined]


def is_whole(a: Algebra, poly: Poly) -> bool:
    """Whether every term is an integer."""
    return all(
        coefficient.denominator == 1 and all(e.denominator == 1 and e > 0 and _is_whole(a, x) for x, e in monomial)
        for monomial, coefficient in poly.items()
    )


def _is_whole(a: Algebra, atom: Atom) -> bool:
    match atom.kind:
        case "symbol":
            return a.has(atom.name, *_WHOLE_TRAITS) or atom in a.limits
        case "variable":
            return atom.name[1] == "index" and is_whole(a, atom.args[0])
        case "sum":
            return all(variable.name[1] == "index" for variable in atom.bound) and is_whole(a, atom.args[0])
    return atom.kind in ("zero", "step", "sign", "floor")
