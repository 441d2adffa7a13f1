"""Evaluation rules for numbers, arrays, finite sums and unknown functions."""

from fractions import Fraction
from functools import lru_cache, partial
from random import Random

from flint import arb, arb_mat

from verify.checks.evaluation import arithmetic
from verify.checks.evaluation.arithmetic import entries, entrywise, is_finite, plus, scalar
from verify.checks.evaluation.evaluator import Environment, Evaluator, Layer, bind, evaluates
from verify.checks.evaluation.world import Indices, Number, Range, Undefined, Unsupported, Value, uniform
from verify.meaning.setting import Trait
from verify.terms import INFINITY, Term, substitute

MOST_TERMS = 2000
_LARGEST_ARGUMENT = arb(1e40)


@evaluates("num")
def numeral(_: Evaluator, term: Term, __: Environment) -> Value:
    return int(term.name) if term.name.isdigit() else arithmetic.ball(Fraction(term.name))


@evaluates("const")
def constant(_: Evaluator, term: Term, __: Environment) -> Value:
    return {"pi": arb.pi, "e": arb.const_e, "inf": arb.pos_inf}[term.name]()


@evaluates("sym")
def symbol(ev: Evaluator, term: Term, environment: Environment) -> Value:
    return ev.shaped(term, [ev.cell(term.name, place, environment) for place in ev.places(term, environment)])


@evaluates("add")
def addition(ev: Evaluator, term: Term, environment: Environment) -> Value:
    total = ev.value(term.args[0], environment)
    for arg in term.args[1:]:
        total = plus(total, ev.value(arg, environment))
    return total


@evaluates("neg")
def negation(ev: Evaluator, term: Term, environment: Environment) -> Value:
    return -ev.value(term.args[0], environment)


@evaluates("mul")
def multiplication(ev: Evaluator, term: Term, environment: Environment) -> Value:
    product = ev.value(term.args[0], environment)
    for arg in term.args[1:]:
        # A zero factor wins over a log of zero, as in 0 log 0, and an indicator guards what follows it.
        if isinstance(product, int) and not product and not term.shape:
            return 0
        product = product * ev.value(arg, environment)
    return product if term.shape else scalar(product)


@evaluates("div")
def division(ev: Evaluator, term: Term, environment: Environment) -> Value:
    top, bottom = ev.value(term.args[0], environment), ev.value(term.args[1], environment)
    if isinstance(bottom, arb_mat):
        if all(entry != 0 for entry in bottom.entries()):
            return entrywise(lambda a, b: arb(a) / b, top, bottom)
    elif bottom != 0:
        return top / arb(bottom)
    raise Undefined(term.args[1])


@evaluates("pow")
def power(ev: Evaluator, term: Term, environment: Environment) -> Value:
    base, exponent = ev.value(term.args[0], environment), ev.number(term.args[1], environment)
    raised = arithmetic.matrix_power if isinstance(base, arb_mat) else arithmetic.raised
    if not is_finite(value := raised(base, exponent)):
        raise Undefined(term.args[0])
    return value


@evaluates("fn")
def function(ev: Evaluator, term: Term, environment: Environment) -> Value:
    args = [ev.value(arg, environment) for arg in term.args]
    value = entrywise(arithmetic.FUNCTIONS[term.name], *args)
    if term.name in ("abs", "sign", "max", "min"):
        ev.branches.setdefault(term, set()).add(
            arithmetic.order(entries(args[0])[0], entries(args[-1])[0] if args[1:] else 0)
        )
    if not is_finite(value):
        raise Undefined(term.args[0])
    return value


@evaluates("hadamard")
def hadamard(ev: Evaluator, term: Term, environment: Environment) -> Value:
    return entrywise(lambda a, b: a * b, *[ev.value(arg, environment) for arg in term.args])


@evaluates("transpose", "trace", "det")
def of_matrix(ev: Evaluator, term: Term, environment: Environment) -> Value:
    array = ev.value(term.args[0], environment)
    return getattr(array, term.op)() if isinstance(array, arb_mat) else array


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
    sides = [ev.world.extent(side) for side in array.shape or () if side != "1"]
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


@evaluates("rel")
def relation(ev: Evaluator, term: Term, environment: Environment) -> Value:
    if term.name not in arithmetic.RELATIONS:
        return unknown(ev, term, environment)
    left, right = (ev.number(arg, environment) for arg in term.args)
    holds = int(arithmetic.order(left, right) in arithmetic.RELATIONS[term.name])
    ev.branches.setdefault(term, set()).add(holds)
    return holds


@evaluates("and", "indicator")
def conjunction(ev: Evaluator, term: Term, environment: Environment) -> Value:
    values = [ev.number(arg, environment) for arg in term.args]
    return int(all(value > 0 for value in values))


@evaluates("cases")
def cases(ev: Evaluator, term: Term, environment: Environment) -> Value:
    for at in range(0, len(term.args), 2):
        if at + 1 == len(term.args) or ev.number(term.args[at + 1], environment) > 0:
            return ev.value(term.args[at], environment)
    raise Undefined(term.args[1])


def finite_repetition(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, index, lower, upper = term.args
    first, last = ev.integer(lower, environment), ev.integer(upper, environment)
    if last - first > MOST_TERMS:
        raise Unsupported("a sum has too many terms")
    if last < first - 1:
        raise Undefined(upper)
    ev.spend((last - first) // 2 + 1)
    place = ev.indices(index.args, environment)
    total: Value = ev.shaped(term, [0] * ev.count(term)) if term.op == "sum" else 1
    for at in range(first, last + 1):
        value = ev.value(body, ev.moved(environment, index.name, (place, at), partial(dict, [(place, at)])))
        total = total + value if term.op == "sum" else total * value
    return total


@evaluates("let")
def let(ev: Evaluator, term: Term, environment: Environment) -> Value:
    body, target, value = term.args
    parameters = [index.name for index in target.args if index.op == "sym"]
    found: dict[Indices, dict[Indices, Number]] = {}

    def rule(indices: Indices) -> Number | None:
        head = indices[: len(target.args)]
        if len(head) < len(target.args):
            return None
        if head not in found:
            inner = environment
            for name, index in zip(parameters, head, strict=False):
                inner = bind(inner, name, {(): index if isinstance(index, int) else arb(index)})
            found[head] = dict(zip(ev.places(target, inner), entries(ev.value(value, inner)), strict=True))
        return found[head].get(indices)

    try:
        return ev.value(body, {**environment, target.name: Layer({}, rule, environment.get(target.name))})
    except Undefined as error:
        # It is the symbols of the value that must be confined.
        raise Undefined(error.culprit if target.args else substitute(error.culprit, {target.name: value})) from None


@evaluates("opaque", "call")
def unknown(ev: Evaluator, term: Term, environment: Environment) -> Value:
    arguments = [entry for arg in term.args for entry in entries(ev.value(arg, environment))]
    return smooth(ev, term, arguments)


@lru_cache(maxsize=2048)
def _waves(seed: int, name: str, cell: int, count: int) -> arb_mat:
    """For each of three waves, its phase and then its rate in each argument."""
    draw = Random(uniform(seed, name, cell)).random
    return arb_mat([[6 * draw(), *(0.2 + draw() for _ in range(count))] for _ in range(3)])


def smooth(ev: Evaluator, term: Term, arguments: list[Number]) -> Value:
    """A random smooth function of the arguments, the same one wherever the name is the same."""
    world, name = ev.world, term.name or term.op
    if not sum(map(abs, arguments)) < _LARGEST_ARGUMENT:
        arguments = [argument if is_finite(argument) else 977 * arithmetic.order(argument, 0) for argument in arguments]
        if max(map(abs, arguments)) > _LARGEST_ARGUMENT:
            raise Undefined(term)
    seed = world.reseeded.get(name, world.seed)
    ev.budget.steps -= ev.count(term) * (1 + len(arguments) // 4)
    point = arb_mat(len(arguments) + 1, 1, [1, *arguments])
    cells: list[Number] = [
        sum(map(arb.sin, (_waves(seed, name, cell, len(arguments)) * point).entries()))
        for cell in range(ev.count(term))
    ]
    if world.narrowed.get(name) is Range.SMALL or world.setting.has(name, Trait.UNIT):
        cells = [1 / (1 + arb(cell).exp()) for cell in cells]
    elif name in world.narrowed or world.setting.has(name, Trait.POSITIVE):
        cells = [(arb(cell) / 2).exp() for cell in cells]
    return ev.shaped(term, cells)
