"""Whether a strict inequality is stated at a point where its sides are equal."""

from verify.checks.case import Attempt, Case, Question
from verify.checks.evaluation.compare import Comparison
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.inequalities import apart
from verify.checks.stated import bounds_in
from verify.meaning.cues import says
from verify.meaning.instance import Instance, Variation
from verify.meaning.narrative import Sentence
from verify.meaning.steps import Step
from verify.syntax.letters import unbold
from verify.terms import Term, node

_NEAR = 5
"""For how many sentences an excluded point is remembered."""


def touching_point(case: Case, attempt: Attempt) -> str:
    """Says so if the sides of a strict inequality meet at a point that the note does not exclude."""
    sentences = [case.step.chain.formula.sentence]
    while len(sentences) < _NEAR and (previous := sentences[-1].previous) and previous.section == case.scope.section:
        sentences.append(previous)
    names = attempt.left.free | attempt.right.free
    # Words such as "nonzero" count unless their sentence is about other symbols only.
    words = " ".join(each.text for each in sentences if _may_be_about(each, names | case.left.free | case.right.free))
    if says("excludes a point", words):
        return ""
    chains = [chain for each in sentences for chain in each.leading_chains if chain is not case.step.chain]
    stated = [each for chain in chains for step in chain.steps if step.is_complete for each in _exclusions(step)]
    variation = Variation(constraints=tuple(each for each in stated if each.free and each.free <= names))

    def test(instance: Instance, _: Budget) -> Comparison:
        return apart(instance.left, instance.right, instance.setting, except_at_zero=says("excludes zero", words))

    result = case.replay(attempt.plan, Question(case.left, case.right, test, variation))
    is_met = result is not None and result.comparison.fails
    return "The two sides seem to meet at one point, where a strict inequality fails." if is_met else ""


def _may_be_about(sentence: Sentence, names: frozenset[str]) -> bool:
    mentioned = {unbold(name) for chain in sentence.chains for name in chain.mentioned}
    return not mentioned or not mentioned.isdisjoint(map(unbold, names))


def _exclusions(step: Step) -> list[Term]:
    """An interval is taken to be open."""
    if step.relation.name in ("<", ">", "!="):
        return [node("rel", step.left.term, step.right.term, name=step.relation.name)]
    return [node("rel", *each.args, name=each.name[0]) for each in bounds_in(step) if step.relation.name == "∈"]
