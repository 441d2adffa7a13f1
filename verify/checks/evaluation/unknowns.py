"""Random smooth functions, which stand for those that the note does not define."""

from functools import lru_cache
from random import Random

from flint import arb_mat

from verify.checks.evaluation.arithmetic import is_finite, order
from verify.checks.evaluation.evaluator import Environment, Evaluator, Parts, Run, compiles
from verify.checks.evaluation.world import Number, Range, Undefined, Value, uniform
from verify.meaning.setting import Trait
from verify.terms import Term

_LARGEST_ARGUMENT = 1e40


@compiles("opaque", "call")
def unknown(term: Term, parts: Parts) -> Run:
    arguments = [parts.run(arg) for arg in term.args]

    def run(ev: Evaluator, environment: Environment) -> Value:
        return smooth_in(ev, term, [argument(ev, environment) for argument in arguments])

    return run


@lru_cache(maxsize=2048)
def _waves(seed: int, name: str, cells: int, count: int, waves: int) -> arb_mat:
    """For each wave of each cell, its phase and then its rate in each argument."""
    draws = [Random(uniform(seed, name, cell)).random for cell in range(cells)]
    return arb_mat([[6 * draw(), *(0.2 + draw() for _ in range(count))] for draw in draws for _ in range(waves)])


def _confinement(ev: Evaluator, name: str) -> Range | None:
    world = ev.world
    if world.narrowed.get(name) is Range.SMALL or world.setting.has(name, Trait.UNIT):
        return Range.SMALL
    return Range.POSITIVE if name in world.narrowed or world.setting.has(name, Trait.POSITIVE) else None


def smooth_in(ev: Evaluator, term: Term, values: list[Value]) -> Value:
    """A random smooth function of the entries of the values, the same one wherever the name is the same."""
    world, name = ev.world, term.name or term.op
    point: list[Number] = [1]
    for value in values:
        point += value.entries() if isinstance(value, arb_mat) else (value,)
    if not sum(map(abs, map(float, point))) < _LARGEST_ARGUMENT:
        point = [argument if is_finite(argument) else 977 * order(argument, 0) for argument in point]
        if max(map(abs, point)) > _LARGEST_ARGUMENT:
            raise Undefined(term)
    count, width = ev.count(term) if term.shape else 1, len(point) - 1
    ev.budget.steps -= count * (1 + width // 4)
    # The Hessian has full rank, up to three arguments.
    waves = 2 if width < 3 else 3
    angles = _waves(world.seed_of(name), name, count, width, waves) * arb_mat(width + 1, 1, point)
    cells = []
    for at in range(0, waves * count, waves):
        cell = angles[at, 0].sin() + angles[at + 1, 0].sin()
        cells.append(cell if waves == 2 else cell + angles[at + 2, 0].sin())
    if (name in world.narrowed or name in world.setting.traits) and (confinement := _confinement(ev, name)):
        cells = [1 / (1 + cell.exp()) if confinement is Range.SMALL else (cell / 2).exp() for cell in cells]
    return ev.shaped(term, cells)
