"""A model on data, as statsmodels sees it: its loss, its estimate, and what can keep it from having one."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import linprog, root
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit, Poisson
from statsmodels.regression.linear_model import OLS

from verify.oracle.compiler import Array
from verify.oracle.results import Diagnosis, Obstacle

_COLLINEAR = 1e-11
"""The smallest singular value of the normalised columns that still counts as independence."""
_SURE_LOG_ODDS = 10
"""Under separation, Newton's method takes some log-odds far past this."""


@dataclass(frozen=True)
class Family:
    name: str
    model: Any
    draw: Callable[[np.random.Generator, Array], Array]
    """Responses for given values of the linear predictor."""


LINEAR = Family("ols", OLS, lambda rng, predictor: 2 * predictor + rng.normal(size=len(predictor)))
LOGIT = Family("logit", Logit, lambda rng, predictor: 1.0 * (rng.random(len(predictor)) < expit(predictor / 2)))
POISSON = Family("poisson", Poisson, lambda rng, predictor: 1.0 * rng.poisson(np.exp(predictor / 4)))


@dataclass(frozen=True)
class Problem:
    """Minimise the family's loss plus `ridge` θ²/2 plus `lasso` |θ|, with a strength for each coefficient.

    The loss is half the weighted sum of squares, or minus the log-likelihood.
    """

    family: Family
    design: Array
    response: Array
    weights: Array
    ridge: Array
    lasso: Array

    @classmethod
    def plain(cls, family: Family, design: Array, response: Array) -> Problem:
        return cls(family, design, response, np.ones(len(response)), *np.zeros((2, design.shape[1])))

    @property
    def name(self) -> str:
        base = "wls" if np.ptp(self.weights) > 0 else self.family.name
        penalties = [name for name, strength in (("ridge", self.ridge), ("lasso", self.lasso)) if strength.any()]
        return "-".join(penalties if base == "ols" and penalties else [base, *penalties])

    @cached_property
    def model(self) -> Any:
        if self.family is not LINEAR:
            return self.family.model(self.response, self.design, check_rank=False)
        scale = np.sqrt(self.weights)
        # Its ridge is wrong with fewer rows than columns. Rows of zeros cure that, and leave the loss as it is.
        rows = (0, max(0, self.design.shape[1] - len(scale)))
        design = np.pad(scale[:, None] * self.design, (rows, (0, 0)))
        return OLS(np.pad(scale * self.response, rows), design, hasconst=False)

    def score(self, theta: Array) -> Array:
        """Minus the gradient of the loss and the ridge penalty."""
        score = self.model.score(theta, scale=1.0) if self.family is LINEAR else self.model.score(theta)
        return np.asarray(score - self.ridge * theta)

    def loss(self, theta: Array) -> float:
        if self.family is LINEAR:
            loss = self.weights @ (self.response - self.design @ theta) ** 2 / 2
        else:
            loss = -self.model.loglike(theta)
        return float(loss + self.ridge @ theta**2 / 2 + self.lasso @ abs(theta))

    def violations(self, theta: Array) -> Array:
        """By how much each coefficient misses its optimality condition."""
        score = self.score(theta)
        slack = np.where(theta == 0, self.lasso, 0)
        return np.asarray(np.maximum(abs(score - self.lasso * np.sign(theta)) - slack, 0))

    def error(self, theta: Array) -> float:
        """statsmodels' lasso can stop short of the optimum, so there the optimality conditions decide."""
        if self.lasso.any():
            return float(self.violations(theta).max() / self.lasso.max())
        return float(abs(theta - self.estimate).max() / (abs(self.estimate).max() or 1))

    def is_optimal_to_rounding(self, theta: Array) -> bool:
        size = self.weights * (abs(self.response) + abs(self.design) @ abs(theta))
        return bool((self.violations(theta) <= 1e-10 * (size @ abs(self.design))).all())

    @cached_property
    def standard_errors(self) -> Array:
        return np.asarray(self._fit_unpenalised().bse)

    @cached_property
    def estimate(self) -> Array:
        with warnings.catch_warnings():
            # Its warnings about separation and convergence are unreliable, so `require_a_solution` decides.
            warnings.simplefilter("ignore")
            try:
                return np.asarray(self._estimate())
            except np.linalg.LinAlgError:
                return np.full(self.design.shape[1], np.nan)

    @property
    def optimum(self) -> Array:
        """The estimate, refined for a lasso by solving the optimality conditions of its nonzero coefficients."""
        if not self.lasso.any():
            return self.estimate
        active = self.estimate != 0
        pull = (self.score(self.estimate) - self.lasso * np.sign(self.estimate))[active]
        columns = self.model.exog[:, active]
        optimum = self.estimate.copy()
        optimum[active] += np.linalg.lstsq(columns.T @ columns, pull)[0]
        return optimum

    def _estimate(self) -> Any:
        penalty, count = self.ridge + self.lasso, len(self.model.endog)
        if not penalty.any():
            return self._fit_unpenalised().params
        if self.lasso.any() and (self.ridge.any() or self.family is not LINEAR):
            raise Obstacle(Diagnosis.UNKNOWN_MODEL, "An L1 penalty has an oracle only on its own, with least squares.")
        if self.family is LINEAR:
            # statsmodels divides the squared loss by the number of samples.
            return self.model.fit_regularized(alpha=penalty / count, L1_wt=float(self.lasso.any())).params

        def hessian(theta: Array) -> Any:
            return self.model.hessian(theta) - np.diag(self.ridge)

        return root(self.score, np.zeros(len(penalty)), jac=hessian, tol=1e-14).x

    def _fit_unpenalised(self) -> Any:
        if self.family is LINEAR:
            return self.model.fit(method="qr")
        return self.model.fit(method="newton", tol=1e-12, maxiter=60, disp=False, ridge_factor=0, skip_hessian=True)

    def require_a_solution(self, columns: list[str]) -> None:
        """Raise an `Obstacle` where the data determine no single finite estimate."""
        is_free = self.ridge + self.lasso == 0
        if is_free.any():
            names = [name for name, free in zip(columns, is_free, strict=True) if free]
            _require_independence(np.sqrt(self.weights)[:, None] * self.design[:, is_free], names)
        if self.family is LOGIT and is_free.all() and self._may_be_separated() and self._is_separated():
            raise Obstacle(
                Diagnosis.PERFECT_SEPARATION,
                "A plane separates the two classes, so the likelihood has no maximum and no rule can reach one.",
            )
        if not np.isfinite(self.estimate).all() or not np.isfinite(self.loss(self.estimate)):
            raise Obstacle(
                Diagnosis.ILL_CONDITIONED, "Rounding keeps statsmodels from finding an estimate on these data."
            )

    def _may_be_separated(self) -> bool:
        return not abs(self.design @ self.estimate).max() < _SURE_LOG_ODDS

    def _is_separated(self) -> bool:
        """Whether some direction puts no sample on the wrong side and at least one on the right side."""
        margins = (2 * self.response - 1)[:, None] * np.linalg.qr(self.design).Q * np.sqrt(len(self.response))
        best = linprog(-margins.sum(axis=0), A_ub=-margins, b_ub=np.zeros(len(margins)), bounds=(-1, 1))
        return bool(best.success and -best.fun > 1e-3)


def _require_independence(design: Array, columns: list[str]) -> None:
    counted = int(design.any(axis=1).sum())
    if counted < len(columns):
        message = f"There are {len(columns)} coefficients but only {counted} rows count, so the columns are collinear."
        raise Obstacle(Diagnosis.COLLINEAR_COLUMNS, message)
    sizes = abs(design).max(axis=0)
    _, singular, directions = np.linalg.svd(design / np.where(sizes > 0, sizes, 1), full_matrices=False)
    if singular[-1] <= _COLLINEAR * singular[0]:
        involved = ", ".join(name for name, share in zip(columns, directions[-1], strict=True) if abs(share) > 1e-6)
        message = f"These columns are collinear, so the data do not determine their coefficients: {involved}."
        raise Obstacle(Diagnosis.COLLINEAR_COLUMNS, message)
