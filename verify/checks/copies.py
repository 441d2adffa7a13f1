"""Finds lines that only copy an error which was already reported."""

from dataclasses import replace
from itertools import islice

from verify.checks import verdicts
from verify.checks.case import Attempt, Case, Outcome, proves
from verify.checks.edits import Evidence, changes
from verify.checks.repair import find_fix, reread
from verify.checks.verdicts import Fix, Ruling
from verify.results import Place
from verify.terms import with_parts

_SMALLEST_COPY = 12


def copied_error(case: Case, outcome: Outcome | None) -> Ruling | None:
    """`outcome` is that of the step against the repaired text; None for a definition."""
    return _verbatim(case) or (_carried(case, outcome) if outcome else None)


def _verbatim(case: Case) -> Ruling | None:
    expression, miscopies = case.step.right, case.scope.miscopies
    parts = [part for part in case.right.walk() if part.size >= _SMALLEST_COPY] if miscopies else []
    for miscopy in [each for part in parts for each in miscopies.get(part.key, ())]:
        is_inner = miscopy.written.op == miscopy.repaired.op and miscopy.repaired.op not in ("mul", "neg", "add")
        if not is_inner:
            continue
        wanted = with_parts(case.right, {miscopy.written: miscopy.repaired})
        for evidence in Evidence:
            for change in changes(
                case.right, wanted, expression.formula.span.text, case.scope.lexicon, evidence, everywhere=True
            ):
                if change.term == wanted:
                    edits = change.edits if reread(case, expression, change) == wanted else ()
                    return verdicts.copied(
                        case,
                        Fix(expression, wanted, change.description, edits, change.start, change.end, miscopy.has_rival),
                        miscopy.place,
                    )
    return None


def _carried(case: Case, outcome: Outcome) -> Ruling | None:
    """The step is right about the text as it was written, and wrong about its repair."""
    if not case.scope.miscopies:
        return None
    attempt = next(outcome.failures(mismatched=False), None)
    found = attempt and _origin(case, outcome)
    if not (attempt and found):
        return None
    origin, as_written = found
    miscopy = next((each for same in case.scope.miscopies.values() for each in same if each.place == origin), None)
    fix = find_fix(
        case,
        attempt,
        case.step.right,
        lambda term: replace(outcome.question, right=term),
        [Evidence.STRONG, Evidence.FAIR],
    )
    if fix and miscopy and not miscopy.has_rival:
        return verdicts.refuted(
            case, "equality", attempt, f"This carries on the error on line {origin.line}.", fix, origin
        )
    return verdicts.confirmed(
        case, "equality", as_written, proves, f"This follows from line {origin.line} as it is written."
    )


def _origin(case: Case, outcome: Outcome) -> tuple[Place, Attempt] | None:
    left = case.step.left
    if left.written and left.fault and (result := case.search(replace(outcome.question, left=left.written)).success):
        return left.fault, result
    for attempt in islice(outcome.failures(), 2):
        for definition in attempt.used:
            if definition.miswritten:
                repaired, definition.value = definition.value, definition.miswritten[0]
                result = case.holding(attempt.plan, outcome.question)
                definition.value = repaired
                if result:
                    return definition.miswritten[1], result
    return None
