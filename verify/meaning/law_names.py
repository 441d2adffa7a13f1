"""Recognises a named law, and the parameters in which its sentence means it."""

from collections.abc import Iterator

from verify.meaning.cues import says
from verify.meaning.distributions import FAMILIES, ONLY_AFTER_TILDE
from verify.meaning.library import is_deviation
from verify.meaning.narrative import Sentence
from verify.meaning.steps import Step
from verify.terms import ONE, TWO, Term, div, neg, node, power

_CONVENTION_REACH = 20


def stated_law(step: Step) -> Term | None:
    """The law that a ∼ states, as its sentence means it."""
    law = _as_law(step.right.term)
    return law and as_meant(law, step.chain.formula.sentence)


def _as_law(term: Term) -> Term | None:
    """The distribution on the right of ∼."""
    if term.op == "fn" and term.name == "beta":
        return node("law", *term.args, name="binomial") if term.args[0].name in ("n", "N", "m", "1") else None
    if term.op == "density" and not term.args[1].args:
        term = node("call", *term.args[0].args, name="P")
    elif term.op == "expect":
        term = node("call", *term.args, name="E")
    family = ONLY_AFTER_TILDE.get(term.name) if term.op == "call" else None
    # P(x) and π(a) name any law at all, so one parameter must look like a rate.
    is_rate = len(term.args) == 1 and (term.args[0].op == "num" or term.args[0].name[:1] == "λ")
    if family and len(term.args) == len(FAMILIES[family].parameters) and (len(term.args) > 1 or is_rate):
        return node("law", *term.args, name=family)
    return term if term.op == "law" else None


def as_meant(law: Term, sentence: Sentence) -> Term | None:
    """The law in the parameters of our table, going by its sentence; None if that has a density of its own for it."""
    *rest, last = law.args
    is_named = [
        each.formula for each in sentence.leading_chains if each.first and each.first.term == last and not each.steps
    ]
    if law.name == "normal":
        if not last.free and says("deviation", sentence.text):
            return law.with_args([*rest, power(last, TWO)])
        if any(says("precision", each.lead) or says("is the precision", each.tail) for each in is_named):
            return law.with_args([*rest, power(last, neg(ONE))])
        is_variance = any(says("variance", each.lead) or says("is the variance", each.tail) for each in is_named)
        return law.with_args([*rest, power(last, ONE)]) if is_variance and is_deviation(last) else law
    if not FAMILIES[law.name].has_rate:
        return law
    if _is_by_scale(sentence) or (not rest and any(says("mean", each.lead) for each in is_named)):
        return law.with_args([*rest, div(ONE, last)])
    quotients = [part for each in sentence.leading_chains for step in each.steps for part in _exponents(step)]
    return None if any(part.op == "div" and part.args[1] == last for part in quotients) else law


def _is_by_scale(sentence: Sentence) -> bool:
    earlier: Sentence | None = sentence
    for _ in range(_CONVENTION_REACH):
        if (earlier := earlier and earlier.previous) and says("scale convention", earlier.text):
            return True
    return says("scale", sentence.text)


def _exponents(step: Step) -> Iterator[Term]:
    for part in step.right.term.walk() if step.is_complete else ():
        if part.op == "fn" and part.name == "exp":
            yield from part.args[0].walk()
