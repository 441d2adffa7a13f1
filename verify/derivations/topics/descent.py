"""The steps that every model takes from its loss to an update rule."""

from sympy import Derivative, Expr

from verify.derivations.moves import differentiate, differentiate_termwise, factorise, in_summands, pull_constants
from verify.derivations.steps import Draft
from verify.derivations.symbols import alpha


def gradient(draft: Draft, name: str, words: str, objective: Expr, parameter: Expr) -> Expr:
    slope = Derivative(objective, parameter)
    value = draft.derive(
        name,
        words,
        slope,
        lambda line: differentiate_termwise(draft.unfold(line)),
        differentiate,
        lambda line: pull_constants(in_summands(factorise)(line)),
    )
    return draft.remember(slope, value)


def step_downhill(draft: Draft, name: str, words: str, objective: Expr, parameter: Expr) -> Expr:
    return draft.update(name, words, parameter, parameter - alpha * Derivative(objective, parameter), draft.unfold)
