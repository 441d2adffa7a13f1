"""Finds worlds in which some terms have values and the note's constraints hold."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from verify.checks.evaluation import algebra, calculus, densities, probability  # noqa: F401  (they register rules)
from verify.checks.evaluation.evaluator import Budget, Environment, Evaluator
from verify.checks.evaluation.solve import satisfy
from verify.checks.evaluation.world import Range, Style, Undefined, World, uniform
from verify.meaning.setting import Setting, Trait
from verify.terms import INFINITY, ONE, ZERO, Shape, Term, rational

Result = TypeVar("Result")
Measure = Callable[[Evaluator, Environment], Result]

_SIZES = (3, 2, 4, 5)
_ATTEMPTS = 12
KINKS = frozenset({"abs", "sign", "max", "min", "floor", "ceil"})


class Sample(NamedTuple, Generic[Result]):
    result: Result
    world: World
    stage: tuple[Evaluator, Environment]


class Sampler:
    def __init__(self, terms: Sequence[Term], setting: Setting, budget: Budget | None = None) -> None:
        self.setting = setting
        self.budget = budget or Budget()
        self.unknown = ""
        """The symbol that the constraints are solved for, if one is preferred."""
        self.shapes: dict[str, Shape] = {}
        self.arities: dict[str, int] = {}
        self.supports: dict[str, tuple[Term, Term]] = {}
        self.branches: dict[Term, set[int]] = {}
        self.is_piecewise = False
        """Agreement at a few points says little."""
        self.has_analysis = False
        self.has_unknowns = False
        """A failure may be ours: some part stands for a function or range that we do not know."""
        everything = [*terms, *setting.constraints]
        free = frozenset().union(*[term.free for term in everything])
        sizes = {name for name in free if setting.has(name, Trait.SIZE)}
        conditioners: set[Term] = set()
        for term in everything:
            self._survey(term, sizes, conditioners)
        self.sizes = sorted(sizes)
        self.indices = sorted(name for name in free - sizes if setting.has(name, Trait.INDEX))
        self.has_kinks = self.is_piecewise
        self.labels = sorted(name for name in free if setting.has(name, Trait.BINARY, Trait.SIGN))
        self.is_piecewise |= any(setting.has(name, Trait.BINARY, Trait.SIGN, Trait.COUNT) for name in free)
        self.is_piecewise |= any(each.name == "=" and not each.args[0].shape for each in setting.constraints)
        random = frozenset(name for name in free if setting.has(name, Trait.RANDOM))
        # The entries of a standardised vector are uncorrelated.
        self.arities.update(
            {name: 9 for name, (member, _, variance) in setting.moments.items() if variance and member.shape}
        )
        self.random, self.conditioners = random, frozenset(each.name for each in conditioners) & random
        # One member of a family must differ from the others too.
        self.conditions = max(
            sum(each.name in random for each in conditioners), 2 * any(each.args for each in conditioners)
        )
        self.is_piecewise |= any(setting.has(name, Trait.ORTHONORMAL) for name in free) and any(
            term.holds("det") for term in terms
        )
        self.terms = terms

    def _survey(self, term: Term, sizes: set[str], conditioners: set[Term]) -> None:
        for part in term.walk():
            op = part.op
            if part.shape:
                sides = (size.rpartition(":")[2] for side in part.shape for size in side.split("+"))
                sizes.update(size for size in sides if not size.isdigit())
            if op == "sym":
                if part.shape:
                    self.shapes[part.name] = part.shape
                self.arities[part.name] = min(self.arities.get(part.name, 9), len(part.args))
            elif op == "fn" or op == "pow":
                self.is_piecewise |= part.name in KINKS or self._hides_sign(part)
            elif op in ("indicator", "cases") or (op == "norm" and part.args[1].name != "2"):
                self.is_piecewise = True
            elif op in ("integral", "limit") or (op == "sum" and part.args[3] == INFINITY):
                # Nothing is learnt by computing an integral or a series of something unknown over an endless range.
                is_endless = op != "limit" and any(limit.holds("const") for limit in part.args[2:])
                self.has_analysis |= not (
                    part.args[0].holds("density", "opaque") or (is_endless and part.args[0].holds("call"))
                )
            elif op == "total":
                self.has_analysis |= not part.name and calculus.is_concrete(part.args[0])
                self.has_unknowns = True
            elif op in ("opaque", "call", "density", "optimum", "constant") or (op == "tuple" and part.name):
                self.has_unknowns = True
            elif op == "expect":
                conditioners.update(item for item in part.args[1:] if item.op == "sym")
                self.has_unknowns |= bool(part.name) or len(part.args) > 1
            if op in ("sum", "density"):
                self._note_support(part)

    def _hides_sign(self, term: Term) -> bool:
        """The root of a square."""
        exponent = rational(term.args[-1]) if term.op == "pow" else None
        if term.name != "sqrt" and not (exponent and exponent.denominator > 1):
            return False
        bases = [part.args[0] for part in term.args[0].walk() if part.op == "pow" and part.args[1].op == "num"]
        is_signed = any(not self.setting.has(base.name, Trait.POSITIVE, Trait.UNIT, Trait.SIZE) for base in bases)
        return is_signed and not term.args[0].holds("sum", "expect", "transpose", "det", "norm")

    def _note_support(self, term: Term) -> None:
        laws = [part for part in term.walk() if part.op == "density"]
        for item in (item for law in laws for items in law.args for item in items.args):
            symbol, value = item.args if item.op == "rel" else (item, item)
            if (
                term.op == "sum"
                and value == term.args[1]
                and term.args[2] in (ZERO, ONE)
                and term.args[3].op == "sym"
                and term.args[3].name[0] in "#KCMN"
            ):
                self.supports[symbol.name.lower()] = term.args[2], term.args[3]
            elif self.setting.has(symbol.name, Trait.BINARY):
                self.supports[symbol.name.lower()] = ZERO, ONE

    def world(self, number: int, attempt: int, style: Style, sizes: Mapping[str, int] | None = None) -> World:
        seed = number + 1000 * attempt
        count = max(3, min(len(self.sizes), 4))
        choice = [_SIZES[(at + number + attempt) % count] for at in range(len(self.sizes))]
        if attempt >= 3:
            # Something must be inverted or subtracted, so try the sizes in any order, and at last all alike.
            choice = [2 + int(4 * uniform(seed, name)) if attempt < _ATTEMPTS - 2 else 3 for name in self.sizes]
        elif len(self.indices) > 2:
            choice = [size + 1 for size in choice]
        top = 3 if len(self.indices) > 2 else 2
        indices = [
            1 + (at if number == attempt == 0 else 1 if number == 1 else int(top * uniform(seed, name))) % top
            for at, name in enumerate(self.indices)
        ]
        chosen = dict(zip(self.sizes + self.indices, choice + indices, strict=True)) | dict(sizes or {})
        numerals = (
            part.name for term in self.terms for part in term.walk() if part.op == "num" and len(part.name) < 30
        )
        marks = tuple(sorted({Fraction(0), *map(Fraction, numerals)})) if style is Style.MARKED else ()
        return World(
            self.setting,
            seed,
            chosen,
            self.shapes,
            self.arities,
            self.random,
            self.conditioners,
            self.conditions,
            style,
            marks,
        )

    def evaluator(self, world: World, *, exact: bool) -> tuple[Evaluator, Environment]:
        ev = Evaluator(world, self.budget, exact=exact)
        ev.supports, ev.branches = self.supports, self.branches
        environment = probability.observed(ev)
        return ev, satisfy(ev, environment, self.unknown) if self.setting.constraints else environment

    def sample(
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
                stage = self.evaluator(world, exact=exact)
                return Sample(measure(*stage), world, stage)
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
