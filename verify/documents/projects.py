"""The files around a note: what it inputs, what inputs it, and the macros that they define."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from verify.documents.files import read_supporting_file
from verify.documents.limits import MAX_INPUT_DEPTH
from verify.documents.macros import Definition, Input, statements
from verify.documents.sites import embedded_definitions

TEX_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".def")
_PAGE_SUFFIXES = (".md", ".qmd", ".rmd", ".html", ".rst")
_SITE_SETTINGS = ("_config.yml", "_quarto.yml", "myst.yml", "conf.py", "mkdocs.yml", "_output.yml")
_SITE_SCRIPTS = ("_includes/*.html", "_layouts/*.html", "docs/javascripts/*.js")
_ROOT_MARKS = (".git", ".hg", "pyproject.toml", "latexmkrc", ".latexmkrc")
_LEVELS_TO_MAIN_FILE = 4

_CLASS = re.compile(r"^[^%\n]{0,80}\\documentclass(?!\[[^\]]*\]\{subfiles\})", re.M)
_NAMED_MAIN = re.compile(
    r"%[ \t]*![ \t]*TEX[ \t]+root[ \t]*=[ \t]*([^\n]+)|\\documentclass\[([^\]]+)\]\{subfiles\}", re.I
)
_PAGE_INPUT = re.compile(
    r"(?:\{\{< include |\{include\} |\.\. include:: |child ?= ?"
    r"|before_body: |in_header: |include-(?:in-header|before-body): )"
    r"[\"']?([\w./-]{1,200})"
)


class _Outline(NamedTuple):
    statements: tuple[Definition | Input, ...]
    is_main: bool = False


def _outline(file: Path) -> _Outline:
    try:
        status = file.stat()
    except OSError:
        return _Outline(())
    return _read_outline(file, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _read_outline(file: Path, *_stamp: int) -> _Outline:
    """Cached, because every chapter of a book asks about all the others."""
    text = read_supporting_file(file)
    if file.suffix.lower() in TEX_SUFFIXES:
        return _Outline(tuple(statements(text)), _CLASS.search(text) is not None)
    return _Outline((*embedded_definitions(text), *page_inputs(text)))


def page_inputs(text: str) -> list[Input]:
    return [Input(name) for name in _PAGE_INPUT.findall(text)]


def _present(folder: Path, names: tuple[str, ...]) -> list[Path]:
    # Making a Path costs more than asking the system, and nearly all the names are absent.
    prefix = str(folder).rstrip(os.sep) + os.sep
    return [folder / name for name in names if os.path.lexists(prefix + name)]


def _marked_root(folder: Path) -> Path | None:
    marked = (each for each in (folder, *folder.parents) if _present(each, _ROOT_MARKS))
    return next(marked, None)


def _root(folder: Path) -> Path:
    """The folder that inputs may not leave."""
    here = Path.cwd().resolve()
    is_project = folder.is_relative_to(here) and here != here.parent and here != Path(os.path.expanduser("~"))  # noqa: PTH111
    return _marked_root(folder) or (here if is_project else folder)


class Project:
    """Follows inputs from `main`, each file once."""

    def __init__(self, main: Path) -> None:
        self.main = main.resolve()
        self.root = _root(self.main.parent)
        self.visited = {self.main}

    def locate(self, name: str, source: Path) -> Path | None:
        """TeX looks beside the main file; other tools look beside the file that asks."""
        for folder in (self.main.parent, source.parent):
            for candidate in (f"{name}.tex", name):
                file = Path(os.path.realpath(folder / candidate.replace("\0", "")))
                is_text = file.suffix.lower() in TEX_SUFFIXES + _PAGE_SUFFIXES
                if is_text and file.is_relative_to(self.root) and os.path.isfile(file):  # noqa: PTH113
                    return file
        return None

    def follow(self, name: str, source: Path, depth: int = 0) -> Iterator[Definition | Path]:
        """The file `name`, then its definitions and the files that it inputs, in TeX's order."""
        file = self.locate(name, source)
        if file and file not in self.visited and depth < MAX_INPUT_DEPTH:
            self.visited.add(file)
            yield file
            yield from self.walk(file, depth + 1)

    def walk(self, file: Path, depth: int = 0) -> Iterator[Definition | Path]:
        for statement in _outline(file).statements:
            if isinstance(statement, Input):
                yield from self.follow(statement.name, file, depth)
            else:
                yield statement


def only_definitions(items: Iterator[Definition | Path]) -> list[Definition]:
    return [item for item in items if isinstance(item, Definition)]


def definitions_in(file: Path) -> list[Definition]:
    project = Project(file)
    return only_definitions(project.walk(project.main))


def tex_context(note: Path, text: str) -> tuple[Project, list[Definition]]:
    """The project of a TeX file, read as far as the point where the file comes in."""
    note = note.resolve()
    if not _CLASS.search(text):
        named = _named_main(note, text)
        for main in (*named, *_main_files_near(note)):
            project = Project(main)
            definitions: list[Definition] = []
            for item in project.walk(project.main):
                if item == note:
                    return project, definitions
                if isinstance(item, Definition):
                    definitions.append(item)
            if main in named:
                return project, definitions
    return Project(note), []


def _named_main(note: Path, text: str) -> list[Path]:
    named = _NAMED_MAIN.search(text, 0, 2000)
    if not named:
        return []
    project = Project(note)
    project.root = _marked_root(note.parent) or _folders_above(note)[-1]
    main = project.locate((named[1] or named[2]).strip(), note)
    return [main] if main and _outline(main).is_main else []


def _folders_above(note: Path) -> list[Path]:
    root = _marked_root(note.parent)
    return [folder for folder in note.parents[:_LEVELS_TO_MAIN_FILE] if root is None or folder.is_relative_to(root)]


def _main_files_near(note: Path) -> Iterator[Path]:
    for folder in _folders_above(note):
        yield from (file for file in sorted(folder.glob("*.tex")) if file != note and _outline(file).is_main)


def site_definitions(note: Path, text: str) -> list[Definition]:
    """The macros that a page gets from the settings of its site and from the files that it includes."""
    note = note.resolve()
    definitions: list[Definition] = []
    for folder in note.parents[:_LEVELS_TO_MAIN_FILE]:
        # Few notes have settings, so the root of the project is sought only then.
        if (settings := _present(folder, _SITE_SETTINGS)) and folder in _folders_above(note):
            for file in (*settings, *(file for pattern in _SITE_SCRIPTS for file in sorted(folder.glob(pattern)))):
                definitions += definitions_in(file) if file.resolve().is_relative_to(folder) else []
            break
    if included := page_inputs(text):
        project = Project(note)
        for (name,) in included:
            definitions += only_definitions(project.follow(name, note))
    return definitions
