"""Sums, integrals and products.

A `sum` atom is one monomial, summed over variables that its factors link together. Everything else is taken out by
linearity. Matrix products are sums too, so one normal form serves indices and matrices.
"""

from contextlib import suppress

from verify.checks.proof.algebra import Algebra, Undecided, Unsupported, remembered
from verify.checks.proof.binding import (
    Substitution,
    Variables,
    closed,
    domain_of,
    flattened,
    fresh,
    is_within,
    put,
    renamed,
)
from verify.checks.proof.densities import marginal
from verify.checks.proof.factoring import Product, cancel, factor
from verify.checks.proof.functions import is_zero
from verify.checks.proof.integrals import integral
from verify.checks.proof.labelling import ordered
from verify.checks.proof.polynomials import (
    HALF,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    collected,
    nested,
    number,
    partition,
    single,
    total,
)
from verify.checks.proof.powers import exp, general_power, inside, log, power, symbolic_power
from verify.checks.proof.series import series
from verify.checks.proof.signs import NEGATIVE, POSITIVE, atom_sign, infinity, is_infinite, is_whole

_MOST_WRITTEN_OUT = 10


def listed(ends: tuple[Poly, ...], most: int = _MOST_WRITTEN_OUT) -> list[Poly] | None:
    """The indices from one end to the other, if they are few."""
    lower, upper = ends
    if lower.free != upper.free or is_infinite(lower) or is_infinite(upper):
        return None
    span = (upper - lower).rational
    if span is None or span.denominator != 1 or span >= most:
        return None
    return [lower + number(k) for k in range(int(span) + 1)]


def _by_dependence(poly: Poly, variables: Variables) -> dict[Monomial, Poly]:
    return collected(poly, lambda atom: not atom.free.isdisjoint(variables))


def summation(a: Algebra, variables: Variables, body: Poly) -> Poly:
    """No variable's range may depend on another of the variables."""
    if not variables:
        return body
    parts = _by_dependence(cancel(a, body), variables)
    a.has_split_series |= len(parts) > 1 and any(is_infinite(end) for variable in variables for end in variable.args)
    return total([a.mul(outside, _sum_monomial(a, variables, monomial)) for monomial, outside in parts.items()])


@remembered
def _sum_monomial(a: Algebra, variables: Variables, monomial: Monomial) -> Poly:
    if any(atom.kind == "sum" for atom, _ in monomial):
        more, body = flattened(a, monomial, variables)
        if len(more) > len(variables):
            return summation(a, more, body)
    for variable in variables:
        varying = tuple([pair for pair in monomial if variable in pair[0].free])
        if (value := _evaluated(a, variable, varying)) is not None:
            fixed = tuple([pair for pair in monomial if variable not in pair[0].free])
            return summation(a, tuple(v for v in variables if v is not variable), a.mul(single(fixed), value))
    return a.mul(*[_sum_atom(a, *component) for component in _components(variables, monomial)])


def _evaluated(a: Algebra, variable: Atom, monomial: Monomial) -> Poly | None:
    """The sum over one variable, if it has a closed form."""
    domain = variable.name[1]
    if domain == "real":
        if variable.args[0] == variable.args[1]:
            return ZERO
        is_whole_line = all(map(is_infinite, variable.args)) and variable.args[1].lone
        value = marginal(a, variable, monomial) if is_whole_line else None
        return integral(a, variable, monomial) if value is None else value
    if domain != "index":
        return _over_whole_range(a, variable, monomial) if domain.startswith("all ") else None
    if (indices := listed(variable.args)) is not None:
        return total(Substitution(a, {variable: index}, faithful=True)(single(monomial)) for index in indices)
    for atom, exponent in monomial:
        if atom.kind == "zero" and exponent > 0 and (index := _picked(a, atom, variable)) is not None:
            return Substitution(a, {variable: index}, faithful=True)(single(monomial))
    return series(a, variable, monomial)


def _picked(a: Algebra, delta: Atom, variable: Atom) -> Poly | None:
    """The one index in the variable's range at which the delta is one."""
    index = root(delta.args[0], variable)
    is_met = index is not None and is_whole(a, index - variable.args[0]) and is_within(a, index, variable.args)
    return index if is_met else None


def _over_whole_range(a: Algebra, variable: Atom, monomial: Monomial) -> Poly | None:
    """A joint density loses the variable. A formula like a named density is integrated over the support."""
    supports = {"line": (-infinity(a), infinity(a)), "ray": (ZERO, infinity(a)), "unit": (ZERO, ONE)}
    ends = supports.get(variable.name[1].rpartition(" ")[2])
    if not (ends and any(atom.kind == "exp" for atom, _ in monomial)):
        return marginal(a, variable, monomial)
    point = fresh(a, "real", ends, single(monomial).free)
    value = summation(a, (point,), put(a, single(monomial), variable, point.poly))
    is_closed = all(v.args != ends for atom in value.atoms for v in atom.bound)
    return value if is_closed else None


def root(value: Poly, unknown: Atom) -> Poly | None:
    """Where the value, which is ±unknown plus something else, is zero."""
    slope = value.get(((unknown, 1),))
    if slope is None or slope * slope != 1:
        return None
    rest: Poly = unknown.poly - value * slope
    return None if (unknown.name if unknown.kind == "symbol" else unknown) in rest.free else rest


def _components(variables: Variables, monomial: Monomial) -> list[tuple[Variables, Monomial]]:
    if len(variables) == 1:
        return [(variables, monomial)]
    groups = [{variable} for variable in variables]
    for atom, _ in monomial:
        linked = [group for group in groups if not group.isdisjoint(atom.free)]
        groups = [group for group in groups if group not in linked] + [set().union(*linked)]
    return [
        (tuple(sorted(group)), tuple(pair for pair in monomial if not group.isdisjoint(pair[0].free)))
        for group in groups
    ]


def _sum_atom(a: Algebra, variables: Variables, monomial: Monomial) -> Poly:
    has_steps = "step" in a.kinds
    if has_steps and (whole := _from_triangle(a, variables, monomial)) is not None:
        return whole
    bound, body = closed(a, ordered(a, variables, monomial), single(monomial))
    # Renaming can turn a bracket round, which brings out a constant, or a step, which brings further terms.
    terms = []
    for factors, rest in _by_dependence(body, bound).items():
        is_new = has_steps and _steps_in(factors) < _steps_in(monomial)
        part = single(factors)
        terms.append(
            a.mul(rest, summation(a, bound, part) if is_new else a.atom("sum", "", (part,), summation, bound).poly)
        )
    return total(terms)


def _steps_in(monomial: Monomial) -> int:
    return sum(atom.kind == "step" for atom, _ in monomial)


def _from_triangle(a: Algebra, variables: Variables, monomial: Monomial) -> Poly | None:
    """A symmetric sum over i < j is half that over i ≠ j."""
    for step in (atom for atom, _ in monomial if atom.kind == "step"):
        pair = step.args[0].atoms
        if len(pair) == 2 and set(pair) <= set(variables) and step.args[0] == pair[1].poly - pair[0].poly:
            rest = single(partition(monomial, step.__eq__)[1])
            if domain_of(pair[0]) == domain_of(pair[1]) and renamed(a, rest, pair, pair[::-1]) == rest:
                return summation(a, variables, a.mul(HALF, rest, ONE - is_zero(a, step.args[0])))
    return None


def product(a: Algebra, variable: Atom, body: Product) -> Poly:
    """Over an index. Positive factors become the exponential of a sum."""
    lower, upper = variable.args
    if is_infinite(lower) or is_infinite(upper):
        raise Unsupported
    coefficient, monomial = body
    varying, fixed = partition(monomial, lambda atom: variable in atom.free)
    length = upper - lower + ONE
    if not is_whole(a, length):
        raise Unsupported
    parts = [power(a, _product_atom(a, variable, atom), exponent) for atom, exponent in varying]
    return a.mul(symbolic_power(a, (coefficient, fixed), length), *parts)


def _product_atom(a: Algebra, variable: Atom, atom: Atom) -> Poly:
    for delta in (x for x in nested(atom.poly) if x.kind == "zero" and x.free <= atom.free):
        # Only one factor differs from one.
        index = _picked(a, delta, variable)
        with suppress(Undecided):
            if index is not None and put(a, inside(atom), delta, ZERO) == ONE:
                return put(a, inside(atom), variable, index)
    signs = atom_sign(a, atom)
    if signs in (POSITIVE, NEGATIVE):
        size = exp(a, summation(a, (variable,), log(a, inside(atom))))
        return size if signs == POSITIVE else a.mul(size, product(a, variable, factor(a, -ONE)))
    if atom.kind == "power" and variable not in atom.args[0].free:
        exponent = summation(a, (variable,), atom.args[1])
        if is_whole(a, exponent):
            return general_power(a, atom.args[0], exponent)
    bound, body = closed(a, (variable,), inside(atom))
    # The name tells `log` how to sum.
    return a.atom("product", summation, (body,), _remade_product, bound).poly


def _remade_product(a: Algebra, variables: Variables, body: Poly) -> Poly:
    (variable,) = variables
    if (indices := listed(variable.args)) is not None:
        return a.mul(*[put(a, body, variable, index) for index in indices])
    return product(a, variable, factor(a, body))
