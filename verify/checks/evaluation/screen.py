"""Reuses the world in which a step failed, to try changed versions of it cheaply."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from flint import ctx

from verify.checks.evaluation.compare import PRECISION, Pairing, agreement
from verify.checks.evaluation.evaluator import Budget, Environment, Evaluator
from verify.checks.evaluation.probability import observed
from verify.checks.evaluation.sampler import Sampler
from verify.checks.evaluation.world import Undefined, Unsupported
from verify.terms import Term


class Screen:
    """Tells quickly, in one world where a step failed, which changed versions of it fail there too."""

    def __init__(self, sampler: Sampler, stage: tuple[Evaluator, Environment], pairing: Pairing) -> None:
        self.terms, self.pairing = tuple(sampler.terms), pairing
        self.stages = []
        ev = stage[0]
        with ctx.workprec(PRECISION):
            for exact in (False, True)[: 1 + sampler.has_analysis]:
                sampler.budget = Budget(20_000 if exact else 12_000)
                self.stages.append(stage if exact == ev.exact else sampler.evaluator(ev.world, exact=exact))
                self.stages[-1][0].budget = sampler.budget
        self.ev, self.environment = self.stages[-1]

    def rejects(self, left: Term, right: Term) -> bool:
        with ctx.workprec(PRECISION):
            for stage in self.stages:
                with suppress(Undefined, Unsupported):
                    if agreement(*self.pairing(left, right)(*stage)):
                        return False
        return True

    def matters(self, term: Term, name: str) -> bool:
        """Whether the term's value depends on a symbol, rather than only mentions it."""
        world = self.ev.world
        sizes = {**world.sizes, name: world.sizes[name] + 1} if name in world.sizes else world.sizes
        other = Evaluator(
            replace(world, reseeded={**world.reseeded, name: world.seed + 55_000}, sizes=sizes, cells={}),
            self.ev.budget,
            exact=self.ev.exact,
        )
        other.supports = self.ev.supports
        with ctx.workprec(PRECISION):
            try:
                return not agreement(self.ev.value(term, self.environment), other.value(term, observed(other)))
            except (Undefined, Unsupported):
                return True
