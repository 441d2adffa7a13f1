"""Products, powers and the other operators on vectors and matrices."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

from verify.checks.proof.algebra import Algebra, Undecided, Unsupported
from verify.checks.proof.factoring import factor
from verify.checks.proof.functions import absolute, is_zero
from verify.checks.proof.matrices import array, determinant, inverse, matrix_power, minor
from verify.checks.proof.polynomials import ONE, Poly, total
from verify.checks.proof.powers import general_power, power, quotient
from verify.checks.proof.reading.blocks import (
    block_determinant,
    block_entry,
    block_inverse,
    has_pivot,
    inverted,
    is_inverse,
)
from verify.checks.proof.reading.scalars import bounded, scalar_power
from verify.checks.proof.reading.scope import At, Rule, Scope, placed
from verify.checks.proof.signs import NONNEGATIVE, assume
from verify.checks.proof.sums import summation
from verify.terms import INFINITY, Shape, Term, rational

HIGHEST_POWER = 6
_MOST_AT_ONCE = 16


def shape_of(term: Term) -> Shape:
    if term.shape is None:
        raise Undecided
    return term.shape


def side_of(term: Term) -> str:
    rows, columns = shape_of(term)
    if rows != columns:
        raise Undecided
    return rows


def factors_of(scope: Scope, term: Term) -> tuple[Scope, list[Term]]:
    """The scope in which to read the factors of a product, and those that are arrays."""
    arrays, size = [], term.shape[0] if term.shape else "1"
    for arg in term.args:
        if arg.op == "indicator":
            scope = scope.binding({}, learns=False)
        if arg.shape:
            if arg.shape[0] != size:
                raise Undecided
            arrays.append(arg)
            size = arg.shape[1]
    if arrays and size != (term.shape[1] if term.shape else "1"):
        raise Undecided
    return scope, arrays


def _product(scope: Scope, term: Term, at: At) -> Poly:
    scope, arrays = factors_of(scope, term)
    scalars = [scope.value(arg) for arg in term.args if arg.shape is None]
    if arrays:
        row, column = at or (ONE, ONE)
        kept = _cancelled(scope, arrays)
        scalars.append(_chain(scope, kept, row, column) if kept else is_zero(scope.a, row - column))
    return bounded(scope.a.mul(*scalars))


def _cancelled(scope: Scope, arrays: Sequence[Term]) -> list[Term]:
    """Without any matrix that stands next to its inverse, which saves multiplying the two out."""
    kept: list[Term] = []
    pending = list(reversed(arrays))
    while pending:
        scope.a.spend(1)
        term = pending.pop()
        if kept and (_is_inverse_of(term, kept[-1]) or _is_inverse_of(kept[-1], term)):
            kept.pop()
        elif term.op == "mul" and all(arg.shape for arg in term.args) and any(map(is_inverse, term.args)):
            pending += reversed(term.args)
        else:
            kept.append(term)
    return kept


def _is_inverse_of(term: Term, other: Term) -> bool:
    return is_inverse(term) and term.args[0] == other


def _chain(scope: Scope, arrays: Sequence[Term], row: Poly, column: Poly) -> Poly:
    first, *rest = arrays
    if not rest:
        return scope.value(first, (row, column))
    inner = shape_of(first)[1]
    if inner != shape_of(rest[0])[0]:
        raise Undecided
    is_long = len(rest) > 1 and all(_is_symbolic(shape_of(each)[0]) for each in rest)
    if is_long and (value := _in_one_sum(scope, arrays, row, column)) is not None:
        return value
    tail = rest[0] if len(rest) == 1 else Term("mul", "", tuple(rest), (inner, shape_of(rest[-1])[1]))
    return scope.over(
        inner, (row, column), lambda k: scope.a.mul(scope.value(first, (row, k)), scope.value(tail, (k, column)))
    )


def _is_symbolic(size: str) -> bool:
    return "+" not in size and not size[-1].isdigit()


def _in_one_sum(scope: Scope, arrays: Sequence[Term], row: Poly, column: Poly) -> Poly | None:
    """Over all the inner indices at once, as sums within sums would each rename those inside."""
    indices = [row]
    for left, right in pairwise(arrays):
        if shape_of(left)[1] != shape_of(right)[0]:
            raise Undecided
        indices.append(scope.variable("index", scope.ends(shape_of(right)[0]), [*indices, column]).poly)
    entries = list(map(scope.value, arrays, pairwise([*indices, column]), strict=True))
    if prod(map(len, entries)) > _MOST_AT_ONCE:
        # One factor at a time, like terms are collected on the way.
        return None
    return summation(scope.a, tuple(index.atoms[0] for index in indices[1:]), scope.a.mul(*entries))


def _power(scope: Scope, term: Term, at: At) -> Poly:
    if term.shape is None:
        return scalar_power(scope, term)
    base, value = term.args[0], scope.value(term.args[1])
    exponent = value.rational
    if exponent is None or exponent.denominator != 1 or abs(int(exponent)) > HIGHEST_POWER:
        if scope.short(side_of(base)) is not None:
            raise Unsupported
        return matrix_power(scope.a, whole(scope, base), value, *at)
    if exponent == -1:
        return _inverse(scope, base, *at)
    repeated = base if exponent > 0 else inverted(base)
    return _chain(scope, [repeated] * abs(int(exponent)), *at) if exponent else is_zero(scope.a, at[0] - at[1])


def _square_factors(term: Term) -> bool:
    return term.op == "mul" and all(arg.shape in (None, term.shape) for arg in term.args)


def _inverse(scope: Scope, matrix: Term, row: Poly, column: Poly) -> Poly:
    a, indices = scope.a, scope.short(side_of(matrix))
    if _square_factors(matrix):
        return scope.value(matrix.with_args(map(inverted, reversed(matrix.args))), (row, column))
    if indices is None and has_pivot(matrix):
        return scope.value(block_inverse(matrix), (row, column))
    if indices is None:
        return inverse(a, whole(scope, matrix), row, column)

    def cofactor(i: int, j: int) -> Poly:
        rows, columns = indices[:j] + indices[j + 1 :], indices[:i] + indices[i + 1 :]
        value = minor(a, lambda *at: scope.value(matrix, at), rows, columns)
        return -value if (i + j) % 2 else value

    weights = {
        (i, j): a.mul(is_zero(a, row - r), is_zero(a, column - c))
        for i, r in enumerate(indices)
        for j, c in enumerate(indices)
    }
    adjugate = total(a.mul(weight, cofactor(*place)) for place, weight in weights.items() if weight)
    return quotient(a, adjugate, _determinant(scope, matrix))


def whole(scope: Scope, term: Term) -> Poly:
    """An array as one atom."""
    indices: list[Poly] = []
    for size in shape_of(term):
        if size != "1":
            indices.append(scope.variable("index", scope.ends(size), indices).poly)
    variables = tuple(index.atoms[0] for index in indices)
    return array(scope.a, variables, scope.value(term, placed(term, tuple(indices))))


def _determinant(scope: Scope, matrix: Term) -> Poly:
    a, size = scope.a, side_of(matrix)
    if _square_factors(matrix):
        length = scope.length(size)
        return a.mul(
            *[_determinant(scope, x) if x.shape else general_power(a, scope.value(x), length) for x in matrix.args]
        )
    if (indices := scope.short(size)) is not None:
        return minor(a, lambda *at: scope.value(matrix, at), indices, indices)
    return scope.value(block_determinant(matrix)) if has_pivot(matrix) else determinant(a, whole(scope, matrix))


def _trace(scope: Scope, term: Term, at: At) -> Poly:
    return scope.over(side_of(term.args[0]), (), lambda k: scope.value(term.args[0], (k, k)))


def _diagonal(scope: Scope, term: Term, at: At) -> Poly:
    inner = term.args[0]
    if "1" in shape_of(inner):
        return scope.a.mul(is_zero(scope.a, at[0] - at[1]), scope.value(inner, placed(inner, (at[0],))))
    return scope.value(inner, (at[0], at[0]))


def _norm(scope: Scope, term: Term, at: At) -> Poly:
    a, (inner, order) = scope.a, term.args
    if order == INFINITY or rational(order) == 0:
        raise Unsupported
    p = scope.value(order)
    parts = []
    for variables, place in scope.places(inner):
        value = scope.value(inner, place)
        size = a.mul(value, value) if p.rational == 2 else general_power(a, absolute(a, value), p)
        parts.append(summation(a, variables, size))
    return root_of_sum(a, total(parts), p)


def root_of_sum(a: Algebra, powers: Poly, p: Poly) -> Poly:
    """The p-norm, from the sum of the p-th powers."""
    if p.rational == 1:
        return powers
    # The normal form of a sum of squares may hide its sign.
    assume(a, factor(a, powers), NONNEGATIVE)
    return general_power(a, powers, power(a, p, -1))


def _entry(scope: Scope, term: Term, at: At) -> Poly:
    inner, *indices = term.args
    if at or inner.shape is None:
        raise Unsupported
    return scope.value(inner, placed(inner, tuple(map(scope.value, indices))))


RULES: dict[str, Rule] = {
    "mul": _product,
    "pow": _power,
    "transpose": lambda scope, term, at: scope.value(term.args[0], at[::-1]),
    "trace": _trace,
    "det": lambda scope, term, at: _determinant(scope, term.args[0]),
    "diag": _diagonal,
    "norm": _norm,
    "entry": _entry,
    "identity": lambda scope, term, at: is_zero(scope.a, at[0] - at[1]),
    "ones": lambda scope, term, at: ONE,
    "matrix": block_entry,
}
