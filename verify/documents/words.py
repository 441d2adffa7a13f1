"""Tells the words of a sentence from the letters of a formula."""

import re

HAN = "\u3040-\u30ff\u3400-\u9fff"

_FUNCTIONS = (
    "ln lg log exp sin cos tan sinh cosh tanh arcsin arccos arctan sqrt max min arg argmax argmin sup inf lim det tr "
    "diag rank sign sgn var cov corr sigmoid softmax logit relu erf const mod"
)
_COMMON = (
    "am an as at be by do go he if in is it me my no of on or so to up us vs we all and any are but can did due etc "
    "few for get has had how iff its key law let may new non nor not now old one our out own per put row say see set "
    "six sum ten the too try two use via was way who why yes yet you add fit fix run end top low big off odd far "
    "then thus that this with when where hence since gives because therefore"
)
FUNCTIONS = frozenset(_FUNCTIONS.split())
COMMON = frozenset(_COMMON.split())

_WORD = re.compile(rf"[A-Za-z]{{2,}}|[{HAN}]{{1,2}}")


def is_prose_word(word: str) -> bool:
    lower = word.lower()
    if lower in COMMON:
        return word[1:].islower()
    is_spelt_out = len(word) > 3 and word[1:].islower() and re.search("[aeiouy]", lower) is not None
    return not word.isascii() or (is_spelt_out and lower not in FUNCTIONS)


def prose_words(text: str) -> int:
    return sum(map(is_prose_word, _WORD.findall(text)))
