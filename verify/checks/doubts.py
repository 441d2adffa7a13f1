"""Reasons to think that a failure is ours, and not the author's."""

import re
from dataclasses import replace

from verify.checks.case import Attempt, Case, Outcome, Plan, Question
from verify.checks.context import has_moved_on
from verify.checks.evaluation.survey import KINKS
from verify.meaning.cues import says
from verify.meaning.definitions import CHANCE
from verify.meaning.kinds import MATRIX
from verify.meaning.scope import Scope
from verify.syntax.letters import is_capital, unbold
from verify.terms import ONE, Term, fn, minus, node, num, substitute, sym

_NORM_LABEL = re.compile(r"(?:\||Vert)\s*(?:\^\{?\d\}?)?_\{?\s*(\\?\w+)")
_THOUSANDS = re.compile(r"\d\{,\}\d{3}")
_LN_2 = fn("log", num(2))


def holds_as_partial(case: Case, question: Question) -> bool:
    """Whether a defined symbol moves with the variable of a derivative is the author's choice."""
    plan: Plan = ()
    while len(plan) < 4 and (attempt := case.unfolded(plan, question)) and attempt.required:
        if shows_its_variables(attempt.left) and case.tried(attempt, question).comparison.holds:
            return True
        plan += attempt.required[:1]
    return False


def for_distinct_indices(case: Case, attempt: Attempt, question: Question) -> tuple[Attempt, str] | None:
    """An entry of a Jacobian is often given for the entries off the diagonal, which only words may name."""
    if case.left.op != "diff" or case.index_case or case.scope.assertive:
        return None
    indices = [part.args[-1] for part in case.left.args if part.op == "sym" and part.args and part.args[-1].op == "sym"]
    if len(set(indices)) != 2:
        return None
    variation = replace(question.variation, constraints=(node("rel", *indices, name="!="),))
    result = case.holding(attempt.plan, replace(question, variation=variation))
    return (result, rf"${indices[0].name} \ne {indices[1].name}$") if result else None


def for_complements(case: Case, attempt: Attempt, question: Question) -> tuple[Attempt, str] | None:
    """Beside a p, a q is often its complement, which only words may say."""
    p, q = sym("p"), sym("q")
    if not {p, q} <= {*case.left.walk(), *case.right.walk()} or case.view.options(q) or case.scope.assertive:
        return None
    left, right = (substitute(side, {"q": minus(ONE, p)}) for side in (question.left, question.right))
    result = None if left == right else case.holding(attempt.plan, replace(question, left=left, right=right))
    return (result, "$q = 1 - p$") if result else None


def may_take_one_branch(case: Case, outcome: Outcome) -> bool:
    """A smooth result for the slope of |x| or max is meant for one side of the kink, which words often name."""

    def jumps(term: Term) -> bool:
        return any(part.op in ("cases", "indicator") or part.name in ("sign", "abs") for part in term.walk())

    instances = [each.instance for each in outcome.failures(lambda each: each.left.holds("diff")) if each.instance]
    return any(
        (jumps(each.left) or any(part.name in KINKS for part in each.left.walk())) and not jumps(each.right)
        for each in instances
    )


def _has_imaginary_unit(case: Case) -> bool:
    """An i or j that is a factor, and indexes nothing."""
    parts = [*case.left.walk(), *case.right.walk()]
    indices = {name for part in parts if part.op in ("sym", "entry") for index in part.args for name in index.free}
    factors = {arg.name for part in parts if part.op == "mul" for arg in part.args if arg.op == "sym" and not arg.args}
    return bool((factors & {"i", "j"} & (case.left.free | case.right.free)) - indices - case.scope.ranges.keys())


def _opens_with_d(term: Term) -> bool:
    """A d, or a power of d, that stands before another factor or above one that does may be a differential."""
    heads = term.args[:-1] if term.op in ("mul", "div") else ()
    return any((each.args[0] if each.op == "pow" else each) == sym("d") for each in heads)


def is_doubtful(case: Case, attempt: Attempt) -> bool:
    """Whether the failure is likelier to be ours than the author's, whatever repair turns up."""
    # Our stand-ins for unknown functions never tie, so an event about them is always or never true.
    if any(part.op == "rel" and part.holds("call") for side in (attempt.left, attempt.right) for part in side.walk()):
        return True
    # Under a derivative, the members of a recurrence that were not unrolled may move too.
    if _has_imaginary_unit(case) or (attempt.left.holds("diff") and any(each.shifted for each in attempt.open)):
        return True
    # One moment comes from a law, and another from a formula in letters that the law may not have.
    is_restated = any(each.head.op in CHANCE and each.origin and not each.derived for each in attempt.used)
    if is_restated and any(each.under_chance for each in attempt.used):
        return True
    # A stray ln 2 says that the note counts in bits.
    is_in_bits = _LN_2 in case.right.walk() and _LN_2 not in attempt.left.walk() and attempt.left.holds("diff")
    if is_in_bits or not case.scope.redescribed.isdisjoint(attempt.used):
        return True
    if has_moved_on(case, attempt) or _may_mean_operator_norm(case, attempt):
        return True
    # In a list, x^1 and x^2 are coordinates.
    listed = ("sym", "tuple", "transpose", "num", "matrix", *["pow"] * case.left.holds("tuple", "matrix"))
    is_listing = all(part.op in listed for part in case.left.walk())
    is_numeral = all(part.op in ("num", "neg", "div", "tuple", "transpose", "matrix") for part in case.right.walk())
    has_differential = (
        any(_opens_with_d(part) for side in (case.left, case.right) for part in side.walk())
        and "d" not in case.scope.lexicon.sizes
        and ((case.left.holds("mul") and case.right.holds("mul")) or "d" not in case.left.free)
    )
    if (is_listing and case.left.free and is_numeral and not attempt.left.holds("diff")) or has_differential:
        return True
    if not case.step.is_first:
        return False
    # I(μ) and I(σ) are two functions, when the first one's formula holds a σ of its own.
    arguments = {arg.name for arg in case.left.args if arg.op == "sym"} if case.left.op == "call" else set()
    if any(each.head.name == case.left.name and arguments & case.view.depends(each) for each in attempt.used):
        return True
    chain = case.step.chain
    sentence = chain.formula.sentence
    specials = [each for each in attempt.used if each.special]
    if any(each.origin and each.origin.formula.sentence not in (sentence, sentence.previous) for each in specials):
        return True
    is_supposed = (
        says("if", chain.words)
        and not (specials or _knows_supposition(case))
        and (chain.formula.span.kind == "inline" or bool(attempt.used))
    )
    equations = [
        each for each in case.scope.equations[-1:] if chain.formula.number - each.step.chain.formula.number <= 2
    ]
    is_rearranged = case.left.op in ("mul", "add", "div") and any(
        case.left.free <= each.relation.free for each in equations
    )
    spells_out = case.left.op == case.right.op == "diff" and any(
        each.section != case.scope.section for each in attempt.used
    )
    return is_supposed or is_rearranged or spells_out


def _may_mean_operator_norm(case: Case, attempt: Attempt) -> bool:
    sides = (attempt.instance.left, attempt.instance.right) if attempt.instance else ()
    norms = [part for side in sides if side.holds("norm") for part in side.walk() if part.op == "norm"]
    return any(is_sure_matrix(each.args[0], case.scope) for each in norms) and bool(norm_labels(case) - {"F"})


def is_sure_matrix(array: Term, scope: Scope) -> bool:
    """Its shape does not rest on a capital alone, which may be a vector."""
    is_said = array.holds("matrix", "identity") or any(scope.kinds.get((name, 0)) is MATRIX for name in array.free)
    return is_said and array.shape is not None and "1" not in array.shape


def _knows_supposition(case: Case) -> bool:
    """The "if" holds only formulas that the check has used, and no room for a condition in words."""
    formulas = case.step.chain.formula.sentence.formulas
    is_terse = all(len(re.findall(r"[A-Za-z]+|\w", each.lead)) <= 3 for each in formulas)
    is_law = bool(case.suppositions) and all(each.name == "~" or _gives_formula(each) for each in case.suppositions)
    return is_terse and (is_law or case.index_case is not None)


def _gives_formula(relation: Term) -> bool:
    head, value = relation.args
    return relation.name == "=" and head.op == "call" and bool(head.free) and head.free <= value.free


def shows_its_variables(term: Term) -> bool:
    return all(part.args[1].name in part.args[0].free for part in term.walk() if part.op == "diff")


def norm_labels(case: Case) -> set[str]:
    """The subscripts of the step's norms. Its terms do not tell 2 from F."""
    return set(_NORM_LABEL.findall(f"{case.step.left.latex} {case.step.right.latex}"))


def beyond_us(case: Case) -> str:
    """What the words say of the step's symbols, if we have no model of it."""
    if names := sorted(case.scope.complex.intersection(map(unbold, case.left.free | case.right.free))):
        return f"{names[0]} is complex"
    norms = [part for side in (case.left, case.right) for part in side.walk() if part.op == "norm"]
    labels = norm_labels(case) if norms else set()
    # The 2-norm of a matrix is mostly Frobenius's in these notes, but not beside that one or after "spectral".
    is_spectral = "2" in labels and all(part.args[0].op == "sym" and is_capital(part.args[0].name) for part in norms)
    if (is_spectral and "F" in labels) or (norms and case.scope.has_other_norm and (is_spectral or not labels)):
        return "the norm is not the Euclidean one"
    return ""


def is_excused(case: Case) -> bool:
    formula = case.step.chain.formula
    if says("excuses", f"{formula.before[-80:]} {formula.tail[:40]}") or says("option", formula.lead):
        return True
    # It may be a decimal comma, or a round figure.
    if _THOUSANDS.search(formula.span.text):
        return True
    previous = formula.sentence.previous
    before = previous.text if previous and not previous.formulas and case.left.holds("diff") else ""
    if says("holds fixed", f"{before[-80:]} {formula.before[-80:]} {formula.tail[:40]}"):
        return True
    words = formula.sentence.text
    if (says("entry by entry", words) and case.left.holds("matrix")) or (
        says("in degrees", words) and any(part.name in ("sin", "cos", "tan", "arctan") for part in case.left.walk())
    ):
        return True
    if not case.right.free and not case.step.following:
        is_percentage = "%" in case.step.right.latex and num(100) in case.left.walk()
        # Nobody takes 0 for 1: such an equation is the end of a contradiction.
        is_absurd = case.step.is_first and case.left.op == case.right.op == "num"
        is_shape = case.right.op == "mul" and says("shapes", formula.lead)
        return is_percentage or is_absurd or is_shape or says("unit", formula.tail)
    return case.scope.lexicon.sums_silently and any(part.op == "sym" and part.args for part in case.right.walk())
