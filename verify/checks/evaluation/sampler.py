"""Finds worlds in which some terms have values and the note's constraints hold."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from verify.checks.evaluation import algebra, calculus, densities, probability  # noqa: F401  (they register rules)
from verify.checks.evaluation.evaluator import Budget, Evaluator
from verify.checks.evaluation.solve import satisfy
from verify.checks.evaluation.survey import Survey, survey
from verify.checks.evaluation.world import Cast, Range, Style, Undefined, World, uniform
from verify.meaning.setting import Setting, Trait
from verify.terms import ONE, ZERO, Term

type Measure[Result] = Callable[[Evaluator], Result]

_SIZES = (3, 2, 4, 5)
_ATTEMPTS = 12


class Sample[Result](NamedTuple):
    result: Result
    ev: Evaluator


class Sampler:
    def __init__(self, terms: Sequence[Term], setting: Setting, budget: Budget | None = None) -> None:
        self.terms = terms
        self.setting = setting
        self.budget = budget or Budget()
        self.branches: defaultdict[Term, set[int]] = defaultdict(set)
        self.cast = cast = Cast()
        self.has_kinks = self.has_analysis = False
        self.has_unknowns = False
        """A failure may be ours: some part stands for a function or range that we do not know."""
        free: set[str] = set()
        sizes: set[str] = set()
        conditioners: set[Term] = set()
        for term in (*terms, *setting.constraints):
            found = survey(term)
            free |= term.free
            sizes |= found.sizes
            conditioners |= found.conditioners
            self._take_in(found)
        named = _by_trait(free, setting)
        self.sizes = sorted(sizes.union(named[Trait.SIZE]))
        self.indices = sorted(name for name in named[Trait.INDEX] if name not in self.sizes)
        self.labels = sorted({*named[Trait.BINARY], *named[Trait.SIGN]})
        self.is_piecewise = bool(
            self.has_kinks
            or self.labels
            or named[Trait.COUNT]
            or any(each.name == "=" and not each.args[0].shape for each in setting.constraints)
            or (named[Trait.ORTHONORMAL] and any(term.holds("det") for term in terms))
        )
        """Agreement at a few points says little."""
        if random := frozenset(named[Trait.RANDOM]):
            cast.random, cast.conditioners = random, frozenset(each.name for each in conditioners) & random
            # The entries of a standardised vector are uncorrelated.
            cast.arities.update(
                {name: 9 for name, (member, _, variance) in setting.moments.items() if variance and member.shape}
            )
            # One member of a family must differ from the others too.
            cast.conditions = max(
                sum(each.name in random for each in conditioners), 2 * any(each.args for each in conditioners)
            )

    def _take_in(self, found: Survey) -> None:
        cast, has = self.cast, self.setting.has
        cast.shapes |= found.shapes
        for name, arity in found.arities.items():
            if arity < cast.arities.get(name, 9):
                cast.arities[name] = arity
        for name, support in found.variables:
            if support or has(name, Trait.BINARY):
                cast.supports[name.lower()] = support or (ZERO, ONE)
        self.has_kinks |= found.has_kinks
        for name in found.rooted:
            self.has_kinks |= not has(name, Trait.POSITIVE, Trait.UNIT, Trait.SIZE)
        self.has_analysis |= found.has_analysis
        self.has_unknowns |= found.has_unknowns

    def world(self, number: int, attempt: int, style: Style, sizes: Mapping[str, int] | None = None) -> World:
        seed = number + 1000 * attempt
        count = max(3, min(len(self.sizes), 4))
        top = 3 if len(self.indices) > 2 else 2
        chosen = {}
        for at, name in enumerate(self.sizes):
            if attempt < 3:
                chosen[name] = _SIZES[(at + number + attempt) % count] + top - 2
            else:
                # Something must be inverted or subtracted, so try the sizes in any order, and at last all alike.
                chosen[name] = 2 + int(4 * uniform(seed, name)) if attempt < _ATTEMPTS - 2 else 3
        for at, name in enumerate(self.indices):
            chosen[name] = 1 + (at if seed == 0 else 1 if number == 1 else int(top * uniform(seed, name))) % top
        if sizes:
            chosen.update(sizes)
        return World(self.setting, self.cast, seed, chosen, style, self._marks if style is Style.MARKED else ())

    @cached_property
    def _marks(self) -> tuple[Fraction, ...]:
        numerals = (
            part.name for term in self.terms for part in term.walk() if part.op == "num" and len(part.name) < 30
        )
        return tuple(sorted({Fraction(0), *map(Fraction, numerals)}))

    def evaluator(self, world: World, *, exact: bool, constrained: bool = True) -> Evaluator:
        ev = Evaluator(world, self.budget, probability.first_outcome, self.branches, exact=exact)
        if constrained and self.setting.constraints:
            satisfy(ev)
        return ev

    def sample[Result](
        self,
        number: int,
        measure: Measure[Result],
        *,
        exact: bool = False,
        style: Style = Style.GENERIC,
        sizes: Mapping[str, int] | None = None,
    ) -> Sample[Result] | None:
        """Measure in the first world of this number where that is defined."""
        narrowed: dict[str, Range] = {}
        for attempt in range(_ATTEMPTS // 2 if exact else _ATTEMPTS):
            world = self.world(number, attempt, style, sizes)
            # A label keeps its values through the retries, so that a side with no value at y = 1 cannot dodge it.
            world.narrowed, world.reseeded = narrowed, dict.fromkeys(self.labels, number)
            try:
                ev = self.evaluator(world, exact=exact)
                return Sample(measure(ev), ev)
            except Undefined as error:
                if attempt >= 1 or not self.is_piecewise:
                    narrowed = self._narrowed(narrowed, error.culprit, attempt)
        return None

    def _narrowed(self, narrowed: dict[str, Range], culprit: Term, attempt: int) -> dict[str, Range]:
        """Make the culprit's symbols positive; failing that, make what it subtracts small and the rest large."""
        names = {part.name for part in culprit.walk() if part.op in ("sym", "call", "opaque")}
        if not names <= narrowed.keys():
            return dict.fromkeys(names, Range.POSITIVE) | narrowed
        subtracted = {each.name for part in culprit.walk() if part.op == "neg" for each in part.walk()} & names
        if not subtracted or attempt % 3 == 2:
            return narrowed | {name: Range.SMALL if uniform(attempt, name) < 0.6 else Range.LARGE for name in names}
        return narrowed | {name: Range.SMALL if name in subtracted else Range.LARGE for name in names}


def _by_trait(names: Iterable[str], setting: Setting) -> defaultdict[Trait, list[str]]:
    named = defaultdict(list)
    for name in names:
        for trait in setting.traits.get(name, ()):
            named[trait].append(name)
    return named
