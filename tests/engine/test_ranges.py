"""A step that is false only at one point, from one side, or outside the range where it converges is not confirmed."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]


# Each has a true and a false way to fill its gap.
PAIRS = {
    "sides that touch": (r"Let $p$ be a probability. Then $p(1-p) @ 1/4$.", r"\le", "<"),
    "sides that touch at an irrational point": (r"Let $u > 0$. Then $$\log u @ u/e$$", r"\le", "<"),
    "sides that meet at an end": (r"Let $u @ 0$. Then $$\tanh u < u$$", ">", r"\ge"),
    "an excluded point": (r"For $u \ne @$, we have $$e^{u - 1/3} > u + 2/3$$", "1/3", "5"),
    "end of a range": (r"Let $n @ 0$. Then $$\int_0^1 n x^{n-1} dx = 1$$", ">", r"\ge"),
    "pole with two signs": (r"$$\lim_{x \to 0} 1/x^@ = \infty$$", "2", "3"),
    "pole from above": (r"$$\lim_{x \to 0@} 1/x = \infty$$", "^+", ""),
    "pole on one side": (r"$$\lim_{x \to 0@} e^{-1/x} = 0$$", "^+", ""),
    "pole in a sentence": (r"As $x \to 0$, $1/x^@ \to \infty$.", "2", "3"),
    "pole of a positive symbol": (r"Let $x > 0$. As $x \to @$, $1/(x - @) \to \infty$.", "0", "2"),
    "a point excluded earlier": (r"Let $u > @$. Then $$\log u < u/e$$", "3", "2"),
    "a point excluded in words": (r"Let $u > 0$ be any number @ $e$. Then $$\log u < u/e$$", "except", "including"),
    "a point excluded for another symbol": (
        r"Let $c$ be nonzero. Let $p$ be a probability. Then $p(1-p) @ 1/4$.",
        r"\le",
        "<",
    ),
    "a point other than the excluded zero": (r"Let $q$ be a nonzero probability. Then $q(1-q) @ 1/4$.", r"\le", "<"),
    "an expansion after its limit": (r"As $u \to 0$, $$\log(1+u) \approx u @ \frac{u^2}{2}$$", "-", "+"),
    "an expansion after its limit, in Chinese": (r"当 $h \to 0$ 时，$$\sin h \approx h @ \frac{h^3}{6}$$", "-", "+"),
    "a slope after its limit": (r"When $t \approx 0$, $$\sin t \approx @ t$$", "", "2"),
    "a rate after its limit": (r"As $m \to \infty$, $$\frac{c}{\sqrt{m+1}} \approx \frac{c}{@}$$", r"\sqrt m", "m"),
    "a tail": (r"As $u \to \infty$, $1 - \frac{1}{1 + e^{-u}} \approx e^{-@u}$.", "", "2"),
    "a tail on the left": (r"As $u \to -\infty$, $\log(1 + e^u) \approx @ e^u$.", "", "2"),
    "an asymptote": (r"As $u \to \infty$, $$\log(1 + e^u) \approx @ u$$", "", "2"),
    "a limit at a closed end": (r"Let $q \in (0, 1@$. Then $$\lim_{t \to \infty} q^t = 0$$", ")", "]"),
    "a limit on too wide a range": (r"For $0 < a < @$, $$\lim_{t \to \infty} (1 - a)^t = 0$$", "2", "10"),
    "a series on too wide a range": (r"For $0 < q < @$, $$\sum_{t=0}^\infty q^t = \frac{1}{1-q}$$", "1", "1.5"),
    "an integral on too wide a range": (r"For $a @ 0$, $$\int_0^1 u^a du = \frac{1}{a+1}$$", ">", "<"),
    "a generating function for every argument": (
        r"Let $U \sim \text{Exp}(r)$. For @, $$E[e^{sU}] = \frac{r}{r-s}$$",
        "$s < r$",
        "every real $s$",
    ),
    "a log of any real number": (r"For @ $u$, $$\log u^2 = 2 \log u$$", "positive", "real"),
    "a root of any real numbers": (r"For all @ numbers $u, v$, $$\frac{u+v}{2} \ge \sqrt{uv}$$", "positive", "real"),
    "a log of a normal variable": (r"Let $U \sim @$. Then $$\log U^2 = 2 \log U$$", r"\text{Exp}(1)", "N(0, 1)"),
    "a series with only a start": (r"$$\sum_{j @ 0} \frac{u^j}{j!} = e^u$$", r"\ge", ">"),
    "two series with different starts": (r"$$\sum_{j \ge 0} 2^{-j} = @ \sum_{j \ge 1} 2^{-j}$$", "1 +", ""),
    "a series of matrices": (r"$$(I - B)^{-1} v = \sum_{j=@}^\infty B^j v$$", "0", "1"),
    "a whole exponent": (r"$$|(1 - ab)^k u| = @^k |u|$$", "|1 - ab|", "(1 - ab)"),
    "two curves that meet at zero": (r"$$u \Phi(u) \approx @$$", r"\frac{u}{2}", r"u \sigma(-1.7u)"),
    "a positive part": (r"$$(u)_+ @ (-u)_+ = u$$", "-", "+"),
    "columns written as tuples": (r"$$(1, 3)^T - 0.1 (2, 6)^T = (0.8, @)^T$$", "2.4", "3.6"),
    "a double integral": (r"$$\int_0^1 \int_0^1 uv(u + v) du dv = @$$", "1/3", "1/4"),
    "an integral over a triangle": (r"$$\int_0^1 dv \int_0^v 8 u^2 v^2 du = @$$", "4/9", "8/9"),
    "two sides with one limit": (r"As $q \to 0$, $(1 - q)^m \approx e^{@mq}$.", "-", ""),
    "a density on a triangle": (r"Let $g(u, v) = 8uv$ for $0 < v < @$. Then $$\int_0^1 g(u, v) dv = 4u$$", "1", "u"),
    "a squared positive part": (r"$$(u - c)^2_+ = @^2$$", r"\max(0, u - c)", "(u - c)"),
    "limits that name their variable": (r"$$\int_{u=0}^1 \int_{v=0}^2 u v^2 du dv = @$$", "4/3", "2/3"),
    "limits for another variable": (r"Let $u = x^2$. Then $$z = \int_{x=0}^1 x \, d@ = \frac12$$", "x", "u"),
    "limits for the variable behind the differential's": (
        r"Let $u = 2x$. Then $$z = \int_{@=0}^1 u \, du = \frac12$$",
        "u",
        "x",
    ),
    "the limits of a triangle": (
        r"Let $g(u, v) = 2$ for $0 < @ < 1$. Then $$\int_0^v g(u, v) du = 2v$$",
        "u < v",
        "v < u",
    ),
    "an expansion in two symbols": (r"$$s = e^u (1 + v) = 1 + u + @v + O(u^2 + v^2)$$", "", "2"),
    "pole of a probability": (r"Let $0 < p < 1$. As $p \to 1$, $p/(1-p) \to @\infty$.", "", "-"),
    "end of an interval": (r"Let $p \in @0, 1]$. Then $$\sum_{k=0}^\infty p (1-p)^k = 1$$", "(", "["),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize("joint", [", and", ",", " but"])
def test_each_statement_has_the_condition_behind_it(audit: Audit, joint: str) -> None:
    text = rf"We have $\sqrt{{u^2}} = u$ if $u > 0${joint} $\sqrt{{u^2}} = @u$ if $u < 0$."
    found = [[claim.verdict.confirmed for claim in audit(text.replace("@", sign))[::2]] for sign in ("-", "")]
    assert found == [[True, True], [True, False]]


def test_a_gap_that_only_fades_is_no_touch(audit: Audit) -> None:
    assert audit(r"Let $u > 0$. Then $$\tanh u < 1 + e^{-u^2}$$")[-1].verdict in (Verdict.TESTED, Verdict.PROVED)


@pytest.mark.parametrize("factor", [r"\max(x - 5, 0)", r"\mathbb{1}[x > 4]"])
def test_an_integrand_that_starts_far_out_is_not_zero(audit: Audit, factor: str) -> None:
    assert not audit(rf"$$s = \int_0^\infty e^{{-x}} {factor} dx = 0$$")[-1].verdict.confirmed
    assert audit(rf"$$s = \int_0^\infty 2 e^{{-x}} {factor} dx = 2 \int_0^\infty e^{{-x}} {factor} dx$$")[
        -1
    ].verdict.confirmed


def test_no_integral_is_repaired_by_emptying_its_range(audit: Audit) -> None:
    assert audit(r"$$\int_{-1}^{1} \frac{x^2}{x} dx = 0$$")[-1].verdict is not Verdict.REFUTED


@pytest.mark.parametrize(("factor", "verdict"), [("2", Verdict.TESTED), ("3", Verdict.REFUTED)])
def test_an_order_term_lets_only_its_own_symbols_shrink(audit: Audit, factor: str, verdict: Verdict) -> None:
    claims = audit(rf"$$s = (a + \epsilon h)^2 = a^2 + {factor} \epsilon a h + O(\epsilon^2)$$")
    assert claims[-1].verdict is verdict


def test_limits_for_another_variable_refute_nothing(audit: Audit) -> None:
    assert audit(r"Let $u = x^2$. Then $$z = \int_{x=0}^1 x \, du = \frac23$$")[-1].verdict is not Verdict.REFUTED
