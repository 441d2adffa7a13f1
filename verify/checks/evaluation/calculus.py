"""Evaluation rules for derivatives, integrals, series, limits and optima."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial

from flint import arb, arb_mat

from verify.checks.evaluation.algebra import finite_repetition, smooth
from verify.checks.evaluation.arithmetic import entries, entrywise, is_finite
from verify.checks.evaluation.evaluator import Environment, Evaluator, bind, evaluates, label
from verify.checks.evaluation.world import Indices, Number, Undefined, Unsupported, Value, uniform
from verify.meaning.setting import Trait
from verify.terms import INFINITY, Term

_STEP = arb(2) ** -64
_NEGLIGIBLE = 1e-21
NODES = 3
"""How many points stand for a range that is not computed."""


def size(value: Value) -> arb:
    return (sum(map(abs, value.entries()), arb(0)) if isinstance(value, arb_mat) else abs(arb(value))).upper()


def widened(value: Value, error: arb) -> Value:
    return entrywise(lambda entry: arb(entry) + arb(0, error.upper()), value)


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
    step = _STEP**2 if is_alone else _STEP
    ev.differentiating += 1
    try:
        here = ev.value(body, environment) if is_alone else None
        for place in ev.places(variable, environment):
            centre = ev.cell(variable.name, place, environment)
            ahead, behind = (
                ev.value(
                    body,
                    ev.moved(
                        environment,
                        variable.name,
                        (place, way, is_alone),
                        partial(dict, [(place, centre + way * step)]),
                    ),
                )
                if here is None or way > 0
                else here
                for way in (1, -1)
            )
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


def node(key: object, at: int) -> float:
    return 0.1 + 0.8 * (at + uniform("node", key, at)) / NODES


@lru_cache(maxsize=1024)
def weight(key: object, at: int) -> arb:
    return arb(0.4 + uniform("weight", key, at))


def at_node(ev: Evaluator, variable: Term, environment: Environment, key: object, at: int) -> Environment:
    """Every entry of the variable moves; the first is the node itself, which is what a density looks at."""
    places = tuple(ev.places(variable, environment))
    is_matrix = variable.shape is not None and variable.shape[1] != "1"

    def cells() -> dict[Indices, Number]:
        return {
            place: arb(node((key, tuple(sorted(place[-2:]))) if count else key, at))
            + 4 * (is_matrix and place[-1] == place[-2])
            for count, place in enumerate(places)
        }

    return ev.moved(environment, variable.name, ("node", key, at, places), cells)


def _may_break(ev: Evaluator, body: Term, variable: Term) -> bool:
    """The body may follow another formula where the variable is negative, so positive nodes will not do."""
    is_signed = not ev.world.setting.has(variable.name, Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT)
    kinks = [
        part for part in body.walk() if part.name in ("abs", "sign", "max", "min", "sqrt") or part.op in ("rel", "norm")
    ]
    return is_signed and not body.holds("density") and any(variable.name in kink.free for kink in kinks)


def moves_an_unknown(body: Term, name: str) -> bool:
    """Some function or sequence of this variable is unknown. Our stand-ins for those are bounded; it need not be."""
    return any(
        (part.op in ("call", "opaque", "density", "sym") and any(name in arg.free for arg in part.args))
        or (part.op == "sym" and name in part.name.partition("_")[2])
        for part in body.walk()
    )


@evaluates("total")
def total(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, variable = term.args
    if ev.exact and not term.name and not variable.shape and is_concrete(body):
        is_positive = ev.world.setting.has(variable.name, Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT)
        upper = arb(1) if ev.world.setting.has(variable.name, Trait.UNIT) else arb.pos_inf()
        return _quadrature(ev, term, environment, arb(0) if is_positive else arb.neg_inf(), upper)
    key = term.name
    values = [ev.value(body, at_node(ev, variable, environment, key, at)) * weight(key, at) for at in range(NODES)]
    return sum(values[1:], values[0])


def is_concrete(body: Term) -> bool:
    return not any(part.op in ("density", "opaque", "call") for part in body.walk())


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
    if is_whole_line and _may_break(ev, body, variable):
        start, length = arb(-1), arb(2)
    values = [
        ev.value(body, bind(environment, variable.name, {place: start + length * node(key, at)})) * weight(key, at)
        for at in range(NODES)
    ]
    if ev.differentiating and not all(limit.free.isdisjoint(environment) for limit in term.args[2:]):
        raise Undefined(term)
    return sum(values[1:], values[0])


@cache
def _abscissa(kind: str, step: int) -> tuple[arb, arb]:
    """A point and weight of the double-exponential rules, at t = step / 64."""
    t = arb(step) / 64
    u, speed = t.sinh() * arb.pi() / 2, t.cosh() * arb.pi() / 2
    if kind == "finite":
        return (1 / (1 + (-2 * u).exp())).mid(), (speed / (2 * u.cosh() ** 2)).mid()
    if kind == "half":
        return u.exp().mid(), (speed * u.exp()).mid()
    return u.sinh().mid(), (speed * u.cosh()).mid()


def _quadrature(ev: Evaluator, term: Term, environment: Environment, lower: arb, upper: arb) -> Value:
    body, variable = term.args[:2]
    if lower > upper:
        return -_quadrature(ev, term, environment, upper, lower)
    if lower < 0 < upper and any(part.name in ("abs", "max", "sign") or part.op == "rel" for part in body.walk()):
        return _quadrature(ev, term, environment, lower, arb(0)) + _quadrature(ev, term, environment, arb(0), upper)
    place = ev.indices(variable.args, environment)
    kind = ("line", "half", "finite")[lower.is_finite() + upper.is_finite()]

    def weighted(step: int) -> Value:
        point, factor = _abscissa(kind, step)
        if kind == "finite":
            point, factor = lower + (upper - lower) * point, factor * (upper - lower)
        elif kind == "half":
            point = lower + point if lower.is_finite() else upper - point
        return ev.value(body, bind(environment, variable.name, {place: point})) * factor

    return _trapezoid(weighted, term, precise=not ev.differentiating)


def _trapezoid(weighted: Callable[[int], Value], term: Term, *, precise: bool) -> Value:
    running = weighted(0)
    mass, ends = size(running), []
    for direction in (-16, 16):
        step, small = 0, 0
        while small < 2:
            step += direction
            if abs(step) > 304:
                raise Undefined(term.args[0])
            running += (value := weighted(step))
            mass += size(value)
            small = small + 1 if size(value) <= mass * _NEGLIGIBLE and abs(step) > 64 else 0
        ends.append(step - direction)
    for stride in (8, 4, 2, 1):
        before = running * (2 * stride) / 64
        for step in range(ends[0] + stride, ends[1], 2 * stride):
            running += weighted(step)
        estimate = running * stride / 64
        # Halving the stride about doubles the number of right digits.
        change = size(estimate - before) / (mass / 4) if mass > 0 else arb(0)
        if stride <= 4 and change < 1e-10:
            return widened(estimate, mass * (change**1.5 if change > 0 else 0) + mass * 1e-19) if precise else estimate
    raise Undefined(term.args[0])


@evaluates("sum", "prod")
def repetition(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, index, lower, upper = term.args
    if upper != INFINITY:
        return finite_repetition(ev, term, environment)
    if term.op == "prod":
        raise Unsupported("an infinite product")
    first = ev.integer(lower, environment)
    running: Value = ev.shaped(term, [0] * ev.count(term))
    mass, small = arb(0), 0
    for at in range(first, first + 600 if ev.exact else max(first, 4) + 2):
        value = ev.value(body, bind(environment, index.name, {(): at}))
        running += value if ev.exact or at < 4 else value * weight("series", at)
        mass += size(value)
        small = small + 1 if size(value) <= mass * _NEGLIGIBLE and mass > 0 else 0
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

    far, close = near(100, 1), near(120, 1)
    change = size(close - far)
    if not isinstance(close, arb_mat) and change > 1 and abs(close) > abs(far):
        return arb.pos_inf() if close > 0 else arb.neg_inf()
    if point.is_finite():
        # The function may live on one side of the point only.
        with suppress(Undefined):
            change += size(near(120, -1) - close)
    return widened(close, 100 * change + size(close) * 1e-30)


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
                inner = at_node(ev, variable, inner, count, at)
                if _may_break(ev, body, variable):
                    cells = inner[variable.name].cells
                    inner = bind(inner, variable.name, {place: (16, -4)[at] * cell for place, cell in cells.items()})
        samples += entries(ev.value(body, inner))
    if not all(map(is_finite, samples[len(extra) :])):
        raise Undefined(body)
    return smooth(ev, term, samples)
