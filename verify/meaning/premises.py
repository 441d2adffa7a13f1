"""Tells a special case, such as "take b = 2a", from a definition, and finds where the note leaves it."""

import re
from collections.abc import Iterator
from functools import partial

from verify.meaning.cues import cue, says
from verify.meaning.declarations import subjects
from verify.meaning.definitions import Premise
from verify.meaning.narrative import FORMULA, Sentence
from verify.meaning.scope import Local, Scope
from verify.meaning.steps import Chain, Step
from verify.meaning.summaries import named_parts
from verify.terms import ONE, ZERO, Term

_EARLIER_SENTENCES = 30
_NEWEST_PREMISES = 20


def open_premise(branch: list[Chain], scope: Scope) -> None:
    scope.premise = None
    for chain in branch:
        if premise := _premise_in(chain, branch, scope):
            scope.premise = premise
            scope.premises.append(premise)
            if (end := chain.formula.sentence.item_end) and (premise.restricts or not premise.is_fleeting):
                since = -1 if _is_for_its_part(chain) else chain.formula.number
                scope.locals.append(Local(end, partial(scope.leave, premise), since))
            return


def _premise_in(chain: Chain, branch: list[Chain], scope: Scope) -> Premise | None:
    formula, sentence = chain.formula, chain.formula.sentence
    if not chain.steps or not all(step.is_complete and step.relation.name in ("=", "~") for step in chain.steps):
        return None
    step = chain.steps[0]
    if len(chain.steps) > 1 and not all(step.right.term.op == "sym" for step in chain.steps):
        return None
    is_degenerate = step.left.term.op == "sym" and step.right.term in (ZERO, ONE)
    if not (_is_chosen(chain) or _is_for_its_part(chain)):
        return None
    is_case = says("opens a case", formula.lead) or (is_degenerate and says("opens an instance", formula.lead))
    restricts = is_restriction(step, scope)
    is_example = says("a special case", chain.words)
    if not (is_case or restricts or is_example or _is_local(chain)):
        return None
    # "Case 1: when a = 0." has its conclusions still to come, and so has a theorem.
    is_concluded = len(branch) > 1 or len(re.findall(r"[A-Za-z]+|\w", formula.tail)) > 2
    has_result = any(each.steps and each.role not in ("supposes", "defines") for each in branch if each is not chain)
    is_fleeting = (is_case and is_degenerate and is_concluded) or (restricts and has_result and (is_case or is_example))
    return Premise(
        chain.latex,
        is_fleeting and sentence.part != "theorem",
        restricts=step.left.term if restricts else None,
        number=formula.number,
    )


def _is_definition(step: Step) -> bool:
    left, right = step.left.term, step.right.term
    return step.relation.name != "=" or (
        left.op in ("sym", "call", "density") and bool(right.free) and right.op != "sym"
    )


def _is_for_its_part(chain: Chain) -> bool:
    """The "a = b" that opens a numbered case, or that an exercise supposes, is meant for that alone."""
    formula, sentence = chain.formula, chain.formula.sentence
    is_numbered = formula is sentence.formulas[0] and says("a numbered case", formula.lead)
    is_heading = is_numbered and not (says("defines", formula.lead) or says("concludes", formula.lead))
    if not sentence.item_end or (_is_definition(chain.steps[0]) and not is_heading):
        return False
    if is_numbered or says("here", formula.lead):
        return True
    texts = [each.text for each in (sentence.previous, sentence) if each]
    return says("chooses", formula.lead) and any(
        says(level, text) for text in texts for level in ("exercise", "question")
    )


def _is_local(chain: Chain) -> bool:
    """Parts often share what one of them assumes. A constraint under a title of its own is for that scene alone."""
    sentence, step = chain.formula.sentence, chain.steps[0]
    is_constraint = sentence.is_titled and not _is_definition(step) and step.left.term.op != "sym"
    return is_constraint or _is_for_its_part(chain)


def is_restriction(step: Step, scope: Scope) -> bool:
    """It ties an undefined symbol that is already in use to its namesake, or to one that has stood beside it."""
    head = step.left.term
    if head.op != "sym" or step.relation.name != "=" or not (_is_chosen(step.chain) or _is_for_its_part(step.chain)):
        return False
    if any(each.match(head) == {} for each in scope.forms(head)):
        return False
    others = {key: part for key, part in named_parts(step.right.term).items() if not scope.lexicon.is_index(part.name)}
    stems = {part.name.partition("_")[0] for part in others.values() if part.free == {part.name}}
    has_namesake = head.free == {head.name} and head.name.partition("_")[0] in stems
    sides = _earlier_sides(step.chain.formula.sentence) if others else ()
    return any(head.key in side and (has_namesake or not others.keys().isdisjoint(side)) for side in sides)


def _is_chosen(chain: Chain) -> bool:
    formula = chain.formula
    is_led = any(says(words, formula.lead) for words in ("chooses", "opens a case", "opens an instance"))
    return (is_led or says("trailing supposition", formula.tail)) and not says("a where clause", formula.lead)


def _earlier_sides(sentence: Sentence) -> Iterator[dict[int, Term]]:
    """The symbols of each expression before it in its section."""
    for earlier in sentence.before(_EARLIER_SENTENCES):
        yield from (named_parts(each.term) for chain in earlier.leading_chains for each in chain.expressions if each)


def leave_premises(sentence: Sentence, scope: Scope) -> None:
    while scope.locals and scope.locals[-1].end <= sentence.formulas[0].span.start:
        local = scope.locals.pop()
        if scope.last_confirmed >= local.since and not _carries_on(sentence):
            local.withdraw()
    if scope.premises and re.search(r"\w", sentence.gaps[0]) and not says("continues", sentence.gaps[0]):
        for premise in scope.premises[-_NEWEST_PREMISES:]:
            premise.is_passed = premise.is_fleeting
    if says("any value", sentence.text):
        freed = {each for chain in _introduced_as_any(sentence) if chain.first for each in subjects(chain.first.term)}
        for premise in scope.premises[-_NEWEST_PREMISES:]:
            premise.is_closed |= premise.restricts in freed


def _carries_on(sentence: Sentence) -> bool:
    """From the part before, as a proof or a solution does. The sentence before it counts if it has no formula."""
    earlier = sentence.previous
    texts = [sentence.text, earlier.text] if earlier and not earlier.formulas else [sentence.text]
    return any(says(words, text) for text in texts for words in ("carries on", "refers back", "proof"))


def _introduced_as_any(sentence: Sentence) -> Iterator[Chain]:
    """The a and the b of "for any a and b"."""
    is_any = False
    for chain in sentence.leading_chains:
        lead = chain.formula.lead
        is_any = says("any value", lead + FORMULA) or (is_any and bool(cue("conjunction").fullmatch(lead)))
        if is_any:
            yield chain
