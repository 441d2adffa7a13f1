"""Hears laws, moments and independence: "X has mean μ", "X and Y are independent"."""

from itertools import combinations

from verify.meaning import laws
from verify.meaning.cues import cue, says
from verify.meaning.declarations import (
    declare_independent,
    is_pair,
    member_of,
    note_values,
    subjects,
)
from verify.meaning.distributions import FAMILIES, family_in
from verify.meaning.law_names import as_meant
from verify.meaning.narrative import Sentence
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain
from verify.meaning.wording.speech import COPULA, Named, conjoined, is_size
from verify.syntax.letters import is_capital
from verify.terms import ZERO, Term, node


def is_conditional(sentence: Sentence, named: Named, before: str) -> bool:
    """Independence given a random variable. Given a parameter, every expectation is taken given it too."""
    return says("conditionally", before) or any(
        says("conditioned on", sentence.formulas[at].lead) and symbol.name.isascii() and is_capital(symbol.name)
        for at, symbols in named.items()
        for symbol in symbols[:1]
        if len(symbols) == 1 and not symbol.args
    )


def group_independent(sentence: Sentence, symbols: list[Term], before: str, scope: Scope) -> None:
    pairs = [chain.first.term for chain in sentence.chains if chain.first and is_pair(chain.first.term)]
    if says("all of them", before):
        heads = [symbol for chain in sentence.leading_chains if chain.first for symbol in subjects(chain.first.term)]
        symbols = symbols + [each for each in heads if scope.has(each.name, Trait.INDEPENDENT)]
    names = sorted({symbol.name for symbol in symbols if not any(symbol in pair.args for pair in pairs)})
    for group in combinations(names[:8], 2) if says("pairwise", before) else [names]:
        scope.group(group)


def hear_dependence(sentence: Sentence, named: Named, scope: Scope) -> None:
    """ "h is a function of w", "X is independent of Y"."""
    for at, symbols in named.items():
        tail, causes = sentence.formulas[at].tail, named.get(at + 1)
        is_function = says("depends on", tail) or (
            causes and len(tail) < 6 and COPULA.match(tail) and says("its function", sentence.formulas[at + 1].tail)
        )
        if causes and says("independent of", tail) and not is_conditional(sentence, named, ""):
            is_plain = len(symbols) == len(causes) == 1 and not says("negation", sentence.formulas[at].lead)
            if is_plain and not says("whether", sentence.text):
                declare_independent(symbols[0], causes[0], scope)
        for symbol in symbols if causes and is_function else ():
            scope.dependent[symbol.name] = causes = conjoined(sentence.gaps, named, at + 1, 1)
            if any(scope.has(each.name, Trait.RANDOM) or each.name in scope.averaged for each in causes):
                scope.declare(symbol.name, Trait.RANDOM)


def hear_laws(sentence: Sentence, chains: list[Chain], scope: Scope, line: int) -> None:
    """ "X has mean μ and variance σ²", "X is uniform on [a, b]", "s is the standard deviation of S"."""
    variable: Term | None = None
    others: list[Term] = []
    for chain in chains:
        if not chain.expressions[0]:
            continue
        term, formula = chain.expressions[0].term, chain.formula
        part = "mean" if says("mean", formula.lead) else "variance" if says("variance", formula.lead) else ""
        if variable and says("takes values", formula.lead):
            note_values(variable, term.args[0] if term.op == "tuple" and len(term.args) == 1 else term, scope)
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
            laws.withdraw_law(subject, part, term, chain, scope)
            laws.note_moment(subject, part, term, scope, line)
            for other in others if says("each", sentence.text) else ():
                laws.withdraw_law(other, part, term, chain, scope)
                laws.note_moment(member_of(other), part, term, scope, line)
        elif variable and term.op == "law" and not chain.steps and says("has the law", formula.lead):
            is_own = not any(says("part of", each.lead) for each in sentence.formulas[:1])
            if is_own and not chain.is_announced and (law := as_meant(term, sentence)):
                laws.note_law(member_of(variable), law, scope, line)
        elif (
            variable
            and len(chain.expressions) == 1
            and (says("distributed", formula.lead) or says("distributed", formula.tail[:12]))
            and (family := family_in(formula.lead + formula.tail[:12]))
        ):
            parameters = term.args if term.op in ("tuple", "interval") else (term,)
            if len(parameters) == len(FAMILIES[family].parameters) and not (
                family == "normal" or variable.name in term.free
            ):
                law = as_meant(node("law", *parameters, name=family), sentence)
                if law:
                    laws.note_law(member_of(variable), law, scope, line)
        elif not part and (found := subjects(term)) and not is_size(formula.tail):
            is_joined = variable is not None and cue("conjunction").fullmatch(formula.lead)
            variable, others = found[0], [*others, *filter(None, [variable])] * bool(is_joined) + found[1:]
            if not chain.steps and says("has mean zero", formula.tail) and not says("negation", formula.lead):
                laws.withdraw_law(variable, "mean", ZERO, chain, scope)
                laws.note_moment(member_of(variable), "mean", ZERO, scope, line)
