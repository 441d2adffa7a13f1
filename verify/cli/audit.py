"""`verify audit`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from typer import Argument, Option

from verify.cli.errors import complain, fail, finish
from verify.output import FORMATS, render

if TYPE_CHECKING:
    from verify.auditing.note import Note
    from verify.reports import FileReport


def command(
    paths: Annotated[list[str], Argument(metavar="PATH", help="Notes, folders of notes, or - for standard input.")],
    format: Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(FORMATS)}.")] = "text",
    output: Annotated[Path | None, Option("--output", "-o", help="Write the report to this file.")] = None,
    fix: Annotated[bool, Option("--fix", help="Apply the repairs that were checked and have no rival.")] = False,
    diff: Annotated[bool, Option("--diff", help="Show what --fix would change, and change nothing.")] = False,
    strict: Annotated[bool, Option("--strict", help="Fail on slips and conditional steps too.")] = False,
    exit_zero: Annotated[bool, Option("--exit-zero", help="Do not fail because of findings.")] = False,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show every claim, not only findings.")] = False,
    statistics: Annotated[bool, Option("--statistics", help="Count verdicts by rule, and why unchecked.")] = False,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, help="Workers.  [default: one per core]")] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The limit for one note.")] = 300,
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor write the cache.")] = False,
    force_exclude: Annotated[bool, Option("--force-exclude", help="Apply `exclude` to named files too.")] = False,
    stdin_filename: Annotated[str, Option(metavar="PATH", help="The name of the note on standard input.")] = "stdin.md",
) -> None:
    """Check every claim in notes.

    Exits with 0 if nothing is refuted, 1 if something is, and 2 for bad usage or a note that cannot be audited.
    """
    from verify.auditing.batch import audit_notes
    from verify.reports import fails

    _check_usage(paths, format, output, fix=fix, diff=diff)
    if not 0 < timeout <= 86_400:
        fail("--timeout must be above 0 and at most 86400 seconds")
    notes = _notes(paths, stdin_filename, output, cache=not no_cache, force_exclude=force_exclude)
    if diff:
        text, reports = _diff(notes, jobs, timeout)
        _deliver(text, output, sys.stdout)
        finish([report.error for report in reports], failed=bool(text) and not exit_zero)
    reports = _fix(notes, jobs, timeout) if fix else audit_notes(notes, jobs=jobs, timeout=timeout)
    stream = sys.stderr if fix and "-" in paths else sys.stdout  # There the fixed note has standard output.
    colour = output is None and _takes_colour(stream)
    _deliver(render(reports, format, colour=colour, verbose=verbose, statistics=statistics), output, stream)
    failed = any(fails(claim, strict=strict) for report in reports for claim in report.claims)
    finish([report.error for report in reports], failed=failed and not exit_zero)


def _check_usage(paths: list[str], format: str, output: Path | None, *, fix: bool, diff: bool) -> None:
    from verify.auditing.rules import unknown_name

    if format not in FORMATS:
        fail(f"--format: {unknown_name('format', format, FORMATS)}")
    if diff and (fix or format != "text"):
        fail(f"--diff cannot be combined with {'--fix' if fix else '--format'}")
    if output and (output.is_dir() or not output.parent.is_dir()):
        fail(f"--output: {output} is a folder" if output.is_dir() else f"--output: there is no folder {output.parent}")
    if output and output.resolve() in [Path(path).resolve() for path in paths]:
        fail(f"--output: the report would overwrite the note {output}")


def _notes(paths: list[str], stdin_name: str, output: Path | None, *, cache: bool, force_exclude: bool) -> list["Note"]:
    from verify.auditing.batch import gather
    from verify.auditing.config import BadSettings, SettingsFinder
    from verify.auditing.note import Note

    try:
        notes = gather([path for path in paths if path != "-"], cache=cache, force_exclude=force_exclude)
        if "-" in paths:
            notes.append(Note(stdin_name, SettingsFinder().for_note(stdin_name), cache, _standard_input()))
    except BadSettings as error:
        fail(str(error))
    if output:  # The report of an earlier run is not a note.
        notes = [note for note in notes if Path(note.path).resolve() != output.resolve()]
    if not notes:
        complain("no notes were found", "warning")
    return notes


def _standard_input() -> bytes:
    from verify.documents.limits import MAX_FILE_BYTES

    content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        fail(f"standard input is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def _diff(notes: list["Note"], jobs: int | None, timeout: float) -> tuple[str, list["FileReport"]]:
    from verify.auditing.fixes import plan_fixes
    from verify.output.diff import unified

    plans = plan_fixes(notes, jobs=jobs, timeout=timeout)
    return "".join(map(unified, plans)), [plan.report for plan in plans]


def _fix(notes: list["Note"], jobs: int | None, timeout: float) -> list["FileReport"]:
    from verify.auditing.fixes import NotWritten, plan_fixes, write
    from verify.output.statistics import counted

    reports = []
    for note, plan in zip(notes, plan_fixes(notes, jobs=jobs, timeout=timeout), strict=True):
        try:
            if note.content is not None:
                sys.stdout.buffer.write(plan.fixed if plan.repairs else note.content)
            elif plan.repairs:
                write(plan)
                complain(f"{note.path}: {counted(plan.repairs, 'repair')}", "fixed")
            reports.append(plan.remaining)
        except NotWritten as error:
            reports.append(replace(plan.report, error=f"{note.path}: left as it is: {error}"))
    return reports


def _takes_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (stream.isatty() and os.environ.get("TERM") != "dumb")


def _deliver(text: str, output: Path | None, stream: TextIO) -> None:
    if output is None:
        print(text, end="", file=stream, flush=True)
        return
    try:
        output.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        fail(f"--output: cannot write {output}: {error.strerror}")
