"""Tries an inequality at many points, and then at its tightest."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from flint import arb

from verify.checks.evaluation.arithmetic import RELATIONS, entries, order
from verify.checks.evaluation.compare import NO_POINT, Comparison, Pair, both, comparison, pairs, shrinker
from verify.checks.evaluation.evaluator import Budget, Evaluator
from verify.checks.evaluation.sampler import Measure, Sampler
from verify.checks.evaluation.world import Style, Undefined, Unsupported, World
from verify.meaning.setting import Setting, Trait
from verify.terms import ONE, Term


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
    if is_thorough and _descends_to_failure(sampler, margin, closest[2], closest[0]):
        return Comparison(reason="it fails near its tightest point")
    return Comparison(holds=True, instances=count, digits=13)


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


def _descends_to_failure(sampler: Sampler, margin: Measure[tuple[bool, float]], world: World, gap: float) -> bool:
    """A pattern search from the tightest point, which finds a narrow region where an inequality is false."""
    # The cells are set by hand here, so nothing that is remembered applies, and each of them must be drawn.
    budget, sampler.budget = sampler.budget, Budget(sampler.budget.steps)
    try:
        world = replace(world, cells={})
        margin(sampler.evaluator(world, exact=False))
        return _descends(sampler, margin, world, gap)
    finally:
        budget.steps = sampler.budget.steps


def _descends(sampler: Sampler, margin: Measure[tuple[bool, float]], world: World, gap: float) -> bool:
    setting = sampler.setting
    free = (Trait.POSITIVE, Trait.NONNEGATIVE, Trait.NEGATIVE, Trait.UNIT, Trait.ARBITRARY, Trait.INDEPENDENT)
    movable = [
        key for key in world.cells if setting.traits.get(key[0], frozenset()) <= set(free) and key[0] not in world.sizes
    ]
    cells, stride = dict(world.cells), 0.5
    for _ in range(120 // (2 * len(movable) or 120)):
        improved = False
        for key, direction in ((key, direction) for key in movable for direction in (1, -1)):
            old = arb(cells[key])
            is_signed = not setting.has(key[0], *free[:4]) and key[0] not in world.narrowed
            new = (old + direction * stride * (1 + abs(old)) if is_signed else old * (1 + stride) ** direction).mid()
            if setting.has(key[0], Trait.UNIT) and new >= 1:
                continue
            try:
                broken, found = margin(
                    sampler.evaluator(replace(world, cells=cells | {key: new}, style=Style.WILD), exact=False)
                )
            except Undefined:
                continue
            if broken:
                return True
            if found < gap:
                cells[key], gap, improved = new, found, True
        stride *= 1 if improved else 0.4
    return False
