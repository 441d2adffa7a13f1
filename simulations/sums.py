"""Build the centred and scaled sums of one chunk of repetitions, at every size in one pass."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from simulations.base import Floats
from simulations.kernels import MOST_ROWS, Kernel

# Large enough to hide Python's overhead, and small enough to stay in the processor's cache.
BLOCK_DRAWS = 2**20


class Sums(Protocol):
    """A source of sums: one row for each size, one column for each repetition."""

    @property
    def sizes(self) -> tuple[int, ...]: ...

    @property
    def draws_per_repetition(self) -> int: ...

    def draw(self, rng: np.random.Generator, repetitions: int) -> Floats: ...


@dataclass(frozen=True)
class PartialSums:
    """Each size continues the sum of the size before it, so a summand is drawn once for all sizes."""

    kernel: Kernel
    sizes: tuple[int, ...]
    weights: Floats  # for each summand: its scale, in the unit of the first size that includes it
    means: Floats  # for each size: the weighted means of the summands that it adds
    carries: Floats  # for each size: the previous unit, in this size's unit

    @property
    def draws_per_repetition(self) -> int:
        return self.sizes[-1]

    def draw(self, rng: np.random.Generator, repetitions: int) -> Floats:
        sums = np.empty((len(self.sizes), repetitions))
        total = np.zeros(repetitions)
        height = min(max(BLOCK_DRAWS // repetitions, 1), MOST_ROWS)
        for index, (done, size) in enumerate(zip((0, *self.sizes), self.sizes, strict=False)):
            total = total * self.carries[index] - self.means[index]
            for start in range(done, size, height):
                rows = slice(start, min(start + height, size))
                total += self.kernel(rng, rows, self.weights[rows], repetitions)
            sums[index] = total
        return sums


@dataclass(frozen=True)
class BinomialSums:
    """Counts of successes, from NumPy's binomial sampler."""

    p: float
    sizes: tuple[int, ...]

    @property
    def draws_per_repetition(self) -> int:
        return len(self.sizes)

    def unit(self, n: int) -> float:
        """The standard deviation of the count, or 1 where the count is constant."""
        return float(np.sqrt(n * self.p * (1 - self.p))) or 1.0

    def draw(self, rng: np.random.Generator, repetitions: int) -> Floats:
        return np.array([(rng.binomial(n, self.p, repetitions) - n * self.p) / self.unit(n) for n in self.sizes])
