"""The evaluation rule for densities.

Those of one name come from one joint law, a mixture of two product laws: every marginal is consistent with it, and
nothing is independent by accident.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from math import prod

from flint import arb, ctx

from verify.checks.evaluation import calculus
from verify.checks.evaluation.arithmetic import entries, scalar
from verify.checks.evaluation.evaluator import Environment, Evaluator, Parts, Run, compiles, integer, label, places_in
from verify.checks.evaluation.world import Indices, Number, Value, uniform
from verify.meaning.setting import Trait
from verify.meaning.summaries import source_of
from verify.terms import Term

type Variable = tuple[str, Indices]
type Reader = Callable[[Evaluator, Environment, dict[Variable, Number]], None]
"""Notes the value of each variable that one item of a density names; an array is folded into one number."""

_LIFT = arb(1.2)
"""Added to a sine, it keeps a density positive."""


@compiles("density")
def density(term: Term, parts: Parts) -> Run:
    law, (subjects, conditions) = term.name, ([_reader(item, parts) for item in items.args] for items in term.args)
    source = source_of(term)

    def run(ev: Evaluator, environment: Environment) -> Value:
        first: dict[Variable, Number] = {}
        given: dict[Variable, Number] = {}
        for read in subjects:
            read(ev, environment, first)
        for read in conditions:
            read(ev, environment, given)
        ev.spend(len(first) + len(given))
        one, other = _shares(ev.world.seed_of(source), law, Trait.INDEPENDENT in ev.world.setting.traits.get(law, ()))
        for variable, value in given.items():
            factors = _factors(ev, law, source, variable, value)
            one, other = one * factors[0], other * factors[1]
        evidence = one + other
        for variable, value in first.items():
            if variable not in given:
                factors = _factors(ev, law, source, variable, value)
                one, other = one * factors[0], other * factors[1]
        return (one + other) / evidence

    return run


def _reader(item: Term, parts: Parts) -> Reader:
    symbol = item.args[0] if item.op == "rel" else item
    fixed = parts.run(item.args[1]) if item.op == "rel" else None
    array = item.args[1] if fixed else symbol
    # P(X = x) and p(x) are about one variable.
    name = symbol.name.lower()
    if not array.shape and not any(map(_is_slice, symbol.args)):
        return _single(name, symbol, [parts.run(index) for index in symbol.args], fixed)
    choices = [_choices(index, parts) for index in symbol.args]

    def read(ev: Evaluator, environment: Environment, found: dict[Variable, Number]) -> None:
        corners = places_in((), *ev.world.extents[array.shape], array.shape[1] != "1") if array.shape else ((),)
        ranges = [choice(ev, environment) for choice in choices] if choices else ()
        if ranges:
            ev.spend(prod(map(len, ranges)) - 1)
        for indices in product(*ranges):
            cells = (
                entries(fixed(ev, environment))
                if fixed
                else ev.cells(symbol.name, tuple([indices + at for at in corners]) if indices else corners, environment)
            )
            if len(cells) > 1:
                own = ev.indices(array.args, environment) if fixed and array.op == "sym" else indices
                cells = [_folded(ev, cells, own, corners)]
            found[name, indices] = cells[0]

    return read


def _single(name: str, symbol: Term, indices: list[Run], fixed: Run | None) -> Reader:
    def read(ev: Evaluator, environment: Environment, found: dict[Variable, Number]) -> None:
        place: Indices = ()
        for index in indices:
            place += (label(index(ev, environment)),)
        found[name, place] = scalar(fixed(ev, environment)) if fixed else ev.cell(symbol.name, place, environment)

    return read


def _is_slice(index: Term) -> bool:
    return index.op == "opaque" and index.name == ":"


def _folded(ev: Evaluator, cells: Sequence[Number], own: Indices, corners: tuple[Indices, ...]) -> Number:
    """Depends on every entry, but is just the first at each node of an integral, so that densities keep their mass."""
    key = "folded", own, *map(id, cells)
    if key not in ev.known:
        places = tuple(own + at for at in corners)
        is_matrix = len(corners[0]) > 1
        nodes, first = calculus.nodes_at(places, is_matrix, ""), cells[0] - calculus.HEAVY_DIAGONAL * is_matrix
        rest = zip(places[1:], cells[1:], strict=True)
        # The cells are kept, so that their ids stay their own.
        ev.known[key] = sum((prod(cell - each.cells[place] for each in nodes) for place, cell in rest), first), cells
    folded: Number = ev.known[key][0]
    return folded


def _choices(index: Term, parts: Parts) -> Callable[[Evaluator, Environment], range | Indices]:
    """One index, or all those of a slice."""
    if not _is_slice(index):
        run = parts.run(index)
        return lambda ev, environment: (label(run(ev, environment)),)
    (first, last), (start, end) = index.args[:2], map(parts.run, index.args[:2])
    return lambda ev, environment: range(
        integer(start(ev, environment), first), integer(end(ev, environment), last) + 1
    )


@lru_cache(maxsize=512)
def _shares(seed: int, law: str, is_product: bool) -> tuple[arb, arb]:
    return arb(0.3 + uniform(seed, law, 0)), arb(0 if is_product else 0.3 + uniform(seed, law, 1))


def _factors(ev: Evaluator, law: str, source: str, variable: Variable, value: Number) -> tuple[arb, arb, Number]:
    """The variable's density in each of the two laws. The value is kept with them, so that its `id` stays its own."""
    key = law, variable, id(value)
    if (factors := ev.known.get(key)) is None:
        support = ev.world.cast.supports.get(variable[0])
        points = range(ev.integer(support[0]), ev.integer(support[1]) + 1) if support else None
        waves = _waves(ev.world.seed_of(source), law, variable, points, ctx.prec)
        one, other = [((rate * value + phase).sin() + _LIFT) / mass for rate, phase, mass in waves]
        ev.budget.steps -= 2
        factors = ev.known[key] = one, other, value
    return factors


@lru_cache(maxsize=4096)
def _waves(seed: int, law: str, variable: Variable, support: range | None, _precision: int) -> list[tuple[arb, ...]]:
    """The rate, phase and mass of the variable's wave in each law."""
    points: list[tuple[float, Number]] = (
        [(calculus.node("", at), calculus.weight("", at)) for at in range(calculus.NODES)]
        if support is None
        else [(at, 1) for at in support]
    )
    waves: list[tuple[arb, ...]] = []
    for key in ((seed, law, component, variable) for component in (0, 1)):
        rate, phase = arb(1 + 2 * uniform(key, "rate")), arb(6 * uniform(key, "phase"))
        waves.append((rate, phase, sum(weight * ((rate * point + phase).sin() + _LIFT) for point, weight in points)))
    return waves
