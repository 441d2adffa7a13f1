"""Finds the model whose loss has a given gradient, by holding that gradient against statsmodels' scores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from verify.oracle.axes import SAMPLES
from verify.oracle.compiler import Array
from verify.oracle.data import COEFFICIENTS
from verify.oracle.problem import LINEAR, LOGIT, POISSON, Family, Problem
from verify.oracle.stage import Stage

type Field = Callable[[Array, Array], Array]
"""Of θ and the response: a multiple of some entries of the loss's gradient, with NaN for the others."""

_CODINGS: tuple[tuple[Family, Callable[[Array], Array]], ...] = (
    (LINEAR, lambda response: response),
    (LOGIT, lambda response: response),
    (LOGIT, lambda response: 2 * response - 1),
    (POISSON, lambda response: response),
)
"""Each family, and how a note may write its responses."""
_PROBES = 5


@dataclass(frozen=True)
class Recognised:
    problem: Problem
    response: Array
    """As the note codes it."""


def recognise(stage: Stage, field: Field) -> Recognised | None:
    for design in _designs(stage):
        truth = np.resize([value for value in COEFFICIENTS if value], design.shape[1])
        for family, coding in _CODINGS:
            response = family.draw(np.random.default_rng(1), design @ truth)
            problem = Problem.plain(family, design, response)
            if family is LINEAR:
                problem = replace(problem, weights=_weights(field, problem))
            if matched := _with_penalties(field, problem, coding(response)):
                return Recognised(matched, coding(response))
    return None


def _designs(stage: Stage) -> Iterator[Array]:
    """A vector of parameters multiplies the features. A scalar one multiplies 1 or some list of numbers."""
    lists = [stage.tables[key] for key in stage.axes.having(SAMPLES) if key != stage.response]
    vectors = [stage.design for _, rank in stage.parameters if rank]
    for columns in permutations([np.ones(len(stage.design)), *lists], len(stage.parameters) - len(vectors)):
        yield np.column_stack([*columns, *vectors])


def _weights(field: Field, problem: Problem) -> Array:
    """In least squares, raising one response moves the gradient by that sample's weight times its features."""
    theta, response = np.full(problem.design.shape[1], 0.1), problem.response
    moves = np.array([field(theta, response + unit) for unit in np.eye(len(response))]) - field(theta, response)
    rows = np.where(np.isnan(moves), 0, problem.design)
    weights = np.nansum(moves * rows, axis=1) / (rows**2).sum(axis=1)
    weights = weights / weights[np.argmax(abs(weights))]
    is_weighted = np.isfinite(weights).all() and weights.min() > -1e-9 and np.ptp(weights) > 1e-9
    return np.maximum(weights, 0) if is_weighted else problem.weights


def _with_penalties(field: Field, problem: Problem, response: Array) -> Problem | None:
    """Solve field = c (−score + ridge θ + lasso sign θ) at random points, and accept only an exact solution."""
    size = problem.design.shape[1]
    probes = np.random.default_rng(2).uniform(0.1, 0.6, (_PROBES, size)) * (-1.0) ** np.arange(_PROBES)[:, None]
    # The responses vary too: on fixed ones, any affine function of one parameter would pass for a ridge.
    seen = np.concatenate([field(theta, np.roll(response, shift)) for shift, theta in enumerate(probes)])
    scores = [replace(problem, response=np.roll(problem.response, at)).score(theta) for at, theta in enumerate(probes)]
    rows = [np.column_stack([-scores[at], np.diag(theta), np.diag(np.sign(theta))]) for at, theta in enumerate(probes)]
    is_known = np.isfinite(seen)
    basis, seen = np.vstack(rows)[is_known], seen[is_known]
    if len(seen) < _PROBES or not seen.any():
        return None
    solution = np.linalg.lstsq(basis, seen)[0]
    if abs(basis @ solution - seen).max() > 1e-9 * abs(seen).max() or abs(solution[0]) < 1e-9 * abs(solution).max():
        return None
    strengths = solution[1:] / solution[0]
    strengths[abs(strengths) < 1e-7] = 0
    return None if (strengths < 0).any() else replace(problem, ridge=strengths[:size], lasso=strengths[size:])
