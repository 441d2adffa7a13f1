"""Matrix algebra without indices: what it settles alone, and that it agrees with the entries."""

import random
from collections.abc import Callable

import numpy as np
import pytest

from verify.checks.proof import goals, prove
from verify.meaning.setting import Setting
from verify.terms import Term

Situation = Callable[[str], tuple[list[Term], Setting]]

TRUE = """
(A*B).T == B.T*A.T
(A*B)**-1 == B**-1*A**-1
A**-1*A*v == v
(A**-1*A).T == I
(S**-1).T == S**-1 | symmetric S
(v - X*w).T*(v - X*w) == v.T*v - 2*w.T*X.T*v + w.T*X.T*X*w
norm(v - X*w, 2)**2 == v.T*v - 2*v.T*X*w + norm(X*w, 2)**2
X.T*(v - X*(X.T*X)**-1*X.T*v) == 0
(X.T*X + l*I)**-1*X.T*X == I - l*(X.T*X + l*I)**-1
((A + B)**-1)**-1 == A + B
(c*X.T*X)**-1 == (X.T*X)**-1/c
u*u.T*v == (v.T*u)*u
trace(A*u*v.T) == v.T*A*u
trace(A*B*A**-1) == trace(B.T)
trace(X*(X.T*X)**-1*X.T) == d
det(c*A*B**-1) == c**n*det(A)/det(B.T)
S**(-1/2)*S*S**(-1/2) == I | definite S
A*A**-1*exp(B).T == exp(B).T
"""
FALSE = """
exp(u.T)*exp(u) == exp(u).T*exp(v)
exp(u)*exp(u.T)*v == exp(u.T)*exp(u)*v
A*A**-1*exp(B).T == exp(B)
A*A**-1*B.T == B
(A - A)**-1*v == (A - A)**-1*v
(c*X.T*X + I)**-1*X.T*X == (I - (c*X.T*X + I)**-1)*c
(A*A)**(1/2) == A
det(X.T*X) == det(X*X.T)
(A + 1)*v == A*v + v
prod(u.T*v, n, 1, 2) == (u.T*v)**2
limit(trace(t*(t*A + t*B)**-1), t, 0) == 0
limit(t*u.T*(t*A + t*B)**-1*v, t, 0) == 0
prod(r[i].T*w, i, 1, n) == (r[i].T*w)**n
"""


@pytest.mark.parametrize("step", TRUE.strip().splitlines())
def test_settles(step: str, situation: Situation) -> None:
    (relation,), setting = situation(step)
    assert goals.holds_in_words(relation, setting)


@pytest.mark.parametrize("step", FALSE.strip().splitlines())
def test_does_not_settle(step: str, situation: Situation) -> None:
    (relation,), setting = situation(step)
    assert not goals.holds_in_words(relation, setting)


def test_gives_up_on_huge_coefficients(situation: Situation) -> None:
    (matrix,), setting = situation("2*A")
    for _ in range(12):
        matrix = Term("pow", "", (matrix, Term("num", "6")), matrix.shape)
    assert not prove(Term("rel", "=", (matrix, situation("A")[0][0])), setting)


LEAVES = ["A", "B", "S", "A.T", "(u*v.T + B)", "(X*X.T + S)"]
FORMS = ["({}*{})", "({}*{})", "({} + {})", "({} + c*{})", "({}).T", "({})**-1", "({})**-1"]
ENDS = ["{}", "trace({})", "det({})", "u.T*{}*v", "{}*u", "v.T*{}*X"]


def _text(chance: random.Random, depth: int, leaves: list[str]) -> str:
    if not depth or chance.random() < 0.2:
        return chance.choice(leaves)
    return chance.choice(FORMS).format(*(_text(chance, depth - 1, leaves) for _ in range(2)))


def _value(term: Term, world: dict[str, np.ndarray]) -> np.ndarray:
    args = [_value(arg, world) for arg in term.args]
    match term.op:
        case "sym":
            return world[term.name]
        case "num":
            return np.array([[float(term.name)]])
        case "mul":
            result = args[0]
            for arg in args[1:]:
                result = result * arg if 1 in (result.size, arg.size) else result @ arg
            return result
        case "pow":
            return np.linalg.inv(args[0])
        case "det" | "trace":
            return np.array([[np.linalg.det(args[0]) if term.op == "det" else np.trace(args[0])]])
    return np.asarray(args[0].T if term.op == "transpose" else -args[0] if term.op == "neg" else sum(args))


def test_random_pairs_are_settled_only_if_they_agree(situation: Situation) -> None:
    chance, numbers = random.Random(0), np.random.default_rng(0)
    sizes = {"A": (3, 3), "B": (3, 3), "S": (3, 3), "X": (3, 2), "u": (3, 1), "v": (3, 1), "c": (1, 1)}
    world = {name: numbers.normal(size=size) for name, size in sizes.items()}
    world["S"] = world["S"] + world["S"].T
    settled = 0
    for _ in range(1500):
        end, leaves = chance.choice(ENDS), chance.sample(LEAVES, chance.choice([1, 1, 2]))
        left, right = (end.format(_text(chance, chance.choice([1, 2, 3]), leaves)) for _ in range(2))
        (relation,), setting = situation(f"{left} == {right} | symmetric S")
        if left != right and goals.holds_in_words(relation, setting):
            settled += 1
            assert np.allclose(*(_value(side, world) for side in relation.args)), (left, right)
    assert settled > 20
