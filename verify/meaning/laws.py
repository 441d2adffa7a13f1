"""What a note says about the law of a random symbol, as definitions: its density, its moments and its expectations."""

from collections.abc import Sequence
from functools import partial, reduce

from verify.meaning.cues import last_of, says
from verify.meaning.definitions import Definition, variable_of
from verify.meaning.distributions import FAMILIES, family_in
from verify.meaning.ellipses import DOTS
from verify.meaning.law_names import stated_law
from verify.meaning.library import of_law
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain, Step, orders_in
from verify.syntax.letters import is_capital, unbold
from verify.syntax.vocabulary import BAR
from verify.terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Term,
    add,
    div,
    fn,
    minus,
    mul,
    neg,
    node,
    num,
    power,
    substitute,
    sym,
    with_parts,
)

STANDARD, CENTRED = "°", "º"
"""Name what is left of a random symbol once its mean and variance, or only its mean, are taken out."""

_POINT = sym("x~")
_COUNTING = (ZERO, ONE, DOTS), (ZERO, ONE, TWO, DOTS), (ONE, TWO, DOTS), (ONE, TWO, num(3), DOTS)


def note_law(variable: Term, law: Term, scope: Scope, line: int) -> None:
    family, description = FAMILIES[law.name], f"the law on line {line}"
    scope.declare(variable.name, Trait.RANDOM)
    _note_parameters(law, scope)
    named, scope.moments[variable.name] = scope.moments.get(variable.name, {}), {"law": law}
    for part in ("mean", "variance"):
        _identify(named.get(part), of_law(law.name, part, law.args), variable, scope, description)
        note_moment(variable, part, of_law(law.name, part, law.args), scope, line)
    limits = of_law(law.name, "lower", law.args), of_law(law.name, "upper", law.args)
    scope.extremes[unbold(variable.name)] = limits
    note_expectations(
        variable, node("named", _POINT, *law.args, name=law.name), limits, family.discrete, scope, description
    )
    scope.define([_density(variable, law, scope, description)], replacing=True)
    for model in [each for forms in scope.definitions.values() for each in forms if each.value.op == "add"]:
        noises = [part for part in model.value.args if part.op == "sym" and part.name == variable.name]
        if law.name == "normal" and noises and model.head.op == "sym" and not model.under_chance:
            signal = [part for part in model.value.args if part not in noises] + [law.args[0]] * (law.args[0] != ZERO)
            scope.define([_density(model.head, law.with_args([add(*signal), law.args[1]]), scope, description)])


def _note_parameters(law: Term, scope: Scope) -> None:
    for parameter, trait in zip(law.args, FAMILIES[law.name].parameters, strict=True):
        is_wrapped = parameter.op in ("pow", "div") and not {ONE, TWO}.isdisjoint(parameter.args)
        symbols = [each for each in (parameter.args if is_wrapped else [parameter]) if each.op == "sym"]
        if trait and symbols and (trait is Trait.POSITIVE or not is_wrapped):
            scope.declare(symbols[0].name, trait)
    if law.name == "normal":
        for name in filter(is_capital, law.args[1].free):
            scope.declare(name, Trait.DEFINITE)


def note_conditional_law(variable: Term, step: Step, scope: Scope, line: int) -> None:
    """y | θ ∼ N(θ, 1) gives p(y | θ), and nothing of y alone."""
    law, given = stated_law(step), step.left.term.args[1]
    conditions = given.args if given.op == "tuple" else (given,)
    if law and all(each.op == "sym" for each in conditions):
        _note_parameters(law, scope)
        scope.define([_density(variable, law, scope, f"the law on line {line}", conditions)], replacing=True)


def _identify(name: Term | None, value: Term, variable: Term, scope: Scope, description: str) -> None:
    """A mean or variance that was only given a name, such as σ_k², now has a value."""
    is_square = name is not None and name.op == "pow" and name.args[1] == TWO
    symbol = name.args[0] if name and is_square else name
    if symbol and symbol.op == "sym" and symbol.args and symbol.name not in value.free:
        value = substitute(value, {index.name: sym("ι~") for index in variable.args if index.op == "sym"})
        value = power(value, div(ONE, TWO)) if is_square else value
        scope.define([Definition(symbol, value, frozenset({"ι~"}), description, section=scope.section, derived=True)])


def _density(variable: Term, law: Term, scope: Scope, description: str, stated: tuple[Term, ...] = ()) -> Definition:
    needed = {each.name for each in stated}

    def rewrite(term: Term) -> Term | None:
        first, given = term.args
        if len(first.args) != 1 or variable_of(first.args[0]) != variable_of(variable):
            return None
        subject, value = first.args[0].args if first.args[0].op == "rel" else (first.args[0], first.args[0])
        conditions = {name for item in given.args for name in item.free if not scope.lexicon.is_index(name)}
        random = {name for name in law.free if scope.has(name, Trait.RANDOM)}
        if not random <= conditions <= law.free | needed or not _is_member(subject, variable, scope):
            return None
        indices = {old.name: new for old, new in zip(variable.args, subject.args, strict=True) if old.op == "sym"}
        # y | x ∼ N(x, 1) is not p(y | x_i).
        if not {substitute(each, indices) for each in stated} <= set(given.args):
            return None
        return node("named", value, *substitute(law, indices).args, name=law.name)

    head = node("density", node("tuple", variable), node("tuple", *stated), name="p")
    return Definition(head, law, description=description, section=scope.section, rewrite=rewrite)


def note_moment(variable: Term, part: str, value: Term, scope: Scope, line: int) -> None:
    """Write the symbol as its mean plus a multiple of a standardised one."""
    if any(
        each.op in ("expect", "variance", "total", "integral", "density", "opaque", "call") for each in value.walk()
    ):
        return
    if variable.name in value.free or any(scope.has(name, Trait.RANDOM) for name in value.free):
        return
    scope.declare(variable.name, Trait.RANDOM)
    moments = scope.moments.setdefault(variable.name, {})
    index = next((each for each in variable.args if each.op == "sym"), None)
    moments[part] = _for_any_member(variable, value)
    head = variable.with_args(sym("ι~") if each is index else each for each in variable.args)
    noise = Term("sym", unbold(variable.name) + (STANDARD if "variance" in moments else CENTRED), head.args)
    spread = mul(power(moments["variance"], div(ONE, TWO)), noise) if "variance" in moments else noise
    mean = moments.get(
        "mean", Term("sym", "mean of " + variable.name, () if scope.has(variable.name, Trait.IDENTICAL) else head.args)
    )
    description = f"the moments of {variable.name} on line {line}"
    value = spread if mean == ZERO else add(mean, spread)
    scope.define(
        [Definition(head, value, frozenset({"ι~"}), description, section=scope.section, under_chance=True)],
        replacing=True,
    )


def _for_any_member(variable: Term, value: Term) -> Term:
    index = next((each for each in variable.args if each.op == "sym"), None)
    return substitute(value, {index.name: sym("ι~")}) if index else value


def withdraw_law(variable: Term, part: str, value: Term, chain: Chain, scope: Scope) -> None:
    """To suppose a moment that the symbol already has is to speak of another variable."""
    known, words = scope.moments.get(variable.name, {}).get(part), chain.formula.sentence.gaps[0]
    if known is None or last_of(words, "defines", "supposes", "gives data", "concludes") in ("", "concludes"):
        return
    text = chain.formula.sentence.text
    has_law = any(step.relation.name == "~" for each in chain.neighbours for step in each.steps)
    has_law |= "law" in (moments := scope.moments[variable.name]) and family_in(text) == moments["law"].name
    # A number may only fix the parameter of the law.
    is_other = known != _for_any_member(variable, value) and bool(value.free or not known.free)
    if not has_law and (is_other or says("anew", words)):
        scope.forget_law(variable.name)


def note_expectations(
    variable: Term, density: Term, limits: tuple[Term, Term], discrete: bool, scope: Scope, description: str
) -> None:
    """An expectation over this symbol alone is a sum or an integral against its density, written in `_POINT`."""

    def rewrite(term: Term) -> Term | None:
        uses = {part for part in term.walk() if part.op == "sym" and part.name == variable.name}
        others = [
            name for name in term.free - {variable.name} if scope.has(name, Trait.RANDOM) or name in scope.averaged
        ]
        others += [name for name in density.free if scope.has(name, Trait.RANDOM) and name != variable.name]
        if len(uses) != 1 or others or len(term.args) != 1 or not _is_member(next(iter(uses)), variable, scope):
            return None
        (used,) = uses
        if term.op == "variance":
            return minus(node("expect", power(term.args[0], TWO)), power(node("expect", term.args[0]), TWO))
        if any(part.op in ("expect", "variance", "sum") for part in term.args[0].walk()):
            return None
        indices = {old.name: new for old, new in zip(variable.args, used.args, strict=True) if old.op == "sym"}
        weight, lower, upper = (substitute(part, indices) for part in (density, *limits))
        if not discrete and (ends := _interval(term.args[0], used, lower, upper)):
            return node("integral", weight, _POINT, *ends)
        return node(
            "sum" if discrete else "integral",
            mul(with_parts(term.args[0], {used: _POINT}), weight),
            _POINT,
            lower,
            upper,
        )

    heads = [node(op, variable) for op in ("expect", "variance")]
    made = [
        Definition(
            head,
            density,
            variable.free - {variable.name},
            description,
            section=scope.section,
            rewrite=rewrite,
            under_chance=True,
        )
        for head in heads
    ]
    scope.define(made, replacing=True)


def _is_member(used: Term, variable: Term, scope: Scope) -> bool:
    """The law of X_i is that of every member, and the law of X_0 only its own."""
    return len(used.args) == len(variable.args) and (
        scope.has(variable.name, Trait.IDENTICAL)
        or all(old.free or old == new for old, new in zip(variable.args, used.args, strict=True))
    )


def _interval(body: Term, variable: Term, lower: Term, upper: Term) -> tuple[Term, Term] | None:
    """The part of the range on which an indicator such as that of a < X ≤ b is 1."""
    event = body.args[0] if body.op == "indicator" else ZERO
    starts, ends = [lower] * (lower != neg(INFINITY)), [upper] * (upper != INFINITY)
    for bound in event.args if event.op == "and" else [event]:
        if bound.op != "rel" or bound.name[0] not in "<>" or variable not in bound.args:
            return None
        smaller, larger = bound.args[:: 1 if bound.name[0] == "<" else -1]
        if variable.name in (other := larger if smaller == variable else smaller).free:
            return None
        (ends if smaller == variable else starts).append(other)
    start = reduce(partial(fn, "max"), starts) if starts else lower
    end = reduce(partial(fn, "min"), ends) if ends else upper
    return start, fn("max", start, end) if starts and ends else end


def note_equality(head: Term, value: Term, chain: Chain, scope: Scope, line: int) -> None:
    if head.op in ("expect", "variance") and len(head.args) == 1 and head.args[0].op == "sym" and not head.name:
        part = "mean" if head.op == "expect" else "variance"
        # Without such a word, "let E[X] = μ" only names the mean.
        if chain.role in ("defines", "supposes") and (says("anew", chain.words) or not value.free):
            withdraw_law(head.args[0], part, value, chain, scope)
        known = scope.moments.get(head.args[0].name, {})
        is_derived = any(not each.under_chance for each in scope.forms(sym(head.args[0].name)))
        if "law" not in known and not is_derived and BAR not in head.args[0].name:
            note_moment(head.args[0], part, value, scope, line)
    elif head.op == "sym" and value.op == "law" and not head.args:
        # p = N(μ, σ²) names a density.
        density = node("density", node("tuple", sym("x")), node("tuple"), name=head.name)
        named = node("named", sym("x"), *value.args, name=value.name)
        scope.define(
            [Definition(density, named, frozenset("x"), f"the law on line {line}", section=scope.section)],
            replacing=True,
        )
        _note_measure(head.name, ("x", "z"), value, scope, line)
        for square in (part for part in value.args[1:] if part.op == "pow"):
            scope.declare(square.args[0].name, Trait.POSITIVE)
    elif head.op == "density" and value.op == "named" and head.args[0].args == value.args[:1] and not head.args[1].args:
        _note_measure(head.name, [value.args[0].name], node("law", *value.args[1:], name=value.name), scope, line)
    elif head.op in ("call", "density"):
        _note_density(head, value, chain, scope, f"the density on line {line}")


def _note_measure(name: str, letters: Sequence[str], law: Term, scope: Scope, line: int) -> None:
    """E_q is an integral against q, in whichever of these letters its body has."""

    def rewrite(term: Term) -> Term | None:
        found = [sym(letter) for letter in letters if letter in term.free - law.free]
        body = term.args[0]
        if (
            len(found) != 1
            or len(term.args) > 1
            or any(part.name == found[0].name and part.args for part in body.walk())
        ):
            return None
        weight = node("named", found[0], *law.args, name=law.name)
        limits = (of_law(law.name, end, law.args) for end in ("lower", "upper"))
        return node("sum" if FAMILIES[law.name].discrete else "integral", mul(body, weight), found[0], *limits)

    head, description = node("expect", sym(letters[0]), name=name), f"the law on line {line}"
    scope.define(
        [Definition(head, law, description=description, section=scope.section, rewrite=rewrite)], replacing=True
    )


def _note_density(head: Term, value: Term, chain: Chain, scope: Scope, description: str) -> None:
    """A stated density or mass function, with its range stated in the same sentence."""
    items = head.args[0].args if head.op == "density" else head.args
    has_parameters = head.name.endswith("|1") or (head.op == "density" and bool(head.args[1].args))
    if (len(items) != 1 and not head.name.endswith("|1")) or (
        has_parameters and not says("density", chain.formula.lead)
    ):
        return
    named = [
        each.expressions[0].term for each in chain.neighbours if len(each.expressions) == 1 and each.expressions[0]
    ]
    if items[0].op == "rel":
        variable, point = items[0].args
    elif says("density", chain.formula.lead) and named:
        variable, point = named[0], items[0]
    else:
        return
    bounds = orders_in(chain.neighbours)
    lowers = [smaller for smaller, larger in bounds if larger == point]
    uppers = [larger for smaller, larger in bounds if smaller == point]
    lowers += [
        listed.args[0]
        for other in chain.neighbours
        for step in other.steps
        if step.is_complete and step.left.term == point and step.relation.name == "="
        if (listed := step.right.term).op == "tuple" and listed.args in _COUNTING
    ]
    if variable.op == "sym" and point.op == "sym" and not point.args and len(lowers) == 1:
        scope.declare(variable.name, Trait.RANDOM)
        density = substitute(value, {point.name: _POINT})
        note_expectations(
            variable,
            density,
            (lowers[0], uppers[0] if uppers else INFINITY),
            scope.lexicon.is_index(point.name) and point.name != "t",
            scope,
            description,
        )


def note_proportion(head: Term, value: Term, scope: Scope, line: int) -> None:
    """A density that is known up to a factor is known, and so are expectations under it."""
    if head.op == "call" and all(arg.op == "sym" and not arg.args for arg in head.args):
        scaled = mul(fn("exp", node("opaque", name=f"the factor in {head.name}")), value)
        scope.define([Definition(head, scaled, head.free, f"the proportion on line {line}", section=scope.section)])
    if head.op != "density" or len(head.args[0].args) != 1 or (variable := head.args[0].args[0]).op != "sym":
        return
    if any(part.op in ("density", "call", "opaque", "transpose") for part in value.walk()) or variable.args:
        return
    is_unit = scope.has(variable.name, Trait.UNIT)
    limits = (
        (ZERO, ONE if is_unit else INFINITY)
        if is_unit or scope.has(variable.name, Trait.POSITIVE)
        else (neg(INFINITY), INFINITY)
    )
    description = f"the proportion on line {line}"
    mass = node("integral", value, variable, *limits)

    def rewrite(term: Term) -> Term | None:
        if term.args[1:] != head.args[1].args or variable.name not in term.args[0].free:
            return None
        return div(node("integral", mul(term.args[0], value), variable, *limits), mass)

    mean = Definition(
        node("expect", variable, *head.args[1].args),
        value,
        description=description,
        section=scope.section,
        rewrite=rewrite,
    )
    scope.define([Definition(head, div(value, mass), description=description, section=scope.section), mean])


def deviation(name: Term, of: Term, scope: Scope, line: int) -> Definition:
    value = power(node("variance", of), div(ONE, TWO))
    return Definition(name, value, description=f"the words on line {line}", section=scope.section)
