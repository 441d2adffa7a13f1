"""Unknown functions, expectations and densities."""

from verify.checks.proof.algebra import Undecided, Unsupported
from verify.checks.proof.densities import joint
from verify.checks.proof.expectations import Measure, expect
from verify.checks.proof.factoring import cancel, factor
from verify.checks.proof.functions import call, is_zero
from verify.checks.proof.polynomials import Atom, Poly
from verify.checks.proof.powers import quotient
from verify.checks.proof.reading.arrays import whole
from verify.checks.proof.reading.binders import extended
from verify.checks.proof.reading.scalars import truth
from verify.checks.proof.reading.scope import At, Rule, Scope, own_indices, placed
from verify.checks.proof.signs import NONZERO, assume
from verify.terms import Term

_GROUPS = ("tuple", "rel", "and")


def _argument(scope: Scope, term: Term) -> Poly:
    if term.op in _GROUPS:
        return scope.a.atom("item", (term.op, term.name), tuple(_argument(scope, arg) for arg in term.args)).poly
    return whole(scope, term) if term.shape else cancel(scope.a, extended(scope, term))


def _call(scope: Scope, term: Term, at: At) -> Poly:
    # The parts of text that was not understood may be conditional, so they tell nothing about signs.
    inner = scope.binding({}, learns=False) if term.name.startswith("?") else scope
    arguments = [_argument(inner, arg) for arg in term.args]
    name = (
        term.op,
        term.name,
        tuple(arg.shape and arg.shape.index("1") if "1" in (arg.shape or ()) else None for arg in term.args),
    )
    return call(name, scope.a, *arguments, *own_indices(term, at))


def _expectation(scope: Scope, term: Term, at: At) -> Poly:
    a, (body, *given) = scope.a, term.args
    conditions = [
        a.atom("event", "", (truth(scope, part),)).poly if part.op in _GROUPS else _argument(scope, part)
        for part in given
    ]
    # A label such as q_i names one measure for each i.
    conditions += [a.atom("event", "label", (value,)).poly for value in scope.mentioned(term.name)]
    measure = Measure(term.name, scope.meanings(filter(str.isalpha, term.name))[1])
    return expect(measure, a, scope.value(body, at), *conditions)


def _item(scope: Scope, item: Term) -> Poly:
    variable, value = item.args if item.op == "rel" and item.name == "=" else (item, item)
    if variable.op != "sym":
        raise Unsupported
    bound = scope.names.get(value.name) if value.op == "sym" and not value.args else None
    taken = bound if isinstance(bound, Poly) else _argument(scope, value)
    return scope.a.atom("item", scope.a.variable_of(variable.name), (*map(scope.value, variable.args), taken)).poly


def _density(scope: Scope, term: Term, at: At) -> Poly:
    a, label = scope.a, term.name.partition("_")[2]
    first, second = ([_item(scope, item) for item in group.args] for group in term.args)
    # p_θ(x) is taken as p(x | θ), so that it is seen to depend on θ.
    second += [_item(scope, Term("sym", letter)) for letter in label if letter.isalpha()]
    below = joint(term.name, a, *second)
    assume(a, factor(a, below), NONZERO)
    return quotient(a, joint(term.name, a, *first, *second), below)


def stated_moment(scope: Scope, *draws: Atom) -> Poly | None:
    """The mean of one entry of a random symbol, or the covariance of two, if the setting gives it."""
    if draws[0].name not in scope.a.setting.moments:
        return None
    pattern, *moments = scope.a.setting.moments[draws[0].name]
    moment, own = moments[len(draws) - 1], len(pattern.args)
    if moment is None or any(index.op != "sym" for index in pattern.args):
        return None
    entries = tuple(index for draw in draws for index in draw.args[own:])
    if len(draws[0].args) < own or bool(entries) != bool(pattern.shape) or len(entries) > 2:
        return None
    inner = scope.binding({index.name: value for index, value in zip(pattern.args, draws[0].args, strict=False)})
    try:
        if moment.shape is None and len(entries) == 2 == len(draws):
            # One variance for a whole vector: its entries are uncorrelated.
            return scope.a.mul(inner.value(moment), is_zero(scope.a, entries[0] - entries[1]))
        return inner.value(moment, placed(moment, entries) if moment.shape else ())
    except Undecided:
        return None


RULES: dict[str, Rule] = {"call": _call, "opaque": _call, "expect": _expectation, "density": _density}
