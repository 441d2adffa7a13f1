"""Worked examples: numbers that are given, carried along, rounded and written with commas."""

from collections.abc import Callable

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

THIRDS = r"Let $c = 3$. $$v = \begin{pmatrix} 1/c \\ 2/c \end{pmatrix} = \begin{pmatrix} @ \end{pmatrix}$$"
# The first filling is true, and the second is refuted.
SLIPS = {
    "a formula of given values": (r"Let $u = 0.9$ and $v = 0.6$. Then $$r = \frac{u - v}{1 - v} = @$$", "0.75", "0.41"),
    "a slope at a given point": ("Let $g(t) = t^3 - t$ and $t_1 = 1.1$. Then $g'(t_1) = @$.", "2.63", "4.73"),
    "a matrix of numbers": (
        r"Let $T = \begin{pmatrix} 0.9 & 0.1 \\ 0.3 & 0.7 \end{pmatrix}$. "
        r"Then $$T^2 = \begin{pmatrix} 0.84 & 0.16 \\ @ & 0.52 \end{pmatrix}$$",
        "0.48",
        "0.42",
    ),
    "rounded entries": (THIRDS, r"0.333 \\ 0.667", r"0.333 \\ 0.867"),
    "a point": ("Start at $(u_0, v_0) = (3, 1)$. Then $$u_1 = u_0 - 2v_0 = @$$", "1", "5"),
    "a count named k": ("Let $k = 7$ and $c = 2$. Then $$b = c + k = @$$", "9", "5"),
    "a decimal comma": (r"$$0{,}5 + 1 = @$$", "1{,}5", "2{,}5"),
    "a slope under an if": (
        r"若 $l(u, v) = (u - v)^2$，则 $$\frac{\partial l}{\partial v} = @$$",
        "2(v - u)",
        "2(u - v)",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), SLIPS.values(), ids=list(SLIPS))
def test_a_slip_is_caught(audit: Audit, text: str, right: str, wrong: str) -> None:
    assert audit(text.replace("@", right))[-1].verdict.confirmed
    assert audit(text.replace("@", wrong))[-1].verdict is Verdict.REFUTED


PAIRS = {
    "thousands": (r"$$250 \times 50 + 7 = 12{,}500 + 7 = @$$", "12{,}507", "12{,}493"),
    "a function at its given argument": (
        "Let $g(t) = 2^t$ and $t = 3$. Then $$y = g(t) = 8$$ Also $$z = g(1) = @$$",
        "2",
        "8",
    ),
    "a value above the subheadings": (
        "# Sheet\n\nLet $c = 0.5$.\n\n## First\n\nWords.\n\n## Second\n\n$$s = 2/(1 - c) = @$$",
        "4",
        "3",
    ),
    "a sample above the subheadings": (
        "Let $U_1, \\dots, U_n$ be i.i.d. with variance $s^2$.\n\n## A\n\n$a$\n\n## B\n\n$b$\n\n## C\n\n"
        r"$$v = \mathrm{Var}(U_1 + U_2) = @$$",
        "2s^2",
        "4s^2",
    ),
    "a deviation from its square": (r"The sample variance is $s^2 = 9$, so $$r = s/2 = @$$", "1.5", "4.5"),
    "a noise named in words": (
        r"Let $E[\epsilon] = 0$. The estimate $\hat g$ is independent of the noise $\epsilon$. "
        r"$$z = E[\epsilon \hat g] = @$$",
        r"E[\epsilon] E[\hat g]",
        r"E[\hat g]",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        "## First\n\nLet $c = 0.5$.\n\n## Second\n\n$$s = 2/(1 - c) = 4$$",
        r"$$250 \times 50 + 7 = 12,500 + 7$$",
        r"$$2,100 \times 2 = 2,200$$",
        r"$$z = 22/7 = 3{,}143$$",
        THIRDS.replace("@", r"0.33 \\ 0.667"),
        r"Let $p = 0.2$ and $n = 50$. In percentage points, $$s = \sqrt{p(1-p)/n} = 5.7$$",
        r"$$z = e^3 = 20{,}086$$",
        r"Let $u = 0.9$ and $v = 0.8$. The rate is $q = uv = 72$%.",
        "Let $c = 0.3$ and $g = 4$. The schedule cuts it tenfold, so $$s = c g = 0.12$$",
        "Let $c = 0.1$ and $g = 4$. We clip the gradient. The step is $s = c g = 0.1$.",
        "We compare $(c, d) = (10, 0.5)$ with $(c, d) = (100, 0.1)$. The former has $s = cd = 5$.",
        "# Models\n\nA line has $c = 1$.\n\n## Planes\n\nThere are three inputs, so $s = c + 1 = 4$.",
        "# Laws\n\nThe plots use $c = 0$.\n\n## Squares\n\n$$s = (c + d)^2 = d^2$$",
        "The equations are $u + v = 3$ and $u - v = 1$. One sweep gives $v = 1$, $u = 3$.",
        r"Let $p = 0.25$. Then $$h = -\log p = 2$$",
        r"Let $u = 30$. Then $$y = \sin u = 0.5$$",
        "Let $u = 7$, $v = 2$. Then $$q = u / v = 3$$",
        "Let $u = 7$, $v = 2$. For the other group, $$q = u v = 30$$",
        r"Let $w = 1$, $g = 2$. Update $w \leftarrow w - 0.1 g$. Then $$y = 3w = 2.4$$",
    ],
)
def test_what_may_mean_something_else_is_left_undecided(audit: Audit, text: str) -> None:
    assert audit(text)[-1].verdict is Verdict.UNCHECKED


@pytest.mark.parametrize("start", ["$u = 1$", "$(u, v) = (1, 2)$"])
def test_a_slope_may_be_set_to_zero_away_from_the_start(audit: Audit, start: str) -> None:
    text = rf"Let $g = u^2 + v^2$ and start at {start}. The minimiser has $\frac{{\partial g}}{{\partial u}} = 0$."
    assert audit(text)[-1].verdict is not Verdict.REFUTED
