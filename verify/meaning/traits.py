"""What a typed claim shows of its own symbols: which are positive, which count, and which are random."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from verify.meaning.definitions import CHANCE
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.preparation import free_in
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.summaries import gathered, remembered
from verify.syntax.letters import is_capital, unbold, undecorated
from verify.syntax.vocabulary import BAR, HAT
from verify.terms import ONE, Term, bounds, rational, sizes_in, sym

_USUAL_CONSTANTS = frozenset("abcαβγλμνσθτ")
_SIZE, _INDEX = frozenset({Trait.SIZE}), frozenset({Trait.INDEX})
_BALANCED = frozenset({Trait.SIMPLEX, Trait.CENTRED})
_POSITIVE, _DEFINITE = Trait.POSITIVE, Trait.DEFINITE
_ARITHMETIC = frozenset({"num", "add", "mul", "neg", "div", "transpose"})
"""The commonest operators that give no name a part."""
_FREE_OF_OTHERS = frozenset({Trait.RANDOM, Trait.INDEPENDENT})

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


def independent_of_others_only(traits: Traits, scope: Scope) -> list[str]:
    """The random symbols that were called independent, but not of all the rest of those in this claim."""
    stems = {name: name.rstrip(STANDARD + CENTRED) for name, found in traits.items() if found >= _FREE_OF_OTHERS}
    if not stems:
        return []
    groups = [*scope.independent, *({stem} for stem in sorted(stems.values()))]
    kept = max((set(stems.values()) & group for group in groups), key=len)
    return [name for name, stem in stems.items() if stem not in kept]


def _parameters(terms: Sequence[Term], scope: Scope) -> set[str]:
    """What the note's laws and moments are given in, and the t of a generating function e^{tX}."""
    found = {name for moments in scope.moments.values() for each in moments.values() for name in map(unbold, each.free)}
    return found.union(*[_generating(term) for term in terms if term.holds("fn")])


@gathered
def _generating(term: Term) -> tuple[str, ...]:
    if term.op != "fn" or term.name != "exp" or term.args[0].op != "mul":
        return ()
    first = term.args[0].args[0]
    return (first.name,) if first.name in ("t", "s") and not first.args else ()


@remembered
def _expectations(term: Term) -> list[Term]:
    inner = [each for arg in term.args if arg.holds("expect") for each in _expectations(arg)]
    return [term, *inner] if term.op == "expect" else inner


@remembered
def _outside(term: Term) -> frozenset[str]:
    """The symbols that stand outside every expectation."""
    if term.op == "expect":
        return frozenset()
    return frozenset([term.name] if term.op == "sym" else []).union(*map(_outside, term.args))


@gathered
def _arrays(term: Term) -> tuple[str, ...]:
    return (term.name,) if term.shape else ()


@gathered
def _subjects(term: Term) -> Iterable[tuple[str, str]]:
    """The q and the z of q(z | x), which E_q averages over."""
    return [(term.name, item.name) for item in term.args[0].args] if term.op == "density" else ()


def _looks_random(
    name: str, beside: frozenset[str], terms: Sequence[Term], scope: Scope, *, is_conditional: bool
) -> bool:
    """It is random though it also stands outside the expectation: a sample, a noise, an estimator, or a plain X."""
    stem = undecorated(name)
    # The ε of P(|X| > ε) is a tolerance.
    is_noise = stem == "ε" and not any(term.holds("indicator") for term in terms)
    if scope.has(name, Trait.IDENTICAL) or is_noise or (HAT in name and not stem.isascii() and not is_conditional):
        return True
    is_plain = stem in "XYZ" and name == stem and all(map(is_capital, beside))
    return is_plain and not any(name in _arrays(term) for term in terms)


def still_varying(left: Term, right: Term, scope: Scope) -> frozenset[str]:
    """The untyped sides both hold Var[θ], so the author does not take it for 0."""
    if not (left.holds("variance") and right.holds("variance")):
        return frozenset()
    return frozenset(map(unbold, _with_variance(left) & _with_variance(right) & left.free)) - scope.constants


@gathered
def _with_variance(term: Term) -> tuple[str, ...]:
    return (term.args[0].name,) if term.op == "variance" and term.args[0].op == "sym" else ()


def random_symbols(terms: Sequence[Term], scope: Scope, traits: Traits) -> set[str]:
    """The cautious reading: a symbol under an expectation is random unless something shows it to be constant."""
    expectations = [each for term in terms if term.holds("expect") for each in _expectations(term)]
    if not expectations:
        return set()
    outside = frozenset().union(*map(_outside, terms))
    free = free_in(terms)
    counters = _SIZE | _INDEX
    candidates = {name for name in free if counters.isdisjoint(traits.get(name, ()))}
    averaged = set(map(unbold, scope.averaged))
    settled = _parameters(terms, scope) - averaged
    random: set[str] = set()
    for expectation in dict.fromkeys(reversed(expectations)):
        body, *given = expectation.args
        names = body.free & candidates
        for name in names:
            stem = undecorated(name)
            is_usual_constant = stem in _USUAL_CONSTANTS and HAT not in name and BAR not in name
            is_sample_mean = name.endswith(BAR) and scope.has(name[:-1], Trait.INDEPENDENT)
            is_declared = name[-1] in STANDARD + CENTRED or scope.has(name, Trait.RANDOM) or is_sample_mean
            if ((name in scope.constants or name in settled) and not is_declared) or name.startswith("mean of "):
                continue
            # The x of E_x is what is averaged over, unless it is a parameter, a law or a time.
            is_averaged_over = (
                name == expectation.name and name.isascii() and name not in "pqPQt" and not is_usual_constant
            )
            if (
                is_declared
                or any((expectation.name, name) in _subjects(term) for term in terms)
                or is_averaged_over
                or _looks_random(name, names, terms, scope, is_conditional=bool(given))
                or (name in averaged and not (is_usual_constant and name in outside))
                or not (is_usual_constant or name in outside)
            ):
                random.add(name)
        if names.isdisjoint(random):
            random |= (
                {name for name in names - outside if not name.startswith("mean of ")}
                if not any(name[-1] in STANDARD + CENTRED for name in free)
                else set()
            )
        random |= {
            item.name
            for item in given
            if item.op == "sym"
            and item.name in candidates
            and (item.name in averaged or is_capital(item.name))
            and item.name != "D"
        }
    varying = {name.rstrip(STANDARD + CENTRED) for name in random}
    varying.update(name for term in terms for each in expectations for law, name in _subjects(term) if law == each.name)
    inside = candidates.intersection(free_in(each.args[0] for each in expectations))
    return random | {name for name in inside - random if _is_made_of_chance(name, varying, scope)}


def _is_made_of_chance(name: str, varying: set[str], scope: Scope) -> bool:
    """With u = X², u is as random as X. Data stay fixed, though, while something else is averaged over."""
    forms = [each for each in scope.forms(sym(name)) if each.head.op == "sym" and not each.under_chance]
    if not forms or forms[0].section != scope.section or forms[0].value.holds(*CHANCE):
        return False
    sources = set(map(unbold, forms[0].value.free))
    return not sources.isdisjoint(varying) if varying else any(scope.has(each, Trait.RANDOM) for each in sources)
