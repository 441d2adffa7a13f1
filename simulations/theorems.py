"""The three theorems: check the hypotheses, simulate, compare, and judge."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import stats

from simulations import hypotheses
from simulations.base import InvalidInput, Status
from simulations.exact import ExactLaw, exact_law
from simulations.results import BinomialErrors, Condition, Result, Row
from simulations.sampling import scaling_by_quartiles, tally_sums
from simulations.settings import Settings
from simulations.summands import Summands, summands_of
from simulations.sums import BinomialSums
from simulations.tally import Tally, dkw_band
from simulations.verdicts import fitted_rate, judge

BERRY_ESSEEN_IDENTICAL = 0.4748
BERRY_ESSEEN_GENERAL = 0.5600
_DEFAULTS = Settings()
_BY_MOMENTS = "(S_n − E S_n) / B_n, where B_n² is the variance of S_n"
_BY_QUARTILES = "(S_n − median) / (IQR / 1.349), with the quartiles of an independent pilot run"


def lindeberg_levy(summands: object = "expon", settings: Settings = _DEFAULTS) -> Result:
    """Identically distributed summands: text such as `gamma(a=2)`, a frozen SciPy distribution, or a Sampler."""
    terms = _summands(summands, settings)
    conditions = (hypotheses.identical_laws(terms), hypotheses.finite_positive_variance(terms))
    return _simulate("lindeberg-levy", terms, conditions, hypotheses.normal_limit(terms), settings)


def lyapunov(
    summands: object = "uniform(scale=k)", settings: Settings = _DEFAULTS, delta: float | None = None
) -> Result:
    """Independent summands whose parameters may depend on k. δ is 1 by default, or less for heavy tails."""
    terms = _summands(summands, settings)
    delta = hypotheses.choose_delta(terms, delta)
    condition = hypotheses.lyapunov_condition(terms, delta)
    conditions = (hypotheses.finite_positive_variance(terms), condition)
    limit = hypotheses.normal_limit(terms, condition)
    if limit is Status.BROKEN and all(found.status is not Status.BROKEN for found in conditions):
        limit = Status.UNKNOWN
    return _simulate("lyapunov", terms, conditions, limit, settings, delta)


def de_moivre_laplace(p: float = 0.5, settings: Settings = _DEFAULTS) -> Result:
    """The number of successes in n trials, with the local theorem and the continuity correction."""
    if not 0 <= p <= 1:
        raise InvalidInput(f"p is a probability, so it must lie between 0 and 1, not {p}")
    condition, sums = hypotheses.proper_probability(p), BinomialSums(p, settings.sizes)
    tallies = tally_sums(sums, settings)
    rows = [_binomial_row(sums, n, tally, settings) for n, tally in zip(settings.sizes, tallies, strict=True)]
    return _conclude("de-moivre-laplace", f"bernoulli(p={p})", (condition,), condition.status, rows, tallies, settings)


THEOREMS: dict[str, Callable[..., Result]] = {
    "lindeberg-levy": lindeberg_levy,
    "lyapunov": lyapunov,
    "de-moivre-laplace": de_moivre_laplace,
}


def _summands(source: object, settings: Settings) -> Summands:
    settings.require_drawable()
    return summands_of(source, settings.sizes[-1])


def _simulate(
    theorem: str,
    terms: Summands,
    conditions: tuple[Condition, ...],
    limit: Status,
    settings: Settings,
    delta: float | None = None,
) -> Result:
    sums = terms.partial_sums(settings.sizes)
    scaling = None if terms.has_variance else scaling_by_quartiles(sums, settings, _pilot_size(terms, settings))
    tallies = tally_sums(sums, settings, scaling)
    constant = BERRY_ESSEEN_IDENTICAL if terms.identical else BERRY_ESSEEN_GENERAL
    rows = []
    for index, (n, tally) in enumerate(zip(settings.sizes, tallies, strict=True)):
        law, third = exact_law(terms, n), terms.lyapunov_ratio(n, 1)
        if law and scaling:
            law = law.rescaled(scaling.centres[index], scaling.spreads[index])
        row = _row(n, tally, law, None if third is None else constant * third, settings)
        rows.append(replace(row, lyapunov_ratio=terms.lyapunov_ratio(n, delta)) if delta else row)
    result = _conclude(theorem, terms.label, conditions, limit, rows, tallies, settings)
    return replace(result, scaling=_BY_QUARTILES if scaling else _BY_MOMENTS, delta=delta, notes=_notes(terms, rows))


def _pilot_size(terms: Summands, settings: Settings) -> int:
    """Where the variance is merely unknown the sum may be normal, and the pilot's error must not hide that."""
    is_heavy = np.isinf(terms.variance).any()
    return max(settings.repetitions // 16, min(settings.repetitions, 2000)) if is_heavy else settings.repetitions


def _notes(terms: Summands, rows: list[Row]) -> tuple[str, ...]:
    notes = []
    if constant := [f"{row.n:,}" for row in rows if np.isinf(terms.log_unit(row.n))]:
        notes.append(f"The sum is constant at n = {', '.join(constant)}, where it is taken as 0.")
    if any(row.bound for row in rows) and not terms.absolute_moment(3)[1]:
        notes.append("Third moments are bounded through fourth moments, so the bound is valid but not the tightest.")
    if terms.tail_index[-1] == 2:
        notes.append("With tails like x^(-2), a sum can still tend to Φ under the scaling √(n log n), very slowly.")
    return tuple(notes)


def _row(n: int, tally: Tally, law: ExactLaw | None, bound: float | None, settings: Settings) -> Row:
    band = dkw_band(settings.repetitions, settings.error_rate, len(settings.sizes))
    row = Row(n, tally.distance_to_normal(), band, bound)
    return replace(row, exact_distance=law.distance_to_normal(), exact_gap=law.distance_to(tally)) if law else row


def _binomial_row(sums: BinomialSums, n: int, tally: Tally, settings: Settings) -> Row:
    p, deviation = sums.p, sums.unit(n)
    if p in (0, 1):
        return _row(n, tally, None, None, settings)
    law = ExactLaw(partial(stats.binom.cdf, n=n, p=p), n * p, deviation, on_integers=True)
    counts = law.atoms()
    z, halfway = (counts - n * p) / deviation, (counts + 0.5 - n * p) / deviation
    at_most = law.cdf(counts)
    with np.errstate(over="ignore"):
        errors = BinomialErrors(
            local_error=float(np.abs(deviation * np.diff(at_most, prepend=0) - stats.norm.pdf(z)).max()),
            corrected_distance=float(np.abs(tally.cdf(halfway) - stats.norm.cdf(halfway)).max()),
            exact_corrected_distance=float(np.abs(at_most - stats.norm.cdf(halfway)).max()),
        )
    bound = BERRY_ESSEEN_IDENTICAL * (p**2 + (1 - p) ** 2) / deviation
    return replace(_row(n, tally, law, bound, settings), binomial=errors)


def _conclude(
    theorem: str,
    label: str,
    conditions: tuple[Condition, ...],
    limit: Status,
    rows: list[Row],
    tallies: list[Tally],
    settings: Settings,
) -> Result:
    verdict, reason = judge(rows, limit, conditions)
    return Result(
        theorem=theorem,
        summands=label,
        conditions=conditions,
        verdict=verdict,
        reason=reason,
        rows=tuple(rows),
        rate=fitted_rate(rows),
        scaling=_BY_MOMENTS,
        settings=settings,
        tallies=tuple(tallies),
    )
