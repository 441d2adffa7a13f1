"""Looks for one small change that makes a failed step hold."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

from verify.checks.case import Attempt, Case, Question, equal
from verify.checks.edits import Change, Evidence, changes
from verify.checks.evaluation.compare import Comparison, compare
from verify.checks.evaluation.evaluator import Budget
from verify.checks.verdicts import Fix, edited
from verify.meaning.instance import Instance
from verify.meaning.resolve import Reading, resolve
from verify.meaning.steps import Expression
from verify.syntax.lexer import Unreadable
from verify.syntax.statements import read_statements
from verify.terms import Term, node

MOST_CHANGES = 120
Ask = Callable[[Term], Question]
"""The question to ask when an expression is changed to this term."""


def _uncomputed(instance: Instance, budget: Budget) -> Comparison:
    return compare(instance.left, instance.right, instance.setting, budget, compute=False)


def find_fix(case: Case, attempt: Attempt, expression: Expression, ask: Ask, kinds: Iterable[Evidence], *, everywhere: bool = False, patient: bool = False) -> Fix | None:
    """Try the changes under the definitions of a failed attempt."""
    text, lexicon = expression.formula.span.text, case.scope.lexicon
    written = case.left if expression is case.step.right else case.right
    other = node("tuple", written, attempt.left if expression is case.step.right else attempt.right)
    for evidence in kinds:
        for count, change in enumerate(islice(changes(expression.term, other, text, lexicon, evidence, everywhere=everywhere), MOST_CHANGES)):
            if case.budget.steps < 0:
                return None
            question = ask(change.term)
            if question.test is equal and count > 12 and not patient:
                # Integrals are too dear to compute for every change.
                question = replace(question, test=_uncomputed)
            if holds(case, attempt, question):
                return checked_fix(case, attempt, expression, ask, change)
    return None


def holds(case: Case, attempt: Attempt, question: Question) -> bool:
    result = case.replay(attempt.plan, question)
    return result is not None and result.comparison.holds


def checked_fix(case: Case, attempt: Attempt, expression: Expression, ask: Ask, change: Change) -> Fix:
    """The change to the text is offered only if that text, read afresh, holds as well."""
    term = reread(case, expression, change)
    is_faithful = term is not None and (term == change.term or holds(case, attempt, ask(term)))
    return Fix(expression, change.term, change.description, change.edits if is_faithful else (), change.start, change.end, is_slip=change.is_slip)


def reread(case: Case, expression: Expression, change: Change) -> Term | None:
    side = expression.side
    mended = [edit for slip in expression.parse.slips for edit in slip.edits]
    text = edited(expression.formula.span.text, side.start, side.end, [*mended, *change.edits])
    try:
        statements = read_statements(text) if change.edits else []
    except Unreadable:
        return None
    if len(statements) != 1 or len(statements[0].sides) != 1 or not (parses := statements[0].sides[0].parses) or parses[0].slips:
        return None
    return resolve(parses[0].tree, case.scope.lexicon, Reading(), expression.numbers)[0]
