"""A symbol's name is the Unicode text that a reader would see: bold θ with a hat is "𝛉̂"."""

import re
import unicodedata
from functools import cache

from verify.syntax.vocabulary import TOKENS

_LETTERLIKE = {"SCRIPT": "SCRIPT", "DOUBLE-STRUCK": "DOUBLE-STRUCK", "FRAKTUR": "BLACK-LETTER"}
_FONT_COMMANDS = {"BOLD": r"\boldsymbol", "SCRIPT": r"\mathcal", "DOUBLE-STRUCK": r"\mathbb"}
_COMMANDS = {
    text: spelling
    for spelling, (kind, text) in reversed(TOKENS.items())
    if kind in ("letter", "accent") and spelling.startswith("\\")
}


@cache
def styled(letter: str, font: str) -> str:
    """The letter in a font, or unchanged where Unicode has no such form."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter[0], ""))
    for candidate in (f"MATHEMATICAL {font} {name}", f"{_LETTERLIKE.get(font)} {name}"):
        try:
            return unicodedata.lookup(candidate) + letter[1:]
        except KeyError:
            continue
    return letter


@cache
def font_of(name: str) -> str:
    description = "" if name[:1] in "ℓ" else unicodedata.name(name[0], "")
    return next((font for font in _FONT_COMMANDS if font in description), "")


def is_bold(name: str) -> bool:
    return font_of(name) == "BOLD"


@cache
def unbold(name: str) -> str:
    if not is_bold(name):
        return name
    return unicodedata.normalize("NFKC", name[0]).replace("φ", "ϕ" if name[0] == "𝛟" else "φ") + name[1:]


@cache
def undecorated(name: str) -> str:
    """Without accents, stars and labels: θ for θ̂_MAP."""
    return "".join(char for char in re.split(r"[_^']", name)[0] if not unicodedata.combining(char)) or name


@cache
def is_capital(name: str) -> bool:
    stem = unbold(undecorated(name))
    return len(stem) == 1 and stem.isupper()


def latex_of(name: str) -> str:
    """How to write a symbol that has no label."""
    stem = undecorated(name)
    if len(stem) > 1:
        return rf"\mathrm{{{stem}}}"
    font = font_of(name)
    plain = unicodedata.normalize("NFKC", stem) if font else stem
    text = _COMMANDS.get(plain, plain)
    for command in [_FONT_COMMANDS.get(font), *(_COMMANDS.get(char) for char in name if unicodedata.combining(char))]:
        text = f"{command}{{{text}}}" if command else text
    return text


def twin(name: str) -> str:
    """The bold letter of a plain one, and the reverse: x_i is an entry of bold x."""
    return unbold(name) if is_bold(name) else styled(name, "BOLD")


def may_be_a_variate(name: str) -> bool:
    """A capital, or one of the Greek letters that many textbooks keep for random variables."""
    return is_capital(name) or name in ("ξ", "η", "ζ")
