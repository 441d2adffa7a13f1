"""The conditions that the sentences around a step put on its symbols."""

from verify.checks.case import Case
from verify.meaning.cues import says
from verify.meaning.declarations import FLIPPED, is_bound, subjects
from verify.meaning.steps import Chain, Step
from verify.terms import Term, node, rational


def conditions_on(case: Case, names: frozenset[str]) -> list[Chain]:
    """What the step's sentence and the one before it say of these symbols."""
    sentence = case.step.chain.formula.sentence
    return [
        chain
        for each in filter(None, (sentence.previous, sentence))
        for chain in each.leading_chains
        if chain is not case.step.chain and chain.role != "concludes" and names & chain.mentioned
    ]


def for_every(chain: Chain) -> list[Term]:
    return subjects(chain.first.term) if chain.first and says("for every", chain.formula.lead) else []


def bounds_in(step: Step) -> list[Term]:
    """Each has its symbol on the left."""
    left, right = step.left.term, step.right.term
    if step.relation.name in (*FLIPPED, "=") and is_bound(step) and "tuple" not in (left.op, right.op):
        if rational(left) is None:
            return [node("rel", left, right, name=step.relation.name)]
        return [node("rel", right, left, name=FLIPPED.get(step.relation.name, "="))]
    if step.relation.name == "∈" and left.op == "sym" and right.op in ("tuple", "interval") and len(right.args) == 2:
        ends = zip(right.args, (">=", "<="), strict=True)
        return [node("rel", left, end, name=name) for end, name in ends if rational(end) is not None]
    return []


def closed_bounds(step: Step) -> list[Term]:
    """The bounds that a value may reach."""
    brackets = step.right.latex.replace(r"\left", "")
    is_reached = {">=": brackets.startswith("["), "<=": brackets.endswith("]")}
    return [
        each
        for each in bounds_in(step)
        if each.name in is_reached and (step.relation.name != "∈" or is_reached[each.name])
    ]
