"""The ways of writing a derivative: fractions, slashes, subscripts and ∇."""

from typing import TYPE_CHECKING

from verify.meaning.trees import base_of, only_letter, row_of, script, spelled
from verify.syntax.letters import undecorated
from verify.syntax.tree import Tree
from verify.terms import Term, div, node, rational, sym

if TYPE_CHECKING:
    from verify.meaning.resolve import Items, Resolver

type Found = tuple[Term, int]


def _starts_with_d(row: Tree) -> str:
    first = base_of(row.args[0]) if row.op == "row" and row.args else None
    return first.name if first and first.name in ("partial", "d") and first.op in ("word", "letter") else ""


def is_derivative(item: Tree) -> bool:
    if item.op != "frac":
        return False
    top, bottom = item.args
    return bool(_starts_with_d(top) and _starts_with_d(bottom)) and len(bottom.args) > 1 and bottom.args[1].op != "sign"


def fraction_derivative(r: Resolver, items: Items, at: int) -> Found:
    top, bottom = items[at].args
    if len(top.args) == 2 and top.args[1].op == "letter" and at + 1 < len(items) and items[at + 1].op == "bracket":
        # (df/dx)(a) is the derivative at a.
        call = r.expression((top.args[1], items[at + 1]))
        variable = base_of(bottom.args[-1]).name
        if (
            call.op == "call"
            and len(call.args) == 1
            and (call.args[0].op != "add" or variable in call.free)
            and items[at + 1].name == "("
        ):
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
    is_closed = items[at].op == "bracket" or any(
        is_derivative(item) or base_of(item).name == "nabla" for item in items[after:]
    )
    return (first, after) if is_closed != r.unusual("the reach of a derivative") else r.product(items, at)


def slash_derivative(r: Resolver, items: Items, at: int) -> Found | None:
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


def partial(r: Resolver, items: Items, at: int) -> Found:
    below = script(items[at], "sub")
    if below and not r.lexicon.is_index(only_letter(below)) and (variable := r.term(below)).op == "sym":
        body, after = _operand(r, items, at + 1)
        for _ in range(_order(r, items[at]) or 1):
            body = node("diff", body, variable)
        return body, after
    return slash_derivative(r, items, at) or (r.unread(row_of(items[at:]), "this use of ∂"), len(items))


def _order(r: Resolver, mark: Tree) -> int | None:
    above = script(mark, "sup")
    order = rational(r.term(above)) if above else 1
    return int(order) if order in (1, 2, 3, 4) else None


def _derivative(r: Resolver, body: Term, mark: Tree, bottom: Items) -> Term:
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
    points = [
        arg
        for arg in body.args
        if body.op == "call"
        and arg.op == "sym"
        and not arg.args
        and not moved.args
        and arg.name != moved.name == undecorated(arg.name)
    ]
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


def gradient(r: Resolver, items: Items, at: int) -> Found:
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
