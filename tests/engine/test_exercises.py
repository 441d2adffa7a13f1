"""What one exercise or example states does not decide the next, and a law applies only as it was stated."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

NORMAL = r"Let $U \sim N(1, 4)$."
APART = "$U$ and $V$ are independent."
SPREADS = r"Let $\mathrm{Var}(U) = 4$, $\mathrm{Var}(V) = 9$"
# Each has a true and a false way to fill its gap, and says too little for either to be decided by what came before.
STALE = {
    "a law in words": (NORMAL, "Let $U$ be Poisson with parameter 2. Then $E[U^2] = @$.", "6", "5"),
    "a law in Chinese words": (r"设 $U \sim N(1, 4)$。", "设 $U$ 服从参数为 2 的泊松分布，则 $E(U^2) = @$。", "6", "5"),
    "an unknown law": (NORMAL, r"Now let $U \sim \text{Geom}(0.25)$. Then $E[U] = @$.", "4", "1"),
    "a new variance": (NORMAL, r"已知 $D(U) = 25$，则 $D(2U) = @$。", "100", "16"),
    "a new variable": (
        NORMAL,
        r"A random variable has $\mathrm{Var}(U) = 25$, so $\mathrm{Var}(2U) = @$.",
        "100",
        "16",
    ),
    "a new exercise": ("**Exercise 1.** " + NORMAL, "**Exercise 2.** Roll a die. Then $E[U] = @$.", "3.5", "1"),
    "a new heading": ("## Problem 1\n\n" + NORMAL, "## Problem 2\n\nRoll a die. Then $E[U] = @$.", "3.5", "1"),
    "a word that only looks back": (
        "Exercise 1. " + NORMAL,
        "Exercise 2. Let $U$ be continuous. Then $E[U] = @$.",
        "2",
        "1",
    ),
    "numbers in words": ("例一 " + NORMAL, "例二 掷一枚骰子，则 $E(U) = @$。", "3.5", "1"),
    "a solution to an earlier one": (
        f"Exercise 1. Roll a die.\n\nExercise 2. {NORMAL}",
        "Solution to Exercise 1. Then $E[U] = @$.",
        "3.5",
        "1",
    ),
    "new numbers": ("例1 取 $c = 2$。", "例2 一枚骰子有六面，则 $c + 1 = @$。", "7", "3"),
    "an earlier mass function": (
        r"设 $P\{U = k\} = k/6$。",
        r"设 $U \sim B(2, 1/2)$，则 $P\{U = 1\} = @$。",
        "1/2",
        "1/6",
    ),
    "a covariance": (APART, SPREADS + r", $\mathrm{Cov}(U, V) = 2$. Then $\mathrm{Var}(U + V) = @$.", "17", "13"),
    "a correlation": (APART, SPREADS + r". $U$ and $V$ have correlation 0.5. So $\mathrm{Var}(U+V) = @$.", "19", "13"),
    "a conditional law": (r"Let $U \sim U(0, 1)$.", r"Given $U = u$, $V \sim U(0, u)$. Then $E[V] = @$.", "1/4", "u/2"),
    "a scale": ("We use the shape-scale convention.", r"Let $V \sim \text{Gamma}(3, 2)$. So $E[V] = @$.", "6", "3/2"),
    "a limit from the left": (
        r"Let $G(u) = \begin{cases} 0, & u < 1 \\ 1, & u \ge 1 \end{cases}$.",
        "Then $$G(1) - G(1 - 0) = @$$",
        "1",
        "0",
    ),
    "components": ("Let $K(v) = v_1^2 + v_2^2$.", r"Then $$v - c \nabla K(v) = @ v$$", "(1 - 2c)", ""),
    "indexed components": (
        "Write $v_i$ for the entries. Let $K(v) = v_1^2 + v_2^2$.",
        r"Then $$v - c \nabla K(v) = @ v$$",
        "(1 - 2c)",
        "",
    ),
    "components under a call": ("Let $K(v) = v_1^2 + v_2^2$.", "Then $$K(2v) - 1 = @ K(v) - 1$$", "4", ""),
}


@pytest.mark.parametrize(("before", "text", "right", "wrong"), STALE.values(), ids=list(STALE))
def test_what_no_longer_applies_neither_refutes_nor_confirms(
    audit: Audit, before: str, text: str, right: str, wrong: str
) -> None:
    true, false = (audit(f"{before}\n\n{text.replace('@', gap)}") for gap in (right, wrong))
    assert all(claim.verdict is not Verdict.REFUTED for claim in true)
    assert not false[-1].verdict.confirmed


@pytest.mark.parametrize(
    "text",
    [
        f"Example 1. {NORMAL}\n\nExample 2. Continuing the previous one, $E[U^2] = 5$.",
        f"习题 1 {NORMAL}\n\n习题 2 在习题 1 的条件下，$E[U^2] = 5$。",
        f"Exercise 1(a). {NORMAL}\n\nExercise 1(b). Then $E[U^2] = 5$.",
        f"Exercise 1. {NORMAL}\n\nExercise 2. With $U$ as in Exercise 1, $E[U^2] = 5$.",
        f"# Exercise 1\n\n{NORMAL}\n\n## Question 1\n\nShow $E[U] = 1$.\n\n## Question 2\n\nThen $E[U^2] = 5$.",
        f"{NORMAL}\n\nProblem 1. Show $E[U] = 1$.\n\nProblem 2. Then $E[U^2] = 5$.",
    ],
)
def test_a_law_that_exercises_share_still_stands(audit: Audit, text: str) -> None:
    assert audit(text)[-1].verdict.confirmed


@pytest.mark.parametrize(
    "text",
    [
        r"Let $U \sim \text{Bin}(10, 0.3)$. Then $E[U] = np = 3$ and $\text{Var}(U) = np(1-p) = 2.1$.",
        r"Let $t_i = c + e_i$, with $e_i$ i.i.d. $N(0, 4)$. $$Var(\sum_{i=1}^n t_i) = \sum_{i=1}^n Var(t_i) = 4n$$",
        r"设 $V \sim U(0, 6)$，则 $E(V) = \frac{a+b}{2} = 3$，$D(V) = \frac{(b-a)^2}{12} = 3$。",
    ],
)
def test_a_step_that_knows_more_of_a_law_than_we_do_is_not_refuted(audit: Audit, text: str) -> None:
    assert all(claim.verdict is not Verdict.REFUTED for claim in audit(text))
