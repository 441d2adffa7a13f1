"""What the scope keeps of a chain once it has been checked."""

from itertools import takewhile

from verify.meaning import facts, laws
from verify.meaning.cues import last_of, says
from verify.meaning.definitions import Definition
from verify.meaning.scope import Equation, Objective, Scope
from verify.meaning.steps import Chain, Expression
from verify.syntax.letters import is_capital, unbold
from verify.terms import ZERO, Term, node, rational, sym


def remember(
    chain: Chain, confirmed: list[bool], scope: Scope, line: int, *, conflicts: bool, solved: bool, is_update: bool
) -> None:
    """`confirmed[k]` says whether step k held."""
    if chain.is_mention or not all(chain.expressions) or chain.is_mistake:
        return
    expressions = list(filter(None, chain.expressions))
    relations = [relation.name for relation in chain.statement.relations]
    looping = [each.term for each in expressions if each.term.holds("sum", "prod")]
    for loop in [part for term in looping for part in term.walk() if part.op in ("sum", "prod")]:
        if loop.args[3].op == "sym" and not loop.args[3].name.startswith("#"):
            scope.ranges[loop.args[1].name] = loop.args[2], loop.args[3]
    if (
        chain.continues
        and chain.first
        and all(each.name in facts.EQUALS for each in chain.continues.statement.relations)
    ):
        expressions[0], confirmed = chain.first, [False, *confirmed[1:]]
    _note_objective(chain, expressions, scope)
    if confirmed and facts.is_name(expressions[0].term) and scope.oblong:
        # A definition that inverts a matrix is about a square one, whatever the letter meant before.
        inverted = {unbold(part.args[0].name) for part in expressions[1].term.walk() if part.op in ("pow", "det")}
        scope.oblong = scope.oblong if inverted.isdisjoint(scope.oblong) else set()
    if is_update and expressions[0].term in expressions[1].term.walk():
        return
    length = next((at for at, name in enumerate(relations) if name not in facts.EQUALS), len(relations))
    if length and not (length > 1 and expressions[length].term == ZERO and not confirmed[length - 1]):
        is_new = chain.role == "defines" or conflicts
        _record(expressions[: length + 1], confirmed[:length], chain, scope, line, is_new, solved)
    elif length:
        _record(expressions[:length], confirmed[: length - 1], chain, scope, line, False, solved)
    if relations[:1] == ["∝"]:
        laws.note_proportion(expressions[0].term, expressions[-1].term, scope, line)
    for step, held in zip(chain.steps, confirmed, strict=True):
        left, right = step.left.term, step.right.term
        if (
            step.relation.name == "="
            and (solved or not held)
            and not chain.is_announced
            and (
                ZERO in (left, right)
                or (
                    step.is_first
                    and (not facts.is_name(left) or left in right.walk())
                    and left.op != "let"
                    and not node("rel", left, right).holds("density", "constant", "expect", "variance")
                )
            )
        ):
            other = expressions[-1].term if left == ZERO else right
            scope.equations.append(Equation(node("rel", left, other, name="="), step))
        is_usable = step.relation.name in facts.EQUALS and (
            facts.is_name(left) or left.op in ("diff", "expect", "variance", "density", "let")
        )
        is_bound = (step.relation.name in ("<", ">", "<=", ">=") and rational(left) in (0, 1)) or (
            rational(right) in (0, 1) and left.op == "sym"
        )
        if (
            not held
            and step.is_first
            and not (is_usable or is_bound or step.relation.name in ("∈", "~", "!=", "→"))
            and not chain.is_announced
        ):
            scope.constrained.update(
                unbold(name) for name in left.free | right.free if not scope.lexicon.is_index(name)
            )
        scope.states_limit_condition |= step.relation.name == "→" and right == ZERO


def _record(
    run: list[Expression], confirmed: list[bool], chain: Chain, scope: Scope, line: int, is_new: bool, solved: bool
) -> None:
    if len(run) == 2 and run[0].term == ZERO and run[1].term.op == "sum":
        run = run[::-1]
    head = run[0].term
    is_elsewhere = (
        any(each.section != scope.section for each in scope.definitions.get(("name", unbold(head.name)), ())[:1])
        or head.op == "density"
    )
    is_new |= any(_supersedes(run[1], chain, each, scope) for each in scope.forms(head) if each.head == head)
    facts.record(
        run,
        confirmed,
        chain,
        scope,
        line,
        replacing=not confirmed[0] and not chain.continues and (is_new or (is_elsewhere and head.op != "density")),
        solved=solved,
    )


def _supersedes(value: Expression, chain: Chain, earlier: Definition, scope: Scope) -> bool:
    """It is no other form of the earlier formula, if it opens another part or if it adds the b of y = wx + b."""
    if earlier.under_chance or earlier.special or not earlier.origin or not facts.is_name(earlier.head):
        return False
    added = value.term.free - earlier.value.free
    is_fresh = not any(scope.lexicon.is_index(name) or scope.forms(sym(name)) for name in added)
    is_new_part = value.formula.sentence.is_past(earlier.origin.formula.sentence) and chain.role != "concludes"
    if is_new_part and (not chain.words.strip() or (added and is_fresh)):
        return True
    return is_fresh and frozenset() < earlier.value.free < value.term.free


def _direction(chain: Chain) -> str:
    previous, cues = chain.formula.sentence.previous, ("minimise", "maximise")
    before = chain.words if len(chain.words.strip()) > 1 or not previous else previous.text
    return last_of(before[-60:], *cues) or last_of(chain.formula.tail[:30], *cues)


def _note_objective(chain: Chain, expressions: list[Expression], scope: Scope) -> None:
    head, relation = expressions[0].term, chain.statement.relations[0].name if chain.statement.relations else ""
    value: Term = expressions[-1].term
    value = value.args[0] if value.op == "optimum" else value
    inner = head.args[0] if head.op == "fn" else head
    is_named = (
        inner.op in ("call", "sym")
        and relation in facts.EQUALS
        and (is_capital(inner.name) or inner.name[0] in "lℓ𝓛ℒ" or bool(_direction(chain)))
    )
    is_lone = not relation and value.op not in ("sym", "call", "tuple") and says("objective", chain.formula.lead[-24:])
    if is_named or is_lone or (head.op == "density" and relation == "∝") or (head.op == "diff" and relation == "="):
        if head.op == "diff":
            value = node("diff", *head.args) if value == ZERO or head.args[0].op != "sym" else head
        own = takewhile(lambda each: each.chain.formula.sentence.section == scope.section, reversed(scope.objectives))
        earlier = (each.maximise for each in own if each.head == head)
        direction = _direction(chain)
        maximise = direction == "maximise" if direction else next(earlier, None)
        scope.objectives.append(Objective(value, maximise, chain, inner if is_named else None))
