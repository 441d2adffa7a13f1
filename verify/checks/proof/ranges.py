"""Brings sums, products and integrals to common ranges, by splitting, shifting and peeling off terms.

A range is taken not to run backwards by more than one step, as its author meant: a sum from 3 to n presumes n ≥ 2.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from verify.checks.proof.algebra import Algebra, remembered
from verify.checks.proof.binding import Variables, everywhere, fresh, mapped, opened, put
from verify.checks.proof.functions import exceeds_zero, in_order
from verify.checks.proof.polynomials import ONE, ZERO, Atom, Poly, collected, nested, number, total
from verify.checks.proof.powers import power
from verify.checks.proof.signs import NEGATIVE, POSITIVE, is_infinite, is_nonnegative, is_whole, sign
from verify.checks.proof.sums import listed, root

_MOST_PEELED = 4
_MOST_WRITTEN_OUT = 200


class Piece(NamedTuple):
    lower: Poly
    upper: Poly
    shift: Poly = ZERO
    scale: Poly = ONE
    """The old variable is scale·new + shift."""
    side: int = 1
    weight: Callable[[Poly], Poly] | None = None
    """A further factor in a sum, as a function of the new variable."""


type Ranges = list[tuple[Poly, ...]]
type Cut = Callable[[Algebra, Atom, Poly, Ranges], list[Piece] | None]
"""From a variable, its body and all the ranges of its kind: the pieces to put for its range, if any."""


@remembered
def _binders(a: Algebra, poly: Poly) -> list[Atom]:
    return [atom for atom in nested(poly) if atom.bound and atom.kind != "array"]


@remembered
def recut(a: Algebra, poly: Poly, cut: Cut) -> Poly:
    binders, wanted = _binders(a, poly), "real" if cut in _FOR_INTEGRALS else "index"
    ranges = list(dict.fromkeys(v.args for atom in binders for v in atom.bound if v.name[1] == wanted))

    @cache
    def image(atom: Atom) -> Poly:
        if atom.kind != "sum" and (atom.kind != "product" or cut is over_square):
            return atom.poly
        variables, body = opened(a, atom)
        return rebuilt(atom, variables, (), body, changed=False)

    def rebuilt(atom: Atom, variables: Variables, done: Variables, body: Poly, *, changed: bool) -> Poly:
        if not variables:
            return atom.make(a, done, body) if changed else atom.poly
        variable, domain = variables[0], variables[0].name[1]
        pieces = cut(a, variable, body, ranges) if domain == wanted else None
        if pieces is None or (domain == "index" and not all(_is_forward(a, piece, ranges) for piece in pieces)):
            return rebuilt(atom, variables[1:], (*done, variable), body, changed=changed)
        parts = []
        for lower, upper, shift, scale, side, weight in pieces:
            new = fresh(a, domain, (lower, upper), body.free.union(variables, done, shift.free, scale.free))
            moved = put(a, body, variable, a.mul(scale, new.poly) + shift)
            moved = a.mul(moved, weight(new.poly)) if weight else moved
            part = rebuilt(atom, variables[1:], (*done, new), moved, changed=True)
            parts.append(part * side if atom.kind == "sum" else power(a, part, side))
        return total(parts) if atom.kind == "sum" else a.mul(*parts)

    # Most cuts find nothing to act on, which shows without a pass over every argument.
    if not ranges or all(image(atom) is atom.poly for atom in binders):
        return poly
    return everywhere(a, poly, lambda a, part: mapped(a, part, image))


def _is_forward(a: Algebra, piece: Piece, ranges: Ranges) -> bool:
    """A piece that is taken away must be a true range."""
    return piece.side > 0 or piece[:2] in ranges or is_nonnegative(a, piece.upper - piece.lower + ONE)


def peel(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Where ranges differ by a few terms at either end, write those terms out."""
    lower, upper = variable.args
    gaps = [((first - lower).rational, (upper - last).rational) for first, last in ranges]
    near = [(x, y) for x, y in gaps if x is not None and y is not None and x % 1 == y % 1 == 0]
    near = [pair for pair in near if all(-_MOST_PEELED <= gap <= _MOST_PEELED for gap in pair)]
    head, tail = (max([0, *(int(pair[side]) for pair in near)]) for side in (0, 1))
    if not (head or tail):
        return None
    points = [lower + number(k) for k in range(head)] + [upper - number(k) for k in range(tail)]
    return [Piece(lower + number(head), upper - number(tail)), *(Piece(point, point) for point in points)]


def from_zero(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Shift the range to start at zero."""
    lower, upper = variable.args
    if not lower or is_infinite(lower) or len(ranges) == 1:
        return None
    return [Piece(ZERO, upper if is_infinite(upper) else upper - lower, lower)]


def by_subscript(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Shift or reverse a range so that the least subscript is the variable itself, which makes sums telescope."""
    indices = [index for atom in nested(body) if atom.kind not in ("variable", "power", "exp") for index in atom.args]
    indices += [variable.poly for monomial in body for atom, e in monomial if atom is variable and e < 0]
    offsets = [gap for index in indices if (gap := (index - variable.poly).rational) is not None]
    lower, upper = variable.args
    if not (offsets or is_infinite(lower) or is_infinite(upper)):
        ends = [index + variable.poly for index in indices if variable not in (index + variable.poly).free]
        mirrors = [end for end in ends if is_whole(a, end) and end.free <= body.free]
        return [Piece(end - upper, end - lower, end, -ONE) for end in mirrors[:1]] or None
    # The parts of a series may diverge though the whole does not, and then a shift loses a term at infinity.
    if (
        not offsets
        or not min(offsets)
        or min(offsets) % 1
        or is_infinite(lower)
        or (is_infinite(upper) and a.has_split_series)
    ):
        return None
    shift = number(min(offsets))
    return [Piece(lower + shift, upper if is_infinite(upper) else upper + shift, -shift)]


def from_common_start(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Write a range that starts where another ends as the difference of two that start together."""
    lower, upper = variable.args
    stops = {_varying(end) for _, end in ranges} - {ZERO}
    starts = [start for start, _ in ranges if _varying(start) not in stops and not _is_local(start)]
    if _varying(lower) not in stops or not starts:
        return None
    return [Piece(starts[0], upper), Piece(starts[0], lower - ONE, side=-1)]


def from_common_point(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Write every integral as the difference of two that start at one point."""
    points = in_order(*[end for ends in ranges for end in ends if not (is_infinite(end) or _is_local(end))])
    if len(ranges) < 2 or not points or variable.args[0] == points[0]:
        return None
    return [Piece(points[0], variable.args[1]), Piece(points[0], variable.args[0], side=-1)]


def _is_local(end: Poly) -> bool:
    return any(isinstance(name, Atom) for name in end.free)


def _varying(end: Poly) -> Poly:
    return Poly({monomial: coefficient for monomial, coefficient in end.items() if monomial})


def written_out(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """List the terms of a long numerical range."""
    indices = listed(variable.args, _MOST_WRITTEN_OUT)
    return None if indices is None else [Piece(index, index) for index in indices]


def to_common_end(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Shift a finite range to end with the last of those that end near it."""
    lower, upper = variable.args
    gaps = [gap for _, last in ranges if (gap := (last - upper).rational) and gap % 1 == 0 < gap <= _MOST_PEELED]
    if not gaps or is_infinite(lower):
        return None
    shift = number(max(gaps))
    return [Piece(lower + shift, upper + shift, -shift)]


def at_corner(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Split an integral where its integrand changes formula."""
    corners = [root(atom.args[0], variable) for atom in nested(body) if atom.kind in ("abs", "step", "zero")]
    fixed = [x for x in corners if x is not None and not _is_local(x)]
    corner = next((x for x in fixed if x not in variable.args), None)
    return None if corner is None else [Piece(variable.args[0], corner), Piece(corner, variable.args[1])]


def by_argument(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Substitute for the first argument that is linear in the variable of integration."""
    if a.has_split_series and any(map(is_infinite, variable.args)):
        return None
    holders = [atom for atom in nested(body) if atom.kind in ("call", "item", "bracket", "abs", "log")]
    for argument in (arg for atom in holders for arg in atom.args if arg.free <= body.free):
        parts = collected(argument, lambda atom: variable in atom.free)
        slope, offset = parts.pop(((variable, 1),), ZERO), parts.pop((), ZERO)
        if parts or (signs := sign(a, slope)) not in (POSITIVE, NEGATIVE):
            continue
        if argument == variable.poly or _is_local(slope) or _is_local(offset):
            return None
        side = 1 if signs == POSITIVE else -1
        ends = [end * side if is_infinite(end) else a.mul(slope, end) + offset for end in variable.args][::side]
        scale = power(a, slope, -1)
        return [Piece(ends[0], ends[1], -a.mul(scale, offset), scale, side, lambda _: scale)]  # noqa: B023
    return None


def over_square(a: Algebra, variable: Atom, body: Poly, ranges: Ranges) -> list[Piece] | None:
    """Let a sum that runs up to or on from an outer index cover that index's range, so that the two can be swapped."""
    lower, upper = variable.args
    outer = [atom for atom in (*lower.atoms, *upper.atoms) if atom.kind == "variable" and atom.name[1] == "index"]
    if len(outer) != 1 or any(map(is_infinite, (*variable.args, *outer[0].args))):
        return None
    first, last = outer[0].args
    if not (is_nonnegative(a, lower - first) and is_nonnegative(a, last - upper) and is_whole(a, lower - first)):
        return None

    def mask(index: Poly) -> Poly:
        return a.mul(*[_at_least(a, high, low) for high, low in ((index, lower), (upper, index))])

    return [Piece(first, last, weight=mask)]


def _at_least(a: Algebra, high: Poly, low: Poly) -> Poly:
    """The indicator, for integers."""
    gap = high - low
    return exceeds_zero(a, gap + ONE) if gap.get(()) == -1 and sign(a, gap) & NEGATIVE else ONE - exceeds_zero(a, -gap)


_FOR_INTEGRALS = (from_common_point, at_corner, by_argument)
"""The other cuts are for indices alone."""
