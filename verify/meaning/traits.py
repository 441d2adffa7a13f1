"""What a typed claim shows of its own symbols: which are positive, and which count."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from verify.meaning.preparation import free_in
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.summaries import gathered, remembered
from verify.syntax.letters import undecorated
from verify.terms import ONE, Term, bounds, rational, sizes_in

_SIZE, _INDEX = frozenset({Trait.SIZE}), frozenset({Trait.INDEX})
_BALANCED = frozenset({Trait.SIMPLEX, Trait.CENTRED})
_POSITIVE, _DEFINITE = Trait.POSITIVE, Trait.DEFINITE
_ARITHMETIC = frozenset({"num", "add", "mul", "neg", "div", "transpose"})
"""The commonest operators that give no name a part."""

type Traits = dict[str, frozenset[Trait]]
type Limits = tuple[Term, Term]


class Roles(NamedTuple):
    """The names that play each part in a claim."""

    named: set[str]
    """Any symbol, unknown function or density."""
    positive: set[str]
    definite: set[str]
    complemented: set[str]
    """The p of log(1 - p)."""
    size: set[str]
    subscript: set[str]
    bare: set[str]
    """A scalar with no index."""
    family: set[str]
    compared: set[str]
    moving: set[str]
    """The variable of a derivative or an integral."""


def roles_in(terms: Sequence[Term]) -> Roles:
    return _sorted_roles(_roles(terms[0]) if len(terms) == 1 else frozenset().union(*map(_roles, terms)))


@lru_cache(maxsize=1024)
def _sorted_roles(pairs: frozenset[tuple[str, str]]) -> Roles:
    names: dict[str, set[str]] = {role: set() for role in Roles._fields}
    for role, name in pairs:
        names[role].add(name)
    return Roles(*names.values())


@gathered
def _roles(term: Term) -> Iterable[tuple[str, str]]:
    """Pairs of a field of `Roles` and a name."""
    sizes = [("size", size) for size in sizes_in(term.shape)] if term.shape else []
    return sizes if term.op in _ARITHMETIC else (*sizes, *_parts_played(term))


def _parts_played(term: Term) -> Iterator[tuple[str, str]]:
    op, name, args = term.op, term.name, term.args
    if op in ("sym", "call", "density"):
        yield "named", name
    if op in ("sym", "entry"):
        yield from (("subscript", each) for index in args[op == "entry" :] for each in index.free)
    if op == "sym":
        if args or not term.shape:
            yield "family" if args else "bare", name
        stem, _, label = name.partition("_")
        if undecorated(stem) in "στ" and not term.shape and len(label) < 2 and len(args) < 2:
            yield "positive", name
        elif undecorated(stem) == "Σ" and term.shape and len(set(label)) < 2:
            yield "definite", name
    elif op in ("sum", "prod"):
        yield from (("size", part.name) for limit in args[2:] for part in limit.walk() if part.op == "sym")
    elif op == "rel" and name in ("=", "!="):
        yield from (("compared", side.name) for side in args)
    elif op in ("diff", "integral"):
        yield "moving", args[1].name
    elif op in ("pow", "fn"):
        yield from _under_a_root(term)


def _factors(term: Term) -> Iterable[Term]:
    """The parts that are positive when the whole is, as a note means it."""
    if term.op in ("mul", "div", "prod") or (term.op == "fn" and term.name == "sqrt"):
        for arg in term.args[: 1 if term.op == "prod" else None] if not any(arg.shape for arg in term.args) else ():
            yield from _factors(arg)
    elif term.op == "pow":
        exponent = rational(term.args[1])
        yield from _factors(term.args[0]) if exponent is None or exponent % 2 else ()
    else:
        yield term


def _under_a_root(term: Term) -> Iterator[tuple[str, str]]:
    """What must be positive for a root, a log or the like to be real."""
    is_root = term.op == "pow" and not _is_whole(term.args[1])
    if is_root and term.shape:
        for each in term.args[0].walk():
            if each.op == "sym" and each.shape and each.shape[0] == each.shape[1]:
                yield "definite", each.name
    elif is_root or (term.op == "fn" and term.name in ("log", "sqrt", "gamma", "beta", "digamma", "factorial")):
        for factor in (factor for arg in term.args[: 1 if is_root else None] for factor in _factors(arg)):
            if factor.op in ("sym", "call"):
                yield "positive", factor.name
            elif factor.op == "add" and len(factor.args) == 2 and factor.args[0] == ONE and factor.args[1].op == "neg":
                yield "complemented", factor.args[1].args[0].name


def conventional_traits(roles: Roles) -> list[tuple[str, Trait]]:
    found = [(name, Trait.UNIT) for name in roles.complemented & roles.positive] if roles.complemented else []
    for names, trait in (roles.positive, _POSITIVE), (roles.definite, _DEFINITE):
        found += zip(names, repeat(trait))
    return found


def _is_whole(exponent: Term) -> bool:
    return all(
        part.op in ("add", "neg", "mul")
        or (part.op == "num" and part.name.isdigit())
        or (part.op == "sym" and part.name in "ijklmnNι")
        for part in exponent.walk()
    )


def mark_counters(terms: Sequence[Term], roles: Roles, traits: Traits, scope: Scope) -> dict[str, Limits]:
    """Mark the sizes and the free indices, and find what each index and each balanced family ranges over."""
    free, lexicon = free_in(terms), scope.lexicon
    sizes = roles.size | ((roles.bare & lexicon.sizes) - roles.subscript)
    indices = (roles.subscript | (roles.compared & lexicon.indices)) - roles.moving
    indices.difference_update([name for name in indices & roles.family if not lexicon.is_index(name)])
    loose = indices & free
    for name in sizes | loose:
        is_size = (name in sizes and not (name in "ijk" and name in indices)) or (
            name in lexicon.sizes and name not in lexicon.indices
        )
        traits[name] = _SIZE if is_size else _INDEX
    for name in free.intersection(lexicon.indices).difference(sizes, indices):
        # The k of k³/4 is still the index that X_k had.
        if name in "ijk" and name in scope.ranges and scope.ranges[name][0] == ONE and not traits[name]:
            traits[name] = frozenset({Trait.POSITIVE})
    balanced = {name for name, found in traits.items() if not _BALANCED.isdisjoint(found)}
    if not (loose or balanced):
        return {}
    slots = _slots(terms)
    known, ranges = free | sizes - indices, {}
    for part in [part for term in terms for part in _families(term)] if slots else ():
        for at, index in enumerate(part.args):
            if (
                index.name in loose
                and (limits := slots.get((part.name, at)))
                and limits[0].free | limits[1].free <= known
            ):
                ranges[index.name] = limits
        if part.name in balanced and (limits := slots.get((part.name, len(part.args) - 1 + bool(part.shape)))):
            first, last = limits
            if first.op == "num" and last.op in ("sym", "num") and last.name not in indices - sizes:
                ranges[part.name] = limits
    for name in balanced.difference(ranges):
        found = traits[name]
        traits[name] = found - {Trait.SIMPLEX} | {Trait.UNIT} if Trait.SIMPLEX in found else found - {Trait.CENTRED}
    return ranges


def _slots(terms: Sequence[Term]) -> dict[tuple[str, int], Limits]:
    """What each index of each symbol runs over: the side of its array, or else the first sum that it stands in."""
    slots: dict[tuple[str, int], Limits] = {}
    for term in reversed(terms):
        slots |= _summed_slots(term)
    for term in terms:
        slots |= _array_slots(term)
    return slots


@remembered
def _array_slots(term: Term) -> dict[tuple[str, int], Limits]:
    sides = enumerate(term.shape, len(term.args)) if term.op == "sym" and term.shape else ()
    slots = {(term.name, at): bounds(side) for at, side in sides if side != "1"}
    for arg in term.args:
        slots |= _array_slots(arg)
    return slots


@remembered
def _summed_slots(term: Term) -> dict[tuple[str, int], Limits]:
    slots: dict[tuple[str, int], Limits] = {}
    for arg in reversed(term.args):
        if arg.holds("sum", "prod"):
            slots |= _summed_slots(arg)
    if term.op in ("sum", "prod"):
        body, index, lower, upper = term.args
        slots |= {(part.name, part.args.index(index)): (lower, upper) for part in _families(body) if index in part.args}
    return slots


@remembered
def _families(term: Term) -> list[Term]:
    """Each use of a symbol that has indices or entries."""
    found = [term] if term.op == "sym" and (term.args or term.shape) else []
    for arg in term.args:
        found += _families(arg)
    return found
