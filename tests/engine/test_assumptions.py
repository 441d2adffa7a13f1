"""`assume` comments, and the conditions that ask for them."""

from collections.abc import Callable

import pytest

import verify
from verify.meaning.assumptions import BadAssumption
from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

CONDITIONAL = {
    "a matrix norm": r"Let $B$ be a matrix. Then $$\|B\|_2^2 = \mathrm{tr}(B^T B)$$",
    "an inverse on the right": r"We solve $K_0 w = c$, so $w = c K_0^{-1}$.",
    "symmetric": r"Let $A$ be a matrix and $x$ a vector. Then $$\nabla_x x^\top A x = 2 A x$$",
    "orthonormal": r"Let $U$ be a matrix and $x$ a vector. Then $$\|Ux\|^2 = x^\top U^\top U x = x^\top x$$",
    "independent": r"Let $X$ and $Y$ be random variables. Then $$E[XY] = E[X] E[Y]$$",
    "factorised": r"Then $$p(a, b) = p(a \mid b) p(b) = p(a) p(b)$$",
    "sums to one": r"Then $$\sum_{k=1}^K y_k (a_k - c) = \sum_{k=1}^K y_k a_k - c$$",
    "signs": r"Then $$\sum_{i=1}^n (y_i a_i)^2 = \sum_{i=1}^n y_i^2 a_i^2 = \sum_{i=1}^n a_i^2$$",
    "positive": r"Then $$\sqrt{x^2 y^4} = \sqrt{x^2} y^2 = x y^2$$",
}


@pytest.mark.parametrize("kind", CONDITIONAL)
def test_assuming_the_condition_settles_the_step(audit: Audit, kind: str) -> None:
    claim = audit(CONDITIONAL[kind])[-1]
    assert claim.verdict is Verdict.CONDITIONAL
    assert audit(f"<!-- verify: assume {claim.condition} -->\n\n{CONDITIONAL[kind]}")[-1].verdict.confirmed


@pytest.mark.parametrize(
    ("fact", "latex"),
    [
        ("c = a + b", "c^2 - a^2 = 2ab + b^2"),
        ("x > 0", "|x| + x = 2x"),
        ("x < 0", "|x| - x = -2x"),
        ("f(t) = t^3", "f(2a) - f(a) = 7a^3"),
        (r"y \in \{0, 1\}", "y^2 + y = 2y"),
        (r"X \sim N(0, 4)", "2 E[X^2] = 8"),
    ],
)
def test_a_stated_fact_decides_the_step(audit: Audit, fact: str, latex: str) -> None:
    [before] = audit(f"$${latex}$$\n\n<!-- verify: assume {fact} -->\n")
    [after] = audit(f"<!-- verify: assume {fact} -->\n\n$${latex}$$\n")
    assert (before.verdict.confirmed, after.verdict.confirmed) == (False, True)
    assert verify.check(latex, given=fact)


def test_a_fact_does_not_excuse_an_error() -> None:
    assert verify.check(r"\nabla_x x^\top A x = 3 A x", given="A is symmetric").verdict is Verdict.REFUTED


def test_a_fact_that_cannot_be_read_is_refused() -> None:
    with pytest.raises(ValueError, match="given"):
        verify.check("a + a = 2a", given="the weather is fine")


@pytest.mark.parametrize(
    ("claim", "reading"),
    [
        (r"\frac{d}{du} |u| = \operatorname{sign}(u)", "only values at which the derivative exists"),
        (r"\sum_{k=1}^N P(U = k) = 1", "the sum runs over all values of U"),
    ],
)
def test_a_verdict_lists_what_evaluation_took_for_granted(audit: Audit, claim: str, reading: str) -> None:
    assert reading in audit(f"Then $${claim}$$")[-1].assumptions


def test_a_step_from_a_repaired_row_says_so(audit: Audit) -> None:
    *_, wrong, following = audit("$$z = (a + b)^2 = a^2 - 2ab + b^2 = a^2 + b^2 + 2ab$$")
    assert wrong.verdict is Verdict.REFUTED
    assert following.assumptions == ("the repair of its left side on line 1",)


def test_to_deny_the_frobenius_norm_is_not_to_assume_it(audit: Audit) -> None:
    with pytest.raises(BadAssumption):
        audit("<!-- verify: assume the norm is not the Frobenius norm -->\n\n" + CONDITIONAL["a matrix norm"])
