"""Proofs for every size and dimension."""

from verify.meaning.setting import Setting
from verify.terms import Term


def prove(relation: Term, setting: Setting) -> bool:
    """Whether the relation is shown to hold under the setting."""
    left, right = relation.args
    return relation.name in ("=", "<=", ">=") and left == right


def prove_constant(term: Term, variables: frozenset[str], setting: Setting) -> bool:
    """Whether the term is shown not to depend on these symbols."""
    return term.free.isdisjoint(variables)


def prove_positive_multiple(term: Term, other: Term, setting: Setting) -> bool:
    """Whether term = c·other is shown, for a positive constant c."""
    return term == other
