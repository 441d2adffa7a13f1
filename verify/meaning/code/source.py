"""Parses a block of Python as notes print it: indented as a whole, behind prompts, or with its indentation lost."""

import ast
import re
import warnings
from dataclasses import dataclass
from itertools import accumulate

MAX_LENGTH = 50_000
INDENT = "    "
_MAX_REPAIRS = 12
_PROMPT = re.compile(r"\s*(>>>|\.\.\.)( |$)")
_NOT_PYTHON = re.compile(r"(\s*)([%!]\w|print\s+[^\s(=]).*")
"""A notebook's magic, or the print statement of Python 2."""


@dataclass(frozen=True)
class LostIndentation:
    header: tuple[int, int]
    """The range of the first line whose block is not indented."""
    insertions: tuple[int, ...]
    """The offsets at which to insert one level."""
    is_certain: bool
    """Only a function that ends in `return` shows how far its block reaches."""


@dataclass(frozen=True)
class Source:
    text: str
    tree: ast.Module
    lines: list[str]
    """As they were parsed."""
    starts: list[int]
    """For each line, the offset in `text` that its column zero stands for."""
    lost: LostIndentation | None

    def range_of(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def text_of(self, node: ast.expr | ast.stmt) -> str:
        return self.text[slice(*self.range_of(node))]

    def _offset(self, line: int, column: int) -> int:
        # Python counts columns in bytes.
        return self.starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())


def parse_code(text: str) -> Source | None:
    """None for what is not Python."""
    if len(text) > MAX_LENGTH:
        return None
    raw = text.replace("\u00a0", " ").replace("\r", " ").split("\n")
    line_starts = [0, *accumulate(len(line) + 1 for line in raw)]
    lines, margins = _strip_margins(raw)
    added = [0] * len(lines)
    repairs: list[tuple[int, range, bool]] = []
    while isinstance(tree := _parse(lines), SyntaxError):
        if len(repairs) == _MAX_REPAIRS or not (repair := _lost_block(tree, lines)):
            return None
        repairs.append(repair)
        for at in repair[1]:
            lines[at], added[at] = INDENT + lines[at], added[at] + len(INDENT)
    starts = [line_starts[at] + margins[at] - added[at] for at in range(len(lines))]
    lost = None
    if repairs:
        header = repairs[0][0]
        insertions = [line_starts[at] + margins[at] for _, block, _ in repairs for at in block if lines[at].strip()]
        place = starts[header] + _depth(lines[header]), starts[header] + len(lines[header].rstrip())
        lost = LostIndentation(place, tuple(sorted(insertions)), all(certain for *_, certain in repairs))
    return Source(text, tree, lines, starts, lost)


def _parse(lines: list[str]) -> ast.Module | SyntaxError:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse("\n".join(lines))
    except SyntaxError as error:
        return error
    except ValueError, RecursionError, MemoryError:
        return SyntaxError("Python cannot hold this code")


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _strip_margins(raw: list[str]) -> tuple[list[str], list[int]]:
    """The lines without prompts or common indentation, and how much each lost."""
    if any(line.lstrip().startswith(">>>") for line in raw):
        margins = [prompt.end() if (prompt := _PROMPT.match(line)) else len(line) for line in raw]
    else:
        common = min((_depth(line) for line in raw if _is_code(line)), default=0)
        margins = [min(common, _depth(line)) for line in raw]
    lines = [line[margin:] for line, margin in zip(raw, margins, strict=True)]
    return [f"{found[1]}pass" if (found := _NOT_PYTHON.fullmatch(line)) else line for line in lines], margins


def _lost_block(error: SyntaxError, lines: list[str]) -> tuple[int, range, bool] | None:
    """The header that lacks a block, the lines that belong in it, and whether their end is certain."""
    found = re.match(r"expected an indented block .* on line (\d+)", error.msg)
    if not found or not error.lineno:
        return None
    header, first = int(found[1]) - 1, error.lineno - 1
    depth, keyword = _depth(lines[header]), re.split(r"\W", lines[header].lstrip())[0]
    if first <= header or first >= len(lines) or _depth(lines[first]) != depth:
        return None
    if keyword not in ("def", "for", "while", "class"):
        return header, range(header + 1, first + 1), False
    for at in range(first, len(lines)):
        word = re.split(r"\W", lines[at].lstrip())[0] if _depth(lines[at]) == depth else ""
        if keyword == "def" and word == "return":
            return header, range(header + 1, at + 1), True
        ends = word == "class" or (keyword != "class" and word in ("def", "return"))
        if _is_code(lines[at]) and (ends or _depth(lines[at]) < depth):
            return (header, range(header + 1, at), False) if at > first else None
    return header, range(header + 1, len(lines)), False
