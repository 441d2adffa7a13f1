"""A place in an expression where a small change could be made, and the change itself."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from verify.meaning.lexicon import Lexicon
from verify.meaning.summaries import remembered
from verify.syntax.brackets import TextEdit
from verify.terms import Term


class Change(NamedTuple):
    term: Term
    description: str
    edits: tuple[TextEdit, ...]
    start: int
    end: int

    def spaced(self, text: str) -> Change:
        """So that no command runs into a letter that an edit brings up behind it."""
        edits = []
        for edit in self.edits:
            before, new = text[: edit.start], edit.new
            new = " " * _runs_on(before, new) + new
            edits.append(TextEdit(edit.start, edit.end, new + " " * _runs_on(before + new, text[edit.end :])))
        return self._replace(edits=tuple(edits))


def _runs_on(before: str, after: str) -> bool:
    return after[:1].isalpha() and after[0].isascii() and _COMMAND.search(before[-20:]) is not None


@dataclass(slots=True)
class Site:
    """A node, and what an edit needs to know about its surroundings."""

    term: Term
    above: Site | None
    at: int
    text: str
    other: Term
    """The other side of the step."""
    lexicon: Lexicon
    bound: tuple[str, ...]
    parent: Term | None = None
    role: str = "side"

    def below(self) -> list[Site]:
        term = self.term
        bound = (*self.bound, term.args[1].name) if term.op in ("sum", "prod") else self.bound
        return [
            Site(arg, self, at, self.text, self.other, self.lexicon, bound, term, term.op)
            for at, arg in enumerate(term.args)
        ]

    def met(self, op: str) -> list[Term]:
        """The distinct nodes of the other side that have this operator."""
        return _by_op(self.other).get(op, [])

    def side_with(self, term: Term) -> Term:
        """The whole side, with this term in the node's place."""
        site = self
        while site.above:
            term, site = with_arg(site.above.term, site.at, term), site.above
        return term

    @property
    def source(self) -> str:
        return self.text[self.term.start : self.term.end]

    @property
    def times(self) -> str:
        """What joins a factor to the front of the node; a space would run two numerals together."""
        return r" \cdot " if self.source[:1].isdigit() else " "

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
        if self.is_bare_argument:
            before, after = "{" + before, after + "}"
        edits = [TextEdit(start, start, before)] * bool(before) + [TextEdit(end, end, after)] * bool(after)
        return Change(term, description, tuple(edits), start, end)

    def as_argument(self, new: str) -> str:
        return f"{{{new}}}" if len(new) > 1 and self.is_bare_argument else new

    @property
    def is_followed(self) -> bool:
        """By a factor or a slash, which a function with no brackets would seem to cover."""
        is_last = self.parent is None or self.at == len(self.parent.args) - 1
        return not is_last and (self.role == "mul" or (self.role == "div" and not self.is_in_fraction))

    @property
    def is_in_fraction(self) -> bool:
        """It is all that stands over or under a bar, and not beside a slash."""
        return self.role == "div" and self.above is not None and _FRACTION.match(self.above.source) is not None

    @property
    def is_bare_argument(self) -> bool:
        """It is a script, or an argument of a command, with no braces to hold more than one token."""
        before = self.text[max(self.term.start - 12, 0) : self.term.start].rstrip()
        return before.endswith(("^", "_", r"\sqrt")) or (self.is_in_fraction and not before.endswith("{"))

    def enclosed(self, term: Term, description: str, before: str, after: str = "") -> Change:
        """Like `wrapped`, with brackets where the node is a sum or, for a suffix, a product."""
        is_loose = self.term.op in ("add", "neg") or (
            bool(after) and self.term.op in ("mul", "div", "sum", "pow", "fn")
        )
        brackets = ("(", ")") if is_loose and not self.is_bracketed else ("", "")
        return self.wrapped(term, description, before + brackets[0], brackets[1] + after)


@remembered
def _by_op(term: Term) -> dict[str, list[Term]]:
    found: dict[str, list[Term]] = {}
    for part in dict.fromkeys(term.walk()):
        found.setdefault(part.op, []).append(part)
    return found


def with_arg(parent: Term, at: int, arg: Term) -> Term:
    args = (*parent.args[:at], arg, *parent.args[at + 1 :])
    return Term(parent.op, parent.name, args, parent.shape, parent.start, parent.end)


OPENING = re.compile(r"(\\left|\\[bB]igg?l?)?\s*(\(|\[|\\\{)")
_FRACTION = re.compile(r"(\\left)?[(\[]?\s*\\[dtc]?frac")
_COMMAND = re.compile(r"\\[A-Za-z]+\Z")
