"""Plain text: undelimited LaTeX, pasted Python and numbered titles, besides whatever Markdown the author knows."""

import re

from verify.documents.markdown import BLOCKS, INLINES, UndelimitedReader
from verify.documents.words import HAN

_NUMERAL = "[一二三四五六七八九十百]{1,4}"
_NUMBER = (
    rf"(?:{_NUMERAL}[、.．]|第(?:{_NUMERAL}|\d{{1,3}})[章节讲课部]分?|\d{{1,2}}(?:\.\d{{1,2}})++[、. ]|\d{{1,2}}、"
    r"|(?<![^\n]\n)\d{1,2}[.．](?!\d)(?![^\n]*+\n\d)|(?:Chapter|Section|Lecture|Part|Exercise|Problem) \d{1,3}\b)"
)
_TITLE = rf"{_NUMBER}(?=[^\n]{{0,9}}?[{HAN}A-Z]|[ \t]*$)[^\n=\\$^_。，<>]{{0,60}}+(?<!\.)$"
_PYTHON = (
    r"(?:def \w+ ?\(|class \w+(?:\([\w., ]*\))?:|import [\w.]+(?: as \w+)?[ \t]*$|from [\w.]+ import \w"
    r"|for [\w, ()]{1,80} in [^\n]{0,200}[\w)\]]:[ \t]*$|[\w, .]{1,80}[-+*/]?= ?[^\n]{0,200}?\b(?:np|numpy|torch)\.\w)"
)
_STATEMENT = re.compile(
    rf"{_PYTHON}|#|[\w.]+\(.*\)$|[\w.]{{2,}} [-+*/]?= [^^]*$|(?:if|elif|else|while|with)\b.*:$|return\b"
)
_COMMENT_OR_STRING = re.compile(r"#.*|\"[^\"]*\"|'[^']*'")
_NOT_PYTHON = re.compile(rf"[{HAN}$]|\\[a-zA-Z]|\^\{{")


class PlainReader(UndelimitedReader):
    pattern = re.compile(
        r"^(?:(?P<directive>[ \t]*+(?:[#%][ \t]*)?verify:(?P<words>[^\n]*))"
        rf"|(?P<python>(?P<indent>[ \t]*+)(?={_PYTHON})[^\n]*)|(?P<numbered>{_TITLE})|{BLOCKS})"
        rf"|(?=[<$`\\{{:\]])(?:{INLINES})",
        re.M,
    )

    def on_directive(self, match: re.Match[str]) -> int:
        self.claim(*match.span())
        self.add_directive(*match.span("words"))
        return match.end()

    def on_numbered(self, match: re.Match[str]) -> int:
        self.claim(*match.span())
        numbers = re.match(r"[\d.]*", match[0])
        self.add_heading(*match.span(), level=1 + (numbers[0].rstrip(".").count(".") if numbers else 0))
        return match.end()

    def on_python(self, match: re.Match[str]) -> int:
        start, end = match.span()
        if not _may_be_python(match[0]):
            return match.end("indent")
        while match["indent"] and start > self.cursor:
            above = self.text.rfind("\n", 0, start - 1) + 1
            line = self.text[above : start - 1]
            if above < self.cursor or not (line.startswith(match["indent"]) and line.strip() and _may_be_python(line)):
                break
            start = above
        end = self._end_of_python(end, indented=bool(match["indent"]))
        self.claim(start, end)
        self.add_code(start, end, "python")
        return end

    def _end_of_python(self, end: int, *, indented: bool) -> int:
        at = end + 1
        in_docstring = False
        while at < len(self.text):
            line = self.text[at : self.line_end(at)]
            at += len(line) + 1
            if not line.strip():
                continue
            quotes = line.count('"""') + line.count("'''")
            belongs = line[0] in " \t" or (not indented and _STATEMENT.match(line) is not None)
            if not belongs or "verify:" in line[:12] or not (in_docstring or quotes or _may_be_python(line)):
                break
            in_docstring ^= bool(quotes % 2)
            end = at - 1
        return end


def _may_be_python(line: str) -> bool:
    return not _NOT_PYTHON.search(_COMMENT_OR_STRING.sub("", line))
