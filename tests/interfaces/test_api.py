from collections.abc import Callable
from pathlib import Path

import pytest
import sympy

import verify

x, y, sigma, e, total = sympy.symbols("x y sigma e total")
rate = sympy.Symbol("rate", positive=True)
k, n = sympy.symbols("k n", integer=True, positive=True)
A, B = sympy.MatrixSymbol("A", n, n), sympy.MatrixSymbol("B", n, n)


def test_every_public_name_loads_and_stays_itself() -> None:
    assert all(callable(getattr(verify, name)) for name in verify.__all__ * 2)


def test_check_gives_the_worst_verdict_of_a_chain() -> None:
    result = verify.check("2(a + b) = 2a + 2b = 2a + b")
    assert [claim.verdict.confirmed for claim in result.claims] == [True, False]
    assert (result.verdict, bool(result)) == ("refuted", False)
    assert "counterexample" in str(result)


@pytest.mark.parametrize("latex", ["", "a + b"])
def test_a_formula_that_claims_nothing_is_not_confirmed(latex: str) -> None:
    assert verify.check(latex).verdict == "unchecked"
    with pytest.raises(AssertionError, match="unchecked"):
        verify.assert_holds(latex)


def test_given_is_a_string_or_several() -> None:
    assert verify.check("u^2 = 4v^2", given="u = 2v")
    assert verify.check("u^2 = 4w^2", given=["v = w", "u = 2v"])
    assert not verify.check("u^2 = 2v^2", given="u = 2v")
    with pytest.raises(ValueError, match="given"):
        verify.check("u = u", given="the weather is fine")


def test_a_forgotten_raw_string_is_named() -> None:
    with pytest.raises(ValueError, match="control character"):
        verify.check("\theta + \theta = 2\theta")


@pytest.mark.parametrize(
    "sides",
    [
        (x * (y + 1), x * y + x),
        (sympy.Eq((total + 1) ** 2, total**2 + 2 * total + 1),),
        (sympy.log(rate**2), 2 * sympy.log(rate)),
        (sympy.Derivative(sympy.exp(2 * x), x), 2 * sympy.exp(2 * x)),
        (sympy.Sum(k, (k, 1, n)), n * (n + 1) / 2),
        (sympy.Trace(A * B), sympy.Trace(B * A)),
        (x**2 + 1 >= 2 * x,),
        (sympy.Eq(x, x),),
        ((x + 1) ** 2, "x^2 + 2x + 1"),
    ],
    ids=str,
)
def test_true_sympy_claims_hold(sides: tuple[object, ...]) -> None:
    verify.assert_holds(*sides)


@pytest.mark.parametrize(
    "sides",
    [
        (x * (y + 1), x * y + 1),
        (sympy.Abs(sigma), sigma),
        (sympy.log(e), 1),
        (abs(sympy.Symbol("n", integer=True)), sympy.Symbol("n", integer=True)),
        (sympy.Symbol("ab"), sympy.Symbol("ba")),
        (sympy.Symbol("x"), sympy.Symbol("x", positive=True)),
        (A * B, B * A),
        (sympy.Eq(x, x + 1),),
        (y, 2 * x),
    ],
    ids=str,
)
def test_false_sympy_claims_fail(sides: tuple[object, ...]) -> None:
    with pytest.raises(AssertionError):
        verify.assert_holds(*sides)


def test_a_failure_says_which_letter_stands_for_a_symbol() -> None:
    with pytest.raises(AssertionError, match="a stands for total"):
        verify.assert_holds((total + 1) ** 2, total**2 + 1)


def test_a_python_comparison_is_refused() -> None:
    with pytest.raises(TypeError, match="by form"):
        verify.assert_holds((x + 1) ** 2 == x**2 + 2 * x + 1)


def test_results_display_in_jupyter(write: Callable[[str, str], Path]) -> None:
    for result in (verify.audit(write("note.md", "$a + a = 3a$")), verify.check("a + a = 3a")):
        page = result._repr_html_() or ""
        assert all(part in page for part in ("<math", "refuted", "Counterexample"))
        assert "<html" not in page


def test_a_missing_note_gives_an_error_and_no_claims() -> None:
    report = verify.audit("absent.md")
    assert (report.claims, report.error.startswith("absent.md: ")) == ((), True)
