"""Brings sums, products and integrals to common ranges, by splitting, shifting and peeling off terms.

A range is taken not to run backwards by more than one step, as its author meant: a sum from 3 to n presumes n ≥ 2.
"""

from collections.abc import Callable
from typing import NamedTuple

from verify.checks.proof.algebra import Algebra
from verify.checks.proof.binding import Variables, domain_of, everywhere, fresh, mapped, opened, put
from verify.checks.proof.functions import in_order
from verify.checks.proof.polynomials import ONE, ZERO, Atom, Poly, nested, number, poly_of, total
from verify.checks.proof.powers import power
from verify.checks.proof.signs import is_infinite, is_nonnegative
from verify.checks.proof.sums import listed, root

_MOST_PEELED = 4
_MOST_WRITTEN_OUT = 200


class Piece(NamedTuple):
    lower: Poly
    upper: Poly
    shift: Poly = ZERO
    """What to add to the variable."""
    side: int = 1


Ranges = list[tuple[Poly, ...]]
Cut = Callable[[Atom, Poly, Ranges], list[Piece] | None]
"""From a variable, its body and all the ranges of its kind: the pieces to put for its range, if any."""


def recut(a: Algebra, poly: Poly, cut: Cut) -> Poly:
    domains = dict.fromkeys(domain_of(v) for atom in nested(poly) if atom.kind != "array" for v in atom.bound)

    def image(atom: Atom) -> Poly | None:
        if atom.kind not in ("sum", "product"):
            return None
        variables, body = opened(a, atom)
        return rebuilt(atom, variables, (), body, changed=False)

    def rebuilt(atom: Atom, variables: Variables, done: Variables, body: Poly, *, changed: bool) -> Poly:
        if not variables:
            return atom.make(a, done, body) if changed else atom.poly
        variable, domain = variables[0], variables[0].name[1]
        ranges = [ends for kind, ends in domains if kind == domain]
        pieces = cut(variable, body, ranges) if domain == ("real" if cut in _FOR_INTEGRALS else "index") else None
        if pieces is None or (domain == "index" and not all(_is_forward(a, piece, ranges) for piece in pieces)):
            return rebuilt(atom, variables[1:], (*done, variable), body, changed=changed)
        parts = []
        for lower, upper, shift, side in pieces:
            new = fresh(a, domain, (lower, upper), body.free.union(variables, done))
            part = rebuilt(atom, variables[1:], (*done, new), put(a, body, variable, new.poly + shift), changed=True)
            parts.append(part * side if atom.kind == "sum" else power(a, part, side))
        return total(parts) if atom.kind == "sum" else a.mul(*parts)

    return everywhere(a, poly, lambda a, part: mapped(a, part, image)) if domains else poly


def _is_forward(a: Algebra, piece: Piece, ranges: Ranges) -> bool:
    """A piece that is taken away must be a true range."""
    return piece.side > 0 or piece[:2] in ranges or is_nonnegative(a, piece.upper - piece.lower + ONE)


def peel(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Where ranges differ by a few terms at either end, write those terms out."""
    lower, upper = variable.args
    gaps = [((first - lower).rational, (upper - last).rational) for first, last in ranges]
    near = [(x, y) for x, y in gaps if x is not None and y is not None and x % 1 == y % 1 == 0]
    near = [pair for pair in near if max(map(abs, pair)) <= _MOST_PEELED]
    head, tail = (max([0, *(int(pair[side]) for pair in near)]) for side in (0, 1))
    if not (head or tail):
        return None
    points = [lower + number(k) for k in range(head)] + [upper - number(k) for k in range(tail)]
    return [Piece(lower + number(head), upper - number(tail)), *(Piece(point, point) for point in points)]


def from_zero(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Shift the range to start at zero."""
    lower, upper = variable.args
    if not lower or is_infinite(lower) or len(ranges) == 1:
        return None
    return [Piece(ZERO, upper if is_infinite(upper) else upper - lower, lower)]


def by_subscript(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Shift a finite range so that the least subscript is the variable itself, which makes sums telescope."""
    indices = [index for atom in nested(body) if atom.kind != "variable" for index in atom.args]
    indices += [variable.poly for monomial in body for atom, e in monomial if atom is variable and e < 0]
    offsets = [gap for index in indices if (gap := (index - variable.poly).rational) is not None]
    if not offsets or not min(offsets) or min(offsets) % 1 or any(map(is_infinite, variable.args)):
        return None
    shift = number(min(offsets))
    return [Piece(variable.args[0] + shift, variable.args[1] + shift, -shift)]


def from_common_start(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Write a range that starts where another ends as the difference of two that start together."""
    lower, upper = variable.args
    stops = {_varying(end) for _, end in ranges} - {ZERO}
    starts = [start for start, _ in ranges if _varying(start) not in stops and not _is_local(start)]
    if _varying(lower) not in stops or not starts:
        return None
    return [Piece(starts[0], upper), Piece(starts[0], lower - ONE, side=-1)]


def from_common_point(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Write every integral as the difference of two that start at one point."""
    points = in_order(*[end for ends in ranges for end in ends if not (is_infinite(end) or _is_local(end))])
    if len(ranges) < 2 or not points or variable.args[0] == points[0]:
        return None
    return [Piece(points[0], variable.args[1]), Piece(points[0], variable.args[0], side=-1)]


def _is_local(end: Poly) -> bool:
    return any(isinstance(name, Atom) for name in end.free)


def _varying(end: Poly) -> Poly:
    return poly_of({monomial: coefficient for monomial, coefficient in end.items() if monomial})


def written_out(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """List the terms of a long numerical range."""
    indices = listed(variable.args, _MOST_WRITTEN_OUT)
    return None if indices is None else [Piece(index, index) for index in indices]


def to_common_end(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Shift a finite range to end with the last of those that end near it."""
    lower, upper = variable.args
    gaps = [gap for _, last in ranges if (gap := (last - upper).rational) and gap % 1 == 0 < gap <= _MOST_PEELED]
    if not gaps or is_infinite(lower):
        return None
    shift = number(max(gaps))
    return [Piece(lower + shift, upper + shift, -shift)]


def at_corner(variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Split an integral where its integrand changes formula."""
    corners = [root(atom.args[0], variable) for atom in nested(body) if atom.kind in ("abs", "step", "zero")]
    fixed = [x for x in corners if x is not None and not _is_local(x)]
    corner = next((x for x in fixed if x not in variable.args), None)
    return None if corner is None else [Piece(variable.args[0], corner), Piece(corner, variable.args[1])]


_FOR_INTEGRALS = (from_common_point, at_corner)
"""The other cuts are for indices alone."""
