"""A parameter as a formula in the index k. The text is read into a tree of allowed operations and never executed."""

import ast
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from simulations.base import Floats, InvalidInput

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.Mod: "%"}
_FUNCTIONS = {"sqrt": "sqrt", "exp": "exp", "log": "log", "ln": "log", "sin": "sin", "cos": "cos"}
_CONSTANTS = {"pi": math.pi, "e": math.e}
_TINY = np.finfo(np.float64).tiny


@dataclass(frozen=True)
class Formula:
    """An operation and its operands. The leaves are `k`, a named constant, or a `number` with its value."""

    operation: str
    operands: tuple[Formula, ...] = ()
    value: float = 0.0

    @property
    def varies(self) -> bool:
        return self.operation == "k" or any(operand.varies for operand in self.operands)


def number(value: float) -> Formula:
    return Formula("number", value=value)


def read_formula(node: ast.expr) -> Formula:
    """Accept numbers, k, pi, e, arithmetic and a few functions, and refuse everything else."""
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return number(float(value))
        case ast.Name(id=name) if name == "k" or name in _CONSTANTS:
            return Formula(name)
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return read_formula(operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Formula("*", (number(-1), read_formula(operand)))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return Formula(_OPERATORS[type(sign)], (read_formula(left), read_formula(right)))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            return Formula(_FUNCTIONS[name], (read_formula(argument),))
    raise InvalidInput(
        f"cannot use {ast.unparse(node)!r} in a parameter: write numbers, k, pi, e, + - * / ** % "
        f"and {', '.join(_FUNCTIONS)}"
    )


@dataclass(frozen=True)
class Wide:
    """Numbers kept twice: as floats, and as sign and logarithm, which go on where a float overflows or underflows."""

    value: Floats
    sign: Floats
    log: Floats

    @classmethod
    def of(cls, value: Floats) -> Wide:
        return cls(value, np.sign(value), np.log(np.abs(value)))

    @property
    def fits(self) -> Any:
        """Where the float alone is right."""
        return np.isfinite(self.value) & ((np.abs(self.value) >= _TINY) | (self.sign == 0))


type SignAndLog = tuple[Floats, Floats]


def _add(left: Wide, right: Wide) -> SignAndLog:
    top = np.maximum(left.log, right.log)
    top = np.where(np.isneginf(top), 0, top)
    total = left.sign * np.exp(left.log - top) + right.sign * np.exp(right.log - top)
    return np.sign(total), top + np.log(np.abs(total))


def _power(base: Wide, exponent: Wide) -> SignAndLog:
    return base.sign**exponent.value, np.where(exponent.value == 0, 0, base.log * exponent.value)


def _logarithm(operand: Wide) -> SignAndLog:
    result = Wide.of(np.where(operand.sign > 0, operand.log, np.nan))
    return result.sign, result.log


# Each operation on floats, and on signs and logarithms where it can leave the range of a float.
_ARITHMETIC: dict[str, tuple[Callable[..., Floats], Callable[..., SignAndLog] | None]] = {
    "+": (operator.add, _add),
    "-": (operator.sub, lambda left, right: _add(left, Wide(-right.value, -right.sign, right.log))),
    "*": (operator.mul, lambda left, right: (left.sign * right.sign, left.log + right.log)),
    "/": (operator.truediv, lambda left, right: (left.sign / right.sign, left.log - right.log)),
    "**": (operator.pow, _power),
    "%": (operator.mod, None),
    "sqrt": (np.sqrt, lambda operand: (np.sqrt(operand.sign), operand.log / 2)),
    "exp": (np.exp, lambda operand: (np.ones_like(operand.value), operand.value)),
    "log": (np.log, _logarithm),
    "sin": (np.sin, None),
    "cos": (np.cos, None),
}


@np.errstate(all="ignore")
def evaluate(formula: Formula, k: Floats) -> Wide:
    """The formula at each k, or one value if it does not depend on k. It is NaN where it is undefined."""
    if formula.operation == "k":
        return Wide.of(k)
    if not formula.operands:
        return Wide.of(np.array([_CONSTANTS.get(formula.operation, formula.value)], dtype=np.float64))
    operands = [evaluate(operand, k) for operand in formula.operands]
    on_floats, on_logs = _ARITHMETIC[formula.operation]
    plain = Wide.of(on_floats(*(operand.value for operand in operands)))
    if on_logs is None:
        return plain
    sign, log = on_logs(*operands)
    trusted = plain.fits & ((plain.value != 0) | (sign == 0) | (formula.operation in ("+", "-")))
    for operand in operands:
        trusted = trusted & operand.fits
    return Wide(
        np.where(trusted, plain.value, sign * np.exp(log)),
        np.where(trusted, plain.sign, sign),
        np.where(trusted, plain.log, log),
    )
