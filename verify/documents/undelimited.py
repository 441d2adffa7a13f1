"""Finds formulas that run into Chinese or English prose with no delimiter around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from verify.documents.delimiters import Delimiters
from verify.documents.words import COMMON, FUNCTIONS, HAN, is_prose_word

Role = Literal["prose", "word", "operand", "relation", "operator", "open", "close", "comma", "stop"]

_RELATION = (
    r"[:：][=＝]|&?[=<>≤≥≠≈≡∼∝∈→←＝＜＞]+&?|~|"
    r"\\(?:leq?|geq?|neq?|approx|equiv|sim|propto|in|to|leftarrow|rightarrow|Rightarrow|implies)(?![a-zA-Z])"
)
_PIECE = re.compile(
    rf"(?P<prose>[{HAN}]+|\n|https?://[!-~]+|(?:[a-z]\.){{2,}}|[A-Za-z]+['’](?:s|t|re|ve|ll|m)\b|[A-Za-z]{{3,}}(?:_[a-z]{{3,}})+"
    r"|`[^`\n]{0,200}`|\*\*(?![\d(])|\\(?:eq)?ref\{[^{}\n]{0,80}\}|[。、“”‘\"《》【】？?•$#`@—]|!(?=\[)|\]\([!-']?[\w/]*[./#:][^()\s\\]{2,300}\))"
    rf"|(?P<relation>{_RELATION})|(?P<word>[A-Za-z]+)"
    r"|(?P<operator>[-+*/×÷·−＋－^_]|\\(?:cdot|times|pm)(?![a-zA-Z]))"
    r"|(?P<open>[(\[（]|\\\{)|(?P<close>[)\]）]|\\\})|(?P<comma>,)|(?P<stop>[，；：;:]|\.(?![.\d])(?<!\.\.)(?<!\\right\.)(?<!\\left\.))"
    r"|(?P<operand>\\[a-zA-Z]+|\\[^\n]|\d+(?:\.\d+)?|\S)"
)
_NOTATION = re.compile(
    r"\\[a-zA-Z|]|[\w)}][\^_][\w{(\\*-]|[\u0370-\u03ff\u2070-\u209f\u2200-\u22ff²³¹\U0001d400-\U0001d7ff]"
)
_SYMBOL = re.compile(r"[A-Za-z]'*(?:[(\[（][^()]{1,40}[)\]）])?(?:, ?[A-Za-z])*")
_ENUMERATOR = re.compile(
    r"[ \t>]*(?:[-*+•][ \t]+)?(?:[(（]\d{1,2}[)）]|\([a-h]\)(?= )|\d{1,2}[.)](?= ))?(?![ \t]*[-+*/=^])"
)
_EVENT = re.compile(r"[A-Za-z]\([^()=]{1,20}=[^()]{1,60}\)(?=\s*=)")
_ENDS_IN_FUNCTION = re.compile(rf"[a-zA-Z]?(?:{'|'.join(sorted(FUNCTIONS))})[a-zA-Z]?")
_AFTER_A_SYMBOL = ("is", "and", "be", "has", "are", "or")
_IN_WORDS = "part of it is written in words"


@dataclass(slots=True)
class _Piece:
    role: Role
    text: str
    start: int
    end: int
    partner: _Piece | None = None
    """Of a bracket."""


def formulas(text: str, start: int, end: int, delimiters: Delimiters) -> Iterator[tuple[int, int, str]]:
    """The range of each formula in `text[start:end]`, and any reason why it cannot be read."""
    pieces = list(_pieces(text, start, end, delimiters))
    _settle_words(pieces)
    _pair_brackets(pieces)
    for before, run, after in _runs(pieces):
        run = _trimmed(run, before)
        if not run or not _is_formula(run, text[run[0].start : run[-1].end], before, after):
            continue
        cut_short = (run[-1].role == "operator" and _is_word(after)) or (run[0].text in "+*/×÷" and _is_word(before))
        if cut_short and any(piece.role == "relation" for piece in run):
            yield run[0].start, run[-1].end, _IN_WORDS
        else:
            yield from ((first, last, "") for first, last in _statements(text, run[0].start, run[-1].end))


def _pieces(text: str, start: int, end: int, delimiters: Delimiters) -> Iterator[_Piece]:
    at = _past_enumerator(text, start, end) if not start or text[start - 1] == "\n" else start
    while match := _PIECE.search(text, at, end):
        first, at = match.span()
        role: Role = match.lastgroup  # type: ignore[assignment]
        if match[0] == "{" and (closed := delimiters.brace_ends.get(first, end + 1)) <= end:
            at = closed if closed <= delimiters.paragraph_end(first) else at
        elif match[0] == r"\begin" and (ending := delimiters.environment_ends.get(first)) and ending[1] <= end:
            at = ending[1]
        yield _Piece(role, text[first:at], first, at)
        if match[0] == "\n":
            at = _past_enumerator(text, at, end)


def _past_enumerator(text: str, line_start: int, end: int) -> int:
    enumerator = _ENUMERATOR.match(text, line_start, end)
    return enumerator.end() if enumerator else line_start


def _settle_words(pieces: list[_Piece]) -> None:
    """A run of letters is a word or a product of symbols, by its spelling and by what it touches."""
    edge = _Piece("prose", "\n", -1, -1)
    for before, piece, after in zip([edge, *pieces], pieces, [*pieces[1:], edge], strict=False):
        if piece.role == "word":
            piece.role = "operand" if _is_symbolic(before, piece, after) else "prose"


def _is_symbolic(before: _Piece, piece: _Piece, after: _Piece) -> bool:
    word = piece.text
    touches_left = before.end == piece.start and before.role in ("operand", "close", "operator", "relation")
    touches_right = after.start == piece.end and after.role in ("open", "operator", "relation", "operand")
    joins_left, joins_right = _is_sign(before), _is_sign(after)
    if word in ("a", "A", "I"):
        names_symbol = after.text in _AFTER_A_SYMBOL or (word == "A" and before.text.islower())
        return after.role != "word" or names_symbol or joins_left or touches_left
    if len(word) == 1 or (before.text in "^_" and touches_left) or (after.text in "^_" and touches_right):
        return True
    is_term = joins_left and (joins_right or after.text == "\n") and before.text != "-"
    if word.lower() in COMMON:
        is_glued = (touches_left and joins_left and before.text != "-") or (touches_right and joins_right)
        return is_term or (len(word) == 2 and (before.text == "+" or (is_glued and after.text != "-")))
    if not is_prose_word(word) or _ENDS_IN_FUNCTION.fullmatch(word):
        # Three letters that stand apart after a word are an abbreviation, as in "the OLS \beta".
        is_product = len(word) == 2 or (len(word) == 3 and before.role != "prose")
        return is_product or joins_left or joins_right or touches_right or word.lower() in FUNCTIONS
    is_called = touches_right and after.role == "open" and (joins_left or before.role == "prose")
    return after.text in ("=", ":=") or is_called or is_term


def _is_sign(piece: _Piece) -> bool:
    return piece.role in ("relation", "operator")


def _pair_brackets(pieces: list[_Piece]) -> None:
    opened: list[_Piece] = []
    for piece in pieces:
        if piece.role == "open":
            opened.append(piece)
        elif piece.role == "close" and opened:
            piece.partner = opened.pop()
            piece.partner.partner = piece
        elif piece.text == "\n":
            opened.clear()


def _runs(pieces: list[_Piece]) -> Iterator[tuple[_Piece | None, list[_Piece], _Piece | None]]:
    """Each stretch with no prose in it, between the pieces that bound it."""
    before: _Piece | None = None
    run: list[_Piece] = []
    bracketed_until = 0
    for index, piece in enumerate(pieces):
        following = pieces[index + 1] if index + 1 < len(pieces) else None
        if piece.text == "\n" and run and following and _continues(run[-1], following):
            continue
        opens_aside = piece.text == "（" and not (run and run[-1].end == piece.start and run[-1].text.isalpha())
        is_aside = opens_aside and bool(run) and run[-1].role in ("operand", "close")
        if piece.role == "prose" or is_aside or (piece.role == "stop" and piece.start >= bracketed_until):
            yield before, run, piece
            before, run, bracketed_until = piece, [], 0
            continue
        run.append(piece)
        if piece.role == "open" and piece.partner:
            bracketed_until = max(bracketed_until, piece.partner.start)
    yield before, run, None


def _continues(last: _Piece, following: _Piece) -> bool:
    """Whether a formula goes on over a line break. A line that begins with a relation is a formula of its own."""
    is_unfinished = last.role in ("operator", "relation") and following.role in ("operand", "open")
    return is_unfinished or (following.text == "+" and last.role in ("operand", "close"))


def _trimmed(run: list[_Piece], before: _Piece | None) -> list[_Piece]:
    """Without the punctuation and brackets that belong to the sentence around it."""
    low, high = 0, len(run)
    while low < high:
        first, last = run[low], run[high - 1]
        # A relation after words has those words, not the formula before them, as its left side.
        follows_words = first.role == "relation" and _is_word(before)
        starts_word = last.text in FUNCTIONS or (high - low == 2 and last.text == "-")  # "log loss", "x-axis"
        if first.role in ("comma", "stop", "close") or follows_words or _pairs_outside(first, first, last):
            low += 1
        elif last.role in ("comma", "stop", "open") or _pairs_outside(last, first, last) or starts_word:
            high -= 1
        else:
            break
    return run[low:high]


def _pairs_outside(piece: _Piece, first: _Piece, last: _Piece) -> bool:
    return piece.partner is not None and not first.start <= piece.partner.start <= last.start


def _is_word(piece: _Piece | None) -> bool:
    return piece is not None and piece.text[0].isalpha()


def _is_formula(run: list[_Piece], text: str, before: _Piece | None, after: _Piece | None) -> bool:
    if _NOTATION.search(text):
        return True
    if any(piece.role == "relation" for piece in run):
        return any(piece.role == "operand" and piece.text[0].isalnum() for piece in run)
    is_in_word = (before is not None and before.end == run[0].start and before.text[-1] in ".'’") or (
        after is not None and after.start == run[-1].end and after.text.isascii() and after.text.isalpha()
    )
    return _SYMBOL.fullmatch(text) is not None and not is_in_word


def _statements(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Parts `p(y=1) = f(x) p(y=0) = g(x)`: the cases of one table, with only a space between them."""
    first = _EVENT.match(text, start, end)
    for other in _EVENT.finditer(text, first.end(), end) if first else ():
        is_sibling = first and other[0] != first[0] and re.sub(r"-?\d", "", other[0]) == re.sub(r"-?\d", "", first[0])
        if is_sibling and text[other.start() - 2 : other.start()] == ") ":
            yield start, other.start() - 1
            start = other.start()
    yield start, end
