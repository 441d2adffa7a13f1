"""Whether a step has a value on the whole range for which the note states it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.checks.case import Attempt, Case, Question, Test, equal
from verify.checks.evaluation.compare import NO_POINT, compare_widely
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.strain import at_one_point
from verify.checks.evaluation.survey import survey
from verify.checks.stated import bounds_in, closed_bounds, conditions_on, for_every
from verify.meaning.branches import branch_of
from verify.meaning.cues import says
from verify.meaning.instance import Instance, Variation
from verify.meaning.operators import UNSTATED
from verify.meaning.setting import Trait
from verify.meaning.traits import roles_in
from verify.syntax.letters import latex_of, unbold
from verify.terms import ONE, ZERO, Term, num, rational, substitute


def covers_stated_range(case: Case, attempt: Attempt) -> bool:
    """A step that holds only where it converges must not be stated for values at which it does not."""
    if not attempt.may_diverge:
        return True
    names = attempt.left.free | attempt.right.free
    chains = conditions_on(case, names)
    steps = [step for chain in chains for step in chain.steps if step.is_complete]
    bounds = tuple(bound for step in steps for bound in bounds_in(step) if bound.free <= names)

    def replayed(test: Test) -> Attempt | None:
        return case.replay(attempt.plan, Question(case.left, case.right, test, Variation(constraints=bounds)))

    instance = attempt.instance
    if instance and not all(_holds_at(instance, *each) for each in _outskirts(instance, bounds)):
        return False
    if not attempt.is_endless:
        return True
    if any(ZERO not in bound.args for bound in bounds):
        result = replayed(equal) if attempt.comparison.confined else attempt
        return result is not None and result.comparison.holds
    # Signs are respected from the start, so with no other condition, nothing should need confining.
    universal = {symbol.name for chain in chains for symbol in for_every(chain)}
    if universal and all(bounds_in(step) for step in steps if step.relation.name != "~"):
        result = replayed(lambda each, budget: compare_widely(each.left, each.right, each.setting, budget))
        return result is None or universal.isdisjoint(result.comparison.confined)
    return True


def _outskirts(instance: Instance, bounds: tuple[Term, ...]) -> Iterator[tuple[str, Term]]:
    """Values well inside a stated range, but as far out as sampling would shy away from."""
    for name in sorted(_plain_symbols(instance)):
        has = partial(instance.setting.has, name)
        own = [each for each in bounds if name in each.free]
        ends = {
            each.name[0]: end for each in own if each.args[0].op == "sym" if (end := rational(each.args[1])) is not None
        }
        if not ends or len(ends) < len(own) or "=" in ends or has(Trait.SIZE, Trait.COUNT, Trait.INDEX, Trait.RANDOM):
            continue
        low = ends.get(">", 0 if has(Trait.POSITIVE, Trait.NONNEGATIVE, Trait.UNIT) else None)
        high = ends.get("<", 1 if has(Trait.UNIT) else 0 if has(Trait.NEGATIVE) else None)
        if low is not None and high is not None:
            yield from ((name, num(Fraction(low) + (high - low) * Fraction(share, 8))) for share in (1, 7))
        else:
            yield name, num(ends[">"] + 3 if high is None else high - 3)


def _holds_at(instance: Instance, name: str, value: Term) -> bool:
    there = _at(instance, name, value)
    result = at_one_point(there.left, there.right, there.setting)
    return not (result.fails or result.reason == NO_POINT)


def _plain_symbols(instance: Instance) -> frozenset[str]:
    sides = instance.left, instance.right
    roles = roles_in(sides)
    names = (instance.left.free | instance.right.free) & (roles.bare - roles.family - roles.subscript)
    return names.difference(*[survey(side).sizes for side in sides])


def _at(instance: Instance, name: str, value: Term) -> Instance:
    terms = instance.left, instance.right, *instance.setting.constraints
    left, right, *rest = (substitute(term, {name: value}) for term in terms)
    return replace(instance, left=left, right=right, setting=replace(instance.setting, constraints=tuple(rest)))


def failing_end(case: Case, instance: Instance, test: Test = equal) -> str:
    """Names an end of a stated range at which the step is false. No sample ever lands on one."""
    setting, names = instance.setting, _plain_symbols(instance)
    ends = [(name, ZERO) for name in sorted(names) if setting.has(name, Trait.NONNEGATIVE, Trait.COUNT)]
    for chain in conditions_on(case, names):
        is_own = chain in branch_of(case.step.chain) or not says("case", chain.words)
        for bound in (bound for step in chain.steps if is_own and step.is_complete for bound in closed_bounds(step)):
            symbol, end = bound.args
            ends += [(symbol.name, end)] * (symbol.name in names and rational(end) is not None)
    for name, end in dict.fromkeys(ends):
        if not setting.has(name, Trait.RANDOM) and test(_at(instance, name, end), Budget(12_000)).fails:
            return f"This holds inside the range that the note states, but not at {latex_of(name)} = {rational(end)}."
    return ""


def fails_for_whole_exponents(case: Case, attempt: Attempt) -> bool:
    """A base was kept positive to give its power a value, which it has anyway if the exponent counts."""
    if not (attempt.comparison.confined and attempt.instance):
        return False
    powers = [part for side in (attempt.left, attempt.right) for part in side.walk() if part.op == "pow"]
    names = {name for each in powers for name in each.args[1].free if case.scope.lexicon.is_index(name)}
    counts = tuple((name, Trait.COUNT) for name in sorted(names) if not attempt.instance.setting.traits.get(name))
    found = counts and case.replay(attempt.plan, Question(case.left, case.right, variation=Variation(counts)))
    return bool(found and found.comparison.fails)


def omitted_values(case: Case, instance: Instance) -> str:
    """Evaluation takes a sum of probabilities to run over all values. Names a variable that has more."""
    for name, summed in (each for side in (instance.left, instance.right) for each in survey(side).variables):
        # A sum that states no limits does run over all values.
        if not summed or summed[1].name.startswith(UNSTATED):
            continue
        first, last = case.scope.extremes.get(unbold(name)) or case.scope.extremes.get(name.upper(), summed)
        first = ZERO if instance.setting.has(name, Trait.NONNEGATIVE, Trait.COUNT, Trait.BINARY) else first
        if first not in (summed[0], ONE) or last != summed[1]:
            return f"This holds if the sum runs over all values of {latex_of(name)}, but the note gives it others."
    return ""
