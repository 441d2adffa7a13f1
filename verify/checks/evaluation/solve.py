"""Moves a world onto the equations that the note states, by Newton's method in one symbol for each."""

from itertools import combinations

from flint import arb, arb_mat

from verify.checks.evaluation.arithmetic import entries, plus
from verify.checks.evaluation.evaluator import Evaluator, bind
from verify.checks.evaluation.world import Indices, Number, Undefined
from verify.meaning.setting import Trait
from verify.meaning.summaries import remembered
from verify.terms import ONE, ZERO, Term

_STEP = arb(2) ** -110
_MOST_GROWING_STEPS = 12
"""After so many in a row, the root is at infinity."""
_FIXED = (Trait.SIZE, Trait.INDEX, Trait.COUNT, Trait.BINARY, Trait.SIGN, Trait.RANDOM, Trait.SIMPLEX, Trait.CENTRED)


def satisfy(ev: Evaluator) -> None:
    """Raises `Undefined` when this world cannot be moved onto the constraints."""
    used: frozenset[str] = frozenset()
    constraints = ev.world.setting.constraints
    for constraint in constraints:
        if constraint.name == "=":
            _move(ev, constraint, _pivot(ev, constraint, used))
            used |= constraint.free
    for constraint in constraints:
        if constraint.name != "=" and not ev.number(constraint) > 0:
            smaller, larger = constraint.args[:: 1 if "<" in constraint.name else -1]
            raise Undefined(Term("add", "", (larger, Term("neg", "", (smaller,)))) if constraint.name != "!=" else ONE)


def _move(ev: Evaluator, equation: Term, pivot: Term) -> None:
    """The solution is remembered, as each trial of a step meets the same equations."""
    address = pivot.key, ev.signature(equation), "solved"
    memory = {} if ev.budget.memory is None else ev.budget.memory
    if address not in memory:
        try:
            memory[address] = _solved(ev, equation, pivot)
        except Undefined as error:
            memory[address] = error.culprit
    if isinstance(solution := memory[address], Term):
        raise Undefined(solution)
    # The other cells are drawn first, or one of a symmetric matrix would follow its twin.
    cells = {place: ev.cell(pivot.name, place) for place in ev.places(pivot)} | solution
    ev.world.cells.update({(pivot.name, place): value for place, value in cells.items()})
    ev.signed[pivot.name] = hash(address)
    ev.values.clear()
    ev.marks.clear()


def _pivot(ev: Evaluator, equation: Term, used: frozenset[str]) -> Term:
    wanted = max(ev.count(side) for side in equation.args)
    symbols = [
        part
        for part in equation.walk()
        if part.op == "sym"
        and part.name in equation.free - used
        and not ev.world.setting.has(part.name, *_FIXED)
        and ev.count(part) >= wanted
    ]
    if not symbols:
        raise Undefined(ONE)
    # An equation that is linear in the pivot is solved in one step.
    curved, trivial = _curved(equation), _common_factors(equation) or ()
    # Av = λv solved for v gives v = 0, of which nearly anything is true.
    pivot = min(symbols, key=lambda each: (each.name in trivial, each.name in curved, bool(each.args), ev.count(each)))
    return pivot.with_args(index if index.free <= equation.free else ONE for index in pivot.args)


def _common_factors(term: Term) -> frozenset[str] | None:
    """The symbols that make it vanish by being zero; None if it is zero anyway."""
    if term.op in ("rel", "add", "mul"):
        parts = [each for each in map(_common_factors, term.args) if each is not None]
        return (frozenset.union if term.op == "mul" else frozenset.intersection)(*parts) if parts else None
    if term.op in ("neg", "transpose", "trace", "sum", "div"):
        return _common_factors(term.args[0])
    return None if term == ZERO else frozenset([term.name] if term.op == "sym" else [])


@remembered
def _curved(term: Term) -> frozenset[str]:
    """The symbols in which the term may not be linear."""
    args = term.args
    if term.op in ("rel", "add", "neg", "transpose", "trace", "sum", "total"):
        return frozenset().union(*map(_curved, args))
    if term.op == "mul":
        shared = (first.free & second.free for first, second in combinations(args, 2))
        return frozenset().union(*map(_curved, args), *shared)
    if term.op == "div":
        return _curved(args[0]) | args[1].free
    return term.free - {term.name} if term.op == "sym" else term.free


def _solved(ev: Evaluator, equation: Term, pivot: Term) -> dict[Indices, Number]:
    places, wanted = ev.places(pivot), max(ev.count(side) for side in equation.args)
    # One row of a matrix would move only one entry of its product with a vector.
    places = places[:: wanted + 1] if len(places) == wanted**2 else places[:wanted]

    def residual(point: list[Number]) -> arb_mat:
        environment = bind({}, pivot.name, dict(zip(places, point, strict=True)))
        left, right = ev.value(equation.args[0], environment), ev.value(equation.args[1], environment)
        return arb_mat(len(places), 1, entries(plus(left, -right))).mid()

    point = [arb(ev.cell(pivot.name, place)) for place in places]
    is_positive = ev.world.setting.has(pivot.name, Trait.POSITIVE, Trait.UNIT, Trait.NONNEGATIVE)
    ceiling = 1 if ev.world.setting.has(pivot.name, Trait.UNIT) else arb.pos_inf()
    slopes, stride, growing = None, arb.pos_inf(), 0

    def newton(slopes: arb_mat, here: arb_mat) -> list[arb]:
        try:
            step: list[arb] = slopes.solve(here).mid().entries()
        except ZeroDivisionError:
            raise Undefined(ONE) from None
        return step

    def is_settled(step: list[arb]) -> bool:
        return all(abs(change) < 1e-60 * (1 + abs(value)) for change, value in zip(step, point, strict=True))

    for _ in range(40):
        here = residual(point)
        # The slopes at the last point are good enough to show that this one is a root.
        if slopes is None or not is_settled(step := newton(slopes, here)):
            columns = [
                ((residual([*point[:moved], point[moved] + _STEP, *point[moved + 1 :]]) - here) / _STEP).entries()
                for moved in ev.budget.paced(range(len(point)))
            ]
            step = newton(slopes := arb_mat(columns).transpose().mid(), here)
        stride, last = sum(map(abs, step)), stride
        growing = 0 if stride < last else growing + 1
        if growing > _MOST_GROWING_STEPS or not all(change.is_finite() for change in step):
            break
        if is_settled(step):
            return {at: arb(value, 1e-55 * (1 + abs(value)).upper()) for at, value in zip(places, point, strict=True)}
        moved_to = [(value - change).mid() for value, change in zip(point, step, strict=True)]
        if is_positive:
            moved_to = [
                old / 3 if new <= 0 else (old + 1) / 2 if new >= ceiling else new
                for old, new in zip(point, moved_to, strict=True)
            ]
        point = [value.mid() for value in moved_to]
    raise Undefined(ONE)
