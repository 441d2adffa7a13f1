"""Exact laws of sums. They only check the simulation: nothing is sampled from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import special, stats
from scipy.interpolate import BSpline

from simulations.base import Floats
from simulations.summands import Summands
from simulations.tally import EDGES, Tally

_REACH = 9
_MOST_ATOMS = 2**19
_EDGE_STRIDE = 64
# Evaluating the Irwin–Hall spline costs n² for each point.
_MOST_UNIFORMS = 64
# The transforms of a longer product would take more memory than the whole simulation.
_MOST_UNEQUAL_TRIALS = 2**17

type Cdf = Callable[[Floats], Floats]


@dataclass(frozen=True)
class ExactLaw:
    """The law of (T - centre) / spread, where T has the distribution function `cdf`."""

    cdf: Cdf
    centre: float = 0.0
    spread: float = 1.0
    on_integers: bool = False

    def rescaled(self, centre: float, spread: float) -> ExactLaw:
        return replace(self, centre=self.centre + centre * self.spread, spread=self.spread * spread)

    def at(self, z: Floats) -> Floats:
        points = self.centre + self.spread * z
        return self.cdf(np.floor(points) if self.on_integers else points)

    def atoms(self) -> Floats:
        """The integers that carry any mass worth counting."""
        reach = _REACH * self.spread + 1
        return np.arange(math.floor(self.centre - reach), math.ceil(self.centre + reach) + 1, dtype=np.float64)

    def distance_to_normal(self) -> float:
        """The Kolmogorov distance to Φ, on both sides of each jump."""
        if self.on_integers and 2 * _REACH * self.spread < _MOST_ATOMS:
            atoms = self.atoms()
            after, normal = self.cdf(atoms), special.ndtr((atoms - self.centre) / self.spread)
            return float(max(np.abs(after - normal).max(), np.abs(after[:-1] - normal[1:]).max()))
        z = np.linspace(-_REACH, _REACH, 1025)
        for _ in range(3):
            gaps = np.abs(self.at(z) - special.ndtr(z))
            z = z[gaps.argmax()] + np.linspace(-1, 1, 129) * (z[1] - z[0])
        return float(gaps.max())

    def distance_to(self, tally: Tally) -> float:
        """The largest gap between this law and a simulation of it, on a grid of 4,097 points."""
        return float(np.abs(self.at(EDGES[::_EDGE_STRIDE]) - tally.below_edges[::_EDGE_STRIDE]).max())


def exact_law(summands: Summands, n: int) -> ExactLaw | None:
    """The law of the n-th sum as the simulation centres and scales it, if it is known."""
    if summands.distribution is None or np.isinf(summands.log_unit(n)):
        return None
    family = summands.distribution.family
    weights = summands.weights(0, n)
    if family.name == "norm":
        return ExactLaw(special.ndtr)
    if family.name == "cauchy":
        return ExactLaw(stats.cauchy.cdf, spread=1 / weights.sum())
    shapes = [np.broadcast_to(values[:n], n) for values in summands.shapes.values()]
    cdf = _law_of_total(family.name, shapes, n) if _all_equal(weights) else None
    if cdf is None:
        return None
    return ExactLaw(cdf, summands.mean[:n].sum(), 1 / weights[0], isinstance(family, stats.rv_discrete))


def _all_equal(values: Floats) -> bool:
    return bool(np.all(values == values[0]))


def _law_of_total(name: str, shapes: list[Floats], n: int) -> Cdf | None:
    match name, shapes:
        case "expon", []:
            return partial(stats.gamma.cdf, a=n)
        case "gamma" | "erlang", [a]:
            return partial(stats.gamma.cdf, a=a.sum())
        case "chi2", [df]:
            return partial(stats.chi2.cdf, df=df.sum())
        case "poisson", [mu]:
            return partial(stats.poisson.cdf, mu=mu.sum())
        case "bernoulli", [p] if _all_equal(p):
            return partial(stats.binom.cdf, n=n, p=p[0])
        case "bernoulli", [p] if n <= _MOST_UNEQUAL_TRIALS:
            return _poisson_binomial(p)
        case "binom", [trials, p] if _all_equal(p):
            return partial(stats.binom.cdf, n=trials.sum(), p=p[0])
        case "geom", [p] if _all_equal(p):
            return partial(stats.nbinom.cdf, n=n, p=p[0], loc=n)
        case "nbinom", [successes, p] if _all_equal(p):
            return partial(stats.nbinom.cdf, n=successes.sum(), p=p[0])
        case "uniform", [] if n <= _MOST_UNIFORMS:
            irwin_hall = BSpline.basis_element(np.arange(n + 1)).antiderivative()
            return lambda x: irwin_hall(np.clip(x, 0, n))
    return None


def _poisson_binomial(p: Floats) -> Cdf:
    """Multiply the generating polynomials 1 - p + p·s in pairs, until one is left."""
    padded = np.pad(p, (0, 2 ** (len(p) - 1).bit_length() - len(p)))
    masses = np.column_stack([1 - padded, padded])
    while len(masses) > 1:
        degree = 2 * (masses.shape[1] - 1)
        spectra = np.fft.rfft(masses, 2 * degree)
        masses = np.fft.irfft(spectra[::2] * spectra[1::2])[:, : degree + 1]
    totals = np.clip(np.concatenate([[0], np.cumsum(masses[0])]), 0, 1)
    return lambda x: totals[np.clip(x + 1, 0, len(totals) - 1).astype(np.int64)]
