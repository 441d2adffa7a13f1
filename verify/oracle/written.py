"""Runs the update rules of a note exactly as they are written.

Each rule is judged alone: it moves its own target, and every other parameter stays at statsmodels' value. So a wrong
rule for the bias does not fall on a right rule for the weights.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from verify.driver import UpdateRule
from verify.oracle.axes import FEATURES, SAMPLES, Axes
from verify.oracle.compiler import Array, key_of, obstacle_in, unsupported
from verify.oracle.iteration import Run, iterate, iterate_by_sample, stiffness
from verify.oracle.judgement import Trial, judge
from verify.oracle.readings import Reading, readings
from verify.oracle.recognition import Field, Recognised, recognise
from verify.oracle.results import Diagnosis, Fit, Obstacle, Outcome
from verify.oracle.stage import Stage
from verify.terms import Term, rational

type Move = Callable[[Array, Array, int, float], Array]
"""From θ, the response, a sample and a step size to the change in each entry of the rule's target."""

_DATASET = "synthetic"
_PROBE_RATE = 1e-2
_START = 0.01
"""Not zero, where a rule may have a corner or divide by a norm."""


def fit_rules(rules: Sequence[UpdateRule], path: str) -> list[Fit]:
    return [replace(_fit(rule, rules), path=path, line=rule.place.line, latex=rule.latex) for rule in rules]


def _fit(rule: UpdateRule, neighbours: Sequence[UpdateRule]) -> Fit:
    try:
        with np.errstate(all="ignore"):
            return _run(*_identify(rule, neighbours))
    except Obstacle as obstacle:
        return Fit.stopped("unknown", _DATASET, obstacle)


def _identify(rule: UpdateRule, neighbours: Sequence[UpdateRule]) -> tuple[Reading, Stage, Recognised]:
    """The first casting of the symbols under which the rule is for a model that statsmodels has."""
    if obstacle := obstacle_in(rule.value):
        raise obstacle
    for reading in readings(rule, neighbours):
        for stage in reading.stages():
            try:
                if model := recognise(stage, _field(reading, stage)):
                    # Compile the step too, so that a rule which does not fit these data is refused here.
                    _compile_move(reading, stage)(np.full(stage.size, _START), model.response, 0, _PROBE_RATE)
                    return reading, stage, model
            except IndexError, KeyError, ValueError:
                obstacle = unsupported("indices or shapes that do not fit one table of data")
    message = "The rule is not recognised as one for a linear, logistic or Poisson model."
    raise obstacle or Obstacle(Diagnosis.UNKNOWN_MODEL, message)


def _free_index(term: Term, axes: Axes, kind: str) -> str:
    names = [name for name in sorted(term.free) if axes.indices.get(name) == kind]
    if len(names) > 1:
        raise unsupported(f"more than one free index over the {kind}")
    return names[0] if names else ""


def _moved(reading: Reading, stage: Stage) -> Array:
    """The positions in θ that the rule's target covers."""
    place = stage.place(key_of(reading.target))
    number = rational(reading.target.args[0]) if reading.target.args else None
    return place if number is None else place[[int(number) - stage.axes.origins[FEATURES]]]


def _compile_move(reading: Reading, stage: Stage) -> Move:
    sample, entry = _free_index(reading.value, stage.axes, SAMPLES), _free_index(reading.target, stage.axes, FEATURES)
    value = stage.compile(reading.value, sample, reading.rate or "rate~", over=entry)
    moved, first = _moved(reading, stage), stage.axes.origins[SAMPLES]
    return lambda theta, response, at, rate: value(theta, response, at + first, rate) - theta[moved]


def _samples(reading: Reading, stage: Stage) -> range:
    """One pass of a stochastic rule; a batch rule has a single step."""
    return range(stage.axes.lengths[SAMPLES] if _free_index(reading.value, stage.axes, SAMPLES) else 1)


def _field(reading: Reading, stage: Stage) -> Field:
    """The objective's gradient, or without one the rule's own step, which should be a multiple of it."""
    if reading.objective is not None:
        objective = stage.compile(reading.objective, over=_free_index(reading.objective, stage.axes, SAMPLES))
        nudges = 1e-30j * np.eye(stage.size)
        return lambda theta, response: np.array([objective(theta + h, response).sum().imag * 1e30 for h in nudges])
    move, moved, samples = _compile_move(reading, stage), _moved(reading, stage), _samples(reading, stage)

    def step(theta: Array, response: Array) -> Array:
        total = np.full(stage.size, np.nan)
        total[moved] = sum(move(theta, response, at, _PROBE_RATE) for at in samples)
        return total

    return step


def _run(reading: Reading, stage: Stage, model: Recognised) -> Fit:
    problem = model.problem
    try:
        problem.require_a_solution([f"column {at}" for at in range(stage.size)])
        if problem.lasso.any() and not problem.estimate.all():
            raise unsupported("an optimum on a corner of its penalty, where there is no gradient to follow")
        fit = judge(_trial(reading, stage, model), _DATASET)
        # The step size is our choice here, so a failure that a shorter one cures is not the note's.
        if reading.rate and fit.verdict is not Outcome.AGREES:
            shorter = judge(_trial(reading, stage, model, caution=8), _DATASET)
            fit = shorter if shorter.verdict is Outcome.AGREES else fit
    except Obstacle as obstacle:
        return Fit.stopped(problem.name, _DATASET, obstacle)
    remark = " The note's objective is not known, so the model was read from the step." * (reading.objective is None)
    return replace(fit, message=fit.message + remark)


def _trial(reading: Reading, stage: Stage, model: Recognised, caution: float = 1) -> Trial:
    optimum = model.problem.optimum
    move, samples, moved = _compile_move(reading, stage), _samples(reading, stage), _moved(reading, stage)
    # An entry with a rule of its own, like an unpenalised θ_0, is not one that the rule for θ_j moves.
    is_own = ~np.isin(moved, [moved[0] + number - stage.axes.origins[FEATURES] for number in reading.excluded])
    own = moved[is_own]

    def coefficients(point: Array) -> Array:
        theta = optimum.copy()
        theta[own] = point
        return theta

    def step(point: Array, at: int, rate: float, factor: float = 1) -> Array:
        moved: Array = point + factor * move(coefficients(point), model.response, at, rate)[is_own]
        return moved

    def steepest(rate: float) -> float:
        return max(stiffness(_fixed(step, at, rate), start) for at in samples)

    start, radius = np.full(len(own), _START), 100 * (1 + abs(optimum).max())
    is_stochastic = len(samples) > 1
    share = 0.25 if is_stochastic else 1
    if not steepest(_PROBE_RATE) > 0:
        raise unsupported("a step that is undefined or does not depend on the parameters")
    rate = share * _PROBE_RATE / steepest(_PROBE_RATE) / caution

    def run(factor: float) -> Run:
        if not is_stochastic:
            return iterate(lambda point: step(point, 0, rate, factor), start, radius)
        if reading.rate:
            return iterate_by_sample(step, start, radius, len(samples), factor * rate)
        return iterate_by_sample(
            lambda point, at, size: step(point, at, rate, size), start, radius, len(samples), factor
        )

    def rests_at_optimum() -> bool:
        drift = sum(step(optimum[own], at, rate, 1 / steepest_move) - optimum[own] for at in samples)
        return bool(np.max(np.abs(drift)) <= 1e-10 * radius)

    steepest_move = steepest(rate)
    safe_factor = 1 if reading.rate else share / 2 / steepest_move
    return Trial(
        model.problem, run, coefficients, rests_at_optimum, safe_factor, is_stochastic, rate if reading.rate else None
    )


def _fixed(step: Callable[[Array, int, float], Array], at: int, rate: float) -> Callable[[Array], Array]:
    return lambda point: step(point, at, rate)
