"""Tries the less common ways to read a step before its failure is believed."""

from dataclasses import replace
from itertools import islice

from verify.checks.case import Attempt, Case, Outcome
from verify.meaning.resolve import Reading
from verify.meaning.shapes import NUMERATOR
from verify.terms import Term, node


def other_reading(case: Case, outcome: Outcome) -> tuple[Attempt, str] | None:
    """Another way to read the notation, under which the step holds. It is kept for the steps that follow."""
    question, step = outcome.question, case.step
    if supposed := supposed_values(case):
        left, right = question.left, question.right
        for symbol, value in supposed:
            left, right = (node("let", side, symbol, value) for side in (left, right))
        if result := case.search(replace(question, left=left, right=right), 4).success:
            return result, "the case that the sentence supposes"
    has_derivative = case.left.holds("diff") or case.right.holds("diff")
    may_be_sized = any(each.left.holds("det", "bars", "trace", "named", "inner") for each in outcome.offered)
    if not (has_derivative or may_be_sized or step.left.choices or step.right.choices):
        return None
    nearest = list(islice(outcome.failures(), 2))
    plans, first = [each.plan for each in nearest] or [()], next(iter(nearest), None)
    has_arrays = first is not None and (not first.instance or any(part.shape for part in first.instance.left.walk()))
    variations = [
        (replace(question.variation, layout=layout), f"derivatives are laid out in {layout}")
        for layout in ("rows", "columns", *[NUMERATOR] * case.scope.lexicon.names_numerator_layout)
    ] * has_derivative
    variations += [(replace(question.variation, size_guess=1), "the other size of the matrix")] * bool(
        first and first.instance and first.instance.left.holds("det", "trace")
    )
    for variation, words in variations if has_arrays else ():
        for plan in plans:
            if result := case.holding(plan, replace(question, variation=variation)):
                return result, words
    for choice in (
        sorted(step.left.choices | step.right.choices)
        if (question.left, question.right) == (case.left, case.right)
        else ()
    ):
        if choice.startswith("the base of log") and not _may_count_bits(case):
            continue
        reading = Reading(frozenset({choice}))
        left, right = (
            each.term
            if each.written
            or (each.trusted and each is step.left and not (choice.startswith("the base") and not each.term.free))
            else each.reread(case.scope.lexicon, reading)
            for each in (step.left, step.right)
        )
        pairs = [(left, right)] + [(case.left, right), (left, case.right)] * (not choice.startswith("the base of log"))
        for pair in dict.fromkeys(pairs):
            for plan in (
                plans[: 1 if len(pairs) > 1 and pair != pairs[0] else 2] if pair != (case.left, case.right) else ()
            ):
                if result := case.holding(plan, replace(question, left=pair[0], right=pair[1])):
                    step.right.term = pair[1]
                    return result, f"the less common reading of {choice}"
    return None


def is_ruled_out(case: Case, reading: str) -> bool:
    """The note says in so many words which base its logs have, or how its derivatives are laid out."""
    lexicon = case.scope.lexicon
    if "laid out" in reading:
        return bool(lexicon.layout)
    return "the base of log" in reading and (
        lexicon.names_natural_log or case.scope.section in lexicon.sections_with_base
    )


def supposed_values(case: Case) -> list[tuple[Term, Term]]:
    """The "when i = j" of the step's sentence, for symbols that both sides have."""
    pairs = [each.args for each in case.suppositions if each.name == "=" and not case.index_case]
    names = case.left.free | case.right.free
    return [
        (left, right)
        for left, right in pairs
        if left.op == "sym" and not left.args and left.name in names and right.op in ("sym", "num", "neg", "div")
    ]


def _may_count_bits(case: Case) -> bool:
    """Only a number in plain sight can tell one base from another."""
    logs = [part.args[0] for side in (case.left, case.right) for part in side.walk() if part.name == "log"]
    return bool(case.scope.lexicon.log_base) or any(
        not each.free or any(part.op == "pow" and part.args[0].name == "2" for part in each.walk()) for each in logs
    )
