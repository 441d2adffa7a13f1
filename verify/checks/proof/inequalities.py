"""Signs that take more than a look at each factor: squares, sums of them, and tangent lines."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, islice

from verify.checks.proof.algebra import Algebra, Unsupported, remembered
from verify.checks.proof.binding import Substitution, domain_of, fresh
from verify.checks.proof.factoring import factor
from verify.checks.proof.functions import symbol
from verify.checks.proof.identities import summand
from verify.checks.proof.polynomials import ONE, Atom, Poly, collected, number, partition, raised, single, total
from verify.checks.proof.powers import exp, inside, quotient
from verify.checks.proof.reading.binders import extended
from verify.checks.proof.reading.scope import Scope
from verify.checks.proof.search import simplified
from verify.checks.proof.signs import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    extent_sign,
    flipped,
    is_nonnegative,
    is_positive,
    product_sign,
    sign,
    sum_sign,
    term_sign,
)
from verify.checks.proof.sums import summation
from verify.meaning.setting import Trait
from verify.terms import Term, rational

_DEEPEST = 3


def written_sign(scope: Scope, term: Term) -> int:
    """From the way a scalar is written, which shows the squares that its normal form multiplies out."""
    scope.a.spend(2)
    args, signs = term.args, ANY
    if term.op in ("add", "mul", "div", "neg") and not any(arg.shape for arg in args):
        signs = reduce(sum_sign if term.op == "add" else product_sign, [written_sign(scope, arg) for arg in args])
        signs = flipped(signs) if term.op == "neg" else signs
    elif term.op == "pow" and (exponent := rational(args[1])) is not None and exponent % 2 == 0:
        signs = written_sign(scope, args[0]) & NIL | POSITIVE
    elif term.op == "norm" or (term.op == "mul" and len(args) == 2 and _is_inner_square(*args)):
        signs = NONNEGATIVE
    elif term.op == "expect":
        signs = written_sign(scope, args[0]) if len(args) == 1 else ANY
        signs = sum_sign(signs, signs)
    elif term.op in ("sum", "integral") and not args[1].args:
        ends = tuple(extended(scope, end) for end in args[2:])
        variable = scope.variable("index" if term.op == "sum" else "real", ends)
        signs = written_sign(scope.binding({args[1].name: variable.poly}), args[0])
        signs = product_sign(sum_sign(signs, signs), extent_sign(scope.a, variable))
    return signs if signs in (POSITIVE, NEGATIVE) else signs & sign(scope.a, scope.value(term)) or ANY


def _is_inner_square(left: Term, right: Term) -> bool:
    return left.op == "transpose" and left.args[0] == right


@remembered
def deep_sign(a: Algebra, poly: Poly, depth: int = _DEEPEST) -> int:
    signs = sign(a, poly)
    if signs & NONZERO != NONZERO or not depth:
        return signs
    poly = _with_roots(a, poly)
    coefficient, monomial = factor(a, poly)
    unknown, known = partition(monomial, lambda atom: sign(a, atom.poly) & NONZERO == NONZERO)
    parts = [_irreducible_sign(a, inside(x), depth) if e % 2 == 1 else NONNEGATIVE for x, e in unknown]
    signs &= reduce(product_sign, parts, term_sign(a, coefficient, known))
    if signs & NONZERO == NONZERO and known:
        signs &= _irreducible_sign(a, poly, depth)
    return signs or ANY


def _with_roots(a: Algebra, poly: Poly) -> Poly:
    """With each positive definite matrix in a sum written as RᵀR, which turns its quadratic forms into squares."""

    def gram(name: str, *indices: Poly) -> Poly:
        own, sides = a.arrays[name]
        if len(indices) != own + 2:
            raise Unsupported
        k = fresh(a, "index", sides[0], frozenset().union(*[index.free for index in indices]))
        roots = [symbol(a, f"√{name}", *indices[:own], k.poly, index) for index in indices[own:]]
        return summation(a, (k,), a.mul(*roots))

    names = sorted(name for name in a.arrays if name in poly.free and a.has(name, Trait.DEFINITE))
    return Substitution(a, {}, {name: partial(gram, name) for name in names})(poly)


def _irreducible_sign(a: Algebra, poly: Poly, depth: int) -> int:
    for side in (1, -1):
        for signs in _lower_bounds(a, poly * side, depth - 1):
            if not signs & NEGATIVE:
                return signs if side > 0 else flipped(signs)
    return ANY


def _lower_bounds(a: Algebra, poly: Poly, depth: int) -> Iterator[int]:
    """The signs of values that are at most this one."""
    for variable, body in _under_one_sum(a, poly):
        signs = deep_sign(a, body, depth)
        yield product_sign(sum_sign(signs, signs), extent_sign(a, variable))
    for smaller in chain(_completed_squares(a, poly), _tangents(a, poly), _without_bars(a, poly), _jensen(a, poly)):
        yield sum_sign(deep_sign(a, smaller, depth), NONNEGATIVE)


def _under_one_sum(a: Algebra, poly: Poly) -> Iterator[tuple[Atom, Poly]]:
    """Ways to write the value as a single sum, with its variable and body."""
    first = next((atom for atom in poly.atoms if atom.kind == "sum"), None)
    for chosen, old in enumerate(first.bound if first else ()):
        variable, terms = fresh(a, *domain_of(old), poly.free), []
        for monomial, coefficient in poly.items():
            sums = [atom for atom, e in monomial if atom.kind == "sum" and e >= 1]
            places = [(x, k) for x in sums for k, v in enumerate(x.bound) if domain_of(v) == domain_of(old)]
            if places:
                atom, place = max(places, key=lambda pair: pair == (first, chosen))
                terms.append(summand(a, monomial, atom, place, variable) * coefficient)
            elif is_positive(a, length := summation(a, (variable,), ONE)) and old.name[1] == "index":
                terms.append(quotient(a, single(monomial, coefficient), length))
            else:
                break
        else:
            yield variable, total(terms)


def _completed_squares(a: Algebra, poly: Poly) -> Iterator[Poly]:
    """The least value, as a quadratic in one atom."""
    for atom in poly.atoms:
        parts = {m[0][1] if m else 0: part for m, part in collected(poly, atom.__eq__).items()}
        if {1, 2} <= set(parts) <= {0, 1, 2} and is_positive(a, parts[2]):
            yield parts.get(0, number(0)) - quotient(a, a.mul(parts[1], parts[1]), parts[2] * 4)
            return


def _tangents(a: Algebra, poly: Poly) -> Iterator[Poly]:
    """Lower bounds by log x ≤ x - 1 and by exp x ≥ 1 + x."""
    logs = collected(poly, lambda atom: atom.kind == "log")
    weights = [part for monomial, part in logs.items() if monomial]
    weight = next((w for part in weights[:1] for w in (part, -part) if is_positive(a, w)), None)
    if weight is not None:
        exponent = quotient(a, logs.get((), number(0)) - poly, weight)
        yield logs.get((), number(0)) + a.mul(weight, ONE - exp(a, exponent))
    for monomial, part in collected(poly, lambda atom: atom.kind == "exp").items():
        if monomial and is_nonnegative(a, part):
            exponent = total(a.mul(atom.args[0], number(e)) for atom, e in monomial)
            yield poly + a.mul(part, ONE + exponent - single(monomial))


def _without_bars(a: Algebra, poly: Poly) -> Iterator[Poly]:
    """Lower bounds by |x| ≥ ±x."""
    for monomial, part in collected(poly, lambda atom: atom.kind == "abs").items():
        if (bars := single(monomial).lone) and is_nonnegative(a, part):
            yield from (poly + a.mul(part, bars.args[0] * side - bars.poly) for side in (1, -1))
            return


def _jensen(a: Algebra, poly: Poly) -> Iterator[Poly]:
    """Lower bounds by E[x²] ≥ E[x]², and by a tangent to the logarithms under a weighted sum."""
    for monomial, part in collected(poly, lambda atom: atom.kind == "expect").items():
        if (mean := single(monomial).lone) and is_nonnegative(a, part):
            (body,) = mean.args[0]
            if all(exponent % 2 == 0 for _, exponent in body):
                half = mean.make(a, single(raised(body, Fraction(1, 2))), *mean.args[1:])
                yield poly + a.mul(part, a.mul(half, half) - mean.poly)
    first = next((atom for atom in poly.atoms if atom.kind == "sum" and len(atom.bound) == 1 and _has_log(atom)), None)
    if first is None:
        return
    variable = fresh(a, *domain_of(first.bound[0]), poly.free)
    weight = single(partition(next(iter(summand(a, ((first, 1),), first, 0, variable))), lambda x: x.kind == "log")[1])
    if simplified(a, summation(a, (variable,), weight), ()) != ONE:
        return
    terms = []
    for monomial, coefficient in poly.items():
        own = [
            x
            for x, e in monomial
            if e == 1 and x.kind == "sum" and list(map(domain_of, x.bound)) == [domain_of(variable)] and _has_log(x)
        ]
        terms.append(
            (summand(a, monomial, own[0], 0, variable) if own else a.mul(weight, single(monomial))) * coefficient
        )
    if extent_sign(a, variable) & NEGATIVE:
        return
    for smaller in islice(_tangents(a, total(terms)), 1):
        yield simplified(a, summation(a, (variable,), smaller), ())


def _has_log(atom: Atom) -> bool:
    return any(inner.kind == "log" for inner in atom.args[0].atoms)
