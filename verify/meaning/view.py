"""The part of what a note has said that one step may use."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from verify.meaning.cues import says
from verify.meaning.declarations import FLIPPED
from verify.meaning.definitions import Bindings, Definition, HeadKey, has_only_components, head_key
from verify.meaning.known import known_definitions
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.scope import LASTING_SECTIONS, Scope
from verify.meaning.sequences import member
from verify.meaning.setting import Trait
from verify.meaning.steps import Step, orders_in
from verify.meaning.summaries import named_parts
from verify.syntax.letters import is_bold, is_capital, unbold
from verify.terms import Term, substitute, sym

LOOK_AHEAD = 12
"""Within how many formulas a "where" clause may follow."""
_MOST_OPTIONS = 5
_DEFINABLE = frozenset({"sym", "call", "density", "expect"})
"""These may have a known or an upcoming definition. Any other operator needs one that the note has given."""
_CITATION = re.compile(r"\\(?:eq|c)?ref\{([^}]*)\}")


def _for_a_sample(moments: Definition) -> Definition:
    """Each X_i of a sample has the moments of the population X."""
    index = sym("ι~")
    noises = {name: sym(name, index) for name in moments.value.free if name[-1] in STANDARD + CENTRED}
    value = substitute(moments.value, noises)
    return replace(moments, head=sym(moments.head.name, index), value=value, parameters=frozenset({index.name}))


def _beyond_parameters(names: Iterable[str], definition: Definition) -> frozenset[str]:
    return frozenset(names).difference(map(unbold, definition.parameters))


def _number(definition: Definition) -> int:
    return definition.origin.formula.number if definition.origin else -1


def _leaves_support(definition: Definition, integrals: list[Term]) -> bool:
    """f(x, y) = 8xy for y < x serves only an integral in y up to x, or in x from y."""
    orders = orders_in(definition.origin.formula.sentence.leading_chains) if definition.origin else []
    spans = [each.args[1:] for each in integrals if each.op == "integral"]
    kept = {pair for variable, lower, upper in spans for pair in ((variable, upper), (lower, variable))}
    return any(
        len((low.free | high.free) & definition.parameters) > 1 and (low, high) not in kept for low, high in orders
    )


class View:
    """The definitions that one step may use."""

    def __init__(self, scope: Scope, step: Step | None) -> None:
        self.scope = scope
        self.step = step
        self._options: dict[int, list[Definition]] = {}
        self._definable = _DEFINABLE.union([op for op, _ in scope.definitions])
        self._weakened: dict[Definition, Definition] = {}
        self._for_samples: dict[Definition, Definition] = {}
        self._depends: dict[Definition, frozenset[str]] = {}
        labels = [*step.relation.cites, *_CITATION.findall(step.chain.formula.before)] if step else []
        self.cited = [definition for label in labels for definition in scope.labelled.get(label, [])]
        self.subject = step.chain.first.term if step and step.chain.first else None

    @cached_property
    def _observed(self) -> frozenset[str]:
        """The X of "given that X > 0", or one that the sentence sets aside: its law is then another."""
        chains = self.step.chain.neighbours if self.step else []
        events = [each for each in chains if any(relation.name in FLIPPED for relation in each.statement.relations)]
        told = [
            each
            for each in events
            if says("given an event", each.formula.lead) or says("is a condition", each.formula.tail)
        ]
        return frozenset(self.scope.set_aside).union(*[each.mentioned for each in told])

    @cached_property
    def _integrals(self) -> list[Term]:
        sides = [each.term for each in (self.step.left, self.step.right)] if self.step else []
        return [part for side in sides for part in side.walk() if part.op in ("integral", "total")]

    def options(self, term: Term) -> list[Definition]:
        if term.op not in self._definable:
            return []
        if (found := self._options.get(term.key)) is None:
            found = self._options[term.key] = self._find(term)
        return found

    def _find(self, term: Term) -> list[Definition]:
        key = head_key(term)
        standing = self.scope.definitions.get(key, [])
        if self.cited:
            standing = list(dict.fromkeys([*(each for each in self.cited if each.key == key), *standing]))
        if not standing and (key not in self.scope.upcoming or (key[0] != "name" and term.op != "density")):
            return known_definitions(term, self.scope, self.step)
        found, is_settled = [], False
        for each, bindings in self.scope.matching(standing, term).items() if standing else ():
            if self.fits(each, term, bindings) and (not each.is_law or each.match(term) is not None):
                found.append(each)
                is_settled |= each.section == self.scope.section and not each.announced
        if not is_settled and key in self.scope.upcoming and (later := self.later(term, key)):
            found.append(later)
        if len(found) > 1:
            found.sort(key=lambda each: bool(each.lapsed_premise))
        found = list(map(self.weakened, found))
        if term.op == "sym" and term.args and standing:
            members = self.members(term, standing)
            # A recurrence is unrolled one member at a time, so that the two sides can meet.
            found = [each for each in found if each not in members] + list(members.values())[:2]
            if self.scope.has(term.name, Trait.IDENTICAL) and not any(each.under_chance for each in found):
                found += [
                    self._for_samples.setdefault(each, _for_a_sample(each))
                    for each in standing
                    if each.under_chance and each.head == sym(term.name)
                ]
        return found[:_MOST_OPTIONS] + (
            known_definitions(term, self.scope, self.step)
            if term.op in ("density", "expect") or all(each.upcoming or each.under_chance for each in found)
            else []
        )

    def later(self, term: Term, key: HeadKey) -> Definition | None:
        """What a "where" clause is about to say of it."""
        if not (step := self.step):
            return None
        formula = step.chain.formula
        is_open = not step.is_first or (self.subject is not None and self.subject.op in ("call", "density"))
        upcoming = self.scope.upcoming[key]
        first, last = (bisect_left(upcoming, formula.number + ahead, key=_number) for ahead in (0, LOOK_AHEAD + 1))
        for each in upcoming[first:last]:
            if (
                each.section == self.scope.section
                and each.origin
                and (each.origin.formula is not formula or each.origin.side.start > step.right.side.end)
                and (each.names or is_open)
                and each.head != self.subject
                and each.origin not in step.chain.expressions
                and (bindings := each.match(term)) is not None
                and self.fits(each, term, bindings)
            ):
                return each
        return None

    def members(self, term: Term, standing: list[Definition]) -> dict[Definition, Definition]:
        """What the note's formulas for a sequence say of this one member."""
        found = {}
        for each in standing:
            is_usable = not (each.special or each.announced or each.under_chance or self.is_stale(each))
            if is_usable and (value := member(each.head, each.value, term, is_generic=bool(each.parameters))):
                found[each] = replace(
                    each, head=term, value=value, parameters=frozenset(), miswritten=None, shifted=True
                )
        return found

    def weakened(self, definition: Definition) -> Definition:
        """A stale definition serves, like a particular value, only to remove a symbol that one side lacks."""
        if definition.special or not self.is_stale(definition):
            return definition
        if definition not in self._weakened:
            self._weakened[definition] = replace(definition, special=True)
        return self._weakened[definition]

    def is_stale(self, definition: Definition) -> bool:
        """Long notes reuse their letters, so an old definition of one may not be meant any more."""
        is_old = 0 <= definition.section < self.scope.section - LASTING_SECTIONS and definition not in self.cited
        return is_old and (
            len(self.scope.upcoming.get(definition.key, ())) != 1 or definition.head.name in ("f", "x", "𝐱", "X", "𝐗")
        )

    def fits(self, definition: Definition, term: Term, bindings: Bindings) -> bool:
        """Whether a definition that matches may be meant here."""
        head = definition.head
        if (
            (definition.special or head.op == "add")
            and definition.section != self.scope.section
            and not (definition.section in self.scope.enclosing and self.step and not self.step.right.term.free)
            and not definition.value.free
        ):
            return False
        if term.op == "sym" and len(term.args) > len(head.args) and self.is_stale(definition):
            return False
        if definition.under_chance and not self._observed.isdisjoint(head.free):
            return False
        if definition.announced and (head.op != "sym" or head == self.subject):
            return False
        if head.op in ("sym", "call") and not definition.rewrite:
            is_entry = term.op == head.op == "sym" and len(term.args) > len(head.args)
            is_array = is_bold(head.name) or (head.name, len(head.args)) in self.scope.hints
            if is_entry and (not is_array or (term.name, len(term.args)) in self.scope.hints or is_bold(term.name)):
                return False
            if (head.name != term.name and not is_entry) or (head.op == "sym" and term.op == "call"):
                return False
            # After "if ρ(k) = 0", a bare ρ is a number of its own.
            if head.op == "call" and term.op == "sym" and not definition.value.free:
                return False
        if head.op in ("call", "density") and self._integrals and _leaves_support(definition, self._integrals):
            return False
        if head.op == "call" and any(
            value != sym(name) and not self.scope.is_array(sym(name)) and has_only_components(definition.value, name)
            for name, value in bindings.items()
        ):
            return False
        if bindings and head.op == "call" and definition.value.holds("density", "call", "opaque"):
            # KL[P || Q] = ∫ p log p/q says nothing of KL[P_1 || Q_1]: its value does not follow its arguments.
            changed = {unbold(name) for name, value in bindings.items() if (value.name, value.args) != (name, ())}
            visible = set(map(unbold, definition.value.free))
            return all(name in visible or not is_capital(name) for name in changed)
        return True

    def depends(self, definition: Definition) -> frozenset[str]:
        """The symbols that a definition hides, directly or through others."""
        if definition not in self._depends:
            self._close(definition)
        return self._depends[definition]

    def _close(self, first: Definition) -> None:
        """Definitions may form a cycle, so what each of them hides is grown until nothing changes."""
        uses: dict[Definition, list[Definition]] = {}
        pending = [first]
        while pending:
            if (each := pending.pop()) not in uses and each not in self._depends:
                uses[each] = self._used_by(each)
                pending += uses[each]
        hidden = {each: _beyond_parameters(map(unbold, each.value.free), each) for each in uses}
        is_growing = True
        while is_growing:
            is_growing = False
            for each in reversed(uses):
                for inner in uses[each]:
                    names = _beyond_parameters(hidden[inner] if inner in hidden else self._depends[inner], each)
                    if not names <= hidden[each]:
                        hidden[each] |= names
                        is_growing = True
        self._depends |= hidden

    def _used_by(self, definition: Definition) -> list[Definition]:
        """The general definitions of the symbols in its value."""
        return [
            inner
            for part in named_parts(definition.value).values()
            if part.name not in definition.parameters
            for inner in self.options(part)[:2]
            if not (inner.special or inner.under_chance or inner.shifted)
        ]

    def reaches(self, term: Term) -> frozenset[str]:
        """The symbols that a term depends on, through its definitions too."""
        hidden = [self.depends(each) for part in named_parts(term).values() for each in self.options(part)[:1]]
        return frozenset(map(unbold, term.free)).union(*hidden)
