"""File -> prose and formula spans that remember where they came from."""

from verify.documents.discovery import find_notes
from verify.documents.edits import edited_bytes
from verify.documents.formats import comment
from verify.documents.limits import UnreadableFile
from verify.documents.model import Document, Span
from verify.documents.reading import parse_document, read_document

__all__ = [
    "Document",
    "Span",
    "UnreadableFile",
    "comment",
    "edited_bytes",
    "find_notes",
    "parse_document",
    "read_document",
]
