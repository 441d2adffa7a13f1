"""Writes changes back into a file's bytes, leaving every other byte as it was."""

import codecs
import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from verify.documents.files import decode, read_bytes
from verify.documents.formats import format_of
from verify.documents.limits import UnreadableFile
lazy from verify.documents.notebooks import character_ranges

type Edit = tuple[int, int, str]


def edited_bytes(path: str, edits: Iterable[Edit], *, content: bytes | None = None) -> bytes:
    """The bytes of the file, or `content`, with each `source[start:end]` of its Document replaced by `new`."""
    content = read_bytes(path) if content is None else content
    text, encoding = decode(content, path)
    if encoding in ("utf_16", "utf_32"):
        encoding += "_le" if content.startswith(codecs.BOM_UTF16_LE) else "_be"
    place = _in_notebook if format_of(path).name == "notebook" else _in_text
    pieces, at = [], 0
    for start, end, new in place(text, sorted(edits)):
        if not at <= start <= end <= len(text):
            raise ValueError(f"{path}: the edits overlap or lie outside the file")
        pieces += [text[at:start], new]
        at = end
    try:
        original, edited = text.encode(encoding), ("".join(pieces) + text[at:]).encode(encoding)
    except UnicodeEncodeError as error:
        raise UnreadableFile(f"{path}: {error.object[error.start]!r} cannot be written in {encoding}") from None
    if not content.endswith(original):
        raise UnreadableFile(f"{path}: cannot be rewritten in {encoding} without changing other bytes")
    byte_order_mark = content[: len(content) - len(original)]
    return byte_order_mark + edited


def _in_text(text: str, edits: list[Edit]) -> Iterator[Edit]:
    shortened = [match.start() - count for count, match in enumerate(re.finditer("\r\n", text))]
    line_end = re.search("\r\n?|\n", text)
    for start, end, new in edits:
        new = new.replace("\n", line_end[0]) if line_end else new
        yield start + bisect_left(shortened, start), end + bisect_left(shortened, end), new


def _in_notebook(text: str, edits: list[Edit]) -> Iterator[Edit]:
    ranges = character_ranges(text)
    escapes_unicode = text.isascii() and "\\u" in text
    for start, end, new in edits:
        yield ranges[start][0], ranges[start][0], json.dumps(new, ensure_ascii=escapes_unicode)[1:-1]
        # One character at a time, so that the quotes and commas between a cell's lines stay.
        yield from ((first, last, "") for first, last in ranges[start:end])
