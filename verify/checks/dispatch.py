"""Sends each step to the rule that knows its kind of claim."""

from verify.checks import verdicts
from verify.checks.case import Case
from verify.checks.doubts import beyond_us, is_excused
from verify.checks.rules import (
    approximation,
    definition,
    equality,
    inequality,
    limit,
    limit_law,
    optimum,
    proportion,
    update,
)
from verify.checks.verdicts import Ruling
from verify.meaning.facts import EQUALS
from verify.results import Verdict


def decide(case: Case) -> Ruling:
    return reviewed(case, _by_relation(case))


def reviewed(case: Case, ruling: Ruling) -> Ruling:
    """Withdraws a verdict that is in doubt, whichever rule gave it."""
    if ruling.claim.verdict not in (Verdict.GIVEN, Verdict.UNCHECKED) and (cause := beyond_us(case)):
        return verdicts.unchecked(case, ruling.claim.rule, "evaluation", f"This cannot be evaluated: {cause}.")
    if ruling.claim.verdict is Verdict.REFUTED and is_excused(case):
        return verdicts.unchecked(
            case, ruling.claim.rule, "unstated-fact", "This fails as it is written, but its sentence may excuse that."
        )
    is_finding = ruling.claim.verdict in (Verdict.REFUTED, Verdict.SLIP, Verdict.CONDITIONAL)
    if is_finding and case.has_overlooked_a_success():
        return verdicts.unchecked(
            case, ruling.claim.rule, "unstated-fact", "This fails under some definitions, but may hold under others."
        )
    return ruling


def _by_relation(case: Case) -> Ruling:
    relation = case.step.relation.name
    if case.step.chain.is_mistake:
        return definition.check(case)
    if relation in (*EQUALS, "←") and update.applies(case):
        return update.check(case)
    if relation == "→" or (
        relation == "≈"
        and (limit.approach_of(case.step) or (case.step.chain.role == "supposes" and case.step.is_first))
    ):
        return approximation.check(case) if limit.is_expansion(case) else limit.check(case)
    if relation == "≈" or (relation in EQUALS and approximation.has_order(case.right) and case.right.op != "order"):
        return approximation.check(case)
    if relation == "∝" or (relation in EQUALS and any(map(proportion.has_constant, (case.left, case.right)))):
        return proportion.check(case)
    if relation in ("<", "<=", ">", ">="):
        return inequality.check(case)
    if relation == "~" and case.left.op == case.right.op == "law":
        return equality.check(case)
    if relation not in EQUALS:
        return definition.check(case)
    if law := limit_law.statement(case):
        return limit_law.check(case, *law)
    ruling = optimum.check(case) if optimum.applies(case) else equality.check(case)
    return (ruling.claim.verdict is Verdict.UNCHECKED and proportion.with_lettered_constant(case)) or ruling
