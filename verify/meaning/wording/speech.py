"""Finds the symbols that a word of a sentence is about."""

import re

from verify.meaning.cues import cue, says
from verify.meaning.narrative import FORMULA, Sentence
from verify.terms import Term

COPULA = re.compile(r"\s*(is|are|be|has|have|an?(?= )|为|是|都是|均为|表示)(?P<rest>.*)", re.DOTALL)
type Named = dict[int, list[Term]]
"""The symbols that each formula of a sentence starts with, by its place there."""


def described(sentence: Sentence, named: Named, match: re.Match[str], *, far: bool = False) -> list[Term]:
    """The symbols that a word is about: those just after it, or else the last ones before it."""
    text, gaps = sentence.text, sentence.gaps
    at = text.count(FORMULA, 0, match.start())
    ahead = text[match.end() :].partition(FORMULA)[0]
    if (
        at + 1 < len(gaps)
        and len(ahead.split()) <= 2
        and len(ahead.strip()) < 24
        and not says("breaks a phrase", ahead)
    ):
        # In "symmetric n × n matrices A", the first formula is one more adjective.
        is_adjective = len(gaps[at + 1].split()) <= 1 and not says("breaks a phrase", gaps[at + 1])
        subject = at + 1 if is_adjective and not named.get(at) else at
        if named.get(subject):
            return conjoined(gaps, named, subject, 1)
    place = next(
        (place for place in range(at - 1, max(at - 4, -1), -1) if named.get(place) and not is_size(gaps[place + 1])),
        None,
    )
    if place is None:
        return []
    between = text[: match.start()].split(FORMULA, place + 1)[-1]
    copula = COPULA.match(between)
    is_near = copula is not None and len(copula["rest"].split()) <= 4 and not says("breaks a phrase", copula["rest"])
    is_near |= between == " " and (not ahead.strip()[:1].isalpha() or ahead.strip() == "and")
    return conjoined(gaps, named, place, -1) if is_near or (far and len(between) < 60 and " of " not in between) else []


def is_said_of_either(sentence: Sentence, named: Named, match: re.Match[str], symbols: list[Term]) -> bool:
    """ "A or B is symmetric" promises it of neither."""
    last = sentence.text.count(FORMULA, 0, match.start()) - 1
    first, second = named.get(last - 1), named.get(last)
    if not first or not second or first == second or second[0] not in symbols:
        return False
    return bool(cue("alternative").fullmatch(sentence.gaps[last]))


def is_size(words_after: str) -> bool:
    return words_after.startswith("-") or words_after.lstrip().startswith(("维", "个", "阶"))


def conjoined(gaps: list[str], named: Named, place: int, direction: int) -> list[Term]:
    found = list(named[place])
    while named.get(place + direction) and cue("conjunction").fullmatch(gaps[place + (direction > 0)]):
        place += direction
        found += named[place]
    return found
