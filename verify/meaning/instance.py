"""Gives an unfolded claim its types and its setting, ready to be evaluated or proved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from verify.meaning.kinds import Key, Kind, infer
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.operators import UNSTATED
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import Setting, Trait
from verify.meaning.shapes import ShapeError, Typer
from verify.syntax.letters import is_capital, unbold, undecorated
from verify.syntax.vocabulary import BAR, HAT
from verify.terms import ONE, ZERO, Shape, Term, bounds, node, rational, substitute, sym

_USUAL_CONSTANTS = frozenset("abcαβγλμνσθτ")
_MENTIONED = frozenset(Trait) - {Trait.INDEX, Trait.SIZE, Trait.RANDOM, Trait.ARBITRARY}


@dataclass(frozen=True)
class Variation:
    """A way to instantiate other than the usual one."""

    traits: tuple[tuple[str, Trait], ...] = ()
    layout: str = ""
    """"rows" or "columns" for derivatives; by default a gradient is a column and a Jacobian has a row for each output."""
    commuting: bool = False
    """Capitals that nothing marks as matrices are numbers."""
    constraints: tuple[Term, ...] = ()
    constants: frozenset[str] = frozenset()
    size_guess: int = 0
    """Which letter to take for the size of a matrix that has none."""


@dataclass(frozen=True)
class Instance:
    left: Term
    right: Term
    setting: Setting
    conventions: frozenset[tuple[str, Trait]]
    guessed_matrices: tuple[str, ...]
    typer: Typer

    def retyped(self, left: Term, right: Term, scope: Scope) -> tuple[Term, ...] | None:
        """Slightly changed sides, typed as these were. Raises `ShapeError`; None when they need an instance of their own."""
        relation = self.typer.again(node("rel", *_prepared(node("tuple", left, right), scope).args, name="="))
        return relation.args if relation else None

    @property
    def assumptions(self) -> list[str]:
        names = self.left.free | self.right.free
        return [
            f"{name.rstrip(STANDARD + CENTRED)} is {trait}" + (" (by convention)" if (name, trait) in self.conventions else "")
            for name in sorted(names)
            for trait in sorted(self.setting.traits.get(name, frozenset()) & _MENTIONED)
        ]


def instantiate(left: Term, right: Term, scope: Scope, variation: Variation | None = None, *, related: bool = True) -> Instance:
    """Raises `ShapeError`. With `related`, the two sides must have one shape."""
    variation = variation or Variation()
    whole = _prepared(node("tuple", left, right, *variation.constraints), scope)
    left, right, *constraints = whole.args
    terms = [node("rel" if related else "tuple", left, right, name="="), *constraints]
    guessed = {} if variation.commuting else _side_by_side(whole, scope)
    typer, result = _typed(terms, scope, guessed, variation)
    parts = [part for term in result for part in term.walk()]
    stated = {name: set(scope.traits.get(name.rstrip(STANDARD + CENTRED), ())) for name in {part.name for part in parts if part.op in ("sym", "call", "density")}}
    traits = {name: found - {Trait.RANDOM} for name, found in stated.items()}
    conventions = set()
    for name, trait in _conventions(parts):
        if traits.get(name, {trait}).isdisjoint((trait, Trait.BINARY, Trait.SIGN, Trait.UNIT, Trait.SIZE, Trait.NEGATIVE)):
            traits[name].add(trait)
            conventions.add((name, trait))
    for name, trait in variation.traits:
        traits.setdefault(name, set()).add(trait)
    ranges = _counters(result, parts, traits, scope)
    moments = {}
    for name in _random(result, parts, scope, traits) - variation.constants:
        traits[name].add(Trait.RANDOM)
        if name[-1] in STANDARD + CENTRED:
            traits[name] &= {Trait.RANDOM, Trait.INDEPENDENT, Trait.IDENTICAL}
            member = next(part for part in parts if part.op == "sym" and part.name == name)
            moments[name] = member, ZERO, ONE if name[-1] == STANDARD else None
    for name, found in traits.items():
        is_assumed = (name, Trait.INDEPENDENT) in variation.traits or scope.traits.get(name, {}).get(Trait.INDEPENDENT) == FOREVER
        if Trait.RANDOM not in found and not is_assumed:
            found -= {Trait.INDEPENDENT, Trait.IDENTICAL}
    setting = Setting({name: frozenset(found) for name, found in traits.items() if found}, ranges, moments, tuple(result[1:]))
    return Instance(result[0].args[0], result[0].args[1], setting, frozenset(conventions), tuple(name for name, _ in guessed), typer)


def _typed(terms: list[Term], scope: Scope, guessed: dict[Key, Kind], variation: Variation) -> tuple[Typer, list[Term]]:
    """Letters get reused, so what was said of them elsewhere gives way when it cannot fit. A matrix never becomes a number."""
    hints = {**guessed, **scope.hints}
    matrices = {key: kind for key, kind in {**hints, **scope.kinds}.items() if kind is Kind.MATRIX}
    ladder: list[tuple[Mapping[Key, Kind], Mapping[Key, Kind], Mapping[Key, Shape]]] = [(scope.kinds, hints, scope.shapes)]
    if scope.kinds or hints:
        ladder += [(scope.kinds, hints, {})] * bool(scope.shapes) + [({}, matrices, {})]
    for declared, hinted, shapes in ladder:
        try:
            typer = Typer(infer(terms, declared, hinted), shapes, variation.layout)
            return typer, typer.all(terms, variation.size_guess)
        except ShapeError:
            if hinted is ladder[-1][1] and shapes is ladder[-1][2]:
                raise
    raise AssertionError


def _side_by_side(whole: Term, scope: Scope) -> dict[Key, Kind]:
    """Capitals that multiply each other may be matrices, so they must not be taken to commute."""
    found: dict[Key, Kind] = {}
    for part in whole.walk() if sum(map(is_capital, whole.free)) > 1 else ():
        if part.op == "mul":
            factors = [factor.args[0] if factor.op == "pow" else factor for factor in part.args]
            capitals = {
                (each.name, len(each.args))
                for factor in factors
                for each in (factor.args if factor.op == "add" else [factor])
                if each.op == "sym" and is_capital(each.name) and not each.args
                if not (scope.lexicon.is_index(each.name) or scope.has(each.name, Trait.RANDOM) or each.name in scope.averaged)
            }
            if len(capitals) > 1:
                found.update(dict.fromkeys(capitals, Kind.MATRIX))
        elif part.op in ("expect", "variance", "covariance", "div", "fn") and any(map(is_capital, part.args[-1].free)):
            return {}
    return {key: kind for key, kind in sorted(found.items()) if key not in scope.kinds and key not in scope.hints}


def _prepared(whole: Term, scope: Scope) -> Term:
    if unstated := [name for name in whole.free if name.startswith(UNSTATED)]:
        stated = {index: limits[1] for index, limits in scope.ranges.items() if limits[1].name in whole.free}
        stated |= {part.args[1].name: part.args[3] for part in whole.walk() if part.op in ("sum", "prod") and not part.args[3].name.startswith(UNSTATED)}
        only = next(iter(stated.values())) if len(set(stated.values())) == 1 else None
        limits = {name: stated.get(name[1:]) or only or sym(UNSTATED) for name in unstated}
        whole = substitute(whole, {name: limit if limit.op != "const" and len(limit.free) < 2 else sym(UNSTATED) for name, limit in limits.items()})
    if not any(side.holds("diff") for side in whole.args):
        return whole
    return _with_hidden_arguments(whole, [part for part in whole.walk() if part.op == "diff"], scope)


def _with_hidden_arguments(whole: Term, derivatives: list[Term], scope: Scope) -> Term:
    """An undefined u in ∂u/∂x, or h_θ beside a derivative in θ, depends on that variable though it does not show."""
    variables = list(dict.fromkeys(part.args[1] for part in derivatives))
    dependent: dict[str, list[Term]] = {}
    for body, variable in (part.args for part in derivatives):
        names = [name for name in body.free if name == variable.name or not scope.lexicon.is_index(name)]
        if len(names) == 1 and unbold(names[0]) != unbold(variable.name) and not any(part.op == "call" for part in body.walk()):
            dependent.setdefault(names[0], []).append(variable)

    def changed(term: Term) -> Term:
        if term.op == "diff":
            body, variable = changed(term.args[0]), term.args[1]
            is_visible = unbold(variable.name) in map(unbold, body.free)
            is_blind = any(part.op in ("call", "opaque", "density") for part in body.walk()) or variable.name in dependent
            if (not is_visible and is_blind) or (variable.args and not body.free.isdisjoint(dependent)):
                return node("gradient" if unbold(variable.name) != variable.name and not variable.args else "opaque", body, variable, name="∂")
            return term.with_args([body, variable])
        term = term.map(changed)
        label = term.name.partition("_")[2]
        hidden = [variable for variable in variables if label and not variable.args and unbold(variable.name) in map(unbold, label)]
        if term.op == "sym" and term.name in dependent:
            hidden = [variable for variable in dict.fromkeys(dependent[term.name]) if not variable.args]
        if hidden and term.op == "density":
            return term.with_args([term.args[0], node("tuple", *term.args[1].args, *hidden)])
        return Term("call", term.name, (*term.args, *hidden)) if hidden and term.op in ("sym", "call") else term

    return changed(whole)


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


def _conventions(parts: list[Term]) -> list[tuple[str, Trait]]:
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
            found += [(each.name, Trait.DEFINITE) for each in part.args[0].walk() if each.op == "sym" and each.shape and each.shape[0] == each.shape[1]]
        elif is_root or (part.op == "fn" and part.name in ("log", "sqrt", "gamma", "beta", "digamma", "factorial")):
            for factor in (factor for arg in part.args[: 1 if is_root else None] for factor in _factors(arg)):
                if factor.op in ("sym", "call"):
                    found.append((factor.name, Trait.POSITIVE))
                elif factor.op == "add" and len(factor.args) == 2 and factor.args[0] == ONE and factor.args[1].op == "neg":
                    complements.append(factor.args[1].args[0].name)
    return [(name, Trait.UNIT) for name in complements if (name, Trait.POSITIVE) in found] + found


def _is_whole(exponent: Term) -> bool:
    return all(
        part.op in ("add", "neg", "mul") or (part.op == "num" and part.name.isdigit()) or (part.op == "sym" and part.name in "ijklmnN")
        for part in exponent.walk()
    )


def _counters(terms: Sequence[Term], parts: list[Term], traits: dict[str, set[Trait]], scope: Scope) -> dict[str, tuple[Term, Term]]:
    """Mark the sizes and the free indices, and find what each index and each balanced family ranges over."""
    free = frozenset().union(*[term.free for term in terms])
    loops = [part for part in parts if part.op in ("sum", "prod")]
    sizes = {name for loop in loops for limit in loop.args[2:] for part in limit.walk() if part.op == "sym" for name in [part.name]}
    sizes |= {size for part in parts if part.shape for side in part.shape if not (size := side.rpartition(":")[2]).isdigit()}
    indices = {name for part in parts if part.op in ("sym", "entry") for index in part.args[part.op == "entry" :] for name in index.free}
    sizes |= {part.name for part in parts if part.op == "sym" and not part.args and not part.shape and part.name in scope.lexicon.sizes and part.name not in indices}
    indices |= {side.name for part in parts if part.op == "rel" and part.name in ("=", "!=") for side in part.args if side.name in scope.lexicon.indices}
    indices -= {part.name for part in parts if part.op == "sym" and part.args and not scope.lexicon.is_index(part.name)} | {part.args[1].name for part in parts if part.op in ("diff", "integral")}
    for name in sizes | (indices & free):
        is_size = name in sizes and not (name in "ijk" and name in indices) or (name in scope.lexicon.sizes and name not in scope.lexicon.indices)
        traits[name] = {Trait.SIZE if is_size else Trait.INDEX}
    for name in free.intersection(scope.lexicon.indices).difference(sizes, indices):
        # The k of k³/4 is still the index that X_k had.
        if name in "ijk" and name in scope.ranges and scope.ranges[name][0] == ONE and not traits[name]:
            traits[name].add(Trait.POSITIVE)
    slots: dict[tuple[str, int], tuple[Term, Term]] = {}
    for part in parts:
        if part.op == "sym" and part.shape:
            slots.update({(part.name, len(part.args) + axis): bounds(side) for axis, side in enumerate(part.shape) if side != "1"})
    for loop in loops:
        for part in loop.args[0].walk():
            if part.op == "sym" and loop.args[1] in part.args:
                slots.setdefault((part.name, part.args.index(loop.args[1])), (loop.args[2], loop.args[3]))
    ranges = {}
    for part in (part for part in parts if part.op == "sym"):
        for at, index in enumerate(part.args):
            if (limits := slots.get((part.name, at))) and index.name in indices & free and all(limit.free <= free | sizes - indices for limit in limits):
                ranges[index.name] = limits
        last = len(part.args) - 1 + bool(part.shape)
        if not traits.get(part.name, set()).isdisjoint((Trait.SIMPLEX, Trait.CENTRED)):
            limits = slots.get((part.name, last))
            if limits and limits[0].op == "num" and limits[1].op in ("sym", "num") and limits[1].name not in indices - sizes:
                ranges[part.name] = limits
    for name, found in traits.items():
        if name not in ranges and Trait.SIMPLEX in found:
            found.symmetric_difference_update({Trait.SIMPLEX} | ({Trait.UNIT} - found))
        elif name not in ranges:
            found.discard(Trait.CENTRED)
    return ranges


def _random(terms: Sequence[Term], parts: list[Term], scope: Scope, traits: Mapping[str, set[Trait]]) -> set[str]:
    """A symbol under an expectation is random, which is the cautious reading, unless something shows it to be constant."""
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
    random: set[str] = set()
    for body, *given in (part.args for part in reversed(expectations)):
        names = body.free & candidates
        for name in names:
            stem = undecorated(name)
            is_usual_constant = stem in _USUAL_CONSTANTS and HAT not in name and BAR not in name
            is_declared = name[-1] in STANDARD + CENTRED or scope.has(name, Trait.RANDOM)
            if name in scope.constants and not is_declared or name.startswith("mean of "):
                continue
            if is_declared or (name in averaged and not (is_usual_constant and name in outside)) or not (is_usual_constant or name in outside):
                random.add(name)
        if names.isdisjoint(random):
            random |= {name for name in names - outside if not name.startswith("mean of ")} if not any(name[-1] in STANDARD + CENTRED for name in free) else set()
        random |= {item.name for item in given if item.op == "sym" and item.name in candidates and (item.name in averaged or is_capital(item.name)) and item.name != "D"}
    return random
