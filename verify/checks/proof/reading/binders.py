"""Sums, integrals, limits, derivatives and local definitions."""

from collections.abc import Iterator

from verify.checks.proof.algebra import Undecided, Unsupported
from verify.checks.proof.binding import Substitution
from verify.checks.proof.derivatives import Derivative
from verify.checks.proof.functions import call, symbol
from verify.checks.proof.limits import limit
from verify.checks.proof.matrices import array
from verify.checks.proof.polynomials import Poly, total
from verify.checks.proof.reading.scalars import bounded, in_factors
from verify.checks.proof.reading.scope import At, Rule, Scope, distinct, placed
from verify.checks.proof.signs import NEGATIVE, POSITIVE, infinity, is_infinite, is_whole, sign
from verify.checks.proof.sums import listed, product, summation
from verify.meaning.setting import Trait
from verify.terms import INFINITY, Term, node, sym

_UNRESTRICTIVE = frozenset({Trait.RANDOM, Trait.INDEPENDENT, Trait.IDENTICAL, Trait.ARBITRARY})
_SUPPORTS = {
    frozenset(): "line",
    frozenset({Trait.POSITIVE}): "ray",
    frozenset({Trait.NONNEGATIVE}): "ray",
    frozenset({Trait.UNIT}): "unit",
    frozenset({Trait.UNIT, Trait.POSITIVE}): "unit",
}
_STRUCTURAL = frozenset({Trait.SYMMETRIC, Trait.DEFINITE, Trait.DIAGONAL})


def extended(scope: Scope, term: Term) -> Poly:
    """A value that may be infinite, and so must not enter any arithmetic."""
    if term.key == INFINITY.key:
        return infinity(scope.a)
    if side := _infinite_side(scope, term):
        return infinity(scope.a) * side
    if term.op == "limit" and term.shape is None:
        try:
            return _limit_or_infinity(scope, term, ())
        except Unsupported:
            pass
    return scope.value(term)


def _infinite_side(scope: Scope, term: Term) -> int:
    """The sign of a term such as (∞ - μ)/σ, or 0 if it is not of that kind."""
    if term.op not in ("neg", "add", "mul", "div"):
        return int(term.key == INFINITY.key)
    scope.a.spend(1)
    sides = [_infinite_side(scope, arg) for arg in term.args]
    if len(sides) - sides.count(0) != 1 or (term.op == "div" and sides[1]):
        return 0
    others = [scope.value(arg) for arg, side in zip(term.args, sides, strict=True) if not side]
    if term.op in ("neg", "add"):
        return -sum(sides) if term.op == "neg" else sum(sides)
    return sum(sides) * {POSITIVE: 1, NEGATIVE: -1}.get(sign(scope.a, scope.a.mul(*others)), 0)


def _apart(scope: Scope, body: Term, variable: Term) -> tuple[Term, str]:
    """A vector x is not the vectors x_i. The body with the former under a name of its own, and that name."""
    if not (variable.shape and "1" in variable.shape and not variable.args):
        return body, variable.name
    name = variable.name + "~" * (1 + max(each.count("~") for each in (*body.free, *scope.names, "")))

    def renamed(part: Term) -> Term:
        scope.a.spend(1)
        if variable.name not in part.free:
            return part
        if part.op == "sym" and part.name == variable.name and not (part.shape and part.args):
            return Term("sym", name, tuple(map(renamed, part.args)), part.shape)
        return part.map(renamed)

    return renamed(body), name


def _plain(scope: Scope, term: Term) -> tuple[Term, str]:
    """The body and the name that it binds. A variable with indices, such as z_i, gets a plain name."""
    body, variable = term.args[:2]
    if variable.op != "sym":
        raise Unsupported
    if not variable.args:
        return _apart(scope, body, variable)
    name, indices = repr(sym(variable.name, *variable.args)), [scope.value(index) for index in variable.args]
    used = variable.free - {variable.name}

    def renamed(part: Term) -> Term:
        scope.a.spend(1)
        if variable.name not in part.free:
            return part
        if part.op in ("sum", "prod", "integral", "total", "limit", "let") and part.args[1].name in used:
            raise Unsupported
        if part.op == "tuple":
            # A density must still know which random variable takes the value.
            return part.map(
                lambda item: node("rel", item, renamed(item), name="=") if item.op == "sym" else fixed(item)
            )
        if part.op != "sym" or part.name != variable.name:
            return part.map(renamed)
        if part.args[: len(indices)] == variable.args:
            return Term("sym", name, part.args[len(indices) :], part.shape)
        # Any other entry must be a different one, whatever the variables bound in between may be.
        if any(not index.free <= term.free for index in part.args):
            raise Unsupported
        gaps = [(scope.value(its) - mine).rational for mine, its in zip(indices, part.args, strict=False)]
        if not any(gaps):
            raise Unsupported
        return part

    def fixed(item: Term) -> Term:
        return item.with_args([item.args[0], renamed(item.args[1])]) if item.op == "rel" else renamed(item)

    return renamed(body), name


def _sum(scope: Scope, term: Term, at: At) -> Poly:
    ends = tuple(extended(scope, end) for end in term.args[2:])
    body, name = _plain(scope, term)
    if term.op == "sum" and (indices := listed(ends)) is not None:
        return total(scope.binding({name: index}).value(body, at) for index in indices)
    if term.op == "total":
        domain = f"set {term.name}" if term.name else _whole_range(scope, *term.args)
        ends = (*scope.mentioned(term.name), *map(scope.value, term.args[1].args))
    else:
        domain = "index" if term.op == "sum" else "real"
    if domain == "real" and term.args[1].shape:
        raise Unsupported
    variable = scope.variable(domain, ends, at)
    return summation(scope.a, (variable,), scope.binding({name: variable.poly}).value(body, at))


def _whole_range(scope: Scope, body: Term, variable: Term) -> str:
    """Named after the random variable whose values these are, and then after its support, if that is known."""
    parts = distinct([body])
    scope.a.spend(10 + len(parts) // 4)
    densities = [part for part in parts if part.op == "density"]
    items = [item for density in densities for group in density.args for item in group.args]
    owners = [item.args[0].name for item in items if item.op == "rel" and item.args[1] == variable]
    traits = scope.a.traits.get(variable.name.rstrip("~"), frozenset()) - _UNRESTRICTIVE
    support = variable.shape or _SUPPORTS.get(traits, "unknown")
    return f"all {scope.a.variable_of(min(owners, default=variable.name))} {support}"


def _product(scope: Scope, term: Term, at: At) -> Poly:
    ends = tuple(extended(scope, end) for end in term.args[2:])
    body, name = _plain(scope, term)
    if at:
        raise Unsupported
    if (indices := listed(ends)) is not None:
        return bounded(scope.a.mul(*[scope.binding({name: index}).value(body) for index in indices]))
    variable = scope.variable("index", ends)
    return product(scope.a, variable, in_factors(scope.binding({name: variable.poly}), body))


def _limit_or_infinity(scope: Scope, term: Term, at: At) -> Poly:
    point = extended(scope, term.args[2])
    body, name = _plain(scope, term)
    if term.args[1].shape:
        raise Unsupported
    variable = scope.variable("near", (), (*at, point))
    value = scope.binding({name: variable.poly}, learns=False).value(body, at)
    from_above = not point and scope.a.has(name, Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT)
    return limit(scope.a, value, variable, point, from_above=from_above)


def _limit(scope: Scope, term: Term, at: At) -> Poly:
    try:
        value = _limit_or_infinity(scope, term, at)
    except Unsupported:
        return _functional(scope, term, at)
    if is_infinite(value):
        raise Undecided
    return value


def _functional(scope: Scope, term: Term, at: At) -> Poly:
    """An unknown value that depends on the body as a function of its variables."""
    body, head, *others = term.args
    names = [variable.name for variable in (head.args if head.op == "tuple" else [head])]
    if body.shape or not names or any(variable.args for variable in (head.args if head.op == "tuple" else [head])):
        raise Unsupported
    variables = tuple(scope.variable(f"any {name}", (), at) for name in names)
    inner = scope.binding({name: x.poly for name, x in zip(names, variables, strict=True)}, learns=False)
    rule = array(scope.a, variables, inner.value(body))
    points = [extended(scope, other) for other in others]
    return call((term.op, term.name), scope.a, rule, *points, *scope.mentioned(term.name.partition(" ")[2]), *at)


def stand_in(scope: Scope, term: Term, traits: frozenset[Trait]) -> str:
    """A new name for a symbol."""
    a = scope.a
    name = f"{term.name}°{len(a.traits)}"
    a.traits[name] = traits
    if term.name in a.arrays:
        a.arrays[name] = a.arrays[term.name]
    return name


def _derivative(scope: Scope, term: Term, at: At) -> Poly:
    a, (body, variable) = scope.a, term.args
    inner_at = by_at = at
    if body.shape and variable.shape:
        inner_at, by_at = placed(body, at[:1]), placed(variable, at[1:])
    elif term.shape != (body.shape or variable.shape):
        raise Undecided
    name = scope.names.get(variable.name, variable.name)
    if not (isinstance(name, str) and a.has(name, *_STRUCTURAL)):
        return _slope(scope, body, inner_at, variable, by_at)
    # The entries of a matrix vary one at a time, whatever structure it has at the point.
    free = stand_in(scope, variable, a.traits[name] - _STRUCTURAL)
    slope = _slope(scope.binding({variable.name: free}), body, inner_at, variable, by_at)
    return Substitution(a, {}, {free: lambda *indices: symbol(a, name, *indices)}, faithful=True)(slope)


def _slope(scope: Scope, body: Term, at: At, variable: Term, by_at: At) -> Poly:
    target = scope.value(variable, by_at).lone
    if target is None:
        raise Unsupported
    return Derivative(scope.a, target)(scope.value(body, at))


def _parameters(target: Term) -> Iterator[str]:
    for index in target.args:
        if index.op != "sym" or index.args or target.args.count(index) > 1:
            raise Unsupported
        yield index.name


def _let(scope: Scope, term: Term, at: At) -> Poly:
    a, (body, target, value) = scope.a, term.args
    if target.op != "sym" or target.shape != value.shape:
        raise Unsupported
    parameters = list(_parameters(target))
    count = len(parameters) + sum(size != "1" for size in target.shape or ())
    traits = (
        {Trait.RANDOM}
        if any(a.has(name, Trait.RANDOM) for name in scope.meanings(value.free)[1] if isinstance(name, str))
        else set()
    )
    if not count and is_whole(a, scope.value(value)):
        traits.add(Trait.INDEX)
    name = stand_in(scope, target, frozenset(traits))

    def meaning(*indices: Poly) -> Poly:
        if len(indices) != count:
            raise Unsupported
        inner = scope.binding(dict(zip(parameters, indices, strict=False))) if parameters else scope
        return inner.value(value, placed(value, indices[len(parameters) :]))

    taken = scope.taken.union(*[index.free for index in at])
    body, bound = _apart(scope, body, target)
    result = scope.binding({bound: name}).value(body, at)
    return Substitution(a, {}, {name: meaning}, faithful=scope.learns, taken=taken)(result)


RULES: dict[str, Rule] = {
    **dict.fromkeys(("sum", "integral", "total"), _sum),
    "prod": _product,
    "limit": _limit,
    "optimum": _functional,
    "diff": _derivative,
    "let": _let,
}
