"""The operators on matrices once more, read as words instead of sums over indices."""

from collections.abc import Sequence
from functools import reduce

from verify.checks.proof.algebra import Undecided
from verify.checks.proof.functions import is_symmetric_entry, symbol
from verify.checks.proof.matrices import entry
from verify.checks.proof.polynomials import ONE, Poly, total
from verify.checks.proof.reading import arrays
from verify.checks.proof.reading.scalars import bounded, reciprocal
from verify.checks.proof.reading.scope import At, Rule, Scope
from verify.checks.proof.words import Letter, Matrix, Words, added, transposed
from verify.terms import Term, rational

_BY_ENTRIES = ("diff", "let", "matrix", "entry", "expect", "sum", "limit")
"""Steps with these operators mostly turn on what words hide."""


def suits_words(parts: Sequence[Term]) -> bool:
    """Whether a step with these parts multiplies matrices, and is likely to need no more than their algebra."""
    ops = {part.op for part in parts}
    return ops.isdisjoint(_BY_ENTRIES) and any(
        part.op in ("trace", "det", "norm") or _is_chain(part) or _is_plain_power(part) for part in parts if part.args
    )


class Products:
    def __init__(self, outer: Scope) -> None:
        self.a, self.words = outer.a, Words(outer.a, outer.length)

    def rules(self) -> dict[str, Rule]:
        return {
            "mul": self._product,
            "pow": self._power,
            "trace": lambda scope, term, at: self.words.trace(*self._square(scope, term.args[0])),
            "det": lambda scope, term, at: self.words.determinant(*self._square(scope, term.args[0])),
            "norm": self._norm,
        }

    def _product(self, scope: Scope, term: Term, at: At) -> Poly:
        return self._entry(scope, term, at) if _is_chain(term) else arrays.RULES["mul"](scope, term, at)

    def _power(self, scope: Scope, term: Term, at: At) -> Poly:
        return self._entry(scope, term, at) if _is_plain_power(term) else arrays.RULES["pow"](scope, term, at)

    def _norm(self, scope: Scope, term: Term, at: At) -> Poly:
        inner, order = term.args
        if rational(order) != 2 or inner.shape is None:
            return arrays.RULES["norm"](scope, term, at)
        matrix = self._matrix(scope, inner)
        squares = self.words.trace(self.words.product(transposed(matrix), matrix), inner.shape[1])
        return arrays.root_of_sum(self.a, squares, scope.value(order))

    def _entry(self, scope: Scope, term: Term, at: At) -> Poly:
        a, matrix = self.a, self._matrix(scope, term)
        if term.shape in (None, ("1", "1")):
            return bounded(self.words.trace(matrix, "1"))
        terms = []
        for word, scale in matrix.items():
            if len(word) != 1 or word[0].exponent != 1:
                terms.append(a.mul(scale, self.words.entry(word, *at)))
                continue
            # What is left of the product is an array that may also stand by itself.
            base, turn, *sides, _ = word[0]
            indices = [index for index, size in zip(at, sides, strict=True) if size != "1"][:: turn or 1]
            value = entry(a, base, *indices) if base.bound else symbol(a, base.name[0], *base.args, *indices)
            terms.append(a.mul(scale, value))
        return bounded(total(terms))

    def _square(self, scope: Scope, term: Term) -> tuple[Matrix, str]:
        side = arrays.side_of(term)
        return self._matrix(scope, term), side

    def _matrix(self, scope: Scope, term: Term) -> Matrix:
        known: Matrix | None = self.a.memory.get(key := (scope, term.key))
        if known is None:
            self.a.spend(1)
            # A word does not show its sizes, so they must be the same throughout.
            if any(name in size for name in scope.names for size in term.shape or ()):
                raise Undecided
            known = self.a.memory[key] = self._read(scope, term)
            for scale in known.values():
                bounded(scale)
        return known

    def _read(self, scope: Scope, term: Term) -> Matrix:
        words, args = self.words, term.args
        if term.op == "mul":
            scope, factors = arrays.factors_of(scope, term)
            scale = self.a.mul(*[scope.value(arg) for arg in args if arg.shape is None])
            return words.scaled(reduce(words.product, [self._matrix(scope, arg) for arg in factors]), scale)
        if term.op in ("add", "neg") and all(arg.shape == term.shape for arg in args):
            matrix = added([self._matrix(scope, arg) for arg in args])
            return matrix if term.op == "add" else words.scaled(matrix, -ONE)
        if term.op == "transpose" and args[0].shape == arrays.shape_of(term)[::-1]:
            return transposed(self._matrix(scope, args[0]))
        if term.op == "div" and (args[0].shape, args[1].shape) == (term.shape, None):
            return words.scaled(self._matrix(scope, args[0]), reciprocal(scope, args[1], ()))
        if _is_plain_power(term):
            return words.power(*self._square(scope, args[0]), scope.value(args[1]).rational or 0)
        if term.op == "identity" and arrays.side_of(term):
            return {(): ONE}
        return {(self._letter(scope, term),): ONE}

    def _letter(self, scope: Scope, term: Term) -> Letter:
        a, shape = self.a, arrays.shape_of(term)
        if shape == ("1", "1"):
            raise Undecided
        if term.op != "sym" or term.name in scope.names:
            # The array of a row is that of its transpose.
            return Letter(arrays.whole(scope, term).atoms[0], -1 if shape[0] == "1" else 1, *shape)
        indices = tuple(map(scope.value, term.args))
        base = a.atom("letter", (term.name, shape), indices, hidden=frozenset([term.name]))
        is_symmetric = shape[0] == shape[1] and is_symmetric_entry(a, term.name, len(indices) + 2)
        return Letter(base, 0 if is_symmetric else 1, *shape)


def _is_chain(term: Term) -> bool:
    return term.op == "mul" and len([arg for arg in term.args if arg.shape]) > 1


def _is_plain_power(term: Term) -> bool:
    if term.op != "pow" or term.shape is None or term.shape != term.args[0].shape:
        return False
    exponent = rational(term.args[1])
    return exponent is not None and abs(exponent) <= arrays.HIGHEST_POWER
