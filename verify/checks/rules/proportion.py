"""A step with `\\propto` or `+ const` may drop only what does not depend on the variable of interest.

That variable is the one that the sentence names, as in "as a function of w", or else the one whose density or function
heads the chain. Each `const` may be a different constant, and so may a `+ C` that ends both sides.

Wrong: `p(w) \\propto e^{-(w-1)^2/2} \\propto e^{-w^2/2 - w}`

Right: `p(w) \\propto e^{-(w-1)^2/2} \\propto e^{-w^2/2 + w}`
"""

from verify.checks import failure, verdicts
from verify.checks.case import Case, proves
from verify.checks.evaluation.compare import Comparison, multiple, offset
from verify.checks.evaluation.evaluator import Budget
from verify.checks.proof import prove_constant
from verify.checks.readings import other_reading
from verify.checks.rules.equality import is_definable
from verify.checks.verdicts import Ruling
from verify.meaning.cues import says
from verify.meaning.declarations import subjects
from verify.meaning.instance import Instance
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain
from verify.syntax.letters import unbold
from verify.terms import Term, div, minus, node, sym

RULE = "proportion"
_DATA = frozenset("xytkXYDi")


def has_constant(term: Term) -> bool:
    """`const` is added to the whole expression."""
    return term.op == "constant" or (term.op in ("add", "neg") and any(map(has_constant, term.args)))


def _named_in_words(chain: Chain) -> frozenset[str]:
    """The θ of "as a function of θ", or of "terms that do not depend on θ"."""
    previous = chain.formula.sentence.previous
    earlier = previous.leading_chains if previous and not any(each.steps for each in previous.chains) else []
    return frozenset(
        unbold(symbol.name)
        for each in [*earlier, *chain.neighbours]
        if each.first and not each.steps
        if says("function of", each.formula.lead) or says("is the variable", each.formula.tail)
        for symbol in subjects(each.first.term)
    )


def _of_interest(case: Case) -> frozenset[str]:
    head = case.step.chain.first.term if case.step.chain.first else case.left
    while head.op in ("fn", "neg"):
        head = head.args[0]
    if named := _named_in_words(case.step.chain):
        return named
    if (
        head.op == "density"
        and len(head.args[1].free) == 1
        and set(map(unbold, head.args[0].free)) <= _DATA
        and says("likelihood", case.step.chain.formula.lead)
    ):
        return frozenset(map(unbold, head.args[1].free))
    count = int(head.name.partition("|")[2] or len(head.args)) if head.op == "call" else 0
    items = head.args[0].args if head.op == "density" else head.args[:count]
    values = [item.args[1] if item.op == "rel" else item for item in items]
    return frozenset(
        unbold(part.name)
        for value in values
        for part in [value.args[0] if value.op == "pow" else value]
        if part.op == "sym"
    )


def with_lettered_constant(case: Case) -> Ruling | None:
    """A `+ C` that the note never defines, on both sides of a step, is a `+ const`."""
    letter = sym("C")
    sides = case.left, case.right
    if case.view.options(letter) or not all(side.op == "add" and side.args[-1] == letter for side in sides):
        return None
    if any("C" in arg.free for side in sides for arg in side.args[:-1]) or not _of_interest(case):
        return None
    other = Case(case.step, case.scope, case.document)
    other.left, other.right = (side.with_args([*side.args[:-1], node("constant")]) for side in sides)
    ruling = check(other)
    return ruling if ruling.claim.verdict.confirmed else None


def check(case: Case) -> Ruling:
    is_ratio = case.step.relation.name == "∝"
    stated = _of_interest(case)

    def variables(instance: Instance) -> frozenset[str]:
        free = instance.left.free | instance.right.free
        # Where the note does not say, whatever is left on the right must keep its part.
        return stated & free or frozenset(
            name for name in instance.right.free if not instance.setting.has(name, Trait.SIZE)
        )

    def test(instance: Instance, budget: Budget) -> Comparison:
        if not (names := variables(instance)):
            return Comparison(reason="the variable of interest is unclear")
        if not is_ratio:
            return offset(instance.left, instance.right, names, instance.setting, budget)
        result = multiple(instance.left, instance.right, instance.setting, names, budget)
        return Comparison(reason="the ratio is negative") if result.holds and result.factor < 0 else result

    def is_proved(instance: Instance) -> bool:
        rest = (div if is_ratio else minus)(instance.left, instance.right)
        return prove_constant(rest, variables(instance), instance.setting) or proves(instance)

    outcome = case.search(case.question(test))
    found = (outcome.success,) if outcome.success else other_reading(case, outcome)
    if found:
        what = "ratio" if is_ratio else "difference"
        names = ", ".join(sorted(variables(found[0].instance))) if found[0].instance else ""
        return verdicts.confirmed(
            case, RULE, found[0], is_proved, f"The {what} of the two sides does not depend on {names}."
        )
    head = case.left.args[0] if case.left.op == "fn" else case.left
    if (
        case.step.is_first
        and is_definable(head)
        and not case.scope.assertive
        and not (head.op == "call" and case.view.options(head) and says("derives", case.step.chain.words))
    ):
        return verdicts.given(case, "This is a definition, up to a constant.")
    message = "What was dropped here depends on the variable."
    return failure.judge(case, RULE, outcome, message, strict=not case.scope.assertive) or failure.undecided(
        case, RULE, outcome
    )
