"""What a note says of a symbol holds until the note says otherwise, and no longer."""

from collections.abc import Callable

import pytest

from verify.results import Claim

Audit = Callable[..., list[Claim]]


# Each has a true and a false way to fill its gap.
PAIRS = {
    "bars around a covariance": (r"$$|c \Sigma| = @$$", r"\det(c \Sigma)", r"|c| |\Sigma|"),
    "bars around a symmetric capital": (r"Let $S$ be symmetric. Then $$|2S| = @$$", r"\det(2S)", "2|S|"),
    "capitals that words call matrices": (r"Matrix algebra gives $$(PQ)^2 = @$$", "P Q P Q", "P^2 Q^2"),
    "a value that a bound ends": ("Take $c = 0$ first.\n\nFor $@ > 0$, $$\\frac{u}{1 + c} = u$$", "u", "c"),
    "a value that is denied": ("Here $m = m_0$.\n\nNext $@ \\ne m_0$ and $$(u - m)^2 = (u - m_0)^2$$", "u", "m"),
    "a value that is denied, in Chinese": (
        "先考虑 $c = 0$ 的情形。\n\n当 $@ \\ne 0$ 时，$$(au + c)^2 = a^2 u^2$$",
        "a",
        "c",
    ),
    "a value left for the general case": (
        "Take $c = 0$ first.\n\n@, $$\\frac{uv}{u^2 + c} = \\frac{v}{u}$$",
        "Then",
        "In general",
    ),
    "a matrix declared afresh": (
        "# One\n\nLet $B$ be a symmetric matrix.\n\n# Two\n\nLet $B$ be @. Then $$\\nabla_u u^T B u = 2Bu$$",
        "as above",
        "a square matrix",
    ),
    "a pair declared afresh": (
        "# One\n\nLet $U$ and $V$ be independent.\n\n# Two\n\n@ Then $$Var(U + V) = Var(U) + Var(V)$$",
        "",
        "Let $U$ and $V$ be the returns of two shares.",
    ),
    "a number declared afresh": (
        "# One\n\nLet $u > 0$.\n\n# Two\n\nLet $@ \\in \\mathbb{R}$. $$\\sqrt{u^2} = u$$",
        "v",
        "u",
    ),
    "a variable declared afresh": (r"设 $U \sim N(0, 1)$。现设 $@$ 为骰子的点数，则 $$E[U] = 0$$", "V", "U"),
    "weights of either sign": (
        r"Let $\sum_i v_i = 1$, where $v_i$ may be negative. $$\sum_i @ = 2$$",
        "2 v_i",
        "2 |v_i|",
    ),
    "class proportions": (
        r"With class @ $q_k$, $$\sum_{k=1}^K q_k (1 - q_k) = 1 - \sum_{k=1}^K q_k^2$$",
        "proportions",
        "scores",
    ),
    "labels that become real": (
        r"Let $t_i \in \{0, 1\}$. Now $@ \in \mathbb{R}$. $$(t_i - c)^2 = t_i - 2 t_i c + c^2$$",
        "c",
        "t_i",
    ),
    "labels that words make real": (
        r"Let $t_i \in \{0, 1\}$. The targets $t_i$ are @. $$(t_i + 1)^2 = 3t_i + 1$$",
        "known",
        "real numbers",
    ),
    "labels whose square is one": (
        r"The labels satisfy $t_i^2 = @$. $$(c - a t_i)^2 = c^2 - 2 c a t_i + a^2$$",
        "1",
        "t_i",
    ),
    "a property for the whole note": (
        "# One\n\n@ $B$ is symmetric.\n\n# Two\n\nLet $B$ be square. $$(2B)^T = 2B$$",
        "Throughout,",
        "Here",
    ),
    "a value that words deny": ("Set $c = 0$.\n\nFor @ $c$, $$\\frac{d}{dv}(v^2 + c v^2) = 2v$$", "this", "nonzero"),
    "weights that only sum to one": (r"Let $\sum_i a_i = 1$@. Then $$2 \sum_i |a_i| = 2$$", r" and $a_i \ge 0$", ""),
    "a bound on weights": (
        r"The @ $v_k$ have $\sum_k v_k = 1$. Then $$\sum_k v_k^2 \le 1$$",
        "probabilities",
        "loadings",
    ),
    "two words for one property": (
        r"Take $Q$ symmetric positive definite. $$u^T Q v + v^T Q u = 2 u^T Q @$$",
        "v",
        "u",
    ),
    "the square of one member": (r"Let $s_@^2 = 1$. Then $$s_1^2 + s_2^2 + c = 2 + c$$", "i", "1"),
    "a bound on weights of any sign": (
        r"Let $\sum_{i=1}^n v_i = 1$. Then $$\sum_{i=1}^n v_i^2 @$$",
        r"\ge \frac1n",
        r"\le 1",
    ),
    "weights that words call nonnegative": (
        r"The weights are @ and $\sum_i v_i = 1$. $$2 \sum_i |v_i| = 2$$",
        "nonnegative",
        "fixed",
    ),
    "a property of one of two": (
        r"Let $A, B \in \mathbb{R}^{n \times n}$. Suppose $A$ @ symmetric. Then $$(A+B)^T = A + B$$",
        "and $B$ are",
        "or $B$ is",
    ),
    "a property of one or both": (
        r"Let $A, B \in \mathbb{R}^{n \times n}$. The matrix $A$ @ the matrix $B$ are symmetric. So $$(2B)^T = 2B$$",
        "and",
        "and/or",
    ),
    "a property of one of two, in Chinese": (
        r"设 $A, B \in \mathbb{R}^{n \times n}$。$A$ @ $B$ 是对称矩阵。则 $$(2B)^T = 2B$$",
        "和",
        "或",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), PAIRS.values(), ids=list(PAIRS))
def test_only_the_true_version_is_confirmed(
    confirms: Callable[..., list[bool]], text: str, right: str, wrong: str
) -> None:
    assert confirms(text, right, wrong) == [True, False]


@pytest.mark.parametrize(
    ("said", "denied", "result"),
    [
        ("$X, Y$ be independent", "$X$ and $Y$ are not independent", "E[(X+1)(Y+1)] = (E[X]+1)(E[Y]+1)"),
        ("$A$ be a symmetric matrix", "$A$ is not symmetric", r"\nabla_x (x^T A x) = 2 A x"),
    ],
)
def test_a_result_does_not_outlive_the_property_that_it_came_from(
    audit: Audit, said: str, denied: str, result: str
) -> None:
    claims = audit(f"Let {said}. Then $${result}$$\n\n## Next\n\nNow {denied}. Then $${result}$$")
    assert [claim.verdict.confirmed for claim in claims] == [True, False]


@pytest.mark.parametrize(("arguments", "is_true"), [("x, y", True), ("2x, y", False)])
def test_a_value_at_a_defined_argument_is_not_the_function(audit: Audit, arguments: str, is_true: bool) -> None:
    claims = audit(f"Let $f(x, y) = xy$ and $y = c/x$. Then $$f(x, y) = xc/x = c$$ Also $$s = 3f({arguments}) = 3c$$")
    assert claims[-1].verdict.confirmed is is_true
