"""Values that one sentence gives together are held against all the equations that they solve."""

from dataclasses import replace

from verify.checks import verdicts
from verify.checks.case import Case, Question, proves
from verify.checks.edits import Evidence
from verify.checks.repair import find_fix
from verify.checks.rules.solution import RULE, is_out_of_range
from verify.checks.verdicts import Ruling
from verify.meaning.cues import says
from verify.meaning.steps import Chain
from verify.terms import TWO, ZERO, Term, add, minus, power, with_parts

_MOST_SENTENCES = 6
_MOST_UNKNOWNS = 6


def check(case: Case) -> Ruling | None:
    own = case.step.chain
    if not (case.step.is_first and _gives_a_value(own)):
        return None
    stated = [each for each in own.neighbours if _gives_a_value(each)]
    chains = [each for each in stated if each.statement.aside or each.role not in ("supposes", "defines")]
    values = {each.steps[0].left.term: each.steps[0].right.term for each in chains}
    if own not in chains or not 1 < len(values) == len(chains) <= _MOST_UNKNOWNS:
        return None
    lead = f"{chains[0].formula.lead} {chains[0].statement.lead}"
    is_claimed = says("solves", lead) or says("derives", lead)
    equations = _equations(chains[0], set(values)) if is_claimed else []
    if len(equations) < len(values) or is_out_of_range(case):
        return None

    def ask(value: Term) -> Question:
        misses = [power(with_parts(each, values | {case.left: value}), TWO) for each in equations]
        return Question(add(*misses), ZERO)

    attempt = case.replay((), ask(case.right))
    if attempt and attempt.comparison.holds:
        message = "With the values beside it, this satisfies the equations before it."
        return replace(verdicts.confirmed(case, RULE, attempt, proves, message), solved=True)
    if not (attempt and attempt.comparison.conclusive):
        return None
    message = "With the values beside it, this does not satisfy the equations before it."
    # Only a repair shows which of the values is the wrong one.
    is_solution = says("solves", lead) or says("only concludes", lead)
    if is_solution and (fix := find_fix(case, attempt, case.step.right, ask, Evidence, everywhere=True)):
        return replace(verdicts.refuted(case, RULE, attempt, message, fix), solved=True)
    if any("." in part.name for value in values.values() for part in value.walk()):
        message = "These values do not satisfy the equations before them exactly; rounding may explain it."
        return replace(verdicts.unchecked(case, RULE, "rounding", message), solved=True)
    return replace(verdicts.unchecked(case, RULE, "unstated-fact", message), solved=True)


def _gives_a_value(chain: Chain) -> bool:
    step = chain.steps[0] if chain.steps else None
    if not (step and step.is_complete and step.relation.name == "=" and step.left.term.op == "sym"):
        return False
    return not step.right.term.free and not step.right.term.holds("either", "tuple", "matrix", "opaque", "call")


def _equations(first: Chain, unknowns: set[Term]) -> list[Term]:
    """The last ones in these unknowns alone, as many as there are unknowns. Each is one side less the other."""
    sentence = first.formula.sentence
    chains = first.neighbours[: first.neighbours.index(first)]
    for earlier in sentence.before(_MOST_SENTENCES):
        if sentence.is_past(earlier):
            break
        chains = earlier.leading_chains + chains
    found: list[Term] = []
    for chain in reversed(chains):
        step = chain.steps[-1] if chain.steps else None
        if not (step and step.is_complete and step.relation.name == "=") or chain.is_mistake:
            continue
        if len(found) == len(unknowns) or (_gives_a_value(chain) and chain.steps[0].left.term in unknowns):
            break
        miss = minus(step.left.term, step.right.term)
        # The v = 1 of "u = 2, v = 1" counts as supposed, and so may be all that confirmed an equation of its sentence.
        is_helped = any(each.statement.aside and _gives_a_value(each) for each in chain.neighbours)
        only_follows = step.right.trusted and not is_helped
        if miss.free and not with_parts(miss, dict.fromkeys(unknowns, ZERO)).free and not only_follows:
            found.append(miss)
    return [] if any(each.holds("diff", "call", "density", "opaque") for each in found) else found
