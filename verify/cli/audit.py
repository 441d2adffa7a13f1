"""`verify audit`.

It runs on every save, so argparse reads its options: starting Typer takes half as long as importing SymPy.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TextIO

from verify.auditing.rules import unknown_name
from verify.cli.errors import complain, fail, finish
from verify.output import FORMATS, render
lazy from verify.auditing.batch import audit_notes, gather
lazy from verify.auditing.config import BadSettings, SettingsFinder
lazy from verify.auditing.fixes import NotWritten, plan_fixes, write
lazy from verify.auditing.note import Note
lazy from verify.auditing.workers import available_cores
lazy from verify.documents.limits import MAX_FILE_BYTES
lazy from verify.output.diff import unified
lazy from verify.output.statistics import counted
lazy from verify.reports import FileReport, fails

SUMMARY = "Check every claim in notes."
_FLAGS = {
    "--fix": "apply the repairs that were checked and have no rival",
    "--diff": "show what --fix would change, and change nothing",
    "--strict": "fail on slips and conditional steps too",
    "--exit-zero": "do not fail because of findings",
    "-v --verbose": "show every claim, not only findings",
    "--statistics": "count verdicts by rule, and the reasons for unchecked",
    "--no-cache": "neither read nor write the cache",
    "--force-exclude": "apply the exclude setting to named files too",
}
_LONGEST_TIMEOUT = 86_400


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        fail(f"{message} (see `verify audit --help`)")


def main(arguments: Sequence[str]) -> NoReturn:
    options = _options(arguments)
    notes = _notes(options)
    if options.diff:
        patch, reports = _diff(notes, options.jobs, options.timeout)
        _deliver(patch, options.output, sys.stdout)
        finish([report.error for report in reports], failed=bool(patch) and not options.exit_zero)
    reports = (_fix if options.fix else audit_notes)(notes, jobs=options.jobs, timeout=options.timeout)
    stream = sys.stderr if options.fix and "-" in options.paths else sys.stdout  # The fixed note has standard output.
    colour = options.output is None and _takes_colour(stream)
    text = render(
        reports,
        options.format,
        colour=colour,
        verbose=options.verbose,
        statistics=options.statistics,
        jobs=options.jobs or available_cores(),
    )
    _deliver(text, options.output, stream)
    failed = any(fails(claim, strict=options.strict) for report in reports for claim in report.claims)
    finish([report.error for report in reports], failed=failed and not options.exit_zero)


def _options(arguments: Sequence[str]) -> Namespace:
    statuses = (
        "Exits with 0 if nothing is refuted, 1 if something is, and 2 for bad usage or a note that cannot be read."
    )
    parser = _Parser("verify audit", "%(prog)s [OPTIONS] PATH...", SUMMARY, statuses, allow_abbrev=False)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="notes, folders of notes, or - for standard input")
    add("--format", default="text", metavar="NAME", help=f"one of {', '.join(FORMATS)}")
    add("-o", "--output", type=Path, metavar="FILE", help="write the report to this file")
    for names, effect in _FLAGS.items():
        add(*names.split(), action="store_true", help=effect)
    add("-j", "--jobs", type=int, metavar="N", help="worker processes (default: one for each core)")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="the limit for one note (default: %(default)s)")
    add("--stdin-filename", default="stdin.md", metavar="PATH", help="the name of the note on standard input")
    end = arguments.index("--") if "--" in arguments else len(arguments)  # Intermixed parsing ignores this mark.
    options = parser.parse_intermixed_args(arguments[:end])
    options.paths += arguments[end + 1 :]
    if fault := _usage_fault(options) or _output_fault(options.output, options.paths):
        fail(fault)
    return options


def _usage_fault(options: Namespace) -> str:
    if not options.paths:
        return "name a note or a folder, as in `verify audit notes/`"
    if options.format not in FORMATS:
        return f"--format: {unknown_name('format', options.format, FORMATS)}"
    if options.diff and (options.fix or options.format != "text"):
        return f"--diff cannot be combined with {'--fix' if options.fix else '--format'}"
    if options.jobs is not None and options.jobs < 1:
        return "--jobs must be at least 1"
    if not 0 < options.timeout <= _LONGEST_TIMEOUT:
        return f"--timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds"
    return ""


def _output_fault(output: Path | None, paths: list[str]) -> str:
    if output is None:
        return ""
    if os.path.isdir(output) or not os.path.isdir(output.parent):  # noqa: PTH112, which never raises
        return f"--output: {output} is not the name of a file in a folder that exists"
    if os.path.realpath(output) in map(os.path.realpath, paths):
        return f"--output: the report would overwrite the note {output}"
    return ""


def _notes(options: Namespace) -> list[Note]:
    cache, name = not options.no_cache, options.stdin_filename
    try:
        notes = gather(
            [path for path in options.paths if path != "-"], cache=cache, force_exclude=options.force_exclude
        )
        if "-" in options.paths:
            notes.append(Note(name, SettingsFinder().for_note(name), cache, _standard_input()))
    except BadSettings as error:
        fail(str(error))
    if options.output:  # The report of an earlier run is not a note.
        notes = [note for note in notes if os.path.realpath(note.path) != os.path.realpath(options.output)]
    if not notes:
        complain("no notes were found", "warning")
    return notes


def _standard_input() -> bytes:
    if sys.stdin is None:
        fail("standard input is closed")
    content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        fail(f"standard input is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
    return content


def _diff(notes: list[Note], jobs: int | None, timeout: float) -> tuple[str, list[FileReport]]:
    plans = plan_fixes(notes, jobs=jobs, timeout=timeout)
    return "".join(map(unified, plans)), [plan.report for plan in plans]


def _fix(notes: list[Note], *, jobs: int | None, timeout: float) -> list[FileReport]:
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
