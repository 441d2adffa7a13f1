"""What the names of a term stand for while it is read."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import product as combinations

from verify.checks.proof.algebra import Algebra, Exhausted, Undecided, Unsupported
from verify.checks.proof.binding import Variables, fresh
from verify.checks.proof.factoring import Product
from verify.checks.proof.polynomials import ONE, ZERO, Atom, Free, Poly, total
from verify.checks.proof.signs import NEGATIVE, POSITIVE, assume, term_sign
from verify.checks.proof.sums import listed, summation
from verify.terms import Term, bounds

type At = tuple[Poly, ...]
"""The row and column of an entry, or nothing for a scalar."""
type Rule = Callable[["Scope", Term, At], Poly]

_DEEPEST = 70
_LONGEST_SIDE = 4


class Scope:
    def __init__(self, a: Algebra, rules: Mapping[str, Rule], outer: Scope | None = None) -> None:
        self.a, self.rules = a, rules
        self.names: Mapping[str, Poly | str] = outer.names if outer else {}
        """A bound name has a value, or another name that stands in for it."""
        self.taken: Free = outer.taken if outer else frozenset()
        self.learns: bool = outer.learns if outer else True
        """False where a term may be undefined, as in one branch of a case distinction."""
        self.depth: list[int] = outer.depth if outer else [0]
        self.memory: dict[tuple[int, At], Poly] = {}
        """By the key of the term."""
        self._inner: dict[Hashable, Scope] = {}

    def binding(self, names: Mapping[str, Poly | str], *, learns: bool = True) -> Scope:
        """The same scope for the same names, so that what two sums have in common is read once."""
        key = (learns, *names.items())
        if (inner := self._inner.get(key)) is None:
            inner = self._inner[key] = Scope(self.a, self.rules, self)
            inner.names, inner.learns = {**self.names, **names}, self.learns and learns
            inner.taken = self.taken.union(*[value.free for value in names.values() if isinstance(value, Poly)])
        return inner

    def forget(self) -> None:
        self.memory.clear()
        self._inner.clear()

    def value(self, term: Term, at: At = ()) -> Poly:
        """The normal form of a scalar, or of one entry of an array."""
        if term.shape is None:
            at = ()
        elif not at:
            raise Undecided
        if (known := self.memory.get(key := (term.key, at))) is None:
            known = self.memory[key] = self._read(term, at)
        return known

    def _read(self, term: Term, at: At) -> Poly:
        self.a.spend(1)
        if term.op not in self.rules:
            raise Undecided
        if self.depth[0] > _DEEPEST:
            raise Exhausted
        self.depth[0] += 1
        try:
            return self.rules[term.op](self, term, at)
        except Unsupported:
            values, hidden = self.meanings(sorted(term.free))
            bound = tuple(
                sorted((name, isinstance(v, str) and v) for name, v in self.names.items() if name in term.free)
            )
            return self.a.atom("frozen", (term, bound), (*values, *at), hidden=hidden).poly
        finally:
            self.depth[0] -= 1

    def meanings(self, names: Iterable[str]) -> tuple[list[Poly], Free]:
        """The values of the names that have one, and the symbols that the others stand for."""
        found = [self.names.get(name, name) for name in names]
        return [x for x in found if isinstance(x, Poly)], frozenset(x for x in found if isinstance(x, str))

    def mentioned(self, label: str) -> list[Poly]:
        """The values of the bound names that a label, such as the C_i below a sum, may mention."""
        return self.meanings(name for name in sorted(self.names) if name.rstrip("~") in label)[0]

    def assume_positive(self, product: Product) -> None:
        signs = term_sign(self.a, *product)
        if signs & NEGATIVE and not signs & POSITIVE:
            raise Unsupported
        if self.learns and signs != POSITIVE:
            assume(self.a, product, POSITIVE)

    def variable(self, domain: str, ends: tuple[Poly, ...], near: Iterable[Poly] = ()) -> Atom:
        return fresh(self.a, domain, ends, self.taken.union(*[poly.free for poly in near]))

    def ends(self, size: str) -> tuple[Poly, Poly]:
        """The first and last index along a side. The side of a block matrix is named by its parts, as in "n+1"."""
        if "+" in size:
            return ONE, total(map(self.length, size.split("+")))
        lower, upper = map(self.value, bounds(size))
        return lower, upper

    def length(self, size: str) -> Poly:
        lower, upper = self.ends(size)
        return upper - lower + ONE

    def short(self, size: str) -> list[Poly] | None:
        """The indices along a side, if it is short enough to write out."""
        return [ONE] if size == "1" else listed(self.ends(size), _LONGEST_SIDE) if size[-1].isdigit() else None

    def along(self, size: str, near: Iterable[Poly]) -> list[tuple[Variables, Poly]]:
        """Indices that between them cover a side once, each with the variable that it runs by."""
        if (indices := self.short(size)) is not None:
            return [((), index) for index in indices]
        found: list[tuple[Variables, Poly]] = []
        if "+" not in size:
            variable = self.variable("index", self.ends(size), near)
            return [((variable,), variable.poly)]
        before = ZERO
        for part in size.split("+"):
            shift = before + ONE - self.ends(part)[0]
            found += [(variables, index + shift) for variables, index in self.along(part, near)]
            before += self.length(part)
        return found

    def places(self, term: Term, near: At = ()) -> list[tuple[Variables, At]]:
        """The same for both sides of a term."""
        if term.shape is None:
            return [((), ())]
        rows = self.along(term.shape[0], near)
        columns = self.along(term.shape[1], (*near, *(index for _, index in rows)))
        return [(down + across, (row, column)) for (down, row), (across, column) in combinations(rows, columns)]

    def over(self, size: str, near: At, body: Callable[[Poly], Poly]) -> Poly:
        """A sum along a side."""
        return total(summation(self.a, variables, body(index)) for variables, index in self.along(size, near))


def own_indices(term: Term, at: At) -> At:
    """The indices that an entry is written with: one for a vector."""
    if not (at and term.shape):
        return ()
    return at[term.shape[0] == "1" : 1 + (term.shape[1] != "1")]


def placed(term: Term, indices: At) -> At:
    """The row and column of the entry that is written with these indices."""
    sides = [size != "1" for size in term.shape or ()]
    if len(indices) != sum(sides):
        raise Undecided
    return tuple(indices[sum(sides[:k])] if is_long else ONE for k, is_long in enumerate(sides))


def distinct(terms: Iterable[Term]) -> list[Term]:
    """Each part of the terms once. A walk would take too long over a term that shares its parts."""
    found = list(terms)
    seen = {term.key for term in found}
    for part in found:
        for arg in part.args:
            if arg.key not in seen:
                seen.add(arg.key)
                found.append(arg)
    return found
