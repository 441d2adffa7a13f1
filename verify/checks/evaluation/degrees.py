"""Whether a term is a polynomial in some variable."""

from fractions import Fraction

from verify.terms import Term, rational

HIGHEST_DEGREE = 12


def degree(term: Term, variable: Term, *, any_power: bool = False) -> Fraction | int:
    """A bound on it; -1 unless this is a modest polynomial. `any_power` admits x^{1/2} and x^{100} themselves."""
    if term.shape or term == variable or variable.name not in term.free:
        return -1 if term.shape else int(term == variable)
    if term.op not in ("add", "neg", "mul", "div", "pow", "integral"):
        return -1
    degrees = [degree(arg, variable, any_power=any_power) for arg in term.args]
    if min(degrees) < 0 or (term.op == "div" and degrees[1] > 0):
        return -1
    found = sum(degrees) if term.op == "mul" else max(degrees)
    if term.op == "pow":
        exponent = rational(term.args[1]) or Fraction(0)
        if any_power and term.args[0] == variable and exponent > 0:
            return exponent
        found = found * exponent if exponent > 0 and exponent.denominator == 1 else -1
    elif term.op == "integral":
        inner = -1 if any_power or term.args[1].name == variable.name else degree(*term.args[:2])
        found = degrees[0] + (inner + 1) * max(degrees[2:]) if inner >= 0 else -1
    return -1 if found > HIGHEST_DEGREE and term.op != "add" else found
