"""Sends each step to the rule that knows its kind of claim."""

import re

from verify.checks import verdicts
from verify.checks.case import Case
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
from verify.meaning.cues import says
from verify.meaning.facts import EQUALS
from verify.results import Verdict
from verify.syntax.letters import unbold
from verify.terms import num


def decide(case: Case) -> Ruling:
    ruling = _by_relation(case)
    if ruling.claim.verdict not in (Verdict.GIVEN, Verdict.UNCHECKED) and (cause := _beyond_us(case)):
        return verdicts.unchecked(case, ruling.claim.rule, "evaluation", f"This cannot be evaluated: {cause}.")
    if ruling.claim.verdict is Verdict.REFUTED and _is_excused(case):
        return verdicts.unchecked(
            case, ruling.claim.rule, "unstated-fact", "This fails as it is written, but its sentence may excuse that."
        )
    return ruling


def _beyond_us(case: Case) -> str:
    """What the words say of the step's symbols, if we have no model of it."""
    if names := sorted(case.scope.complex.intersection(map(unbold, case.left.free | case.right.free))):
        return f"{names[0]} is complex"
    has_norm = case.scope.has_other_norm and (case.left.holds("norm") or case.right.holds("norm"))
    if has_norm and not re.search(r"(\||Vert)\s*(\^\{?\d\}?)?_", case.step.left.latex + case.step.right.latex):
        return "the norm is not the Euclidean one"
    return ""


def _is_excused(case: Case) -> bool:
    formula = case.step.chain.formula
    if says("excuses", f"{formula.before[-80:]} {formula.tail[:40]}") or says("option", formula.lead):
        return True
    if not case.right.free and not case.step.following:
        is_percentage = "%" in case.step.right.latex and num(100) in case.left.walk()
        # Nobody takes 0 for 1: such an equation is the end of a contradiction.
        is_absurd = case.step.is_first and case.left.op == case.right.op == "num"
        is_shape = case.right.op == "mul" and says("shapes", formula.lead)
        return is_percentage or is_absurd or is_shape or says("unit", formula.tail)
    return case.scope.lexicon.sums_silently and any(part.op == "sym" and part.args for part in case.right.walk())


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
        return limit.check(case)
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
    return optimum.check(case) if optimum.applies(case) else equality.check(case)
