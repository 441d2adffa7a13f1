"""Reads a_1 + ... + a_n as a sum, and likewise products and lists."""

import itertools
from collections.abc import Iterator

from verify.meaning.sequences import offset, tidied
from verify.terms import INFINITY, ONE, TWO, ZERO, Term, add, mul, node, num, rational, substitute, sym

DOTS = Term("opaque", "?an ellipsis\n")
_INDEX = sym("ι")


def close_sum(terms: list[Term]) -> Term:
    return add(*_closed(terms, "sum"))


def close_product(factors: list[Term]) -> list[Term]:
    return _closed(factors, "prod")


def close_list(items: list[Term]) -> list[Term]:
    """x_1, ..., x_n becomes x_{1:n}."""
    return _closed(items, "list")


def _closed(items: list[Term], op: str) -> list[Term]:
    if DOTS.key not in [item.key for item in items]:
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
    return _closed_series(items, at) if op == "sum" else items


def _closed_series(items: list[Term], at: int) -> list[Term]:
    """1 + r + r² + ..., whose first terms do not show the pattern, and which may have no last one."""
    is_endless = at == len(items) - 1
    for pattern, end in _patterns(items[at - 1 if is_endless else at + 1]) if at else ():
        for shown, first in itertools.product((4, 3, 2)[: 3 - is_endless], (0, 1)):
            wanted = [_simplified(substitute(pattern, {_INDEX.name: num(first + k)})) for k in range(shown)]
            if shown <= at and wanted == [_simplified(item) for item in items[at - shown : at]]:
                place = items[at - shown].start, items[at + (not is_endless)].end
                run = Term("sum", "", (pattern, _INDEX, num(first), INFINITY if is_endless else end), None, *place)
                return [*items[: at - shown], run, *items[at + 2 :]]
    return items


def _patterns(term: Term) -> Iterator[tuple[Term, Term]]:
    """The term as a function of an index, in each way that its counts allow, and that index's value in it."""
    places = [arg for part in term.walk() for arg in part.args[part.op == "pow" :] if part.op in ("pow", "sym", "fn")]
    counts = list(dict.fromkeys(tidied(place) for place in places if _is_count(place)))[:3]
    for value in counts:
        yield _moving_with(term, value, counts), value


def _moving_with(term: Term, value: Term, counts: list[Term]) -> Term:
    """Each count goes up with the index, which here has this value."""
    if _is_count(term) and tidied(term) in counts:
        (letters, number), (own_letters, own_number) = offset(term), offset(value)
        if set(own_letters) <= set(letters) and (number or not letters or own_letters):
            return tidied(add(*(each for each in letters if each not in own_letters), _INDEX, num(number - own_number)))
    return term.map(lambda arg: _moving_with(arg, value, counts))


def _simplified(term: Term) -> Term:
    """Without the powers 0 and 1 and the factors 1 that nobody writes."""
    term = tidied(term.map(_simplified))
    if term.op == "pow" and term.args[1] in (ZERO, ONE):
        return ONE if term.args[1] == ZERO else term.args[0]
    if term.name == "factorial" and term.args[0] in (ZERO, ONE, TWO):
        return TWO if term.args[0] == TWO else ONE
    if term.op == "div" and term.args[1] == ONE:
        return term.args[0]
    return mul(*(arg for arg in term.args if arg != ONE)) if term.op == "mul" else term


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
            return left.with_args(map(merge, left.args, right.args, strict=True))
        pairs.append((left, right))
        return _INDEX

    pattern = merge(first, last)
    if len(set(pairs)) != 1 or not all(_is_count(value) for value in pairs[0]):
        return None
    return pattern, *pairs[0]


def _is_count(term: Term) -> bool:
    return all(part.op in ("num", "add", "neg") or (part.op == "sym" and not part.args) for part in term.walk())
