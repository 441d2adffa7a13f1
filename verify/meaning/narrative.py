"""Places each formula in its sentence, paragraph and section."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from verify.documents.model import Document, Span
from verify.documents.parts import Part, parts_of
from verify.meaning.cues import says
from verify.syntax.lexer import Unreadable
from verify.syntax.statements import Statement, read_statements

if TYPE_CHECKING:
    from verify.meaning.steps import Chain

FORMULA = "◊"

# A full stop after "e.g" or "i.i.d" ends nothing, and neither does a line break inside wrapped English.
# Each alternative starts with a character and only then looks back, which lets the search skip ahead.
_SENTENCE_END = re.compile(
    r"[.?!](?<!\b[a-zA-Z].)(?=\s|$)|[。？！]|\n\s*\n|"
    r"\n(?<=[\u3400-\u9fff）◊]\n)(?=[\u3400-\u9fff（])|[ \t](?<=◊.)[ \t]*\n(?=[\u3400-\u9fff（])"
)
_FULL_STOP = re.compile(r"[.。]\s*(\\\\|\\end\{\w+\*?\}|\\label\{[^}]*\}|\s)*$")

MOST_NEIGHBOURS = 40
"""Each formula looks at the others of its sentence, which in an endless one would take quadratic time."""


@dataclass(eq=False)
class Sentence:
    text: str = ""
    """With ◊ for each formula."""
    formulas: list[Formula] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list, repr=False)
    branches: dict[Chain, list[Chain]] | None = field(default=None, repr=False)
    """Kept by `branch_of`."""
    section: int = 0
    enclosing: Collection[int] = ()
    """The sections of which its own is a part."""
    part: str = ""
    """"theorem", "proof" or nothing."""
    heading: str = ""
    item_end: int = 0
    """Where the next part begins, if this stands in a part such as (a)."""
    is_titled: bool = False
    """That part has a title of its own."""
    previous: Sentence | None = field(default=None, repr=False)
    following: Sentence | None = field(default=None, repr=False)

    @property
    def leading_chains(self) -> list[Chain]:
        return self.chains[:MOST_NEIGHBOURS]

    def before(self, most: int) -> Iterator[Sentence]:
        """So many earlier sentences of its section, the nearest first."""
        earlier = self.previous
        for _ in range(most):
            if not earlier or earlier.section != self.section:
                return
            yield earlier
            earlier = earlier.previous

    def is_past(self, earlier: Sentence) -> bool:
        """Whether that one stands in a part, such as (a), that has ended before this one."""
        return 0 < earlier.item_end <= self.formulas[0].span.start

    @property
    def is_balanced(self) -> bool:
        """A bracket may open in the prose, or in one formula, and close in another."""
        text = self.text + " ".join(formula.span.text for formula in self.formulas)
        return sum(map(text.count, ("(", "（", "[", r"\{"))) == sum(map(text.count, (")", "）", "]", r"\}")))

    @property
    def gaps(self) -> list[str]:
        """The words around the formulas: gap k stands before formula k."""
        return self.text.split(FORMULA)


@dataclass(eq=False)
class Formula:
    span: Span
    number: int
    """Negative in an `assume` comment."""
    sentence: Sentence = field(repr=False)
    statements: list[Statement]
    problem: Unreadable | None = None
    lead: str = ""
    """The words between the formula before it, or the start of the sentence, and this one."""
    before: str = ""
    tail: str = ""
    after: str = ""


def narrate(document: Document) -> list[Sentence | Span]:
    """Sentences, with code and directives between them, in order."""
    story = _Story()
    for span in document.spans:
        if span.kind == "prose":
            story.add_prose(span.text.replace(FORMULA, " "))
        elif span.kind in ("inline", "display"):
            story.add_formula(span)
        else:
            story.close()
            if span.kind == "heading":
                story.add_heading(span)
            else:
                story.items.append(span)
    story.close()
    _place_in_items([each for each in story.items if isinstance(each, Sentence) and each.formulas], parts_of(document))
    return story.items


def _place_in_items(sentences: list[Sentence], parts: list[Part]) -> None:
    ahead, begun = [part for part in reversed(parts) if not says("a setup", part.title)], []
    for sentence in sentences if parts else ():
        offset = sentence.formulas[0].span.start
        while ahead and ahead[-1].start <= offset:
            begun.append(ahead.pop())
        while begun and offset >= begun[-1].stop:
            begun.pop()
        sentence.item_end, sentence.is_titled = (begun[-1].stop, bool(begun[-1].title)) if begun else (0, False)


def _part(text: str, current: str) -> str:
    opening = text[:24]
    return "theorem" if says("theorem", opening) else "proof" if says("proof", opening) else current


class _Story:
    def __init__(self) -> None:
        self.items: list[Sentence | Span] = []
        self.open = Sentence()
        self.last: Sentence | None = None
        self.section = self.count = 0
        self.level = -1
        self.enclosing: dict[int, int] = {}
        """The level of each section that holds the present one."""
        self.heading = self.part = ""
        self.statements: dict[str, list[Statement]] = {}
        """By their text: a third of a note's formulas repeat an earlier one."""

    def add_heading(self, span: Span) -> None:
        outline = {**self.enclosing, self.section: self.level}
        self.enclosing = {section: level for section, level in outline.items() if level < span.level}
        self.section, self.level = self.section + 1, span.level
        self.heading, self.part = span.text, _part(span.text, "")

    def add_prose(self, text: str) -> None:
        after_display = self.open.text.endswith(FORMULA) and self.open.formulas[-1].span.kind == "display"
        start = 0
        for end in _SENTENCE_END.finditer(self.open.text[-1:] + text, len(self.open.text[-1:])):
            stop = end.end() - (len(end.string) - len(text))
            piece, is_break = text[start:stop], not end[0].strip()
            rest = text[stop:].lstrip()
            # A display sits in a paragraph of its own, but the sentence runs on through it.
            runs_in = (
                not rest
                and bool(self.open.text.strip() + piece.strip())
                and not (self.open.text + piece).rstrip().endswith(FORMULA)
            )
            runs_out = (
                after_display
                and not start
                and not piece.strip()
                and (rest[:1].islower() or rest[:2] in ("其中", "这里"))
            )
            self.open.text += piece
            start = stop
            if not (is_break and (runs_in or runs_out)):
                self.close()
        self.open.text += text[start:]

    def add_formula(self, span: Span) -> None:
        formula = Formula(span, self.count, self.open, [])
        self.count += 1
        try:
            if span.problem:
                raise Unreadable(span.problem, 0)
            if span.text not in self.statements:
                self.statements[span.text] = read_statements(span.text)
            formula.statements = self.statements[span.text]
        except Unreadable as problem:
            formula.problem = problem
        self.open.formulas.append(formula)
        self.open.text += FORMULA
        if _FULL_STOP.search(span.text[-80:]):
            self.close()

    def close(self) -> None:
        sentence, self.open = self.open, Sentence()
        if not sentence.text.strip():
            return
        self.part = _part(sentence.text, self.part)
        sentence.section, sentence.enclosing = self.section, self.enclosing
        sentence.part, sentence.heading, sentence.previous = self.part, self.heading, self.last
        if self.last:
            self.last.following = sentence
        gaps = sentence.gaps
        for at, formula in enumerate(sentence.formulas):
            formula.lead, formula.tail = gaps[at], gaps[at + 1]
            formula.before, formula.after = (
                FORMULA.join(gaps[max(at - 8, 0) : at + 1]),
                FORMULA.join(gaps[at + 1 : at + 9]),
            )
        self.items.append(sentence)
        self.last = sentence
