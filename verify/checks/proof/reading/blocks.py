"""Matrices that are written out, by entries or by blocks."""

from verify.checks.proof.algebra import Unsupported
from verify.checks.proof.binding import is_within
from verify.checks.proof.functions import is_zero
from verify.checks.proof.polynomials import ONE, ZERO, Poly, total
from verify.checks.proof.reading.scope import At, Scope
from verify.terms import Term, minus, mul, neg, node, num, rational


def block_entry(scope: Scope, term: Term, at: At) -> Poly:
    a, width = scope.a, int(term.name)
    heights = [(cell.shape or "11")[0] for cell in term.args[::width]]
    widths = [(cell.shape or "11")[1] for cell in term.args[:width]]
    rows, columns = (_located(scope, *each) for each in zip((heights, widths), term.shape or (), at, strict=True))
    return total(
        a.mul(down, across, scope.value(term.args[i * width + j], (row, column)))
        for i, down, row in rows
        for j, across, column in columns
    )


def _located(scope: Scope, sizes: list[str], side: str, index: Poly) -> list[tuple[int, Poly, Poly]]:
    """The blocks in which an index may fall: their number, the indicator that it does, and the index inside."""
    found, before = [], scope.ends(side)[0]
    for place, size in enumerate(sizes):
        ends = scope.ends(size)
        inside = index - before + ends[0]
        if len(sizes) == 1 or is_within(scope.a, inside, ends):
            return [(place, ONE, inside)]
        found.append((place, is_zero(scope.a, inside - ONE) if size == "1" else ZERO, ONE))
        before += scope.length(size)
    if set(sizes) != {"1"}:
        raise Unsupported
    return found


def inverted(term: Term) -> Term:
    return Term("pow", "", (term, num(-1)), term.shape)


def is_inverse(term: Term) -> bool:
    return term.op == "pow" and rational(term.args[1]) == -1


def chained(*arrays: Term) -> Term:
    rows, columns = (arrays[0].shape or "11")[0], (arrays[-1].shape or "11")[1]
    return Term("mul", "", arrays, (rows, columns))


def has_pivot(matrix: Term) -> bool:
    """Whether it has four blocks, the last a square symbol. What holds while that is invertible holds by continuity."""
    if matrix.op != "matrix" or matrix.name != "2" or len(matrix.args) != 4:
        return False
    is_square = all(block.shape and block.shape[0] == block.shape[1] for block in matrix.args[::3])
    return is_square and matrix.args[3].op == "sym"


def _complement(matrix: Term) -> Term:
    a, b, c, d = matrix.args
    return minus(a, chained(b, inverted(d), c))


def block_determinant(matrix: Term) -> Term:
    return mul(node("det", matrix.args[3]), node("det", _complement(matrix)))


def block_inverse(matrix: Term) -> Term:
    _, b, c, d = matrix.args
    first, last = inverted(_complement(matrix)), inverted(d)
    above, below = neg(chained(first, b, last)), neg(chained(last, c, first))
    return matrix.with_args([first, above, below, minus(last, chained(below, b, last))])
