"""Operators that act on what follows them: sums, products, integrals, derivatives, limits and optima."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING

from verify.meaning.lexicon import POSSIBLE_INDICES
from verify.meaning.trees import base_of, letters, only_item, only_letter, parts, placed, row_of, script, spelled
from verify.syntax.letters import font_of, unbold, undecorated
from verify.terms import ONE, Term, add, div, minus, mul, node, num, power, rational, substitute, sym

if TYPE_CHECKING:
    from verify.meaning.resolve import Items, Resolver

Found = tuple[Term, int]
UNSTATED = "#"
"""Starts the name of the upper limit of a sum that gives none."""

_INTEGRALS = {"int": 1, "iint": 2, "iiint": 3}


def operator(r: Resolver, items: Items, at: int) -> Found | None:
    base = base_of(items[at])
    if base.op == "word" and base.name in OPERATORS:
        found = OPERATORS[base.name](r, items, at)
    elif is_derivative(items[at]):
        found = _fraction_derivative(r, items, at)
    elif base.name == "d" and base.op == "letter":
        found = _slash_derivative(r, items, at)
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
        if isinstance(extent, str) and op == "prod":
            body = node("opaque", node("total", body, variable, name=extent), node("total", power(body, num(2)), variable, name=extent), name="∏")
        else:
            body = node("total", body, variable, name=extent) if isinstance(extent, str) else node(op, body, variable, *extent)
        body = placed(body, items[at].start, items[after - 1].end)
    return mul(body, *outside), after


Range = tuple[Term, "tuple[Term, Term] | str"]


def _binders(r: Resolver, below: Term | None, above: Term | None) -> tuple[list[Range], list[Term]] | None:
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
            elif term.name in ("!=", "<", "<=", ">", ">=") and variable.name in POSSIBLE_INDICES:
                conditions.append(term)
                taken = [*r.bound, *(each.name for each, _ in ranges), *(each.name for each in pending)]
                other = term.args[1]
                pending += [variable] if variable.name not in taken else [other] * (other.op == "sym" and other.name not in taken)
            elif term.name == "=" and not upper and rational(term.args[1]) is not None:
                ranges.append((variable, (term.args[1], sym(UNSTATED + variable.name))))
            else:
                return None
    for variable in pending:
        is_index = not variable.args and (upper is not None or r.lexicon.is_index(undecorated(variable.name)))
        ranges.append((variable, (ONE, upper or sym(UNSTATED + variable.name)) if is_index else ""))
    return ranges, conditions


def _unknown_range(r: Resolver, below: Term | None, above: Term | None) -> tuple[list[Range], list[Term]]:
    """A range that is not understood is still the same range wherever it is written the same."""
    subject = below.args[0] if below and below.op in ("rel", "given") else below
    found = [part for tree in parts(subject) for part in r.term(tree).walk() if part.op == "sym"] if subject else []
    indices = {index.name for part in found for index in part.args}
    variables = [part.with_args(()) if any(index.op == "opaque" for index in part.args) else part for part in found if part.name not in indices]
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
    return [sym(free[0])] if len(free) == 1 and not conditions else []


def set_label(domain: Term, variable: Term) -> str:
    """Empty for a set that is the whole range of the variable."""
    item = only_item(domain)
    name = base_of(item).name if item and base_of(item).op == "letter" else ""
    is_whole = name in ("ℝ", "Ω") or (
        item is not None and item.op == "letter" and (font_of(name) == "SCRIPT" or name.lower() == unbold(variable.name))
    )
    return "" if is_whole and variable.name not in POSSIBLE_INDICES else spelled(domain)


def _is_differential(items: Items, at: int) -> bool:
    return items[at].op == "letter" and items[at].name == "d" and at + 1 < len(items) and base_of(items[at + 1]).op in ("letter", "bracket")


def _integral(r: Resolver, items: Items, at: int) -> Found:
    waiting, end = 1, at + 1
    while end < len(items):
        waiting += _INTEGRALS.get(base_of(items[end]).name, 0) - _is_differential(items, end)
        if not waiting:
            break
        end += 1
    if waiting:
        return r.unread(row_of(items[at:]), "an integral with no differential"), len(items)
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
    below, above = script(items[at], "sub"), script(items[at], "sup")
    if below and above:
        lower = r.term(below.args[1] if below.op == "rel" else below)
        return node("integral", body, variable, lower, r.term(above)), after
    term = node("total", body, variable, name=set_label(below, variable) if below and only_letter(below) != variable.name else "")
    enclosing = any(base_of(item).name in _INTEGRALS for item in items[:at])
    while after < len(items) and _is_differential(items, after) and not enclosing and items[after + 1].op != "bracket":
        term, after = node("total", term, r.term(row_of(items[after + 1 : after + 2]))), after + 2
    return term, after


def _starts_with_d(row: Term) -> str:
    first = base_of(row.args[0]) if row.op == "row" and row.args else None
    return first.name if first and first.name in ("partial", "d") and first.op in ("word", "letter") else ""


def is_derivative(item: Term) -> bool:
    if item.op != "frac":
        return False
    top, bottom = item.args
    return bool(_starts_with_d(top) and _starts_with_d(bottom)) and len(bottom.args) > 1 and bottom.args[1].op != "sign"


def _fraction_derivative(r: Resolver, items: Items, at: int) -> Found:
    top, bottom = items[at].args
    if len(top.args) == 2 and top.args[1].op == "letter" and at + 1 < len(items) and items[at + 1].op == "bracket":
        # (df/dx)(a) is the derivative at a.
        call = r.expression((top.args[1], items[at + 1]))
        variable = base_of(bottom.args[-1]).name
        if call.op == "call" and len(call.args) == 1 and (call.args[0].op != "add" or variable in call.free) and items[at + 1].name == "(":
            return derivative_of_call(call, _order(r, top.args[0]) or 1), at + 2
        if call.op == "call" and sym(variable) in call.args:
            return _derivative(r, call, top.args[0], bottom.args), at + 2
    if len(top.args) > 1:
        return _derivative(r, r.expression(top.args[1:]), top.args[0], bottom.args), at + 1
    body, after = _operand(r, items, at + 1)
    return _derivative(r, body, top.args[0], bottom.args), after


def _operand(r: Resolver, items: Items, at: int) -> Found:
    """What a derivative acts on: the rest of the product, or only its first factor when that is in brackets."""
    at += at < len(items) and items[at].op == "times"
    first, after = r.operand(items, at)
    if after >= len(items) or items[after].op == "sign":
        return first, after
    is_closed = items[at].op == "bracket" or any(is_derivative(item) or base_of(item).name == "nabla" for item in items[after:])
    return (first, after) if is_closed != r.unusual("the reach of a derivative") else r.product(items, at)


def _slash_derivative(r: Resolver, items: Items, at: int) -> Found | None:
    mark = base_of(items[at]).name
    for slash in range(at + 1, min(len(items) - 2, at + 6)):
        if items[slash].op == "sign":
            break
        if items[slash].op == "slash" and items[slash + 1].name == mark:
            bottom = items[slash + 1 : slash + 3]
            if slash > at + 1:
                return _derivative(r, r.expression(items[at + 1 : slash]), items[at], bottom), slash + 3
            body, after = _operand(r, items, slash + 3)
            return _derivative(r, body, items[at], bottom), after
    return None


def _partial(r: Resolver, items: Items, at: int) -> Found:
    below = script(items[at], "sub")
    if below and not r.lexicon.is_index(only_letter(below)) and (variable := r.term(below)).op == "sym":
        body, after = _operand(r, items, at + 1)
        for _ in range(_order(r, items[at]) or 1):
            body = node("diff", body, variable)
        return body, after
    return _slash_derivative(r, items, at) or (r.unread(row_of(items[at:]), "this use of ∂"), len(items))


def _order(r: Resolver, mark: Term) -> int | None:
    above = script(mark, "sup")
    order = rational(r.term(above)) if above else 1
    return int(order) if order in (1, 2, 3, 4) else None


def _derivative(r: Resolver, body: Term, mark: Term, bottom: Items) -> Term:
    order = _order(r, mark)
    cuts = [at for at, item in enumerate(bottom) if base_of(item).name == base_of(bottom[0]).name]
    pieces = [bottom[start + 1 : end] for start, end in zip(cuts, [*cuts[1:], len(bottom)], strict=True)]
    if order is None or not all(pieces):
        return node("opaque", body, name=spelled(row_of((mark, *bottom))))
    variables = [r.expression(piece) for piece in pieces]
    if len(variables) == 1 and order > 1:
        repeated = variables[0].args[0] if variables[0].op == "pow" else variables[0]
        variables = [repeated] * order
    # dL(θ̂)/dθ is the derivative of L at θ̂.
    moved = variables[0].args[0] if variables[0].op in ("pow", "transpose") else variables[0]
    points = [arg for arg in body.args if body.op == "call" and arg.op == "sym" and not arg.args and not moved.args and arg.name != moved.name == undecorated(arg.name)]
    if points and moved not in body.args:
        body = body.with_args(moved if arg is points[0] else arg for arg in body.args)
    else:
        points = []
    for variable in reversed(variables):
        body = differentiated(body, variable, across=len(variables) == 1)
    return node("let", body, moved, points[0]) if points else body


def differentiated(body: Term, variable: Term, *, across: bool = True) -> Term:
    if variable.op == "sym":
        return node("diff", body, variable)
    if variable.op == "transpose" and variable.args[0].op == "sym":
        gradient = node("diff", body, variable.args[0])
        return node("transpose", gradient) if across else gradient
    if variable.op == "pow" and variable.args[0].op == "sym" and (rational(variable.args[1]) or 0) > 0:
        return div(node("diff", body, variable.args[0]), node("diff", variable, variable.args[0]))
    return node("opaque", body, variable, name="∂")


def _gradient(r: Resolver, items: Items, at: int) -> Found:
    below, order = script(items[at], "sub"), _order(r, items[at])
    if below:
        body, after = _operand(r, items, at + 1)
        transposed = body.op == "transpose" and body.args[0].op == "call"
        body = body.args[0] if transposed else body
        for _ in range(order or 1):
            body = differentiated(body, r.term(below))
        return (node("transpose", body) if transposed else body), after
    body, after = r.operand(items, at + 1)
    transposed = body.op == "transpose"
    body = body.args[0] if transposed else body
    if body.op == "call" and len(body.args) == 1:
        body = derivative_of_call(body, order or 1)
    else:
        body = node("gradient", body, name=str(order))
    return (node("transpose", body) if transposed else body), after


def derivative_of_call(call: Term, order: int) -> Term:
    """f'(a): the derivative in the last argument, at that argument."""
    *indices, point = call.args
    is_plain = point.op == "sym" and not point.args
    variable = point if is_plain else sym("ξ~")
    body = call.with_args([*indices, variable])
    for _ in range(order):
        body = node("diff", body, variable)
    return body if is_plain else node("let", body, variable, point)


def _limit(r: Resolver, items: Items, at: int) -> Found:
    below = script(items[at], "sub")
    body, after = r.product(items, at + 1)
    if below is None or below.op != "rel" or (variable := r.term(below.args[0])).op != "sym":
        return r.unread(row_of(items[at:after]), "this limit"), after
    point = r.term(below.args[1])
    return node("limit", body, variable, point.args[0] if point.op == "opaque" and point.name == "^+" else point), after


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


def is_primitive(scripts: list[Term]) -> bool:
    """[F(x)]_a^b, as against an entry that is squared."""
    below = next(node.args[1] for node in scripts if node.op == "sub")
    return below.op == "rel" or not letters(below) & POSSIBLE_INDICES


def evaluated(r: Resolver, body: Term, bar: Term) -> Term:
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
    ends = [node("limit", body, sym(running[0]), point) if "inf" in repr(point) else substitute(body, {running[0]: point}) for point in points]
    return placed(minus(*ends), body.start, bar.end)


OPERATORS: dict[str, Callable[[Resolver, Items, int], Found | None]] = {
    "sum": _repeated,
    "prod": _repeated,
    "partial": _partial,
    "nabla": _gradient,
    "lim": _limit,
    **dict.fromkeys(_INTEGRALS, _integral),
    **dict.fromkeys(("max", "min", "sup", "inf", "argmax", "argmin"), _optimum),
}
