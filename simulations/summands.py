"""The first n summands as arrays: X_k = scale_k · Y_k, with the scale kept as a logarithm.

Locations are checked and then dropped, because centring removes them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from simulations import moments
from simulations.base import Floats, Integers, InvalidInput
from simulations.distributions import Distribution, from_frozen, is_scipy_distribution, parse_distribution
from simulations.formulas import Formula, Wide, evaluate
from simulations.kernels import Custom, Draw, Kernel, kernel_for
from simulations.sums import PartialSums

type Moment = float | Callable[[Integers], Any] | None
# Past this many standard deviations from zero, a double keeps too few digits of a sum's fluctuation.
_LARGEST_MEAN = 1e10
# Past this, the difference of two logarithms keeps too few digits of the ratio of two scales.
_LARGEST_LOG = 1e9


@dataclass(frozen=True)
class Sampler:
    """Summands from your own function.

    `draw(rng, k, shape)` returns independent draws in an array of that shape. Row i belongs to the summand with the
    index `k[i, 0]`, counted from 1. It is called from several threads, and must take its randomness from `rng`.
    Each moment is a number, a function of an array of indices, or None if unknown; `third_moment` is E|X - μ|³.
    Set `identical=False` if the law depends on k although its moments do not. All of this is taken on trust.
    """

    draw: Draw
    mean: Moment = None
    variance: Moment = None
    third_moment: Moment = None
    identical: bool = True
    name: str = "custom sampler"


@dataclass(frozen=True, eq=False)
class Summands:
    """One entry for each k. `mean` and `variance` are those of Y_k: infinite if they do not exist, NaN if unknown."""

    label: str
    kernel: Kernel
    log_scale: Floats
    mean: Floats
    variance: Floats
    tail_index: Floats
    absolute_moment: Callable[[float], tuple[Floats, bool]]
    identical: bool
    distribution: Distribution | None = None
    shapes: Mapping[str, Floats] = field(default_factory=dict)

    @cached_property
    def has_variance(self) -> bool:
        return bool(np.isfinite(self.variance).all() and np.isfinite(self.mean).all())

    @cached_property
    def log_variance(self) -> Floats:
        with np.errstate(divide="ignore"):
            return 2 * self.log_scale + np.log(self.variance)

    @cached_property
    def _log_deviation_of_sums(self) -> Floats:
        return np.logaddexp.accumulate(self.log_variance) / 2

    def log_unit(self, n: int) -> float:
        """log B_n, or the log of the largest scale if there is no variance. It is -∞ while the sum is constant."""
        return float(self._log_deviation_of_sums[n - 1] if self.has_variance else self.log_scale[:n].max())

    def weights(self, start: int, n: int) -> Floats:
        """The scales of the summands after `start`, up to the n-th, in the unit of the n-th sum."""
        unit = self.log_unit(n)
        return np.exp(self.log_scale[start:n] - unit) if np.isfinite(unit) else np.zeros(n - start)

    def lyapunov_ratio(self, n: int, delta: float) -> float | None:
        """Σ E|X_k - μ_k|^(2+δ) / B_n^(2+δ), if it is finite and known."""
        if not self.has_variance or np.isinf(self.log_unit(n)):
            return None
        shares = np.exp((self.log_variance[:n] / 2 - self.log_unit(n)) * (2 + delta))
        standardised = np.broadcast_to(self.absolute_moment(2 + delta)[0], self.variance.shape)[:n]
        random = np.isfinite(self.log_variance[:n])
        with np.errstate(invalid="ignore"):
            ratio = float(np.sum(shares[random] * standardised[random]))
        return ratio if np.isfinite(ratio) else None

    def partial_sums(self, sizes: tuple[int, ...]) -> PartialSums:
        spans = list(zip((0, *sizes), sizes, strict=False))
        weights = [self.weights(start, n) for start, n in spans]
        centres = self.mean if self.has_variance else np.zeros_like(self.mean)
        means = np.array([np.sum(part * centres[start:n]) for part, (start, n) in zip(weights, spans, strict=True)])
        if np.abs(means).max() > _LARGEST_MEAN:
            raise InvalidInput(f"the sum of {self.label} has a mean too far beyond its spread for double precision")
        units = [self.log_unit(n) for n in sizes]
        carries = [np.exp(a - b) if np.isfinite(a) else 0.0 for a, b in zip((-np.inf, *units), units, strict=False)]
        return PartialSums(self.kernel, sizes, np.concatenate(weights), means, np.array(carries))


def summands_of(source: object, count: int) -> Summands:
    """The first `count` summands of a text, a SciPy distribution, a Sampler or a bare `draw` function."""
    if isinstance(source, str):
        return _of_distribution(parse_distribution(source), count)
    if is_scipy_distribution(source):
        return _of_distribution(from_frozen(source), count)
    if isinstance(source, Sampler):
        return _of_sampler(source, count)
    if callable(source):
        return _of_sampler(Sampler(source), count)
    raise InvalidInput(f"give the summands as text, a SciPy distribution or a Sampler, not {type(source).__name__}")


def _require(valid: Any, problem: Callable[[int], str]) -> None:
    """Refuse the first summand that is not valid. `problem` is given its position."""
    valid = np.atleast_1d(valid)
    if not valid.all():
        first = int(np.argmin(valid))
        raise InvalidInput(problem(first) + (f" at k = {first + 1}" if len(valid) > 1 else ""))


def _parameter(name: str, formula: Formula, k: Floats) -> Wide:
    values = evaluate(formula, k)
    _require(np.isfinite(values.sign) & (values.log < np.inf), lambda _: f"{name} is undefined or infinite")
    return values


def _shape(name: str, formula: Formula, k: Floats) -> Floats:
    values = _parameter(name, formula, k).value
    _require(np.isfinite(values), lambda _: f"{name} is too large for a float")
    return values[:1] if np.all(values == values[0]) else values


def _of_distribution(distribution: Distribution, count: int) -> Summands:
    family, k = distribution.family, np.arange(1, count + 1, dtype=np.float64)
    _parameter("loc", distribution.location, k)
    scale = _parameter("scale", distribution.scale, k)
    _require(scale.sign >= (0 if distribution.scale.varies else 1), lambda _: "scale must be positive")
    _require((np.abs(scale.log) < _LARGEST_LOG) | (scale.sign == 0), lambda _: "even the log of scale is out of range")
    shapes = {name: _shape(name, formula, k) for name, formula in distribution.shapes.items()}
    arrays = list(shapes.values())

    def shown(index: int) -> str:
        return ", ".join(f"{name} = {values[index % len(values)]:g}" for name, values in shapes.items())

    with moments.quietly():
        _require(~np.isnan(family.support(*arrays)[0]), lambda index: f"{family.name} does not allow {shown(index)}")
    tails = moments.tail_index(family, arrays)
    mean, variance = _finite_moments(family, arrays, tails)
    _require(
        (tails <= 2) | (np.isfinite(mean) & np.isfinite(variance) & (variance >= 0)),
        lambda index: f"SciPy cannot compute the variance of {family.name}({shown(index)})",
    )
    return Summands(
        distribution.label,
        kernel_for(family, shapes, count),
        log_scale=np.broadcast_to(scale.log, count),
        mean=np.broadcast_to(mean, count),
        variance=np.broadcast_to(variance, count),
        tail_index=np.broadcast_to(tails, count),
        absolute_moment=cache(partial(moments.absolute_moment, family, arrays)),
        identical=not any(formula.varies for formula in (distribution.scale, *distribution.shapes.values())),
        distribution=distribution,
        shapes=shapes,
    )


def _finite_moments(family: Any, shapes: Sequence[Floats], tails: Floats) -> tuple[Floats, Floats]:
    if np.all(tails <= 2):
        return np.array([np.nan]), np.array([np.inf])
    mean, variance = moments.mean_and_variance(family, shapes)
    return mean, np.where(tails > 2, variance, np.inf)


def _of_sampler(sampler: Sampler, count: int) -> Summands:
    def per_summand(moment: Moment) -> Floats:
        values = moment(np.arange(1, count + 1)) if callable(moment) else np.nan if moment is None else moment
        if np.shape(values) not in ((), (count,)):
            raise InvalidInput("each moment of a sampler must give one number for each index")
        return np.broadcast_to(np.asarray(values, dtype=np.float64), count)

    declared = (sampler.mean, sampler.variance, sampler.third_moment)
    mean, variance, third = map(per_summand, declared)
    _require(~(variance < 0), lambda _: "the sampler's variance is negative")
    with np.errstate(all="ignore"):
        standardised = third / variance**1.5
    _require(~(standardised < 1 - 1e-9), lambda _: "the sampler's third absolute moment is impossibly small, below σ³")
    return Summands(
        sampler.name,
        Custom(sampler.draw),
        log_scale=np.zeros(count),
        mean=mean,
        variance=variance,
        tail_index=np.full(count, np.nan),
        absolute_moment=lambda order: (standardised ** (order - 2) if order <= 3 else np.array([np.nan]), order == 3),
        identical=sampler.identical and not any(map(callable, declared)),
    )
