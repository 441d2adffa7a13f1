"""Pieces of GitHub Markdown in which a note's text stays text."""

import re
from collections.abc import Iterable, Sequence

from verify.output.escaping import one_line, visible
from verify.output.typesetting import portable

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|~&#!@]|:(?=//)|(?<=www)\.|^[-+=:]|(?<=\d)[.)](?= )")
_SAFE_IN_CELLS = {"|": r"\vert ", r"\|": r"\Vert ", "<": r"\lt ", ">": r"\gt ", "`": "'", "$": r"\$"}


def text(words: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", visible(one_line(words))).replace("$", "<span>$</span>")


def code(source: str) -> str:
    """Fit for a table cell too."""
    source = visible(one_line(source)).replace("|", "\\|")
    return f"{_ticks(source, 1)} {source} {_ticks(source, 1)}"


def fence(source: str, language: str = "") -> str:
    return "\n".join([_ticks(source, 3) + language, visible(source.replace("\r", ""), "\n\t"), _ticks(source, 3)])


def inline_math(latex: str) -> str:
    """The backticks keep Markdown from editing the formula."""
    safe = re.sub(r"\\.|.", lambda found: _SAFE_IN_CELLS.get(found[0], found[0]), portable(latex).replace("`", "'"))
    return f"$`{visible(safe).strip()}`$" if safe.strip() else ""


def display_math(latex: str) -> str:
    return fence(portable(latex), "math")


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def _ticks(source: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", source))])
