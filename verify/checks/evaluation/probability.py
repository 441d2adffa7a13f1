"""Evaluation rules for expectations, on a finite sample space."""

from collections.abc import Iterable
from functools import partial
from math import prod
from typing import Any
from weakref import proxy

from flint import arb

from verify.checks.evaluation.arithmetic import entries, order
from verify.checks.evaluation.evaluator import Environment, Evaluator, Layer, evaluates, label
from verify.checks.evaluation.world import Indices, Number, Style, Unsupported, Value, uniform
from verify.meaning.setting import Trait
from verify.terms import Term

type Source = tuple[object, ...]
"""One independent source of chance."""

_SHARED: Source = ()
_MOST_OUTCOMES = 1500
_DIGITS = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 2, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1), (1, 2, 1)
"""Ways to combine the base-3 digits of an outcome, no two of which split the outcomes alike."""


class _Chance:
    """The values of the random symbols at each outcome of one measure."""

    def __init__(self, ev: Evaluator, measure: object, is_entangled: bool) -> None:
        self.ev: Evaluator = proxy(ev)
        """It keeps this, and a cycle would outlive the trial."""
        self.is_entangled = is_entangled
        """Given a function of several symbols, no independence between them is left."""
        self.setting = ev.world.setting
        self.measure = measure
        self.found: dict[object, Any] = {}
        """The sources and spaces that all its expectations in this world share."""

    @staticmethod
    def of(ev: Evaluator, measure: object, *, is_entangled: bool = False) -> _Chance:
        key = "measure", measure, is_entangled
        chance: _Chance = ev.known.get(key) or ev.known.setdefault(key, _Chance(ev, measure, is_entangled))
        return chance

    def first(self, name: str, indices: Indices) -> Number:
        sources = self.sources(name, indices)
        return self.cell(name, indices, sources, (0,) * len(sources))

    def probes(self, names: Iterable[str], touched: dict[Source, None]) -> Environment:
        """The first outcome, which notes each source that is looked at."""

        def cell(name: str, cells: dict[Indices, Number], indices: Indices) -> Number:
            touched.update(dict.fromkeys(self.sources(name, indices)))
            value = cells[indices] = self.first(name, indices)
            return value

        tables: dict[str, dict[Indices, Number]] = {name: {} for name in names}
        return {name: Layer(cells, partial(cell, name, cells)) for name, cells in tables.items()}

    def layer(self, name: str, sources: tuple[Source, ...], outcomes: tuple[int, ...]) -> Layer:
        key, layers = (self, name, sources, outcomes), self.ev.layers
        if (layer := layers.get(key)) is None:
            cells: dict[Indices, Number] = {}

            def cell(indices: Indices) -> Number:
                own = self.sources(name, indices)
                try:
                    own_outcomes = tuple([outcomes[sources.index(source)] for source in own])
                except ValueError:
                    raise Unsupported("this expectation") from None
                value = cells[indices] = self.cell(name, indices, own, own_outcomes)
                return value

            layer = layers[key] = Layer(cells, cell)
        return layer

    def is_alone(self, name: str) -> bool:
        """It depends on no source but its own."""
        return not self.is_entangled and self.setting.has(name, Trait.INDEPENDENT)

    def sources(self, name: str, indices: Indices) -> list[Source]:
        if (sources := self.found.get((name, indices))) is None:
            sources = self.found[name, indices] = self._sources(name, indices)
        return sources

    def _sources(self, name: str, indices: Indices) -> list[Source]:
        if self.is_entangled:
            return [_SHARED]
        arity = self.ev.world.cast.arities.get(name, 0)
        if self.setting.has(name, Trait.INDEPENDENT) or (arity > len(indices) and len(self.ev.world.cast.random) == 1):
            return [(name, *indices[:arity])]
        # A symbol that is not known to be independent of the others depends on them.
        others = [other for other in sorted(self.ev.world.cast.random) if self.setting.has(other, Trait.INDEPENDENT)]
        arities = self.ev.world.cast.arities
        return [
            _SHARED,
            *[
                (other, *[at] * arities.get(other, 0))
                for other in others
                for at in (1, 2)[: 1 + bool(arities.get(other))]
            ],
        ]

    def weights(self, source: Source) -> list[arb]:
        is_identical = bool(source) and self.setting.has(str(source[0]), Trait.IDENTICAL)
        key = "weights", self.ev.world.seed, source[:1] if is_identical else source, self.measure
        if key not in self.ev.known:
            # Rare outcomes make the heavy tails that strain an inequality.
            skew = 6 if self.ev.world.style is Style.WILD else 1
            raw = [arb(0.3 + uniform(key, outcome)) ** skew for outcome in range(self.count(source))]
            self.ev.known[key] = [each / sum(raw) for each in raw]
        weights: list[arb] = self.ev.known[key]
        return weights

    def count(self, source: Source) -> int:
        """Enough outcomes for each conditioner to take three values, with chance left when all are known."""
        conditioners = self.ev.world.cast.conditioners
        if source:
            return 3 if source[0] in conditioners else 2
        return 2 * 3 ** min(self.ev.world.cast.conditions, len(_DIGITS[0])) if conditioners else 4

    def digit(self, name: str, indices: Indices, shared: int) -> int:
        """Each conditioner splits the shared outcomes in a way of its own."""
        places = min(self.ev.world.cast.conditions, len(_DIGITS[0]))
        ways = [way for way in _DIGITS if not any(way[places:])]
        met = self.ev.known.setdefault("conditioners", {})
        way = ways[met.setdefault((name, indices), len(met)) % len(ways)]
        return sum(weight * (shared // 2 // 3**at % 3) for at, weight in enumerate(way))

    def raw(self, name: str, indices: Indices, outcomes: tuple[int, ...]) -> Number:
        world = self.ev.world
        if self.setting.has(name, Trait.IDENTICAL) and self.setting.has(name, Trait.INDEPENDENT):
            indices = indices[world.cast.arities.get(name, 0) :]
        elif name in world.cast.conditioners and not self.setting.has(name, Trait.INDEPENDENT):
            member = indices[: world.cast.arities.get(name, 0)]
            outcomes = ((self.digit(name, member, outcomes[0]) + sum(outcomes[1:])) % 3,)
        if outcomes[0] < 2 and self.setting.has(name, Trait.BINARY, Trait.SIGN):
            return world.domain(name).value(outcomes[0] * 0.75)
        return world.drawn(name, (indices, outcomes))

    def cell(self, name: str, indices: Indices, sources: list[Source], outcomes: tuple[int, ...]) -> Number:
        key = "chance", name, indices, outcomes, self.measure
        if (value := self.ev.known.get(key)) is None:
            value = self.ev.known[key] = self.standardised(name, indices, sources, outcomes)
        return value

    def standardised(self, name: str, indices: Indices, sources: list[Source], outcomes: tuple[int, ...]) -> Number:
        value = self.raw(name, indices, outcomes)
        if name not in self.setting.moments:
            return value
        _, mean, variance = self.setting.moments[name]
        key = "moments", name, indices
        if key not in self.found:
            first, second = arb(0), arb(0)
            for each, weight in self.space(sources):
                first += weight * (raw := self.raw(name, indices, each))
                second += weight * raw * raw
            self.found[key] = first, second
        first, second = self.found[key]
        value = value - first
        if variance:
            value *= (self.ev.number(variance) / (second - first * first)).sqrt()
        return value + (self.ev.number(mean) if mean else first)

    def space(self, sources: list[Source]) -> list[tuple[tuple[int, ...], arb]]:
        key = "space", *sources
        if key not in self.found:
            self.found[key] = self._space(sources)
        space: list[tuple[tuple[int, ...], arb]] = self.found[key]
        self.ev.spend(len(space))
        return space

    def _space(self, sources: list[Source]) -> list[tuple[tuple[int, ...], arb]]:
        tables = [self.weights(source) for source in sources]
        if (count := prod(map(len, tables))) > _MOST_OUTCOMES:
            self.ev.spend(count)
            raise Unsupported("too many independent variables")
        space: list[tuple[tuple[int, ...], arb]] = [((), arb(1))]
        for table in tables:
            space = [((*outcomes, at), weight * each) for outcomes, weight in space for at, each in enumerate(table)]
        return space


@evaluates("expect")
def expectation(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, *given = term.args
    random = ev.world.cast.random
    observed = [item for item in given if item.op == "sym" and item.name in random]
    fixed = tuple(
        label(ev.value(item.args[1] if item.op == "rel" else item, environment))
        for item in given
        if item not in observed
    )
    seen = [ev.value(item, environment) for item in observed]
    outer = tuple(environment[name] for name in sorted(term.free) if name in environment and name not in random)
    key = term.key, outer, tuple(map(label, seen)), fixed, ev.differentiating > 0
    if (value := ev.values.get(key)) is not None:
        return value
    conditions = [item.args[0] if item.op == "rel" else item for item in given]
    is_entangled = any(item.op != "sym" and not item.free.isdisjoint(random & body.free) for item in conditions)
    chance = _Chance.of(ev, (term.name, fixed), is_entangled=is_entangled)
    value = ev.values[key] = _average(ev, chance, body, list(zip(observed, seen, strict=True)), environment)
    return value


def _average(
    ev: Evaluator, chance: _Chance, body: Term, observed: list[tuple[Term, Value]], environment: Environment
) -> Value:
    if body.op == "add" and not observed and all(arg.shape == body.shape for arg in body.args):
        # Term by term there are far fewer outcomes to run through.
        values = [_average(ev, chance, arg, [], environment) for arg in body.args]
        return sum(values[1:], values[0])
    names = sorted(ev.world.cast.random & body.free.union(*[item.free for item, _ in observed]))
    touched: dict[Source, None] = {}
    inner = {**environment, **chance.probes(names, touched)}
    run, *conditions = runs = [ev.body(part, inner) for part in (body, *(item for item, _ in observed))]
    for each in runs:
        each(ev, inner)
    sources = list(touched)
    # A layer is shared by the outcomes that agree on what its symbol depends on, and so is what is computed from it.
    views = []
    for name in names:
        places = [at for at, source in enumerate(sources) if source[:1] == (name,) or not chance.is_alone(name)]
        views.append((name, tuple(sources[at] for at in places), places if len(places) < len(sources) else None))
    wanted = [(condition, entries(value)[0]) for condition, (_, value) in zip(conditions, observed, strict=True)]
    total: Value = ev.shaped(body, [0] * ev.count(body))
    mass = arb(0)
    for outcomes, weight in ev.budget.paced(chance.space(sources)):
        for name, own, kept in views:
            inner[name] = chance.layer(name, own, outcomes if kept is None else tuple([outcomes[at] for at in kept]))
        if not wanted or all(order(entries(condition(ev, inner))[0], value) == 0 for condition, value in wanted):
            total += run(ev, inner) * weight
            mass += weight
    if not mass > 0:
        raise Unsupported("this expectation")
    return total / mass


def first_outcome(ev: Evaluator, name: str, indices: Indices) -> Number:
    return _Chance.of(ev, ("", ())).first(name, indices)
