"""`[tool.verify]` in the pyproject.toml nearest to a note."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
lazy import tomllib

lazy from pathspec import GitIgnoreSpec

from verify.auditing.rules import rule_modules, unknown_name

KEYS = ("exclude", "ignore", "macros", "select")


class BadSettings(ValueError):
    """Its message is one line that starts with the place of the fault."""


@dataclass(frozen=True)
class Settings:
    root: Path = Path()
    """The folder of the pyproject.toml, to which `exclude` is relative."""
    exclude: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    """The only rules to report; all of them when empty."""
    ignore: tuple[str, ...] = ()
    macros: tuple[Path, ...] = ()

    def reports(self, rule: str) -> bool:
        return rule not in self.ignore and (not self.select or rule in self.select)

    def excludes(self, note: str) -> bool:
        return bool(self.exclude) and self._excluded.match_file(_absolute(note).relative_to(self.root))

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines(self.exclude)


class SettingsFinder:
    """Reads each pyproject.toml once, however many notes lie under it."""

    def __init__(self) -> None:
        self._by_folder: dict[Path, Settings] = {}

    def for_note(self, note: str) -> Settings:
        return self._for_folder(_absolute(note).parent)

    def _for_folder(self, folder: Path) -> Settings:
        if folder not in self._by_folder:
            own = _read(folder / "pyproject.toml")
            self._by_folder[folder] = own or (
                Settings() if folder == folder.parent else self._for_folder(folder.parent)
            )
        return self._by_folder[folder]


def _absolute(note: str) -> Path:
    """The note itself may be a link to elsewhere: it is governed by the folder in which it appears."""
    return Path(note).parent.resolve() / Path(note).name


def _read(file: Path) -> Settings | None:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except OSError:
        return None
    except UnicodeDecodeError:
        raise BadSettings(f"{file}: a TOML file must be saved as UTF-8") from None
    if "verify" not in text:
        return None
    try:
        tools = tomllib.loads(text).get("tool")
    except tomllib.TOMLDecodeError as error:
        raise BadSettings(f"{file}: {error}") from None
    if not isinstance(tools, dict) or "verify" not in tools:
        return None
    if not isinstance(tools["verify"], dict):
        raise BadSettings(f"{file}: tool.verify must be a table")
    return _settings(tools["verify"], file, text)


def _settings(table: dict[str, Any], file: Path, text: str) -> Settings:
    for key, value in table.items():
        if fault := _fault(key, value, file.parent):
            raise BadSettings(f"{file}:{_line_of(key, text)}: {fault}")
    return Settings(
        root=file.parent,
        exclude=tuple(table.get("exclude", ())),
        select=tuple(table.get("select", ())),
        ignore=tuple(table.get("ignore", ())),
        macros=tuple(file.parent / name for name in table.get("macros", ())),
    )


def _fault(key: str, value: object, root: Path) -> str:
    if key not in KEYS:
        return unknown_name("setting", key, KEYS)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return f"'{key}' must be a list of strings"
    for item in value:
        if key in ("select", "ignore") and item not in rule_modules():
            return unknown_name("rule", item, rule_modules())
        if key == "macros" and not (root / item).is_file():
            return f"the macro file '{item}' does not exist"
        if key == "exclude" and not _is_pattern(item):
            return f"'{item}' is not a .gitignore pattern"
    return ""


def _is_pattern(pattern: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError, re.error:
        return False
    return True


def _line_of(key: str, text: str) -> int:
    """tomllib keeps no positions, so look for the key after the table's header."""
    header = max(text.find("tool.verify"), 0)
    found = re.compile(rf"{re.escape(key)}['\"]?\s*[=.\]]").search(text, header)
    return text.count("\n", 0, found.start() if found else header) + 1
