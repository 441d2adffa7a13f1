"""Whether the law that a note states for a symbol holds under the conditions and the measure of an expectation."""

import re
from collections import Counter
from collections.abc import Iterable

from verify.meaning.definitions import Definition
from verify.meaning.scope import Scope
from verify.meaning.sequences import member, offset, tidied
from verify.meaning.setting import Trait
from verify.syntax.letters import is_capital, unbold, undecorated
from verify.terms import Term, substitute

_ANY_LAW = frozenset("pPθD𝒟")
"""Under an E, these stand for the model or its data as a whole."""
_MOST_MEMBERS = 12
"""How many members of one sequence are followed back from a condition; a recurrence has no end."""


def informed_by_conditions(moment: Term, scope: Scope) -> frozenset[str]:
    """The symbols whose stated law does not hold under its conditions, as a prior does not once there are data."""
    count = 2 if moment.op == "covariance" else 1
    bodies, conditions = moment.args[:count], moment.args[count:]
    names = {name for body in bodies for name in body.free if name in scope.moments}
    given = {name for each in conditions if not _is_random_condition(each, scope) for name in each.free}
    given.update(moment.name.partition("|")[2])
    labels = set(filter(None, re.split(r"[,|;~]|\^2", moment.name))) if names else set()
    known = labels.union(*[each.free for each in conditions])
    found = set()
    for name in names:
        parameters = frozenset().union(*[each.free for each in scope.moments[name].values()])
        others = given.difference(scope.lexicon.indices, parameters)
        is_informed = others and (name in others or not _is_apart(name, others, scope))
        is_mixed = any(scope.has(each, Trait.RANDOM) and not _is_among(each, known) for each in parameters)
        if is_informed or is_mixed or (labels and not _is_its_measure(labels, name, parameters, scope)):
            found.add(name)
    lawful = [each for each in _symbols(bodies) if each.name in scope.moments] if conditions else []
    sources = _sources(conditions, scope) if lawful else set()
    found.update(each.name for each in lawful if any(_overlap(each, source) for source in sources))
    return frozenset(found)


def _is_apart(name: str, others: set[str], scope: Scope) -> bool:
    return undecorated(name) == "ε" or any(others | {name} <= group for group in scope.independent)


def _is_among(name: str, names: set[str]) -> bool:
    return unbold(name).lower() in {unbold(each).lower() for each in names}


def _is_its_measure(labels: set[str], name: str, parameters: frozenset[str], scope: Scope) -> bool:
    """Under E_Q, E_{θ_0} or E_t, a symbol need not have the law that the note states for it."""
    stems = set(map(undecorated, labels))
    is_noise = undecorated(unbold(name)) == "ε" and not any(map(scope.lexicon.is_index, stems))
    return (
        is_noise
        or _is_among(undecorated(name), stems)
        or set(map(unbold, labels)) <= _ANY_LAW.union(map(unbold, parameters))
    )


def _symbols(terms: Iterable[Term]) -> set[Term]:
    return {part for term in terms for part in term.walk() if part.op == "sym"}


def _sources(conditions: tuple[Term, ...], scope: Scope) -> set[Term]:
    """The symbols that the conditions are made of: after y = x + ε, y tells of ε."""
    found: set[Term] = set()
    followed = Counter[str]()
    newest = _symbols(conditions)
    while newest:
        followed.update(each.name for each in newest)
        values = [value for symbol in newest for form in scope.forms(symbol) if (value := _value_of(symbol, form))]
        values += [cause for symbol in newest for cause in scope.dependent.get(symbol.name, ())]
        sources = _symbols(values) - found
        found |= sources
        newest = {each for each in sources if followed[each.name] < _MOST_MEMBERS}
    return found


def _value_of(symbol: Term, form: Definition) -> Term | None:
    if form.head.op != "sym" or form.under_chance:
        return None
    if (bindings := form.match(symbol)) is None:
        return member(form.head, form.value, symbol, is_generic=False)
    return tidied(substitute(form.value, bindings))


def _overlap(one: Term, other: Term) -> bool:
    """They are one symbol, or one is an entry of the other."""
    return one.name == other.name and all(offset(a) == offset(b) for a, b in zip(one.args, other.args, strict=False))


def _is_random_condition(condition: Term, scope: Scope) -> bool:
    """Evaluation lets every symbol depend on such a one. Not so an event, data or what may be unfolded."""
    name = condition.name
    is_random = name in scope.averaged or (name.isascii() and name != "D" and is_capital(name or "x"))
    return condition.op == "sym" and is_random and not scope.forms(condition)
