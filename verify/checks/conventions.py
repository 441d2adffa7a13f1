"""Whether a step held only because a symbol was kept in a narrower range than the note gives it."""

from dataclasses import replace

from verify.checks.case import Attempt, Case, Test, equal
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.survey import FORKS
from verify.checks.stated import for_every
from verify.meaning.cues import says
from verify.meaning.instance import Instance
from verify.meaning.scope import FOREVER
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain
from verify.syntax.letters import latex_of
from verify.terms import TWO, ZERO, Term, minus, sym


def missing_condition(case: Case, attempt: Attempt, test: Test = equal) -> str:
    if not (instance := attempt.instance):
        return ""
    if names := _any_real(case, instance):
        return f"{latex_of(names[0])} is positive"
    for name in _unsigned_weights(case, instance, test):
        if not test(_with_any_sign(instance, name), Budget()).holds:
            return f"{latex_of(name)} is nonnegative"
    return ""


def _any_real(case: Case, instance: Instance) -> list[str]:
    """Those that a convention makes positive, though they are normal, or said to be any real number."""
    names = [
        symbol.name
        for chain in case.step.chain.neighbours
        if chain is not case.step.chain and (says("a real", chain.formula.lead[-30:]) or _is_real(chain))
        for symbol in for_every(chain)
    ]
    names += [name for name, moments in case.scope.moments.items() if moments.get("law", ZERO).name == "normal"]
    return [name for name in names if (name, Trait.POSITIVE) in instance.conventions and name not in "στ"]


def _is_real(chain: Chain) -> bool:
    return any(step.is_complete and step.right.term == sym("ℝ") for step in chain.steps)


def _unsigned_weights(case: Case, instance: Instance, test: Test) -> list[str]:
    """Weights that sum to one are sampled as probabilities, which matters to an inequality or an absolute value."""
    scope = case.scope
    weights = [
        name
        for name, traits in instance.setting.traits.items()
        if traits == {Trait.SIMPLEX} and name not in scope.shares and name not in "pqπ"
        if scope.traits.get(name, {}).get(Trait.SIMPLEX) != FOREVER
    ]
    parts = [part for side in (instance.left, instance.right) for part in side.walk()] if weights else []
    has_kink = any(part.name in FORKS or (part.op == "norm" and part.args[1] != TWO) for part in parts)
    return sorted(weights) if has_kink or test is not equal else []


def _with_any_sign(instance: Instance, name: str) -> Instance:
    """With 2w - v for the weights w, where the v are other probabilities."""
    other, setting = name + "~", instance.setting

    def spread(term: Term) -> Term:
        if term.op == "sym" and term.name == name:
            return minus(Term("mul", "", (TWO, term), term.shape), Term("sym", other, term.args, term.shape))
        return term.map(spread)

    traits = {**setting.traits, other: setting.traits[name]}
    setting = replace(setting, traits=traits, ranges={**setting.ranges, other: setting.ranges[name]})
    return replace(instance, left=spread(instance.left), right=spread(instance.right), setting=setting)
