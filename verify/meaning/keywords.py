"""Finds the patterns that may match a text from its words, which is far cheaper than trying each of them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

_LONGEST = 8
_WORD = re.compile(r"[a-zA-Zİıſ\u212a]+")
"""The four letters beyond ASCII are those that IGNORECASE takes for i, s and k."""
_PIECE = re.compile(r"((?:[a-zA-Z]+|[\u3400-\u9fff])(?![?*+{]))|(\(\?:?|\[\^?\]?(?:\\.|[^\]])*\]|\\.|.)")
_REPEATS = ("?", "*", "+", "{")


class KeywordIndex:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._names: dict[str, list[str]] = {}
        for name, pattern in patterns.items():
            for keyword in keywords(pattern) or [""]:
                self._names.setdefault(keyword, []).append(name)
        self._always = frozenset(self._names.get("", ()))
        self._beginnings = {keyword[:end] for keyword in self._names for end in range(1, len(keyword) + 1)}
        self._for_run = lru_cache(maxsize=2**14)(self._names_in)

    def candidates(self, runs: Iterable[str]) -> frozenset[str]:
        """The names of all the patterns that match a text, whatever its case, and of some others.

        The text comes cut into runs, anywhere but between two letters.
        """
        return self._always.union(*filter(None, map(self._for_run, runs)))

    def _names_in(self, run: str) -> tuple[str, ...]:
        found = set(run)
        for word in _WORD.findall(run):
            word = " " + word.replace("İ", "i").upper().lower()
            for start in range(len(word)):
                end = start + 1
                while end <= len(word) and word[start:end] in self._beginnings:
                    found.add(word[start:end])
                    end += 1
        return tuple({name for keyword in found & self._names.keys() for name in self._names[keyword]})


def keywords(pattern: str) -> list[str]:
    """Parts of words, of which every match holds one; none if there are no such. A space marks the start of a word."""
    return _of_group([("", ")"), *reversed(_PIECE.findall(pattern))], starts_word=False)


def _of_group(pending: list[tuple[str, str]], starts_word: bool) -> list[str]:
    """Takes pieces up to the closing bracket. Each alternative gives the rarest of the things that it must hold."""
    alternatives: list[list[str]] = [[]]
    at_start = starts_word
    while (piece := pending.pop())[1] != ")":
        letters, mark = piece
        found = [(" " * (at_start and letters.isascii()) + letters.lower())[:_LONGEST]] if letters else []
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
    return min(map(len, found), default=0), -len(found)
