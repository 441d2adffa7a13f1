"""The public functions: what each one decides, and that none raises, hangs or depends on the process."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from verify.checks.proof import prove, prove_constant, prove_positive_multiple
from verify.meaning.setting import Setting
from verify.terms import ONE, Term, add, fn, mul, node, num, sym

Situation = Callable[[str], tuple[list[Term], Setting]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(x - m)**2 - x**2 + 2*m*x", True),
        ("exp(-(x - m)**2)/exp(2*m*x - x**2)", True),
        ("(x*y + y)/(x + 1)", True),
        ("log(density([x], [y])) - log(density([y], [x])*density([x], []))", True),
        ("sum(exp(x[i]), i, 1, n)/sum(exp(x[i] + c), i, 1, n)", True),
        ("(x - m)**2 - x**2", False),
        ("indicator(x > 0)", False),
        ("x[1] - x[2]", False),
        ("density([y], [x])", False),
        ("density([y], [], name='p_x')", False),
        ("E(Y**3) | random Y; moments Y x s", False),
        ("x**2 | binary x", False),
    ],
)
def test_constant_in_x(text: str, expected: bool, situation: Situation) -> None:
    (term,), setting = situation(text)
    assert prove_constant(term, frozenset({"x"}), setting) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2*a*(x - y); x - y | positive a", True),
        ("a/n*X.T*(v - X*w); -diff(norm(X*w - v, 2)**2, w) | positive a", True),
        ("x/(1 + a); x*sqrt(a) | positive a", True),
        ("a*(y - 1/(1+exp(-x))); diff(y*x - log(1+exp(x)), x) | positive a", True),
        ("a*(y - x); x - y | positive a", False),
        ("a*x; x", False),
        ("a[i]*x; x | positive a", False),
        ("(1 - a)*x; x | positive a", False),
        ("0*x; x", False),
        ("2*x + y; x + y", False),
        ("matrix(x, 2*y, name=1); matrix(x, y, name=1)", False),
    ],
)
def test_positive_multiple(text: str, expected: bool, situation: Situation) -> None:
    (term, other), setting = situation(text)
    assert prove_positive_multiple(term, other, setting) is expected


@pytest.mark.parametrize(
    "text",
    [
        "(a+b+c+x)**1000 == (x+c+b+a)**999*(a+b+c+x)",
        "9**9**9**9 == 9*9**(9**9**9 - 1)",
        "sum(1/k, k, 1, 10**12) == 28",
        "prod(k, k, 1, 10**12) == factorial(10**12)",
        "binom(10**9, 10**8) == 1",
        "1/(x**4000 - 1) == 1",
        "sum(sum(sum(sum(sum(sum(x[i, j, k, l, p, q], i, 1, 9), j, 1, 9), k, 1, 9), l, 1, 9), p, 1, 9), q, 1, 9) == 0",
        "((A + B + C)**6)**6 == A",
        "exp(10**1000*log(2)) == 1",
        "sum(x[i], i, 1, n)**4000 == E(sum(x[i], i, 1, n)**4000) | random x",
    ],
)
def test_gives_up_on_huge_work(text: str, situation: Situation) -> None:
    (relation,), setting = situation(text)
    assert not prove(relation, setting)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("abs(x) == x", "positive x"),
        ("x*y == 2*y", "x == 2"),
        ("E(Y) == m | random Y", "moments Y m s"),
        ("sum(indicator(i == j), i, 1, n) == 1", "range j 1 n"),
    ],
)
def test_an_answer_is_not_reused_under_another_setting(claim: str, given: str, situation: Situation) -> None:
    supposed = f"{claim}{';' if '|' in claim else '|'} {given}"
    questions = map(situation, [claim, supposed, claim])
    assert [prove(relation, setting) for (relation,), setting in questions] == [False, True, False]


def test_gives_up_on_deep_and_shared_terms() -> None:
    deep = squares = add(sym("x"), num(3))
    for _ in range(2000):
        deep = fn("exp", deep)
    for _ in range(50):
        squares = mul(squares, squares)
    assert not any(prove(node("rel", term, ONE, name="="), Setting()) for term in (deep, squares))


@pytest.mark.parametrize(
    "term",
    [node("mystery", ONE), node("div", ONE), node("fn", name="log"), node("trace", ONE), Term("num", "one")],
)
def test_ill_formed_term_is_not_proved(term: Term) -> None:
    assert not prove(node("rel", term, term, name="="), Setting())


_COUNT_STEPS = """
from functools import partial
from conftest import situation
from test_true_steps import STEPS
from verify.checks.proof import goals
for step in STEPS[::ORDER]:
    (relation,), setting = situation(step)
    def counted(scope, rules):
        result = goals.holds(relation, scope, rules)
        print(step, scope.a.steps)
        return result
    goals.attempt(counted, [relation], setting)
    print(step, goals.holds_in_words(relation, setting))
"""


def test_work_depends_on_neither_hash_seed_nor_earlier_proofs() -> None:
    def steps_left(seed: int, order: int) -> list[str]:
        environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
        command = [sys.executable, "-c", _COUNT_STEPS.replace("ORDER", str(order))]
        return sorted(
            subprocess.check_output(command, cwd=Path(__file__).parent, env=environment, text=True).split("\n")
        )

    assert steps_left(1, 1) == steps_left(2, -1)
