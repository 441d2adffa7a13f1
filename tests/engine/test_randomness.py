"""What is random, and what a condition tells of it, follows from the formulas and not from their letters."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

NOISE = r"Let $\epsilon_t \sim N(0, 1)$. "
REGRESSION = r"Let $\epsilon \sim N(0, 1)$, $y = b x + \epsilon$ and $w = 2y$. "


@pytest.mark.parametrize("factor", ["c", r"\mu", r"\rho"])
@pytest.mark.parametrize("value", ["@^2", "k(@)", "F(@)", r"\phi(@)", r"\mathrm{ReLU}(@)"])
def test_a_function_of_a_random_variable_is_random(audit: Audit, factor: str, value: str) -> None:
    text = rf"Let $U$ be a random variable and ${factor} = {value}$. $$z = E[{factor} U] = {factor} E[U]$$"
    verdicts = [audit(text.replace("@", letter))[-1].verdict for letter in "bU"]
    assert verdicts == [Verdict.PROVED, Verdict.CONDITIONAL]


@pytest.mark.parametrize("value", ["EU", "H(U)", r"\sqrt{D(U)}", r"\mathrm{sd}(U)", r"\sigma(U)", r"\int U p(U) dU"])
def test_a_summary_of_a_random_variable_is_constant(audit: Audit, value: str) -> None:
    text = rf"Let $U$ be a random variable and $\sigma = {value}$. $$z = E[\sigma U] = \sigma E[U]$$"
    assert audit(text)[-1].verdict is Verdict.PROVED


@pytest.mark.parametrize("letter", ["u", r"\xi", r"\omega", r"\zeta"])
def test_what_is_averaged_over_stays_inside(audit: Audit, letter: str) -> None:
    text = r"$$z = E_#[@ g(#)] = @ E_#[g(#)]$$".replace("#", letter)
    assert [audit(text.replace("@", factor))[-1].verdict.confirmed for factor in ("c", letter)] == [True, False]


@pytest.mark.parametrize("law", ["q", "r", r"\pi"])
def test_the_argument_of_the_law_is_averaged_over(audit: Audit, law: str) -> None:
    text = rf"$$z = E_{law}[c \log {law}(u)] = c @$$"
    ends = rf"E_{law}[\log {law}(u)]", rf"\log {law}(u)"
    assert [audit(text.replace("@", end))[-1].verdict.confirmed for end in ends] == [True, False]


@pytest.mark.parametrize(
    ("given", "is_true"), [("x", True), ("y", False), ("x, y", False), ("y = 3", False), ("w", False)]
)
def test_a_response_tells_of_its_noise(audit: Audit, given: str, is_true: bool) -> None:
    verdict = audit(REGRESSION + rf"Then $$E[\epsilon \mid {given}] = 0$$")[-1].verdict
    assert verdict.confirmed is is_true


@pytest.mark.parametrize("recurrence", [r"x_t = a x_{t-1} + \epsilon_t", r"x_{t+1} = a x_t + \epsilon_{t+1}"])
@pytest.mark.parametrize(("time", "is_true"), [("t-1", True), ("t", False), ("t+1", False)])
def test_only_the_past_is_free_of_a_shock(audit: Audit, recurrence: str, time: str, is_true: bool) -> None:
    verdict = audit(NOISE + rf"Let ${recurrence}$. Then $$E[\epsilon_t \mid x_{{{time}}}] = 0$$")[-1].verdict
    assert verdict.confirmed is is_true


@pytest.mark.parametrize("name", ["g", "a", r"\phi"])
def test_a_value_named_after_its_function_is_random(audit: Audit, name: str) -> None:
    text = rf"Let $W$ be a random variable and ${name} = {name}(W)$. $$z = E[{name} W] = {name} E[W]$$"
    assert not audit(text)[-1].verdict.confirmed


@pytest.mark.parametrize("letter", "HVD")
@pytest.mark.parametrize(
    "words", ["Let $@(u) = u^2$.", "Let $@$ be a smooth function.", "Take the function $@$.", "设 $@$ 是连续函数。"]
)
def test_a_letter_that_the_note_makes_a_function_is_no_summary(audit: Audit, letter: str, words: str) -> None:
    claim = " Let $U$ be a random variable and $c = @(U)$. $$z = E[cU] = cE[U]$$"
    verdicts = [audit(text.replace("@", letter))[-1].verdict for text in (claim, words + claim)]
    assert verdicts == [Verdict.PROVED, Verdict.CONDITIONAL]


@pytest.mark.parametrize(("words", "is_true"), [("The entropy is finite.", True), ("", False)])
def test_a_small_h_is_an_entropy_only_where_the_note_speaks_of_one(audit: Audit, words: str, is_true: bool) -> None:
    assert audit(words + " $$z = E[h(W) W] = h(W) E[W]$$")[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        (r"E_\eta[\eta g(\eta)] = \eta E_\eta[g(\eta)]", False),
        (r"E_G[a \log G(w)] = a \log G(w)", False),
        (r"\mathbb{E}[r + f(s)] = r + f(s)", False),
        (r"\mathbb{E}[a + \mu] = a + \mu", True),
    ],
)
def test_an_expectation_averages_over_something(audit: Audit, claim: str, is_true: bool) -> None:
    assert audit(f"$$z = {claim}$$")[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(
    ("law", "label", "is_true"),
    [
        (r"p(x \mid \theta)", r"\theta", True),
        (r"p(\theta)", r"\theta", False),
        (r"q(x \mid \theta)", "q", True),
        (r"q(x, \theta)", "q", False),
    ],
)
def test_a_law_in_the_section_shows_what_is_averaged_over(audit: Audit, law: str, label: str, is_true: bool) -> None:
    text = rf"We use ${law}$. $$z = \mathbb{{E}}_{label}[\theta x] = \theta \mathbb{{E}}_{label}[x]$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(
    "link", ["The response $y$ depends on $@$.", "Let $a = @ + 1$, $b = 2a$, $c = 3b$, $d = c + 1$ and $y = d + x$."]
)
def test_words_or_many_definitions_tie_a_response_to_its_noise(audit: Audit, link: str) -> None:
    text = r"Let $\epsilon \sim N(0, 1)$. " + link + r" Then $$E[\epsilon \mid y] = 0$$"
    assert [audit(text.replace("@", cause))[-1].verdict.confirmed for cause in ("u", r"\epsilon")] == [True, False]


@pytest.mark.parametrize(
    ("words", "is_true"),
    [
        ("Let $U_i$ and $W_i$ be independent.", False),
        ("设 $U_i$ 与 $W_i$ 相互独立。", False),
        ("Let $U_i$ and $W_i$ be i.i.d.", True),
        ("Let $U_i$ and $W_i$ be independent samples.", True),
        (r"Let $U_1, \dots, U_n$ be independent. Let $U_i$ and $W_i$ be independent.", True),
    ],
)
def test_independence_of_two_members_is_none_within_a_sequence(audit: Audit, words: str, is_true: bool) -> None:
    across = r" Then $$z = \sum_{i=1}^n \mathbb{E}[U_i W_i] = \sum_{i=1}^n \mathbb{E}[U_i] \mathbb{E}[W_i]$$"
    within = r" Then $$z = \mathrm{Var}(\sum_{i=1}^n U_i) = \sum_{i=1}^n \mathrm{Var}(U_i)$$"
    assert [audit(words + claim)[-1].verdict.confirmed for claim in (across, within)] == [True, is_true]


@pytest.mark.parametrize("latent", ["u", r"\mathbf{u}", r"\mathbf{U}"])
@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
def test_an_expectation_under_a_density_needs_no_brackets(audit: Audit, latent: str, sign: str, is_true: bool) -> None:
    text = rf"$$z = \mathbb{{E}}_{{q(@)}} \log p(x, @) = \log p(x) {sign} \int q(@) \log p(@ \mid x) d@$$"
    assert audit(text.replace("@", latent))[-1].verdict.confirmed is is_true


def test_a_plain_variable_sums_over_its_bold_twin(audit: Audit) -> None:
    text = r"$$z = \sum_u p(x, \mathbf{u}) = p(@)$$"
    assert [audit(text.replace("@", kept))[-1].verdict.confirmed for kept in ("x", r"x, \mathbf{u}")] == [True, False]


@pytest.mark.parametrize(
    ("words", "spread", "verdict"),
    [
        ("At a new point,", r"+ \mathrm{Var}[\hat g(u)]", Verdict.PROVED),
        ("Then", r"+ \mathrm{Var}[\hat g(u)]", Verdict.UNCHECKED),
        ("At a new point,", r"- \mathrm{Var}[\hat g(u)]", Verdict.REFUTED),
        ("At a new point,", "", Verdict.UNCHECKED),
    ],
)
def test_a_fitted_function_varies_with_the_sample(audit: Audit, words: str, spread: str, verdict: Verdict) -> None:
    claim = rf"E[(g(u) + \epsilon - \hat g(u))^2] = (g(u) - E[\hat g(u)])^2 + s^2 {spread}"
    assert audit(rf"Let $\epsilon \sim N(0, s^2)$. {words} $$z = {claim}$$")[-1].verdict is verdict


@pytest.mark.parametrize(
    "words",
    ["Let $U$ and $W$ be uncorrelated.", "设 $U$ 与 $W$ 不相关。", "<!-- verify: assume U and W are uncorrelated -->"],
)
@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        (r"\mathrm{Var}(U - W) = \mathrm{Var}(U) + \mathrm{Var}(W)", True),
        (r"E[UW] = E[U] E[W]", True),
        (r"E[U^2 W] = E[U^2] E[W]", False),
        (r"E[e^U W] = E[e^U] E[W]", False),
        (r"E[U \mid W] = E[U]", False),
        (r"E[UZ] = E[U] E[Z]", False),
    ],
)
def test_uncorrelated_serves_second_moments_only(audit: Audit, words: str, claim: str, is_true: bool) -> None:
    assert audit(f"{words}\n\n$$z = {claim}$$")[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("power", "value", "is_true"), [("", "0", True), ("^2", "s^4", False)])
def test_white_noise_is_uncorrelated_but_not_independent(audit: Audit, power: str, value: str, is_true: bool) -> None:
    text = rf"Let $w_t$ be white noise with variance $s^2$. Then $$z = E[w_t{power} w_{{t+1}}{power}] = {value}$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("words", "verdict"), [("相互独立", Verdict.PROVED), ("是随机变量", Verdict.CONDITIONAL)])
def test_a_variance_without_brackets_is_no_factor(audit: Audit, words: str, verdict: Verdict) -> None:
    assert audit(f"设随机变量 $U$ 与 $W$ {words}，则 $D(U + W) = DU + DW$。")[-1].verdict is verdict


@pytest.mark.parametrize(("value", "is_true"), [("1/b", True), ("b", False)])
def test_a_normal_law_may_be_given_by_its_precision(audit: Audit, value: str, is_true: bool) -> None:
    text = rf"Let $U \sim N(m, b)$, where $b$ is the precision. Then $$z = \mathrm{{Var}}(U) = {value}$$"
    assert audit(text)[-1].verdict.confirmed is is_true


def test_a_property_before_a_law_is_not_that_of_the_next_symbol(audit: Audit) -> None:
    text = r"Let $U_1, \dots, U_n$ be independent $N(0, 1)$ and $S = \sum_{i=1}^n U_i$. "
    claim = r"Then $$\mathrm{Var}(S) = \sum_{i=1}^n \mathrm{Var}(U_i)$$"
    assert audit(text + claim)[-1].verdict is Verdict.PROVED


@pytest.mark.parametrize("words", ["设 $U$ 与 $W$ 不相关", r"设 $U \sim N(0, 1)$，$W \sim N(0, 4)$ 且相互独立"])
@pytest.mark.parametrize(("sign", "is_true"), [("+", True), ("-", False)])
def test_any_hint_of_chance_makes_a_bare_d_a_variance(audit: Audit, words: str, sign: str, is_true: bool) -> None:
    assert audit(f"{words}，令 $Z = U - W$，则 $$DZ = DU {sign} DW$$")[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("words", "is_true"), [("its variance", True), ("the discriminator's output", False)])
def test_a_discriminator_is_no_variance(audit: Audit, words: str, is_true: bool) -> None:
    text = f"Let $U$ be a random variable and $D(U)$ {words}. $$z = E[U D(U)] = E[U] D(U)$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("spread", "is_true"), [(r"+ \mathrm{Var}[g(u)]", True), ("", False)])
def test_a_function_with_a_mean_at_a_fixed_point_is_random(audit: Audit, spread: str, is_true: bool) -> None:
    text = rf"At a fixed $u$, $$z = \mathbb{{E}}[(g(u) - f(u))^2] = (\mathbb{{E}}[g(u)] - f(u))^2 {spread}$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("words", "is_true"), [("mean zero and", True), ("the regressors, with", False)])
def test_uncorrelated_with_something_else_says_nothing_of_a_sequence(audit: Audit, words: str, is_true: bool) -> None:
    text = rf"Let $u_t$ be uncorrelated with {words} variance $s^2$. $$z = \mathrm{{Var}}(u_t - u_{{t-1}}) = 2s^2$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize(("other", "is_true"), [(r"\epsilon", True), (r"\hat\beta", False), ("T", False)])
def test_two_estimates_share_their_sample(audit: Audit, other: str, is_true: bool) -> None:
    text = rf"At a new point, $$z = E[{other} \hat g(u)] = E[{other}] E[\hat g(u)]$$"
    assert audit(text)[-1].verdict.confirmed is is_true


@pytest.mark.parametrize("letters", [("U", "W"), ("A", "B"), (r"\xi", r"\eta")])
@pytest.mark.parametrize(("factor", "is_true"), [("4", True), ("2", False)])
def test_a_bare_d_is_a_variance_whatever_the_letters(
    audit: Audit, letters: tuple[str, str], factor: str, is_true: bool
) -> None:
    one, other = letters
    text = f"设随机变量 ${one}$ 与 ${other}$ 不相关，则 $$D(2{one} + {other}) = {factor} D{one} + D{other}$$"
    assert audit(text)[-1].verdict.confirmed is is_true
