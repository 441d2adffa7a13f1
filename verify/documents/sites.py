"""Macros in the settings of a web page: MathJax, KaTeX, MyST, Quarto and Sphinx. Nothing in them is run."""

import re
from collections.abc import Iterator

from verify.documents.macros import Definition, macro, statements

_STRING = r"""r?"(?:[^"\\\n]|\\.){0,2000}+"|r?'(?:[^'\n]|''){0,2000}+'"""
_TABLE = re.compile(r"""(?:[mM]acros|^[ \t]*math)["']?[ \t]*[:=][ \t]*(?:(?P<braced>\s{0,40}\{)|$)""", re.M)
_ENTRY = re.compile(
    rf"""(?:[\s,]|//[^\n]*|\#[^\n]*)*+r?["']?\\{{0,2}}(?P<name>[a-zA-Z]+)["']?[ \t]*:\s*(?:(?P<body>{_STRING})"""
    rf"|\[\s*(?P<listed>{_STRING})\s*(?:,\s*(?P<count>\d)\s*(?:,\s*(?P<default>{_STRING})\s*)?)?,?\]|(?P<bare>\\[^\n]*))"
)


def embedded_definitions(settings: str) -> Iterator[Definition]:
    """The macros of a script or of YAML, whether in a table or written as TeX."""
    at = 0
    while table := _TABLE.search(settings, at):
        at = table.end()
        column = table.start() - settings.rfind("\n", max(table.start() - 200, 0), table.start())
        while entry := _ENTRY.match(settings, at):
            if not table["braced"] and entry.start("name") - settings.rfind("\n", 0, entry.start("name")) <= column:
                break
            at = entry.end()
            body = entry["bare"] or _unquoted(entry["body"] or entry["listed"])
            count = int(entry["count"] or max(re.findall(r"#([1-9])", body), default=0))
            yield Definition(f"\\{entry['name']}", macro(body, count, entry["default"] and _unquoted(entry["default"])))
    tex = settings.replace("\\\\", "\\") if re.search(r"\\\\(?:newcommand|def)", settings) else settings
    yield from (statement for statement in statements(tex) if isinstance(statement, Definition))


def _unquoted(string: str) -> str:
    """Scripts double their backslashes; raw strings and YAML's single quotes do not."""
    body = string.removeprefix("r")[1:-1]
    is_doubled = string[0] != "r" and "\\" not in re.sub(r"""\\[\\"']""", "", body)
    return re.sub(r"""\\([\\"'])""", r"\1", body) if is_doubled else body.replace("''", "'")
