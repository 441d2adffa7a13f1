"""Two `argmax` or `argmin` expressions are equal when one objective rises and falls with the other.

Constants, positive factors and logarithms may come and go; a minus sign turns `max` into `min`.

Wrong: `\\arg\\max_w -(w-1)^2 = \\arg\\max_w (w-1)^2`

Right: `\\arg\\max_w -(w-1)^2 = \\arg\\min_w (w-1)^2`
"""

from dataclasses import replace

from verify.checks import failure, verdicts
from verify.checks.case import Case, Question, Test, proves
from verify.checks.edits import Evidence
from verify.checks.evaluation.compare import Comparison, difference, multiple
from verify.checks.evaluation.evaluator import Budget
from verify.checks.proof import prove_positive_multiple
from verify.checks.repair import find_fix
from verify.checks.verdicts import Ruling
from verify.meaning.instance import Instance
from verify.syntax.letters import unbold
from verify.terms import ZERO, Term, fn, neg, node

RULE = "optimum"


def applies(case: Case) -> bool:
    sides = case.left, case.right
    return all(
        side.op == "optimum" and side.name.startswith("arg") and side.args[1].op == "sym" for side in sides
    ) and (case.left.args[1] == case.right.args[1] and case.left.name[6:] == case.right.name[6:])


def _test(variable: str) -> Test:
    def test(instance: Instance, budget: Budget) -> Comparison:
        result = multiple(instance.left, instance.right, instance.setting, frozenset({unbold(variable)}), budget)
        if result.holds and result.factor < 0:
            return difference(instance.left, instance.right, instance.setting, budget)
        return Comparison(reason="the sign of a factor is not known") if result.holds and not result.factor else result

    return test


def _question(left: Term, right: Term, logs: tuple[bool, bool]) -> Question:
    """The slopes of the two objectives, each turned so that it is maximised."""
    slopes = []
    for side, takes_log in zip((left, right), logs, strict=True):
        slope = node("diff", fn("log", side.args[0]) if takes_log else side.args[0], left.args[1])
        slopes.append(neg(slope) if side.name.startswith("argmin") else slope)
    return Question(slopes[0], slopes[1], _test(left.args[1].name))


def _jumps(objective: Term) -> list[Term]:
    """The parts that change an objective without showing in its slope."""
    return [
        part
        for part in objective.walk()
        if part.op in ("indicator", "cases")
        or part.name in ("sign", "floor", "ceil")
        or (part.op == "norm" and part.args[1] == ZERO)
    ]


def check(case: Case) -> Ruling:
    plain = case.search(case.question())
    if plain.success:
        return verdicts.confirmed(case, RULE, plain.success, proves, "The two objectives are equal.")
    if _jumps(case.left) != _jumps(case.right):
        return failure.undecided(case, RULE, plain)
    has_log = [any(part.name == "log" for part in side.walk()) for side in (case.left, case.right)]
    is_length = all(side.args[0].op in ("norm", "pow", "sum", "fn") for side in (case.left, case.right)) and any(
        side.args[0].op == "norm" or side.args[0].name == "sqrt" for side in (case.left, case.right)
    )
    ways = [(False, False)] + [(True, False)] * has_log[1] + [(False, True)] * has_log[0] + [(True, True)] * is_length
    outcomes = {logs: case.search(_question(case.left, case.right, logs)) for logs in ways}
    for outcome in outcomes.values():
        if outcome.success:
            message = "One objective rises and falls with the other, so they have the same optimum."
            return verdicts.confirmed(
                case,
                RULE,
                outcome.success,
                lambda each: prove_positive_multiple(each.left, each.right, each.setting),
                message,
            )
    for logs, outcome in outcomes.items():
        for attempt in [each for each in outcome.closest if not each.mismatch][:1]:

            def ask(term: Term, logs: tuple[bool, bool] = logs) -> Question:
                return _question(case.left, term if term.op == "optimum" else case.right, logs)

            fix = find_fix(case, attempt, case.step.right, ask, [Evidence.STRONG])
            # Scaling one term of an objective can leave its optimum where it was, so only a wrong direction is certain.
            if (
                fix
                and not fix.description.startswith(("add the factor", "remove the factor"))
                and (case.step.left.trusted or case.step.is_first or not case.step.following or "m" in fix.description)
            ):
                return verdicts.refuted(
                    case,
                    RULE,
                    attempt,
                    "These objectives do not have the same optimum.",
                    replace(fix, has_rival=fix.term == case.left or not (case.step.is_first or case.step.left.trusted)),
                )
    return failure.undecided(case, RULE, outcomes[ways[0]])
