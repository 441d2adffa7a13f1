"""Run the repetitions in chunks, on any joblib backend.

The chunks and their seeds depend on the request alone, so the result is the same for any number of workers.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray
from scipy.special import ndtri

from simulations.base import Floats, InvalidInput
from simulations.settings import Settings
from simulations.sums import Sums
from simulations.tally import SLOTS, Tally, slots_of

# Short chunks keep progress smooth and let Ctrl-C take effect soon.
_CHUNK_DRAWS = 2**25
_CHUNK_SUMS = 2**18
_FEWEST_CHUNKS = 8
_NARROWEST_CHUNK = 256
# joblib keeps every result that has not been read yet, so only this many sums are asked for at once.
_SUMS_IN_FLIGHT = 2**23
_PILOT_SUMS = 2**22
_MAIN_STREAM, _PILOT_STREAM = 0, 1


@dataclass(frozen=True)
class Scaling:
    """What to subtract from the sums of each size, and what to divide them by."""

    centres: Floats
    spreads: Floats


def _draw_chunk(sums: Sums, seed: int, stream: int, chunk: int, repetitions: int) -> Floats:
    rng = np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(stream, chunk))))
    with np.errstate(all="ignore"):
        values = sums.draw(rng, repetitions)
    if np.isnan(values).any():
        raise InvalidInput("some sums are not numbers: the summands overflow, or the sampler returned NaN")
    return values


def _slots_of_chunk(sums: Sums, seed: int, scaling: Scaling | None, chunk: int, repetitions: int) -> NDArray[np.int32]:
    values = _draw_chunk(sums, seed, _MAIN_STREAM, chunk, repetitions)
    with np.errstate(over="ignore"):
        return slots_of((values - scaling.centres[:, None]) / scaling.spreads[:, None] if scaling else values)


def _run_chunks(task: Callable[[int, int], Any], sums: Sums, repetitions: int, jobs: int | None) -> Iterator[Any]:
    widest = min(_CHUNK_DRAWS // sums.draws_per_repetition, _CHUNK_SUMS // len(sums.sizes))
    width = max(min(widest, -(-repetitions // _FEWEST_CHUNKS)), _NARROWEST_CHUNK)
    chunks = range(-(-repetitions // width))
    wave = _SUMS_IN_FLIGHT // (width * len(sums.sizes))
    with Parallel(n_jobs=jobs or -1, prefer="threads", return_as="generator", batch_size=1) as parallel:
        for first in chunks[::wave]:
            yield from parallel(
                delayed(task)(chunk, min(width, repetitions - chunk * width)) for chunk in chunks[first : first + wave]
            )


def tally_sums(sums: Sums, settings: Settings, scaling: Scaling | None = None) -> list[Tally]:
    """The simulated law of the standardised sum at each size."""
    counts = np.zeros((len(sums.sizes), SLOTS), dtype=np.int64)
    done = 0
    task = partial(_slots_of_chunk, sums, settings.seed, scaling)
    for slots in _run_chunks(task, sums, settings.repetitions, settings.jobs):
        for row, row_slots in zip(counts, slots, strict=True):
            np.add.at(row, row_slots, 1)
        done += slots.shape[1]
        settings.progress(done / settings.repetitions)
    return [Tally(row) for row in counts]


def scaling_by_quartiles(sums: Sums, settings: Settings, repetitions: int) -> Scaling:
    """The scaling that gives each sum the median and the interquartile range of Φ.

    It comes from a pilot run with its own random stream: the band is valid only for a scaling fixed in advance.
    """
    task = partial(_draw_chunk, sums, settings.seed, _PILOT_STREAM)
    chunks = []
    for chunk in _run_chunks(task, sums, min(repetitions, _PILOT_SUMS // len(sums.sizes)), settings.jobs):
        chunks.append(chunk)
        settings.progress(0.0)
    lower, median, upper = np.quantile(np.hstack(chunks), [0.25, 0.5, 0.75], axis=1, method="nearest")
    if not np.isfinite([lower, upper]).all():
        raise InvalidInput("the sums overflow: the tails are too heavy to simulate")
    return Scaling(median, np.where(upper > lower, (upper - lower) / (2 * ndtri(0.75)), 1.0))
