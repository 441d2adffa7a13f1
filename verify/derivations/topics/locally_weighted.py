"""Locally weighted regression: the kernel, its bandwidth, and the weighted fit."""

from sympy import Derivative, Expr, Limit, MatMul, MatrixSymbol, S, Sum, Symbol, Transpose, exp, oo

from verify.derivations.moves import differentiate, sign_line
from verify.derivations.steps import Draft
from verify.derivations.symbols import SAMPLES, i, j, n, named, tau, theta, w, y
from verify.derivations.topics.descent import gradient, step_downhill
from verify.derivations.topics.least_squares import COEFFICIENTS, DESIGN, LOSS, PREDICTION, RESPONSES, solve_quadratic

DISTANCE = Symbol("r", positive=True)
KERNEL = exp(-(DISTANCE**2) / (2 * tau**2))


def locally_weighted(draft: Draft) -> None:
    """Locally weighted regression"""
    weight = named("K", DISTANCE, tau)
    words = r"A sample at distance $r > 0$ from the query point gets this weight, for a bandwidth $\tau > 0$."
    draft.define("kernel", words, weight, KERNEL)

    def limit(line: Expr) -> Expr:
        return draft.unfold(line).doit()

    for name, words, variable, point in (
        ("near", "A sample at the query point counts in full.", DISTANCE, 0),
        ("far", "A distant sample does not count.", DISTANCE, oo),
        ("wide", "A very wide kernel counts all samples alike, which is ordinary least squares.", tau, oo),
        ("narrow", "A very narrow kernel ignores every sample away from the query point.", tau, 0),
    ):
        draft.derive(name, words, Limit(weight, variable, point), limit)
    words = "The bandwidth is the distance at which the weight has fallen to about six tenths."
    draft.derive("bandwidth", words, named("K", tau, tau), lambda _: KERNEL.subs(DISTANCE, tau))
    for name, words, variable in (
        ("falls-with-distance", "The weight falls with the distance.", DISTANCE),
        ("grows-with-bandwidth", "It grows with the bandwidth.", tau),
    ):
        slope = Derivative(weight, variable)
        draft.derive(name, words, slope, lambda line: differentiate(draft.unfold(line)), then=sign_line)
    words = r"Write $w^{(i)}$ for the weight of a sample, which does not depend on $\theta$. We minimise"
    draft.define("loss", words, LOSS, Sum(w[i] * (y[i] - PREDICTION) ** 2, SAMPLES) / 2)
    gradient(draft, "gradient", "Each sample's share of the gradient carries its weight.", LOSS, theta[j])
    words = r"Gradient descent has step size $\alpha > 0$."
    draft.rules["wls"] = {theta[j]: step_downhill(draft, "update", words, LOSS, theta[j])}


def weighted_normal_equations(draft: Draft) -> None:
    """The weighted normal equations"""
    draft.remark(
        r"Take $X \in \mathbb{R}^{n \times d}$, $y \in \mathbb{R}^n$ and $\theta \in \mathbb{R}^d$. "
        r"The weights stand on the diagonal of $W \in \mathbb{R}^{n \times n}$, so $W$ is symmetric."
    )
    weights = MatrixSymbol("W", n, n)
    residual = RESPONSES - DESIGN * COEFFICIENTS
    solve_quadratic(draft, MatMul(S.Half, Transpose(residual), weights, residual), symmetric=weights)
