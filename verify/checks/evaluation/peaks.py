"""Where an integrand may peak, as a rule of integration looks closely only near the ends of its range."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import product

from flint import arb, ctx, fmpq, fmpq_poly

from verify.checks.evaluation.arithmetic import ball
from verify.checks.evaluation.degrees import HIGHEST_DEGREE, degree
from verify.checks.evaluation.world import Number
from verify.meaning.summaries import remembered
from verify.terms import Term, rational

type Powers = dict[Fraction | int, arb]
"""The coefficient of each power of the variable."""


def peaks(integral: Term, value: Callable[[Term], Number]) -> Iterator[arb]:
    """Zero, and the points where a polynomial in the integrand vanishes, is flat or passes close to a root."""
    yield arb(0)
    for polynomial in _polynomials(integral):
        powers = _powers(polynomial, integral.args[1], value)
        powers = {power: each for power, each in powers.items() if each.is_finite() and not each.contains(0)}
        yield from _roots(powers)
        yield from _roots({power - 1: each * ball(Fraction(power)) for power, each in powers.items() if power})


@remembered
def _polynomials(integral: Term) -> list[Term]:
    body, variable = integral.args[:2]
    exponents = [part.args[0] for part in body.walk() if part.op == "fn" and part.name == "exp"]
    return [
        part
        for part in dict.fromkeys([*(each for each in body.walk() if each.op == "add"), *exponents])
        if part.holds("add")
        and part.free - {variable.name} <= integral.free
        and degree(part, variable, any_power=True) > 0
    ]


def _powers(term: Term, variable: Term, value: Callable[[Term], Number]) -> Powers:
    if term == variable or variable.name not in term.free:
        return {1: arb(1)} if term == variable else {0: arb(value(term))}
    if term.op == "pow":
        base, exponent = term.args[0], Fraction(rational(term.args[1]) or 0)
        if base == variable:
            return {exponent: arb(1)}
        return reduce(_times, [_powers(base, variable, value)] * int(exponent))
    parts = [_powers(arg, variable, value) for arg in term.args]
    if term.op == "add":
        return {power: arb(sum(each.get(power, 0) for each in parts)) for part in parts for power in part}
    if term.op == "mul":
        return reduce(_times, parts)
    return _times(parts[0], {0: arb(-1) if term.op == "neg" else 1 / parts[1][0]})


def _times(first: Powers, second: Powers) -> Powers:
    found: Powers = {}
    for (power, one), (more, other) in product(first.items(), second.items()):
        found[power + more] = found.get(power + more, 0) + one * other
    return found


def _roots(powers: Powers) -> list[arb]:
    if len(powers) == 2:
        (low, constant), (high, slope) = sorted(powers.items())
        if high - low == 1:
            return [-constant / slope]
        root = abs(constant / slope) ** ball(1 / Fraction(high - low))
        return [root, -root]
    if len(powers) < 2 or any(power % 1 or power > HIGHEST_DEGREE for power in powers):
        return []
    largest = max(map(abs, powers.values()))
    scaled = [float(powers.get(power, 0) / largest) for power in range(int(max(powers)) + 1)]
    with ctx.workprec(53):
        roots = fmpq_poly([fmpq(*each.as_integer_ratio()) for each in scaled]).complex_roots()
    return [root.real.mid() for root, _ in roots]
