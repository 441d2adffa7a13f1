"""Ridge and lasso from their priors, and why neither touches the bias."""

from sympy import Abs, Derivative, Expr, Max, Min, Product, Sum, Symbol, collect, exp, log

from verify.derivations.latex import to_latex
from verify.derivations.moves import differentiate, distribute, factorise, log_of_product, root, split_logs, split_sums
from verify.derivations.steps import Draft
from verify.derivations.symbols import SAMPLES, Inner, alpha, b, d, i, j, k, l, lam, named, sigma, tau, w, x, y, z
from verify.derivations.topics.descent import gradient, step_downhill
from verify.derivations.topics.least_squares import gaussian_density

RESIDUAL = y[i] - Inner(w[k], x[i, k]) - b
SQUARED_LOSS = Sum(RESIDUAL**2, SAMPLES) / 2
OBJECTIVE = named("J", w[k], b)
candidate = Symbol("u", real=True)


def _penalty_from_prior(draft: Draft, family: str, density: Expr) -> Expr:
    """The part of minus the log-prior that depends on the weights, in the units of the squared loss."""
    prior = named("P", w[k])
    words = rf"Give the weights $w \in \mathbb{{R}}^d$ independent {family} priors of scale $\tau > 0$."
    draft.define("prior", words, prior, Product(density, (l, 1, d)))
    log_prior = draft.derive(
        "log-prior",
        "Take the logarithm.",
        log(prior),
        lambda line: log_of_product(draft.unfold(line)),
        split_logs,
        split_sums,
    )
    scaled = -(sigma**2) * log_prior.as_independent(Sum, as_Add=True)[1]
    strength, size = scaled.as_independent(Sum, as_Add=False)
    number, strength = strength.as_coeff_Mul()
    draft.remark(
        r"With Gaussian noise of variance $\sigma^2$, the squared loss is $-\sigma^2$ times the log-likelihood, up to "
        rf"a constant. Treat the log-prior alike, and write $\lambda > 0$ for the ratio ${to_latex(strength)}$."
    )
    return number * lam * size


def ridge(draft: Draft) -> None:
    """A Gaussian prior gives weight decay"""
    penalty = _penalty_from_prior(draft, "Gaussian", gaussian_density(w[l], tau))
    words = "For the most probable weights, with a free bias $b$, we minimise"
    draft.define("objective", words, OBJECTIVE, SQUARED_LOSS + penalty)
    gradient(draft, "gradient", "The penalty adds a multiple of each weight to its gradient.", OBJECTIVE, w[j])
    gradient(draft, "bias-gradient", "It adds nothing to that of the bias.", OBJECTIVE, b)
    decayed = draft.update(
        "weight-decay",
        r"A step of size $\alpha > 0$ first shrinks each weight by a constant factor.",
        w[j],
        w[j] - alpha * Derivative(OBJECTIVE, w[j]),
        draft.unfold,
        lambda line: collect(distribute(line), w[j]),
    )
    bias = step_downhill(draft, "bias-update", "The bias does not decay.", OBJECTIVE, b)
    draft.rules["ridge"] = {w[j]: decayed, b: bias}
    words = "To see why the solution is dense, take one weight $u$ whose unpenalised estimate is $z$."
    _minimise_one_weight(
        draft, "shrinkage", words, "f", penalty.replace(Sum, lambda body, _: body).subs(w[l], candidate)
    )
    draft.remark("The estimate is scaled down, and vanishes only if it was zero already.")


def _minimise_one_weight(draft: Draft, name: str, words: str, letter: str, penalty: Expr) -> Expr:
    cost = named(letter, candidate)
    draft.define(f"{name}-cost", words, cost, (candidate - z) ** 2 / 2 + penalty)
    slope = Derivative(cost, candidate)
    value = draft.derive(f"{name}-slope", "Differentiate.", slope, lambda line: differentiate(draft.unfold(line)))
    return draft.derive(
        f"{name}-minimum",
        "Setting this to zero gives",
        candidate,
        lambda unknown: root(value, unknown),
    )


def lasso(draft: Draft) -> None:
    """A Laplace prior gives soft thresholding"""
    penalty = _penalty_from_prior(draft, "Laplace", exp(-Abs(w[l]) / tau) / (2 * tau))
    smooth = named("F", w[k], b)
    words = f"The penalty ${to_latex(penalty)}$ has a corner at zero, so only the squared loss is differentiated."
    draft.define("squared-loss", words, smooth, SQUARED_LOSS)
    slope = gradient(draft, "gradient", "Its gradient in the weights is", smooth, w[j])
    bias_slope = gradient(draft, "bias-gradient", "and in the bias", smooth, b)
    draft.remark(
        r"A gradient step of size $\alpha > 0$ on the squared loss takes a weight to some point $z$. The proximal step "
        r"then picks the $u$ that best trades closeness to $z$ against $\alpha$ times the penalty."
    )
    single = alpha * penalty.replace(Sum, lambda body, _: body)
    above, below = (
        _minimise_one_weight(draft, name, words, letter, single.xreplace({Abs(w[l]): side * candidate}))
        for name, words, letter, side in (
            ("above", "To the right of the corner, we minimise", "f", 1),
            ("below", "To the left of it, we minimise", "h", -1),
        )
    )
    words = "Each counts only on its own side, and otherwise the minimum is the corner. This defines soft thresholding."
    threshold = draft.define("soft-threshold", words, named("S", z), Max(above, 0) + Min(below, 0))
    words = "Small estimates become exactly zero, which is why the solution is sparse."
    draft.derive("sparsity", words, named("S", alpha * lam / 2), draft.recall)
    draft.remark("One iteration is the gradient step, followed by this threshold on every weight but not on the bias.")
    draft.rules["lasso"] = {w[j]: threshold.xreplace({z: w[j] - alpha * slope}), b: b - alpha * bias_slope}


def bias(draft: Draft) -> None:
    """Why the bias goes unpenalised"""
    shift = Symbol("c", real=True)
    objective = SQUARED_LOSS + lam * Sum(w[l] ** 2, (l, 1, d)) / 2
    free, penalised = named("J", b, shift), named("K", b, shift)
    words = (
        r"Moving the zero of the response's scale adds $c$ to every response. That should add $c$ to the bias and "
        r"leave the weights alone. For fixed weights $w \in \mathbb{R}^d$, the ridge objective on the shifted data is"
    )
    shifted = draft.define("shifted", words, free, objective.xreplace({y[i]: y[i] + shift}))
    words = "With the bias shifted too, nothing changes, whatever the weights. So the best weights stay the same."
    draft.derive("invariance", words, _change("J", shift), lambda _: _difference(shifted, shift))
    words = "Now define an objective that penalises the bias too."
    punished = draft.define("penalised", words, penalised, free + lam * b**2 / 2, draft.unfold)
    words = "The same shift now changes it, so the fit would depend on where the scale has its zero."
    draft.derive("no-invariance", words, _change("K", shift), lambda _: _difference(punished, shift), factorise)


def _change(letter: str, shift: Expr) -> Expr:
    return named(letter, b + shift, shift) - named(letter, b, 0)


def _difference(objective: Expr, shift: Expr) -> Expr:
    return objective.xreplace({b: b + shift}) - objective.xreplace({shift: 0})
