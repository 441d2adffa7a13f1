"""A theorem's statement is held against what its proof arrives at.

The proof may not lean on the statement. When the two agree, the statement is confirmed only if every step
that led there was; otherwise it stays `given`.

Wrong: Theorem: `r = u - v^2`. Proof: `r = (u + v) + v(v - 1) = u + v^2`

Right: Theorem: `r = u + v^2`. Proof: `r = (u + v) + v(v - 1) = u + v^2`
"""

from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from verify.checks import verdicts
from verify.checks.case import Case, Question, atoms, proves
from verify.checks.edits import Evidence
from verify.checks.repair import find_fix
from verify.checks.verdicts import Ruling
from verify.terms import Term

RULE = "theorem"


def _likeness(first: Term, second: Term) -> float:
    left, right = ([(part.op, part.name) for part in term.walk()] for term in (first, second))
    return SequenceMatcher(None, left, right, autojunk=False).ratio()


def check(case: Case) -> Ruling | None:
    """Called once the proof has been read."""
    results = [
        each
        for each in case.view.options(case.left)
        if each.head == case.left and each.origin and each.origin.formula.sentence.part == "proof"
    ]
    results = [each for each in results if not each.rewrite and not each.under_chance]
    failures = []
    for result in results:
        outcome = case.search(Question(result.value, case.right))
        if attempt := outcome.success:
            message = f"This agrees with {result.description}, in the proof."
            return (
                verdicts.confirmed(case, RULE, attempt, proves, message)
                if result.derived
                else verdicts.given(case, message)
            )
        failures += [(result, attempt) for attempt in outcome.attempts[:1] if attempt.comparison.fails]
    is_alone = (
        sum(
            chain.expressions[0] is not None and chain.expressions[0].term == case.left
            for chain in case.scope.announced
        )
        == 1
    )
    for result, attempt in failures[:1] if is_alone else ():
        if (
            _likeness(result.value, case.right) < 0.75
            or len(atoms(case.right)) < 2
            or not atoms(case.right) <= atoms(result.value)
        ):
            continue
        fix = find_fix(case, attempt, case.step.right, partial(Question, result.value), Evidence)
        # A symbol that the statement leaves out here, but uses beside it, was not set to some special value.
        beside = [atoms(each.term) for chain in case.step.chain.neighbours for each in chain.expressions if each]
        if fix or atoms(result.value) <= frozenset().union(*beside) > atoms(case.right):
            message = f"The theorem states this, but its proof arrives at {result.description}, which differs."
            return verdicts.refuted(case, RULE, attempt, message, fix and replace(fix, has_rival=not result.derived))
    return None
