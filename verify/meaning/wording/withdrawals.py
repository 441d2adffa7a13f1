"""Hears a note take back what it said before: "for any f", "now drop that assumption"."""

import re
from collections.abc import Iterable
from functools import partial

from verify.meaning.cues import mentions, possible_cues, says
from verify.meaning.declarations import FLIPPED, SIGNS, subjects
from verify.meaning.definitions import Definition
from verify.meaning.distributions import FAMILIES, family_in
from verify.meaning.narrative import FORMULA, MOST_NEIGHBOURS, Sentence
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import LABELS, STRUCTURES, UNRELATED, Trait
from verify.meaning.steps import Chain
from verify.meaning.summaries import named_parts
from verify.meaning.wording.exercises import hear_exercise
from verify.meaning.wording.properties import SUPPOSABLE
from verify.meaning.wording.speech import Named, conjoined, described
from verify.syntax.letters import unbold
from verify.terms import ZERO, Term, rational, sym

_MOST_UNHEARD = 6
_DENIED_BY_HEADINGS = {"dependent": UNRELATED, "not symmetric": STRUCTURES}
_UNNAMED_DENIALS = {
    "dependence": UNRELATED,
    "asymmetry": STRUCTURES,
    "off centre": (Trait.CENTRED,),
}


def hear_withdrawals(sentence: Sentence, chains: list[Chain], scope: Scope) -> None:
    """Sentences with no formula are not heard on their own, so those just before this one count too."""
    unheard, earlier = [sentence.text], sentence.previous
    while earlier and not earlier.chains and len(unheard) < _MOST_UNHEARD:
        unheard, earlier = [earlier.text, *unheard], earlier.previous
    words = " ".join(unheard)
    is_new_section = earlier is None or earlier.section != sentence.section
    hear_exercise(unheard, sentence, scope, is_new_section=is_new_section)
    for cue in possible_cues(sentence.heading, _DENIED_BY_HEADINGS) if is_new_section else ():
        _deny_unless_lasting(scope.traits if says(cue, sentence.heading) else (), _DENIED_BY_HEADINGS[cue], scope)
    if earlier and says("counterfactual", earlier.text):
        scope.end_case()
    if (scope.traits or scope.moments) and says("drops an assumption", words):
        _deny_unless_lasting(scope.traits, SUPPOSABLE, scope)
        for name in list(scope.moments):
            scope.forget_law(name)
    if scope.cased and says("dependent", words) and not any(says(trait, words) for trait in UNRELATED):
        for name in sorted(name for name, trait in scope.cased if trait in UNRELATED):
            scope.deny(name, *UNRELATED)
    if says("for negative values", sentence.text):
        for name in frozenset().union(*[chain.mentioned for chain in chains]):
            scope.deny(name, *SIGNS)
    _hear_unnamed_denials(sentence, chains, words, scope)


def _hear_unnamed_denials(sentence: Sentence, chains: list[Chain], words: str, scope: Scope) -> None:
    """ "Without symmetry" names no symbol, and so is about those of its sentence."""
    for cue in possible_cues(words, _UNNAMED_DENIALS):
        is_unnamed = any(not words[: match.start()].rstrip().endswith(FORMULA) for match in mentions(cue, words))
        if not is_unnamed or says("an aside", words):
            continue
        mentioned = frozenset().union(*[chain.mentioned for chain in chains])
        hidden = [each.value.free for name in mentioned for each in scope.forms(sym(name))[:1]]
        names = _now_dependent(sentence, scope) if cue == "dependence" else mentioned.union(*hidden)
        _deny_unless_lasting(names, _UNNAMED_DENIALS[cue], scope)
        for name in sorted(names) if cue == "off centre" else ():
            if scope.moments.get(name, {}).get("mean") == ZERO:
                scope.forget_law(name)
            scope.forget(partial(_centres, name=name))


def _now_dependent(sentence: Sentence, scope: Scope) -> frozenset[str]:
    """The independent symbols that meet in this sentence, or else in the next."""
    for each in filter(None, (sentence, sentence.following)):
        sides = [side.term for chain in each.leading_chains for side in chain.expressions if side]
        symbols = {part for side in sides for part in named_parts(side).values()}
        apart = [part for part in symbols if any(scope.has(part.name, trait) for trait in UNRELATED)]
        if len(apart) > 1 or any(part.args for part in apart):
            return frozenset(part.name for part in apart)
    return frozenset()


def _centres(definition: Definition, name: str) -> bool:
    head = definition.head
    return head.op in ("expect", "sum") and head.args[0].name == name and definition.value == ZERO


def _deny_unless_lasting(names: Iterable[str], traits: Iterable[Trait], scope: Scope) -> None:
    for name in sorted(names):
        stated = scope.traits.get(unbold(name), {})
        scope.deny(name, *(trait for trait in traits if stated.get(trait) != FOREVER))


def hear_truncation(sentence: Sentence, chains: list[Chain], scope: Scope) -> None:
    """A variable that words truncate or select no longer has the law that was stated for it."""
    earlier = sentence.previous
    is_unheard = earlier and not earlier.chains and says("truncated", earlier.text)
    if scope.moments and (is_unheard or says("truncated", sentence.text)):
        for name in sorted(scope.moments.keys() & frozenset().union(*[chain.mentioned for chain in chains])):
            scope.forget_law(name)


def hear_new_meanings(chains: list[Chain], scope: Scope) -> None:
    """After "from now on L is the loss", or under the name of another law, an old formula may no longer be meant."""
    for chain in chains:
        is_renamed = not chain.steps and says("now", chain.formula.lead[-40:])
        for symbol in subjects(chain.first.term) if is_renamed and chain.first else ():
            for head in (symbol, chain.first.term if chain.first else symbol):
                forms = scope.forms(head)
                scope.redescribed.update(each for each in forms if symbol.name in {each.head.name, *each.head.free})
    heading = chains[0].formula.sentence.heading
    for name, moments in scope.moments.items() if says("a law", heading) else ():
        if "law" in moments and not re.search(FAMILIES[moments["law"].name].words, heading, re.IGNORECASE):
            about = (each for forms in scope.definitions.values() for each in forms if name in each.head.free)
            scope.redescribed.update(each for each in about if each.under_chance and each.section < scope.section)


def hear_fresh_start(sentence: Sentence, named: Named, scope: Scope) -> None:
    """ "Let A be a matrix", in a new section or after "now", is about a new A."""
    for at, formula in enumerate(sentence.formulas[:MOST_NEIGHBOURS]):
        if not (named.get(at) and says("lets", formula.lead)):
            continue
        symbols = conjoined(sentence.gaps, named, at, 1)
        last = max(place for place, each in named.items() if each and each[-1] is symbols[-1])
        is_member = any(relation.name == "∈" for each in formula.statements for relation in each.relations)
        if is_member or says("is declared", sentence.formulas[last].tail):
            for symbol in symbols:
                section = scope.section + says("anew", formula.lead)
                _withdraw_before(section, symbol.name, scope)
                if is_member or says("is any one", sentence.formulas[last].tail):
                    scope.forget(partial(_is_earlier_formula, symbol=symbol, section=section))
                if symbol.name in scope.moments and family_in(sentence.formulas[last].after):
                    scope.forget_law(symbol.name)


def _is_earlier_formula(definition: Definition, symbol: Term, section: int) -> bool:
    return definition.head == symbol and definition.section < section and not definition.is_assumed


def _withdraw_before(section: int, name: str, scope: Scope) -> None:
    stated = scope.traits.get(unbold(name), {})
    scope.deny(name, *(trait for trait in (*SUPPOSABLE, *LABELS) if stated.get(trait, section) < section))
    if stated.get(Trait.RANDOM, section) < section:
        scope.forget_law(name)


def hear_contradictions(chains: list[Chain], named: Named, scope: Scope) -> None:
    """After "for λ > 0" or "in general", an earlier λ = 0 is over. That of an "if" lapses with its premise."""
    sentence = chains[0].formula.sentence

    def is_loose(definition: Definition) -> bool:
        return definition.head.op == "sym" and not (
            definition.is_assumed or definition.lapsed_premise or _is_from(definition, sentence)
        )

    if says("in general", sentence.text) and not says("this case", sentence.text):
        scope.forget(lambda each: each.special and not each.value.free and is_loose(each))
    nonzero = {each for match in mentions("excludes zero", sentence.text) for each in described(sentence, named, match)}
    if nonzero:
        scope.forget(lambda each: each.head in nonzero and each.value == ZERO and is_loose(each))
    for step in (step for chain in chains for step in chain.steps if step.is_complete):
        relation, left, right = step.relation.name, step.left.term, step.right.term
        if relation in FLIPPED and right.op == "sym" != left.op:
            relation, left, right = FLIPPED[relation], right, left
        if relation in (*FLIPPED, "!=") and left.op == "sym" and (forms := scope.forms(left)):
            scope.withdraw([each for each in forms if is_loose(each) and _breaks(each, left, relation, right)])


def _breaks(definition: Definition, symbol: Term, relation: str, bound: Term) -> bool:
    """A value at the very end of a range counts too: whoever states the range means the rest of it."""
    value, limit = rational(definition.value), rational(bound)
    is_outside = (
        value is not None and limit is not None and relation != "!=" and (value > limit) != (relation[0] == ">")
    )
    return definition.head == symbol and (is_outside or definition.value == bound)


def hear_any_function(chains: list[Chain], scope: Scope) -> None:
    """After "for any convex f", the f of an earlier example is no longer meant."""
    for chain in chains:
        name, formula = chain.expressions[0], chain.formula
        is_name = name and name.term.op in ("sym", "call") and not chain.statement.relations
        if name and is_name and (says("any function", formula.lead[-80:]) or says("is any function", formula.tail)):
            forms = scope.forms(name.term)
            scope.withdraw([each for each in forms if each.head.op == "call" and not _is_from(each, formula.sentence)])


def hear_any_variable(chains: list[Chain], scope: Scope) -> None:
    """After "for any random variable X", the law of an earlier X is no longer meant."""
    for chain in chains:
        if says("any variable", chain.formula.lead) or says("is any variable", chain.formula.tail):
            named = subjects(chain.expressions[0].term) if chain.expressions[0] else []
            # "For any random variables" names none, and so is about all those of its formula.
            for symbol in named or [sym(name) for name in sorted(chain.mentioned) if name in scope.moments]:
                scope.forget_law(symbol.name)
                scope.forget(partial(_is_particular, symbol=symbol, chain=chain))
                scope.deny(symbol.name, *UNRELATED, Trait.IDENTICAL)


def _is_particular(definition: Definition, symbol: Term, chain: Chain) -> bool:
    """It says what an earlier variable of this name was, or is a result about that one which no longer mentions it."""
    is_result = definition.derived and symbol.name in definition.head.free - definition.value.free
    return (is_result or definition.head == symbol) and not _is_from(definition, chain.formula.sentence)


def _is_from(definition: Definition, sentence: Sentence) -> bool:
    return definition.origin is None or definition.origin.formula.sentence is sentence
