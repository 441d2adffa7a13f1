"""A solution or a rearranged equation is checked against the equation, or the objective, that it comes from.

A value is right if it satisfies the last equation that the note set up, or makes the derivative of the note's objective
vanish. The check does not show that there is no other solution, though it looks for one after an arrow, and where
the unknown has more entries than the equation. Numbers that one sentence gives together must satisfy as many equations.

Wrong: `2w - 6 = 0`, so `w = -3`

Right: `2w - 6 = 0`, so `w = 3`
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from verify.checks import verdicts
from verify.checks.case import Attempt, Case, Outcome, Plan, Question, atoms, proves
from verify.checks.conditions import rescue
from verify.checks.conventions import missing_condition
from verify.checks.curvature import is_hill
from verify.checks.edits import Evidence
from verify.checks.repair import Ask, find_fix
from verify.checks.stated import bounds_in, conditions_on
from verify.checks.verdicts import Ruling
from verify.meaning.cues import last_of, says
from verify.meaning.instance import Variation
from verify.meaning.narrative import Sentence
from verify.meaning.setting import Trait
from verify.syntax.letters import unbold, undecorated
from verify.syntax.vocabulary import HAT
from verify.terms import INFINITY, ONE, TWO, ZERO, Term, fn, minus, neg, node, num, substitute

RULE = "solution"
_REACH = 10
"""Within how many formulas a solution follows its equation."""


class Premise(NamedTuple):
    vanishing: Term
    words: str
    is_immediate: bool
    is_near: bool = True
    equals: Term = ZERO
    """What `vanishing` comes to, where that is a symbol and not zero."""
    is_at_hand: bool = False
    """It is the formula just before the solution, or stands in its sentence."""


def check(case: Case) -> Ruling | None:
    chain = case.step.chain
    is_aside = chain.role in ("supposes", "defines") and not (
        says("solves", chain.words) or says("concludes", chain.words[:12]) or chain.words.lstrip().startswith("and")
    )
    is_aside |= says("a starting point", chain.formula.lead)
    if chain.is_announced or is_aside or case.left.op in ("call", "density", "diff", "let", "expect", "variance"):
        return None
    failures: list[tuple[Premise, Outcome, Ask]] = []
    for premise in _premises(case):
        ask = _asker(case, premise)
        if not _is_binding(case, (), premise):
            continue
        values = [case.right.args[0], neg(case.right.args[0])] if case.right.op == "either" else [case.right]
        # A rearrangement needs no definitions, and a stale one could make it hold by accident.
        outcomes = [
            case.search(question, 1 if question.variation.constraints and not premise.vanishing.holds("diff") else 5)
            for question in map(ask, values)
        ]
        if all(outcome.success for outcome in outcomes) and (attempt := outcomes[0].success):
            if not _is_binding(case, attempt.plan, premise) or _is_wrong_way(case, premise) or is_out_of_range(case):
                continue
            if overruling := next((each for each, outcome, _ in failures if _overrules(case, each, outcome)), None):
                if len(overruling.vanishing.free) == 1:
                    break
                message = f"This satisfies {premise.words}, but not {overruling.words}."
                return replace(verdicts.unchecked(case, RULE, "unstated-fact", message), solved=True)
            if _loses_a_root(case, premise) or _is_one_of_many(case, attempt, premise):
                message = f"This satisfies {premise.words}, but so does another value."
                return replace(verdicts.unchecked(case, RULE, "unstated-fact", message), solved=True)
            if condition := missing_condition(case, attempt):
                return replace(verdicts.conditional(case, RULE, attempt, condition), solved=True)
            return replace(
                verdicts.confirmed(case, RULE, attempt, proves, f"This agrees with {premise.words}."), solved=True
            )
        failures.append((premise, outcomes[0], ask))
    is_claimed = says("solves", chain.words) or any(
        says("solves", each.text) for each in [chain.formula.sentence.previous] if each and not each.formulas
    )
    for premise, outcome, ask in failures[:2]:
        is_next = premise.is_immediate and (_unknown(case) is not None or says("derives", chain.words) or is_claimed)
        if not (is_next or (is_claimed and premise.is_near)) or not outcome.closest or outcome.closest[0].mismatch:
            continue
        attempt = next((each for each in outcome.closest if each.comparison.conclusive), outcome.closest[0])
        # One value of a joint solution is right only together with the others.
        if not case.right.free and attempt.left.free and sum(bool(each.steps) for each in chain.neighbours) > 1:
            continue
        is_closed = (
            is_claimed
            and attempt.comparison.conclusive
            and atoms(_plain(case.right)) <= case.view.reaches(premise.vanishing)
        )
        if (
            attempt.instance
            and attempt.instance.left.holds("transpose")
            and (saved := rescue(case, attempt, outcome.question))
            and "symmetric" in saved[1]
        ):
            return verdicts.conditional(case, RULE, *saved)
        fix = find_fix(
            case,
            attempt,
            case.step.right,
            ask,
            list(Evidence)[: 2 + is_closed],
            everywhere=True,
            accept=lambda change: change.term != case.left,
        )
        is_clear = fix and (is_claimed or case.right.free or "minus" in fix.description)
        if is_clear and _is_binding(case, attempt.plan, premise):
            return replace(
                verdicts.refuted(case, RULE, attempt, f"This does not agree with {premise.words}.", fix), solved=True
            )
    return None


def _overrules(case: Case, premise: Premise, outcome: Outcome) -> bool:
    """The equation at hand is not met, whatever an older one says."""
    has_failed = any(each.comparison.conclusive for each in outcome.closest)
    return premise.is_at_hand and has_failed and _plain(case.right).free <= premise.vanishing.free


def is_out_of_range(case: Case) -> bool:
    value, unknown = case.right, _unknown(case)
    if value.free or value.op == "either" or unknown is None or case.left.op != "sym":
        return False
    has = partial(case.scope.has, unknown.name)
    least, greatest = case.scope.extremes.get(unbold(unknown.name), (value, value))
    least = ZERO if any(map(has, (Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT))) else least
    greatest = ONE if has(Trait.UNIT) else greatest
    ends = [fn(name, value, end) for name, end in (("max", least), ("min", greatest)) if end != value]
    steps = [step for chain in conditions_on(case, unknown.free) for step in chain.steps if step.is_complete]
    stated = [each for step in steps for each in bounds_in(step) if each.args[0] == unknown and each.name != "="]
    ends += [fn("max" if each.name[0] == ">" else "min", value, each.args[1]) for each in stated]
    found = [case.replay((), Question(value, end)) for end in ends if not (end.free or INFINITY in end.walk())]
    return any(each and each.comparison.fails for each in found)


def _loses_a_root(case: Case, premise: Premise) -> bool:
    """An arrow, or a word, says that this is the only solution of a small equation."""
    chain, unknown = case.step.chain, _unknown(case)
    is_only = chain.statement.lead == "so" or says("only solution", chain.words)
    is_last = chain is chain.neighbours[-1] and is_only and case.right.op != "either"
    is_small = len(premise.vanishing.free) < 3 and not premise.vanishing.holds("diff", "sum", "call", "transpose")
    if not (is_last and unknown and is_small):
        return False
    rest = node("div", minus(premise.vanishing, premise.equals), minus(unknown, case.right))
    is_other = node("rel", fn("abs", minus(unknown, case.right)), node("div", ONE, num(1000)), name=">")
    constraints = node("rel", rest, ZERO, name="="), is_other
    found = case.replay((), Question(unknown, case.right, variation=Variation(constraints=constraints)))
    return found is not None and found.comparison.fails


def _is_one_of_many(case: Case, attempt: Attempt, premise: Premise) -> bool:
    """The unknown has more entries than the equation, which also holds at a point where this value is not taken."""
    put_in = attempt.instance.left if attempt.instance else ZERO
    if put_in.op != "let" or says("some solution", case.step.chain.words):
        return False
    unknown = put_in.args[1]
    if unknown.name in case.scope.averaged and premise.vanishing.holds("variance"):
        return True
    spare_sides = Counter(unknown.shape or ()) - Counter([*(put_in.shape or ()), "1", "1"])
    if not spare_sides and unknown.free - {unknown.name} <= premise.vanishing.free:
        return False
    found = case.replay((), _under_premise(case, premise, case.right))
    return found is not None and found.comparison.fails


def _is_wrong_way(case: Case, premise: Premise) -> bool:
    """The point is called a maximum of a bowl, or a minimum of a hill."""
    called = last_of(case.step.chain.words, "maximum", "minimum")
    slope = premise.vanishing
    slope = slope.args[0] if slope.op == "add" and slope.args[1:] == (neg(ZERO),) else slope
    if slope.op == "let" and slope.args[0].op == "diff" and slope.args[2].op == "sym":
        slope = node("diff", substitute(slope.args[0].args[0], {slope.args[1].name: slope.args[2]}), slope.args[2])
    if called and slope.op != "diff" and (unknown := _unknown(case)):
        # The equation is the derivative, already worked out, of the objective just before it.
        here = case.step.chain.formula.number
        nearby = [each.term for each in case.scope.objectives[-1:] if here - each.chain.formula.number <= _REACH]
        slope = next((node("diff", each, unknown) for each in nearby if unknown.name in each.free), slope)
    if not called or slope.op != "diff":
        return False
    is_point = case.left.op == "sym" and _unknown(case) is not None
    hill = is_hill(case, *slope.args, at=_plain(case.right)) if is_point else None
    return (is_hill(case, *slope.args) if hill is None else hill) is (called == "minimum")


def _is_binding(case: Case, plan: Plan, premise: Premise) -> bool:
    """An equation that these definitions make true of every value says nothing of this one."""
    plain = case.replay(plan if premise.equals == ZERO else (), Question(premise.vanishing, premise.equals))
    return (
        plain is not None
        and plain.comparison.fails
        and plain.instance is not None
        and not plain.instance.left.holds("opaque")
    )


def _stem(name: str) -> str:
    """θ for an estimate or an optimum of θ."""
    if HAT not in name and "^*" not in name and not name.partition("_")[2].isupper():
        return name
    label = name.replace("^*", "").partition("_")[2]
    return undecorated(name) + (f"_{label}" if label and not (len(label) > 1 and label.isalpha()) else "")


def _plain(term: Term) -> Term:
    term = term.map(_plain)
    return Term("sym", _stem(term.name), term.args, None, term.start, term.end) if term.op == "sym" else term


def _unknown(case: Case) -> Term | None:
    left = case.left.args[0] if case.left.op == "pow" and case.left.args[1] == TWO else case.left
    return _plain(left) if left.op == "sym" and left.name not in case.right.free else None


def _premises(case: Case) -> Iterator[Premise]:
    here, unknown = case.step.chain.formula.number, _unknown(case)
    names = {unknown.name} if unknown else _plain(case.left).free | _plain(case.right).free
    sentence = case.step.chain.formula.sentence
    # Two equations in one sentence are a system, of which either may be the one that is solved.
    older = case.scope.equations[-2].step.chain.formula.sentence if len(case.scope.equations) > 1 else None
    for equation in case.scope.equations[:-3:-1]:
        relation, distance = _plain(equation.relation), here - equation.step.chain.formula.number
        is_about = (
            names <= relation.free if unknown else names <= relation.free | set("ijk") or len(names & relation.free) > 2
        )
        if distance <= _REACH and is_about and equation.relation.args[0] != case.left:
            line = case.document.position(equation.step.chain.formula.span.start).line
            is_current = not sentence.is_past(stated := equation.step.chain.formula.sentence)
            if not is_current and unknown and case.view.options(case.left):
                continue
            yield Premise(
                minus(*relation.args),
                f"the equation on line {line}",
                is_immediate=distance <= 2 and is_current,
                is_near=is_current,
                is_at_hand=unknown is not None and stated is not older and (distance == 1 or stated is sentence),
            )
    if unknown and says("solves", case.step.chain.words):
        yield from _inverted(case, unknown)
    for objective in case.scope.objectives[-1:] if not unknown and says("solves", case.step.chain.words) else ():
        if objective.term.op == "diff" and here - objective.chain.formula.number <= 2 and names <= objective.term.free:
            yield Premise(objective.term, "the derivative just before it, set to zero", False)
    estimates = [
        part
        for side in (case.left, case.right)
        for part in side.walk()
        if part.op == "sym" and _stem(part.name) != part.name
    ]
    variable = unknown or (_plain(estimates[0]) if estimates else None)
    if variable and (estimates or says("solves", case.step.chain.words)):
        recent = case.scope.objectives_since(here - 3 * _REACH)
        for objective in islice((each for each in recent if unbold(variable.name) in case.view.reaches(each.term)), 3):
            line = case.document.position(objective.chain.formula.span.start).line
            slope = objective.term if objective.term.op == "diff" else node("diff", objective.term, variable)
            stated = objective.chain.formula.sentence
            if slope.args[1].name == variable.name and not _adds_a_prior(sentence, stated):
                is_near = bool(estimates) or objective.term.op == "diff" or here - objective.chain.formula.number < 3
                is_near &= not sentence.is_past(stated)
                yield Premise(slope, f"a vanishing derivative of the objective on line {line}", False, is_near)


def _adds_a_prior(solution: Sentence, objective: Sentence) -> bool:
    """The mode of a posterior is not the peak of its likelihood."""
    is_likelihood = says("likelihood", objective.text) and not says("a posterior", objective.text)
    return is_likelihood and says("a posterior", solution.text)


def _inverted(case: Case, unknown: Term) -> Iterator[Premise]:
    """p = f(z) is the equation that z = g(p) solves."""
    formula = case.step.chain.formula
    for symbol in dict.fromkeys(part for part in case.right.walk() if part.op == "sym"):
        for each in case.view.options(symbol)[:1]:
            distance = formula.number - each.origin.formula.number if each.origin else -1
            is_near = 0 <= distance <= 3 and each.origin and not formula.sentence.is_past(each.origin.formula.sentence)
            if is_near and each.head == symbol and unknown in each.value.walk():
                yield Premise(each.value, each.description, True, equals=symbol)


def _asker(case: Case, premise: Premise) -> Ask:
    unknown = _unknown(case)

    def ask(right: Term) -> Question:
        if unknown and all(index.op == "sym" for index in unknown.args) and (case.left.op == "sym" or right.free):
            value = _plain(right) if case.left.op == "sym" else fn("sqrt", _plain(right))
            return Question(node("let", premise.vanishing, unknown, value), premise.equals, generic=True)
        return _under_premise(case, premise, right)

    return ask


def _under_premise(case: Case, premise: Premise, right: Term) -> Question:
    constraint = node("rel", premise.vanishing, premise.equals, name="=")
    return Question(_plain(case.left), _plain(right), variation=Variation(constraints=(constraint,)), generic=True)
