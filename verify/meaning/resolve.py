"""Syntax tree -> untyped term: settles precedence, calls and the reach of each operator.

Besides the operators of `verify.terms`, an untyped term may hold these, which `shapes` or a rule takes care of:

    bars [inside], an absolute value or a determinant        inner [left, right]
    mul named "·", perhaps a dot product        gradient [body], a ∇ that names no variable
    variance [body, condition...]        covariance [left, right, condition...]
    law [parameter...] and named [value, parameter...], a named distribution and its density
    optimum [body, variable], named max, min, argmax or argmin        constant        order [inside], big or small O
    set [item...]        interval [lower, upper]        either [term], with a sign of ±
"""

from dataclasses import dataclass, field
from fractions import Fraction

from verify.meaning import calls, derivatives, ellipses, operators, symbols
from verify.meaning.lexicon import Lexicon, Operands
from verify.meaning.trees import base_of, letters, only_item, parts, peel, placed, row_of, spelled
from verify.syntax.tree import Tree
from verify.terms import ONE, Term, add, div, fn, neg, node, power, sym

type Items = tuple[Tree, ...]
UNREAD = "?"
"""Starts the name of an opaque term that stands for text which we cannot read."""
DEEPEST = 60
"""The walks over a term are recursive, and must stay well inside Python's limit."""

_MISPLACED = frozenset({"unknown", "text", "script", "postfix", "relation", "separator", "connective"})
_EQUALS = {":=": "=", "≡": "="}


@dataclass(frozen=True)
class Reading:
    """One way to settle what the notation leaves open."""

    unusual: frozenset[str] = frozenset()
    """The choices that go the less common way."""


@dataclass(slots=True)
class Resolver:
    lexicon: Lexicon
    reading: Reading
    numbers: Operands
    choices: set[str] = field(default_factory=set)
    """The open choices that were met."""
    bound: list[str] = field(default_factory=list)
    _products: dict[tuple[int, int, int], tuple[Term, int]] = field(default_factory=dict)

    def unusual(self, choice: str) -> bool:
        self.choices.add(choice)
        return choice in self.reading.unusual

    def term(self, tree: Tree) -> Term:
        match tree.op:
            case "row":
                return self.expression(tree.args) if tree.args else self.unread(tree, "an empty group")
            case "rel":
                term = node("rel", *map(self.term, tree.args), name=_EQUALS.get(tree.name, tree.name))
            case "list" if tree.name == "and":
                term = node("and", *map(self.term, tree.args))
            case "list" if tree.name == ":":
                term = node("opaque", *map(self.term, tree.args), name=":")
            case "list":
                term = node("tuple", *self.arguments(tree))
            case _:
                term = node("opaque", *map(self.term, tree.args), name=tree.name)
        return placed(term, tree.start, tree.end)

    def arguments(self, tree: Tree) -> list[Term]:
        return ellipses.close_list([self.term(part) for part in parts(tree) if part.args])

    def unread(self, tree: Tree, cause: str) -> Term:
        symbols_inside = tuple(sym(name) for name in sorted(letters(tree)))
        return Term("opaque", f"{UNREAD}{cause}\n{spelled(tree)}", symbols_inside, None, tree.start, tree.end)

    def expression(self, items: Items) -> Term:
        # Half of all rows are one letter or numeral, which can be neither an operator nor a call.
        if len(items) == 1 and items[0].op in ("letter", "number"):
            return self.item(items, 0)
        for item in items:
            base = base_of(item) if item.args else item
            if base.op in _MISPLACED:
                return self.unread(row_of(items), f"“{base.name.strip()}”" if base.op != "unknown" else base.name)
        if items[-1].op in ("sign", "times", "slash", "infix") or items[0].op in ("times", "slash", "infix"):
            return self.unread(row_of(items), "an operator with nothing on one side")
        terms, at = [], 0
        while at < len(items):
            term, at = self.signed(items, at)
            terms.append(term)
        return placed(ellipses.close_sum(terms), items[0].start, items[-1].end) if len(terms) > 1 else terms[0]

    def signed(self, items: Items, at: int) -> tuple[Term, int]:
        """One term of a sum, with its sign."""
        if at < len(items) and items[at].op != "sign":
            return self.product(items, at)
        signs = []
        while at < len(items) - 1 and items[at].op == "sign":
            signs.append(items[at])
            at += 1
        term, at = self.product(items, at)
        if len(signs) > 4:
            return self.unread(signs[0], "a run of signs"), at
        for sign in reversed(signs):
            if sign.name != "+":
                term = placed(neg(term) if sign.name == "-" else node("either", term), sign.start, term.end)
        return term, at

    def product(self, items: Items, at: int) -> tuple[Term, int]:
        """Everything up to the next sign, or further where an operator reaches past it."""
        if at >= len(items):
            return self.unread(items[-1], "an operator with nothing after it"), at
        # A sum reads ahead to see whether the next term uses its index.
        key = id(items[0]), id(items[-1]), at
        found = self._products.get(key)
        if found is None:
            found = self._products[key] = self._product(items, at)
        return found

    def _product(self, items: Items, at: int) -> tuple[Term, int]:
        start = items[at].start
        factor, at = self.operand(items, at)
        factors, dotted = [factor], False
        while at < len(items) and items[at].op != "sign":
            item = items[at]
            if item.op == "times":
                dotted |= item.name == "·"
                factor, at = self.operand(items, at + 1)
                factors.append(factor)
            elif item.op == "slash":
                bottom, at = self.denominator(items, at + 1)
                factors = [placed(div(self.joined(factors, dotted), bottom), start, bottom.end)]
            elif item.op == "infix":
                right, at = self.run(items, at + 1)
                pair = self.joined(factors, dotted), right
                is_hadamard = item.name in "⊙∘"
                term = node("hadamard", *pair) if is_hadamard else node("opaque", *pair, name=item.name)
                factors = [placed(term, start, right.end)]
            elif base_of(item).op == "at":
                factors, at = [operators.evaluated(self, self.joined(factors, dotted), item)], at + 1
            elif (
                len(factors) == 1
                and factors[0].op == "num"
                and _is_proper_fraction(item)
                and self.unusual("a whole number before a fraction")
            ):
                factors, at = [placed(add(factors[0], self.item(items, at)), start, item.end)], at + 1
            elif at == len(items) - 1 and (_is_remark(item) or self.is_tag(items[at - 1], item)):
                at += 1
            elif item.op == items[at - 1].op == "number":
                factors, at = [self.unread(row_of(items[at - 1 : at + 1]), "two numbers side by side")], at + 1
            else:
                factor, at = self.operand(items, at)
                factors.append(factor)
        return self.joined(factors, dotted), at

    def is_tag(self, before: Tree, item: Tree) -> bool:
        """A trailing (3) that stands apart may number the equation."""
        is_number = item.op == "bracket" and item.name == "(" and spelled(item.args[0]).replace(".", "").isdigit()
        return is_number and before.end < item.start and self.unusual("a number in brackets at the end")

    def joined(self, factors: list[Term], dotted: bool = False) -> Term:
        if len(factors) == 1:
            return factors[0]
        closed = ellipses.close_product(factors)
        op, name, args = (
            (closed[0].op, closed[0].name, closed[0].args) if len(closed) == 1 else ("mul", "", tuple(closed))
        )
        return Term(op, "·" if dotted and op == "mul" else name, args, None, factors[0].start, factors[-1].end)

    def operand(self, items: Items, at: int) -> tuple[Term, int]:
        if at >= len(items):
            return self.unread(items[-1], "an operator with nothing after it"), at
        item = items[at]
        if item.op == "sign":
            term, after = self.operand(items, at + 1)
            return (placed(neg(term), item.start, term.end) if item.name == "-" else term), after
        return operators.operator(self, items, at) or calls.call(self, items, at) or (self.item(items, at), at + 1)

    def run(self, items: Items, at: int, *, past_brackets: bool = True) -> tuple[Term, int]:
        """Factors that stand side by side, up to the next named function or operator."""
        factor, at = self.operand(items, at)
        factors = [factor]
        while at < len(items) and self.continues_run(items, at, past_brackets):
            factor, at = self.operand(items, at)
            factors.append(factor)
        return self.joined(factors), at

    def continues_run(self, items: Items, at: int, past_brackets: bool) -> bool:
        base = base_of(items[at])
        if base.op == "word":
            return not calls.is_function(base.name) and base.name not in operators.OPERATORS
        if base.op == "bracket":
            return past_brackets
        return base.op in ("letter", "number", "sqrt", "frac", "binom") and not derivatives.is_derivative(items[at])

    def denominator(self, items: Items, at: int) -> tuple[Term, int]:
        first, after = self.operand(items, at)
        if after < len(items) and self.continues_run(items, after, True) and not self.unusual("the reach of /"):
            return self.run(items, at)
        return first, after

    def item(self, items: Items, at: int) -> Term:
        item = items[at]
        if item.op == "number":
            return self.plain(item)
        if item.op == "letter" and item.name not in symbols.RESERVED:
            return Term("sym", item.name, (), None, item.start, item.end)
        base, scripts = peel(item)
        if base.op in ("letter", "word"):
            after_number = at > 0 and items[at - 1].op == "number"
            term, scripts = symbols.symbol(self, base, scripts, after_number=after_number)
        elif base.op == "bracket":
            term, scripts = self.bracket(base, scripts)
        elif base.op == "number" and base.name in "01" and scripts and scripts[0].op == "sub":
            term, scripts = symbols.filled(self, base.name, scripts)
        else:
            term = self.plain(base)
        if not scripts:
            return placed(term, base.start, item.end)
        return symbols.scripted(self, placed(term, base.start, max(term.end, base.end)), scripts)

    def plain(self, base: Tree) -> Term:
        match base.op:
            case "number":
                digits = base.name if base.name.isascii() and "e" not in base.name else str(Fraction(base.name))
                return Term("num", digits, (), None, base.start, base.end)
            case "braces":
                return self.term(base.args[0])
            case "frac":
                return div(*map(self.term, base.args))
            case "binom":
                top, below = self.term(base.args[0]), self.arguments(base.args[1])
                return fn("binom", top, *below) if len(below) == 1 else node("opaque", top, *below, name="choose")
            case "sqrt" if len(base.args) == 2:
                return power(self.term(base.args[0]), div(ONE, self.term(base.args[1])))
            case "sqrt":
                return fn("sqrt", self.term(base.args[0]))
            case "accent":
                return node("opaque", self.term(base.args[0]), name=base.name)
            case "table":
                return self.table(base)
            case "cases":
                return self.cases(base)
            case "dots":
                return ellipses.DOTS
        return self.unread(base, f"“{base.name}” in this place")

    def table(self, table: Tree) -> Term:
        if any(item.op == "dots" for cell in table.args for item in cell.args) or not all(c.args for c in table.args):
            return self.unread(table, "a matrix with an ellipsis")
        return node("matrix", *map(self.term, table.args), name=table.name)

    def cases(self, table: Tree) -> Term:
        args: list[Term] = []
        for value, condition in zip(table.args[::2], table.args[1::2], strict=True):
            args += [self.term(value), self.term(condition)] if condition.args else [self.term(value)]
        if not args or len(args) < len(table.args) - 1 or any(test.op not in ("rel", "and") for test in args[1::2]):
            return self.unread(table, "cases that are told apart in words")
        return node("cases", *args)

    def bracket(self, bracket: Tree, scripts: list[Tree]) -> tuple[Term, list[Tree]]:
        inside, kind = bracket.args[0], bracket.name
        below = [script for script in scripts if script.op == "sub"]
        others = [script for script in scripts if script.op != "sub"]
        if kind == "‖":
            return calls.norm(self, inside, below[0].args[1] if below else None), others
        if kind == "⟨" and len(parts(inside)) == 1:
            return calls.expectation(self, "expect", inside, below[0].args[1] if below else None), others
        if kind == "[" and below and any(script.op == "sup" for script in scripts) and operators.is_primitive(scripts):
            return operators.evaluated(self, self.term(inside), scripts[-1]), []
        if kind in "[(" and len(scripts) == 1 and below and below[0].args[1].op == "rel":
            return operators.evaluated(self, self.term(inside), below[0]), []
        if inside.op == "list" and inside.name == ",":
            items = self.arguments(inside)
            op = {"⟨": "inner", "{": "set", "interval": "interval"}.get(kind, "tuple")
            return node(
                op if len(items) == 2 or op != "inner" else "tuple", *items, name=kind * (op == "tuple")
            ), scripts
        term = self.term(inside)
        table = only_item(inside)
        if kind == "(" and table and table.op == "table" and self.is_binomial(term):
            return fn("binom", *term.args), scripts
        if kind in "|⌊⌈":
            return (node("bars", term) if kind == "|" else fn("floor" if kind == "⌊" else "ceil", term)), scripts
        return (node("indicator", term) if kind == "[" and term.op == "rel" else term), scripts

    def is_binomial(self, column: Term) -> bool:
        """Editors that have no \\binom draw a column of two counts."""
        is_pair = column.op == "matrix" and column.name == "1" and len(column.args) == 2
        counts = is_pair and bool(column.args[0].free) and all(map(self.lexicon.is_index, column.free))
        return counts and all(not part.args for part in column.walk() if part.op == "sym")


def _is_proper_fraction(item: Tree) -> bool:
    return item.op == "frac" and all(spelled(part).isdigit() for part in item.args)


def _is_remark(item: Tree) -> bool:
    """A trailing (k = 1, ..., n)."""
    return (
        item.op == "bracket"
        and item.name == "("
        and any(part.op == "rel" or part.name == "and" for part in parts(item.args[0]))
    )


def resolve(
    tree: Tree, lexicon: Lexicon, reading: Reading, numbers: Operands | None = None
) -> tuple[Term, frozenset[str]]:
    """The term, and the open choices that went into it."""
    resolver = Resolver(lexicon, reading, numbers or Operands(tree))
    term = resolver.term(tree)
    # A long run such as a/b/c/... nests with no bracket to show it.
    if term.depth > DEEPEST:
        term = resolver.unread(tree, f"operations that nest more than {DEEPEST} deep")
    return term, frozenset(resolver.choices)


def unread_cause(term: Term) -> tuple[str, Term] | None:
    """Why a part of the term could not be read, and that part."""
    for part in term.walk():
        if part.op == "opaque" and part.name.startswith(UNREAD):
            return part.name[1:].partition("\n")[0], part
    return None
