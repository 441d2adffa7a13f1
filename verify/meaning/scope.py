"""What the note has said so far."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from verify.meaning.definitions import CHANCE, Bindings, Definition, HeadKey, Premise, candidates, head_key
from verify.meaning.kinds import Key, Kind, key_of
from verify.meaning.lexicon import Lexicon
from verify.meaning.setting import UNRELATED, Trait
from verify.meaning.steps import Chain, Expression, Step
from verify.meaning.summaries import Memo
from verify.results import Place
from verify.syntax.letters import is_bold, unbold
from verify.terms import Shape, Term, node, sym

LASTING_SECTIONS = 2
"""For how many sections after its own a stated property holds."""
FOREVER = 10**9
_MOST_FORMS = 200
_MOST_EQUATIONS = 24
"""Each product or sum in a step is held against all the equations about one, so only the newest are kept."""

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


class Exercise(NamedTuple):
    """The one at hand, and what stood before the first of its run."""

    number: str
    definitions: set[Definition]
    lawful: set[str]
    independent: set[str]


class Local(NamedTuple):
    """What a part such as (a) supposes."""

    end: int
    withdraw: Callable[[], None]
    since: int
    """It ends with its part only if a step is confirmed from this formula on: a list may merely gather assumptions."""


@dataclass
class Section:
    """What its formulas show before any is checked. `Scope` says what each field means."""

    hints: dict[Key, Kind] = field(default_factory=dict)
    averaged: set[str] = field(default_factory=set)
    covered: set[tuple[str, str]] = field(default_factory=set)
    estimators: set[str] = field(default_factory=set)


@dataclass
class Scope:
    lexicon: Lexicon
    section: int = 0
    enclosing: Collection[int] = ()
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
    locals: list[Local] = field(default_factory=list)
    last_confirmed: int = -1
    """The number of the last formula with a confirmed step."""
    regimes: dict[tuple[str, str], Premise] = field(default_factory=dict)
    """This section's statements under a regime, by that and their text."""
    cased: set[tuple[str, Trait]] = field(default_factory=set)
    """The traits that hold only in the case at hand."""
    traits: dict[str, dict[Trait, int]] = field(default_factory=dict)
    """Each with the section that stated it."""
    independent: list[frozenset[str]] = field(default_factory=list)
    """Each group was said to be independent among itself."""
    uncorrelated: list[frozenset[str]] = field(default_factory=list)
    """Likewise."""
    estimators: set[str] = field(default_factory=set)
    """Functions whose own mean or variance this section takes, at a point that is not a capital."""
    has_fresh_noise: bool = False
    """This section speaks of independence or of a new observation, so a lone noise is no part of the sample."""
    only_across: set[str] = field(default_factory=set)
    """Each member of these families was called independent of another family's, but not of its own."""
    dependent: dict[str, list[Term]] = field(default_factory=dict)
    """What this section's words say that a symbol is a function of."""
    disclaimed: set[str] = field(default_factory=set)
    """This section says that the usual convention does not hold for these."""
    redescribed: set[Definition] = field(default_factory=set)
    """Words have since given their heads what may be another meaning."""
    shares: set[str] = field(default_factory=set)
    """Words such as "probabilities" in a sentence about these suggest that they are not negative."""
    complex: set[str] = field(default_factory=set)
    has_other_norm: bool = False
    """In this section, bars with no subscript are not the Euclidean norm."""
    speaks_of_matrices: bool = False
    """The sentence at hand does, so its capitals are matrices even where they could be numbers."""
    qualified: dict[str, str] = field(default_factory=dict)
    """The law or the independence of these was stated given something, or before the data. Each with the cue that
    sets it aside."""
    set_aside: set[str] = field(default_factory=set)
    """Those of them whose cue the sentence at hand holds."""
    oblong: set[str] = field(default_factory=set)
    """The matrices that this section gives two different sizes."""
    kinds: dict[Key, Kind] = field(default_factory=dict)
    shapes: dict[Key, Shape] = field(default_factory=dict)
    hints: dict[Key, Kind] = field(default_factory=dict)
    """What this section's formulas and words suggest."""
    averaged: set[str] = field(default_factory=set)
    """Symbols whose own mean or variance this section takes."""
    covered: set[tuple[str, str]] = field(default_factory=set)
    """The name of each density in this section, with each of its variables."""
    constants: set[str] = field(default_factory=set)
    ranges: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    """The limits that each index last had."""
    listed: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    """The first and last index that a list with dots last gave an index or a family."""
    extremes: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    """The least and greatest value of a symbol. Words give these loosely, so they only cast doubt on a step."""
    moments: dict[str, dict[str, Term]] = field(default_factory=dict)
    exercises: dict[str, Exercise] = field(default_factory=dict)
    states_limit_condition: bool = False
    equations: list[Equation] = field(default_factory=list)
    objectives: list[Objective] = field(default_factory=list)
    announced: list[Chain] = field(default_factory=list)
    """The conclusions of the theorem whose proof is being read."""
    miscopies: dict[int, list[Miscopy]] = field(default_factory=dict)
    """By the fingerprint of what was written."""
    constrained: set[str] = field(default_factory=set)
    """Symbols about which this section says something that we cannot use."""
    assumed: list[Term] = field(default_factory=list)
    """Relations from the author's `assume` comments."""
    computed: dict[object, Any] = field(default_factory=dict)
    """The values that the checks of this section have paid for."""
    _candidates: Memo[dict[Definition, Bindings]] = field(default_factory=Memo, repr=False, compare=False)

    def enter(self, section: int, preview: Section, enclosing: Collection[int]) -> None:
        self.enclosing = enclosing
        self.section, self.hints, self.averaged = section, dict(preview.hints), preview.averaged
        self.covered, self.estimators, self.has_fresh_noise = preview.covered, preview.estimators, False
        self.equations, self.constrained, self.states_limit_condition = [], set(), False
        self.dependent, self.disclaimed, self.oblong, self.complex = {}, set(), set(), set()
        self.has_other_norm, self.computed, self.regimes = False, {}, {}
        self.extremes = {name: ends for name, ends in self.extremes.items() if name in self.moments}
        for traits in self.traits.values():
            for trait in [trait for trait, stated in traits.items() if stated + LASTING_SECTIONS < section]:
                if traits[trait] not in enclosing:
                    del traits[trait]

    def close(self) -> None:
        """Some definitions refer back to it, so it would stay until the collector found it."""
        vars(self).clear()

    def declare(self, name: str, trait: Trait, *, lasting: bool = False, cased: bool = False) -> None:
        traits = self.traits.setdefault(unbold(name), {})
        if not cased:
            self.cased.discard((unbold(name), trait))
        elif trait not in traits:
            self.cased.add((unbold(name), trait))
            if self.premise:
                self.premise.traits.append((unbold(name), trait))
        if trait in _SIGNS and not (
            trait in (Trait.POSITIVE, Trait.NONNEGATIVE) and traits.get(Trait.UNIT) == self.section
        ):
            for other in _SIGNS:
                traits.pop(other, None)
        if trait is Trait.INDEPENDENT and trait not in traits:
            self.independent = [rest for group in self.independent if len(rest := group - {unbold(name)}) > 1]
        if trait is Trait.UNCORRELATED and trait not in traits:
            self.uncorrelated = [group - {unbold(name)} for group in self.uncorrelated if group != {unbold(name)}]
        if trait in UNRELATED:
            self.only_across.discard(unbold(name))
        traits[trait] = FOREVER if lasting else self.section

    def group(self, names: Iterable[str], trait: Trait = Trait.INDEPENDENT) -> None:
        """Note that symbols which were declared independent, or uncorrelated, are so of each other."""
        (self.independent if trait is Trait.INDEPENDENT else self.uncorrelated).append(frozenset(map(unbold, names)))

    def objectives_since(self, formula_number: int) -> Iterator[Objective]:
        """The newest first."""
        return takewhile(lambda each: each.chain.formula.number >= formula_number, reversed(self.objectives))

    def is_array(self, symbol: Term) -> bool:
        key = key_of(symbol)
        return is_bold(symbol.name) or self.kinds.get(key, self.hints.get(key, Kind.SCALAR)) is not Kind.SCALAR

    def deny(self, name: str, *traits: Trait) -> None:
        name = unbold(name)
        stated = self.traits.get(name, {})
        # What was derived may have rested on the property. What was derived within a case lapses with its premise.
        for trait in traits:
            if trait in stated and (name, trait) not in self.cased:
                self.forget(partial(self._may_rest_on, name=name, trait=trait))
            self.cased.discard((name, trait))
            stated.pop(trait, None)

    def _may_rest_on(self, definition: Definition, name: str, trait: Trait) -> bool:
        sides = (definition.head, definition.value) if definition.derived else ()
        symbols = {part for side in sides for part in side.walk() if part.op == "sym" and self.has(part.name, trait)}
        # Independence is between two symbols, or between the members of one, and shows only in their laws.
        is_enough = trait not in UNRELATED or (
            (len(symbols) > 1 or any(each.args for each in symbols))
            and any(side.holds(*CHANCE, "density") for side in sides)
        )
        return is_enough and any(unbold(each.name) == name for each in symbols)

    def forget_law(self, name: str) -> None:
        self.moments.pop(name, None)
        self.extremes.pop(unbold(name), None)
        self.forget(lambda each: _is_of_a_law(each) and name in each.head.free)

    def forget_masses(self, name: str, *, densities: bool) -> None:
        """Those such as P(X = k) = k/6, and with `densities` p(x) = 2x too."""
        density = node("tuple", sym(name)), node("tuple")
        forms = self.definitions.get(("density", "p"), [])
        stated = [each for each in forms if not each.is_law]
        self.withdraw(
            [each for each in stated if _is_mass_of(each.head, name) or (densities and each.head.args == density)]
        )

    def forget(self, has_lapsed: Callable[[Definition], bool]) -> None:
        self.withdraw([each for forms in self.definitions.values() for each in forms if has_lapsed(each)])

    def withdraw(self, definitions: list[Definition]) -> None:
        """These, and all that was derived from them."""
        pending = list(definitions)
        while pending:
            definition = pending.pop()
            if definition in (forms := self.definitions.get(definition.key, [])):
                forms.remove(definition)
            pending += definition.results
            definition.results.clear()

    def end_case(self) -> None:
        for name, trait in list(self.cased):
            self.deny(name, trait)
        while self.premises:
            self.premises.pop().is_closed = True

    def leave(self, premise: Premise) -> None:
        premise.is_closed = True
        for name, trait in self.cased.intersection(premise.traits):
            self.deny(name, trait)

    def has(self, name: str, trait: Trait) -> bool:
        return trait in self.traits.get(unbold(name), ())

    def forms(self, head: Term) -> list[Definition]:
        return self.definitions.get(head_key(head), [])

    def matching(self, forms: list[Definition], term: Term) -> dict[Definition, Bindings]:
        """The `candidates` among these forms. Step after step holds the same terms against the same forms."""
        found = self._candidates.get(key := (term.key, *forms))
        return self._candidates.keep(key, candidates(forms, term)) if found is None else found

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
            displaced = [
                each
                for each in self.definitions.get(key, [])
                if any(_displaces(other, each, replacing) for other in new)
            ]
            for old in displaced:
                if heir := next((each for each in new if each.value == old.value or each.derived), None):
                    old.results += heir.results
                    heir.results, old.results = old.results, []
                else:
                    is_of_a_part = bool(old.origin and old.origin.formula.sentence.item_end)
                    for each in new:
                        each.has_rival |= each.section == old.section and (each.special or is_of_a_part)
            self.withdraw(displaced)
            forms = new + self.definitions.get(key, [])
            self.definitions[key] = forms[: _MOST_EQUATIONS if key[0] in ("mul", "add") else _MOST_FORMS]


def _is_of_a_law(definition: Definition) -> bool:
    return definition.under_chance or definition.description.startswith("the law")


def _is_mass_of(density: Term, name: str) -> bool:
    return [item.args[0].name for item in density.args[0].args if item.op == "rel"] == [name]


def _displaces(new: Definition, old: Definition, replacing: bool) -> bool:
    if new.under_chance != old.under_chance or new.description.startswith("the law") != old.description.startswith(
        "the law"
    ):
        return False
    if new.regime and old.regime and new.regime != old.regime:
        return False
    is_same_head = old.head == new.head or (
        new.head.op in ("sym", "call", "density") and new.match(old.head) is not None
    )
    return is_same_head and (old.value == new.value or (replacing and not new.special) or (old.special and new.special))
