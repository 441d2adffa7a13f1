"""Numbers, symbols, arithmetic, functions and conditions, entry by entry."""

from fractions import Fraction

from verify.checks.proof.algebra import LARGEST_BITS, Exhausted, Undecided, Unsupported
from verify.checks.proof.factoring import Product, factor
from verify.checks.proof.functions import FUNCTIONS, exceeds_zero, is_zero, pi, symbol
from verify.checks.proof.polynomials import ONE, UNITY, ZERO, Poly, bits, number, total
from verify.checks.proof.powers import exp, log_product, magnitude, product_of, product_power, symbolic_power
from verify.checks.proof.reading.scope import At, Rule, Scope, own_indices
from verify.checks.proof.signs import NONZERO, SIGNS, assume, is_whole
from verify.terms import E, Term, rational

_LONGEST_NUMERAL = 400
_LARGEST_EXPONENT = 64


def _numeral(scope: Scope, term: Term, at: At) -> Poly:
    if len(term.name) > _LONGEST_NUMERAL or "e" in term.name.lower():
        raise Exhausted
    return number(int(term.name) if term.name.isdigit() else Fraction(term.name))


def _constant(scope: Scope, term: Term, at: At) -> Poly:
    if term.name not in ("pi", "e"):
        raise Undecided
    return pi(scope.a) if term.name == "pi" else exp(scope.a, ONE)


def _symbol(scope: Scope, term: Term, at: At) -> Poly:
    indices = (*map(scope.value, term.args), *own_indices(term, at)) if term.args or at else ()
    meaning = scope.names.get(term.name, term.name)
    if isinstance(meaning, str):
        return symbol(scope.a, meaning, *indices)
    if not indices:
        return meaning
    if not ((variable := meaning.lone) and variable.kind == "variable"):
        raise Unsupported
    return scope.a.atom("component", "", (meaning, *indices)).poly


def entrywise(scope: Scope, term: Term, at: At) -> list[Poly]:
    for arg in term.args:
        if arg.shape and arg.shape != term.shape:
            raise Undecided
    return [scope.value(arg, at) for arg in term.args]


def bounded(value: Poly) -> Poly:
    for coefficient in value.values():
        if bits(coefficient) > LARGEST_BITS:
            raise Exhausted
    return value


def in_factors(scope: Scope, term: Term, at: At = ()) -> Product:
    """The value as a product, without multiplying out what is written as one."""
    scope.a.spend(1)
    if term.op not in ("mul", "div", "pow"):
        return factor(scope.a, scope.value(term, at))
    is_scalar = term.shape is None and not any(arg.shape or arg.op == "indicator" for arg in term.args)
    exponent = rational(term.args[1]) if term.op == "pow" and term.args[1].op != "div" else None
    parts: list[tuple[Term, int]] = []
    if is_scalar and term.op in ("mul", "div"):
        parts = [(arg, -1 if place and term.op == "div" else 1) for place, arg in enumerate(term.args)]
    elif is_scalar and exponent is not None and exponent.denominator == 1 and abs(exponent) <= _LARGEST_EXPONENT:
        parts = [(term.args[0], int(exponent))]
    else:
        return factor(scope.a, scope.value(term, at))
    result: Product = (UNITY, ())
    for part, times in parts:
        result = product_of(result, in_factors(scope, part), times)
        if bits(result[0]) > LARGEST_BITS:
            raise Exhausted
    return result


def reciprocal(scope: Scope, term: Term, at: At, exponent: int = 1) -> Poly:
    """One over a whole power of the term, which is thereby taken not to be zero."""
    product = in_factors(scope, term, at)
    if scope.learns:
        assume(scope.a, product, NONZERO)
    return product_power(scope.a, product, -exponent)


def _quotient(scope: Scope, term: Term, at: At) -> Poly:
    top, bottom = term.args
    if bottom.shape not in (None, term.shape) or top.shape not in (None, term.shape):
        raise Undecided
    return bounded(scope.a.mul(scope.value(top, at), reciprocal(scope, bottom, at)))


def scalar_power(scope: Scope, term: Term) -> Poly:
    a, (base, exponent) = scope.a, (term.args[0], scope.value(term.args[1]))
    if base == E:
        return exp(a, exponent)
    constant = exponent.rational
    if constant is not None and constant.denominator == 1:
        if constant >= 0:
            return bounded(a.expanded(scope.value(base), int(constant)))
        return reciprocal(scope, base, (), -int(constant))
    product = in_factors(scope, base)
    if not is_whole(a, exponent):
        scope.assume_positive(product)
    return symbolic_power(a, product, exponent)


def _function(scope: Scope, term: Term, at: At) -> Poly:
    if term.name in ("log", "sqrt"):
        if term.args[0].shape != term.shape:
            raise Undecided
        scope.assume_positive(product := in_factors(scope, term.args[0], at))
        return log_product(scope.a, product) if term.name == "log" else magnitude(scope.a, product, Fraction(1, 2))
    if term.name not in FUNCTIONS or (term.name in ("max", "min") and len(term.args) < 2):
        raise Unsupported
    return FUNCTIONS[term.name](scope.a, *entrywise(scope, term, at))


def truth(scope: Scope, condition: Term) -> Poly:
    """One where the condition holds, and zero elsewhere."""
    if condition.op == "and":
        return scope.a.mul(*[truth(scope, part) for part in condition.args])
    if condition.op != "rel" or condition.name not in SIGNS or any(side.shape for side in condition.args):
        raise Unsupported
    left, right = map(scope.value, condition.args)
    if condition.name in ("=", "!="):
        holds = is_zero(scope.a, left - right)
    else:
        holds = exceeds_zero(scope.a, left - right if condition.name in (">", "<=") else right - left)
    return holds if condition.name in ("=", ">", "<") else ONE - holds


def _cases(scope: Scope, term: Term, at: At) -> Poly:
    a, branch = scope.a, scope.binding({}, learns=False)
    result, remaining = ZERO, ONE
    for value, condition in zip(term.args[::2], term.args[1::2], strict=False):
        if here := a.mul(remaining, truth(branch, condition)):
            result, remaining = result + a.mul(here, branch.value(value, at)), remaining - here
    if not remaining:
        return result
    is_complete = len(term.args) % 2
    last = branch.value(term.args[-1], at) if is_complete else a.atom("undefined", term, at, hidden=term.free).poly
    return result + a.mul(remaining, last)


RULES: dict[str, Rule] = {
    "num": _numeral,
    "const": _constant,
    "constant": lambda scope, term, at: scope.a.atom("constant").poly,
    "sym": _symbol,
    "add": lambda scope, term, at: total(entrywise(scope, term, at)),
    "neg": lambda scope, term, at: -entrywise(scope, term, at)[0],
    "hadamard": lambda scope, term, at: bounded(scope.a.mul(*entrywise(scope, term, at))),
    "div": _quotient,
    "fn": _function,
    "indicator": lambda scope, term, at: truth(scope, term.args[0]),
    "cases": _cases,
}
