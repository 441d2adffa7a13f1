"""Why a step against the gradient lowers a function, and how long it may be."""

from sympy import Derivative, Dummy, Expr, Order, Symbol, expand, solve, symbols

from verify.derivations.latex import to_latex
from verify.derivations.moves import factorise
from verify.derivations.steps import Draft
from verify.derivations.symbols import alpha, named

point, shift, centre = symbols("theta h c", real=True)
curvature = Symbol("a", positive=True)


def _first_order(value: Expr, small: Expr) -> Expr:
    """Taylor's formula in a small quantity, to first order."""
    slope = value.diff(small).subs(small, 0).doit()
    return value.subs(small, 0) + small * slope + Order(small**2)


def taylor(draft: Draft) -> None:
    """From Taylor's formula to the gradient step"""
    height = named("f", point)
    slope = Derivative(height, point)
    words = r"Let $f$ be a smooth function. Expand it to first order about $\theta$, for a small move $h$."
    draft.derive("expansion", words, named("f", point + shift), lambda line: _first_order(line, shift))
    words = (
        r"Move against the slope, by a small multiple $\alpha > 0$ of it. The first-order change is minus a square, "
        "so a short enough step lowers the function wherever the slope is not zero."
    )
    steepness = Dummy(real=True)
    draft.derive(
        "descent",
        words,
        named("f", point - alpha * slope),
        lambda line: _first_order(line.xreplace({slope: steepness}), alpha).xreplace({steepness: slope}),
    )
    draft.remark(
        "In several dimensions the same holds along each line, and the square is that of the gradient's length."
    )


def _with_slope(draft: Draft, line: Expr) -> Expr:
    return line.replace(Derivative, lambda body, variable: factorise(draft.unfold(body).diff(variable)))


def step_size(draft: Draft) -> None:
    """The step sizes that converge on a quadratic"""
    bowl, moved = named("J", point), named("T", point)
    words = "Take a quadratic with curvature $a > 0$ and its minimum at $c$."
    draft.define("quadratic", words, bowl, curvature * (point - centre) ** 2 / 2)
    words = r"One gradient step of size $\alpha > 0$ takes $\theta$ to"
    step = point - alpha * Derivative(bowl, point)
    draft.define("step", words, moved, step, lambda line: _with_slope(draft, line))
    words = "Each step multiplies the error by one fixed factor."
    error = draft.derive("error", words, moved - centre, lambda line: factorise(draft.unfold(line)))
    ratio = expand(factorise(error / (point - centre)))
    words = "The error shrinks exactly when the square of that factor is below one, that is, when this is positive:"
    margin = draft.derive("contraction", words, 1 - ratio**2, factorise)
    (longest,), (best,) = solve(margin, alpha), solve(ratio, alpha)
    words = (
        f"So the iteration converges for step sizes below ${to_latex(longest)}$ and diverges above it. "
        "At that size the error only changes its sign."
    )

    def evaluated(line: Expr) -> Expr:
        return expand(_with_slope(draft, line))

    draft.derive("longest-step", words, step.subs(alpha, longest) - centre, evaluated)
    words = f"The step size ${to_latex(best)}$ lands on the minimum at once."
    draft.derive("best-step", words, step.subs(alpha, best), evaluated)
    draft.remark(
        "In several dimensions this holds along each eigenvector of the Hessian; the largest eigenvalue decides."
    )
