"""The Wrong and Right examples of each rule's manual entry, the slips, and where the blame goes."""

from collections.abc import Callable

import pytest
from steps import spoilings, unspoilt

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

ERRORS = {
    "approximation": r"$$e^h = 1 + h + ⟦\frac{1}{2} ¦⟧h^2 + O(h^3)$$",
    "equality": r"$$\log \prod_{i=1}^n p_i = \sum_{i=1}^n ⟦\log ¦⟧p_i$$",
    "inequality": r"For $x > 0$, $$\log x ⟦\le¦\ge⟧ x - 1$$",
    "limit": r"Let $w = e^{⟦-¦⟧d^2}$. As $d \to \infty$, $w \to 0$.",
    "limit-law": (
        r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$, and "
        r"$Z_n = \frac{\sum_{i=1}^n X_i - n\mu}{\sqrt{n} \sigma}$. Then "
        r"$$\lim_{n\to\infty} P(Z_n \le x) = \int_{-\infty}^x \frac{1}{\sqrt{2⟦\pi}¦}\pi⟧} e^{-t^2/2} dt$$"
    ),
    "optimum": r"$$\arg\max_w -(w-1)^2 = \arg⟦\min¦\max⟧_w (w-1)^2$$",
    "proportion": r"$$p(w) \propto e^{-(w-1)^2/2} \propto e^{-w^2/2 ⟦+¦-⟧ w}$$",
    "solution": r"We minimise $J(w) = w^2 - 6cw$. Setting its derivative to zero gives $w = ⟦¦-⟧3c$.",
    "update": r"To minimise $J(w) = (y - wx)^2$, repeat $w := w ⟦+¦-⟧ \alpha (y - wx) x$.",
}
SLIPS = {
    "unclosed bracket": r"$$2(a + b) - a = a + 2(b + 1⟦)¦⟧ - 2$$",
    "unopened bracket": r"$$a + 2b = a + 2b⟦¦)⟧$$",
    "root": r"$$c = \frac{1}{\sqrt⟦{2\pi}¦(2\pi)⟧}$$",
    "upper limit": r"$$s = \sum_{i=1}⟦^¦⟧{n} x_i$$",
    "dash": r"Assume $\epsilon ⟦\sim¦-⟧ N(0, \sigma^2)$.",
    "doubled sign": r"$$(a + b)^2 = a^2 +⟦¦+⟧ 2ab + b^2$$",
    "variable": r"Let $J(w) = (w - 1)^2$. Repeat $w := w - \alpha \frac{\partial}{\partial ⟦w¦x⟧} J(w)$.",
    "square": r"We minimise $$\sum_{i=1}^n (y_i - w x_i)⟦^2¦⟧$$",
    "index": r"$$s = \sum_{k=1}^n x_⟦k¦i⟧$$",
}
CHAIN = r"""$$
\begin{aligned}
(a + b)^2 - (a - b)^2 + c
&= a^2 + 2ab + b^2 - (a - b)^2 + c \\
&= 2ab + b^2 ⟦+¦-⟧ 2ab - b^2 + c \\
&= 4ab + c
\end{aligned}
$$
"""
COPIED = r"""Let $J(w) = \sum_{i=1}^n (y_i - w x_i)^2$. Then
$$\frac{dJ}{dw} = ⟦-¦⟧2 \sum_{i=1}^n (y_i - w x_i) x_i$$
So half of it is
$$\frac{1}{2} \frac{dJ}{dw} = \sum_{i=1}^n (y_i - w x_i) x_i$$
"""


def findings(claims: list[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.verdict in (Verdict.REFUTED, Verdict.SLIP)]


def repaired(text: str, claim: Claim) -> str:
    assert claim.repair
    for edit in sorted(claim.repair.edits, key=lambda edit: edit.start, reverse=True):
        assert text[edit.start : edit.end] == edit.old
        text = text[: edit.start] + edit.new + text[edit.end :]
    return text


@pytest.mark.parametrize("rule", ERRORS)
def test_right_example(audit: Audit, rule: str) -> None:
    claims = audit(unspoilt(ERRORS[rule]))
    assert findings(claims) == []
    assert (claims[-1].rule, claims[-1].verdict.confirmed) == (rule, True)


@pytest.mark.parametrize("rule", ERRORS)
def test_wrong_example_and_its_repair(audit: Audit, rule: str) -> None:
    [text] = spoilings(ERRORS[rule])
    [finding] = findings(audit(text))
    assert (finding.rule, finding.verdict) == (rule, Verdict.REFUTED)
    assert audit(repaired(text, finding))[-1].verdict.confirmed


def test_definition_is_given(audit: Audit) -> None:
    [claim] = audit(r"$$J(w) = \sum_{i=1}^n (y_i - w x_i)^2$$")
    assert (claim.rule, claim.verdict) == ("definition", Verdict.GIVEN)


def test_a_mistake_shown_on_purpose_is_given(audit: Audit) -> None:
    [claim] = audit("A common mistake is to write $(a + b)^2 = a^2 + b^2$.")
    assert claim.verdict is Verdict.GIVEN


@pytest.mark.parametrize("kind", SLIPS)
def test_slip_and_its_repair(audit: Audit, kind: str) -> None:
    [text] = spoilings(SLIPS[kind])
    [slip] = findings(audit(text))
    assert slip.verdict is Verdict.SLIP
    assert repaired(text, slip).replace(" ", "") == unspoilt(SLIPS[kind]).replace(" ", "")
    assert findings(audit(unspoilt(SLIPS[kind]))) == []


def test_one_wrong_row_is_one_finding(audit: Audit) -> None:
    claims = audit(*spoilings(CHAIN))
    assert [(claim.place.line, claim.verdict) for claim in claims] == [(4, "proved"), (5, "refuted"), (6, "proved")]
    assert claims[1].counterexample
    assert claims[1].counterexample.left != claims[1].counterexample.right


def test_a_copy_points_to_its_origin(audit: Audit) -> None:
    origin, copy = findings(audit(*spoilings(COPIED)))
    assert (origin.place.line, origin.caused_by) == (2, None)
    assert (copy.place.line, copy.caused_by) == (4, origin.place)


def test_an_error_of_its_own_has_no_origin(audit: Audit) -> None:
    [finding] = findings(audit(unspoilt(COPIED)))
    assert (finding.place.line, finding.caused_by) == (4, None)
