"""A derived rule as a term, so that it runs through the same compiler as a rule from a note."""

from fractions import Fraction

from sympy import Add, Expr, Indexed, Max, Min, Mul, Pow, Rational, Sum, Symbol, exp

from verify.derivations.moves import write_out
from verify.terms import Term, node, num, sym

_OPERATORS = {
    Add: ("add", ""),
    Mul: ("mul", ""),
    Pow: ("pow", ""),
    exp: ("fn", "exp"),
    Max: ("fn", "max"),
    Min: ("fn", "min"),
}


def to_term(expression: Expr) -> Term:
    return _convert(write_out(expression))


def _convert(expression: Expr) -> Term:
    if isinstance(expression, Rational):
        return num(Fraction(expression.p, expression.q))
    if isinstance(expression, Symbol):
        return sym(expression.name)
    if isinstance(expression, Indexed):
        return sym(expression.base.name, *map(_convert, expression.indices))
    if isinstance(expression, Sum):
        total = _convert(expression.function)
        for limits in expression.limits:
            total = node("sum", total, *map(_convert, limits))
        return total
    op, name = _OPERATORS[expression.func]
    return node(op, *map(_convert, expression.args), name=name)
