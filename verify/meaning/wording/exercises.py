"""Hears a numbered exercise begin. Each has its own random variables and numbers, unless it goes on from another."""

import re

from verify.meaning.cues import mentions, says
from verify.meaning.definitions import CHANCE, Definition
from verify.meaning.narrative import Sentence
from verify.meaning.scope import FOREVER, Exercise, Scope
from verify.meaning.setting import UNRELATED, Trait

_LEVELS = "exercise", "question"
"""The questions of an exercise share what it states before the first of them."""
_NUMBER = re.compile(r"\d[\d.]*|\S*$")


def hear_exercise(sentences: list[str], last: Sentence, scope: Scope, *, is_new_section: bool) -> None:
    texts = [last.heading] * is_new_section + sentences
    labels = [(level, match[0]) for text in texts for level in _LEVELS for match in mentions(level, text)]
    if is_new_section and not labels:
        scope.exercises.clear()
    for level, label in labels:
        number, current = _NUMBER.findall(label)[0], scope.exercises.get(level)
        if current is None:
            definitions = {each for forms in scope.definitions.values() for each in forms}
            scope.exercises[level] = Exercise(number, definitions, set(scope.moments), _independent(scope))
        elif number != current.number:
            scope.exercises[level] = current._replace(number=number)
            if not says("refers back", " ".join(sentences)):
                _withdraw_since(current, scope)
            if level == "exercise":
                scope.exercises.pop("question", None)


def _independent(scope: Scope) -> set[str]:
    return {
        name for name, traits in scope.traits.items() if any(traits.get(each, FOREVER) != FOREVER for each in UNRELATED)
    }


def _withdraw_since(start: Exercise, scope: Scope) -> None:
    independent = _independent(scope)
    for name in sorted(scope.moments.keys() - start.lawful):
        scope.forget_law(name)
    for name in sorted(independent - start.independent):
        scope.deny(name, *UNRELATED, Trait.IDENTICAL)
    scope.forget(lambda each: each not in start.definitions and _is_a_datum(each))


def _is_a_datum(definition: Definition) -> bool:
    is_number = definition.special and not definition.value.free
    is_of_chance = definition.head.op in (*CHANCE, "density") and not definition.derived
    return (is_number or is_of_chance) and not definition.is_assumed
