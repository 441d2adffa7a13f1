"""What an "if" supposes holds in its own case, and in no other."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

ROOT = r"$\sqrt{u^2} = u$"
SHARES = r"Let $s_i = \frac{e^{z_i}}{\sum_{k=1}^C e^{z_k}}$. "
SLOPE = r"\frac{\partial s_i}{\partial z_j}"
PARALLEL = {
    "diagonal": (SHARES + rf"If $i = j$, then $${SLOPE} = s_j (1 @ s_i)$$", "-", "+"),
    "off the diagonal": (
        SHARES + rf"If $i = j$, $${SLOPE} = s_i - s_i^2$$ If $i \ne j$, $${SLOPE} = @ s_i s_j$$",
        "-",
        "",
    ),
    "named law": (r"If $B \sim \mathrm{Bin}(n, p)$ then $\mathrm{Var}(B) = n p (1 @ p)$.", "-", "+"),
    "second derivative of a display": (
        r"Let $f = a^2 b^3$. $$\frac{\partial f}{\partial a} = 2 a b^3, "
        r"\quad \frac{\partial f}{\partial b} = @ a^2 b^2$$",
        "3",
        "2",
    ),
}


@pytest.mark.parametrize(
    "text",
    [
        f"If $u > 0$ then {ROOT}, and otherwise {ROOT}.",
        f"If $u > 0$ then {ROOT}. Otherwise {ROOT}.",
        f"If $u > 0$ then {ROOT}, and if $u < 0$ then {ROOT}.",
        f"If $u > 0$ then {ROOT}. If $u < 2$ then {ROOT}.",
        f"If $u > 0$ then {ROOT}. For every real $u$ we have {ROOT}.",
        f"当 $u > 0$ 时 {ROOT}，否则 {ROOT}。",
    ],
)
def test_a_supposed_sign_does_not_reach_the_next_case(audit: Audit, text: str) -> None:
    roots = [claim for claim in audit(text) if "sqrt" in claim.latex]
    assert [claim.verdict.confirmed for claim in roots] == [True, False]


def test_a_trailing_otherwise_ends_the_case(audit: Audit) -> None:
    assert not audit(f"We have {ROOT} if $u > 0$, and {ROOT} otherwise.")[-1].verdict.confirmed


@pytest.mark.parametrize("kind", PARALLEL)
def test_the_result_of_a_case_is_checked(audit: Audit, kind: str) -> None:
    text, right, wrong = PARALLEL[kind]
    assert audit(text.replace("@", right))[-1].verdict.confirmed
    assert audit(text.replace("@", wrong))[-1].verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    "turn", ["Now take any twice differentiable $g$.", "Let $g$ be a smooth function.", "再看任意可微函数 $g$。"]
)
def test_an_example_does_not_stand_for_any_function(audit: Audit, turn: str) -> None:
    example, claim = "For $g(t) = 3t$ this is easy. ", " Then $$2 g(a + b) = 2 g(a) + 2 g(b)$$"
    assert audit(example + claim)[-1].verdict.confirmed
    assert not audit(example + turn + claim)[-1].verdict.confirmed


def test_a_tie_of_unknown_functions_is_not_taken_to_be_impossible(audit: Audit) -> None:
    def count(relation: str) -> str:
        return rf"\sum_{{a \in A}} \sum_{{b \in B}} \mathbb{{I}}(h(a) {relation} h(b))"

    def verdict(weight: int) -> Verdict:
        before = rf"\frac{{{count('<')} + {count('=')}}}{{2}}"
        return audit(rf"So $$r = {before} = \frac12 {count('<')} + \frac1{weight} {count('=')}$$")[-1].verdict

    assert verdict(2).confirmed
    assert not verdict(3).confirmed


GRADIENT = r" $$\nabla_v v^\top M v = 2 M v$$"
SPREAD = r" $$\mathrm{Var}(U + V) = \mathrm{Var}(U) + \mathrm{Var}(V)$$"
INDEPENDENT = "If $U$ and $V$ are independent, $E[UV] = E[U] E[V]$."


@pytest.mark.parametrize(
    ("stated", "withdrawn", "claim"),
    [
        ("Let $M$ be symmetric.", "Now let $M$ be any square matrix.", GRADIENT),
        ("Let $M$ be a symmetric matrix.", "Now $M$ is not symmetric.", GRADIENT),
        ("Let $M$ be positive definite.", "Now let $M$ be skew-symmetric.", GRADIENT),
        ("设 $M$ 为对称矩阵。", "再设 $M$ 为反对称矩阵。", GRADIENT),
        ("If $M$ is symmetric, all is well.", "In general,", GRADIENT),
        (INDEPENDENT, "In general,", SPREAD),
        (INDEPENDENT, "Otherwise", SPREAD),
        (INDEPENDENT, "When $U$ and $V$ are correlated,", SPREAD),
        (INDEPENDENT, "When $U$ and $V$ are not independent,", SPREAD),
        ("若 $U$ 与 $V$ 独立，则 $E(UV) = E(U) E(V)$。", "一般地，", SPREAD),
    ],
)
def test_a_property_can_be_withdrawn(audit: Audit, stated: str, withdrawn: str, claim: str) -> None:
    assert audit(stated + claim)[-1].verdict.confirmed
    assert not audit(f"{stated} {withdrawn}{claim}")[-1].verdict.confirmed


def test_what_was_stated_outright_outlasts_a_case(audit: Audit) -> None:
    text = "Let $M$ be symmetric. If $M$ is symmetric, all is well. In general," + GRADIENT
    assert audit(text)[-1].verdict.confirmed


@pytest.mark.parametrize(
    ("case", "turn", "claim"),
    [
        ("If $c = 0$ the sum is short.", "Otherwise", "(c + b)^2 = b^2"),
        ("If $c = 3$ the sum is short.", "In general,", "(c + b)^2 = (3 + b)^2"),
        (r"When $\mu = 0$ nothing is penalised.", "The slope is", r"\frac{d}{dv} (v^2 + \mu v^2) = 2v"),
        ("For $n = 1$ there is one term.", "For larger $n$,", r"\sum_{i=1}^n u_i = u_1"),
        (r"If $U \sim N(0, 1)$ it is centred.", "In general,", r"E[U^2] = \mathrm{Var}(U)"),
        ("If $Q^T Q = I$ lengths are kept.", "In general,", "v^T Q^T Q v = v^T v"),
        ("若 $c = 0$，则式子很短。", "一般地，", "(c + b)^2 = b^2"),
    ],
)
def test_a_step_that_needs_a_case_left_behind_is_conditional(audit: Audit, case: str, turn: str, claim: str) -> None:
    assert audit(f"{case} Then $${claim}$$")[-1].verdict.confirmed
    outside = audit(f"{case} {turn} $${claim}$$")[-1]
    assert outside.verdict is Verdict.CONDITIONAL
    settled = audit(f"{case}\n\n<!-- verify: assume {outside.condition} -->\n\n{turn} $${claim}$$")[-1]
    assert settled.verdict.confirmed


def test_an_earlier_law_does_not_stand_for_any_variable(audit: Audit) -> None:
    text = r"Let $U \sim N(0, 1)$. Now let $U$ be any random variable. Then $$E[U^2] = \mathrm{Var}(U)$$"
    assert not audit(text)[-1].verdict.confirmed
