"""What holds of a number, a square matrix or one norm is not confirmed of any matrix."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]


@pytest.mark.parametrize("equation", ["Kw = c", "Kw - c = 0"])
@pytest.mark.parametrize(
    ("words", "value", "verdict"),
    [
        ("", "K^{-1} c", Verdict.PROVED),
        ("", "c K^{-1}", Verdict.CONDITIONAL),
        ("Let $K$ be a scalar.", "c K^{-1}", Verdict.PROVED),
        ("Let $K > 0$.", "c K^{-1}", Verdict.PROVED),
    ],
)
def test_an_inverted_capital_keeps_its_side(
    audit: Audit, equation: str, words: str, value: str, verdict: Verdict
) -> None:
    assert audit(f"{words} We solve ${equation}$, so $w = {value}$.")[-1].verdict is verdict


@pytest.mark.parametrize(
    ("words", "claim", "verdict"),
    [
        ("", r"\|B\|_2^2 = \mathrm{tr}(B^T B)", Verdict.CONDITIONAL),
        ("", r"\|B\|_F^2 = \mathrm{tr}(B^T B)", Verdict.PROVED),
        ("We use the Frobenius norm.", r"\|B\|_2^2 = \mathrm{tr}(B^T B)", Verdict.PROVED),
        ("", r"\|3B\|_2^2 = 9 \|B\|_2^2", Verdict.PROVED),
        ("", r"\|Bu\|_2^2 = u^T B^T B u", Verdict.PROVED),
    ],
)
def test_the_two_norm_of_a_matrix_is_not_frobenius(audit: Audit, words: str, claim: str, verdict: Verdict) -> None:
    assert audit(f"{words} Let $B$ be a matrix. Then $${claim}$$")[-1].verdict is verdict


@pytest.mark.parametrize("middle", [r"\Sigma", "S"])
def test_the_middle_of_a_full_decomposition_is_not_square(audit: Audit, middle: str) -> None:
    text = f"Let $X = U {middle} V^T$ be the full SVD. Then $$X^T = V {middle}@ U^T$$"
    assert [audit(text.replace("@", mark))[-1].verdict.confirmed for mark in ("^T", "")] == [True, False]


@pytest.mark.parametrize(
    ("words", "is_true"),
    [
        ("Let $B$ be the Gram matrix.", True),
        ("Let $B$ be a square matrix.", False),
        (r"Let $B \in \mathbb{R}^{n \times n}$.", False),
        ("设 $B$ 为任意方阵。", False),
    ],
)
def test_a_formula_ends_where_a_new_section_declares_its_letter(audit: Audit, words: str, is_true: bool) -> None:
    text = f"# One\n\nLet $B = X^T X$.\n\n# Two\n\n{words} Then $$z = (B u)^T = u^T B$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("words", "verdict"), [("orthonormal", Verdict.UNCHECKED), ("leading", Verdict.CONDITIONAL)])
def test_a_condition_that_the_sentence_names_is_not_called_missing(audit: Audit, words: str, verdict: Verdict) -> None:
    assert audit(f"The columns of $Q$ hold the top three {words} eigenvectors, so $Q^T Q = I$.")[-1].verdict is verdict


@pytest.mark.parametrize(("order", "value"), [("2", "5"), ("1", "5"), (r"\infty", "3 + 2")])
def test_an_operator_norm_is_not_refuted(audit: Audit, order: str, value: str) -> None:
    text = rf"Let $B = \begin{{pmatrix}} 2 & 0 \\ 0 & 5 \end{{pmatrix}}$. Then $$z = \|B\|_{order} = {value}$$"
    assert audit(text)[-1].verdict is not Verdict.REFUTED


@pytest.mark.parametrize(
    ("equation", "right", "wrong"),
    [
        (r"S_B w = \lambda S_W w", r"S_W^{-1} S_B w = \lambda w", r"S_B S_W^{-1} w = \lambda w"),
        ("K_n m = K_0 a + y", "m = K_n^{-1} (K_0 a + y)", "m = (K_0 a + y) K_n^{-1}"),
    ],
)
def test_a_labelled_capital_keeps_its_side_too(audit: Audit, equation: str, right: str, wrong: str) -> None:
    verdicts = [audit(f"From ${equation}$ we get $${result}$$")[-1].verdict for result in (right, wrong)]
    assert [verdict.confirmed for verdict in verdicts] == [True, False]
