"""How much a note may ask of the readers. Each limit is far above what real books need."""

MAX_FILE_BYTES = 50_000_000
"""Notebooks carry their figures, so a file may be much larger than its text."""
MAX_TEXT_LENGTH = 5_000_000
MAX_FORMULA_LENGTH = 20_000
MAX_MACRO_DEPTH = 50
MAX_CALL_TOKENS = 100_000
"""Read or written by one macro call, with the calls that it makes."""
MAX_NOTE_TOKENS = 500_000
"""The same for all the calls of a note, which gets TOKENS_PER_CHARACTER more for its length."""
TOKENS_PER_CHARACTER = 4
MAX_INPUT_DEPTH = 30


class UnreadableFile(Exception):
    """The message is one line that names the file and the cause."""
