"""What `--fix` would change."""

import re
from difflib import unified_diff

from verify.auditing.fixes import Plan
from verify.documents.files import decode
from verify.output.escaping import printable


def unified(plan: Plan) -> str:
    """A patch, unless the lines hold characters that must be escaped."""
    if not plan.repairs:
        return ""
    before, after = (
        re.findall(r".*\n|.+", decode(each, plan.report.path).text) for each in (plan.original, plan.fixed)
    )
    name = printable(plan.report.path)
    return "".join(map(_line, unified_diff(before, after, name, name, n=1)))


def _line(line: str) -> str:
    text = line.removesuffix("\n").removesuffix("\r")
    ending = line[len(text) :] if line.endswith("\n") else "\n\\ No newline at end of file\n"
    return printable(text, tab="\t") + ending
