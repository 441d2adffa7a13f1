"""Proofs for every size and dimension.

True means that the claim holds under the setting and two conventions: what is under a log, a root or a fractional
power is positive, and what is divided by or inverted is invertible. False means only that no proof was found within a
fixed number of steps, so the answer is the same on every run.

    reading     terms -> `polynomials` over atoms, normalised by `powers`, `functions`, `sums` and their kin
    words       matrix algebra without indices, which settles most steps about matrices at less cost
    search      the test for zero, with the help of `identities`, `ranges` and `equations`
    goals       what each entry point asks of them
"""

from collections.abc import Callable, Hashable
from functools import partial

from verify.checks.proof import goals
from verify.checks.proof.algebra import Exhausted, Undecided
from verify.meaning.setting import Setting
from verify.meaning.summaries import Memo
from verify.terms import Term

__all__ = ["prove", "prove_constant", "prove_positive_multiple"]

_answers: Memo[bool] = Memo()


def prove(relation: Term, setting: Setting) -> bool:
    """Whether the relation is shown to hold."""
    # The same step comes up under several readings, and the answer depends on nothing but the question.
    question = relation.key, *_fingerprint(setting)
    if (answer := _answers.get(question)) is None:
        answer = _answers.keep(question, _shown(goals.is_true, relation, setting))
    return answer


def prove_constant(term: Term, variables: frozenset[str], setting: Setting) -> bool:
    """Whether the term is shown not to depend on these symbols."""
    return _shown(goals.attempt, partial(goals.is_constant, term, variables), [term], setting)


def prove_positive_multiple(term: Term, other: Term, setting: Setting) -> bool:
    """Whether term = c·other is shown, for a positive c built of numerals and positive symbols without indices."""
    return _shown(goals.attempt, partial(goals.is_positive_multiple, term, other), [term, other], setting)


def _fingerprint(setting: Setting) -> tuple[Hashable, ...]:
    tables = setting.traits, setting.ranges, setting.moments
    return *[frozenset(table.items()) for table in tables], setting.constraints


def _shown[**Arguments](search: Callable[Arguments, bool], *args: Arguments.args, **kwargs: Arguments.kwargs) -> bool:
    try:
        return search(*args, **kwargs)
    except Undecided, Exhausted, RecursionError, ArithmeticError, LookupError, TypeError, ValueError:
        # The last five come from terms that are too deep or ill formed, which have no proof either.
        return False
