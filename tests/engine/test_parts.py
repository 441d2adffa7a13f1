"""A special case ends with its part, and a result ends with what it was derived from."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

CURVE = "Let $g(t) = u t^2 + v t$.\n\n"
SLOPE = "The slope is $$g'(1) = 2u + v = 5u$$"
SPECIAL_CASES = {
    "letters": "(a) Suppose $v = 3u$. Then $g(1) = 4u$.\n\n(b) ",
    "numbers": "1. Take $v = 3u$. Then $g(1) = 4u$.\n2. ",
    "roman numerals": "(i) Let $v = 3u$. Then $g(1) = 4u$.\n\n(ii) ",
    "Chinese numerals": "（一）取 $v = 3u$，则 $g(1) = 4u$。\n\n（二）",
    "titles": "**A steep curve.** Put $v = 3u$. Then $g(1) = 4u$.\n\n**Other curves.** ",
    "numbered cases": "**Case 1: $v = 3u$.** It is steep.\n\n**Case 2: the rest.** ",
    "an example": "For example, with $v = 3u$ we get $g(1) = 4u$.\n\n",
    "an if": "If $v = 3u$, then $g(1) = 4u$.\n\n",
    "in general": "As a special case, let $v = 3u$. Then $g(1) = 4u$.\n\nIn general: ",
    "any values": "Let $v = 3u$. Then $g(1) = 4u$.\n\nNow take any $u$ and $v$. ",
}


@pytest.mark.parametrize("case", SPECIAL_CASES.values(), ids=list(SPECIAL_CASES))
def test_a_step_that_needs_a_past_case_is_conditional(audit: Audit, case: str) -> None:
    *_, general, special = audit(CURVE + case + SLOPE)
    assert (general.verdict, special.verdict) == (Verdict.PROVED, Verdict.CONDITIONAL)
    assert "v = 3u" in special.message


@pytest.mark.parametrize(("kind", "verdict"), [("enumerate", Verdict.CONDITIONAL), ("itemize", Verdict.PROVED)])
def test_numbered_items_are_parts_and_bullets_are_not(audit: Audit, kind: str, verdict: Verdict) -> None:
    items = rf"\item Let $v = 3u$. Then $g(1) = 4u$. \item {SLOPE}"
    assert audit(rf"{CURVE}\begin{{{kind}}}{items}\end{{{kind}}}", "note.tex")[-1].verdict is verdict


@pytest.mark.parametrize(
    "case",
    [
        "(a) Suppose $v = 3u$. Then $g(1) = 4u$. ",
        "(a) Suppose $v = 3u$. Then $g(1) = 4u$.\n\n(b) Keep the same curve. ",
        "(a) Suppose $v = 3u$. Then $g(1) = 4u$.\n\n(b) Use part (a). ",
        "1. Assume $v = 3u$.\n2. Assume $u > 0$.\n\n",
        "Suppose $v = 3u$. Then $g(1) = 4u$.\n\n(a) It rises.\n\n(b) ",
        "**Claim.** Suppose $v = 3u$. Then $g(1) = 4u$.\n\n**Proof.** ",
        "1. Take $v = 3u$. Then $g(1) = 4u$.\n\n```\n2. x\n```\n\n",
    ],
)
def test_a_case_that_still_stands_is_used(audit: Audit, case: str) -> None:
    assert audit(CURVE + case + SLOPE)[-1].verdict is Verdict.PROVED


def test_parts_share_their_data_and_their_notation(audit: Audit) -> None:
    text = "(a) Take $m = 16$ and let $z = c + d$. Then $2z = 2c + 2d$.\n\n(b) We get $z \\sqrt{m} = 4c + 4d$."
    assert audit(text)[-1].verdict is Verdict.PROVED


def test_a_result_of_a_case_ends_with_it(audit: Audit) -> None:
    text = "Let $s = u + v$.\n\n(a) Let $v = 3u$. Then $s = 4u$.\n\n(b) We find $$s^2 = 16u^2$$"
    assert audit(text)[-1].verdict is Verdict.CONDITIONAL


# The words before the step leave one way to fill its gap open, and rule out the other.
PAIRS = {
    "a new formula": (
        "Let $s = c + d$. Then $s^2 = c^2 + 2cd + d^2$. Now let $s = c - d$. Then $s^2 = c^2 @ 2cd + d^2$.",
        "-",
        "+",
    ),
    "a new argument": ("Let $s = c^3$. With $c = 2t$ we get $s = 8t^3$. With $c = 3t$ we get $s = @t^3$.", "27", "8"),
    "a new law": (r"Let $U \sim N(0, 2)$. Then $E[U^2] = 2$. Let $U \sim U(0, 3)$. Then $E[U^2] = @$.", "3", "2"),
    "a wider formula": ("Let $s = cd$. With an offset, $s = cd + e_0$. Then $2s - 2cd = @$.", "2e_0", "0"),
    "a second equation": ("We solve $3t - 6 = 0$.\n\nNext we solve $3t - 12 = 0$, so $t = @$.", "4", "2"),
    "an equation after an objective": (
        "We minimise $g(t) = (t - 2)^2$.\n\nThe fixed point solves $t - 2 + ct = 0$, so $t = @$.",
        "2/(1 + c)",
        "2",
    ),
    "a value in a derivative": (
        "Let $g(t) = t^3$, $t_0 = 2$ and $c = 0.1$. Then $t_1 = t_0 - c g'(t_0) = @$.",
        "0.8",
        "3.2",
    ),
    "a numbered model": (
        r"Under $M_1$, $U \sim N(0, 1)$. Under $M_2$, $U \sim N(m, 1)$. Under $M_1$, $$z = E[2U + 1] = @$$",
        "1",
        "2m + 1",
    ),
    "a named model": (
        r"Under model A, $U \sim N(0, 1)$. Under model B, $U \sim N(m, 1)$. Under model A, $$z = E[2U + 1] = @$$",
        "1",
        "2m + 1",
    ),
    "a property for one fact": (
        "**Fact 1.** For an orthogonal matrix $R$ and a vector $u$, $\\|Ru\\|^2 = u^T u$.\n\n"
        "**Fact 2.** For a symmetric matrix $R$, $\\|Ru\\|^2 = u^T @ u$.",
        "R^2",
        "",
    ),
    "an eigendecomposition": (r"Take the spectral decomposition $S = R L R^T$. Then $$R^T S R = @$$", "L", "S"),
    "a fit with no hat": (
        r"Let $y = g(t) + \epsilon$ with $E[\epsilon] = 0$ and $\mathrm{Var}(\epsilon) = s^2$, independent of the fit. "
        r"$$E[(g(t) - m(t))^2] = (g(t) - E[m(t)])^2 @$$",
        r"+ \mathrm{Var}(m(t))",
        "",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


SAMPLE = r"Let $U_1, \dots, U_n$ be i.i.d. with variance $s^2$. "
# The step holds with the first words in the gap. The second ones change what it is about.
CHANGES = {
    "truncation": (r"Let $U \sim \text{Exp}(c)$@. Then $$z = E[U] = 1/c$$", "", ", truncated at one"),
    "censoring": (r"设 $U \sim \text{Exp}(c)$。@$$z = E[U] = 1/c$$", "", "观测是删失的。"),
    "a full SVD": (
        r"Let $B = R S Q^T$, $R \in \mathbb{R}^{m \times @}$, $Q \in \mathbb{R}^{n \times n}$. Here $S$ is diagonal. "
        r"Then $$B^T = Q S^T R^T = Q S R^T$$",
        "n",
        "m",
    ),
    "a full SVD with no transpose": (
        r"Take the @ SVD $B = R \Sigma W$. Then $$C = W^T \Sigma^T R^T = W^T \Sigma R^T$$",
        "thin",
        "full",
    ),
    "a sign after its step": ("Let $t > 0$ and $g(t) = |t|$. We have $g'(t) = 1$ for @ inputs.", "such", "negative"),
    "a sign in an aside": ("Let $t > 0$ and $g(t) = |t|$. For @ inputs we would have $g'(t) = 1$.", "such", "negative"),
    "symmetry": (
        r"Let $B$ be symmetric and $g(u) = u^T B u$. @ the slope is $\nabla g(u) = 2Bu$.",
        "So",
        "Without symmetry",
    ),
    "centring": (
        r"Suppose $\sum_{i=1}^n u_i = 0$. For the @ data, $$\sum_{i=1}^n (v_i - c u_i) = \sum_{i=1}^n v_i$$",
        "given",
        "uncentred",
    ),
    "dependence": (SAMPLE + r"We draw @ replacement. Then $\mathrm{Var}(U_1 + U_2) = 2s^2$.", "with", "without"),
    "a covariance": (
        r"$U$ and $V$ are independent. Suppose $\mathrm{Cov}(U, V) = @$. "
        r"Then $\mathrm{Var}(U + V) = \mathrm{Var}(U) + \mathrm{Var}(V)$.",
        "0",
        "c",
    ),
    "a bias": (r"Suppose $E[T] = c$. For @ estimator $T$, $E[(T - c)^2] = \mathrm{Var}(T)$.", "this", "a biased"),
    "a term added in words": ("Let $g(t) = t^2$. @ $$g'(t) = 2t$$", "Then", "Adding a penalty, we get"),
    "a prior": (
        r"The likelihood is $L(t) = t^c e^{-dt}$. The @ is $\hat t = c/d$.",
        "maximum",
        "posterior mode",
    ),
}


@pytest.mark.parametrize(("text", "same", "changed"), CHANGES.values(), ids=list(CHANGES))
def test_words_withdraw_what_was_said(confirms: Callable[..., list[bool]], text: str, same: str, changed: str) -> None:
    assert confirms(text, same, changed) == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        r"Class $k$ has mean $m_k$. The boundary solves $(t - m_1)^2 = (t - m_2)^2$.",
        r"Let $g(t) = \sum_{i=1}^n (u_i - t)^2$. Some authors halve it. They get $$g'(t) = -\sum_{i=1}^n (u_i - t)$$",
        r"记 $g(t) = \sum_{i=1}^n (u_i - t)^2$。对样本取平均，此时 $$g'(t) = -\frac2n \sum_{i=1}^n (u_i - t)$$",
        "(i) For $g(t) = t^2$, $g'(t) = 2t$.\n\n(ii) For the negated square, $g'(t) = -2t$.",
        "**Rise.** Here $s = e^t$.\n\n**Fall.** Here $s = e^{-t}$.\n\n**Slopes.** Let $r = 2s$. Take the first. "
        r"$$\frac{dr}{dt} = 2e^t$$",
        "1. The MLE solves $c/t - d = 0$, so $\\hat t = c/d$.\n2. With a prior the mode is $\\hat t = c/(d + 1)$.",
        SAMPLE + r"In fact any two have correlation $r$. Then $\mathrm{Var}(U_1 + U_2) = 2s^2 + 2rs^2$.",
        r"设 $R$ 为 $d \times k$ 矩阵，$R^T R = I$。",
        r"Let $R$ be a $d \times k$ matrix, $R^T R = I$.",
    ],
)
def test_a_true_step_raises_no_alarm(audit: Audit, text: str) -> None:
    assert audit(text)[-1].verdict in (Verdict.PROVED, Verdict.TESTED, Verdict.GIVEN, Verdict.UNCHECKED)


APART = "Let $U$ and $V$ be independent. "
SPREADS = r"$\mathrm{Var}(U + V) = \mathrm{Var}(U) + \mathrm{Var}(V)$."


@pytest.mark.parametrize(
    "text",
    [
        "1. Assume $B$ is symmetric, so $B + B^T = 2B$.\n2. The slope is $\\nabla_u u^T B u = 2Bu$.",
        "**Model.** Take $B^T B = I$, so $2 B^T B = 2I$.\n\n**Norms.** $\\|Bu\\|^2 = u^T u$.",
        "(a) Suppose $U \\sim N(0, 1)$. Show that $E[U] = 0$.\n\n(b) Show that $E[U^2] = 1$.",
        APART + r"Let $S = U + V$. The sum and its terms are correlated: $\mathrm{Cov}(S, U) = \mathrm{Var}(U)$.",
        APART + r"Let $\mathrm{Cov}(U, W) = c$. Then " + SPREADS,
        APART + "Unlike sampling without replacement, here " + SPREADS,
        r"Let $U \sim N(0, 1)$. We use truncated backpropagation. The input has $E[U^2] = 1$.",
        r"Let $U \sim N(0{,}1)$. Its uncentred second moment is $E[U^2] = 1$.",
        "Under $M_1$, $u = 0.2$. Under $M_2$, $v = 0.1$. The ratio is $u/v = 2$.",
    ],
)
def test_words_about_something_else_withdraw_nothing(audit: Audit, text: str) -> None:
    assert audit(text)[-1].verdict.confirmed


def test_a_heading_may_deny_a_property(confirms: Callable[..., list[bool]]) -> None:
    assert confirms(f"{APART}\n\n## The @ case\n\n{SPREADS}", "usual", "dependent") == [True, False]


def test_a_case_of_namesakes_serves_no_earlier_or_later_step(audit: Audit) -> None:
    step = "$$s = c_1 + c_2 = 4c_1$$"
    claims = audit(f"1. Take two numbers $c_1$ and $c_2$. {step} To see a case, let $c_2 = 3c_1$. {step}\n2. {step}")
    assert [claim.verdict.confirmed for claim in claims if "4c_1" in claim.latex] == [False, True, False]


def test_another_method_changes_no_formula(audit: Audit) -> None:
    assert audit("Let $g(t) = t^2$. We may instead differentiate $g(t)$. $$g'(t) = 2t$$")[-1].verdict.confirmed


def test_a_case_that_is_long_past_raises_no_warning(audit: Audit) -> None:
    assert audit(CURVE + SPECIAL_CASES["letters"] + "Read $w$. " * 50 + SLOPE)[-1].verdict is Verdict.UNCHECKED
