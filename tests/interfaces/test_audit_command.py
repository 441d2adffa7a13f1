"""`verify audit` and `verify rule`, as a user runs them."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from verify.auditing.rules import rule_modules

Run = Callable[..., Any]
Write = Callable[[str, str], Path]

RIGHT = "$$(a+b)^2 = a^2 + 2ab + b^2$$\n"
WRONG = "$$(a+b)^2 = a^2 - 2ab + b^2$$\n"
SLIP = "$$2(a+b = 2a + 2b$$\n"

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the patch only when forked")


def verdicts(result: Any) -> dict[str, list[str]]:
    return {file["path"]: [claim["verdict"] for claim in file["claims"]] for file in json.loads(result.stdout)["files"]}


@pytest.mark.parametrize(
    ("note", "options", "status"),
    [(RIGHT, [], 0), (WRONG, [], 1), (WRONG, ["--exit-zero"], 0), (SLIP, [], 0), (SLIP, ["--strict"], 1)],
)
def test_exit_status(run: Run, write: Write, note: str, options: list[str], status: int) -> None:
    write("note.md", note)
    assert run("audit", "note.md", *options).exit_code == status


def test_an_unreadable_file_costs_only_itself(run: Run, write: Write) -> None:
    write("wrong.md", WRONG)
    result = run("audit", "absent.md", "wrong.md", "--format", "json", "--exit-zero")
    assert (result.exit_code, verdicts(result)) == (2, {"absent.md": [], "wrong.md": ["refuted"]})
    assert result.stderr.startswith("error: absent.md: ")
    assert result.stderr.count("\n") == 1


@needs_fork
@pytest.mark.parametrize(("fault", "cause"), [(lambda: os._exit(7), "worker died"), (lambda: 1 / 0, "internal error")])
def test_a_crash_costs_only_its_note(
    run: Run, write: Write, monkeypatch: pytest.MonkeyPatch, fault: Callable[[], Any], cause: str
) -> None:
    from verify.driver import check_document

    monkeypatch.setattr(
        "verify.auditing.note.check_document", lambda note: fault() if "x" in note.path else check_document(note)
    )
    write("x.md", RIGHT + RIGHT)
    write("y.md", WRONG)
    result = run("audit", "x.md", "y.md", "--format", "json", "--jobs", "1")
    assert (result.exit_code, verdicts(result)) == (2, {"x.md": [], "y.md": ["refuted"]})
    assert cause in result.stderr


def test_output_is_the_same_for_any_jobs_and_from_the_cache(run: Run, write: Write) -> None:
    for number, note in enumerate([RIGHT, WRONG + RIGHT, SLIP]):
        write(f"notes/{number}.md", note)
    variants = [["--jobs", "1", "--no-cache"], ["--jobs", "3"], []]
    (output,) = {run("audit", "notes", "--format", "json", *options).stdout for options in variants}
    assert [file["path"] for file in json.loads(output)["files"]] == [f"notes/{number}.md" for number in range(3)]


def test_standard_input_takes_its_format_and_macros_from_its_name(run: Run, write: Write) -> None:
    write("pyproject.toml", '[tool.verify]\nmacros = ["macros.sty"]\n')
    write("macros.sty", r"\newcommand{\sq}[1]{(#1)^2}")
    note = r"\[ \sq{a+b} = a^2 + 2ab + b^2 \]".encode("utf-16")
    assert verdicts(run("audit", "-", "--stdin-filename", "a.tex", "--format", "json", stdin=note)) == {
        "a.tex": ["proved"]
    }


def test_an_earlier_report_is_not_audited(run: Run, write: Write) -> None:
    write("note.md", WRONG)
    for _ in range(2):
        assert run("audit", ".", "--format", "markdown", "--output", "report.md").stdout == ""
    assert "1 claim in 1 note" in Path("report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "jsn"], "did you mean 'json'"),
        (["--fix", "--diff"], "--diff cannot be combined with --fix"),
        (["--output", "note.md"], "would overwrite the note"),
        (["--output", "absent/report.md"], "in a folder that exists"),
        (["--fxi"], "--fxi"),
        (["--jobs", "0"], "--jobs"),
        (["--timeout", "nan"], "--timeout"),
    ],
)
def test_bad_usage_is_named(run: Run, write: Write, options: list[str], message: str) -> None:
    note = write("note.md", WRONG)
    result = run("audit", "note.md", *options)
    assert (result.exit_code, result.stdout, note.read_text()) == (2, "", WRONG)
    assert message in result.stderr


def test_a_folder_without_notes_gives_a_warning(run: Run) -> None:
    result = run("audit", ".")
    assert (result.exit_code, result.stderr) == (0, "warning: no notes were found\n")


def imported_by(*arguments: str) -> set[str]:
    call = [sys.executable, "-X", "importtime", "-m", "verify", *arguments]
    log = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


def test_only_what_is_needed_is_imported(write: Write) -> None:
    write("note.md", RIGHT)
    heavy = {"numpy", "scipy", "statsmodels", "matplotlib", "rich", "jinja2", "joblib"}
    assert imported_by("audit", "note.md") & (heavy | {"flint", "typer"}) == {"flint"}
    assert not imported_by("audit", "note.md") & (heavy | {"sympy", "flint"})
    assert not imported_by("--help") & (heavy | {"sympy", "flint"})


def test_every_rule_is_listed_and_explained(run: Run) -> None:
    listed = dict(line.split(maxsplit=1) for line in run("rule").stdout.splitlines())
    assert list(listed) == list(rule_modules())
    for name, summary in listed.items():
        assert summary in " ".join(run("rule", name).stdout.split())
    assert run("rule", "no-such-rule").exit_code == 2
