"""Typed term -> value in one world. Each operator has one rule, registered with `@evaluates`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import arb, arb_mat

from verify.checks.evaluation.arithmetic import scalar, whole
from verify.checks.evaluation.world import Indices, Number, Undefined, Unsupported, Value, World
from verify.terms import Term


class Layer(NamedTuple):
    """Values that hide some cells of one symbol."""

    cells: Mapping[Indices, Number]
    rule: Callable[[Indices], Number | None] | None
    below: Layer | None
    token: int = 0
    """Layers that share a token other than 0 hold the same values, so what was computed under one serves for all."""


Environment = Mapping[str, Layer]
Rule = Callable[["Evaluator", Term, Environment], Value]
RULES: dict[str, Rule] = {}


def evaluates(*ops: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(ops, rule))
        return rule

    return register


class OutOfSteps(Unsupported):
    pass


@dataclass
class Budget:
    """Work is counted in steps and not in seconds, so that a verdict does not depend on the machine."""

    steps: int = 60_000


def bind(environment: Environment, name: str, cells: Mapping[Indices, Number]) -> Environment:
    return {**environment, name: Layer(cells, None, environment.get(name))}


class Evaluator:
    def __init__(self, world: World, budget: Budget, *, exact: bool = False) -> None:
        self.world = world
        self.budget = budget
        self.exact = exact
        """Compute integrals, series and limits. Otherwise each is an arbitrary linear functional, which is cheap and
        is enough for a step that only rewrites what is inside."""
        self.known: dict[object, Any] = {}
        self.layers: dict[object, Layer] = {}
        self.differentiating = 0
        self.branches: dict[Term, set[int]] = {}
        """The sides of each kink that were met."""
        self.supports: dict[str, tuple[Term, Term]] = {}
        """The first and last value of each variable of a density that a sum runs over."""

    def value(self, term: Term, environment: Environment) -> Value:
        if term.op == "sym" and not term.shape:
            return self.cell(term.name, self.indices(term.args, environment) if term.args else (), environment)
        key: object = term
        if environment and not (free := term.free).isdisjoint(environment):
            tokens = [layer.token for name, layer in environment.items() if name in free]
            key = (term, *tokens) if all(tokens) else None
        if key and (found := self.known.get(key)) is not None:
            return found
        self.spend(len(term.args) or 1)
        try:
            value = (RULES.get(term.op) or RULES["opaque"])(self, term, environment)
        except ZeroDivisionError:
            raise Undefined(term) from None
        except (ValueError, TypeError, IndexError, OverflowError):
            raise Unsupported("the shapes do not match") from None
        if key:
            self.known[key] = value
        return value

    def moved(
        self, environment: Environment, name: str, place: object, cells: Callable[[], Mapping[Indices, Number]]
    ) -> Environment:
        """Like `bind`, for cells that are the same whenever `place` is."""
        below = environment.get(name)
        if below and not below.token:
            return bind(environment, name, cells())
        key = name, place, below and below.token
        if (layer := self.layers.get(key)) is None:
            layer = self.layers[key] = Layer(cells(), None, below, len(self.layers) + 2)
        return {**environment, name: layer}

    def spend(self, steps: int) -> None:
        self.budget.steps -= steps
        if self.budget.steps < 0:
            raise OutOfSteps("it takes too much work")

    def number(self, term: Term, environment: Environment) -> Number:
        return scalar(self.value(term, environment))

    def integer(self, term: Term, environment: Environment) -> int:
        count = whole(self.value(term, environment))
        if count is None:
            raise Undefined(term)
        return count

    def indices(self, terms: tuple[Term, ...], environment: Environment) -> Indices:
        found = []
        for term in terms:
            is_letter = term.op == "sym" and not term.args and not term.shape
            value = self.cell(term.name, (), environment) if is_letter else self.value(term, environment)
            found.append(value if isinstance(value, int) else label(value))
        return tuple(found)

    def cell(self, name: str, indices: Indices, environment: Environment) -> Number:
        layer = environment.get(name)
        while layer:
            if (found := layer.cells.get(indices)) is not None:
                return found
            if layer.rule and (found := layer.rule(indices)) is not None:
                return found
            layer = layer.below
        found = self.world.cells.get((name, indices))
        return self.world.cell(name, indices) if found is None else found

    def places(self, symbol: Term, environment: Environment) -> list[Indices]:
        """The indices of each cell of a symbol, row by row."""
        first = self.indices(symbol.args, environment) if symbol.args else ()
        if not symbol.shape:
            return [first]
        rows, columns = map(self.world.extent, symbol.shape)
        self.spend(len(rows) * len(columns) // 2)
        if symbol.shape[1] == "1":
            return [(*first, row) for row in rows]
        return [(*first, row, column) for row in rows for column in columns]

    def shaped(self, term: Term, cells: list[Number]) -> Value:
        if not term.shape:
            return cells[0]
        return arb_mat(len(self.world.extent(term.shape[0])), len(self.world.extent(term.shape[1])), cells)

    def count(self, term: Term) -> int:
        """How many entries the term has."""
        return len(self.world.extent(term.shape[0])) * len(self.world.extent(term.shape[1])) if term.shape else 1


def label(value: Value) -> int | float:
    """A key that is the same for equal values."""
    if isinstance(value, arb_mat):
        return round(sum(float(entry) * (at + 1.37) for at, entry in enumerate(value.entries())), 9)
    count = whole(value)
    return count if count is not None else round(float(arb(value)), 9)
