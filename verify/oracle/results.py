"""What a fit returns: plain data."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    AGREES = "agrees"
    DISAGREES = "disagrees"
    DIVERGES = "diverges"
    UNCHECKED = "unchecked"

    @property
    def blames_the_rule(self) -> bool:
        return self in (Outcome.DISAGREES, Outcome.DIVERGES)


class Diagnosis(StrEnum):
    """Why a run says nothing about its rule."""

    MISSING_VALUES = "missing-values"
    COLLINEAR_COLUMNS = "collinear-columns"
    PERFECT_SEPARATION = "perfect-separation"
    ILL_CONDITIONED = "ill-conditioned"
    STEP_TOO_LARGE = "step-too-large"
    SLOW_CONVERGENCE = "slow-convergence"
    UNKNOWN_MODEL = "unknown-model"
    UNSUPPORTED_RULE = "unsupported-rule"


class Obstacle(Exception):
    """Stops a fit, which then comes out unchecked."""

    def __init__(self, diagnosis: Diagnosis, message: str) -> None:
        super().__init__(message)
        self.diagnosis = diagnosis


@dataclass(frozen=True)
class Fit:
    name: str
    """The model."""
    dataset: str
    verdict: Outcome
    message: str
    theta: tuple[float, ...] = ()
    """Where the rule ended, with the intercept first."""
    oracle: tuple[float, ...] = ()
    """statsmodels' estimate."""
    max_error: float | None = None
    """The largest difference over the largest coefficient; for a lasso, the optimality residual."""
    diagnosis: Diagnosis | None = None
    iterations: int = 0
    rate: float | None = None
    losses: tuple[tuple[int, float], ...] = ()
    """Pairs of an iteration and the model's loss there."""
    best_loss: float | None = None
    """The loss at statsmodels' estimate."""
    latex: str = ""
    """The rule that ran."""
    path: str | None = None
    line: int | None = None
    """The place of a rule that comes from a note."""

    @classmethod
    def stopped(cls, name: str, dataset: str, obstacle: Obstacle) -> Fit:
        return cls(name, dataset, Outcome.UNCHECKED, str(obstacle), diagnosis=obstacle.diagnosis)
