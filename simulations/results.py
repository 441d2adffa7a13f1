"""What a simulation returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from simulations.base import Status
from simulations.settings import Settings
from simulations.tally import Tally


class Verdict(StrEnum):
    CONVERGES = "converges"
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Condition:
    """One hypothesis of a theorem."""

    name: str
    status: Status
    detail: str


@dataclass(frozen=True)
class BinomialErrors:
    """The two refinements of De Moivre–Laplace, with z_j = (j - np) / σ."""

    local_error: float  # max |σ P(S = j) - φ(z_j)|, exactly
    corrected_distance: float  # max |P(S ≤ j) - Φ(z_j + 1/(2σ))|, simulated
    exact_corrected_distance: float


@dataclass(frozen=True)
class Row:
    """The findings at one size. A value that does not exist or is not known is None."""

    n: int
    distance: float  # Kolmogorov distance from the simulated law to Φ
    band: float  # how far `distance` can be from the true distance
    bound: float | None = None  # Berry–Esseen
    exact_distance: float | None = None  # from the exact law to Φ
    exact_gap: float | None = None  # from the simulated law to the exact law
    lyapunov_ratio: float | None = None
    binomial: BinomialErrors | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """One theorem, checked on one sequence of summands."""

    theorem: str
    summands: str
    conditions: tuple[Condition, ...]
    verdict: Verdict
    reason: str
    rows: tuple[Row, ...]
    rate: float | None  # the r of distance ≈ c · n^r
    scaling: str
    delta: float | None = None
    notes: tuple[str, ...] = ()
    settings: Settings = field(compare=False)
    tallies: tuple[Tally, ...] = field(compare=False, repr=False)  # the simulated law of each row

    @property
    def hypotheses(self) -> Status:
        """The conditions taken together."""
        found = {condition.status for condition in self.conditions}
        return next((status for status in (Status.BROKEN, Status.UNKNOWN) if status in found), Status.HOLD)
