"""Random smooth functions, which stand for those that the note does not define."""

from functools import lru_cache
from math import hypot
from random import Random

from flint import arb, arb_mat, ctx

from verify.checks.evaluation.arithmetic import is_finite, order
from verify.checks.evaluation.evaluator import Environment, Evaluator, Parts, Run, compiles
from verify.checks.evaluation.world import Number, Range, Undefined, Value, uniform
from verify.meaning.setting import Trait
from verify.meaning.summaries import Memo
from verify.terms import Term

_LARGEST_ARGUMENT = 1e40
_heights: Memo[tuple[list[arb], int, list[Value]]] = Memo()


@compiles("opaque", "call")
def unknown(term: Term, parts: Parts) -> Run:
    arguments = [parts.run(arg) for arg in term.args]

    def run(ev: Evaluator, environment: Environment) -> Value:
        values = []
        for argument in arguments:
            values.append(argument(ev, environment))
        return smooth_in(ev, term, values)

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
    seed, count = world.reseeded.get(name, world.seed), ev.count(term) if term.shape else 1
    # Drawn values are the same objects from trial to trial. They are kept, so that their ids stay their own.
    if (found := _heights.get(key := (seed, name, count, ctx.prec, *map(id, values)))) is None:
        point = _point(term, values)
        found = _heights.keep(
            key, (_sums_of_sines(seed, name, count, point), count * (1 + (len(point) - 1) // 4), values)
        )
    cells, cost, _ = found
    ev.budget.steps -= cost
    if (name in world.narrowed or name in world.setting.traits) and (confinement := _confinement(ev, name)):
        cells = [1 / (1 + cell.exp()) if confinement is Range.SMALL else (cell / 2).exp() for cell in cells]
    return ev.shaped(term, cells) if term.shape else cells[0]


def _point(term: Term, values: list[Value]) -> list[Number]:
    """A 1 for the phase, and then every entry."""
    point: list[Number] = [1]
    for value in values:
        point += value.entries() if isinstance(value, arb_mat) else (value,)
    if not hypot(*point) < _LARGEST_ARGUMENT:
        point = [argument if is_finite(argument) else 977 * order(argument, 0) for argument in point]
        if max(map(abs, point)) > _LARGEST_ARGUMENT:
            raise Undefined(term)
    return point


def _sums_of_sines(seed: int, name: str, count: int, point: list[Number]) -> list[arb]:
    # The Hessian has full rank, up to three arguments.
    waves = 2 if len(point) < 4 else 3
    angles = _waves(seed, name, count, len(point) - 1, waves) * arb_mat(len(point), 1, point)
    cells = []
    for at in range(0, waves * count, waves):
        cell = angles[at, 0].sin() + angles[at + 1, 0].sin()
        cells.append(cell if waves == 2 else cell + angles[at + 2, 0].sin())
    return cells
