"""Finds the notes that the user means."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

lazy from pathspec import GitIgnoreSpec

from verify.documents.files import read_supporting_file
from verify.documents.formats import SUFFIXES, format_of
lazy from verify.documents.projects import Project

type Rules = tuple[tuple[Path, GitIgnoreSpec], ...]

_TOOL_FOLDERS = {"node_modules", "__pycache__", "site-packages"}


def find_notes(paths: Iterable[str], excludes: Iterable[str] = ()) -> list[str]:
    """Each note once, spelt as the user gave it. `excludes` are .gitignore patterns; a named file always counts."""
    paths, excludes = list(paths), list(excludes)
    excluded = _rules(Path.cwd(), excludes)
    named = {os.path.realpath(path): path for path in reversed(paths)}
    notes: dict[str, str] = {}
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112
            folder = Path(path).resolve()
            found = list(_search(path, folder, _inherited_rules(folder), excluded + _rules(folder, excludes)))
        else:
            found = [path, *(file for file in _inputs(path) if not _matches(excluded, Path(file).resolve()))]
        for note in found:
            identity = os.path.realpath(note)
            notes.setdefault(identity, named.get(identity, note))
    return list(notes.values())


def _search(spelling: str, folder: Path, ignored: Rules, excluded: Rules) -> Iterator[str]:
    ignored += _gitignore(folder)
    try:
        entries = sorted(os.scandir(spelling), key=lambda entry: entry.name)
    except OSError:
        yield spelling  # Reading it will name the cause.
        return
    for entry in entries:
        place, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
        is_wanted = entry.name not in _TOOL_FOLDERS if is_folder else place.suffix.lower() in SUFFIXES
        if (
            not is_wanted
            or entry.name.startswith(".")
            or any(_matches(each, place, is_folder) for each in (ignored, excluded))
        ):
            continue
        path = entry.name if spelling == "." else entry.path
        if is_folder:
            yield from _search(path, place, ignored, excluded)
        elif entry.is_file():
            yield path


def _inputs(path: str) -> Iterator[str]:
    if format_of(path).name != "latex":
        return
    project = Project(Path(path))
    for item in project.walk(project.main):
        if isinstance(item, Path) and format_of(item.name).name == "latex":
            yield os.path.normpath(Path(path).parent / os.path.relpath(item, Path(path).parent.resolve()))


def _inherited_rules(folder: Path) -> Rules:
    """Those of the folders above, as far as the repository's root, unless they ignore the folder that was named."""
    rules: Rules = ()
    for above in (folder, *folder.parents):
        rules = (_gitignore(above) if above != folder else ()) + rules
        if os.path.lexists(above / ".git"):
            return () if _matches(rules, folder, is_folder=True) else rules
    return ()


def _gitignore(folder: Path) -> Rules:
    return _rules(folder, read_supporting_file(folder / ".gitignore").splitlines())


def _rules(folder: Path, patterns: list[str]) -> Rules:
    if not patterns:
        return ()
    spec = GitIgnoreSpec.from_lines([])
    for pattern in patterns:
        try:
            spec += GitIgnoreSpec.from_lines([pattern])
        except ValueError:
            continue  # As in git, a malformed pattern matches nothing.
    return ((folder, spec),)


def _matches(rules: Rules, place: Path, is_folder: bool = False) -> bool:
    """The deepest .gitignore that speaks of `place` decides."""
    for folder, spec in reversed(rules):
        if place.is_relative_to(folder):
            verdict = spec.check_file(place.relative_to(folder).as_posix() + "/" * is_folder).include
            if verdict is not None:
                return verdict
    return False
