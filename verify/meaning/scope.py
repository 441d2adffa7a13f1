"""What the note has said so far, and the part of it that one step may use."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from verify.meaning.definitions import Definition, HeadKey, Premise, head_key
from verify.meaning.kinds import Key, Kind, key_of
from verify.meaning.known import known_definitions
from verify.meaning.lexicon import Lexicon
from verify.meaning.sequences import member
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain, Expression, Step
from verify.results import Place
from verify.syntax.letters import is_bold, is_capital, unbold
from verify.terms import Shape, Term

LASTING_SECTIONS = 2
"""For how many sections after its own a stated property holds."""
LOOK_AHEAD = 12
"""Within how many formulas a "where" clause may follow."""
MOST_FORMS = 5
FOREVER = 10**9

_SIGNS = {
    Trait.POSITIVE,
    Trait.NONNEGATIVE,
    Trait.NEGATIVE,
    Trait.UNIT,
    Trait.BINARY,
    Trait.SIGN,
    Trait.SIZE,
    Trait.COUNT,
}
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "transpose", "sum"})
_CITATION = re.compile(r"\\(?:eq|c)?ref\{([^}]*)\}")


class Equation(NamedTuple):
    """One that the note sets up in order to solve it."""

    relation: Term
    step: Step


class Objective(NamedTuple):
    term: Term
    maximise: bool | None
    chain: Chain
    head: Term | None


class Miscopy(NamedTuple):
    """A refuted expression, which later lines may copy."""

    written: Term
    repaired: Term
    place: Place
    has_rival: bool


@dataclass
class Scope:
    lexicon: Lexicon
    section: int = 0
    assertive: bool = False
    """Every statement is a claim, as in `verify.check`, and none is a hypothesis."""
    definitions: dict[HeadKey, list[Definition]] = field(default_factory=dict)
    """The newest first."""
    upcoming: dict[HeadKey, list[Definition]] = field(default_factory=dict)
    labelled: dict[str, list[Definition]] = field(default_factory=dict)
    premise: Premise | None = None
    """That of the words being read."""
    premises: list[Premise] = field(default_factory=list)
    """Those that are not closed."""
    cased: set[tuple[str, Trait]] = field(default_factory=set)
    """The traits that hold only in the case at hand."""
    traits: dict[str, dict[Trait, int]] = field(default_factory=dict)
    """Each with the section that stated it."""
    independent: list[frozenset[str]] = field(default_factory=list)
    """Each group was said to be independent among itself."""
    dependent: dict[str, list[Term]] = field(default_factory=dict)
    """What this section's words say that a symbol is a function of."""
    disclaimed: set[str] = field(default_factory=set)
    """This section says that the usual convention does not hold for these."""
    complex: set[str] = field(default_factory=set)
    has_other_norm: bool = False
    """In this section, bars with no subscript are not the Euclidean norm."""
    oblong: set[str] = field(default_factory=set)
    """The matrices that this section gives two different sizes."""
    kinds: dict[Key, Kind] = field(default_factory=dict)
    shapes: dict[Key, Shape] = field(default_factory=dict)
    hints: dict[Key, Kind] = field(default_factory=dict)
    """What this section's formulas and words suggest."""
    averaged: set[str] = field(default_factory=set)
    """Symbols whose own mean or variance this section takes."""
    constants: set[str] = field(default_factory=set)
    ranges: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    """The limits that each index last had."""
    moments: dict[str, dict[str, Term]] = field(default_factory=dict)
    states_limit_condition: bool = False
    equations: list[Equation] = field(default_factory=list)
    objectives: list[Objective] = field(default_factory=list)
    announced: list[Chain] = field(default_factory=list)
    """The conclusions of the theorem whose proof is being read."""
    miscopies: list[Miscopy] = field(default_factory=list)
    constrained: set[str] = field(default_factory=set)
    """Symbols about which this section says something that we cannot use."""
    assumed: list[Term] = field(default_factory=list)
    """Relations from the author's `assume` comments."""

    def enter(self, section: int, hints: dict[Key, Kind], averaged: set[str]) -> None:
        self.section, self.hints, self.averaged = section, dict(hints), averaged
        self.equations, self.constrained, self.states_limit_condition = [], set(), False
        self.dependent, self.disclaimed, self.oblong, self.complex = {}, set(), set(), set()
        self.has_other_norm = False
        for traits in self.traits.values():
            for trait in [trait for trait, stated in traits.items() if stated + LASTING_SECTIONS < section]:
                del traits[trait]

    def declare(self, name: str, trait: Trait, *, lasting: bool = False, cased: bool = False) -> None:
        traits = self.traits.setdefault(unbold(name), {})
        if not cased:
            self.cased.discard((unbold(name), trait))
        elif trait not in traits:
            self.cased.add((unbold(name), trait))
        if trait in _SIGNS and not (
            trait in (Trait.POSITIVE, Trait.NONNEGATIVE) and traits.get(Trait.UNIT) == self.section
        ):
            for other in _SIGNS:
                traits.pop(other, None)
        if trait is Trait.INDEPENDENT and trait not in traits:
            self.independent = [rest for group in self.independent if len(rest := group - {unbold(name)}) > 1]
        traits[trait] = FOREVER if lasting else self.section

    def group(self, names: Iterable[str]) -> None:
        """Note that symbols which were declared independent are so of each other."""
        self.independent.append(frozenset(map(unbold, names)))

    def is_array(self, symbol: Term) -> bool:
        key = key_of(symbol)
        return is_bold(symbol.name) or self.kinds.get(key, self.hints.get(key, Kind.SCALAR)) is not Kind.SCALAR

    def deny(self, name: str, *traits: Trait) -> None:
        for trait in traits:
            self.cased.discard((unbold(name), trait))
            self.traits.get(unbold(name), {}).pop(trait, None)

    def forget_law(self, name: str) -> None:
        self.moments.pop(name, None)
        for forms in self.definitions.values():
            forms[:] = [each for each in forms if not (each.under_chance and name in each.head.free)]

    def end_case(self) -> None:
        for name, trait in list(self.cased):
            self.deny(name, trait)
        while self.premises:
            self.premises.pop().is_closed = True

    def has(self, name: str, trait: Trait) -> bool:
        return trait in self.traits.get(unbold(name), ())

    def rewrite(self, expression: Expression, term: Term, fault: Place) -> None:
        """Accept a repair, also in any definition that was already taken from the expression."""
        for definition in (each for forms in self.definitions.values() for each in forms):
            if definition.origin is expression and definition.value == expression.term:
                definition.value, definition.miswritten = term, (expression.term, fault)
        expression.written, expression.term, expression.fault = expression.term, term, fault

    def define(self, definitions: list[Definition], *, replacing: bool = False) -> None:
        """Add forms of one head. With `replacing`, the earlier ones no longer stand."""
        for definition in definitions:
            definition.premise = definition.premise or self.premise
        for key in dict.fromkeys(definition.key for definition in definitions):
            new = [definition for definition in definitions if definition.key == key]
            old = [
                each
                for each in self.definitions.get(key, [])
                if not any(_displaces(other, each, replacing) for other in new)
            ]
            self.definitions[key] = (new + old)[:200]


def _displaces(new: Definition, old: Definition, replacing: bool) -> bool:
    if new.under_chance != old.under_chance or new.description.startswith("the law") != old.description.startswith(
        "the law"
    ):
        return False
    is_same_head = old.head == new.head or (
        new.head.op in ("sym", "call", "density") and new.match(old.head) is not None
    )
    return is_same_head and (old.value == new.value or (replacing and not new.special) or (old.special and new.special))


class View:
    """The definitions that one step may use."""

    def __init__(self, scope: Scope, step: Step | None) -> None:
        self.scope = scope
        self.step = step
        self._options: dict[Term, list[Definition]] = {}
        self._plain: dict[Term, bool] = {}
        self._weakened: dict[Definition, Definition] = {}
        self._depends: dict[Definition, frozenset[str]] = {}
        labels = [*step.relation.cites, *_CITATION.findall(step.chain.formula.before)] if step else []
        self.cited = [definition for label in labels for definition in scope.labelled.get(label, [])]
        self.subject = step.chain.first.term if step and step.chain.first else None

    def options(self, term: Term) -> list[Definition]:
        if term.op in _ARITHMETIC and (term.op, "") not in self.scope.definitions:
            return []
        if (found := self._options.get(term)) is None:
            found = self._options[term] = self._find(term)
        return found

    def is_plain(self, term: Term) -> bool:
        """No definition touches any part of it."""
        if (found := self._plain.get(term)) is None:
            is_own = term.op not in ("diff", "gradient") and not self.options(term)
            found = self._plain[term] = is_own and (term.op == "density" or all(map(self.is_plain, term.args)))
        return found

    def _find(self, term: Term) -> list[Definition]:
        key = head_key(term)
        standing = [*(each for each in self.cited if each.key == key), *self.scope.definitions.get(key, ())]
        if not standing and key[0] != "name" and term.op != "density":
            return known_definitions(term, self.scope, self.step)
        found = [each for each in dict.fromkeys(standing) if self.fits(each, term)]
        if self.step and not any(each.section == self.scope.section and not each.announced for each in found):
            here = self.step.chain.formula.number
            later = [
                each
                for each in self.scope.upcoming.get(key, ())
                if each.origin
                and 0 <= each.origin.formula.number - here <= LOOK_AHEAD
                and each.section == self.scope.section
                if each.origin.formula is not self.step.chain.formula
                or each.origin.side.start > self.step.right.side.end
                if each.names
                or not self.step.is_first
                or (self.subject is not None and self.subject.op in ("call", "density"))
                if each.head != self.subject
                and each.origin not in self.step.chain.expressions
                and self.fits(each, term)
            ]
            found += later[:1]
        found = [self.weakened(each) for each in sorted(found, key=lambda each: bool(each.lapsed_premise))]
        if term.op == "sym" and term.args:
            members = self.members(term, standing)
            # A recurrence is unrolled one member at a time, so that the two sides can meet.
            found = [each for each in found if each not in members] + list(members.values())[:2]
        return found[:MOST_FORMS] + (
            known_definitions(term, self.scope, self.step)
            if term.op in ("density", "expect") or all(each.upcoming or each.under_chance for each in found)
            else []
        )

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
        return self._weakened.setdefault(definition, replace(definition, special=True))

    def is_stale(self, definition: Definition) -> bool:
        """Long notes reuse their letters, so an old definition of one may not be meant any more."""
        is_old = 0 <= definition.section < self.scope.section - LASTING_SECTIONS and definition not in self.cited
        return is_old and (
            len(self.scope.upcoming.get(definition.key, ())) != 1 or definition.head.name in ("f", "x", "𝐱", "X", "𝐗")
        )

    def fits(self, definition: Definition, term: Term) -> bool:
        head = definition.head
        if (
            (definition.special or head.op == "add")
            and definition.section != self.scope.section
            and not definition.value.free
        ):
            return False
        if term.op == "sym" and len(term.args) > len(head.args) and self.is_stale(definition):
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
        bindings = definition.match(term)
        if bindings and head.op == "call" and definition.value.holds("density", "call", "opaque"):
            # KL[P || Q] = ∫ p log p/q says nothing of KL[P_1 || Q_1]: its value does not follow its arguments.
            changed = {unbold(name) for name, value in bindings.items() if (value.name, value.args) != (name, ())}
            visible = set(map(unbold, definition.value.free))
            return all(name in visible or not is_capital(name) for name in changed)
        return bindings is not None

    def depends(self, definition: Definition) -> frozenset[str]:
        """The symbols that a definition hides, directly or through others."""
        if definition not in self._depends:
            self._depends[definition] = names = frozenset(map(unbold, definition.value.free))
            for part in definition.value.walk():
                if part.op in ("sym", "call") and part.name not in definition.parameters:
                    for inner in self.options(part)[:2]:
                        if not (inner.special or inner.under_chance or inner.shifted):
                            names |= self.depends(inner)
            self._depends[definition] = names - set(map(unbold, definition.parameters))
        return self._depends[definition]

    def reaches(self, term: Term) -> frozenset[str]:
        """The symbols that a term depends on, through its definitions too."""
        hidden = [
            self.depends(each) for part in term.walk() if part.op in ("sym", "call") for each in self.options(part)[:1]
        ]
        return frozenset(map(unbold, term.free)).union(*hidden)
