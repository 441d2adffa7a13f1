"""The equations that come with an atom: A·A⁻¹ = I, and what a trait says about sums of entries."""

from collections.abc import Callable, Iterator
from functools import partial

from verify.checks.proof.algebra import Algebra, remembered
from verify.checks.proof.binding import Variables, fresh
from verify.checks.proof.functions import is_zero, symbol
from verify.checks.proof.matrices import matrix_power
from verify.checks.proof.polynomials import HALF, ONE, Atom, Free, Monomial, Poly, number
from verify.checks.proof.sums import summation
from verify.meaning.setting import Trait

type Equation = tuple[Variables, Poly]
"""A value that is zero for all values of some variables."""
type Entries = Callable[[Poly, Poly], Poly]
type Ends = tuple[Poly, ...]
_POWERS = ("inverse", "matrix power")


def has_laws(a: Algebra, atom: Atom) -> bool:
    has_trait = atom.kind == "symbol" and a.has(atom.name, Trait.ORTHONORMAL, Trait.SIMPLEX, Trait.CENTRED)
    return has_trait or atom.kind in _POWERS


def laws_of(a: Algebra, atom: Atom, beside: Monomial) -> Iterator[Equation]:
    """Those that may apply among these factors."""
    if atom.kind == "symbol":
        return iter(_of_symbol(a, atom))
    return _of_power(a, atom, beside)


@remembered
def _of_symbol(a: Algebra, atom: Atom) -> list[Equation]:
    if a.has(atom.name, Trait.ORTHONORMAL):
        return _of_orthonormal(a, atom.name, atom.args[: a.arrays[atom.name][0]]) if _is_entry(a, atom) else []
    if atom.args and (ends := a.spans.get(atom.name) or (atom.name in a.arrays and a.arrays[atom.name][1][-1])):
        k = fresh(a, "index", ends, atom.free)
        whole = summation(a, (k,), symbol(a, atom.name, *atom.args[:-1], k.poly))
        return [((), whole - ONE if a.has(atom.name, Trait.SIMPLEX) else whole)]
    return []


def _is_entry(a: Algebra, atom: Atom) -> bool:
    return atom.name in a.arrays and len(atom.args) == a.arrays[atom.name][0] + len(a.arrays[atom.name][1])


def _of_power(a: Algebra, atom: Atom, beside: Monomial) -> Iterator[Equation]:
    matrix, exponent = atom.args[0], _exponent(atom)
    others = [ONE]
    if atom.kind != "inverse":
        present = [_exponent(x) for x, _ in beside if x.kind in _POWERS and x.args[0] is matrix]
        others += [other for other in dict.fromkeys([-ONE, exponent, HALF, -HALF]) if other in present]
    for other in others:
        for pair in dict.fromkeys([(exponent, other), (other, exponent)]):
            yield _exponents_add(a, matrix, *pair)


def _exponent(atom: Atom) -> Poly:
    return number(-1) if atom.kind == "inverse" else atom.args[1]


@remembered
def _exponents_add(a: Algebra, matrix: Poly, first: Poly, second: Poly) -> Equation:
    ends = matrix.atoms[0].bound[0].args
    left, right, both = (partial(matrix_power, a, matrix, e) for e in (first, second, first + second))
    return _product(a, (ends, ends), matrix.free | first.free | second.free, left, right, both)


@remembered
def _of_orthonormal(a: Algebra, name: str, indices: tuple[Poly, ...]) -> list[Equation]:
    sides, at = a.arrays[name][1], partial(symbol, a, name, *indices)
    taken: Free = frozenset().union(*[index.free for index in indices])
    if len(sides) == 1:
        k = fresh(a, "index", sides[0], taken)
        return [((), summation(a, (k,), a.mul(at(k.poly), at(k.poly))) - ONE)]
    pairs: list[tuple[Entries, Entries]] = [(lambda i, j: at(j, i), at), (at, lambda i, j: at(j, i))]
    return [
        _product(a, (sides[1], sides[0]), taken, left, right, lambda i, j: is_zero(a, i - j))
        for left, right in pairs[: 1 + (sides[0] == sides[1])]
    ]


def _product(
    a: Algebra, sides: tuple[Ends, Ends], taken: Free, left: Entries, right: Entries, both: Entries
) -> Equation:
    """left·right = both, given the outer and the inner side."""
    i = fresh(a, "index", sides[0], taken)
    j = fresh(a, "index", sides[0], taken | {i})
    k = fresh(a, "index", sides[1], taken | {i, j})
    product = summation(a, (k,), a.mul(left(i.poly, k.poly), right(k.poly, j.poly)))
    return (i, j), product - both(i.poly, j.poly)
