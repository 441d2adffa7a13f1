"""The derived update rules against statsmodels, and the diagnoses for data that allow no comparison."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from verify.derivations import symbols, work_out
from verify.oracle import Diagnosis, Fit, Outcome, derived, fit, fit_standard
from verify.oracle.compiler import Array


@pytest.fixture(scope="module")
def standard() -> dict[tuple[str, str], Fit]:
    return {(each.name, each.dataset): each for each in fit_standard()}


def sample(rows: int = 80, columns: int = 3, seed: int = 0) -> tuple[Array, Array, Array]:
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(rows, columns))
    signal = 0.5 + features @ rng.uniform(-1, 1, columns)
    return features, signal + rng.normal(size=rows), 1.0 * (signal + rng.logistic(size=rows) > 0)


FEATURES, RESPONSE, LABELS = sample()


def test_every_standard_fit_agrees(standard: dict[tuple[str, str], Fit]) -> None:
    assert {name for name, _ in standard} == set(derived.MODELS)
    assert {each.verdict for each in standard.values()} == {Outcome.AGREES}
    assert max(each.max_error or 0 for each in standard.values() if each.name != "stochastic") <= 1e-8


def test_longley_matches_the_values_that_nist_certifies(standard: dict[tuple[str, str], Fit]) -> None:
    assert standard["ols", "longley"].theta[:2] == pytest.approx([-3482258.63459582, 15.0618722713733], rel=1e-9)


def test_the_lasso_is_sparse_and_ridge_is_dense(standard: dict[tuple[str, str], Fit]) -> None:
    assert 0 in standard["lasso", "stackloss"].theta
    assert 0 not in standard["ridge", "stackloss"].theta


@pytest.mark.parametrize("seed", range(3))
def test_the_stochastic_rule_ends_within_a_fraction_of_a_standard_error(seed: int) -> None:
    features, response, _ = sample(seed=seed)
    reference = sm.OLS(response, sm.add_constant(features)).fit()
    assert (abs(fit(features, response, "stochastic").theta - reference.params) < 0.25 * reference.bse).all()


def test_the_ridge_penalty_is_in_the_original_units_and_spares_the_intercept() -> None:
    features = FEATURES * [1, 100, 0.01] + 5
    design = sm.add_constant(features)
    expected = np.linalg.solve(design.T @ design + np.diag([0, 7, 7, 7]), design.T @ RESPONSE)
    assert fit(features, RESPONSE, "ridge", penalty=7).theta == pytest.approx(expected, rel=1e-8)


def test_the_lasso_on_orthonormal_columns_is_soft_thresholding() -> None:
    features = np.linalg.qr(FEATURES - FEATURES.mean(axis=0)).Q
    free = features.T @ RESPONSE
    penalty = np.median(abs(free)) * 0.99
    expected = np.sign(free) * np.maximum(abs(free) - penalty, 0)
    assert fit(features, RESPONSE, "lasso", penalty=penalty).theta[1:] == pytest.approx(expected, abs=1e-10)


def test_a_query_point_gives_gaussian_weights() -> None:
    weights = np.exp(-((FEATURES - 0.5) ** 2).sum(axis=1) / (2 * 1.5**2))
    expected = sm.WLS(RESPONSE, sm.add_constant(FEATURES), weights).fit().params
    assert fit(FEATURES, RESPONSE, "wls", query=[0.5] * 3, bandwidth=1.5).theta == pytest.approx(expected, rel=1e-9)


def test_a_dataframe_with_or_without_a_constant_gives_the_same_fit_as_arrays() -> None:
    frame = pd.DataFrame(FEATURES, columns=["a", "b", "c"]).assign(price=RESPONSE)
    expected = pytest.approx(fit(FEATURES.tolist(), RESPONSE).theta)
    assert fit(frame, "price").theta == expected
    assert fit(sm.add_constant(frame), "price").theta == expected


WITH_NAN = np.where(np.arange(80)[:, None] == 7, np.nan, FEATURES)
WITH_COPY = np.column_stack([FEATURES, FEATURES[:, 0] - FEATURES[:, 1]])
TIED = np.array([-2.0, -1, 0, 0, 1, 2])
OBSTACLES: dict[str, tuple[Diagnosis, Any, Any, str, dict[str, Any]]] = {
    "NaN feature": (Diagnosis.MISSING_VALUES, WITH_NAN, RESPONSE, "ols", {}),
    "NaN label": (Diagnosis.MISSING_VALUES, FEATURES, WITH_NAN[:, 0], "logit", {}),
    "pandas' NA": (Diagnosis.MISSING_VALUES, pd.DataFrame(WITH_NAN).astype("Float64"), RESPONSE, "ridge", {}),
    "dependent column": (Diagnosis.COLLINEAR_COLUMNS, WITH_COPY, RESPONSE, "ols", {}),
    "constant column": (Diagnosis.COLLINEAR_COLUMNS, FEATURES * [1, 1, 0] + 3, LABELS, "logit", {}),
    "too few rows": (Diagnosis.COLLINEAR_COLUMNS, FEATURES[:3], RESPONSE[:3], "ols", {}),
    "query far away": (Diagnosis.COLLINEAR_COLUMNS, FEATURES, RESPONSE, "wls", {"query": [1e3] * 3}),
    "separation": (Diagnosis.PERFECT_SEPARATION, FEATURES, FEATURES[:, 0] > 0.2, "logit", {}),
    "separation with ties": (Diagnosis.PERFECT_SEPARATION, TIED, [0, 0, 0, 1, 1, 1], "logit", {}),
    "one class": (Diagnosis.PERFECT_SEPARATION, FEATURES, np.ones(80), "logit-ascent", {}),
    "long step": (Diagnosis.STEP_TOO_LARGE, FEATURES, RESPONSE, "ols", {"rate": 1}),
    "step at the edge": (Diagnosis.STEP_TOO_LARGE, FEATURES, RESPONSE, "ols", {"rate": 2 / 80}),
    "long logistic step": (Diagnosis.STEP_TOO_LARGE, FEATURES, LABELS, "logit", {"rate": 1}),
    "long lasso step": (Diagnosis.STEP_TOO_LARGE, FEATURES, RESPONSE, "lasso", {"rate": 1}),
    "long stochastic step": (Diagnosis.STEP_TOO_LARGE, FEATURES, RESPONSE, "stochastic", {"rate": 5}),
    "tiny step": (Diagnosis.SLOW_CONVERGENCE, FEATURES, RESPONSE, "ols", {"rate": 1e-20}),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_an_obstacle_is_named_and_neither_passes_nor_blames_the_rule(name: str) -> None:
    diagnosis, features, response, model, options = OBSTACLES[name]
    result = fit(features, response, model, **options)
    assert (result.verdict, result.diagnosis) == (Outcome.UNCHECKED, diagnosis)


def test_collinear_columns_are_named() -> None:
    assert fit(pd.DataFrame(WITH_COPY, columns=[*"abcd"]), RESPONSE).message.endswith(": a, b, d.")


@pytest.mark.parametrize("model", ["ridge", "lasso"])
def test_a_penalty_makes_collinear_columns_well_posed(model: str) -> None:
    assert fit(WITH_COPY, RESPONSE, model, penalty=3).verdict is Outcome.AGREES
    assert fit(WITH_COPY[:3], RESPONSE[:3], model, penalty=0.1).verdict is Outcome.AGREES


@pytest.mark.parametrize("gap", [1e-5, 1e-7, 1e-9, 1e-10])
def test_nearly_collinear_columns_never_blame_the_rule(gap: float) -> None:
    features = np.column_stack([FEATURES[:, 0], FEATURES[:, 0] + gap * FEATURES[:, 1]])
    assert not fit(features, RESPONSE).verdict.blames_the_rule
    assert not fit(features, LABELS, "logit").verdict.blames_the_rule


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ((FEATURES, RESPONSE[:-1]), {}),
        (([], []), {}),
        (([["a"]], [1]), {}),
        ((FEATURES, "price"), {}),
        ((FEATURES, RESPONSE, "svm"), {}),
        ((FEATURES, RESPONSE, "logit"), {}),
        ((FEATURES, RESPONSE, "wls"), {}),
        ((FEATURES, RESPONSE, "wls"), {"weights": RESPONSE}),
        ((FEATURES, RESPONSE, "ridge"), {"penalty": -1}),
        ((FEATURES, RESPONSE), {"penalty": 1}),
        ((FEATURES, RESPONSE), {"rate": 0}),
    ],
)
def test_malformed_input_raises_a_one_line_error(arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match=r"\A[^\n]+\Z"):
        fit(*arguments, **options)


@pytest.mark.parametrize("model", derived.MODELS)
def test_a_slightly_wrong_derived_rule_is_caught(model: str, monkeypatch: pytest.MonkeyPatch) -> None:
    derivation = work_out(derived.MODELS[model].derivation)
    response = symbols.y[symbols.i]
    rule = {
        target: value.xreplace({response: response * 1001 / 1000}) for target, value in derivation.rules[model].items()
    }
    monkeypatch.setattr(derived, "work_out", lambda _: replace(derivation, rules={model: rule}))
    options = {"query": [0, 0, 0]} if model == "wls" else {}
    assert fit(FEATURES, LABELS, model, **options).verdict is Outcome.DISAGREES


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    model=st.sampled_from(["ols", "logit", "wls", "ridge", "lasso"]),
    rows=st.integers(15, 120),
    scales=st.lists(st.floats(0.01, 100), min_size=1, max_size=5),
    correlation=st.floats(0, 0.95),
    offset=st.floats(-10, 10),
    penalty=st.floats(0.1, 50),
    seed=st.integers(0, 1000),
)
def test_well_posed_designs_agree(
    model: str, rows: int, scales: list[float], correlation: float, offset: float, penalty: float, seed: int
) -> None:
    features, response, labels = sample(rows, len(scales), seed)
    features = ((1 - correlation) * features + correlation * features[:, :1] + offset) * scales
    weights = np.random.default_rng(seed).uniform(0.01, 1, rows)
    options = {"wls": {"weights": weights}, "ridge": {"penalty": penalty}, "lasso": {"penalty": penalty}}.get(model, {})
    result = fit(features, labels if model == "logit" else response, model, **options)
    assume(result.diagnosis is not Diagnosis.PERFECT_SEPARATION)
    assert result.verdict is Outcome.AGREES, result.message
