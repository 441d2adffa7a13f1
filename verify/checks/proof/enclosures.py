"""The sign of a constant such as log 2 - 1, by ball arithmetic."""

from collections.abc import Callable

from flint import arb, ctx

from verify.checks.proof.polynomials import Atom, Poly


def certain_sign(constant: Poly) -> int:
    """1 or -1, or 0 if it is not certain."""
    with ctx.workprec(128):
        ball = _enclosure(constant)
        return int(ball > 0) - int(ball < 0)


def _enclosure(poly: Poly) -> arb:
    """A ball that holds the value of a constant. It is NaN, which has no sign, for one that we cannot evaluate."""
    result = arb(0)
    for monomial, coefficient in poly.items():
        term = arb(int(coefficient.numerator)) / int(coefficient.denominator)
        for atom, exponent in monomial:
            ball = _ENCLOSURES[atom.kind](atom) if atom.kind in _ENCLOSURES else arb.nan()
            term *= ball ** (arb(exponent.numerator) / exponent.denominator)
        result += term
    return result


_ENCLOSURES: dict[str, Callable[[Atom], arb]] = {
    "prime": lambda atom: arb(atom.name),
    "pi": lambda atom: arb.pi(),
    "bracket": lambda atom: _enclosure(atom.args[0]),
    "exp": lambda atom: _enclosure(atom.args[0]).exp(),
    "log": lambda atom: abs(_enclosure(atom.args[0])).log(),
}
