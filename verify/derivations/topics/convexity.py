"""Both losses are convex; squared error on a sigmoid is not."""

from sympy import Derivative, Dummy, Expr, IndexedBase, Sum, log

from verify.derivations.moves import (
    differentiate,
    factorise,
    in_summands,
    over_entries,
    pull_constants,
    sign_line,
    split_logs,
    sum_entries,
    write_out,
)
from verify.derivations.steps import Draft, Line
from verify.derivations.symbols import SAMPLES, i, j, l, named, theta, y, z
from verify.derivations.topics.least_squares import LOSS, PREDICTION
from verify.derivations.topics.logistic import Sigmoid, bernoulli_probability, define_sigmoid

direction = IndexedBase("v", real=True)


def _curvature(draft: Draft, loss: Expr) -> None:
    draft.define("loss", r"For $\theta \in \mathbb{R}^d$, the loss is", LOSS, loss)

    def hessian_entry(line: Expr) -> Expr:
        value = draft.unfold(line.expr)
        for variable in line.variables:
            value = pull_constants(in_summands(factorise)(value.diff(variable)))
        return value

    entry = Derivative(LOSS, theta[j], theta[l])
    hessian = draft.derive("hessian", "Differentiate twice for the entries of its Hessian.", entry, hessian_entry)
    draft.derive(
        "sum-of-squares",
        r"Along any direction $v \in \mathbb{R}^d$, the Hessian's quadratic form is a sum of squares.",
        over_entries(over_entries(direction[j] * direction[l] * hessian, l), j),
        _sum_entries_first,
        then=_sign,
    )
    draft.remark(
        "So the loss is convex along every line. If some point were lower than a local minimum, the loss would fall "
        "all along the start of the segment towards it, which cannot be. Every local minimum is therefore global."
    )


def _sum_entries_first(form: Expr) -> Expr:
    body = form.function.replace(Sum, lambda summand, _: summand)
    return Sum(sum_entries(sum_entries(body, l), j), SAMPLES)


def _sign(value: Expr) -> Line:
    # A sigmoid is a ratio of positive odds, which shows SymPy that it lies between 0 and 1.
    odds = Dummy(positive=True)
    return sign_line(in_summands(factorise)(value.replace(Sigmoid, lambda _: odds / (1 + odds))))


def convex_least_squares(draft: Draft) -> None:
    """The squared loss is convex"""
    _curvature(draft, Sum((y[i] - PREDICTION) ** 2, SAMPLES) / 2)


def convex_cross_entropy(draft: Draft) -> None:
    """Cross-entropy is convex"""
    define_sigmoid(draft)
    _curvature(draft, -Sum(split_logs(log(bernoulli_probability())), SAMPLES))


def squared_sigmoid(draft: Draft) -> None:
    """Squared error on a sigmoid is not convex"""
    define_sigmoid(draft)
    loss, bend = named("f", z), named("c", z)
    words = "One sample is enough. With input 1 and label 0, the squared error of the parameter $z$ is"
    draft.define("loss", words, loss, Sigmoid(z) ** 2 / 2)

    def differentiated(line: Expr) -> Expr:
        return factorise(differentiate(draft.unfold(line)))

    draft.derive("slope", "Its slope is", Derivative(loss, z), differentiated)
    words = "Define its curvature, whose last factor changes sign."
    draft.define("curvature", words, bend, Derivative(loss, z, 2), differentiated)
    words = "A convex function has no negative curvature, but this one has."
    draft.derive("counterexample", words, named("c", log(3)), draft.recall, write_out, then=sign_line)
