"""Linear regression: from Gaussian noise to the squared loss, its updates and the normal equations."""

from sympy import (
    Derivative,
    Expr,
    IndexedBase,
    Inverse,
    MatMul,
    MatrixSymbol,
    Product,
    S,
    Sum,
    Transpose,
    ZeroMatrix,
    exp,
    log,
    sqrt,
)

from verify.derivations.moves import differentiate, log_of_product, root, split_logs, split_sums
from verify.derivations.steps import Draft
from verify.derivations.symbols import SAMPLES, TWO_PI, Argmax, Argmin, Inner, d, i, j, k, n, named, sigma, theta, x, y
from verify.derivations.topics.descent import gradient, step_downhill

PREDICTION = Inner(theta[k], x[i, k])
LIKELIHOOD, LOG_LIKELIHOOD, LOSS = (named(name, theta[k]) for name in ("L", "ell", "J"))
DESIGN, RESPONSES, COEFFICIENTS = MatrixSymbol("X", n, d), MatrixSymbol("y", n, 1), MatrixSymbol("theta", d, 1)


def gaussian_density(deviation: Expr, scale: Expr) -> Expr:
    return exp(-(deviation**2) / (2 * scale**2)) / (sqrt(TWO_PI) * scale)


def gaussian_log_likelihood(draft: Draft, prediction: Expr, *parameters: Expr) -> Expr:
    """Take the likelihood of a prediction with Gaussian noise to its logarithm."""
    noise = IndexedBase("epsilon", real=True)[i]
    residual = root(prediction + noise - y[i], noise)
    likelihood = named("L", *parameters)
    words = "The samples are independent, so the likelihood is the product of the densities of their noise."
    draft.define("likelihood", words, likelihood, Product(gaussian_density(residual, sigma), SAMPLES))
    return draft.define(
        "log-likelihood",
        "Its logarithm turns the product into a sum.",
        named("ell", *parameters),
        log(likelihood),
        lambda line: log_of_product(draft.unfold(line)),
        split_logs,
        split_sums,
    )


def least_squares(draft: Draft) -> None:
    """From Gaussian noise to least squares"""
    draft.remark(
        r"There are $n$ samples with inputs $x^{(i)} \in \mathbb{R}^d$, and parameters $\theta \in \mathbb{R}^d$. "
        r"Each response $y^{(i)}$ is $\theta^\top x^{(i)}$ plus Gaussian noise of mean zero and variance $\sigma^2$."
    )
    log_likelihood = gaussian_log_likelihood(draft, PREDICTION, theta[k])
    varying = log_likelihood.as_independent(Sum, as_Add=True)[1]
    words = r"Only one term depends on $\theta$. Multiplied by $-\sigma^2$, it defines the loss."
    loss = draft.define("loss", words, LOSS, -(sigma**2) * varying)
    same_optimiser(draft)
    gradient(draft, "gradient", r"We minimise $J(\theta)$. The chain rule gives its gradient.", LOSS, theta[j])
    words = r"Batch gradient descent, with step size $\alpha > 0$, moves every entry downhill at once."
    draft.rules["ols"] = {theta[j]: step_downhill(draft, "batch-update", words, LOSS, theta[j])}
    _stochastic_update(draft, loss)


def same_optimiser(draft: Draft) -> None:
    """The logarithm is increasing, and the loss is a decreasing function of it."""
    draft.derive(
        "same-optimiser",
        "The logarithm is increasing, and the loss falls as the logarithm rises, so all three have one optimiser.",
        Argmax(LIKELIHOOD, theta[k]),
        lambda line: line.xreplace({LIKELIHOOD: log(LIKELIHOOD)}),
        lambda line: _optimum_of_loss(draft)(LOSS, line.args[1]),
    )


def _optimum_of_loss(draft: Draft) -> type[Expr]:
    slopes = [split_sums(draft.unfold(objective).diff(theta[j])) for objective in (LOG_LIKELIHOOD, LOSS)]
    return Argmin if (slopes[0] / slopes[1]).cancel().is_negative else Argmax


def _stochastic_update(draft: Draft, loss: Expr) -> None:
    single = named("C", theta[k])
    words = "Stochastic gradient descent takes one sample at a time. We minimise its share of the loss."
    draft.define("sample-loss", words, single, loss.replace(Sum, lambda body, _: body))
    gradient(draft, "sample-gradient", "Its gradient is one term of the sum above.", single, theta[j])
    value = step_downhill(draft, "stochastic-update", "The stochastic update follows.", single, theta[j])
    draft.rules["stochastic"] = {theta[j]: value}


def normal_equations(draft: Draft) -> None:
    """The normal equations"""
    draft.remark(
        r"Stack the inputs as the rows of $X \in \mathbb{R}^{n \times d}$ and the responses in $y \in \mathbb{R}^n$, "
        r"with $\theta \in \mathbb{R}^d$."
    )
    residual = RESPONSES - DESIGN * COEFFICIENTS
    solve_quadratic(draft, MatMul(S.Half, Transpose(residual), residual))


def solve_quadratic(draft: Draft, loss: Expr, symmetric: Expr | None = None) -> None:
    """Minimise a quadratic function of the coefficients, in matrix form."""

    def expanded(line: Expr) -> Expr:
        line = line.doit().expand().doit()
        return line if symmetric is None else line.xreplace({symmetric.T: symmetric}).doit()

    objective = named("J", theta[k])
    draft.define("matrix-loss", "We minimise the loss, which multiplies out as follows.", objective, loss, expanded)
    slope = draft.derive(
        "matrix-gradient",
        "Differentiate term by term.",
        Derivative(objective, COEFFICIENTS),
        lambda line: expanded(differentiate(draft.unfold(line))),
    )
    right = -slope.xreplace({COEFFICIENTS: ZeroMatrix(d, 1)}).doit()
    left = (slope + right).doit()
    draft.state("normal-equations", "Setting the gradient to zero gives the normal equations.", left, right)
    estimate = MatrixSymbol(r"\hat{\theta}", d, 1)
    matrix = MatMul(*left.args[:-1])
    words = "Where the columns are linearly independent, define the estimate by"
    draft.define("solution", words, estimate, MatMul(Inverse(matrix), *right.doit().args))
    draft.derive(
        "solution-check",
        "The gradient does vanish there.",
        slope.xreplace({COEFFICIENTS: estimate}),
        lambda line: expanded(draft.unfold(line)),
    )
