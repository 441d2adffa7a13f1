"""A trial is put off when one side surely depends on a symbol that the other lacks, and that must lose no verdict."""

from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.checks import case, failure, verdicts
from verify.checks.case import Case, Outcome
from verify.checks.dependence import one_sided
from verify.checks.evaluation.compare import compare
from verify.checks.verdicts import Ruling
from verify.meaning.lexicon import Lexicon
from verify.meaning.scope import Scope
from verify.meaning.setting import Setting
from verify.results import Claim
from verify.terms import ONE, TWO, ZERO, Term, add, div, fn, minus, mul, power, sym

Audit = Callable[..., list[Claim]]

NOTES = sorted((Path(__file__).parent / "notes").glob("*.md"))
VANISHING = {
    "a factor of zero": r"$$s = a + 0 \cdot b = a$$",
    "a factor that cancels": r"$$s = a + (c - c) b = a$$",
    "a power of one": r"$$s = a \cdot 1^b = a$$",
    "a power of zero": r"$$s = a b^0 = a$$",
    "a derivative": r"$$s = \frac{d}{dx} (a x + b) = a$$",
    "a density that is summed out": r"$$s = a \sum_x p(x \mid \theta) = a$$",
    "an integral over the line": r"$$s = \int_{-\infty}^{\infty} e^{-(x - b)^2} dx = \sqrt{\pi}$$",
    "an empty range": r"$$s = a + \int_1^1 f(x) dx = a$$",
    "an alternating sum": r"$$s = a + \sum_{k=0}^n (-1)^k \binom{n}{k} b = a$$",
    "the size of a matrix": r"Let $A \in \mathbb{R}^{r \times r}$. $$s = \mathrm{tr}(A^{-1} A) + r = 2r$$",
    "a sign": r"Let $y \in \{-1, 1\}$. $$s = a y^2 = a$$",
    "a noise": r"Let $U \sim N(0, 1)$. $$s = a + b E[U] = a$$",
    "a constant's variance": r"$$s = \mathrm{Var}(X + c) = \mathrm{Var}(X)$$",
}

_LEAVES = st.sampled_from([*map(sym, "abcx"), ZERO, ONE, TWO])
TERMS = st.recursive(
    _LEAVES,
    lambda inner: st.one_of(
        *[st.builds(make, inner, inner) for make in (add, minus, mul, div)],
        st.builds(power, inner, _LEAVES),
        st.builds(fn, st.sampled_from(["exp", "log", "sqrt"]), inner),
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("note", VANISHING.values(), ids=list(VANISHING))
def test_a_symbol_that_drops_out_does_not_put_a_step_off(note: str, audit: Audit) -> None:
    assert audit(note)[-1].verdict.confirmed


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TERMS, TERMS)
def test_sides_that_are_seen_to_differ_never_agree(left: Term, right: Term) -> None:
    assert not (one_sided(left, right, Scope(Lexicon())) and compare(left, right, Setting()).holds)


def test_only_a_symbol_that_stands_once_is_sure() -> None:
    a, b, c, x = map(sym, "abcx")
    assert one_sided(add(mul(a, x), b, b), fn("exp", mul(c, x)), Scope(Lexicon())) == {"a", "c"}


@pytest.mark.parametrize("note", NOTES[1::6], ids=lambda path: path.stem)
def test_claims_are_those_of_a_search_that_puts_nothing_off(
    note: Path, audit: Audit, monkeypatch: pytest.MonkeyPatch
) -> None:
    claims = audit(note.read_text(encoding="utf-8"))
    monkeypatch.setattr(case, "one_sided", lambda *_: frozenset())
    assert claims == audit(note.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("note", "symbol"),
    [
        (r"Let $u = 2v + w - w$. Then $$s = (u + v)^2 = (3v)^2 = u^2 + 5v^2$$", "w"),
        (r"Let $c = 2 + k - k$. Then $$s = c (a + b) = c a + 2 b$$", "k"),
    ],
)
def test_a_trial_that_was_wrongly_put_off_still_saves_a_true_step(
    note: str, symbol: str, audit: Audit, monkeypatch: pytest.MonkeyPatch
) -> None:
    def refute(case: Case, rule: str, outcome: Outcome, message: str, **_: object) -> Ruling:
        return verdicts.refuted(case, rule, outcome.closest[0], message)

    assert audit(note)[-1].verdict.confirmed
    monkeypatch.setattr(case, "one_sided", lambda left, right, _: (left.free | right.free) & {symbol})
    monkeypatch.setattr(case.Attempt, "gap", frozenset({symbol}))
    monkeypatch.setattr(failure, "judge", refute)
    assert audit(note)[-1].message == "This fails under some definitions, but may hold under others."
