"""Small edits of NumPy code that might undo a mistake."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.meaning.code.source import Source


class CodeEdit(NamedTuple):
    """Replace the code from `start` to `end`."""

    start: int
    end: int
    new: str
    description: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


def edits_of(statement: ast.stmt, source: Source, sample_count: str) -> Iterator[CodeEdit]:
    """The likeliest first. `sample_count` is code for the number of samples, or empty."""
    whole = getattr(statement, "value", None)
    if whole is None:
        return
    nodes = [node for node in ast.walk(whole) if isinstance(node, ast.expr)]
    sums = [node for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)]
    if isinstance(statement, ast.AugAssign):
        yield from _flipped(statement.target, whole, source)
    for total in sums:
        yield from _flipped(total.left, total.right, source)
    for node in nodes:
        yield from _local_edits(node, source)
    terms = [
        term for total in sums for term in (total.left, total.right) if not isinstance(term, ast.Name | ast.Constant)
    ]
    for term in [whole] * isinstance(statement, ast.AugAssign) + terms:
        if sample_count:
            yield _wrapped(term, source, "", f" / {sample_count}", "divide this term by the number of samples")
        yield _wrapped(term, source, "2 * ", "", "double this term")
        yield _wrapped(term, source, "", " / 2", "halve this term")
    yield _wrapped(whole, source, "-", "", "change the sign")


def _flipped(left: ast.expr, right: ast.expr, source: Source) -> Iterator[CodeEdit]:
    start, end = source.range_of(left)[1], source.range_of(right)[0]
    if sign := re.compile(r"[\s)\\]*([-+])").match(source.text, start, end):
        other = "-" if sign[1] == "+" else "+"
        yield CodeEdit(*sign.span(1), other, f"change {sign[1]} to {other}")


def _local_edits(node: ast.expr, source: Source) -> Iterator[CodeEdit]:
    start, end = source.range_of(node)
    match node:
        case ast.UnaryOp(op=ast.USub()):
            yield CodeEdit(start, start + 1, "", "remove the minus")
        case ast.BinOp(op=ast.Sub(), left=ast.Name() | ast.Call() as left, right=ast.Name() | ast.Call() as right):
            swapped = f"{source.text_of(right)} - {source.text_of(left)}"
            yield CodeEdit(start, end, swapped, f"write {swapped}")
        case ast.Attribute(attr="sum" | "mean"):
            other = "mean" if node.attr == "sum" else "sum"
            yield CodeEdit(end - len(node.attr), end, other, f"change {node.attr} to {other}")


def _wrapped(term: ast.expr, source: Source, before: str, after: str, description: str) -> CodeEdit:
    text = source.text_of(term)
    if isinstance(term, ast.BinOp) and isinstance(term.op, ast.Add | ast.Sub):
        text = f"({text})"
    return CodeEdit(*source.range_of(term), before + text + after, description)
