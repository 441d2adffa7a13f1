"""Finds the parts of a note, such as (a), "Case 2" or a paragraph with a bold title. All formats write them alike."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from verify.documents.model import Document

_SEQUENCES = (
    [str(number) for number in range(100)],
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"],
    list("abcdefgh"),
    list("ABCDEFGH"),
    list("一二三四五六七八九十"),
)
_PLACES = {label: (kind, at) for kind, labels in enumerate(_SEQUENCES) for at, label in enumerate(labels)}
_MARK = re.compile(
    r"\\(?P<edge>begin|end)[ \t]*\{(?P<list>\w{0,20}(?:enum\w{0,20}|itemize|description|parts|questions))\*?\}"
    r"|\\(?:item|(?:sub)?part(?!\{)|question)(?![a-zA-Z])"
    r"|^(?P<indent>[ \t]{0,20}+)(?P<markup>(?:[>#*_ -]|\\(?:noindent|(?:textbf|textit|emph|paragraph)\{)){0,12}+)"
    r"(?:(?P<before>(?:[A-Z][a-z]{1,12} (?:case )?|[\u3400-\u9fff]{1,4}? ?)?[(（]?)"
    r"(?P<label>\d{1,2}|[iv]{1,4}|[a-hA-H一二三四五六七八九十])(?P<after>[)）、：*}]|[.:](?=[\s*}]))"
    r"|(?<=[*{])(?<![*-] \*)[^\W\d][\w -]{2,40}+(?:[.:：。][*}]|\*\*?[.:：。,]))",
    re.MULTILINE,
)
type _Run = tuple[object, ...]
"""What the labels of one list have in common."""


class Part(NamedTuple):
    start: int
    stop: int
    title: str
    """Empty unless it is set in bold or italics."""


def parts_of(document: Document) -> list[Part]:
    """Each part that the next one of its list follows, in order of their starts."""
    found = []
    last: dict[_Run, tuple[int, re.Match[str]]] = {}
    for run, number, mark in _labels(document):
        if run in last and last[run][0] + 1 == number:
            opening = last[run][1]
            is_titled = (opening["markup"] or "").endswith(("*", "{"))
            found.append(Part(opening.start(), mark.start(), opening[0] * is_titled))
        last[run] = number, mark
    return sorted(found)


def _labels(document: Document) -> Iterator[tuple[_Run, int, re.Match[str]]]:
    """Each with its number in its list."""
    taken = [span for span in document.spans if span.kind in ("inline", "display", "code")]
    lists: list[tuple[re.Match[str], Iterator[int]]] = []
    titles = count()
    for mark in _MARK.finditer(document.source):
        before = bisect_right(taken, mark.start(), key=lambda span: span.start)
        if before and mark.start() < taken[before - 1].end:
            continue
        if mark["label"] in _PLACES:
            kind, number = _PLACES[mark["label"]]
            yield (kind, mark["indent"], mark["before"], mark["after"]), number, mark
        elif mark["markup"] is not None:
            yield (), next(titles), mark
        elif mark["edge"] == "begin":
            lists.append((mark, count()))
        elif mark["edge"]:
            del lists[-1:]
        # The bullets of a slide are its sentences.
        elif lists and lists[-1][0]["list"] not in ("itemize", "description"):
            opening, items = lists[-1]
            yield (opening.start(),), next(items), mark
