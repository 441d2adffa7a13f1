"""Fingerprints of all that decides the values of a symbol, by which worlds that agree on it share their results."""

from itertools import count

from flint import ctx

from verify.checks.evaluation.survey import CHANCE, SUPPORTS
from verify.checks.evaluation.world import STRUCTURED, TIED, World

_SERIALS = count(1)


class Signatures(dict[str, int]):
    """By the name of a symbol, of a function or of one of the nameless sources."""

    __slots__ = ("chance", "common", "world")

    def __init__(self, world: World) -> None:
        self.world = world
        self.common = hash((world.seed, world.style, world.marks, ctx.prec))
        self.chance = 0

    def __missing__(self, name: str) -> int:
        cast = self.world.cast
        if name == SUPPORTS:
            lasts = [self[last.name] for _, last in cast.supports.values()]
            found = hash((self.world.seed, *cast.supports.items(), *lasts))
        elif name == CHANCE or name in cast.random:
            found = hash((name, self.chance or self._of_chance()))
        else:
            found = self._own(name)
        self[name] = found
        return found

    def _of_chance(self) -> int:
        cast, moments = self.world.cast, self.world.setting.moments
        members = [(self._own(each), cast.arities.get(each), moments.get(each)) for each in sorted(cast.random)]
        # How a conditioner splits the outcomes depends on when it is first met, so no other world agrees.
        self.chance = hash((self.common, *members, next(_SERIALS) if cast.conditioners else 0))
        return self.chance

    def _own(self, name: str) -> int:
        world = self.world
        traits, narrowed, structure = world.setting.traits.get(name), world.narrowed.get(name), None
        if narrowed or (traits and not STRUCTURED.isdisjoint(traits)):
            is_tied = traits and not TIED.isdisjoint(traits)
            structure = world.cast.shapes.get(name), is_tied and (world.setting.ranges.get(name), *world.sizes.items())
        return hash((name, traits, narrowed, self.common, world.reseeded.get(name), world.sizes.get(name), structure))
