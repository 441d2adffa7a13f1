"""What is stated "under H_0" or "under model A" stands aside under a rival, and comes back when the note does."""

import re

from verify.meaning.cues import last_of, mentions, says
from verify.meaning.definitions import Premise
from verify.meaning.narrative import Formula
from verify.meaning.scope import Scope
from verify.meaning.steps import Chain

_PAIRS = ("under the null", "under the alternative"), ("under equal variances", "under unequal variances")
_RIVALS = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
_HYPOTHESIS = re.compile(r"\s*(?:\\math\w+)?\{?H\}?_\{?([01aA])\}?\s*")
_STATED = re.compile(_HYPOTHESIS.pattern + r"(?:\\[,;! ]\s*)?(?::|\\colon)")
_NUMBERED = re.compile(r"\s*(?:\\math\w+\s*)?\{?([A-Z])\}?_\{?([\dA-Z])\}?\s*")
_REACH = 8
"""How many formulas a regime reaches, within its sentence."""


def regime_of(formula: Formula) -> str:
    """The cue of the one that its sentence puts the formula under, if any."""
    sentence = formula.sentence
    if match := _STATED.match(formula.span.text):
        return _PAIRS[0][match[1] != "0"]
    if not says("a regime", sentence.text):
        return ""
    at = formula.number - sentence.formulas[0].number
    if says("a trailing regime", formula.tail):
        words = formula.tail + "".join(map(_spoken, sentence.formulas[at + 1 : at + 2]))
        return next((regime for regime in _RIVALS if says(regime, " ".join(words.split()[:3]))), "")
    words = "".join(each.lead + _spoken(each) for each in sentence.formulas[max(at - _REACH, 0) : at]) + formula.lead
    models = [match[match.lastindex or 0] for match in mentions("under a model", words)]
    return last_of(words, *_RIVALS) or (f"under model {models[-1]}" if models else "")


def _spoken(formula: Formula) -> str:
    match = _HYPOTHESIS.fullmatch(formula.span.text)
    if match:
        return "null" if match[1] == "0" else "alternative"
    match = _NUMBERED.fullmatch(formula.span.text)
    return f"{match[1]}_{match[2]}" if match else "◊"


def enter_regime(chain: Chain, scope: Scope) -> None:
    if scope.premise and scope.premise.regime:
        scope.premise = None
    if not chain.steps or not (regime := regime_of(chain.formula)):
        return
    for premise in scope.regimes.values():
        if premise.regime in (regime, _RIVALS.get(regime)) or _RIVALS.keys().isdisjoint((regime, premise.regime)):
            premise.is_closed = premise.regime != regime
    # Two models may each give a number of their own, which a later step compares.
    if regime not in _RIVALS and chain.steps[0].relation.name != "~":
        return
    scope.premise = scope.regimes.setdefault((regime, chain.latex), Premise(chain.latex, False, regime=regime))
