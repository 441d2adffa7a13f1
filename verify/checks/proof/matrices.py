"""Inverses and determinants. An `array` atom is the rule that gives each entry from its indices."""

from collections.abc import Callable

from verify.checks.proof.algebra import Algebra, remembered
from verify.checks.proof.binding import Substitution, Variables, closed, opened, put, renamed
from verify.checks.proof.factoring import Product, cancel, factor, multiplied_out
from verify.checks.proof.functions import in_order, is_zero
from verify.checks.proof.polynomials import ONE, UNITY, Atom, Poly, partition, total
from verify.checks.proof.powers import product_power, quotient, symbolic_power
from verify.checks.proof.sums import product


def array(a: Algebra, variables: Variables, body: Poly) -> Poly:
    bound, body = closed(a, variables, body)
    return a.atom("array", "", (cancel(a, body),), array, bound).poly


def entry(a: Algebra, matrix: Atom, *indices: Poly) -> Poly:
    return Substitution(a, dict(zip(matrix.bound, indices, strict=True)))(matrix.args[0])


@remembered
def _standard(a: Algebra, matrix: Atom) -> tuple[Product, Atom, bool, bool]:
    """A scalar and a matrix whose product this is, whether that matrix must be transposed, and if it is symmetric."""
    variables, body = opened(a, matrix)
    forms = []
    for order in (variables, variables[::-1]):
        bound, standard = closed(a, order, body)
        coefficient, monomial = factor(a, standard)
        varying, fixed = partition(monomial, lambda atom: not atom.free.isdisjoint(bound))  # noqa: B023
        forms.append(((coefficient, fixed), array(a, bound, multiplied_out(a, (UNITY, varying))).atoms[0]))
    is_transposed = forms[1][1] < forms[0][1]
    return *forms[is_transposed], is_transposed, forms[0] == forms[1]


def _diagonal(a: Algebra, matrix: Atom) -> tuple[Atom, Poly] | None:
    """An index and the diagonal entry there, if all others are zero."""
    (row, column), body = opened(a, matrix)
    delta = is_zero(a, row.poly - column.poly).lone
    if not all((delta, 1) in monomial for monomial in body):
        return None
    return row, renamed(a, body, (column,), (row,))


def _inverted(matrix: Atom) -> Atom | None:
    """The matrix of which this is the inverse or its transpose."""
    inner = matrix.args[0].lone
    if inner and inner.kind == "inverse" and {index.lone for index in inner.args[1:]} == set(matrix.bound):
        original = inner.args[0].atoms[0]
        return original if original.free.isdisjoint(matrix.bound) else None
    return None


def inverse(a: Algebra, matrix: Poly, row: Poly, column: Poly) -> Poly:
    """One entry of the inverse of a square array."""
    scale, core, is_transposed, is_symmetric = _standard(a, matrix.atoms[0])
    row, column = in_order(row, column) if is_symmetric else (column, row) if is_transposed else (row, column)
    if diagonal := _diagonal(a, core):
        value = quotient(a, is_zero(a, row - column), put(a, diagonal[1], diagonal[0], row))
    elif original := _inverted(core):
        is_turned = core.args[0].atoms[0].args[1].lone is not core.bound[0]
        value = entry(a, original, *((column, row) if is_turned else (row, column)))
    else:
        atom = a.atom("inverse", "", (core.poly, row, column), inverse)
        atom.symmetric, value = is_symmetric, atom.poly
    return a.mul(product_power(a, scale, -1), value)


def determinant(a: Algebra, matrix: Poly) -> Poly:
    scale, core, _, _ = _standard(a, matrix.atoms[0])
    lower, upper = core.bound[0].args
    if diagonal := _diagonal(a, core):
        value = product(a, diagonal[0], factor(a, diagonal[1]))
    elif original := _inverted(core):
        value = quotient(a, ONE, determinant(a, original.poly))
    else:
        value = a.atom("det", "", (core.poly,), determinant).poly
    return a.mul(symbolic_power(a, scale, upper - lower + ONE), value)


def minor(a: Algebra, at: Callable[[Poly, Poly], Poly], rows: list[Poly], columns: list[Poly]) -> Poly:
    """The determinant of the listed rows and columns, by cofactors."""
    if not rows:
        return ONE
    firsts = [(k, at(rows[0], column)) for k, column in enumerate(columns)]
    return total(
        a.mul(first * (-1) ** k, minor(a, at, rows[1:], columns[:k] + columns[k + 1 :])) for k, first in firsts if first
    )
