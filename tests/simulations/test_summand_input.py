"""Reading distributions and settings, right and wrong."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from simulations import InvalidInput, Sampler, Settings, lyapunov
from simulations.distributions import parse_distribution
from simulations.formulas import Wide, evaluate
from simulations.summands import summands_of


def value_at(formula: str, k: float) -> Wide:
    return evaluate(parse_distribution(f"norm({formula})").location, np.array([k], dtype=float))


@pytest.mark.parametrize(
    "text", ["gamma(2, 0, k**2+1)", " scipy.stats.gamma(a=2, scale=k^2+1) ", "Gamma（a＝2，scale＝k²+1）"]
)
def test_spellings_of_one_distribution(text: str) -> None:
    terms = summands_of(text, 3)
    assert np.exp(terms.log_variance) == pytest.approx([8, 50, 200])


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("2**k/(1+2**k)", 1),
        ("log(3**k)/k", math.log(3)),
        ("2**-k*2**(k+1)", 2),
        ("sqrt(4**k)/2**k", 1),
        ("(3*2**k-2**k)/2**k", 2),
        ("exp(k)/e**k", 1),
        ("(-2)**k/2**k", -1),
        ("k-k", 0),
        ("k%4", 1),
    ],
)
def test_formulas_pass_through_overflow(formula: str, value: float) -> None:
    assert value_at(formula, 5001).value[0] == pytest.approx(value)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(-50, 50), st.integers(-50, 50), st.integers(1, 1000))
def test_whole_numbers_stay_exact(a: int, b: int, k: int) -> None:
    assert value_at(f"{a}*k**2 - ({b} + k)", k).value[0] == a * k**2 - (b + k)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"k012.()+-*/%,= \0", "**", "log(", "exp(", "1e308", "9" * 60]), max_size=8))
def test_any_text_is_read_or_refused_in_one_line(pieces: list[str]) -> None:
    try:
        terms = summands_of(f"expon(scale={''.join(pieces)})", 4)
    except InvalidInput as error:
        assert str(error).isprintable()
    else:
        assert np.isfinite(terms.weights(0, 4)).all()


def test_text_is_never_executed(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InvalidInput, match="cannot use"):
        parse_distribution("norm(scale=open('made', 'w'))")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("summands", "message"),
    [
        ("exponential", "did you mean expon"),
        ("ttest_ind", "unknown distribution"),
        ("", "cannot read"),
        ("uniform(scale=2k)", "cannot read"),
        ("norm(" + "-" * 300 + "1)", "longer than"),
        ("gamma", "needs a value for a"),
        ("gamma(1, a=2)", "given twice"),
        ("expon(rate=2)", "takes loc, scale"),
        ("poisson(1, 2, 3)", "too many"),
        ("uniform(scale=n)", "cannot use 'n'"),
        ("gamma(a=-1)", "does not allow a = -1"),
        ("binom(2.5, 0.5)", "does not allow n = 2.5"),
        ("bernoulli(k/5)", "p = 1.2 at k = 6"),
        ("norm(scale=0)", "scale must be positive"),
        ("norm(loc=1/(k-3))", "loc is undefined or infinite at k = 3"),
        ("norm(scale=9**9**9**9)", "undefined or infinite"),
        ("norm(scale=2**9**(9*k))", "out of range"),
        ("gamma(1e300)", "double precision"),
        ("lognorm(30)", "cannot compute the variance"),
        ("pareto(0.001)", "overflow"),
        (stats.norm([1, 2]), "one number"),
        (stats.rv_discrete(name="uniform", values=([0, 1], [0.5, 0.5])), "another name"),
        (42, "not int"),
        (Sampler(lambda rng, k, shape: rng.random(3)), "returned shape"),
        (Sampler(lambda rng, k, shape: np.full(shape, np.nan)), "NaN"),
        (Sampler(lambda rng, k, shape: rng.random(shape), 0, -1), "negative"),
        (Sampler(lambda rng, k, shape: rng.random(shape), 0, 1, 0), "impossibly small"),
    ],
)
def test_bad_summands_are_refused(summands: object, message: str) -> None:
    with pytest.raises(InvalidInput, match=message):
        lyapunov(summands, Settings(sizes=(8,), repetitions=100, jobs=1))


@pytest.mark.parametrize(
    "options",
    [
        {"sizes": ()},
        {"sizes": (0,)},
        {"sizes": (1.5,)},
        {"sizes": (2**20 + 1,)},
        {"sizes": range(1, 100)},
        {"sizes": (10**6,), "repetitions": 10**9},
        {"repetitions": 5},
        {"seed": -1},
        {"jobs": 0},
        {"error_rate": math.nan},
    ],
)
def test_bad_settings_are_refused(options: dict[str, Any]) -> None:
    with pytest.raises(InvalidInput):
        lyapunov(settings=Settings(**options))


def test_sizes_are_sorted_and_distinct() -> None:
    assert Settings(sizes=(16, 1, 16)).sizes == (1, 16)
