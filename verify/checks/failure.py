"""Decides what a failed comparison means: an error in the note, an unstated condition, or something that we missed."""

from __future__ import annotations

import re
from dataclasses import replace

from verify.checks import verdicts
from verify.checks.case import Attempt, Case, Outcome, Plan, Question, atoms, equal
from verify.checks.conditions import rescue
from verify.checks.edits import Evidence, are_siblings
from verify.checks.evaluation.sampler import KINKS
from verify.checks.readings import supposed_values
from verify.checks.repair import find_fix
from verify.checks.sites import Change
from verify.checks.verdicts import Fix, Ruling
from verify.meaning.cues import says
from verify.meaning.resolve import unread_cause
from verify.meaning.setting import Trait
from verify.meaning.steps import Expression, Step
from verify.syntax.letters import is_capital
from verify.terms import Term

_WIDEST_GAP = 8
_ELEMENTARY = frozenset({"num", "const", "sym", "add", "neg", "mul", "div", "pow", "fn"})
_EXPLICIT = _ELEMENTARY | {"integral", "sum", "prod", "limit", "matrix", "transpose", "det", "trace"}


def is_closed(case: Case, attempt: Attempt) -> bool:
    """Whether nothing in the step leans on what we do not know."""
    if not (attempt.comparison.conclusive and attempt.is_complete) or any(
        each.upcoming or each.special for each in attempt.used
    ):
        return False
    if case.scope.assertive:
        return True
    lost, new = attempt.lopsided
    lost = frozenset(
        name for name in lost if not (case.scope.has(name, Trait.SIGN) or case.scope.has(name, Trait.BINARY))
    )
    if new or (lost and not is_derivative(attempt.left)):
        return False
    is_stale = any(0 <= each.section < case.scope.section - 2 for each in attempt.used)
    is_explained = bool(case.step.relation.cites or case.step.relation.remark)
    return not (is_stale or is_explained) and (atoms(attempt.left) | atoms(attempt.right)).isdisjoint(
        case.scope.constrained
    )


def is_derivative(term: Term) -> bool:
    return term.op == "diff" or (term.op == "let" and is_derivative(term.args[0]))


def judge(case: Case, rule: str, outcome: Outcome, message: str, *, strict: bool = False) -> Ruling | None:
    """A refutation or a condition, if the evidence bears one out. `strict` asks for a repair in every case."""
    question = outcome.question
    if (
        unread_cause(case.left)
        or unread_cause(case.right)
        or any(case.scope.lexicon.is_index(symbol.name) for symbol, _ in supposed_values(case))
    ):
        return None
    ranked = outcome.closest
    if not ranked or len(ranked[0].gap) > (
        _WIDEST_GAP if ranked[0].left.holds("diff", "expect", "variance", "integral", "sum") else _WIDEST_GAP // 2
    ):
        return None
    if _holds_as_partial(case, question) or (not case.scope.assertive and _may_take_one_branch(case, ranked)):
        return None
    complete = [each for each in ranked[1:] if each.is_complete and not each.mismatch]
    attempts = [each for each in ranked[:1] + (complete or ranked[1:])[:1] if not each.mismatch or each.is_complete]
    attempts += [each for each in ranked if each not in attempts and any(used.special for used in each.used)][:1]
    attempts = [each for each in attempts if case.scope.assertive or not _is_doubtful(case, each)]
    for attempt in attempts:
        if not attempt.mismatch and (fix := _fix(case, attempt, question, Evidence.STRONG)):
            return verdicts.refuted(case, rule, attempt, message, fix)
    for attempt in attempts[:1]:
        is_near = (
            not attempt.mismatch
            and (len(attempt.lopsided[1]) + len(attempt.lopsided[0]) < 3 or attempt.left.holds("density"))
            and not strict
        )
        if (
            is_near
            and not any(each.head.name in case.scope.averaged for each in attempt.open if not each.under_chance)
            and (saved := rescue(case, attempt, question))
            and not (case.scope.assertive and "scalars" in saved[1])
        ):
            return verdicts.conditional(case, rule, *saved)
    for attempt in attempts:
        closed = is_closed(case, attempt)
        # A matrix equation that a swap or a transpose would make true is often an eigenvalue problem.
        is_equation = (
            case.step.is_first and bool(attempt.used) and case.left.op == "mul" and case.left.holds("transpose")
        )
        is_guess = attempt.mismatch and " meets " not in attempt.comparison.reason
        fix = None if is_equation or is_guess else _fix(case, attempt, question, Evidence.FAIR)
        if not fix and len(atoms(attempt.left)) > 1 and (closed or _is_stray(case, attempt)):
            fix = _fix(case, attempt, question, Evidence.WEAK)
            fix = fix if closed or (fix and fix.description.startswith("write") and _is_vouched(case, fix)) else None
        if fix:
            return verdicts.refuted(
                case,
                rule,
                attempt,
                f"The shapes cannot match: {attempt.comparison.reason}." if attempt.mismatch else message,
                fix,
            )
        is_explicit = (
            attempt.left.holds("diff")
            and not attempt.lopsided[0]
            and _shows_its_variables(attempt.left)
            and not attempt.right.holds("diff")
        )
        matrices = {name for name in case.left.free if is_capital(name) and not case.scope.has(name, Trait.ARBITRARY)}
        is_explicit = (
            is_explicit
            and not supposed_values(case)
            and matrices <= case.scope.lexicon.differentiated | case.scope.lexicon.sizes
        )
        if _is_worked_example(case, attempt) and not strict:
            return verdicts.refuted(case, rule, attempt, message)
        if closed and (case.scope.assertive or is_explicit or (not strict and _stands_alone(case, attempt))):
            return verdicts.refuted(case, rule, attempt, message)
    return None


def _holds_as_partial(case: Case, question: Question) -> bool:
    """Whether a defined symbol moves with the variable of a derivative is the author's choice."""
    plan: Plan = ()
    while len(plan) < 4 and (attempt := case.unfolded(plan, question)) and attempt.required:
        if _shows_its_variables(attempt.left) and case.tried(attempt, question).comparison.holds:
            return True
        plan += attempt.required[:1]
    return False


def _may_take_one_branch(case: Case, attempts: list[Attempt]) -> bool:
    """A smooth result for the slope of |x| or max is meant for one side of the kink, which words often name."""

    def jumps(term: Term) -> bool:
        return any(part.op in ("cases", "indicator") or part.name in ("sign", "abs") for part in term.walk())

    instances = [each.instance for each in attempts if each.instance and each.left.holds("diff")]
    return any(
        (jumps(each.left) or any(part.name in KINKS for part in each.left.walk())) and not jumps(each.right)
        for each in instances
    )


def _has_imaginary_unit(case: Case) -> bool:
    """An i or j that is a factor, and indexes nothing."""
    parts = [*case.left.walk(), *case.right.walk()]
    indices = {name for part in parts if part.op in ("sym", "entry") for index in part.args for name in index.free}
    factors = {arg.name for part in parts if part.op == "mul" for arg in part.args if arg.op == "sym" and not arg.args}
    return bool((factors & {"i", "j"} & (case.left.free | case.right.free)) - indices - case.scope.ranges.keys())


def _is_doubtful(case: Case, attempt: Attempt) -> bool:
    """Whether the failure is likelier to be ours than the author's, whatever repair turns up."""
    # Our stand-ins for unknown functions never tie, so an event about them is always or never true.
    if any(part.op == "rel" and part.holds("call") for side in (attempt.left, attempt.right) for part in side.walk()):
        return True
    # Under a derivative, the members of a recurrence that were not unrolled may move too.
    if _has_imaginary_unit(case) or (attempt.left.holds("diff") and any(each.shifted for each in attempt.open)):
        return True
    # In a list, x^1 and x^2 are coordinates.
    listed = ("sym", "tuple", "transpose", "num", "matrix", *["pow"] * case.left.holds("tuple", "matrix"))
    is_listing = all(part.op in listed for part in case.left.walk())
    is_numeral = all(part.op in ("num", "neg", "div", "tuple", "transpose", "matrix") for part in case.right.walk())
    has_differential = (
        "d" in case.left.free | case.right.free
        and "d" not in case.scope.lexicon.sizes
        and ((case.left.holds("mul") and case.right.holds("mul")) or "d" not in case.left.free)
    )
    if (is_listing and case.left.free and is_numeral and not attempt.left.holds("diff")) or has_differential:
        return True
    if not case.step.is_first:
        return False
    # I(μ) and I(σ) are two functions, when the first one's formula holds a σ of its own.
    arguments = {arg.name for arg in case.left.args if arg.op == "sym"} if case.left.op == "call" else set()
    if any(each.head.name == case.left.name and arguments & case.view.depends(each) for each in attempt.used):
        return True
    chain = case.step.chain
    sentence = chain.formula.sentence
    specials = [each for each in attempt.used if each.special]
    if any(each.origin and each.origin.formula.sentence not in (sentence, sentence.previous) for each in specials):
        return True
    is_supposed = (
        says("if", chain.words)
        and not (specials or _knows_supposition(case))
        and (chain.formula.span.kind == "inline" or bool(attempt.used))
    )
    equations = [
        each for each in case.scope.equations[-1:] if chain.formula.number - each.step.chain.formula.number <= 2
    ]
    is_rearranged = case.left.op in ("mul", "add", "div") and any(
        case.left.free <= each.relation.free for each in equations
    )
    spells_out = case.left.op == case.right.op == "diff" and any(
        each.section != case.scope.section for each in attempt.used
    )
    return is_supposed or is_rearranged or spells_out


def _knows_supposition(case: Case) -> bool:
    """The "if" holds only formulas that the check has used, and no room for a condition in words."""
    formulas = case.step.chain.formula.sentence.formulas
    is_terse = all(len(re.findall(r"[A-Za-z]+|\w", each.lead)) <= 3 for each in formulas)
    is_law = bool(case.suppositions) and all(each.name == "~" for each in case.suppositions)
    return is_terse and (is_law or case.index_case is not None)


def _is_stray(case: Case, attempt: Attempt) -> bool:
    """One symbol stands in for another."""
    return (
        attempt.comparison.conclusive
        and not attempt.used
        and len(attempt.gap) in (1, 2)
        and len(case.step.chain.expressions) > 2
    )


def _is_vouched(case: Case, fix: Fix) -> bool:
    """The row on the far side of the repaired one agrees with the repair, and not with the row as written."""
    step = case.step
    neighbour = step.following if fix.expression is step.right else Step(step.chain, step.at - 1) if step.at else None
    if neighbour is None or not neighbour.is_complete or neighbour.relation.name != "=":
        return False
    beside = Case(neighbour, case.scope, case.document)
    repaired = Question(fix.term, beside.right) if fix.expression is step.right else Question(beside.left, fix.term)
    return not beside.search(beside.question()).success and beside.search(repaired).success is not None


def _is_worked_example(case: Case, attempt: Attempt) -> bool:
    """Plain arithmetic, once the values that its own sentence gives are put in."""
    sentence = case.step.chain.formula.sentence
    return (
        attempt.comparison.conclusive
        and case.step.chain.role == "concludes"
        and not (attempt.left.free or case.right.free)
        and case.left.op != "sym"
        and all(part.op in _ELEMENTARY for side in (case.left, case.right) for part in side.walk())
        and all(each.special and each.origin and each.origin.formula.sentence is sentence for each in attempt.used)
        and bool(attempt.used)
    )


def _shows_its_variables(term: Term) -> bool:
    return all(part.args[1].name in part.args[0].free for part in term.walk() if part.op == "diff")


def _stands_alone(case: Case, attempt: Attempt) -> bool:
    """With no repair to point at, a counterexample is believed only of arithmetic, of an elementary identity, or of
    a row that its two neighbours agree against."""
    step, sides = case.step, (attempt.left, attempt.right)
    is_elementary = all(part.op in _ELEMENTARY and part.name != "sign" for side in sides for part in side.walk())
    if (
        is_elementary
        and not attempt.used
        and attempt.instance
        and not any(part.shape for part in attempt.instance.left.walk())
    ):
        count = len(attempt.left.free)
        return count == 0 or (count > 1 and attempt.left.op in ("fn", "pow") and attempt.left.args[0].op != "sym")
    parts = [*case.left.walk(), *case.right.walk()]
    if not (case.left.free or case.right.free) and all(part.op in _EXPLICIT and "." not in part.name for part in parts):
        return True
    following = step.following
    return (
        following is not None
        and following.relation.name == "="
        and Case(following, case.scope, case.document).holds_for(case.left)
    )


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


def _fix(case: Case, attempt: Attempt, question: Question, evidence: Evidence) -> Fix | None:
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

        is_possible = question.test is not equal or _may_be_repaired(attempt, is_right, evidence)
        return find_fix(case, attempt, expression, ask, [evidence], accept=is_new) if is_possible else None

    right = search(step.right)
    if step.left.trusted or step.left.written or (step.is_first and right):
        return right
    left = search(step.left) if not step.is_first or case.left.op in ("sum", "integral") else None
    if step.is_first:
        # The left side says what is being computed, so only its limits can be at fault.
        return replace(left, has_rival=True) if left and left.term.args[:1] == case.left.args[:1] else None
    if not (left and right):
        # The row after a name defines it, so nothing tells that row from a right one.
        is_definition = step.at == 1 and step.chain.first and step.chain.first.term.op in ("sym", "call", "density")
        return replace(left, has_rival=True) if left and is_definition else left or right
    following = step.following
    if following and following.relation.name == "=":
        onward = Case(following, case.scope, case.document)
        if onward.holds_for(case.right):
            return replace(left, has_rival=True)
        if onward.holds_for(right.term):
            return right
    return replace(right, has_rival=True)


def _spoken(name: str) -> str:
    name = name.partition("\n")[0].rstrip("~°º")
    return {":": "a list", "…": "a list", "'": "a prime"}.get(name, name)


def undecided(case: Case, rule: str, outcome: Outcome) -> Ruling:
    """Say what stood in the way, and what would settle it."""
    if unread := unread_cause(case.left) or unread_cause(case.right):
        return verdicts.unchecked(case, rule, "unreadable", f"This step depends on {unread[0]}, which cannot be read.")
    closest = next((each for each in outcome.closest if not each.mismatch), None)
    if closest is None:
        cause = next(
            (each.comparison.reason for each in outcome.attempts if each.comparison.reason),
            "its definitions grow too large",
        )
        kind = "shapes" if any(each.mismatch for each in outcome.attempts) else "evaluation"
        advice = "; state the shape of each array" if kind == "shapes" else ""
        return verdicts.unchecked(case, rule, kind, f"This cannot be evaluated: {cause}{advice}.")
    if closest.gap:
        names = ", ".join(sorted({_spoken(name) for name in closest.gap})[:4])
        return verdicts.unchecked(
            case,
            rule,
            "unresolved-symbol",
            f"Only one side has {names}; a definition or an `assume` comment would decide it.",
        )
    if not closest.comparison.conclusive:
        return verdicts.unchecked(
            case,
            rule,
            "unknown-function",
            "This needs a property of a function, density or range that the formulas do not state.",
        )
    return verdicts.unchecked(
        case,
        rule,
        "unstated-fact",
        "This fails for arbitrary values, but may rest on a fact stated in words; an `assume` comment would decide it.",
    )
