"""File or text -> Document."""

from collections.abc import Sequence
from pathlib import Path

from verify.documents.files import decode, normalise, read_bytes
from verify.documents.formats import format_of
from verify.documents.limits import MAX_TEXT_LENGTH, UnreadableFile
from verify.documents.model import Document
lazy from verify.documents.macros import Macros
lazy from verify.documents.notebooks import parse_notebook
lazy from verify.documents.projects import definitions_in


def read_document(path: str, *, macro_files: Sequence[Path] = (), content: bytes | None = None) -> Document:
    """Read a note with the macros of its project. `content` stands in for the file's own bytes."""
    text = decode(read_bytes(path) if content is None else content, path).text
    return _document(text, path, Path(path), macro_files)


def parse_document(text: str, name: str) -> Document:
    """Read `text` in the format that the suffix of `name` tells. No file is opened."""
    return _document(text.removeprefix("\ufeff"), name, None, ())


def _document(text: str, name: str, file: Path | None, macro_files: Sequence[Path]) -> Document:
    format = format_of(name)
    notebook = parse_notebook(text, name) if format.name == "notebook" else None
    source = notebook.source if notebook else normalise(text)
    if len(source) > MAX_TEXT_LENGTH:
        raise UnreadableFile(f"{name}: is longer than the limit of {MAX_TEXT_LENGTH:,} characters")
    macros = Macros(len(source))
    for macro_file in macro_files:
        macros.define(definitions_in(macro_file))
    if notebook:
        return Document(name, source, tuple(notebook.spans(macros)), notebook.starts)
    return Document(name, source, tuple(format.read(source, macros, file)))
