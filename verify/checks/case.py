"""One step under examination, and the search for the definitions under which it holds."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from verify.checks.dependence import one_sided
from verify.checks.evaluation.compare import Comparison, compare
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.screen import Screen, functions_in
from verify.checks.evaluation.world import Undefined, Unsupported
from verify.checks.proof import prove
from verify.documents.model import Document
from verify.meaning.branches import suppositions_for
from verify.meaning.definitions import CHANCE, Definition, Premise, variable_of
from verify.meaning.instance import USUAL, Instance, Variation, instantiate
from verify.meaning.laws import STANDARD
from verify.meaning.scope import Scope
from verify.meaning.shapes import ShapeError
from verify.meaning.steps import Step
from verify.meaning.summaries import gathered, remembered
from verify.meaning.unfolding import TooLarge, Unfolding
from verify.meaning.view import View
from verify.meaning.workings import Workings
from verify.syntax.letters import unbold
from verify.terms import INFINITY, Term, node, substitute

MOST_UNFOLDINGS = 36
MOST_TRIALS = 7
MOST_STEPS = 45_000
MOST_STEPS_OF_A_TRIAL = 22_000

type Plan = tuple[Definition, ...]
type Test = Callable[[Instance, Budget], Comparison]
_NOT_COMPARED = Comparison()


def equal(instance: Instance, budget: Budget) -> Comparison:
    return compare(instance.left, instance.right, instance.setting, budget)


def proves(instance: Instance) -> bool:
    is_same = instance.left == instance.right and not instance.left.holds("tuple")
    return is_same or prove(node("rel", instance.left, instance.right, name="="), instance.setting)


@dataclass(frozen=True)
class Question:
    left: Term
    right: Term
    test: Test = equal
    variation: Variation = USUAL
    related: bool = True
    generic: bool = False
    """No particular value that the note gave a symbol may be used."""


@dataclass(eq=False)
class Attempt:
    plan: Plan
    left: Term
    right: Term
    constraints: tuple[Term, ...]
    used: tuple[Definition, ...]
    open: tuple[Definition, ...]
    """Those that could still be applied."""
    required: tuple[Definition, ...]
    instance: Instance | None = None
    comparison: Comparison = _NOT_COMPARED
    mismatch: bool = False
    """The shapes cannot match."""

    @cached_property
    def gap(self) -> frozenset[str]:
        """What only one side mentions."""
        return atoms(self.left) ^ atoms(self.right)

    def least_gap(self, more: Plan) -> int:
        """The narrowest gap that these further definitions are likely to leave; -1 if there is no telling."""
        if self.left.holds("diff") or self.right.holds("diff") or any(each.rewrite for each in more):
            return -1
        plan, gap, first = self.plan + more, self.gap, more[0]
        heads = frozenset().union(*[atoms(each.head) for each in plan])
        staying = gap.difference(heads, *[atoms(each.value) for each in plan])
        is_one_sided = len(more) == 1 and first.head.op == "sym" and not gap.isdisjoint(atoms(first.head))
        new = atoms(first.value).difference(first.parameters, heads, atoms(self.left), atoms(self.right))
        return len(staying) + len(new) * is_one_sided

    @cached_property
    def screen(self) -> Screen | None:
        try:
            return Screen(*self.comparison.scene) if self.comparison.scene else None
        except Undefined, Unsupported:
            return None

    @cached_property
    def lopsided(self) -> tuple[frozenset[str], frozenset[str]]:
        """What only the left side depends on, and what only the right."""
        if not (self.screen and self.instance):
            return atoms(self.left) - atoms(self.right), atoms(self.right) - atoms(self.left)
        screen, sides = self.screen, (self.instance.left, self.instance.right)
        left, right = (
            frozenset(name for name in _sources(side) - _sources(other) if screen.matters(side, name))
            for side, other in (sides, sides[::-1])
        )
        return left, right

    @property
    def lapsed_premise(self) -> Premise | None:
        """A case that the note has left, and that this attempt leans on."""
        return next(filter(None, (each.lapsed_premise for each in self.used)), None)

    @property
    def frozen_sequences(self) -> list[str]:
        """A derivative was worked out with these recurrences not unrolled."""
        is_explicit = self.left.holds("diff") and not self.right.holds("diff")
        return [each.head.name for each in self.open if each.shifted and is_explicit]

    @property
    def is_endless(self) -> bool:
        """It holds a series or an improper integral, which may diverge."""
        return any(
            part.op in ("sum", "integral") and any(INFINITY in limit.walk() for limit in part.args[2:])
            for side in (self.left, self.right)
            if side.holds("const")
            for part in side.walk()
        )

    @property
    def may_diverge(self) -> bool:
        return self.left.holds("limit", "integral") or self.right.holds("limit", "integral") or self.is_endless

    @property
    def is_complete(self) -> bool:
        """No definition is left that could matter."""
        has_chance = self.left.holds(*CHANCE) or self.right.holds(*CHANCE)
        return all(
            each.special
            or (each.shifted and not self.left.holds("diff"))
            or (each.under_chance and not has_chance)
            or (each.upcoming and each.head.name not in self.gap)
            for each in self.open
        )


@dataclass
class Outcome:
    question: Question
    case: Case
    offered: list[Attempt] = field(default_factory=list)
    """In the order of the search. One that cannot hold is tried only when its failure is wanted."""

    @property
    def success(self) -> Attempt | None:
        return self.offered[-1] if self.offered and self.offered[-1].comparison.holds else None

    @property
    def attempts(self) -> list[Attempt]:
        return list(map(self._tried, self.offered))

    @property
    def closest(self) -> list[Attempt]:
        return list(self.failures())

    def failures(self, wanted: Callable[[Attempt], object] = bool, *, mismatched: bool = True) -> Iterator[Attempt]:
        """Those in which the sides were most alike come first. `wanted` is asked before an attempt is tried."""
        ranked = sorted(
            filter(wanted, self.offered),
            key=lambda each: (len(each.gap), len(each.open) * bool(each.gap), len(each.plan)),
        )
        yield from (each for each in map(self._tried, ranked) if each.comparison.fails)
        yield from (each for each in ranked if each.mismatch and mismatched)

    def _tried(self, attempt: Attempt) -> Attempt:
        return self.case.caught_up(attempt, self.question)


@remembered
def atoms(term: Term) -> frozenset[str]:
    """The symbols and unknown quantities that a term is made of."""
    symbols = _symbols_among(term.free)
    return symbols | _unknowns(term) if term.holds("call", "opaque", "density") else symbols


def _sources(term: Term) -> frozenset[str]:
    """Like `atoms`, but the densities of one name count as one, since they come from one law."""
    return _symbols_among(term.free) | functions_in(term)


@lru_cache(maxsize=512)
def _symbols_among(names: frozenset[str]) -> frozenset[str]:
    return frozenset([unbold(name) for name in names if name not in "ijk" and name[0] != "#" and name[-1] != STANDARD])


@gathered
def _unknowns(term: Term) -> tuple[str, ...]:
    if term.op == "density":
        return (f"{term.name}({', '.join(sorted(map(variable_of, term.args[0].args)))})",)
    return (unbold(term.name),) if term.op in ("call", "opaque") else ()


class Case:
    def __init__(self, step: Step, scope: Scope, document: Document, budget: Budget | None = None) -> None:
        self.step = step
        self.scope = scope
        self.document = document
        self.view = View(scope, step)
        self.workings = Workings(self.view)
        self.budget = budget or Budget(MOST_STEPS, scope.computed)
        self.left, self.right = step.left.term, step.right.term
        self._put_off: list[tuple[Attempt, Question]] = []

    def question(self, test: Test = equal) -> Question:
        return Question(self.left, self.right, test)

    def search(self, question: Question, most: int = MOST_TRIALS) -> Outcome:
        outcome = Outcome(question, self)
        in_a_past_case: list[Attempt] = []
        for attempt in self._unfoldings(question):
            if self._is_too_particular(attempt, question) or (in_a_past_case and attempt.lapsed_premise):
                continue
            is_past = self._holds(attempt, question) and attempt.lapsed_premise
            (in_a_past_case if is_past else outcome.offered).append(attempt)
            if outcome.success or len(outcome.offered) >= most or self.budget.steps < 0:
                break
        if not outcome.success:
            outcome.offered += in_a_past_case
        return outcome

    def _holds(self, attempt: Attempt, question: Question) -> bool:
        """An attempt that cannot hold is left untried."""
        is_constrained = question.variation.constraints or question.variation.traits or self.scope.assumed
        is_plain = question.test is equal and not is_constrained
        if is_plain and attempt.gap and one_sided(attempt.left, attempt.right, self.scope):
            self._put_off.append((attempt, question))
            return False
        return self.tried(attempt, question).comparison.holds

    def caught_up(self, attempt: Attempt, question: Question) -> Attempt:
        return self.tried(attempt, question) if attempt.comparison is _NOT_COMPARED else attempt

    def has_overlooked_a_success(self) -> bool:
        """Makes the trials that were put off. A finding must wait for this."""
        return any(self.caught_up(*trial).comparison.holds for trial in self._put_off)

    def _is_too_particular(self, attempt: Attempt, question: Question) -> bool:
        """A particular value may only remove a symbol that, under the other definitions, just one side has."""
        if not (specials := [each for each in attempt.used if each.special]):
            return False
        general = tuple(each for each in attempt.plan if not each.special)
        rest = self.unfolded(general, question) if general else None
        shared = atoms(rest.left) & atoms(rest.right) if rest else frozenset()
        return any(unbold(each.head.name) in shared for each in specials)

    def holds_for(self, left: Term) -> bool:
        """Whether the step's equality would hold with another left side."""
        return self.search(Question(left, self.right)).success is not None

    def replay(self, plan: Plan, question: Question) -> Attempt | None:
        """Ask another question under the same definitions."""
        attempt = self._completed(plan, question)
        return attempt and self.tried(attempt, question)

    def holding(self, plan: Plan, question: Question) -> Attempt | None:
        """The same, where only a success is wanted."""
        attempt = self._completed(plan, question)
        return attempt if attempt and self._holds(attempt, question) else None

    def _completed(self, plan: Plan, question: Question) -> Attempt | None:
        for _ in range(12):
            attempt = self.unfolded(plan, question)
            if attempt is None or not attempt.required:
                return attempt
            plan += attempt.required[:1]
        return None

    def spelled_out(self, question: Question) -> Attempt | None:
        """Ask under the most explicit definition of every symbol that has one."""
        plan: Plan = ()
        while len(plan) < MOST_UNFOLDINGS and (attempt := self.unfolded(plan, question)):
            general = [
                each for each in attempt.open if not (each.special or each.under_chance or each.shifted or each in plan)
            ]
            if not general:
                return self.tried(attempt, question)
            forms = [each for each in general if each.head == general[0].head and each.section == general[0].section]
            plan += (min(forms, key=lambda each: (each.value.holds("density"), -len(each.value.free))),)
        return None

    def unfolding(self, plan: Plan) -> Unfolding:
        return Unfolding(plan, self.workings)

    def unfold(self, term: Term, unfolding: Unfolding) -> Term:
        term, indices = unfolding.term(term), self.index_case
        is_diagonal = indices is not None and indices.name == "="
        return substitute(term, {indices.args[1].name: indices.args[0]}) if indices and is_diagonal else term

    @cached_property
    def suppositions(self) -> list[Term]:
        return suppositions_for(self.step.chain)

    @cached_property
    def index_case(self) -> Term | None:
        """The "when i = j" or "when i ≠ j", if that is all that is supposed."""
        is_about_indices = len(self.suppositions) == 1 and all(
            side.op == "sym" and not side.args and self.scope.lexicon.is_index(side.name)
            for side in self.suppositions[0].args
        )
        return self.suppositions[0] if is_about_indices and self.suppositions[0].name in ("=", "!=") else None

    def unfolded(self, plan: Plan, question: Question) -> Attempt | None:
        unfolding = self.unfolding(plan)
        try:
            left, right = self.unfold(question.left, unfolding), self.unfold(question.right, unfolding)
            constraints = tuple([self.unfold(term, unfolding) for term in question.variation.constraints])
        except TooLarge:
            return None
        return Attempt(plan, left, right, constraints, *unfolding.findings())

    def tried(self, attempt: Attempt, question: Question) -> Attempt:
        # Typing costs about as much as one evaluation.
        self.budget.steps -= attempt.left.size + attempt.right.size
        constraints = attempt.constraints
        if stated := self.scope.assumed + self._supposed:
            names = attempt.left.free | attempt.right.free
            constraints += tuple(each for each in stated if each.free <= names)
        variation = replace(question.variation, constraints=constraints) if constraints else question.variation
        try:
            instance = instantiate(attempt.left, attempt.right, self.scope, variation, related=question.related)
        except ShapeError as error:
            attempt.mismatch, attempt.comparison = True, Comparison(reason=str(error))
            return attempt
        allowance = Budget(granted := min(MOST_STEPS_OF_A_TRIAL, self.budget.steps), self.budget.memory)
        attempt.instance, attempt.comparison = instance, question.test(instance, allowance)
        self.budget.steps -= granted - allowance.steps
        return attempt

    @cached_property
    def _supposed(self) -> list[Term]:
        """The inequalities that this sentence puts on its symbols."""
        return [
            each
            for each in self.suppositions
            if each.name in ("<", ">", "<=", ">=", "!=")
            if all(part.op in ("rel", "sym", "num", "add", "neg", "mul", "div", "bars") for part in each.walk())
        ][:4]

    def _unfoldings(self, question: Question) -> Iterator[Attempt]:
        """Best first: the fewer symbols that only one side has, the likelier the step is to hold."""
        queue: list[tuple[int, int, Attempt | Plan]] = []
        seen: set[frozenset[Definition]] = set()
        tried: set[tuple[int, int]] = set()

        def offer(plan: Plan, least_gap: int = -1) -> None:
            if len(seen) < MOST_UNFOLDINGS and (chosen := frozenset(plan)) not in seen:
                seen.add(chosen)
                heapq.heappush(queue, (least_gap, len(seen), plan))

        offer(())
        while queue:
            _, number, attempt = heapq.heappop(queue)
            # Most plans never get their turn, so one is unfolded only when it might be the next.
            if not isinstance(attempt, Attempt):
                if found := self.unfolded(attempt, question):
                    heapq.heappush(queue, (-1 if found.required and number < 24 else len(found.gap), number, found))
                continue
            if attempt.required:
                attempt = self._forced(attempt, question, offer) or attempt
            if attempt.required or (attempt.left.key, attempt.right.key) in tried:
                continue
            tried.add((attempt.left.key, attempt.right.key))
            yield attempt
            for extra in self._moves(attempt, question) if attempt.open and len(seen) < MOST_UNFOLDINGS else ():
                offer(attempt.plan + extra, attempt.least_gap(extra))

    def _forced(self, attempt: Attempt, question: Question, offer: Callable[[Plan], None]) -> Attempt | None:
        """Take the first form of each symbol that must be unfolded, and keep the other forms for later."""
        current: Attempt | None = attempt
        others = []
        while current and current.required and len(current.plan) < 24:
            others += [(*current.plan, other) for other in current.required[1:]]
            current = self.unfolded((*current.plan, current.required[0]), question)
        for plan in others:
            offer(plan)
        return current

    def _moves(self, attempt: Attempt, question: Question) -> Iterator[Plan]:
        has_chance = attempt.left.holds(*CHANCE) or attempt.right.holds(*CHANCE)
        gap = attempt.gap
        if ("k" in attempt.left.free) != ("k" in attempt.right.free) and not self.scope.lexicon.is_subscript("k"):
            gap |= {"k"}
        usable = [
            each
            for each in attempt.open
            if each not in attempt.plan and (has_chance or not each.under_chance)
            if not each.special or (not question.generic and unbold(each.head.name) in gap)
        ]
        lopsided = [
            each for each in usable if not atoms(each.head).isdisjoint(gap) or each.head.op not in ("sym", "call")
        ]
        present = atoms(attempt.left) | atoms(attempt.right)
        ranked = [each for each in usable if not (each.shifted or (each.rewrite and each.under_chance))]
        ranked.sort(key=lambda each: 9 * each.special + len(atoms(each.value) - present))
        for group in (filter(set(lopsided).__contains__, ranked), ranked):
            best: dict[int, Definition] = {}
            for each in group:
                best.setdefault(each.head.key, each)
            if len(best) > 1:
                yield tuple(best.values())
        for each in dict.fromkeys(lopsided + usable):
            yield (each,)
