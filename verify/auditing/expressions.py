"""SymPy expressions -> the LaTeX and the assumptions that say the same to the engine."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sympy

# The engine reads meaning into names: σ is positive, e is Euler's number, T transposes. These suit their kind.
_LETTERS = {"number": "abcuvwxzqrs", "count": "nmijkl", "matrix": "ABCUVWMKR"}
_SIGNS = {"positive": "> 0", "negative": "< 0", "nonnegative": r"\ge 0", "nonpositive": r"\le 0"}


class Translation(NamedTuple):
    formulas: list[str]
    facts: list[str]
    """What the symbols' own assumptions state."""
    legend: list[str]
    """Which letter stands for each symbol that had to be renamed."""


def translate(items: Sequence[object]) -> Translation:
    """LaTeX among the items passes through, and then symbols keep their names so that it can refer to them."""
    expressions = [_expression(item) for item in items if not isinstance(item, str)]
    symbols = sorted({atom for each in expressions for atom in each.atoms(sympy.Symbol, sympy.MatrixSymbol)}, key=str)
    keep_names = len(expressions) < len(items)
    names = {symbol: sympy.latex(symbol) for symbol in symbols} if keep_names else _neutral_names(symbols)
    formulas = [item if isinstance(item, str) else _latex(_expression(item), names) for item in items]
    legend = [f"{name} stands for {symbol}" for symbol, name in names.items() if name != sympy.latex(symbol)]
    return Translation(formulas, [fact for symbol in symbols for fact in _facts(symbol, names[symbol])], legend)


def _expression(item: object) -> Any:
    if isinstance(item, bool):
        raise TypeError("got a bool: `==` compares SymPy expressions by form, so write assert_holds(left, right)")
    if isinstance(item, int | float):
        return sympy.Number(item)
    if not isinstance(item, sympy.Basic | sympy.MatrixBase):
        raise TypeError(f"expected LaTeX or a SymPy expression, not {type(item).__name__}")
    return item


def _neutral_names(symbols: Sequence[Any]) -> dict[Any, str]:
    names: dict[Any, str] = {}
    for symbol in sorted(symbols, key=lambda symbol: symbol.name not in [*_letters(symbol)]):
        choices = [symbol.name] if symbol.name in [*_letters(symbol)] else []
        choices += [*_letters(symbol), f"{_letters(symbol)[0]}_{{{len(names)}}}"]
        names[symbol] = next(name for name in choices if name not in names.values())
    return names


def _letters(symbol: Any) -> str:
    return _LETTERS["matrix" if symbol.is_Matrix else "count" if _is_count(symbol) else "number"]


def _is_count(symbol: Any) -> bool:
    return bool(symbol.is_integer and symbol.is_positive)


def _latex(expression: Any, names: dict[Any, str]) -> str:
    if expression in (sympy.true, sympy.false):  # SymPy has settled the relation already.
        return "1 = 1" if expression else "1 = 0"
    # The dot keeps x(y + 1) from reading as a call.
    return str(sympy.latex(expression, symbol_names=names, mul_symbol="dot", inv_trig_style="full"))


def _facts(symbol: Any, name: str) -> Iterator[str]:
    if symbol.is_Matrix:
        yield rf"{name} \in \mathbb{{R}}^{{{sympy.latex(symbol.rows)} \times {sympy.latex(symbol.cols)}}}"
        return
    if _is_count(symbol):
        yield rf"{name} \in \mathbb{{N}}"
    yield from [f"{name} {relation}" for sign, relation in _SIGNS.items() if getattr(symbol, f"is_{sign}")][:1]
