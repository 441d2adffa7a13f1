"""Results are shared between subtrees, plans, steps and notes, and that must never show."""

import gc
from collections.abc import Callable
from itertools import permutations
from pathlib import Path

import pytest

from verify.meaning import summaries
from verify.meaning.definitions import Definition, clues_in
from verify.meaning.instance import instantiate
from verify.meaning.kinds import COLUMN, MATRIX, SCALAR, infer
from verify.meaning.laws import note_moment
from verify.meaning.lexicon import Lexicon
from verify.meaning.narrative import Sentence
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.shapes import ShapeError, typed
from verify.meaning.unfolding import Unfolding
from verify.meaning.view import View
from verify.meaning.workings import Workings
from verify.results import Claim
from verify.terms import ONE, TWO, ZERO, Substitution, Term, add, fn, mul, node, power, substitute, sym

A, B, a, b, c, i, x, y = map(sym, "ABabcixy")
NOTES = sorted((Path(__file__).parent / "notes").glob("*.md"))


def workings_with(*definitions: Definition) -> Workings:
    scope = Scope(Lexicon())
    scope.define(list(definitions))
    return Workings(View(scope, None))


def test_a_term_knows_its_size_and_its_operators() -> None:
    term = add(mul(a, fn("log", x)), ONE, b)
    assert term.size == len(list(term.walk())) == 7
    assert term.holds("fn")
    assert term.holds("det", "num")
    assert not term.holds("det", "sum")
    assert not term.args[0].holds("add")


def test_a_full_table_starts_afresh() -> None:
    memo: summaries.Memo[int] = summaries.Memo()
    for key in range(3 * summaries.MOST_ENTRIES + 1):
        assert memo.keep(key, key) == memo[key]
        assert len(memo) <= summaries.MOST_ENTRIES


@pytest.mark.parametrize("note", NOTES[::6], ids=lambda path: path.stem)
def test_claims_do_not_depend_on_what_is_remembered(
    note: Path, audit: Callable[..., list[Claim]], monkeypatch: pytest.MonkeyPatch
) -> None:
    text = note.read_text(encoding="utf-8")
    first, again = audit(text), audit(text)
    monkeypatch.setattr(summaries.Memo, "get", lambda self, key: None)
    assert first == again == audit(text)


def test_kinds_follow_what_is_declared() -> None:
    product = mul(A, x)
    assert infer([product], {("A", 0): MATRIX}) == {("A", 0): MATRIX, ("x", 0): COLUMN}
    assert infer([product], {("A", 0): MATRIX, ("x", 0): SCALAR}) == {("A", 0): MATRIX}
    assert infer([product], {("A", 0): MATRIX}) == {("A", 0): MATRIX, ("x", 0): COLUMN}


def test_a_subtree_that_was_typed_before_still_makes_sizes_equal() -> None:
    kinds = {("A", 0): MATRIX, ("x", 0): COLUMN}
    for _ in range(2):
        _, matrix, vector = typed([mul(A, x), A, x], kinds)
        assert matrix.shape
        assert vector.shape == (matrix.shape[1], "1")
    assert typed([mul(A, x)], kinds, {("A", 0): ("m", "n")})[0].shape == ("m", "1")
    with pytest.raises(ShapeError):
        typed([mul(A, x)], kinds, {("A", 0): ("m", "n"), ("x", 0): ("d", "1")})


def test_a_matrix_that_proves_to_be_a_vector_keeps_its_shape_for_the_pass() -> None:
    kinds = {("A", 0): MATRIX, ("x", 0): COLUMN}
    assert [each.shape for each in typed([add(A, x), power(A, TWO)], kinds)] == [None, None]


def test_an_instance_follows_the_scope() -> None:
    scope = Scope(Lexicon())
    assert not instantiate(mul(a, b), c, scope).setting.has("a", Trait.POSITIVE)
    scope.declare("a", Trait.POSITIVE)
    assert instantiate(mul(a, b), c, scope).setting.has("a", Trait.POSITIVE)
    slope = node("diff", add(x, y), x)
    assert not instantiate(slope, ONE, scope).left.holds("call")
    scope.dependent["y"] = [x]
    assert instantiate(slope, ONE, scope).left.holds("call")


def test_a_shared_subtree_reports_its_definitions_to_every_plan() -> None:
    first, second, third = Definition(a, add(b, ONE)), Definition(b, TWO), Definition(c, x)
    workings = workings_with(first, second, third)
    for plan, value, used, still_open in [
        ((), mul(a, c), (), (first, third)),
        ((first,), mul(add(b, ONE), c), (first,), (second, third)),
        ((third, first), mul(add(b, ONE), x), (first, third), (second,)),
        ((first, second), mul(add(TWO, ONE), c), (first, second), (third,)),
    ] * 2:
        unfolding = Unfolding(plan, workings)
        assert unfolding.term(mul(a, c)) == value
        assert unfolding.findings() == (used, still_open, ())


def test_the_order_of_a_plan_decides_between_two_forms() -> None:
    one, two = Definition(a, ONE), Definition(a, TWO)
    workings = workings_with(one, two)
    assert [Unfolding(plan, workings).term(a) for plan in [(one, two), (two, one), (one,)]] == [ONE, TWO, ONE]


def test_a_definition_is_not_unfolded_within_itself() -> None:
    first, second = Definition(a, add(b, ONE)), Definition(b, mul(TWO, a))
    unfolding = Unfolding((first, second), workings_with(first, second))
    assert unfolding.term(a) == add(mul(TWO, a), ONE)
    assert unfolding.term(b) == mul(TWO, add(b, ONE))


def test_a_result_is_not_recalled_for_a_plan_that_reaches_deeper() -> None:
    chain = Definition(a, add(b, ONE)), Definition(b, add(c, ONE)), Definition(c, TWO)
    plans = [plan for count in range(4) for plan in permutations(chain, count)]
    workings = workings_with(*chain)
    for plan in plans + plans[::-1]:
        shared, fresh = Unfolding(plan, workings), Unfolding(plan, workings_with(*chain))
        assert shared.term(mul(a, x)) == fresh.term(mul(a, x))
        assert shared.findings() == fresh.findings()


def test_a_symbol_that_was_bound_in_one_place_is_unfolded_in_another() -> None:
    definition = Definition(a, TWO)
    unfolding = Unfolding((definition,), workings_with(definition))
    loop = node("sum", mul(a, x), a, ONE, b)
    assert unfolding.term(add(loop, mul(a, x))) == add(loop, mul(TWO, x))


def test_what_a_cycle_of_definitions_hides_does_not_depend_on_which_is_asked_first() -> None:
    function = Definition(node("call", y, name="f"), add(a, y, A), frozenset("y"))
    cycle = Definition(a, add(b, x)), Definition(b, mul(B, node("call", ONE, name="f"))), function
    for order in permutations(cycle):
        view = workings_with(*cycle).view
        assert [view.depends(each) for each in order] == [set("abxAB")] * 3


def test_the_options_follow_the_forms_that_stand() -> None:
    old, new = Definition(a, x), Definition(a, y)
    scope = Scope(Lexicon())
    scope.define([old])
    assert View(scope, None).options(a) == [old]
    scope.define([new])
    assert View(scope, None).options(a) == [new, old]
    scope.forget(lambda each: each is new)
    assert View(scope, None).options(a) == [old]


def test_a_shared_substitution_heeds_binders() -> None:
    values, product = {"a": i, "x": y}, mul(a, x)
    shared = Substitution(values, is_shared=True)
    for term in [product, *(node("sum", product, index, ONE, a) for index in (c, x, i)), product]:
        assert shared.put(term) == substitute(term, values)
    assert shared.put(node("sum", product, x, ONE, b)).args[0] == mul(i, x)


def test_a_change_that_makes_sizes_equal_leaves_no_trace() -> None:
    scope = Scope(Lexicon(), kinds={("A", 0): MATRIX, ("B", 0): MATRIX, ("x", 0): COLUMN})
    left, right = node("norm", mul(A, x), TWO), node("norm", B, TWO)
    instance = instantiate(left, right, scope)
    for _ in range(2):
        assert instance.retyped(left, node("norm", mul(B, x), TWO), scope) is None
        assert instance.retyped(left, right, scope) == (instance.left, instance.right)


def test_a_definition_may_be_tried_with_another_value() -> None:
    definition = Definition(a, ONE)
    workings = workings_with(definition)
    for value in (ONE, TWO, ONE):
        definition.value = value
        assert Unfolding((definition,), workings).term(mul(a, x)) == mul(value, x)


def test_a_sample_follows_a_change_to_the_moments_of_its_population() -> None:
    scope = Scope(Lexicon())
    scope.declare("A", Trait.IDENTICAL)
    note_moment(A, "mean", a, scope, 1)
    (moments,) = scope.definitions["name", "A"]
    for value in (a, b):
        moments.value = value
        assert [each.value for each in View(scope, None).options(sym("A", i))] == [value]


def _density(first: Term, *given: Term) -> Term:
    return node("density", node("tuple", first), node("tuple", *given), name="p")


@pytest.mark.parametrize(
    ("head", "parameters", "term"),
    [
        (sym("x", i), "i", sym("x", ONE, TWO)),
        (node("call", x, ZERO, name="f"), "x", node("call", add(a, b), ZERO, name="f")),
        (mul(A, sym("x", i)), "i", node("mul", A, sym("x", TWO), name="·")),
        (node("sum", i, i, ONE, a), "", node("sum", c, c, ONE, a)),
        (_density(y, x, a), "y", _density(node("rel", sym("Y"), ONE, name="="), a, x)),
        (node("expect", mul(B, _density(y))), "y", node("expect", mul(B, _density(sym("y", i))))),
    ],
)
def test_the_clues_never_rule_out_a_match(head: Term, parameters: str, term: Term) -> None:
    definition = Definition(head, ONE, frozenset(parameters))
    assert definition.match(term) is not None
    assert definition.clues <= clues_in(term)


@pytest.mark.parametrize("decay", [r"e^{-x/\theta}", r"\exp(-x/\theta)"])
def test_a_density_shows_that_its_parameter_is_no_rate(decay: str, audit: Callable[..., list[Claim]]) -> None:
    law = rf"Let $X \sim \mathrm{{Exp}}(\theta)$ with density $f(x) = \frac{{1}}{{\theta}} {decay}$."
    assert not audit(law + r" Then $E[X] = 1/\theta$.")[-1].verdict.confirmed
    assert audit(r"Let $X \sim \mathrm{Exp}(\theta)$. Then $E[X] = 1/\theta$.")[-1].verdict.confirmed


def test_a_note_is_freed_without_the_collector(audit: Callable[..., list[Claim]]) -> None:
    gc.collect()
    gc.disable()
    try:
        audit("Let $y = 2x$. Then $y^2 = 4x^2$. Also $y + x = 3x$.")
        assert not any(isinstance(each, Sentence) for each in gc.get_objects(0))
    finally:
        gc.enable()
