"""Clears the parts of a side in which no edit could repair a step, unless it brought in a symbol.

An edit inside one term of a sum changes the side by an amount that depends on that term's symbols alone. If the
difference of the two sides depends on some other symbol, the term has an alibi. The same goes for a factor and the
ratio of the sides.
"""

from collections.abc import Iterator

from verify.checks.case import Attempt
from verify.checks.evaluation.screen import Screen
from verify.meaning.summaries import gathered, source_of
from verify.terms import Term

_LINEAR = frozenset({"sum", "integral", "total", "expect", "transpose", "trace"})
_SCALING = frozenset({"mul", "div", "pow", "sum", "prod"})
_FORGETFUL = ("integral", "total", "expect", "diff", "let", "limit", "optimum", "cases", "indicator")
"""The value may lose a symbol that stands in it only once."""


def cleared(attempt: Attempt, written: Term, side: int) -> list[Term]:
    """Nodes of the left (0) or right (1) side, as it is written."""
    screen = attempt.screen
    if screen is None or screen.sampler.setting.constraints:
        return []
    typed = screen.terms[side]
    spare = attempt.lopsided[side].difference(screen.counters)
    found = [part for name in spare for part in _away_from(name, written, typed)]
    if len(set(map(id, found))) < written.size:
        for is_ratio in False, True:
            found += _with_alibi(screen, is_ratio, written, typed, is_ratio, frozenset())
    return found


@gathered
def _names(term: Term) -> tuple[str, ...]:
    return (name,) if (name := source_of(term)) else ()


def _match(written: Term, typed: Term) -> bool:
    """Neither a definition nor typing has changed this node, so its arguments are still the same ones."""
    return written.op == typed.op and len(written.args) == len(typed.args)


def _away_from(name: str, written: Term, typed: Term) -> Iterator[Term]:
    """A symbol that only this side depends on must cancel: where it meets itself, or against a factor that vanishes."""
    holders = [at for at, arg in enumerate(typed.args) if name in _names(arg)]
    if len(holders) + (source_of(typed) == name) > 1 or (typed.op in _FORGETFUL and name in typed.free):
        return
    if _match(written, typed) or not written.args:
        yield written
    for at, (arg, typed_arg) in enumerate(zip(written.args, typed.args, strict=True) if _match(written, typed) else ()):
        if at in holders:
            yield from _away_from(name, arg, typed_arg)
        elif not (typed.op in _SCALING and typed_arg.holds("add", *_FORGETFUL)):
            yield from arg.walk()


def _with_alibi(
    screen: Screen, in_ratio: bool, written: Term, typed: Term, as_factor: bool, beside: frozenset[str]
) -> Iterator[Term]:
    """A change here reaches the ratio or the difference `as_factor` or as a term, scaled by the symbols `beside` it."""
    if screen.moves_without(beside | _names(typed), in_ratio):
        yield from written.walk()
    elif _match(written, typed):
        for at, onward, scales in _routes(typed, as_factor):
            scaled = beside.union(*map(_names, scales))
            yield from _with_alibi(screen, in_ratio, written.args[at], typed.args[at], onward, scaled)


def _routes(term: Term, as_factor: bool) -> Iterator[tuple[int, bool, list[Term]]]:
    """Each argument whose change passes through the term: whether as a factor, and the arguments that scale it."""
    op, args = term.op, term.args
    is_power = not term.shape and (op in ("pow", "prod") or term.name == "sqrt")
    if op == "neg" or (op == "add" and not as_factor):
        yield from ((at, as_factor, []) for at in range(len(args)))
    elif op in ("mul", "div"):
        for at, arg in enumerate(args if op == "mul" or as_factor else args[:1]):
            others = [*args[:at], *args[at + 1 :]]
            yield at, as_factor, [each for each in others if not as_factor or (each.shape and arg.shape)]
    elif is_power if as_factor else op in _LINEAR:
        yield 0, as_factor, list(args[1:])
    elif op == "fn" and not term.shape and term.name == ("exp" if as_factor else "log"):
        yield 0, not as_factor, []
