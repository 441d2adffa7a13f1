"""Reads a_1 + ... + a_n as a sum, and likewise products and lists."""

import itertools

from verify.terms import Term, add, mul, node, rational, sym

DOTS = Term("opaque", "?an ellipsis\n")
_INDEX = sym("ι")


def close_sum(terms: list[Term]) -> Term:
    return add(*_closed(terms, "sum"))


def close_product(factors: list[Term]) -> Term:
    return mul(*_closed(factors, "prod"))


def close_list(items: list[Term]) -> list[Term]:
    """x_1, ..., x_n becomes x_{1:n}."""
    return _closed(items, "list")


def _closed(items: list[Term], op: str) -> list[Term]:
    if DOTS not in items:
        return items
    at = items.index(DOTS)
    # In a product, several factors may make up one member: p_1 q_1 ... p_n q_n.
    for width in range(1, min(at, len(items) - at - 1, 3 if op == "prod" else 1) + 1):
        last = mul(*items[at + 1 : at + 1 + width])
        for shown in (3, 2, 1):
            start = at - shown * width
            if start < 0:
                continue
            firsts = [mul(*items[place : place + width]) for place in range(start, at, width)]
            if run := _run(firsts, last, op):
                run = Term(run.op, run.name, run.args, None, items[start].start, items[at + width].end)
                return [*items[:start], run, *_closed(items[at + 1 + width :], op)]
    return items


def _run(firsts: list[Term], last: Term, op: str) -> Term | None:
    found = [_generalised(first, last) for first in firsts]
    if not all(found) or len({(pattern, end) for pattern, _, end in filter(None, found)}) != 1:
        return None
    patterns = list(filter(None, found))
    pattern, lower, upper = patterns[0]
    starts = [rational(start) for _, start, _ in patterns]
    if len(starts) > 1 and any(a is None or b is None or b - a != 1 for a, b in itertools.pairwise(starts)):
        return None
    if rational(upper) is not None and rational(lower) is None:
        lower, upper = upper, lower
    if op != "list":
        return node(op, pattern, _INDEX, lower, upper)
    span = node("opaque", lower, upper, name=":")
    if pattern == _INDEX:
        return span
    if pattern.op == "sym" and _INDEX in pattern.args:
        return pattern.with_args(span if index == _INDEX else index for index in pattern.args)
    return node("opaque", firsts[0], last, name="…")


def _generalised(first: Term, last: Term) -> tuple[Term, Term, Term] | None:
    """A pattern in one index that gives both terms, and the two values of that index."""
    pairs: list[tuple[Term, Term]] = []

    def merge(left: Term, right: Term) -> Term:
        if left == right:
            return left
        if (left.op, left.name, len(left.args)) == (right.op, right.name, len(right.args)) and left.args:
            return left.with_args(map(merge, left.args, right.args))
        pairs.append((left, right))
        return _INDEX

    pattern = merge(first, last)
    if len(set(pairs)) != 1 or not all(_is_count(value) for value in pairs[0]):
        return None
    return pattern, *pairs[0]


def _is_count(term: Term) -> bool:
    return all(part.op in ("num", "add", "neg") or (part.op == "sym" and not part.args) for part in term.walk())
