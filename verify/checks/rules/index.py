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
from verify.syntax.letters import latex_of
from verify.terms import Term, node, substitute, sym

RULE = "index"


def _unbound(chain: Chain, expression: Expression, scope: Scope) -> set[str]:
    """Indices that are free in this expression and appear nowhere else in its sentence."""
    free = {name for name in expression.term.free if name in scope.lexicon.indices and name not in scope.lexicon.sizes}
    others = [each for other in chain.neighbours for each in other.expressions if each and each is not expression]
    for each in others + list(filter(None, [chain.first])) * (chain.first is not expression):
        is_copy = each in chain.expressions[1:] and len(chain.expressions) > 2 and each.term.op != "sym"
        free -= {name for name in free if name in each.term.free and not is_copy or any(name in part.name.partition("_")[2] for part in each.term.walk())}
    return free


def misnamed(chain: Chain, expression: Expression, scope: Scope) -> Iterator[Mending]:
    """Inside a sum over k, an x_i that can only mean x_k."""
    unbound = _unbound(chain, expression, scope)
    for loop in (part for part in expression.term.walk() if part.op in ("sum", "prod")):
        body, index = loop.args[:2]
        inner = {part.args[1].name for part in body.walk() if part.op in ("sum", "prod")}
        strays = [part for part in body.walk() if part.op == "sym" and len(part.args) == 1 and part.args[0].name in (unbound | loop.free) - inner and part.args[0].name in scope.lexicon.indices and not part.args[0].args]
        names = {part.args[0].name for part in strays} - {index.name}
        if len(names) != 1 or index.args or (name := names.pop()) in scope.lexicon.sizes:
            continue
        strays = [part for part in strays if part.args[0].name == name]
        is_unused = index.name not in body.free and not any(index.name in part.name.partition("_")[2] for part in body.walk())
        is_foreign = name in unbound and all(scope.lexicon.subscript_counts[part.name, name] == 1 < scope.lexicon.subscript_counts[part.name, index.name] for part in strays)
        is_alone = name in unbound and sum(part == sym(name) for part in expression.term.walk()) == len(strays) and (len(chain.expressions) > 1 or is_unused)
        is_denominator = any(part.op == "div" and part.args[1] is loop for part in expression.term.walk())
        if (is_unused and (is_alone or is_denominator)) or (is_foreign and is_alone):
            uses = [part for part in body.walk() if part == sym(name) and part.start >= 0]
            edits = tuple(TextEdit(part.start, part.end, latex_of(index.name)) for part in uses)
            message = f"This runs over {index.name}, but {name} is used inside it" + (", and nothing binds that." if name in unbound else " in its place.")
            if uses:
                slip = Slip(message, f"write {index.name} for {name}", edits, uses[0].start, uses[0].end, certain=is_foreign, rule=RULE)
                repaired = loop.with_args([substitute(body, {name: index}), *loop.args[1:]])
                yield expression, slip, _swapped(expression.term, loop, repaired)
                return


def _swapped(term: Term, old: Term, new: Term) -> Term:
    return new if term is old else term.map(lambda arg: _swapped(arg, old, new))


def lost_sum(chain: Chain, previous: list[Chain], scope: Scope) -> Iterator[Mending]:
    """A function of the parameters is defined by one term of the sum just before it."""
    if len(chain.expressions) != 2 or not all(chain.expressions) or says("single sample", chain.formula.sentence.text):
        return
    head, expression = chain.expressions
    if not (head and expression and head.term.op == "call" and len(unbound := _unbound(chain, expression, scope)) == 1):
        return
    name = unbound.pop()
    body = expression.term.args[0] if expression.term.op == "optimum" else expression.term
    squares = {part for part in body.walk() if part.op in ("pow", "fn") and name in part.free}
    for earlier in (each for other in previous for each in other.expressions if each):
        for loop in earlier.term.walk():
            if loop.op == "sum" and loop.args[1] == sym(name) and squares.intersection(loop.args[0].walk()) and body.op != "add" and loop.args[3].start >= 0:
                limits = [earlier.formula.span.text[limit.start : limit.end] for limit in loop.args[2:]]
                edit = TextEdit(body.start, body.start, rf"\sum_{{{name}={limits[0]}}}^{{{limits[1]}}} ")
                slip = Slip(f"Nothing binds the index {name}: the sum over it is missing.", "add the sum", (edit,), body.start, body.end, rule=RULE)
                yield expression, slip, _swapped(expression.term, body, node("sum", body, *loop.args[1:]))
                return
