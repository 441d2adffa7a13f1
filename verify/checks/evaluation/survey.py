"""What a term needs of a world, whatever is known about its symbols."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from verify.meaning.summaries import gathered, remembered, source_of
from verify.terms import INFINITY, ONE, ZERO, Shape, Term, rational, sizes_in

FORKS, STAIRS = frozenset({"abs", "sign", "max", "min"}), frozenset({"floor", "ceil"})
KINKS = FORKS | STAIRS
"""The functions that follow two formulas, or endlessly many."""
CHANCE, SUPPORTS, EXACTNESS = "\nchance", "\nsupports", "\nexactness"
"""What a value can depend on that has no name in the formula."""

type Support = tuple[Term, Term]
_NAMELESS = frozenset({"num", "add", "neg", "mul", "div", "pow", "fn", "transpose", "sum", "prod"})


@dataclass(slots=True)
class Survey:
    sizes: set[str] = field(default_factory=set)
    shapes: dict[str, Shape] = field(default_factory=dict)
    arities: dict[str, int] = field(default_factory=dict)
    """The fewest indices that each symbol has."""
    conditioners: set[Term] = field(default_factory=set)
    variables: list[tuple[str, Support | None]] = field(default_factory=list)
    """Those of the densities, each with the limits of a sum that runs over it."""
    rooted: set[str] = field(default_factory=set)
    """What stands between bars, or squared under a root, which hides its sign."""
    has_kinks: bool = False
    has_analysis: bool = False
    has_unknowns: bool = False


@remembered
def survey(term: Term) -> Survey:
    found = Survey()
    for part in term.walk():
        op = part.op
        if part.shape:
            found.sizes.update(sizes_in(part.shape))
        if op == "sym":
            if part.shape:
                found.shapes[part.name] = part.shape
            if len(part.args) < found.arities.get(part.name, 9):
                found.arities[part.name] = len(part.args)
        elif op in ("num", "mul", "add", "neg", "div"):
            continue
        elif op == "fn" or op == "pow":
            is_barred = part.name == "abs" and part.args[0].op == "sym"
            found.has_kinks |= part.name in KINKS and not is_barred
            found.rooted.update([part.args[0].name] if is_barred else _rooted(part))
        elif op in ("indicator", "cases") or (op == "norm" and part.args[1].name != "2"):
            found.has_kinks = True
        elif op in ("integral", "limit") or (op == "sum" and part.args[3] == INFINITY):
            # Nothing is learnt by computing an integral or a series of something unknown over an endless range.
            is_endless = op != "limit" and any(limit.holds("const") for limit in part.args[2:])
            found.has_analysis |= not (
                part.args[0].holds("density", "opaque") or (is_endless and part.args[0].holds("call"))
            )
        elif op == "total":
            found.has_analysis |= is_computable(part)
            found.has_unknowns = True
        elif op in ("opaque", "call", "density", "optimum", "constant") or (op == "tuple" and part.name):
            found.has_unknowns = True
        elif op == "expect":
            found.conditioners.update(item for item in part.args[1:] if item.op == "sym")
            found.has_unknowns |= bool(part.name) or len(part.args) > 1
        if op in ("sum", "density") and part.holds("density"):
            found.variables += _variables(part)
    return found


@remembered
def is_computable(total: Term) -> bool:
    """With no stated range it can be taken over the line, unless its variable is an array or an index."""
    body, variable = total.args
    is_index = any(variable.name in arg.free for part in body.walk() if part.op == "sym" for arg in part.args)
    return not (total.name or variable.shape or is_index) and is_concrete(body)


def is_concrete(body: Term) -> bool:
    return not body.holds("density", "opaque", "call")


def _rooted(term: Term) -> Iterable[str]:
    exponent = rational(term.args[-1]) if term.op == "pow" and term.args[-1].name != "2" else None
    is_root = term.name == "sqrt" or (exponent is not None and exponent.denominator > 1)
    if not is_root or term.args[0].holds("sum", "expect", "transpose", "det", "norm"):
        return ()
    return [part.args[0].name for part in term.args[0].walk() if part.op == "pow" and part.args[1].op == "num"]


def _variables(term: Term) -> Iterable[tuple[str, Support | None]]:
    is_over_values = (
        term.op == "sum"
        and term.args[2] in (ZERO, ONE)
        and term.args[3].op == "sym"
        and term.args[3].name[0] in "#KCMN"
    )
    for law in (part for part in term.walk() if part.op == "density"):
        for item in (item for items in law.args for item in items.args):
            symbol, value = item.args if item.op == "rel" else (item, item)
            yield symbol.name, (term.args[2], term.args[3]) if is_over_values and value == term.args[1] else None


@gathered
def _sources(term: Term) -> Iterable[str]:
    found = list(sizes_in(term.shape)) if term.shape else []
    if term.op not in _NAMELESS:
        found.append(term.name or term.op)
    if term.op in ("integral", "total", "limit", "diff") or term.name == "inf":
        found.append(EXACTNESS)
    elif term.op in ("expect", "density"):
        found += [CHANCE] if term.op == "expect" else [SUPPORTS, source_of(term)]
    return found


@remembered
def sources(term: Term) -> list[str]:
    """The names of all that the term's value depends on: two worlds that agree on these give it the same value."""
    return sorted(_sources(term))
