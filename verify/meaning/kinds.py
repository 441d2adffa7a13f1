"""Infers from use which symbols are vectors and which are matrices."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from verify.meaning.summaries import Memo, gathered, remembered
from verify.syntax.letters import is_bold, is_capital, unbold
from verify.terms import Term, rational, sym


class Kind(StrEnum):
    SCALAR = "a scalar"
    COLUMN = "a vector"
    ROW = "a row"
    MATRIX = "a matrix"


type Key = tuple[str, int]
"""A name and its number of indices, which is -1 for a function."""
type Kinds = Mapping[Key, Kind]

SCALAR, COLUMN, ROW, MATRIX = Kind
_ARRAYS = frozenset({COLUMN, ROW, MATRIX})
_LINEAR = frozenset({"neg", "div", "sum", "integral", "total", "expect", "let", "limit", "either"})
"""These have the kind of their first argument."""
_ARITHMETIC = frozenset({"add", "mul", "neg", "transpose", "rel"})
"""The commonest operators that are no evidence by themselves."""
_FLIPPED = {SCALAR: SCALAR, COLUMN: ROW, ROW: COLUMN, MATRIX: MATRIX}
_ARRAY_OPERATORS = "transpose", "trace", "det", "diag", "norm", "inner", "hadamard", "matrix", "identity", "ones"


def key_of(term: Term) -> Key:
    return term.name, len(term.args) if term.op == "sym" else -1


@dataclass(slots=True)
class Uses:
    """The evidence that needs no context."""

    symbols: dict[Key, Term]
    """The last use of each symbol and function."""
    scalars: frozenset[Key]
    """Used where only a number can stand."""
    matrices: frozenset[Key]
    """A power of it has a trace or a determinant."""


_NO_KEYS: frozenset[Key] = frozenset()


@remembered
def uses(term: Term) -> Uses:
    op, args = term.op, term.args
    if op in _ARITHMETIC:
        return _together(args, {}, _NO_KEYS, _NO_KEYS)
    symbols = {key_of(term): term} if op in ("sym", "call") else {}
    numbers = frozenset([key_of(number) for number in _numbers(term) if number.op in ("sym", "call")]) or _NO_KEYS
    is_traced = op in ("trace", "det") and args[0].op == "pow" and _has_capital(args[0])
    return _together(args, symbols, numbers, frozenset({key_of(args[0].args[0])}) if is_traced else _NO_KEYS)


def _together(
    terms: Iterable[Term], symbols: dict[Key, Term], scalars: frozenset[Key], matrices: frozenset[Key]
) -> Uses:
    for term in terms:
        if term.op != "num":
            more = uses(term)
            symbols |= more.symbols
            if not more.scalars <= scalars:
                scalars |= more.scalars
            if more.matrices:
                matrices |= more.matrices
    return Uses(symbols, scalars, matrices)


def _numbers(term: Term) -> tuple[Term, ...]:
    """The arguments that cannot be arrays."""
    match term.op:
        case "sym":
            return term.args
        case "div" | "sum" | "prod" | "integral":
            return term.args[1:]
        case "pow" if term.args[0].op == "sym":
            exponent = rational(term.args[1]) if is_capital(term.args[0].name or "x") else None
            return term.args[1:] if exponent is not None and exponent < 1 else term.args
        case "pow":
            return term.args[1:]
        case "fn" if term.name in ("log", "sqrt", "gamma", "factorial", "binom"):
            return term.args
    return ()


def infer(terms: Iterable[Term], declared: Kinds, hints: Kinds | None = None) -> dict[Key, Kind]:
    """The kind of each array. Hints, from other formulas, give way to what these terms show."""
    terms = list(terms)
    inference = _Inference(declared)
    if not inference.start(terms, hints or {}):
        return {}
    for _ in range(4):
        before = len(inference.settled)
        for term in terms:
            inference.kind(term)
        if len(inference.settled) == before:
            break
    return {key: kind for key, kind in inference.kinds.items() if kind is not SCALAR}


def product_kind(kinds: list[Kind]) -> Kind:
    arrays: list[Kind] = []
    for kind in kinds:
        if kind is COLUMN and ROW in arrays:
            del arrays[len(arrays) - 1 - arrays[::-1].index(ROW) :]
        elif kind is not SCALAR:
            arrays.append(kind)
    if not arrays:
        return SCALAR
    return COLUMN if arrays[-1] is COLUMN else ROW if arrays[0] is ROW else MATRIX


_INFERRED: Memo[tuple[Kind, list[tuple[Key, Kind]]]] = Memo()
"""The kind of a term and the kinds that it gives its symbols, by the term and by how those stood before."""


class _Inference:
    def __init__(self, declared: Kinds) -> None:
        self.declared = declared
        self.kinds: dict[Key, Kind] = {}
        self.scalars = _NO_KEYS
        """Used where only a number can stand."""
        self.indexed: set[Key] = set()
        """Its entries are used too, which tells the kind of a derivative in it."""
        self.standing: dict[Key, tuple[Kind | bool, bool]] = {}
        """All that the rules may ask about each symbol."""
        self.settled: list[tuple[Key, Kind]] = []

    def start(self, terms: list[Term], hints: Kinds) -> bool:
        """Note the evidence that needs no context, and say whether there can be any array at all."""
        found = uses(terms[0]) if len(terms) == 1 else _together(terms, {}, _NO_KEYS, _NO_KEYS)
        seen, scalars, matrices = found.symbols, found.scalars, found.matrices
        declared, kinds, has_arrays, has_derivatives = self.declared, self.kinds, False, False
        for term in terms:
            has_arrays |= term.holds(*_ARRAY_OPERATORS)
            has_derivatives |= term.holds("diff")
            if ("I", 0) in seen and "I" in term.free:
                matrices |= _beside_identity(term)
        for key, part in seen.items():
            if key in declared:
                kinds[key] = declared[key]
            elif key in matrices or (key[1] < 0 and declared.get((key[0], 0)) is MATRIX and _varies(part)):
                kinds[key] = MATRIX
            elif key in hints and (key not in scalars or is_bold(key[0])):
                kinds[key] = hints[key]
            elif is_bold(key[0]) and not (_is_entry(part, seen) or (part.args and key in scalars)):
                kinds[key] = MATRIX if is_capital(key[0]) else COLUMN
        if not has_arrays and _ARRAYS.isdisjoint(kinds.values()):
            return False
        self.scalars = scalars
        if has_derivatives:
            families = {(unbold(name), arity - 1) for name, arity in seen if arity > 0}
            self.indexed = {key for key, part in seen.items() if (unbold(key[0]), len(part.args)) in families}
        self.standing = {
            key: (kinds[key], key in declared) if key in kinds else (key in scalars, key in self.indexed)
            for key in seen
        }
        return True

    def settle(self, key: Key, kind: Kind) -> None:
        self.kinds[key], self.standing[key] = kind, (kind, False)
        self.settled.append((key, kind))

    def kind(self, term: Term) -> Kind:
        if term.op == "sym":
            return self.kinds.get((term.name, len(term.args)), SCALAR)
        if term.op == "num":
            return SCALAR
        key = term.key, *map(self.standing.get, uses(term).symbols)
        if found := _INFERRED.get(key):
            for each in found[1]:
                self.settle(*each)
            return found[0]
        before = len(self.settled)
        kind = self.compound(term)
        _INFERRED.keep(key, (kind, self.settled[before:]))
        return kind

    def compound(self, term: Term) -> Kind:
        op, args = term.op, term.args
        if op == "mul":
            return self.product(term)
        if op in ("add", "rel", "hadamard"):
            kind = self.agreed(args, is_array=op == "hadamard")
            return SCALAR if op == "rel" else kind
        if op in ("transpose", "norm", "inner", "diag"):
            for arg in args[: 2 if op == "inner" else 1]:
                self.want(arg, None)
        elif op in ("trace", "det"):
            self.want(args[0], MATRIX)
        elif op == "diff" and key_of(args[1]) in self.indexed and key_of(args[1]) not in self.scalars:
            self.want(args[1], None)
        kinds = [self.kind(arg) for arg in args]
        if op == "let" and kinds[1] is not kinds[2]:
            self.agreed(args[1:])
        elif op == "named" and term.name == "normal" and any(kind is not SCALAR for kind in kinds):
            for arg, wanted in zip(args, (COLUMN, COLUMN, MATRIX), strict=True):
                self.want(arg, wanted)
        return self.result(term, kinds)

    def result(self, term: Term, kinds: list[Kind]) -> Kind:
        op = term.op
        if op in _LINEAR or op in ("pow", "fn", "cases"):
            return kinds[0]
        if op == "transpose":
            return _FLIPPED[kinds[0]]
        if op == "call":
            return self.kinds.get(key_of(term), SCALAR)
        if op == "diff":
            return kinds[1] if kinds[0] is SCALAR else kinds[0] if kinds[1] is SCALAR else MATRIX
        if op in ("variance", "covariance"):
            return SCALAR if kinds[0] is SCALAR else MATRIX
        if op == "diag":
            return COLUMN if kinds[0] is MATRIX else MATRIX
        if op == "matrix":
            if term.name == "1" and all(kind in (SCALAR, COLUMN) for kind in kinds):
                return COLUMN
            return ROW if len(kinds) == int(term.name) and all(kind in (SCALAR, ROW) for kind in kinds) else MATRIX
        if op == "tuple" and term.name == "[" and not term.holds("opaque"):
            return ROW if all(kind is SCALAR for kind in kinds) else MATRIX
        if op == "entry":
            return COLUMN if kinds[0] is MATRIX and len(kinds) == 2 else SCALAR
        return {"identity": MATRIX, "ones": COLUMN}.get(op, SCALAR)

    def agreed(self, terms: tuple[Term, ...], *, is_array: bool = False) -> Kind:
        kinds = [self.kind(term) for term in terms]
        if kinds.count(kinds[0]) == len(kinds) and not (is_array and kinds[0] is SCALAR):
            return kinds[0]
        arrays = [kind for kind in (COLUMN, ROW, MATRIX) if kind in kinds]
        is_number = any(kind is SCALAR and _holds_array_work(term) for term, kind in zip(terms, kinds, strict=True))
        for term, kind in zip(terms, kinds, strict=True):
            if kind is MATRIX and (is_number or arrays[0] is not MATRIX):
                self.demote(term)
            elif kind is SCALAR and not (is_number and arrays == [MATRIX]):
                self.want(term, arrays[0] if arrays else None)
        return arrays[0] if arrays else COLUMN

    def product(self, term: Term) -> Kind:
        kinds = [self.kind(factor) for factor in term.args]
        if _ARRAYS.isdisjoint(kinds):
            return SCALAR
        for at, factor in enumerate(term.args):
            if kinds[at] is SCALAR:
                follows = kinds[at - 1] if at else SCALAR
                if _has_capital(factor) and not (follows is COLUMN and at == len(kinds) - 1):
                    self.want(factor, None)
                elif (
                    COLUMN in kinds[at + 1 :]
                    and ROW not in kinds[at + 1 :]
                    and (factor.name[:1] in "αελησ" or any(map(is_bold, term.free)))
                ):
                    continue
                elif follows in (ROW, MATRIX) or (follows is COLUMN and term.name == "·" and len(kinds) == 2):
                    self.want(factor, COLUMN)
                kinds[at] = self.kind(factor)
        is_dot = term.name == "·" and [kind for kind in kinds if kind is not SCALAR] == [COLUMN, COLUMN]
        return SCALAR if is_dot else product_kind(kinds)

    def want(self, term: Term, kind: Kind | None) -> None:
        """Make a term that reads as a scalar an array: of this kind, or of any kind for None."""
        op, args = term.op, term.args
        if op in ("sym", "call"):
            key = key_of(term)
            if (
                key not in self.kinds
                and key not in self.declared
                and (key not in self.scalars or (kind is None and not is_capital(term.name)))
            ):
                self.settle(key, MATRIX if is_capital(term.name) and kind is not COLUMN else COLUMN)
        elif op in _LINEAR or (op in ("variance", "covariance", "bars") and kind is MATRIX):
            self.want(args[0], COLUMN if op in ("variance", "covariance") else kind)
        elif op == "pow" and (rational(args[1]) or 1) < 1 and _has_capital(args[0]):
            self.want(args[0], MATRIX)
        elif op == "fn" and term.name in ("tanh", "exp") and kind is COLUMN and not _holds_array_work(term):
            self.want(args[0], kind)
        elif op == "add" and not any(self.kind(arg) is SCALAR and _holds_array_work(arg) for arg in args):
            for arg in args:
                self.want(arg, kind)
        elif op == "diff" and self.kind(term) is SCALAR:
            self.want(args[1], kind)
        elif op == "mul" and self.kind(term) is SCALAR:
            self.want_product([arg for arg in args if self.kind(arg) is SCALAR and not _holds_array_work(arg)], kind)

    def want_product(self, factors: list[Term], kind: Kind | None) -> None:
        capitals = [factor for factor in factors if _has_capital(factor)]
        for factor in capitals:
            self.want(factor, COLUMN if kind is COLUMN and factor is factors[-1] else MATRIX)
        if kind is MATRIX or any(self.kind(factor) is not SCALAR for factor in capitals):
            return
        for factor in reversed(factors):
            self.want(factor, COLUMN)
            if self.kind(factor) is not SCALAR:
                return

    def demote(self, term: Term) -> None:
        """A capital that must be a vector after all, as a random vector X often is."""
        if term.op in ("sym", "call") and key_of(term) not in self.declared and term.name not in ("I", "𝐈"):
            self.settle(key_of(term), COLUMN)
        elif term.op == "mul":
            self.demote(next((arg for arg in reversed(term.args) if self.kind(arg) is not SCALAR), term.args[-1]))
        elif term.op in _LINEAR:
            self.demote(term.args[0])
        elif term.op == "add":
            for arg in term.args:
                if self.kind(arg) is MATRIX:
                    self.demote(arg)


@gathered
def _beside_identity(term: Term) -> Iterable[Key]:
    """The I and the A of (I - ηA)²."""
    base = term.args[0] if term.op == "pow" else term
    if base is term or base.op != "add" or sym("I") not in base.args or sum(map(is_capital, base.free)) != 2:
        return ()
    return [key for key in uses(base).symbols if is_capital(key[0]) and key[1] == 0]


def _is_entry(term: Term, seen: Mapping[Key, Term]) -> bool:
    return (
        term.op == "sym"
        and len(term.args) == 2
        and ((term.name, 1) in seen) != is_capital(term.name)
        and all(index.op == "sym" for index in term.args)
    )


def _varies(term: Term) -> bool:
    """A(t) is a matrix that varies, but A(i, j) is an entry."""
    return term.op == "call" and all(arg.op == "sym" and arg.name not in "ijkl" for arg in term.args)


def _has_capital(term: Term) -> bool:
    if term.op in ("sym", "call"):
        return is_capital(term.name) and term.op == "sym"
    if term.op in ("add", "mul"):
        return any(map(_has_capital, term.args))
    return term.op in ("neg", "pow", "expect") and _has_capital(term.args[0])


def _holds_array_work(term: Term) -> bool:
    """A scalar that was made from arrays, and so cannot itself be one that we failed to notice."""
    if term.op in ("trace", "det", "norm", "inner", "transpose"):
        return True
    return term.op in ("add", "mul", "fn", *_LINEAR) and any(map(_holds_array_work, term.args))
