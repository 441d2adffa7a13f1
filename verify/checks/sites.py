"""A place in an expression where a small change could be made, and the change itself."""

from __future__ import annotations

import re
from dataclasses import dataclass

from verify.meaning.lexicon import Lexicon
from verify.syntax.brackets import TextEdit
from verify.terms import Term


@dataclass(frozen=True)
class Change:
    term: Term
    description: str
    edits: tuple[TextEdit, ...]
    start: int
    end: int


@dataclass(frozen=True)
class Site:
    """A node, and what an edit needs to know about its surroundings."""

    term: Term
    parent: Term | None
    at: int
    text: str
    other: Term
    """The other side of the step."""
    lexicon: Lexicon
    bound: tuple[str, ...]

    @property
    def source(self) -> str:
        return self.text[self.term.start : self.term.end]

    @property
    def role(self) -> str:
        return self.parent.op if self.parent else "side"

    @property
    def is_bracketed(self) -> bool:
        inner = [arg for arg in self.term.args if arg.start >= 0]
        return (
            bool(inner)
            and OPENING.match(self.source) is not None
            and self.term.start < inner[0].start
            and inner[-1].end < self.term.end
        )

    def rewritten(self, term: Term, description: str, new: str) -> Change:
        return Change(
            term,
            description,
            (TextEdit(self.term.start, self.term.end, self.as_argument(new)),),
            self.term.start,
            self.term.end,
        )

    def wrapped(self, term: Term, description: str, before: str, after: str = "") -> Change:
        start, end = self.term.start, self.term.end
        if self.text[start - 1 : start] in ("^", "_"):
            before, after = "{" + before, after + "}"
        edits = [TextEdit(start, start, before)] * bool(before) + [TextEdit(end, end, after)] * bool(after)
        return Change(term, description, tuple(edits), start, end)

    def as_argument(self, new: str) -> str:
        before = self.text[max(self.term.start - 6, 0) : self.term.start]
        return f"{{{new}}}" if len(new) > 1 and re.search(r"([_^]|frac\w?|sqrt)$", before) else new

    def enclosed(self, term: Term, description: str, before: str, after: str = "") -> Change:
        """Like `wrapped`, with brackets where the node is a sum or, for a suffix, a product."""
        is_loose = self.term.op in ("add", "neg") or (
            bool(after) and self.term.op in ("mul", "div", "sum", "pow", "fn")
        )
        brackets = ("(", ")") if is_loose and not self.is_bracketed else ("", "")
        return self.wrapped(term, description, before + brackets[0], brackets[1] + after)


OPENING = re.compile(r"(\\left|\\[bB]igg?l?)?\s*(\(|\[|\\\{)")
