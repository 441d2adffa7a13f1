"""Terms written in Python's syntax, so that these tests do not depend on how LaTeX is read.

A, B, C, S, Q and D are n×n, X is n×d, u and v have n entries, and w and z have d. M and N are 2×2.
Any operator of the term language can be called by name; x[i] is a subscript and A.T a transpose.
"""

import ast
from collections.abc import Callable
from fractions import Fraction
from functools import partial

import pytest

from verify.checks.proof import goals
from verify.checks.proof.algebra import Exhausted, Undecided
from verify.checks.proof.functions import FUNCTIONS
from verify.meaning.kinds import COLUMN, MATRIX
from verify.meaning.setting import Setting, Trait
from verify.meaning.shapes import typed
from verify.terms import Term, minus, node, num, sym

SHAPES = {
    **{(name, 0): ("n", "n") for name in "ABCSQD"},
    **{(name, 0): ("2", "2") for name in "MN"},
    **{(name, 0): ("n", "1") for name in "uv"},
    **{(name, 0): ("d", "1") for name in "wz"},
    ("X", 0): ("n", "d"),
    ("r", 1): ("d", "1"),
}
KINDS = {key: COLUMN if shape[1] == "1" else MATRIX for key, shape in SHAPES.items()}
_SIGNS = {ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ARITHMETIC = {ast.Add: "add", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_NAMES = {"pi": Term("const", "pi"), "e": Term("const", "e"), "oo": Term("const", "inf"), "I": Term("identity")}


def _untyped(tree: ast.expr) -> Term:
    match tree:
        case ast.Constant(int(value) | float(value)):
            return num(Fraction(str(value)))
        case ast.Name(name):
            return _NAMES.get(name, sym(name))
        case ast.UnaryOp(_, operand):
            return node("neg", _untyped(operand))
        case ast.BinOp(left, ast.Sub(), right):
            return minus(_untyped(left), _untyped(right))
        case ast.BinOp(left, sign, right):
            op, first = _ARITHMETIC[type(sign)], _untyped(left)
            return node(op, *(first.args if op == first.op == "mul" else [first]), _untyped(right))
        case ast.Compare(left, [relation], [right]):
            return node("rel", _untyped(left), _untyped(right), name=_SIGNS[type(relation)])
        case ast.Attribute(inner):
            return node("transpose", _untyped(inner))
        case ast.Tuple(items) | ast.List(items):
            return node("tuple", *map(_untyped, items))
        case ast.Subscript(ast.Name(name), index):
            return sym(name, *map(_untyped, index.elts if isinstance(index, ast.Tuple) else [index]))
        case ast.Call(ast.Name(name), arguments, keywords):
            args = list(map(_untyped, arguments))
            if name in FUNCTIONS or name in ("log", "sqrt"):
                return node("fn", *args, name=name)
            if name in ("f", "g"):
                return node("call", *args, name=name)
            label = str(ast.literal_eval(keywords[0].value)) if keywords else ""
            return node("expect" if name == "E" else name, *args, name=label)
    raise ValueError(ast.dump(tree))


def read(*texts: str) -> list[Term]:
    return typed([_untyped(ast.parse(text, mode="eval").body) for text in texts], KINDS, SHAPES)


def situation(text: str) -> tuple[list[Term], Setting]:
    """Terms, a bar, then "positive a b", "range i 1 n", "moments Y[k] m s" or constraints, parted by semicolons."""
    claims, _, notes = text.partition("|")
    traits: dict[str, frozenset[Trait]] = dict.fromkeys("nd", frozenset({Trait.SIZE}))
    ranges, moments, constraints = {}, {}, []
    for note in filter(None, map(str.strip, notes.split(";"))):
        word, *rest = note.split()
        if word.upper() in Trait.__members__:
            traits |= {name: traits.get(name, frozenset()) | {Trait[word.upper()]} for name in rest}
        elif word == "range":
            lower, upper = read(*rest[1:])
            ranges[rest[0]] = lower, upper
        elif word == "moments":
            pattern, mean, variance = read(*rest)
            moments[pattern.name] = pattern, mean, variance
        else:
            constraints += read(note)
    return read(*map(str.strip, claims.split(";"))), Setting(traits, ranges, moments, tuple(constraints))


@pytest.fixture(scope="session", name="situation")
def situation_reader() -> Callable[[str], tuple[list[Term], Setting]]:
    return situation


def is_proved(text: str) -> bool:
    """Like `prove`, but a fault in the prover is not hidden."""
    (relation,), setting = situation(text)
    try:
        return goals.attempt(partial(goals.holds, relation), [relation], setting)
    except Undecided, Exhausted:
        return False


@pytest.fixture(scope="session")
def proves() -> Callable[[str], bool]:
    return is_proved
