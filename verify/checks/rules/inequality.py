"""An inequality is tried at many points and scales and at its tightest point, and proved by the signs of its parts.

One that only bounds a symbol, such as `x > 0`, is a hypothesis.

Wrong: for `x > 0`, `\\log x \\ge x - 1`

Right: for `x > 0`, `\\log x \\le x - 1`
"""

from dataclasses import replace

from verify.checks import failure, verdicts
from verify.checks.case import Attempt, Case, Test
from verify.checks.conditions import rescue
from verify.checks.conventions import missing_condition
from verify.checks.edits import Evidence
from verify.checks.evaluation.compare import Comparison, difference
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.inequalities import ordered
from verify.checks.evaluation.strain import has_extremes
from verify.checks.proof import prove
from verify.checks.ranges import failing_end
from verify.checks.repair import find_fix, holds
from verify.checks.touching import touching_point
from verify.checks.verdicts import Fix, Ruling
from verify.meaning.declarations import is_bound
from verify.meaning.instance import Instance
from verify.meaning.setting import Trait
from verify.results import Verdict
from verify.syntax.brackets import TextEdit
from verify.terms import node

RULE = "inequality"
_REVERSED = {"<": (">", ">"), ">": ("<", "<"), "<=": (">=", r"\ge "), ">=": ("<=", r"\le ")}


def _proves(relation: str, instance: Instance) -> bool:
    return prove(node("rel", instance.left, instance.right, name=relation), instance.setting)


def _test(relation: str) -> Test:
    def test(instance: Instance, budget: Budget) -> Comparison:
        if not any(
            side.holds("call", "opaque", "density", "total", "optimum", "tuple")
            for side in (instance.left, instance.right)
        ):
            return ordered(instance.left, relation, instance.right, instance.setting, budget)
        # Our stand-ins for unknown functions are bounded, so surviving them shows nothing.
        result = ordered(instance.left, relation, instance.right, instance.setting, budget, worlds=6)
        if not result.holds or _proves(relation, instance):
            return result
        return (
            difference(instance.left, instance.right, instance.setting, budget, compute=False)
            if "=" in relation
            else Comparison(fails=True)
        )

    return test


def check(case: Case) -> Ruling:
    step, relation = case.step, case.step.relation.name
    is_statement = all(each.name in _REVERSED for each in step.chain.statement.relations) and not step.chain.continues
    only_counts = all(case.scope.lexicon.is_index(name) for name in case.left.free | case.right.free) and bool(
        case.left.free | case.right.free
    )
    is_hypothesis = step.chain.role in ("supposes", "defines") and is_statement
    if (
        not case.scope.assertive
        and is_statement
        and (is_bound(step) or only_counts or (is_hypothesis and step.chain.formula.span.kind == "inline"))
    ):
        return verdicts.given(case, "This is a hypothesis.")
    outcome = case.search(case.question(_test(relation)), 4)
    if attempt := outcome.success:
        if condition := missing_condition(case, attempt, _test(relation)):
            return verdicts.conditional(case, RULE, attempt, condition)
        held = verdicts.confirmed(
            case, RULE, attempt, lambda instance: _proves(relation, instance), "The inequality holds."
        )
        if (
            held.claim.verdict is Verdict.TESTED
            and (attempt.left.free or attempt.right.free)
            and has_extremes(attempt.left, attempt.right)
        ):
            return verdicts.unchecked(
                case,
                RULE,
                "special-values",
                "This has no proof, and its constants are too extreme for sampling to be believed.",
            )
        if held.claim.verdict is Verdict.TESTED and (instance := attempt.instance):
            message = "" if "=" in relation else touching_point(case, attempt)
            if message := message or failing_end(case, instance, _test(relation)):
                return verdicts.unchecked(case, RULE, "special-values", message)
        return held
    if is_hypothesis and not case.scope.assertive:
        return verdicts.given(case, "This is a hypothesis.")
    attempt = next((each for each in outcome.closest if each.is_complete and each.comparison.conclusive), None)
    ruling = attempt and _judged(case, attempt)
    if not ruling and is_statement and len(step.chain.statement.relations) <= 2 and not case.scope.assertive:
        return verdicts.given(
            case, "This inequality does not hold for all values, so it is taken as a condition on them."
        )
    return ruling or failure.undecided(case, RULE, outcome)


def _judged(case: Case, attempt: Attempt) -> Ruling | None:
    step, relation = case.step, case.step.relation
    opposite, spelling = _REVERSED[relation.name]
    question = case.question(_test(relation.name))
    if (
        any(each.special or each.upcoming for each in attempt.used)
        or not attempt.instance
        or case.left.holds("limit")
        or case.right.holds("limit")
    ):
        return None
    # With two sizes in play, their order is often understood: a sum to d lies within one to m.
    if sum(attempt.instance.setting.has(name, Trait.SIZE) for name in attempt.left.free | attempt.right.free) > 1:
        return None
    setting = attempt.instance.setting
    names = attempt.instance.left.free | attempt.instance.right.free
    known = case.scope.constants.union(
        *(moment.free for moments in case.scope.moments.values() for moment in moments.values())
    )
    is_pinned = all(
        setting.traits.get(name, frozenset()) - {trait for each, trait in attempt.instance.conventions if each == name}
        or name in known
        for name in names
    )
    is_claim = not step.is_first or bool(case.left.free and case.right.free)
    is_confined = (
        is_pinned
        or len(names) == 1
        or (not step.is_first and step.left.trusted and not any(setting.has(name, Trait.UNIT) for name in names))
    )
    if (case.scope.assertive or (is_claim and is_confined)) and holds(case, attempt, case.question(_test(opposite))):
        edit = TextEdit(relation.start, relation.end, spelling)
        reversal = Fix(step.right, case.right, "reverse the inequality", (edit,), relation.start, relation.end)
        return verdicts.refuted(case, RULE, attempt, "The inequality points the wrong way.", reversal)
    averages = any(part.op in ("sum", "expect") for part in attempt.instance.left.walk())
    if case.scope.assertive or (
        is_pinned
        and averages
        and case.right.free
        and (not step.is_first or attempt.left.holds("sum"))
        and not (attempt.left.holds("sum") and attempt.left.holds("pow"))
        and names.isdisjoint(case.scope.constrained)
        and not any(setting.has(name, Trait.INDEX) for name in names)
    ):
        fix = (
            find_fix(case, attempt, step.right, lambda term: replace(question, right=term), [Evidence.FAIR])
            if not case.scope.assertive
            else None
        )
        saved = None if fix else rescue(case, attempt, question)
        if saved and not case.scope.assertive:
            return verdicts.conditional(case, RULE, *saved)
        return verdicts.refuted(case, RULE, attempt, "The inequality fails.", fix and replace(fix, has_rival=True))
    return None
