"""The term language that the parser, the evaluator and the prover share.

Typed terms, which `checks` works on, use the operators below. Brackets list the arguments.

    num        the name is "3", "0.5" or "1/3"
    const      the name is "pi", "e" or "inf"
    sym        [index...]  x_j^{(i)} is sym x [i, j]. With a shape it is an array, whose entries have one or two more
               indices: the vector x [i] holds the scalars x [i, j]. Bound variables are plain `sym`s
    call       [argument...]  an unknown smooth function; the indices of f_i(x) come first
    add, mul   [term...]  a product keeps its order; a scalar added to an array is added to each entry
    neg, div, pow   a power of a square matrix is a matrix power, so pow [A, -1] is the inverse
    fn         [argument...]  exp log sqrt sin cos tan tanh sinh cosh arctan abs sign floor ceil erf gamma digamma
               factorial binom beta max min; entry by entry on arrays; log is natural
    sum, prod, integral   [body, variable, lower, upper]
    total      [body, variable]  a sum or integral over a whole unstated range, which the name labels
    diff       [body, variable]  has the shape of whichever is an array; rows follow the body in a Jacobian.
               The variable is a `sym`, perhaps with indices
    let        [body, target, value]  the body, then with the value put for the target; the target's indices are
               parameters. f'(a) is let [diff [f(x), x], x, a]
    limit      [body, variable, point]  from both sides, or from above if the name is "+"
    transpose, trace, det, diag   [array]  diag makes a matrix of a vector and a vector of a matrix
    hadamard   [array, array]
    norm       [array, p]  over all entries
    entry      [array, index...]
    identity, ones   sized by their shape
    matrix     [block...] row by row; the name is the number of columns
    rel        [left, right]  the name is one of = != < <= > >=
    and        [rel...]
    indicator  [rel or and]  1 or 0; also Kronecker's delta
    cases      [value, condition, ...]  with a last value for "otherwise"
    expect     [body] or [body, condition...]  the name labels the measure; variances are written out with it
    density    [tuple, tuple]  p(first | second), each item a `sym` or a `rel` that fixes one;
               densities of one name come from one joint law
    tuple      [item...]
    opaque     [term...]  not understood: an unknown value that depends on its name and arguments
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count
from operator import is_

type Shape = tuple[str, str]
"""Rows and columns. Each is a numeral, the name of a size symbol, "0:d" for entries that run from 0 to d, or a sum
of these such as "n+1"."""

BINDERS = frozenset({"sum", "prod", "integral", "total", "limit", "optimum"})
"""Their second argument is bound in their first."""
_SCOPES = BINDERS | {"let"}
_NO_NAMES: frozenset[str] = frozenset()
_FEW = 8
"""To join more sets than this one by one would take quadratic time."""
_fraction = lru_cache(maxsize=512)(Fraction)


@lru_cache(maxsize=1024)
def _only(name: str) -> frozenset[str]:
    return frozenset((name,))


_BITS: dict[str | tuple[str, ...], int] = {}
"""A bit for each operator, and the mask of several. There are only as many as the code names."""
_PLACES = count()


def _bits(ops: str | tuple[str, ...]) -> int:
    if ops not in _BITS:
        _BITS.setdefault(ops, 1 << next(_PLACES) if isinstance(ops, str) else sum(set(map(_bits, ops))))
    return _BITS[ops]


class Term:
    """An immutable tree. Its place in the formula, `start` to `end`, takes no part in equality."""

    __slots__ = ("_free", "_ops", "_parts", "args", "depth", "end", "key", "name", "op", "shape", "size", "start")

    def __init__(
        self,
        op: str,
        name: str = "",
        args: tuple[Term, ...] = (),
        shape: Shape | None = None,
        start: int = -1,
        end: int = -1,
    ) -> None:
        self.op = op
        self.name = name
        self.args = args
        self.shape = shape
        """None for a scalar. Every node of a typed term carries it."""
        self.start = start
        self.end = end
        ops = _BITS.get(op) or _bits(op)
        # Most nodes have few arguments, and spelling those out nearly halves the cost of making a term.
        if not args:
            key, size, depth = hash((op, name, shape)), 0, 0
        elif len(args) == 2:
            first, last = args
            key = hash((op, name, shape, first.key, last.key))
            ops |= first._ops | last._ops
            size, depth = first.size + last.size, first.depth if first.depth > last.depth else last.depth
        elif len(args) == 1:
            (last,) = args
            key = hash((op, name, shape, last.key))
            ops |= last._ops
            size, depth = last.size, last.depth
        else:
            fields: list[object] = [op, name, shape]
            size = depth = 0
            for arg in args:
                fields.append(arg.key)
                ops |= arg._ops
                size += arg.size
                if arg.depth > depth:
                    depth = arg.depth
            key = hash(tuple(fields))
        self.depth: int = depth + 1
        self.key: int = key
        """A 64-bit fingerprint. Tables of results are keyed by it, as looking up a term calls Python."""
        self.size: int = size + 1
        """How many nodes it has."""
        self._ops: int = ops
        self._free: frozenset[str] | None = None
        self._parts: tuple[Term, ...] | None = None

    def __hash__(self) -> int:
        return self.key

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term)
            and self.key == other.key
            and self.name == other.name
            and self.op == other.op
            and self.shape == other.shape
            and self.args == other.args
        )

    def __repr__(self) -> str:
        head = self.name if self.op in ("num", "sym", "const") else f"{self.op}:{self.name}".rstrip(":")
        shape = f"<{self.shape[0]}x{self.shape[1]}>" if self.shape and self.op == "sym" else ""
        return head + (f"[{', '.join(map(repr, self.args))}]" if self.args else "") + shape

    def with_args(self, args: Iterable[Term]) -> Term:
        args, old = tuple(args), self.args
        if len(args) == len(old) and (not old or (args[-1] is old[-1] and all(map(is_, args, old, strict=True)))):
            return self
        return Term(self.op, self.name, args, self.shape, self.start, self.end)

    def map(self, change: Callable[[Term], Term]) -> Term:
        args, is_same = [], True
        for arg in self.args:
            args.append(changed := change(arg))
            if changed is not arg:
                is_same = False
        return self if is_same else Term(self.op, self.name, tuple(args), self.shape, self.start, self.end)

    def walk(self) -> Iterator[Term]:
        """Every node, parents first, from left to right."""
        if self._parts is None:
            parts: list[Term] = []
            stack = list(self.args[::-1])
            while stack:
                parts.append(part := stack.pop())
                if part._parts is not None:
                    parts += part._parts
                elif part.args:
                    stack += part.args[::-1]
            self._parts = tuple(parts)
        return iter((self, *self._parts))

    def holds(self, *ops: str) -> bool:
        """Whether any node has one of these operators."""
        return self._ops & (_BITS.get(ops) or _bits(ops)) != 0

    @property
    def free(self) -> frozenset[str]:
        """The names of the symbols that the value depends on."""
        if self._free is None:
            op, args = self.op, self.args
            if op in BINDERS and not args[1].args:
                names = (args[0].free - {args[1].name}).union(*[arg.free for arg in args[2:]])
            elif op == "let":
                names = (args[0].free - {args[1].name}) | (args[2].free - args[1].free.difference([args[1].name]))
            else:
                names = _only(self.name) if op == "sym" else _NO_NAMES
                if len(args) > _FEW:
                    names = names.union(*[arg.free for arg in args])
                else:
                    for arg in args:
                        if (inner := arg._free) is None:
                            inner = arg.free
                        names = inner if names <= inner else names if inner <= names else names | inner
            self._free = names
        return self._free


def num(value: int | Fraction) -> Term:
    return Term("num", str(value)) if value >= 0 else neg(Term("num", str(-value)))


def sym(name: str, *indices: Term, shape: Shape | None = None) -> Term:
    return Term("sym", name, indices, shape)


def node(op: str, *args: Term, name: str = "") -> Term:
    """An untyped node; `meaning.shapes` fills in the shape."""
    return Term(op, name, args)


def add(*terms: Term) -> Term:
    return terms[0] if len(terms) == 1 else Term("add", "", terms) if terms else ZERO


def mul(*factors: Term) -> Term:
    return factors[0] if len(factors) == 1 else Term("mul", "", factors) if factors else ONE


def neg(term: Term) -> Term:
    return Term("neg", "", (term,), term.shape)


def minus(left: Term, right: Term) -> Term:
    return Term("add", "", (left, neg(right)), left.shape or right.shape)


def div(top: Term, bottom: Term) -> Term:
    return Term("div", "", (top, bottom), top.shape)


def power(base: Term, exponent: Term) -> Term:
    return Term("pow", "", (base, exponent), base.shape)


def fn(name: str, *args: Term) -> Term:
    return Term("fn", name, args, args[0].shape)


ZERO, ONE, TWO = num(0), num(1), num(2)
PI, E, INFINITY = Term("const", "pi"), Term("const", "e"), Term("const", "inf")


def rational(term: Term) -> Fraction | None:
    """The value of a numeral, perhaps negated or divided."""
    if term.op == "num":
        return _fraction(term.name)
    if term.op == "neg":
        inner = rational(term.args[0])
        return None if inner is None else -inner
    if term.op == "div":
        top, bottom = map(rational, term.args)
        return top / bottom if top is not None and bottom else None
    return None


@lru_cache(maxsize=512)
def stretches(dimension: str) -> list[tuple[str, str]]:
    """The first and last index, as written, of each part of a side. Only the side of a block matrix has several."""
    return [(first or "1", last) for first, _, last in (part.rpartition(":") for part in dimension.split("+"))]


@lru_cache(maxsize=1024)
def sizes_in(shape: Shape) -> list[str]:
    return [last for side in shape for _, last in stretches(side) if not last.isdigit()]


@lru_cache(maxsize=512)
def bounds(dimension: str) -> tuple[Term, Term]:
    """The first and last index along one side of a shape."""
    first, _, last = dimension.rpartition(":")
    return num(int(first or 1)), num(int(last)) if last.isdigit() else sym(last)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Put values for symbols, renaming a bound variable that would capture one. Indices pass on to the value."""
    return term if term.free.isdisjoint(values) else Substitution(values).put(term)


def with_parts(term: Term, parts: Mapping[Term, Term]) -> Term:
    """Put new subtrees for equal ones, with no regard to what is bound."""
    return parts.get(term) or term.map(lambda arg: with_parts(arg, parts))


class Substitution:
    """With `is_shared`, equal subtrees get one result, whose `start` and `end` may be those of any of them."""

    def __init__(self, values: Mapping[str, Term], *, is_shared: bool = False) -> None:
        self.values = values
        self.names = frozenset(values)
        self.done: dict[int, Term] | None = {} if is_shared else None

    def put(self, term: Term) -> Term:
        if self.names.isdisjoint(term._free or term.free):
            return term
        if term.op == "sym" and term.name in self.names and not term.args:
            return self.values[term.name]
        if (done := self.done) and (found := done.get(term.key)):
            return found
        if term.op == "sym" and term.name in self.names:
            found = _indexed(self.values[term.name], term.map(self.put))
        elif term.op == "diff" and term.args[1].name in self.names:
            found = _at_a_value(term, self.values)
        elif term.op in _SCOPES and not term.args[1].args:
            found = term.with_args([*self._under_a_binder(*term.args[:2]), *map(self.put, term.args[2:])])
        else:
            found = term.map(self.put)
        if done is not None:
            done[term.key] = found
        return found

    def _under_a_binder(self, body: Term, variable: Term) -> tuple[Term, Term]:
        """The new body and the new variable."""
        inside = {name: value for name, value in self.values.items() if name != variable.name and name in body.free}
        taken = frozenset().union(*[value.free for value in inside.values()])
        if variable.name in taken:
            name = variable.name + "~"
            while name in taken or name in body.free:
                name += "~"
            inside[variable.name] = variable = sym(name, shape=variable.shape)
        elif len(inside) == len(self.values):
            return self.put(body), variable
        return substitute(body, inside), variable


def _indexed(value: Term, symbol: Term) -> Term:
    if value.op == "sym":
        return Term("sym", value.name, value.args + symbol.args, symbol.shape, symbol.start, symbol.end)
    return Term("entry", "", (value, *symbol.args), symbol.shape, symbol.start, symbol.end)


def _at_a_value(slope: Term, values: Mapping[str, Term]) -> Term:
    """Differentiate first, and only then put the value in."""
    variable = slope.args[1]
    stand_in = sym(variable.name + "~", shape=values[variable.name].shape)
    while stand_in.name in slope.free.union(*[value.free for value in values.values()]):
        stand_in = sym(stand_in.name + "~", shape=stand_in.shape)
    inner = slope.map(lambda arg: substitute(arg, {**values, variable.name: stand_in}))
    return Term("let", "", (inner, stand_in, values[variable.name]), slope.shape, slope.start, slope.end)
