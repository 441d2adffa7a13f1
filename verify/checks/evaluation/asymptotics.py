"""How a term behaves as one of its symbols becomes small or large."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from flint import arb

from verify.checks.evaluation.arithmetic import entries, size
from verify.checks.evaluation.compare import Comparison, comparison
from verify.checks.evaluation.display import counterexample
from verify.checks.evaluation.evaluator import Budget, Environment, Evaluator, bind
from verify.checks.evaluation.sampler import Sampler
from verify.checks.evaluation.world import Indices, Number, Undefined, Unsupported, World
from verify.meaning.setting import Setting, Trait
from verify.results import Counterexample
from verify.terms import INFINITY, ONE, ZERO, Term, neg, rational

type Approach = list[tuple[Term, Term | None]]
"""Symbols, each with the point that it nears; None for infinity."""
_LOST = 1e-300
_ROUNDING = 1e-90
"""An error that shrinks exponentially is soon lost in that of the arithmetic."""


def _approaches(error: Term, yardsticks: Sequence[Term], setting: Setting) -> Iterator[Approach]:
    symbols = [
        part
        for term in (*yardsticks[::-1], error)
        for part in term.walk()
        if part.op == "sym" and part.name in error.free | term.free
    ]
    symbols = [
        each
        for each in dict.fromkeys(symbols)
        if not setting.has(each.name, Trait.INDEX, Trait.RANDOM) and each.free <= error.free | {each.name}
    ]
    # (x - a) among the terms says that x nears a.
    centres: dict[Term, Term | None] = {}
    for part in (part for term in yardsticks for part in term.walk()):
        if (
            part.op == "add"
            and len(part.args) == 2
            and part.args[0] in symbols
            and (rational(part.args[1]) is not None or part.args[1].op == "neg")
        ):
            centres.setdefault(part.args[0], Term("neg", "", part.args[1:], part.shape))
    if centres:
        yield list(centres.items())
    # That two curved functions agree near one point is no reason to call them close.
    curved = {name for each in yardsticks for part in each.walk() if part.op == "fn" for name in part.free}
    for symbol in [each for each in symbols[:5] if len(yardsticks) > 1 or each.name not in curved - set("nN")]:
        yield [
            (symbol, None if setting.has(symbol.name, Trait.SIZE) or symbol.name in "nN" else centres.get(symbol, ZERO))
        ]
    # A symbol that the yardstick lacks must stay put, or any multiple of εh would pass for O(ε²).
    measured = [each for each in symbols if any(each.name in term.free for term in yardsticks)]
    small = [each for each in measured if each.name[0] in "εδΔh" or (each.name[0] in "xy" and not centres)]
    # O(u² + v²) vanishes only as both do.
    is_joint = not centres and all(len(stick.free) > 1 and _is_separated(stick) for stick in yardsticks)
    if len(small := measured if is_joint else small) > 1:
        yield [(each, ZERO) for each in small]


def _is_separated(term: Term) -> bool:
    """No product in it joins two symbols."""
    if term.op == "add":
        return all(map(_is_separated, term.args))
    holders = [arg for arg in term.args if arg.free]
    return len(term.free) < 2 or (len(holders) == 1 and _is_separated(holders[0]))


def _near(ev: Evaluator, approach: Approach, bits: int) -> Environment:
    moved: Environment = {}
    for symbol, point in approach:
        places = ev.places(symbol)
        cells: dict[Indices, Number] = dict.fromkeys(places, 2**bits if point is None else -(2**bits))
        if point is not None and point != neg(INFINITY):
            centre = ev.value(point)
            centres = entries(centre) if symbol.shape and point.shape else [centre] * len(places)
            cells = {
                place: at + ev.cell(symbol.name, place) * arb(2) ** -bits
                for place, at in zip(places, centres, strict=True)
            }
        moved = bind(moved, symbol.name, cells)
    return moved


@comparison
def shrinks(
    error: Term, yardsticks: Sequence[Term], setting: Setting, budget: Budget, *, strictly: bool, stated: Approach
) -> Comparison:
    """Whether the error is O, or with `strictly` o, of the smallest yardstick: in the stated limit, or else in any."""
    sampler = Sampler([error, *yardsticks], setting, budget)
    scenes: list[tuple[World, Approach]] = []
    symbols = {part.name: part for part in error.walk() if part.op == "sym" and not part.args}
    stated = [(symbols[each.name], point) for each, point in stated if each.name in symbols]
    for approach in [stated] if stated else _approaches(error, yardsticks, setting):

        def ratio_falls(ev: Evaluator, approach: Approach = approach) -> bool:
            points = [
                _near(ev, approach, bits) for bits in ((22, 28) if error.holds("diff", "integral", "sum") else (50, 56))
            ]
            # So far out, an exponential tail is lost in the rounding of whatever stands beside it.
            if stated and 0 < min(size(ev.value(stick, points[1])) for stick in yardsticks) < _LOST:
                points = [_near(ev, approach, bits) for bits in (4, 5)]
            errors = [size(ev.value(error, point)) for point in points]
            sticks = [min(size(ev.value(stick, point)) for stick in yardsticks) for point in points]
            if not all(value.is_finite() for value in errors + sticks):
                raise Undefined(ONE)
            # Where the note names the limit, a term need not vanish to show that it is the one meant.
            vanishes = sticks[1] < sticks[0] / 4 or bool(stated)
            if not (
                vanishes
                or (strictly and len(yardsticks) == 1)
                or (not strictly and approach[0][1] is None and sticks[1] > 4 * sticks[0])
            ):
                return False
            scenes.append((ev.world, approach))
            # A single kept term that does not vanish is a limit, so it must be free of the symbol that moves.
            is_limit = (
                vanishes or not strictly or (approach[0][0].name not in yardsticks[0].free and approach[0][1] is None)
            )
            if strictly and len(yardsticks) == 1 and approach[0][0].name in yardsticks[0].free:
                # Having the same limit is not enough: the error must be small beside the way still to go.
                way = size(ev.value(yardsticks[0], points[0]) - ev.value(yardsticks[0], points[1]))
                is_limit &= errors[0] < way / 4
            is_falling = errors[1] * sticks[0] <= errors[0] * sticks[1] * (0.25 if strictly else 1.05)
            return bool(is_limit and sticks[1] > 0 and (is_falling or errors[1] < sticks[1] * _ROUNDING))

        try:
            results = (sampler.sample(number, ratio_falls, exact=True) for number in range(3))
            if all(result and result[0] for result in results):
                return Comparison(holds=True, instances=3)
        except Unsupported:
            continue
    if not scenes:
        return Comparison(reason="no symbol makes the terms small")

    def witness() -> Counterexample:
        sampler.budget = Budget()
        ev = sampler.evaluator(replace(scenes[0][0], cells={}), exact=True)
        near = _near(ev, scenes[0][1], 6)
        return counterexample(ev, ev.value(error, near), min(size(ev.value(stick, near)) for stick in yardsticks), near)

    return Comparison(fails=True, witness=witness)


@comparison
def drifts(moment: Term, target: Term, setting: Setting) -> Comparison:
    """Fails when a moment is no nearer to its target at a larger size. One like n/(n - 1) is left undecided."""
    sampler = Sampler([moment, target], setting)

    def distance(ev: Evaluator) -> float:
        value, wanted = arb(ev.number(moment)), ev.number(target)
        return abs(float(value if wanted == 0 else (value / wanted).log()))

    sizes = (3, 6) if moment.holds("sum") else (10**3, 10**6)
    for number in range(3):
        near, far = (sampler.sample(number, distance, sizes=dict.fromkeys(sampler.sizes, size)) for size in sizes)
        if near and far and far[0] >= near[0] * 0.999 > 1e-9 and moment.free:
            return Comparison(fails=True)
    return Comparison(reason="the moment may converge")
