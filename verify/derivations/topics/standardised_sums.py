"""The standardised sums of the three limit theorems have mean 0 and variance 1."""

from sympy import Expr, IndexedBase, Sum, Symbol, sqrt

from verify.derivations.latex import to_latex
from verify.derivations.moves import factorise, pull_constants
from verify.derivations.steps import Draft
from verify.derivations.symbols import Mean, Variance, j, n, sigma

summand = IndexedBase("X", real=True)[j]
TOTAL = Sum(summand, (j, 1, n))


def _affine_rule(moment: Expr) -> Expr:
    """The mean or variance of an affine function of the total, from that of the total."""
    total = Symbol("total", real=True)
    inside = moment.args[0].xreplace({TOTAL: total})
    if isinstance(moment, Mean):
        return inside.xreplace({total: Mean(TOTAL)})
    return inside.diff(total) ** 2 * Variance(TOTAL)


def _termwise(moment: Expr) -> Expr:
    """Means always add. Variances add because the summands are independent."""
    return Sum(moment.func(summand), *TOTAL.limits)


def _standardise(draft: Draft, family: str, mean: Expr, variance: Expr) -> None:
    draft.remark(
        f"Let the random variables ${to_latex(summand)}$ be {family}, "
        f"with mean ${to_latex(mean)}$ and variance ${to_latex(variance)}$."
    )
    draft.remember(Mean(summand), mean)
    draft.remember(Variance(summand), variance)
    for name, words, moment in (
        ("mean-of-sum", "Expectation is linear.", Mean(TOTAL)),
        ("variance-of-sum", "The variances of independent terms add.", Variance(TOTAL)),
    ):
        draft.remember(moment, draft.derive(name, words, moment, _termwise, draft.unfold, pull_constants))
    standardised = Symbol("Z", real=True)
    value = (TOTAL - draft.unfold(Mean(TOTAL))) / sqrt(draft.unfold(Variance(TOTAL)))
    draft.define("standardised-sum", "Define the standardised sum.", standardised, value)
    for name, words, moment in (
        ("mean", "It is centred.", Mean(standardised)),
        ("variance", "A constant factor comes out of a variance squared.", Variance(standardised)),
    ):
        draft.derive(name, words, moment, lambda line: _affine_rule(draft.unfold(line)), draft.unfold)


def lindeberg_levy(draft: Draft) -> None:
    """The standardised sum of Lindeberg and Lévy"""
    _standardise(draft, "independent and identically distributed", Symbol("mu", real=True), sigma**2)


def lyapunov(draft: Draft) -> None:
    """The standardised sum of Lyapunov"""
    means, scales = IndexedBase("mu", real=True), IndexedBase("sigma", positive=True)
    _standardise(draft, "independent", means[j], scales[j] ** 2)


def de_moivre_laplace(draft: Draft) -> None:
    """The standardised sum of De Moivre and Laplace"""
    chance = Symbol("p", positive=True)
    law = {0: 1 - chance, 1: chance}
    mean = sum(value * probability for value, probability in law.items())
    variance = factorise(sum((value - mean) ** 2 * probability for value, probability in law.items()))
    draft.remark(
        "A binomial count is a sum of $n$ trials, each 1 with probability $p$ and otherwise 0, for $0 < p < 1$."
    )
    _standardise(draft, "independent", mean, variance)
