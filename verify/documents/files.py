"""Bytes to text."""

import math
import re
from pathlib import Path
from typing import NamedTuple

lazy from charset_normalizer import from_bytes

from verify.documents.limits import MAX_FILE_BYTES, UnreadableFile

_OTHER_ENCODINGS = ["utf_16", "utf_32", "gb18030", "cp1252"]
_FIXED_SPACE = re.compile("[\u00a0\u2007\u202f]")
_CONTROL = re.compile("[\x01-\x08\ud800-\udfff]")


class Decoded(NamedTuple):
    text: str
    encoding: str


def read_bytes(path: str) -> bytes:
    file = Path(path)
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise UnreadableFile(f"{path}: is not a regular file")
        if size > MAX_FILE_BYTES:
            raise UnreadableFile(f"{path}: is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        return file.read_bytes()
    except OSError as error:
        raise UnreadableFile(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None


def decode(content: bytes, path: str) -> Decoded:
    try:
        decoded = Decoded(content.decode("utf_8_sig"), "utf_8")
    except UnicodeDecodeError:
        decoded = _detect(content, path)
    if "\0" in decoded.text:
        raise UnreadableFile(f"{path}: is not a text file: it holds a NUL character")
    return decoded


def _detect(content: bytes, path: str) -> Decoded:
    # Mathematics looks like noise to the detector, so it may not reject a reading.
    match = from_bytes(content, cp_isolation=_OTHER_ENCODINGS, threshold=math.inf, preemptive_behaviour=False).best()
    if match is None:
        raise UnreadableFile(f"{path}: is not a text file in UTF-8, UTF-16 with a BOM, GB18030 or Windows-1252")
    return Decoded(str(match), match.encoding)


def normalise(text: str) -> str:
    """One kind of line end and of space. Only CRLF changes the length, which `edits` relies on."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROL.sub("\ufffd", _FIXED_SPACE.sub(" ", text))


def read_supporting_file(path: Path) -> str:
    """The text of a file that a note refers to. If it is unreadable, its macros merely stay unknown."""
    try:
        return normalise(decode(read_bytes(str(path)), str(path)).text)
    except UnreadableFile:
        return ""
