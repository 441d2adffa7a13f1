"""Equations as rewrite rules: the note's constraints, what traits say about sums, and A·A⁻¹ = I.

A rule replaces the heaviest term of its equation wherever that term occurs, also as a part of a larger sum.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from itertools import product as combinations
from typing import NamedTuple

from verify.checks.proof.algebra import Algebra, Undecided, remembered
from verify.checks.proof.binding import Substitution, Variables, flattened, is_within, mapped
from verify.checks.proof.factoring import numerator
from verify.checks.proof.laws import has_laws, laws_of
from verify.checks.proof.polynomials import (
    Atom,
    Exponent,
    Monomial,
    Poly,
    free_in,
    nested,
    partition,
    raised,
    single,
    times,
    total,
)
from verify.checks.proof.powers import power
from verify.checks.proof.signs import NEGATIVE, NIL, atom_sign
from verify.checks.proof.sums import summation
from verify.meaning.setting import Trait

type Match = dict[Atom, Poly]
_MOST_REWRITES = 8
_INDEXED = ("symbol", "inverse", "matrix power", "call")


class Rewrite(NamedTuple):
    """For all values of the parameters, the sum of the pattern over the bound variables is the result."""

    parameters: Variables
    bound: Variables
    pattern: Monomial
    result: Poly

    @property
    def names(self) -> frozenset[str]:
        return frozenset(name for name in free_in(self.pattern) if isinstance(name, str))


def oriented(a: Algebra, zero: Poly, parameters: Variables) -> Iterator[Rewrite]:
    """Rules for zero = 0: it solved for each symbol that it can be, and then for its heaviest terms."""
    zero = numerator(a, zero)
    for lead, atom, exponent in islice(_solvable(a, zero), 2):
        if all(parameter in atom.free for parameter in parameters if parameter in zero.free):
            value = _isolated(a, zero, lead, ((atom, exponent),))
            yield Rewrite(parameters, (), ((atom, 1),), power(a, value, 1 / Fraction(exponent)))
    yield from _by_weight(a, zero, parameters)


def _by_weight(a: Algebra, zero: Poly, parameters: Variables) -> Iterator[Rewrite]:
    cores = {monomial: _core(a, monomial) for monomial in zero if monomial}
    weights = {lead: (sum(_weight(a, x) * max(e, -e) for x, e in core), core) for lead, core in cores.items()}
    for lead in sorted(cores, key=weights.__getitem__, reverse=True)[:2]:
        core = lead if list(cores.values()).count(cores[lead]) > 1 else cores[lead]
        bound, pattern = flattened(a, core, (), avoided=zero.free.union(parameters))
        if len(pattern) == 1 and all(p in pattern.free for p in parameters if p in zero.free):
            ((factors, scale),) = pattern.items()
            yield Rewrite(parameters, bound, factors, _isolated(a, zero, lead, core).quo_ground(scale))


def _isolated(a: Algebra, zero: Poly, lead: Monomial, core: Monomial) -> Poly:
    scale = single(times(core, raised(lead, -1)), -1 / zero[lead])
    return a.mul(zero - single(lead, zero[lead]), scale)


def _core(a: Algebra, monomial: Monomial) -> Monomial:
    """Without the plain factors that can be divided by."""
    plain, core = partition(monomial, lambda atom: _is_scale(a, atom))
    return core or plain


def _is_scale(a: Algebra, atom: Atom) -> bool:
    return not atom.args and atom.kind != "variable" and not atom_sign(a, atom) & NIL


@remembered
def _weight(a: Algebra, atom: Atom) -> int:
    return 1 + len(atom.bound) + sum(_weight(a, inner) for arg in atom.args for inner in arg.atoms)


def _solvable(a: Algebra, zero: Poly) -> Iterator[tuple[Monomial, Atom, Exponent]]:
    for lead in sorted(zero, key=len):
        for atom, exponent in lead:
            if atom.kind not in ("symbol", "call", "expect", "joint") or a.has(str(atom.name), Trait.SIZE, Trait.INDEX):
                continue
            others = partition(lead, atom.__eq__)[1]
            elsewhere = nested(zero - single(lead, zero[lead]) + single(others))
            is_alone = not any(
                x is atom or (x.kind == atom.kind == "symbol" and x.name == atom.name and not _is_fixed(x, atom))
                for x in elsewhere
            )
            is_invertible = exponent in (1, -1) or not atom_sign(a, atom) & NEGATIVE
            if is_alone and is_invertible and not any(atom_sign(a, x) & NIL and e > 0 for x, e in others):
                yield lead, atom, exponent


def _is_fixed(*atoms: Atom) -> bool:
    return not any(isinstance(name, Atom) for atom in atoms for name in atom.free)


@remembered
def _implied(a: Algebra, parameters: Variables, zero: Poly) -> Rewrite | None:
    return next(_by_weight(a, zero, parameters), None)


def _candidates(a: Algebra, stated: Sequence[Rewrite], factors: Monomial) -> Iterator[Rewrite]:
    """The stated rules, then those that come with the factors. Each of the latter is made only when it is reached."""
    yield from stated
    seen = set()
    for atom, _ in factors:
        for law in laws_of(a, atom, factors) if has_laws(a, atom) else ():
            if law not in seen and (rule := _implied(a, *law)):
                seen.add(law)
                yield rule


def rewritten(rules: Sequence[Rewrite], a: Algebra, poly: Poly) -> Poly:
    """With the rules applied until none applies, though not inside arguments."""
    rules = tuple(rules)
    for _ in range(_MOST_REWRITES):
        before = poly
        # A sum or symbol that has a negative or fractional power is rewritten by itself.
        alone = [atom for monomial in poly for atom, e in monomial if e < 0 or e.denominator != 1]
        if alone:
            poly = mapped(a, poly, {atom: _rewrite(a, ((atom, 1),), rules) for atom in dict.fromkeys(alone)}.get)
        terms = {monomial: _rewrite(a, monomial, rules) for monomial in poly}
        if any(term is not None for term in terms.values()):
            poly = total(single(m, poly[m]) if new is None else new * poly[m] for m, new in terms.items())
        if poly == before:
            break
    return poly


@remembered
def _rewrite(a: Algebra, monomial: Monomial, stated: tuple[Rewrite, ...]) -> Poly | None:
    rules = [rule for rule in stated if rule.names <= free_in(monomial)]
    if not rules and not any(
        has_laws(a, x) for atom, _ in monomial for x in (atom.args[0].atoms if atom.kind == "sum" else [atom])
    ):
        return None
    variables, body = flattened(a, monomial, ())
    if len(body) != 1:
        return None
    ((factors, scale),) = body.items()
    for rule in _candidates(a, rules, factors):
        if len(rule.bound) > len(variables):
            continue
        for match, rest in _matches(a, rule, rule.pattern, factors, {}):
            if (summed := _summed(a, rule, match, rest, variables)) is not None:
                result = Substitution(a, {p: match[p] for p in rule.parameters if p in match})(rule.result)
                return summation(a, tuple(v for v in variables if v not in summed), a.mul(single(rest, scale), result))
    return None


def _summed(a: Algebra, rule: Rewrite, match: Match, rest: Monomial, variables: Variables) -> list[Atom] | None:
    """The variables that the rule sums out, if nothing else uses them."""
    summed = [image for v in rule.bound if v in match and (image := match[v].lone) in variables and image is not None]
    if len(set(summed)) < len(rule.bound):
        return None
    if any((old.name[1], old.args) != (new.name[1], new.args) for old, new in zip(rule.bound, summed, strict=True)):
        return None
    chosen = {p: match[p] for p in rule.parameters if p in match}
    if not all(is_within(a, value, p.args) for p, value in chosen.items()):
        return None
    fixed = (free_in(rule.pattern) | rule.result.free).difference(rule.bound, rule.parameters)
    return summed if fixed.union(free_in(rest), *[value.free for value in chosen.values()]).isdisjoint(summed) else None


def _matches(
    a: Algebra, rule: Rewrite, pattern: Monomial, factors: Monomial, match: Match
) -> Iterator[tuple[Match, Monomial]]:
    """Each way to find the pattern among the factors, with the factors that are left."""
    if not pattern:
        yield match, factors
        return
    wanted, needed = pattern[0]
    for atom, exponent in factors:
        if atom.name != wanted.name or atom.kind != wanted.kind or len(atom.args) != len(wanted.args):
            continue
        if exponent / needed >= 1:
            for longer in _unified(a, rule, wanted, atom, match):
                yield from _matches(a, rule, pattern[1:], times(factors, ((atom, -needed),)), longer)


def _unified(a: Algebra, rule: Rewrite, wanted: Atom, atom: Atom, match: Match) -> Iterable[Match]:
    """Each way to fill in more holes so that the wanted atom becomes this one."""
    holes = [v for v in (*rule.bound, *rule.parameters) if v in wanted.free]
    a.spend(1)
    if atom.kind not in _INDEXED or not all(arg.lone in holes or arg.free.isdisjoint(holes) for arg in wanted.args):
        return _guessed(a, holes, wanted, atom, match)
    orders = [atom.args]
    if atom.symmetric and atom.args[-1] != atom.args[-2]:
        orders.append((*atom.args[:-2], atom.args[-1], atom.args[-2]))
    return [longer for args in orders if (longer := _aligned(holes, wanted.args, args, match)) is not None]


def _aligned(holes: list[Atom], wanted: tuple[Poly, ...], args: tuple[Poly, ...], match: Match) -> Match | None:
    """Where each hole is a whole argument, its value can be read off."""
    longer = dict(match)
    for mine, its in zip(wanted, args, strict=True):
        hole = mine.lone
        if its != (longer.setdefault(hole, its) if hole and hole in holes and _is_index(its) else mine):
            return None
    return longer


def _is_index(arg: Poly) -> bool:
    return not (arg.lone and arg.lone.bound)


def _guessed(a: Algebra, holes: list[Atom], wanted: Atom, atom: Atom, match: Match) -> Iterator[Match]:
    """Where a hole lies deeper, the indices in the atom are tried in turn."""
    unknown = [v for v in holes if v not in match]
    indices = [arg for arg in atom.args if atom.kind in _INDEXED and _is_index(arg)]
    if not all(any(arg.lone is v for arg in wanted.args) for v in unknown):
        leaves = [x for x in nested(atom.poly) if x.kind == "symbol"]
        indices += [index for leaf in leaves for index in leaf.args if index.free <= atom.free]
    for values in combinations(dict.fromkeys(indices), repeat=len(unknown)):
        a.spend(1)
        longer = match | dict(zip(unknown, values, strict=True))
        if _instance(a, wanted, {v: longer[v] for v in holes}) is atom:
            yield longer


def _instance(a: Algebra, atom: Atom, values: Match) -> Atom | None:
    try:
        return Substitution(a, values)(atom.poly).lone if values else atom
    except Undecided:
        return None
