"""Evaluation rules for expectations, on a finite sample space, and for densities, from one joint law."""

from __future__ import annotations

from functools import partial
from itertools import product
from math import prod

from flint import arb

from verify.checks.evaluation import calculus
from verify.checks.evaluation.arithmetic import entries, order
from verify.checks.evaluation.evaluator import Environment, Evaluator, Layer, evaluates, label
from verify.checks.evaluation.world import Indices, Number, Style, Unsupported, Value, uniform
from verify.meaning.setting import Trait
from verify.terms import Term

Source = tuple[object, ...]
"""One independent source of chance."""

_SHARED: Source = ()
_MOST_OUTCOMES = 1500
_DIGITS = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 2, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1), (1, 2, 1)
"""Ways to combine the base-3 digits of an outcome, no two of which split the outcomes alike."""
_CLASSES = 2
_LIFT = arb(1.2)
"""Added to a sine, it keeps a density positive."""


class _Chance:
    """The values of the random symbols while one expectation runs through its outcomes."""

    def __init__(self, ev: Evaluator, measure: object, *, is_entangled: bool = False) -> None:
        self.ev = ev
        self.is_entangled = is_entangled
        """Given a function of several symbols, no independence between them is left."""
        self.setting = ev.world.setting
        self.measure = measure
        self.outcomes: dict[Source, int] = {}
        self.touched: dict[Source, None] = {}

    def layers(self, names: frozenset[str], token: int = 0) -> Environment:
        return {name: Layer({}, partial(self.cell, name), None, token) for name in sorted(names)}

    def sources(self, name: str, indices: Indices) -> list[Source]:
        if self.is_entangled:
            return [_SHARED]
        arity = self.ev.world.arities.get(name, 0)
        if self.setting.has(name, Trait.INDEPENDENT) or (arity > len(indices) and len(self.ev.world.random) == 1):
            return [(name, *indices[:arity])]
        # A symbol that is not known to be independent of the others depends on them.
        others = [other for other in sorted(self.ev.world.random) if self.setting.has(other, Trait.INDEPENDENT)]
        arities = self.ev.world.arities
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
        conditioners = self.ev.world.conditioners
        if source:
            return 3 if source[0] in conditioners else 2
        return 2 * 3 ** min(self.ev.world.conditions, len(_DIGITS[0])) if conditioners else 4

    def digit(self, name: str, indices: Indices, shared: int) -> int:
        """Each conditioner splits the shared outcomes in a way of its own."""
        places = min(self.ev.world.conditions, len(_DIGITS[0]))
        ways = [way for way in _DIGITS if not any(way[places:])]
        met = self.ev.known.setdefault("conditioners", {})
        way = ways[met.setdefault((name, indices), len(met)) % len(ways)]
        return sum(weight * (shared // 2 // 3**at % 3) for at, weight in enumerate(way))

    def raw(self, name: str, indices: Indices, outcomes: tuple[int, ...]) -> Number:
        world = self.ev.world
        if self.setting.has(name, Trait.IDENTICAL) and self.setting.has(name, Trait.INDEPENDENT):
            indices = indices[world.arities.get(name, 0) :]
        elif name in world.conditioners and not self.setting.has(name, Trait.INDEPENDENT):
            member = indices[: world.arities.get(name, 0)]
            outcomes = ((self.digit(name, member, outcomes[0]) + sum(outcomes[1:])) % 3,)
        if self.setting.has(name, Trait.BINARY, Trait.SIGN) and outcomes[0] < 2:
            return world.scalar(name, outcomes[0] * 0.75)
        return world.scalar(name, world.draw(name, indices, outcomes))

    def cell(self, name: str, indices: Indices) -> Number:
        sources = self.sources(name, indices)
        self.touched.update(dict.fromkeys(sources))
        outcomes = tuple(self.outcomes.get(source, 0) for source in sources)
        key = "chance", name, indices, outcomes, self.measure
        if key not in self.ev.known:
            self.ev.known[key] = self.standardised(name, indices, sources, outcomes)
        return self.ev.known[key]

    def standardised(self, name: str, indices: Indices, sources: list[Source], outcomes: tuple[int, ...]) -> Number:
        value = self.raw(name, indices, outcomes)
        if name not in self.setting.moments:
            return value
        _, mean, variance = self.setting.moments[name]
        first, second = arb(0), arb(0)
        for each, weight in self.space(sources):
            first += weight * (raw := self.raw(name, indices, each))
            second += weight * raw * raw
        value = value - first
        if variance:
            value *= (self.ev.number(variance, {}) / (second - first * first)).sqrt()
        return value + (self.ev.number(mean, {}) if mean else first)

    def space(self, sources: list[Source]) -> list[tuple[tuple[int, ...], arb]]:
        tables = [self.weights(source) for source in sources]
        self.ev.spend(prod(map(len, tables)))
        space: list[tuple[tuple[int, ...], arb]] = [((), arb(1))]
        for table in tables:
            if len(space) * len(table) > _MOST_OUTCOMES:
                raise Unsupported("too many independent variables")
            space = [((*outcomes, at), weight * each) for outcomes, weight in space for at, each in enumerate(table)]
        return space


@evaluates("expect")
def expectation(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, *given = term.args
    random = ev.world.random
    observed = [item for item in given if item.op == "sym" and item.name in random]
    fixed = tuple(
        label(ev.value(item.args[1] if item.op == "rel" else item, environment))
        for item in given
        if item not in observed
    )
    seen = [ev.value(item, environment) for item in observed]
    outer = tuple(id(environment[name]) for name in sorted(term.free) if name in environment and name not in random)
    key = term, outer, tuple(map(label, seen)), fixed
    if key in ev.known:
        return ev.known[key][0]
    conditions = [item.args[0] if item.op == "rel" else item for item in given]
    is_entangled = any(item.op != "sym" and not item.free.isdisjoint(random & body.free) for item in conditions)
    chance = _Chance(ev, (term.name, fixed), is_entangled=is_entangled)
    inner = {**environment, **chance.layers(random & term.free)}
    value = _average(ev, chance, body, list(zip(observed, seen, strict=True)), inner)
    # The environment is kept so that the identities in the key cannot be reused.
    ev.known[key] = value, environment
    return value


def _average(
    ev: Evaluator, chance: _Chance, body: Term, observed: list[tuple[Term, Value]], inner: Environment
) -> Value:
    if body.op == "add" and not observed and all(arg.shape == body.shape for arg in body.args):
        # Term by term there are far fewer outcomes to run through.
        values = [_average(ev, chance, arg, [], inner) for arg in body.args]
        return sum(values[1:], values[0])
    chance.outcomes, chance.touched = {}, {}
    for part in (body, *(item for item, _ in observed)):
        ev.value(part, inner)
    sources = list(chance.touched)
    total: Value = ev.shaped(body, [0] * ev.count(body))
    mass = arb(0)
    for outcomes, weight in chance.space(sources):
        chance.outcomes = dict(zip(sources, outcomes, strict=True))
        if all(order(entries(ev.value(item, inner))[0], entries(value)[0]) == 0 for item, value in observed):
            total += ev.value(body, inner) * weight
            mass += weight
    if len(chance.touched) > len(sources) or not mass > 0:
        raise Unsupported("this expectation")
    return total / mass


def observed(ev: Evaluator) -> Environment:
    """Outside any expectation, the random symbols take their values at the first outcome."""
    return _Chance(ev, ("", ())).layers(ev.world.random, token=1) if ev.world.random else {}


@evaluates("density")
def density(ev: Evaluator, term: Term, environment: Environment) -> Value:
    """A mixture of product laws: every marginal is consistent with it, and nothing is independent by accident."""
    first, given = (
        {key: value for item in items.args for key, value in _variables(ev, item, environment)} for items in term.args
    )
    classes = 1 if ev.world.setting.has(term.name, Trait.INDEPENDENT) else _CLASSES
    weights = [arb(0.3 + uniform(ev.world.seed, term.name, at)) for at in range(classes)]
    for variable, value in given.items():
        weights = [weight * _factor(ev, term.name, at, variable, value) for at, weight in enumerate(weights)]
    evidence = sum(weights)
    for variable, value in first.items():
        if variable not in given:
            weights = [weight * _factor(ev, term.name, at, variable, value) for at, weight in enumerate(weights)]
    return sum(weights) / evidence


def _variables(ev: Evaluator, item: Term, environment: Environment) -> list[tuple[tuple[str, Indices], list[Number]]]:
    symbol = item.args[0] if item.op == "rel" else item
    choices = [
        range(ev.integer(index.args[0], environment), ev.integer(index.args[1], environment) + 1)
        if index.op == "opaque" and index.name == ":"
        else ev.indices((index,), environment)
        for index in symbol.args
    ]
    ev.spend(
        prod(len(choice) if not isinstance(choice, range) else max(choice.stop - choice.start, 0) for choice in choices)
    )
    found = []
    for indices in product(*choices):
        if item.op == "rel":
            values = entries(ev.value(item.args[1], environment))
        else:
            places = ev.places(Term("sym", symbol.name, (), symbol.shape), environment)
            values = [ev.cell(symbol.name, indices + place, environment) for place in places]
        # P(X = x) and p(x) are about one variable.
        found.append(((symbol.name.lower(), indices), values))
    return found


def _factor(ev: Evaluator, law: str, component: int, variable: tuple[str, Indices], values: list[Number]) -> arb:
    key = ev.world.seed, law, component, variable
    if key not in ev.known:
        rate, phase = arb(1 + 2 * uniform(key, "rate")), arb(6 * uniform(key, "phase"))
        if support := ev.supports.get(variable[0]):
            points: list[tuple[float, Number]] = [
                (at, 1) for at in range(ev.integer(support[0], {}), ev.integer(support[1], {}) + 1)
            ]
        else:
            points = [(calculus.node("", at), calculus.weight("", at)) for at in range(calculus.NODES)]
        ev.known[key] = rate, phase, sum(weight * ((rate * point + phase).sin() + _LIFT) for point, weight in points)
    rate, phase, mass = ev.known[key]
    ev.budget.steps -= 1
    return ((rate * values[0] + phase).sin() + _LIFT) / mass
