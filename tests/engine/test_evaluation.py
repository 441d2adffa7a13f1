"""The evaluator keeps what it computes, and a kept value must be the one that it would compute afresh."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.checks import case
from verify.checks.evaluation.compare import PRECISION, compare
from verify.checks.evaluation.evaluator import Budget, Evaluator, OutOfSteps
from verify.checks.evaluation.quadrature import Integrand, integrate
from verify.driver import check_formula
from verify.meaning.kinds import COLUMN, MATRIX
from verify.meaning.setting import Setting, Trait
from verify.meaning.shapes import typed
from verify.results import Claim
from verify.terms import ONE, TWO, ZERO, Term, add, fn, minus, mul, node, power, sym

A, X, Y, a, b, i, j, n, u, v, x, y = map(sym, "AXYabijnuvxy")
NOTES = sorted((Path(__file__).parent / "notes").glob("*.md"))


def setting(*constraints: Term, **traits: Trait | tuple[Trait, ...]) -> Setting:
    sets = {name: frozenset(each if isinstance(each, tuple) else [each]) for name, each in traits.items()}
    return Setting(sets, constraints=constraints)


def mean(body: Term) -> Term:
    return node("expect", body)


def form(left: Term, right: Term) -> Term:
    return mul(node("transpose", left), A, right)


ALONE = Trait.RANDOM, Trait.INDEPENDENT
KINDS = {("A", 0): MATRIX, ("u", 0): COLUMN, ("v", 0): COLUMN}
# Two sides, a setting in which they are equal, and one in which they are not.
CONDITIONAL = {
    "a sign": (mul(fn("abs", x), add(a, b, ONE)), mul(x, add(a, b, ONE)), setting(x=Trait.POSITIVE), setting()),
    "a label": (mul(y, y, add(a, b, ONE)), mul(y, add(a, b, ONE)), setting(y=Trait.BINARY), setting(y=Trait.SIGN)),
    "symmetry": (*typed([form(u, v), form(v, u)], KINDS), setting(A=Trait.SYMMETRIC), setting()),
    "independence": (
        mean(mul(X, Y)),
        mul(mean(X), mean(Y)),
        setting(X=ALONE, Y=ALONE),
        setting(X=Trait.RANDOM, Y=Trait.RANDOM),
    ),
    "a constant": (mean(mul(a, X)), mul(a, mean(X)), setting(X=Trait.RANDOM), setting(X=Trait.RANDOM, a=Trait.RANDOM)),
    "weights": (
        node("sum", sym("p", i), i, ONE, n),
        ONE,
        Setting({"p": frozenset({Trait.SIMPLEX}), "n": frozenset({Trait.SIZE})}, {"p": (ONE, n)}),
        setting(n=Trait.SIZE),
    ),
    "an equation": (
        mul(TWO, x, add(a, b, ONE)),
        mul(TWO, y, add(a, b, ONE)),
        setting(node("rel", minus(x, y), ZERO, name="=")),
        setting(node("rel", add(x, y), ZERO, name="=")),
    ),
}


@pytest.mark.parametrize("kind", CONDITIONAL)
@pytest.mark.parametrize("order", [(True, False, True), (False, True, False)])
def test_a_value_is_not_shared_with_a_world_that_differs(kind: str, order: tuple[bool, ...]) -> None:
    left, right, enough, not_enough = CONDITIONAL[kind]
    budget = Budget(memory={})
    results = [compare(left, right, enough if is_enough else not_enough, budget) for is_enough in order]
    assert [(each.holds, each.fails) for each in results] == [(is_enough, not is_enough) for is_enough in order]


def test_a_side_that_two_trials_share_is_paid_for_once() -> None:
    side = node("sum", fn("exp", mul(a, sym("x", i))), i, ONE, n)
    budget, costs = Budget(memory={}), []
    for other in (a, b):
        before = budget.steps
        assert compare(side, other, setting(n=Trait.SIZE), budget).fails
        costs.append(before - budget.steps)
    assert costs[0] > costs[1] == 0


def test_two_indices_with_one_range_are_told_apart() -> None:
    entry = fn("exp", add(sym("x", i, j), ONE))
    rows, columns = (node("sum", entry, index, ONE, n) for index in (i, j))
    assert compare(rows, columns, setting(n=Trait.SIZE, i=Trait.INDEX, j=Trait.INDEX)).fails


def test_a_trial_leaves_no_evaluator_to_the_collector() -> None:
    left = node("let", mean(power(add(X, a), TWO)), a, add(b, ONE))
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(each, Evaluator) for each in gc.get_objects())
        assert compare(left, left, setting(X=Trait.RANDOM)).holds
        assert sum(isinstance(each, Evaluator) for each in gc.get_objects()) == before
    finally:
        gc.enable()


@pytest.mark.parametrize("note", NOTES[::4], ids=lambda path: path.stem)
def test_verdicts_are_those_of_an_audit_that_shares_no_values(
    audit: Callable[..., list[Claim]], note: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    shared = audit(note.read_text(encoding="utf-8"))
    monkeypatch.setattr(case, "Budget", lambda steps, _memory: Budget(steps))
    assert [claim.verdict for claim in audit(note.read_text(encoding="utf-8"))] == [claim.verdict for claim in shared]


INFINITE = arb.pos_inf()
# The integrand, its limits, whether it holds an exponential, and the integral.
INTEGRALS: dict[str, tuple[Callable[[arb], arb], object, object, bool, Callable[[], arb]]] = {
    "smooth": (lambda t: t.exp(), 0, 2, True, lambda: arb(2).exp() - 1),
    "mildly singular": (lambda t: t ** arb(5.25), 0, 1, False, lambda: 1 / arb(6.25)),
    "singular": (lambda t: 1 / t.sqrt(), 0, 1, False, lambda: arb(2)),
    "long": (lambda t: (-t).exp(), 0, 100, True, lambda: 1 - arb(-100).exp()),
    "off centre": (lambda t: (-((t - 2) ** 2)).exp(), -INFINITE, INFINITE, True, lambda: arb.pi().sqrt()),
    "to the left": (lambda t: t.exp(), -INFINITE, 1, True, lambda: arb(1).exp()),
    "damped and singular": (lambda t: (-t).exp() / t.sqrt(), 0, INFINITE, True, lambda: arb.pi().sqrt()),
    "a heavy tail beside an exponential": (lambda t: (-1 / t).exp() / t / t, 0, INFINITE, True, lambda: arb(1)),
    "a heavy tail": (lambda t: 1 / (1 + t * t), -INFINITE, INFINITE, False, arb.pi),
}


def at_each(integrand: Callable[[arb], arb]) -> Integrand:
    return lambda points, _: list(map(integrand, points))


@pytest.mark.parametrize("is_rough", [False, True])
@pytest.mark.parametrize("kind", INTEGRALS)
def test_an_integral_is_within_its_estimated_error(kind: str, is_rough: bool) -> None:
    integrand, lower, upper, is_damped, exact = INTEGRALS[kind]
    with ctx.workprec(PRECISION):
        found = integrate(at_each(integrand), arb(lower), arb(upper), is_damped=is_damped, is_rough=is_rough)
        assert found
        assert abs(found[0] - exact()) < found[1] < (exact() if is_rough else 1e-13)


def test_a_divergent_integral_has_no_value() -> None:
    with ctx.workprec(PRECISION):
        assert integrate(at_each(lambda t: (-1 / t).exp()), arb(1), INFINITE, is_damped=True, is_rough=False) is None


@pytest.mark.parametrize(("cost", "rounds"), [(10, 50), (30, 3)])
def test_a_loop_that_cannot_be_paid_for_is_given_up_early(cost: int, rounds: int) -> None:
    budget, done = Budget(1000), 0
    with suppress(OutOfSteps):
        for _ in budget.paced(range(50)):
            budget.steps -= cost
            done += 1
    assert done == rounds


GAUSS = r"\int_0^\infty e^{-t^2} dt"
TRUE_STEPS = {
    "an integral first met in a derivative": rf"\frac{{d}}{{dx}}(x {GAUSS} + \int_0^x 1 dt) = {GAUSS} + 1 "
    r"= \frac{\sqrt\pi}{2} + 1",
    "a layer at one end": r"\int_0^5 (1 - e^{-5000x}) dx = 5 - \frac{1 - e^{-25000}}{5000}",
    "a second peak": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(x-18)^2}) dx = 2\sqrt{\pi}",
    "a far peak": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(x-100)^2}) dx = 2\sqrt{\pi}",
    "a scaled far peak": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(2x-200)^2}) dx = \frac{3}{2}\sqrt{\pi}",
    "a wide far peak": r"\int_{-\infty}^{\infty} (e^{-t^2} + e^{-(90 - t/2)^2}) dt = 3\sqrt{\pi}",
    "a far peak on the left": r"\int_{-\infty}^{\infty} (e^{-u^2} + e^{-(300+u)^2}) du = 2\sqrt{\pi}",
    "an expanded square": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-x^2+200x-10000}) dx = 2\sqrt{\pi}",
    "a peak between the roots": r"\int_{-\infty}^{\infty} (e^{-t^2} + e^{t(160-t)} e^{-6400}) dt = 2\sqrt{\pi}",
    "a peak with no root": r"\int_{-\infty}^{\infty} (e^{-u^2} + \frac{1}{u^2+600u+90001}) du = \sqrt{\pi} + \pi",
    "a singular end": r"\int_0^\infty x^{-1/2} e^{-x} dx = \sqrt{\pi}",
    "a sign that needs many digits": r"\operatorname{sign}(1 - \tanh(50)) + 1 = 2",
    "a difference that needs many digits": r"1 - \frac{1}{1+e^{-60}} = \frac{e^{-60}}{1+e^{-60}}",
}
FALSE_STEPS = {
    "a pole in the middle": r"\int_{-1}^1 \frac{1}{x} dx = 0",
    "a far peak": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(x-100)^2}) dx = \sqrt{\pi}",
    "a scaled far peak": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(2x-200)^2}) dx = \sqrt{\pi}",
    "a far peak on a half line": r"\int_0^{\infty} (e^{-t} + e^{-(250-t)^2}) dt = 1",
    "far peaks at the roots of a square": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(x^2-10000)^2}) dx = \sqrt{\pi}",
    "a peak at a double root": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(x^2-200x+10000)^2}) dx = \sqrt{\pi}",
    "a peak at a root of a cubic": r"\int_0^{\infty} (e^{-t} + e^{-(t^3-90t^2+t-90)^2}) dt = 1",
    "a peak between the roots": r"\int_{-\infty}^{\infty} (e^{-t^2} + e^{t(160-t)} e^{-6400}) dt = \sqrt{\pi}",
    "a peak at a root of a root": r"\int_0^{\infty} (e^{-t} + e^{-900(t^{1/2}-20)^2}) dt = 1",
    "two poles that cancel": r"\int_{-2}^2 \frac{x}{x^2-1} dx = 0",
    "a second peak": r"\int_{-\infty}^{\infty} (e^{-x^2} + e^{-(x-20)^2}) dx = \sqrt{\pi}",
}


@pytest.mark.parametrize("kind", TRUE_STEPS)
def test_a_true_step_that_is_hard_to_compute_is_confirmed(kind: str) -> None:
    assert all(claim.verdict.confirmed for claim in check_formula(TRUE_STEPS[kind]))


@pytest.mark.parametrize("kind", FALSE_STEPS)
def test_a_false_step_that_is_hard_to_compute_is_not_confirmed(kind: str) -> None:
    assert not check_formula(FALSE_STEPS[kind])[-1].verdict.confirmed


def test_threads_get_the_verdicts_that_one_would_and_leave_the_precision_alone() -> None:
    formulas = [*TRUE_STEPS.values(), *FALSE_STEPS.values()]
    before = ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(check_formula, formulas)) == list(map(check_formula, formulas))
    assert ctx.prec == before


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(2, 5), st.integers(2, 5), st.integers(1, 3))
def test_a_polynomial_is_integrated_to_every_digit(inner: int, outer: int, edge: int) -> None:
    integral = rf"\int_0^1 \int_0^{{{edge} v}} u^{inner} v^{outer} du dv"
    exact = rf"\frac{{{edge ** (inner + 1)}}}{{{(inner + 1) * (inner + outer + 2)}}}"
    verdicts = [check_formula(f"{integral} = {exact}{error}")[0].verdict.confirmed for error in ("", " + 10^{-40}")]
    assert verdicts == [True, False]
