"""Signs that the note has moved on from the formulas with which a step was checked."""

import re
from itertools import takewhile

from verify.checks.case import Attempt, Case
from verify.meaning.cues import mentions, says
from verify.meaning.definitions import Definition
from verify.meaning.facts import EQUALS
from verify.meaning.regimes import regime_of
from verify.meaning.steps import Chain
from verify.terms import ZERO

_LABEL = re.compile(r"^\W*\w{1,4}[).]")
_SUBJECT_REACH = 8


def has_moved_on(case: Case, attempt: Attempt) -> bool:
    if any(each.special and _may_be_out_of_date(case, each) for each in attempt.used):
        return True
    return is_altered(case, attempt) or _is_from_another_part(case, attempt) or _is_about_another_case(case, attempt)


def _may_be_out_of_date(case: Case, value: Definition) -> bool:
    """It stands above this subheading, or beside another; or a slope is set to zero away from it."""
    chains = value.origin.formula.sentence.leading_chains if value.origin else []
    heads = [each.first.term for each in chains if each.first and each.steps]
    is_one_of_two = value.has_rival and len(set(heads)) < len(heads)
    subject = case.step.chain.first
    is_stationary = case.right == ZERO and subject is not None and subject.term.holds("diff")
    return is_one_of_two or is_stationary or value.section in case.scope.enclosing


def is_altered(case: Case, attempt: Attempt) -> bool:
    """Words such as "with a doubled step" have changed something, and no equation since then says what."""
    own = case.step.chain
    if not attempt.used or not (case.step.is_first or case.step.at == 1):
        return False
    chains: list[Chain] = []
    for sentence in own.formula.sentence, *own.formula.sentence.before(2 if attempt.comparison.fails else 1):
        chains += takewhile(lambda each: each is not own, sentence.leading_chains)
        if any(map(_stipulates, chains)):
            break
        # "Instead" often only turns to another method. Beside a new quantity it is likelier to change the model.
        has_news = attempt.comparison.fails or any(_is_news(each, case) for each in sentence.leading_chains)
        cues = ["alters", *["may alter"] * has_news, *["goes back"] * attempt.comparison.fails]
        if any(says(words, own.words if sentence is own.formula.sentence else sentence.text) for words in cues):
            return True
    return False


def _is_news(chain: Chain, case: Case) -> bool:
    """A lone formula that is a range, or has a symbol that the step lacks."""
    if chain.steps or not chain.first:
        return False
    return chain.first.term.op in ("tuple", "interval") or not chain.mentioned <= case.left.free | case.right.free


def _stipulates(chain: Chain) -> bool:
    return any(
        step.relation.name in (*EQUALS, "~")
        and (step.left.term.op in ("sym", "call", "density") or chain.role in ("defines", "supposes"))
        for step in chain.steps[:1]
        if step.is_complete
    )


def _is_from_another_part(case: Case, attempt: Attempt) -> bool:
    """It leans on one formula of several for a name, or on that of an earlier part from which the note now turns."""
    sentence = case.step.chain.formula.sentence
    words = _LABEL.sub("", sentence.gaps[0])
    return case.step.is_first and any(
        (each.has_rival and stated not in (sentence, sentence.previous))
        or (sentence.is_past(stated) and (each.has_rival or says("another subject", words) or says("anew", words)))
        for each in attempt.used
        if each.origin and (stated := each.origin.formula.sentence)
    )


def _is_about_another_case(case: Case, attempt: Attempt) -> bool:
    """It leans on what was said under one hypothesis, or of one model, and its sentence does not stay with that."""
    formula = case.step.chain.formula
    named = {"", regime_of(formula), *(each.regime for each in case.view.cited)}
    if attempt.lapsed_premise or any(each.regime not in named for each in attempt.used):
        return True
    subject = next(iter(mentions("another subject", formula.sentence.text)), None)
    if subject is None or not case.step.is_first:
        return False
    # Its most telling word is the first: the Weibull of "for the Weibull model".
    name, earlier = subject[subject.lastindex or 0].lower(), formula.sentence.previous
    for _ in range(_SUBJECT_REACH):
        if earlier and name in f"{earlier.heading} {earlier.text}".lower() and earlier.formulas:
            return False
        earlier = earlier and earlier.previous
    is_own = any(step.relation.name == "~" for chain in case.step.chain.neighbours for step in chain.steps)
    return any(
        each.origin.formula.sentence is not formula.sentence if each.origin else each.under_chance and not is_own
        for each in attempt.used
        if each.head.op == "call" or each.under_chance
    )
