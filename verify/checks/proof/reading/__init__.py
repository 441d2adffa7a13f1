"""Typed terms -> normal forms. Each module has a table of the operators that it reads."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from verify.checks.proof.algebra import Algebra, Undecided
from verify.checks.proof.functions import symbol
from verify.checks.proof.reading import arrays, binders, scalars, unknowns
from verify.checks.proof.reading.products import Products
from verify.checks.proof.reading.scope import Scope
from verify.meaning.setting import Trait
from verify.terms import Term, stretches

_RULES = scalars.RULES | arrays.RULES | binders.RULES | unknowns.RULES


def outer_scope(a: Algebra, parts: Sequence[Term]) -> Scope:
    """The scope for reading terms with these parts, once the algebra knows their sizes, arrays and free indices."""
    scope = Scope(a, _RULES)
    a.moment = partial(unknowns.stated_moment, scope)
    a.spend(len(parts) // 4)
    by_op: defaultdict[str, list[Term]] = defaultdict(list)
    for part in parts:
        by_op[part.op].append(part)
    for shape in {part.shape for part in parts if part.shape}:
        for first, last in stretches("+".join(shape)):
            _add_trait(a, last, Trait.SIZE if first == "1" else Trait.COUNT)
    for end in [end for part in by_op["sum"] + by_op["prod"] for end in part.args[2:] if end.op == "sym"]:
        _add_trait(a, end.name, Trait.INDEX)
    for part in by_op["sym"]:
        if part.shape and part.name not in a.arrays:
            a.arrays[part.name] = len(part.args), [scope.ends(size) for size in part.shape if size != "1"]
    items = [item for part in by_op["density"] for group in part.args for item in group.args]
    a.fixed = {item.args[0].name for item in items if item.op == "rel"} - {item.name for item in items}
    for name in sorted({part.name for part in by_op["sym"]}.intersection(a.setting.ranges)):
        try:
            lower, upper = (binders.extended(scope, end) for end in a.setting.ranges[name])
        except Undecided:
            continue
        if a.has(name, Trait.SIMPLEX, Trait.CENTRED):
            a.spans[name] = lower, upper
        elif name not in lower.free | upper.free:
            a.limits[symbol(a, name).atoms[0]] = lower, upper
    return scope


def in_words(scope: Scope) -> Scope:
    """A scope in which products of matrices are read without their indices."""
    return Scope(scope.a, _RULES | Products(scope).rules())


def _add_trait(a: Algebra, name: str, trait: Trait) -> None:
    a.traits[name] = a.traits.get(name, frozenset()) | {trait}
