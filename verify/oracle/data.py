"""The user's arrays or DataFrame as checked arrays, and the data sets of the standard fits."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from verify.oracle.compiler import Array
from verify.oracle.problem import Family
from verify.oracle.results import Diagnosis, Obstacle

COEFFICIENTS = (0.7, 1.6, -1.3, 1.1, 0.0, 0.0)
"""Of synthetic data, with the intercept first."""


@dataclass(frozen=True)
class Dataset:
    name: str
    features: Array
    """Without a column for the intercept."""
    response: Array
    columns: list[str]

    @property
    def design(self) -> Array:
        return np.column_stack([np.ones(len(self.response)), self.features])

    def require_finite(self) -> None:
        is_bad = ~np.isfinite(np.column_stack([self.features, self.response]))
        if is_bad.any():
            row, column = np.argwhere(is_bad)[0]
            raise Obstacle(
                Diagnosis.MISSING_VALUES,
                f"NaN or infinity stands in {is_bad.any(axis=1).sum()} of the rows, "
                f"first in row {row} of {[*self.columns, 'the response'][column]}.",
            )


def as_numbers(values: Any, what: str) -> Array:
    try:
        if hasattr(values, "to_numpy"):
            return np.asarray(values.to_numpy(dtype=float, na_value=np.nan))
        return np.asarray(np.ma.filled(np.ma.asarray(values, dtype=float), np.nan))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be numbers: {error}") from None


def read_table(features: Any, response: Any, name: str = "data") -> Dataset:
    """The response may name a column of a DataFrame. A column of ones is taken for the intercept."""
    if isinstance(response, str):
        if response not in getattr(features, "columns", ()):
            raise ValueError(f"the features have no column named {response!r}")
        features, response = features.drop(columns=response), features[response]
    table, target = as_numbers(features, "the features"), as_numbers(response, "the response")
    table = table[:, None] if table.ndim == 1 else table
    target = target[:, 0] if target.shape[1:] == (1,) else target
    if table.ndim != 2 or target.shape != table.shape[:1] or not len(target):
        raise ValueError(f"expected n rows of features and n responses, not shapes {table.shape} and {target.shape}")
    if all(hasattr(part, "iloc") for part in (features, response)) and not features.index.equals(response.index):
        raise ValueError("the features and the response have different indices")
    columns = [str(label) for label in getattr(features, "columns", [f"column {at}" for at in range(table.shape[1])])]
    for at in np.flatnonzero((table == 1).all(axis=0))[:1]:
        table = np.delete(table, at, axis=1)
        del columns[at]
    return Dataset(name, table, target, columns)


def bundled(name: str) -> Dataset:
    data = import_module(f"statsmodels.datasets.{name}").load_pandas()
    return read_table(data.exog, data.endog, name)


def synthetic(family: Family, rows: int = 200, columns: int = 3) -> Dataset:
    """Seeded, with correlated columns of unequal location and scale."""
    rng = np.random.default_rng(0)
    latent = 0.8 * rng.normal(size=(rows, columns)) + 0.6 * rng.normal(size=(rows, 1))
    response = family.draw(rng, COEFFICIENTS[0] + latent @ COEFFICIENTS[1 : columns + 1])
    return read_table(latent * np.geomspace(0.5, 4, columns) + np.arange(columns), response, "synthetic")
