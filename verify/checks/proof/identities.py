"""Identities that the normal form leaves out, because they are costly or have no best direction."""

from collections import defaultdict

from verify.checks.proof.algebra import Algebra, Undecided
from verify.checks.proof.binding import Substitution, domain_of, fresh, mapped, opened, put, renamed
from verify.checks.proof.expectations import is_random
from verify.checks.proof.factoring import cancel
from verify.checks.proof.functions import absolute, is_zero, signum
from verify.checks.proof.polynomials import (
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    nested,
    number,
    partition,
    single,
    times,
    total,
)
from verify.checks.proof.powers import inside, quotient
from verify.checks.proof.sums import root, summation
from verify.meaning.setting import Trait

_MOST_CASES = 6


def summand(a: Algebra, monomial: Monomial, atom: Atom, place: int, variable: Atom) -> Poly:
    """What the monomial is the sum of, over one of the variables of one of its sums, under a new name."""
    variables, body = opened(a, atom, {variable})
    inner = summation(a, variables[:place] + variables[place + 1 :], body)
    return a.mul(single(times(monomial, ((atom, -1),))), renamed(a, inner, (variables[place],), (variable,)))


def merge_fractions(a: Algebra, poly: Poly) -> Poly:
    """Put sums of fractions over the same range under one sign, where they can cancel."""
    kept, bodies = [], defaultdict(list)
    for monomial, coefficient in poly.items():
        found = [(x, place) for x, e in monomial if e >= 1 and x.kind == "sum" for place in dividing(x)]
        if not found:
            kept.append(single(monomial, coefficient))
            continue
        atom, place = found[0]
        variable = fresh(a, *domain_of(atom.bound[place]), poly.free)
        bodies[variable].append(summand(a, monomial, atom, place, variable) * coefficient)
    if not bodies:
        return poly
    return total([*kept, *(summation(a, (v,), _inner_merged(a, total(parts))) for v, parts in bodies.items())])


def _inner_merged(a: Algebra, body: Poly) -> Poly:
    return merge_fractions(a, cancel(a, body))


def dividing(atom: Atom) -> list[int]:
    """The places of the variables of a sum that occur in a denominator."""
    below = [x for monomial in atom.args[0] for x, e in monomial if e < 0 and x.kind in ("bracket", "sum")]
    return [place for place, variable in enumerate(atom.bound) if any(variable in x.free for x in below)]


def merge_exponents(a: Algebra, poly: Poly) -> Poly:
    """Give each term one exponential. The result is fit only for a comparison with zero."""
    exponents = [atom.args[0] for atom in poly.atoms if atom.kind == "exp"]
    if not any(atom.kind == "bracket" for exponent in exponents for atom in nested(exponent)):
        return poly
    terms = []
    for monomial, coefficient in poly.items():
        exponentials, rest = partition(monomial, lambda atom: atom.kind == "exp")
        exponent = cancel(a, merge_fractions(a, total(a.mul(x.args[0], number(e)) for x, e in exponentials)))
        terms.append(a.mul(single(rest, coefficient), a.atom("exponential", "", (exponent,)).poly if exponent else ONE))
    return total(terms)


def open_bars(a: Algebra, poly: Poly) -> Poly:
    """|x| is x times its sign, which may be that of other factors, or else depend on the case."""
    bars = {atom for monomial in poly for atom, e in monomial if atom.kind == "abs"}
    bars -= {atom for monomial in poly for atom, e in monomial if e.denominator != 1}
    has_cases = any(atom.kind == "step" for atom in poly.atoms)

    def image(atom: Atom) -> Poly | None:
        if atom not in bars:
            return None
        inner = atom.folded.atoms[0]
        if inner in a.positives:
            side, others = a.positives[inner]
            signs = [quotient(a, absolute(a, inside(other)), inside(other)) for other in others]
            return a.mul(atom.args[0], number(side), *signs)
        return a.mul(atom.args[0], signum(a, atom.args[0])) if has_cases else None

    return mapped(a, poly, image) if bars else poly


def split_cases(a: Algebra, poly: Poly) -> Poly:
    """Write the value as linear in each atom that has only two values, by working out both cases."""
    poly = open_bars(a, poly)
    atoms = [x for x in nested(poly, lambda x: x.kind != "expect") if x.free <= poly.free and is_two_valued(a, x)]
    return _split(a, poly, sorted(atoms)[:_MOST_CASES])


def is_two_valued(a: Algebra, atom: Atom) -> bool:
    return atom.kind in ("zero", "step") or (atom.kind == "symbol" and a.has(atom.name, Trait.BINARY, Trait.SIGN))


def _split(a: Algebra, poly: Poly, atoms: list[Atom]) -> Poly:
    if not atoms or not poly:
        return poly
    atom, *others = atoms
    is_sign = atom.kind == "symbol" and a.has(atom.name, Trait.SIGN)
    try:
        high = _given(a, poly, _consequences(a, atom))
        if atom.kind == "zero":
            high = _on_root(a, high, atom.args[0])
        low = _given(a, poly, {atom: -ONE if is_sign else ZERO})
    except Undecided:
        return _split(a, poly, others)
    high, low = _split(a, high, others), _split(a, low, others)
    weight = (ONE + atom.poly).quo_ground(2) if is_sign else atom.poly
    return low + a.mul(weight, high - low)


def _consequences(a: Algebra, atom: Atom) -> dict[Atom, Poly]:
    """The values that follow from the atom's being one."""
    equal = is_zero(a, atom.args[0]).lone if atom.kind == "step" else None
    return {atom: ONE} | ({equal: ZERO} if equal else {})


def _given(a: Algebra, poly: Poly, values: dict[Atom, Poly]) -> Poly:
    # What holds of a random symbol in one case does not hold under an expectation.
    sealed = "expect" if any(is_random(a, atom) for atom in values) else ""
    return Substitution(a, values, sealed=sealed)(poly)


def _on_root(a: Algebra, poly: Poly, zero: Poly) -> Poly:
    for unknown in reversed(zero.atoms):
        if unknown.kind in ("symbol", "variable") and (value := root(zero, unknown)) is not None:
            if is_random(a, zero):
                return Substitution(a, {unknown: value}, sealed="expect")(poly)
            return put(a, poly, unknown, value)
    return poly
