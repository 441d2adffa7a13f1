"""reStructuredText, as Sphinx reads it."""

import re

from verify.documents.macros import Macros
from verify.documents.reader import Reader
from verify.documents.vocabulary import label_of

_RULE = r"[=\-~^\"'`#*+]"
_OPTIONS = re.compile(r"(?:\n[ \t]+:[\w-]+:(?:[ \t][^\n]*)?(?=\n|\Z))*")
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[ \t]*+\S[^\n]*)*")
_CODE = {"code", "code-block", "sourcecode", "ipython", "jupyter-execute", "testcode", "doctest", "plot"}
_UNREAD = {"raw", "image", "toctree", "include", "literalinclude", "index", "tikz", "graphviz", "highlight"}
_MARKUP = re.compile(
    r"(?P<item>^[ \t]*+(?:[-*+]|\d{1,3}\.|#\.)[ \t]+)|:eq:`(?P<cited>[^`]{1,100})`|(?<=\s)<[^<>`]{1,500}>(?=`)|https?://[!-~]+"
    r"|:[\w:-]{1,30}:(?=`)|`+_{0,2}|\*+|\\ ",
    re.M,
)


def _unmark(match: re.Match[str]) -> str:
    return "\n" if match["item"] else rf"\eqref{{{match['cited']}}}" if match["cited"] else ""


class RstReader(Reader):
    pattern = re.compile(
        r"^(?:(?P<directive>[ \t]*+\.\.[ \t]+verify:(?P<words>[^\n]*))"
        r"|(?P<block>(?P<indent>[ \t]*+(?:[-*+] |\d{1,3}\. )?)\.\.(?:[ \t]+(?P<name>[\w:-]{1,40}?)::|(?=\s)))"
        rf"|(?P<heading>(?P<over>{_RULE}{{3,}}+\n[ \t]*+)?(?P<title>[^\s=~^-][^\n]{{0,200}}+)\n"
        rf"(?P<rule>{_RULE})(?P=rule){{2,}}+[ \t]*$)"
        r"|(?P<doctest>[ \t]*+>>> [^\n]*+(?:\n[^\n]++)*+))"
        r"|(?P<literal>::\n(?=[ \t]*\n))|``[^\n]{1,500}?``(?!`)"
        r"|(?P<role>(?P<before>:[\w:-]{1,30}:)?`(?P<latex>(?:[^`\n]|\n(?!\n))++)`(?P<after>:math:|_)?)"
        r"|(?P<formula>\$\$|\$)|\\.",
        re.M,
    )

    def __init__(self, text: str, macros: Macros) -> None:
        super().__init__(text, macros)
        self._styles: list[tuple[str, bool]] = []
        self._default_role = ""

    def words(self, markup: str) -> str:
        return _MARKUP.sub(_unmark, markup)

    def _block_end(self, at: int, indent: int) -> int:
        """The end of the lines after the one at `at` that are indented by more than `indent`."""
        end = at = self.line_end(at)
        while at < len(self.text):
            line = self.text[at + 1 : self.line_end(at + 1)]
            at += len(line) + 1
            if line.strip():
                if _indentation(line) <= indent:
                    break
                end = at
        return end

    def on_directive(self, match: re.Match[str]) -> int:
        self.claim(*match.span())
        self.add_directive(*match.span("words"))
        return match.end()

    def on_heading(self, match: re.Match[str]) -> int:
        # Levels go by the order in which styles of underlining first appear.
        style = (match["rule"], bool(match["over"]))
        if style not in self._styles:
            self._styles.append(style)
        self.claim(*match.span())
        self.add_heading(*match.span("title"), level=self._styles.index(style) + 1)
        return match.end()

    def on_doctest(self, match: re.Match[str]) -> int:
        return self.claim(*match.span())

    def on_role(self, match: re.Match[str]) -> int:
        if (match["before"] or match["after"] or self._default_role).strip(":") == "math":
            self.claim(*match.span())
            self.add_formula(self.kind(*match.span()), *match.span("latex"))
        return match.end()

    def on_literal(self, match: re.Match[str]) -> int:
        line = self.text[self.text.rfind("\n", 0, match.start()) + 1 : match.start()]
        end = self.claim(match.start() + 1, self._block_end(match.start(), _indentation(line)))
        self._add_listing(match.end(), end, "")
        return end

    def on_block(self, match: re.Match[str]) -> int:
        name, line_end = (match["name"] or "").rpartition(":")[2], self.line_end(match.end())
        argument = self.text[match.end() : line_end].strip()
        options = _OPTIONS.match(self.text, line_end)
        body = options.end() if options else line_end
        if name == "default-role":
            self._default_role = argument
        elif name and name != "math" and name not in _CODE | _UNREAD:
            return self.add_label(label_of(name), match.start(), body if body > line_end else match.end())
        end = self.claim(match.start(), self._block_end(match.end(), len(match["indent"].expandtabs())))
        if name in _CODE:
            self._add_listing(body + 1, end, argument.lower())
        elif name == "math":
            self._add_equations([(match.end(), line_end), (body, end)] if body > line_end else [(match.end(), end)])
        return end

    def _add_listing(self, start: int, end: int, language: str) -> None:
        listing = self.text[start:end]
        self.add_code(start + len(listing) - len(listing.lstrip("\n")), end, language)

    def _add_equations(self, ranges: list[tuple[int, int]]) -> None:
        """A blank line parts equations, unless it is inside an environment."""
        for start, end in ranges:
            first, depth = None, 0
            for paragraph in _PARAGRAPH.finditer(self.text, start, end):
                first = paragraph.start() if first is None else first
                depth += paragraph[0].count(r"\begin") - paragraph[0].count(r"\end")
                if depth <= 0 or paragraph.end() == end:
                    self.add_formula("display", first, paragraph.end())
                    first, depth = None, 0


def _indentation(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
