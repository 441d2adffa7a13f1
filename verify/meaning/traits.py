"""What a typed claim shows of its own symbols: which are positive, which count, and which are random."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.syntax.letters import is_capital, unbold, undecorated
from verify.syntax.vocabulary import BAR, HAT
from verify.terms import ONE, Term, bounds, rational

_USUAL_CONSTANTS = frozenset("abcαβγλμνσθτ")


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


def conventional_traits(parts: list[Term]) -> list[tuple[str, Trait]]:
    found = []
    complements = []
    for part in parts:
        if part.op == "sym":
            stem, _, label = part.name.partition("_")
            if undecorated(stem) in "στ" and not part.shape and len(label) < 2 and len(part.args) < 2:
                found.append((part.name, Trait.POSITIVE))
            elif undecorated(stem) == "Σ" and part.shape and len(set(label)) < 2:
                found.append((part.name, Trait.DEFINITE))
            continue
        is_root = part.op == "pow" and not _is_whole(part.args[1])
        if is_root and part.shape:
            found += [
                (each.name, Trait.DEFINITE)
                for each in part.args[0].walk()
                if each.op == "sym" and each.shape and each.shape[0] == each.shape[1]
            ]
        elif is_root or (part.op == "fn" and part.name in ("log", "sqrt", "gamma", "beta", "digamma", "factorial")):
            for factor in (factor for arg in part.args[: 1 if is_root else None] for factor in _factors(arg)):
                if factor.op in ("sym", "call"):
                    found.append((factor.name, Trait.POSITIVE))
                elif (
                    factor.op == "add"
                    and len(factor.args) == 2
                    and factor.args[0] == ONE
                    and factor.args[1].op == "neg"
                ):
                    complements.append(factor.args[1].args[0].name)
    return [(name, Trait.UNIT) for name in complements if (name, Trait.POSITIVE) in found] + found


def _is_whole(exponent: Term) -> bool:
    return all(
        part.op in ("add", "neg", "mul")
        or (part.op == "num" and part.name.isdigit())
        or (part.op == "sym" and part.name in "ijklmnNι")
        for part in exponent.walk()
    )


def mark_counters(
    terms: Sequence[Term], parts: list[Term], traits: dict[str, set[Trait]], scope: Scope
) -> dict[str, tuple[Term, Term]]:
    """Mark the sizes and the free indices, and find what each index and each balanced family ranges over."""
    free = frozenset().union(*[term.free for term in terms])
    loops = [part for part in parts if part.op in ("sum", "prod")]
    sizes = {
        name
        for loop in loops
        for limit in loop.args[2:]
        for part in limit.walk()
        if part.op == "sym"
        for name in [part.name]
    }
    sizes |= {
        size for part in parts if part.shape for side in part.shape if not (size := side.rpartition(":")[2]).isdigit()
    }
    indices = {
        name
        for part in parts
        if part.op in ("sym", "entry")
        for index in part.args[part.op == "entry" :]
        for name in index.free
    }
    sizes |= {
        part.name
        for part in parts
        if part.op == "sym"
        and not part.args
        and not part.shape
        and part.name in scope.lexicon.sizes
        and part.name not in indices
    }
    indices |= {
        side.name
        for part in parts
        if part.op == "rel" and part.name in ("=", "!=")
        for side in part.args
        if side.name in scope.lexicon.indices
    }
    indices -= {
        part.name for part in parts if part.op == "sym" and part.args and not scope.lexicon.is_index(part.name)
    } | {part.args[1].name for part in parts if part.op in ("diff", "integral")}
    for name in sizes | (indices & free):
        is_size = (name in sizes and not (name in "ijk" and name in indices)) or (
            name in scope.lexicon.sizes and name not in scope.lexicon.indices
        )
        traits[name] = {Trait.SIZE if is_size else Trait.INDEX}
    for name in free.intersection(scope.lexicon.indices).difference(sizes, indices):
        # The k of k³/4 is still the index that X_k had.
        if name in "ijk" and name in scope.ranges and scope.ranges[name][0] == ONE and not traits[name]:
            traits[name].add(Trait.POSITIVE)
    slots: dict[tuple[str, int], tuple[Term, Term]] = {}
    for part in parts:
        if part.op == "sym" and part.shape:
            slots.update(
                {
                    (part.name, len(part.args) + axis): bounds(side)
                    for axis, side in enumerate(part.shape)
                    if side != "1"
                }
            )
    for loop in loops:
        for part in loop.args[0].walk():
            if part.op == "sym" and loop.args[1] in part.args:
                slots.setdefault((part.name, part.args.index(loop.args[1])), (loop.args[2], loop.args[3]))
    ranges = {}
    for part in (part for part in parts if part.op == "sym"):
        for at, index in enumerate(part.args):
            if (
                (limits := slots.get((part.name, at)))
                and index.name in indices & free
                and all(limit.free <= free | sizes - indices for limit in limits)
            ):
                ranges[index.name] = limits
        last = len(part.args) - 1 + bool(part.shape)
        if not traits.get(part.name, set()).isdisjoint((Trait.SIMPLEX, Trait.CENTRED)):
            limits = slots.get((part.name, last))
            if (
                limits
                and limits[0].op == "num"
                and limits[1].op in ("sym", "num")
                and limits[1].name not in indices - sizes
            ):
                ranges[part.name] = limits
    for name, found in traits.items():
        if name not in ranges and Trait.SIMPLEX in found:
            found.symmetric_difference_update({Trait.SIMPLEX} | ({Trait.UNIT} - found))
        elif name not in ranges:
            found.discard(Trait.CENTRED)
    return ranges


def independent_of_others_only(traits: Mapping[str, set[Trait]], scope: Scope) -> list[str]:
    """The random symbols that were called independent, but not of all the rest of those in this claim."""
    stems = {
        name: name.rstrip(STANDARD + CENTRED)
        for name, found in traits.items()
        if {Trait.RANDOM, Trait.INDEPENDENT} <= found
    }
    groups = [*scope.independent, *({stem} for stem in sorted(stems.values()))]
    kept = max((set(stems.values()) & group for group in groups), key=len) if stems else set()
    return [name for name, stem in stems.items() if stem not in kept]


def _parameters(parts: list[Term], scope: Scope) -> set[str]:
    """What the note's laws and moments are given in, and the t of a generating function e^{tX}."""
    found = {name for moments in scope.moments.values() for each in moments.values() for name in map(unbold, each.free)}
    exponents = [part.args[0] for part in parts if part.op == "fn" and part.name == "exp" and part.args[0].op == "mul"]
    return found | {
        each.args[0].name for each in exponents if each.args[0].name in ("t", "s") and not each.args[0].args
    }


def _looks_random(name: str, beside: frozenset[str], parts: list[Term], scope: Scope, *, is_conditional: bool) -> bool:
    """It is random though it also stands outside the expectation: a sample, a noise, an estimator, or a plain X."""
    stem = undecorated(name)
    # The ε of P(|X| > ε) is a tolerance.
    is_noise = stem == "ε" and not any(part.op == "indicator" for part in parts)
    if scope.has(name, Trait.IDENTICAL) or is_noise or (HAT in name and not stem.isascii() and not is_conditional):
        return True
    is_scalar = not any(part.shape for part in parts if part.name == name)
    return stem in "XYZ" and name == stem and is_scalar and all(map(is_capital, beside))


def random_symbols(
    terms: Sequence[Term], parts: list[Term], scope: Scope, traits: Mapping[str, set[Trait]]
) -> set[str]:
    """The cautious reading: a symbol under an expectation is random unless something shows it to be constant."""
    expectations = [part for part in parts if part.op == "expect"]
    if not expectations:
        return set()
    outside: set[str] = set()
    stack = list(terms)
    while stack:
        part = stack.pop()
        if part.op != "expect":
            stack += part.args
            outside.update([part.name] if part.op == "sym" else [])
    free = frozenset().union(*[term.free for term in terms])
    candidates = {name for name in free if traits.get(name, set()).isdisjoint((Trait.SIZE, Trait.INDEX))}
    averaged = set(map(unbold, scope.averaged))
    settled = _parameters(parts, scope) - averaged
    random: set[str] = set()
    for body, *given in (part.args for part in reversed(expectations)):
        names = body.free & candidates
        for name in names:
            stem = undecorated(name)
            is_usual_constant = stem in _USUAL_CONSTANTS and HAT not in name and BAR not in name
            is_sample_mean = name.endswith(BAR) and scope.has(name[:-1], Trait.INDEPENDENT)
            is_declared = name[-1] in STANDARD + CENTRED or scope.has(name, Trait.RANDOM) or is_sample_mean
            if ((name in scope.constants or name in settled) and not is_declared) or name.startswith("mean of "):
                continue
            if (
                is_declared
                or _looks_random(name, names, parts, scope, is_conditional=bool(given))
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
    return random
