"""The equations that come with an atom: A·A⁻¹ = I, and what a trait says about sums of entries."""

from collections.abc import Callable, Iterator
from functools import partial

from verify.checks.proof.algebra import Algebra
from verify.checks.proof.binding import Variables, fresh
from verify.checks.proof.functions import is_zero, symbol
from verify.checks.proof.matrices import matrix_power
from verify.checks.proof.polynomials import HALF, ONE, Atom, Free, Poly
from verify.checks.proof.sums import summation
from verify.meaning.setting import Trait

Equation = tuple[Variables, Poly]
"""A value that is zero for all values of some variables."""
Entries = Callable[[Poly, Poly], Poly]
Ends = tuple[Poly, ...]


def has_laws(a: Algebra, atom: Atom) -> bool:
    has_trait = atom.kind == "symbol" and a.has(atom.name, Trait.ORTHONORMAL, Trait.SIMPLEX, Trait.CENTRED)
    return has_trait or atom.kind in ("inverse", "matrix power")


def laws_of(a: Algebra, atom: Atom) -> Iterator[Equation]:
    if atom.kind != "symbol":
        yield from _of_power(a, atom.args[0], -ONE if atom.kind == "inverse" else atom.args[1])
    elif a.has(atom.name, Trait.ORTHONORMAL):
        yield from _of_orthonormal(a, atom) if atom.name in a.arrays else ()
    elif atom.args and (ends := a.spans.get(atom.name) or (atom.name in a.arrays and a.arrays[atom.name][1][-1])):
        k = fresh(a, "index", ends, atom.free)
        whole = summation(a, (k,), symbol(a, atom.name, *atom.args[:-1], k.poly))
        yield (), whole - ONE if a.has(atom.name, Trait.SIMPLEX) else whole


def _of_power(a: Algebra, matrix: Poly, exponent: Poly) -> Iterator[Equation]:
    """Exponents add."""
    ends = matrix.atoms[0].bound[0].args
    for other in [ONE] if exponent == -ONE else dict.fromkeys([ONE, -ONE, exponent, HALF, -HALF]):
        for pair in dict.fromkeys([(exponent, other), (other, exponent)]):
            left, right, both = (partial(matrix_power, a, matrix, e) for e in (*pair, exponent + other))
            yield _product(a, (ends, ends), matrix.free | exponent.free, left, right, both)


def _of_orthonormal(a: Algebra, atom: Atom) -> Iterator[Equation]:
    own, sides = a.arrays[atom.name]
    at = partial(symbol, a, atom.name, *atom.args[:own])
    if len(atom.args) != own + len(sides):
        return
    if len(sides) == 1:
        k = fresh(a, "index", sides[0], atom.free)
        yield (), summation(a, (k,), a.mul(at(k.poly), at(k.poly))) - ONE
        return
    pairs: list[tuple[Entries, Entries]] = [(lambda i, j: at(j, i), at), (at, lambda i, j: at(j, i))]
    for left, right in pairs[: 1 + (sides[0] == sides[1])]:
        yield _product(a, (sides[1], sides[0]), atom.free, left, right, lambda i, j: is_zero(a, i - j))


def _product(
    a: Algebra, sides: tuple[Ends, Ends], taken: Free, left: Entries, right: Entries, both: Entries
) -> Equation:
    """left·right = both, given the outer and the inner side."""
    i = fresh(a, "index", sides[0], taken)
    j = fresh(a, "index", sides[0], taken | {i})
    k = fresh(a, "index", sides[1], taken | {i, j})
    product = summation(a, (k,), a.mul(left(i.poly, k.poly), right(k.poly, j.poly)))
    return (i, j), product - both(i.poly, j.poly)
