"""The table of formats. A reader is imported when its first note is read."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from verify.documents.model import Span
lazy from verify.documents.latex import LatexReader
lazy from verify.documents.macros import Input, Macros
lazy from verify.documents.markdown import reader_for
lazy from verify.documents.plain import PlainReader
lazy from verify.documents.projects import only_definitions, site_definitions, tex_context
lazy from verify.documents.rst import RstReader


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    comment: str
    read: Callable[[str, Macros, Path | None], Iterable[Span]]
    """Takes the source, the macros given by the user, and the note's file if its neighbours may be read."""


def _with_site(macros: Macros, source: str, file: Path | None) -> Macros:
    if file:
        macros.define(each._replace(overrides=False) for each in reversed(site_definitions(file, source)))
    return macros


def _markdown(source: str, macros: Macros, file: Path | None) -> list[Span]:
    return reader_for(source)(source, _with_site(macros, source, file)).read()


def _plain(source: str, macros: Macros, file: Path | None) -> list[Span]:
    return PlainReader(source, macros).read()


def _rst(source: str, macros: Macros, file: Path | None) -> list[Span]:
    return RstReader(source, _with_site(macros, source, file)).read()


def _latex(source: str, macros: Macros, file: Path | None) -> list[Span]:
    if file is None:
        return LatexReader(source, macros, lambda _: None).read()
    project, inherited = tex_context(file, source)
    macros.define(inherited)

    def load(wanted: Input) -> None:
        macros.define(only_definitions(project.follow(wanted.name, file)))

    return LatexReader(source, macros, load).read()


PLAIN = Format("text", (".txt", ".text"), "verify: {}", _plain)
FORMATS = (
    Format("markdown", (".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd"), "<!-- verify: {} -->", _markdown),
    Format("notebook", (".ipynb",), "<!-- verify: {} -->", _markdown),
    Format("latex", (".tex", ".ltx"), "% verify: {}", _latex),
    Format("rst", (".rst",), ".. verify: {}", _rst),
    PLAIN,
)
SUFFIXES = {suffix: each for each in FORMATS for suffix in each.suffixes}


def format_of(path: str) -> Format:
    return SUFFIXES.get(Path(path).suffix.lower(), PLAIN)


def comment(path: str, words: str) -> str:
    """The comment that gives `words`, such as "assume x > 0", to verify in the note at `path`."""
    return format_of(path).comment.format(words.removeprefix("verify:").strip())
