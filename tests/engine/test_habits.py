"""Steps as other authors write them, whose truth turns on the words around them."""

from collections.abc import Callable

import pytest

import verify
from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

RIGHT = {
    "equal indices": (
        r"记 $a_i=\frac{e^{z_i}}{\sum_{k=1}^C e^{z_k}}$。当 $i=j$ 时，$$\frac{\partial a_i}{\partial z_j}=a_i(1-a_i)$$"
    ),
    "moments without brackets": (
        r"设 $X_1,\dots,X_n$ 独立同分布，$EX_i=\mu$，$DX_i=\sigma^2$，$\bar X=\frac1n\sum_{i=1}^nX_i$。则"
        r"$$E\left[\sum_{i=1}^n(X_i-\bar X)^2\right]=E\left[\sum_{i=1}^nX_i^2-n\bar X^2\right]"
        r"=n(\sigma^2+\mu^2)-n\left(\frac{\sigma^2}n+\mu^2\right)$$"
    ),
    "a property without a verb": (
        r"Take $f(\mathbf{x}) = \frac{1}{2}\mathbf{x}^T Q \mathbf{x} - \mathbf{b}^T\mathbf{x}$ with $Q$ positive "
        r"definite, so $\nabla f(\mathbf{x}) = Q\mathbf{x} - \mathbf{b}$ and $\mathbf{x}^* = Q^{-1}\mathbf{b}$."
    ),
    "a differential": r"We have $$d(X^{-1}) = -X^{-1}(dX)X^{-1}$$",
    "a projection": r"Since $P$ is a projection, $$(I-P)^2 = I - 2P + P^2 = I - P$$",
    "a factor dropped on purpose": r"Ignoring the constant factor, $$\frac{d}{dw}(y-wx)^2 = -(y-wx)x$$",
    "a question": r"Is it true that $(a+b)^2 = a^2+b^2$? No.",
    "scientific notation": r"We have $10^{-3} = 1e-3$.",
}
WRONG = {
    "only uncorrelated": r"Let $X, Y$ be uncorrelated random variables. Then $$E[X^2Y^2] = E[X^2]E[Y^2]$$",
    "only semidefinite": r"Let $A$ be positive semidefinite and $x$ a vector. Then we have $$x^TAx > 0$$",
    "a minimum called a maximum": r"Maximise $f(x) = x^2 - 2x$. The maximum is at $x = 1$.",
    "a factor of either sign": r"Then $$\arg\max_x c f(x) = \arg\max_x f(x)$$",
    "the other end": r"Then $$e^x \approx 1 + x$$ for large $x$.",
    "a far threshold": r"Then $$\mathbb{1}[x < 50] + 1 = 2$$",
    "the root of a square": r"Then $$(x^2)^{1/2} = x$$",
}


@pytest.mark.parametrize("habit", RIGHT)
def test_right_note_raises_no_alarm(audit: Audit, habit: str) -> None:
    assert [claim.latex for claim in audit(RIGHT[habit]) if claim.verdict in (Verdict.REFUTED, Verdict.SLIP)] == []


@pytest.mark.parametrize("habit", WRONG)
def test_wrong_step_is_not_confirmed(audit: Audit, habit: str) -> None:
    assert not audit(WRONG[habit])[-1].verdict.confirmed


def test_slow_limit_is_not_refuted() -> None:
    assert verify.check(r"\lim_{n \to \infty} \frac{6}{\ln n} = 0").verdict is not Verdict.REFUTED
