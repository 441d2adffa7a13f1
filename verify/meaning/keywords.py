"""Finds the patterns that may match a text from its words, which is far cheaper than trying each of them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from operator import or_

_LONGEST = 8
_WORD = re.compile(r"[a-zA-Zİıſ\u212a]+")
"""The four letters beyond ASCII are those that IGNORECASE takes for i, s and k."""
_PIECE = re.compile(r"((?:[a-zA-Z]+|[\u3400-\u9fff])(?![?*+{]))|(\(\?:?|\[\^?\]?(?:\\.|[^\]])*\]|\\.|.)")
_REPEATS = ("?", "*", "+", "{")


class KeywordIndex:
    """A set of patterns is an integer with one bit for each, as such sets are joined for every word of a note."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self.bits = {name: 1 << place for place, name in enumerate(patterns)}
        self._for_keyword: dict[str, int] = {}
        for name, pattern in patterns.items():
            for keyword in keywords(pattern) or [""]:
                self._for_keyword[keyword] = self._for_keyword.get(keyword, 0) | self.bits[name]
        self._always = self._for_keyword.pop("", 0)
        self._han = {keyword for keyword in self._for_keyword if not keyword.isascii()}
        for keyword in list(self._for_keyword):
            for end in range(1, len(keyword)):
                self._for_keyword.setdefault(keyword[:end], 0)
        self._for_run = lru_cache(maxsize=2**14)(self._in_run)
        self._for_word = lru_cache(maxsize=2**14)(self._in_word)

    def candidates(self, runs: Iterable[str]) -> int:
        """All the patterns that match a text, whatever its case, and some others.

        The text comes cut into runs, anywhere but between two letters.
        """
        return reduce(or_, map(self._for_run, runs), self._always)

    def _in_run(self, run: str) -> int:
        found = 0 if run.isascii() else reduce(or_, map(self._for_keyword.__getitem__, self._han.intersection(run)), 0)
        for word in _WORD.findall(run):
            found |= self._for_word(word.replace("İ", "i").upper().lower())
        return found

    def _in_word(self, word: str) -> int:
        """The table also holds the beginnings of keywords, so a search from one letter ends at the first miss."""
        found, word, table = 0, f" {word} ", self._for_keyword
        for start in range(len(word) - 1):
            part = ""
            for letter in word[start:]:
                if (part := part + letter) not in table:
                    break
                found |= table[part]
        return found


def keywords(pattern: str) -> list[str]:
    """Parts of words, of which every match holds one; none if there are no such. A space marks an edge of a word."""
    return _of_group([("", ")"), *reversed(_PIECE.findall(pattern))], starts_word=False)


def _of_group(pending: list[tuple[str, str]], starts_word: bool) -> list[str]:
    """Takes pieces up to the closing bracket. Each alternative gives the rarest of the things that it must hold."""
    alternatives: list[list[str]] = [[]]
    at_start = starts_word
    while (piece := pending.pop())[1] != ")":
        letters, mark = piece
        found = [letters] if letters else []
        if letters and letters.isascii():
            at_end = pending[-1][1] in (r"\b", r"\.", " ") and pending[-2][1] not in _REPEATS
            found = [(" " * at_start + letters.lower() + " " * at_end)[:_LONGEST]]
        if mark == "|":
            alternatives.append([])
        elif mark.startswith("("):
            inner = _of_group(pending, at_start)
            found = [] if mark == "(?" or pending[-1][1] in _REPEATS else inner
        if found and _rarity(found) > _rarity(alternatives[-1]):
            alternatives[-1] = found
        at_start = starts_word if mark == "|" else mark in (r"\b", " ", "^")
    return [keyword for found in alternatives for keyword in found] if all(alternatives) else []


def _rarity(found: list[str]) -> tuple[int, int]:
    return min([len(keyword.rstrip()) for keyword in found], default=0), -len(found)
