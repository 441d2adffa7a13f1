"""Whether an objective is a bowl or a hill."""

from verify.checks.case import Case, Question
from verify.checks.evaluation.compare import Comparison, curvature
from verify.checks.evaluation.evaluator import Budget
from verify.meaning.instance import Instance
from verify.terms import Term, add, div, node, num


def _bend(instance: Instance, budget: Budget) -> Comparison:
    result = curvature(instance.left, instance.right, instance.setting, budget)
    return result if result.factor else Comparison(fails=True)


def is_hill(case: Case, objective: Term, variable: Term, *, at: Term | None = None) -> bool | None:
    """None when it curves both ways, or is not known. With `at`, only near that point."""
    point = add(at, div(variable, num(10**6))) if at else variable
    found = case.search(
        Question(node("let", objective, variable, point), variable, _bend, related=False, generic=True), 3
    ).success
    return found.comparison.factor < 0 if found else None
