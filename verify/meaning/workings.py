"""What the unfoldings of one step share. Its plans differ in a definition or two, which leaves most subtrees alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

from verify.meaning.definitions import Bindings, Definition
from verify.meaning.view import View
from verify.terms import Term, sym

Note = tuple[int, list[Definition]]
"""Some definitions, and the part that they play in an unfolding."""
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


class _Marking(dict[Definition, Marks]):
    def __init__(self) -> None:
        self.bits: dict[Hashable, int] = {}

    def bit(self, question: Hashable) -> int:
        return self.bits.setdefault(question, 1 << len(self.bits))

    def __missing__(self, definition: Definition) -> Marks:
        bits = self.bit(definition), self.bit(("entered", definition)), self.bit(definition.head.key)
        self[definition] = marks = Marks(*bits, sum(bits))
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

    def order(self, plan: Sequence[Definition]) -> int:
        """A bit for the order of those in a plan that may compete for one term."""
        keys = [each.key for each in plan]
        if len(set(keys)) == len(keys):
            return 0
        return self.marks.bit(tuple([each for each in plan if keys.count(each.key) > 1]))

    def bindings(self, definition: Definition, term: Term) -> Bindings:
        """What the term gives for each parameter that it does not leave as it is."""
        if (found := self._bindings.get((definition, term.key))) is None:
            found = {name: value for name, value in (definition.match(term) or {}).items() if value != sym(name)}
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
