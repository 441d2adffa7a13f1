"""A definition lets one term stand for another."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

from verify.meaning.setting import Trait
from verify.meaning.summaries import named_parts, names_in
from verify.results import Place
from verify.syntax.letters import unbold
from verify.terms import BINDERS, Term, substitute

if TYPE_CHECKING:
    from verify.meaning.steps import Expression

type HeadKey = tuple[str, str]
type Bindings = dict[str, Term]

CHANCE = "expect", "variance", "covariance"


@dataclass(eq=False)
class Premise:
    """The "a = 0" of "if a = 0, then ..."."""

    latex: str
    is_fleeting: bool
    """A note may leave it behind without saying so, as it does a value of 0 or an example."""
    is_passed: bool = False
    """The note has gone on to something else."""
    is_closed: bool = False
    """The note has turned to another case, or to the general one."""
    restricts: Term | None = None
    """The b of b = 2a, if the two were apart before."""
    number: int = 0
    """That of its formula."""
    regime: str = ""
    """Such as "under the null", to which a note may return."""
    traits: list[tuple[str, Trait]] = field(default_factory=list)
    """Those that its equations give to symbols."""


@dataclass(eq=False)
class Definition:
    head: Term
    value: Term
    parameters: frozenset[str] = frozenset()
    description: str = ""
    """How a verdict that uses it names it."""
    origin: Expression | None = field(default=None, repr=False)
    section: int = 0
    special: bool = False
    """A particular value or a solution. It may remove its symbol from a step, but does not hold throughout."""
    announced: bool = False
    """The conclusion of a theorem, which its own proof must not lean on."""
    upcoming: bool = False
    """From a later "where" clause."""
    names: bool = False
    """The note says in words that this is a definition."""
    derived: bool = False
    """Confirmed steps lead from its head to its value."""
    miswritten: tuple[Term, Place] | None = None
    """The value as the note has it, when that was refuted and this is its repair."""
    rewrite: Callable[[Term], Term | None] | None = None
    """Replaces matching, for laws."""
    under_chance: bool = False
    """It is about a random symbol, and matters only where an expectation is taken."""
    premise: Premise | None = None
    """The case in which it was stated."""
    shifted: bool = False
    """One case of a formula for a sequence, which a step may use for one member and not for the others."""
    has_rival: bool = False
    """It replaced another value, or the formula of another part, in the same section."""
    results: list[Definition] = field(default_factory=list, repr=False)
    """What was derived from it, and ends with it. Its copies share this list."""

    @cached_property
    def key(self) -> HeadKey:
        return head_key(self.head)

    @property
    def is_law(self) -> bool:
        """Whether it applies depends on what else the note has said, and not only on the form of a term."""
        return self.rewrite is not None and self.head.op != "mul"

    @property
    def is_assumed(self) -> bool:
        """It comes from an `assume` comment."""
        return self.origin is not None and self.origin.formula.number < 0

    @cached_property
    def clues(self) -> frozenset[Hashable]:
        """A term with the operator of the head can only match if these are among its `clues_in`."""
        head = self.head
        if self.is_law:
            return frozenset()
        if head.op == "density":
            return clues_in(head)
        names = () if head.op in ("sym", "call") or head.holds("density") else head.free - self.parameters
        fixed = [arg for arg in head.args if not _is_parameter(arg, self.parameters) and head.op not in BINDERS]
        return frozenset([*names, *map(_outline, fixed)])

    @property
    def regime(self) -> str:
        return self.premise.regime if self.premise else ""

    @property
    def lapsed_premise(self) -> Premise | None:
        premise = self.premise
        is_over = premise and (premise.is_closed or (premise.is_passed and (self.special or premise.restricts)))
        return premise if is_over else None

    def rest_on(self, ground: Definition) -> None:
        """What is derived in a special case belongs to that case."""
        # An equation that was solved for one symbol still holds when that symbol gets a value.
        if not (ground.special and ground.value.free):
            ground.results.append(self)
        if ground.premise and (ground.special or ground.derived or ground.premise.restricts):
            self.premise = self.premise or ground.premise

    def match(self, term: Term) -> Bindings | None:
        if self.rewrite:
            return {} if self.rewrite(term) is not None else None
        bindings: Bindings = {}
        if self.head.op == "call" and term.op == "sym":
            # J for J(θ), as in ∂J/∂θ.
            return (
                bindings if not term.args and all(arg.op == "pow" or not arg.args for arg in self.head.args) else None
            )
        if self.head.op == "sym":
            if not (self.head.args or self.parameters):
                return bindings
            term = Term("sym", self.head.name, term.args[: len(self.head.args)])
        return bindings if _matches(self.head, term, self.parameters, bindings) else None


def candidates(forms: Sequence[Definition], term: Term) -> dict[Definition, Bindings]:
    """Those whose heads match, with their bindings, and the laws. No value is looked at, as a repair may change it."""
    if len(forms) > 2 and term.op != "sym":
        clues = clues_in(term)
        forms = [each for each in forms if each.clues <= clues or each.head.op != term.op]
    return {each: bindings for each in forms if (bindings := {} if each.is_law else each.match(term)) is not None}


def head_key(term: Term) -> HeadKey:
    return ("name", unbold(term.name)) if term.op in ("sym", "call") else (term.op, term.name.strip("·"))


def clues_in(term: Term) -> frozenset[Hashable]:
    """What shows at a glance, and rules out most of the forms that a long note has gathered."""
    if term.op == "density":
        return frozenset([tuple(tuple(sorted(map(variable_of, items.args))) for items in term.args)])
    return frozenset([*names_in(term), *map(_outline, term.args)])


def _outline(term: Term) -> tuple[str, str, int]:
    return term.op, term.name.strip("·"), len(term.args)


def _is_parameter(pattern: Term, parameters: frozenset[str]) -> bool:
    return pattern.op == "sym" and not pattern.args and pattern.name in parameters


def _matches(pattern: Term, term: Term, parameters: frozenset[str], bindings: Bindings) -> bool:
    if pattern.name in parameters and _is_parameter(pattern, parameters):
        return bindings.setdefault(pattern.name, term) == term
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return False
    if pattern.name != term.name and pattern.name.strip("·") != term.name.strip("·"):
        return False
    if not pattern.args:
        return True
    if pattern.op == "density":
        return all(
            _same_variables(a.args, b.args, parameters, bindings) for a, b in zip(pattern.args, term.args, strict=True)
        )
    if pattern.op in BINDERS and pattern.args[1] != term.args[1] and not pattern.args[1].args:
        renamed = substitute(pattern.args[0], {pattern.args[1].name: term.args[1]})
        pattern = pattern.with_args([renamed, term.args[1], *pattern.args[2:]])
    inner = parameters - {pattern.args[1].name} if pattern.op in BINDERS else parameters
    return all(map(_matches, pattern.args, term.args, repeat(inner), repeat(bindings)))


def _same_variables(
    patterns: tuple[Term, ...], items: tuple[Term, ...], parameters: frozenset[str], bindings: Bindings
) -> bool:
    """A density is known by the names of its variables, so p(y|x) covers p(y_i|x_i) and p(y = 1|x), but not p(x|y)."""
    if len(patterns) != len(items):
        return False
    for pattern, item in zip(sorted(patterns, key=variable_of), sorted(items, key=variable_of), strict=True):
        if variable_of(pattern) != variable_of(item):
            return False
        if (
            pattern.op == "rel"
            and item.op == "rel"
            and not _matches(pattern.args[0], item.args[0], parameters, bindings)
        ):
            return False
        wanted, given = (each.args[1] if each.op == "rel" else each for each in (pattern, item))
        if not _matches(wanted, given, parameters, bindings):
            return False
    return True


def has_only_components(term: Term, name: str) -> bool:
    """It holds w_1 or w_2, which move with w in a way that no formula shows, and no other use of w."""
    uses = [part for part in named_parts(term).values() if part.op == "sym" and part.name.partition("_")[0] == name]
    numbered = [each for each in uses if (each.args[-1].name if each.args else each.name.partition("_")[2]).isdigit()]
    return bool(numbered) and not any(each.name == name for each in uses if each not in numbered)


def variable_of(item: Term) -> str:
    return unbold((item.args[0] if item.op == "rel" else item).name).lower()
