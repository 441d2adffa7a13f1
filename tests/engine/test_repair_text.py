"""The text of a repair is LaTeX that a reader takes as the checker does."""

from collections.abc import Callable

import pytest

from verify.results import Claim

Audit = Callable[..., list[Claim]]

GAMMA = r"Let $T \sim \text{Gamma}(n, \theta)$. Then $E[1/T] = @$."
REPAIRS = {
    "a bare denominator": (GAMMA, r"\frac\theta n", r"\frac\theta {n-1}"),
    "a denominator in braces": (GAMMA, r"\frac{\theta}{n}", r"\frac{\theta}{n-1}"),
    "a log before a slash": (r"$$\log(a^{1/n}) = @$$", "a/n", r"\log\left(a\right)/n"),
    "a factor before a numeral": (r"$$\frac{d}{dx} \frac{x}{2n} = @$$", "1/n", r"\frac{1}{2} \cdot 1/n"),
    "a product below a slash": (r"$$\frac{d}{dx} \frac{x}{ab} = @$$", r"1/\sqrt{ab}", "1/(ab)"),
    "a letter brought up to a command": (r"$$\frac{d}{dx} \lambda n x = @$$", r"\lambda^2n", r"\lambda n"),
    "an oblong matrix": (
        r"Let $X \in \mathbb{R}^{n \times d}$. Then $$\nabla_w \|Xw - y\|^2 = @$$",
        "2X(Xw - y)",
        "2X^T(Xw - y)",
    ),
}


@pytest.mark.parametrize(("text", "written", "repaired"), REPAIRS.values(), ids=list(REPAIRS))
def test_a_repair_is_written_with_the_brackets_that_it_needs(
    audit: Audit, text: str, written: str, repaired: str
) -> None:
    repair = audit(text.replace("@", written))[-1].repair
    assert repair and repair.corrected.endswith("= " + repaired)
