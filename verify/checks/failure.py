"""Decides what a failed comparison means: an error in the note, an unstated condition, or something that we missed."""

from itertools import islice

from verify.checks import verdicts
from verify.checks.blame import blame, is_vouched
from verify.checks.case import Attempt, Case, Outcome, Question, atoms
from verify.checks.conditions import rescue
from verify.checks.doubts import (
    for_complements,
    for_distinct_indices,
    holds_as_partial,
    is_doubtful,
    may_take_one_branch,
    shows_its_variables,
)
from verify.checks.edits import Evidence
from verify.checks.readings import supposed_values
from verify.checks.verdicts import Fix, Ruling
from verify.meaning.cues import mentions, says
from verify.meaning.definitions import CHANCE
from verify.meaning.narrative import Sentence
from verify.meaning.resolve import unread_cause
from verify.meaning.setting import Trait
from verify.syntax.letters import is_capital, unbold
from verify.terms import ZERO, Term

_WIDEST_GAP = 8
_ELEMENTARY = frozenset({"num", "const", "sym", "add", "neg", "mul", "div", "pow", "fn"})
_ARITHMETIC = _ELEMENTARY | {"let", "diff", "matrix", "transpose", "det", "trace"}
_SENTENCES_AT_HAND = 3
_EXPLICIT = _ELEMENTARY | {"integral", "sum", "prod", "limit", "matrix", "transpose", "det", "trace"}


def is_closed(case: Case, attempt: Attempt) -> bool:
    """Whether nothing in the step leans on what we do not know."""
    if not (attempt.comparison.conclusive and attempt.is_complete) or any(
        each.upcoming or each.special for each in attempt.used
    ):
        return False
    if case.scope.assertive:
        return True
    # With y = f + ε left aside, y has been taken for any random variable at all.
    models = [each.value.free for each in attempt.open if each.special and attempt.left.holds(*CHANCE)]
    if any(case.scope.has(name, Trait.RANDOM) for names in models for name in names):
        return False
    lost, new = attempt.lopsided
    lost = frozenset(
        name for name in lost if not (case.scope.has(name, Trait.SIGN) or case.scope.has(name, Trait.BINARY))
    )
    if new or (lost and not is_derivative(attempt.left)):
        return False
    # The feature with index 0 is 1, in most notes that have one.
    if any(part.op == "sym" and ZERO in part.args for part in case.left.walk()) and attempt.left.holds("sum"):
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
    question, attempts = outcome.question, _believable(case, outcome)
    if not attempts:
        return None
    for unsaid in for_distinct_indices, for_complements:
        if found := unsaid(case, attempts[0], question):
            return verdicts.conditional(case, rule, *found)
    for attempt in attempts:
        if not attempt.mismatch and (fix := blame(case, attempt, question, Evidence.STRONG)):
            return verdicts.refuted(case, rule, attempt, message, fix)
    if not strict and (found := _stock_condition(case, attempts[0], question)):
        if _may_be_stated(case, found[1]):
            message = f"This holds if {found[1]}, which its sentence may mean; an `assume` comment would decide it."
            return verdicts.unchecked(case, rule, "unstated-fact", message)
        return verdicts.conditional(case, rule, *found)
    for attempt in attempts:
        if fix := _weaker_fix(case, attempt, question):
            words = f"The shapes cannot match: {attempt.comparison.reason}." if attempt.mismatch else message
            return verdicts.refuted(case, rule, attempt, words, fix)
        if _needs_no_repair(case, attempt, strict=strict):
            return verdicts.refuted(case, rule, attempt, message)
    return None


def _believable(case: Case, outcome: Outcome) -> list[Attempt]:
    """The failures that may be the author's."""
    if (
        unread_cause(case.left)
        or unread_cause(case.right)
        or any(case.scope.lexicon.is_index(symbol.name) for symbol, _ in supposed_values(case))
    ):
        return []
    nearest = next(outcome.failures(), None)
    if not nearest or len(nearest.gap) > (
        _WIDEST_GAP if nearest.left.holds("diff", "expect", "variance", "integral", "sum") else _WIDEST_GAP // 2
    ):
        return []
    if holds_as_partial(case, outcome.question) or (not case.scope.assertive and may_take_one_branch(case, outcome)):
        return []
    return [each for each in _to_judge(outcome, nearest) if case.scope.assertive or not is_doubtful(case, each)]


def _stock_condition(case: Case, attempt: Attempt, question: Question) -> tuple[Attempt, str] | None:
    if attempt.mismatch or (sum(map(len, attempt.lopsided)) > 2 and not attempt.left.holds("density")):
        return None
    if any(each.head.name in case.scope.averaged for each in attempt.open if not each.under_chance):
        return None
    saved = rescue(case, attempt, question)
    if saved and saved[0].instance and saved[0].instance.square(case.scope.oblong):
        return None
    return None if saved and case.scope.assertive and "scalars" in saved[1] else saved


def _may_be_stated(case: Case, condition: str) -> bool:
    """The words for the condition stand just before the step, though we could not tie them to its symbols."""
    words, trait = case.step.chain.words, condition.rpartition(" ")[2]
    found = mentions(trait, words) if trait in (Trait.ORTHONORMAL, Trait.SYMMETRIC) else ()
    is_said = any(not says("negation", words[: match.start()]) for match in found)
    return is_said and not any(case.scope.has(name, Trait(trait)) for name in case.left.free | case.right.free)


def _weaker_fix(case: Case, attempt: Attempt, question: Question) -> Fix | None:
    """A repair that counts only once no stock condition explains the failure."""
    # A matrix equation that a swap or a transpose would make true is often an eigenvalue problem.
    is_equation = case.step.is_first and bool(attempt.used) and case.left.op == "mul" and case.left.holds("transpose")
    is_guess = attempt.mismatch and " meets " not in attempt.comparison.reason
    closed = is_closed(case, attempt)
    if not (is_equation or is_guess) and (fix := blame(case, attempt, question, Evidence.FAIR)):
        return fix
    if len(atoms(attempt.left)) < 2 or not (closed or _is_stray(case, attempt)):
        return None
    fix = blame(case, attempt, question, Evidence.WEAK)
    return fix if closed or (fix and fix.description.startswith("write") and is_vouched(case, fix)) else None


def _needs_no_repair(case: Case, attempt: Attempt, *, strict: bool) -> bool:
    """The counterexample is enough."""
    if not strict and _is_worked_example(case, attempt):
        return True
    return is_closed(case, attempt) and (
        case.scope.assertive or _is_explicit_derivative(case, attempt) or (not strict and _stands_alone(case, attempt))
    )


def _is_explicit_derivative(case: Case, attempt: Attempt) -> bool:
    matrices = {name for name in case.left.free if is_capital(name) and not case.scope.has(name, Trait.ARBITRARY)}
    return (
        attempt.left.holds("diff")
        and not attempt.lopsided[0]
        and shows_its_variables(attempt.left)
        and not attempt.right.holds("diff")
        and not supposed_values(case)
        # A square matrix is often symmetric without a word.
        and not (attempt.instance and attempt.instance.square(set(map(unbold, attempt.left.free - case.left.free))))
        # Under a new heading, a quite different result is likelier to be about a new function.
        and all(each.section in (-1, case.scope.section) for each in attempt.used)
        and matrices <= case.scope.lexicon.differentiated | case.scope.lexicon.sizes
    )


def _to_judge(outcome: Outcome, nearest: Attempt) -> list[Attempt]:
    """The nearest failure, the nearest with no definition left, and the nearest that uses a particular value."""
    complete = outcome.failures(lambda each: each is not nearest and each.is_complete, mismatched=False)
    second = next(complete, None) or next(outcome.failures(lambda each: each is not nearest), None)
    found = [each for each in (nearest, second) if each and (not each.mismatch or each.is_complete)]
    particular = outcome.failures(lambda each: each not in found and any(used.special for used in each.used))
    return [*found, *islice(particular, 1)]


def _is_stray(case: Case, attempt: Attempt) -> bool:
    """One symbol stands in for another."""
    return (
        attempt.comparison.conclusive
        and not attempt.used
        and len(attempt.gap) in (1, 2)
        and len(case.step.chain.expressions) > 2
    )


def _is_worked_example(case: Case, attempt: Attempt) -> bool:
    """Plain arithmetic, once the values that the note has just given are put in."""
    step, parts = case.step, [*attempt.left.walk(), *attempt.right.walk()]
    if not (attempt.comparison.conclusive and attempt.used) or case.right.free or attempt.left.free:
        return False
    is_result = step.chain.role == "concludes" or (not step.is_first and step.chain.role != "supposes")
    if (
        not is_result
        or case.left.op == "sym"
        or case.right == ZERO
        or any(part.op not in _ARITHMETIC for part in parts)
    ):
        return False
    at_hand = _sentences_at_hand(step.chain.formula.sentence)
    # A log may count bits, an angle degrees, and a quotient may be whole.
    is_count = case.right.op == "num" and case.right.name.isdigit() and attempt.left.holds("div")
    if is_count or any(part.op == "fn" and part.name not in ("sqrt", "exp", "abs") for part in parts):
        at_hand = at_hand[:1]
    return all(
        each.origin and each.origin.formula.sentence in at_hand and not (each.upcoming or each.has_rival)
        for each in attempt.used
    ) and not any(each.special and each.value.free for each in attempt.used)


def _sentences_at_hand(sentence: Sentence) -> list[Sentence]:
    """It and the few before it, back to one whose words may have changed the values."""
    found = [sentence]
    for earlier in sentence.before(_SENTENCES_AT_HAND - 1):
        if _moves_on(found[-1]) or sentence.is_past(earlier):
            break
        found.append(earlier)
    return found


def _moves_on(sentence: Sentence) -> bool:
    steps = [step for chain in sentence.leading_chains for step in chain.steps if step.is_complete]
    is_update = any(step.relation.name == "←" or step.left.term in step.right.term.walk() for step in steps)
    return is_update or not steps or not says("only concludes", sentence.gaps[0].strip() or ".")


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


def _spoken(name: str) -> str:
    name = name.partition("\n")[0].rstrip("~°º")
    return {":": "a list", "…": "a list", "'": "a prime"}.get(name, name)


def undecided(case: Case, rule: str, outcome: Outcome) -> Ruling:
    """Say what stood in the way, and what would settle it."""
    if unread := unread_cause(case.left) or unread_cause(case.right):
        return verdicts.unchecked(case, rule, "unreadable", f"This step depends on {unread[0]}, which cannot be read.")
    closest = next(outcome.failures(mismatched=False), None)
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
