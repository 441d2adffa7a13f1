"""`--fix` and `--diff`."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from verify.auditing.fixes import NotWritten, plan_fix
from verify.auditing.fixes import write as write_plan
from verify.auditing.note import Note
from verify.documents.model import Document
from verify.results import Claim, Edit, Place, Repair, Verdict

Run = Callable[..., Any]
Write = Callable[[str, str], Path]

WRONG = "我们把下面这个平方展开，就可以得到结果：\r\n\r\n$$(a+b)^2 = a^2 + 2ab - b^2$$\r\n"
RIGHT = WRONG.replace("- b^2", "+ b^2")


def engine_that_repairs(monkeypatch: pytest.MonkeyPatch, repairs: dict[str, str], *, safe: bool = True) -> None:
    def check_document(document: Document) -> list[Claim]:
        claims = []
        for old, new in repairs.items():
            for found in re.finditer(old, document.source):
                repair = Repair("", "", (Edit(*found.span(), old, new),), safe)
                claims.append(Claim(Place(1, 1, 1, 2, *found.span()), Verdict.REFUTED, "rule", "", repair=repair))
        return claims

    monkeypatch.setattr("verify.auditing.note.check_document", check_document)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_fix_changes_no_other_byte_and_a_second_run_nothing(run: Run, encoding: str) -> None:
    note = Path("note.md")
    note.write_bytes(WRONG.encode(encoding))
    assert run("audit", "note.md", "--fix").exit_code == 0
    assert note.read_bytes() == RIGHT.encode(encoding)
    written = note.stat().st_ino
    assert run("audit", "note.md", "--fix").stderr == ""
    assert (note.stat().st_ino, list(Path().iterdir())) == (written, [note])


def test_a_notebook_keeps_its_json(run: Run, write: Write) -> None:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": WRONG.splitlines(keepends=True)}]
    text = json.dumps({"nbformat": 4, "cells": cells}, indent=3)
    note = write("note.ipynb", text)
    run("audit", "note.ipynb", "--fix")
    assert note.read_text() == text.replace("- b^2", "+ b^2")


def test_diff_shows_the_change_and_makes_none(run: Run, write: Write) -> None:
    note = write("note.md", WRONG)
    result = run("audit", "note.md", "--diff")
    assert (result.exit_code, note.read_bytes()) == (1, WRONG.encode())
    assert b"-$$(a+b)^2 = a^2 + 2ab - b^2$$\r\n+$$(a+b)^2 = a^2 + 2ab + b^2$$\r\n" in result.stdout_bytes


@pytest.mark.parametrize("note", [WRONG, RIGHT])
def test_standard_input_is_fixed_onto_standard_output(run: Run, note: str) -> None:
    assert run("audit", "-", "--fix", stdin=note.encode()).stdout_bytes == RIGHT.encode()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX modes and links")
def test_a_link_and_the_mode_are_kept(run: Run, write: Write) -> None:
    note = write("real.md", WRONG)
    note.chmod(0o640)
    Path("link.md").symlink_to(note)
    result = run("audit", "link.md", "--fix")
    assert (result.exit_code, Path("link.md").is_symlink()) == (0, True)
    assert (note.read_bytes(), note.stat().st_mode & 0o777) == (RIGHT.encode(), 0o640)


def test_a_read_only_note_is_left_and_still_reported(run: Run, write: Write) -> None:
    note = write("note.md", WRONG)
    note.chmod(0o444)
    result = run("audit", "note.md", "--fix")
    assert (result.exit_code, result.stderr) == (2, "error: note.md: left as it is: it is read-only\n")
    assert note.read_bytes() == WRONG.encode()
    assert "1 refuted" in result.stdout


def test_a_note_that_changed_meanwhile_is_left(write: Write) -> None:
    note = write("note.md", WRONG)
    plan = plan_fix(Note("note.md"))
    note.write_text("New words.")
    with pytest.raises(NotWritten, match="changed during the audit"):
        write_plan(plan)
    assert (note.read_text(), list(note.parent.iterdir())) == ("New words.", [note])


def test_a_silenced_claim_is_not_fixed(write: Write) -> None:
    write("note.md", "<!-- verify: ignore-file -->\n" + WRONG)
    assert plan_fix(Note("note.md")).repairs == 0


def test_repairs_repeat_and_never_overlap(write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    engine_that_repairs(monkeypatch, {"ab": "c", "bx": "WRONG", "cx": "done"})
    write("note.md", "abx abx")
    plan = plan_fix(Note("note.md"))
    assert (plan.fixed, plan.repairs, plan.remaining.claims) == (b"done done", 4, ())


def test_a_repair_with_a_rival_is_not_applied(write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    engine_that_repairs(monkeypatch, {"a": "b"}, safe=False)
    write("note.md", "a")
    assert plan_fix(Note("note.md")).repairs == 0


def test_repairs_that_undo_each_other_change_nothing(write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    engine_that_repairs(monkeypatch, {"a": "b", "b": "a"})
    write("note.md", "a")
    plan = plan_fix(Note("note.md"))
    assert (plan.repairs, plan.report.error) == (0, "note.md: left as it is: its repairs do not settle")
