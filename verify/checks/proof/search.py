"""Shows that a value is zero: first as a rational function of its atoms, then with ever costlier identities."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.checks.proof import ranges
from verify.checks.proof.algebra import Algebra, Undecided
from verify.checks.proof.binding import everywhere
from verify.checks.proof.equations import Rewrite, rewritten
from verify.checks.proof.factoring import common_factor, numerator
from verify.checks.proof.identities import dividing, is_two_valued, merge_exponents, merge_fractions, split_cases
from verify.checks.proof.laws import has_laws
from verify.checks.proof.polynomials import Poly, nested, raised, single

_ROUNDS = 3
_RANGE_PLANS: tuple[tuple[ranges.Cut, ...], ...] = (
    (ranges.written_out, ranges.from_common_start, ranges.peel),
    (ranges.by_subscript, ranges.peel),
    (ranges.from_zero, ranges.peel),
    (ranges.peel, ranges.from_zero),
    (ranges.to_common_end, ranges.peel),
    (ranges.over_square,),
    (ranges.by_argument, ranges.from_common_point),
    (ranges.at_corner, ranges.at_corner, ranges.from_common_point),
)


def forms(a: Algebra, poly: Poly, rules: Sequence[Rewrite]) -> Iterator[Poly]:
    """The value, and then each simpler form of it."""
    yield poly
    for _ in range(_ROUNDS):
        start = poly
        for step in _steps(a, poly, rules):
            # A rule that makes a denominator zero ends the search, but a case that does is only passed over.
            if (changed := everywhere(a, poly, step)) != poly:
                yield (poly := changed)
        if poly == start:
            return


def _steps(a: Algebra, poly: Poly, rules: Sequence[Rewrite]) -> Iterator[Callable[[Algebra, Poly], Poly]]:
    """The identities that may have something to act on."""
    atoms = list(nested(poly))
    if rules or any(has_laws(a, atom) for atom in atoms):
        yield partial(rewritten, rules)
    if any(atom.kind == "sum" and dividing(atom) for atom in atoms):
        yield merge_fractions
    if any(atom.kind == "abs" or is_two_valued(a, atom) for atom in atoms):
        yield split_cases


def simplified(a: Algebra, poly: Poly, rules: Sequence[Rewrite]) -> Poly:
    *_, last = forms(a, poly, rules)
    return last


def vanishes(a: Algebra, poly: Poly, rules: Sequence[Rewrite] = ()) -> bool:
    for form in forms(a, poly, rules):
        if not numerator(a, form):
            return True
    return _vanishes_when_cleared(a, form, rules) or any(
        _vanishes_when_cleared(a, simplified(a, recut, rules), rules) for recut in _recuts(a, form)
    )


def _vanishes_when_cleared(a: Algebra, poly: Poly, rules: Sequence[Rewrite]) -> bool:
    cleared = numerator(a, poly)
    if cleared:
        below = tuple(pair for pair in common_factor(cleared) if pair[1] < 0)
        cleared = a.mul(cleared, single(raised(below, -1)))
    if cleared and cleared != poly:
        cleared = numerator(a, simplified(a, cleared, rules))
    return not merge_exponents(a, cleared)


def _recuts(a: Algebra, poly: Poly) -> Iterator[Poly]:
    if not any(atom.bound for atom in nested(poly)):
        return
    seen = {poly}
    for plan in _RANGE_PLANS:
        with suppress(Undecided):
            recut = poly
            for cut in plan:
                recut = ranges.recut(a, recut, cut)
            if recut not in seen:
                seen.add(recut)
                yield recut
