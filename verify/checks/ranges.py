"""Whether a step has a value on the whole range for which the note states it."""

from verify.checks.case import Attempt, Case, Question, Test, equal
from verify.checks.evaluation.compare import compare_widely
from verify.meaning.cues import says
from verify.meaning.declarations import FLIPPED, is_bound, subjects
from verify.meaning.instance import Variation
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain, Step
from verify.terms import ZERO, Term, node, rational, sym


def covers_stated_range(case: Case, attempt: Attempt) -> bool:
    """A step that holds only where it converges must not be stated for values at which it does not."""
    if not attempt.is_endless:
        return True
    sentence, names = case.step.chain.formula.sentence, attempt.left.free | attempt.right.free
    chains = [
        chain
        for each in filter(None, (sentence.previous, sentence))
        for chain in each.chains[:40]
        if chain is not case.step.chain and chain.role != "concludes" and names & _mentioned(chain)
    ]
    steps = [step for chain in chains for step in chain.steps if step.is_complete]
    bounds = tuple(bound for step in steps for bound in _bounds(step) if bound.free <= names)

    def replayed(test: Test) -> Attempt | None:
        return case.replay(attempt.plan, Question(case.left, case.right, test, Variation(constraints=bounds)))

    if any(ZERO not in bound.args for bound in bounds):
        result = replayed(equal) if attempt.comparison.confined else attempt
        return result is not None and result.comparison.holds
    # Signs are respected from the start, so with no other condition, nothing should need confining.
    universal = {symbol.name for chain in chains for symbol in _for_every(chain)}
    if universal and all(map(_bounds, steps)):
        result = replayed(lambda each, budget: compare_widely(each.left, each.right, each.setting, budget))
        return result is None or universal.isdisjoint(result.comparison.confined)
    return True


def wider_than_convention(case: Case, attempt: Attempt) -> list[str]:
    """The symbols that a convention makes positive, though the step's own sentence states it for every real one."""
    names = [
        symbol.name
        for chain in case.step.chain.neighbours
        if chain is not case.step.chain and (says("a real", chain.formula.lead[-30:]) or _is_real(chain))
        for symbol in _for_every(chain)
    ]
    conventions = attempt.instance.conventions if attempt.instance else frozenset()
    return [name for name in names if (name, Trait.POSITIVE) in conventions and name not in "στ"]


def _is_real(chain: Chain) -> bool:
    return any(step.is_complete and step.right.term == sym("ℝ") for step in chain.steps)


def _mentioned(chain: Chain) -> frozenset[str]:
    return frozenset().union(*[each.term.free for each in chain.expressions if each])


def _for_every(chain: Chain) -> list[Term]:
    return subjects(chain.first.term) if chain.first and says("for every", chain.formula.lead) else []


def _bounds(step: Step) -> list[Term]:
    left, right = step.left.term, step.right.term
    if step.relation.name in (*FLIPPED, "=") and is_bound(step) and "tuple" not in (left.op, right.op):
        return [node("rel", left, right, name=step.relation.name)]
    if step.relation.name == "∈" and left.op == "sym" and right.op in ("tuple", "interval") and len(right.args) == 2:
        ends = zip(right.args, (">=", "<="), strict=True)
        return [node("rel", left, end, name=name) for end, name in ends if rational(end) is not None]
    return []
