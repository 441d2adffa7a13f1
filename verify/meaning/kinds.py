"""Infers from use which symbols are vectors and which are matrices."""

from collections.abc import Iterable, Mapping
from enum import Enum

from verify.syntax.letters import is_bold, is_capital, unbold
from verify.terms import Term, rational, sym


class Kind(Enum):
    SCALAR = "a scalar"
    COLUMN = "a vector"
    ROW = "a row"
    MATRIX = "a matrix"


Key = tuple[str, int]
"""A name and its number of indices, which is -1 for a function."""
Kinds = Mapping[Key, Kind]

SCALAR, COLUMN, ROW, MATRIX = Kind
_LINEAR = frozenset({"neg", "div", "sum", "integral", "total", "expect", "let", "limit", "either"})
"""These have the kind of their first argument."""
_TAKE_NUMBERS = frozenset({"sym", "div", "sum", "prod", "integral", "pow", "fn"})
_FLIPPED = {SCALAR: SCALAR, COLUMN: ROW, ROW: COLUMN, MATRIX: MATRIX}
_ARRAY_OPERATORS = frozenset(
    {"transpose", "trace", "det", "diag", "norm", "inner", "hadamard", "matrix", "identity", "ones"}
)


def key_of(term: Term) -> Key:
    return term.name, len(term.args) if term.op == "sym" else -1


def infer(terms: Iterable[Term], declared: Kinds, hints: Kinds | None = None) -> dict[Key, Kind]:
    """The kind of each array. Hints, from other formulas, give way to what these terms show."""
    terms = list(terms)
    inference = _Inference(declared)
    if not inference.start(terms, hints or {}):
        return {}
    for _ in range(4):
        before = dict(inference.kinds)
        for term in terms:
            inference.kind(term)
        if inference.kinds == before:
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


class _Inference:
    def __init__(self, declared: Kinds) -> None:
        self.declared = declared
        self.kinds: dict[Key, Kind] = {}
        self.scalars: set[Key] = set()
        """Used where only a number can stand."""
        self.indexed: set[Key] = set()

    def start(self, terms: list[Term], hints: Kinds) -> bool:
        """Note the evidence that needs no context, and say whether there can be any array at all."""
        seen: dict[Key, Term] = {}
        has_arrays = False
        for term in terms:
            has_arrays |= term.holds(*_ARRAY_OPERATORS)
            for part in term.walk():
                if part.op in ("sym", "call"):
                    seen[key_of(part)] = part
                if part.args and part.op in _TAKE_NUMBERS:
                    self.note_scalars(part)
        self.indexed = {(unbold(name), arity - 1) for name, arity in seen if arity > 0}
        traced = [part.args[0] for term in terms if has_arrays for part in term.walk() if part.op in ("trace", "det")]
        matrices = {key_of(part.args[0]) for part in traced if part.op == "pow" and _has_capital(part)}
        matrices.update(key for term in terms if "I" in term.free for key in _beside_identity(term))
        for key, part in seen.items():
            is_entry = (
                key[1] == 2
                and ((key[0], 1) in seen) != is_capital(key[0])
                and all(index.op == "sym" for index in part.args)
            )
            if key in self.declared:
                self.kinds[key] = self.declared[key]
            elif key in matrices or (self.declared.get((key[0], 0)) is MATRIX and _varies(part)):
                self.kinds[key] = MATRIX
            elif key in hints and (key not in self.scalars or is_bold(key[0])):
                self.kinds[key] = hints[key]
            elif is_bold(key[0]) and not (is_entry or (part.args and key in self.scalars)):
                self.kinds[key] = MATRIX if is_capital(key[0]) else COLUMN
        return has_arrays or any(kind is not SCALAR for kind in self.kinds.values())

    def note_scalars(self, term: Term) -> None:
        match term.op:
            case "sym":
                numbers = term.args
            case "div":
                numbers = term.args[1:]
            case "sum" | "prod" | "integral":
                numbers = term.args[1:]
            case "pow":
                exponent = rational(term.args[1])
                may_be_matrix = is_capital(term.args[0].name or "x") and exponent is not None and exponent < 1
                numbers = term.args[1:] if may_be_matrix or term.args[0].op != "sym" else term.args
            case "fn" if term.name in ("log", "sqrt", "gamma", "factorial", "binom"):
                numbers = term.args
            case _:
                return
        self.scalars.update(key_of(number) for number in numbers if number.op in ("sym", "call"))

    def kind(self, term: Term) -> Kind:
        op, args = term.op, term.args
        if op == "sym":
            return self.kinds.get((term.name, len(args)), SCALAR)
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
        elif (
            op == "diff"
            and (unbold(args[1].name), len(args[1].args)) in self.indexed
            and key_of(args[1]) not in self.scalars
        ):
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
        arrays = [kind for kind in (COLUMN, ROW, MATRIX) if kind in kinds]
        if not arrays and not is_array:
            return SCALAR
        is_number = any(kind is SCALAR and _holds_array_work(term) for term, kind in zip(terms, kinds, strict=True))
        for term, kind in zip(terms, kinds, strict=True):
            if kind is MATRIX and (is_number or arrays[0] is not MATRIX):
                self.demote(term)
            elif kind is SCALAR and not (is_number and arrays == [MATRIX]):
                self.want(term, arrays[0] if arrays else None)
        return arrays[0] if arrays else COLUMN

    def product(self, term: Term) -> Kind:
        kinds = [self.kind(factor) for factor in term.args]
        if all(kind is SCALAR for kind in kinds):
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
        columns = [kind for kind in kinds if kind is not SCALAR]
        return SCALAR if term.name == "·" and columns == [COLUMN, COLUMN] else product_kind(kinds)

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
                self.kinds[key] = MATRIX if is_capital(term.name) and kind is not COLUMN else COLUMN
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
            self.kinds[key_of(term)] = COLUMN
        elif term.op == "mul":
            self.demote(next((arg for arg in reversed(term.args) if self.kind(arg) is not SCALAR), term.args[-1]))
        elif term.op in _LINEAR:
            self.demote(term.args[0])
        elif term.op == "add":
            for arg in term.args:
                if self.kind(arg) is MATRIX:
                    self.demote(arg)


def _beside_identity(term: Term) -> list[Key]:
    """The I and the A of (I - ηA)²."""
    sums = [part.args[0] for part in term.walk() if part.op == "pow" and part.args[0].op == "add"]
    return [
        key_of(part)
        for each in sums
        if sym("I") in each.args and sum(map(is_capital, each.free)) == 2
        for part in each.walk()
        if part.op == "sym" and is_capital(part.name) and not part.args
    ]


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
