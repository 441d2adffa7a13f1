"""Splits "if a then b, if c then d, otherwise e" into branches, so that each supposition holds only in its own."""

import re
from collections.abc import Iterator
from functools import partial

from verify.meaning.cues import cue, says
from verify.meaning.declarations import FLIPPED, SIGNS, declare, is_bound, rival_laws, subjects
from verify.meaning.definitions import Premise
from verify.meaning.narrative import FORMULA, Sentence
from verify.meaning.regimes import enter_regime
from verify.meaning.scope import Local, Scope
from verify.meaning.steps import Chain, Step, first_case
from verify.meaning.summaries import named_parts
from verify.syntax.letters import unbold
from verify.terms import ONE, ZERO, Term, node

_EARLIER_SENTENCES = 30
_NEWEST_PREMISES = 20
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
    _leave_items(sentence, scope)
    if says("in general", sentence.text) or is_alternative(first):
        scope.end_case()
    elif scope.premises and re.search(r"\w", sentence.gaps[0]) and not says("continues", sentence.gaps[0]):
        for premise in scope.premises:
            premise.is_passed = premise.is_fleeting
    if says("any value", sentence.text):
        freed = {each for chain in _introduced_as_any(sentence) if chain.first for each in subjects(chain.first.term)}
        for premise in scope.premises[-_NEWEST_PREMISES:]:
            premise.is_closed |= premise.restricts in freed
    _open_premise(branch_of(first), scope)


def _introduced_as_any(sentence: Sentence) -> Iterator[Chain]:
    """The a and the b of "for any a and b"."""
    is_any = False
    for chain in sentence.leading_chains:
        lead = chain.formula.lead
        is_any = says("any value", lead + FORMULA) or (is_any and bool(cue("conjunction").fullmatch(lead)))
        if is_any:
            yield chain


def _leave_items(sentence: Sentence, scope: Scope) -> None:
    """What part (a) supposed and worked with does not hold in (b), unless (b) carries on from it."""
    while scope.locals and scope.locals[-1].end <= sentence.formulas[0].span.start:
        local = scope.locals.pop()
        if local.is_worked and not _carries_on(sentence):
            local.withdraw()


def _carries_on(sentence: Sentence) -> bool:
    """So do a proof and a solution. Sentences with no formula are not heard on their own, so the last one counts."""
    earlier = sentence.previous
    texts = [sentence.text, earlier.text] if earlier and not earlier.formulas else [sentence.text]
    return any(says(words, text) for text in texts for words in ("carries on", "refers back", "proof"))


def _open_premise(branch: list[Chain], scope: Scope) -> None:
    scope.premise = None
    for chain in branch:
        if premise := _premise_in(chain, branch, scope):
            scope.premise = premise
            scope.premises.append(premise)
            if (end := chain.formula.sentence.item_end) and (premise.restricts or not premise.is_fleeting):
                scope.locals.append(Local(end, partial(scope.leave, premise), is_worked=_is_for_its_part(chain)))
            return


def _is_for_its_part(chain: Chain) -> bool:
    """The "a = b" that opens a numbered case, or that an exercise supposes, is meant for that alone."""
    formula, step = chain.formula, chain.steps[0]
    if says("a numbered case", formula.lead):
        return True
    left, right = step.left.term, step.right.term
    is_definition = left.op in ("sym", "call", "density") and bool(right.free) and right.op != "sym"
    if is_definition or not formula.sentence.item_end or step.relation.name != "=":
        return False
    texts = [each.text for each in (formula.sentence.previous, formula.sentence) if each]
    is_exercise = any(says(words, text) for text in texts for words in ("exercise", "question"))
    return says("here", formula.lead) or (is_exercise and says("chooses", formula.lead))


def _premise_in(chain: Chain, branch: list[Chain], scope: Scope) -> Premise | None:
    formula, sentence = chain.formula, chain.formula.sentence
    if len(chain.steps) != 1 or not (step := chain.steps[0]).is_complete or step.relation.name not in ("=", "~"):
        return None
    is_degenerate = step.left.term.op == "sym" and step.right.term in (ZERO, ONE)
    is_instance = says("opens an instance", formula.lead)
    is_case = says("opens a case", formula.lead) or (is_degenerate and is_instance)
    is_local = _is_for_its_part(chain) or (sentence.item_end and says("if", formula.lead))
    is_chosen = is_instance or says("chooses", formula.lead) or says("trailing supposition", formula.tail)
    if not (is_case or is_chosen or _is_for_its_part(chain)):
        return None
    restricts, is_example = _restricts(step, scope), says("a special case", chain.words)
    if not (is_case or is_local or restricts or is_example):
        return None
    # "Case 1: when a = 0." has its conclusions still to come, and so has a theorem.
    is_concluded = len(branch) > 1 or len(re.findall(r"[A-Za-z]+|\w", formula.tail)) > 2
    has_result = any(each.steps and each.role not in ("supposes", "defines") for each in branch if each is not chain)
    is_fleeting = (is_case and is_degenerate and is_concluded) or (restricts and has_result and (is_case or is_example))
    latex = " ".join(formula.span.text[step.left.side.start : step.right.side.end].split())
    return Premise(latex, is_fleeting and sentence.part != "theorem", restricts=step.left.term if restricts else None)


def _restricts(step: Step, scope: Scope) -> bool:
    """It gives an undefined symbol in terms of another, beside which it stood in an earlier expression."""
    head, earlier = step.left.term, step.chain.formula.sentence.previous
    if head.op != "sym" or step.relation.name != "=" or any(each.match(head) == {} for each in scope.forms(head)):
        return False
    others = {key for key, part in named_parts(step.right.term).items() if not scope.lexicon.is_index(part.name)}
    for _ in range(_EARLIER_SENTENCES if others else 0):
        if not earlier or earlier.section != scope.section:
            break
        sides = [named_parts(each.term) for chain in earlier.leading_chains for each in chain.expressions if each]
        if any(head.key in side and not others.isdisjoint(side) for side in sides):
            return True
        earlier = earlier.previous
    return False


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
        _open_premise(branch, scope)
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
