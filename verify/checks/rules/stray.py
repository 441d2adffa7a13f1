"""Something that cannot have been meant is a `slip`, even where the step itself cannot be checked.

These are: a term that is added to or taken from itself, a differential with no integral, a density that lacks a
parameter, a gradient of the very parameter that is updated, a condition on a symbol that appears nowhere, two values
for one name in one display, a chain that ends by saying `x = x - c`, and a Gaussian kernel that grows with distance.

Wrong: `\\log \\frac{p(a)}{p(b)} = \\log p(a) - \\log p(a)`

Right: `\\log \\frac{p(a)}{p(b)} = \\log p(a) - \\log p(b)`
"""

import re
from collections.abc import Callable, Iterator

from verify.meaning.cues import says
from verify.meaning.ellipses import DOTS
from verify.meaning.scope import Scope
from verify.meaning.steps import Chain, Expression
from verify.syntax.brackets import Slip, TextEdit
from verify.terms import TWO, ZERO, Term, neg, rational

RULE = "stray"
type Finder = Callable[[Chain, Expression, Scope], Iterator[Slip]]
_FINDERS: list[Finder] = []


def _finder(function: Finder) -> Finder:
    _FINDERS.append(function)
    return function


def slips_of(chain: Chain, expression: Expression, scope: Scope) -> list[Slip]:
    """For an expression that no confirmed step vouches for."""
    return [] if chain.is_mention else [slip for finder in _FINDERS for slip in finder(chain, expression, scope)]


def _slip(message: str, term: Term, remedy: str = "", *edits: TextEdit) -> Slip:
    return Slip(message, remedy, edits, term.start, term.end, certain=False, rule=RULE)


@_finder
def repeated_term(chain: Chain, expression: Expression, _: Scope) -> Iterator[Slip]:
    if expression.term.op != "add":
        return
    terms = [each for each in expression.term.args if each != DOTS]
    is_last = expression is chain.expressions[-1] or any(each.op == "neg" for each in terms)
    if (
        len(terms) == 2
        and terms[1] in (terms[0], neg(terms[0]))
        and terms[0].holds("density", "call")
        and is_last
        and chain.steps
    ):
        following = chain.expressions[chain.expressions.index(expression) + 1 :]
        if not (following and following[0] and following[0].term == ZERO) and expression is not chain.expressions[0]:
            yield _slip("The same term stands here twice; the second was probably meant to differ.", terms[1])


@_finder
def lone_differential(chain: Chain, expression: Expression, _: Scope) -> Iterator[Slip]:
    text, factors = expression.formula.span.text, expression.term.args
    if expression.term.op != "mul" or len(factors) < 3 or factors[-2] != Term("sym", "d") or len(chain.expressions) < 2:
        return
    is_upright = text[factors[-2].start : factors[-2].end] != "d"
    others = [each for each in chain.expressions if each and each is not expression]
    if (
        is_upright
        and "int" not in text[chain.statement.sides[0].start : expression.side.end]
        and not any("d" in each.term.free for each in others)
    ):
        edit = TextEdit(factors[-3].end, factors[-1].end, "")
        yield Slip(
            "This differential belongs to no integral.",
            "remove it",
            (edit,),
            factors[-2].start,
            factors[-1].end,
            certain=False,
            rule=RULE,
        )


@_finder
def missing_parameter(_: Chain, expression: Expression, scope: Scope) -> Iterator[Slip]:
    """Some authors leave out a zero mean, so this one must differ from the note's other densities."""
    for part in (
        expression.term.walk() if scope.lexicon.arities["𝒩", 3] > 1 and not scope.lexicon.terse_normals > 1 else ()
    ):
        if part.op == "call" and part.name == "𝒩|1" and len(part.args) == 2 and part.args[1].op == "pow":
            yield _slip("A normal density needs a mean and a variance, and this has only one of them.", part)


@_finder
def gradient_of_parameter(chain: Chain, expression: Expression, _: Scope) -> Iterator[Slip]:
    target = chain.expressions[0].term if chain.expressions[0] else None
    for part in expression.term.walk() if expression.term.holds("gradient") else ():
        if part.op == "gradient" and part.args[0] == target and target in expression.term.args:
            yield _slip("This takes the gradient of the parameter itself; the objective is missing.", part)


@_finder
def idle_condition(chain: Chain, expression: Expression, scope: Scope) -> Iterator[Slip]:
    term, relations = expression.term, chain.statement.relations
    is_bound = (
        len(relations) == 1 and relations[0].name in ("<", ">", "<=", ">=") and expression is chain.expressions[0]
    )
    if (
        chain.statement.aside
        and is_bound
        and term.op == "sym"
        and len(term.name) == 1
        and scope.lexicon.mentions[term.name] == 1
    ):
        yield _slip(f"This is a condition on {term.name}, which appears nowhere else in the note.", term)


@_finder
def two_values(chain: Chain, expression: Expression, __: Scope) -> Iterator[Slip]:
    """In a display that only lists definitions, one name comes twice and shares no symbol but its own family."""
    if expression is not chain.expressions[0] or expression.term.op != "sym" or len(chain.expressions) != 2:
        return
    rows = [each for each in chain.neighbours if each.formula is chain.formula]
    if len(rows) != 2 or chain is not rows[1]:
        return
    if any(
        len(row.expressions) != 2
        or not all(row.expressions)
        or row.statement.aside
        or row.statement.lead
        or row.statement.remarks
        for row in rows
    ):
        return
    (head, first), (_, second) = ([each.term for each in row.expressions if each] for row in rows)
    if (
        head == expression.term
        and first.op == second.op == "add"
        and first.args[0] == second.args[0]
        and not first.free & second.free >= second.free
    ) and (
        all(row.statement.relations[0].name == "=" for row in rows)
        and len(first.args) == len(second.args)
        and head not in first.args
    ):
        yield _slip(
            f"This gives {head.name} a second, different value; another name was probably meant.", expression.term
        )


@_finder
def circular_chain(chain: Chain, expression: Expression, _: Scope) -> Iterator[Slip]:
    first, term = chain.expressions[0], expression.term
    is_chain = len(chain.expressions) > 2 and all(relation.name == "=" for relation in chain.statement.relations)
    if not (
        first
        and is_chain
        and expression is chain.expressions[-1]
        and first.term.op == "sym"
        and term.op == "add"
        and len(term.args) == 2
    ):
        return
    middle = chain.expressions[1]
    shift = term.args[1].args[0] if term.args[1].op == "neg" else term.args[1]
    if term.args[0] == first.term and shift.op == "sym" and middle and first.term.name not in middle.term.free:
        yield _slip(
            f"This chain ends by making {first.term.name} differ from itself; another symbol was probably meant.",
            term.args[0],
        )


@_finder
def growing_kernel(chain: Chain, expression: Expression, _: Scope) -> Iterator[Slip]:
    term = expression.term
    if term.op != "fn" or term.name != "exp":
        return
    words = f"{chain.formula.before[-60:]} {chain.statement.remarks} {chain.formula.after[:60]}"
    words += " ".join(
        each.latex
        for other in chain.neighbours
        if other.formula is chain.formula and not other.steps
        for each in other.expressions
        if each
    )
    if not says("gaussian kernel", words):
        return
    factors = [term.args[0]]
    while any(factor.op in ("mul", "div") for factor in factors):
        factors = [each for factor in factors for each in (factor.args if factor.op in ("mul", "div") else [factor])]
    squares = [each for each in factors if each.op == "pow" and each.args[1] == TWO]
    distances = [each for each in squares if each.args[0].op == "norm" and each.args[0].args[0].op == "add"]
    if distances and all(each in squares or (rational(each) or 0) > 0 for each in factors):
        opening = re.match(r"(\\left)?\s*[(\[]", expression.formula.span.text[term.args[0].start :])
        at = term.args[0].start + (opening.end() if opening else 0)
        yield _slip(
            "This Gaussian kernel grows with distance: its exponent lacks a minus.",
            term,
            "add a minus",
            TextEdit(at, at, "-"),
        )
