"""Splits "if a then b, if c then d, otherwise e" into branches, so that each supposition holds only in its own."""

from verify.meaning.cues import says
from verify.meaning.declarations import FLIPPED, SIGNS, declare, is_bound, rival_laws, subjects
from verify.meaning.premises import leave_premises, open_premise
from verify.meaning.regimes import enter_regime
from verify.meaning.scope import Scope
from verify.meaning.steps import Chain, Step, first_case
from verify.syntax.letters import unbold
from verify.terms import Term, node

_DENIED = {"=": "!=", "!=": "="}


def branch_of(chain: Chain) -> list[Chain]:
    """The chains of its sentence that share its suppositions."""
    sentence = chain.formula.sentence
    if sentence.branches is None:
        sentence.branches = {}
        branch: list[Chain] = []
        for each in chain.neighbours:
            if branch and (is_alternative(each) or _opens_case(each, branch)):
                branch = []
            branch.append(each)
            sentence.branches[each] = branch
    return sentence.branches.get(chain) or [chain]


def suppositions_for(chain: Chain) -> list[Term]:
    """The relations that its sentence supposes for a chain. "Otherwise" denies the one equation supposed before."""
    branch = branch_of(chain)
    found = _supposed([each for each in branch if each is not chain])
    if found or not is_alternative(branch[0]) or branch[0] not in chain.neighbours:
        return found
    previous = chain.formula.sentence.previous
    earlier = chain.neighbours[: chain.neighbours.index(branch[0])] or (previous.leading_chains if previous else [])
    denied = _supposed(branch_of(earlier[-1])) if earlier else []
    return [node("rel", *each.args, name=_DENIED[each.name]) for each in denied if each.name in _DENIED] * (
        len(denied) == 1
    )


def _supposed(chains: list[Chain]) -> list[Term]:
    return [
        node("rel", step.left.term, step.right.term, name=step.relation.name)
        for chain in chains
        if chain.role == "supposes"
        for step in chain.steps
        if step.is_complete
    ]


def is_alternative(chain: Chain) -> bool:
    formula = chain.formula
    ending = formula.tail[:16] if formula is formula.sentence.formulas[-1] else ""
    return says("otherwise", f"{formula.lead} {chain.statement.lead} {ending}")


def _opens_case(chain: Chain, before: list[Chain]) -> bool:
    """A second "if", after a first one has had its conclusion; or a second statement with an "if" behind it."""
    if chain.formula is not before[-1].formula and first_case(chain.formula):
        return True
    return (
        chain.role == before[0].role == "supposes"
        and before[-1].role != "supposes"
        and says("case", before[0].formula.lead)
        and says("case", chain.formula.lead)
    )


def enter_sentence(first: Chain, scope: Scope) -> None:
    """Leave the cases that this sentence leaves, and open its own."""
    sentence = first.formula.sentence
    if says("in general", sentence.text) or is_alternative(first):
        scope.end_case()
    leave_premises(sentence, scope)
    open_premise(branch_of(first), scope)


def enter_branch(chain: Chain, scope: Scope, line: int) -> None:
    branch = branch_of(chain)
    enter_regime(chain, scope)
    if chain is branch[0]:
        _begin_branch(branch, scope, line)
    # The sentence was heard as a whole, which left the last of its laws standing.
    for step in filter(rival_laws, chain.steps):
        declare(step, scope, line)


def _begin_branch(branch: list[Chain], scope: Scope, line: int) -> None:
    """A sign that an "if" supposed lasts until the note turns to another case, or back to all numbers."""
    chain = branch[0]
    if chain is not chain.neighbours[0]:
        if is_alternative(chain):
            scope.end_case()
        open_premise(branch, scope)
    own = _case_bounds(branch)
    others = _case_bounds([each for each in chain.neighbours if each not in branch])
    if not own and not others:
        return
    for name in _bounded(others) | (_bounded(own) & {name for name, trait in scope.cased if trait in SIGNS}):
        scope.deny(name, *SIGNS)
    for step in own:
        declare(step, scope, line)
    scope.cased |= {(name, trait) for name in _bounded(own) for trait in SIGNS if scope.has(name, trait)}


def _case_bounds(chains: list[Chain]) -> list[Step]:
    cases = [chain for chain in chains if chain.role == "supposes" and chain.steps and says("case", chain.words)]
    steps = [step for chain in cases for step in chain.steps if step.is_complete]
    return [step for step in steps if step.relation.name in FLIPPED and is_bound(step)]


def _bounded(steps: list[Step]) -> set[str]:
    return {unbold(symbol.name) for step in steps for side in (step.left, step.right) for symbol in subjects(side.term)}
