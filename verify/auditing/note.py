"""Audits one note in this process."""

import os
from dataclasses import dataclass, field
from pathlib import Path
lazy from traceback import extract_tb

from verify.auditing.comments import BadComment, read_silences
from verify.auditing.config import Settings, SettingsFinder
from verify.documents import UnreadableFile, read_document
from verify.documents.model import Document
from verify.reports import FileReport
from verify.results import Claim
lazy from verify.auditing import cache

# A run that is served from the cache never loads SymPy.
lazy from verify.driver import check_document
lazy from verify.meaning.assumptions import BadAssumption


@dataclass(frozen=True)
class Note:
    """A note to audit, and how."""

    path: str
    settings: Settings = field(default_factory=Settings)
    cache: bool = True
    content: bytes | None = None
    """Stands in for the file's bytes: standard input, or the note part-way through its fixes."""


def audit(path: str | os.PathLike[str], *, cache: bool = True) -> FileReport:
    """Check every claim of one note, under the `[tool.verify]` settings nearest to it.

    A note that cannot be read gives a report with an `error` and no claims. Bad settings raise ValueError.
    """
    name = os.fspath(path)
    return audit_note(Note(name, SettingsFinder().for_note(name), cache))


def audit_note(note: Note) -> FileReport:
    try:
        return _audit_document(read_document(note.path, macro_files=note.settings.macros, content=note.content), note)
    except UnreadableFile as error:
        return failure(note.path, str(error))
    except Exception as error:  # A fault of ours must not cost the other notes their results.
        return failure(note.path, _internal_error(error))


def failure(path: str, cause: str) -> FileReport:
    return FileReport(path, None, (), cause if cause.startswith(f"{path}:") else f"{path}: {cause}")


def _audit_document(document: Document, note: Note) -> FileReport:
    try:
        silences = read_silences(document)
        claims = _cached_claims(document) if note.cache else _claims(document)
    except BadComment as error:
        line, column, cell = document.position(error.offset)
        place = f"{note.path}:{f'cell {cell}:' if cell else ''}{line}:{column}"
        return FileReport(note.path, document, (), f"{place}: {error}")
    kept = tuple(
        claim
        for claim in claims
        if note.settings.reports(claim.rule) and not any(silence.covers(claim) for silence in silences)
    )
    return FileReport(note.path, document, kept, silenced=len(claims) - len(kept))


def _cached_claims(document: Document) -> list[Claim]:
    entry = cache.entry_for(document)
    claims = cache.load(entry)
    if claims is None:
        claims = _claims(document)
        cache.store(entry, claims)
    return claims


def _claims(document: Document) -> list[Claim]:
    try:
        return check_document(document)
    except BadAssumption as error:
        raise BadComment(error.offset, str(error)) from None


def _internal_error(error: Exception) -> str:
    frame = extract_tb(error.__traceback__)[-1]
    return f"internal error at {Path(frame.filename).name}:{frame.lineno}: {type(error).__name__}: {error}"
