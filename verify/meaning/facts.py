"""Turns the equalities of a chain into definitions."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.meaning import laws
from verify.meaning.cues import says
from verify.meaning.definitions import Definition, variable_of
from verify.meaning.lexicon import Lexicon
from verify.meaning.premises import is_restriction
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain, Expression
from verify.syntax.letters import is_bold, is_capital, unbold, undecorated
from verify.terms import ONE, TWO, ZERO, Term, add, div, fn, minus, mul, neg, node, power, rational, substitute, sym

EQUALS = ("=", ":=", "=:", "≡")
_LOOSE = ("constant", "order", "either")
_ARRAYS = frozenset({"transpose", "trace", "det", "norm", "inner"})


def is_name(term: Term) -> bool:
    """It can only get a meaning from a definition."""
    return term.op in ("sym", "call")


def parameters_of(head: Term, lexicon: Lexicon) -> frozenset[str]:
    indices = {
        name for name in head.free if name in lexicon.indices or (lexicon.is_index(name) and name not in lexicon.sizes)
    }
    placed = {name for part in head.walk() if part.op == "sym" for index in part.args for name in index.free}
    if head.op == "density":
        items = [item.args[1] if item.op == "rel" else item for items in head.args for item in items.args]
    else:
        items = [arg.args[0] if arg.op == "pow" else arg for arg in head.args] if head.op == "call" else []
    return frozenset({item.name for item in items if item.op == "sym" and not item.args} | (indices & placed))


def definition_of(head: Term, value: Term, origin: Expression, scope: Scope, line: int) -> Definition:
    parameters = parameters_of(head, scope.lexicon)
    is_particular = head.op == "sym" and not value.free and not value.holds("call", "opaque", "matrix")
    return Definition(
        head,
        value,
        parameters,
        f"the equation on line {line}",
        origin,
        origin.formula.sentence.section,
        special=is_particular or _is_model(head, value, origin),
    )


def _is_model(head: Term, value: Term, origin: Expression) -> bool:
    """y = f(x) + ε says how the data arose. A derivative still takes y as given."""
    noises = [part.name for part in value.args if part.op == "sym"] if head.op == "sym" and value.op == "add" else []
    if not noises:
        return False
    drawn = {
        step.left.term.name
        for chain in origin.formula.sentence.chains
        for step in chain.steps
        if step.is_complete and step.relation.name == "~"
    }
    return any((undecorated(name) in ("ε", "𝛆") and not is_capital(head.name)) or name in drawn for name in noises)


def is_usable(head: Term, value: Term) -> bool:
    if (
        value.op in ("tuple", "set", "either", "interval", "rel")
        or head.op in ("num", "const", "tuple")
        or head == value
    ):
        return False
    if head.name in ("I", "𝐈") and head.op == "sym" and not head.args:
        return False
    is_loose = head.holds(*_LOOSE) or value.holds(*_LOOSE)
    return not is_loose and not (is_name(head) and _occurs(head, value))


def _occurs(part: Term, term: Term) -> bool:
    return any(each == part for each in term.walk() if each.op == part.op)


def upcoming(chain: Chain, scope: Scope, line: int) -> Iterator[Definition]:
    """What a chain will define, for the steps just before it."""
    for step in chain.steps[:1]:
        if (
            step.is_complete
            and step.relation.name in EQUALS
            and is_name(step.left.term)
            and is_usable(step.left.term, step.right.term)
        ):
            definition = definition_of(step.left.term, step.right.term, step.right, scope, line)
            # A result is no "where" clause: it must not vouch for the steps that led to it.
            is_result = chain.role != "defines" and (
                says("derives", f"{chain.formula.lead} {chain.statement.lead}") or says("solves", chain.formula.lead)
            )
            if not (definition.special or is_result or is_restriction(step, scope)):
                yield replace(definition, upcoming=True, names=chain.role == "defines")
        elif (
            step.is_complete and step.relation.name in EQUALS and chain.role == "defines" and step.left.term.op == "pow"
        ):
            for symbol, value in _isolated(step.left.term, step.right.term, scope):
                yield replace(definition_of(symbol, value, step.right, scope, line), upcoming=True, names=True)


def record(
    run: list[Expression],
    confirmed: list[bool],
    chain: Chain,
    scope: Scope,
    line: int,
    *,
    replacing: bool,
    solved: bool,
) -> None:
    """`run` holds expressions that the chain says are equal, and `confirmed[k]` is about the link after `run[k]`."""
    first, *forms = run
    kept = [
        form
        for at, form in enumerate(forms)
        if form is forms[-1]
        or (at == 0 and not confirmed[0])
        or not all(confirmed[at : at + 2])
        or form.term.holds("density")
    ]
    if confirmed[0] and len(forms) > 1 and is_name(first.term):
        kept = [forms[0], *kept]
    pairs = [(first, form) for form in dict.fromkeys(kept)]
    if all(confirmed) and not is_name(first.term) and not _is_worth_remembering(first.term) and not forms[-1].written:
        pairs = []
    for at, middle in enumerate(forms):
        is_new = is_name(middle.term) or middle.term.op in ("density", "expect", "variance")
        if is_new and not all(confirmed[at : at + 2]):
            others = (
                [forms[at + 1], forms[-1]]
                if middle is not forms[-1]
                else [run[at]] * (not is_name(run[at].term) and not _is_moment(run[at].term))
            )
            pairs += [(middle, other) for other in dict.fromkeys(others)]
    made = []
    for head, value in pairs:
        if is_usable(head.term, value.term):
            definition = definition_of(head.term, value.term, value, scope, line)
            definition.announced = chain.is_announced and not all(confirmed)
            definition.derived = all(confirmed)
            is_stated = head is first and not confirmed[0] and (chain.role == "defines" or bool(value.term.free))
            if not is_stated and _spends_an_argument(definition, scope, head is first):
                definition.parameters, definition.special = frozenset(), not value.term.free
            definition.special |= head is forms[-1] and head.term.op == "sym"
            if value.written and value.fault:
                definition.miswritten = value.written, value.fault
            definition.special |= solved and head.term.op == "sym" and undecorated(head.term.name) == head.term.name
            variants = _variants(definition, scope)
            for ground in (each for form in forms for each in form.grounds) if definition.derived else ():
                for variant in variants:
                    variant.rest_on(ground)
            made += variants
    if (
        not (is_name(first.term) or _is_moment(first.term) or first.term.op in ("density", "diff", "let"))
        and not all(confirmed)
        and is_usable(first.term, forms[-1].term)
        and not chain.is_announced
    ):
        made += _consequences(first, forms[-1], scope, line)
    made += [definition_of(*pair, forms[-1], scope, line) for pair in _coordinates(first.term, forms[-1].term)]
    scope.define(made, replacing=replacing)
    for label in chain.statement.labels:
        scope.labelled.setdefault(label, []).extend(made)
    if not chain.is_announced and not all(confirmed):
        laws.note_equality(first.term, forms[-1].term, chain, scope, line)


def _coordinates(names: Term, point: Term) -> Iterable[tuple[Term, Term]]:
    """Those of (a, b) = (2, 1)."""
    if not (names.op == point.op == "tuple" and len(names.args) == len(point.args)):
        return ()
    pairs = list(zip(names.args, point.args, strict=True))
    return pairs if all(name.op == "sym" and rational(value) is not None for name, value in pairs) else ()


def _is_moment(term: Term) -> bool:
    """`laws` takes these up."""
    return term.op in ("expect", "variance") and term.args[0].op == "sym" and not is_bold(term.args[0].name)


def _is_worth_remembering(head: Term) -> bool:
    return head.op in ("expect", "variance", "covariance", "density", "integral", "total", "pow") and len(head.free) < 3


def _spends_an_argument(definition: Definition, scope: Scope, opens_chain: bool) -> bool:
    """With y = c/x, f(x, y) = c says nothing of f at other arguments. Nor does it in the middle of a chain."""
    kept = set(map(unbold, definition.value.free))
    lost = [name for name in definition.parameters if unbold(name) not in kept and definition.head.op == "call"]
    is_known = any(each.head == sym(name) for name in lost for each in scope.forms(sym(name)))
    return is_known or (bool(lost) and not opens_chain and bool(scope.forms(definition.head)))


def _variants(definition: Definition, scope: Scope) -> list[Definition]:
    head = definition.head
    if head.op == "mul":
        plain = replace(definition)
        definition.rewrite = lambda term: _with_factors_replaced(term, plain, definition.value)
    if head.op != "density":
        return [definition]
    first, given = head.args
    if len(first.args) == 1 and first.args[0].op == "rel" and first.args[0].args[1] == ONE and definition.value.free:
        # With the chance of a 1 known, a label that is 0 or 1 has its whole law.
        label = first.args[0].args[0]
        whole = head.with_args([node("tuple", label), given])
        value = add(mul(label, definition.value), mul(minus(ONE, label), minus(ONE, definition.value)))
        if variable_of(label) not in scope.lexicon.many_valued and not label.args:
            scope.declare(label.name, Trait.BINARY)
            description = f"{definition.description}, with a label that is 0 or 1"
            return [
                definition,
                replace(
                    definition,
                    head=whole,
                    value=value,
                    parameters=definition.parameters | {label.name},
                    description=description,
                ),
            ]
    return [definition]


def unit_length(vector: Term, scope: Scope, line: int) -> list[Definition]:
    heads = [mul(node("transpose", vector), vector), node("norm", vector, TWO)]
    parameters, description = parameters_of(vector, scope.lexicon), f"the words on line {line}"
    return [
        variant
        for head in heads
        for variant in _variants(Definition(head, ONE, parameters, description, section=scope.section), scope)
    ]


def _with_factors_replaced(term: Term, plain: Definition, value: Term) -> Term | None:
    """A u = λ u applies inside a longer product too."""
    width = len(plain.head.args)
    for at in range(len(term.args) - width + 1 if term.op == "mul" else 0):
        if (bindings := plain.match(mul(*term.args[at : at + width]))) is not None:
            return mul(*term.args[:at], substitute(value, bindings), *term.args[at + width :])
    return None


def _is_any_member(term: Term) -> bool:
    """What is said of s_i holds for its family. What is said of s_1 or s_{ii} does not."""
    indices = term.args if term.op == "sym" else ()
    return bool(indices) and all(index.op == "sym" and indices.count(index) == 1 for index in indices)


def _consequences(left: Expression, right: Expression, scope: Scope, line: int) -> list[Definition]:
    """What an equation says about the symbols in it."""
    first, last = left.term, right.term
    if (
        first.op == "sum"
        and first.args[0].op == "sym"
        and first.args[1] in first.args[0].args[-1:]
        and last in (ZERO, ONE)
    ):
        scope.declare(first.args[0].name, Trait.SIMPLEX if last == ONE else Trait.CENTRED, cased=bool(scope.premise))
        return []
    is_identity = last.op == "identity" or last.name in ("I", "𝐈")
    if is_identity and first.op == "mul" and len(first.args) == 2:
        for name in {
            part.name for part in first.args if part.op == "sym" and node("transpose", part) in first.args[:1]
        }:
            scope.declare(name, Trait.ORTHONORMAL, cased=bool(scope.premise))
    if first.op == "pow" and first.args[1] == TWO and last == ONE and _is_any_member(first.args[0]):
        scope.declare(first.args[0].name, Trait.SIGN, cased=bool(scope.premise))
    if first.op == "transpose" and first.args[0] == last and last.op == "sym":
        scope.declare(last.name, Trait.SYMMETRIC, cased=bool(scope.premise))
    if first.op == "fn" and first.name == "log" and first.args[0].op == "call" and is_usable(first.args[0], last):
        return [definition_of(first.args[0], fn("exp", last), right, scope, line)]
    made = []
    for side, other in ((first, last), (last, first)):
        for unknown, value in _isolated(side, other, scope):
            if (
                unknown.name not in value.free
                and not scope.lexicon.is_index(unknown.name)
                and unknown.name not in ("I", "𝐈")
            ):
                definition = definition_of(unknown, value, right, scope, line)
                definition.special = not (side.op == "pow" and side is first and bool(value.free))
                made.append(definition)
    return made[:4]


def _may_be_matrices(factors: tuple[Term, ...], lexicon: Lexicon) -> bool:
    capitals = [each.name for each in factors if each.op == "sym" and is_capital(each.name)]
    return len(capitals) > 1 or not lexicon.inverted.isdisjoint(map(undecorated, capitals))


def _isolated(side: Term, value: Term, scope: Scope) -> Iterator[tuple[Term, Term]]:
    """Each symbol that can be brought to one side, and what it then equals."""
    args = side.args
    if side.op == "sym":
        yield side, value
    elif side.op == "neg":
        yield from _isolated(args[0], neg(value), scope)
    elif side.op == "add":
        for at, arg in enumerate(args):
            yield from _isolated(arg, minus(value, add(*args[:at], *args[at + 1 :])), scope)
    elif any(part.op in _ARRAYS or (part.op == "sym" and scope.is_array(part)) for part in side.walk()):
        return
    elif side.op == "mul" and _may_be_matrices(args, scope.lexicon) and value != ZERO:
        # Each factor is undone on its own side.
        for at, arg in reversed(list(enumerate(args))):
            before, after = ([power(each, neg(ONE)) for each in part[::-1]] for part in (args[:at], args[at + 1 :]))
            # What a matrix multiplies may be a vector, which has no inverse.
            if at == len(args) - 1 or not args[-1].name.islower():
                yield from _isolated(arg, mul(*before, value, *after), scope)
    elif side.op == "mul" and value != ZERO:
        for at, arg in reversed(list(enumerate(args))):
            yield from _isolated(arg, div(value, mul(*args[:at], *args[at + 1 :])), scope)
    elif side.op == "div" and value != ZERO:
        yield from _isolated(args[0], mul(value, args[1]), scope)
        yield from _isolated(args[1], div(args[0], value), scope)
    elif side.op == "pow" and (exponent := rational(args[1])) and args[0].op == "sym":
        scales = ("σ", "s") if scope.lexicon.speaks_of_samples else ("σ",)
        is_scale = (args[0].name in scales and not args[0].args) or scope.has(args[0].name, Trait.POSITIVE)
        if value.free or exponent % 2 or is_scale:
            yield args[0], fn("sqrt", value) if exponent == 2 else power(value, div(ONE, args[1]))
    elif side.op == "fn" and side.name in ("log", "exp"):
        yield from _isolated(args[0], fn("exp" if side.name == "log" else "log", value), scope)
