"""Facts about a term that are worked out once for each subtree.

The trials of a step, and the steps of a chain, are made of the same few subtrees. Whatever is kept here follows from
its key alone, so it cannot go stale, and it makes no difference which note put it there.
"""

from collections.abc import Callable, Hashable, Iterable

from verify.terms import Term

MOST_ENTRIES = 1024
LAW = "("
"""Follows the name of a density, to tell the law behind p(x) from a number p."""


class Memo[T](dict[Hashable, T]):
    """A table that starts afresh when it is full."""

    def keep(self, key: Hashable, value: T) -> T:
        if len(self) >= MOST_ENTRIES:
            self.clear()
        self[key] = value
        return value


def remembered[T](function: Callable[[Term], T]) -> Callable[[Term], T]:
    """Equal terms share one result, which must not be changed, nor be asked where in a formula it stands."""
    memo: Memo[T] = Memo()

    def recall(term: Term) -> T:
        found = memo.get(term.key)
        return memo.keep(term.key, function(term)) if found is None else found

    return recall


def gathered[T](find: Callable[[Term], Iterable[T]]) -> Callable[[Term], frozenset[T]]:
    """Turn what is found at one node into all that is found at the nodes of a term."""
    memo: Memo[frozenset[T]] = Memo()

    def gather(term: Term) -> frozenset[T]:
        found = memo.get(term.key)
        return memo.keep(term.key, frozenset(find(term)).union(*map(gather, term.args))) if found is None else found

    return gather


def source_of(term: Term) -> str:
    """The name under which a symbol, an unknown function or a density gets its values; empty for anything else."""
    return term.name + LAW if term.op == "density" else term.name if term.op in ("sym", "call", "opaque") else ""


@gathered
def names_in(term: Term) -> Iterable[str]:
    """Those of the symbols, bound or free, of the unknown functions and of the densities."""
    return (term.name,) if term.op in ("sym", "call", "density") else ()


@remembered
def named_parts(term: Term) -> dict[int, Term]:
    """The distinct symbols and calls, from left to right, by their fingerprints."""
    found = {term.key: term} if term.op in ("sym", "call") else {}
    for arg in term.args:
        found |= named_parts(arg)
    return found
