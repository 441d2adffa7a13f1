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
