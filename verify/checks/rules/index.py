"""An index that nothing binds, or a sum whose index never appears in it, is a `slip`.

It is reported only where the note shows which index is meant, and not when the step holds as it is written.

Wrong: `s = \\sum_{k=1}^n x_i`

Right: `s = \\sum_{k=1}^n x_k`
"""

from collections.abc import Iterator

from verify.checks.rules.notation import Mending
from verify.meaning.cues import says
from verify.meaning.scope import Scope
from verify.meaning.steps import Chain, Expression
from verify.syntax.brackets import Slip, TextEdit
from verify.syntax.letters import latex_of, unbold
from verify.terms import Term, node, substitute, sym

RULE = "index"
_LOOPS = ("sum", "prod", "total")


def _unbound(chain: Chain, expression: Expression, names: set[str]) -> set[str]:
    """Those of the names that nothing else in the sentence accounts for."""
    names = names & expression.term.free
    if not names:
        return names
    first = chain.first
    others = [each for other in chain.neighbours if other is not chain for each in other.expressions if each]
    others += [first] if first and first is not expression else [each for each in chain.expressions[1:2] if each]
    is_named = [
        each
        for each in others
        if each.formula is not chain.formula or each in chain.expressions or len(each.term.free) < 3
    ]
    return {
        name for name in names if not any(name in each.term.free or _in_label(each.term, name) for each in is_named)
    }


def misnamed(chain: Chain, expression: Expression, scope: Scope) -> Iterator[Mending]:
    """Inside a sum over k, an x_i that can only mean x_k."""
    for loop, enclosing in _loops(expression.term, frozenset()) if expression.term.holds(*_LOOPS) else ():
        body, index = loop.args[:2]
        if index.args or index.name[0] == "ι":
            continue
        candidates = _summed_over(body, index, loop, scope) - {index.name}
        if not candidates:
            continue
        outside = _unbound(chain, expression, candidates) - enclosing
        is_unused = unbold(index.name) not in map(unbold, body.free) and not _in_label(body, index.name)
        is_denominator = any(part.op == "div" and part.args[1] is loop for part in expression.term.walk())
        if is_unused and is_denominator:
            # A normaliser sums over what the numerator picks, not over what an outer sum does.
            outside = candidates - enclosing or candidates
        uses = [part for part in body.walk() if part.op == "sym" and part.name in outside and part.start >= 0]
        if len(outside) != 1 or not uses:
            continue
        name = uses[0].name
        members = [part for part in body.walk() if part.op == "sym" and part.args == (sym(name),)]
        counts = scope.lexicon.subscript_counts
        is_foreign = len(members) == len(uses) and all(
            counts[part.name, name] == 1 < counts[part.name, index.name] for part in members
        )
        if is_unused or is_foreign:
            edits = tuple(TextEdit(part.start, part.end, latex_of(index.name)) for part in uses)
            message = f"This runs over {index.name}, but {name} is used inside it in its place."
            slip = Slip(
                message,
                f"write {index.name} for {name}",
                edits,
                uses[0].start,
                uses[0].end,
                certain=is_foreign,
                rule=RULE,
            )
            yield (
                expression,
                slip,
                _swapped(expression.term, loop, loop.with_args([substitute(body, {name: index}), *loop.args[1:]])),
            )
            return


def _loops(term: Term, enclosing: frozenset[str]) -> Iterator[tuple[Term, frozenset[str]]]:
    """Each sum or product, with the indices of those around it."""
    if term.op in _LOOPS:
        yield term, enclosing
        enclosing |= {term.args[1].name}
    for arg in term.args:
        if arg.holds(*_LOOPS):
            yield from _loops(arg, enclosing)


def _in_label(term: Term, name: str) -> bool:
    return any(
        name in part.name.partition("_")[2] or (part.op == "opaque" and name in part.name) for part in term.walk()
    )


def _summed_over(body: Term, index: Term, loop: Term, scope: Scope) -> set[str]:
    """What a sum of this body could be meant to run over."""
    if loop.op == "total" and not loop.name and not scope.lexicon.is_index(index.name):
        return {
            item.name for part in body.walk() if part.op == "density" for item in part.args[0].args if item.op == "sym"
        } & body.free
    placed = {each.name for part in body.walk() if part.op == "sym" for each in part.args}
    return {
        name
        for name in placed & body.free
        if name in scope.lexicon.indices or (scope.lexicon.is_index(name) and name not in scope.lexicon.sizes)
    }


def _swapped(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.map(lambda arg: _swapped(arg, old, new))


def lost_sum(chain: Chain, previous: list[Chain], scope: Scope) -> Iterator[Mending]:
    """A function of the parameters is defined by one term of the sum just before it."""
    if len(chain.expressions) != 2:
        return
    head, expression = chain.expressions
    if not (
        head
        and expression
        and head.term.op == "call"
        and not says("single sample", chain.formula.sentence.text)
        and len(unbound := _unbound(chain, expression, scope.lexicon.indices - scope.lexicon.sizes)) == 1
    ):
        return
    name = unbound.pop()
    body = expression.term.args[0] if expression.term.op == "optimum" else expression.term
    squares = {part for part in body.walk() if part.op in ("pow", "fn") and name in part.free}
    for earlier in (each for other in previous for each in other.expressions if each):
        for loop in earlier.term.walk():
            if (
                loop.op == "sum"
                and loop.args[1] == sym(name)
                and squares.intersection(loop.args[0].walk())
                and body.op != "add"
                and loop.args[3].start >= 0
            ):
                limits = [earlier.formula.span.text[limit.start : limit.end] for limit in loop.args[2:]]
                edit = TextEdit(body.start, body.start, rf"\sum_{{{name}={limits[0]}}}^{{{limits[1]}}} ")
                slip = Slip(
                    f"Nothing binds the index {name}: the sum over it is missing.",
                    "add the sum",
                    (edit,),
                    body.start,
                    body.end,
                    rule=RULE,
                )
                yield expression, slip, _swapped(expression.term, body, node("sum", body, *loop.args[1:]))
                return
