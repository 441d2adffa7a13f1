"""The constraints of a setting, as known signs and as rewrite rules."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from verify.checks.proof.algebra import Algebra, Undecided
from verify.checks.proof.binding import Variables
from verify.checks.proof.equations import Rewrite, oriented
from verify.checks.proof.factoring import factor
from verify.checks.proof.polynomials import Poly, collected, single
from verify.checks.proof.powers import log
from verify.checks.proof.reading.binders import extended
from verify.checks.proof.reading.scope import Scope
from verify.checks.proof.search import simplified
from verify.checks.proof.signs import NIL, SIGNS, assume, atom_sign
from verify.terms import Term

_MOST_ORIENTATIONS = 4


def differences(scope: Scope, left: Term, right: Term) -> Iterator[tuple[Variables, Poly]]:
    """left - right, for entries that between them stand for all."""
    if left.shape and right.shape and left.shape != right.shape:
        raise Undecided
    for variables, at in scope.places(left if left.shape else right):
        sides = [scope.value(side, at) for side in (left, right)]
        if at and any(value and side.shape is None for value, side in zip(sides, (left, right), strict=True)):
            raise Undecided
        yield variables, sides[0] - sides[1]


def assume_inequalities(scope: Scope) -> None:
    for relation in scope.a.setting.constraints:
        if relation.op == "rel" and relation.name != "=" and not any(side.shape for side in relation.args):
            with suppress(Undecided, KeyError):
                for _, difference in differences(scope, *relation.args):
                    assume(scope.a, factor(scope.a, difference), SIGNS[relation.name])


def equations(scope: Scope, mentioned: frozenset[str]) -> list[tuple[Variables, Poly]]:
    """The stated equations. One holds for every value of an index, unless the claim speaks of that very index."""
    found = []
    for relation in scope.a.setting.constraints:
        if relation.op != "rel" or relation.name != "=":
            continue
        with suppress(Undecided):
            inner, parameters = scope, []
            for name in sorted(relation.free.intersection(scope.a.setting.ranges) - mentioned - set(scope.a.spans)):
                ends = tuple(extended(inner, end) for end in scope.a.setting.ranges[name])
                parameters.append(inner.variable("index", ends))
                inner = inner.binding({name: parameters[-1].poly})
            found += [((*parameters, *variables), zero) for variables, zero in differences(inner, *relation.args)]
    return found


def rule_sets(scope: Scope, mentioned: frozenset[str]) -> Iterator[list[Rewrite]]:
    """Different ways to orient the stated equations."""
    a, stated = scope.a, equations(scope, mentioned)
    seen: list[list[Rewrite]] = [[]]
    for choice in range(_MOST_ORIENTATIONS if stated else 0):
        rules: list[Rewrite] = []
        for parameters, zero in stated:
            with suppress(Undecided):
                options = oriented(a, _plainer(a, simplified(a, zero, rules)), parameters)
                rules += list(islice(options, choice + 1))[-1:]
        if rules not in seen:
            seen.append(rules)
            yield rules


def _plainer(a: Algebra, zero: Poly) -> Poly:
    """Without factors that cannot be zero. And exp(x) - c = 0 says that x - log c = 0."""
    coefficient, factors = factor(a, zero)
    zero = a.settled(single(tuple((x, e) for x, e in factors if e > 0 and atom_sign(a, x) & NIL), coefficient))
    parts = collected(zero, lambda atom: atom.kind == "exp" and atom.free)
    if len(parts) != 2 or not any(part.rational for part in parts.values()):
        return zero
    first, second = (log(a, a.mul(single(monomial), part)) for monomial, part in parts.items())
    return first - second
