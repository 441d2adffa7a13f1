"""An expansion is checked by how fast its error shrinks, and a rounded number by its digits.

With `O(h^3)` the error must shrink at least as fast as `h^3`. With `\\approx` it must shrink faster than the smallest
term that was kept, as one symbol becomes small or large. If the sentence says which, only that one is tried.

Wrong: `e^h = 1 + h + h^2 + O(h^3)`

Right: `e^h = 1 + h + \\frac{1}{2} h^2 + O(h^3)`
"""

from dataclasses import replace
from functools import partial

from verify.checks import failure, verdicts
from verify.checks.case import Case, Question, Test, atoms, proves
from verify.checks.edits import Evidence
from verify.checks.evaluation.asymptotics import Approach, shrinks
from verify.checks.evaluation.compare import Comparison
from verify.checks.evaluation.evaluator import Budget
from verify.checks.repair import find_fix
from verify.checks.rounding import rounded
from verify.checks.rules import equality
from verify.checks.sites import Change
from verify.checks.verdicts import Ruling
from verify.meaning.cues import says
from verify.meaning.instance import Instance
from verify.terms import INFINITY, ZERO, Term, add, minus, node

RULE = "approximation"


def has_order(term: Term) -> bool:
    return any(part.op == "order" for part in term.walk())


def _split(term: Term) -> tuple[Term, list[Term]]:
    """The term without its O(...), and those."""
    terms = term.args if term.op == "add" else (term,)
    return add(*(each for each in terms if each.op != "order")), [each for each in terms if each.op == "order"]


def _stated_limit(case: Case) -> Approach:
    """What the step's sentence says is small, large or near something."""
    found: Approach = []
    chains = [each for each in case.step.chain.neighbours if each is not case.step.chain and each.first]
    for chain, following in zip(chains, [*chains[1:], None], strict=False):
        symbol, formula = chain.expressions[0].term if chain.expressions[0] else ZERO, chain.formula
        if symbol.op != "sym" or symbol.args:
            continue
        if not chain.steps and (says("small", formula.lead) or says("is small", formula.tail)):
            found.append((symbol, ZERO))
        elif not chain.steps and following and following.first and says("is near", formula.tail):
            found += [(symbol, following.first.term)] * (not following.first.term.free)
        for step in (each for each in chain.steps[:1] if each.is_complete):
            sign = formula.span.text[step.relation.start : step.relation.end]
            if sign in (r"\gg", "≫") or (step.relation.name == "→" and step.right.term == INFINITY):
                found.append((symbol, None))
            elif step.relation.name in ("→", "≈") and not step.right.term.free:
                found.append((symbol, step.right.term))
    return found[:1]


def _test(strictly: bool, stated: Approach) -> Test:
    def test(instance: Instance, budget: Budget) -> Comparison:
        return shrinks(instance.left, instance.right.args, instance.setting, budget, strictly=strictly, stated=stated)

    return test


def _question(case: Case, stated: Approach, right: Term) -> Question:
    (left, _), (right, orders) = _split(case.left), _split(right)
    yardsticks = [orders[0].args[0]] if orders else right.args if right.op == "add" else [right]
    return Question(
        minus(left, right),
        node("tuple", *yardsticks),
        _test(not orders or orders[0].name == "small", stated),
        related=False,
    )


def check(case: Case) -> Ruling:
    exact = case.search(case.question())
    if exact.success:
        return verdicts.confirmed(case, RULE, exact.success, proves, "The two sides are equal.")
    if ruling := rounded(case, exact, RULE):
        return ruling
    rest, orders = _split(case.right)
    if has_order(rest) or len(orders) > 1 or (has_order(case.left) and not orders) or (rest == ZERO and not orders):
        return failure.undecided(case, RULE, exact)
    if not orders and (
        case.left.holds("density", "total", "expect", "opaque")
        or (
            atoms(case.left).isdisjoint(atoms(case.right))
            and case.left.op != "sym"
            and case.right.free
            and not case.view.options(case.left)
        )
    ):
        return _unexplained(case)
    is_large = says("large", case.step.chain.formula.sentence.text) and not any(
        map(case.scope.lexicon.is_index, case.left.free | case.right.free)
    )
    if is_large and not orders:
        return _unexplained(case)
    ask = partial(_question, case, _stated_limit(case))
    outcome = case.search(ask(case.right), 4)
    if outcome.success:
        return verdicts.confirmed(
            case, RULE, outcome.success, lambda _: False, "The error shrinks as fast as this claims."
        )
    if (
        case.step.is_first
        and equality.is_definable(case.left)
        and not case.view.options(case.left)
        and case.left.op == "sym"
    ):
        return verdicts.given(case, "This is an approximate value.")

    def is_repair(change: Change) -> bool:
        return _split(change.term)[0] not in (rest, case.left) and (
            bool(orders) or "factor" not in change.description or rest.op == "add"
        )

    for attempt in [
        each for each in outcome.closest if not each.mismatch and rest != ZERO and (orders or len(each.gap) < 3)
    ][:1]:
        fix = find_fix(
            case,
            attempt,
            case.step.right,
            ask,
            [Evidence.STRONG, Evidence.FAIR][: 1 + bool(orders)],
            everywhere=True,
            accept=is_repair,
        )
        if fix:
            return verdicts.refuted(
                case,
                RULE,
                attempt,
                "The error does not shrink as fast as this claims.",
                replace(fix, has_rival=not orders),
            )
    return failure.undecided(case, RULE, outcome) if orders else _unexplained(case)


def _unexplained(case: Case) -> Ruling:
    return verdicts.unchecked(
        case,
        RULE,
        "approximation",
        "This is not an expansion in any one symbol; stating the error with O(...) would decide it.",
    )
