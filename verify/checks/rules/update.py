"""An update must move its parameter by a positive multiple of the right gradient, in the right direction.

The objective is the one whose gradient the rule names, or else one that the note has defined; a rule with a free
sample index is held against one sample's term. The direction comes from the curvature of the objective and from
words such as "minimise". A step size is positive.

Wrong: to minimise `J(w) = (y - wx)^2`, `w := w - \\alpha (y - wx) x`

Right: to minimise `J(w) = (y - wx)^2`, `w := w + \\alpha (y - wx) x`
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from verify.checks import failure, verdicts
from verify.checks.case import MOST_STEPS, Attempt, Case, Outcome, Question, Test
from verify.checks.curvature import is_hill
from verify.checks.edits import Evidence
from verify.checks.evaluation.compare import Comparison, data_of, difference, multiple
from verify.checks.evaluation.evaluator import Budget
from verify.checks.proof import prove_positive_multiple
from verify.checks.repair import find_fix
from verify.checks.verdicts import Ruling
from verify.meaning.cues import last_of, says
from verify.meaning.instance import Instance, Variation
from verify.meaning.setting import Trait
from verify.results import Place
from verify.syntax.letters import unbold
from verify.terms import Term, add, minus, mul, neg, node, substitute

RULE = "update"


@dataclass(frozen=True)
class UpdateRule:
    """An update as the note writes it, typed and with its definitions unfolded, for running on data."""

    place: Place
    latex: str
    target: Term
    value: Term
    objective: Term | None
    maximise: bool
    rate: str | None


@dataclass(frozen=True)
class Aim:
    objective: Term
    maximise: bool
    is_certain: bool


def applies(case: Case) -> bool:
    left, right = case.left, case.right
    if left.op != "sym" or not case.step.is_first:
        return False
    terms = right.args if right.op == "add" else ()
    is_recursive = any(
        each.op == "sym" and each.name == left.name and len(each.args) == len(left.args) for each in terms
    )
    is_assignment = case.step.relation.name == "←" and left in right.walk() and not right.holds("optimum")
    return is_assignment or (is_recursive and (left in terms or _time_slot(case) is not None))


def _time_slot(case: Case) -> tuple[int, Term] | None:
    """Where θ_{t+1} = θ_t + ... keeps its time, and the earlier time."""
    for each in case.right.args if case.right.op == "add" else ():
        if each.op == "sym" and each.name == case.left.name and len(each.args) == len(case.left.args):
            differing = [at for at, (old, new) in enumerate(zip(each.args, case.left.args, strict=True)) if old != new]
            if len(differing) == 1 and "add" in (each.args[differing[0]].op, case.left.args[differing[0]].op):
                return differing[0], each.args[differing[0]]
    return None


def timeless(case: Case, term: Term) -> Term:
    slot = _time_slot(case)
    term = term.map(lambda arg: timeless(case, arg))
    if slot and term.op == "sym" and term.name == case.left.name and len(term.args) > slot[0]:
        is_timed = term.args[slot[0]] in (slot[1], case.left.args[slot[0]])
        return term.with_args(term.args[: slot[0]] + term.args[slot[0] + 1 :]) if is_timed else term
    return term


def _move(case: Case, right: Term) -> Term:
    target, value = timeless(case, case.left), timeless(case, right)
    return (
        add(*(each for each in value.args if each != target))
        if value.op == "add" and target in value.args
        else minus(value, target)
    )


def rates(case: Case) -> list[str]:
    """The plain symbols that multiply a whole term of the move."""

    def factors(term: Term) -> Iterator[str]:
        if term.op in ("add", "neg", "mul", "div"):
            for arg in term.args[: 1 if term.op == "div" else None]:
                yield from factors(arg) if arg.op != "add" or term.op != "mul" else ()
        elif (
            term.op == "sym"
            and unbold(term.name) == term.name
            and term.name != case.left.name
            and (not term.args or term.name in "αηγε")
        ):
            yield term.name

    names = list(dict.fromkeys(factors(_move(case, case.right))))
    return sorted(names, key=lambda name: name[0] not in "αηγεμλρ")[:1]


def _objectives(case: Case) -> Iterator[tuple[Term, bool | None]]:
    """Each with the direction that the words at its definition give, if any."""
    target = timeless(case, case.left)
    named = [part.args[0] for part in case.right.walk() if part.op in ("diff", "gradient")]
    if len(named) == 1:
        body = named[0]
        body = (
            body.with_args([target.with_args(())])
            if body.op == "call" and len(body.args) == 1
            else timeless(case, body)
        )
        alike = (each for each in reversed(case.scope.objectives) if each.head and each.head.name == body.name)
        yield body, next((each.maximise for each in alike), None)
        return
    indices = [name for name in _move(case, case.right).free - target.free if name in case.scope.lexicon.indices]
    objectives = (each for each in reversed(case.scope.objectives) if each.term.op != "diff")
    for each in islice((each for each in objectives if unbold(target.name) in case.view.reaches(each.term)), 4):
        yield (_one_sample(each.term, indices[0]) if len(indices) == 1 else each.term), each.maximise


def _one_sample(objective: Term, index: str) -> Term:
    if objective.op == "sum":
        return substitute(objective.args[0], {objective.args[1].name: Term("sym", index)})
    return (
        objective.map(lambda arg: _one_sample(arg, index))
        if objective.op in ("add", "neg", "mul", "div")
        else objective
    )


def _words(case: Case) -> str:
    previous = case.step.chain.formula.sentence.previous
    return f"{previous.text if previous else ''} {case.step.chain.words}"


def aims(case: Case) -> Iterator[Aim]:
    target, words = timeless(case, case.left), _words(case)
    is_game = all(says(cue, words) for cue in ("adversary", "minimise", "maximise"))
    for objective, stated in () if is_game else _objectives(case):
        curved = is_hill(case, objective, target)
        spoken = {"": None, "minimise": False, "descent": False}.get(
            last_of(words, "minimise", "maximise", "descent", "ascent"), True
        )
        # "Maximise J by descent" may be a mistake, or mean the descent of something else.
        if last_of(words, "minimise", "maximise") == "maximise" and last_of(words, "descent", "ascent") == "descent":
            spoken = None
        known = [each for each in (curved, stated) if each is not None] or [
            each for each in [spoken] if each is not None
        ]
        if known:
            yield Aim(objective, known[0], len(set(known)) == 1 and not says("adversary", words))


def _test(rate_names: list[str]) -> Test:
    def test(instance: Instance, budget: Budget) -> Comparison:
        left, right, setting = instance.left, instance.right, instance.setting
        result = multiple(
            left, right, setting, (data_of(left, setting) | data_of(right, setting)).difference(rate_names), budget
        )
        return (
            replace(difference(left, right, setting, budget), factor=result.factor)
            if result.holds and result.factor <= 0
            else result
        )

    return test


def _question(case: Case, aim: Aim, right: Term) -> Question:
    slope = node("diff", aim.objective, timeless(case, case.left))
    names = rates(case)
    return Question(
        _move(case, right),
        slope if aim.maximise else neg(slope),
        _test(names),
        Variation(tuple((unbold(name), Trait.POSITIVE) for name in names)),
    )


def _is_implicit(case: Case) -> bool:
    """The move depends on the iterate that it leads to, which `timeless` would hide."""
    return _time_slot(case) is not None and case.left in case.right.walk()


def _misuses_curvature(case: Case, aim: Aim) -> bool:
    """Any constant curvature gives a multiple of the gradient, but Newton's step is one multiple only."""
    words = f"{case.step.chain.formula.sentence.heading} {_words(case)}"
    # With a free step size and no second derivative, the words only compare the step with Newton's.
    is_first_order = sum(part.op in ("diff", "gradient") for part in case.right.walk()) < 2
    is_plain = is_first_order and not case.view.reaches(aim.objective).issuperset(rates(case))
    if is_plain or last_of(words, "Newton", "descent", "ascent") != "Newton":
        return False
    target = timeless(case, case.left)
    slope = node("diff", aim.objective, target)
    undone = mul(node("diff", slope, target), _move(case, case.right))
    wanted = [slope, *(mul(part, slope) for part in case.right.walk() if part.op == "sym" and part.name in rates(case))]
    return not any(case.search(Question(undone, neg(each))).success for each in wanted[:2])


def check(case: Case) -> Ruling:
    failures: list[tuple[Aim, Outcome]] = []
    for aim in aims(case) if _move(case, case.right).free else ():
        outcome = case.search(_question(case, aim, case.right))
        if outcome.success and _is_implicit(case):
            message = "This takes the gradient at the new iterate, so it is no explicit step."
            return verdicts.unchecked(case, RULE, "unstated-fact", message)
        if outcome.success and _misuses_curvature(case, aim):
            message = "This follows the gradient, but does not divide it by the curvature as Newton's method does."
            return verdicts.unchecked(case, RULE, "unstated-fact", message)
        if outcome.success:
            message = (
                f"The step is a positive multiple of the gradient, and goes {'uphill' if aim.maximise else 'downhill'}."
            )
            return verdicts.confirmed(
                case,
                RULE,
                outcome.success,
                lambda each: prove_positive_multiple(each.left, each.right, each.setting),
                message,
            )
        failures.append((aim, outcome))
    backwards = [
        (aim, attempt)
        for aim, outcome in failures
        for attempt in outcome.attempts
        if attempt.comparison.fails and attempt.comparison.factor < 0
    ]
    others = [
        (aim, attempt) for aim, outcome in failures[:2] for attempt in outcome.closest[:1] if not attempt.mismatch
    ]
    # A move with no gradient and no data in it, such as w + Δw, only shares a sign with some objective by chance.
    for aim, attempt in backwards[:1] or others if rates(case) and len(_move(case, case.right).free) > 1 else ():
        if ruling := aim.is_certain and _refuted(case, aim, attempt, is_backwards=bool(backwards)):
            return ruling
    if not failures or case.step.relation.name == "=":
        return verdicts.given(case, "This is an assignment or a recurrence.")
    return failure.undecided(case, RULE, failures[0][1])


def _refuted(case: Case, aim: Aim, attempt: Attempt, *, is_backwards: bool) -> Ruling | None:
    if is_backwards:
        # The finding is certain, so its repair is worth a budget of its own.
        case.budget.steps = MOST_STEPS
    fix = find_fix(
        case, attempt, case.step.right, lambda term: _question(case, aim, term), [Evidence.STRONG], everywhere=True
    )
    if is_backwards:
        message = (
            "This update descends an objective that the note maximises."
            if aim.maximise
            else "This update climbs the loss that it should reduce."
        )
        return verdicts.refuted(case, RULE, attempt, message, fix)
    # A factor on one term only changes a penalty's strength, which authors absorb on purpose.
    if fix and "factor" not in fix.description and not fix.description.split()[-1].isdigit():
        return verdicts.refuted(case, RULE, attempt, "This step is not a multiple of the gradient.", fix)
    return None


def as_written(case: Case, place: Place, latex: str) -> UpdateRule | None:
    if _is_implicit(case):
        return None
    target, value = timeless(case, case.left), timeless(case, case.right)
    candidates = list(aims(case))
    fitting = [
        aim
        for aim in candidates
        if any(each.comparison.factor for each in case.search(_question(case, aim, case.right)).attempts)
    ]
    aim = next(iter(fitting or candidates), None)
    parts = node("tuple", node("rel", target, value, name="="), *([aim.objective] if aim else []))

    whole = node("let", parts, target.with_args(()), target.with_args(()))
    attempt = case.spelled_out(Question(whole, target, lambda *_: Comparison(), related=False))
    if not (attempt and attempt.instance and (aim or rates(case))):
        return None
    relation, *objective = attempt.instance.left.args[0].args
    rate = next(map(unbold, rates(case)), None)
    return UpdateRule(
        place,
        latex,
        relation.args[0],
        relation.args[1],
        objective[0] if objective else None,
        bool(aim and aim.maximise),
        rate,
    )
