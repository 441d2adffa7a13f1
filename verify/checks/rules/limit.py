"""A limit stated in a sentence is checked under the approach that the same sentence gives.

When the limit is wrong because a definition is, the repair goes to the definition.

Wrong: with `w = e^{d^2}`, as `d \\to \\infty`, `w \\to 0`

Right: with `w = e^{-d^2}`, as `d \\to \\infty`, `w \\to 0`
"""

from dataclasses import replace
from fractions import Fraction

from verify.checks import failure, verdicts
from verify.checks.case import Attempt, Case, Question
from verify.checks.edits import Evidence, changes
from verify.checks.evaluation.calculus import moves_an_unknown
from verify.checks.evaluation.compare import Comparison, within
from verify.checks.evaluation.evaluator import Budget
from verify.checks.repair import holds, reread
from verify.checks.verdicts import Fix, Ruling
from verify.meaning.cues import says
from verify.meaning.instance import Instance, Variation
from verify.meaning.setting import Trait
from verify.meaning.steps import Step
from verify.syntax.letters import unbold
from verify.terms import INFINITY, ONE, ZERO, Term, add, neg, node, num, rational

RULE = "limit"
_TINY = num(Fraction(1, 10**7))


def _is_point(term: Term) -> bool:
    return term in (INFINITY, neg(INFINITY)) or rational(term) is not None


def approach_of(step: Step) -> Step | None:
    """The other limit in the sentence, which says where this one is taken."""
    limits = [
        each
        for chain in step.chain.neighbours
        for each in chain.steps
        if each.is_complete and each.relation.name in ("→", "≈")
    ]
    if step not in limits or len(limits) < 2:
        return None
    at = limits.index(step)
    pair = limits[at - at % 2 : at - at % 2 + 2]
    if len(pair) < 2:
        return None
    second = pair[1].chain
    lead = second.statement.lead if second.formula is pair[0].chain.formula else second.formula.lead
    approach, result = pair[::-1] if says("trailing condition", lead) else pair
    is_moving = bool(approach.left.term.free) and approach.left.term != step.left.term
    return approach if result == step and is_moving and _is_point(approach.right.term) else None


def is_expansion(case: Case) -> bool:
    """The right side still holds what moves, so the step says more than that both have one limit."""
    approach = approach_of(case.step)
    return approach is not None and not case.view.reaches(case.right).isdisjoint(map(unbold, approach.left.term.free))


def _test(instance: Instance, budget: Budget) -> Comparison:
    return within(instance.left, instance.right, _TINY, instance.setting, budget)


def _is_far(instance: Instance, budget: Budget) -> Comparison:
    return within(instance.left, instance.right, num(Fraction(1, 20)), instance.setting, budget, never=True)


def _question(case: Case, approach: Step, far: int) -> Question:
    moving, point = approach.left.term, approach.right.term
    far = -far if point == ONE and case.scope.has(moving.name, Trait.UNIT) else far
    near = num(far) if point == INFINITY else num(-far) if point == neg(INFINITY) else add(point, num(Fraction(1, far)))
    if moving.op == "sym":
        return Question(node("let", case.left, moving, near), node("let", case.right, moving, near), _test)
    return Question(case.left, case.right, _test, Variation(constraints=(node("rel", moving, near, name="="),)))


def _differs_from_below(case: Case, approach: Step, attempt: Attempt) -> bool:
    moving = approach.left.term
    signs = Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT
    is_at_edge = approach.right.term == ZERO and attempt.instance and attempt.instance.setting.has(moving.name, *signs)
    is_at_edge = is_at_edge or (approach.right.term == ONE and case.scope.has(moving.name, Trait.UNIT))
    if moving.op != "sym" or is_at_edge or "+" in approach.right.latex:
        return False
    result = case.replay(attempt.plan, _question(case, approach, -(10**16)))
    return result is not None and result.comparison.fails


def check(case: Case) -> Ruling:
    approach = approach_of(case.step)
    if approach is None:
        return verdicts.given(case, "This says where a limit is taken, or supposes one.")
    moving, question = approach.left.term, _question(case, approach, 10**16)
    outcome = case.search(question)
    is_endless = approach.right.term.holds("const") and moving.op == "sym"
    if outcome.success and is_endless and moves_an_unknown(outcome.success.left.args[0], moving.name):
        return failure.undecided(case, RULE, outcome)
    if outcome.success and not is_endless and _differs_from_below(case, approach, outcome.success):
        return verdicts.unchecked(case, RULE, "special-values", "This limit is as stated from one side only.")
    if outcome.success:
        return verdicts.confirmed(case, RULE, outcome.success, lambda _: False, "The limit is as stated.")
    for attempt in outcome.closest:
        body = attempt.left.args[0] if moving.op == "sym" else attempt.left
        is_slow = any(part.name == "log" for part in body.walk())
        if (
            attempt.is_complete
            and attempt.comparison.conclusive
            and not is_slow
            and moving.free <= body.free
            and _is_point(case.right)
        ):
            # a^n → 0 may be meant for some a only, so the limit must be wrong for all values.
            if not holds(case, attempt, replace(question, test=_is_far)):
                continue
            fix = _fixed_definition(case, attempt, question) if case.step.relation.name == "≈" or attempt.used else None
            if fix or case.step.relation.name == "→":
                # Part of the way there the numbers are still fit to read.
                nearer = case.replay(attempt.plan, _question(case, approach, 10))
                shown = nearer if nearer and nearer.comparison.fails else attempt
                return verdicts.refuted(case, RULE, shown, "The limit is not the stated one.", fix)
    if case.step.chain.role == "supposes" or not any(
        moving.free <= each.left.free | each.right.free or each.used for each in outcome.attempts
    ):
        return verdicts.given(case, "This supposes a limit.")
    return failure.undecided(case, RULE, outcome)


def _fixed_definition(case: Case, attempt: Attempt, question: Question) -> Fix | None:
    """A lost minus in the definition that the limit is about."""
    for definition in attempt.used[:1]:
        origin, written = definition.origin, definition.value
        if origin is None or origin.trusted or origin.written:
            continue
        for change in changes(
            written, case.right, origin.formula.span.text, case.scope.lexicon, Evidence.STRONG, everywhere=True
        ):
            definition.value = change.term
            result = case.replay(attempt.plan, question) if change.description == "add a minus" else None
            definition.value = written
            if result and result.comparison.holds:
                edits = change.edits if reread(case, origin, change) == change.term else ()
                line = case.document.position(origin.formula.span.start).line
                return Fix(
                    origin,
                    change.term,
                    f"{change.description} in the definition on line {line}",
                    edits,
                    change.start,
                    change.end,
                )
    return None
