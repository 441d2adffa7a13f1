"""What the readers share: a scan from left to right, in which whatever nobody claims is prose."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from operator import itemgetter
from typing import ClassVar

from verify.documents.delimiters import Delimiters
from verify.documents.expansion import Expansion, needs_expansion
from verify.documents.limits import MAX_FORMULA_LENGTH
from verify.documents.macros import Macros
from verify.documents.model import Span, SpanKind
from verify.documents.traced import Range, Traced
from verify.documents.vocabulary import DISPLAYS

_MARKERS = dict.fromkeys(range(1, 9), " ")
_LINE_START = re.compile(r"(?:\A|\n)[ \t>\x04]*(?:[-*+•][ \t]+|\d{1,3}[.)][ \t]+)?\Z")
_LINE_END = re.compile(r"[ \t.,;。，；]{0,200}(?:\{#[^{}\n]{1,80}\}|\([\w:.-]{1,40}\))?[ \t]{0,200}(?:\n|\Z|\x04|<!--)")
_DISPLAY_ENVIRONMENT = re.compile(rf"\\begin[ \t]*\{{(?:{'|'.join(sorted(DISPLAYS - {'math'}))})\*?\}}")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n)+")
_TOO_LONG = f"it is longer than the limit of {MAX_FORMULA_LENGTH:,} characters"


class Reader(ABC):
    """Reads `text`, which starts at `base` in the source.

    Each named group of `pattern` has a method `on_<name>`, which returns the offset at which the scan goes on.
    """

    pattern: ClassVar[re.Pattern[str]]
    escapes_brackets: ClassVar[bool] = False

    def __init__(self, text: str, macros: Macros, base: int = 0) -> None:
        self.text, self.macros, self.base = text, macros, base
        self.delimiters = Delimiters(text)
        self.spans: list[Span] = []
        self.cursor = 0
        """Everything before it has been dealt with."""

    @abstractmethod
    def words(self, markup: str) -> str:
        """Prose without its markup."""

    def read(self) -> list[Span]:
        at = self.cursor
        while at < len(self.text) and (match := self.pattern.search(self.text, at)):
            if match.lastgroup:
                handler: Callable[[re.Match[str]], int] = getattr(self, f"on_{match.lastgroup}")
                at = max(handler(match), match.start() + 1)
            else:
                at = match.end()
        self.claim(len(self.text), len(self.text))
        return sorted(self.spans, key=lambda span: span.start)

    def source_range(self, start: int, end: int) -> Range:
        return self.base + start, self.base + end

    def line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def claim(self, start: int, end: int) -> int:
        """Take `text[start:end]` out of the prose."""
        if start > self.cursor:
            self.add_between(self.cursor, start)
        self.cursor = max(self.cursor, end)
        return end

    def add_between(self, start: int, end: int) -> None:
        self.add_prose(start, end)

    def add_prose(self, start: int, end: int) -> None:
        # The letter keeps what follows a formula from passing for the start of a line.
        mid_line = "x " if start and self.text[start - 1] != "\n" else ""
        words = _BLANK_LINES.sub("\n\n", self.words(mid_line + self.text[start:end])[len(mid_line) :])
        if words.strip() or "\n\n" in words:
            self.spans.append(Span("prose", words, *self.source_range(start, end)))

    def add_label(self, label: str, start: int, end: int) -> int:
        """Put `label`, such as "Proof: ", in a new paragraph in place of the markup at `text[start:end]`."""
        self.claim(start, end)
        self.spans.append(Span("prose", f"\n\n{label}", *self.source_range(start, end)))
        return end

    def add_heading(self, start: int, end: int, level: int) -> None:
        title = " ".join(self.words(f"x {self.text[start:end]}")[2:].split())
        self.spans.append(Span("heading", title, *self.source_range(start, end), level=level))

    def add_code(self, start: int, end: int, language: str) -> None:
        if self.text[start:end].strip():
            self.spans.append(Span("code", self.text[start:end], *self.source_range(start, end), language=language))

    def add_directive(self, start: int, end: int) -> None:
        self.spans.append(expanded("directive", self.text[start:end], self.base + start, self.macros)[0])

    def add_formula(self, kind: SpanKind, start: int, end: int) -> None:
        self.spans += [
            span for span in expanded(kind, self.text[start:end], self.base + start, self.macros) if span.text
        ]

    def add_unreadable(self, kind: SpanKind, start: int, end: int, problem: str) -> None:
        text = self.text[start:end].rstrip()[:MAX_FORMULA_LENGTH]
        self.spans.append(Span(kind, text, *self.source_range(start, start + len(text)), problem=problem))

    def kind(self, start: int, end: int) -> SpanKind:
        """Of the formula at `text[start:end]`, delimiters included."""
        text = self.text
        alone = _LINE_END.match(text, end) and _LINE_START.search(text, max(start - 80, 0), start)
        is_set_off = text.startswith(("$$", "\\["), start) and text.find("\n", start, end) >= 0
        return "display" if alone or is_set_off or _DISPLAY_ENVIRONMENT.search(text, start, end) else "inline"

    def on_formula(self, match: re.Match[str]) -> int:
        formula = self.delimiters.formula(match[0], match.start(), in_markdown=self.escapes_brackets)
        if formula is None:
            return match.end()
        self.claim(match.start(), formula.resume)
        kind = self.kind(match.start(), formula.resume)
        if formula.problem:
            self.add_unreadable(kind, match.start(), formula.end, formula.problem)
        else:
            self.add_formula(kind, formula.start, formula.end)
        return formula.resume


def expanded(kind: SpanKind, text: str, base: int, macros: Macros) -> list[Span]:
    """The span for `text` with its macros expanded, followed by those of the directives in it."""
    if not needs_expansion(text, macros):
        body = text.strip()
        start = base + len(text) - len(text.lstrip())
        return [Span(kind, body, start, start + len(body), problem=_TOO_LONG * (len(body) > MAX_FORMULA_LENGTH))]
    expansion = Expansion(text, base, macros)
    span = traced_span(kind, expansion.output, 0, len(expansion.output.text)) or Span(kind, "", base, base)
    if kind == "directive":
        return [span]
    return [
        span,
        *(expanded("directive", text[start:end], base + start, macros)[0] for start, end in expansion.directives),
    ]


def traced_span(kind: SpanKind, traced: Traced, start: int, end: int) -> Span | None:
    text = traced.text[start:end].translate(_MARKERS)
    body = text.strip()
    if not body:
        return None
    problem = traced.problem(start, end) or _TOO_LONG * (len(body) > MAX_FORMULA_LENGTH)
    start += len(text) - len(text.lstrip())
    body = body[:MAX_FORMULA_LENGTH]
    origins = traced.origins(start, start + len(body))
    return Span(kind, body, min(origins)[0], max(map(itemgetter(1), origins)), origins, problem=problem)
