"""Finds where a formula ends, in time linear in the note however its delimiters are broken."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from verify.documents.vocabulary import MATHEMATICS
from verify.documents.words import HAN, prose_words

OPENING = rf"\$\$|\$|\\\[|\\\(|\\begin[ \t]*\{{{MATHEMATICS}\}}"

_MARK = re.compile(r"\\\\\\\\|\\\\?[\[\]()]|\\[\\$]|\$|\n(?=[ \t>]*\n)")
_ENVIRONMENT = re.compile(r"\\(begin|end)[ \t]*\{([^{}\n]{1,40})\}")
_BRACE = re.compile(r"\\[\\{}]|\{|\}")
_NOT_WORDS = re.compile(r"\{[^{}]*\}|\\[a-zA-Z]+|%.*")
_INLINE = re.compile(r"\$[^$]+\$")
_NOTATION = re.compile(r"[\\=^_&]")
_BLOCK = re.compile(r"[ \t>]*(?:#{1,6} |```|~~~|\\(?:sub)*section\b)")
_CITATION = re.compile(r"[\w\s,.;:&'’\"–-]*")
_FORMULA_AHEAD = re.compile(r"[ \t]*\n?[^\n$]{0,200}[\\=^_]")
_CHINESE = re.compile(f"[{HAN}]")


class Formula(NamedTuple):
    start: int
    end: int
    """`start` and `end` bound what is between the delimiters."""
    resume: int
    problem: str = ""


class Delimiters:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _marks(self) -> dict[str, list[int]]:
        marks: dict[str, list[int]] = defaultdict(list)
        for match in _MARK.finditer(self.text):
            marks[match[0]].append(match.start())
        marks["$$"] = [at for at in marks["$"] if self.text.startswith("$$", at)]
        return marks

    @cached_property
    def environment_ends(self) -> dict[int, tuple[int, int]]:
        """The range of the `\\end` for each `\\begin` that has one."""
        opened: dict[str, list[int]] = defaultdict(list)
        ends = {}
        for match in _ENVIRONMENT.finditer(self.text):
            if match[1] == "begin":
                opened[match[2]].append(match.start())
            elif opened[match[2]]:
                ends[opened[match[2]].pop()] = match.span()
        return ends

    @cached_property
    def brace_ends(self) -> dict[int, int]:
        """The offset after the `}` for each `{` that has one."""
        opened, ends = [], {}
        for match in _BRACE.finditer(self.text):
            if match[0] == "{":
                opened.append(match.start())
            elif match[0] == "}" and opened:
                ends[opened.pop()] = match.end()
        return ends

    def _next(self, mark: str, start: int) -> int:
        places = self._marks[mark]
        index = bisect_left(places, start)
        return places[index] if index < len(places) else len(self.text)

    def paragraph_end(self, start: int) -> int:
        return self._next("\n", start)

    def formula(self, opening: str, at: int, *, in_markdown: bool) -> Formula | None:
        """The formula that `opening` starts at `at`; None if it is a price, a citation or other text."""
        start = at + len(opening)
        if opening == "$":
            return self._inline(start)
        if opening == "$$":
            return self._display(start)
        if opening.startswith(r"\begin"):
            ending = self.environment_ends.get(at)
            return Formula(at, ending[1], ending[1]) if ending else self._unclosed(opening, at, len(self.text))
        return self._bracketed(opening, start, in_markdown)

    def _unclosed(self, opening: str, start: int, limit: int) -> Formula:
        end = min(limit, self.paragraph_end(start))
        return Formula(start, end, end, f"{opening} is never closed")

    def _bracketed(self, opening: str, start: int, in_markdown: bool) -> Formula | None:
        closing = opening[:-1] + {"[": "]", "(": ")"}[opening[-1]]
        end, reopened = self._next(closing, start), self._next(opening, start)
        if end >= reopened:
            unclosed = self._unclosed(opening, start, reopened)
            return unclosed if not in_markdown or _NOTATION.search(self.text, start, unclosed.end) else None
        body = self.text[start:end]
        if in_markdown and _is_escaped_text(body, opening[-1]):
            return None
        return Formula(start, end, end + len(closing))

    def _display(self, start: int) -> Formula:
        end = self._next("$$", start)
        lines = self.text[start:end].split("\n")
        offset, depth, after_blank = start, 0, False
        for number, line in enumerate(lines):
            if number and depth <= 0 and _is_prose(line, after_blank):
                return self._unclosed("$$", start, offset - 1)
            after_blank = after_blank or (number > 0 and not line.strip(" \t>"))
            depth += line.count("{") - line.count("}")
            offset += len(line) + 1
        opens_next = len(lines) > 2 and not "".join(lines[-2:]).strip() and _FORMULA_AHEAD.match(self.text, end + 2)
        if end == len(self.text) or (opens_next and self._next("$$", end + 2) < self.paragraph_end(end + 2)):
            return self._unclosed("$$", start, end)
        return Formula(start, end, end + 2)

    def _inline(self, start: int) -> Formula | None:
        limit = self.paragraph_end(start)
        end = self._past_nested_text(start, self._next("$", start), limit)
        if end < limit and not _is_between_formulas(self.text[start:end], self.text[end + 1 : end + 2]):
            return Formula(start, end, end + 1)
        body = self.text[start : min(end, limit)].partition("\n")[0]
        if body[:1].isdigit() or not re.search(r"\\[a-zA-Z]|[=^]", body):
            return None
        return self._unclosed("$", start, start + len(body))

    def _past_nested_text(self, start: int, end: int, limit: int) -> int:
        """In `$a \\text{ if $b$}$` the inner dollars close nothing."""
        while (brace := max(self.text.rfind(r"\text", start, end), self.text.rfind(r"\mbox", start, end))) >= 0:
            closed = self.brace_ends.get(self.text.find("{", brace, end), 0)
            if not end < closed < min(limit, end + 300) or self.text.count("$", end, closed) % 2:
                break
            start, end = closed, self._next("$", closed)
        return end


def _outside_groups(text: str) -> str:
    return _NOT_WORDS.sub("~", _NOT_WORDS.sub("~", text))


def _is_prose(line: str, after_blank: bool) -> bool:
    """Whether a line shows that the `$$` before it was left open."""
    if _BLOCK.match(line):
        return True
    rest, formulas = _INLINE.subn(" ", _outside_groups(line) if "$" in line else line)
    if _NOTATION.search(rest) or line.lstrip().startswith("%"):
        return False
    return prose_words(rest) + formulas >= (1 if after_blank else 3)


def _is_between_formulas(body: str, following: str) -> bool:
    """Whether the dollar after `body` opens something, a price or a formula, rather than closing `body`."""
    opens_next = following.isascii() and (following.isalnum() or following == "\\")
    if body[:1].isdigit() and not _NOTATION.search(body) and (following.isdigit() or (opens_next and body[-1] in " (")):
        return True
    if (body[:1] + body[-1:]).isascii() and body[:1] not in " \n" and body[-1:] not in " \n(":
        return False
    bare = _outside_groups(body)
    if _CHINESE.search(bare):
        return prose_words(bare) > 0 and ((opens_next and bool(_CHINESE.match(body[-1]))) or not _NOTATION.search(body))
    lopsided = opens_next and body[-1].isspace() and not body[0].isspace()
    return prose_words(bare) >= (1 if lopsided or not _NOTATION.search(body) else 3)


def _is_escaped_text(body: str, bracket: str) -> bool:
    """Markdown also writes `\\[1\\]` and `\\(see below\\)` for literal brackets."""
    if re.search(r"\\[a-zA-Z]|[=^<>]|_\S", body):
        return False
    return prose_words(body) > 0 or (bracket == "[" and _CITATION.fullmatch(body) is not None)
