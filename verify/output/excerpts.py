"""Lines of a note, cut to size, with a stretch of each marked."""

from itertools import accumulate
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from verify.documents.model import Document
from verify.output.escaping import printable
from verify.results import Edit

WIDTH = 100
"""In terminal columns. Notes often hold a whole paragraph or derivation on one line."""
MOST_LINES = 4


class Excerpt(NamedTuple):
    line: int
    before: str
    marked: str
    after: str

    @property
    def text(self) -> str:
        return printable(self.before + self.marked + self.after)

    def underline(self, mark: str) -> str:
        indent = _columns(printable(self.before))
        return " " * indent + mark * max(_columns(printable(self.before + self.marked)) - indent, 1)


def excerpts(document: Document, start: int, end: int) -> list[Excerpt]:
    """The first lines of `source[start:end]`."""
    found: list[Excerpt] = []
    while len(found) < MOST_LINES:
        line, column, _ = document.position(start)
        text = document.line_at(start)
        stop = column - 1 + end - start
        marked = text[column - 1 : stop]
        if marked.strip() or not found:
            indent = len(marked) - len(marked.lstrip()) if marked.strip() else 0
            found.append(_cut(line, text[: column - 1 + indent], marked[indent:], text[stop:]))
        start = document.source.find("\n", start, end) + 1
        if not 0 < start < end:
            break
    return found


def repaired(document: Document, edits: tuple[Edit, ...]) -> list[Excerpt]:
    """Each line that `edits` touch, as it reads after them."""
    by_line: dict[int, list[Edit]] = {}
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        by_line.setdefault(edit.start - document.position(edit.start).column, []).append(edit)
    return [_repaired_line(document, same_line) for same_line in by_line.values()]


def _repaired_line(document: Document, edits: list[Edit]) -> Excerpt:
    start, end = edits[0].start, edits[-1].end
    first, last = document.position(start), document.position(end)
    marked = ""
    for edit in edits:
        marked += document.source[start : edit.start] + edit.new
        start = edit.end
    before, after = document.line_at(edits[0].start)[: first.column - 1], document.line_at(end)[last.column - 1 :]
    return _cut(first.line, before, " ".join(marked.splitlines()), after)


def _cut(line: int, before: str, marked: str, after: str) -> Excerpt:
    marked = _shortened(marked, WIDTH)
    room = max(WIDTH - _columns(marked), 30)
    before = _shortened(before[::-1], max(room * 2 // 3, room - _columns(after[:room])))[::-1]
    return Excerpt(line, before, marked, "" if marked.endswith("…") else _shortened(after, room - _columns(before)))


def _shortened(text: str, columns: int) -> str:
    fitting = sum(used <= columns for used in accumulate(map(_columns, text[:columns])))
    return text if fitting == len(text) else text[:fitting] + "…"


def _columns(text: str) -> int:
    return sum(0 if combining(character) else 2 if east_asian_width(character) in "WF" else 1 for character in text)
