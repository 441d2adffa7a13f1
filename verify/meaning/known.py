"""Definitions that a note may use without stating them. Each verdict that rests on one names it."""

from functools import lru_cache
from typing import TYPE_CHECKING

from verify.meaning.definitions import Definition, variable_of
from verify.meaning.library import FUNCTIONS, formula
from verify.meaning.operators import UNSTATED
from verify.syntax.letters import is_capital
from verify.syntax.vocabulary import BAR
from verify.terms import ONE, Term, add, div, fn, minus, mul, neg, node, substitute, sym

if TYPE_CHECKING:
    from verify.meaning.scope import Scope
    from verify.meaning.steps import Expression, Step


_INDEX = sym("ι")


def known_definitions(term: Term, scope: Scope, step: Step | None) -> list[Definition]:
    if term.op == "sym":
        found = None if term.args else _mean(term, scope, step) or _spread(term, scope, step)
    elif term.op == "call":
        found = _function(term) or _information(term, scope, step)
    elif step and term.op in ("expect", "density"):
        found = (_likelihood if term.op == "density" else _weighted if term.name else _average)(term, step)
    else:
        return []
    return [_definition(term, *found)] if found else []


def _sides(step: Step | None) -> list[Expression]:
    return [step.left, step.right] if step else []


@lru_cache(maxsize=1024)
def _definition(head: Term, value: Term, description: str) -> Definition:
    return Definition(head, value, description=description, section=-1)


def _mean(term: Term, scope: Scope, step: Step | None) -> tuple[Term, str] | None:
    if not term.name.endswith(BAR):
        return None
    member = term.name[:-1]
    count = _sample_size(member, scope, step)
    return div(
        node("sum", sym(member, _INDEX), _INDEX, ONE, count), count
    ), f"{term.name} is the mean of the {member}_i"


def _spread(term: Term, scope: Scope, step: Step | None) -> tuple[Term, str] | None:
    """s_x and s_xy, in a note that speaks of sample variances."""
    stem, _, label = term.name.partition("_")
    if stem not in "sS" or not scope.lexicon.speaks_of_samples or not (0 < len(label) <= 2 and label.isalpha()):
        return None
    count = _sample_size(label[0], scope, step)
    deviations = [minus(sym(letter, _INDEX), sym(letter + BAR)) for letter in (label[0], label[-1])]
    spread = div(node("sum", mul(*deviations), _INDEX, ONE, count), minus(count, ONE))
    return (spread if len(label) == 2 else fn("sqrt", spread)), f"{term.name} is a sample statistic, with divisor n - 1"


def _average(expectation: Term, step: Step) -> tuple[Term, str] | None:
    """E[g(X)] beside a sum or integral over x is that of g(x) p(x)."""
    ranged = {
        part.args[1].name
        for side in (step.left, step.right)
        if side.term.holds("density")
        for part in side.term.walk()
        if part.op in ("total", "integral")
    }
    random = sorted(name for name in expectation.free if name.lower() in ranged)
    if not random or len(expectation.args) > 1 or any(is_capital(name) for name in expectation.free.difference(random)):
        return None
    values = [sym(name.lower()) for name in random]
    shown = {each for each in _densities(step) if each.args[0].args == tuple(values)}
    # The parameters of p(x | η) go unsaid in an expectation, but another variable would not.
    is_unique = len(shown) == 1 and not any(name.isascii() for each in shown for name in each.args[1].free)
    law = shown.pop() if is_unique else node("density", node("tuple", *values), node("tuple"), name="p")
    body = mul(substitute(expectation.args[0], dict(zip(random, values, strict=True))), law)
    for value in values:
        body = node("total", body, value)
    return body, "an expectation is a sum or integral against the density"


def _densities(step: Step) -> list[Term]:
    sides = [side.term for side in _sides(step) if side.term.holds("density")]
    return [part for side in sides for part in side.walk() if part.op == "density"]


def _weighted(expectation: Term, step: Step) -> tuple[Term, str] | None:
    """E_q[g(z)] beside q(z | x) is the sum or integral of q(z | x) g(z)."""
    laws = {each for each in _densities(step) if each.name == expectation.name}
    if len(laws) != 1 or len(expectation.args) > 1:
        return None
    (law,) = laws
    if any(item.op != "sym" or item.args or item.name not in expectation.free for item in law.args[0].args):
        return None
    body = mul(law, expectation.args[0])
    for variable in reversed(law.args[0].args):
        body = node("total", body, variable)
    return body, f"an expectation under {law.name} is a sum or integral against it"


def _sample_size(member: str, scope: Scope, step: Step | None) -> Term:
    terms = [each.term for each in step.chain.expressions if each] if step else []
    loops = [part for each in terms for part in each.walk() if part.op == "sum" and part.args[2] == ONE]
    own = [loop for loop in loops if member in loop.free] or loops
    count = own[0].args[3] if own else scope.ranges.get("i", (ONE, sym("n")))[1]
    return sym("n") if count.name.startswith(UNSTATED) else count


def _likelihood(density: Term, step: Step) -> tuple[Term, str] | None:
    """p(y | X, θ) beside a product over the y_i is the product of the p(y_i | x_i, θ)."""
    first, given = density.args
    if not given.args or any(item.op != "sym" or item.args for item in first.args):
        return None
    sides = [side.term for side in (step.left, step.right) if side.term.holds("prod", "sum")]
    loops = [part for side in sides for part in side.walk() if part.op in ("prod", "sum")]
    for loop in loops:
        members = {
            variable_of(part): part for part in loop.args[0].walk() if part.op == "sym" and part.args == (loop.args[1],)
        }
        if all(variable_of(item) in members for item in first.args):
            sample = density.with_args(
                items.with_args([members.get(variable_of(item), item) for item in items.args]) for items in density.args
            )
            return node("prod", sample, *loop.args[1:]), "the samples in a likelihood are independent (by convention)"
    return None


def _function(call: Term) -> tuple[Term, str] | None:
    name, args = call.name, call.args
    stem, _, bar = name.partition("|")
    if len(args) == 1 and (latex := FUNCTIONS.get("sigmoid" if name == "σ" else name)):
        return substitute(formula(latex), {"x": args[0]}), f"{name} has its usual meaning"
    if name == "ψ" and len(args) == 1:
        return fn("digamma", args[0]), "ψ is the digamma function"
    if name == "softmax" and len(args) == 1:
        weights = fn("exp", args[0])
        return div(weights, node("inner", Term("ones"), weights)), "softmax has its usual meaning"
    if len(args) == 1 and args[0].op == "call" and "^-1" in name + args[0].name and len(args[0].args) == 1:
        is_inverse = name.removesuffix("^-1") == args[0].name.removesuffix("^-1") and name != args[0].name
        return (args[0].args[0], f"{name} undoes {args[0].name}") if is_inverse else None
    if stem in ("KL", "D_KL") and bar and len(args) == 2 and all(arg.op == "density" for arg in args):
        body = mul(args[0], fn("log", div(*args)))
        for variable in args[0].args[0].args:
            body = node("total", body, variable)
        is_plain = all(item.op == "sym" for item in args[0].args[0].args)
        return (body, "KL is the Kullback–Leibler divergence") if is_plain else None
    return None


def _information(call: Term, scope: Scope, step: Step | None) -> tuple[Term, str] | None:
    (stem, _, bar), variables = call.name.partition("|"), call.args
    if stem not in ("H", "h", "I") or not scope.lexicon.is_summary(stem):
        return None
    if not all(each.op == "sym" and is_capital(each.name) for each in variables):
        return None
    is_spelled_out = any(each.term.holds("density") for each in _sides(step))

    def joint(*some: Term) -> Term:
        if not is_spelled_out or any(each.args for each in some):
            return node("opaque", name="entropy of " + ", ".join(sorted(map(repr, some))))
        values = [sym(each.name.lower()) for each in some]
        density = node("density", node("tuple", *values), node("tuple"), name="p")
        body = mul(density, fn("log", density))
        for value in values:
            body = node("total", body, value)
        return neg(body)

    if stem != "I":
        value = minus(joint(*variables), joint(*variables[int(bar) :])) if bar else joint(*variables)
        return value, f"{stem} is an entropy"
    if len(variables) == 2:
        return add(joint(variables[0]), joint(variables[1]), neg(joint(*variables))), "I is the mutual information"
    return None
