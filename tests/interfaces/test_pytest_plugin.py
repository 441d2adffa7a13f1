"""Whole pytest runs."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import pytest

NOTE = r"""We have $(a+b)^2 = a^2 + 2ab + b^2$.

Also $(c+d)^2 = c^2 + 2cd - d^2$.

Then $2(u+v = 2u + 2v$.

And $x = \frac{1}{$.

>>> open("executed", "w")
"""


@pytest.fixture(autouse=True)
def project(write: Callable[[str, str], Path]) -> None:
    write("pytest.ini", "")
    write("notes/algebra.txt", NOTE)
    write("test_own.py", "import sys\ndef test_own():\n    assert 'verify.reports' not in sys.modules\n")


def run_pytest(*arguments: str) -> tuple[int, str]:
    """Only the plugins under test are loaded, because the others take seconds."""
    plugins = ["--disable-plugin-autoload", "-p", "verify", *(["-p", "xdist"] if "-n" in arguments else [])]
    done = subprocess.run([sys.executable, "-m", "pytest", *plugins, *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def test_each_verdict_has_its_outcome_and_failures_can_be_rerun() -> None:
    status, output = run_pytest("--verify-notes", "notes", "-rsf")
    assert status == 1
    assert "FAILED notes/algebra.txt::line3-" in output
    assert "SKIPPED [1] notes/algebra.txt" in output
    assert all(part in output for part in ("3 | Also $(c+d)^2", "counterexample", "fix:", "NoteWarning"))
    assert not any(part in output for part in ("Traceback", "pytest_plugin.py", "test_own"))
    assert " 1 failed" in (last := run_pytest("--verify-notes", "notes", "--lf")[1].splitlines()[-1])
    assert "passed" not in last


def test_strict_fails_a_slip_chosen_by_keyword() -> None:
    status, output = run_pytest("--verify-notes", "notes", "--verify-strict", "-k", "line5-")
    assert status == 1
    assert "FAILED notes/algebra.txt::line5-" in output
    assert "line3-" not in output


def test_xdist_and_junit_and_a_note_is_never_a_doctest() -> None:
    run_pytest("--verify-notes", "notes", "notes/algebra.txt", "-n", "2", "--junitxml", "junit.xml")
    failed = [case for case in ElementTree.parse("junit.xml").iter("testcase") if case.find("failure") is not None]
    assert [case.get("name", "").partition("-")[0] for case in failed] == ["line3"]
    assert not Path("executed").exists()


def test_a_missing_note_fails() -> None:
    status, output = run_pytest("--verify-notes", "absent.md")
    assert status == 1
    assert "FAILED absent.md::readable" in output


def test_without_the_flag_nothing_is_loaded() -> None:
    status, output = run_pytest()
    assert status == 0
    assert " 1 passed " in output


def test_a_project_with_threads_and_warnings_as_errors_can_run(write: Callable[[str, str], Path]) -> None:
    write("conftest.py", "import threading\nthreading.Thread(target=threading.Event().wait, daemon=True).start()\n")
    write("right.md", "We have $(a+b)^2 = a^2 + 2ab + b^2$.\n")
    status, output = run_pytest("-W", "error", "--verify-notes", "right.md")
    assert (status, "1 passed" in output) == (0, True)
