"""Hears a note take back what it said before: "for any f", "now drop that assumption"."""

from __future__ import annotations

from verify.meaning.cues import says
from verify.meaning.declarations import (
    SIGNS,
    subjects,
)
from verify.meaning.definitions import Definition, head_key
from verify.meaning.narrative import Sentence
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain
from verify.meaning.wording.properties import SUPPOSABLE


def hear_withdrawals(sentence: Sentence, chains: list[Chain], scope: Scope) -> None:
    """Sentences with no formula are not heard on their own, so those just before this one count too."""
    words, earlier = sentence.text, sentence.previous
    while earlier and not earlier.chains and len(words) < 600:
        words, earlier = f"{earlier.text} {words}", earlier.previous
    if earlier and says("counterfactual", earlier.text):
        scope.end_case()
    if says("drops an assumption", words):
        for name in scope.traits:
            scope.deny(name, *(trait for trait in SUPPOSABLE if scope.traits[name].get(trait) != FOREVER))
        for name in list(scope.moments):
            scope.forget_law(name)
    if says("for negative values", sentence.text):
        for name in frozenset().union(*[each.term.free for chain in chains for each in chain.expressions if each]):
            scope.deny(name, *SIGNS)


def hear_any_function(chains: list[Chain], scope: Scope) -> None:
    """After "for any convex f", the f of an earlier example is no longer meant."""
    for chain in chains:
        name, formula = chain.expressions[0], chain.formula
        is_general = says("any function", formula.lead[-80:]) or says("is any function", formula.tail)
        if name and name.term.op in ("sym", "call") and not chain.statement.relations and is_general:
            forms = scope.definitions.get(head_key(name.term), [])
            forms[:] = [each for each in forms if each.head.op != "call" or _is_from(each, formula.sentence)]


def hear_any_variable(chains: list[Chain], scope: Scope) -> None:
    """After "for any random variable X", the law of an earlier X is no longer meant."""
    for chain in chains:
        if says("any variable", chain.formula.lead) or says("is any variable", chain.formula.tail):
            for symbol in subjects(chain.expressions[0].term) if chain.expressions[0] else ():
                scope.forget_law(symbol.name)
                scope.deny(symbol.name, Trait.INDEPENDENT, Trait.IDENTICAL)


def _is_from(definition: Definition, sentence: Sentence) -> bool:
    return definition.origin is None or definition.origin.formula.sentence is sentence
