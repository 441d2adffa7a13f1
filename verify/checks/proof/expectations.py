"""Expectations: linearity, conditioning, independence and stated moments."""

from functools import partial
from itertools import combinations
from typing import NamedTuple

from verify.checks.proof.algebra import Algebra, remembered
from verify.checks.proof.binding import Substitution, flattened
from verify.checks.proof.factoring import cancel
from verify.checks.proof.functions import in_order, is_zero, symbol
from verify.checks.proof.polynomials import (
    ONE,
    Atom,
    Free,
    Monomial,
    Poly,
    collected,
    free_in,
    nested,
    partition,
    single,
    total,
)
from verify.checks.proof.sums import summation
from verify.meaning.setting import Trait

type Conditions = tuple[Poly, ...]


class Measure(NamedTuple):
    label: str = ""
    parameters: Free = frozenset()
    """The symbols that the label may mention."""


class _Source(NamedTuple):
    """One draw of an independent symbol. All other random symbols share the source that has no name."""

    name: str = ""
    indices: tuple[Poly, ...] = ()


def is_random(a: Algebra, value: Atom | Poly) -> bool:
    return any(isinstance(name, str) and a.has(name, Trait.RANDOM) for name in value.free)


def expect(measure: Measure, a: Algebra, body: Poly, *conditions: Poly) -> Poly:
    given = tuple(in_order(*set(conditions)))
    parts = collected(cancel(a, body), lambda atom: _varies(a, atom, measure, given))
    return total(a.mul(fixed, _expect_monomial(a, monomial, measure, given)) for monomial, fixed in parts.items())


@remembered
def _varies(a: Algebra, atom: Atom, measure: Measure, given: Conditions) -> bool:
    """Whether the atom is still random once the conditions are known."""
    if not is_random(a, atom) or atom.poly in given:
        return False
    if atom.kind == "expect":
        own = atom.args[1:]
        if atom.name == measure and own == given:
            return False
        # An expectation under another measure may have averaged over only some of the symbols.
        return bool(atom.name.label) or any(_is_event(part) or _any_varies(a, part, measure, given) for part in own)
    if atom.kind == "symbol" and a.has(atom.name, Trait.RANDOM):
        return not any(_lists_entries(condition, atom) for condition in given)
    inner = [*atom.args, *(end for variable in atom.bound for end in variable.args)]
    return bool(atom.hidden) or any(_any_varies(a, part, measure, given) for part in inner)


def _any_varies(a: Algebra, poly: Poly, measure: Measure, given: Conditions) -> bool:
    return any(_varies(a, atom, measure, given) for atom in poly.atoms)


def _is_event(condition: Poly) -> bool:
    return any(atom.kind == "event" for atom in condition.atoms)


def _lists_entries(condition: Poly, atom: Atom) -> bool:
    """Whether the condition is the whole array of which the atom is an entry."""
    whole = condition.lone
    if not (whole and whole.kind == "array" and (inner := whole.args[0].lone) and inner.kind == "symbol"):
        return False
    own = len(inner.args) - len(whole.bound)
    is_plain = {index.lone for index in inner.args[own:]} == set(whole.bound)
    return is_plain and (inner.name, len(inner.args), inner.args[:own]) == (atom.name, len(atom.args), atom.args[:own])


@remembered
def _expect_monomial(a: Algebra, monomial: Monomial, measure: Measure, given: Conditions) -> Poly:
    if not monomial:
        return ONE
    avoided = frozenset().union(*[part.free for part in given])
    variables, body = flattened(a, monomial, (), lambda atom: not any(is_random(a, v) for v in atom.bound), avoided)
    if variables:
        return summation(a, variables, expect(measure, a, body, *given))
    for atom, exponent in monomial:
        inner = atom.args[1:]
        if atom.kind == "expect" and exponent == 1 and atom.name == measure and set(given) < set(inner):
            rest = single(partition(monomial, atom.__eq__)[1])
            if not (measure.label or any(map(_is_event, inner)) or _any_varies(a, rest, measure, inner)):
                return expect(measure, a, a.mul(rest, atom.args[0]), *given)
    if given and not measure.label and _is_unaffected(a, monomial, given):
        return expect(measure, a, single(monomial))
    return _atom(a, monomial, measure, given) if measure.label or given else _factorised(a, monomial, frozenset())


def _is_unaffected(a: Algebra, monomial: Monomial, given: Conditions) -> bool:
    """Whether the monomial is made of one independent symbol, of which the conditions say nothing."""
    names = {name for name in free_in(monomial) if isinstance(name, str) and a.has(name, Trait.RANDOM)}
    return len(names) == 1 and a.has(min(names), Trait.INDEPENDENT) and all(names.isdisjoint(x.free) for x in given)


def _atom(a: Algebra, monomial: Monomial, measure: Measure, given: Conditions) -> Poly:
    # The law of a symbol, and so any expectation of it, depends on the symbols in its stated moments.
    laws = [
        a.setting.moments[name] for name in free_in(monomial) if isinstance(name, str) and name in a.setting.moments
    ]
    hidden = measure.parameters.union(*[part.free - law[0].free for law in laws for part in law[1:] if part])
    return a.atom("expect", measure, (single(monomial), *given), partial(expect, measure), hidden=hidden).poly


def _draws(a: Algebra, atom: Atom) -> list[Atom] | None:
    """The random symbols in an atom, unless they cannot be listed."""
    found = []
    for inner in nested(atom.poly, lambda outer: _varies(a, outer, Measure(), ())):
        if _varies(a, inner, Measure(), ()):
            if (
                inner.bound
                or inner.hidden
                or inner.kind == "expect"
                or (inner.kind == "symbol" and any(is_random(a, index) for index in inner.args))
            ):
                return None
            found += [inner] * (inner.kind == "symbol")
    return found


def _draw(a: Algebra, atom: Atom) -> _Source:
    return _Source(atom.name, atom.args[: a.arrays[atom.name][0]] if atom.name in a.arrays else atom.args)


def _redrawn(a: Algebra, monomial: Monomial, draws: list[Atom], indices: tuple[Poly, ...]) -> Poly:
    values = {atom: symbol(a, atom.name, *indices, *atom.args[len(indices) :]) for atom in draws}
    return Substitution(a, values, sealed="expect")(single(monomial))


def _factorised(a: Algebra, monomial: Monomial, distinct: frozenset[tuple[_Source, _Source]]) -> Poly:
    """Split the expectation over independent draws, by cases where two indices may be equal."""
    a.spend(10)
    found = [_draws(a, atom) for atom, _ in monomial]
    if None in found:
        return _atom(a, monomial, Measure(), ())
    draws = sorted({draw for each in found for draw in each or ()})
    sources = {x: _draw(a, x) if a.has(x.name, Trait.INDEPENDENT) else _Source() for x in draws}
    for first, second in combinations(dict.fromkeys(sources.values()), 2):
        if first.name != second.name or (first, second) in distinct:
            continue
        if len(first.indices) != len(second.indices):
            return _atom(a, monomial, Measure(), ())
        if same := a.mul(*[is_zero(a, i - j) for i, j in zip(first.indices, second.indices, strict=True)]):
            merged = _redrawn(a, monomial, [x for x in draws if sources[x] == second], first.indices)
            apart = _factorised(a, monomial, distinct | {(first, second)})
            return a.mul(same, expect(Measure(), a, merged) - apart) + apart
    groups: list[tuple[set[_Source], Monomial]] = []
    for pair, each in zip(monomial, found, strict=True):
        own = {sources[draw] for draw in each or ()}
        linked = [group for group in groups if own & group[0]]
        factors = tuple(sorted([pair, *(other for group in linked for other in group[1])]))
        groups = [group for group in groups if group not in linked] + [(own.union(*[g[0] for g in linked]), factors)]
    return a.mul(*[_moment(a, factors) for _, factors in groups])


def _moment(a: Algebra, monomial: Monomial) -> Poly:
    draws = sorted({draw for atom, _ in monomial for draw in _draws(a, atom) or ()})
    sources = list(dict.fromkeys(_draw(a, draw) for draw in draws))
    if len(sources) != 1:
        return _atom(a, monomial, Measure(), ())
    if all(atom.kind == "symbol" and exponent in (1, 2) for atom, exponent in monomial):
        factors = [atom for atom, exponent in monomial for _ in range(int(exponent))]
        stated = a.moment(*factors) if len(factors) <= 2 else None
        if stated is not None and not _any_varies(a, stated, Measure(), ()):
            return stated if len(factors) == 1 else stated + a.mul(*[expect(Measure(), a, x.poly) for x in factors])
    name, indices = sources[0]
    if a.has(name, Trait.IDENTICAL) and any(index != ONE for index in indices):
        return expect(Measure(), a, _redrawn(a, monomial, draws, (ONE,) * len(indices)))
    return _atom(a, monomial, Measure(), ())
