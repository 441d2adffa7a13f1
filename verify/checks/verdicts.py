"""The only place where verdicts are issued. Each one must be handed the evidence that it stands on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from verify.checks.case import Attempt, Case
from verify.checks.evaluation.survey import KINKS, survey
from verify.documents.model import Document, Span
from verify.meaning.definitions import Definition
from verify.meaning.instance import Instance
from verify.meaning.regimes import regime_of
from verify.meaning.steps import Expression, Step
from verify.results import Claim, Edit, Place, Repair, Verdict
from verify.syntax.brackets import Slip, TextEdit
from verify.terms import Term

_REACH_OF_A_CASE = 40
"""Within so many formulas, an author may still be leaning on a special case."""
_SIGNS = {
    "<=": r"\le",
    ">=": r"\ge",
    "!=": r"\ne",
    "≈": r"\approx",
    "∝": r"\propto",
    "→": r"\to",
    "←": r"\leftarrow",
    "~": r"\sim",
    "∈": r"\in",
    "≡": r"\equiv",
}


@dataclass(frozen=True)
class Fix:
    """A small change that was checked."""

    expression: Expression
    term: Term
    description: str
    edits: tuple[TextEdit, ...]
    """Empty when the text could not be changed to match."""
    start: int
    end: int
    has_rival: bool = False
    is_slip: bool = False
    """The text was ill formed rather than false."""


@dataclass(frozen=True)
class Ruling:
    claim: Claim
    fix: Fix | None = None
    conflicts: bool = False
    """It gives its left side a value that the earlier definitions cannot share."""
    solved: bool = False
    """It states a solution, which holds at one point only."""
    is_particular: bool = False
    """It holds for a particular value that its sentence supposes."""
    grounds: tuple[Definition, ...] = ()
    """Those under which it was confirmed."""


def locate(document: Document, span: Span, start: int, end: int) -> Place:
    first, last = span.source_range(start, end)
    begins, ends = document.position(first), document.position(last)
    return Place(begins.line, begins.column, ends.line, ends.column, first, last, begins.cell)


def _sign(step: Step) -> str:
    name = step.relation.name
    return (
        _SIGNS.get(name, name)
        if name != "other"
        else step.chain.formula.span.text[step.relation.start : step.relation.end]
    )


def _claim(case: Case, verdict: Verdict, rule: str, message: str) -> Claim:
    step = case.step
    place = locate(case.document, step.chain.formula.span, step.relation.start, step.right.side.end)
    return Claim(place, verdict, rule, message, f"{step.left.latex} {_sign(step)} {step.right.latex}")


def _grounds(attempt: Attempt, more: Sequence[str]) -> tuple[str, ...]:
    stated = attempt.instance.assumptions if attempt.instance else []
    stated += _readings(attempt, attempt.instance) if attempt.instance and attempt.comparison.holds else []
    if attempt.comparison.holds and attempt.is_endless and (attempt.left.free or attempt.right.free):
        stated.append("only values at which its series and integrals converge")
    elif attempt.instance and (
        confined := sorted(
            name
            for name in attempt.comparison.confined & (attempt.left.free | attempt.right.free)
            if not attempt.instance.setting.traits.get(name)
        )
    ):
        stated.append(f"{', '.join(confined)}: only values at which both sides are defined")
    return tuple(dict.fromkeys([*(each.description for each in attempt.used), *stated, *more]))


def _readings(attempt: Attempt, instance: Instance) -> Iterator[str]:
    """What evaluation takes for granted, though no formula says it."""
    yield from (f"the earlier values of {name} are held fixed" for name in attempt.frozen_sequences)
    for side in instance.left, instance.right:
        found = survey(side)
        yield from (f"the sum runs over all values of {name}" for name, summed in found.variables if summed)
        slopes = [part for part in side.walk() if part.op == "diff"] if side.holds("diff") else []
        if any(each.name in KINKS and slope.args[1].name in each.free for slope in slopes for each in slope.walk()):
            yield "only values at which the derivative exists"


def confirmed(
    case: Case, rule: str, attempt: Attempt, proves: Callable[[Instance], bool], message: str, *more: str
) -> Ruling:
    """A proof counts only on top of a successful evaluation."""
    if not (attempt.comparison.holds and attempt.instance):
        raise ValueError("only a claim that held can be confirmed")
    if lapsed := attempt.lapsed_premise:
        if lapsed.regime and not regime_of(case.step.chain.formula):
            return unchecked(
                case, rule, "unstated-fact", f"This holds {lapsed.regime}, which its sentence does not name."
            )
        if not lapsed.regime and case.step.chain.formula.number - lapsed.number > _REACH_OF_A_CASE:
            message = "This holds in a special case that the note left long ago, and may rest on something else."
            return unchecked(case, rule, "unstated-fact", message)
        return conditional(case, rule, attempt, f"${lapsed.latex}$")
    if square := attempt.instance.square(case.scope.oblong):
        return unchecked(case, rule, "shapes", f"This needs {square[0]} to be square, but the note gives it two sizes.")
    claim = _claim(case, Verdict.PROVED if proves(attempt.instance) else Verdict.TESTED, rule, message)
    if (left := case.step.left).written and left.fault:
        more = (*more, f"the repair of its left side on line {left.fault.line}")
    result, sentence = attempt.comparison, case.step.chain.formula.sentence
    is_particular = any(
        each.special and each.origin and each.origin.formula.sentence is sentence for each in attempt.used
    )
    is_particular |= any("supposes" in words for words in more)
    return Ruling(
        replace(claim, assumptions=_grounds(attempt, more), instances=result.instances, digits=result.digits),
        is_particular=is_particular,
        grounds=attempt.used,
    )


def refuted(
    case: Case, rule: str, attempt: Attempt, message: str, fix: Fix | None = None, caused_by: Place | None = None
) -> Ruling:
    if not (attempt.comparison.fails or (attempt.mismatch and fix)):
        raise ValueError("only a claim that failed can be refuted")
    is_slip = attempt.mismatch or (fix is not None and fix.is_slip)
    claim = _claim(case, Verdict.SLIP if is_slip else Verdict.REFUTED, rule, message)
    claim = replace(
        claim, assumptions=_grounds(attempt, ()), counterexample=attempt.comparison.counterexample, caused_by=caused_by
    )
    return Ruling(_with_fix(claim, case, fix) if fix else claim, fix)


def copied(case: Case, fix: Fix, origin: Place) -> Ruling:
    claim = _claim(case, Verdict.REFUTED, "equality", f"This copies the error on line {origin.line}.")
    return Ruling(_with_fix(replace(claim, caused_by=origin), case, fix), fix)


def _with_fix(claim: Claim, case: Case, fix: Fix) -> Claim:
    step, span = case.step, fix.expression.formula.span
    side = _edited(span.text, fix.expression.side.start, fix.expression.side.end, fix.edits)
    if fix.expression is step.right:
        changes_sign = (
            any(edit.start == step.relation.start for edit in fix.edits) and step.relation.end > step.relation.start
        )
        corrected = f"{step.left.latex} {fix.edits[0].new if changes_sign else _sign(step)} {side}"
    else:
        corrected = f"{side} {_sign(step)} {step.right.latex}" if fix.expression is step.left else side
    edits = _source_edits(case.document, span, fix.edits)
    repair = Repair(fix.description, corrected if fix.edits else "", edits, safe=bool(edits) and not fix.has_rival)
    return replace(claim, repair=repair, fault=locate(case.document, span, fix.start, fix.end))


def slip(document: Document, expression: Expression, found: Slip, *, checked: bool) -> Claim:
    """`checked` says that the claim was confirmed with this repair in place."""
    span, side = expression.formula.span, expression.side
    edits = _source_edits(document, span, found.edits)
    start, end = min(side.start, found.start), max(side.end, found.end)
    repair = Repair(
        found.remedy, _edited(span.text, start, end, found.edits), edits, bool(edits) and (found.certain or checked)
    )
    place = locate(document, span, found.start, found.end)
    return Claim(
        place,
        Verdict.SLIP,
        found.rule,
        found.message,
        " ".join(span.text[start:end].split()),
        repair=repair if found.edits else None,
    )


def conditional(case: Case, rule: str, attempt: Attempt, condition: str) -> Ruling:
    if not attempt.comparison.holds:
        raise ValueError("the condition must have been seen to suffice")
    claim = _claim(case, Verdict.CONDITIONAL, rule, f"This holds if {condition}, which the note does not say.")
    return Ruling(
        replace(claim, condition=condition, instances=attempt.comparison.instances, digits=attempt.comparison.digits)
    )


def given(case: Case, message: str, *, conflicts: bool = False) -> Ruling:
    return Ruling(_claim(case, Verdict.GIVEN, "definition", message), conflicts=conflicts)


def unchecked(case: Case, rule: str, reason: str, message: str) -> Ruling:
    return Ruling(replace(_claim(case, Verdict.UNCHECKED, rule, message), reason=reason))


def unreadable(document: Document, span: Span, start: int, end: int, cause: str, position: int) -> Claim:
    place, fault = (
        locate(document, span, start, end),
        locate(document, span, position, min(position + 1, len(span.text))),
    )
    latex = " ".join(span.text[start:end][:2000].split())
    return Claim(
        place, Verdict.UNCHECKED, "notation", f"This cannot be read: {cause}.", latex, fault, reason="unreadable"
    )


def _edited(text: str, start: int, end: int, edits: Sequence[TextEdit]) -> str:
    return " ".join(edited(text, start, end, edits).split())


def edited(text: str, start: int, end: int, edits: Sequence[TextEdit]) -> str:
    """`text[start:end]` with the edits that lie inside it."""
    pieces = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if start <= edit.start and edit.end <= end:
            pieces += [text[start : edit.start], edit.new]
            start = edit.end
    return "".join(pieces) + text[start:end]


def _source_edits(document: Document, span: Span, edits: Sequence[TextEdit]) -> tuple[Edit, ...]:
    """None at all if one falls inside a macro, where the file does not hold the text that we read."""
    found = []
    for edit in edits:
        start, end = span.source_range(edit.start, edit.end)
        around = (
            span.origins[max(edit.start - 1, 0) : edit.start + 1] if span.origins and edit.start == edit.end else ()
        )
        is_inside_macro = len(around) == 2 and around[0][1] > around[1][0]
        if is_inside_macro or document.source[start:end] != span.text[edit.start : edit.end]:
            return ()
        found.append(Edit(start, end, document.source[start:end], edit.new))
    return tuple(found)
