"""Compares a result in decimals to the digits that it shows."""

from dataclasses import replace
from fractions import Fraction

from verify.checks import verdicts
from verify.checks.case import Attempt, Case, Outcome, Question
from verify.checks.evaluation.compare import Comparison, within
from verify.checks.evaluation.evaluator import Budget
from verify.checks.readings import is_ruled_out, other_reading
from verify.checks.verdicts import Ruling
from verify.meaning.cues import says
from verify.meaning.instance import Instance
from verify.terms import TWO, Term, node, num


def _finest_entry(term: Term) -> Term:
    """Of an array of plain numbers, the one with the most decimals. Any other term stands for itself."""
    array = term.args[0] if term.op == "transpose" else term
    entries = [each.args[0] if each.op == "neg" else each for each in array.args]
    is_plain = array.op in ("matrix", "tuple") and entries and all(each.op == "num" for each in entries)
    return max(entries, key=lambda each: len(each.name.partition(".")[2])) if is_plain else term


def _is_in_bits(case: Case) -> bool:
    """So the step's words say, though the note has named no base for its logs."""
    formula = case.step.chain.formula
    words = f"{formula.lead} {formula.tail[:8]}"
    has_bare_log = "the base of log" in case.step.left.choices and not case.scope.lexicon.log_base
    return has_bare_log and says("bits", words) and not says("natural log", words)


def rounded(case: Case, outcome: Outcome, rule: str) -> Ruling | None:
    """A result in decimals is right if it is right to the digits shown."""
    last = case.right.args[0] if case.right.op == "neg" else _finest_entry(case.right)
    last, scale = (
        (last.args[0], Fraction(1, 100)) if last.op == "div" and last.args[1] == num(100) else (last, Fraction(1))
    )
    has_decimals = any(
        part.op == "num" and "." in part.name for side in (case.left, case.right) for part in side.walk()
    )
    failures = outcome.failures(lambda each: not (each.left.free or each.right.free))
    numeric = [each for each in failures if each.comparison.conclusive]
    if not numeric:
        return None
    unit = scale / 10 ** len(last.name.partition(".")[2])

    def question(tolerance: Term) -> Question:
        def test(instance: Instance, budget: Budget) -> Comparison:
            return within(instance.left, instance.right, tolerance, instance.setting, budget)

        return case.question(test)

    def close(tolerance: Term) -> Attempt | None:
        return case.holding(numeric[0].plan, question(tolerance))

    if not (has_decimals or case.step.relation.name == "≈"):
        slack = min(Fraction(1, 2), Fraction(last.name) / 100) if last.op == "num" and scale == 1 else 0
        is_whole = slack and close(num(slack))
        return (
            verdicts.unchecked(case, rule, "rounding", "This is right only once it is rounded.") if is_whole else None
        )
    if last.op == "num" and ("." in last.name or scale < 1 or case.step.relation.name == "≈"):
        attempt = None if _is_in_bits(case) else close(num(unit / 2))
        found = (attempt,) if attempt else other_reading(case, replace(outcome, question=question(num(unit / 2))))
        if found and not any(is_ruled_out(case, reading) for reading in found[1:]):
            message = "The value is right to the digits shown."
            return verdicts.confirmed(case, rule, found[0], lambda _: False, message, *found[1:])
    is_rough = case.step.relation.name == "≈" or any(
        "." in part.name for part in numeric[0].left.walk() if part.op == "num"
    )
    array = numeric[0].instance.right if numeric[0].instance and numeric[0].instance.right.shape else None
    size = node("div", node("norm", array, TWO), TWO) if array else numeric[0].right
    margin = node("fn", node("div", size, num(4 if case.step.relation.name == "≈" else 25)), name="abs")
    if (last.op == "num" and close(num(unit))) or ((is_rough or array or last.op != "num") and close(margin)):
        return verdicts.unchecked(
            case,
            rule,
            "rounding",
            "The value is close, but not right to the digits shown; earlier rounding may explain it.",
        )
    if case.step.relation.name == "≈" and last.op == "num" and all(not each.special for each in numeric[0].used):
        return verdicts.refuted(case, rule, numeric[0], "The two sides are not close.")
    return None
