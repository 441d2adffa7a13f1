"""Ordinary LaTeX that other parsers misread."""

import pytest

import verify
from verify.results import Verdict

# What is written, its value, and the misreading.
READINGS = [
    (r"c {u}_{j} + r", r"r + u_j c", "c u"),
    (r"\lambda (2 + \lambda)", r"2\lambda + \lambda^2", r"2 + \lambda"),
    (r"z^3_2", r"z_2 z_2 z_2", "z^3"),
    (r"2-\frac{1}{\mathrm{e}}", "1.632", "2"),
    (r"\frac{1}{3^{80}}", r"\frac{3}{3^{81}}", r"\frac{1}{3^{81}}"),
    (r"x^{(i)} x^{(j)}", r"x^{(j)} x^{(i)}", r"x^{i+j}"),
    (r"\sum_{i=1}^{n} x_i", r"\sum_{k=1}^{n} x_k", "n x_i"),
    (r"X + x", "x + X", "2x"),
    (r"\frac{d}{d\gamma} \gamma^2", r"2\gamma", "1.154"),
    (r"[a+b]c", "ac + bc", "a + bc"),
]


@pytest.mark.parametrize(("written", "value", "misreading"), READINGS)
def test_value(written: str, value: str, misreading: str) -> None:
    assert verify.check(f"{written} = {value}")
    assert not verify.check(f"{written} = {misreading}")


@pytest.mark.parametrize(
    ("written", "value", "misreading"), [("(4-1)(2-7", "-15", "3"), (r"6\sqrt(5)", r"\sqrt{180}", "6")]
)
def test_ill_formed_factor_is_a_slip_and_is_kept(written: str, value: str, misreading: str) -> None:
    verdicts = [claim.verdict for claim in verify.check(f"{value} = {written}").claims]
    assert Verdict.SLIP in verdicts
    assert any(verdict.confirmed for verdict in verdicts)
    assert not any(claim.verdict.confirmed for claim in verify.check(f"{misreading} = {written}").claims)


@pytest.mark.parametrize(
    ("latex", "given"),
    [(r"\frac{1}{3^{80}} = \frac{1}{3^{81}}", []), ("X = x", []), ("AB = BA", ["A is a matrix", "B is a matrix"])],
)
def test_refuted(latex: str, given: list[str]) -> None:
    assert verify.check(latex, given=given).verdict is Verdict.REFUTED
