"""Brings sums and integrals to common ranges, by splitting, shifting and peeling off terms.

A range is taken not to run backwards by more than one step, as its author meant: a sum from 3 to n presumes n ≥ 2.
"""

from collections.abc import Callable

from verify.checks.proof.algebra import ONE, ZERO, Algebra, Atom, Poly, nested, number, poly_of, total
from verify.checks.proof.binding import fresh, mapped, opened, put
from verify.checks.proof.signs import is_infinite
from verify.checks.proof.sums import listed, summation

Piece = tuple[int, Poly, Poly, Poly]
"""A sign, two ends, and what to add to the variable."""

_MOST_PEELED = 4
_MOST_WRITTEN_OUT = 200


def _recut(a: Algebra, poly: Poly, domain: str, pieces: Callable[[Atom, Poly], list[Piece] | None]) -> Poly:
    """With the range of each variable in each sum replaced by pieces."""

    def resummed(variables: tuple[Atom, ...], done: tuple[Atom, ...], body: Poly) -> Poly:
        if not variables:
            return summation(a, done, body)
        variable, rest = variables[0], variables[1:]
        found = pieces(variable, body) if variable.name[1] == domain else None
        if found is None:
            return resummed(rest, (*done, variable), body)
        terms = []
        for side, lower, upper, shift in found:
            new = fresh(a, domain, (lower, upper), body.free.union(variables, done))
            terms.append(resummed(rest, (*done, new), put(a, body, variable, new.poly + shift)) * side)
        return total(terms)

    def image(atom: Atom) -> Poly | None:
        if atom.kind != "sum":
            return None
        variables, body = opened(a, atom)
        return resummed(variables, (), body)

    return mapped(a, poly, image)


def _ranges(poly: Poly, domain: str) -> list[tuple[Poly, ...]]:
    sums = [atom for atom in poly.atoms if atom.kind == "sum"]
    return list(dict.fromkeys(v.args for atom in sums for v in atom.bound if v.name[1] == domain))


def _varying(end: Poly) -> Poly:
    return poly_of({monomial: coefficient for monomial, coefficient in end.items() if monomial})


def peel(a: Algebra, poly: Poly) -> Poly:
    """Where ranges differ by a few terms at either end, write those terms out."""
    ranges = _ranges(poly, "index")

    def pieces(variable: Atom, _: Poly) -> list[Piece] | None:
        lower, upper = variable.args
        gaps = [((first - lower).rational, (upper - last).rational) for first, last in ranges]
        near = [(x, y) for x, y in gaps if x is not None and y is not None and x % 1 == y % 1 == 0]
        near = [pair for pair in near if max(map(abs, pair)) <= _MOST_PEELED]
        head, tail = (max([0, *(int(pair[side]) for pair in near)]) for side in (0, 1))
        if not (head or tail):
            return None
        points = [lower + number(k) for k in range(head)] + [upper - number(k) for k in range(tail)]
        return [(1, lower + number(head), upper - number(tail), ZERO), *((1, x, x, ZERO) for x in points)]

    return _recut(a, poly, "index", pieces) if len(ranges) > 1 else poly


def from_zero(a: Algebra, poly: Poly) -> Poly:
    """Shift every sum to start at zero."""

    def pieces(variable: Atom, _: Poly) -> list[Piece] | None:
        lower, upper = variable.args
        if not lower or is_infinite(lower):
            return None
        return [(1, ZERO, upper if is_infinite(upper) else upper - lower, lower)]

    return _recut(a, poly, "index", pieces) if len(_ranges(poly, "index")) > 1 else poly


def by_subscript(a: Algebra, poly: Poly) -> Poly:
    """Shift each finite sum so that its least subscript is the variable itself, which makes sums telescope."""

    def pieces(variable: Atom, body: Poly) -> list[Piece] | None:
        indices = [
            index for atom in nested(body) if atom.kind in ("symbol", "call", "item", "log") for index in atom.args
        ]
        indices += [atom.args[0] if atom.args else ZERO for atom in body.atoms if atom.kind == "bracket"]
        indices += [variable.poly for monomial in body for atom, e in monomial if atom is variable and e < 0]
        offsets = [gap for index in indices if (gap := (index - variable.poly).rational) is not None]
        if not offsets or not min(offsets) or min(offsets) % 1 or any(map(is_infinite, variable.args)):
            return None
        shift = number(min(offsets))
        return [(1, variable.args[0] + shift, variable.args[1] + shift, -shift)]

    return _recut(a, poly, "index", pieces)


def from_common_start(a: Algebra, poly: Poly) -> Poly:
    """Write a range that starts where another ends as the difference of two that start together."""
    for domain, step in (("index", ONE), ("real", ZERO)):
        ranges = _ranges(poly, domain)
        stops = {_varying(upper) if step else upper for _, upper in ranges} - ({ZERO} if step else set())
        starts = [lower for lower, _ in ranges if (_varying(lower) if step else lower) not in stops]

        def pieces(
            variable: Atom, _: Poly, step: Poly = step, stops: set[Poly] = stops, starts: list[Poly] = starts
        ) -> list[Piece] | None:
            lower, upper = variable.args
            if (_varying(lower) if step else lower) not in stops:
                return None
            start = starts[0] if starts else min((first for first, _ in ranges), key=lambda end: sorted(end.items()))  # noqa: B023
            return [(1, start, upper, ZERO), (-1, start, lower - step, ZERO)]

        poly = _recut(a, poly, domain, pieces) if len(ranges) > 1 else poly
    return poly


def written_out(a: Algebra, poly: Poly) -> Poly:
    """With the terms of a long numerical range listed."""

    def pieces(variable: Atom, _: Poly) -> list[Piece] | None:
        indices = listed(variable.args, _MOST_WRITTEN_OUT)
        return None if indices is None else [(1, index, index, ZERO) for index in indices]

    return (
        _recut(a, poly, "index", pieces)
        if any(listed(ends, _MOST_WRITTEN_OUT) for ends in _ranges(poly, "index"))
        else poly
    )
