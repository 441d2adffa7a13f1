"""Turn distances into a verdict. No other module issues one."""

from collections.abc import Sequence
from statistics import linear_regression

import numpy as np

from simulations.base import Status
from simulations.results import Condition, Row, Verdict

# Even a constant is within 1/2 of Φ, so a larger allowance says nothing.
_VACUOUS = 0.5
# With no theorem behind it, "within the band" counts only if the band is this narrow.
_NARROW_BAND = 0.01
# Halfway between a plateau and the Berry–Esseen rate.
_SHRINKING_RATE = -0.25
_WINDOW = 16
_ROUNDING = 1e-9


def fitted_rate(rows: Sequence[Row]) -> float | None:
    """The slope of log distance against log n, over the sizes at which the distance stands out from the noise."""
    points = np.log([(row.n, row.distance) for row in rows if row.distance > row.band])
    return linear_regression(points[:, 0].tolist(), points[:, 1].tolist()).slope if len(points) > 1 else None


def judge(rows: Sequence[Row], limit: Status, conditions: Sequence[Condition]) -> tuple[Verdict, str]:
    """The verdict and its reason. `limit` says whether a theorem promises a normal limit."""
    last = rows[-1]
    for row in rows:
        if row.exact_gap is not None and row.exact_gap > row.band:
            return _open(f"at n = {row.n:,} the simulation misses the exact law by more than the band")
        if row.bound is not None and row.distance > row.bound + row.band:
            return _open(f"at n = {row.n:,} the distance exceeds the Berry–Esseen bound plus the band")
    if limit is Status.UNKNOWN and _bound_falls(rows):
        limit = Status.HOLD
    if last.distance <= last.band:
        return _judge_within_band(rows, limit)
    if limit is Status.BROKEN:
        return _judge_without_theorem(rows, conditions)
    if last.bound is None:
        return _open("the distance is above the band, and there is no Berry–Esseen bound to hold it against")
    if last.bound + last.band >= _VACUOUS:
        return _open("the distance is above the band, and the Berry–Esseen bound is too large to say anything: raise n")
    if limit is Status.HOLD:
        return Verdict.CONVERGES, "every distance is within the Berry–Esseen bound plus the band, and the bound falls"
    return _open("the distance is above the band, and it is not known that the bound tends to 0")


def _judge_within_band(rows: Sequence[Row], limit: Status) -> tuple[Verdict, str]:
    first, last = _window(rows)[0], rows[-1]
    within = f"at n = {last.n:,} the distance to Φ is within the band"
    if last.exact_distance is not None and last.exact_distance < _ROUNDING:
        return Verdict.CONVERGES, f"{within}, and the exact law is normal"
    if limit is Status.HOLD:
        return Verdict.CONVERGES, within
    if (
        first.exact_distance
        and last.exact_distance
        and _shrinks(first.n, first.exact_distance, last.n, last.exact_distance)
    ):
        return Verdict.CONVERGES, f"{within}, and the exact distance is shrinking"
    if limit is Status.BROKEN:
        return _open(f"{within}, but a hypothesis is broken: more repetitions may show a difference")
    if last.band > _NARROW_BAND:
        return _open(f"{within}, but the band is wide: raise the number of repetitions")
    return Verdict.CONVERGES, within


def _judge_without_theorem(rows: Sequence[Row], conditions: Sequence[Condition]) -> tuple[Verdict, str]:
    window = _window(rows)
    first, last = window[0], window[-1]
    if first is last:
        return _open("the distance is above the band: add a size at most half as large, to see whether it stays there")
    if any(row.distance <= row.band for row in window):
        return _open("the distance is above the band at only some of the last sizes")
    if _shrinks(first.n, first.exact_distance or first.distance, last.n, last.exact_distance or last.distance):
        return _open("a hypothesis is broken, but the distance is still shrinking: raise n")
    broken = "; ".join(condition.name for condition in conditions if condition.status is Status.BROKEN)
    return Verdict.FAILS, f"the distance stays above the band from n = {first.n:,} to {last.n:,}. Broken: {broken}"


def _window(rows: Sequence[Row]) -> Sequence[Row]:
    """The rows from n/16 on, reaching back to n/2 at least. Only the last row, if the sizes do not reach so far."""
    n = rows[-1].n
    early = [index for index, row in enumerate(rows) if 2 * row.n <= n]
    if not early:
        return rows[-1:]
    return rows[next((index for index in early if _WINDOW * rows[index].n >= n), early[-1]) :]


def _bound_falls(rows: Sequence[Row]) -> bool:
    first, last = _window(rows)[0], rows[-1]
    if first.bound is None or last.bound is None:
        return False
    return last.bound < _VACUOUS and _shrinks(first.n, first.bound, last.n, last.bound)


def _shrinks(first_n: int, first: float, last_n: int, last: float) -> bool:
    return bool(last < first * (last_n / first_n) ** _SHRINKING_RATE)


def _open(reason: str) -> tuple[Verdict, str]:
    return Verdict.INCONCLUSIVE, reason
