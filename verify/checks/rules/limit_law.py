"""A central limit theorem is checked as it is written: its centring, its scaling and its right-hand side.

The quantity must have the mean and variance of the normal law on the right, and that side must be a distribution
function. The theorem itself is taken as known, for independent summands that are alike, are binomial, or meet a
condition that the note states. Nothing is simulated.

Wrong: `\\lim_{n\\to\\infty} P(Z_n \\le x) = \\int_{-\\infty}^x \\frac{1}{\\sqrt{2}\\pi} e^{-t^2/2} dt`

Right: `\\lim_{n\\to\\infty} P(Z_n \\le x) = \\int_{-\\infty}^x \\frac{1}{\\sqrt{2\\pi}} e^{-t^2/2} dt`
"""

from dataclasses import replace

from verify.checks import verdicts
from verify.checks.case import Attempt, Case, Question
from verify.checks.edits import Evidence
from verify.checks.evaluation.asymptotics import drifts
from verify.checks.repair import find_fix
from verify.checks.verdicts import Ruling
from verify.meaning.library import FUNCTIONS, formula
from verify.meaning.setting import Trait
from verify.terms import INFINITY, ONE, ZERO, Term, div, fn, minus, node, substitute

RULE = "limit-law"


def statement(case: Case) -> tuple[Term, Term] | None:
    """The quantity and the point of lim P(quantity ≤ point)."""
    left = case.left
    if (
        left.op != "limit"
        or left.args[2] != INFINITY
        or left.args[0].op != "expect"
        or left.args[0].args[0].op != "indicator"
    ):
        return None
    event = left.args[0].args[0].args[0]
    is_cdf = event.op == "rel" and event.name in ("<", "<=") and event.args[1].op == "sym"
    return (event.args[0], event.args[1]) if is_cdf and event.args[1].name in case.right.free else None


def check(case: Case, quantity: Term, point: Term) -> Ruling:
    def normal(value: Term) -> Term:
        return substitute(formula(FUNCTIONS["Φ"]), {"x": value})

    standard = Question(normal(point), case.right)
    right_side = case.search(standard)
    mean, variance = node("expect", quantity), node("variance", quantity)
    centred, scaled = case.search(Question(mean, ZERO)), case.search(Question(variance, ONE))
    if not right_side.success:
        general = case.search(Question(normal(div(minus(point, mean), fn("sqrt", variance))), case.right))
        if general.success:
            return _confirmed(case, general.success)
        mass = (
            case.search(Question(ONE, substitute(case.right, {point.name: INFINITY})))
            if case.right.op != "call"
            else None
        )
        failed = mass.closest[0] if mass and not mass.success and mass.closest else None
        if centred.success and scaled.success and right_side.closest and not (failed and failed.comparison.conclusive):
            failed = right_side.closest[0]
        if failed and failed.comparison.conclusive and not failed.right.free - {point.name}:
            fix = find_fix(
                case,
                next(iter(right_side.closest), failed),
                case.step.right,
                lambda term: replace(standard, right=term),
                list(Evidence)[:2],
                everywhere=True,
            )
            is_mass = mass is not None and failed in mass.attempts and failed.comparison.counterexample is not None
            total = failed.comparison.counterexample.right if is_mass and failed.comparison.counterexample else ""
            message = (
                f"The right side has total mass {total}, so it is no distribution function."
                if is_mass
                else "The right side is not the standard normal law."
            )
            return verdicts.refuted(case, RULE, failed, message, fix)
    elif centred.success and scaled.success:
        return _confirmed(case, scaled.success)
    else:
        for outcome, fault in (
            (scaled, "scaled: its variance does not tend to 1"),
            (centred, "centred: its mean does not tend to 0"),
        ):
            for attempt in [] if outcome.success else outcome.closest:
                if (
                    _is_summed(attempt)
                    and attempt.instance
                    and drifts(attempt.instance.left, attempt.instance.right, attempt.instance.setting).fails
                ):
                    return verdicts.refuted(case, RULE, attempt, f"The quantity is wrongly {fault}.")
    return verdicts.unchecked(
        case,
        RULE,
        "unresolved-symbol",
        "The mean and variance of this quantity are not known; stating them would decide it.",
    )


def _is_summed(attempt: Attempt) -> bool:
    """Every random symbol was replaced by its known moments, and is independent of the others."""
    setting = attempt.instance.setting if attempt.instance else None
    random = [name for name in attempt.left.free if setting and setting.has(name, Trait.RANDOM)]
    if attempt.is_complete and attempt.comparison.conclusive and not random:
        return True
    has_sum = any(part.op == "sum" for part in attempt.left.walk())
    return bool(setting and random) and all(
        setting and name in setting.moments and (setting.has(name, Trait.INDEPENDENT) or not has_sum) for name in random
    )


def _confirmed(case: Case, attempt: Attempt) -> Ruling:
    scope = case.scope
    random = [name for name in case.view.reaches(case.left) if name in scope.moments]
    is_binomial = any(law.name == "binomial" for name in random if (law := scope.moments[name].get("law")))
    summands = [name for name in random if name in scope.lexicon.families]
    is_sum = bool(summands) and all(scope.has(name, Trait.INDEPENDENT) for name in summands)
    is_alike = all(scope.has(name, Trait.IDENTICAL) for name in summands)
    if not (is_binomial or (is_sum and (is_alike or scope.states_limit_condition))):
        return verdicts.unchecked(
            case,
            RULE,
            "unstated-fact",
            "The scaling is right, but the note does not state the hypotheses of a limit theorem.",
        )
    theorem = "De Moivre–Laplace" if is_binomial else "Lindeberg–Lévy" if is_alike else "Lyapunov"
    message = "The centring, the scaling and the normal law on the right agree."
    return verdicts.confirmed(case, RULE, attempt, lambda _: False, message, f"the {theorem} theorem")
