"""Gives an unfolded claim its types and its setting, ready to be evaluated or proved."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from verify.meaning.definitions import CHANCE, variable_of
from verify.meaning.kinds import MATRIX, Key, Kind, Kinds, infer
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.preparation import SAMPLE, free_in, prepared
from verify.meaning.randomness import (
    as_good_as_independent,
    independent_of_others_only,
    random_symbols,
    still_varying,
    with_dependent_members,
)
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import LABELS, STRUCTURES, Setting, Trait
from verify.meaning.shapes import ShapeError, Typer
from verify.meaning.summaries import gathered, remembered
from verify.meaning.traits import (
    Traits,
    conventional_traits,
    mark_counters,
    roles_in,
)
from verify.syntax.letters import is_capital, undecorated
from verify.terms import ONE, ZERO, Shape, Term, rational

_MENTIONED = frozenset(Trait) - {Trait.INDEX, Trait.SIZE, Trait.RANDOM, Trait.ARBITRARY}
_OVERRIDING = frozenset({Trait.BINARY, Trait.SIGN, Trait.UNIT, Trait.SIZE, Trait.NEGATIVE})
"""No convention applies to a symbol with one of these."""
_RANDOM = frozenset({Trait.RANDOM})
_OF_A_SAMPLE = frozenset({Trait.INDEPENDENT, Trait.IDENTICAL})
_NO_TRAITS: frozenset[Trait] = frozenset()


@dataclass(frozen=True)
class Variation:
    """A way to instantiate other than the usual one."""

    traits: tuple[tuple[str, Trait], ...] = ()
    layout: str = ""
    """Of derivatives: rows or columns. By default a gradient is a column, and a Jacobian has a row per output."""
    commuting: bool = False
    """Capitals that nothing marks as matrices are numbers."""
    constraints: tuple[Term, ...] = ()
    constants: frozenset[str] = frozenset()
    size_guess: int = 0
    """Which letter to take for the size of a matrix that has none."""


USUAL = Variation()


@dataclass(frozen=True)
class Instance:
    left: Term
    right: Term
    setting: Setting
    conventions: frozenset[tuple[str, Trait]]
    guessed_matrices: tuple[str, ...]
    typer: Typer

    def retyped(self, left: Term, right: Term, scope: Scope) -> tuple[Term, ...] | None:
        """Slightly changed sides, typed as these were; None if they need a new instance. Raises `ShapeError`."""
        return self.typer.again(*prepared((left, right), scope))

    def square(self, names: set[str]) -> list[str]:
        """Those of these matrices that the claim needs to be square."""
        parts = [*self.left.walk(), *self.right.walk()] if names else []
        return sorted(
            {part.name for part in parts if part.op == "sym" and part.shape and len(set(part.shape)) == 1} & names
        )

    @property
    def assumptions(self) -> list[str]:
        names = self.left.free | self.right.free
        averaged = [
            part.args[0].free for side in (self.left, self.right) for part in side.walk() if part.op == "expect"
        ]
        fixed = [
            name
            for name in sorted(names.intersection(frozenset().union(*averaged)))
            if not self.setting.has(name, Trait.RANDOM, Trait.SIZE, Trait.INDEX) and " " not in name
        ]
        return [f"{', '.join(fixed)}: not random"] * bool(fixed) + [
            f"{name.rstrip(STANDARD + CENTRED)} is {trait}"
            + (" (by convention)" if (name, trait) in self.conventions else "")
            for name in sorted(names)
            for trait in sorted(self.setting.traits.get(name, frozenset()) & _MENTIONED)
            if not (trait is Trait.INDEPENDENT and self.setting.has(name, Trait.UNCORRELATED))
        ]


def instantiate(
    left: Term, right: Term, scope: Scope, variation: Variation | None = None, *, related: bool = True
) -> Instance:
    """Raises `ShapeError`. With `related`, the two sides must have one shape."""
    variation = variation or USUAL
    sides = prepared((left, right, *variation.constraints), scope)
    terms = [Term("rel" if related else "tuple", "=", sides[:2]), *sides[2:]]
    guessed = {} if variation.commuting else _side_by_side(sides, scope)
    typer, result = _typed(terms, scope, guessed | _between_bars(sides, scope), variation)
    setting, conventions = _setting(result, scope, variation, still_varying(sides[0], sides[1], scope))
    left, right = result[0].args
    return Instance(left, right, setting, conventions, tuple([name for name, _ in guessed]), typer)


def _setting(
    terms: list[Term], scope: Scope, variation: Variation, varying: frozenset[str]
) -> tuple[Setting, frozenset[tuple[str, Trait]]]:
    """With the traits in it that only a convention gives."""
    roles = roles_in(terms)
    traits = dict.fromkeys(roles.named, _NO_TRAITS)
    for name in traits:
        if stated := scope.traits.get(name.rstrip(STANDARD + CENTRED)):
            traits[name] = frozenset(stated) - (_RANDOM | {Trait.SIMPLEX} if name in scope.disclaimed else _RANDOM)
    conventions = set()
    for name, trait in conventional_traits(roles):
        if trait not in traits[name] and _OVERRIDING.isdisjoint(traits[name]) and name not in scope.disclaimed:
            traits[name] |= {trait}
            conventions.add((name, trait))
    for name, trait in variation.traits:
        traits[name] = traits.get(name, _NO_TRAITS).difference(LABELS if trait in LABELS else ()) | {trait}
    ranges = mark_counters(terms, roles, traits, scope)
    moments = {}
    for name in (random_symbols(terms, scope, traits) | varying) - variation.constants:
        traits[name] |= _RANDOM
        if name[-1] in STANDARD + CENTRED:
            traits[name] &= _RANDOM | _OF_A_SAMPLE | {Trait.UNCORRELATED}
            member = next(part for term in terms for part in term.walk() if part.name == name and part.op == "sym")
            moments[name] = member, ZERO, ONE if name[-1] == STANDARD else None
    sampled = [name for name, found in traits.items() if not _OF_A_SAMPLE.isdisjoint(found)]
    if sampled:
        _doubt_independence(sampled, terms, traits, scope, variation)
    for name in as_good_as_independent(terms, traits, scope) if scope.uncorrelated or SAMPLE in traits else ():
        traits[name] |= {Trait.INDEPENDENT}
    for law in _product_laws(terms, scope) if scope.independent else ():
        traits[law] |= {Trait.INDEPENDENT}
    traits = {name: found for name, found in traits.items() if found}
    return Setting(traits, ranges, moments, tuple(terms[1:])), frozenset(conventions)


def _product_laws(terms: list[Term], scope: Scope) -> list[str]:
    """The densities all of whose variables were called independent of each other."""
    variables: dict[str, set[str]] = {}
    for law, name in {each for term in terms if term.holds("density") for each in _law_variables(term)}:
        variables.setdefault(law, set()).add(name)
    if not variables:
        return []
    # So many densities collapse under independence that an "if" in passing, or an old one, must not count.
    stated = {
        name
        for name, traits in scope.traits.items()
        if traits.get(Trait.INDEPENDENT, -1) >= scope.section and (name, Trait.INDEPENDENT) not in scope.cased
    }
    groups = [{name.lower() for name in group & stated} for group in scope.independent]
    return [law for law, names in variables.items() if len(names) > 1 and any(names <= group for group in groups)]


@gathered
def _law_variables(term: Term) -> Iterable[tuple[str, str]]:
    """The members of a family may depend on each other, so none of them has a name here."""
    items = [item for group in term.args for item in group.args] if term.op == "density" else []
    return [
        (term.name, "" if (item.args[0] if item.op == "rel" else item).args else variable_of(item)) for item in items
    ]


def _doubt_independence(
    names: list[str], terms: list[Term], traits: Traits, scope: Scope, variation: Variation
) -> None:
    """Unless it is assumed, it holds only of random symbols, and only among those of which it was said."""
    supposed = {name for name, trait in variation.traits if trait is Trait.INDEPENDENT}
    for name in names:
        is_assumed = name in supposed or scope.traits.get(name, {}).get(Trait.INDEPENDENT) == FOREVER
        if (Trait.RANDOM not in traits[name] or name.rstrip(STANDARD + CENTRED) in scope.set_aside) and not is_assumed:
            traits[name] -= _OF_A_SAMPLE
    for name in *independent_of_others_only(traits, scope), *with_dependent_members(terms, scope):
        if name not in supposed:
            traits[name] -= {Trait.INDEPENDENT}


def _typed(terms: list[Term], scope: Scope, guessed: dict[Key, Kind], variation: Variation) -> tuple[Typer, list[Term]]:
    readings: list[tuple[Kinds, dict[Key, Shape]]] = []
    failures: list[str] = []
    for kinds, shapes in _ladder(terms, scope, guessed):
        # What gave way may have been about other symbols, and then nothing has changed.
        reading = kinds, {key: shapes[key] for key in kinds if key in shapes}
        if reading not in readings:
            try:
                typer = Typer(*reading, variation.layout or scope.lexicon.layout)
                return typer, typer.all(terms, variation.size_guess)
            except ShapeError as error:
                readings.append(reading)
                failures.append(str(error))
    raise ShapeError(failures[readings.index(reading)])


def _ladder(terms: list[Term], scope: Scope, guessed: dict[Key, Kind]) -> Iterator[tuple[Kinds, Mapping[Key, Shape]]]:
    """Letters get reused, so what was said elsewhere gives way when it cannot fit. A matrix stays a matrix."""
    hints = guessed | scope.hints if guessed else scope.hints
    if guessed and (scope.speaks_of_matrices or any(map(_has_inverse, terms))):
        yield infer(terms, guessed | scope.kinds, hints), scope.shapes
    yield (kinds := infer(terms, scope.kinds, hints)), scope.shapes
    if scope.kinds or hints:
        yield kinds, {}
        yield infer(terms, {}, {key: kind for key, kind in (hints | scope.kinds).items() if kind is MATRIX}), {}


@remembered
def _has_inverse(term: Term) -> bool:
    """Whoever means a number divides by it."""
    is_inverse = term.op == "pow" and is_capital(term.args[0].name or "x") and rational(term.args[1]) == -1
    return is_inverse or any(map(_has_inverse, term.args))


def _side_by_side(sides: tuple[Term, ...], scope: Scope) -> dict[Key, Kind]:
    """Capitals that multiply each other may be matrices, so they must not be taken to commute."""
    if sum(map(is_capital, free_in(sides))) < 2:
        return {}
    products = [names for side in sides for names in _capital_factors(side)]
    if not products or any(map(takes_capital_for_number, sides)):
        return {}
    found: set[str] = set()
    for names in products:
        capitals = [
            name
            for name in names
            if not (scope.lexicon.is_index(name) or scope.has(name, Trait.RANDOM) or name in scope.averaged)
        ]
        found.update(capitals if len(capitals) > 1 else ())
    return {key: MATRIX for name in sorted(found) if (key := (name, 0)) not in scope.kinds and key not in scope.hints}


def _between_bars(sides: tuple[Term, ...], scope: Scope) -> dict[Key, Kind]:
    """The bars of |cΣ| are a determinant, if Σ is a covariance or has a property that only a matrix can have."""
    names = sorted({name for side in sides if side.holds("bars") for name in _barred(side)})
    return {
        key: MATRIX
        for name in names
        if undecorated(name) == "Σ" or any(scope.has(name, trait) for trait in STRUCTURES)
        if (key := (name, 0)) not in scope.kinds and key not in scope.hints
    }


@gathered
def _barred(term: Term) -> Iterable[str]:
    return filter(is_capital, term.free) if term.op == "bars" else ()


@gathered
def _capital_factors(term: Term) -> Iterable[frozenset[str]]:
    """The capitals in a product that has several."""
    if term.op != "mul":
        return ()
    factors = [factor.args[0] if factor.op == "pow" else factor for factor in term.args]
    names = {
        each.name
        for factor in factors
        for each in (factor.args if factor.op == "add" else [factor])
        if each.op == "sym" and not each.args and is_capital(each.name)
    }
    return [frozenset(names)] if len(names) > 1 else ()


@remembered
def takes_capital_for_number(term: Term) -> bool:
    if term.op in (*CHANCE, "div", "fn") and any(map(is_capital, term.args[-1].free)):
        return True
    return any(map(takes_capital_for_number, term.args))
