"""TeX's view of text: a stream of tokens, onto which a macro's body can be pushed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

CONTROL = (
    r"\\(?:begin|end)[ \t]*\{[^{}\n]{1,40}\}|\\[a-zA-Z@]+|\\\\\\\\|\\.|&(?:lt|gt|amp|nbsp|#\d\d|#x[2-7][\da-fA-F]);"
)
_COMMENT = r"%[^\n]*(?:\n(?![ \t]*\n)[ \t]*)?"


class Syntax(NamedTuple):
    special: re.Pattern[str]
    """The tokens that expansion may change."""
    token: re.Pattern[str]


def _syntax(comment: str) -> Syntax:
    return Syntax(re.compile(f"{CONTROL}|{comment}", re.S), re.compile(rf"{CONTROL}|{comment}|#[1-9]|.", re.S))


TEX = _syntax(_COMMENT)
EMBEDDED = _syntax(rf"%(?<!\d%){_COMMENT[1:]}")
"""Outside a .tex file, `5%` is a percentage."""


class Token(NamedTuple):
    text: str
    start: int
    end: int
    depth: int = 0
    """How many macro bodies it came through: 0 for the author's own characters."""

    @property
    def is_comment(self) -> bool:
        return self.text[0] == "%" and len(self.text) > 1

    @property
    def is_blank(self) -> bool:
        return self.text.isspace() or self.is_comment


class Malformed(Exception):
    """The tokens that a command needs are not there."""


class Overspent(Exception):
    """The stream's allowance has run out."""


def split(text: str) -> tuple[str, ...]:
    return tuple(TEX.token.findall(text))


def spell(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens if not token.is_comment)


class Stream:
    def __init__(self, text: str, syntax: Syntax, allowance: int) -> None:
        self.text = text
        self.syntax = syntax
        self.allowance = allowance
        self.at = 0
        self.pending: list[Token] = []
        """Pushed tokens, the next one last."""
        self.taken: list[Token] = []
        self._from_pending: list[Token] = []
        self._marked_at = 0

    def mark(self) -> None:
        self.taken, self._from_pending, self._marked_at = [], [], self.at

    def rewind(self) -> None:
        self.pending += reversed(self._from_pending)
        self.at = self._marked_at
        self.mark()

    def spend(self, count: int) -> None:
        self.allowance -= count
        if self.allowance < 0:
            raise Overspent

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending += reversed(tokens)

    def take(self) -> Token:
        self.spend(1)
        if self.pending:
            token = self.pending.pop()
            self._from_pending.append(token)
        elif match := self.syntax.token.match(self.text, self.at):
            token = Token(match[0], self.at, match.end())
            self.at = token.end
        else:
            raise Malformed
        self.taken.append(token)
        return token

    def take_visible(self) -> Token:
        while (token := self.take()).is_blank:
            pass
        return token

    def peek(self) -> str:
        """The next token that is not blank, or nothing at the end."""
        for token in reversed(self.pending):
            if not token.is_blank:
                return token.text
        at = self.at
        while match := self.syntax.token.match(self.text, at):
            if not Token(match[0], 0, 0).is_blank:
                return match[0]
            at = match.end()
        return ""

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        if found:
            self.take_visible()
        return found

    def until(self, closer: str) -> list[Token]:
        """The tokens before the next `closer` outside braces, which is consumed."""
        tokens = []
        depth = 0
        while (token := self.take()).text != closer or depth:
            depth += (token.text == "{") - (token.text == "}")
            if depth < 0:
                raise Malformed
            tokens.append(token)
        return tokens

    def argument(self) -> list[Token]:
        token = self.take_visible()
        if token.text in ("}", "$"):
            raise Malformed
        return self.until("}") if token.text == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def word(self) -> str:
        return "".join(spell(self.argument())).strip()
