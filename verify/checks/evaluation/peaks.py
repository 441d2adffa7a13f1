"""Where an integrand may peak, as a rule of integration looks closely only near the ends of its range."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import product

from flint import arb, ctx, fmpq, fmpq_poly

from verify.checks.evaluation.arithmetic import ball
from verify.checks.evaluation.world import Number
from verify.meaning.summaries import remembered
from verify.terms import Term, rational

type Powers = dict[Fraction | int, arb]
"""The coefficient of each power of the variable."""

_HIGHEST_DEGREE = 12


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
        if part.holds("add") and part.free - {variable.name} <= integral.free and _degree(part, variable) > 0
    ]


def _degree(term: Term, variable: Term) -> Fraction | int:
    """-1 unless it is a modest polynomial. The variable itself may have any positive power."""
    if term.shape or term == variable or variable.name not in term.free:
        return -1 if term.shape else int(term == variable)
    degrees = [_degree(arg, variable) for arg in term.args]
    if term.op not in ("add", "neg", "mul", "div", "pow") or min(degrees) < 0:
        return -1
    degree = sum(degrees) if term.op == "mul" else max(degrees)
    if term.op == "pow":
        exponent = rational(term.args[1]) or Fraction(0)
        if term.args[0] == variable:
            return exponent if exponent > 0 else -1
        degree = degree * exponent if exponent > 0 and exponent.denominator == 1 else -1
    is_fraction = term.op == "div" and degrees[1] > 0
    return -1 if is_fraction or (degree > _HIGHEST_DEGREE and term.op in ("mul", "pow")) else degree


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
    if len(powers) < 2 or any(power % 1 or power > _HIGHEST_DEGREE for power in powers):
        return []
    largest = max(map(abs, powers.values()))
    scaled = [float(powers.get(power, 0) / largest) for power in range(int(max(powers)) + 1)]
    with ctx.workprec(53):
        roots = fmpq_poly([fmpq(*each.as_integer_ratio()) for each in scaled]).complex_roots()
    return [root.real.mid() for root, _ in roots]
