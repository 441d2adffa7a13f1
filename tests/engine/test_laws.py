"""A law, a moment or an independence serves only the variable, and the conditions, for which it was stated."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]


# Each has a true and a false way to fill its gap.
PAIRS = {
    "a variance that is carried along": (
        r"Let $b = E[U] - \theta$. Then $$s = (E[U] - \theta)^2 + \mathrm{Var}[\theta] = b^2 @ \mathrm{Var}[\theta]$$",
        "+",
        "-",
    ),
    "a new mean": (r"Let $U \sim N(0, 1)$. Now let $U$ have mean $m$. Then $$E[2U] = @$$", "2m", "0"),
    "a new mean in a formula": (r"Let $U \sim N(0, 1)$. Now suppose $E[U] = m$. Then $$E[2U] = @$$", "2m", "0"),
    "a moment that is only recalled": (
        r"Let $U \sim \mathrm{Poisson}(c)$. @ mean $c$. Then $$E[U^2] = c + c^2$$",
        "So $U$ has",
        "Now let $U$ have",
    ),
    "an old density": (
        r"Let $U \sim \mathrm{Poisson}(c)$. @Then $$2P(U = 0) = 2e^{-c}$$",
        "",
        "Let $U$ have mean $m$. ",
    ),
    "values of a law": (r"Let $U \sim \mathrm{Bin}(N, p)$. Then $$\sum_{k=@}^N P(U = k) = 1$$", "0", "1"),
    "values in a set": (r"Let $U \in \{@, \dots, N\}$. Then $$\sum_{k=1}^N P(U = k) = 1$$", "1", "0"),
    "values in words": (r"Let $U$ take values in $\{@, \dots, N\}$. Then $$\sum_{k=1}^N P(U = k) = 1$$", "1", "0"),
    "last value": (r"Let $U \in \{0, 1, \dots, @\}$. Then $$\sum_{k=0}^N P(U = k) = 1$$", "N", "2N"),
    "a letter beside its capital": (r"$$p(y, Y)/p(Y) = @$$", r"p(y \mid Y)", "1"),
    "bold beside its capital": (
        r"$$p(\mathbf{y}, \mathbf{Y})/p(\mathbf{Y}) = @$$",
        r"p(\mathbf{y} \mid \mathbf{Y})",
        "1",
    ),
    "marginal beside a capital": (r"$$\int p(y, Y) dy = @$$", "p(Y)", "1"),
    "values in a bare list": (r"Let $U$ take the values $@, \dots, N$. Then $$\sum_{k=1}^N P(U = k) = 1$$", "1", "0"),
    "no variance": (r"$$@ = 0 \Rightarrow U = 0$$", "2U", r"\operatorname{Var}(U)"),
    "a factor that is averaged over": (r"$$E_u[@ g(u)] = @ E_u[g(u)]$$", "c", "u"),
    "a factor that is drawn": (r"Let $@$ be drawn from $q$. $$E_q[u g(v)] = u E_q[g(v)]$$", "v", "u"),
    "a tau with a sign": (r"Here $\tau$ is a @. So $$|\tau| = \tau$$", "scale", "rank correlation"),
    "a prior after the data": (
        r"Let $q \sim \mathrm{Beta}(2, 2)$. We see $s = 7$ heads. $$E[q @] = 1/2$$",
        "",
        r"\mid s",
    ),
    "a prior given a data set": (r"Let $v \sim N(0, 1)$. Then $$E[v @] = 0$$", "", r"\mid D"),
    "a law given its own parameter": (r"Let $U \sim N(m, 1)$. Then $$E[U \mid @] = m$$", "m", "U > 0"),
    "a law given an event": (r"Let $U \sim N(0, 1)$ and $V$ be @. $$E[U \mid V = 1] = 0$$", "independent", "random"),
    "an order statistic": (r"Let $V_i \sim U(0, 1)$ be i.i.d. Then $$E[V_@] = 1/2$$", "3", "{(3)}"),
    "the law of a first member": (r"Let $V_0 \sim N(0, 1)$ and $V_t = 2V_{t-1}$. Then $$E[V_@^4] = 3$$", "0", "1"),
    "a bare E before a sum": (
        r"Let $U_i$ be random variables. $$E\sum_{i=1}^n U_i^2 = \sum_{i=1}^n @$$",
        "E[U_i^2]",
        "E[U_i]^2",
    ),
    "an expectation under a density": (
        r"$$\int q(u) \log \frac{p(v, u)}{q(u)} du = E_q[\log p(v \mid u)] @ \mathrm{KL}(q(u) \| p(u))$$",
        "-",
        "+",
    ),
    "the subject of a density": (r"$$E_q[c \log q(u)] = c @$$", r"E_q[\log q(u)]", r"\log q(u)"),
    "a prior given its data": (
        r"Let $m \sim N(0, 1)$ and $u \sim N(m, 1)$. Then $$\mathrm{Var}(m @) = 1$$",
        "",
        r"\mid u",
    ),
    "a law given a function": (r"Let $U \sim N(0, 1)$ and $V = 2U$. Then $$E[U @] = 0$$", "", r"\mid V"),
    "a law given an event in words": (r"Let $V \sim U(0, 1)$. @ $E[V] = 1/2$.", "Then", "Given that $V > 1/2$,"),
    "a factor made of a random variable": (r"Let $U$ be a random variable and $c = @^2$. $$E[cU] = c E[U]$$", "b", "U"),
    "a response made of its noise": (
        r"Let $t = b u + @$, with $E[\epsilon] = 0$. $$E[t \epsilon] = t E[\epsilon]$$",
        "c",
        r"\epsilon",
    ),
    "masses of independent variables": (
        r"Let $U$ and $V$ be @ random variables. $$2P(U = u, V = v) = 2P(U = u) P(V = v)$$",
        "independent",
        "two",
    ),
    "independence in passing": (r"@ $U$ and $V$ are independent, all is easy. So $$2p(u \mid v) = 2p(u)$$", "As", "If"),
    "a density with a parameter": (r"$$\int g(u) p(u \mid \eta) du = E[g(U)@]$$", "", "^2"),
    "a conditional density": (
        r"Let $u \mid m \sim N(m, 1)$. $$-2 \log p(u @) = (u - m)^2 + \log 2\pi$$",
        r"\mid m",
        "",
    ),
    "a sample from a law": (
        r"Let $U_1, \dots, U_n$ be a sample from $N(c, 4)$. Then $$\mathrm{Var}(U_i) + 1 = @$$",
        "5",
        "3",
    ),
    "a sample from a law, in Chinese": (
        r"设 $U_1, \dots, U_n$ 是来自总体 $N(c, 4)$ 的样本，则 $$D(\bar U) = @$$",
        "4/n",
        "4",
    ),
    "a law in the limit": (r"Here $U$ @ $N(0, 1)$. Then $$E[U^2] + 1 = 2$$", "follows", "converges to"),
    "a summary of a random variable": (
        r"Let $U$ be random and $c = @$. $$E[cU] = c E[U]$$",
        r"\operatorname{median}(U)",
        "g(U)",
    ),
    "any random variables": (
        r"Let $U \sim N(0, 1)$. @, $$E[(U - c)^2] = E[U^2] + c^2$$",
        "Then",
        "For any random variables",
    ),
    "the law of something else": (
        r"@ $V_1, \dots, V_n$ are i.i.d. $N(0, 1)$. $$E[V_i^2] + 1 = 2$$",
        "Here",
        "The errors of",
    ),
    "a plain sample": (
        r"Let $U_1, \dots, U_n$ be a sample from $N(c, 4)$. $$Var(\frac1n \sum_{i=1}^n U_i) = @$$",
        "4/n",
        "4",
    ),
    "a new sample": (r"Let $U_i \sim N(0, 1)$. @Then $$E[U_i^2] = 1$$", "", r"Let $U_1, \dots, U_n$ have mean $m$. "),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $q \sim \mathrm{Beta}(2, 2)$. After $s = 7$ heads in ten tosses, $E[q \mid s] = 9/14 = 0.643$.",
        r"Let $m \sim N(0, 1)$ and $u \mid m \sim N(m, 1)$. We see $u = 2$. Then $\mathrm{Var}(m \mid u) = 1/2$.",
        r"Let $V_i \sim U(0, 1)$ be i.i.d. The largest of three has $E[V_{(3)}] = 3/4$.",
        r"Let $V_0 \sim N(0, 1)$ and $V_t = 2V_{t-1}$. Then $\mathrm{Var}(V_1) = 4$.",
    ],
)
def test_a_law_that_does_not_apply_refutes_nothing(audit: Audit, text: str) -> None:
    assert all(claim.verdict is not Verdict.REFUTED for claim in audit(text))


def test_a_result_about_one_variable_is_not_one_about_any(audit: Audit) -> None:
    example = r"Define $r(U, V) = E[UV] / E[U^2]$. Let $V = cU$. Then $$r(U, V) = E[cU^2] / E[U^2] = c$$"
    claims = audit(example + "\n\nFor any random variables $U, V$, $$r(2U, V) = r(U, V)$$")
    assert claims[-2].verdict.confirmed
    assert not claims[-1].verdict.confirmed
    assert not audit(example + "\n\nFor any random variables $U, V$, $$s = r(U, V) = c$$")[-1].verdict.confirmed


@pytest.mark.parametrize(
    ("label", "is_own"),
    [("m", True), ("m, s^2", True), ("U", True), (r"\theta", True), ("Q", False), ("m_0", False), ("1/2", False)],
)
def test_a_law_serves_only_its_own_measure(audit: Audit, label: str, is_own: bool) -> None:
    text = rf"Let $U \sim N(m, s^2)$. Then $$z = \mathbb{{E}}_{{{label}}}[2U + 1] = 2m @ 1$$"
    right, wrong = (audit(text.replace("@", sign))[-1].verdict for sign in "+-")
    assert right.confirmed is is_own
    assert not wrong.confirmed
    assert is_own or Verdict.REFUTED not in (right, wrong)


@pytest.mark.parametrize(("moment", "is_true"), [(r"2U \mid m", True), ("2U", False)])
def test_a_law_with_a_random_parameter_holds_only_given_it(audit: Audit, moment: str, is_true: bool) -> None:
    text = rf"Let $m \sim N(0, 1)$ and $U \sim N(m, 1)$. Then $$z = \mathrm{{Var}}({moment}) = 4$$"
    assert audit(text)[-1].verdict.confirmed is is_true
