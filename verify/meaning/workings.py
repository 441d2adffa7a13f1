"""What the unfoldings of one step share. Its plans differ in a definition or two, which leaves most subtrees alone."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from verify.meaning.definitions import Bindings, Definition
from verify.meaning.view import View
from verify.terms import Substitution, Term, sym


@dataclass(eq=False, slots=True)
class Note:
    """Some definitions, and the part that they play in an unfolding."""

    role: int
    definitions: list[Definition]


type Result = tuple[int, Term, list[Note]]
"""The mask of the bits that mattered, and what came of them."""
CONTEXTUAL = 1
"""No definition has this bit. It says that a result may be another in another context."""
_VALUE = attrgetter("value")


@dataclass(eq=False, slots=True)
class Context:
    """What the operators around a term mean for its unfolding."""

    bound: frozenset[str]
    moving: frozenset[str]
    """The variables of the derivatives, integrals and calls."""
    asked: dict[int, int] = field(default_factory=dict)
    """For the fingerprint of a term, all the bits that have mattered to it so far."""
    done: dict[tuple[int, int], Result] = field(default_factory=dict)
    """By the fingerprint, and by which of those bits were set. The mask only grows, so no key comes to mean less."""


@dataclass(eq=False, slots=True)
class Marks:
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
        return self.bits.setdefault(question, CONTEXTUAL << (len(self.bits) + 1))

    def __missing__(self, definition: Definition) -> Marks:
        bits = self.bit(definition), self.bit(("entered", definition)), self.bit(definition.head.key)
        self[definition] = marks = Marks(*bits, sum(bits), self.bit(definition.key))
        return marks


class Workings:
    def __init__(self, view: View) -> None:
        self.view = view
        self.marks = _Marking()
        self.plain: set[int] = set()
        """The fingerprints of the terms that no definition touches, in any context."""
        self.values: dict[Definition, Term] = {}
        """Those that went into the results."""
        self._contexts: dict[tuple[frozenset[str], frozenset[str]], Context] = {}
        self.outermost = self.context(frozenset(), frozenset())
        self._bindings: dict[tuple[Definition, int], Bindings] = {}
        self._substitutions: dict[Hashable, Substitution] = {}

    def refresh(self) -> None:
        """Forget the results if a rule is trying a definition out with another value, or has finished doing so."""
        if list(map(_VALUE, self.values)) != list(self.values.values()):
            for context in self._contexts.values():
                context.done.clear()
            self.values.clear()

    def context(self, bound: frozenset[str], moving: frozenset[str]) -> Context:
        if (found := self._contexts.get((bound, moving))) is None:
            found = self._contexts[bound, moving] = Context(bound, moving)
        return found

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

    def substitution(self, values: Bindings) -> Substitution:
        """One that recalls its results, as the bodies that take the same values have most subtrees in common."""
        key = *values, *[value.key for value in values.values()]
        if (found := self._substitutions.get(key)) is None:
            found = self._substitutions[key] = Substitution(values, is_shared=True)
        return found
