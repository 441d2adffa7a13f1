"""The p-norms, and the count of nonzero entries that the 1-norm stands in for."""

from sympy import Abs, Eq, Expr, Piecewise, Rational, Sum, Symbol

from verify.derivations.moves import sign_line
from verify.derivations.steps import Draft
from verify.derivations.symbols import d, l, named, w


def norms(draft: Draft) -> None:
    """The p-norms"""
    order = Symbol("p", positive=True)
    words = r"For $w \in \mathbb{R}^d$ and $p \ge 1$, define the norm of order $p$ by"
    draft.define("p-norm", words, named("N", order), Sum(Abs(w[l]) ** order, (l, 1, d)) ** (1 / order))
    draft.derive("one-norm", "The lasso penalises the norm of order one.", named("N", 1), draft.recall)
    draft.derive("two-norm", "Ridge penalises the square of the norm of order two.", named("N", 2) ** 2, draft.recall)


def envelope(draft: Draft) -> None:
    """L0 is not convex, and L1 is its convex envelope"""
    entry, share = Symbol("u", real=True), Symbol("t", positive=True)
    words = "The L0 penalty counts the nonzero entries: it adds up this function of each."
    draft.define("count", words, named("c", entry), Piecewise((0, Eq(entry, 0)), (1, True)))

    def chord(end: int, weight: Expr) -> Expr:
        return (1 - weight) * named("c", 0) + weight * named("c", end)

    half = Rational(1, 2)
    words = "A convex function never rises above a chord, but the count does."
    draft.derive("not-convex", words, named("c", half) - chord(1, half), draft.recall, then=sign_line)
    words = (
        "A convex function that stays below the count also stays below its chords. "
        "At the point $t$ between zero and one, the chord has the height"
    )
    draft.derive("right-chord", words, chord(1, share), draft.recall)
    draft.derive("left-chord", "At the point $-t$ it has the same height.", chord(-1, share), draft.recall)
    draft.remark(
        r"Both heights are the absolute value of the point. That is itself convex, and at most the count between "
        "minus one and one, so it is the largest such function. The count and the unit box both split by entries, so "
        "the envelopes add up: on that box, the convex envelope of L0 is L1."
    )
