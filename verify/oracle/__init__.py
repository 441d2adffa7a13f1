"""Update rules run on data, beside statsmodels."""

from typing import Any

from verify.oracle.results import Diagnosis, Fit, Outcome
lazy from verify.documents import read_document
lazy from verify.driver import update_rules
lazy from verify.oracle.data import read_table
lazy from verify.oracle.derived import fit_model
lazy from verify.oracle.standard import standard_fits
lazy from verify.oracle.written import fit_rules

__all__ = ["Diagnosis", "Fit", "Outcome", "fit", "fit_note", "fit_standard"]


def fit(features: Any, response: Any, model: str = "ols", *, rate: float | None = None, **options: Any) -> Fit:
    """Run a derived update rule on your own data, and hold the result against statsmodels.

    `features` is an array or a DataFrame, and `response` an array or the name of one of its columns. `model` is ols,
    stochastic, logit, logit-ascent, wls (with `weights`, or `query` and `bandwidth`), ridge or lasso (with `penalty`).
    An intercept is always fitted. Malformed input raises `ValueError`.
    """
    return fit_model(model, read_table(features, response), rate, **options)


def fit_standard() -> list[Fit]:
    """Run every derived rule on seeded synthetic data and on statsmodels' bundled data sets."""
    return standard_fits()


def fit_note(path: str) -> list[Fit]:
    """Run each update rule of a note as it is written. Raises `UnreadableFile`."""
    document = read_document(str(path))
    if not (rules := update_rules(document)):
        return []
    return fit_rules(rules, document.path)
