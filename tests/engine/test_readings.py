"""Notation with two readings is confirmed only under the one that its context shows."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

LISTED = r"$$z = \mathrm{tr}(\mathrm{diag}(%s)) + c = \sum_{j=1}^d s_j + c$$"

# Each has a true and a false way to fill its gap.
PAIRS = {
    "density of a vector": (
        r"Let $u \in \mathbb{R}^d$. Then $$\frac{\partial}{\partial u_2} \log p(u) = @$$",
        r"\frac{1}{p(u)} \frac{\partial}{\partial u_2} p(u)",
        "0",
    ),
    "gradient of a density": (
        r"Let $u \in \mathbb{R}^d$. Then $$\|\nabla_u p(u)\|^2 = @$$",
        r"\sum_{i=1}^d (\frac{\partial p(u)}{\partial u_i})^2",
        r"(\sum_{i=1}^d \frac{\partial p(u)}{\partial u_i})^2",
    ),
    "rounded bits": (r"A die has entropy $\log 6 = @$ bits.", "2.585", "2.685"),
    "an inverse sine": (r"$$\frac{d}{dq} \arcsin \sqrt q = \frac{1}{@\sqrt{q(1-q)}}$$", "2", ""),
    "an inverse cosine": (r"$$\arccos(-1) = @$$", r"\pi", "0"),
    "an average with no limits": (
        r"Let $K = \frac{1}{2N} \sum_j (t_j - c)^2$. $$\frac{\partial K}{\partial c} = @ - \frac1N \sum_j t_j$$",
        "c",
        "Nc",
    ),
    "a sum over another index than the average": (
        r"$$\frac1n \sum_i u_i + \sum_@ c = \frac1n \sum_i u_i + nc$$",
        "i",
        "j",
    ),
    "a transposed gradient": (
        r"We use @ layout. $$\frac{\partial a^T W b}{\partial W} = b a^T$$",
        "numerator",
        "the usual",
    ),
    "logs that are natural": (r"The loss is measured in @. $$-\log 0.25 = 2$$", "bits", "nats"),
    "a telescope to a capital": (r"$$\sum_{t=0}^{T-1} (a_t - a_{t+1}) = a_0 @ a_T$$", "-", "+"),
    "a differential over a bar": (r"$$\int_1^4 \frac{@ dt}{\sqrt t} + 1 = 3$$", "", "2"),
    "a whole percentage": (r"$$1 - 0.95^{20} = @\%$$", "64", "65"),
    "a family of another length": (
        r"Let $U_1, \dots, U_@$ be i.i.d. with mean $c$. $$E[\frac1n \sum_i U_i] = c$$",
        "n",
        "m",
    ),
    "an index with another range": (
        r"For $k = 1, \dots, @$, $$\frac1N \sum_k (c_k + 1) = \frac1N \sum_k c_k + 1$$",
        "N",
        "K",
    ),
    "bits that are nats": (r"The entropy is $\log 3 \approx @$ bits.", "1.585", "1.099"),
    "a diagonal with entries": (r"Here $D$ is @ with entries $d_j$. $$(U D V^T)^T = V D U^T$$", "diagonal", "square"),
    "the end of a listed diagonal": (LISTED % "s_1, \\dots, s_@", "d", "k"),
    "the start of a listed diagonal": (LISTED % "s_@, \\dots, s_d", "1", "2"),
    "a diagonal from a list": (
        r"Let $S = \mathrm{diag}(s_1, \dots, s_d)$. $$\mathrm{tr}(S) + c = \sum_{j=1}^d @ + c$$",
        "s_j",
        "s_j^2",
    ),
    "a prime on a named function": (r"$$2 \tanh'(u) = 2 (1 @ \tanh^2(u))$$", "-", "+"),
    "a star and a square": (r"$$(1 - c^*)^2 = 1 @ 2c^* + c^{*2}$$", "-", "+"),
    "a transpose in a note with a horizon": (
        r"Let $G = \sum_{t=0}^{T-1} r_t$. $$\|v - Z\beta\|^2 = v^T v @ 2\beta^T Z^T v + \beta^T Z^T Z \beta$$",
        "-",
        "+",
    ),
    "a sum over classes": (
        r"There are $n$ points@. $$\frac1n \sum_k (c_k + 1) = \frac1n \sum_k c_k + 1$$",
        "",
        " in $K$ classes",
    ),
    "counts beside a matrix": (r"A matrix for $N$ and $M$ points has $$(N + M)^2 = N^2 + @NM + M^2$$", "2", "3"),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("With repeated indices summed,", r"\partial(u_i u_i)/\partial u_j = 2u_j"),
        ("In floating point,", "e^{-900} = 0"),
        ("In degrees,", r"\sin(30) = 0.5"),
        ("Squaring entrywise,", r"\begin{bmatrix}1&2\\0&3\end{bmatrix}^2 = \begin{bmatrix}1&4\\0&9\end{bmatrix}"),
    ],
)
def test_words_that_change_the_arithmetic_excuse_a_step(audit: Audit, words: str, claim: str) -> None:
    verdicts = [audit(f"{lead} ${claim}$.")[-1].verdict for lead in (words, "Then")]
    assert verdicts == [Verdict.UNCHECKED, Verdict.REFUTED]


@pytest.mark.parametrize(("count", "verdict"), [(55, Verdict.PROVED), (450, Verdict.UNCHECKED)])
def test_a_long_run_of_divisions_costs_at_most_itself(audit: Audit, count: int, verdict: Verdict) -> None:
    run = "x" + "/y" * count
    claims = audit(f"$$s = {run} = 2 ({run}) - {run}$$\n\n$$(a+b)^2 = a^2 + 2ab + b^2$$")
    assert [claim.verdict for claim in claims[-2:]] == [verdict, Verdict.PROVED]
    assert all(claim.reason != "internal-error" for claim in claims)
