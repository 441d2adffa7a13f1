"""Decides which row of a failed step to repair."""

from dataclasses import replace

from verify.checks.alibis import cleared
from verify.checks.case import Attempt, Case, Question, atoms, equal
from verify.checks.edits import Evidence, are_siblings
from verify.checks.repair import find_fix
from verify.checks.sites import Change
from verify.checks.verdicts import Fix
from verify.meaning.setting import Trait
from verify.meaning.steps import Expression, Step
from verify.terms import Term, rational


def is_vouched(case: Case, fix: Fix) -> bool:
    """The row on the far side of the repaired one agrees with the repair, and not with the row as written."""
    step = case.step
    neighbour = step.following if fix.expression is step.right else Step(step.chain, step.at - 1) if step.at else None
    if neighbour is None or not neighbour.is_complete or neighbour.relation.name != "=":
        return False
    beside = Case(neighbour, case.scope, case.document)
    repaired = Question(fix.term, beside.right) if fix.expression is step.right else Question(beside.left, fix.term)
    return not beside.search(beside.question()).success and beside.search(repaired).success is not None


def _may_be_repaired(attempt: Attempt, side: int, evidence: Evidence) -> bool:
    """An edit to one side cannot account for a symbol that only the other side depends on, unless it brings that in."""
    if attempt.mismatch or evidence is Evidence.WEAK or not attempt.instance:
        return True
    missing, spare = attempt.lopsided[1 - side], attempt.lopsided[side]
    if evidence is Evidence.FAIR and any(
        are_siblings(each.head.name, other.head.name) for each in attempt.used for other in attempt.open + attempt.used
    ):
        return True
    if evidence is Evidence.FAIR:
        setting = attempt.instance.setting
        return len(spare) < 4 and all(
            setting.has(name, Trait.SIZE, Trait.INDEX)
            or any(are_siblings(name, other) for other in atoms((attempt.left, attempt.right)[side]))
            for name in missing
        )
    return not missing and len(spare) < 4


def _is_mirrored(case: Case, written: Term, change: Change) -> bool:
    """x_{ij} and x_{ji} may well be equal when both indices run over one range."""
    if change.description != "swap the indices":
        return False
    pairs = zip(written.walk(), change.term.walk(), strict=False)
    letters = {old.name for old, new in pairs if old.name != new.name} & case.scope.ranges.keys()
    return len(letters) > 1 and len({case.scope.ranges[name] for name in letters}) == 1


def blame(case: Case, attempt: Attempt, question: Question, evidence: Evidence) -> Fix | None:
    """One wrong row breaks two steps, so the row to blame is the one that the steps around it do not vouch for."""
    step = case.step

    def search(expression: Expression) -> Fix | None:
        is_right = expression is step.right
        other = case.left if is_right else case.right

        def ask(term: Term) -> Question:
            return replace(question, right=term) if is_right else replace(question, left=term)

        def is_new(change: Change) -> bool:
            # Nobody writes the same row twice: a step that only flips a sign is using some property.
            is_restated = change.term == other and not (case.scope.lexicon.log_base and step.left.choices)
            return case.scope.assertive or not (is_restated or _is_mirrored(case, expression.term, change))

        if question.test is equal and not _may_be_repaired(attempt, is_right, evidence):
            return None
        innocent = cleared(attempt, expression.term, is_right) if question.test is equal else []
        fix = find_fix(case, attempt, expression, ask, [evidence], accept=is_new, cleared=innocent)
        # Among plain numbers many edits hit the right value by chance, so only a new result is certain.
        is_by_chance = (
            not expression.term.free and rational(expression.term) is None and not expression.term.holds("const")
        )
        return replace(fix, has_rival=True) if fix and is_by_chance else fix

    right = search(step.right)
    if step.left.trusted or step.left.written or (step.is_first and right):
        return right
    left = search(step.left) if not step.is_first or case.left.op in ("sum", "integral") else None
    if step.is_first:
        # The left side says what is being computed, so only its limits can be at fault.
        return replace(left, has_rival=True) if left and left.term.args[:1] == case.left.args[:1] else None
    if not (left and right):
        return replace(left, has_rival=not is_vouched(case, left)) if left else right
    following = step.following
    if following and following.relation.name == "=":
        onward = Case(following, case.scope, case.document)
        if onward.holds_for(case.right):
            return replace(left, has_rival=True)
        if onward.holds_for(right.term):
            return right
    return replace(right, has_rival=True)
