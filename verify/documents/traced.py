"""Text put together from pieces that remember where in the source they came from."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

type Range = tuple[int, int]

_ENDS_IN_CONTROL_WORD = re.compile(r"\\[a-zA-Z]+$")


class Traced:
    def __init__(self) -> None:
        self._pieces: list[tuple[str, int, int, bool]] = []
        self._offsets: list[int] = []
        self._length = 0
        self._problems: list[tuple[int, str]] = []

    def add(self, text: str, start: int, end: int, *, copied: bool) -> None:
        """Append `text`: a copy of `source[start:end]`, or else something that stands for all of it."""
        if not text:
            return
        if text[0].isalpha() and self._pieces and _ENDS_IN_CONTROL_WORD.search(self._pieces[-1][0][-40:]):
            self.add(" ", start, start, copied=False)
        self._pieces.append((text, start, end, copied))
        self._offsets.append(self._length)
        self._length += len(text)

    def add_problem(self, problem: str) -> None:
        """Blame the piece that comes next."""
        self._problems.append((self._length, problem))

    @cached_property
    def text(self) -> str:
        return "".join(piece[0] for piece in self._pieces)

    def problem(self, start: int, end: int) -> str:
        index = bisect_left(self._problems, (start, ""))
        return self._problems[index][1] if index < len(self._problems) and self._problems[index][0] < end else ""

    def origin(self, offset: int) -> Range:
        index = bisect_right(self._offsets, offset) - 1
        _, start, end, copied = self._pieces[index]
        at = start + offset - self._offsets[index]
        return (at, at + 1) if copied else (start, end)

    def origins(self, start: int, end: int) -> tuple[Range, ...]:
        ranges: list[Range] = []
        for index in range(bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, end)):
            text, first, last, copied = self._pieces[index]
            low, high = max(start - self._offsets[index], 0), min(end - self._offsets[index], len(text))
            if copied:
                ranges += zip(range(first + low, first + high), range(first + low + 1, first + high + 1), strict=True)
            else:
                ranges += [(first, last)] * (high - low)
        return tuple(ranges)
