"""Rational functions. A denominator is a negative power of a `bracket`: an atom for an irreducible polynomial."""

from fractions import Fraction
from math import floor, lcm

from flint import fmpq, fmpq_mpoly_ctx
from sympy.polys.domains import QQ

from verify.checks.proof.algebra import Algebra, remembered
from verify.checks.proof.polynomials import (
    UNITY,
    Atom,
    Coefficient,
    Exponent,
    Monomial,
    Poly,
    raised,
    single,
    times,
)

type Product = tuple[Coefficient, Monomial]
"""A value in factors, its brackets not multiplied out."""

_MOST_TERMS, _HIGHEST_DEGREE = 150, 24


def multiplied_out(a: Algebra, product: Product) -> Poly:
    return a.settled(single(product[1], product[0]))


def factor(a: Algebra, poly: Poly) -> Product:
    if len(poly) > 1:
        return _factor_sum(a, poly)
    for monomial, coefficient in poly.items():
        return coefficient, monomial
    return QQ.zero, ()


@remembered
def _factor_sum(a: Algebra, poly: Poly) -> Product:
    content = common_factor(poly)
    if content:
        coefficient, monomial = factor(a, a.mul(poly, single(raised(content, -1))))
        return coefficient, times(monomial, content) if coefficient else ()
    coefficient, monomial = UNITY, ()
    for part, multiplicity in _irreducible_parts(a, poly):
        lead = part[max(part)]
        coefficient *= lead**multiplicity
        if len(part) > 1:
            monomial = times(monomial, ((_bracket(a, part.quo_ground(lead)), multiplicity),))
    return coefficient, monomial


def common_factor(poly: Poly) -> Monomial:
    """The least power of each atom."""
    terms = [dict(monomial) for monomial in poly]
    return tuple([(atom, least) for atom in poly.atoms if (least := min([term.get(atom, 0) for term in terms]))])


def _bracket(a: Algebra, poly: Poly) -> Atom:
    atom = a.atom("bracket", "", (poly,), lambda _, inside: inside)
    atom.period, atom.folded = 1, poly
    return atom


def _irreducible_parts(a: Algebra, poly: Poly) -> list[tuple[Poly, int]]:
    uses: dict[Atom, list[Exponent]] = {atom: [] for atom in poly.atoms}
    for monomial in poly:
        for atom, exponent in monomial:
            uses[atom].append(exponent)
    if len(poly) > _MOST_TERMS or [1] in uses.values():
        return [(poly, 1)]
    scales = {atom: lcm(*[exponent.denominator for exponent in found]) for atom, found in uses.items()}
    if any(max(uses[atom]) * scales[atom] > _HIGHEST_DEGREE for atom in uses):
        return [(poly, 1)]
    a.spend(20 + len(poly) * len(uses))
    # FLINT, which SymPy uses for its rationals, factors a hundred times as fast as SymPy's own routine.
    terms = {
        tuple(int(powers.get(atom, 0) * scale) for atom, scale in scales.items()): fmpq(
            int(c.numerator), int(c.denominator)
        )
        for powers, c in zip(map(dict, poly), poly.values(), strict=True)
    }
    unit, parts = fmpq_mpoly_ctx.get(("x", len(scales)), "lex").from_dict(terms).factor()

    def restored(degrees: tuple[int, ...]) -> Monomial:
        pairs = zip(scales.items(), map(int, degrees), strict=True)
        return tuple((atom, Fraction(d, scale) if scale > 1 else d) for (atom, scale), d in pairs if d)

    found = [(Poly({restored(d): QQ(int(c.p), int(c.q)) for d, c in p.terms()}), int(k)) for p, k in parts]
    return [(single((), QQ(int(unit.p), int(unit.q))), 1), *found]


def has_denominator(poly: Poly) -> bool:
    return any(exponent < 0 and atom.period for monomial in poly for atom, exponent in monomial)


def cancel(a: Algebra, poly: Poly) -> Poly:
    """In lowest terms over one denominator, which makes equal rational functions identical."""
    return multiplied_out(a, factor(a, poly)) if len(poly) > 1 and has_denominator(poly) else poly


def numerator(a: Algebra, poly: Poly) -> Poly:
    """Zero exactly when the rational function is."""
    while len(poly) > 1 and has_denominator(poly):
        below = tuple((atom, -floor(e)) for atom, e in common_factor(poly) if e < 0 and atom.period)
        poly = a.mul(poly, single(below))
    return poly
