"""Audits many notes, in worker processes."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from verify.auditing.config import SettingsFinder
from verify.auditing.note import Note, audit_note, failure
from verify.auditing.workers import Lost, available_cores, run_tasks
from verify.documents import find_notes
from verify.reports import FileReport

TIMEOUT = 300.0


def gather(paths: Sequence[str], *, cache: bool = True, force_exclude: bool = False) -> list[Note]:
    """The notes in `paths`, each with its settings. A file named outright is excluded only by `force_exclude`."""
    finder = SettingsFinder()
    named = set() if force_exclude else set(paths)
    notes = [Note(path, finder.for_note(path), cache) for path in dict.fromkeys(find_notes(paths, ()))]
    return [note for note in notes if note.path in named or not note.settings.excludes(note.path)]


def audit_notes(notes: Sequence[Note], *, jobs: int | None = None, timeout: float = TIMEOUT) -> list[FileReport]:
    return for_each_note(audit_note, notes, jobs=jobs, timeout=timeout)


def for_each_note[Result](
    function: Callable[[Note], Result], notes: Sequence[Note], *, jobs: int | None, timeout: float
) -> list[Result | FileReport]:
    """Results in the order of `notes`. A note that kills or stalls its worker gives a report with an error."""
    results: dict[Note, Result | FileReport] = {}
    # A big note started last would keep one core busy while the others idle.
    largest_first = sorted(notes, key=_size, reverse=True)
    with _progress(len(notes)) as show:
        for note, result in run_tasks(function, largest_first, jobs=jobs or available_cores(), timeout=timeout):
            results[note] = failure(note.path, f"not audited: {result.cause}") if isinstance(result, Lost) else result
            show(len(results))
    return [results[note] for note in notes]


def _size(note: Note) -> int:
    try:
        return Path(note.path).stat().st_size
    except OSError:
        return 0


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """One line that rewrites itself. Rich's bar runs a thread, and a process with threads cannot fork safely."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda done: None
        return

    def show(done: int) -> None:
        print(
            f"\rAuditing [{'#' * (20 * done // total):-<20}] {done}/{total} notes", end="", file=sys.stderr, flush=True
        )

    show(0)
    try:
        yield show
    finally:
        print(f"\r{'':60}\r", end="", file=sys.stderr, flush=True)
