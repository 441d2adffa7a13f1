"""Pairs visible brackets and bars, and proposes repairs where they do not pair."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.syntax.lexer import MAX_DEPTH, Token, Unreadable

_CLOSERS = {"(": ")", "[": "]", "{": r"\}", "⟨": r"\rangle ", "⌊": r"\rfloor ", "⌈": r"\rceil ", "|": "|", "‖": r"\|"}
_DELIMITERS = frozenset({"open", "close", "blank"})
_OPERANDS = frozenset({"letter", "number", "group", "bracket", "environment", "postfix", "dots"})


@dataclass(frozen=True)
class TextEdit:
    """Replace the formula's text from `start` to `end`."""

    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Slip:
    """Ill-formed text whose intent is clear."""

    message: str
    remedy: str
    edits: tuple[TextEdit, ...]
    start: int
    end: int
    certain: bool = True
    """No other repair is plausible."""
    rule: str = "notation"


class Unbalanced(Exception):
    def __init__(self, token: Token) -> None:
        self.token = token


def pair(tokens: list[Token]) -> list[Token]:
    """Nest each bracketed stretch in one `bracket` token."""
    level: list[Token] = []
    outer: list[list[Token]] = []
    openers: list[Token] = []
    for at, token in enumerate(tokens):
        if token.kind not in _DELIMITERS:
            level.append(token)
        elif token.kind == "open" and not _is_lone_bar(tokens, at):
            if len(openers) > MAX_DEPTH:
                raise Unreadable(f"it nests more than {MAX_DEPTH} deep", token.start)
            openers.append(token)
            outer.append(level)
            level = []
        elif token.kind == "close" and openers and _closes(openers[-1], token, level):
            opener, items, level = openers.pop(), _pair_bars(level), outer.pop()
            text = opener.text if opener.text == token.text else "interval"
            level.append(Token("bracket", text, opener.start, token.end, items))
        elif token.kind != "blank" and token.text in "|‖":
            level.append(Token("bar", token.text, token.start, token.end))
        elif token.kind == "close":
            raise Unbalanced(openers[-1] if any(opener.text == token.text for opener in openers) else token)
        elif token.text == "close" and openers and [item.kind for item in level] == ["environment"]:
            table, level = level[0], outer.pop()
            level.append(Token("environment", "cases", openers.pop().start, token.end, table.items))
    if openers:
        raise Unbalanced(openers[-1])
    return _pair_bars(level)


def _is_lone_bar(tokens: list[Token], at: int) -> bool:
    """`\\left|` that stands for "given", closed by `\\right.`."""
    text = tokens[at].text
    return text in "|‖" and not any(token.kind == "close" and token.text == text for token in tokens[at:])


def _closes(opener: Token, closer: Token, items: list[Token]) -> bool:
    if opener.text == closer.text:
        return True
    return {opener.text, closer.text} == {"(", "["} and sum(item.text == "," for item in items) == 1


def _pair_bars(tokens: list[Token]) -> list[Token]:
    """Bars that pair become brackets. One that is left over means "given" or "evaluated at"."""
    for token in tokens:
        if token.kind == "bar":
            break
    else:
        return tokens
    tokens = _join_double_bars(tokens)
    levels: list[list[Token]] = [[]]
    openers: list[Token] = []
    for at, token in enumerate(tokens):
        if token.kind != "bar":
            levels[-1].append(token)
            continue
        last = [each.kind for each in levels[-1][-2:]]
        # Any one token after a ^ ends an operand, as the star of x^* does.
        after_operand = bool(last) and (last[-1] in _OPERANDS or (len(last) == 2 and last[0] == "script"))
        if openers and openers[-1].text == token.text and after_operand:
            items = levels.pop()
            levels[-1].append(Token("bracket", token.text, openers.pop().start, token.end, items))
        elif _can_open(tokens, at, after_operand) and len(openers) < MAX_DEPTH:
            openers.append(token)
            levels.append([])
        else:
            levels[-1].append(token)
    while openers:
        items = levels.pop()
        levels[-1] += [openers.pop(), *items]
    return levels[0]


def _can_open(tokens: list[Token], at: int, after_operand: bool) -> bool:
    later = sum(token.kind == "bar" and token.text == tokens[at].text for token in tokens[at + 1 :])
    return later > 0 and tokens[at + 1].kind != "script" and (not after_operand or later % 2 == 1)


def _join_double_bars(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    singles = 0
    for token in tokens:
        if token.kind == "bar" and token.text == "|":
            # The first of two bars closes an absolute value when one is open, as in |a||b|.
            if joined and joined[-1].kind == "bar" and joined[-1].text == "|" and singles % 2:
                joined[-1] = Token("bar", "‖", joined[-1].start, token.end)
                singles -= 1
                continue
            singles += 1
        joined.append(token)
    return joined


def repairs(tokens: list[Token], culprit: Token) -> Iterator[tuple[Slip, list[Token]]]:
    """Ways to balance the brackets with one change, the likeliest first."""
    at = next(index for index, token in enumerate(tokens) if token is culprit)
    is_open = culprit.kind == "open"
    message = "This bracket is never closed." if is_open else "This bracket closes nothing."

    def slip(remedy: str, start: int, end: int, new: str) -> Slip:
        return Slip(message, remedy, (TextEdit(start, end, new),), culprit.start, culprit.end, certain=False)

    if is_open:
        closer = _CLOSERS[culprit.text]
        sized = culprit.end - culprit.start >= len(r"\left(")
        for index in _closing_places(tokens, at):
            end = tokens[index - 1].end
            fixed = [*tokens[:index], Token("close", culprit.text, end, end), *tokens[index:]]
            yield slip(f"add the missing {closer.strip()}", end, end, r"\right" * sized + closer), fixed
    for index, token in enumerate(tokens):
        if token.kind == culprit.kind and token.text == culprit.text:
            yield slip("remove the stray bracket", token.start, token.end, ""), tokens[:index] + tokens[index + 1 :]
    if not is_open:
        for index, token in enumerate(tokens):
            if token.kind == "open" and token.text != culprit.text and index < at:
                fixed = [*tokens[:at], Token("close", token.text, culprit.start, culprit.end), *tokens[at + 1 :]]
                yield slip(f"write {_CLOSERS[token.text]}", culprit.end - 1, culprit.end, _CLOSERS[token.text]), fixed


def _closing_places(tokens: list[Token], at: int) -> list[int]:
    places = [
        index
        for index in range(at + 2, len(tokens) + 1)
        if tokens[index - 1].kind in (*_OPERANDS, "close")
        and (index == len(tokens) or tokens[index].kind not in ("script", "postfix", "group", "open"))
    ]
    # Authors mostly lose one of two closers in a row, or the last one.
    return sorted(places, key=lambda index: (tokens[index - 1].kind != "close", index != len(tokens)))[:12]
