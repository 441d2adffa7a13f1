"""Works out a note's fixes in memory, and writes them in one step."""

import os
import shutil
import stat
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from verify.auditing.batch import for_each_note
from verify.auditing.note import Note, audit_note
from verify.documents import UnreadableFile, edited_bytes
from verify.reports import FileReport
from verify.results import Edit

MOST_ROUNDS = 20


class NotWritten(Exception):
    """Says why a note was left as it is."""


@dataclass(frozen=True)
class Plan:
    report: FileReport
    """Of the note as it stands."""
    remaining: FileReport
    """Of the note once it is fixed."""
    original: bytes = b""
    fixed: bytes = b""
    repairs: int = 0


def plan_fixes(notes: Sequence[Note], *, jobs: int | None, timeout: float) -> list[Plan]:
    results = for_each_note(plan_fix, notes, jobs=jobs, timeout=timeout)
    return [Plan(result, result) if isinstance(result, FileReport) else result for result in results]


def plan_fix(note: Note) -> Plan:
    """One repair can uncover the next, so audit again until none is left: a second run then changes nothing."""
    report = audit_note(note)
    if not _next_repairs(report):
        return Plan(report, report)
    try:
        original = Path(note.path).read_bytes() if note.content is None else note.content
        return _repeat(note, report, original)
    except (NotWritten, UnreadableFile, OSError) as error:
        unfixed = replace(report, error=f"{note.path}: left as it is: {str(error).removeprefix(f'{note.path}: ')}")
        return Plan(unfixed, unfixed)


def _repeat(note: Note, report: FileReport, original: bytes) -> Plan:
    if audit_note(replace(note, content=original)).document != report.document:
        raise NotWritten("it changed during the audit")
    plan = Plan(report, report, original, original)
    for _ in range(MOST_ROUNDS):
        if not (repairs := _next_repairs(plan.remaining)):
            return plan
        edits = sorted({(edit.start, edit.end, edit.new) for repair in repairs for edit in repair})
        fixed = edited_bytes(note.path, edits, content=plan.fixed)
        remaining = audit_note(replace(note, content=fixed))
        if remaining.error:
            raise NotWritten("the repaired note could not be audited")
        plan = Plan(report, remaining, original, fixed, plan.repairs + len(repairs))
    raise NotWritten("its repairs do not settle")


def _next_repairs(report: FileReport) -> list[tuple[Edit, ...]]:
    """The safe repairs that do not touch one another. One that is left out is found again in the next round."""
    source = report.document.source if report.document else ""
    chosen: list[tuple[Edit, ...]] = []
    taken: set[Edit] = set()
    for claim in report.findings:
        if not (claim.repair and claim.repair.safe):
            continue
        fresh = tuple(edit for edit in claim.repair.edits if edit not in taken and edit.new != edit.old)
        if fresh and all(source[edit.start : edit.end] == edit.old and not _touches(edit, taken) for edit in fresh):
            chosen.append(fresh)
            taken.update(fresh)
    return chosen


def _touches(edit: Edit, others: set[Edit]) -> bool:
    return any(edit.start <= other.end and other.start <= edit.end for other in others)


def write(plan: Plan) -> None:
    """Replaces the file atomically, keeping its permissions and any symbolic link to it."""
    file = Path(plan.report.path).resolve()
    try:
        # The mode is tested too, because root may write anything.
        if not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
            raise NotWritten("it is read-only")
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".verify-") as folder:
            draft = Path(folder, file.name)
            with draft.open("wb") as stream:
                stream.write(plan.fixed)
                stream.flush()
                os.fsync(stream.fileno())
            shutil.copymode(file, draft)
            _keep_owner(file, draft)
            if file.read_bytes() != plan.original:
                raise NotWritten("it changed during the audit")
            draft.replace(file)
    except OSError as error:
        raise NotWritten(error.strerror) from None


def _keep_owner(file: Path, draft: Path) -> None:
    """A container's root must not take a user's note away from them."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.chown(draft, file.stat().st_uid, file.stat().st_gid)
