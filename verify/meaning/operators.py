"""Operators that act on what follows them: sums, products, integrals, limits and optima."""

import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from verify.meaning.derivatives import Found, fraction_derivative, gradient, is_derivative, partial, slash_derivative
from verify.meaning.lexicon import POSSIBLE_INDICES
from verify.meaning.trees import base_of, letters, only_item, only_letter, parts, placed, row_of, script, spelled
from verify.syntax.letters import font_of, twin, unbold, undecorated
from verify.syntax.tree import Tree
from verify.terms import INFINITY, ONE, Term, add, minus, mul, node, num, power, rational, substitute, sym

if TYPE_CHECKING:
    from verify.meaning.resolve import Items, Resolver
UNSTATED = "#"
"""Starts the name of the upper limit of a sum that gives none."""

_INTEGRALS = {"int": 1, "iint": 2, "iiint": 3}


def operator(r: Resolver, items: Items, at: int) -> Found | None:
    base = base_of(items[at])
    if base.op == "word" and base.name in OPERATORS:
        found = OPERATORS[base.name](r, items, at)
    elif base.op == "frac" and is_derivative(items[at]):
        found = fraction_derivative(r, items, at)
    elif base.name == "d" and base.op == "letter":
        found = slash_derivative(r, items, at)
    else:
        return None
    return found and (placed(found[0], items[at].start, items[min(found[1], len(items)) - 1].end), found[1])


def _repeated(r: Resolver, items: Items, at: int) -> Found:
    op = base_of(items[at]).name
    below, above = script(items[at], "sub"), script(items[at], "sup")
    binders = _binders(r, below, above)
    ranges, conditions = binders or _unknown_range(r, below, above)
    names = [variable.name for variable, _ in ranges if not variable.args]
    r.bound += names
    body, after = r.product(items, at + 1)
    outside: list[Term] = []
    if op == "sum":
        terms = [body]
        while after < len(items) and items[after].op == "sign":
            following, end = r.signed(items, after)
            if following.free.isdisjoint(names) or r.unusual("the reach of a sum"):
                break
            terms, after = [*terms, following], end
        body = placed(add(*terms), terms[0].start, terms[-1].end)
    elif body.op == "mul" and not body.free.isdisjoint(names) and body.args[-1].free.isdisjoint(names):
        last = max(place for place, factor in enumerate(body.args) if not factor.free.isdisjoint(names))
        if not r.unusual("the reach of a product"):
            body, outside = r.joined(list(body.args[: last + 1])), list(body.args[last + 1 :])
    del r.bound[len(r.bound) - len(names) :]
    if not ranges:
        ranges = [(index, (ONE, sym(UNSTATED + index.name))) for index in _running_index(r, body, conditions)]
        if not ranges:
            return r.unread(row_of(items[at:after]), "a sum or product with no index"), after
    for condition in conditions:
        body = mul(node("indicator", condition), body) if op == "sum" else node("cases", body, condition, ONE)
    for variable, extent in reversed(ranges):
        if isinstance(extent, str) and op == "sum":
            body, extent = _weighted(r, body, variable, extent, below)
        if isinstance(extent, str) and op == "prod":
            body = node(
                "opaque",
                node("total", body, variable, name=extent),
                node("total", power(body, num(2)), variable, name=extent),
                name="∏",
            )
        else:
            body = (
                node("total", body, _as_in(body, variable), name=extent)
                if isinstance(extent, str)
                else node(op, body, variable, *extent)
            )
        body = placed(body, items[at].start, items[after - 1].end)
    return mul(body, *outside), after


type Range = tuple[Term, "tuple[Term, Term] | str"]


def _as_in(body: Term, variable: Term) -> Term:
    """The variable of a sum or an integral is often left plain, though it is bold in the body."""
    other = sym(twin(variable.name), *variable.args)
    return other if variable.name not in body.free and other in body.walk() else variable


def _weighted(r: Resolver, body: Term, variable: Term, label: str, below: Tree | None) -> tuple[Term, str]:
    """A range such as C_k or A(θ) moves with what it mentions: it is one range, with a weight for membership."""
    nodes = list(below.walk()) if below and label else []
    inside = [
        part.args[-1] for part in nodes if part.op in ("sub", "bracket") or (part.op == "rel" and part.name == "=")
    ]
    called = {name for part in nodes if part.op == "bracket" and part.name == "(" for name in letters(part)}
    names = {name for part in inside for name in letters(part) if r.lexicon.is_index(name) or name in called}
    movers = [name for name in dict.fromkeys(label) if name in names - variable.free]
    if not movers:
        return body, label
    label = "".join("·" if letter in movers else letter for letter in label)
    return mul(node("opaque", variable, *map(sym, movers), name=f"the range {label}"), body), label


def _binders(r: Resolver, below: Tree | None, above: Tree | None) -> tuple[list[Range], list[Term]] | None:
    """Each variable with its limits or the label of its set, and any conditions such as i ≠ j."""
    upper = r.term(above) if above and above.args else None
    ranges: list[Range] = []
    conditions: list[Term] = []
    pending: list[Term] = []
    for part in parts(below) if below else ():
        for piece in part.args if part.op == "list" and part.name == ":" else [part]:
            term = r.term(piece)
            variable = term.args[0] if term.op == "rel" else term
            if term.op == "mul" and all(factor.name in POSSIBLE_INDICES for factor in term.args):
                pending += term.args
            elif variable.op != "sym" or any(index.op == "opaque" for index in variable.args):
                return None
            elif term.op == "sym":
                pending.append(term)
            elif term.name == "=" and upper:
                ranges += [(each, (term.args[1], upper)) for each in (*pending, variable)]
                pending = []
            elif term.name == "∈" and not pending and (limits := _consecutive(term.args[1])):
                ranges.append((variable, limits))
            elif term.name == "∈":
                ranges += [(each, set_label(piece.args[1], each)) for each in (*pending, variable)]
                pending = []
            elif term.name in (">", ">=") and not upper and (start := _start(term, r, ranges)) is not None:
                ranges += [(each, (start, INFINITY)) for each in (*pending, variable)]
                pending = []
            elif term.name in ("!=", "<", "<=", ">", ">=") and variable.name in POSSIBLE_INDICES | r.lexicon.indices:
                conditions.append(term)
                taken = [*r.bound, *(each.name for each, _ in ranges), *(each.name for each in pending)]
                other = term.args[1]
                pending += (
                    [variable]
                    if variable.name not in taken
                    else [other] * (other.op == "sym" and other.name not in taken)
                )
            elif term.name == "=" and not upper and rational(term.args[1]) is not None:
                ranges.append((variable, (term.args[1], sym(UNSTATED + variable.name))))
            else:
                return None
    for variable in pending:
        is_index = not variable.args and (upper is not None or r.lexicon.is_index(undecorated(variable.name)))
        ranges.append((variable, (ONE, upper or sym(UNSTATED + variable.name)) if is_index else ""))
    return ranges, conditions


def _start(bound: Term, r: Resolver, ranges: list[Range]) -> Term | None:
    """The first index of a series over k ≥ 0."""
    index, least = bound.args[0], rational(bound.args[1])
    is_taken = index.name in r.bound or any(index == each for each, _ in ranges)
    if least is None or least.denominator > 1 or is_taken or index.args or not r.lexicon.is_index(index.name):
        return None
    return num(least + (bound.name == ">"))


def _unknown_range(r: Resolver, below: Tree | None, above: Tree | None) -> tuple[list[Range], list[Term]]:
    """A range that is not understood is still the same range wherever it is written the same."""
    subject = below.args[0] if below and below.op in ("rel", "given") else below
    found = [part for tree in parts(subject) for part in r.term(tree).walk() if part.op == "sym"] if subject else []
    indices = {index.name for part in found for index in part.args}
    variables = [
        part.with_args(()) if any(index.op == "opaque" for index in part.args) else part
        for part in found
        if part.name not in indices
    ]
    label = "".join(spelled(limit) for limit in (below, above) if limit)
    return [(variable, label) for variable in list(dict.fromkeys(variables))[:2]], []


def _consecutive(members: Term) -> tuple[Term, Term] | None:
    """The limits of {0, 1} or {1, ..., n}."""
    if members.op != "set":
        return None
    if len(members.args) == 1 and members.args[0].name == ":":
        return members.args[0].args[0], members.args[0].args[1]
    values = [rational(member) for member in members.args]
    is_run = all(a is not None and b == a + 1 for a, b in pairwise(values))
    return (members.args[0], members.args[-1]) if is_run else None


def _running_index(r: Resolver, body: Term, conditions: list[Term]) -> list[Term]:
    free = sorted(name for name in body.free if name in r.lexicon.indices and name not in r.bound)
    below = {name for part in body.walk() if part.op == "sym" for index in part.args for name in index.free}
    free = [name for name in free if name in below] or free
    return [sym(free[0])] if len(free) == 1 and not conditions else []


def set_label(domain: Tree, variable: Term) -> str:
    """Empty for a set that is the whole range of the variable."""
    item = only_item(domain)
    name = base_of(item).name if item and base_of(item).op == "letter" else ""
    is_part = item is not None and (script(item, "sub") is not None or "+" in spelled(item))
    letter, own = unicodedata.normalize("NFKC", name).lower(), unbold(undecorated(variable.name)).lower()
    is_its_own = letter == own or (font_of(name or "x") == "SCRIPT" and {letter, own} <= set("xyz"))
    is_whole = not is_part and (name in ("ℝ", "Ω") or (item is not None and item.op == "letter" and is_its_own))
    return "" if is_whole and variable.name not in POSSIBLE_INDICES else spelled(domain)


def _is_differential(items: Items, at: int) -> bool:
    return (
        items[at].op == "letter"
        and items[at].name == "d"
        and at + 1 < len(items)
        and base_of(items[at + 1]).op in ("letter", "bracket")
    )


def _with_differential_behind(items: Items, at: int) -> Items:
    """∫ dt/√t is ∫ 1/√t dt."""
    fraction = items[at + 1] if at + 1 < len(items) else items[at]
    top = fraction.args[0].args if fraction.op == "frac" and fraction.args[0].op == "row" else ()
    if len(top) < 2 or not _is_differential(top, len(top) - 2) or is_derivative(fraction):
        return items
    rest = row_of(top[:-2] or (Tree("number", "1", (), -1, -1),))
    bare = Tree("frac", fraction.name, (rest, fraction.args[1]), fraction.start, fraction.end)
    return (*items[: at + 1], bare, *top[-2:], *items[at + 2 :])


def _with_differential_at(r: Resolver, items: Items, at: int, end: int, variable: Term) -> Items:
    """A limit that names its variable outranks the order of the differentials."""
    moved = list(items)
    for inner in range(at + 1, end):
        if _is_differential(items, inner) and r.term(row_of(items[inner + 1 : inner + 2])) == variable:
            moved[inner + 1], moved[end + 1] = items[end + 1], items[inner + 1]
            break
    return tuple(moved)


def _integral(r: Resolver, items: Items, at: int) -> Found:
    spread = _with_differential_behind(items, at)
    term, after = _plain_integral(r, spread, at)
    return term, after - (len(spread) - len(items))


def _plain_integral(r: Resolver, items: Items, at: int) -> Found:
    waiting, end = 1, at + 1
    while end < len(items):
        waiting += _INTEGRALS.get(base_of(items[end]).name, 0) - _is_differential(items, end)
        if not waiting:
            break
        end += 1
    if waiting:
        return r.unread(row_of(items[at:]), "an integral with no differential"), len(items)
    below, above = script(items[at], "sub"), script(items[at], "sup")
    named = r.term(below.args[0]) if below and above and below.op == "rel" else None
    items = _with_differential_at(r, items, at, end, named) if named else items
    inside = items[at + 1 : end]
    while inside and inside[-1].op == "times":
        inside = inside[:-1]
    body, after = r.expression(inside) if inside else ONE, end + 2
    variable = r.term(row_of(items[end + 1 : after]))
    if not inside and after < len(items) and items[after].op != "sign":
        body, after = r.product(items, after)
    if variable.op != "sym":
        shared = sorted(name for name in variable.free & body.free if name in "tuvwxyz")
        if len(shared) != 1:
            return r.unread(row_of(items[at:after]), "this differential"), after
        body, variable = mul(body, node("diff", variable, sym(shared[0]))), sym(shared[0])
    variable = _as_in(body, variable)
    if below and above:
        lower = r.term(below.args[1] if below.op == "rel" else below)
        if named not in (None, variable):
            return r.unread(row_of(items[at:after]), "limits for another variable than the differential's"), after
        return node("integral", body, variable, lower, r.term(above)), after
    label = set_label(below, variable) if below and only_letter(below) != variable.name else ""
    body, label = _weighted(r, body, variable, label, below)
    term = node("total", body, variable, name=label)
    enclosing = any(base_of(item).name in _INTEGRALS for item in items[:at])
    while after < len(items) and _is_differential(items, after) and not enclosing and items[after + 1].op != "bracket":
        term, after = node("total", term, r.term(row_of(items[after + 1 : after + 2]))), after + 2
    return term, after


def _limit(r: Resolver, items: Items, at: int) -> Found:
    below = script(items[at], "sub")
    body, after = r.product(items, at + 1)
    if below is None or below.op != "rel" or (variable := r.term(below.args[0])).op != "sym":
        return r.unread(row_of(items[at:after]), "this limit"), after
    point = r.term(below.args[1])
    if point.op == "opaque" and point.name == "^+":
        return node("limit", body, variable, point.args[0], name="+"), after
    return node("limit", body, variable, point), after


def _optimum(r: Resolver, items: Items, at: int) -> Found | None:
    kind = {"sup": "max", "inf": "min"}.get(name := base_of(items[at]).name, name)
    below = script(items[at], "sub")
    if at + 1 >= len(items):
        return None
    if below is None and base_of(items[at + 1]).op == "bracket" and base_of(items[at + 1]).args[0].op == "list":
        return None
    body, after = r.signed(items, at + 1)
    variables = [r.term(part.args[0] if part.op == "rel" else part) for part in parts(below)] if below else []
    names = {variable.name for variable in variables}
    terms = [body]
    while after < len(items):
        following, end = r.signed(items, after)
        if not kind.startswith("arg") and names and following.free.isdisjoint(names):
            break
        terms, after = [*terms, following], end
    body = placed(add(*terms), terms[0].start, terms[-1].end)
    if any(variable.op != "sym" for variable in variables):
        return node("opaque", body, *variables, name=kind), after
    restricted = [spelled(part) for part in parts(below) if part.op == "rel"] if below else []
    label = kind + "".join(" " + text for text in restricted)
    return node("optimum", body, variables[0] if len(variables) == 1 else node("tuple", *variables), name=label), after


def is_primitive(scripts: list[Tree]) -> bool:
    """[F(x)]_a^b, as against an entry that is squared."""
    below = next(node.args[1] for node in scripts if node.op == "sub")
    return below.op == "rel" or not letters(below) & POSSIBLE_INDICES


def evaluated(r: Resolver, body: Term, bar: Tree) -> Term:
    """The body at the point below the bar, or its change between the two limits."""
    below, above = script(bar, "sub"), script(bar, "sup")
    lower = r.term(below) if below else ONE
    fixed = lower.args if lower.op == "tuple" else (lower,)
    if not above and all(each.op == "rel" and each.name == "=" and each.args[0].op == "sym" for each in fixed):
        for each in fixed:
            body = node("let", body, *each.args)
        return placed(body, body.start, bar.end)
    running = [lower.args[0].name] if lower.op == "rel" else sorted(body.free.intersection("txyzu"))
    if not (below and above and len(running) == 1):
        return node("opaque", body, name="?a bar with these limits\n" + spelled(bar))
    points = [point.args[1] if point.op == "rel" else point for point in (r.term(above), lower)]
    ends = [
        node("limit", body, sym(running[0]), point) if "inf" in repr(point) else substitute(body, {running[0]: point})
        for point in points
    ]
    return placed(minus(*ends), body.start, bar.end)


OPERATORS: dict[str, Callable[[Resolver, Items, int], Found | None]] = {
    "sum": _repeated,
    "prod": _repeated,
    "partial": partial,
    "nabla": gradient,
    "lim": _limit,
    **dict.fromkeys(_INTEGRALS, _integral),
    **dict.fromkeys(("max", "min", "sup", "inf", "argmax", "argmin"), _optimum),
}
