"""Keeps a note's text, and a file's name, from acting on whatever displays it."""

import re

# Control characters, line separators, marks that reorder text, and the surrogates of an undecodable file name.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str, keep: str = "") -> str:
    """Active characters, other than those in `keep`, are spelt out as escapes."""
    return _ACTIVE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def printable(text: str, tab: str = " ") -> str:
    """One line for a terminal or a CI log. GitHub obeys `::` at the start of a line, and `##[` anywhere."""
    line = visible(text.replace("\t", tab), "\t").replace("##[", "##\\[")
    return line.replace("::", "\\::", 1) if line.lstrip().startswith("::") else line


def one_line(text: str) -> str:
    return " ".join(text.split())
