"""Compiles typed terms to NumPy closures.

A value's last two axes are its rows and columns, both of length one for a scalar. Each open index has an axis before
those, so a sum over samples is one vectorised operation. Whatever does not depend on a variable is computed once.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.oracle.results import Diagnosis, Obstacle
from verify.terms import Term, rational, stretches, substitute

Array = NDArray[Any]
type Key = tuple[str, int]
"""A symbol's name and its number of axes: the vector x [i] and the scalar x [i, j] share the key ("x", 2)."""
type Values = Mapping[Key, Array]
type Code = Callable[[Values], Array]

_COMPLEX_STEP = 1e-30
_REAL_STEP = 1e-5


def long_sides(term: Term) -> list[str]:
    return [side for side in term.shape or () if side != "1"]


def key_of(symbol: Term) -> Key:
    return symbol.name, len(symbol.args) + len(long_sides(symbol))


def unsupported(what: str) -> Obstacle:
    return Obstacle(Diagnosis.UNSUPPORTED_RULE, f"The rule cannot be run, because it has {what}.")


@dataclass(frozen=True)
class Scope:
    constants: Values
    variables: frozenset[str]
    """The names whose values arrive with each call."""
    origins: Mapping[tuple[Key, int], int] = field(default_factory=dict)
    """The first index along an axis of a symbol, where it is not 1."""
    lengths: Mapping[str, int] = field(default_factory=dict)
    """Of each side of a shape."""
    indices: Mapping[str, Array] = field(default_factory=dict)
    depth: int = 0

    def with_index(self, name: str, values: Array) -> Scope:
        spread = values.reshape(-1, *[1] * (self.depth + 2))
        indices = {**self.indices, name: spread}
        return replace(self, indices=indices, variables=self.variables - {name}, depth=self.depth + 1)


def obstacle_in(term: Term) -> Obstacle | None:
    """For the first part that has no value on data."""
    for part in term.walk():
        if part.op not in _COMPILERS or (part.op == "fn" and part.name not in _FUNCTIONS):
            is_function = part.op in ("fn", "call", "density")
            return unsupported(f"the unknown function {part.name}" if is_function else f"a term of kind {part.op}")
    return None


def compile_term(term: Term, scope: Scope) -> Code:
    """The term must have no `obstacle_in` it."""
    code = _COMPILERS[term.op](term, scope)
    if not term.free.isdisjoint(scope.variables):
        return code
    value = code(scope.constants)
    return lambda _: value


def _apply(function: Callable[..., Array], term: Term, scope: Scope) -> Code:
    parts = [compile_term(arg, scope) for arg in term.args]
    return lambda values: function(*[part(values) for part in parts])


def _direct(function: Callable[..., Array]) -> Callable[[Term, Scope], Code]:
    return lambda term, scope: _apply(function, term, scope)


def _number(term: Term, _: Scope) -> Code:
    value = {"pi": np.pi, "e": np.e, "inf": np.inf}[term.name] if term.op == "const" else float(rational(term) or 0)
    return lambda _: np.full((1, 1), value)


def _symbol(term: Term, scope: Scope) -> Code:
    if term.name in scope.indices and not term.args:
        return lambda _: scope.indices[term.name]
    key = key_of(term)
    positions = [_position(index, scope.origins.get((key, axis), 1), scope) for axis, index in enumerate(term.args)]
    # A vector gets the side that it lacks.
    sides = tuple(np.newaxis if side == "1" else slice(None) for side in term.shape or ("1", "1"))

    def gather(values: Values) -> Array:
        table = values[key] if key in values else scope.constants[key]
        entries: Array = table[(*[position(values) for position in positions], *sides)]
        return entries

    return gather


def _position(index: Term, origin: int, scope: Scope) -> Code:
    code = compile_term(index, scope)

    def position(values: Values) -> Array:
        found: Array = code(values)[..., 0, 0].astype(int) - origin
        if (found < 0).any():
            raise IndexError(index.name)
        return found

    if not index.free.isdisjoint(scope.variables):
        return position
    fixed = position(scope.constants)
    return lambda _: fixed


def _product(term: Term, scope: Scope) -> Code:
    def multiply(left: Array, right: Array) -> Array:
        return left * right if (1, 1) in (left.shape[-2:], right.shape[-2:]) else left @ right

    return _apply(lambda *factors: reduce(multiply, factors), term, scope)


def _power(term: Term, scope: Scope) -> Code:
    base, exponent = term.args[0], rational(term.args[1])
    if exponent is None or exponent.denominator != 1:
        return _apply(operator.pow, term, scope)
    code, whole = compile_term(base, scope), int(exponent)
    if len(long_sides(base)) == 2 and len(set(long_sides(base))) == 1:
        return lambda values: np.linalg.matrix_power(code(values), whole)
    return lambda values: code(values) ** float(whole)


def _absolute(value: Array) -> Array:
    """Like the other functions with corners, written so that an imaginary step passes through."""
    return np.where(value.real < 0, -value, value)


_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "tanh", "sinh", "cosh")},
    "abs": _absolute,
    "sign": lambda value: np.sign(value.real),
    "max": lambda *values: reduce(lambda a, b: np.where(a.real >= b.real, a, b), values),
    "min": lambda *values: reduce(lambda a, b: np.where(a.real <= b.real, a, b), values),
}


def _function(term: Term, scope: Scope) -> Code:
    return _apply(_FUNCTIONS[term.name], term, scope)


def _reduction(term: Term, scope: Scope) -> Code:
    body, index, *limits = term.args
    bounds = [compile_term(limit, scope)(scope.constants) for limit in limits]
    if any(bound.size != 1 for bound in bounds):
        raise unsupported("a sum whose limits vary")
    steps = np.arange(bounds[0].item(), bounds[1].item() + 1, dtype=float)
    code = compile_term(body, scope.with_index(index.name, steps))
    axis = -3 - scope.depth

    def total(values: Values) -> Array:
        terms = code(values)
        if terms.ndim < -axis or terms.shape[axis] != len(steps):
            terms = terms * np.ones((len(steps), *[1] * (-axis - 1)))
        reduced: Array = terms.sum(axis) if term.op == "sum" else terms.prod(axis)
        return reduced

    return total


def _derivative(term: Term, scope: Scope) -> Code:
    """An imaginary step gives a first derivative to full precision. One of higher order takes a real step on top."""
    body, variable = term.args
    key = key_of(variable)
    if key[1] > 1:
        raise unsupported("a derivative by a matrix")
    code = compile_term(body, replace(scope, variables=scope.variables | {variable.name}))
    is_nested = any(part.op == "diff" for part in body.walk())
    entry = _position(variable.args[0], scope.origins.get((key, 0), 1), scope) if variable.args else None

    def slope(values: Values, point: Array, direction: Array) -> Array:
        if not is_nested:
            return np.asarray(code({**values, key: point + 1j * _COMPLEX_STEP * direction}).imag / _COMPLEX_STEP)
        ahead, behind = (code({**values, key: point + sign * _REAL_STEP * direction}) for sign in (1, -1))
        return np.asarray((ahead - behind) / (2 * _REAL_STEP))

    def derivative(values: Values) -> Array:
        point = values[key] if key in values else scope.constants[key]
        slopes = [slope(values, point, unit.reshape(point.shape)) for unit in np.eye(point.size)]
        if entry is not None:
            chosen = entry(values)[..., None, None]
            return np.asarray(sum(value * (chosen == at) for at, value in enumerate(slopes)))
        is_column = body.shape is None and term.shape is not None and term.shape[1] == "1"
        return np.concatenate(slopes, axis=-2 if is_column else -1)

    return derivative


def _let(term: Term, scope: Scope) -> Code:
    """A derivative at a point: move the point by a variable, and differentiate by that at zero."""
    body, target, value = term.args
    if target.args:
        raise unsupported("a definition with indices inside a derivative")
    key = key_of(target)
    offset = Term("sym", target.name + "~", (), target.shape)
    zero = np.zeros([scope.lengths[side] for side in long_sides(target)])

    def moved(part: Term) -> Term:
        if part.op == "diff" and part.args[1].name == target.name:
            return part.with_args([moved(part.args[0]), substitute(part.args[1], {target.name: offset})])
        if part.op == "sym" and part.name == target.name:
            return substitute(part, {target.name: Term("add", "", (value, offset), target.shape)})
        return part.map(moved)

    return compile_term(moved(body), replace(scope, constants={**scope.constants, (offset.name, key[1]): zero}))


def _entry(term: Term, scope: Scope) -> Code:
    array, *indices = term.args
    if len(indices) != 1 or len(long_sides(array)) != 1:
        raise unsupported("an entry of a computed matrix")
    code, origin = compile_term(array, scope), int(stretches(long_sides(array)[0])[0][0])
    position = _position(indices[0], origin, scope)

    def entry(values: Values) -> Array:
        vector = code(values)
        vector = vector.reshape(*vector.shape[:-2], -1, 1)
        is_chosen = np.arange(vector.shape[-2])[:, None] == position(values)[..., None, None]
        return np.asarray((vector * is_chosen).sum(axis=-2, keepdims=True))

    return entry


def _filled(term: Term, scope: Scope) -> Code:
    rows, columns = (1 if side == "1" else scope.lengths[side] for side in term.shape or ("1", "1"))
    return lambda _: np.eye(rows) if term.op == "identity" else np.ones((rows, columns))


def _norm(array: Array, order: Array) -> Array:
    return np.asarray((_absolute(array) ** order).sum(axis=(-2, -1), keepdims=True) ** (1 / order))


def _diagonal(array: Array) -> Array:
    if 1 in array.shape[-2:]:
        return np.asarray(array * np.eye(max(array.shape[-2:])))
    return np.diagonal(array, axis1=-2, axis2=-1)[..., None]


_COMPILERS: dict[str, Callable[[Term, Scope], Code]] = {
    "num": _number,
    "const": _number,
    "sym": _symbol,
    "add": _direct(lambda *terms: reduce(operator.add, terms)),
    "mul": _product,
    "neg": _direct(operator.neg),
    "div": _direct(operator.truediv),
    "pow": _power,
    "fn": _function,
    "sum": _reduction,
    "prod": _reduction,
    "diff": _derivative,
    "let": _let,
    "entry": _entry,
    "transpose": _direct(lambda array: np.swapaxes(array, -2, -1)),
    "hadamard": _direct(operator.mul),
    "trace": _direct(lambda array: _diagonal(array).sum(axis=-2, keepdims=True)),
    "diag": _direct(_diagonal),
    "norm": _direct(_norm),
    "identity": _filled,
    "ones": _filled,
}
