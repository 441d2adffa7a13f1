"""The author's say: `[tool.verify]`, and comments in the note."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import verify

Run = Callable[..., Any]
Write = Callable[[str, str], Path]

WRONG = "$a + a = 3a$"


def audited(run: Run, *arguments: str) -> list[str]:
    return [file["path"] for file in json.loads(run("audit", "--format", "json", *arguments).stdout)["files"]]


def test_excludes_are_relative_to_the_settings(run: Run, write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    write("pyproject.toml", '[tool.verify]\nexclude = ["/notes/drafts/"]\n')
    write("notes/pyproject.toml", '[project]\nname = "verify-me"\n')
    write("notes/drafts/a.md", WRONG)
    monkeypatch.chdir(write("notes/b.md", WRONG).parent)
    assert audited(run, ".") == ["b.md"]
    assert audited(run, "drafts/a.md") == ["drafts/a.md"]
    assert audited(run, "drafts/a.md", "--force-exclude") == []


@pytest.mark.parametrize(
    ("key", "own", "kept"), [("ignore", True, 0), ("ignore", False, 1), ("select", True, 1), ("select", False, 0)]
)
def test_rules_can_be_chosen(write: Write, key: str, own: bool, kept: int) -> None:
    note = write("note.md", WRONG)
    rule = verify.audit(note).claims[0].rule if own else "code"
    write("pyproject.toml", f'[tool.verify]\n{key} = ["{rule}"]\n')
    report = verify.audit(note)
    assert (len(report.claims), report.silenced) == (kept, 1 - kept)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exlude = []", "pyproject.toml:3: unknown setting 'exlude'; did you mean 'exclude'?"),
        ('exclude = "drafts"', "pyproject.toml:3: 'exclude' must be a list of strings"),
        ('ignore = ["cod"]', "pyproject.toml:3: unknown rule 'cod'; did you mean 'code'?"),
        ('macros = ["absent.tex"]', "pyproject.toml:3: the macro file 'absent.tex' does not exist"),
        ("exclude = oops", "line 3"),
    ],
)
def test_a_bad_setting_is_named_with_its_place(run: Run, write: Write, line: str, message: str) -> None:
    write("pyproject.toml", f"\ufeff[tool.verify]\r\n\r\n{line}\r\n")
    write("note.md", WRONG)
    result = run("audit", "note.md")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr


# X marks a wrong formula that the comments must silence, and Y one that they must leave.
@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("a.md", "Y\n\n<!-- verify: ignore -->\nX and X\nY"),
        ("a.md", "Y\nX <!-- verify: ignore -- a deliberate error -->\nY"),
        ("a.md", "Y\n<!-- verify: ignore --> X\nY"),
        ("a.md", "Y\n\n<!-- verify: ignore -->\n\n$$\nb + b = 3b \\\\\nc + c = 3c\n$$\n\nY"),
        ("a.md", "<!-- verify: ignore -->\nNothing here.\n\nY"),
        ("a.md", "Y\n\n<!-- verify: ignore -->"),
        ("a.md", "<!-- verify: ignore code -->\nY"),
        ("a.md", "Y\n\n<!-- verify: off -->\n\nX\n\nX\n\n<!-- verify: on -->\n\nY"),
        ("a.md", "Y\n\n<!-- verify: off -->\n\nX"),
        ("a.md", "X\n\n<!-- verify: ignore-file -->\n\nX"),
        ("a.tex", "Y\n% verify: ignore\n\\begin{align}\nb + b &= 3b \\\\\nc + c &= 3c\n\\end{align}\nY"),
        ("a.tex", "Y\nX % verify: ignore\nY"),
        ("a.tex", "\\begin{align}\nb + b &= 3b \\\\ % verify: ignore\nY\n\\end{align}"),
        ("a.tex", "\\begin{align}\nY \\\\\n% verify: ignore\nb + b &= 3b \\\\\nY\n\\end{align}"),
        ("a.rst", "Y\n\n.. verify: ignore\n\n.. math::\n\n   b + b = 3b\n\nY"),
    ],
)
def test_a_comment_silences_what_it_points_at_and_no_more(write: Write, name: str, note: str) -> None:
    inline = ":math:`{}`" if name.endswith("rst") else "{}" if note.startswith("\\begin") else "${}$"
    text = note.replace("X", inline.format("x + x = 3x")).replace("Y", inline.format("y + y = 3y"))
    report = verify.audit(write(name, text))
    assert ["y" in claim.latex for claim in report.claims] == [True] * note.count("Y")
    assert (report.error, report.silenced) == ("", text.count("= 3") - note.count("Y"))


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("ignor", "unknown comment 'ignor'; did you mean 'ignore'?"),
        ("ignore this one", "unknown rule 'this'"),
        ("on", "'on' has no 'off' before it"),
        ("assume the weather is fine", "note.md:3:"),
    ],
)
def test_a_bad_comment_is_named_with_its_place(run: Run, write: Write, comment: str, message: str) -> None:
    write("note.md", f"{WRONG}\n\n<!-- verify: {comment} -->\n")
    result = run("audit", "note.md")
    assert result.exit_code == 2
    assert result.stderr.startswith("error: note.md:3:")
    assert message in result.stderr
