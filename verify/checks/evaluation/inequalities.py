"""Tries an inequality at many points, and then at its tightest."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

from flint import arb

from verify.checks.evaluation.arithmetic import RELATIONS, entries, order
from verify.checks.evaluation.compare import NO_POINT, Comparison, Pair, both, comparison, pairs, shrinker
from verify.checks.evaluation.evaluator import Budget, Evaluator
from verify.checks.evaluation.sampler import Measure, Sampler
from verify.checks.evaluation.world import Indices, Number, Style, Undefined, Unsupported, World
from verify.meaning.setting import Setting, Trait
from verify.terms import ONE, Term

type Cell = tuple[str, Indices]
_SIGNS = Trait.POSITIVE, Trait.NONNEGATIVE, Trait.NEGATIVE, Trait.UNIT
_CLOSE = 1e-2


@comparison
def ordered(
    left: Term, relation: str, right: Term, setting: Setting, budget: Budget | None = None, *, worlds: int = 60
) -> Comparison:
    """Whether an inequality survives many points, at many scales, and a search for its weakest."""
    sampler = Sampler([left, right], setting, budget)
    sides = both(left, right)
    exact = sampler.has_analysis
    is_thorough = not exact and worlds > 6

    def breaks(values: Pair) -> bool:
        return any(order(a, b) not in RELATIONS[relation] for a, b in pairs(*values))

    def margin(ev: Evaluator) -> tuple[bool, float]:
        values = sides(ev)
        if any(arb(entry).is_nan() for value in values for entry in entries(value)):
            raise Undefined(ONE)
        gaps = [abs(arb(a - b)) / (abs(a) + abs(b) + 1e-30) for a, b in pairs(*values)]
        # Balls that overlap far out in a tail are no witness against a strict inequality.
        is_blurred = ev.world.style in (Style.WILD, Style.SCALED) and all(order(a, b) == 0 for a, b in pairs(*values))
        return breaks(values) and not is_blurred, min(float(gap.mid()) for gap in gaps)

    count, closest = 0, None
    for number in range(worlds if is_thorough else 6):
        style = (
            Style.GENERIC
            if number < 10
            else Style.SIMPLE
            if number < 20
            else Style.SCALED
            if number < 28
            else Style.MARKED
            if number < 44
            else Style.WILD
        )
        if found := sampler.sample(number, margin, exact=exact, style=style):
            (broken, gap), world = found.result, found.ev.world
            if broken:
                witness = shrinker(sampler, sides, breaks, world, exact)
                # A tail bound is often meant for bounded variables only.
                is_conclusive = not sampler.has_unknowns and not (sampler.cast.random and style is Style.WILD)
                return Comparison(fails=True, conclusive=is_conclusive, witness=witness, instances=count)
            count += 1
            closest = min(
                closest or (gap, number, world), (gap, number, world), key=lambda each: (each[0] == 0, *each[:2])
            )
        elif number > 2 and not count:
            break
    if closest is None or count < 4:
        return Comparison(reason=NO_POINT)
    for size in (1, 6) if sampler.sizes and is_thorough else ():
        for number in range(3):
            found = sampler.sample(
                number, margin, sizes=dict.fromkeys(sampler.sizes, size) | dict.fromkeys(sampler.indices, 1)
            )
            if found and found.result[0]:
                return Comparison(reason=f"it fails when a size is {size}")
    if is_thorough and (size := _breaking_size(sampler, margin)):
        return Comparison(reason=f"it fails when a size is {size}")
    if is_thorough and _descent(sampler, margin, closest[2], closest[0]) is None:
        return Comparison(reason="it fails near its tightest point")
    return Comparison(holds=True, instances=count, digits=13)


@comparison
def apart(left: Term, right: Term, setting: Setting, *, except_at_zero: bool) -> Comparison:
    """Fails if the sides touch at some point, which is too rare for sampling to meet."""
    sampler = Sampler([left, right], setting, Budget(40_000))

    def margin(ev: Evaluator) -> tuple[bool, float]:
        return False, _distance(ev, left, right)

    for number in range(0 if sampler.has_analysis else 3):
        found = sampler.sample(number, margin, sizes=dict.fromkeys([*sampler.sizes, *sampler.indices], 1 + number % 2))
        world = found and _descent(sampler, margin, found.ev.world, found.result[1], trials=240)
        with suppress(Undefined):
            if world and not (except_at_zero and _has_a_zero(world)) and _touches(sampler, world):
                return Comparison(fails=True)
    return Comparison(holds=True)


def _has_a_zero(world: World) -> bool:
    return any(abs(value) < _CLOSE for value in world.cells.values())


def _distance(ev: Evaluator, left: Term, right: Term) -> float:
    return min(float((abs(arb(a - b)) / (abs(a) + abs(b) + 1)).mid()) for a, b in pairs(*both(left, right)(ev)))


def _touches(sampler: Sampler, world: World) -> bool:
    """The gap closes here and opens again both ways. One that only fades, as in a tail, never closes."""
    left, right = sampler.terms

    def gap_with(cells: dict[Cell, Number]) -> float:
        return _distance(sampler.evaluator(replace(world, cells=world.cells | cells), exact=False), left, right)

    ev = sampler.evaluator(world, exact=False)
    excluded = [each.args for each in sampler.setting.constraints if each.name in ("<", ">", "!=")]
    if (gap := gap_with({})) > 1e-7 or any(_distance(ev, *sides) < _CLOSE for sides in excluded):
        return False
    return any(
        all(gap_with({key: _moved(world, key, world.cells[key], way, 0.05)}) > 1e3 * gap + 1e-12 for way in (1, -1))
        for key in _movable(world)
    )


def _breaking_size(sampler: Sampler, margin: Measure[tuple[bool, float]]) -> int:
    """A constant that should grow with the dimension shows when there are many entries, all alike. 0 for none."""
    budget, sampler.budget = sampler.budget, Budget(5000)
    try:
        has_matrices = any("1" not in part.shape for term in sampler.terms for part in term.walk() if part.shape)
        for size, name in product((12,) if has_matrices else (24, 300), sampler.sizes[:2]):
            found = sampler.sample(0, margin, style=Style.LEVEL, sizes={name: size})
            if found and found.result[0]:
                return size
    except Unsupported:
        pass
    finally:
        sampler.budget = budget
    return 0


def _descent(
    sampler: Sampler, margin: Measure[tuple[bool, float]], world: World, gap: float, trials: int = 120
) -> World | None:
    """A pattern search for the tightest point. None if it finds a narrow region where the inequality is false."""
    # The cells are set by hand here, so nothing that is remembered applies, and each of them must be drawn.
    budget, sampler.budget = sampler.budget, Budget(sampler.budget.steps)
    try:
        world = replace(world, cells={})
        margin(sampler.evaluator(world, exact=False))
        return _descend(sampler, margin, world, gap, trials)
    finally:
        budget.steps = sampler.budget.steps


def _movable(world: World) -> list[Cell]:
    free = {*_SIGNS, Trait.ARBITRARY, Trait.INDEPENDENT}
    return [
        key
        for key in world.cells
        if free.issuperset(world.setting.traits.get(key[0], ())) and key[0] not in world.sizes
    ]


def _moved(world: World, key: Cell, value: Number, direction: int, stride: float) -> arb:
    old, is_signed = arb(value), not world.setting.has(key[0], *_SIGNS) and key[0] not in world.narrowed
    new = (old + direction * stride * (1 + abs(old)) if is_signed else old * (1 + stride) ** direction).mid()
    if world.setting.has(key[0], Trait.UNIT) and new >= 1:
        raise Undefined(ONE)
    return new


def _descend(
    sampler: Sampler, margin: Measure[tuple[bool, float]], world: World, gap: float, trials: int
) -> World | None:
    movable, cells, stride = _movable(world), dict(world.cells), 0.5
    for _ in range(trials // (2 * len(movable) or trials)):
        improved = False
        for key, direction in product(movable, (1, -1)):
            try:
                new = _moved(world, key, cells[key], direction, stride)
                broken, found = margin(
                    sampler.evaluator(replace(world, cells=cells | {key: new}, style=Style.WILD), exact=False)
                )
            except Undefined:
                continue
            if broken:
                return None
            if found < gap:
                cells[key], gap, improved = new, found, True
        stride *= 1 if improved else 0.4
    return replace(world, cells=cells)
