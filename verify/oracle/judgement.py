"""Turns a run into a verdict, and keeps faults of the data or the step size from falling on the rule."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from verify.oracle.compiler import Array
from verify.oracle.iteration import Run
from verify.oracle.problem import Problem
from verify.oracle.results import Diagnosis, Fit, Outcome

TOLERANCE = 1e-8
STATISTICAL_TOLERANCE = 0.25
"""In standard errors, for a rule that sees one sample at a time."""
_CURVE_POINTS = 60


@dataclass(frozen=True)
class Trial:
    """A rule, set up on a problem."""

    problem: Problem
    run: Callable[[float], Run]
    """Takes a factor by which to scale every move; 1 runs the rule as it stands."""
    coefficients: Callable[[Array], Array]
    """From an iterate to θ."""
    rests_at_optimum: Callable[[], bool]
    """Whether the optimum is a fixed point of the rule, on average over the samples."""
    safe_factor: float = 1.0
    """The factor that makes the moves short enough for these data."""
    is_stochastic: bool = False
    rate: float | None = None


def judge(trial: Trial, dataset: str) -> Fit:
    run = trial.run(1.0)
    problem, theta = trial.problem, trial.coefficients(run.end)
    verdict, diagnosis, message = _decide(trial, run)
    error = problem.error(theta)
    return Fit(
        name=problem.name,
        dataset=dataset,
        verdict=verdict,
        message=message,
        theta=tuple(theta.tolist()),
        oracle=tuple(problem.estimate.tolist()),
        max_error=error if np.isfinite(error) else None,
        diagnosis=diagnosis,
        iterations=len(run.path) - 1,
        rate=trial.rate,
        losses=_loss_curve(trial, run),
        best_loss=problem.loss(problem.estimate),
    )


def _arrives(trial: Trial, run: Run) -> bool:
    problem, theta = trial.problem, trial.coefficients(run.end)
    if not trial.is_stochastic:
        return run.ending == "settled" and problem.error(theta) <= TOLERANCE
    # A loose tolerance alone would pass a rule that is slightly wrong.
    is_near = (abs(theta - problem.estimate) <= STATISTICAL_TOLERANCE * problem.standard_errors).all()
    return bool(is_near or problem.error(theta) <= TOLERANCE) and trial.rests_at_optimum()


def _decide(trial: Trial, run: Run) -> tuple[Outcome, Diagnosis | None, str]:
    problem, theta = trial.problem, trial.coefficients(run.end)
    if _arrives(trial, run):
        return Outcome.AGREES, None, _agreement(trial)
    if run.ending == "settled" and problem.is_optimal_to_rounding(theta):
        message = "The rule reaches an optimum, but rounding on these data is too large to compare it to 8 digits."
        return Outcome.UNCHECKED, Diagnosis.ILL_CONDITIONED, message
    if trial.safe_factor < 1 and _arrives(trial, trial.run(trial.safe_factor)):
        message = f"The step size is too large for these data: the rule agrees at {trial.safe_factor:.2g} times it."
        return Outcome.UNCHECKED, Diagnosis.STEP_TOO_LARGE, message
    climbs = not problem.loss(theta) <= problem.loss(trial.coefficients(run.path[0]))
    if run.ending == "ran away" or (run.ending == "unsettled" and climbs):
        return Outcome.DIVERGES, None, "The loss grows and the coefficients run away from statsmodels' estimate."
    # For a lasso there is no trusted optimum at which to try the rule.
    if not climbs and (trial.rests_at_optimum() or (problem.lasso.any() and run.ending == "unsettled")):
        message = "The loss falls, but too slowly for the run to reach the optimum."
        return Outcome.UNCHECKED, Diagnosis.SLOW_CONVERGENCE, message
    return Outcome.DISAGREES, None, "The rule does not come to rest at statsmodels' estimate."


def _agreement(trial: Trial) -> str:
    problem = trial.problem
    if trial.is_stochastic:
        return f"It ends within {STATISTICAL_TOLERANCE} standard errors of statsmodels, where its mean step is zero."
    if not problem.lasso.any():
        return "It reaches statsmodels' estimate."
    missed = problem.error(problem.estimate) > 1e-4
    return "It meets the optimality conditions" + (", which statsmodels' own lasso misses here." if missed else ".")


def _loss_curve(trial: Trial, run: Run) -> tuple[tuple[int, float], ...]:
    """Dense at the start, where the loss moves most."""
    steps = np.unique(np.geomspace(1, len(run.path), _CURVE_POINTS).round().astype(int)) - 1
    losses = [(int(step), trial.problem.loss(trial.coefficients(run.path[step]))) for step in steps]
    return tuple((step, loss) for step, loss in losses if np.isfinite(loss))
