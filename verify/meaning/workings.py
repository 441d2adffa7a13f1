"""What the unfoldings of one step share. Its plans differ in a definition or two, which leaves most subtrees alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from verify.meaning.definitions import Bindings, Definition
from verify.meaning.view import View
from verify.terms import Term, sym


@dataclass(eq=False, slots=True)
class Note:
    """Some definitions, and the part that they play in an unfolding."""

    role: int
    definitions: list[Definition]


Results = dict[int, dict[int, tuple[Term, list[Note]]]]
"""For one term: by the mask of the bits that mattered, and then by which of those were set."""
_VALUE = attrgetter("value")


class Marks(NamedTuple):
    """A bit for each thing that an unfolding may ask about a definition."""

    planned: int
    entered: int
    """We are in its value."""
    head: int
    """We are in the value of some definition with its head."""
    all: int
    group: int
    """It has the same key, so that it may compete for one term."""


class _Marking(dict[Definition, Marks]):
    def __init__(self) -> None:
        self.bits: dict[Hashable, int] = {}

    def bit(self, question: Hashable) -> int:
        return self.bits.setdefault(question, 1 << len(self.bits))

    def __missing__(self, definition: Definition) -> Marks:
        bits = self.bit(definition), self.bit(("entered", definition)), self.bit(definition.head.key)
        self[definition] = marks = Marks(*bits, sum(bits), self.bit(definition.key))
        return marks


class Workings:
    def __init__(self, view: View) -> None:
        self.view = view
        self.marks = _Marking()
        self.done: defaultdict[tuple[int, frozenset[str], frozenset[str]], Results] = defaultdict(dict)
        self.values: dict[Definition, Term] = {}
        """Those that went into `done`."""
        self._bindings: dict[tuple[Definition, int], Bindings] = {}
        self._put: dict[Hashable, Term] = {}

    def refresh(self) -> None:
        """Forget the results if a rule is trying a definition out with another value, or has finished doing so."""
        if list(map(_VALUE, self.values)) != list(self.values.values()):
            self.done.clear()
            self.values.clear()

    def marked(self, plan: Sequence[Definition]) -> tuple[int, int]:
        """The bits of a plan, and among them one for the order of those that may compete, if any do."""
        planned = groups = shared = 0
        for marks in map(self.marks.__getitem__, plan):
            planned |= marks.planned
            shared |= groups & marks.group
            groups |= marks.group
        order = shared and self.marks.bit(tuple([each for each in plan if self.marks[each].group & shared]))
        return planned | order, order

    def bindings(self, definition: Definition, term: Term) -> Bindings:
        """What the term gives for each parameter that it does not leave as it is."""
        if (found := self._bindings.get((definition, term.key))) is None:
            given = definition.match(term) or {}
            found = {name: value for name, value in given.items() if value != sym(name)}
            if found and definition.head.op == "call":
                # With y = c/x, the y of f(2x, y) is still c/x, so it is unfolded outside the definition of f.
                found |= {name: value for name, value in given.items() if self.view.options(sym(name))}
            self._bindings[definition, term.key] = found
        return found

    def put(self, how: Callable[[Term, Bindings], Term], body: Term, values: Bindings) -> Term:
        """Put values into a term, or recall the result."""
        if not values:
            return body
        key = how, body.key, *values, *[value.key for value in values.values()]
        if (found := self._put.get(key)) is None:
            found = self._put[key] = how(body, values)
        return found
