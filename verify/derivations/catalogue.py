"""The derivations by name, in the order of a course."""

from collections.abc import Callable
from functools import cache

from verify.derivations.steps import Derivation, Draft
from verify.derivations.topics import (
    convexity,
    gradient_step,
    least_squares,
    locally_weighted,
    logistic,
    norms,
    penalties,
    standardised_sums,
)

_WRITERS: tuple[Callable[[Draft], None], ...] = (
    least_squares.least_squares,
    least_squares.normal_equations,
    logistic.sigmoid,
    logistic.logistic,
    locally_weighted.locally_weighted,
    locally_weighted.weighted_normal_equations,
    gradient_step.taylor,
    gradient_step.step_size,
    convexity.convex_least_squares,
    convexity.convex_cross_entropy,
    convexity.squared_sigmoid,
    norms.norms,
    penalties.ridge,
    penalties.lasso,
    norms.envelope,
    penalties.bias,
    standardised_sums.lindeberg_levy,
    standardised_sums.lyapunov,
    standardised_sums.de_moivre_laplace,
)
"""A function's name is the derivation's name, and its docstring the title."""

NAMES = {writer.__name__.replace("_", "-"): writer for writer in _WRITERS}


@cache
def work_out(name: str) -> Derivation:
    """Compute a derivation's lines, without checking them."""
    if name not in NAMES:
        raise ValueError(f"there is no derivation named {name!r}; choose from {', '.join(NAMES)}")
    draft = Draft()
    NAMES[name](draft)
    return Derivation(name, NAMES[name].__doc__ or name, tuple(draft.steps), draft.rules)
