"""Finds the numbered parts of a note, such as (a) and (b), which look much the same in every format."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from verify.documents.model import Document

_ROMAN = "i", "ii", "iii", "iv", "v", "vi", "vii", "viii"
_MARK = re.compile(
    r"\\(?P<edge>begin|end)[ \t]*\{(?P<list>\w{0,20}(?:enum\w*|itemize|description|parts|questions))\*?\}"
    r"|\\(?:item|(?:sub)?part(?!\{)|question)(?![a-zA-Z])"
    r"|^(?P<indent>[ \t]{0,20}+)(?:[>#*_ -]|\\(?:noindent|textbf\{|paragraph\{)){0,12}+(?:[Pp]art )?"
    r"(?:(?P<bracket>[(（])?(?P<label>\d{1,2}|[a-h]|[iv]{1,4})[)）]|(?P<dotted>\d{1,2}|[a-h])(?:、|\.(?=[\s*])))",
    re.MULTILINE,
)
type _Run = tuple[object, ...]
"""What the labels of one list have in common."""


def parts_of(document: Document) -> list[range]:
    """The stretch of source of each part that the next one of its list follows, in order of their starts."""
    found = []
    last: dict[_Run, tuple[int, int]] = {}
    for run, number, start in _labels(document):
        if run in last and last[run][0] + 1 == number:
            found.append(range(last[run][1], start))
        last[run] = number, start
    return sorted(found, key=lambda part: part.start)


def _labels(document: Document) -> Iterator[tuple[_Run, int, int]]:
    """Each with its number in its list, and its offset."""
    taken = [span for span in document.spans if span.kind in ("inline", "display", "code")]
    lists: list[tuple[re.Match[str], list[int]]] = []
    for mark in _MARK.finditer(document.source):
        before = bisect_right(taken, mark.start(), key=lambda span: span.start)
        if before and mark.start() < taken[before - 1].end:
            continue
        if label := mark["label"] or mark["dotted"]:
            style = "1" if label.isdigit() else "i" if label in _ROMAN else "a"
            number = int(label) if style == "1" else _ROMAN.index(label) if style == "i" else ord(label[0])
            yield (style, mark["indent"], bool(mark["dotted"]), bool(mark["bracket"])), number, mark.start()
        elif mark["edge"] == "begin":
            lists.append((mark, []))
        elif mark["edge"]:
            del lists[-1:]
        # The bullets of a slide are its sentences.
        elif lists and lists[-1][0]["list"] not in ("itemize", "description"):
            opening, items = lists[-1]
            items.append(mark.start())
            yield (opening.start(),), len(items), mark.start()
