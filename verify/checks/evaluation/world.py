"""A small random world: a size for each dimension and a value for each symbol, all derived from one seed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from flint import arb, arb_mat, ctx

from verify.checks.evaluation.survey import Support
from verify.meaning.setting import Setting, Trait
from verify.terms import Shape, Term, bounds, rational, stretches

type Number = int | arb
type Value = int | arb | arb_mat
type Indices = tuple[int | float, ...]


class Undefined(Exception):
    """The term has no value at this point, though it may have one at another."""

    def __init__(self, culprit: Term) -> None:
        self.culprit = culprit


class Unsupported(Exception):
    """The term cannot be evaluated anywhere; the argument says why."""


class Style(StrEnum):
    GENERIC = "generic"
    SIMPLE = "small numbers, for a reader"
    WILD = "many scales, to strain an inequality"
    NEGATIVE = "negative wherever that is allowed"
    MARKED = "at and around the numbers that the step itself mentions"
    SCALED = "all very small or all very large"
    SPREAD = "with the points that stand for an endless range far apart"
    LEVEL = "the same value in every entry of a vector"


class Range(IntEnum):
    """Where a symbol is kept so that a log or a series has a value."""

    POSITIVE = 1
    SMALL = 2
    LARGE = 3


_LEVEL = Style.LEVEL
_NO_TRAITS: frozenset[Trait] = frozenset()
TIED = frozenset({Trait.SIMPLEX, Trait.CENTRED, Trait.ORTHONORMAL})
"""Each entry depends on how many there are."""
STRUCTURED = TIED | {Trait.DIAGONAL, Trait.SYMMETRIC, Trait.DEFINITE}


@lru_cache(maxsize=1 << 16)
def uniform(*key: object) -> float:
    """The same number in [0, 1) on every run and machine."""
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=5).digest()) / (1 << 40)


class Domain(NamedTuple):
    """All that decides which values a symbol takes in one world."""

    traits: frozenset[Trait]
    narrowed: Range | None
    style: Style
    seed: int
    marks: tuple[Fraction, ...]
    precision: int

    def value(self, draw: float) -> Number:
        """A value in the domain, from a uniform draw."""
        traits, narrowed = self.traits, self.narrowed
        if Trait.BINARY in traits or Trait.SIGN in traits:
            return 1 if draw < 0.5 else 0 if Trait.BINARY in traits else -1
        if Trait.INDEX in traits:
            return 1 + int(2 * draw)
        if Trait.SIZE in traits or Trait.COUNT in traits:
            first = 6 if narrowed is Range.LARGE else int(Trait.SIZE in traits or narrowed is Range.POSITIVE)
            return first + int(draw * (2 if narrowed is Range.SMALL else 4))
        is_unit = Trait.UNIT in traits or narrowed is Range.SMALL
        is_positive = narrowed or not traits.isdisjoint((Trait.POSITIVE, Trait.NONNEGATIVE, Trait.DEFINITE))
        sign = (
            -1
            if Trait.NEGATIVE in traits
            or not (is_positive or is_unit or (draw < 0.55 and self.style is not Style.NEGATIVE))
            else 1
        )
        draw = draw * 64 % 1
        if self.style is Style.SIMPLE:
            return sign * (arb(1 + int(3 * draw)) / 4 if is_unit else 1 + int(3 * draw) + 3 * (narrowed is Range.LARGE))
        if self.style is Style.WILD:
            spread = (0.05, 1.0, 3.0, 7.0)[self.seed % 4] * (2 * draw - 1)
            return sign * (1 / (1 + arb(spread).exp()) if is_unit else arb(spread).exp()).mid()
        if self.style is Style.MARKED and not is_unit:
            mark = self.marks[int(draw * len(self.marks))]
            mark = 2 * mark + Fraction(1, 7) if self.seed % 3 == 2 else mark
            if mark or not (is_positive or Trait.NEGATIVE in traits):
                return sign * arb(mark.numerator) / mark.denominator
        if self.style is Style.SCALED and not is_unit:
            return arb(sign * (0.55 + 1.6 * draw) * 64 ** (1 - 2 * (self.seed % 2)))
        if is_unit:
            return arb(sign * (0.15 + 0.65 * draw))
        return arb(sign * (3 + 3 * draw if narrowed is Range.LARGE else 0.55 + 1.6 * draw))


@lru_cache(maxsize=1 << 15)
def _drawn(domain: Domain, seed: int, name: str, key: tuple[object, ...]) -> Number:
    """The trials of a note meet the same few symbols in the same few worlds."""
    return domain.value(uniform(seed, name, key))


@lru_cache(maxsize=1 << 12)
def _block(
    domain: Domain, seed: int, name: str, places: tuple[Indices, ...]
) -> tuple[list[tuple[str, Indices]], list[Number]]:
    return [(name, place) for place in places], [_drawn(domain, seed, name, (place,)) for place in places]


class Extents(dict[Shape, tuple[range, range]]):
    """The indices of the rows and of the columns of each shape."""

    def __init__(self, sizes: Mapping[str, int]) -> None:
        self.sizes = sizes

    def __missing__(self, shape: Shape) -> tuple[range, range]:
        extent = self[shape] = self.along(shape[0]), self.along(shape[1])
        return extent

    def along(self, dimension: str) -> range:
        if dimension in self.sizes:
            return range(1, self.sizes[dimension] + 1)
        parts = [
            range(int(first), (int(last) if last.isdigit() else self.sizes.get(last, 2)) + 1)
            for first, last in stretches(dimension)
        ]
        return parts[0] if len(parts) == 1 else range(1, 1 + sum(map(len, parts)))


@dataclass(slots=True)
class Cast:
    """What all the worlds of one comparison know about its symbols."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    arities: dict[str, int] = field(default_factory=dict)
    """How many indices tell the members of each random family apart."""
    random: frozenset[str] = frozenset()
    conditioners: frozenset[str] = frozenset()
    conditions: int = 0
    """How many different things are conditioned on."""
    supports: dict[str, Support] = field(default_factory=dict)
    """The first and last value of each variable of a density that a sum runs over."""


@dataclass(slots=True)
class World:
    setting: Setting
    cast: Cast
    seed: int
    sizes: Mapping[str, int]
    style: Style = Style.GENERIC
    marks: tuple[Fraction, ...] = ()
    narrowed: Mapping[str, Range] = field(default_factory=dict)
    reseeded: Mapping[str, int] = field(default_factory=dict)
    """Symbols that take their values from another seed, to see what depends on them."""
    cells: dict[tuple[str, Indices], Number] = field(default_factory=dict)
    extents: Extents = field(init=False)
    domains: dict[str, Domain] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.extents = Extents(self.sizes)

    def cell(self, name: str, indices: Indices) -> Number:
        key = name, indices
        if (value := self.cells.get(key)) is None:
            if not indices and name in self.sizes:
                value = self.sizes[name]
            elif indices and (name in self.narrowed or not STRUCTURED.isdisjoint(self.setting.traits.get(name, ()))):
                value = self._entry(name, indices)
            else:
                value = self.drawn(name, (() if self.style is _LEVEL else indices,))
            self.cells[key] = value
        return value

    def block(self, name: str, places: tuple[Indices, ...]) -> list[Number]:
        """Many cells of one symbol. Most have no ties, and are drawn together."""
        is_tied = name in self.narrowed or not STRUCTURED.isdisjoint(self.setting.traits.get(name, ()))
        if is_tied or self.style is _LEVEL:
            return [self.cell(name, place) for place in places]
        keys, values = _block(self.domain(name), self.seed_of(name), name, places)
        return list(map(self.cells.setdefault, keys, values, strict=True))

    def domain(self, name: str) -> Domain:
        if (domain := self.domains.get(name)) is None:
            traits, narrowed = self.setting.traits.get(name, _NO_TRAITS), self.narrowed.get(name)
            domain = self.domains[name] = Domain(traits, narrowed, self.style, self.seed, self.marks, ctx.prec)
        return domain

    def drawn(self, name: str, key: tuple[object, ...]) -> Number:
        return _drawn(self.domains.get(name) or self.domain(name), self.reseeded.get(name, self.seed), name, key)

    def seed_of(self, name: str) -> int:
        return self.reseeded.get(name, self.seed)

    def draw(self, name: str, *key: object) -> float:
        return uniform(self.seed_of(name), name, key)

    def _entry(self, name: str, indices: Indices) -> Number:
        """A cell that may be tied to the others of its symbol."""
        traits = self.setting.traits.get(name, _NO_TRAITS)
        if not traits.isdisjoint((Trait.SIMPLEX, Trait.CENTRED)):
            return self._balanced(name, indices, Trait.SIMPLEX in traits)
        if len(indices) >= 2:
            row, column = indices[-2:]
            if Trait.ORTHONORMAL in traits:
                return self._orthonormal(name, indices)
            if Trait.DIAGONAL in traits and row != column:
                return 0
            if row > column and not traits.isdisjoint((Trait.SYMMETRIC, Trait.DEFINITE)):
                return self.cell(name, (*indices[:-2], column, row))
            if Trait.DEFINITE in traits or (name in self.narrowed and self.cast.shapes.get(name, ("", "1"))[1] != "1"):
                # A heavy diagonal makes the determinant and every quadratic form positive.
                draw = self.draw(name, indices)
                if self.style in (Style.WILD, Style.SCALED):
                    return self._nearly_singular(name, indices)
                if self.style is Style.SIMPLE:
                    return 3 + int(2 * draw) if row == column else int(2 * draw)
                # The powers of a small matrix die out.
                scale = 16 if self.narrowed.get(name) is Range.SMALL else 1
                return arb((2.5 + 2 * draw if row == column else 1.2 * draw - 0.6) / scale)
        return self.drawn(name, (() if self.style is _LEVEL else indices,))

    def _nearly_singular(self, name: str, indices: Indices) -> Number:
        """An entry of a small or a large multiple of u uᵀ + I/50, which is positive definite at any size."""
        first, second = (arb(4 * self.draw(name, indices[:-2], at) - 2) for at in indices[-2:])
        return (first * second + arb(indices[-2] == indices[-1]) / 50) * arb(16) ** (1 - 2 * (self.seed % 2))

    def _balanced(self, name: str, indices: Indices, is_simplex: bool) -> Number:
        first, last = self.setting.ranges.get(name) or bounds(self.cast.shapes.get(name, ("#", "1"))[0])
        members = range(int(rational(first) or 0), int(rational(last) or self.sizes.get(last.name, 2)) + 1)
        raw = {at: self.drawn(name, (indices[:-1], at)) for at in (*members, indices[-1])}
        if is_simplex:
            return arb(abs(raw[indices[-1]])) / sum(abs(raw[at]) for at in members)
        return raw[indices[-1]] - arb(sum(raw[at] for at in members)) / len(members)

    def _orthonormal(self, name: str, indices: Indices) -> Number:
        """An entry of the product of two random reflections, and half of the time a third."""
        rows = self.extents[self.cast.shapes.get(name, ("2", "2"))][0]
        u, v = ({at: arb(self.draw(name, indices[:-2], which, at) - 0.4) for at in rows} for which in "uv")

        def reflection(normal: dict[int, arb], row: int | float, column: int | float) -> arb:
            if row not in normal or column not in normal:
                raise Undefined(Term("sym", name))
            length = sum(entry * entry for entry in normal.values())
            return (row == column) - 2 * normal[int(row)] * normal[int(column)] / length

        sign = -1 if indices[-1] == rows[0] and self.draw(name, indices[:-2], "sign") < 0.5 else 1
        return sign * sum(reflection(u, indices[-2], at) * reflection(v, at, indices[-1]) for at in rows)
