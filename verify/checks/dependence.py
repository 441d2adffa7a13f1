"""Sees, without evaluating them, that two sides differ: one depends on a symbol that the other never mentions.

A symbol that stands once in a term, where nothing can cancel it, is sure to matter. What is found here only spares
work, and is never evidence: the trials that were put off are made before any finding, in `dispatch.reviewed`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.shapes import SIZE_LETTERS
from verify.meaning.summaries import named_parts, remembered, source_of
from verify.syntax.letters import unbold
from verify.terms import ONE, Term, rational

_NONE: frozenset[str] = frozenset()
_SIZES = frozenset(SIZE_LETTERS)
_TIED = frozenset({Trait.BINARY, Trait.SIGN, Trait.SIMPLEX, Trait.CENTRED, Trait.ORTHONORMAL, Trait.DIAGONAL})
"""With one of these, a term such as y² - 1 can vanish."""
_NEVER_FLAT = frozenset({"exp", "log", "sqrt", "abs", "tanh", "erf", "gamma", "digamma", "factorial", "beta"})
_NEVER_ZERO = frozenset({"exp", "gamma", "factorial", "beta"})
_SIZED = frozenset({"trace", "det", "bars", "identity", "ones", "named"})
"""Their value can hold the size of an array, though no letter shows it."""
_LOOPS = frozenset({"sum", "prod", "total", "integral"})


class Dependence(NamedTuple):
    mentioned: frozenset[str]
    sure: frozenset[str] = _NONE
    is_nonzero: bool = False


def one_sided(left: Term, right: Term, scope: Scope) -> frozenset[str]:
    """Some of the symbols that only one side depends on."""
    mentioned, sure = _together([dependence(left), dependence(right)])
    if not sure or not all(_TIED.isdisjoint(scope.traits.get(name, ())) for name in mentioned):
        return _NONE
    return sure.difference(scope.lexicon.sizes, scope.lexicon.indices)


@remembered
def dependence(term: Term) -> Dependence:
    op, name = term.op, unbold(term.name)
    if op == "sym":
        if name == "I" and not term.args:
            return Dependence(_SIZES | {name})
        own = frozenset([name])
        mentioned = own.union(*[dependence(index).mentioned for index in term.args])
        return Dependence(mentioned, _NONE if name in "ijk" or name[0] == "#" else own, True)
    if op in ("num", "const"):
        return Dependence(_NONE, _NONE, op == "const" or rational(term) != 0)
    if op == "density":
        return _of_density(term)
    parts = list(map(dependence, term.args))
    mentioned, sure = _together(parts)
    if op in ("call", "opaque"):
        return Dependence(mentioned | {name}, sure ^ {name} if name not in mentioned else sure - {name}, True)
    if op in _SIZED:
        mentioned, sure = mentioned | _SIZES | {name}, sure - _SIZES
    if not _passes_on(term, parts):
        return Dependence(mentioned, _NONE, op == "fn" and name in _NEVER_ZERO)
    if op in _LOOPS:
        sure = (sure & parts[0].sure) - parts[1].mentioned
    is_product = op in ("mul", "div", "pow", "neg", "named") or (op == "fn" and name in ("sqrt", "abs", *_NEVER_ZERO))
    return Dependence(mentioned, sure, bool(sure) or (is_product and parts[0].is_nonzero))


def _together(parts: Sequence[Dependence]) -> tuple[frozenset[str], frozenset[str]]:
    """All that they mention, and what is sure in one of them and absent from the others."""
    mentioned = sure = _NONE
    for part in parts:
        sure = (sure - part.mentioned) | (part.sure - mentioned)
        mentioned |= part.mentioned
    return mentioned, sure


def _passes_on(term: Term, parts: Sequence[Dependence]) -> bool:
    """Whether a symbol that matters to just one argument matters to the whole."""
    op = term.op
    if op in ("add", "neg", "transpose", "trace", "named"):
        return True
    if op in ("mul", "div", "norm", "inner"):
        return all(part.is_nonzero for part in parts)
    if op == "pow":
        base = term.args[0]
        is_moving = (
            parts[0].sure or base.op == "const" or (base.op == "num" and base != ONE) or term.args[1].op == "num"
        )
        return bool(is_moving) and parts[0].is_nonzero and parts[1].is_nonzero
    if op == "fn":
        return term.name in _NEVER_FLAT
    if op in ("det", "bars"):
        return term.args[0].op == "sym"
    if op == "expect":
        return len(parts) == 1 and not any(name[-1] in STANDARD + CENTRED for name in parts[0].mentioned if name)
    return op in _LOOPS and _runs_over_a_family(term, parts[0])


def _runs_over_a_family(loop: Term, body: Dependence) -> bool:
    """Its rounds cannot cancel, as each has a value of its own, and there is at least one."""
    variable, *limits = loop.args[1:]
    if limits and (limits[0].free or limits[0] == limits[1] or limits[1].op == "num"):
        return False
    return any(unbold(part.name) in body.sure and variable in part.args for part in named_parts(loop.args[0]).values())


def _of_density(term: Term) -> Dependence:
    """It depends on its law, and on the values of its subjects. A condition may be independent of them."""
    subjects, conditions = ([dependence(item) for item in items.args] for items in term.args)
    mentioned, sure = _together([*subjects, *(Dependence(each.mentioned) for each in conditions)])
    law = frozenset([source_of(term)])
    return Dependence(mentioned | law, sure | law if sure else _NONE, True)
