"""NumPy's operations on arrays that are given entry by entry, so that every term they produce is a scalar."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from verify.terms import ONE, TWO, Term, add, div, fn, mul, neg, node, power, sym

type Axes = tuple[str, ...]
"""The name of the size along each axis, or "1" for an axis that only broadcasts."""


class NotUnderstood(Exception):
    """The argument names what lies outside the subset."""


class Mismatch(Exception):
    """The shapes that were tried do not fit the code."""


@dataclass(frozen=True)
class Tensor:
    axes: Axes
    entry: Callable[..., Term]
    """From one index for each axis."""


def scalar(term: Term) -> Tensor:
    return Tensor((), lambda: term)


def elementwise(operation: Callable[..., Term], *operands: Tensor) -> Tensor:
    axes = []
    for back in range(max(len(operand.axes) for operand in operands), 0, -1):
        sizes = {operand.axes[-back] for operand in operands if len(operand.axes) >= back} - {"1"}
        if len(sizes) > 1:
            raise Mismatch
        axes.append(sizes.pop() if sizes else "1")

    def entry(*indices: Term) -> Term:
        return operation(*[operand.entry(*indices[len(indices) - len(operand.axes) :]) for operand in operands])

    return Tensor(tuple(axes), entry)


def _summed(size: str, summand: Callable[[Term], Term]) -> Term:
    # A name that no code can use stands in until the summand shows which names are taken.
    stand_in = sym(f"#{id(summand)}")
    body = summand(stand_in)
    taken = {part.name for part in body.walk()}
    index = sym(next(name for at in count() if (name := f"k_{at}") not in taken))
    return node("sum", _renamed(body, stand_in, index), index, ONE, sym(size))


def _renamed(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else term.map(lambda arg: _renamed(arg, old, new)) if old.name in term.free else term


def total(array: Tensor, axis: int | None = None) -> Tensor:
    if not array.axes or "1" in array.axes or (axis is not None and not -len(array.axes) <= axis < len(array.axes)):
        raise Mismatch
    if axis is None:
        return total(array, 0) if len(array.axes) == 1 else total(total(array, 0))
    at = axis % len(array.axes)
    return Tensor(
        array.axes[:at] + array.axes[at + 1 :],
        lambda *rest: _summed(array.axes[at], lambda index: array.entry(*rest[:at], index, *rest[at:])),
    )


def size(array: Tensor, axis: int | None = None) -> Tensor:
    if not array.axes or "1" in array.axes or (axis is not None and not -len(array.axes) <= axis < len(array.axes)):
        raise Mismatch
    return scalar(mul(*map(sym, array.axes if axis is None else [array.axes[axis]])))


def mean(array: Tensor, axis: int | None = None) -> Tensor:
    return elementwise(div, total(array, axis), size(array, axis))


def dot(left: Tensor, right: Tensor) -> Tensor:
    if not left.axes or not right.axes or left.axes[-1] != right.axes[0] or right.axes[0] == "1":
        raise Mismatch
    kept = len(left.axes) - 1

    def entry(*rest: Term) -> Term:
        return _summed(right.axes[0], lambda at: mul(left.entry(*rest[:kept], at), right.entry(at, *rest[kept:])))

    return Tensor(left.axes[:-1] + right.axes[1:], entry)


def transpose(array: Tensor) -> Tensor:
    return Tensor(array.axes[::-1], lambda *indices: array.entry(*indices[::-1]))


def column(array: Tensor) -> Tensor:
    if len(array.axes) != 1:
        raise Mismatch
    return Tensor((*array.axes, "1"), lambda index, _: array.entry(index))


def raised(base: Term, exponent: Term) -> Term:
    """The square of a norm is its sum of squares."""
    is_norm = base.op == "fn" and base.name == "sqrt" and base.args[0].op == "sum"
    return base.args[0] if is_norm and exponent == TWO else power(base, exponent)


def _norm(array: Tensor, order: Tensor | None = None) -> Tensor:
    if len(array.axes) != 1:
        raise Mismatch
    if order is None or (not order.axes and order.entry() == TWO):
        return FUNCTIONS["sqrt"](total(FUNCTIONS["square"](array)))
    if not order.axes and order.entry() == ONE:
        return total(FUNCTIONS["abs"](array))
    raise NotUnderstood("a norm of this order")


def _vector(array: Tensor) -> Tensor:
    """Rows and columns are all read as one-dimensional, so reshaping one changes nothing."""
    if len(array.axes) > 1:
        raise Mismatch
    return array


def _unary(operation: Callable[[Term], Term]) -> Callable[[Tensor], Tensor]:
    return lambda array: elementwise(operation, array)


def _binary(operation: Callable[[Term, Term], Term]) -> Callable[[Tensor, Tensor], Tensor]:
    return lambda left, right: elementwise(operation, left, right)


def _named(name: str) -> Callable[[Tensor], Tensor]:
    return _unary(lambda term: fn(name, term))


FUNCTIONS: dict[str, Callable[..., Tensor]] = {
    **{name: _named(name) for name in ("exp", "log", "sqrt", "tanh", "sin", "cos", "abs", "sign")},
    **dict.fromkeys(("ravel", "flatten", "squeeze", "item", "float"), _vector),
    **dict.fromkeys(("asarray", "array", "copy"), lambda array: array),
    "square": _unary(lambda term: power(term, TWO)),
    "log1p": _unary(lambda term: fn("log", add(ONE, term))),
    "expit": _unary(lambda term: div(ONE, add(ONE, fn("exp", neg(term))))),
    "logaddexp": _binary(lambda left, right: fn("log", add(fn("exp", left), fn("exp", right)))),
    "multiply": _binary(mul),
    "divide": _binary(div),
    "power": _binary(raised),
    "dot": dot,
    "matmul": dot,
    "transpose": transpose,
    "norm": _norm,
    "len": lambda array: size(array, 0),
}
"""By the name of a NumPy function or method, each taking arrays alone."""

REDUCTIONS = {"sum": total, "mean": mean, "average": mean, "size": size}
"""These also take an axis."""
