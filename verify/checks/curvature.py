"""Whether an objective is a bowl or a hill."""

from verify.checks.case import Case, Question
from verify.checks.evaluation.compare import Comparison, curvature
from verify.checks.evaluation.evaluator import Budget
from verify.meaning.instance import Instance
from verify.terms import Term, node


def _bend(instance: Instance, budget: Budget) -> Comparison:
    result = curvature(instance.left, instance.right, instance.setting, budget)
    return result if result.factor else Comparison(fails=True)


def is_hill(case: Case, objective: Term, variable: Term) -> bool | None:
    """None when it curves both ways, or is not known."""
    found = case.search(
        Question(node("let", objective, variable, variable), variable, _bend, related=False, generic=True), 3
    ).success
    return found.comparison.factor < 0 if found else None
