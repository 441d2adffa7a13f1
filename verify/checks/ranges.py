"""Whether a step has a value on the whole range for which the note states it."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.checks.case import Attempt, Case, Question, Test, equal
from verify.checks.evaluation.compare import NO_POINT, Comparison, compare_widely
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.inequalities import apart
from verify.checks.evaluation.strain import at_one_point
from verify.checks.evaluation.survey import survey
from verify.meaning.branches import branch_of
from verify.meaning.cues import says
from verify.meaning.declarations import FLIPPED, is_bound, subjects
from verify.meaning.instance import Instance, Variation
from verify.meaning.narrative import Sentence
from verify.meaning.operators import UNSTATED
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain, Step
from verify.meaning.traits import roles_in
from verify.syntax.letters import latex_of, unbold
from verify.terms import ONE, ZERO, Term, node, num, rational, substitute, sym

_NEAR = 5
"""For how many sentences an excluded point is remembered."""


def covers_stated_range(case: Case, attempt: Attempt) -> bool:
    """A step that holds only where it converges must not be stated for values at which it does not."""
    if not attempt.may_diverge:
        return True
    names = attempt.left.free | attempt.right.free
    chains = _conditions(case, names)
    steps = [step for chain in chains for step in chain.steps if step.is_complete]
    bounds = tuple(bound for step in steps for bound in _bounds(step) if bound.free <= names)

    def replayed(test: Test) -> Attempt | None:
        return case.replay(attempt.plan, Question(case.left, case.right, test, Variation(constraints=bounds)))

    if attempt.instance and not all(
        _holds_at(attempt.instance, *each) for each in _outskirts(attempt.instance, bounds)
    ):
        return False
    if not attempt.is_endless:
        return True
    if any(ZERO not in bound.args for bound in bounds):
        result = replayed(equal) if attempt.comparison.confined else attempt
        return result is not None and result.comparison.holds
    # Signs are respected from the start, so with no other condition, nothing should need confining.
    universal = {symbol.name for chain in chains for symbol in _for_every(chain)}
    if universal and all(_bounds(step) for step in steps if step.relation.name != "~"):
        result = replayed(lambda each, budget: compare_widely(each.left, each.right, each.setting, budget))
        return result is None or universal.isdisjoint(result.comparison.confined)
    return True


def _outskirts(instance: Instance, bounds: tuple[Term, ...]) -> Iterator[tuple[str, Term]]:
    """Values well inside a stated range, but as far out as sampling would shy away from."""
    for name in sorted(_plain_symbols(instance)):
        has = partial(instance.setting.has, name)
        own = [each for each in bounds if name in each.free]
        ends = {
            (each.name if each.args[0].op == "sym" else FLIPPED.get(each.name, "="))[0]: end
            for each in own
            if {side.op for side in each.args} >= {"sym"} and len(each.free) == 1
            for side in each.args
            if (end := rational(side)) is not None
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
    for chain in _conditions(case, names):
        is_own = chain in branch_of(case.step.chain) or not says("case", chain.words)
        for bound in (bound for step in chain.steps if is_own and step.is_complete for bound in _closed(step)):
            symbol, end = sorted(bound.args, key=lambda side: side.op != "sym")
            ends += [(symbol.name, end)] * (symbol.name in names and rational(end) is not None)
    for name, end in dict.fromkeys(ends):
        if not setting.has(name, Trait.RANDOM) and test(_at(instance, name, end), Budget(12_000)).fails:
            return f"This holds inside the range that the note states, but not at {latex_of(name)} = {rational(end)}."
    return ""


def _closed(step: Step) -> list[Term]:
    """The bounds that a value may reach."""
    brackets = step.right.latex.replace(r"\left", "")
    is_reached = {">=": brackets.startswith("["), "<=": brackets.endswith("]")}
    return [
        each
        for each in _bounds(step)
        if each.name in is_reached and (step.relation.name != "∈" or is_reached[each.name])
    ]


def touching_point(case: Case, attempt: Attempt) -> str:
    """Says so if the sides of a strict inequality meet at a point that the note does not exclude."""
    sentences = [case.step.chain.formula.sentence]
    while len(sentences) < _NEAR and (previous := sentences[-1].previous) and previous.section == case.scope.section:
        sentences.append(previous)
    names = attempt.left.free | attempt.right.free
    # Words such as "nonzero" count unless their sentence is about other symbols only.
    words = " ".join(each.text for each in sentences if _may_be_about(each, names | case.left.free | case.right.free))
    if says("excludes a point", words):
        return ""
    chains = [chain for each in sentences for chain in each.leading_chains if chain is not case.step.chain]
    stated = [each for chain in chains for step in chain.steps if step.is_complete for each in _exclusions(step)]
    variation = Variation(constraints=tuple(each for each in stated if each.free and each.free <= names))

    def test(instance: Instance, _: Budget) -> Comparison:
        return apart(instance.left, instance.right, instance.setting, except_at_zero=says("excludes zero", words))

    result = case.replay(attempt.plan, Question(case.left, case.right, test, variation))
    is_met = result is not None and result.comparison.fails
    return "The two sides seem to meet at one point, where a strict inequality fails." if is_met else ""


def _may_be_about(sentence: Sentence, names: frozenset[str]) -> bool:
    mentioned = {unbold(name) for chain in sentence.chains for name in chain.mentioned}
    return not mentioned or not mentioned.isdisjoint(map(unbold, names))


def _exclusions(step: Step) -> list[Term]:
    """An interval is taken to be open."""
    if step.relation.name in ("<", ">", "!="):
        return [node("rel", step.left.term, step.right.term, name=step.relation.name)]
    return [node("rel", *each.args, name=each.name[0]) for each in _bounds(step) if step.relation.name == "∈"]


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


def _conditions(case: Case, names: frozenset[str]) -> list[Chain]:
    """What the step's sentence and the one before it say of these symbols."""
    sentence = case.step.chain.formula.sentence
    return [
        chain
        for each in filter(None, (sentence.previous, sentence))
        for chain in each.leading_chains
        if chain is not case.step.chain and chain.role != "concludes" and names & chain.mentioned
    ]


def wider_than_convention(case: Case, attempt: Attempt) -> str:
    """The condition, if a convention makes a symbol positive though it is normal, or said to be any real number."""
    names = [
        symbol.name
        for chain in case.step.chain.neighbours
        if chain is not case.step.chain and (says("a real", chain.formula.lead[-30:]) or _is_real(chain))
        for symbol in _for_every(chain)
    ]
    names += [name for name, moments in case.scope.moments.items() if moments.get("law", ZERO).name == "normal"]
    conventions = attempt.instance.conventions if attempt.instance else frozenset()
    wider = [name for name in names if (name, Trait.POSITIVE) in conventions and name not in "στ"]
    return f"{latex_of(wider[0])} is positive" if wider else ""


def _is_real(chain: Chain) -> bool:
    return any(step.is_complete and step.right.term == sym("ℝ") for step in chain.steps)


def _for_every(chain: Chain) -> list[Term]:
    return subjects(chain.first.term) if chain.first and says("for every", chain.formula.lead) else []


def _bounds(step: Step) -> list[Term]:
    left, right = step.left.term, step.right.term
    if step.relation.name in (*FLIPPED, "=") and is_bound(step) and "tuple" not in (left.op, right.op):
        return [node("rel", left, right, name=step.relation.name)]
    if step.relation.name == "∈" and left.op == "sym" and right.op in ("tuple", "interval") and len(right.args) == 2:
        ends = zip(right.args, (">=", "<="), strict=True)
        return [node("rel", left, end, name=name) for end, name in ends if rational(end) is not None]
    return []
