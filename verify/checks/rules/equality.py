"""Each `=` is checked against the expression just before it.

The step is evaluated in small random worlds, with as few of the note's definitions as it needs, and then proved
with SymPy. A decimal is compared to the digits that it shows.

Wrong: `\\log \\prod_{i=1}^n p_i = \\sum_{i=1}^n p_i`

Right: `\\log \\prod_{i=1}^n p_i = \\sum_{i=1}^n \\log p_i`
"""

from verify.checks import failure, systems, verdicts
from verify.checks.case import MOST_TRIALS, Attempt, Case, Outcome, atoms, proves
from verify.checks.context import is_altered
from verify.checks.conventions import missing_condition
from verify.checks.copies import copied_error
from verify.checks.evaluation.strain import strained
from verify.checks.ranges import (
    covers_stated_range,
    failing_end,
    fails_for_whole_exponents,
    omitted_values,
)
from verify.checks.readings import is_ruled_out, other_reading
from verify.checks.rounding import rounded
from verify.checks.rules import solution
from verify.checks.verdicts import Ruling
from verify.meaning.cues import says
from verify.meaning.definitions import CHANCE
from verify.meaning.facts import is_name
from verify.meaning.resolve import unread_cause
from verify.results import Verdict
from verify.terms import ZERO, Term, rational

RULE = "equality"
_DIFFER = "The two sides are not equal."


def check(case: Case) -> Ruling:
    step = case.step
    if joint := systems.check(case):
        return joint
    is_new = is_name(case.left) and all(
        each.section < 0 and is_definable(case.left) for each in case.view.options(case.left)
    )
    if (
        step.is_first
        and is_new
        and not (case.scope.assertive and (case.right.op == "sym" or case.view.options(case.left)))
    ):
        return copied_error(case, None) or solution.check(case) or verdicts.given(case, "This is a definition.")
    # What the note defines or supposes is `given` whether or not it also follows, so it gets a short search.
    is_stipulated = step.is_first and step.chain.role in ("defines", "supposes") and not case.scope.assertive
    outcome = case.search(case.question(), 3 if is_stipulated else MOST_TRIALS)
    if attempt := outcome.success:
        is_supposed_again = attempt.lapsed_premise and (is_stipulated or (step.is_first and is_name(case.left)))
        return verdicts.given(case, "This is a hypothesis.") if is_supposed_again else _confirmed(case, attempt)
    if not is_stipulated and (found := other_reading(case, outcome)):
        if is_ruled_out(case, found[1]):
            return verdicts.unchecked(
                case,
                RULE,
                "unstated-fact",
                "This holds only under another convention than the one that the note names.",
            )
        return _confirmed(case, *found)
    ruling = rounded(case, outcome, RULE) or copied_error(case, outcome) or (step.is_first and solution.check(case))
    if ruling:
        return ruling
    is_conflict = any(each.comparison.fails and not each.gap for each in outcome.offered)
    if message := _why_given(case, outcome):
        return verdicts.given(case, message, conflicts=is_conflict)
    names_it = (
        step.is_first
        and is_definable(case.left)
        and not (
            case.scope.assertive
            and (case.right.op == "sym" or case.view.options(case.left) or case.left.op == "density")
        )
    )
    is_judged = not names_it or _is_derived(case) or _applies_a_rule(case)
    ruling = failure.judge(case, RULE, outcome, _DIFFER, strict=names_it) if is_judged else None
    if ruling and not (step.is_first and _is_another_example(case, ruling)):
        return ruling
    if names_it or (is_new and is_definable(case.left)) or _names_its_result(case):
        return verdicts.given(case, "This is a definition.", conflicts=is_conflict)
    message = _why_stated(case) if step.is_first else ""
    return verdicts.given(case, message) if message else failure.undecided(case, RULE, outcome)


def _names_its_result(case: Case) -> bool:
    """The right side is a new name."""
    return (
        is_name(case.right)
        and not case.scope.lexicon.is_index(case.right.name)
        and not case.view.options(case.right)
        and not atoms(case.right) <= atoms(case.left)
    )


def _why_stated(case: Case) -> str:
    """For a lone equation that fails, and in which no error was found."""
    left, chain = case.left, case.step.chain
    is_moment = left.op in ("expect", "variance") and left.args[0].op == "sym"
    if is_moment and not case.right.holds(*CHANCE, "sum", "integral", "total"):
        return "This states a moment."
    is_claimed = case.scope.assertive or (chain.role == "concludes" and says("derives", chain.formula.lead))
    if is_claimed or _is_calculation(left) or unread_cause(left) or unread_cause(case.right):
        return ""
    return "This equation does not hold for all values, so it is taken as a condition on them."


def _confirmed(case: Case, attempt: Attempt, *readings: str) -> Ruling:
    restated = [
        each
        for each in attempt.used
        if (each.head, each.value) == (case.left, case.right) and not each.derived
        # To solve an equation for a symbol is more than to restate it.
        if not each.origin or each.origin.term == each.value
    ]
    if case.step.is_first and restated and not attempt.lapsed_premise:
        return verdicts.given(case, f"This restates {'that ' * (restated[0].section < 0)}{restated[0].description}.")
    if attempt.frozen_sequences and says("total derivative", case.step.chain.words):
        message = "This holds with the earlier values of the sequence fixed, which a total derivative does not allow."
        return verdicts.unchecked(case, RULE, "unstated-fact", message)
    if is_altered(case, attempt):
        message = "This holds under the earlier formulas, but the words before it may have changed them."
        return verdicts.unchecked(case, RULE, "unstated-fact", message)
    if condition := missing_condition(case, attempt):
        return verdicts.conditional(case, RULE, attempt, condition)
    ruling = verdicts.confirmed(case, RULE, attempt, proves, "The two sides are equal.", *readings)
    verdict = ruling.claim.verdict
    doubt = verdict.confirmed and _special_values(case, attempt, is_proved=verdict is Verdict.PROVED)
    return verdicts.unchecked(case, RULE, "special-values", doubt) if doubt else ruling


def _special_values(case: Case, attempt: Attempt, *, is_proved: bool) -> str:
    """Where a step that held is false after all, if it is."""
    instance = attempt.instance
    assert instance
    if not is_proved and strained(instance.left, instance.right, instance.setting).fails:
        return "This holds at ordinary points, but not at a larger size, at its own constants or to every digit."
    if not is_proved and (message := omitted_values(case, instance)):
        return message
    # A proof takes series, limits and integrals to converge, which they often stop doing at the end of a range.
    if (not is_proved or attempt.may_diverge) and (message := failing_end(case, instance)):
        return message
    if fails_for_whole_exponents(case, attempt):
        return "This holds for a positive base, but a whole exponent allows a negative one."
    if not covers_stated_range(case, attempt):
        return "This holds where both sides converge, but not on the whole range that the note states."
    return ""


def is_definable(head: Term) -> bool:
    """A symbol, or a function or density of symbols."""
    return head.op in ("sym", "density") or (
        head.op == "call" and all((arg.args[0] if arg.op == "pow" else arg).op == "sym" for arg in head.args)
    )


def _is_calculation(term: Term) -> bool:
    return term.holds("diff", "integral", "total", "limit", "expect", "variance", "covariance", "sum", "prod")


def _why_given(case: Case, outcome: Outcome) -> str:
    step, chain = case.step, case.step.chain
    if case.scope.assertive:
        return ""
    if step.is_first and (chain.role == "supposes" or step.relation.name != "="):
        return "This is a hypothesis." if step.relation.name == "=" else "This is a definition."
    if step.is_first and chain.role == "defines" and (is_definable(case.left) or not _is_calculation(case.left)):
        return "This is a definition."
    has_unknown = all(atoms(each.left) or atoms(each.right) for each in outcome.offered) and not case.left.holds(
        "limit"
    )
    is_equation = ZERO in (case.left, case.right) or (
        step.is_first and None is not (rational(case.right) or rational(case.left))
    )
    return "This is an equation to solve." if is_equation and has_unknown else ""


def _is_derived(case: Case) -> bool:
    """A name may be given another value on purpose, so a clash is an error only where the note claims to derive it."""
    step, options = case.step, case.view.options(case.left)
    if not options:
        return False
    has_premise = any(
        chain.role in ("supposes", "defines") for chain in step.chain.neighbours if chain is not step.chain
    )
    previous = step.chain.formula.sentence.previous
    is_special_case = previous is not None and any(
        each.special and each.origin and each.origin.formula.sentence is previous
        for forms in case.scope.definitions.values()
        for each in forms
    )
    is_calculation = (
        options[0].section >= 0
        and options[0].value.holds("diff", "expect", "integral", "total", "variance")
        and options[0].section >= case.scope.section - 1
    )
    is_local = options[0].section == case.scope.section
    return (
        is_calculation
        or bool(step.relation.cites)
        or (is_local and (has_premise or is_special_case or step.following is not None))
        or says("derives", step.chain.words)
    )


def _applies_a_rule(case: Case) -> bool:
    """A probability in terms of others, by a rule that the sentence names, is a claim and no model."""
    return (
        case.left.op == "density"
        and says("names a rule", case.step.chain.words)
        and all(part.op in ("density", "mul", "div", "tuple", "sym") for part in case.right.walk())
        and case.left.free == case.right.free
    )


def _is_another_example(case: Case, ruling: Ruling) -> bool:
    """The repair would only make this a copy of an earlier statement, as with f(x) = x² and then f(x) = x³."""
    fix, following = ruling.fix, case.step.following
    options = [each for each in case.view.options(case.left) if each.head.op != "sym" or not each.under_chance]
    if fix and not fix.term.free and fix.term.holds("call"):
        return True
    if fix is None or not any(each.value == fix.term or not atoms(each.value) for each in options):
        return False
    return not (following and fix.term.free and Case(following, case.scope, case.document).holds_for(fix.term))
