"""Evaluation rules for numbers, arrays and finite sums."""

from fractions import Fraction
from functools import lru_cache
from math import prod
from weakref import proxy

from flint import arb, arb_mat, ctx

from verify.checks.evaluation import arithmetic
from verify.checks.evaluation.arithmetic import entries, entrywise, is_finite, plus, scalar
from verify.checks.evaluation.evaluator import (
    Environment,
    Evaluator,
    Layer,
    Parts,
    Run,
    bind,
    compiles,
    evaluates,
    integer,
    label,
)
from verify.checks.evaluation.survey import FORKS
from verify.checks.evaluation.unknowns import unknown
from verify.checks.evaluation.world import Indices, Number, Undefined, Unsupported, Value
from verify.terms import INFINITY, TWO, Term, rational, substitute

MOST_TERMS = 2000


@compiles("num")
def numeral(term: Term, _: Parts) -> Run:
    try:
        value = Fraction(term.name)
    except ValueError:
        raise Unsupported("a number has too many digits") from None
    return _rational(value)


def _rational(value: Fraction) -> Run:
    if value.denominator == 1:
        whole = value.numerator
        return lambda _, __: whole
    balls: dict[int, Number] = {}
    return lambda _, __: balls[ctx.prec] if ctx.prec in balls else balls.setdefault(ctx.prec, arithmetic.ball(value))


@evaluates("const")
def constant(_: Evaluator, term: Term, __: Environment) -> Value:
    return {"pi": arb.pi, "e": arb.const_e, "inf": arb.pos_inf}[term.name]()


@compiles("sym")
def symbol(term: Term, parts: Parts) -> Run:
    name = term.name
    if term.args or term.shape:
        return _family(term, [parts.run(index) for index in term.args], is_bound=name in parts.bound)

    def bound(ev: Evaluator, environment: Environment) -> Value:
        found = environment[name].cells.get(())
        return ev.cell(name, (), environment) if found is None else found

    def free(ev: Evaluator, environment: Environment) -> Value:
        found = ev.world.cells.get(address)
        return ev.cell(name, (), environment) if found is None else found

    address = name, ()
    return bound if name in parts.bound else free


def _family(term: Term, indices: list[Run], *, is_bound: bool) -> Run:
    name, shape = term.name, term.shape

    def run(ev: Evaluator, environment: Environment) -> Value:
        first: Indices = ()
        for index in indices:
            at = index(ev, environment)
            first += (at if type(at) is int else label(at),)
        if not shape:
            found = environment[name].cells.get(first) if is_bound else ev.world.cells.get((name, first))
            return ev.cell(name, first, environment) if found is None else found
        rows, columns = ev.world.extents[shape]
        return arb_mat(len(rows), len(columns), ev.cells(name, ev.places(term, environment, first), environment))

    return run


@compiles("add")
def addition(term: Term, parts: Parts) -> Run:
    first, *rest = map(parts.run, term.args)
    has_arrays = any(arg.shape for arg in term.args)

    def run(ev: Evaluator, environment: Environment) -> Value:
        total = first(ev, environment)
        for each in rest:
            total = plus(total, each(ev, environment)) if has_arrays else total + each(ev, environment)
        return total

    return run


@compiles("neg")
def negation(term: Term, parts: Parts) -> Run:
    inner = parts.run(term.args[0])
    return lambda ev, environment: -inner(ev, environment)


@compiles("mul")
def multiplication(term: Term, parts: Parts) -> Run:
    first, *rest = map(parts.run, term.args)
    is_number = not term.shape

    def run(ev: Evaluator, environment: Environment) -> Value:
        product = first(ev, environment)
        for each in rest:
            # A zero factor wins over a log of zero, as in 0 log 0, and an indicator guards what follows it.
            if type(product) is int and not product and is_number:
                return 0
            product = product * each(ev, environment)
        return scalar(product) if type(product) is arb_mat and is_number else product

    return run


@compiles("div")
def division(term: Term, parts: Parts) -> Run:
    above, below = map(parts.run, term.args)
    if term.size == 3 and (value := rational(term)) and value.denominator > 1:
        return _rational(value)

    def run(ev: Evaluator, environment: Environment) -> Value:
        top, bottom = above(ev, environment), below(ev, environment)
        if isinstance(bottom, arb_mat):
            if all(entry != 0 for entry in bottom.entries()):
                return entrywise(lambda a, b: arb(a) / b, top, bottom)
        elif bottom != 0:
            return (arb(top) if type(top) is int else top) / bottom
        raise Undefined(term.args[1])

    return run


@compiles("pow")
def power(term: Term, parts: Parts) -> Run:
    below, above = map(parts.run, term.args)
    is_square = term.args[1].key == TWO.key

    def run(ev: Evaluator, environment: Environment) -> Value:
        base = below(ev, environment)
        if type(base) is arb_mat:
            value = arithmetic.matrix_power(base, scalar(above(ev, environment)))
        else:
            value = base * base if is_square else arithmetic.raised(base, scalar(above(ev, environment)))
        if not is_finite(value):
            raise Undefined(term.args[0])
        return value

    return run


@compiles("fn")
def function(term: Term, parts: Parts) -> Run:
    arguments, apply = [parts.run(arg) for arg in term.args], arithmetic.FUNCTIONS[term.name]
    has_arrays, is_kink = any(arg.shape for arg in term.args), term.name in FORKS

    def run(ev: Evaluator, environment: Environment) -> Value:
        args = []
        for argument in arguments:
            args.append(argument(ev, environment))
        value = entrywise(apply, *args) if has_arrays else apply(*args)
        if is_kink:
            ev.branches[term].add(arithmetic.order(entries(args[0])[0], entries(args[-1])[0] if args[1:] else 0))
        if not is_finite(value):
            raise Undefined(term.args[0])
        return value

    def of_number(ev: Evaluator, environment: Environment) -> Value:
        value = apply(arguments[0](ev, environment))
        if isinstance(value, arb) and not value.is_finite():
            raise Undefined(term.args[0])
        return value

    return run if has_arrays or is_kink or len(arguments) > 1 else of_number


@evaluates("hadamard")
def hadamard(ev: Evaluator, term: Term, environment: Environment) -> Value:
    return entrywise(lambda a, b: a * b, *[ev.value(arg, environment) for arg in term.args])


@compiles("transpose", "trace", "det")
def of_matrix(term: Term, parts: Parts) -> Run:
    inner, method = parts.run(term.args[0]), getattr(arb_mat, term.op)
    return lambda ev, environment: method(array) if type(array := inner(ev, environment)) is arb_mat else array


@evaluates("diag")
def diagonal(ev: Evaluator, term: Term, environment: Environment) -> Value:
    cells = entries(ev.value(term.args[0], environment))
    if ev.count(term) < len(cells):
        return ev.shaped(term, cells[:: ev.count(term) + 1])
    return ev.shaped(term, [cell * (row == column) for row, cell in enumerate(cells) for column in range(len(cells))])


@evaluates("norm")
def norm(ev: Evaluator, term: Term, environment: Environment) -> Value:
    sizes = [abs(entry) for entry in entries(ev.value(term.args[0], environment))]
    if term.args[1] == INFINITY:
        return max(sizes)
    order = ev.number(term.args[1], environment)
    if order == 0:
        return sum(size > 0 for size in sizes)
    total = sum(arithmetic.raised(size, order) for size in sizes)
    return arithmetic.FUNCTIONS["sqrt"](total) if order == 2 else arithmetic.raised(total, 1 / arb(order))


@evaluates("entry")
def entry(ev: Evaluator, term: Term, environment: Environment) -> Value:
    array, *indices = term.args
    sides = [ev.world.extents.along(side) for side in array.shape or () if side != "1"]
    place = 0
    for side, index in zip(sides, indices, strict=True):
        if (at := ev.integer(index, environment)) not in side:
            raise Undefined(index)
        place = place * len(side) + side.index(at)
    return entries(ev.value(array, environment))[place]


@evaluates("identity", "ones")
def filled(ev: Evaluator, term: Term, _: Environment) -> Value:
    ones = ev.shaped(term, [1] * ev.count(term))
    return ones if term.op == "ones" else ones**0


@evaluates("matrix")
def blocks(ev: Evaluator, term: Term, environment: Environment) -> Value:
    values = [ev.value(arg, environment) for arg in term.args]
    tables = [value.tolist() if isinstance(value, arb_mat) else [[value]] for value in values]
    width = int(term.name)
    bands = [tables[at : at + width] for at in range(0, len(tables), width)]
    return arb_mat(
        [[cell for piece in pieces for cell in piece] for band in bands for pieces in zip(*band, strict=True)]
    )


@compiles("rel")
def relation(term: Term, parts: Parts) -> Run:
    if term.name not in arithmetic.RELATIONS:
        return unknown(term, parts)
    (left, right), orders = map(parts.run, term.args), arithmetic.RELATIONS[term.name]

    def run(ev: Evaluator, environment: Environment) -> Value:
        holds = int(arithmetic.order(scalar(left(ev, environment)), scalar(right(ev, environment))) in orders)
        ev.branches[term].add(holds)
        return holds

    return run


@compiles("and", "indicator")
def conjunction(term: Term, parts: Parts) -> Run:
    events = [parts.run(arg) for arg in term.args]
    return lambda ev, environment: int(min([scalar(event(ev, environment)) > 0 for event in events]))


@evaluates("cases")
def cases(ev: Evaluator, term: Term, environment: Environment) -> Value:
    for at in range(0, len(term.args), 2):
        if at + 1 == len(term.args) or ev.number(term.args[at + 1], environment) > 0:
            return (ev.value if term.shape else ev.number)(term.args[at], environment)
    raise Undefined(term.args[1])


def finite_repetition(term: Term, parts: Parts) -> Run:
    _, index, lower, upper = term.args
    body, start, end = parts.body(term.args[0], index.name), parts.run(lower), parts.run(upper)

    def run(ev: Evaluator, environment: Environment) -> Value:
        first, last = integer(start(ev, environment), lower), integer(end(ev, environment), upper)
        if last - first > MOST_TERMS:
            raise Unsupported("a sum has too many terms")
        if last < first - 1:
            raise Undefined(upper)
        ev.spend((last - first) // 2 + 1)
        values = ev.under_each(body, environment, index.name, _counts(ev.indices(index.args, environment), first, last))
        if term.op == "prod":
            return prod(values)
        return sum(values, ev.shaped(term, [0] * ev.count(term)) if term.shape else 0)

    return run


@lru_cache(maxsize=256)
def _counts(place: Indices, first: int, last: int) -> list[Layer]:
    return [Layer({place: at}, is_lasting=True) for at in range(first, last + 1)]


@evaluates("let")
def let(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, target, value = term.args
    parameters = [index.name for index in target.args if index.op == "sym"]
    found: dict[Indices, dict[Indices, Number]] = {}
    # The evaluator keeps the rule, and a cycle would outlive the trial.
    owner: Evaluator = proxy(ev)

    def rule(indices: Indices) -> Number | None:
        head = indices[: len(target.args)]
        if len(head) < len(target.args):
            return None
        if head not in found:
            inner = environment
            for name, index in zip(parameters, head, strict=False):
                inner = bind(inner, name, {(): index if isinstance(index, int) else arb(index)})
            found[head] = dict(zip(owner.places(target, inner), entries(owner.value(value, inner)), strict=True))
        return found[head].get(indices)

    try:
        return ev.value(body, {**environment, target.name: Layer({}, rule, environment.get(target.name))})
    except Undefined as error:
        # It is the symbols of the value that must be confined.
        raise Undefined(error.culprit if target.args else substitute(error.culprit, {target.name: value})) from None
