"""The options that all three theorems share, with their defaults and limits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral

from simulations.base import InvalidInput

MOST_SIZES = 24
MOST_SUMMANDS = 2**20
MOST_TRIALS = 10**9
MOST_DRAWS = 10**12
MOST_JOBS = 256
FEWEST_REPETITIONS = 100
MOST_REPETITIONS = 10**10


def _ignore_progress(share: float) -> None:
    pass


def _whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer() and abs(value) <= most:
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InvalidInput(f"{name} must be a whole number from {least:,} to {most:,}, not {repr(value)[:30]}")
    return int(value)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How much to simulate.

    `error_rate` is the chance that any distance of a run is off by more than the band. `jobs` is the number of
    workers, by default one for each core. `progress` is called after each chunk with the share that is done.
    """

    sizes: tuple[int, ...] = (1, 4, 16, 64, 256, 1024)
    repetitions: int = 200_000
    seed: int = 0
    error_rate: float = 0.001
    jobs: int | None = None
    progress: Callable[[float], None] = _ignore_progress

    def __post_init__(self) -> None:
        given = self.sizes if isinstance(self.sizes, Iterable) else [self.sizes]
        sizes = tuple(sorted({_whole("each size n", size, 1, MOST_TRIALS) for size in given}))
        if not 1 <= len(sizes) <= MOST_SIZES:
            raise InvalidInput(f"give from 1 to {MOST_SIZES} sizes, not {len(sizes)}")
        if not 0 < self.error_rate < 1:
            raise InvalidInput(f"the error rate must lie strictly between 0 and 1, not {self.error_rate}")
        checked = {
            "sizes": sizes,
            "repetitions": _whole("the number of repetitions", self.repetitions, FEWEST_REPETITIONS, MOST_REPETITIONS),
            "seed": _whole("the seed", self.seed, 0, 2**64 - 1),
            "jobs": None if self.jobs in (None, -1) else _whole("the number of jobs", self.jobs, 1, MOST_JOBS),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def require_drawable(self) -> None:
        """Refuse sizes at which drawing every summand is out of reach."""
        draws = _whole("each size n", self.sizes[-1], 1, MOST_SUMMANDS) * self.repetitions
        if draws > MOST_DRAWS:
            raise InvalidInput(f"that is {draws:.2g} draws, over the limit of {MOST_DRAWS:.0e}: lower n or repetitions")
