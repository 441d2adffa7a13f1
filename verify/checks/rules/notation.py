"""Ill-formed notation whose intent is clear is a `slip`; the repaired claim then gets a verdict of its own.

The slips are: a bracket that is not closed or not opened, `\\sqrt(x)`, a sum whose upper limit lacks `^`, a dash for
`\\sim`, a doubled sign, a derivative in the wrong variable, a numerator without its `\\partial`, `e{-x}` without
its `^`, and a sum of residuals that is minimised without its square.
A formula that cannot be read at all is `unchecked`, with the place and the cause.

Wrong: `\\frac{1}{\\sqrt(2\\pi)}`

Right: `\\frac{1}{\\sqrt{2\\pi}}`
"""

import re
from collections.abc import Iterator

from verify.meaning.cues import says
from verify.meaning.steps import Chain, Expression
from verify.syntax.brackets import Slip, TextEdit
from verify.syntax.letters import unbold
from verify.terms import TWO, Term, power

type Mending = tuple[Expression, Slip, Term]
"""A slip, and the term once it is repaired."""


def slips_of(expression: Expression) -> list[Slip]:
    """Those that the parser met, less a bracket whose partner stands in the prose or in a formula nearby."""
    if not expression.parse.slips:
        return []
    formula = expression.formula
    is_partial = re.search(r"\\(left|right)\.", formula.span.text) is not None
    is_paired = is_partial or (formula.span.kind == "inline" and formula.sentence.is_balanced)
    return [slip for slip in expression.parse.slips if slip.certain or "bracket" not in slip.message or not is_paired]


def _replaced(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.map(lambda arg: _replaced(arg, old, new))


def wrong_variable(chain: Chain) -> Iterator[Mending]:
    """A chain about ∂/∂θ_j, or an update of θ_j, differentiates by θ_j throughout."""
    first = chain.expressions[0]
    if not first or not chain.statement.relations or chain.continues:
        return
    is_update = (
        first.term.op == "sym" and chain.expressions[1] is not None and first.term in chain.expressions[1].term.args
    )
    wanted = first.term if is_update else first.term.args[1] if first.term.op == "diff" else None
    if wanted is None or wanted.start < 0:
        return
    spelling = chain.formula.span.text[wanted.start : wanted.end]
    for expression in filter(None, chain.expressions[1:]):
        for part in [part for part in expression.term.walk() if part.op == "diff"]:
            if (variable := part.args[1]).start < 0 or variable == wanted:
                continue
            body = part.args[0]
            lost_index = (
                variable.name == wanted.name
                and not variable.args
                and len(wanted.args) == 1
                and wanted.args[0].name in "ijk"
            )
            is_absent = (
                is_update
                and body.op == "call"
                and len(body.args) == 1
                and body.free == {wanted.name}
                and unbold(variable.name) != unbold(wanted.name)
            )
            if is_absent or (lost_index and not is_update and any(each.op == "transpose" for each in body.walk())):
                edit = TextEdit(variable.start, variable.end, spelling)
                slip = Slip(
                    f"This differentiates by the wrong variable: {spelling} is meant.",
                    f"write {spelling}",
                    (edit,),
                    variable.start,
                    variable.end,
                )
                yield expression, slip, _replaced(expression.term, variable, Term("sym", wanted.name, wanted.args))


def lost_square(chain: Chain) -> Iterator[Mending]:
    """A weighted sum of plain residuals is linear in its parameter, so it has no minimum."""
    expression, sentence = chain.expressions[-1], chain.formula.sentence
    if not expression or len(chain.expressions) > 2 or expression.term.op not in ("sum", "mul"):
        return
    head = chain.expressions[0] if len(chain.expressions) == 2 else None
    loop = next(
        (
            part
            for part in ([expression.term] if expression.term.op != "mul" else expression.term.args)
            if part.op == "sum"
        ),
        None,
    )
    words = chain.words if chain.words.strip() or not sentence.previous else sentence.previous.text
    if not loop or (head and head.term.op != "call") or not says("objective", words[-30:]):
        return
    factors = loop.args[0].args if loop.args[0].op == "mul" else (loop.args[0],)
    residuals = [each for each in factors if each.op == "add" and len(each.args) == 2 and each.args[1].op == "neg"]
    if len(residuals) != 1 or len(factors) > 2 or any(each.op != "sym" for each in factors if each not in residuals):
        return
    residual = residuals[0]
    sides = sorted((residual.args[0], residual.args[1].args[0]), key=lambda side: side.op)
    is_linear = sides[0].op == "mul" and all(part.op in ("mul", "sym", "transpose") for part in sides[0].walk())
    if is_linear and sides[1].op == "sym" and sides[1].args:
        message = "This objective is linear in its parameter, so it has no minimum: the residual lacks its square."
        slip = Slip(
            message,
            "add the missing square",
            (TextEdit(residual.end, residual.end, "^2"),),
            residual.start,
            residual.end,
        )
        yield expression, slip, _replaced(expression.term, residual, power(residual, TWO))
