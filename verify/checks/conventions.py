"""Whether a step held only because a symbol was given a narrower meaning than the note gives it."""

from dataclasses import replace

from verify.checks.case import Attempt, Case, Test, equal
from verify.checks.conditions import as_subject
from verify.checks.doubts import is_sure_matrix, norm_labels
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.survey import FORKS
from verify.checks.stated import for_every
from verify.meaning.cues import says
from verify.meaning.instance import Instance, instantiate, takes_capital_for_number
from verify.meaning.kinds import MATRIX, Key, key_of
from verify.meaning.scope import FOREVER, Scope
from verify.meaning.setting import STRUCTURES, Trait
from verify.meaning.shapes import ShapeError
from verify.meaning.steps import Chain
from verify.meaning.summaries import gathered
from verify.syntax.letters import is_capital, latex_of
from verify.terms import TWO, ZERO, Term, fn, minus, rational, sym


def missing_condition(case: Case, attempt: Attempt, test: Test = equal) -> str:
    if not (instance := attempt.instance):
        return ""
    if names := _any_real(case, instance):
        return f"{latex_of(names[0])} is positive"
    if names := _commuted_inverses(case, attempt, instance):
        return f"{as_subject(names[:1])} a scalar"
    if _needs_frobenius(case, instance, test):
        return "the 2-norm of a matrix is the Frobenius norm"
    for name in _unsigned_weights(case, instance, test):
        if not test(_with_any_sign(instance, name), Budget()).holds:
            return f"{latex_of(name)} is nonnegative"
    return ""


def _any_real(case: Case, instance: Instance) -> list[str]:
    """Those that a convention makes positive, though they are normal, or said to be any real number."""
    names = [
        symbol.name
        for chain in case.step.chain.neighbours
        if chain is not case.step.chain and (says("a real", chain.formula.lead[-30:]) or _is_real(chain))
        for symbol in for_every(chain)
    ]
    names += [name for name, moments in case.scope.moments.items() if moments.get("law", ZERO).name == "normal"]
    return [name for name in names if (name, Trait.POSITIVE) in instance.conventions and name not in "στ"]


def _is_real(chain: Chain) -> bool:
    return any(step.is_complete and step.right.term == sym("ℝ") for step in chain.steps)


def _commuted_inverses(case: Case, attempt: Attempt, instance: Instance) -> list[str]:
    """Capitals that are inverted as matrices are, and then stand on a side where no matrix could."""
    scope, sides = case.scope, (instance.left, instance.right)
    keys = _inverted_capitals(instance.left) | _inverted_capitals(instance.right) if scope.lexicon.inverted else ()
    if not keys or any(map(takes_capital_for_number, sides)):
        return []
    return [
        name
        for name, arity in sorted(keys)
        if not (scope.lexicon.is_index(name) or name in scope.constants or (name, arity) in scope.kinds)
        if instance.setting.traits.get(name, frozenset()).issubset(STRUCTURES)
        if not _may_be_a_matrix((name, arity), attempt, scope)
    ]


@gathered
def _inverted_capitals(term: Term) -> tuple[Key, ...]:
    base = term.args[0] if term.op == "pow" and not term.shape and rational(term.args[1]) == -1 else ZERO
    return (key_of(base),) if base.op == "sym" and is_capital(base.name) else ()


def _may_be_a_matrix(key: Key, attempt: Attempt, scope: Scope) -> bool:
    try:
        instantiate(attempt.left, attempt.right, replace(scope, kinds=scope.kinds | {key: MATRIX}))
    except ShapeError:
        return False
    return True


def _needs_frobenius(case: Case, instance: Instance, test: Test) -> bool:
    """The 2-norm of a matrix is by rights the operator norm, so try another norm of its singular values."""
    if not instance.left.holds("norm") and not instance.right.holds("norm"):
        return False
    if case.scope.lexicon.speaks_of_frobenius or norm_labels(case) != {"2"}:
        return False

    def other_norm(term: Term) -> Term:
        array = term.args[0] if term.op == "norm" else ZERO
        if not (array.shape and is_sure_matrix(array, case.scope)):
            return term.map(other_norm)
        gram = Term("mul", "", (Term("transpose", "", (array,), array.shape[::-1]), array), (array.shape[1],) * 2)
        return fn("sqrt", Term("norm", "", (gram, TWO)))

    left, right = other_norm(instance.left), other_norm(instance.right)
    is_changed = left is not instance.left or right is not instance.right
    return is_changed and test(replace(instance, left=left, right=right), Budget()).fails


def _unsigned_weights(case: Case, instance: Instance, test: Test) -> list[str]:
    """Weights that sum to one are sampled as probabilities, which matters to an inequality or an absolute value."""
    scope = case.scope
    weights = [
        name
        for name, traits in instance.setting.traits.items()
        if traits == {Trait.SIMPLEX} and name not in scope.shares and name not in "pqπ"
        if scope.traits.get(name, {}).get(Trait.SIMPLEX) != FOREVER
    ]
    parts = [part for side in (instance.left, instance.right) for part in side.walk()] if weights else []
    has_kink = any(part.name in FORKS or (part.op == "norm" and part.args[1] != TWO) for part in parts)
    return sorted(weights) if has_kink or test is not equal else []


def _with_any_sign(instance: Instance, name: str) -> Instance:
    """With 2w - v for the weights w, where the v are other probabilities."""
    other, setting = name + "~", instance.setting

    def spread(term: Term) -> Term:
        if term.op == "sym" and term.name == name:
            return minus(Term("mul", "", (TWO, term), term.shape), Term("sym", other, term.args, term.shape))
        return term.map(spread)

    traits = {**setting.traits, other: setting.traits[name]}
    setting = replace(setting, traits=traits, ranges={**setting.ranges, other: setting.ranges[name]})
    return replace(instance, left=spread(instance.left), right=spread(instance.right), setting=setting)
