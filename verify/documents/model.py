"""What every reader produces."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Literal, NamedTuple

SpanKind = Literal["prose", "heading", "inline", "display", "code", "directive"]


class Position(NamedTuple):
    """Counted from 1, in characters. In a notebook the line is that of the cell."""

    line: int
    column: int
    cell: int | None = None


@dataclass(unsafe_hash=True)
class Span:
    """A stretch of a note. It is never changed, but a frozen class would take four times as long to make.

    A formula's text is LaTeX without its delimiters, with the author's macros expanded and comments removed;
    environments such as `align` stay in it. Prose has its markup removed, and a blank line in it ends a paragraph.
    """

    kind: SpanKind
    text: str
    start: int
    end: int
    origins: tuple[tuple[int, int], ...] | None = None
    """The source range of each character of `text`; None when `text` is `source[start:end]` itself."""
    language: str = ""
    """Of code, in lower case, where the note names it."""
    level: int = 0
    """Of a heading: 1 is the outermost."""
    problem: str = ""
    """Why a formula cannot be read, such as an unclosed delimiter or a macro that calls itself."""

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` came from."""
        if self.origins is None:
            return self.start + start, self.start + end
        if start >= end:
            point = self.origins[start - 1][1] if start else self.start
            return point, point
        ranges = self.origins[start:end]
        return min(ranges)[0], max(map(itemgetter(1), ranges))


@dataclass(frozen=True)
class Document:
    path: str
    source: str
    """The decoded text that offsets point into; for a notebook, its cells one after another."""
    spans: tuple[Span, ...]
    cells: tuple[int, ...] = ()
    """The offset at which each cell of a notebook starts."""

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        for line in self.source.split("\n"):
            starts.append(starts[-1] + len(line) + 1)
        return starts

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        if not self.cells:
            return Position(line, column)
        cell = bisect_right(self.cells, offset)
        return Position(line - bisect_right(self._line_starts, self.cells[cell - 1]) + 1, column, cell)

    def line_at(self, offset: int) -> str:
        line = bisect_right(self._line_starts, offset)
        return self.source[self._line_starts[line - 1] : self._line_starts[line] - 1].rstrip("\r")
