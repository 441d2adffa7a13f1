"""Typed term -> value in one world.

Each operator has one rule. A rule registered with `@evaluates` is given the term each time that its value is wanted.
The commonest operators use `@compiles` instead: they look at the term once, and return a function that is kept.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from operator import itemgetter
from typing import Any

from flint import arb, arb_mat, ctx

from verify.checks.evaluation.arithmetic import scalar, whole
from verify.checks.evaluation.signatures import Signatures
from verify.checks.evaluation.survey import EXACTNESS, sources
from verify.checks.evaluation.world import Indices, Number, Undefined, Unsupported, Value, World
from verify.meaning.summaries import Memo
from verify.terms import Term

type Cells = Mapping[Indices, Number]


@dataclass(slots=True, eq=False)
class Layer:
    """Values that hide some cells of one symbol. They never change, so what was computed under a layer is kept."""

    cells: Cells
    rule: Callable[[Indices], Number | None] | None = None
    below: Layer | None = None
    is_lasting: bool = False
    """The same object serves in every world."""


type Environment = Mapping[str, Layer]
_TOP: Environment = {}
type Run = Callable[[Evaluator, Environment], Value]
type Rule = Callable[[Evaluator, Term, Environment], Value]
type Compiler = Callable[[Term, Parts], Run]
COMPILERS: dict[str, Compiler] = {}

_ARITHMETIC = frozenset({"num", "sym", "add", "neg", "mul", "div", "pow", "fn"})
_UNBOUND: frozenset[str] = frozenset()
_FEW_ROUNDS = 5
_programs: Memo[_Program] = Memo()


def compiles(*ops: str) -> Callable[[Compiler], Compiler]:
    def register(compiler: Compiler) -> Compiler:
        COMPILERS.update(dict.fromkeys(ops, compiler))
        return compiler

    return register


def evaluates(*ops: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        compiles(*ops)(lambda term, _: lambda ev, environment: rule(ev, term, environment))
        return rule

    return register


class OutOfSteps(Unsupported):
    def __init__(self) -> None:
        super().__init__("it takes too much work")


@dataclass(slots=True)
class Budget:
    """Work is counted in steps and not in seconds, so that a verdict does not depend on the machine."""

    steps: int = 60_000
    memory: dict[object, Any] | None = None
    """The values that earlier work paid for, or the culprit where there is none.

    A trial is free to use them, and adds its own."""

    def paced[Item](self, items: Sequence[Item], times: int = 1) -> Iterable[Item]:
        """For a loop whose rounds cost alike: give up early if it cannot be paid for so many times."""
        return self._paced(items, times) if len(items) > _FEW_ROUNDS else items

    def _paced[Item](self, items: Sequence[Item], times: int) -> Iterator[Item]:
        # The first round also pays for what all of them share.
        yield items[0]
        before = self.steps
        yield from items[1:3]
        if (before - self.steps) * (times * len(items) - 3) > 3 * self.steps:
            self.steps = -1
            raise OutOfSteps
        yield from items[3:]


def bind(environment: Environment, name: str, cells: Cells) -> Environment:
    return {**environment, name: Layer(cells, None, environment.get(name))}


class Parts:
    """Compiles the parts of one term, of whose symbols the environment holds those in `bound`."""

    __slots__ = ("bound", "cost")

    def __init__(self, bound: frozenset[str]) -> None:
        self.bound = bound
        self.cost = 0
        """The steps of the parts that do not pay for themselves."""

    def run(self, part: Term) -> Run:
        bound = self.bound and self.bound & part.free
        program = _program(part, bound)
        # Where a part moves with all that its parent does, to look it up costs about as much as to compute it.
        if program.is_cheap and ((bound and bound == self.bound) or program.cost < 2):
            self.cost += program.cost
            return program.run
        return program.kept

    def body(self, part: Term, name: str) -> Run:
        """For a part in which one more symbol is bound."""
        return _kept(part, (self.bound | {name}) & part.free)


class _Program:
    """A term as a function, for environments that hold the symbols in `bound`."""

    __slots__ = ("bound", "cost", "fingerprint", "has_estimate", "is_cheap", "layers", "run", "term")

    def __init__(self, term: Term, bound: frozenset[str]) -> None:
        parts, op, args = Parts(bound), term.op, term.args
        self.term, self.bound = term, bound
        self.run = (COMPILERS.get(op) or COMPILERS["opaque"])(term, parts)
        self.is_cheap = op in _ARITHMETIC and not term.shape and not (args and args[-1].shape)
        self.cost = parts.cost + (0 if op == "sym" else len(args) - (self.is_cheap and len(args) > 1))
        self.fingerprint = hash((term.key, bound))
        self.layers = _getter(bound) if bound else None
        self.has_estimate = term.holds("diff", "integral", "total") or (term.holds("sum") and term.holds("const"))

    def kept(self, ev: Evaluator, environment: Environment) -> Value:
        """Compute the value once for each choice of the layers that it depends on."""
        under = self.layers(environment) if self.layers else None
        key: object = self.fingerprint if under is None else (self.fingerprint, under)
        # Within a derivative an estimate has no error bar, which the difference would blow up.
        if is_blurred := self.has_estimate and ev.differentiating:
            key = key, "within"
        if (value := ev.values.get(key)) is None:
            is_shared = not (self.is_cheap or is_blurred or ev.budget.memory is None)
            value = ev.values[key] = self.shared(ev, environment, under) if is_shared else self.paid(ev, environment)
        return value

    def shared(self, ev: Evaluator, environment: Environment, under: object) -> Value:
        """Trials that differ in one definition or condition, and the steps on either side of a row, share parts."""
        memory = ev.budget.memory
        assert memory is not None
        for name in self.bound:
            if not environment[name].is_lasting:
                return self.paid(ev, environment)
        address = ev.marks.get(self.fingerprint) or ev.mark(self.fingerprint, self.term), under
        if (value := memory.get(address)) is None:
            try:
                value = memory[address] = self.paid(ev, environment)
            except Undefined as error:
                memory[address] = error.culprit
                raise
        elif type(value) is Term:
            raise Undefined(value)
        return value

    def paid(self, ev: Evaluator, environment: Environment) -> Value:
        budget = ev.budget
        budget.steps -= self.cost or 1
        if budget.steps < 0:
            raise OutOfSteps
        try:
            return self.run(ev, environment)
        except ZeroDivisionError:
            raise Undefined(self.term) from None
        except ValueError, TypeError, IndexError, OverflowError:
            raise Unsupported("the shapes do not match") from None


def _program(term: Term, bound: frozenset[str]) -> _Program:
    if (program := _programs.get((term.key, bound))) is None:
        program = _programs.keep((term.key, bound), _Program(term, bound))
    return program


def _kept(term: Term, bound: frozenset[str]) -> Run:
    program = _program(term, bound)
    return program.run if program.is_cheap and not term.args else program.kept


@lru_cache(maxsize=1024)
def _getter(names: frozenset[str]) -> Callable[[Environment], object]:
    return itemgetter(*sorted(names))


class Evaluator:
    def __init__(
        self,
        world: World,
        budget: Budget,
        observe: Callable[[Evaluator, str, Indices], Number],
        branches: defaultdict[Term, set[int]],
        *,
        exact: bool,
    ) -> None:
        self.world = world
        self.budget = budget
        self.observe = observe
        """Gives the value of a random symbol outside any expectation."""
        self.branches = branches
        """The sides of each kink that were met."""
        self.exact = exact
        """Compute integrals, series and limits. Otherwise each is an arbitrary linear functional, which is cheap and
        is enough for a step that only rewrites what is inside."""
        self.is_rough = False
        """Compute integrals to a few digits only, which is enough to tell most unequal values apart."""
        self.values: dict[object, Value] = {}
        self.known: dict[object, Any] = {}
        """Whatever else a rule wants to compute only once in this world."""
        self.layers: dict[object, Layer] = {}
        self.differentiating = 0
        self.marks: dict[int, int] = {}
        self.signed = Signatures(world)
        self.signed[EXACTNESS] = hash((exact, bool(world.setting.constraints), ctx.prec))

    def signature(self, term: Term) -> int:
        """A fingerprint of all in this world that the term's value depends on."""
        return hash((term.key, *map(self.signed.__getitem__, sources(term))))

    def mark(self, fingerprint: int, term: Term) -> int:
        mark = self.marks[fingerprint] = hash((fingerprint, self.signature(term)))
        return mark

    def value(self, term: Term, environment: Environment = _TOP) -> Value:
        return _kept(term, term.free.intersection(environment) if environment else _UNBOUND)(self, environment)

    @staticmethod
    def body(term: Term, environment: Environment, *names: str) -> Run:
        """The term's value as a function, for environments that bind these symbols as well."""
        return _kept(term, term.free.intersection((*environment, *names)))

    def under_each(self, body: Run, environment: Environment, name: str, layers: Iterable[Layer]) -> list[Value]:
        """The body's value with each of these layers on top in turn."""
        inner, below, values = dict(environment), environment.get(name), []
        for layer in layers:
            inner[name] = self.stacked(layer, below) if below else layer
            values.append(body(self, inner))
        return values

    def stacked(self, layer: Layer, below: Layer) -> Layer:
        if (found := self.layers.get((layer, below))) is None:
            found = self.layers[layer, below] = Layer(layer.cells, None, below)
        return found

    def spend(self, steps: int) -> None:
        self.budget.steps -= steps
        if self.budget.steps < 0:
            raise OutOfSteps

    def number(self, term: Term, environment: Environment = _TOP) -> Number:
        return scalar(self.value(term, environment))

    def integer(self, term: Term, environment: Environment = _TOP) -> int:
        return integer(self.value(term, environment), term)

    def indices(self, terms: tuple[Term, ...], environment: Environment) -> Indices:
        return tuple([label(self.value(term, environment)) for term in terms]) if terms else ()

    def cell(self, name: str, indices: Indices, environment: Environment = _TOP) -> Number:
        layer = environment.get(name)
        while layer:
            if (found := layer.cells.get(indices)) is not None:
                return found
            if layer.rule and (found := layer.rule(indices)) is not None:
                return found
            layer = layer.below
        world = self.world
        if (found := world.cells.get((name, indices))) is not None:
            return found
        if name in world.cast.random:
            found = world.cells[name, indices] = self.observe(self, name, indices)
            return found
        return world.cell(name, indices)

    def cells(self, name: str, places: tuple[Indices, ...], environment: Environment) -> list[Number]:
        world = self.world
        if name in environment or name in world.cast.random:
            return [self.cell(name, place, environment) for place in places]
        return world.block(name, places)

    def places(
        self, symbol: Term, environment: Environment = _TOP, first: Indices | None = None
    ) -> tuple[Indices, ...]:
        """The indices of each cell of a symbol, row by row. `first` holds its own, if they are at hand."""
        first = self.indices(symbol.args, environment) if first is None else first
        if not symbol.shape:
            return (first,)
        rows, columns = self.world.extents[symbol.shape]
        self.spend(len(rows) * len(columns) // 2)
        return places_in(first, rows, columns, symbol.shape[1] != "1")

    def shaped(self, term: Term, cells: list[Number]) -> Value:
        if not term.shape:
            return cells[0]
        rows, columns = self.world.extents[term.shape]
        return arb_mat(len(rows), len(columns), cells)

    def count(self, term: Term) -> int:
        """How many entries the term has."""
        if not term.shape:
            return 1
        rows, columns = self.world.extents[term.shape]
        return len(rows) * len(columns)


@lru_cache(maxsize=256)
def places_in(first: Indices, rows: range, columns: range, is_matrix: bool) -> tuple[Indices, ...]:
    return tuple((*first, *at) for at in (product(rows, columns) if is_matrix else product(rows)))


def integer(value: Value, term: Term) -> int:
    count = whole(value)
    if count is None:
        raise Undefined(term)
    return count


def label(value: Value) -> int | float:
    """A key that is the same for equal values."""
    if isinstance(value, int):
        return value
    if isinstance(value, arb_mat):
        return round(sum(float(entry) * (at + 1.37) for at, entry in enumerate(value.entries())), 9)
    count = whole(value)
    return count if count is not None else round(float(arb(value)), 9)
