"""Whether the law that a note states for a symbol still holds under the conditions of an expectation."""

from verify.meaning.scope import Scope
from verify.syntax.letters import is_capital, undecorated
from verify.terms import Term


def informed_by_conditions(moment: Term, scope: Scope) -> frozenset[str]:
    """The symbols whose stated law does not hold under its conditions, as a prior does not once there are data."""
    count = 2 if moment.op == "covariance" else 1
    bodies, conditions = moment.args[:count], moment.args[count:]
    given = {name for each in conditions if not _is_random_condition(each, scope) for name in each.free}
    given.update(moment.name.partition("|")[2])
    found = set()
    for name in {name for body in bodies if given for name in body.free if name in scope.moments}:
        others = given.difference(scope.lexicon.indices, *[each.free for each in scope.moments[name].values()])
        is_apart = undecorated(name) == "ε" or any(others | {name} <= group for group in scope.independent)
        if others and (name in others or not is_apart):
            found.add(name)
    return frozenset(found)


def _is_random_condition(condition: Term, scope: Scope) -> bool:
    """Evaluation lets every symbol depend on such a one. Not so an event, data or what may be unfolded."""
    name = condition.name
    is_random = name in scope.averaged or (name.isascii() and name != "D" and is_capital(name or "x"))
    return condition.op == "sym" and is_random and not scope.forms(condition)
