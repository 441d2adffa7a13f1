"""Writes out what a claim leaves unsaid: the limits of its sums, and the arguments of its symbols."""

from verify.meaning.definitions import CHANCE
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.operators import UNSTATED
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.summaries import Memo, names_in, remembered
from verify.syntax.letters import is_capital, unbold
from verify.terms import ONE, Term, node, substitute, sym

_NO_LIMIT = sym(UNSTATED)
_LIMITED: Memo[Term] = Memo()


def free_in(sides: tuple[Term, ...]) -> frozenset[str]:
    return frozenset().union(*[side.free for side in sides])


def prepared(sides: tuple[Term, ...], scope: Scope) -> tuple[Term, ...]:
    free = free_in(sides)
    if unstated := [name for name in free if name[:1] == UNSTATED]:
        sides = _with_limits(sides, unstated, free, scope)
        free = free_in(sides)
    if scope.traits and any(
        _is_random(name, scope) for name in free if name.rstrip(STANDARD + CENTRED) in scope.lexicon.sizes
    ):
        sides = tuple(_without_random_limits(side, scope) for side in sides)
    derivatives = [part for side in sides if side.holds("diff") for part in _derivatives(side)]
    return _with_hidden_arguments(sides, derivatives, scope) if derivatives else sides


def _with_limits(sides: tuple[Term, ...], unstated: list[str], free: frozenset[str], scope: Scope) -> tuple[Term, ...]:
    """A sum that gives no limit has the one that its index has elsewhere."""
    stated = {index: limits[1] for index, limits in scope.ranges.items() if limits[1].name in free}
    for side in sides:
        stated |= _stated_limits(side)
    only = next(iter(stated.values())) if len({limit.key for limit in stated.values()}) == 1 else None
    limits = {}
    for name in unstated:
        limit = stated.get(name[1:]) or only
        limits[name] = limit if limit and limit.op != "const" and len(limit.free) < 2 else _NO_LIMIT
    choice = frozenset([(name, limit.key) for name, limit in limits.items()])
    return tuple(
        [_LIMITED.get(key := (side.key, choice)) or _LIMITED.keep(key, substitute(side, limits)) for side in sides]
    )


@remembered
def _stated_limits(term: Term) -> dict[str, Term]:
    is_stated = term.op in ("sum", "prod") and not term.args[3].name.startswith(UNSTATED)
    found = {term.args[1].name: term.args[3]} if is_stated else {}
    for arg in term.args:
        if arg.holds("sum", "prod"):
            found |= _stated_limits(arg)
    return found


def _is_random(name: str, scope: Scope) -> bool:
    return scope.has(name.rstrip(STANDARD + CENTRED), Trait.RANDOM)


def _without_random_limits(term: Term, scope: Scope) -> Term:
    """A size is the same at every outcome, so a sum of a random number of terms is beyond us."""
    if term.op in ("sum", "prod") and any(_is_random(name, scope) for name in term.args[3].free):
        return node("opaque", substitute(term.args[0], {term.args[1].name: ONE}), *term.args[2:], name=term.op)
    return term.map(lambda arg: _without_random_limits(arg, scope))


@remembered
def _derivatives(term: Term) -> list[Term]:
    inner = [each for arg in term.args if arg.holds("diff") for each in _derivatives(arg)]
    return [term, *inner] if term.op == "diff" else inner


def _with_hidden_arguments(sides: tuple[Term, ...], derivatives: list[Term], scope: Scope) -> tuple[Term, ...]:
    """An undefined u in ∂u/∂x, or h_θ beside a derivative in θ, depends on that variable though it does not show."""
    variables = list(dict.fromkeys(part.args[1] for part in derivatives))
    dependent: dict[str, list[Term]] = {}
    for body, variable in (part.args for part in derivatives):
        names = [name for name in body.free if name == variable.name or not scope.lexicon.is_index(name)]
        if len(names) == 1 and unbold(names[0]) != unbold(variable.name) and not body.holds("call"):
            dependent.setdefault(names[0], []).append(variable)
        for name in sorted(body.free & scope.dependent.keys()):
            if variable in scope.dependent[name]:
                dependent.setdefault(name, []).append(variable)

    letters = {unbold(variable.name) for variable in variables if not variable.args}
    suspects = {
        name
        for side in sides
        for name in names_in(side)
        if name in dependent or ("_" in name and not letters.isdisjoint(map(unbold, name.partition("_")[2])))
    }

    def changed(term: Term) -> Term:
        if "diff" not in term.ops and (not suspects or suspects.isdisjoint(names_in(term))):
            return term
        if term.op == "diff":
            body, variable = changed(term.args[0]), term.args[1]
            is_visible = unbold(variable.name) in map(unbold, body.free)
            is_blind = body.holds("call", "opaque", "density") or variable.name in dependent
            # The law of E_θ moves with θ, in a way that we are not told.
            moves_a_law = body.holds(*CHANCE) and any(
                part.op in CHANCE and unbold(variable.name) in map(unbold, part.name) for part in body.walk()
            )
            if moves_a_law or (not is_visible and is_blind) or (variable.args and not body.free.isdisjoint(dependent)):
                return node(
                    "gradient" if unbold(variable.name) != variable.name and not variable.args else "opaque",
                    body,
                    variable,
                    name="∂",
                )
            return term.with_args([body, variable])
        term = term.map(changed)
        is_matrix = term.op == "sym" and is_capital(term.name) and scope.is_array(term)
        label = "" if is_matrix else term.name.partition("_")[2]
        hidden = [
            variable
            for variable in variables
            if label and not variable.args and unbold(variable.name) in map(unbold, label)
        ]
        if term.op == "sym" and term.name in dependent:
            hidden = [variable for variable in dict.fromkeys(dependent[term.name]) if not variable.args]
        if hidden and term.op == "density":
            return term.with_args([term.args[0], node("tuple", *term.args[1].args, *hidden)])
        return Term("call", term.name, (*term.args, *hidden)) if hidden and term.op in ("sym", "call") else term

    return tuple(map(changed, sides))
