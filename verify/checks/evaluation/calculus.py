"""Evaluation rules for derivatives, integrals, series, limits and optima."""

from contextlib import suppress
from functools import lru_cache, partial

from flint import arb, arb_mat

from verify.checks.evaluation.algebra import finite_repetition
from verify.checks.evaluation.arithmetic import entries, is_finite, size, widened
from verify.checks.evaluation.degrees import degree
from verify.checks.evaluation.evaluator import (
    Environment,
    Evaluator,
    Layer,
    Parts,
    Run,
    bind,
    compiles,
    evaluates,
    label,
)
from verify.checks.evaluation.peaks import peaks
from verify.checks.evaluation.quadrature import NEGLIGIBLE, Integrand, integrate, of_polynomial
from verify.checks.evaluation.survey import KINKS, is_computable, is_concrete
from verify.checks.evaluation.unknowns import smooth_in
from verify.checks.evaluation.world import Indices, Number, Style, Undefined, Unsupported, Value, uniform
from verify.meaning.setting import Trait
from verify.terms import INFINITY, Term

_STEP = arb(2) ** -64
_SMALL_STEP = _STEP**2
_FAR = 12
_DIVERGED = 1e60
NODES = 3
"""How many points stand for a range that is not computed."""
HEAVY_DIAGONAL = 4
"""Added to a matrix at each node, it keeps the matrix positive definite."""


@evaluates("diff")
def derivative(ev: Evaluator, term: Term, environment: Environment) -> Value:
    """Central differences, whose error at this precision is far below any difference that we report."""
    body, variable = term.args
    slopes, scale = [], arb(0)
    # A first derivative can afford a step so small that one side is enough.
    is_alone = (
        not ev.differentiating
        and not body.holds("diff", "integral", "limit")
        and not ev.world.setting.constraints
        and not ev.exact
    )
    step = _SMALL_STEP if is_alone else _STEP
    name, run = variable.name, ev.body(body, environment, variable.name)
    ev.differentiating += 1
    try:
        here = ev.value(body, environment) if is_alone else None
        for place in ev.budget.paced(ev.places(variable, environment)):
            ahead = run(ev, _nudged(ev, environment, name, place, 1, step))
            behind = run(ev, _nudged(ev, environment, name, place, -1, step)) if here is None else here
            slopes.append(entries((ahead - behind) / (step if is_alone else 2 * step)))
            scale += size(ahead)
    finally:
        ev.differentiating -= 1
    value = ev.shaped(term, [slope[at] for at in range(len(slopes[0])) for slope in slopes])
    if 0 < scale < 4 * size(value) * step and size(value) < step**0.75:
        # The body and its slope both vanish here, so what we measured is the error of the difference.
        return widened(value, 2 * size(value))
    is_computed = ev.exact and any(
        part.op in ("integral", "total", "limit") or part == INFINITY for part in body.walk()
    )
    return (
        value
        if ev.differentiating
        else widened(value, (scale + size(value)) * arb(2) ** (-52 if is_computed else -100))
    )


def _nudged(ev: Evaluator, environment: Environment, name: str, place: Indices, way: int, step: arb) -> Environment:
    """Derivatives in one variable share their points, so what their bodies share is computed once."""
    below = environment.get(name)
    key = name, place, way, step is _STEP, below
    if (layer := ev.layers.get(key)) is None:
        layer = ev.layers[key] = Layer({place: ev.cell(name, place, environment) + way * step}, None, below)
    return {**environment, name: layer}


def node(key: object, at: int) -> float:
    return 0.1 + 0.8 * (at + uniform("node", key, at)) / NODES


@lru_cache(maxsize=1024)
def weight(key: object, at: int) -> arb:
    return arb(0.4 + uniform("weight", key, at))


def _nodes(ev: Evaluator, variable: Term, environment: Environment, key: object) -> list[Layer]:
    layers = nodes_at(ev.places(variable, environment), variable.shape is not None and variable.shape[1] != "1", key)
    if ev.world.style is not Style.SPREAD or variable.shape:
        return layers
    start, length = _spread(ev, variable)
    return [Layer({place: start + length * cell for place, cell in layer.cells.items()}) for layer in layers]


def _spread(ev: Evaluator, variable: Term) -> tuple[arb, arb]:
    """The start and length of the stretch that holds the nodes of a whole range."""
    has, length = partial(ev.world.setting.has, variable.name), arb(4) ** (1 + ev.world.seed % 3)
    if has(Trait.UNIT):
        return arb(0), arb(1)
    return arb(0) if has(Trait.POSITIVE, Trait.NONNEGATIVE) else -length / 2, length


@lru_cache(maxsize=1024)
def nodes_at(places: tuple[Indices, ...], is_matrix: bool, key: object) -> list[Layer]:
    """Every entry of the variable moves; the first is the node itself, at which densities are normalised."""

    def cells(at: int) -> dict[Indices, Number]:
        return {
            place: arb(node((key, tuple(sorted(place[-2:]))) if count else key, at))
            + HEAVY_DIAGONAL * (is_matrix and place[-1] == place[-2])
            for count, place in enumerate(places)
        }

    return [Layer(cells(at), is_lasting=True) for at in range(NODES)]


def _weighted(values: list[Value], key: object) -> Value:
    total = values[0] * weight(key, 0)
    for at in range(1, NODES):
        total += values[at] * weight(key, at)
    return total


def _may_break(ev: Evaluator, body: Term, variable: Term) -> bool:
    """The body may follow another formula where the variable is negative, so positive nodes will not do."""
    is_signed = not ev.world.setting.has(variable.name, Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT)
    kinks = [part for part in body.walk() if part.name in (*KINKS, "sqrt") or part.op in ("rel", "norm")]
    return is_signed and not body.holds("density") and any(variable.name in kink.free for kink in kinks)


def moves_an_unknown(body: Term, name: str) -> bool:
    """Some function or sequence of this variable is unknown. Our stand-ins for those are bounded; it need not be."""
    return any(
        (part.op in ("call", "opaque", "density", "sym") and any(name in arg.free for arg in part.args))
        or (part.op == "sym" and name in part.name.partition("_")[2])
        for part in body.walk()
    )


@compiles("total")
def total(term: Term, parts: Parts) -> Run:
    key, variable = term.name, term.args[1]
    body = parts.body(term.args[0], variable.name)

    def run(ev: Evaluator, environment: Environment) -> Value:
        if ev.exact and is_computable(term):
            is_positive = ev.world.setting.has(variable.name, Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT)
            upper = arb(1) if ev.world.setting.has(variable.name, Trait.UNIT) else arb.pos_inf()
            return _quadrature(ev, term, environment, arb(0) if is_positive else arb.neg_inf(), upper)
        return _weighted(ev.under_each(body, environment, variable.name, _nodes(ev, variable, environment, key)), key)

    return run


@evaluates("integral")
def integral(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, variable = term.args[:2]
    lower, upper = (arb(ev.number(limit, environment)) for limit in term.args[2:])
    if lower.is_nan() or upper.is_nan() or variable.shape:
        raise Unsupported("the limits of an integral")
    is_whole_line = not lower.is_finite() and not upper.is_finite() and lower < upper
    if ev.exact and not (is_whole_line and not is_concrete(body)):
        return _quadrature(ev, term, environment, lower, upper)
    key = "" if is_whole_line else tuple(label(end) if end.is_finite() else str(end) for end in (lower, upper))
    place = ev.indices(variable.args, environment)
    start = lower if lower.is_finite() else upper - 1 if upper.is_finite() else arb(0)
    length = upper - start if upper.is_finite() else arb(1)
    if ev.world.style is Style.SPREAD and not (lower.is_finite() and upper.is_finite()):
        start, length = _spread(ev, variable)
        start = lower if lower.is_finite() else upper - length if upper.is_finite() else start
    elif is_whole_line and _may_break(ev, body, variable):
        start, length = arb(-1), arb(2)
    layers = [Layer({place: start + length * node(key, at)}) for at in range(NODES)]
    values = ev.under_each(ev.body(body, environment, variable.name), environment, variable.name, layers)
    if ev.differentiating and not all(limit.free.isdisjoint(environment) for limit in term.args[2:]):
        raise Undefined(term)
    total = _weighted(values, key)
    # Over a finite range, a constant gets its true integral.
    return total * (length / _weighted([1] * NODES, key)) if lower.is_finite() and upper.is_finite() else total


def _integrand(ev: Evaluator, term: Term, environment: Environment) -> Integrand:
    body, variable = term.args[:2]
    name, place = variable.name, ev.indices(variable.args, environment)
    run, inner, below = ev.body(body, environment, name), dict(environment), environment.get(name)

    def integrand(points: list[arb], times: int) -> list[Value]:
        values = []
        for point in ev.budget.paced(points, times):
            inner[name] = Layer({place: point}, None, below)
            values.append(run(ev, inner))
        return values

    return integrand


def _quadrature(ev: Evaluator, term: Term, environment: Environment, lower: arb, upper: arb) -> Value:
    body, variable = term.args[:2]
    if lower > upper:
        return -_quadrature(ev, term, environment, upper, lower)
    if lower.is_finite() and upper.is_finite():
        if variable.name not in body.free:
            return ev.value(body, environment) * (upper - lower)
        if (highest := degree(body, variable)) >= 0:
            return of_polynomial(_integrand(ev, term, environment), lower, upper, int(highest))
    if lower < 0 < upper and any(part.name in KINKS or part.op == "rel" for part in body.walk()):
        return _quadrature(ev, term, environment, lower, arb(0)) + _quadrature(ev, term, environment, arb(0), upper)
    # The rule looks closely only near the ends of its range, so a peak far inside must be made an end.
    for centre in peaks(term, lambda part: ev.number(part, environment)) if upper - lower > 2 * _FAR else ():
        if lower + _FAR < centre < upper - _FAR and (abs(centre) > _FAR or lower.is_finite() or upper.is_finite()):
            return _quadrature(ev, term, environment, lower, centre) + _quadrature(ev, term, environment, centre, upper)
    integrand, name = _integrand(ev, term, environment), variable.name
    is_damped = any(part.name == "exp" and name in part.free for part in body.walk())
    if (
        result := integrate(
            integrand, lower, upper, is_damped=is_damped, is_rough=ev.is_rough and not ev.differentiating
        )
    ) is None:
        raise Undefined(body)
    return result[0] if ev.differentiating else widened(*result)


@compiles("sum", "prod")
def repetition(term: Term, parts: Parts) -> Run:
    if term.args[3] != INFINITY:
        return finite_repetition(term, parts)
    return lambda ev, environment: _series(ev, term, environment)


def _series(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, index, lower, _ = term.args
    if term.op == "prod":
        raise Unsupported("an infinite product")
    first = ev.integer(lower, environment)
    running: Value = ev.shaped(term, [0] * ev.count(term))
    run, mass, small = ev.body(body, environment, index.name), arb(0), 0
    for at in range(first, first + 600 if ev.exact else max(first, 4) + 2):
        value = run(ev, bind(environment, index.name, {(): at}))
        running += value if ev.exact or at < 4 else value * weight("series", at)
        mass += size(value)
        if ev.exact and mass > _DIVERGED:
            break
        small = small + 1 if size(value) <= mass * NEGLIGIBLE and mass > 0 else 0
        if ev.exact and small > 2 and (not ev.differentiating or size(value) < mass * 1e-45):
            return running if ev.differentiating else widened(running, mass * 1e-18)
    if ev.exact:
        raise Undefined(body)
    return running


@evaluates("limit")
def limit(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, variable, target = term.args
    point = arb(ev.number(target, environment))
    place = ev.indices(variable.args, environment)
    if not ev.exact:
        return _functional(ev, term, environment, [point])

    if not point.is_finite() and moves_an_unknown(body, variable.name):
        raise Unsupported("the limit of an unknown sequence")

    def near(bits: int, side: int) -> Value:
        # One point is odd and one even, so that a sequence that alternates does not seem to settle.
        far = 2**bits + (bits == 100)
        value: Number = point + side * arb(2) ** -bits if point.is_finite() else far * (1 if point > 0 else -1)
        return ev.value(body, bind(environment, variable.name, {place: value}))

    def approached(side: int) -> tuple[Value, arb | None]:
        """With how much it still changes, or None if it grows without bound."""
        far, close = near(100, side), near(120, side)
        change = size(close - far)
        if not isinstance(close, arb_mat) and change > 1 and abs(close) > abs(far):
            return arb.pos_inf() if close > 0 else arb.neg_inf(), None
        return close, change

    side, *others = _sides(ev, term, point)
    close, change = approached(side)
    # The function may live on one side of the point only.
    opposite = None
    with suppress(Undefined):
        opposite = approached(others[0])[0] if others else None
    if opposite is not None and (change is None or not is_finite(opposite)) and opposite != close:
        raise Undefined(term)
    if change is None:
        return close
    return widened(close, 100 * (change if opposite is None else change + size(opposite - close)) + size(close) * 1e-30)


def _sides(ev: Evaluator, term: Term, point: arb) -> tuple[int, ...]:
    """From where a limit's variable can come: 1 is from above."""
    has = partial(ev.world.setting.has, term.args[1].name)
    if term.name == "+" or not point.is_finite() or (point == 0 and has(Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT)):
        return (1,)
    return (-1,) if (point == 1 and has(Trait.UNIT)) or (point == 0 and has(Trait.NEGATIVE)) else (1, -1)


@evaluates("optimum")
def optimum(ev: Evaluator, term: Term, environment: Environment) -> Value:
    return _functional(ev, term, environment, [])


def _functional(ev: Evaluator, term: Term, environment: Environment, extra: list[Number]) -> Value:
    """An unknown value that depends on the whole body, as a function of the bound variables."""
    body, bound = term.args[:2]
    samples = list(extra)
    for at in range(2):
        inner = environment
        for count, variable in enumerate(bound.args if bound.op == "tuple" else [bound]):
            if ev.world.setting.has(variable.name, Trait.SIZE, Trait.INDEX):
                inner = bind(inner, variable.name, {(): at + 1})
            else:
                layer, below = _nodes(ev, variable, inner, count)[at], inner.get(variable.name)
                if _may_break(ev, body, variable):
                    layer = Layer({place: (16, -4)[at] * cell for place, cell in layer.cells.items()})
                inner = {**inner, variable.name: ev.stacked(layer, below) if below else layer}
        samples += entries(ev.value(body, inner))
    if not all(map(is_finite, samples[len(extra) :])):
        raise Undefined(body)
    return smooth_in(ev, term, samples)
