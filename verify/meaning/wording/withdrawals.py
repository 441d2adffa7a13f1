"""Hears a note take back what it said before: "for any f", "now drop that assumption"."""

import re
from functools import partial

from verify.meaning.cues import says
from verify.meaning.declarations import (
    SIGNS,
    subjects,
)
from verify.meaning.definitions import Definition, head_key
from verify.meaning.distributions import FAMILIES
from verify.meaning.narrative import Sentence
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain
from verify.meaning.wording.properties import SUPPOSABLE
from verify.terms import Term


def hear_withdrawals(sentence: Sentence, chains: list[Chain], scope: Scope) -> None:
    """Sentences with no formula are not heard on their own, so those just before this one count too."""
    words, earlier = sentence.text, sentence.previous
    while earlier and not earlier.chains and len(words) < 600:
        words, earlier = f"{earlier.text} {words}", earlier.previous
    if earlier and says("counterfactual", earlier.text):
        scope.end_case()
    if (scope.traits or scope.moments) and says("drops an assumption", words):
        for name in scope.traits:
            scope.deny(name, *(trait for trait in SUPPOSABLE if scope.traits[name].get(trait) != FOREVER))
        for name in list(scope.moments):
            scope.forget_law(name)
    if says("for negative values", sentence.text):
        for name in frozenset().union(*[chain.mentioned for chain in chains]):
            scope.deny(name, *SIGNS)


def hear_new_meanings(chains: list[Chain], scope: Scope) -> None:
    """After "from now on L is the loss", or under the name of another law, an old formula may no longer be meant."""
    for chain in chains:
        is_renamed = not chain.steps and says("now", chain.formula.lead[-40:])
        for symbol in subjects(chain.first.term) if is_renamed and chain.first else ():
            for head in (symbol, chain.first.term if chain.first else symbol):
                forms = scope.definitions.get(head_key(head), ())
                scope.redescribed.update(each for each in forms if symbol.name in {each.head.name, *each.head.free})
    heading = chains[0].formula.sentence.heading
    for name, moments in scope.moments.items() if says("a law", heading) else ():
        if "law" in moments and not re.search(FAMILIES[moments["law"].name].words, heading, re.IGNORECASE):
            about = (each for forms in scope.definitions.values() for each in forms if name in each.head.free)
            scope.redescribed.update(each for each in about if each.under_chance and each.section < scope.section)


def hear_any_function(chains: list[Chain], scope: Scope) -> None:
    """After "for any convex f", the f of an earlier example is no longer meant."""
    for chain in chains:
        name, formula = chain.expressions[0], chain.formula
        is_name = name and name.term.op in ("sym", "call") and not chain.statement.relations
        if name and is_name and (says("any function", formula.lead[-80:]) or says("is any function", formula.tail)):
            forms = scope.definitions.get(head_key(name.term), [])
            forms[:] = [each for each in forms if each.head.op != "call" or _is_from(each, formula.sentence)]


def hear_any_variable(chains: list[Chain], scope: Scope) -> None:
    """After "for any random variable X", the law of an earlier X is no longer meant."""
    for chain in chains:
        if says("any variable", chain.formula.lead) or says("is any variable", chain.formula.tail):
            for symbol in subjects(chain.expressions[0].term) if chain.expressions[0] else ():
                scope.forget_law(symbol.name)
                scope.forget(partial(_is_particular, symbol=symbol, chain=chain))
                scope.deny(symbol.name, Trait.INDEPENDENT, Trait.IDENTICAL)


def _is_particular(definition: Definition, symbol: Term, chain: Chain) -> bool:
    """It says what an earlier variable of this name was, or is a result about that one which no longer mentions it."""
    is_result = definition.derived and symbol.name in definition.head.free - definition.value.free
    return (is_result or definition.head == symbol) and not _is_from(definition, chain.formula.sentence)


def _is_from(definition: Definition, sentence: Sentence) -> bool:
    return definition.origin is None or definition.origin.formula.sentence is sentence
