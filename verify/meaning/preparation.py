"""Writes out what a claim leaves unsaid: the limits of its sums, and the arguments of its symbols."""

from collections.abc import Iterable
from functools import lru_cache

from verify.meaning.definitions import CHANCE, has_only_components
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.operators import UNSTATED
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.summaries import Memo, gathered, remembered
from verify.syntax.letters import is_capital, unbold
from verify.syntax.vocabulary import HAT
from verify.terms import ONE, Term, node, substitute, sym

_NO_LIMIT = sym(UNSTATED)
_COUNTS = frozenset(map(sym, "nNmM"))
_LIMITED: Memo[Term] = Memo()
_REVEALED: Memo[Term] = Memo()
SAMPLE = "the sample"


def free_in(sides: Iterable[Term]) -> frozenset[str]:
    names: frozenset[str] = frozenset()
    for side in sides:
        more = side.free
        names = more if names <= more else names if more <= names else names | more
    return names


def prepared(sides: tuple[Term, ...], scope: Scope) -> tuple[Term, ...]:
    free = free_in(sides)
    if unstated := _unstated(free):
        sides = _with_limits(sides, unstated, free, scope)
        free = free_in(sides)
    for name in scope.lexicon.sizes.intersection(_stems(free)):
        if scope.has(name, Trait.RANDOM):
            sides = tuple(_without_random_limits(side, scope) for side in sides)
            break
    if scope.estimators and any(side.holds(*CHANCE) for side in sides):
        unaveraged = frozenset().union(*map(_unaveraged, sides))
        sides = tuple(_with_sample(side, unaveraged, scope) for side in sides)
    namesakes: set[str] = set()
    for side in sides:
        if side.holds("density"):
            namesakes |= _namesakes(side)
    if namesakes:
        sides = tuple(_told_apart(side, namesakes) for side in sides)
    derivatives = [part for side in sides if side.holds("diff") for part in _derivatives(side)]
    return _with_hidden_arguments(sides, derivatives, scope) if derivatives else sides


@lru_cache(maxsize=256)
def _unstated(names: frozenset[str]) -> list[str]:
    return [name for name in names if name.startswith(UNSTATED)]


@lru_cache(maxsize=256)
def _stems(names: frozenset[str]) -> list[str]:
    return [name.rstrip(STANDARD + CENTRED) for name in names]


def _with_limits(sides: tuple[Term, ...], unstated: list[str], free: frozenset[str], scope: Scope) -> tuple[Term, ...]:
    """A sum that gives no limit has the one that its index has elsewhere, or else the one that it is divided by."""
    stated = {index: limits[1] for index, limits in scope.ranges.items() if limits[1].name in free}
    for side in sides:
        stated |= _stated_limits(side)
    only = next(iter(stated.values())) if len({limit.key for limit in stated.values()}) == 1 else None
    divisors = frozenset().union(*map(_divisors, sides))
    limits = {}
    for name in unstated:
        averages = [(body, count) for limit, body, count in divisors if limit == name]
        limit = stated.get(name[1:]) or _count_of(averages, name[1:], scope) or only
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


def _count_of(averages: list[tuple[Term, Term]], index: str, scope: Scope) -> Term | None:
    """The n of 1/n Σ, unless the note gives the index, or a family that it runs over, another range."""
    families = {
        part.name.rstrip(STANDARD + CENTRED) for body, _ in averages for part in body.walk() if sym(index) in part.args
    }
    told = [scope.ranges.get(index), *map(scope.listed.get, (index, *families))]
    # Where the note has a K, a k runs to that.
    told += [(ONE, sym(index.upper()))] * (index.upper() in scope.lexicon.mentions and index != "i")
    ranges = {*filter(None, told), *[(ONE, count) for _, count in averages]}
    return averages[0][1] if averages and len(ranges) == 1 else None


@gathered
def _divisors(term: Term) -> Iterable[tuple[str, Term, Term]]:
    """The unstated limit, the body and the n of 1/n Σ."""
    if term.op not in ("mul", "div") or not term.holds("sum"):
        return ()
    factors = [each.args[0] if each.op == "neg" else each for each in term.args] if term.op == "mul" else [term]
    bottoms = [each.args[1] for each in factors if each.op == "div"]
    tops = [each.args[0] if each.op == "div" else each for each in factors]
    counts = [part for each in bottoms for part in (each.args if each.op == "mul" else [each]) if part in _COUNTS]
    sums = [each.args for each in tops if each.op == "sum" and each.args[2] == ONE]
    return [(last.name, body, count) for body, *_, last in sums if last.name.startswith(UNSTATED) for count in counts]


@gathered
def _namesakes(term: Term) -> Iterable[str]:
    """A density's Y is the variable that takes the value y, unless it stands beside y."""
    items = [item for group in term.args for item in group.args] if term.op == "density" else []
    symbols = [item.args[0] if item.op == "rel" else item for item in items]
    named = {(unbold(each.name), each.args) for each in symbols}
    return [name for name, indices in named if name != name.lower() and (name.lower(), indices) in named]


def _told_apart(term: Term, names: set[str]) -> Term:
    def renamed(item: Term) -> Term:
        symbol, value = item.args if item.op == "rel" else (item, item)
        return (
            node("rel", sym(symbol.name + "~", *symbol.args), value, name="=") if unbold(symbol.name) in names else item
        )

    if term.op == "density":
        return term.map(lambda group: group.map(renamed))
    return term.map(lambda arg: _told_apart(arg, names))


@remembered
def _unaveraged(term: Term) -> frozenset[str]:
    """The functions that stand outside every expectation, and their arguments."""
    own = [term.name, *term.free] if term.op == "call" else []
    return frozenset() if term.op in CHANCE else frozenset(own).union(*map(_unaveraged, term.args))


def _with_sample(term: Term, unaveraged: frozenset[str], scope: Scope) -> Term:
    """A fitted function varies with the data. So does any function whose mean is taken at a fixed point."""
    if not term.holds("call"):
        return term
    term = term.map(lambda arg: _with_sample(arg, unaveraged, scope))
    if term.op != "call" or term.name not in scope.estimators:
        return term
    # Whoever leaves f(x) outside the mean and takes the mean of g(x) holds x fixed.
    is_fixed = term.name not in unaveraged and term.free <= unaveraged - scope.averaged - scope.moments.keys()
    is_random = HAT in term.name or term.free <= scope.constants or is_fixed
    return term.with_args([*term.args, sym(SAMPLE)]) if is_random else term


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
    dependent: dict[str, list[Term]] = {}
    letters: dict[int, Term] = {}
    for derivative in derivatives:
        body, variable = derivative.args
        if not variable.args:
            letters[variable.key] = variable
        if not body.holds("call"):
            names = [name for name in body.free if name == variable.name or not scope.lexicon.is_index(name)]
            if len(names) == 1 and unbold(names[0]) != unbold(variable.name):
                dependent.setdefault(names[0], []).append(variable)
        for name in sorted(body.free.intersection(scope.dependent)) if scope.dependent else ():
            if variable in scope.dependent[name]:
                dependent.setdefault(name, []).append(variable)
    labelled = [part for side in sides for part in _labelled(side)] if letters else []
    hiding = _Hiding(list(letters.values()), dependent, labelled, scope)
    return tuple(map(hiding.revealed, sides))


@gathered
def _labelled(term: Term) -> tuple[tuple[str, str, int], ...]:
    is_labelled = "_" in term.name and term.op in ("sym", "call", "density")
    return ((term.op, term.name, len(term.args)),) if is_labelled else ()


class _Hiding:
    def __init__(
        self,
        variables: list[Term],
        dependent: dict[str, list[Term]],
        labelled: list[tuple[str, str, int]],
        scope: Scope,
    ) -> None:
        self.dependent = dependent
        self.in_label: dict[tuple[str, str, int], list[Term]] = {}
        for op, name, count in labelled:
            label = name.partition("_")[2]
            hidden = [variable for variable in variables if unbold(variable.name) in map(unbold, label)]
            if hidden and not (op == "sym" and is_capital(name) and scope.is_array(sym(name, *[ONE] * count))):
                self.in_label[op, name, count] = hidden
        self.arrays = {each.name for each in variables if scope.is_array(each)}
        hiding = *dependent.items(), *self.in_label.items()
        self.key = frozenset([(name, *[each.key for each in hidden]) for name, hidden in hiding])

    def revealed(self, term: Term) -> Term:
        if not (self.key or term.holds("diff")):
            return term
        if (found := _REVEALED.get(key := (term.key, self.key, *self.arrays))) is None:
            found = _REVEALED.keep(key, self.derivative(term) if term.op == "diff" else self.with_arguments(term))
        return found

    def derivative(self, term: Term) -> Term:
        body, variable = self.revealed(term.args[0]), term.args[1]
        letter = unbold(variable.name)
        is_blind = body.holds("call", "opaque", "density") or variable.name in self.dependent
        # The law of E_θ moves with θ, in a way that we are not told.
        moves_a_law = body.holds(*CHANCE) and any(
            part.op in CHANCE and letter in map(unbold, part.name) for part in body.walk()
        )
        if (
            moves_a_law
            or (not variable.args and variable.name not in self.arrays and has_only_components(body, variable.name))
            or (is_blind and letter not in map(unbold, body.free))
            or (variable.args and not body.free.isdisjoint(self.dependent))
        ):
            return node(
                "gradient" if letter != variable.name and not variable.args else "opaque", body, variable, name="∂"
            )
        return term.with_args([body, variable])

    def items(self, group: Term) -> Term:
        """In p(u), beside a derivative in its entry u_2, it is the value of u that moves."""

        def item(term: Term) -> Term:
            stems = [unbold(each.name.partition("_")[0]) for each in self.dependent.get(term.name, ())]
            shown = self.revealed(term)
            return node("rel", term, shown, name="=") if term.op == "sym" and unbold(term.name) in stems else shown

        return group.map(item)

    def with_arguments(self, term: Term) -> Term:
        term = term.map(self.items) if term.op == "density" else term.map(self.revealed)
        hidden = self.in_label.get((term.op, term.name, len(term.args)))
        if term.op == "sym" and term.name in self.dependent:
            hidden = [variable for variable in dict.fromkeys(self.dependent[term.name]) if not variable.args]
        if hidden and term.op == "density":
            return term.with_args([term.args[0], node("tuple", *term.args[1].args, *hidden)])
        return Term("call", term.name, (*term.args, *hidden)) if hidden else term
