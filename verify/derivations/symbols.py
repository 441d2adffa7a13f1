"""The notation that the derivations share, as SymPy objects."""

from sympy import Expr, Function, IndexedBase, KroneckerDelta, S, Sum, Symbol, symbols

n, d = symbols("n d", integer=True, positive=True)
i, j, l = symbols("i j l", integer=True, positive=True)  # noqa: E741
k = Symbol("k", integer=True, positive=True)
"""Runs over the entries of a whole vector: `x[i, k]` is the i-th input, and `x[i, j]` one entry of it."""

alpha, lam, sigma, tau = symbols("alpha lambda sigma tau", positive=True)
b, z = symbols("b z", real=True)
x, y, theta, w = (IndexedBase(name, real=True) for name in ("x", "y", "theta", "w"))

SAMPLES = (i, 1, n)

TWO_PI = Symbol(r"2 \pi", positive=True)
"""Kept whole, because SymPy would split its root and its logarithm."""


def pick_by_deltas(expression: Expr) -> Expr:
    """Collapse each sum of Kronecker deltas. A free index names one of the entries, so exactly one term is left."""

    def picked(body: Expr, *limits: Expr) -> Expr:
        index = limits[0][0]
        for delta in body.atoms(KroneckerDelta):
            if index in delta.args and len(limits) == 1 and body.xreplace({delta: 0}) == 0:
                return body.subs(index, sum(delta.args) - index)
        return Sum(body, *limits) if body != 0 else S.Zero

    return expression.replace(Sum, picked)


class Notation(Function):  # type: ignore[misc]
    """Shorthand that a line keeps folded, so that it prints as a lecturer would write it."""

    def written_out(self) -> Expr:
        raise NotImplementedError


class Inner(Notation):
    """The inner product of two vectors, each given by its k-th entry."""

    is_real = True

    def written_out(self) -> Expr:
        return Sum(self.args[0] * self.args[1], (k, 1, d))

    def _eval_derivative(self, variable: Expr) -> Expr:
        return pick_by_deltas(Sum((self.args[0] * self.args[1]).diff(variable), (k, 1, d)))


def named(name: str, *arguments: Expr) -> Expr:
    return Function(name, real=True)(*arguments)


class Mean(Function):  # type: ignore[misc]
    """The expectation of a random quantity."""


class Variance(Function):  # type: ignore[misc]
    """The variance of a random quantity."""


class Argmax(Function):  # type: ignore[misc]
    """Takes an objective and its variable."""


class Argmin(Function):  # type: ignore[misc]
    """Takes an objective and its variable."""
