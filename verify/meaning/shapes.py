"""Untyped terms -> typed terms. Sizes stay distinct unless the formula itself forces them to be equal."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter

from verify.meaning.kinds import COLUMN, MATRIX, Key, Kinds, infer, key_of, uses
from verify.meaning.library import of_law
from verify.meaning.operators import UNSTATED
from verify.meaning.summaries import Memo, gathered, names_in, remembered
from verify.syntax.letters import unbold
from verify.terms import TWO, ZERO, Shape, Term, minus, mul, node, rational

NUMERATOR = "numerator layout"
"""A derivative in a matrix is transposed. That is a common error too, so only a note that names this may mean it."""


class ShapeError(Exception):
    """The shapes in a formula cannot match."""


def typed(
    terms: Sequence[Term],
    kinds: Kinds | None = None,
    declared: Mapping[Key, Shape] | None = None,
) -> list[Term]:
    """Type terms that share their symbols. Without `kinds`, they are inferred from these terms alone."""
    return Typer(infer(terms, {}) if kinds is None else kinds, declared or {}).all(terms)


def _shape(rows: str, columns: str) -> Shape | None:
    return None if rows == columns == "1" else (rows, columns)


def _made(term: Term, args: Sequence[Term], shape: Shape | None, op: str = "") -> Term:
    """Most scalars come out as they went in, and the old term already knows its symbols."""
    args = tuple(args)
    is_same = not (shape or op or term.shape) and args == term.args
    return term if is_same else Term(op or term.op, term.name, args, shape)


def _transposed(term: Term) -> Term:
    return Term("transpose", "", (term,), term.shape[::-1]) if term.shape else term


_TYPED: Memo[tuple[Term, list[tuple[str, str]]]] = Memo()
"""A typed term and the sizes that it makes equal, by the untyped one and the shapes that its symbols had before."""


class Typer:
    """Equal subtrees share one typed term, whose `start` and `end` therefore mean nothing."""

    def __init__(self, kinds: Kinds, declared: Mapping[Key, Shape], layout: str = "") -> None:
        self.kinds = kinds
        self.layout = layout
        self.identities = [key for key in _IDENTITIES if kinds.get(key) is MATRIX]
        self.shapes = {
            key: declared.get(key) or _own_shape(key, kind is COLUMN)
            for key, kind in kinds.items()
            if key not in self.identities
        }
        self.done: dict[int, Term] | None = None
        """What this pass has typed, where the shared terms are not used."""
        self.terms: Sequence[Term] = ()
        self.start()

    def start(self) -> None:
        self.parents = {size: size for shape in self.shapes.values() for size in shape}
        self.standing = self.shapes | _UNSTATED_SIZE
        """The shapes, with one name for all the sizes that are equal so far."""
        for key in self.identities:
            self.standing[key] = "", ""
        self.joined: list[tuple[str, str]] = []
        self.has_shrunk = False
        """An array has lost a side. What was typed earlier keeps its shape until the pass ends, so is not shared."""
        self.stacks: dict[str, list[str]] = {}
        self.occurrences = 0
        self.other_sizes = 0
        """How often a size was met that no symbol brought in."""

    def all(self, terms: Sequence[Term], size_guess: int = 0) -> list[Term]:
        self.terms = terms
        try:
            result = self.passes(terms, size_guess)
            if not self.has_shrunk:
                return result
        except ShapeError:
            if not self.has_shrunk:
                raise
        self.done = {}
        self.start()
        return self.passes(terms, size_guess)

    def passes(self, terms: Sequence[Term], size_guess: int) -> list[Term]:
        for term in terms:
            if (UNSTATED, 0) in uses(term).symbols:
                self.root(UNSTATED)
        result = [self.term(term) for term in terms]
        # The first pass only learns which sizes are equal.
        if self.parents or self.occurrences:
            self.link_sums(result)
            self.link_determinants(result, size_guess)
            self.link_ones(result)
            if self.joined or self.occurrences:
                self.occurrences, self.done = 0, None if self.done is None else {}
                result = [self.term(term) for term in terms]
        return result

    def again(self, left: Term, right: Term) -> tuple[Term, Term] | None:
        """Type an equation that differs a little from what was typed; None if it would make more sizes equal."""
        if self.done is None:
            # Most changed terms are met only once, so it would not pay to share them.
            self.done, self.occurrences = {}, 0
            for each in self.terms:
                self.term(each)
        parents, stacks, known, self.occurrences = dict(self.parents), dict(self.stacks), len(self.done), 0
        try:
            sides = self.sides(left, right)
            return sides if self.parents == parents else None
        finally:
            if self.parents != parents:
                self.parents, self.stacks = parents, stacks
                while len(self.done) > known:
                    self.done.popitem()

    def link_determinants(self, terms: list[Term], guess: int) -> None:
        """The n of (2π)^n |Σ|, or of tr(I) = n, is the size of the matrix, if the note gives it no other."""
        sizes = {self.root(size) for term in terms if term.holds("det", "trace") for size in _traced_sizes(term)}
        unnamed = [size for size in sizes if size.startswith("#") and size not in self.stacks]
        if len(unnamed) != 1 or all(
            names_in(term).isdisjoint(SIZE_LETTERS) and not term.holds("identity") for term in terms
        ):
            return
        parts = [part for term in terms for part in term.walk()]
        taken = {self.root(side) for part in parts if part.shape and part.op == "sym" for side in part.shape} | {
            part.args[3].name for part in parts if part.op in ("sum", "prod")
        }
        powers = {name for part in parts if part.op == "pow" for name in part.args[1].free}
        letters = {
            part.name
            for part in parts
            if part.op == "sym" and not part.args and not part.shape and part.name in SIZE_LETTERS
        }
        letters = (
            letters
            | {
                part.shape[0]
                for part in parts
                if part.op == "identity" and part.shape and part.shape[0] in SIZE_LETTERS
            }
        ) - taken
        if guess < len(letters):
            self.unify(
                unnamed[0], sorted(letters, key=lambda name: (name not in powers, SIZE_LETTERS.index(name)))[guess]
            )

    def link_ones(self, terms: list[Term]) -> None:
        """The two vectors of ones in 1ᵀ1 are the one that stands elsewhere in the formula."""
        parts = [part for term in terms if term.holds("ones") for part in term.walk() if part.shape]
        if not parts:
            return
        tied = {self.root(side) for part in parts if part.op in ("sym", "identity") for side in part.shape or ()}
        sizes = list(dict.fromkeys(self.root(part.shape[0]) for part in parts if part.op == "ones" and part.shape))
        known = [size for size in sizes if size in tied or not size.startswith("#")] or sizes[:1]
        for size in sizes if len(known) == 1 else ():
            if size not in self.stacks:
                self.unify(known[0], size)

    def size(self, name: str) -> str:
        if not self.stacks and self.parents.get(name) == name:
            return name
        root = self.root(name)
        if root in self.stacks and root.startswith("#"):
            parts = self.stacks.pop(root)
            total = "+".join(map(self.size, parts))
            self.stacks[root] = parts
            self.parents.setdefault(total, root)
            return total
        return root

    def root(self, name: str) -> str:
        while (parent := self.parents.setdefault(name, name)) != name:
            name = parent
        return name

    def unify(self, first: str, second: str) -> str:
        if first != second and (first := self.root(first)) != (second := self.root(second)):
            if (second[0] == "#", second not in self.stacks) < (first[0] == "#", first not in self.stacks):
                first, second = second, first
            if not second.startswith("#"):
                raise ShapeError(f"a size of {first} meets a size of {second}")
            self.join(first, second)
        return self.size(first)

    def join(self, root: str, other: str) -> None:
        self.parents[other] = root
        self.joined.append((root, other))
        self.has_shrunk |= root == "1"
        for key, (rows, columns) in self.standing.items():
            if other in (rows, columns):
                self.standing[key] = root if rows == other else rows, root if columns == other else columns

    def fresh(self) -> str:
        self.occurrences += 1
        return self.size(f"#{self.occurrences}")

    def link_sums(self, terms: list[Term]) -> None:
        """A sum over the entries of an array runs along it."""
        summed = [each for term in terms if term.holds("sum", "prod") for each in _summed_entries(term)]
        if not summed:
            return
        arrays = {key: part.shape for term in terms for key, part in _arrays(term).items() if part.shape}
        for part, (index, lower, upper) in summed:
            for shape, indices in _entry_of(part, arrays):
                for size, used in zip(shape, indices, strict=False):
                    is_open = any(self.root(name).startswith("#") for name in (size, upper.name))
                    if used == index and is_open and self.root(size) not in self.stacks:
                        self.unify(size, "0:" * (lower == ZERO) + upper.name)

    def term(self, term: Term) -> Term:
        if term.op == "num":
            return term
        if self.done is not None:
            return self.done.get(term.key) or self.unshared(term, self.done)
        key = term.key, self.layout, *map(self.standing.get, uses(term).symbols)
        if found := _TYPED.get(key):
            for pair in found[1]:
                self.join(*pair)
            return found[0]
        before, other_sizes = len(self.joined), self.other_sizes
        result = _RULES.get(term.op, Typer.plain)(self, term)
        result = term if result.key == term.key else result
        if other_sizes == self.other_sizes:
            _TYPED.keep(key, (result, self.joined[before:]))
        return result

    def unshared(self, term: Term, done: dict[int, Term]) -> Term:
        occurrences = self.occurrences
        found = _RULES.get(term.op, Typer.plain)(self, term)
        # Each I takes a size of its own, so what holds one is typed afresh.
        if occurrences == self.occurrences:
            done[term.key] = found
        return found

    def plain(self, term: Term) -> Term:
        args = [self.term(arg) for arg in term.args]
        return _made(term, args, args[0].shape if term.op in _SHAPE_OF_FIRST else None) if args else term

    def listed(self, term: Term) -> Term:
        """[a, b] in a calculation is a row."""
        return (
            self.matrix(Term("matrix", str(len(term.args)), term.args))
            if term.name == "[" and not term.holds("opaque")
            else self.plain(term)
        )

    def symbol(self, term: Term) -> Term:
        if term.name == UNSTATED:
            last = self.size(UNSTATED).rpartition(":")[2]
            return Term("num" if last.isdigit() else "sym", last)
        key = key_of(term)
        kind = self.kinds.get(key)
        name = unbold(term.name)
        if kind is None and not term.args and name == term.name:
            return term
        if key in self.identities:
            return self.filled(Term("identity"))
        shape = _shape(*map(self.size, self.shapes[key])) if kind else None
        return Term(term.op, name, tuple(map(self.term, term.args)), shape)

    def filled(self, term: Term) -> Term:
        self.other_sizes += 1
        size = self.size(term.name) if term.name else self.fresh()
        return Term(term.op, "", (), (size, size if term.op == "identity" else "1"))

    def common(self, args: Sequence[Term]) -> Shape | None:
        shape = None
        for arg in args:
            if shape and arg.shape:
                shape = self.unify(shape[0], arg.shape[0]), self.unify(shape[1], arg.shape[1])
            shape = shape or arg.shape
        return _shape(*shape) if shape else None

    def entrywise(self, term: Term) -> Term:
        args = [self.term(arg) for arg in term.args]
        if term.op == "hadamard" and not all(arg.shape for arg in args):
            return self.product_of(term, args)
        if term.op == "add" and any(map(_SHAPE, args)) and any(not arg.shape and _is_contraction(arg) for arg in args):
            raise ShapeError("a number is added to an array")
        return _made(term, args, self.common(args))

    def relation(self, term: Term) -> Term:
        return _made(term, self.sides(*term.args), None)

    def sides(self, first: Term, second: Term) -> tuple[Term, Term]:
        left, right = self.term(first), self.term(second)
        if not (left.shape or right.shape):
            return left, right
        is_flipped = left.shape and right.shape and (left.shape[0] == "1") != (right.shape[0] == "1")
        # A gradient may be laid out as a row or as a column.
        if is_flipped and (first.holds("diff") or second.holds("diff")):
            right = _transposed(right)
        if bool(left.shape) != bool(right.shape) and not any(_is_blank(side) for side in (left, right)):
            raise ShapeError("one side is a number and the other an array")
        self.common([left, right])
        return left, right

    def product(self, term: Term) -> Term:
        args = [self.term(arg) for arg in term.args]
        if len(args) > 1 and not (term.name or any(map(_SHAPE, args))):
            return _made(term, args, None)
        arrays = [arg for arg in args if arg.shape] if term.name else []
        if term.name == "·" and len(arrays) == 2 and all(arg.shape and arg.shape[1] == "1" for arg in arrays):
            args[args.index(arrays[0])] = _transposed(arrays[0])
        return self.product_of(term, args)

    def product_of(self, term: Term, args: list[Term]) -> Term:
        factors: list[Term] = []
        rows: list[int] = []
        for arg in args:
            factors.append(arg)
            if arg.shape and rows and arg.shape[1] == "1":
                run = factors[rows[-1] :]
                factors[rows.pop() :] = [Term("mul", "", tuple(run), self.chained(run))]
            if (shape := factors[-1].shape) and shape[0] == "1":
                rows.append(len(factors) - 1)
        if len(factors) == 1:
            return factors[0]
        return Term("mul", "", tuple(factors), self.chained(factors))

    def chained(self, factors: list[Term]) -> Shape | None:
        if not (shapes := [factor.shape for factor in factors if factor.shape]):
            return None
        for (_, columns), (rows, _) in itertools.pairwise(shapes):
            if (columns == "1") != (rows == "1"):
                raise ShapeError("the factors of a product do not fit")
            self.unify(columns, rows)
        return _shape(self.size(shapes[0][0]), self.size(shapes[-1][1]))

    def square(self, array: Term) -> Shape | None:
        if array.shape and "1" in array.shape:
            raise ShapeError("a vector stands where a square matrix must")
        size = self.unify(*array.shape) if array.shape else "1"
        return _shape(size, size)

    def power(self, term: Term) -> Term:
        base, exponent = map(self.term, term.args)
        if exponent.shape:
            raise ShapeError("an exponent is an array")
        return _made(term, [base, exponent], self.square(base))

    def quotient(self, term: Term) -> Term:
        top, bottom = map(self.term, term.args)
        if bottom.shape and (top.shape or bottom.shape[1] != "1"):
            raise ShapeError("it divides by an array")
        return _made(term, [top, bottom], top.shape or bottom.shape)

    def of_square(self, term: Term) -> Term:
        inner = self.term(term.args[0])
        if term.op == "bars" and not (inner.shape and "1" not in inner.shape):
            return Term("norm", "", (inner, TWO)) if inner.shape else Term("fn", "abs", (inner,))
        return _made(term, [inner], None, "det" if term.op == "bars" else "") if self.square(inner) else inner

    def transpose(self, term: Term) -> Term:
        return _transposed(self.term(term.args[0]))

    def inner(self, term: Term) -> Term:
        left, right = map(self.term, term.args)
        product = self.product_of(term, [_transposed(left), right])
        return Term("trace", "", (product,)) if self.square(product) else product

    def norm(self, term: Term) -> Term:
        inner, order = map(self.term, term.args)
        return _made(term, [inner, order], None) if inner.shape else Term("fn", "abs", (inner,))

    def diag(self, term: Term) -> Term:
        inner = self.term(term.args[0])
        if not inner.shape:
            return _made(term, [inner], None, "opaque")
        self.other_sizes += 1
        if "1" in inner.shape:
            size = inner.shape[inner.shape[0] == "1"]
            return _made(term, [inner], (size, size))
        return _made(term, [inner], (self.unify(*inner.shape), "1"))

    def entry(self, term: Term) -> Term:
        array, *indices = map(self.term, term.args)
        if not array.shape or len(indices) != (1 if "1" in array.shape else 2):
            raise ShapeError("a subscript picks no single entry")
        return _made(term, [array, *indices], None)

    def derivative(self, term: Term) -> Term:
        body, variable = map(self.term, term.args)
        if not (body.shape and variable.shape):
            gradient = _made(term, [body, variable], body.shape or variable.shape)
            is_vector = variable.shape is not None and variable.shape[1] == "1"
            is_flipped = self.layout == "rows" if is_vector else self.layout == NUMERATOR and bool(variable.shape)
            return _transposed(gradient) if is_flipped else gradient
        if "1" not in body.shape or "1" not in variable.shape:
            raise ShapeError("this derivative has more than two indices")
        column = body if body.shape[1] == "1" else _transposed(body)
        jacobian = _made(term, [column, variable], (body.shape[body.shape[0] == "1"], variable.shape[0]))
        return _transposed(jacobian) if self.layout == "columns" else jacobian

    def let(self, term: Term) -> Term:
        body, target, value = map(self.term, term.args)
        if bool(target.shape) != bool(value.shape):
            raise ShapeError("a number stands for an array")
        self.common([target, value])
        return _made(term, [body, target, value], body.shape)

    def matrix(self, term: Term) -> Term:
        self.other_sizes += 1
        width = int(term.name)
        cells = [self.term(arg) for arg in term.args]
        heights = [self.side(cells[at : at + width], 0) for at in range(0, len(cells), width)]
        widths = [self.side(cells[at::width], 1) for at in range(width)]
        for at, cell in enumerate(cells):
            if (block := _shape(heights[at // width], widths[at % width])) and not cell.shape:
                cells[at] = Term("mul", "", (ZERO, Term("ones", "", (), block)), block)
        shape = _shape(self.stacked(heights), self.stacked(widths))
        return _made(term, cells, shape) if shape else cells[0]

    def side(self, cells: list[Term], axis: int) -> str:
        sizes = [cell.shape[axis] if cell.shape else "1" for cell in cells if cell != ZERO] or ["1"]
        for size in sizes[1:]:
            self.unify(sizes[0], size)
        return self.size(sizes[0])

    def stacked(self, sizes: list[str]) -> str:
        self.occurrences += 1
        if all(size.isdigit() for size in sizes):
            return str(sum(map(int, sizes)))
        if len(sizes) == 1:
            return sizes[0]
        # A size that is the sum of others does not show in `standing`.
        self.done = self.done or {}
        self.stacks[name := f"#{self.occurrences}"] = sizes
        return self.size(name)

    def spread(self, term: Term) -> Term:
        count = 1 if term.op == "variance" else 2
        first, second, conditions = term.args[0], term.args[count - 1], term.args[count:]

        def mean(body: Term) -> Term:
            return node("expect", body, *conditions, name=term.name)

        product = mean(mul(first, node("transpose", second)))
        return self.term(minus(product, mul(mean(first), node("transpose", mean(second)))))

    def density(self, term: Term) -> Term:
        value, *parameters = term.args
        is_joint = any(self.term(arg).shape for arg in term.args)
        if is_joint and term.name != "normal":
            return self.term(node("opaque", *term.args, name=term.name))
        return self.term(of_law(term.name, "joint density" if is_joint else "density", tuple(parameters), value))

    def unknown(self, term: Term) -> Term:
        """An operator that we do not model. One on arrays gives an array, so that it does not commute."""
        args = [self.term(arg) for arg in term.args]
        is_array = term.op == "gradient" or (
            term.name in ("⊗", "⊕", "'", "†", "^*", "^+") and any(arg.shape for arg in args)
        )
        self.other_sizes += is_array
        own = f"#{_signature(term)}"
        shape = (
            (self.size(own), "1" if term.op == "gradient" and term.name == "1" else self.size(own + "'"))
            if is_array
            else None
        )
        name = term.name if term.op == "opaque" else f"{term.op} {term.name}"
        return Term("opaque", name, tuple(args), shape)


@lru_cache(maxsize=1024)
def _own_shape(key: Key, is_column: bool) -> Shape:
    rows = f"#{unbold(key[0])}/{key[1]}"
    return rows, "1" if is_column else rows + "'"


@gathered
def _traced_sizes(term: Term) -> tuple[str, ...]:
    return term.args[0].shape[:1] if term.op in ("det", "trace") and term.args[0].shape else ()


@remembered
def _arrays(term: Term) -> dict[Key, Term]:
    """The last use of each symbol as an array."""
    found = {key_of(term): term} if term.op == "sym" and term.shape else {}
    for arg in term.args:
        found |= _arrays(arg)
    return found


@remembered
def _summed_entries(term: Term) -> list[tuple[Term, tuple[Term, ...]]]:
    """What may be an entry, with the index and the limits of each plain sum or product that it stands in."""
    found = []
    if term.op in ("sum", "prod"):
        body, _, lower, upper = term.args
        if lower.op == "num" and lower.name in "01" and upper.op in ("sym", "num") and not upper.args:
            found = [
                (part, term.args[1:])
                for part in body.walk()
                if part.op == "entry" or (part.op == "sym" and part.args and not part.shape)
            ]
    return found + [each for arg in term.args if arg.holds("sum", "prod") for each in _summed_entries(arg)]


def _signature(term: Term) -> str:
    return term.name + "".join(sorted(term.free))


def _entry_of(part: Term, arrays: Mapping[Key, Shape]) -> list[tuple[Shape, tuple[Term, ...]]]:
    if part.op == "entry" and (shape := part.args[0].shape):
        return [((shape[1], "1") if shape[0] == "1" else shape, part.args[1:])]
    if part.op != "sym" or part.shape:
        return []
    found = [(arrays.get((part.name, len(part.args) - count)), count) for count in (1, 2)]
    return [(shape, part.args[-count:]) for shape, count in found if shape and (shape[1] == "1") == (count == 1)]


def _is_contraction(term: Term) -> bool:
    return term.op in ("trace", "det", "norm") or (
        term.op in ("mul", "neg") and any(arg.shape or _is_contraction(arg) for arg in term.args)
    )


def _is_blank(side: Term) -> bool:
    return rational(side) == 0 or side.op == "constant"


_SHAPE = attrgetter("shape")
_UNSTATED_SIZE = {(UNSTATED, 0): (UNSTATED, UNSTATED)}
_IDENTITIES = ("I", 0), ("𝐈", 0)
SIZE_LETTERS = ("n", "d", "D", "p", "k", "m", "N", "K", "M")
_SHAPE_OF_FIRST = frozenset({"neg", "sum", "prod", "integral", "total", "expect", "limit", "cases"})
_RULES: dict[str, Callable[[Typer, Term], Term]] = {
    "sym": Typer.symbol,
    "call": Typer.symbol,
    "identity": Typer.filled,
    "ones": Typer.filled,
    "add": Typer.entrywise,
    "fn": Typer.entrywise,
    "hadamard": Typer.entrywise,
    "rel": Typer.relation,
    "mul": Typer.product,
    "pow": Typer.power,
    "div": Typer.quotient,
    "trace": Typer.of_square,
    "det": Typer.of_square,
    "bars": Typer.of_square,
    "transpose": Typer.transpose,
    "inner": Typer.inner,
    "norm": Typer.norm,
    "diag": Typer.diag,
    "entry": Typer.entry,
    "diff": Typer.derivative,
    "let": Typer.let,
    "matrix": Typer.matrix,
    "tuple": Typer.listed,
    "variance": Typer.spread,
    "covariance": Typer.spread,
    "named": Typer.density,
    **dict.fromkeys(("opaque", "law", "set", "interval", "gradient", "either", "order"), Typer.unknown),
}
