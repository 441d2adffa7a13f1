"""Right steps that a naive checker would refute. ⟦right¦wrong⟧ gives each one a wrong twin."""

from collections.abc import Callable

import pytest
from steps import spoilings, unspoilt

from verify.results import Claim

Audit = Callable[..., list[Claim]]

TRAPS = {
    "defined symbol": r"Let $\bar u = \frac{1}{n}\sum_{i=1}^n u_i$. Then $$\sum_{i=1}^n c u_i = ⟦n¦2n⟧ c \bar u$$",
    "constraint in prose": (
        r"The target $t$ is one-hot. Then "
        r"$$\sum_{k=1}^K t_k (a_k - c) = \sum_{k=1}^K t_k a_k ⟦-¦+⟧ c$$"
    ),
    "equation to solve": (
        r"Setting the derivative to zero, "
        r"$$0 = \frac{k}{q} - \frac{m-k}{1-q}$$ and solving gives $$q = \frac{k}{⟦m¦m+k⟧}$$"
    ),
    "reach of a sum": r"We have $$-\sum_{i=1}^n u_i + v_i = -\sum_{i=1}^n u_i - ⟦¦2⟧\sum_{i=1}^n v_i$$",
    "call or product": r"Let $g(t) = t^2$. Then $$c(a+b) + g(a+b) = ca + cb + ⟦(a+b)^2¦a^2+b^2⟧$$",
    "redefinition": (
        r"Let $C(w) = \sum_{i=1}^n (w - t_i)^2$. For a single example, define $C(w) = (w - t)^2$. Then "
        r"$$\frac{dC}{dw} = 2(w ⟦-¦+⟧ t)$$"
    ),
    "argmax": r"We have $$\arg\max_w \log\left(3 e^{-(w-c)^2}\right) = \arg⟦\min¦\max⟧_w (w-c)^2$$",
    "absorbed constant": (
        r"We have "
        r"$$\log p(w) = -\frac{1}{2}(w-c)^2 + \text{const} = -\frac{1}{2}w^2 ⟦+¦-⟧ cw + \text{const}$$"
    ),
    "unstated symmetry": (
        r"Let $S$ be a covariance matrix and $v$ a vector. Then "
        r"$$\nabla_v v^\top S v = ⟦2¦3⟧ S v$$"
    ),
    "independence": r"Let $U$ and $V$ be independent random variables. Then $$E[UV] = E[U] ⟦¦+⟧ E[V]$$",
    "one p for many densities": r"By Bayes' rule, $$p(a) p(b \mid a) = p(a \mid b) p(⟦b¦a⟧)$$",
    "gradient layout": (
        r"Let $M$ be a matrix and $v$, $c$ vectors. Then "
        r"$$\frac{\partial}{\partial v} c^\top M v = ⟦¦2⟧ c^\top M$$"
    ),
    "base of log": r"Logarithms are in base 2. Then $$-\log \frac{1}{32} = ⟦5¦4⟧$$",
    "definition afterwards": r"We have $$(a+b)^2 - b^2 = a^2 ⟦+¦-⟧ 2r$$ where $r = ab$.",
    "update with =": r"To minimise $C(w) = (w - t)^2$, repeat $$w = w ⟦-¦+⟧ \eta (w - t)$$",
    "mixed relations": r"We have $$a^2 + b^2 + 1 \ge 2ab + 1 = (a+b)^2 - a^2 - b^2 ⟦+¦-⟧ 1$$",
    "continued row": r"$$\begin{aligned} (a+b)^2 &= a^2 + b^2 \\ &\quad ⟦+¦-⟧ 2ab && (7) \end{aligned}$$",
    "sample superscript": r"We have $$\sum_{i=1}^n u^{(i)} u^{(i)} = \sum_{i=1}^n ⟦(u^{(i)})^2¦u^{(2i)}⟧$$",
    "prime": r"Let $M$ and $N$ be matrices; a prime denotes the transpose. Then $$(MN)' = ⟦N'M'¦M'N'⟧$$",
    "slash": r"We have $$\log e^{-t^2/2s^2} = -\frac{t^2}{⟦2¦4⟧s^2}$$",
    "domain": r"We have $$\frac{1}{\sqrt{\sigma^2}} = e^{⟦-¦⟧\log \sigma}$$",
    "parameter of a law": (
        r"We have "
        r"$$\mathcal{N}(t; m, s) = \frac{1}{\sqrt{2\pi} s} \exp\left(⟦-¦⟧\frac{(t-m)^2}{2s^2}\right)$$"
    ),
    "pi and e as symbols": (
        r"We have "
        r"$$\frac{\partial}{\partial \pi_j} \sum_{k=1}^K e_k \log \pi_k = \frac{e_j}{⟦\pi_j¦\pi⟧}$$"
    ),
    "loose binder": r"We have $$\int_0^t t^2 \, dt = \frac{t^3}{⟦3¦2⟧}$$",
    "rounding": r"We have $$\frac{2}{7} = ⟦0.286¦0.268⟧$$",
}
TAKEN_AS_GIVEN = {"parameter of a law"}


def verdicts_at_choice(audit: Audit, text: str, trap: str) -> list[str]:
    offset = TRAPS[trap].index("⟦")
    return [claim.verdict for claim in audit(text) if claim.place.start <= offset <= claim.place.end]


@pytest.mark.parametrize("trap", TRAPS)
def test_right_step_raises_no_alarm(audit: Audit, trap: str) -> None:
    assert [claim.message for claim in audit(unspoilt(TRAPS[trap])) if claim.verdict in ("refuted", "slip")] == []


@pytest.mark.parametrize("trap", [trap for trap in TRAPS if trap not in TAKEN_AS_GIVEN])
def test_right_step_is_confirmed(audit: Audit, trap: str) -> None:
    assert verdicts_at_choice(audit, unspoilt(TRAPS[trap]), trap) in (["proved"], ["tested"])


@pytest.mark.parametrize("trap", TRAPS)
def test_wrong_twin_is_not_confirmed(audit: Audit, trap: str) -> None:
    [twin] = spoilings(TRAPS[trap])
    verdicts = verdicts_at_choice(audit, twin, trap)
    assert verdicts
    assert {"proved", "tested"}.isdisjoint(verdicts)
