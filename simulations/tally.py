"""An empirical distribution function, kept as counts on a fine grid so that memory does not grow with the sample.

A distribution function is monotone. So its largest distance from Φ, on either side of any jump, exceeds the largest
distance at the grid's edges by at most the normal mass of one cell: RESOLUTION.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from simulations.base import Floats, Integers

CELLS = 2**18
STEP = 16 / CELLS
# The irrational offset keeps the atoms of a lattice, such as 0, off the edges, where rounding would split them.
FIRST_EDGE = -8 - STEP / math.e
EDGES: Floats = FIRST_EDGE + STEP * np.arange(CELLS + 1, dtype=np.float64)
RESOLUTION = STEP / math.sqrt(2 * math.pi)
# One more cell on each side takes whatever lies beyond the grid.
SLOTS = CELLS + 2


def slots_of(values: Floats) -> NDArray[np.int32]:
    """For each value, the number of edges at or below it."""
    slots: NDArray[np.int32] = np.clip((values - (FIRST_EDGE - STEP)) / STEP, 0, SLOTS - 1).astype(np.int32)
    return slots


def dkw_band(repetitions: int, error_rate: float, comparisons: int) -> float:
    """The Dvoretzky–Kiefer–Wolfowitz band, with Massart's constant.

    The error rate is split between the comparisons by the union bound, which holds although they share summands.
    """
    return math.sqrt((math.log(2 * comparisons) - math.log(error_rate)) / (2 * repetitions))


@cache
def _normal_at_edges() -> Floats:
    return np.asarray(ndtr(EDGES))


@dataclass(frozen=True, eq=False)
class Tally:
    """The simulated law of one standardised sum."""

    counts: Integers

    @cached_property
    def below_edges(self) -> Floats:
        """The share of the sample below each of EDGES."""
        return np.asarray(np.cumsum(self.counts[:-1]) / self.counts.sum())

    def distance_to_normal(self) -> float:
        """The Kolmogorov distance to Φ: never too large, and too small by at most RESOLUTION."""
        return float(np.abs(self.below_edges - _normal_at_edges()).max())

    def cdf(self, points: Floats) -> Floats:
        """The share of the sample below the first edge above each point."""
        return self.below_edges[np.minimum(slots_of(points), CELLS)]

    def quantiles(self, levels: Floats) -> Floats:
        """Quantiles to within one cell, and NaN for those beyond the grid."""
        slots = np.searchsorted(self.below_edges, levels)
        return np.where((slots > 0) & (slots <= CELLS), FIRST_EDGE + (slots - 0.5) * STEP, np.nan)
