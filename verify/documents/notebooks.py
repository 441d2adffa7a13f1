"""Jupyter notebooks. The source of a notebook is its cells, each followed by a line end."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.documents.files import normalise
from verify.documents.limits import UnreadableFile
from verify.documents.macros import Macros
from verify.documents.markdown import reader_for
from verify.documents.model import Span
from verify.documents.traced import Range

_BETWEEN = re.compile(r"[\s,:]*")
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)
_MATHEMATICS_MAGIC = re.compile(r"%%(?:latex|markdown)\b")


class Cell(NamedTuple):
    kind: str
    text: str


class Notebook(NamedTuple):
    cells: list[Cell]
    language: str

    @property
    def source(self) -> str:
        return "".join(cell.text for cell in self.cells)

    @property
    def starts(self) -> tuple[int, ...]:
        starts = [0]
        for cell in self.cells:
            starts.append(starts[-1] + len(cell.text))
        return tuple(starts[:-1])

    def spans(self, macros: Macros) -> Iterator[Span]:
        reader = reader_for("".join(cell.text for cell in self.cells if cell.kind == "markdown"))
        for (kind, text), start in zip(self.cells, self.starts, strict=True):
            if kind == "markdown" or (kind == "code" and _MATHEMATICS_MAGIC.match(text)):
                yield from reader(text, macros, start).read()
                # A cell ends its last paragraph.
                yield Span("prose", "\n\n", start + len(text) - 1, start + len(text))
            elif kind == "code" and text.strip():
                yield Span("code", text, start, start + len(text), language=self.language)


def parse_notebook(text: str, name: str) -> Notebook:
    try:
        content = json.loads(text)
        cells = [
            Cell(cell["cell_type"], normalise("".join(cell.get("source", ""))) + "\n") for cell in content["cells"]
        ]
        metadata = content.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        return Notebook(cells, (language or "python").lower())
    except json.JSONDecodeError as error:
        raise UnreadableFile(f"{name}: is not valid JSON at line {error.lineno}: {error.msg.lower()}") from None
    except KeyError, TypeError, AttributeError, RecursionError, ValueError:
        raise UnreadableFile(f"{name}: is not a Jupyter notebook in format 4") from None


def character_ranges(text: str) -> list[Range]:
    """Where in the notebook's JSON each character of its source is written."""
    ranges: list[Range] = []
    cells = dict(_members(text, text.index("{")))["cells"]
    for _, cell in _members(text, cells[0]):
        start, end = dict(_members(text, cell[0])).get("source", (cell[0], cell[0]))
        strings = [string for _, string in _members(text, start)] if text[start] == "[" else [(start, end)]
        previous = ""
        for first, last in strings:
            for written in _CHARACTER.finditer(text, first + 1, last - 1):
                character = json.loads(f'"{written[0]}"') if written[0][0] == "\\" else written[0]
                if previous + character == "\r\n":
                    ranges[-1] = (ranges[-1][0], written.end())
                else:
                    ranges.append(written.span())
                previous = character
        inside = strings[-1][1] - 1 if strings else start
        ranges.append((inside, inside))
    return ranges


def _members(text: str, opening: int) -> Iterator[tuple[str, Range]]:
    """The keys and value ranges of the JSON object or array at `opening`."""
    decoder = json.JSONDecoder()
    at = opening + 1
    while text[at := _skip(text, at)] not in "}]":
        key = ""
        if text[opening] == "{":
            key, at = decoder.raw_decode(text, at)
        start = _skip(text, at)
        at = decoder.raw_decode(text, start)[1]
        yield key, (start, at)


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at
