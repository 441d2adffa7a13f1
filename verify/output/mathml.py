"""LaTeX -> MathML that is safe to put in a page, with chosen stretches of the formula wrapped.

latex2mathml's own serialiser unescapes its result, and passes links and styles through, so its tree is written here.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from verify.output.escaping import visible
from verify.output.typesetting import portable

_TOKENS = {"mi", "mn", "mo", "mtext"}
_ROWS = {"math", "mrow", "mtd", "mstyle", "mpadded", "mphantom", "msqrt"}
_LAYOUTS = {"mfrac", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mspace"}
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width"),
}
_PLAIN_VALUE = re.compile(r"[a-z-]+|\d(\.\d+)?[a-z]*")
_ENTITY = re.compile(r"&#x(0[0-9A-F]{4}|1D[0-9A-F]{3});")
# Private-use characters carry the edges of each stretch through the conversion.
_PRIVATE = re.compile("[\ue000-\uf8ff]")
_EDGE = re.compile("([\ue000\ue001])(\\d+)")
_OPENS, _CLOSES = "\ue000", "\ue001"


class Stretch(NamedTuple):
    start: int
    end: int
    style: str
    """The class of the elements that hold it."""
    badge: str
    """HTML to put at its end."""


def typeset(latex: str, *, display: bool, stretches: Sequence[Stretch] = ()) -> str | None:
    """None when the formula cannot be typeset, or when a stretch's end was lost in it."""
    edges = [(stretch.start, _OPENS, number) for number, stretch in enumerate(stretches)]
    edges += [(stretch.end, _CLOSES, number) for number, stretch in enumerate(stretches)]
    latex = _PRIVATE.sub("\ufffd", latex)
    for offset, edge, number in sorted(edges, key=lambda edge: (edge[0], edge[1] == _OPENS), reverse=True):
        latex = f"{latex[:offset]}\\text{{{edge}{number}}}{latex[offset:]}"
    writer = _Writer(stretches)
    latex = portable(latex, "align*").replace(":=", r"\coloneqq ")
    try:
        page = writer.element(convert_to_element(latex, display="block" if display else "inline"))
    except Exception:  # latex2mathml's errors share no base class.
        return None
    return page if writer.closed == len(stretches) else None


class _Writer:
    def __init__(self, stretches: Sequence[Stretch]) -> None:
        self.stretches = stretches
        self.open: list[int] = []
        self.closed = 0

    def element(self, node: Element) -> str:
        tag = node.tag if node.tag in _TOKENS | _ROWS | _LAYOUTS else "mrow"
        kept = {name: value for name, value in node.items() if name in _ATTRIBUTES and _PLAIN_VALUE.fullmatch(value)}
        if tag in _TOKENS:
            return _token(tag, kept, node.text or "")
        return _tag(tag, kept, self.row(node) if tag in _ROWS else "".join(map(self.element, node)))

    def row(self, node: Element) -> str:
        runs = groupby(self.pieces(node), key=itemgetter(0))
        return "".join(self.wrapped(owner, "".join(piece for _, piece in run)) for owner, run in runs)

    def pieces(self, node: Element) -> Iterator[tuple[int | None, str]]:
        """Each child, with the stretch that wholly holds it."""
        for child in node:
            if not (edge := _EDGE.fullmatch(child.text or "")):
                holds_edge = bool(self.open) and any(_EDGE.match(text) for text in child.itertext())
                owner = self.open[-1] if self.open and not holds_edge else None
                yield owner, self.element(child) if holds_edge else self.whole(child)
            elif edge[1] == _OPENS:
                self.open.append(int(edge[2]))
            else:
                self.open.remove(int(edge[2]))
                self.closed += 1
                yield int(edge[2]), f"<mtext>{self.stretches[int(edge[2])].badge}</mtext>"

    def whole(self, node: Element) -> str:
        """Its parent wraps it, so its own rows need no wrapping."""
        outer, self.open = self.open, []
        written = self.element(node)
        self.open = outer + self.open
        return written

    def wrapped(self, owner: int | None, content: str) -> str:
        return content if owner is None else _tag("mrow", {"class": self.stretches[owner].style}, content)


def _tag(name: str, attributes: dict[str, str], content: str) -> str:
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{listed}>{content}</{name}>"


def _token(tag: str, attributes: dict[str, str], text: str) -> str:
    text = _ENTITY.sub(lambda found: chr(int(found[1], 16)), text)
    if (variant := attributes.get("mathvariant", "normal")) != "normal":
        text = "".join(_styled(character, variant) for character in text)
    if tag == "mi" and len(text) > 1 and text.isascii() and text.isalpha():
        attributes["class"] = "name"  # Such as log, which needs a little space around it.
    return _tag(tag, attributes, escape(visible(text)))


def _styled(character: str, variant: str) -> str:
    """Chromium ignores `mathvariant`, so bold and the like need their own characters."""
    style = variant.upper().replace("BOLD-", "BOLD ")
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, "")).replace("LUNATE ", "")
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character
