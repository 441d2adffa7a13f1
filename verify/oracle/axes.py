"""Works out from a rule's structure, never from its letters, which axes run over features and which over samples."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from verify.oracle.compiler import Key, key_of, long_sides, unsupported
from verify.terms import ZERO, Term, bounds, rational

FEATURES, SAMPLES = "features", "samples"
_LENGTHS = {FEATURES: 3, SAMPLES: 60}


@dataclass(frozen=True)
class Axes:
    signatures: Mapping[Key, tuple[str, ...]]
    """The kind of each axis of each symbol, apart from sizes and indices."""
    indices: Mapping[str, str]
    """The kind of each free index."""
    lengths: Mapping[str, int]
    origins: Mapping[str, int]
    """Both by kind."""
    sizes: Mapping[str, int]
    """The value of each size symbol."""
    sides: Mapping[str, int]
    """The length of each side of a shape."""

    def having(self, *kinds: str) -> list[Key]:
        return [key for key, signature in self.signatures.items() if signature == kinds]


class _Survey:
    """Joins the axes that one index runs over, or that one size measures."""

    def __init__(self) -> None:
        self.groups = DisjointSet()
        self.keys: dict[Key, None] = {}
        self.free_indices: dict[str, None] = {}
        self.sides: dict[str, None] = {}
        self.ranges: list[tuple[Hashable, Term, Term | None]] = []

    def join(self, *members: Hashable) -> None:
        for member in members:
            self.groups.add(member)
            self.groups.merge(members[0], member)

    def extent(self, first: Term, last: Term) -> Hashable:
        member = ("size", *sorted(last.free)) if last.free else ("size", last)
        self.join(member)
        self.ranges.append((member, first, last))
        return member

    def visit(self, term: Term, bound: Mapping[str, Hashable]) -> None:
        sides = [self.extent(*bounds(side)) for side in long_sides(term)]
        self.sides.update(dict.fromkeys(long_sides(term)))
        if term.op in ("sum", "prod"):
            self.visit(term.args[0], {**bound, term.args[1].name: self.extent(*term.args[2:])})
        elif term.op == "sym" and term.name not in bound:
            self.symbol(term, sides, bound)
        elif term.op == "entry":
            self.visit(term.args[0], bound)
            for index, side in zip(term.args[1:], long_sides(term.args[0]), strict=False):
                self.index(index, self.extent(*bounds(side)), bound)
        else:
            for arg in term.args:
                self.visit(arg, bound)

    def symbol(self, term: Term, sides: list[Hashable], bound: Mapping[str, Hashable]) -> None:
        key = key_of(term)
        self.keys[key] = None
        for axis, index in enumerate(term.args):
            self.index(index, (key, axis), bound)
        for axis, side in enumerate(sides, len(term.args)):
            self.join((key, axis), side)

    def index(self, index: Term, axis: Hashable, bound: Mapping[str, Hashable]) -> None:
        self.join(axis, *[bound.get(name, ("index", name)) for name in index.free])
        self.free_indices.update(dict.fromkeys(sorted(index.free.difference(bound))))
        if index == ZERO:
            self.ranges.append((axis, ZERO, None))


def find_axes(terms: Iterable[Term], parameter: Key) -> Axes:
    """What is tied to the parameter's axis runs over features, and everything else over samples."""
    if parameter[1] > 1:
        raise unsupported("a matrix of parameters")
    survey = _Survey()
    for term in terms:
        survey.visit(term, {})

    def kind(member: Hashable) -> str:
        return FEATURES if parameter[1] and survey.groups.connected(member, (parameter, 0)) else SAMPLES

    origins, lengths = dict.fromkeys(_LENGTHS, 1), dict(_LENGTHS)
    origins |= {kind(member): 0 for member, first, _ in survey.ranges if first == ZERO}
    sizes: dict[str, int] = {}
    limits = [(kind(member), last) for member, _, last in survey.ranges if last is not None]
    lengths |= {axis: int(rational(last) or 0) + 1 - origins[axis] for axis, last in limits if not last.free}
    for axis, last in limits:
        sizes |= {name: lengths[axis] + origins[axis] - 1 - _offset(last) for name in last.free}
    if not all(1 <= length <= 1000 for length in lengths.values()):
        raise unsupported("a sum that is empty or has more than 1000 terms")
    return Axes(
        signatures={
            key: tuple(kind((key, axis)) for axis in range(key[1]))
            for key in survey.keys
            if key[1] or (key[0] not in sizes and key[0] not in survey.free_indices)
        },
        indices={name: kind(("index", name)) for name in survey.free_indices},
        lengths=lengths,
        origins=origins,
        sizes=sizes,
        sides={side: lengths[kind(survey.extent(*bounds(side)))] for side in survey.sides},
    )


def _offset(last: Term) -> int:
    """The c of a limit n + c."""
    parts = last.args if last.op == "add" else (last,)
    if [part.op for part in parts if part.free] != ["sym"]:
        raise unsupported("a sum whose limit is not a size")
    return int(sum(rational(part) or 0 for part in parts))
