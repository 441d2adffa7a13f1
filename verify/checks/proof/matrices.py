"""Inverses, powers and determinants. An `array` atom is the rule that gives each entry from its indices."""

from collections.abc import Callable

from verify.checks.proof.algebra import Algebra, Unsupported, remembered
from verify.checks.proof.binding import Substitution, Variables, closed, opened, put, renamed
from verify.checks.proof.factoring import Product, cancel, factor, multiplied_out
from verify.checks.proof.functions import in_order, is_zero
from verify.checks.proof.polynomials import ONE, UNITY, Atom, Poly, partition, total
from verify.checks.proof.powers import general_power, product_power, quotient, symbolic_power
from verify.checks.proof.signs import POSITIVE, is_whole, term_sign
from verify.checks.proof.sums import product
from verify.meaning.setting import Trait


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


@remembered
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
    return inner.args[0].atoms[0] if inner and inner.kind == "inverse" and _is_plain(matrix, inner) else None


def _is_plain(matrix: Atom, inner: Atom) -> bool:
    """Whether the array's indices are the last two arguments of its entry, and occur nowhere else."""
    if len(inner.args) < 2:
        return False
    *others, row, column = inner.args
    return {row.lone, column.lone} == set(matrix.bound) and all(x.free.isdisjoint(matrix.bound) for x in others)


def inverse(a: Algebra, matrix: Poly, row: Poly, column: Poly) -> Poly:
    """One entry of the inverse of a square array."""
    scale, core, is_transposed, is_symmetric = _standard(a, matrix.atoms[0])
    row, column = in_order(row, column) if is_symmetric else (column, row) if is_transposed else (row, column)
    if diagonal := _diagonal(a, core):
        value = quotient(a, is_zero(a, row - column), put(a, diagonal[1], diagonal[0], row))
    elif original := _inverted(core):
        value = entry(a, original, *_turned(core, row, column))
    else:
        atom = a.atom("inverse", "", (core.poly, row, column), inverse)
        atom.symmetric, value = is_symmetric, atom.poly
    return a.mul(product_power(a, scale, -1), value)


def matrix_power(a: Algebra, matrix: Poly, exponent: Poly, row: Poly, column: Poly) -> Poly:
    """One entry of a whole power of a square array, or of the principal root of a positive definite one."""
    if exponent.rational in (-1, 0, 1):
        if exponent == ONE:
            return entry(a, matrix.atoms[0], row, column)
        return inverse(a, matrix, row, column) if exponent else is_zero(a, row - column)
    scale, core, is_transposed, is_symmetric = _standard(a, matrix.atoms[0])
    if not is_whole(a, exponent) and term_sign(a, *scale) != POSITIVE:
        raise Unsupported
    row, column = in_order(row, column) if is_symmetric else (column, row) if is_transposed else (row, column)
    if diagonal := _diagonal(a, core):
        value = a.mul(is_zero(a, row - column), general_power(a, put(a, diagonal[1], diagonal[0], row), exponent))
    elif original := _inverted(core):
        value = matrix_power(a, original.poly, -exponent, *_turned(core, row, column))
    else:
        atom = a.atom("matrix power", "", (core.poly, exponent, row, column), matrix_power)
        atom.symmetric, value = is_symmetric, atom.poly
    return a.mul(symbolic_power(a, scale, exponent), value)


def _turned(core: Atom, row: Poly, column: Poly) -> tuple[Poly, Poly]:
    """The indices, exchanged if the array is the transpose of an inverse."""
    return (row, column) if core.args[0].atoms[0].args[1].lone is core.bound[0] else (column, row)


def determinant(a: Algebra, matrix: Poly) -> Poly:
    scale, core, _, _ = _standard(a, matrix.atoms[0])
    lower, upper = core.bound[0].args
    if diagonal := _diagonal(a, core):
        value = product(a, diagonal[0], factor(a, diagonal[1]))
    elif original := _inverted(core):
        value = quotient(a, ONE, determinant(a, original.poly))
    elif (root := core.args[0].lone) and root.kind == "matrix power" and _is_plain(core, root):
        value = general_power(a, determinant(a, root.args[0]), root.args[1])
    else:
        atom = a.atom("det", "", (core.poly,), determinant)
        if root and root.kind == "symbol" and a.has(root.name, Trait.ORTHONORMAL) and _is_plain(core, root):
            atom.period, atom.folded = 2, ONE
        value = atom.poly
    return a.mul(symbolic_power(a, scale, upper - lower + ONE), value)


def minor(a: Algebra, at: Callable[[Poly, Poly], Poly], rows: list[Poly], columns: list[Poly]) -> Poly:
    """The determinant of the listed rows and columns, by cofactors."""
    if not rows:
        return ONE
    firsts = [(k, at(rows[0], column)) for k, column in enumerate(columns)]
    return total(
        a.mul(first * (-1) ** k, minor(a, at, rows[1:], columns[:k] + columns[k + 1 :])) for k, first in firsts if first
    )
