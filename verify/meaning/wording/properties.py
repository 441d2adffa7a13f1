"""Hears properties and shapes: "A is symmetric", "X is an n × p matrix"."""

import re
from functools import partial

from verify.meaning import facts
from verify.meaning.cues import cue, mentions, possible_cues, says
from verify.meaning.declarations import (
    PROPERTIES,
    SIGNS,
    describe,
    give_shape,
    note_conditioning,
    varying_arrays,
)
from verify.meaning.kinds import Kind, key_of
from verify.meaning.narrative import Sentence
from verify.meaning.scope import Local, Scope
from verify.meaning.setting import LABELS, STRUCTURES, UNRELATED, Trait
from verify.meaning.steps import Chain
from verify.meaning.wording.chance import group_independent, is_conditional
from verify.meaning.wording.speech import COPULA, Named, conjoined, described, is_said_of_either
from verify.syntax.letters import is_capital, unbold
from verify.terms import INFINITY, ONE, ZERO, Term

_FAR_REACHING = (Trait.SIMPLEX, *UNRELATED, Trait.IDENTICAL, Trait.SIGN, Trait.BINARY, Trait.RANDOM)
"""These are often said a clause away from their subject."""
SUPPOSABLE = (*STRUCTURES, *SIGNS, *UNRELATED, Trait.IDENTICAL, Trait.CENTRED)
"""An "if" may suppose these for one case only."""
_DENIALS = {
    "any matrix": STRUCTURES,
    "dependent": UNRELATED,
    "any sign": SIGNS,
    "not symmetric": STRUCTURES[:3],
}
_DISCLAIMERS = ("any sign", "not symmetric")
"""After these, neither a convention nor a stock condition may bring the property back."""
_STRONGER = {Trait.SYMMETRIC.value: STRUCTURES[:3]}
"""To deny a property is to deny all that imply it."""
_BARE_NORM = re.compile(r"(\\left)?(\\\||\|\||\\l?Vert)\\cdot(\\right)?(\\\||\|\||\\r?Vert)")


def hear_denials(sentence: Sentence, named: Named, scope: Scope) -> None:
    """Words that rule out what we would otherwise take a symbol to be."""
    if not possible_cues(sentence.text, [*_DENIALS, "biased", "real values", "signed", "complex", "oblong", "square"]):
        return

    def names(words: str, *, far: bool = False) -> set[str]:
        matches = mentions(words, sentence.text)
        return {unbold(symbol.name) for match in matches for symbol in described(sentence, named, match, far=far)}

    for words, traits in _DENIALS.items():
        for name in sorted(names(words, far=True)):
            scope.deny(name, *traits)
            if words in _DISCLAIMERS:
                scope.declare(name, Trait.ARBITRARY)
                scope.disclaimed.add(name)
    for name in sorted(names("real values")):
        scope.deny(name, *LABELS)
    if biased := names("biased"):
        for name in sorted(biased):
            scope.forget_law(name)
        scope.forget(lambda each: each.head.op == "expect" and each.head.args[0].name in biased)
    scope.disclaimed |= names("signed")
    scope.complex |= names("complex")
    scope.oblong = (scope.oblong | names("oblong")) - names("square", far=True)


def hear_decomposition(sentence: Sentence, chains: list[Chain], scope: Scope) -> None:
    """What A = UΣVᵀ says of its factors. In a full SVD the middle one has the shape of A, and is no covariance."""
    for chain in chains:
        product = chain.steps[0].right.term if chain.steps and chain.steps[0].is_complete else ZERO
        if product.op != "mul" or len(product.args) != 3:
            continue
        first, middle, last = product.args
        outer = (first, last.args[0]) if last.op == "transpose" else ()
        widths = {shape[1] for each in outer if (shape := scope.shapes.get(key_of(each)))}
        if len(widths) > 1 or says("full decomposition", sentence.text):
            scope.oblong = scope.oblong | {unbold(middle.name)}
        elif outer == (first, first) and first.op == "sym" and says("eigendecomposition", chain.words):
            scope.declare(first.name, Trait.ORTHONORMAL)


def hear_properties(sentence: Sentence, named: Named, scope: Scope) -> None:
    for words in possible_cues(sentence.text, PROPERTIES):
        meaning = PROPERTIES[words]
        for match in mentions(words, sentence.text):
            before = sentence.text[: match.start()]
            symbols = described(sentence, named, match, far=meaning in _FAR_REACHING)
            is_open = meaning in SUPPOSABLE and says("whether", re.split("[,;，；]", before)[-1])
            if meaning in UNRELATED and is_conditional(sentence, named, before):
                continue
            if meaning is Trait.RANDOM and not says("is one", before):
                # The n of "n random variables" only counts them.
                symbols = [symbol for symbol in symbols if symbol.name not in scope.lexicon.sizes]
            is_denied = is_open or says("negation", before[-20:])
            if meaning in SUPPOSABLE and not is_denied and is_said_of_either(sentence, named, match, symbols):
                continue
            samples = {
                unbold(each.name) for each in symbols if scope.has(each.name, Trait.INDEPENDENT)
            } - scope.only_across
            for symbol in symbols:
                if is_denied:
                    scope.deny(symbol.name, *_STRONGER.get(words, [meaning] if isinstance(meaning, Trait) else []))
                elif meaning in SUPPOSABLE and isinstance(meaning, Trait):
                    was_known = scope.has(symbol.name, meaning)
                    is_lasting = meaning not in UNRELATED and says("throughout", before)
                    scope.declare(symbol.name, meaning, lasting=is_lasting, cased=says("case", before))
                    is_supposed = says("case", before) or says("for one", before)
                    if sentence.item_end and is_supposed and not (is_lasting or was_known):
                        scope.locals.append(
                            Local(
                                sentence.item_end,
                                partial(scope.deny, symbol.name, meaning),
                                since=sentence.formulas[0].number,
                            )
                        )
                    if meaning is Trait.DIAGONAL and not symbol.args:
                        describe(symbol, Kind.MATRIX, scope)
                else:
                    describe(symbol, meaning, scope)
            if meaning is Trait.INDEPENDENT:
                group_independent(sentence, symbols, before, scope)
                note_conditioning(symbols, before, scope)
            if meaning is Trait.UNCORRELATED and not is_denied:
                scope.group([symbol.name for symbol in symbols], meaning)
            if meaning in UNRELATED and _pairs_members(sentence, symbols, match):
                scope.only_across |= {unbold(symbol.name) for symbol in symbols} - samples


def _pairs_members(sentence: Sentence, symbols: list[Term], match: re.Match[str]) -> bool:
    """ "X_i and Y_i are independent" says nothing of X_1 and X_2."""
    indices = {symbol.args for symbol in symbols}
    is_one_member = len(indices) == 1 and [index.op for index in indices.pop()] == ["sym"]
    is_bare = says("ends a clause", sentence.text[match.end() :] + ".")
    is_wider = says("all of them", sentence.text[: match.start()]) or says("identically distributed", sentence.text)
    return len(symbols) > 1 and is_one_member and is_bare and not is_wider


def hear_quantities(sentence: Sentence, named: Named, scope: Scope) -> None:
    """What a symbol is called bounds its values."""
    for words, greatest in ("a probability", ONE), ("a variance", INFINITY):
        for match in mentions(words, sentence.text):
            for symbol in described(sentence, named, match):
                if not scope.has(symbol.name, Trait.RANDOM):
                    scope.extremes[unbold(symbol.name)] = ZERO, greatest


def hear_norm(sentence: Sentence, scope: Scope) -> None:
    """Whether ‖x‖ now stands for something other than the Euclidean norm."""
    is_about_bars = any(_BARE_NORM.fullmatch(formula.span.text.replace(" ", "")) for formula in sentence.formulas)
    if is_about_bars or says("another norm", sentence.text):
        text = " ".join([sentence.text, *(each.span.text for each in sentence.formulas if len(each.span.text) < 12)])
        scope.has_other_norm = not says("Euclidean", text) and ("2" not in text or not is_about_bars)


def hear_unit_vectors(sentence: Sentence, named: Named, scope: Scope, line: int) -> None:
    for match in mentions("unit vector", sentence.text):
        if not says("negation", sentence.text[: match.start()][-20:]):
            for symbol in described(sentence, named, match):
                scope.define(facts.unit_length(symbol, scope, line))


def _hear_matrix_functions(sentence: Sentence, chains: list[Chain], named: Named, scope: Scope) -> None:
    start = sentence.formulas[0].number
    calls = {
        each.formula.number - start: found
        for each in chains
        if each.first and (found := varying_arrays(each.first.term))
    }
    for match in mentions("a matrix", sentence.text) if calls else ():
        for call in described(sentence, named | calls, match, far=True):
            if call.op == "call":
                describe(call, Kind.MATRIX, scope)


def hear_shapes(sentence: Sentence, chains: list[Chain], named: Named, scope: Scope) -> None:
    """ "A is an n × p matrix", or "an n × p matrix A"."""
    if says("a matrix", sentence.text):
        _hear_matrix_functions(sentence, chains, named, scope)
    for chain in chains:
        term = chain.expressions[0].term if len(chain.expressions) == 1 and chain.expressions[0] else ZERO
        tail, at = chain.formula.tail, chain.formula.number - sentence.formulas[0].number
        if term.op != "mul" or len(term.args) != 2 or not re.search("times|×", chain.formula.span.text):
            continue
        word = cue("a matrix").search(tail[:32]) or cue("a vector").search(tail[:32])
        if word and not tail[word.end() :].strip() and named.get(at + 1):
            symbols = conjoined(sentence.gaps, named, at + 1, 1)
        elif named.get(at - 1) and (copula := COPULA.match(chain.formula.lead)):
            is_bare = not copula["rest"].strip() and all(map(scope.lexicon.is_index, term.free))
            symbols = conjoined(sentence.gaps, named, at - 1, -1)
            symbols = [each for each in symbols if word or (is_bare and is_capital(each.name))]
        else:
            continue
        for symbol in symbols:
            give_shape(symbol, term.args, scope)
