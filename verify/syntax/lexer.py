"""Formula text -> tokens, with fonts folded into letters and braces and environments nested."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from string import ascii_letters, digits

from verify.syntax import vocabulary as words
from verify.syntax.letters import styled

MAX_DEPTH = 40

_PIECE = re.compile(
    r"(?=\S)([{}()^_+,]|[a-zA-Z]+|"
    r"\\(?:(?:begin|end)\s*\{[^{}]*\}|\\\*?(?:\[[^\]]*(?:pt|ex|em|mm|cm)\])?|operatorname\*|[a-zA-Z]+|.)|"
    r"\d\d*\.\d*(?=\\(?:dot(?!s)|overline|bar))\\|\.(?<![\w.)}]\.)\d+|"
    r"\d(?<=[(\[].)\d*(?=\{,\}\d+[)\]])|"
    r"\d\d*+(?:\{,\}\d+)*+(?:\.\d+)?(?:e-\d\d?(?![\d.^_a-zA-Z]))?|\.\.\.+|:=|=:|<=|>=|->|"
    r"[\u3400-\u9fff]+|[⁰¹²³⁴-⁹⁺⁻ⁿⁱᵀ⁽⁾]+|[₀-₉ᵢⱼₖₙₜₘ₊₋]+|\S)",
    re.DOTALL,
)
_KNOWN = (
    {letter: ("letter", letter) for letter in ascii_letters if letter != "T"}
    | {digit: ("number", digit) for digit in digits}
    | {piece: known for piece, known in words.TOKENS.items() if piece not in "{}"}
)
"""Pieces that make one token each. An upright T is a transpose, which `_letters` sees to."""
_END = "", -1, -1
_BARE_WORD = re.compile("|".join(words.BARE_WORDS) + "|.")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5E)} | {0x200B: 0x20, 0xFEFF: 0x20}
_WORD_LIKE = re.compile(r"[A-Z]?[a-z]*[aeiou][a-z]+|[A-Z]{4,}|ReLU")


class Unreadable(Exception):
    """The formula as a whole cannot be read."""

    def __init__(self, cause: str, position: int) -> None:
        super().__init__(cause)
        self.position = position


@dataclass(slots=True)
class Token:
    kind: str
    text: str
    start: int
    end: int
    items: Sequence[Token] = ()
    """Of a `group` (braces), an `environment` or a `bracket`."""


def tokenize(text: str) -> list[Token]:
    lexer = _Lexer(text if text.isascii() else text.translate(_FULL_WIDTH))
    tokens = lexer.sequence("", 0)
    piece, start, _ = lexer.pieces[lexer.at]
    if piece:
        raise Unreadable(f"{piece} closes nothing", start)
    return tokens


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        parts = _PIECE.split(text)
        cuts = list(accumulate(map(len, parts)))
        self.pieces = [*zip(parts[1::2], cuts[::2], cuts[1::2], strict=False), _END, _END]
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.pieces[self.at + ahead][0]

    def sequence(self, font: str, depth: int) -> list[Token]:
        tokens: list[Token] = []
        while True:
            piece, start, end = self.pieces[self.at]
            # Two pieces in three need only this line of `read`.
            if piece in _KNOWN and not font and depth <= MAX_DEPTH:
                kind, text = _KNOWN[piece]
                tokens.append(Token(kind, text, start, end))
                self.at += 1
            elif piece == "}" or not piece or piece.startswith("\\end"):
                return tokens
            elif piece in words.FONT_SWITCHES:
                font = words.FONTS[piece]
                self.at += 1
            else:
                in_script = font and tokens and tokens[-1].kind == "script"
                self.read(tokens, "" if in_script else font, depth)

    def read(self, tokens: list[Token], font: str, depth: int) -> None:
        piece, start, end = self.pieces[self.at]
        self.at += 1
        if depth > MAX_DEPTH:
            raise Unreadable(f"it nests more than {MAX_DEPTH} deep", start)
        if piece == "{":
            items = self.sequence(font, depth + 1)
            tokens.append(Token("group", "", start, self.closer("}", "a brace is never closed", start), items))
        elif known := _KNOWN.get(piece):
            kind, text = known
            kind = "letter" if font in ("BOLD", "DOUBLE-STRUCK") and piece in ("0", "1") else kind
            tokens.append(Token(kind, styled(text, font) if font.isupper() and kind == "letter" else text, start, end))
        elif piece[0] == "\\" or piece == "~":
            self.command(tokens, piece.rstrip("*"), start, end, font, depth)
        elif piece[0].isascii() and piece[0].isalpha():
            tokens += _letters(piece, start, font, self.peek(self.peek() == "}") in ("(", "[", r"\left"))
        elif piece[-1] == "\\":
            tokens.append(Token("unknown", "a recurring decimal", start, end))
        elif "{,}" in piece:
            tokens.append(_with_commas(piece, start, end))
        elif piece.lstrip(".")[:1].isdecimal():
            tokens.append(Token("number", piece, start, end))
        elif unicodedata.combining(piece[0]) and tokens:
            tokens[-1].text += piece
            tokens[-1].end = end
        else:
            tokens += _unicode(piece, start, end)

    def closer(self, expected: str, cause: str, start: int) -> int:
        piece, _, end = self.pieces[self.at]
        if not piece.startswith(expected):
            raise Unreadable(cause, start)
        self.at += 1
        return end

    def command(self, tokens: list[Token], piece: str, start: int, end: int, font: str, depth: int) -> None:
        if piece in words.INVISIBLE or not piece[1:].strip():
            return
        if piece.startswith("\\\\"):
            tokens.append(Token("newline", "", start, end))
        elif piece.startswith("\\begin") and "{" in piece:
            name = piece[piece.index("{") + 1 : -1].strip("* ")
            if name in ("array", "alignat", "alignedat"):
                self.raw_argument()
            items = self.sequence("", depth + 1)
            tokens.append(Token("environment", name, start, self.closer("\\end", f"{name} never ends", start), items))
        elif piece in words.SIZES:
            self.delimiter(tokens, piece, start, depth)
        elif piece in words.FONTS:
            self.font_argument(tokens, words.FONTS[piece], start, depth)
        elif piece in words.TEXT_COMMANDS:
            text, end = self.raw_argument()
            tokens += _text(text, start, end)
        elif piece in words.INVISIBLE_WITH_ARGUMENT or piece in words.REFERENCES:
            self.at += self.peek() == "*"
            text, end = self.raw_argument()
            if piece in (r"\label", r"\tag") or piece in words.REFERENCES:
                tokens.append(Token("reference" if piece in words.REFERENCES else "label", text.strip(), start, end))
        else:
            tokens.append(Token("unknown", piece, start, end))

    def delimiter(self, tokens: list[Token], size: str, start: int, depth: int) -> None:
        side = (
            "open" if size == r"\left" or size[-1] == "l" else "close" if size == r"\right" or size[-1] == "r" else ""
        )
        piece = self.peek()
        if piece == "." or (piece in ("<", ">") and side):
            kind, text = ("blank", side) if piece == "." else (side, "⟨")
            tokens.append(Token(kind, text, start, self.pieces[self.at][2]))
            self.at += 1
        elif piece in words.TOKENS and piece not in "{}":
            self.read(tokens, "", depth)
            tokens[-1].start = start
            if tokens[-1].kind == "bar" and side:
                tokens[-1].kind = side

    def font_argument(self, tokens: list[Token], font: str, start: int, depth: int) -> None:
        if self.peek() in ("", "}"):
            return
        self.split_run()
        inner: list[Token] = []
        self.read(inner, font, depth + 1)
        if not inner:
            return
        end = inner[-1].end
        if inner[0].kind == "group":
            inner = list(inner[0].items)
        if font == "upright" and len(inner) > 1 and all(token.kind in ("letter", "word") for token in inner):
            phrase = " ".join(token.text for token in inner)
            if inner[0].text != "d" and all(len(token.text) > 1 for token in inner):
                inner = _text(phrase.replace("arg ", "arg"), start, end)
        if len(inner) == 1:
            inner[0].start, inner[0].end = start, end
            tokens += inner
        else:
            tokens.append(Token("group", "", start, end, inner))

    def split_run(self) -> None:
        """A command takes one character of `\\mathbf xy`."""
        piece, start, end = self.pieces[self.at]
        if len(piece) > 1 and piece.isalnum():
            self.pieces[self.at : self.at + 1] = [(piece[0], start, start + 1), (piece[1:], start + 1, end)]

    def raw_argument(self) -> tuple[str, int]:
        if not self.peek():
            return "", len(self.text)
        opening, start, end = self.pieces[self.at]
        self.at += 1
        depth = int(opening == "{")
        while depth and self.peek():
            piece, _, end = self.pieces[self.at]
            depth += (piece == "{") - (piece == "}")
            self.at += 1
        return (self.text[start + 1 : end - 1] if opening == "{" else opening), end


def _letters(run: str, start: int, font: str, before_bracket: bool) -> list[Token]:
    if len(run) > 1 and font == "SCRIPT" and before_bracket:
        parts = [run]
    elif len(run) > 1 and not font.isupper():
        parts = _BARE_WORD.findall(run)
        if run.lower() in words.TEXT_WORDS and font:
            return [Token("text", run, start, start + len(run))]
        is_name = len(run) > (2 if before_bracket else 3) and _WORD_LIKE.fullmatch(run) is not None
        holds_word = len(parts) < len(run) and len(parts) <= 3 and run not in ("Loss", "softmax", "logit", "cost")
        if run in words.WHOLE_WORDS or (font and not (run[0] == "d" and len(run) == 2)) or (is_name and not holds_word):
            parts = [run]
    else:
        parts = list(run)
    tokens = []
    for part in parts:
        if len(part) > 1:
            tokens.append(Token("word", part, start, start + len(part)))
        else:
            upright_transpose = part == "T" and font == "upright"
            text = "⊤" if upright_transpose else styled(part, font) if font.isupper() else part
            tokens.append(Token("letter", text, start, start + 1))
        start += len(part)
    return tokens


def _with_commas(piece: str, start: int, end: int) -> Token:
    """12{,}500 has a thousands separator and 0{,}5 a decimal comma. 3{,}142 may have either."""
    number = piece.replace("{,}", ",")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", number):
        is_clear = not re.fullmatch(r"\d,\d\d[1-9]", number)
        digits = number.replace(",", "") * is_clear
    else:
        digits = number.replace(",", ".") if re.fullmatch(r"\d+,\d+", number) else ""
    return Token("number", digits, start, end) if digits else Token("unknown", "a comma in a number", start, end)


def _text(text: str, start: int, end: int) -> list[Token]:
    word = text.strip().rstrip(".")
    if not word or word in ",;":
        return []
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", word) or word.lower() in words.TEXT_WORDS:
        return [Token("word", "const", start, end) if word == "常数" else Token("text", text, start, end)]
    return [Token("word" if len(word) > 1 else "letter", "⊤" if word == "T" else word, start, end)]


def _unicode(piece: str, start: int, end: int) -> list[Token]:
    tag = unicodedata.decomposition(piece[0]).partition(" ")[0]
    plain = unicodedata.normalize("NFKC", piece)
    if tag in ("<super>", "<sub>", "<fraction>"):
        items = tokenize(plain.replace("⁄", "/"))
        for item in items:
            item.start, item.end = start, end
        if tag == "<fraction>":
            return [Token("open", "(", start, start), *items, Token("close", "(", end, end)]
        return [Token("script", "^" if tag == "<super>" else "_", start, start), Token("group", "", start, end, items)]
    if "\u3400" <= piece[0] <= "\u9fff":
        return _text(piece, start, end)
    if not piece.isalpha():
        return [Token("unknown", piece, start, end)]
    name = unicodedata.name(piece, "")
    text = styled(plain, "BOLD") if "BOLD" in name else plain if "ITALIC" in name else piece
    return [Token("letter", unicodedata.normalize("NFD", text), start, end)]
