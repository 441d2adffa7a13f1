"""Matrix algebra without indices. A matrix is a sum of words, whose letters do not commute, with scalar coefficients.

The entries, traces and determinants of words are atoms that hide their sums. That misses whatever takes a look at
the entries, but a product costs only the joining of two tuples.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

from verify.checks.proof.algebra import Algebra, Undecided
from verify.checks.proof.factoring import cancel
from verify.checks.proof.functions import in_order, is_zero
from verify.checks.proof.polynomials import ONE, ZERO, Atom, Exponent, Poly, total
from verify.checks.proof.powers import general_power, power
from verify.checks.proof.signs import NIL, sign


class Letter(NamedTuple):
    base: Atom
    turn: int
    """-1 if the base is transposed, 1 if not, and 0 if it is symmetric."""
    rows: str
    columns: str
    exponent: Exponent = 1


type Word = tuple[Letter, ...]
type Matrix = dict[Word, Poly]
"""Never changed once built. The empty word is the identity, of any size."""


def _turned(word: Word) -> Word:
    return tuple([Letter(x.base, -x.turn, x.columns, x.rows, x.exponent) for x in reversed(word)])


def transposed(matrix: Matrix) -> Matrix:
    return {_turned(word): scale for word, scale in matrix.items()}


def added(matrices: Iterable[Matrix]) -> Matrix:
    result: Matrix = {}
    for matrix in matrices:
        for word, scale in matrix.items():
            result[word] = result[word] + scale if word in result else scale
    return {word: scale for word, scale in result.items() if scale}


def _is_square(word: Word) -> bool:
    return all(letter.rows == letter.columns for letter in word)


class Words:
    def __init__(self, a: Algebra, length: Callable[[str], Poly]) -> None:
        self.a, self.length = a, length
        self._contents: dict[tuple[Atom, int], tuple[Word, Matrix]] = {}
        """For a letter that stands for a whole sum, by base and turn: the leading word, and the sum."""
        self._forms: dict[Word, Matrix] = {}

    def scaled(self, matrix: Matrix, scale: Poly) -> Matrix:
        return {word: value for word, own in matrix.items() if (value := self.a.mul(own, scale))}

    def product(self, left: Matrix, right: Matrix) -> Matrix:
        self.a.spend(len(left) * len(right))
        return added(
            self.scaled(self._reduced(first + second), self.a.mul(mine, its))
            for first, mine in left.items()
            for second, its in right.items()
        )

    def _reduced(self, word: Word) -> Matrix:
        if (form := self._forms.get(word)) is None:
            self.a.spend(len(word))
            form = self._forms[word] = self._shortened(word)
        return form

    def _shortened(self, word: Word) -> Matrix:
        """With the first of the laws that applies, and then with the others."""
        start = None
        for place, letter in enumerate(word):
            before, after = word[:place], word[place + 1 :]
            if after and after[0][:2] == letter[:2]:
                exponent = letter.exponent + after[0].exponent
                return self._reduced(before + (letter._replace(exponent=exponent),) * bool(exponent) + after[1:])
            if letter[:2] in self._contents and (form := self._opened(before, letter, after)) is not None:
                return form
            start = place if letter.rows == "1" else start
            if letter.columns == "1" and start is not None and (start or after):
                # A row, matrices and a column make a scalar, which commutes.
                scalar = self.trace(self._reduced(word[start : place + 1]), "1")
                return self.scaled(self._reduced(word[:start] + after), scalar)
        return {word: ONE}

    def _opened(self, before: Word, letter: Letter, after: Word) -> Matrix | None:
        """A letter for a sum M is spelled out, and its inverse absorbs M's leading word, as M⁻¹·M = I."""
        lead, inner = self._contents[letter[:2]]
        if letter.exponent == 1:
            return self._between(before, inner, after)
        if letter.exponent != -1 or not lead or inner[lead] != ONE:
            return None
        for side in (1, -1):
            if (after[: len(lead)] if side > 0 else before[-len(lead) :]) == lead:
                rest = {(letter, *x) if side > 0 else (*x, letter): -c for x, c in inner.items() if x != lead}
                ends = (before, after[len(lead) :]) if side > 0 else (before[: -len(lead)], after)
                return self._between(ends[0], {(): ONE, **rest}, ends[1])
        return None

    def _between(self, before: Word, matrix: Matrix, after: Word) -> Matrix:
        return added(self.scaled(self._reduced(before + word + after), scale) for word, scale in matrix.items())

    def _factored(self, matrix: Matrix, side: str) -> tuple[Poly, Word]:
        """A scalar and a word of square letters, whose product is this square matrix."""
        word, scale = max(matrix.items(), key=lambda pair: (len(pair[0]), pair[0]))
        if len(matrix) == 1:
            return scale, word if _is_square(word) else (self._named({word: ONE}, side),)
        if sign(self.a, scale) & NIL:
            return ONE, (self._named(matrix, side),)
        return scale, (self._named(self.scaled(matrix, power(self.a, scale, -1)), side),)

    def _named(self, matrix: Matrix, side: str) -> Letter:
        """One letter for a square matrix. Its transpose has the same base."""
        matrix = {word: cancel(self.a, scale) for word, scale in matrix.items()}
        other = transposed(matrix)
        turn = 0 if other == matrix else -1 if sorted(other) < sorted(matrix) else 1
        standard = other if turn < 0 else matrix
        parts = [part for word in sorted(standard) for part in (standard[word], self._atom("word", word))]
        base = self.a.atom("combination", side, tuple(parts))
        lead = max(matrix, key=lambda word: (len(word), word))
        self._contents.setdefault((base, turn), (lead, matrix))
        self._contents.setdefault((base, -turn), (_turned(lead), other))
        return Letter(base, turn, side, side)

    def power(self, matrix: Matrix, side: str, exponent: Exponent) -> Matrix:
        """A whole power of a square matrix, or one of the principal root of a positive definite one."""
        if not matrix and exponent <= 0:
            raise Undecided
        if not matrix:
            return matrix
        if exponent.denominator != 1:
            word = next(iter(matrix))
            is_letter = len(word) == 1 and matrix == {word: ONE} and word[0].exponent in (1, -1)
            letter = word[0] if is_letter else self._named(matrix, side)
            return {(letter._replace(exponent=letter.exponent * exponent),): ONE}
        if exponent < 0:
            scale, word = self._factored(matrix, side)
            inverse = self._reduced(tuple(x._replace(exponent=-x.exponent) for x in reversed(word)))
            matrix = self.scaled(inverse, power(self.a, scale, -1))
        return reduce(self.product, [matrix] * abs(int(exponent))) if exponent else {(): ONE}

    def determinant(self, matrix: Matrix, side: str) -> Poly:
        if not matrix:
            return ZERO
        a, (scale, word) = self.a, self._factored(matrix, side)
        parts = [power(a, a.atom("determinant", "", (x.base.poly,)).poly, x.exponent) for x in word]
        return a.mul(general_power(a, scale, self.length(side)), *parts)

    def trace(self, matrix: Matrix, side: str) -> Poly:
        return total(self.a.mul(scale, self._word_trace(word, side)) for word, scale in matrix.items())

    def _word_trace(self, word: Word, side: str) -> Poly:
        if not word:
            return self.length(side)
        rotations = [word[place:] + word[:place] for place in range(1 if side == "1" else len(word))]
        for rotation in rotations[1:]:
            if rotation[0].rows == "1" or rotation not in self._reduced(rotation):
                return self.trace(self._reduced(rotation), rotation[0].rows)
        return self._atom("trace", min(*rotations, *map(_turned, rotations)))

    def entry(self, word: Word, row: Poly, column: Poly) -> Poly:
        if not word:
            return is_zero(self.a, row - column)
        other = _turned(word)
        if other == word:
            row, column = in_order(row, column)
        return self._atom("word", other, column, row) if other < word else self._atom("word", word, row, column)

    def _atom(self, kind: str, word: Word, *indices: Poly) -> Poly:
        name = tuple([(letter.turn, letter.exponent) for letter in word])
        return self.a.atom(kind, name, (*[letter.base.poly for letter in word], *indices)).poly
