"""Decides what a failed comparison means: an error in the note, an unstated condition, or something that we missed."""

from __future__ import annotations

from dataclasses import replace

from verify.checks import verdicts
from verify.checks.case import Attempt, Case, Outcome, Question, atoms
from verify.checks.conditions import rescue
from verify.checks.edits import Evidence
from verify.checks.repair import find_fix
from verify.checks.verdicts import Fix, Ruling
from verify.meaning.resolve import Reading, unread_cause
from verify.meaning.steps import Expression
from verify.terms import Term

_CALCULUS = frozenset({"diff", "integral", "limit", "sum", "prod", "expect", "variance", "covariance", "trace", "det"})
_WIDEST_GAP = 4


def other_reading(case: Case, outcome: Outcome) -> tuple[Attempt, str] | None:
    """Another way to read the notation, under which the step holds. It is kept for the steps that follow."""
    question, step = outcome.question, case.step
    plans = [each.plan for each in outcome.closest[:2]] or [()]
    if any(part.op == "diff" for side in (case.left, case.right) for part in side.walk()):
        for plan in plans:
            result = case.replay(plan, replace(question, variation=replace(question.variation, row_gradients=True)))
            if result and result.comparison.holds:
                return result, "a gradient is a row"
    for choice in sorted(step.left.choices | step.right.choices) if (question.left, question.right) == (case.left, case.right) else ():
        if choice == "the base of log" and not _may_count_bits(case):
            continue
        reading = Reading(frozenset({choice}))
        left, right = (each.term if each.written or (each.trusted and each is step.left) else each.reread(case.scope.lexicon, reading) for each in (step.left, step.right))
        pairs = [(left, right)] + [(case.left, right), (left, case.right)] * (choice != "the base of log")
        for pair in dict.fromkeys(pairs):
            for plan in plans if pair != (case.left, case.right) else ():
                result = case.replay(plan, replace(question, left=pair[0], right=pair[1]))
                if result and result.comparison.holds:
                    step.right.term = pair[1]
                    return result, f"the less common reading of {choice}"
    return None


def _may_count_bits(case: Case) -> bool:
    """Only a number in plain sight can tell one base from another."""
    logs = [part.args[0] for side in (case.left, case.right) for part in side.walk() if part.name == "log"]
    return bool(case.scope.lexicon.log_base) or any(not each.free or any(part.op == "pow" and part.args[0].name == "2" for part in each.walk()) for each in logs)


def is_closed(case: Case, outcome: Outcome, attempt: Attempt) -> bool:
    """Whether a counterexample can be believed by itself: nothing in the step leans on what we do not know."""
    if not (attempt.comparison.conclusive and attempt.is_complete) or any(each.upcoming or each.special for each in attempt.used):
        return False
    if case.scope.assertive:
        return True
    names = atoms(attempt.left) | atoms(attempt.right)
    consumes = any(part.op in _CALCULUS for part in attempt.left.walk()) and bool(atoms(attempt.right))
    if attempt.gap and not (consumes and atoms(attempt.right) <= atoms(attempt.left) and _is_derivative(attempt.left)):
        return False
    is_stale = any(0 <= each.section < case.scope.section - 2 for each in attempt.used)
    return not is_stale and names.isdisjoint(case.scope.constrained) and not case.step.relation.cites and not case.step.relation.remark


def _is_derivative(term: Term) -> bool:
    return term.op == "diff" or (term.op == "let" and _is_derivative(term.args[0]))


def judge(case: Case, rule: str, outcome: Outcome, message: str, *, strict: bool = False) -> Ruling | None:
    """A refutation or a condition, if the evidence bears one out. `strict` asks for a repair in every case."""
    question = outcome.question
    if unread_cause(case.left) or unread_cause(case.right):
        return None
    attempts = [each for each in outcome.closest if len(each.gap) <= _WIDEST_GAP or each.is_complete][:2]
    for attempt in attempts:
        if not attempt.mismatch and (fix := _fix(case, attempt, question, [Evidence.STRONG])):
            return verdicts.refuted(case, rule, attempt, message, fix)
    for attempt in attempts[:1]:
        if not attempt.mismatch and (saved := rescue(case, attempt, question)) and not (case.scope.assertive and "scalars" in saved[1]):
            return verdicts.conditional(case, rule, *saved)
    for attempt in attempts:
        closed = is_closed(case, outcome, attempt)
        if fix := _fix(case, attempt, question, [Evidence.FAIR, Evidence.WEAK][: 1 + closed]):
            return verdicts.refuted(case, rule, attempt, f"The shapes cannot match: {attempt.comparison.reason}." if attempt.mismatch else message, fix)
        if closed and not strict and (case.scope.assertive or _is_isolated(case, attempt, question)):
            return verdicts.refuted(case, rule, attempt, message)
    return None


def _is_isolated(case: Case, attempt: Attempt, question: Question) -> bool:
    """With no repair to point at, ask that the left side be a calculation whose answer needs nothing else."""
    return not attempt.left.free and not attempt.right.free or _is_derivative(attempt.left) or not case.step.is_first or any(
        part.op in ("fn", "pow", "transpose", *_CALCULUS) for part in attempt.left.walk()
    )


def _fix(case: Case, attempt: Attempt, question: Question, kinds: list[Evidence]) -> Fix | None:
    """One wrong row breaks two steps, so the row to blame is the one that the steps around it do not vouch for."""
    step = case.step
    if (question.left, question.right) != (case.left, case.right):
        return None

    def search(expression: Expression) -> Fix | None:
        side = "right" if expression is step.right else "left"
        fix = find_fix(case, attempt, expression, lambda term: replace(question, **{side: term}), kinds)
        # Nobody writes the same row twice: a step that only flips a sign is using some property.
        is_restated = fix is not None and fix.term == (case.left if side == "right" else case.right)
        return None if is_restated and not case.scope.assertive else fix

    right = search(step.right)
    if step.left.trusted or step.is_first or step.left.written:
        return right
    left = search(step.left)
    if not (left and right):
        return left or right
    following = step.following
    if following and following.relation.name == "=":
        onward = Case(following, case.scope, case.document)
        if onward.search(onward.question()).success:
            return replace(left, has_rival=True)
        if onward.search(replace(onward.question(), left=right.term)).success:
            return right
    return replace(right, has_rival=True)


def undecided(case: Case, rule: str, outcome: Outcome) -> Ruling:
    """Say what stood in the way, and what would settle it."""
    if unread := unread_cause(case.left) or unread_cause(case.right):
        return verdicts.unchecked(case, rule, "unreadable", f"This step depends on {unread[0]}, which cannot be read.")
    closest = next((each for each in outcome.closest if not each.mismatch), None)
    if closest is None:
        cause = next((each.comparison.reason for each in outcome.attempts if each.comparison.reason), "its definitions grow too large")
        kind = "shapes" if any(each.mismatch for each in outcome.attempts) else "evaluation"
        advice = "; state the shape of each array" if kind == "shapes" else ""
        return verdicts.unchecked(case, rule, kind, f"This cannot be evaluated: {cause}{advice}.")
    if closest.gap:
        names = ", ".join(sorted(name.partition("\n")[0].rstrip("~°º") for name in closest.gap)[:4])
        return verdicts.unchecked(case, rule, "unresolved-symbol", f"Only one side has {names}; a definition or an `assume` comment would decide it.")
    if not closest.comparison.conclusive:
        return verdicts.unchecked(case, rule, "unknown-function", "This needs a property of a function, density or range that the formulas do not state.")
    return verdicts.unchecked(case, rule, "unstated-fact", "This fails for arbitrary values, but may rest on a fact stated in words; an `assume` comment would decide it.")
