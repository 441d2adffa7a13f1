"""Repeats one step of a rule until it settles, runs away, or runs out of steps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from verify.oracle.compiler import Array

type Step = Callable[[Array], Array]

MAX_STEPS = 10_000
_PATIENCE = 60
"""Steps without progress after which tiny changes count as rounding noise."""
_SAMPLE_STEPS = 6_000


@dataclass(frozen=True)
class Run:
    ending: Literal["settled", "ran away", "unsettled"]
    path: list[Array]
    """Every iterate, from the start."""

    @property
    def end(self) -> Array:
        return self.path[-1]


def iterate(step: Step, start: Array, radius: float, *, momentum_after: int = MAX_STEPS) -> Run:
    """A run that leaves the radius has run away. Momentum only changes the points at which the rule is applied."""
    path, probe = [start], start
    smallest, smallest_at, streak = np.inf, 0, 0
    for count in range(MAX_STEPS):
        point = step(probe)
        if not abs(point).max() <= radius:
            return Run("ran away", [*path, point] if np.isfinite(point).all() else path)
        path.append(point)
        change, size = abs(point - probe).max(), abs(point).max()
        if change < smallest:
            smallest, smallest_at = change, count
        if change <= 1e-15 * size or (count - smallest_at > _PATIENCE and change <= 1e-15 * radius):
            return Run("settled", path)
        # Nesterov's scheme, restarted whenever the rule turns against the direction of travel.
        travel = point - path[-2]
        streak = streak + 1 if count >= momentum_after and (point - probe) @ travel > 0 else 0
        probe = point + streak / (streak + 3) * travel
    return Run("unsettled", path)


def iterate_by_sample(
    step: Callable[[Array, int, float], Array], start: Array, radius: float, samples: int, rate: float
) -> Run:
    """Shuffled passes over the samples with a falling step size. The path holds the mean iterate of each pass."""
    rng = np.random.default_rng(0)
    passes = max(10, _SAMPLE_STEPS // samples)
    # Even the sum of a whole pass's steps must end up short.
    fall = 1 / max(samples / 10, 100)
    path, point = [start], start
    for done in range(passes):
        total = np.zeros_like(start)
        for at, sample in enumerate(rng.permutation(samples)):
            point = step(point, int(sample), rate * fall ** ((done + at / samples) / passes))
            total += point
        if not abs(point).max() <= radius:
            return Run("ran away", [*path, point] if np.isfinite(point).all() else path)
        path.append(total / samples)
    return Run("unsettled", path)


def stiffness(step: Step, point: Array) -> float:
    """How fast the move changes with the point. A gradient step is stable while this is below 2."""
    nudge = 1e-6 * max(1.0, float(abs(point).max()))
    here = step(point)
    jacobian = np.array([(step(point + nudge * unit) - here) / nudge - unit for unit in np.eye(len(point))])
    return float(np.linalg.norm(jacobian, 2)) if np.isfinite(jacobian).all() else np.nan
