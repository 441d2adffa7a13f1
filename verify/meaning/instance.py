"""Gives an unfolded claim its types and its setting, ready to be evaluated or proved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from verify.meaning.definitions import CHANCE
from verify.meaning.kinds import Key, Kind, infer
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.operators import UNSTATED
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import Setting, Trait
from verify.meaning.shapes import ShapeError, Typer
from verify.meaning.traits import conventional_traits, independent_of_others_only, mark_counters, random_symbols
from verify.syntax.letters import is_capital, unbold
from verify.terms import ONE, ZERO, Shape, Term, node, rational, substitute, sym

_MENTIONED = frozenset(Trait) - {Trait.INDEX, Trait.SIZE, Trait.RANDOM, Trait.ARBITRARY}
_LABELS = {Trait.BINARY, Trait.SIGN}
_OVERRIDING = Trait.BINARY, Trait.SIGN, Trait.UNIT, Trait.SIZE, Trait.NEGATIVE
"""No convention applies to a symbol with one of these."""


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
        relation = self.typer.again(node("rel", *_prepared(node("tuple", left, right), scope).args, name="="))
        return relation.args if relation else None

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
        ]


def instantiate(
    left: Term, right: Term, scope: Scope, variation: Variation | None = None, *, related: bool = True
) -> Instance:
    """Raises `ShapeError`. With `related`, the two sides must have one shape."""
    variation = variation or Variation()
    whole = _prepared(node("tuple", left, right, *variation.constraints), scope)
    left, right, *constraints = whole.args
    terms = [node("rel" if related else "tuple", left, right, name="="), *constraints]
    guessed = {} if variation.commuting else _side_by_side(whole, scope)
    typer, result = _typed(terms, scope, guessed, variation)
    parts = [part for term in result for part in term.walk()]
    stated = {
        name: set(scope.traits.get(name.rstrip(STANDARD + CENTRED), ()))
        for name in {part.name for part in parts if part.op in ("sym", "call", "density")}
    }
    traits = {name: found - {Trait.RANDOM} for name, found in stated.items()}
    conventions = set()
    for name, trait in conventional_traits(parts):
        if traits.get(name, {trait}).isdisjoint((trait, *_OVERRIDING)) and name not in scope.disclaimed:
            traits[name].add(trait)
            conventions.add((name, trait))
    for name, trait in variation.traits:
        traits[name] = traits.get(name, set()) - (_LABELS if trait in _LABELS else set()) | {trait}
    ranges = mark_counters(result, parts, traits, scope)
    moments = {}
    for name in random_symbols(result, parts, scope, traits) - variation.constants:
        traits[name].add(Trait.RANDOM)
        if name[-1] in STANDARD + CENTRED:
            traits[name] &= {Trait.RANDOM, Trait.INDEPENDENT, Trait.IDENTICAL}
            member = next(part for part in parts if part.op == "sym" and part.name == name)
            moments[name] = member, ZERO, ONE if name[-1] == STANDARD else None
    for name, found in traits.items():
        is_assumed = (name, Trait.INDEPENDENT) in variation.traits or scope.traits.get(name, {}).get(
            Trait.INDEPENDENT
        ) == FOREVER
        if Trait.RANDOM not in found and not is_assumed:
            found -= {Trait.INDEPENDENT, Trait.IDENTICAL}
    for name in independent_of_others_only(traits, scope):
        if (name, Trait.INDEPENDENT) not in variation.traits:
            traits[name].discard(Trait.INDEPENDENT)
    setting = Setting(
        {name: frozenset(found) for name, found in traits.items() if found}, ranges, moments, tuple(result[1:])
    )
    return Instance(
        result[0].args[0], result[0].args[1], setting, frozenset(conventions), tuple(name for name, _ in guessed), typer
    )


def _typed(terms: list[Term], scope: Scope, guessed: dict[Key, Kind], variation: Variation) -> tuple[Typer, list[Term]]:
    """Letters get reused, so what was said elsewhere gives way when it cannot fit. A matrix stays a matrix."""
    hints = {**guessed, **scope.hints}
    matrices = {key: kind for key, kind in {**hints, **scope.kinds}.items() if kind is Kind.MATRIX}
    ladder: list[tuple[Mapping[Key, Kind], Mapping[Key, Kind], Mapping[Key, Shape]]] = [
        (scope.kinds, hints, scope.shapes)
    ]
    if scope.kinds or hints:
        ladder += [(scope.kinds, hints, {})] * bool(scope.shapes) + [({}, matrices, {})]
    if any(map(_is_inverse, (part for term in terms for part in term.walk())) if guessed else ()):
        ladder.insert(0, ({**guessed, **scope.kinds}, hints, scope.shapes))
    for declared, hinted, shapes in ladder:
        try:
            typer = Typer(infer(terms, declared, hinted), shapes, variation.layout or scope.lexicon.layout)
            return typer, typer.all(terms, variation.size_guess)
        except ShapeError:
            if declared is ladder[-1][0] and shapes is ladder[-1][2]:
                raise
    raise AssertionError


def _is_inverse(term: Term) -> bool:
    """Whoever means a number divides by it."""
    return term.op == "pow" and is_capital(term.args[0].name or "x") and rational(term.args[1]) == -1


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
                if not (
                    scope.lexicon.is_index(each.name)
                    or scope.has(each.name, Trait.RANDOM)
                    or each.name in scope.averaged
                )
            }
            if len(capitals) > 1:
                found.update(dict.fromkeys(capitals, Kind.MATRIX))
        elif part.op in ("expect", "variance", "covariance", "div", "fn") and any(map(is_capital, part.args[-1].free)):
            return {}
    return {key: kind for key, kind in sorted(found.items()) if key not in scope.kinds and key not in scope.hints}


def _prepared(whole: Term, scope: Scope) -> Term:
    if unstated := [name for name in whole.free if name.startswith(UNSTATED)]:
        stated = {index: limits[1] for index, limits in scope.ranges.items() if limits[1].name in whole.free}
        stated |= {
            part.args[1].name: part.args[3]
            for part in whole.walk()
            if part.op in ("sum", "prod") and not part.args[3].name.startswith(UNSTATED)
        }
        only = next(iter(stated.values())) if len(set(stated.values())) == 1 else None
        limits = {name: stated.get(name[1:]) or only or sym(UNSTATED) for name in unstated}
        whole = substitute(
            whole,
            {
                name: limit if limit.op != "const" and len(limit.free) < 2 else sym(UNSTATED)
                for name, limit in limits.items()
            },
        )
    if any(_is_random(name, scope) for name in whole.free if name.rstrip(STANDARD + CENTRED) in scope.lexicon.sizes):
        whole = _without_random_limits(whole, scope)
    if not any(side.holds("diff") for side in whole.args):
        return whole
    return _with_hidden_arguments(whole, [part for part in whole.walk() if part.op == "diff"], scope)


def _is_random(name: str, scope: Scope) -> bool:
    return scope.has(name.rstrip(STANDARD + CENTRED), Trait.RANDOM)


def _without_random_limits(term: Term, scope: Scope) -> Term:
    """A size is the same at every outcome, so a sum of a random number of terms is beyond us."""
    if term.op in ("sum", "prod") and any(_is_random(name, scope) for name in term.args[3].free):
        return node("opaque", substitute(term.args[0], {term.args[1].name: ONE}), *term.args[2:], name=term.op)
    return term.map(lambda arg: _without_random_limits(arg, scope))


def _with_hidden_arguments(whole: Term, derivatives: list[Term], scope: Scope) -> Term:
    """An undefined u in ∂u/∂x, or h_θ beside a derivative in θ, depends on that variable though it does not show."""
    variables = list(dict.fromkeys(part.args[1] for part in derivatives))
    dependent: dict[str, list[Term]] = {}
    for body, variable in (part.args for part in derivatives):
        names = [name for name in body.free if name == variable.name or not scope.lexicon.is_index(name)]
        if (
            len(names) == 1
            and unbold(names[0]) != unbold(variable.name)
            and not any(part.op == "call" for part in body.walk())
        ):
            dependent.setdefault(names[0], []).append(variable)
        for name in sorted(body.free & scope.dependent.keys()):
            if variable in scope.dependent[name]:
                dependent.setdefault(name, []).append(variable)

    def changed(term: Term) -> Term:
        if term.op == "diff":
            body, variable = changed(term.args[0]), term.args[1]
            is_visible = unbold(variable.name) in map(unbold, body.free)
            is_blind = (
                any(part.op in ("call", "opaque", "density") for part in body.walk()) or variable.name in dependent
            )
            # The law of E_θ moves with θ, in a way that we are not told.
            moves_a_law = any(
                part.op in CHANCE and unbold(variable.name) in map(unbold, part.name) for part in body.walk()
            )
            if moves_a_law or (not is_visible and is_blind) or (variable.args and not body.free.isdisjoint(dependent)):
                return node(
                    "gradient" if unbold(variable.name) != variable.name and not variable.args else "opaque",
                    body,
                    variable,
                    name="∂",
                )
            return term.with_args([body, variable])
        term = term.map(changed)
        is_matrix = term.op == "sym" and is_capital(term.name) and scope.is_array(term)
        label = "" if is_matrix else term.name.partition("_")[2]
        hidden = [
            variable
            for variable in variables
            if label and not variable.args and unbold(variable.name) in map(unbold, label)
        ]
        if term.op == "sym" and term.name in dependent:
            hidden = [variable for variable in dict.fromkeys(dependent[term.name]) if not variable.args]
        if hidden and term.op == "density":
            return term.with_args([term.args[0], node("tuple", *term.args[1].args, *hidden)])
        return Term("call", term.name, (*term.args, *hidden)) if hidden and term.op in ("sym", "call") else term

    return changed(whole)
