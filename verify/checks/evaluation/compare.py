"""Compares two typed terms in random worlds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, wraps
from typing import NamedTuple

from flint import arb, arb_mat, ctx

from verify.checks.evaluation.arithmetic import entries, order
from verify.checks.evaluation.display import counterexample
from verify.checks.evaluation.evaluator import Budget, Evaluator, bind
from verify.checks.evaluation.sampler import Measure, Sampler
from verify.checks.evaluation.world import Number, Style, Undefined, Unsupported, Value, World, uniform
from verify.meaning.setting import Setting, Trait
from verify.results import Counterexample
from verify.terms import ONE, Term, minus

PRECISION = 320
NO_POINT = "no point was found where both sides have a value"
_STYLES = Style.WILD, Style.SCALED, Style.WILD, Style.SCALED, Style.GENERIC
_RESERVES = {1: 0.0, 2: 0.45, 3: 0.7}
type Pair = tuple[Value, Value]
type Pairing = Callable[[Term, Term], Measure[Pair]]
"""The two values that must agree if some relation holds between two terms."""


class Scene(NamedTuple):
    """Where a comparison failed, with all that was computed there."""

    sampler: Sampler
    ev: Evaluator
    pairing: Pairing


@dataclass(frozen=True)
class Comparison:
    holds: bool = False
    fails: bool = False
    reason: str = ""
    """Why it neither holds nor fails."""
    instances: int = 0
    digits: int = 0
    conclusive: bool = False
    """The failure does not rest on a guess at an unknown function or range."""
    witness: Callable[[], Counterexample] | None = None
    confined: frozenset[str] = frozenset()
    """Symbols that had to be kept in a smaller range for both sides to have a value."""
    factor: int = 0
    """For a proportion: the sign of the ratio."""
    scene: Scene | None = None

    @cached_property
    def counterexample(self) -> Counterexample | None:
        with ctx.workprec(PRECISION):
            return self.witness() if self.witness else None


def comparison[**Arguments](compute: Callable[Arguments, Comparison]) -> Callable[Arguments, Comparison]:
    """Run at full precision, and turn what cannot be evaluated into an undecided result."""

    @wraps(compute)
    def guarded(*args: Arguments.args, **keywords: Arguments.kwargs) -> Comparison:
        with ctx.workprec(PRECISION):
            try:
                return compute(*args, **keywords)
            except Unsupported as error:
                return Comparison(reason=str(error))

    return guarded


def pairs(left: Value, right: Value) -> list[tuple[Number, Number]]:
    """Entry beside entry; a number stands against every entry of an array."""
    if not isinstance(left, arb_mat) and not isinstance(right, arb_mat):
        return [(left, right)]
    first, second = entries(left), entries(right)
    if isinstance(left, arb_mat) and isinstance(right, arb_mat) and len(first) != len(second):
        raise Unsupported("the shapes do not match")
    count = max(len(first), len(second))
    return list(zip(first * (count // len(first)), second * (count // len(second)), strict=True))


def agreement(left: Value, right: Value) -> int:
    """To how many digits two values agree; 0 when they differ. Raises `Undefined` when too blurred to say."""
    digits = 90
    for a, b in pairs(left, right):
        a, b = arb(a), arb(b)
        if a.is_finite() and b.is_finite():
            if not a.overlaps(b):
                return 0
            if (blur := (a - b).rad()) > 0:
                scale = abs(a.mid()) + abs(b.mid()) if not (a.contains(0) and b.contains(0)) else 1
                digits = min(digits, int(-float((blur / scale).log()) / 2.303))
        elif a.is_nan() or b.is_nan() or not (a.rad().is_finite() and b.rad().is_finite()):
            raise Undefined(ONE)
        elif a.is_finite() or b.is_finite() or (a > 0) != (b > 0):
            return 0
    if digits < 13:
        raise Undefined(ONE)
    return digits


def are_apart(left: Value, right: Value) -> bool:
    try:
        return not agreement(left, right)
    except Undefined:
        return False


def both(left: Term, right: Term) -> Measure[Pair]:
    return lambda ev: (ev.value(left), ev.value(right))


def shrinker(
    sampler: Sampler, sides: Measure[Pair], breaks: Callable[[Pair], bool], world: World, exact: bool
) -> Callable[[], Counterexample]:
    """Look for the failure again among numbers that a reader can check on paper."""

    def find() -> Counterexample:
        sampler.budget = Budget()

        def measure(ev: Evaluator) -> Counterexample | None:
            values = sides(ev)
            return counterexample(ev, *values) if breaks(values) else None

        for number, size in enumerate((1, 1, 1, 2, 2, 2, 3, 3)):
            sizes = dict.fromkeys(sampler.sizes, size) | dict.fromkeys(sampler.indices if size == 1 else [], 1)
            try:
                found = sampler.sample(number, measure, exact=exact, style=Style.SIMPLE, sizes=sizes)
            except Unsupported:
                break
            if found and found.result:
                return found.result
        sampler.budget = Budget()
        ev = sampler.evaluator(replace(world, cells={}), exact=exact)
        return counterexample(ev, *sides(ev))

    return find


def agreeing(sides: Measure[Pair]) -> Measure[int]:
    return lambda ev: agreement(*sides(ev))


def equal(sampler: Sampler, pairing: Pairing, numbers: Sequence[int], *, exact: bool = False) -> Comparison:
    """Whether what is paired of the sampler's first two terms agrees in each of these worlds."""
    sides, budget = pairing(*sampler.terms[:2]), sampler.budget
    count, digits, tried, confined = 0, 90, 0, frozenset[str]()
    for number in numbers:
        tried += 1
        style = _STYLES[number % len(_STYLES)] if sampler.has_kinks and number > 7 and not exact else Style.GENERIC
        # A first world that takes much more than its share leaves too little for the others.
        reserve = 0 if tried > 1 else int(max(budget.steps, 0) * _RESERVES[min(len(numbers), 3)])
        budget.steps -= reserve
        try:
            found = sampler.sample(number, agreeing(sides), exact=exact, style=style)
        finally:
            budget.steps += reserve if budget.steps >= 0 else reserve // 2
        if found is None:
            if not count or (sampler.labels and style is Style.GENERIC):
                return Comparison(reason=NO_POINT)
            continue
        if not found.result:
            witness = shrinker(sampler, sides, lambda values: not agreement(*values), found.ev.world, exact)
            conclusive = not sampler.has_unknowns and (exact or not sampler.has_analysis)
            scene = Scene(sampler, found.ev, pairing)
            return Comparison(fails=True, conclusive=conclusive, witness=witness, scene=scene)
        count, confined = count + 1, confined.union(found.ev.world.narrowed)
        digits = min(digits, found.result)
    return (
        Comparison(holds=True, instances=count, digits=digits, confined=confined)
        if 2 * count >= tried and count
        else Comparison(reason=NO_POINT)
    )


def worlds_for(sampler: Sampler) -> range:
    if sampler.terms[0] == sampler.terms[1]:
        return range(1)
    if len(sampler.labels) == 1 and not sampler.has_kinks and not sampler.setting.constraints:
        return range(12)
    return range(24 if sampler.is_piecewise else 4 if len(sampler.indices) > 1 else 2)


def settled(sampler: Sampler, pairing: Pairing, *, compute: bool = True) -> Comparison:
    """Compare with integrals left alone, and only if that fails compute them."""
    result = equal(sampler, pairing, worlds_for(sampler))
    if result.holds or not (sampler.has_analysis and compute):
        return result
    try:
        computed = equal(sampler, pairing, range(6 if sampler.is_piecewise else 2), exact=True)
    except Unsupported:
        return result
    return computed if computed.holds or computed.fails else result


@comparison
def compare(
    left: Term, right: Term, setting: Setting, budget: Budget | None = None, *, compute: bool = True
) -> Comparison:
    return settled(Sampler([left, right], setting, budget), both, compute=compute)


def difference(
    left: Term, right: Term, setting: Setting, budget: Budget | None = None, *, compute: bool = True
) -> Comparison:
    """To show the failure of some other relation. That the sides are unequal says nothing of a repair to it."""
    return replace(compare(left, right, setting, budget, compute=compute), scene=None)


@comparison
def compare_widely(left: Term, right: Term, setting: Setting, budget: Budget) -> Comparison:
    """With integrals computed, in enough worlds for `confined` to show where they diverge."""
    sampler = Sampler([left, right], setting, budget)
    result = Comparison()
    for number in range(10):
        result = equal(sampler, both, [number], exact=sampler.has_analysis)
        if result.confined or not result.holds:
            break
    return result


def _elsewhere(sampler: Sampler, ev: Evaluator, names: frozenset[str]) -> Evaluator:
    """The same world, with other values for some symbols."""
    if ("elsewhere", names) not in ev.known:
        world = ev.world
        moved = {name: world.sizes[name] % 2 + 1 for name in names if name in sampler.indices}
        reseeded = {**world.reseeded, **dict.fromkeys(names, world.seed + 77_000)}
        other = replace(world, reseeded=reseeded, sizes={**world.sizes, **moved}, cells={})
        ev.known["elsewhere", names] = sampler.evaluator(other, exact=ev.exact)
    elsewhere: Evaluator = ev.known["elsewhere", names]
    elsewhere.budget, elsewhere.is_rough = ev.budget, ev.is_rough
    return elsewhere


@comparison
def offset(
    left: Term, right: Term, names: frozenset[str], setting: Setting, budget: Budget | None = None
) -> Comparison:
    """Whether left - right is the same for any values of these symbols."""
    sampler = Sampler([left, right], setting, budget)

    def pairing(left: Term, right: Term) -> Measure[Pair]:
        rest = minus(left, right)

        def sides(ev: Evaluator) -> Pair:
            other = _elsewhere(sampler, ev, names)
            return ev.value(rest), other.value(rest)

        return sides

    return settled(sampler, pairing)


@comparison
def multiple(
    term: Term, other: Term, setting: Setting, names: frozenset[str], budget: Budget | None = None
) -> Comparison:
    """Whether term = c·other for a c that is free of these symbols. `factor` is the sign of c, or 0 if that varies."""
    sampler = Sampler([term, other], setting, budget)
    signs: set[int] = set()

    def sides(term: Term, other: Term, ev: Evaluator) -> Pair:
        ratios = [(a, b) for a, b in pairs(ev.value(term), ev.value(other)) if not arb(b).contains(0)]
        if not ratios:
            raise Undefined(ONE)
        ratio = arb(ratios[0][0]) / ratios[0][1]
        signs.add(order(ratio, 0))
        elsewhere = _elsewhere(sampler, ev, names)
        return elsewhere.value(term), elsewhere.value(other) * ratio

    result = settled(sampler, lambda *terms: partial(sides, *terms))
    if result.holds and not sampler.has_analysis:
        for number, style in enumerate((Style.NEGATIVE, Style.SCALED, Style.SCALED), 2):
            sampler.sample(number, partial(sides, term, other), style=style)
    if result.holds and signs == {0}:
        return Comparison(reason="one side is zero")
    return replace(result, factor=signs.pop() if len(signs) == 1 and result.holds else 0)


def data_of(term: Term, setting: Setting) -> frozenset[str]:
    """The symbols that a mere constant factor must not depend on."""
    indexed = {
        part.name
        for part in term.walk()
        if part.op in ("call", "opaque") or (part.op == "sym" and (part.args or part.shape))
    }
    return frozenset(name for name in term.free if not setting.has(name, Trait.SIZE, Trait.POSITIVE)) | indexed


def positive_multiple(term: Term, other: Term, setting: Setting) -> Comparison:
    """Whether term = c·other for a positive c that depends only on sizes and positive constants."""
    result = multiple(term, other, setting, data_of(term, setting) | data_of(other, setting))
    if result.holds and result.factor <= 0:
        return difference(term, other, setting)
    return result


@comparison
def within(
    left: Term, right: Term, tolerance: Term, setting: Setting, budget: Budget | None = None, *, never: bool = False
) -> Comparison:
    """Whether the sides are always, or `never`, within the tolerance. Near an infinite side means huge."""
    sampler = Sampler([left, right, tolerance], setting, budget)

    def sides(ev: Evaluator) -> Pair:
        first, second = both(left, right)(ev)
        allowed = abs(arb(ev.number(tolerance)))
        is_close = all(
            a / arb(b).sgn() > 1 / allowed if not arb(b).is_finite() else abs(a - b) <= allowed * (1 + 1e-12)
            for a, b in pairs(first, second)
        )
        return (0, 0) if is_close != never else (0, 1) if never else (first, second)

    count = 1 if not left.free | right.free else 12 if sampler.is_piecewise or never else 4
    result = equal(sampler, lambda *_: sides, range(count), exact=True)
    if result.holds and count > 1 and not never:
        found = sampler.sample(count, agreeing(sides), exact=True, style=Style.NEGATIVE)
        result = Comparison(reason="it fails for negative values") if found and not found.result else result
    return replace(result, digits=0)


@comparison
def curvature(objective: Term, variable: Term, setting: Setting, budget: Budget | None = None) -> Comparison:
    """`factor` is 1 if the objective curves up in this variable wherever we look, and -1 if it curves down."""
    sampler = Sampler([objective, variable], setting, budget)

    def bend(ev: Evaluator) -> int:
        places = ev.places(variable)
        heights = []
        for stride in (-1, 0, 1):
            cells = {
                place: ev.cell(variable.name, place) + arb(stride * (uniform(ev.world.seed, place) - 0.4)) / 64
                for place in places
            }
            heights.append(ev.number(objective, bind({}, variable.name, cells)))
        return order(heights[0] + heights[2], 2 * heights[1])

    signs = {found.result for number in range(12) if (found := sampler.sample(number, bend))}
    return Comparison(holds=True, factor=signs.pop() if len(signs) == 1 and not sampler.has_unknowns else 0)
