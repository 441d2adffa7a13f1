"""Reuses the world in which a step failed, to try changed versions of it cheaply."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from flint import ctx

from verify.checks.evaluation.compare import PRECISION, Pairing, agreement
from verify.checks.evaluation.evaluator import Budget, Evaluator
from verify.checks.evaluation.sampler import Sampler
from verify.checks.evaluation.world import Undefined, Unsupported
from verify.terms import Term


class Screen:
    """Tells quickly, in one world where a step failed, which changed versions of it fail there too."""

    def __init__(self, sampler: Sampler, ev: Evaluator, pairing: Pairing) -> None:
        self.sampler, self.terms, self.pairing = sampler, tuple(sampler.terms), pairing
        self.memory = ev.budget.memory
        self.stages = []
        with ctx.workprec(PRECISION):
            for exact in (False, True)[: 1 + sampler.has_analysis]:
                sampler.budget = Budget(20_000 if exact else 12_000)
                stage = ev if exact == ev.exact else sampler.evaluator(replace(ev.world, cells={}), exact=exact)
                stage.budget = sampler.budget
                self.stages.append(stage)

    def rejects(self, left: Term, right: Term) -> bool:
        sides = self.pairing(left, right)
        with ctx.workprec(PRECISION):
            for stage in self.stages:
                with suppress(Undefined, Unsupported):
                    if stage.budget.steps >= 0 and agreement(*sides(stage)):
                        return False
        return True

    def matters(self, term: Term, name: str) -> bool:
        """Whether the term's value depends on a symbol, rather than only mentions it."""
        ev = self.stages[-1]
        world = ev.world
        sizes = {**world.sizes, name: world.sizes[name] + 1} if name in world.sizes else world.sizes
        moved = replace(world, reseeded={**world.reseeded, name: world.seed + 55_000}, sizes=sizes, cells={})
        with ctx.workprec(PRECISION):
            other = self.sampler.evaluator(moved, exact=ev.exact, constrained=False)
            other.budget, ev.budget.memory = ev.budget, self.memory
            try:
                return not agreement(ev.value(term), other.value(term))
            except (Undefined, Unsupported):
                return True
            finally:
                # A changed term is met only once, so it is not worth filing.
                ev.budget.memory = None
