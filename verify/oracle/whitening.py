"""Coordinates in which gradient descent converges quickly, and the way back to the user's units."""

from dataclasses import dataclass

import numpy as np

from verify.oracle.compiler import Array
from verify.oracle.problem import Problem


@dataclass(frozen=True)
class Coordinates:
    features: Array
    penalty: Array
    """The strength on each new coefficient that equals the penalty in the original units."""
    centre: Array
    basis: Array

    def to_theta(self, point: Array) -> Array:
        slopes = self.basis @ point[1:]
        return np.concatenate([[point[0] - self.centre @ slopes], slopes])

    def from_theta(self, theta: Array) -> Array:
        return np.concatenate([[theta[0] + self.centre @ theta[1:]], np.linalg.solve(self.basis, theta[1:])])


def whiten(problem: Problem) -> Coordinates:
    """The design's first column is the intercept, which carries no penalty."""
    shares = problem.weights / problem.weights.sum()
    centre = shares @ problem.design[:, 1:]
    centred = problem.design[:, 1:] - centre
    if problem.lasso.any():
        # Mixing columns would not keep an L1 penalty, so these are only standardised.
        scales = np.sqrt(shares @ centred**2)
        scales[np.ptp(problem.design[:, 1:], axis=0) == 0] = 1
        return Coordinates(centred / scales, problem.lasso[1:] / scales, centre, np.diag(1 / scales))
    # Whiten the data and the penalty together, then rotate so that the penalty is again one strength per coefficient.
    penalty_rows = np.diag(np.sqrt(problem.ridge[1:] / problem.weights.sum()))
    orthonormal, triangle = np.linalg.qr(np.vstack([np.sqrt(shares)[:, None] * centred, penalty_rows]))
    _, singular, rotation = np.linalg.svd(orthonormal[len(centred) :])
    basis = np.linalg.solve(triangle, rotation.T)
    return Coordinates(centred @ basis, singular**2 * problem.weights.sum(), centre, basis)
