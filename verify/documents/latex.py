"""LaTeX and beamer. Macros are expanded first, because an author's own commands may open and close formulas."""

import re
from collections.abc import Callable
from dataclasses import replace

from verify.documents import vocabulary
from verify.documents.delimiters import OPENING
from verify.documents.expansion import BREAK, Expansion
from verify.documents.macros import Definition, Input, Macros, macro
from verify.documents.model import Span, SpanKind
from verify.documents.reader import Reader, expanded, traced_span
from verify.documents.traced import Range

_ENSURED, _END_ENSURED = "\x02", "\x03"
_OPTIONS = r"(?:<[^<>\n]{0,40}>|\[[^\[\]]{0,300}\])*+"
_GROUP = r"\{(?:[^{}]|\{[^{}]{0,100}\}){0,300}+\}"
_SILENT = (
    "label|cite[a-z]*|[vh]space|includegraphics|url|href|color|textcolor|input|include|subfile|index|setlength|setcounter"
    "|addtocounter|refstepcounter|usepackage|bibliography(?:style)?|pagestyle|thispagestyle|scalebox|cline|cmidrule"
)
_MARKUP = re.compile(
    rf"(?P<kept>\\(?:eq|c|auto)?ref\{{[^{{}}]{{0,100}}\}})|\\(?P<escaped>[%$&#_{{}}])"
    rf"|\\begin[ \t]*\{{(?P<opened>[^{{}}]{{1,40}})\}}"
    rf"(?:(?<=tabular\}}|inipage\}}|\{{column\}}){_OPTIONS}{_GROUP}|\[[htbpH!]+\])?"
    rf"|\\end[ \t]*\{{(?P<closed>[^{{}}]{{1,40}})\}}|(?P<item>\\(?:item|par)(?![a-zA-Z]){_OPTIONS})"
    rf"|\\(?:{_SILENT})\*?{_OPTIONS}{_GROUP}|\\verb\*?(?P<bar>[^a-zA-Z\s]).{{0,300}}?(?P=bar)"
    rf"|(?P<space>\\\\{_OPTIONS}|\\[ ,;\n]|[~&])|\\[a-zA-Z@]+\*?(?:<[^<>\n]{{0,40}}>)?|\\.|[{{}}\x01-\x08]"
)
_LANGUAGE = re.compile(r"(?:\[(?:[^\]]*?language=\{?(\w+))?[^\]]*\])?(?:\{(\w+)\})?[ \t]*\n?")
_SPACE_BEFORE_TITLE = re.compile(rf"{_OPTIONS}[ \t]*")


def _unmark(match: re.Match[str]) -> str:
    if environment := match["opened"] or match["closed"]:
        label = vocabulary.label_of(environment)
        return "\n\n" + label * bool(match["opened"]) if label or re.search("itemize|enumerate", environment) else ""
    return match["kept"] or match["escaped"] or ("\n\n" if match["item"] else " " if match["space"] else "")


class LatexReader(Reader):
    pattern = re.compile(
        rf"(?=[\\$\x02\x04])(?:(?P<formula>{OPENING})|(?P<ensured>{_ENSURED})|(?P<directive>{BREAK})"
        rf"|(?P<unread>{vocabulary.UNREAD_OPENING})|(?P<picture>\\begin\{{(?:{'|'.join(sorted(vocabulary.PICTURES))})\}})"
        rf"|(?P<heading>\\(?P<command>{'|'.join(vocabulary.HEADINGS)})\*?{_OPTIONS}\s{{0,9}}(?=\{{))"
        rf"|(?P<frame>\\begin\{{(?:{'|'.join(sorted(vocabulary.FRAMES))}|exercise|problem)\}})|(?P<finish>\\end\{{document\}})"
        r"|\\verb\*?(?P<bar>[^a-zA-Z\s]).{0,300}?(?P=bar)(?P<literal>)|\\[^a-zA-Z])"
    )

    def __init__(self, source: str, macros: Macros, load: Callable[[Input], None]) -> None:
        macros.define([Definition(r"\ensuremath", macro(f"{_ENSURED}#1{_END_ENSURED}", 1))])
        expansion = Expansion(source, 0, macros, load)
        self.source, self.traced = source, expansion.output
        super().__init__(self.traced.text, macros)
        if (body := self.text.find(r"\begin{document}")) >= 0:
            self.cursor = body + len(r"\begin{document}")
        for start, end in dict.fromkeys(expansion.directives):
            self.spans += expanded("directive", source[start:end], start, macros)

    def words(self, markup: str) -> str:
        return _MARKUP.sub(_unmark, markup)

    def source_range(self, start: int, end: int) -> Range:
        first = self.traced.origin(min(start, len(self.text) - 1))[0]
        return first, max(first, self.traced.origin(end - 1)[1]) if end > start else first

    def kind(self, start: int, end: int) -> SpanKind:
        return "display" if self.text.startswith(("$$", "\\["), start) else super().kind(start, end)

    def add_formula(self, kind: SpanKind, start: int, end: int) -> None:
        if span := traced_span(kind, self.traced, start, end):
            self.spans.append(span)

    def add_unreadable(self, kind: SpanKind, start: int, end: int, problem: str) -> None:
        if span := traced_span(kind, self.traced, start, end):
            self.spans.append(replace(span, problem=problem))

    def on_ensured(self, match: re.Match[str]) -> int:
        depth = 0
        for marker in re.compile(f"[{_ENSURED}{_END_ENSURED}]").finditer(self.text, match.start()):
            depth += 1 if marker[0] == _ENSURED else -1
            if not depth:
                self.claim(match.start(), marker.end())
                self.add_formula("inline", match.start(), marker.end())
                return marker.end()
        return match.end()

    def on_directive(self, match: re.Match[str]) -> int:
        return self.claim(*match.span())

    def on_literal(self, match: re.Match[str]) -> int:
        return match.end()

    def on_finish(self, match: re.Match[str]) -> int:
        return self.claim(match.start(), len(self.text))

    def on_picture(self, match: re.Match[str]) -> int:
        return self.claim(match.start(), self.delimiters.environment_ends.get(match.start(), match.span())[1])

    def on_unread(self, match: re.Match[str]) -> int:
        end = self.claim(match.start(), vocabulary.end_of_unread(self.text, match[0], match.end()))
        name = match[0].partition("{")[2].rstrip("*}")
        header = _LANGUAGE.match(self.text, match.end(), min(end, match.end() + 500))
        closing = self.text.rfind(r"\end{", match.end(), end)
        if name in vocabulary.CODE and header and self.text[header.end() : max(closing, 0)].strip():
            language = header[1] or header[2] or ("python" if name.startswith("py") else "")
            first, last = self.source_range(header.end(), closing)
            self.spans.append(Span("code", self.source[first:last], first, last, language=language.lower()))
        return end

    def on_heading(self, match: re.Match[str]) -> int:
        end = self.delimiters.brace_ends.get(match.end())
        level = vocabulary.HEADINGS[match["command"]]
        if (
            end is None
            or end - match.end() > 200
            or (match["command"] in ("exercise", "problem") and "=" in self.text[match.end() : end])
        ):
            # The argument is the whole exercise rather than its title.
            self.claim(*match.span())
            self.add_heading(*match.span(), level)
            return match.end()
        self.claim(match.start(), end)
        self.add_heading(match.start(), end, level)
        return end

    def on_frame(self, match: re.Match[str]) -> int:
        """A frame or an exercise starts a section, with or without a title."""
        label = vocabulary.label_of(match[0].partition("{")[2][:-1])
        options = _SPACE_BEFORE_TITLE.match(self.text, match.end())
        start = options.end() if options else match.end()
        end = self.claim(match.start(), start if label else self.delimiters.brace_ends.get(start, start))
        if label:
            self.spans.append(Span("heading", label[:-2], *self.source_range(*match.span()), level=4))
            self.add_label(label, *match.span())
        elif not self.text[end : end + 100].lstrip().startswith(r"\frametitle"):
            self.add_heading(start, end, vocabulary.HEADINGS["frametitle"])
        return end
