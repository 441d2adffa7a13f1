"""Reuses the world in which a step failed, to try changed versions of it cheaply."""

from contextlib import suppress
from dataclasses import replace

from flint import arb, ctx

from verify.checks.evaluation.arithmetic import entries
from verify.checks.evaluation.compare import PRECISION, Pair, Pairing, agreement, are_apart
from verify.checks.evaluation.evaluator import Budget, Evaluator
from verify.checks.evaluation.sampler import Sampler
from verify.checks.evaluation.world import Undefined, Unsupported
from verify.meaning.summaries import gathered, source_of
from verify.terms import Term


@gathered
def functions_in(term: Term) -> tuple[str, ...]:
    """The names of the unknown ones, and of the laws."""
    return (source_of(term),) if term.op in ("call", "opaque", "density") else ()


class Screen:
    """Tells quickly, in one world where a step failed, which changed versions of it fail there too."""

    def __init__(self, sampler: Sampler, ev: Evaluator, pairing: Pairing) -> None:
        self.sampler, self.terms, self.pairing = sampler, tuple(sampler.terms), pairing
        self.memory = ev.budget.memory
        self.counters = ev.world.sizes.keys()
        """The sizes and the free indices."""
        self._names = frozenset().union(*[term.free | functions_in(term) for term in self.terms]) - self.counters
        self._moved: dict[str, Evaluator] = {}
        self._moves: dict[str, tuple[bool, bool]] = {}
        self._stages = [self._stage(ev, exact) for exact in (False, True)[: 1 + sampler.has_analysis]]
        self._rough = None
        has_integral = any(term.holds("integral", "total") for term in self.terms)
        if sampler.has_analysis and has_integral and not sampler.setting.constraints:
            self._rough = sampler.evaluator(replace(ev.world, cells={}), exact=True)
            self._rough.is_rough = True

    def _stage(self, ev: Evaluator, exact: bool) -> Evaluator:
        self.sampler.budget = Budget(12_000)
        with ctx.workprec(PRECISION):
            stage = ev if exact == ev.exact else self.sampler.evaluator(replace(ev.world, cells={}), exact=exact)
        stage.budget = self.sampler.budget
        return stage

    def rejects(self, left: Term, right: Term) -> bool:
        sides = self.pairing(left, right)
        with ctx.workprec(PRECISION):
            for stage in self._stages:
                with suppress(Undefined, Unsupported):
                    if stage.budget.steps < 0 or (stage.exact and self._rough and are_apart(*sides(self._rough))):
                        continue
                    if agreement(*sides(stage)):
                        return False
        return True

    def matters(self, term: Term, name: str) -> bool:
        """Whether the term's value depends on a symbol, rather than only mentions it."""
        with ctx.workprec(PRECISION):
            try:
                return not agreement(*self._before_and_after(term, name))
            except Undefined, Unsupported:
                return True

    def moves_without(self, names: frozenset[str], is_ratio: bool) -> bool:
        """Whether the ratio of the sides, or else their difference, is seen to depend on a symbol besides these."""
        known_first = sorted(self._names - names, key=lambda name: (name not in self._moves, name))
        return any(self._residuals_move(name)[is_ratio] for name in known_first)

    def _residuals_move(self, name: str) -> tuple[bool, bool]:
        if name not in self._moves:
            self._moves[name] = False, False
            with ctx.workprec(PRECISION), suppress(Undefined, Unsupported):
                values = [value for side in self.terms for value in self._before_and_after(side, name)]
                left, new_left, right, new_right = firsts = [arb(entries(value)[0]) for value in values]
                if all(map(arb.is_finite, firsts)):
                    is_shifted = not (left - right).overlaps(new_left - new_right)
                    self._moves[name] = is_shifted, not (left * new_right).overlaps(right * new_left)
        return self._moves[name]

    def _before_and_after(self, term: Term, name: str) -> Pair:
        ev = self._stages[-1]
        if name not in self._moved:
            world = ev.world
            sizes = {**world.sizes, name: world.sizes[name] + 1} if name in world.sizes else world.sizes
            moved = replace(world, reseeded={**world.reseeded, name: world.seed + 55_000}, sizes=sizes, cells={})
            self._moved[name] = self.sampler.evaluator(moved, exact=ev.exact, constrained=False)
            self._moved[name].budget = ev.budget
        ev.budget.memory = self.memory
        try:
            return ev.value(term), self._moved[name].value(term)
        finally:
            # A changed term is met only once, so it is not worth filing.
            ev.budget.memory = None
