"""Distances against exact values, and verdicts on true and false limit laws."""

from typing import Any

import numpy as np
import pytest
from scipy import stats

from simulations import (
    THEOREMS,
    Condition,
    Row,
    Sampler,
    Settings,
    Status,
    Verdict,
    de_moivre_laplace,
    lindeberg_levy,
    lyapunov,
)
from simulations.tally import RESOLUTION, SLOTS, Tally, dkw_band, slots_of
from simulations.verdicts import judge

QUICK = Settings(sizes=(1, 16, 256), repetitions=40_000, jobs=1)


def test_exponential_distances_match_the_gamma_law() -> None:
    result = lindeberg_levy("expon", Settings(sizes=(16, 256), repetitions=400_000))
    for row, exact in zip(result.rows, (0.033277, 0.008312), strict=True):
        assert row.exact_distance == pytest.approx(exact, abs=1e-6)
        assert abs(row.distance - exact) < row.band
        assert row.bound == pytest.approx(0.4748 * (12 / np.e - 2) / row.n**0.5)
    assert result.rate == pytest.approx(-0.5, abs=0.1)
    assert result.verdict is Verdict.CONVERGES


@pytest.mark.parametrize(("n", "p", "exact"), [(100, 0.5, 0.039795), (1000, 0.3, 0.015594), (1000, 0.01, 0.083041)])
def test_binomial_distances_match_the_exact_ones(n: int, p: float, exact: float) -> None:
    settings = Settings(sizes=(n,), repetitions=100_000)
    for result in (de_moivre_laplace(p, settings), lindeberg_levy(f"bernoulli({p})", settings)):
        (row,) = result.rows
        assert row.exact_distance == pytest.approx(exact, abs=1e-6)
        assert abs(row.distance - exact) < row.band
        assert result.verdict is Verdict.CONVERGES


def test_local_theorem_and_continuity_correction() -> None:
    (row,) = de_moivre_laplace(0.3, Settings(sizes=(50,))).rows
    counts, law = np.arange(-5, 56), stats.binom(50, 0.3)
    normal = stats.norm(15, law.std())
    corrected = np.abs(law.cdf(counts) - normal.cdf(counts + 0.5)).max()
    assert row.binomial is not None
    assert row.binomial.local_error == pytest.approx(law.std() * np.abs(law.pmf(counts) - normal.pdf(counts)).max())
    assert row.binomial.exact_corrected_distance == pytest.approx(corrected)
    assert abs(row.binomial.corrected_distance - corrected) < row.band
    assert corrected < row.distance / 5


@pytest.mark.parametrize("p", [1e-305, 1e-9, 1 - 1e-16])
def test_extreme_probabilities_are_inconclusive(p: float) -> None:
    assert de_moivre_laplace(p, Settings(sizes=(1, 10**6), repetitions=100)).verdict is Verdict.INCONCLUSIVE


@pytest.mark.parametrize("law", [stats.norm(0.1), stats.poisson(2, loc=-2), stats.bernoulli(0.9), stats.cauchy()])
def test_the_grid_gives_the_distance_that_sorting_gives(law: Any) -> None:
    sample = law.rvs(5000, random_state=np.random.default_rng(0)).astype(float)
    tally = Tally(np.bincount(slots_of(sample), minlength=SLOTS))
    assert -1e-12 <= stats.ks_1samp(sample, stats.norm.cdf).statistic - tally.distance_to_normal() <= RESOLUTION


def test_the_band_splits_the_error_rate_between_the_sizes() -> None:
    assert 5 * 2 * np.exp(-2 * 1000 * dkw_band(1000, 0.01, 5) ** 2) == pytest.approx(0.01)


@pytest.mark.parametrize(
    "summands",
    [
        "uniform(-1, 2)",
        "gamma(a=1/k, scale=3)",
        "chi2(k)",
        "poisson(1/k)",
        "binom(k, 0.2)",
        "geom(0.3)",
        "nbinom(k, 0.6)",
        "bernoulli(k/(k+1))",
        "norm(k, 1/k)",
        "cauchy(scale=k)",
    ],
)
def test_the_simulation_follows_the_exact_law(summands: str) -> None:
    for row in lyapunov(summands, Settings(sizes=(1, 3, 20), repetitions=40_000, jobs=1)).rows:
        assert row.exact_gap is not None and row.exact_distance is not None
        assert row.exact_gap < row.band
        assert abs(row.distance - row.exact_distance) < row.band


@pytest.mark.parametrize(
    ("theorem", "summands", "broken"),
    [
        ("lindeberg-levy", "cauchy", "variance"),
        ("lindeberg-levy", "pareto(b=1.5)", "variance"),
        ("lindeberg-levy", "invweibull(1.5)", "variance"),
        ("lindeberg-levy", "randint(3, 4)", "variance"),
        ("lindeberg-levy", "uniform(scale=2**k)", "identically"),
        ("lyapunov", "cauchy(scale=2**k)", "variance"),
        ("lyapunov", "uniform(scale=2**k)", "Lyapunov"),
        ("lyapunov", "bernoulli(p=1/k**2)", "Lyapunov"),
        ("de-moivre-laplace", 1.0, "0 < p < 1"),
    ],
)
def test_controls_fail_and_name_the_hypothesis(theorem: str, summands: object, broken: str) -> None:
    result = THEOREMS[theorem](summands, QUICK)
    assert (result.hypotheses, result.verdict) == (Status.BROKEN, Verdict.FAILS)
    assert broken in result.reason


@pytest.mark.parametrize("scale", ["2**k", "2**-k", "2**k / 10**500"])
def test_scales_beyond_a_float_neither_overflow_nor_underflow(scale: str) -> None:
    result = lyapunov(f"uniform(scale={scale})", Settings(sizes=(64, 2048), repetitions=40_000))
    assert [row.lyapunov_ratio for row in result.rows] == pytest.approx([27 / 28] * 2)
    assert result.rows[1].distance == pytest.approx(result.rows[0].distance, abs=2 * result.rows[0].band)


@pytest.mark.parametrize(
    ("theorem", "summands", "hypotheses"),
    [
        ("lyapunov", "norm(scale=2**k)", Status.BROKEN),
        ("lindeberg-levy", "uniform(scale=k)", Status.BROKEN),
        ("lyapunov", "uniform(scale=k-1)", Status.HOLD),
        ("lyapunov", "bernoulli(p=1/k)", Status.HOLD),
        ("lindeberg-levy", "lognorm(1)", Status.HOLD),
        ("lindeberg-levy", stats.gamma(2, scale=5), Status.HOLD),
        ("de-moivre-laplace", 0.01, Status.HOLD),
    ],
)
def test_true_limits_converge(theorem: str, summands: object, hypotheses: Status) -> None:
    result = THEOREMS[theorem](summands, QUICK)
    assert (result.hypotheses, result.verdict) == (hypotheses, Verdict.CONVERGES)


@pytest.mark.parametrize("summands", ["lognorm(3)", "lognorm(3, scale=k)", "bernoulli(1e-6)", "pareto(2.1)", "t(2)"])
@pytest.mark.parametrize("theorem", ["lindeberg-levy", "lyapunov"])
def test_slow_but_true_limits_never_fail(theorem: str, summands: str) -> None:
    result = THEOREMS[theorem](summands, Settings(sizes=(4, 16), repetitions=40_000))
    assert result.rows[-1].distance > result.rows[-1].band
    assert result.verdict is Verdict.INCONCLUSIVE


def test_false_fails_and_missed_bands_stay_under_the_stated_rate() -> None:
    """The worst case: a broken hypothesis, so that only the band stands between a normal sum and `fails`."""
    rate, seeds = 0.2, range(150)
    fails = misses = 0
    for seed in seeds:
        settings = Settings(sizes=(2, 8), repetitions=256, seed=seed, error_rate=rate, jobs=1)
        result = lindeberg_levy("norm(scale=2**k)", settings)
        misses += any(row.distance > row.band for row in result.rows)
        # Without the exact law, which would otherwise veto every such verdict.
        blind = [Row(row.n, row.distance, row.band) for row in result.rows]
        fails += Verdict.FAILS in (result.verdict, judge(blind, Status.BROKEN, result.conditions)[0])
    assert fails <= rate * len(seeds)
    assert 0 < misses <= stats.binom.isf(0.001, len(seeds), rate)


@pytest.mark.parametrize(
    ("limit", "distances", "bound", "verdict"),
    [
        (Status.HOLD, (0.1, 0.03), 0.2, Verdict.CONVERGES),
        (Status.HOLD, (0.1, 0.3), 0.2, Verdict.INCONCLUSIVE),
        (Status.HOLD, (0.1, 0.1), 0.9, Verdict.INCONCLUSIVE),
        (Status.HOLD, (0.1, 0.03), None, Verdict.INCONCLUSIVE),
        (Status.UNKNOWN, (0.1, 0.1), 0.2, Verdict.INCONCLUSIVE),
        (Status.UNKNOWN, (0.1, 0.004), None, Verdict.CONVERGES),
        (Status.BROKEN, (0.1, 0.1), 0.2, Verdict.FAILS),
        (Status.BROKEN, (0.1, 0.025), 0.2, Verdict.INCONCLUSIVE),
        (Status.BROKEN, (0.004, 0.1), None, Verdict.INCONCLUSIVE),
        (Status.BROKEN, (0.004, 0.004), None, Verdict.INCONCLUSIVE),
        (Status.BROKEN, (0.1,), None, Verdict.INCONCLUSIVE),
    ],
)
def test_the_rule(limit: Status, distances: tuple[float, ...], bound: float | None, verdict: Verdict) -> None:
    rows = [Row(n, distance, 0.005, bound) for n, distance in zip((16, 256), distances, strict=False)]
    assert judge(rows, limit, [Condition("a hypothesis", limit, "")])[0] is verdict


def test_a_simulation_that_misses_the_exact_law_is_not_trusted() -> None:
    assert judge([Row(16, 0.001, 0.005, exact_gap=0.01)], Status.HOLD, [])[0] is Verdict.INCONCLUSIVE


def dice(rng: np.random.Generator, k: Any, shape: tuple[int, int]) -> Any:
    return rng.integers(1, 7, shape)


def test_a_sampler_is_held_to_its_declared_moments() -> None:
    right = lindeberg_levy(Sampler(dice, mean=3.5, variance=35 / 12, third_moment=6.375), QUICK)
    wrong = lindeberg_levy(Sampler(dice, mean=3.4, variance=35 / 12, third_moment=6.375), QUICK)
    assert (right.hypotheses, right.verdict) == (Status.HOLD, Verdict.CONVERGES)
    assert wrong.verdict is Verdict.INCONCLUSIVE
    assert "exceeds" in wrong.reason


def test_a_sampler_may_depend_on_k() -> None:
    signs = Sampler(
        lambda rng, k, shape: k * rng.choice([-1, 1], shape), 0, lambda k: k**2, lambda k: k**3, name="signed k"
    )
    result = lyapunov(signs, QUICK)
    k = np.arange(1, 257)
    assert result.rows[-1].bound == pytest.approx(0.56 * np.sum(k**3) / np.sum(k**2) ** 1.5)
    assert (result.hypotheses, result.verdict) == (Status.UNKNOWN, Verdict.CONVERGES)


def test_a_sampler_without_moments_is_scaled_by_quartiles_and_never_fails() -> None:
    settings = Settings(sizes=(2, 8), repetitions=100_000)
    normal = lindeberg_levy(lambda rng, k, shape: rng.normal(5, 3, shape), settings)
    cauchy = lindeberg_levy(lambda rng, k, shape: rng.standard_cauchy(shape), settings)
    assert "median" in normal.scaling
    assert (normal.hypotheses, normal.verdict) == (Status.UNKNOWN, Verdict.CONVERGES)
    assert cauchy.verdict is Verdict.INCONCLUSIVE
