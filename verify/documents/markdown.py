"""Markdown as GitHub, Jekyll, MyST, Typora, Quarto and R Markdown write it.

CommonMark parsers report no columns and take the rows of a formula for headings and lists, so the scan is our own.
"""

import html
import re
from dataclasses import replace
from typing import ClassVar

from verify.documents import undelimited
from verify.documents.delimiters import OPENING
from verify.documents.macros import DEFINER, Macro, Macros
from verify.documents.model import SpanKind
from verify.documents.reader import Reader, expanded
from verify.documents.sites import embedded_definitions
from verify.documents.vocabulary import label_of

BLOCKS = (
    r"(?P<fence>[ \t>]*+(?:[-*+] |\d+\. )?(?P<ticks>`{3,}+|~{3,}+|:{3,}+)(?P<info>[^`\n]*+)$)"
    r"|(?P<heading> {0,3}(?P<hashes>#{1,6})[ \t]++(?P<title>[^\n]*))"
    r"|(?P<underlined>(?<![^\n]\n)(?P<text>[^\s$\\>|<][^\n$]{0,200}+)\n(?P<rule>={3,}+|-{3,}+)[ \t]*$)"
    rf"|(?P<definition>[ \t]*+{DEFINER})"
)
INLINES = (
    r"(?P<comment><!--)|(?P<script><(?P<tag>script|style|pre|code)\b[^<>]{0,300}>)"
    r"|(?P<role>(?:\$|\{math\}|:math:)`(?P<latex>[^`]++)`\$?)"
    r"|(?P<quoted>`++)"
    rf"|(?P<formula>{OPENING}|\\\\[\[(])|\\[^a-zA-Z]|\]\([^()\s]{{0,500}}+\)"
)

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#-][^\n]*:|\n)(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_TITLE = re.compile(r"^title:[ \t]*[\"']?([^\"'\n]+)", re.M)
_INDENTED = re.compile(r"(?:(?: {4}|\t)[^\n]*+(?:\n++|\Z))++")
_CONTAINER = re.compile(r"[ \t]|[-*+:][ \t]|\d+[.)]|!!!|\?\?\?|:::|<|\[\^")
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:[^\n]*\n)*|")
_QUOTES = re.compile(r"[ \t]*(?:>[ \t]*)+")
_CODE_DIRECTIVES = {"code", "code-block", "code-cell", "sourcecode"}
_ADMONITIONS = {
    "note",
    "tip",
    "hint",
    "warning",
    "important",
    "caution",
    "attention",
    "admonition",
    "dropdown",
    "margin",
}
_ESCAPES = {r"\_": "_", r"\*": "*", "\\" * 4: "\\" * 2, "&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " "}
_ESCAPES |= {f"&#{form};": chr(code) for code in range(32, 100) for form in (code, f"x{code:x}", f"x{code:X}")}
_UNESCAPING = {name: Macro((meaning,), final=True) for name, meaning in _ESCAPES.items()}

_LINE_MARKUP = re.compile(
    r"^[ \t]*+(?:>[ \t]*+)*+(?:(?P<item>[-*+•][ \t]+|\d{1,3}[.)][ \t]+|(?=\|))|[-=*_]{3,}+[ \t]*$)?", re.M
)
_MARKUP = re.compile(
    r"(?=[\\!\[\]h<{:*`~_])(?:"
    r"\\(?P<escaped>[^\w\s\\]|_)|!\[[^\[\]]{0,500}\]\([^()]{0,500}\)|\[(?P<linked>[^\[\]]{0,500})\](?:\((?:[^()]|\([^()]*+\)){0,500}\))"
    r"|\]\([^()\s]{0,500}\)|https?://[!-~]+|</?[a-zA-Z][^<>]{0,300}>|\{[#.:][^{}\n]{0,200}\}|\{%.{0,200}?%\}|\{\{<.{0,200}?>\}\}"
    r"|:(?:eq)?label:`[^`\n]{0,100}`|[:{](?:eq|eqref)[:}]`(?P<cited>[^`\n]{0,100})`|[:{][a-z]{1,20}[:}](?=`)"
    r"|[*`]+|~~|(?<![^\W_])_+|_+(?![^\W_]))"
)


def _unmark(match: re.Match[str]) -> str:
    if match["cited"]:
        return rf"\eqref{{{match['cited']}}}"
    return match["escaped"] or _MARKUP.sub(_unmark, match["linked"] or "")


class MarkdownReader(Reader):
    pattern = re.compile(rf"^(?:{BLOCKS}|(?P<indented>(?<![^\n]\n)(?: {{4}}|\t)))|(?=[<$`\\{{:\]])(?:{INLINES})", re.M)
    escapes_brackets: ClassVar[bool] = True

    def __init__(self, text: str, macros: Macros, base: int = 0) -> None:
        super().__init__(text, macros, base)
        macros.table |= _UNESCAPING
        self._missing: set[str] = set()
        self._open_fences: list[str] = []
        self._indented_until = 0
        if front := _FRONT_MATTER.match(text):
            macros.define(embedded_definitions(front[1]))
            if title := _TITLE.search(text, 0, front.end()):
                self.add_heading(*title.span(1), level=1)
            self.cursor = front.end()

    def words(self, markup: str) -> str:
        if "\n" in markup or not markup.startswith("x "):
            markup = _LINE_MARKUP.sub(lambda match: "" if match["item"] is None else "\n", markup)
        return html.unescape(_MARKUP.sub(_unmark, markup))

    def _line_before(self, at: int) -> str:
        return self.text[max(at - 500, 0) : at].rpartition("\n")[2]

    def add_formula(self, kind: SpanKind, start: int, end: int) -> None:
        latex = self.text[start:end]
        if "\n" in latex and (quotes := _QUOTES.match(self._line_before(start) or latex)):
            markers = re.compile(rf"^(?:[ \t]*>){{1,{quotes[0].count('>')}}}", re.M)
            latex = markers.sub(lambda match: " " * len(match[0]), latex)
        elif latex.count(r"\|") % 2 and self._line_before(start).lstrip().startswith("|"):
            # A table needs its bars escaped, and a lone one cannot be half of a norm.
            latex = latex.replace(r"\|", " |")
        span, *directives = expanded(kind, latex, self.base + start, self.macros)
        if span.origins is None and latex != self.text[start:end]:
            span = replace(span, origins=tuple((at, at + 1) for at in range(span.start, span.end)))
        self.spans += [span, *directives] if span.text else directives

    def _find(self, closing: str, start: int) -> int:
        """Remembers what is not there, so that a thousand unclosed openings cost one search."""
        at = -1 if closing in self._missing else self.text.find(closing, start)
        if at < 0:
            self._missing.add(closing)
        return at

    def _closing_fence(self, ticks: str, start: int) -> re.Match[str] | None:
        if ticks in self._missing:
            return None
        closing = re.compile(rf"^[ \t>]*+{ticks}{ticks[0]}*+[ \t]*$", re.M).search(self.text, start)
        if closing is None:
            self._missing.add(ticks)
        return closing

    def on_heading(self, match: re.Match[str]) -> int:
        start = match.start("title")
        title = match["title"].partition("<!--")[0]
        self.claim(match.start(), start + len(title))
        self.add_heading(start, start + len(title.rstrip("# \t")), len(match["hashes"]))
        return self.cursor

    def on_underlined(self, match: re.Match[str]) -> int:
        self.claim(*match.span())
        self.add_heading(*match.span("text"), level=1 if match["rule"][0] == "=" else 2)
        return match.end()

    def on_definition(self, match: re.Match[str]) -> int:
        end = match.end()
        while (brace := self.text.find("{", end, line_end := self.line_end(end))) >= 0:
            end = self.delimiters.brace_ends.get(brace, line_end)
        self.claim(match.start(), line_end)
        expanded("inline", self.text[match.start() : line_end], 0, self.macros)
        return line_end

    def on_comment(self, match: re.Match[str]) -> int:
        end = self._find("-->", match.end())
        if end < 0:
            return match.end()
        self.claim(match.start(), end + 3)
        words = self.text[match.end() : end].lstrip()
        if words.startswith("verify:"):
            self.add_directive(end - len(words.removeprefix("verify:")), end)
        return end + 3

    def on_script(self, match: re.Match[str]) -> int:
        closing = f"</{match['tag']}>"
        end = self._find(closing, match.end())
        if end < 0:
            return match.end()
        self.claim(match.start(), end + len(closing))
        if "math/tex" in match[0]:
            self.add_formula("display" if "display" in match[0] else "inline", match.end(), end)
        elif match["tag"] == "script":
            self.macros.define(embedded_definitions(self.text[match.end() : end]))
        return self.cursor

    def on_role(self, match: re.Match[str]) -> int:
        self.claim(*match.span())
        self.add_formula(self.kind(*match.span()), *match.span("latex"))
        return match.end()

    def on_quoted(self, match: re.Match[str]) -> int:
        end = self.text.find(match[0], match.end(), match.end() + 1000)
        return match.end() if end < 0 or "\n\n" in self.text[match.end() : end] else end + len(match[0])

    def on_indented(self, match: re.Match[str]) -> int:
        """Indentation makes code, unless it continues a list or holds what is plainly mathematics."""
        if match.start() < self._indented_until:
            return match.end()
        previous = self.text[max(match.start() - 2000, 0) : match.start()].rstrip().rpartition("\n\n")[2]
        if self._open_fences or any(map(_CONTAINER.match, previous.split("\n"))):
            return match.end()
        block = _INDENTED.match(self.text, match.start())
        self._indented_until = block.end() if block else 0
        if not block or not block[0].strip() or re.search(r"\$\$|(?<!\w)\$[^$\n]+\$(?!\w)|\\begin\{|\\frac", block[0]):
            return match.end()
        end = match.start() + len(block[0].rstrip())
        self.claim(match.start(), end)
        self.add_code(match.start(), end, "")
        return end

    def on_fence(self, match: re.Match[str]) -> int:
        ticks, info = match["ticks"], match["info"].strip()
        if not info and self._open_fences and ticks.startswith(self._open_fences[-1]):
            self._open_fences.pop()
            return self.add_label("", *match.span())
        names = re.findall(r"[\w+-]+", info.lower().replace("prf:", "")) or [""]
        is_directive = info.startswith("{") and (names[0] in _ADMONITIONS or bool(label_of(names[0])))
        start = min(match.end() + 1, len(self.text))
        options = _OPTIONS.match(self.text, start)
        start = options.end() if options and info.startswith("{") else start
        if is_directive or (ticks[0] == ":" and names[0] != "math"):
            self._open_fences.append(ticks[:3])
            return self.add_label(label_of(names[0].partition("-")[0]), match.start(), start)
        closing = self._closing_fence(ticks, start)
        end, resume = closing.span() if closing else (len(self.text), len(self.text))
        self.claim(match.start(), resume)
        if names[0] != "math":
            language = names[-1] if names[0] in _CODE_DIRECTIVES or names[0] == "input" else names[0]
            self.add_code(start, end, "python" if re.fullmatch(r"i?py(thon)?3?", language) else language)
        elif closing:
            self.add_formula("display", start, end)
        else:
            self.cursor = resume = min(self.delimiters.paragraph_end(start), end)
            self.add_unreadable("display", match.start("ticks"), resume, "the math fence is never closed")
        return resume


class UndelimitedReader(MarkdownReader):
    """For a note whose LaTeX stands in its sentences with nothing around it."""

    def add_between(self, start: int, end: int) -> None:
        at = start
        for first, last, problem in undelimited.formulas(self.text, start, end, self.delimiters):
            if first > at:
                self.add_prose(at, first)
            if problem:
                self.add_unreadable(self.kind(first, last), first, last, problem)
            else:
                self.add_formula(self.kind(first, last), first, last)
            at = last
        if end > at:
            self.add_prose(at, end)

    def on_formula(self, match: re.Match[str]) -> int:
        # An environment may be only a part of a formula, as in `A = \begin{pmatrix}`.
        ending = self.delimiters.environment_ends.get(match.start())
        return ending[1] if ending else super().on_formula(match)


_DELIMITED = re.compile(
    r"\$\$|\$[^$\n]{0,200}[\\=^_][^$\n]{0,200}\$|\$[a-zA-Z]\$|\\[\[(][^\n]{0,80}[\\=^_](?![\])])|\\\[\n|[`{:]math"
)
_PLAIN_LATEX = re.compile(
    r"\\(?:[dt]?frac|sum|prod|int|partial|sqrt|theta|alpha|beta|sigma|mu|lambda|log|ln|exp|cdot|nabla)(?![a-z])|[\^_]\{"
)


def reader_for(markdown: str) -> type[MarkdownReader]:
    return UndelimitedReader if not _DELIMITED.search(markdown) and _PLAIN_LATEX.search(markdown) else MarkdownReader
