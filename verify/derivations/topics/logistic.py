"""Logistic regression: the sigmoid, and from Bernoulli labels to cross-entropy."""

from functools import cache

from sympy import Derivative, Dummy, Expr, Product, cancel, exp, log

from verify.derivations.moves import differentiate, factorise, log_of_product, root, split_logs, write_out
from verify.derivations.steps import Draft
from verify.derivations.symbols import SAMPLES, Notation, alpha, i, j, theta, y, z
from verify.derivations.topics.descent import gradient, step_downhill
from verify.derivations.topics.least_squares import LIKELIHOOD, LOG_LIKELIHOOD, LOSS, PREDICTION, same_optimiser


class Sigmoid(Notation):
    letter = "g"
    is_positive = True

    def written_out(self) -> Expr:
        return 1 / (1 + exp(-self.args[0]))

    def fdiff(self, argindex: int = 1) -> Expr:
        return _slope().subs(z, self.args[0])


def in_sigmoids(expression: Expr) -> Expr:
    """Eliminate the exponential of z in favour of the sigmoid."""
    decay, value = Dummy(positive=True), Dummy(positive=True)
    inverse = root(Sigmoid(z).written_out().subs(exp(-z), decay) - value, decay)
    return factorise(cancel(expression.subs(z, -log(decay)).subs(decay, inverse))).subs(value, Sigmoid(z))


@cache
def _slope() -> Expr:
    return in_sigmoids(Sigmoid(z).written_out().diff(z))


def define_sigmoid(draft: Draft) -> None:
    draft.define("sigmoid", "The sigmoid turns any number into a probability.", Sigmoid(z), Sigmoid(z).written_out())


def sigmoid(draft: Draft) -> None:
    """The sigmoid's derivative"""
    define_sigmoid(draft)
    words = "Differentiate, then write the result with the sigmoid itself."
    draft.derive("derivative", words, Derivative(Sigmoid(z), z), write_out, differentiate, in_sigmoids)
    words = "The product rule gives the second derivative."
    draft.derive("second-derivative", words, Derivative(Sigmoid(z), z, 2), _in_steps, factorise)
    draft.derive("symmetry", "Negating the argument gives the complement.", Sigmoid(-z), write_out, in_sigmoids)
    odds = Sigmoid(z) / (1 - Sigmoid(z))
    draft.derive("log-odds", "The argument is the log-odds.", log(odds), lambda line: write_out(line).simplify())


def _in_steps(derivative: Expr) -> Expr:
    return derivative.expr.diff(z).diff(z)


def bernoulli_probability() -> Expr:
    chance = Sigmoid(PREDICTION)
    return chance ** y[i] * (1 - chance) ** (1 - y[i])


def logistic(draft: Draft) -> None:
    """From Bernoulli labels to cross-entropy"""
    define_sigmoid(draft)
    words = (
        r"Each label $y^{(i)}$ is 0 or 1, and is 1 with probability $g(\theta^\top x^{(i)})$. "
        "The samples are independent, so the likelihood is a product."
    )
    draft.define("likelihood", words, LIKELIHOOD, Product(bernoulli_probability(), SAMPLES))
    draft.define(
        "log-likelihood",
        "Its logarithm turns the product into a sum.",
        LOG_LIKELIHOOD,
        log(LIKELIHOOD),
        lambda line: log_of_product(draft.unfold(line)),
        split_logs,
    )
    draft.define("cross-entropy", "The cross-entropy loss is its negative.", LOSS, -LOG_LIKELIHOOD, draft.unfold)
    same_optimiser(draft)
    words = r"We minimise $J(\theta)$. In the chain rule, the sigmoid's derivative cancels both denominators."
    gradient(draft, "gradient", words, LOSS, theta[j])
    words = r"Gradient descent, with step size $\alpha > 0$, goes down the loss."
    draft.rules["logit"] = {theta[j]: step_downhill(draft, "descent-update", words, LOSS, theta[j])}
    words = r"We may instead maximise $\ell(\theta)$, whose gradient has the other sign."
    gradient(draft, "likelihood-gradient", words, LOG_LIKELIHOOD, theta[j])
    uphill = theta[j] + alpha * Derivative(LOG_LIKELIHOOD, theta[j])
    value = draft.update("ascent-update", "Gradient ascent on it takes the same step.", theta[j], uphill, draft.unfold)
    draft.rules["logit-ascent"] = {theta[j]: value}
