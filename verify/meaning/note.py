"""Reads a whole note into chains, and gathers what can be known of it before any claim is checked."""

from dataclasses import dataclass

from verify.documents.model import Document, Span
from verify.meaning.cues import last_of, says
from verify.meaning.definitions import CHANCE
from verify.meaning.kinds import infer
from verify.meaning.lexicon import Lexicon, survey
from verify.meaning.narrative import Sentence, narrate
from verify.meaning.randomness import covered_in
from verify.meaning.scope import Section
from verify.meaning.setting import UNRELATED
from verify.meaning.steps import Chain, Resolved, chains_of, spoken_limits
from verify.meaning.trees import base_of
from verify.syntax.letters import is_capital
from verify.syntax.lexer import Unreadable
from verify.terms import Term, node

_BASES = {"base two": 2, "base ten": 10, "bits": 2}
_USUAL_FUNCTIONS = {"D": "a discriminator", "V": "a value function"}
"""In a note that speaks of one, its letter is no variance."""


@dataclass
class Note:
    lexicon: Lexicon
    items: list[tuple[Sentence, list[Chain]] | Span]
    sections: dict[int, Section]

    def close(self) -> None:
        """Its parts refer to each other, so they would pile up until the collector found them."""
        for sentence, chains in (item for item in self.items if not isinstance(item, Span)):
            for part in (*chains, *sentence.formulas, sentence):
                vars(part).clear()


def read_note(document: Document) -> Note:
    story = narrate(document)
    sentences = [item for item in story if isinstance(item, Sentence)]
    lexicon = _lexicon(sentences)
    items: list[tuple[Sentence, list[Chain]] | Span] = []
    terms: dict[int, list[Term]] = {}
    previous: Chain | None = None
    resolved: Resolved = {}
    for item in story:
        if isinstance(item, Span):
            items.append(item)
            continue
        chains: list[Chain] = []
        for formula in item.formulas:
            try:
                found = chains_of(formula, lexicon, previous, resolved)
            except RecursionError, IndexError, ValueError:
                formula.problem, found = Unreadable("it is too tangled", 0), []
            previous = next((chain for chain in reversed(found) if not chain.statement.aside), None)
            chains += found
        chains = item.chains = spoken_limits(chains)
        for chain in chains:
            sides = [each.term for each in chain.expressions if each]
            is_equation = all(relation.name == "=" for relation in chain.statement.relations)
            terms.setdefault(item.section, []).extend(
                [node("rel", *sides)] if is_equation and len(sides) > 1 else sides
            )
        items.append((item, chains))
    return Note(lexicon, items, {number: _section(found) for number, found in terms.items()})


def _lexicon(sentences: list[Sentence]) -> Lexicon:
    statements = [
        statement for sentence in sentences for formula in sentence.formulas for statement in formula.statements
    ]
    trees = [side.parses[0].tree for statement in statements for side in statement.sides if side.parses]
    heads = [each.sides[0].parses[0].tree for each in statements if each.relations and each.sides[0].parses]
    words = " ".join(sentence.text for sentence in sentences)
    speaks_of_chance = says("random", words) or says("identically distributed", words)
    has_law = any(relation.name == "~" for each in statements for relation in each.relations)
    hints = speaks_of_chance or has_law or any(says(trait, words) for trait in (*UNRELATED, "a variance"))
    lexicon = survey(trees, heads, hints_at_chance=hints)
    lexicon.speaks_of_chance |= speaks_of_chance
    lexicon.functions.update(letter for letter, name in _USUAL_FUNCTIONS.items() if says(name, words))
    lexicon.speaks_of_entropy = says("entropy", words)
    lexicon.speaks_of_frobenius = says("Frobenius", words)
    lexicon.speaks_of_samples = says("sample variance", words)
    lexicon.sums_silently = says("summation convention", words)
    lexicon.prime_transposes |= says("prime transposes", words)
    lexicon.names_numerator_layout = says("numerator layout", words)
    lexicon.names_natural_log = says("natural log", words) and not any(says(base, words) for base in _BASES)
    if says("denominator layout", words) and not lexicon.names_numerator_layout:
        lexicon.layout = "columns"
    for sentence in sentences:
        lexicon.functions.update(_called_functions(sentence))
        base = last_of(sentence.text, *_BASES)
        if base and (
            says("logarithm", sentence.text) or any(each.span.text.strip() == r"\log" for each in sentence.formulas)
        ):
            lexicon.log_base = _BASES[base]
            lexicon.sections_with_base.update([sentence.section] * (base != "bits"))
    return lexicon


def _called_functions(sentence: Sentence) -> list[str]:
    """The H of "the function H" or "H is a smooth function"."""
    named = [each for each in sentence.formulas if says("the function", each.lead) or says("is a function", each.tail)]
    firsts = [statement.sides[0].parses for each in named for statement in each.statements[:1]]
    return [base_of(item).name for parses in firsts for parse in parses[:1] for item in parse.tree.args[:1]]


def _varies(call: Term) -> bool:
    """The mean of f̂(X) or f̂(x; D) may be over what it shows."""
    return any(map(is_capital, call.free))


def _says_it_is_fixed(term: Term) -> bool:
    """E[f(x)] = f(x)."""
    return term.op == "rel" and term.args[0].op == "expect" and term.args[0].args == term.args[1:2]


def _section(terms: list[Term]) -> Section:
    averaged, estimators = set(), set()
    for part in [part for term in terms if term.holds(*CHANCE) for part in term.walk() if part.op in CHANCE]:
        for body in part.args[: 2 if part.op == "covariance" else 1]:
            body = body.args[0] if body.op == "pow" else body
            averaged.update([body.name] if body.op == "sym" else [])
            estimators.update([body.name] if body.op == "call" and not _varies(body) else [])
    estimators -= {term.args[1].name for term in terms if _says_it_is_fixed(term)}
    # One slip in an equation must not turn every θ_j into a vector, so an indexed symbol needs evidence of its own.
    sides = [side for term in terms for side in (term.args if term.op == "rel" else [term])]
    direct = infer([side for side in sides if not side.holds("diff")], {})
    hints = {key: kind for key, kind in infer(terms, {}).items() if key[1] == 0} | direct
    return Section(hints, averaged, {pair for term in terms for pair in covered_in(term)}, estimators)
