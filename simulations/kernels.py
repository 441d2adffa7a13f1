"""Draw a block of summands and add it up.

A block has one row for each summand and one column for each repetition. Every summand is drawn. The three fast
kernels spend only 8 or 16 random bits on most of them, and draw more bits for the few that need them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rv_discrete

from simulations.base import Floats, InvalidInput

# Called as (generator, rows, weights, repetitions); returns the weighted sum of each column.
type Kernel = Callable[[np.random.Generator, slice, Floats, int], Floats]
# Called as (generator, k, shape), where k is a column of indices that count from 1.
type Draw = Callable[[np.random.Generator, NDArray[np.int64], tuple[int, int]], Any]

# Successes in a block are counted in one byte.
MOST_ROWS = 255
CELLS = 2**16
# Towards 0 the logarithm is too steep for one value to stand for a whole cell.
TAIL_CELLS = 128
# A product of 2³ uniform values underflows in single precision with a chance near 1e-28.
_FOLDS = 3
# Smaller weights change no sum, and lead to subnormal numbers, which are slow.
_NEGLIGIBLE_WEIGHT = 1e-25


def _raw_words(rng: np.random.Generator, dtype: str, rows: int, columns: int) -> NDArray[Any]:
    count = rows * columns
    raw = rng.bit_generator.random_raw(-(-count * np.dtype(dtype).itemsize // 8))
    return np.asarray(raw, dtype="<u8").view(dtype)[:count].reshape(rows, columns)


def _weighted_sum(weights: Floats, block: NDArray[Any]) -> Floats:
    if block.dtype == np.float32:
        weights = np.where(np.abs(weights) < _NEGLIGIBLE_WEIGHT, 0, weights)
    # Not `@`: BLAS starts its own threads, and its rounding depends on how many there are.
    total: Floats = np.einsum("k,kr->r", weights.astype(block.dtype), block).astype(np.float64, copy=False)
    return total


def midpoints(words: NDArray[np.uint16]) -> NDArray[np.float32]:
    """The middle of each word's cell in (0, 1)."""
    block = words.astype(np.float32)
    block += np.float32(0.5)
    block *= np.float32(1 / CELLS)
    return block


def exponential(rng: np.random.Generator, rows: slice, weights: Floats, repetitions: int) -> Floats:
    """Each summand is -log U. In the tail cells U gets 53 more bits."""
    words = _raw_words(rng, "<u2", len(weights), repetitions)
    block = midpoints(words)
    tail = np.flatnonzero(words < TAIL_CELLS)
    block.ravel()[tail] = (words.ravel()[tail] + (1 - rng.random(tail.size))) / CELLS
    if np.all(weights == weights[0]):
        block = _products(block)
    return _weighted_sum(-weights[: len(block)], np.log(block, out=block))


def _products(block: NDArray[np.float32]) -> NDArray[np.float32]:
    """Fewer rows with the same sum of logarithms, which cost more than all the rest."""
    for _ in range(_FOLDS):
        half = len(block) // 2
        block, folded = np.split(block, [len(block) - half])
        block[:half] *= folded
    return block


def uniform(rng: np.random.Generator, rows: slice, weights: Floats, repetitions: int) -> Floats:
    """Each summand is the middle of one of 65,536 equal cells."""
    # Signed words keep the single-precision sum near zero, where it rounds least.
    block = _raw_words(rng, "<i2", len(weights), repetitions).astype(np.float32)
    return (_weighted_sum(weights, block) + (CELLS + 1) / 2 * float(weights.sum())) / CELLS


@dataclass(frozen=True)
class Bernoulli:
    """Compare one random byte with the first byte of p, and settle a tie with the rest of p. Nothing is rounded."""

    p: Floats

    def __call__(self, rng: np.random.Generator, rows: slice, weights: Floats, repetitions: int) -> Floats:
        scaled = self.p[rows] * 256
        first_byte = np.minimum(scaled, 255).astype(np.uint8)
        words = _raw_words(rng, "u1", len(weights), repetitions)
        success = words < first_byte[:, None]
        ties = np.flatnonzero(words == first_byte[:, None])
        success.ravel()[ties] = rng.random(ties.size) < (scaled - first_byte)[ties // repetitions]
        # A discrete law has no scale, so its weights are all the same.
        total: Floats = success.view(np.uint8).sum(axis=0, dtype=np.uint8) * weights[0]
        return total


@dataclass(frozen=True)
class SciPy:
    """Any other family, through its own `rvs`. A shape is one number, or one for each summand."""

    family: Any
    shapes: Mapping[str, Floats]

    def __call__(self, rng: np.random.Generator, rows: slice, weights: Floats, repetitions: int) -> Floats:
        shapes = [values[0] if len(values) == 1 else values[rows, None] for values in self.shapes.values()]
        try:
            block = self.family.rvs(*shapes, size=(len(weights), repetitions), random_state=rng)
        except (ValueError, TypeError, OverflowError, RuntimeError) as error:
            raise InvalidInput(f"SciPy cannot draw from {self.family.name} with these parameters: {error}") from error
        return _weighted_sum(weights, np.asarray(block, dtype=np.float64))


@dataclass(frozen=True)
class Custom:
    """A caller's own sampler."""

    draw: Draw

    def __call__(self, rng: np.random.Generator, rows: slice, weights: Floats, repetitions: int) -> Floats:
        shape = (len(weights), repetitions)
        block = np.asarray(self.draw(rng, np.arange(rows.start + 1, rows.stop + 1)[:, None], shape), dtype=np.float64)
        if block.shape != shape:
            raise InvalidInput(f"the sampler returned shape {block.shape} when asked for {shape}")
        return _weighted_sum(weights, block)


def kernel_for(family: Any, shapes: Mapping[str, Floats], count: int) -> Kernel:
    """The fastest kernel for `count` summands of a SciPy family at location 0 and scale 1."""
    match family.name:
        case "expon":
            return exponential
        case "uniform":
            return uniform
        case "bernoulli":
            return Bernoulli(np.broadcast_to(shapes["p"], count))
    if isinstance(family, rv_discrete):
        # NumPy's samplers refuse a count that is given as a float.
        shapes = {name: _as_counts(values) for name, values in shapes.items()}
    return SciPy(family, shapes)


def _as_counts(values: Floats) -> NDArray[Any]:
    return values.astype(np.int64) if np.all((values % 1 == 0) & (np.abs(values) < 2**53)) else values
