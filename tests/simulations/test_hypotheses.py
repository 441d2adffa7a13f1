"""Moments and Lyapunov's condition, against known values."""

import math

import numpy as np
import pytest
from scipy import stats

from simulations import Status, asymptotics
from simulations.hypotheses import choose_delta, finite_positive_variance, lyapunov_condition
from simulations.summands import summands_of


@pytest.mark.parametrize(
    ("summands", "status"),
    [
        ("expon", Status.HOLD),
        ("pareto(2.5)", Status.HOLD),
        ("uniform(-k, 2*k)", Status.HOLD),
        ("expon(scale=1/sqrt(k))", Status.HOLD),
        ("expon(scale=exp(sqrt(k)))", Status.HOLD),
        ("expon(scale=log(k))", Status.HOLD),
        ("expon(scale=k*(2+(-1)**k))", Status.HOLD),
        ("bernoulli(1/k)", Status.HOLD),
        ("bernoulli(k/(k+1))", Status.HOLD),
        ("bernoulli(0.5+0.4*sin(k))", Status.HOLD),
        ("bernoulli(0.1+0.08*(k%10))", Status.HOLD),
        ("gamma(1/k)", Status.HOLD),
        ("t(3+1/k)", Status.HOLD),
        ("uniform(scale=1.001**k)", Status.BROKEN),
        ("expon(scale=k**k)", Status.BROKEN),
        ("expon(scale=k**-0.51)", Status.BROKEN),
        ("bernoulli(1-1/k**2)", Status.BROKEN),
        ("bernoulli(1/((k+2)*log(k+2)**2))", Status.BROKEN),
        ("poisson(2**-k)", Status.BROKEN),
        ("t(k)", Status.BROKEN),
        ("expon(scale=1+sin(k))", Status.UNKNOWN),
        ("weibull_min(k)", Status.UNKNOWN),
        ("uniform(scale=k*9**9**9)", Status.UNKNOWN),
    ],
)
def test_lyapunov_condition(summands: str, status: Status) -> None:
    terms = summands_of(summands, 16)
    assert lyapunov_condition(terms, choose_delta(terms, None)).status is status


def test_the_limit_in_closed_form_is_that_of_the_computed_ratio() -> None:
    terms = summands_of("uniform(scale=2**k)", 100)
    assert "3*sqrt(3)/7 = 0.9643" in lyapunov_condition(terms, 1).detail
    assert terms.lyapunov_ratio(100, 1) == pytest.approx(0.9643, abs=1e-4)


def test_too_large_a_delta_does_not_break_the_condition() -> None:
    assert lyapunov_condition(summands_of("pareto(2.5)", 4), 1).status is Status.UNKNOWN


def test_a_limit_that_takes_too_many_steps_is_unknown(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(asymptotics, "_MOST_CALLS", 10)
    assert lyapunov_condition(summands_of("uniform(scale=k)", 4), 1).status is Status.UNKNOWN


@pytest.mark.parametrize(
    "summands",
    ["t(2)", "levy", "levy_l", "invweibull(1.5)", "zipf(3)", "levy_stable(1.9, 0)", "genpareto(0.5)", "pareto(0.001)"],
)
def test_heavy_tails_have_no_variance(summands: str) -> None:
    assert finite_positive_variance(summands_of(summands, 1)).status is Status.BROKEN


@pytest.mark.parametrize(
    ("summands", "third"),
    [
        ("gamma(1)", 12 / math.e - 2),
        ("beta(1, 1)", 3 * math.sqrt(3) / 4),
        ("laplace", 3 / math.sqrt(2)),
        ("arcsine", 8 * math.sqrt(2) / (3 * math.pi)),
        ("t(4)", 2 * math.sqrt(2)),
        ("t(3.1)", 1.1**1.5 * math.gamma(0.05) / (math.sqrt(math.pi) * math.gamma(1.55))),
        ("t(3)", math.inf),
        ("binom(1, 0.3)", 0.58 / math.sqrt(0.21)),
        ("poisson(1)", 1 + 2 / math.e),
        ("randint(1, 7)", 6.375 / (35 / 12) ** 1.5),
    ],
)
def test_third_absolute_moments(summands: str, third: float) -> None:
    assert summands_of(summands, 1).absolute_moment(3)[0][0] == pytest.approx(third, rel=1e-3)


def test_moments_of_changing_shapes_are_never_too_small() -> None:
    bounds, is_exact = summands_of("poisson(k/10)", 60).absolute_moment(3)
    mu, counts = np.arange(1, 61)[:, None] / 10, np.arange(100)
    exact = np.sum(stats.poisson.pmf(counts, mu) * np.abs(counts - mu) ** 3 / mu**1.5, axis=1)
    assert not is_exact
    assert np.all((exact <= bounds + 1e-9) & (bounds < 1.2 * exact))
