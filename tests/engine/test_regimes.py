"""What a note states for one hypothesis, model or component is not applied to another."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

TWO_LAWS = r"Under $H_0$, $U \sim N(0, 1)$; under $H_1$, $U \sim N(m, 1)$. "


@pytest.mark.parametrize(
    ("words", "value", "verdict"),
    [
        ("Under $H_0$,", "1", Verdict.PROVED),
        ("Under the null hypothesis", "1", Verdict.PROVED),
        ("在 $H_0$ 下", "1", Verdict.PROVED),
        ("Under $H_0$,", "2m + 1", Verdict.CONDITIONAL),
        ("Under $H_1$,", "2m + 1", Verdict.PROVED),
        ("Under $H_1$,", "2m - 1", Verdict.REFUTED),
        ("Under the alternative,", "1", Verdict.CONDITIONAL),
        ("Then", "1", Verdict.UNCHECKED),
        ("Then", "2m - 1", Verdict.UNCHECKED),
    ],
)
def test_each_hypothesis_has_its_own_law(audit: Audit, words: str, value: str, verdict: Verdict) -> None:
    assert audit(f"{TWO_LAWS}{words} $$z = E[2U + 1] = {value}$$")[-1].verdict is verdict


@pytest.mark.parametrize(
    ("stated", "same", "other"),
    [
        ("Under the null hypothesis $W = 2I$.", "Under $H_0$,", "Under the alternative,"),
        ("Under homoscedasticity, $W = 2I$.", "Then", "Under heteroscedasticity,"),
        ("In a balanced design, $W = 2I$.", "Then", "For a general design,"),
    ],
)
def test_a_formula_stays_with_its_regime(audit: Audit, stated: str, same: str, other: str) -> None:
    verdicts = [audit(f"{stated} {words} $$z = u^T W u = 2 u^T u$$")[-1].verdict for words in (same, other)]
    assert verdicts == [Verdict.PROVED, Verdict.CONDITIONAL]


@pytest.mark.parametrize(
    "words",
    [
        r"Let $U \sim N(a, 1)$ if $Z = 1$ and $U \sim N(b, 1)$ if $Z = 0$.",
        r"甲厂产品 $U \sim N(a, 1)$，乙厂产品 $U \sim N(b, 1)$。",
        r"With probability $w$ it equals $a$; otherwise $U \sim N(b, 1)$.",
    ],
)
@pytest.mark.parametrize("mean", ["b", "wa + (1 - w) b"])
def test_a_component_is_not_the_mixture(audit: Audit, words: str, mean: str) -> None:
    assert audit(f"{words} Then $$z = E[U] = {mean}$$")[-1].verdict in (Verdict.GIVEN, Verdict.UNCHECKED)


def test_each_law_of_a_sentence_serves_its_own_conclusion(audit: Audit) -> None:
    text = r"If $U \sim N(1, 1)$ then $E[2U] = 2$, and if $U \sim N(m, 1)$ then $E[2U] = 2m$."
    assert [claim.verdict for claim in audit(text)[1::2]] == [Verdict.PROVED, Verdict.PROVED]


@pytest.mark.parametrize(
    ("stated", "claim"),
    [
        (r"Conditional on the past, $U \sim N(b, s^2)$.", r"\mathrm{Var}(2U) = 4s^2"),
        (r"Given the value of $\theta$, let $U$ and $W$ be independent.", r"E[UW] = E[U] E[W]"),
    ],
)
def test_what_holds_given_something_does_not_hold_marginally(audit: Audit, stated: str, claim: str) -> None:
    verdicts = [audit(f"{stated} {words} $$z = {claim}$$")[-1].verdict for words in ("Then", "Marginally,")]
    assert [verdict.confirmed for verdict in verdicts] == [True, False]


@pytest.mark.parametrize(("subject", "is_refuted"), [("softplus", True), ("derivative", True), ("cubic", False)])
def test_a_formula_for_one_subject_refutes_nothing_about_another(audit: Audit, subject: str, is_refuted: bool) -> None:
    text = rf"The softplus is $g(u) = \log(1 + e^u)$. For the {subject}, $$g'(u) = \frac{{1}}{{1 - e^{{-u}}}}$$"
    assert (audit(text)[-1].verdict is Verdict.REFUTED) is is_refuted


def test_a_supposed_independence_ends_where_the_note_turns_to_correlation(audit: Audit) -> None:
    text = r"If $U$ and $W$ are independent, $E[UW] = E[U] E[W]$. @ Then $$z = E[U^2 W] = E[U^2] E[W]$$"
    verdicts = [audit(text.replace("@", words))[-1].verdict for words in ("", "Twins are strongly correlated.")]
    assert verdicts == [Verdict.PROVED, Verdict.CONDITIONAL]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("from", Verdict.GIVEN), ("starting at", Verdict.GIVEN), ("and get", Verdict.REFUTED)],
)
def test_a_starting_point_is_no_solution(audit: Audit, words: str, verdict: Verdict) -> None:
    assert audit(f"We minimise $g(u) = (u - 4)^2$ {words} $u = -4$.")[-1].verdict is verdict


@pytest.mark.parametrize(
    ("words", "value", "verdict"),
    [
        ("The immediate derivative is", "m_{t-1}", Verdict.PROVED),
        ("The total derivative is", "m_{t-1}", Verdict.UNCHECKED),
        ("The total derivative is", r"m_{t-1} + a \frac{dm_{t-1}}{da}", Verdict.PROVED),
    ],
)
def test_a_total_derivative_moves_the_past(audit: Audit, words: str, value: str, verdict: Verdict) -> None:
    assert audit(rf"Let $m_t = a m_{{t-1}} + g_t$. {words} $$\frac{{dm_t}}{{da}} = {value}$$")[-1].verdict is verdict


@pytest.mark.parametrize(("value", "is_true"), [("0", True), ("b - a", False)])
def test_what_is_defined_beside_a_hypothesis_serves_both(audit: Audit, value: str, is_true: bool) -> None:
    text = r"Let $U \sim N(m, 1)$. We test $H_0: m = a$ against $H_1: m = b$ with $T = U - a$. Under $H_0$, "
    assert audit(text + f"$$z = E[T] = {value}$$")[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("value", "is_true"), [("1", True), ("5", False)])
def test_a_regime_may_follow_its_law(audit: Audit, value: str, is_true: bool) -> None:
    text = r"Suppose $U \sim N(0, 1)$ under $H_0$ and $U \sim N(2, 1)$ under $H_1$. Under $H_0$, "
    assert audit(text + f"$$z = E[U^2] = {value}$$")[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("words", "is_true"), [("Under the null,", True), ("When the null is false,", False)])
def test_a_null_value_ends_with_the_null(audit: Audit, words: str, is_true: bool) -> None:
    text = rf"We test $H_0: m = 0$ with $U \sim N(m, 1)$. {words} $$z = E[U^2] = 1$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("moment", "is_true"), [("prior", True), ("posterior", False)])
def test_a_prior_gives_no_posterior_mean(audit: Audit, moment: str, is_true: bool) -> None:
    text = rf"The prior is $b \sim \mathrm{{Beta}}(2, 2)$. The {moment} mean is $$z = E[b] = 1/2$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(
    ("sign", "verdict"), [(r"\overset{\eqref{null}}{=}", Verdict.REFUTED), ("=", Verdict.UNCHECKED)]
)
def test_to_cite_a_hypothesis_is_to_name_it(audit: Audit, sign: str, verdict: Verdict) -> None:
    stated = r"Under the null hypothesis $$\label{null} m = 0.$$ "
    assert audit(stated + rf"Then $$z = \frac{{n (u - m)^2}}{{s}} {sign} \frac{{n u^3}}{{s}}$$")[-1].verdict is verdict
