"""Reads what the words of a sentence say about its symbols: "A is symmetric", "X has mean μ"."""

from verify.meaning.branches import enter_sentence
from verify.meaning.cues import says
from verify.meaning.declarations import declare, note_lists, subjects
from verify.meaning.narrative import Sentence
from verify.meaning.regimes import enter_regime
from verify.meaning.scope import Scope
from verify.meaning.steps import Chain
from verify.meaning.wording.chance import hear_dependence, hear_laws
from verify.meaning.wording.properties import (
    hear_decomposition,
    hear_denials,
    hear_norm,
    hear_properties,
    hear_quantities,
    hear_shapes,
    hear_unit_vectors,
)
from verify.meaning.wording.speech import Named
from verify.meaning.wording.withdrawals import (
    hear_any_function,
    hear_any_variable,
    hear_contradictions,
    hear_fresh_start,
    hear_new_meanings,
    hear_truncation,
    hear_withdrawals,
)
from verify.syntax.letters import unbold


def hear(sentence: Sentence, chains: list[Chain], scope: Scope, line: int) -> None:
    """Take in a sentence's words about its symbols, before any of its claims is checked."""
    named: Named = {}
    for chain in chains:
        if chain.expressions[0] and not chain.continues:
            named.setdefault(chain.formula.number - sentence.formulas[0].number, subjects(chain.expressions[0].term))
    scope.states_limit_condition |= says("tends to", sentence.text)
    scope.speaks_of_matrices = says("a matrix", sentence.text) and not any(each.is_mention for each in chains)
    scope.has_fresh_noise |= says("apart from the sample", sentence.text)
    if says("shares", sentence.text):
        scope.shares.update(unbold(name) for chain in chains for name in chain.mentioned)
    enter_sentence(chains[0], scope)
    hear_withdrawals(sentence, chains, scope)
    hear_any_variable(chains, scope)
    hear_fresh_start(sentence, named, scope)
    hear_contradictions(chains, named, scope)
    hear_new_meanings(chains, scope)
    if any(named.values()):
        hear_denials(sentence, named, scope)
        hear_properties(sentence, named, scope)
        hear_quantities(sentence, named, scope)
        hear_dependence(sentence, named, scope)
        hear_unit_vectors(sentence, named, scope, line)
    hear_norm(sentence, scope)
    premise = scope.premise
    for chain in chains:
        enter_regime(chain, scope)
        note_lists(chain, scope)
        for step in chain.steps:
            if step.is_complete:
                declare(step, scope, line)
    hear_any_function(chains, scope)
    hear_shapes(sentence, chains, named, scope)
    hear_decomposition(sentence, chains, scope)
    hear_laws(sentence, chains, scope, line)
    hear_truncation(sentence, chains, scope)
    scope.premise = premise
    scope.set_aside = {name for name, words in scope.qualified.items() if says(words, sentence.text)}
