"""Notes to audit, and a way to run the command as a user does."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from typer.testing import CliRunner

from verify.cli.app import build_app
from verify.documents import parse_document
from verify.reports import FileReport
from verify.results import Claim, Place, Verdict


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty working folder, with a cache of its own."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return work


@pytest.fixture(autouse=True)
def forked_workers(monkeypatch: pytest.MonkeyPatch) -> None:
    """Workers must see what a test has patched, though the test runner has threads."""
    monkeypatch.setattr("verify.auditing.workers._can_fork", lambda: sys.platform == "linux")


@pytest.fixture
def write(folder: Path) -> Callable[[str, str], Path]:
    def write_file(name: str, text: str) -> Path:
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    return write_file


@pytest.fixture
def run() -> Callable[..., Any]:
    import verify.driver  # noqa: F401  Forked workers then start with the engine loaded.

    def run_command(*arguments: str, stdin: bytes | None = None) -> Any:
        return CliRunner().invoke(build_app(arguments), arguments, input=stdin, catch_exceptions=False)

    return run_command


@pytest.fixture
def report_on() -> Callable[..., FileReport]:
    """A report with one hand-made claim, on the first `marked` in `source`."""

    def make(source: str, marked: str, path: str = "note.md", **fields: Any) -> FileReport:
        document = parse_document(source, path)
        start = document.source.index(marked)
        end = start + len(marked)
        first, last = document.position(start), document.position(end)
        place = Place(first.line, first.column, last.line, last.column, start, end, first.cell)
        defaults = {"verdict": Verdict.REFUTED, "rule": "step", "message": "The sides differ.", "latex": "a = b"}
        return FileReport(path, document, (Claim(place, **defaults | fields),))

    return make
