from pathlib import Path

import pytest

from verify.documents import find_notes, read_document


@pytest.fixture(autouse=True)
def _in_a_repository(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")


def write(files: dict[str, str]) -> None:
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def formulas(path: str, *macro_files: Path) -> list[str]:
    return [span.text for span in read_document(path, macro_files=macro_files).spans if span.kind != "prose"]


BOOK = {
    "main.tex": r"\documentclass{book}\usepackage{amsmath,own}\input{parts/one}\include{parts/two}\def\b{late}",
    "own.sty": r"\def\a{x}",
    "parts/one.tex": r"\def\b{y} \input{parts/two}",
    "parts/two.tex": r"$\a\b$ \input parts/one",
}


def test_a_chapter_gets_the_macros_in_force_where_it_is_input() -> None:
    write(BOOK)
    assert formulas("parts/two.tex") == ["xy"]
    write({"own.sty": r"\def\a{z+}"})
    assert formulas("parts/two.tex") == ["z+y"]


def test_each_input_is_a_note_once() -> None:
    write(BOOK)
    assert find_notes(["main.tex"], []) == ["main.tex", "parts/one.tex", "parts/two.tex"]
    assert find_notes(["main.tex", "./parts/two.tex", "."], []) == ["main.tex", "parts/one.tex", "./parts/two.tex"]


def test_a_chapter_can_name_its_main_file() -> None:
    write({"a/main.tex": r"\documentclass{book}\def\a{x}", "b/one.tex": "% !TEX root = ../a/main.tex\n$\\a$"})
    assert formulas("b/one.tex") == ["x"]


def test_input_stays_in_the_project() -> None:
    outside = Path("../outside.tex").resolve()
    write({str(outside): r"\def\a{x}", "main.tex": rf"\input{{../outside}}\input{{{outside}}}\input{{link}} $\a$"})
    Path("link.tex").symlink_to(outside)
    assert formulas("main.tex") == [r"\a"]
    assert find_notes(["main.tex"], []) == ["main.tex"]


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "", "_includes/head.html": r'<script>c({TeX: {Macros: {a: "\\alpha"}}})</script>'},
        {"conf.py": r'mathjax3_config = {"tex": {"macros": {"a": r"\alpha"}}}'},
        {"myst.yml": "project:\n  math:\n    '\\a': '\\alpha'\n"},
        {"pages/_macros.qmd": r"$\newcommand{\a}{\alpha}$"},
    ],
)
def test_a_page_gets_the_macros_of_its_site(files: dict[str, str]) -> None:
    write({"pages/note.qmd": "{{< include _macros.qmd >}}\n$\\a$", **files})
    assert formulas("pages/note.qmd") == [r"\alpha"]


def test_a_site_above_the_project_is_not_its_own() -> None:
    write({"../myst.yml": "project:\n  math:\n    '\\a': '\\alpha'\n", "note.md": "$\\a$"})
    assert formulas("note.md") == [r"\a"]


def test_macro_files_serve_any_format() -> None:
    write({"defs.tex": r"\def\a{x}", "note.txt": r"于是\a=1"})
    assert formulas("note.txt", Path("defs.tex")) == ["x=1"]


def test_folders_honour_gitignore_and_excludes_but_named_files_always_count() -> None:
    names = ["a.md", "b.tmp.md", "c.png", "build/d.md", "drafts/e.md", "sub/f.tmp.md", "sub/g.tmp.md", ".cache/h.md"]
    write(dict.fromkeys(names, "") | {".gitignore": "build/\n*.tmp.md\n!\n", "sub/.gitignore": "!f.tmp.md"})
    assert find_notes(["."], ["drafts"]) == ["a.md", "sub/f.tmp.md"]
    assert find_notes(["./sub", "build", "b.tmp.md", "gone.md"], ["b.*"]) == [
        "./sub/f.tmp.md",
        "build/d.md",
        "b.tmp.md",
        "gone.md",
    ]
