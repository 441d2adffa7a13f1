"""Looks for one small change that makes a failed step hold."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from verify.checks.case import Attempt, Case, Question, equal
from verify.checks.edits import Evidence, changes, is_absurd
from verify.checks.evaluation.strain import fails_at_other_sizes
from verify.checks.sites import Change
from verify.checks.verdicts import Fix, edited
from verify.meaning.resolve import Reading, resolve
from verify.meaning.shapes import ShapeError
from verify.meaning.steps import Expression
from verify.meaning.unfolding import TooLarge, Unfolding
from verify.syntax.lexer import Unreadable
from verify.syntax.statements import read_statements
from verify.terms import Term, node, sym

MOST_CHANGES = 150
MOST_FULL_TRIALS = 30
type Ask = Callable[[Term], Question]
"""The question to ask when an expression is changed to this term."""


def find_fix(
    case: Case,
    attempt: Attempt,
    expression: Expression,
    ask: Ask,
    kinds: Iterable[Evidence],
    *,
    everywhere: bool = False,
    cleared: Sequence[Term] = (),
    accept: Callable[[Change], bool] = lambda _: True,
) -> Fix | None:
    """Try the changes under the definitions of a failed attempt."""
    text, lexicon = expression.formula.span.text, case.scope.lexicon
    other = node(
        "tuple", *((case.left, attempt.left) if expression is case.step.right else (case.right, attempt.right))
    )
    unfolding = case.unfolding(attempt.plan)
    for evidence in kinds:
        trials = 0
        for change in islice(
            filter(
                accept, changes(expression.term, other, text, lexicon, evidence, everywhere=everywhere, cleared=cleared)
            ),
            MOST_CHANGES,
        ):
            if case.budget.steps < 0 or trials > MOST_FULL_TRIALS:
                break
            question = ask(change.term)
            if evidence is Evidence.FAIR and _needs_definitions(case, expression, change):
                trials += 6
                if (found := case.search(question, 3).success) and not is_absurd(expression.term, change.term):
                    return _checked_fix(case, found, expression, ask, change)
            elif not _is_screened_out(case, attempt, unfolding, question):
                trials += 1
                if _repairs(case, attempt, question) and not is_absurd(expression.term, change.term):
                    return _checked_fix(case, attempt, expression, ask, change)
    return None


def _needs_definitions(case: Case, expression: Expression, change: Change) -> bool:
    """The change brings in a defined symbol."""
    names = change.term.free - expression.term.free
    return any(not each.special for name in names for each in case.view.options(sym(name)))


def _is_screened_out(case: Case, attempt: Attempt, unfolding: Unfolding, question: Question) -> bool:
    """Most changes fail in the very world where the step did, and there nearly all of the work is already done."""
    screen, instance = attempt.screen, attempt.instance
    if not (screen and instance) or screen.terms != (instance.left, instance.right):
        return False
    try:
        left, right = (case.unfold(side, unfolding) for side in (question.left, question.right))
        sides = instance.retyped(left, right, case.scope)
    except ShapeError, TooLarge:
        return True
    return sides is not None and screen.rejects(*sides)


def holds(case: Case, attempt: Attempt, question: Question) -> bool:
    return case.holding(attempt.plan, question) is not None


def _repairs(case: Case, attempt: Attempt, question: Question) -> bool:
    """Among so many changes, one may fit the sizes of two small worlds by chance."""
    result = case.holding(attempt.plan, question)
    if not (result and result.instance):
        return False
    return question.test is not equal or not fails_at_other_sizes(
        result.instance.left, result.instance.right, result.instance.setting
    )


def _checked_fix(case: Case, attempt: Attempt, expression: Expression, ask: Ask, change: Change) -> Fix:
    """The change to the text is offered only if that text, read afresh, holds as well."""
    change = change.spaced(expression.formula.span.text)
    term = reread(case, expression, change)
    is_faithful = term is not None and (term == change.term or holds(case, attempt, ask(term)))
    return Fix(
        expression, change.term, change.description, change.edits if is_faithful else (), change.start, change.end
    )


def reread(case: Case, expression: Expression, change: Change) -> Term | None:
    side = expression.side
    mended = [edit for slip in expression.parse.slips for edit in slip.edits]
    text = edited(expression.formula.span.text, side.start, side.end, [*mended, *change.edits])
    try:
        statements = read_statements(text) if change.edits else []
    except Unreadable:
        return None
    if (
        len(statements) != 1
        or len(statements[0].sides) != 1
        or not (parses := statements[0].sides[0].parses)
        or parses[0].slips
    ):
        return None
    return resolve(parses[0].tree, case.scope.lexicon, Reading(), expression.numbers)[0]
