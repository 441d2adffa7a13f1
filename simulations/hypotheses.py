"""Check the hypotheses of the theorems, before anything is drawn."""

import math

import numpy as np

from simulations.base import InvalidInput, Status
from simulations.results import Condition
from simulations.summands import Summands
lazy from simulations.asymptotics import lyapunov_limit

_LEAST_DELTA = 0.001


def identical_laws(summands: Summands) -> Condition:
    name = "identically distributed summands"
    if not summands.identical or (summands.distribution and summands.distribution.location.varies):
        return Condition(name, Status.BROKEN, "the law depends on k, which is a case for Lyapunov's theorem")
    return Condition(name, Status.HOLD, "no parameter depends on k" if summands.distribution else "as declared")


def finite_positive_variance(summands: Summands) -> Condition:
    name = "finite, positive variance"
    if (infinite := np.flatnonzero(np.isinf(summands.variance))).size:
        first = infinite[0]
        where, tail = "" if summands.identical else f" at k = {first + 1}", summands.tail_index[first]
        cause = f": the tails fall like x^(-{tail:.4g})" if np.isfinite(tail) else ", as declared"
        return Condition(name, Status.BROKEN, f"there is no finite variance{where}{cause}")
    if not summands.has_variance:
        return Condition(name, Status.UNKNOWN, "the sampler does not declare its mean and variance")
    if np.isneginf(summands.log_variance).all():
        # Later summands, which are not simulated, may still be random.
        return Condition(name, Status.BROKEN if summands.identical else Status.UNKNOWN, "the variance is 0")
    if not summands.identical:
        return Condition(name, Status.HOLD, f"every variance up to k = {len(summands.variance):,} is finite, B_n > 0")
    log_variance = summands.log_variance[0]
    shown = f"{math.exp(log_variance):.6g}" if abs(log_variance) < 700 else f"exp({log_variance:.6g})"
    return Condition(name, Status.HOLD, f"σ² = {shown}" + ("" if summands.distribution else ", as declared"))


def proper_probability(p: float) -> Condition:
    return Condition("0 < p < 1", Status.HOLD if 0 < p < 1 else Status.BROKEN, f"p = {p}")


def choose_delta(summands: Summands, requested: float | None) -> float:
    """By default 1, or half of the room that the tails leave if there is no third moment."""
    if requested is not None:
        if not _LEAST_DELTA <= requested <= 2:
            raise InvalidInput(f"delta must lie between {_LEAST_DELTA} and 2, not {requested}")
        return float(requested)
    room = float(summands.tail_index.min()) - 2
    # Tails that depend on k may grow heavier than any that were seen, so they get a margin.
    is_tight = 0 < room <= (1 if np.all(summands.tail_index == summands.tail_index[0]) else 2)
    return max(round(room / 2, 3), _LEAST_DELTA) if is_tight else 1.0


def lyapunov_condition(summands: Summands, delta: float) -> Condition:
    return Condition(f"Lyapunov's condition (δ = {delta:g})", *_lyapunov_status(summands, delta))


def _lyapunov_status(summands: Summands, delta: float) -> tuple[Status, str]:
    variance = finite_positive_variance(summands)
    if variance.status is not Status.HOLD:
        return variance.status, "the ratio needs a finite, positive variance"
    if summands.tail_index.min() <= 2 + delta:
        return Status.UNKNOWN, f"moments of order {2 + delta:g} do not exist, but a smaller δ may do"
    values, is_exact = summands.absolute_moment(2 + delta)
    if summands.distribution is None and not (summands.identical and np.isfinite(values).all()):
        return Status.UNKNOWN, "the limit of the ratio is known only for identical draws with a declared third moment"
    if summands.identical or summands.distribution is None:
        factor = f"{values[0]:.4g}" if is_exact else "c"
        return Status.HOLD, f"the ratio is {factor} × n^(-{delta / 2:g}), which tends to 0"

    one_shape = not any(formula.varies for formula in summands.distribution.shapes.values())
    return lyapunov_limit(summands.distribution, delta, float(values[0]) if is_exact and one_shape else None)


def normal_limit(summands: Summands, lyapunov: Condition | None = None) -> Status:
    """Whether any of the theorems promises a normal limit (HOLD), or the summands really escape them all (BROKEN).

    A hypothesis can be broken harmlessly, by asking for the wrong theorem or by a few heavy-tailed summands.
    """
    variance = finite_positive_variance(summands).status
    # With tails like x^(-2) the sum is still asymptotically normal, under the scaling √(n log n).
    if np.isinf(summands.variance).any() and summands.tail_index[-1] >= 2:
        return Status.UNKNOWN
    if summands.identical or variance is not Status.HOLD:
        return variance
    if lyapunov is not None and lyapunov.status is not Status.UNKNOWN:
        return lyapunov.status
    return lyapunov_condition(summands, choose_delta(summands, None)).status
