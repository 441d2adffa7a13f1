"""Runs the rules that `verify derive` arrives at. No gradient is written here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from verify.derivations import symbols, work_out
from verify.derivations.latex import to_latex
from verify.derivations.steps import Rule
from verify.derivations.topics.locally_weighted import DISTANCE, KERNEL
from verify.oracle.compiler import Array, Scope, compile_term
from verify.oracle.data import Dataset, as_numbers
from verify.oracle.from_sympy import to_term
from verify.oracle.iteration import Run, iterate, iterate_by_sample
from verify.oracle.judgement import Trial, judge
from verify.oracle.problem import LINEAR, LOGIT, Family, Problem
from verify.oracle.results import Diagnosis, Fit, Obstacle
from verify.oracle.whitening import Coordinates, whiten
from verify.terms import substitute, sym

_PLAIN_STEPS = 200
"""After these, momentum speeds up a run on a badly conditioned loss."""


@dataclass(frozen=True)
class Model:
    derivation: str
    family: Family
    options: tuple[str, ...] = ()


MODELS = {
    "ols": Model("least-squares", LINEAR),
    "stochastic": Model("least-squares", LINEAR),
    "logit": Model("logistic", LOGIT),
    "logit-ascent": Model("logistic", LOGIT),
    "wls": Model("locally-weighted", LINEAR, ("weights", "query", "bandwidth")),
    "ridge": Model("ridge", LINEAR, ("penalty",)),
    "lasso": Model("lasso", LINEAR, ("penalty",)),
}
"""By the name of the rule in its derivation."""


def fit_model(name: str, data: Dataset, rate: float | None = None, **options: Any) -> Fit:
    if name not in MODELS:
        raise ValueError(f"there is no model named {name!r}; choose from {', '.join(MODELS)}")
    if stray := [option for option in options if option not in MODELS[name].options]:
        raise ValueError(f"the model {name} takes no {stray[0]}")
    rule = work_out(MODELS[name].derivation).rules[name]
    try:
        with np.errstate(all="ignore"):
            problem = _pose(name, data, options)
            fit = judge(_trial(rule, problem, rate if rate is None else _positive("rate", rate)), data.name)
    except Obstacle as obstacle:
        fit = Fit.stopped(name, data.name, obstacle)
    latex = r", \quad ".join(rf"{to_latex(target)} \leftarrow {to_latex(value)}" for target, value in rule.items())
    return replace(fit, name=name, latex=latex)


def _positive(name: str, value: float) -> float:
    if not 0 < value < np.inf:
        raise ValueError(f"the {name} must be a positive number, not {value}")
    return float(value)


def _pose(name: str, data: Dataset, options: dict[str, Any]) -> Problem:
    data.require_finite()
    family = MODELS[name].family
    if family is LOGIT and not np.isin(data.response, (0, 1)).all():
        raise ValueError("a logistic model needs responses that are 0 or 1")
    problem = Problem.plain(family, data.design, data.response)
    if "penalty" in MODELS[name].options:
        strengths = np.r_[0, np.full(len(data.columns), _positive("penalty", options.get("penalty", 1)))]
        problem = replace(problem, lasso=strengths) if name == "lasso" else replace(problem, ridge=strengths)
    if "weights" in MODELS[name].options:
        problem = replace(problem, weights=_weights(data, **options))
    problem.require_a_solution(["the intercept", *data.columns])
    return problem


def _weights(data: Dataset, weights: Any = None, query: Any = None, bandwidth: float = 1.0) -> Array:
    if (weights is None) == (query is None):
        raise ValueError("the model wls needs either weights or a query point")
    given = as_numbers(query if weights is None else weights, "the query and the weights").ravel()
    if len(given) != (needed := len(data.columns if weights is None else data.response)):
        raise ValueError(f"expected {needed} numbers for the {'query' if weights is None else 'weights'}")
    if not np.isfinite(given).all():
        raise Obstacle(Diagnosis.MISSING_VALUES, "NaN or infinity stands in the query point or the weights.")
    if weights is None:
        distances = np.linalg.norm(data.features - given, axis=1)
        constants = {(symbols.tau.name, 0): np.asarray(_positive("bandwidth", bandwidth))}
        scope = Scope(constants, frozenset()).with_index(DISTANCE.name, distances)
        given = compile_term(to_term(KERNEL), scope)({}).ravel()
    if (given < 0).any():
        raise ValueError("the weights must not be negative")
    # Their scale does not matter, and far from the data they are all tiny.
    return np.asarray(given / (given.max() or 1))


def _compile(rule: Rule, problem: Problem, coordinates: Coordinates) -> Callable[[Array, int, float], Array]:
    """One step from a point, given a sample (which only a stochastic rule reads) and a step size."""
    has_bias = symbols.b in rule
    features = coordinates.features
    features = features if has_bias else np.column_stack([np.ones(len(features)), features])
    vector = next(target.base.name for target in rule if target != symbols.b)
    rate, sample, bias = symbols.alpha.name, symbols.i.name, symbols.b.name
    constants = {
        (symbols.x.name, 2): features,
        (symbols.y.name, 1): problem.response,
        (symbols.w.name, 1): problem.weights,
        (symbols.n.name, 0): np.asarray(features.shape[0]),
        (symbols.d.name, 0): np.asarray(features.shape[1]),
        (symbols.lam.name, 1): coordinates.penalty,
    }
    scope = Scope(constants, frozenset({vector, bias, rate, sample}))
    scope = scope.with_index(symbols.j.name, np.arange(1.0, features.shape[1] + 1))
    # In the new coordinates each weight has its own strength of penalty.
    strengths = {symbols.lam.name: sym(symbols.lam.name, sym(symbols.j.name))}
    targets = sorted(rule, key=lambda target: target != symbols.b)
    codes = [compile_term(substitute(to_term(rule[target]), strengths), scope) for target in targets]

    def step(point: Array, at: int, size: float) -> Array:
        scalars = {(bias, 0): point[0], (rate, 0): size, (sample, 0): at + 1}
        values = {key: np.asarray(value) for key, value in scalars.items()} | {(vector, 1): point[int(has_bias) :]}
        return np.concatenate([code(values).ravel() for code in codes])

    return step


def _safe_rate(problem: Problem, coordinates: Coordinates, is_stochastic: bool) -> float:
    """Half the reciprocal of the loss's largest curvature."""
    rows = np.sqrt(problem.weights)[:, None] * np.column_stack([np.ones(len(problem.weights)), coordinates.features])
    if is_stochastic:
        return float(0.5 / (rows**2).sum(axis=1).max())
    ridge = np.r_[0, coordinates.penalty] if problem.ridge.any() else np.zeros(rows.shape[1])
    curvature = np.linalg.norm(rows.T @ rows + np.diag(ridge), 2)
    return float((2 if problem.family is LOGIT else 0.5) / curvature)


def _trial(rule: Rule, problem: Problem, rate: float | None) -> Trial:
    coordinates = whiten(problem)
    step = _compile(rule, problem, coordinates)
    is_stochastic = any(symbols.i.name in to_term(value).free for value in rule.values())
    samples = len(problem.response) if is_stochastic else 1
    safe = _safe_rate(problem, coordinates, is_stochastic)
    size = rate or safe
    optimum = coordinates.from_theta(problem.optimum)
    start = np.zeros_like(optimum)
    scale = max(abs(optimum).max(), abs(problem.response).max())

    def run(factor: float) -> Run:
        if is_stochastic:
            return iterate_by_sample(step, start, 1e3 * scale, samples, factor * size)
        return iterate(lambda point: step(point, 0, factor * size), start, 1e3 * scale, momentum_after=_PLAIN_STEPS)

    def rests_at_optimum() -> bool:
        drift = sum(step(optimum, at, safe) - optimum for at in range(samples))
        return bool(np.max(np.abs(drift)) <= 1e-9 * scale)

    return Trial(problem, run, coordinates.to_theta, rests_at_optimum, safe / size, is_stochastic, size)
