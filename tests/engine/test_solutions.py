"""A solution or an update is confirmed only if it is the one that was asked for."""

from collections.abc import Callable

import pytest

from verify.results import Claim

Audit = Callable[..., list[Claim]]

NEWTON = "We minimise $J(w) = 3w^2$ by Newton's method: "

# Each has a true and a false way to fill its gap.
PAIRS = {
    "root that is no probability": (
        r"Let $p$ be a probability. We solve $$2p^2 - 5p + 2 = 0$$ so $$p = @$$",
        "1/2",
        "2",
    ),
    "irrational root": (r"The probability $p$ solves $$p^2 - 4p + 2 = 0$$ so $$p = 2 @ \sqrt{2}$$", "-", "+"),
    "root that is no variance": (r"Let $v$ be the variance. We solve $$v^2 - v - 2 = 0$$ so $$v = @$$", "2", "-1"),
    "Newton's step": (NEWTON + "$$w_{t+1} = w_t - J'(w_t) @ J''(w_t)$$", "/", ""),
    "Newton's step written out": (NEWTON + r"$$w := w - @$$", r"\frac{6w}{6}", r"6 \cdot 6w"),
    "damped Newton's step": (NEWTON + r"$$w_{t+1} = w_t - \alpha J'(w_t) @ J''(w_t)$$", "/", ""),
    "gradient at the next iterate": (
        r"We minimise $J(w) = w^2$: $$w_{t+1} = w_t - \alpha \nabla J(w_{@})$$",
        "t",
        "t+1",
    ),
    "a vector cancelled": (
        r"Let $a, u, v \in \mathbb{R}^d$. $$@ \Rightarrow u = v$$",
        "2u + a = 2v + a",
        "a^T u = a^T v",
    ),
    "an oblong matrix cancelled": (
        r"Let $Z$ be an $n \times k$ matrix. $$Z^T Z b = Z^T t \Rightarrow @$$",
        "b = (Z^T Z)^{-1} Z^T t",
        "t = Z b",
    ),
    "a sum cancelled": (
        r"We solve $$\sum_i (t_i - c q_i) u_i = 0 \Rightarrow @$$",
        r"c = \frac{\sum_i t_i u_i}{\sum_i q_i u_i}",
        "t_i = c q_i",
    ),
    "the only solution": ("Solve $@$. The only solution is $t = 1$.", "3t = 3", "t^2 = t"),
    "a stationary point of the objective before": (
        r"The minimiser of $g(u) = u^3 - 3u$ solves $3u^2 - 3 = 0$, so the minimiser is $u = @$.",
        "1",
        "-1",
    ),
    "a root beyond a stated bound": (r"Let $u > 2$. Setting $u^2 - 4u + 3 = 0$ gives $u = @$.", "3", "1"),
    "a game": (
        r"The generator $u$ minimises the loss $K = uv$@. $$v_{t+1} = v_t - \eta \frac{\partial K}{\partial v}$$",
        "",
        " and the discriminator $v$ maximises it",
    ),
    "one solution of many": (
        r"Let $Z$ be an $n \times d$ matrix. We solve $$Zv = t.$$ @ $v = Z^T (Z Z^T)^{-1} t$.",
        "One solution is",
        "So",
    ),
    "a sum that zero equals": (
        r"We get $0 = \sum_i a_i t_i$. So $$\sum_i a_i t_i (u_i + c) = \sum_i a_i t_i @$$",
        "u_i",
        "u_i + c",
    ),
    "not Newton's step": (r"We minimise $J(w) = w^2$. Unlike Newton, we take $$w := w @ \alpha J'(w)$$", "-", "+"),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize(("result", "is_true"), [(r"(B - \lambda I) u = 0", True), (r"B^T u - \lambda u = 0", False)])
def test_a_homogeneous_equation_is_not_met_by_zero_alone(audit: Audit, result: str, is_true: bool) -> None:
    text = rf"Let $B$ be a matrix. We solve $$B u - \lambda u = 0$$ so $${result}$$"
    assert audit(text)[-1].verdict.confirmed is is_true


BALANCE = r"We solve $$u = 0.7 u + 0.1 v$$ and $$u + v = 1$$ This gives $u = #$, $v = @$."
BRACED = r"由 $$\begin{cases} 3u + v = 7 \\ u - v = 1 \end{cases}$$ 解得 $u = #, v = @$。"


@pytest.mark.parametrize(
    ("text", "first", "second", "verdicts"),
    [
        (BALANCE, "1/4", "3/4", "proved proved"),
        (BALANCE, "3/4", "1/4", "unchecked unchecked"),
        (BALANCE, "0.3", "0.7", "unchecked unchecked"),
        (BALANCE, "-1/4", "3/4", "refuted proved"),
        (BRACED, "2", "1", "proved proved"),
        (BRACED, "2", "-1", "unchecked refuted"),
        (BRACED, "5", "4", "unchecked unchecked"),
    ],
)
def test_values_must_solve_the_whole_system(audit: Audit, text: str, first: str, second: str, verdicts: str) -> None:
    claims = audit(text.replace("#", first).replace("@", second))
    assert [claim.verdict.value for claim in claims[-2:]] == verdicts.split()


def test_a_value_of_a_joint_solution_must_lie_in_its_range(audit: Audit) -> None:
    text = "Let $u > 0$. We solve $$u + v = 1$$ $$uv = -2$$ so $u = {}$ and $v = {}$."
    assert [audit(text.format(*root))[-2].verdict.confirmed for root in ((2, -1), (-1, 2))] == [True, False]


def test_an_equation_that_follows_from_another_fixes_no_value(audit: Audit) -> None:
    text = r"We solve $$u + v = 3, \quad {}$$ so $u = 1$ and $v = 2$."
    assert [audit(text.format(each))[-2].verdict.confirmed for each in ("2u + v = 4", "2u + 2v = 6")] == [True, False]
