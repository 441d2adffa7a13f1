"""Reads what the words of a sentence say about its symbols: "A is symmetric", "X has mean μ"."""

from __future__ import annotations

import re
from itertools import combinations

from verify.meaning import facts, laws
from verify.meaning.branches import enter_sentence
from verify.meaning.cues import cue, says
from verify.meaning.declarations import (
    PROPERTIES,
    SIGNS,
    declare,
    declare_independent,
    describe,
    give_shape,
    is_pair,
    member_of,
    subjects,
)
from verify.meaning.definitions import Definition, head_key
from verify.meaning.distributions import FAMILIES
from verify.meaning.kinds import Kind
from verify.meaning.narrative import FORMULA, Sentence
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain
from verify.syntax.letters import is_capital, unbold
from verify.terms import ZERO, Term, node

_FAR_REACHING = (Trait.SIMPLEX, Trait.INDEPENDENT, Trait.IDENTICAL, Trait.SIGN, Trait.BINARY, Trait.RANDOM)
"""These are often said a clause away from their subject."""
_STRUCTURES = (Trait.SYMMETRIC, Trait.DEFINITE, Trait.DIAGONAL, Trait.ORTHONORMAL)
_SUPPOSABLE = (*_STRUCTURES, *SIGNS, Trait.INDEPENDENT, Trait.IDENTICAL, Trait.CENTRED)
"""An "if" may suppose these for one case only."""
_DENIALS = {
    "any matrix": _STRUCTURES,
    "dependent": (Trait.INDEPENDENT,),
    "any sign": SIGNS,
    "not symmetric": _STRUCTURES[:3],
}
_DISCLAIMERS = ("any sign", "not symmetric")
"""After these, neither a convention nor a stock condition may bring the property back."""
_STRONGER = {Trait.SYMMETRIC.value: _STRUCTURES[:3]}
"""To deny a property is to deny all that imply it."""
_BARE_NORM = re.compile(r"(\\left)?(\\\||\|\||\\l?Vert)\\cdot(\\right)?(\\\||\|\||\\r?Vert)")
_COPULA = re.compile(r"\s*(is|are|be|has|have|为|是|都是|均为|表示)(?P<rest>.*)", re.DOTALL)


def hear(sentence: Sentence, chains: list[Chain], scope: Scope, line: int) -> None:
    """Take in a sentence's words about its symbols, before any of its claims is checked."""
    named: dict[int, list[Term]] = {}
    for chain in chains:
        if chain.expressions[0] and not chain.continues:
            named.setdefault(chain.formula.number - sentence.formulas[0].number, subjects(chain.expressions[0].term))
    scope.states_limit_condition |= says("tends to", sentence.text)
    enter_sentence(chains[0], scope)
    _hear_withdrawals(sentence, chains, scope)
    _hear_any_variable(chains, scope)
    _hear_properties(sentence, named, scope)
    _hear_norm(sentence, scope)
    _hear_dependence(sentence, named, scope)
    _hear_unit_vectors(sentence, named, scope, line)
    for chain in chains:
        for step in chain.steps:
            if step.is_complete:
                declare(step, scope, line)
    _hear_any_function(chains, scope)
    _hear_shapes(sentence, chains, named, scope)
    _hear_laws(sentence, chains, named, scope, line)


def _hear_properties(sentence: Sentence, named: dict[int, list[Term]], scope: Scope) -> None:
    text = sentence.text

    def described(match: re.Match[str], *, far: bool) -> list[Term]:
        return _described(text, sentence.gaps, named, text.count(FORMULA, 0, match.start()), match, far=far)

    for words, traits in _DENIALS.items():
        for symbol in (each for match in cue(words).finditer(text) for each in described(match, far=True)):
            scope.deny(symbol.name, *traits)
            if words in _DISCLAIMERS:
                scope.declare(symbol.name, Trait.ARBITRARY)
                scope.disclaimed.add(unbold(symbol.name))
    for match in cue("complex").finditer(text):
        scope.complex |= {unbold(symbol.name) for symbol in described(match, far=False)}
    for match in cue("oblong").finditer(text):
        scope.oblong |= {unbold(symbol.name) for symbol in described(match, far=False)}
    for match in cue("square").finditer(text):
        scope.oblong -= {unbold(symbol.name) for symbol in described(match, far=True)}
    for words, meaning in PROPERTIES.items():
        for match in cue(words).finditer(text):
            before, symbols = text[: match.start()], described(match, far=meaning in _FAR_REACHING)
            is_open = meaning in _SUPPOSABLE and says("whether", re.split("[,;，；]", before)[-1])
            if meaning is Trait.INDEPENDENT and _is_conditional(sentence, named, before):
                continue
            if meaning is Trait.RANDOM and not says("is one", before):
                # The n of "n random variables" only counts them.
                symbols = [symbol for symbol in symbols if symbol.name not in scope.lexicon.sizes]
            for symbol in symbols:
                if is_open or says("negation", before[-20:]):
                    scope.deny(symbol.name, *_STRONGER.get(words, [meaning] if isinstance(meaning, Trait) else []))
                elif meaning in _SUPPOSABLE and isinstance(meaning, Trait):
                    scope.declare(symbol.name, meaning, cased=says("case", before))
                    if meaning is Trait.DIAGONAL and not symbol.args:
                        describe(symbol, Kind.MATRIX, scope)
                else:
                    describe(symbol, meaning, scope)
            if meaning is Trait.INDEPENDENT:
                _group_independent(sentence, symbols, before, scope)


def _hear_withdrawals(sentence: Sentence, chains: list[Chain], scope: Scope) -> None:
    """Sentences with no formula are not heard on their own, so those just before this one count too."""
    words, earlier = sentence.text, sentence.previous
    while earlier and not earlier.chains and len(words) < 600:
        words, earlier = f"{earlier.text} {words}", earlier.previous
    if earlier and says("counterfactual", earlier.text):
        scope.end_case()
    if says("drops an assumption", words):
        for name in scope.traits:
            scope.deny(name, *(trait for trait in _SUPPOSABLE if scope.traits[name].get(trait) != FOREVER))
        for name in list(scope.moments):
            scope.forget_law(name)
    if says("for negative values", sentence.text):
        for name in frozenset().union(*[each.term.free for chain in chains for each in chain.expressions if each]):
            scope.deny(name, *SIGNS)


def _hear_norm(sentence: Sentence, scope: Scope) -> None:
    """Whether ‖x‖ now stands for something other than the Euclidean norm."""
    is_about_bars = any(_BARE_NORM.fullmatch(formula.span.text.replace(" ", "")) for formula in sentence.formulas)
    if is_about_bars or says("another norm", sentence.text):
        text = " ".join([sentence.text, *(each.span.text for each in sentence.formulas if len(each.span.text) < 12)])
        scope.has_other_norm = not says("Euclidean", text) and "2" not in text


def _is_conditional(sentence: Sentence, named: dict[int, list[Term]], before: str) -> bool:
    """Independence given a random variable. Given a parameter, every expectation is taken given it too."""
    return says("conditionally", before) or any(
        says("conditioned on", sentence.formulas[at].lead) and symbol.name.isascii() and is_capital(symbol.name)
        for at, symbols in named.items()
        for symbol in symbols[:1]
        if len(symbols) == 1 and not symbol.args
    )


def _group_independent(sentence: Sentence, symbols: list[Term], before: str, scope: Scope) -> None:
    pairs = [chain.first.term for chain in sentence.chains if chain.first and is_pair(chain.first.term)]
    if says("all of them", before):
        heads = [symbol for chain in sentence.chains[:40] if chain.first for symbol in subjects(chain.first.term)]
        symbols = symbols + [each for each in heads if scope.has(each.name, Trait.INDEPENDENT)]
    names = sorted({symbol.name for symbol in symbols if not any(symbol in pair.args for pair in pairs)})
    for group in combinations(names[:8], 2) if says("pairwise", before) else [names]:
        scope.group(group)


def _hear_dependence(sentence: Sentence, named: dict[int, list[Term]], scope: Scope) -> None:
    """ "h is a function of w", "X is independent of Y"."""
    for at, symbols in named.items():
        tail, causes = sentence.formulas[at].tail, named.get(at + 1)
        is_function = says("depends on", tail) or (
            causes and len(tail) < 6 and _COPULA.match(tail) and says("its function", sentence.formulas[at + 1].tail)
        )
        if causes and says("independent of", tail) and not _is_conditional(sentence, named, ""):
            is_plain = len(symbols) == len(causes) == 1 and not says("negation", sentence.formulas[at].lead)
            if is_plain and not says("whether", sentence.text):
                declare_independent(symbols[0], causes[0], scope)
        for symbol in symbols if causes and is_function else ():
            scope.dependent[symbol.name] = causes = _group(sentence.gaps, named, at + 1, 1)
            if any(scope.has(each.name, Trait.RANDOM) or each.name in scope.averaged for each in causes):
                scope.declare(symbol.name, Trait.RANDOM)


def _hear_unit_vectors(sentence: Sentence, named: dict[int, list[Term]], scope: Scope, line: int) -> None:
    for match in cue("unit vector").finditer(sentence.text):
        at = sentence.text.count(FORMULA, 0, match.start())
        if not says("negation", sentence.text[: match.start()][-20:]):
            for symbol in _described(sentence.text, sentence.gaps, named, at, match, far=False):
                scope.define(facts.unit_length(symbol, scope, line))


def _hear_any_function(chains: list[Chain], scope: Scope) -> None:
    """After "for any convex f", the f of an earlier example is no longer meant."""
    for chain in chains:
        name, formula = chain.expressions[0], chain.formula
        is_general = says("any function", formula.lead[-80:]) or says("is any function", formula.tail)
        if name and name.term.op in ("sym", "call") and not chain.statement.relations and is_general:
            forms = scope.definitions.get(head_key(name.term), [])
            forms[:] = [each for each in forms if each.head.op != "call" or _is_from(each, formula.sentence)]


def _hear_any_variable(chains: list[Chain], scope: Scope) -> None:
    """After "for any random variable X", the law of an earlier X is no longer meant."""
    for chain in chains:
        if says("any variable", chain.formula.lead) or says("is any variable", chain.formula.tail):
            for symbol in subjects(chain.expressions[0].term) if chain.expressions[0] else ():
                scope.forget_law(symbol.name)
                scope.deny(symbol.name, Trait.INDEPENDENT, Trait.IDENTICAL)


def _is_from(definition: Definition, sentence: Sentence) -> bool:
    return definition.origin is None or definition.origin.formula.sentence is sentence


def _described(
    text: str, gaps: list[str], named: dict[int, list[Term]], at: int, match: re.Match[str], *, far: bool
) -> list[Term]:
    """The symbols that a word in gap `at` is about: those just after it, or else the last ones before it."""
    ahead = text[match.end() :].partition(FORMULA)[0]
    if (
        at + 1 < len(gaps)
        and len(ahead.split()) <= 2
        and len(ahead.strip()) < 24
        and not says("breaks a phrase", ahead)
    ):
        subject = at if named.get(at) or len(gaps[at + 1].split()) > 1 else at + 1
        if named.get(subject):
            return _group(gaps, named, subject, 1)
    place = next(
        (place for place in range(at - 1, max(at - 4, -1), -1) if named.get(place) and not _is_size(gaps[place + 1])),
        None,
    )
    if place is None:
        return []
    between = text[: match.start()].split(FORMULA, place + 1)[-1]
    copula = _COPULA.match(between)
    is_near = copula is not None and len(copula["rest"].split()) <= 4 and not says("breaks a phrase", copula["rest"])
    is_near |= between == " " and not ahead.strip()[:1].isalpha()
    return _group(gaps, named, place, -1) if is_near or (far and len(between) < 60 and " of " not in between) else []


def _is_size(words_after: str) -> bool:
    return words_after.startswith("-") or words_after.lstrip().startswith(("维", "个", "阶"))


def _group(gaps: list[str], named: dict[int, list[Term]], place: int, direction: int) -> list[Term]:
    found = list(named[place])
    while named.get(place + direction) and cue("conjunction").fullmatch(gaps[place + (direction > 0)]):
        place += direction
        found += named[place]
    return found


def _hear_shapes(sentence: Sentence, chains: list[Chain], named: dict[int, list[Term]], scope: Scope) -> None:
    """ "A is an n × p matrix", or "an n × p matrix A"."""
    for chain in chains:
        term = chain.expressions[0].term if len(chain.expressions) == 1 and chain.expressions[0] else ZERO
        tail, at = chain.formula.tail, chain.formula.number - sentence.formulas[0].number
        if term.op != "mul" or len(term.args) != 2 or not re.search("times|×", chain.formula.span.text):
            continue
        word = cue("a matrix").search(tail[:32]) or cue("a vector").search(tail[:32])
        if word and not tail[word.end() :].strip() and named.get(at + 1):
            symbols = _group(sentence.gaps, named, at + 1, 1)
        elif named.get(at - 1) and (copula := _COPULA.match(chain.formula.lead)):
            is_bare = not copula["rest"].strip() and all(map(scope.lexicon.is_index, term.free))
            symbols = _group(sentence.gaps, named, at - 1, -1)
            symbols = [each for each in symbols if word or (is_bare and is_capital(each.name))]
        else:
            continue
        for symbol in symbols:
            give_shape(symbol, term.args, scope)


def _hear_laws(sentence: Sentence, chains: list[Chain], named: dict[int, list[Term]], scope: Scope, line: int) -> None:
    """ "X has mean μ and variance σ²", "X is uniform on [a, b]", "s is the standard deviation of S"."""
    variable: Term | None = None
    for chain in chains:
        if not chain.expressions[0]:
            continue
        term, formula = chain.expressions[0].term, chain.formula
        part = next((part for part in ("mean", "variance") if says(part, formula.lead)), "")
        family = next(
            (
                name
                for name, family in FAMILIES.items()
                if re.search(family.words, formula.lead + formula.tail[:12], re.I)
            ),
            "",
        )
        if variable and says("deviation of", formula.lead):
            scope.define([laws.deviation(variable, term, scope, line)])
        elif (
            variable
            and part
            and term.op not in ("expect", "variance")
            and (len(chain.expressions) == 1 or chain.statement.relations[0].name != "=")
        ):
            indexed = [each for each in term.walk() if each.op == "sym" and each.args]
            subject = variable.with_args(indexed[0].args if indexed else [Term("sym", "i")][: len(variable.args)])
            laws.note_moment(subject, part, term, scope, line)
        elif (
            variable
            and family
            and len(chain.expressions) == 1
            and (says("distributed", formula.lead) or says("distributed", formula.tail[:12]))
        ):
            parameters = term.args if term.op in ("tuple", "interval") else (term,)
            if len(parameters) == len(FAMILIES[family].parameters) and not (
                family == "normal" or variable.name in term.free
            ):
                law = laws.as_meant(node("law", *parameters, name=family), sentence)
                if law:
                    laws.note_law(member_of(variable), law, scope, line)
        elif not part and (found := subjects(term)) and not _is_size(formula.tail):
            variable = found[0]
            if not chain.steps and says("has mean zero", formula.tail) and not says("negation", formula.lead):
                laws.note_moment(member_of(variable), "mean", ZERO, scope, line)
