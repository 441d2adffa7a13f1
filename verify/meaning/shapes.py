"""Untyped terms -> typed terms. Sizes stay distinct unless the formula itself forces them to be equal."""

import itertools
from collections.abc import Callable, Mapping, Sequence

from verify.meaning.kinds import COLUMN, MATRIX, Key, Kinds, infer, key_of
from verify.meaning.library import of_law
from verify.meaning.operators import UNSTATED
from verify.syntax.letters import unbold
from verify.terms import TWO, ZERO, Shape, Term, minus, mul, node, rational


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
    return Term(op or term.op, term.name, tuple(args), shape, term.start, term.end)


def _transposed(term: Term) -> Term:
    return Term("transpose", "", (term,), term.shape[::-1], term.start, term.end) if term.shape else term


class Typer:
    def __init__(self, kinds: Kinds, declared: Mapping[Key, Shape], layout: str = "") -> None:
        self.kinds = kinds
        self.declared = declared
        self.layout = layout
        self.parents: dict[str, str] = {}
        self.stacks: dict[str, list[str]] = {}
        self.occurrences = 0
        self.done: dict[Term, Term] = {}

    def all(self, terms: Sequence[Term], size_guess: int = 0) -> list[Term]:
        result = [self.term(term) for term in terms]
        # The first pass only learns which sizes are equal.
        if self.parents or self.occurrences:
            self.link_sums(result)
            self.link_determinants(result, size_guess)
            self.link_ones(result)
            self.occurrences, self.done = 0, {}
            result = [self.term(term) for term in terms]
        return result

    def again(self, term: Term) -> Term | None:
        """Type a term that differs a little from those that were typed; None if it would make more sizes equal."""
        parents, stacks, self.occurrences = dict(self.parents), dict(self.stacks), 0
        try:
            result = self.term(term)
            return result if self.parents == parents else None
        finally:
            if self.parents != parents:
                self.parents, self.stacks, self.done = parents, stacks, {}

    def link_determinants(self, terms: list[Term], guess: int) -> None:
        """The n of (2π)^n |Σ|, or of tr(I) = n, is the size of the matrix, if the note gives it no other."""
        parts = [part for term in terms for part in term.walk()]
        sizes = {
            self.root(part.args[0].shape[0]) for part in parts if part.op in ("det", "trace") and part.args[0].shape
        }
        unnamed = [size for size in sizes if size.startswith("#") and size not in self.stacks]
        taken = {self.root(side) for part in parts if part.shape and part.op == "sym" for side in part.shape} | {
            part.args[3].name for part in parts if part.op in ("sum", "prod")
        }
        powers = {name for part in parts if part.op == "pow" for name in part.args[1].free}
        letters = {
            part.name
            for part in parts
            if part.op == "sym" and not part.args and not part.shape and part.name in _SIZE_LETTERS
        }
        letters = (
            letters
            | {
                part.shape[0]
                for part in parts
                if part.op == "identity" and part.shape and part.shape[0] in _SIZE_LETTERS
            }
        ) - taken
        if len(unnamed) == 1 and guess < len(letters):
            self.unify(
                unnamed[0], sorted(letters, key=lambda name: (name not in powers, _SIZE_LETTERS.index(name)))[guess]
            )

    def link_ones(self, terms: list[Term]) -> None:
        """The two vectors of ones in 1ᵀ1 are the one that stands elsewhere in the formula."""
        parts = [part for term in terms if term.holds("ones") for part in term.walk() if part.shape]
        tied = {self.root(side) for part in parts if part.op in ("sym", "identity") for side in part.shape or ()}
        sizes = list(dict.fromkeys(self.root(part.shape[0]) for part in parts if part.op == "ones" and part.shape))
        known = [size for size in sizes if size in tied or not size.startswith("#")] or sizes[:1]
        for size in sizes if len(known) == 1 else ():
            if size not in self.stacks:
                self.unify(known[0], size)

    def size(self, name: str) -> str:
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
        first, second = sorted(
            (self.root(first), self.root(second)), key=lambda name: (name[0] == "#", name not in self.stacks)
        )
        if first != second:
            if not second.startswith("#"):
                raise ShapeError(f"a size of {first} meets a size of {second}")
            self.parents[second] = first
        return self.size(first)

    def fresh(self) -> str:
        self.occurrences += 1
        return self.size(f"#{self.occurrences}")

    def link_sums(self, terms: list[Term]) -> None:
        """A sum over the entries of an array runs along it."""
        arrays = {
            (part.name, len(part.args)): part.shape
            for term in terms
            for part in term.walk()
            if part.op == "sym" and part.shape
        }
        for loop in (part for term in terms for part in term.walk() if part.op in ("sum", "prod")):
            body, index, lower, upper = loop.args
            if lower.op != "num" or lower.name not in "01" or upper.op not in ("sym", "num") or upper.args:
                continue
            for part in body.walk():
                for shape, indices in _entry_of(part, arrays):
                    for size, used in zip(shape, indices, strict=False):
                        is_open = any(self.root(name).startswith("#") for name in (size, upper.name))
                        if used == index and is_open and self.root(size) not in self.stacks:
                            self.unify(size, "0:" * (lower == ZERO) + upper.name)

    def term(self, term: Term) -> Term:
        if term.op == "num":
            return term
        if (found := self.done.get(term)) is None:
            occurrences = self.occurrences
            found = _RULES.get(term.op, Typer.plain)(self, term)
            # Each I takes a size of its own, so what holds one is typed afresh.
            if occurrences == self.occurrences:
                self.done[term] = found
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
        if kind is MATRIX and key in (("I", 0), ("𝐈", 0)):
            return self.filled(Term("identity"))
        shape = None
        if kind:
            own = f"#{name}/{key[1]}"
            rows, columns = self.declared.get(key) or (own, "1" if kind is COLUMN else own + "'")
            shape = _shape(self.size(rows), self.size(columns))
        return Term(term.op, name, tuple(map(self.term, term.args)), shape, term.start, term.end)

    def filled(self, term: Term) -> Term:
        size = self.size(term.name) if term.name else self.fresh()
        return Term(term.op, "", (), (size, size if term.op == "identity" else "1"), term.start, term.end)

    def common(self, args: Sequence[Term]) -> Shape | None:
        shapes = [arg.shape for arg in args if arg.shape]
        for rows, columns in shapes[1:]:
            shapes[0] = self.unify(shapes[0][0], rows), self.unify(shapes[0][1], columns)
        return _shape(*shapes[0]) if shapes else None

    def entrywise(self, term: Term) -> Term:
        args = [self.term(arg) for arg in term.args]
        if term.op == "hadamard" and not all(arg.shape for arg in args):
            return self.product_of(term, args)
        if (
            term.op == "add"
            and any(arg.shape for arg in args)
            and any(not arg.shape and _is_contraction(arg) for arg in args)
        ):
            raise ShapeError("a number is added to an array")
        return _made(term, args, self.common(args))

    def relation(self, term: Term) -> Term:
        left, right = map(self.term, term.args)
        is_flipped = left.shape and right.shape and (left.shape[0] == "1") != (right.shape[0] == "1")
        # A gradient may be laid out as a row or as a column.
        if is_flipped and term.holds("diff"):
            right = _transposed(right)
        if bool(left.shape) != bool(right.shape) and not any(_is_blank(side) for side in (left, right)):
            raise ShapeError("one side is a number and the other an array")
        self.common([left, right])
        return _made(term, [left, right], None)

    def product(self, term: Term) -> Term:
        args = [self.term(arg) for arg in term.args]
        arrays = [arg for arg in args if arg.shape]
        if term.name == "·" and len(arrays) == 2 and all(arg.shape and arg.shape[1] == "1" for arg in arrays):
            args[args.index(arrays[0])] = _transposed(arrays[0])
        return self.product_of(term, args)

    def product_of(self, term: Term, args: list[Term]) -> Term:
        factors: list[Term] = []
        for arg in args:
            rows = [at for at, factor in enumerate(factors) if factor.shape and factor.shape[0] == "1"]
            factors.append(arg)
            if rows and arg.shape and arg.shape[1] == "1":
                run = factors[rows[-1] :]
                factors[rows[-1] :] = [Term("mul", "", tuple(run), self.chained(run), run[0].start, arg.end)]
        if len(factors) == 1:
            return factors[0]
        return Term("mul", "", tuple(factors), self.chained(factors), term.start, term.end)

    def chained(self, factors: list[Term]) -> Shape | None:
        shapes = [factor.shape for factor in factors if factor.shape]
        for (_, columns), (rows, _) in itertools.pairwise(shapes):
            if (columns == "1") != (rows == "1"):
                raise ShapeError("the factors of a product do not fit")
            self.unify(columns, rows)
        return _shape(self.size(shapes[0][0]), self.size(shapes[-1][1])) if shapes else None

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
            return (
                Term("norm", "", (inner, TWO))
                if inner.shape
                else Term("fn", "abs", (inner,), None, term.start, term.end)
            )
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
            return _transposed(gradient) if is_vector and self.layout == "rows" else gradient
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
        own = f"#{_signature(term)}"
        shape = (
            (self.size(own), "1" if term.op == "gradient" and term.name == "1" else self.size(own + "'"))
            if is_array
            else None
        )
        name = term.name if term.op == "opaque" else f"{term.op} {term.name}"
        return Term("opaque", name, tuple(args), shape, term.start, term.end)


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


_SIZE_LETTERS = ("n", "d", "D", "p", "k", "m", "N", "K", "M")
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
