"""Tokens -> syntax tree.

A `row` keeps its items flat, because only the context can tell a call from a product, or how far a sum reaches.

    row [item...]        list [row...]        given [row, row]        rel [row, row], named by the relation
    letter, number, word, sign, times, slash, infix, dots, text, unknown, postfix      named by their text
    sub, sup [base, script]    after [base], named ' ! or %    bracket [inside]    braces [inside]
    frac, binom [top, bottom]    sqrt [inside] or [inside, degree]    accent [inside]
    table [cell...], named by its number of columns        cases [cell...]        at, a bar that takes limits
"""

from collections.abc import Sequence

from verify.syntax.brackets import Slip, TextEdit, Unbalanced, pair, repairs
from verify.syntax.lexer import MAX_DEPTH, Token, Unreadable
from verify.syntax.tree import Tree
from verify.syntax.vocabulary import FUNCTIONS, MATRICES

_UNSEEN = frozenset({"gap", "align", "newline", "label", "reference"})
_DIVIDERS = frozenset({"bar", "separator", "relation", *_UNSEEN})
_INFIXES = {"over": "frac", "choose": "binom"}
_LOOSE_ENDS = frozenset({"separator", *_UNSEEN})
_PRIME_PARTS = ("'", "")
_LEAVES = frozenset({"letter", "number", "sign", "times", "slash", "dots"})
"""Tokens that are nodes as they stand, whatever is around them."""
_ATTACHED = frozenset({"script", "postfix", "group"})
_COMPOUND = frozenset({"bracket", "group", "environment", "accent", "command"})


def split(tokens: list[Token], kind: str, *texts: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == kind and (not texts or token.text in texts):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def unbrace(tokens: Sequence[Token]) -> list[Token]:
    """Drop the braces that print nothing and are no command's argument."""
    plain: list[Token] = []
    wanted = 0
    for token in tokens:
        if token.kind == "group" and not wanted and not _keeps_braces(token, plain):
            plain += unbrace(token.items)
            continue
        plain.append(token)
        if token.kind in ("script", "accent") or token.text in ("sqrt", "underbrace"):
            wanted = max(wanted, 1)
        elif token.kind == "command" and token.text in ("frac", "binom", "overset", "underset"):
            wanted = 2
        elif wanted:
            wanted = max(0, wanted - (len(token.text) if token.kind == "number" else 1))
    return plain


def _keeps_braces(group: Token, before: list[Token]) -> bool:
    if any(item.kind == "command" and item.text in _INFIXES for item in group.items):
        return True
    if before and ((before[-1].kind == "word" and before[-1].text in FUNCTIONS) or before[-1].kind == "unknown"):
        return True
    if (
        before
        and before[-1].text == "e"
        and before[-1].end == group.start
        and len(group.items) > 1
        and group.items[0].text == "-"
    ):
        return len(before) < 2 or before[-2].kind != "script"
    is_root_degree = bool(before) and before[-1].kind == "close" and any(token.text == "sqrt" for token in before[-5:])
    is_lost_limit = len(before) > 2 and before[-3].text in ("sum", "prod") and before[-2].text == "_"
    return is_root_degree or (is_lost_limit and all(item.kind in ("letter", "number") for item in group.items))


def _over(op: str, name: str, args: list[Tree]) -> Tree:
    """A node that reaches over its arguments, of which the empty ones have no place."""
    start = end = -1
    for arg in args:
        if arg.start >= 0:
            start, end = arg.start if start < 0 else start, arg.end
    return Tree(op, name, tuple(args), start, end)


def _lone(token: Token) -> Tree:
    """The row of one leaf, as most scripts and arguments are."""
    start, end = token.start, token.end
    return Tree("row", "", (Tree(token.kind, token.text, (), start, end),), start, end)


class Parser:
    def __init__(self) -> None:
        self.slips: list[Slip] = []
        self.depth = 0

    def inside(self, tokens: Sequence[Token]) -> Tree:
        """Parse tokens whose brackets are already paired."""
        if self.depth >= MAX_DEPTH:
            raise Unreadable(f"it nests more than {MAX_DEPTH} deep", tokens[0].start if tokens else 0)
        if len(tokens) == 1 and tokens[0].kind in _LEAVES:
            return _lone(tokens[0])
        self.depth += 1
        for token in tokens:
            if token.kind in _DIVIDERS or token.text in _INFIXES:
                tree = self.separated(tokens)
                break
        else:
            tree = self.row(tokens)
        self.depth -= 1
        return tree

    def separated(self, written: Sequence[Token]) -> Tree:
        tokens = [token for token in written if token.kind not in _UNSEEN]
        kinds = {token.kind for token in tokens}
        if "bar" in kinds:
            for at, token in enumerate(tokens):
                takes_limits = at + 1 < len(tokens) and tokens[at + 1].kind == "script"
                if token.kind == "bar" and not takes_limits:
                    return _over("given", token.text, [self.inside(tokens[:at]), self.inside(tokens[at + 1 :])])
        if "separator" in kinds:
            marks = {token.text for token in tokens if token.kind == "separator"}
            for mark in ";,:":
                if mark in marks:
                    return _over("list", mark, [self.inside(part) for part in split(tokens, "separator", mark)])
        if "relation" in kinds:
            names = [token.text for token in tokens if token.kind == "relation"]
            sides = [self.inside(part) for part in split(tokens, "relation")]
            links = [_over("rel", name, sides[at : at + 2]) for at, name in enumerate(names)]
            return links[0] if len(links) == 1 else _over("list", "and", links)
        if "command" in kinds:
            commands = {token.text for token in tokens if token.kind == "command"}
            for infix, op in _INFIXES.items():
                if infix in commands and len(parts := split(tokens, "command", infix)) == 2:
                    return _over("row", "", [_over(op, infix, [self.inside(part) for part in parts])])
        return self.row(tokens)

    def braced(self, group: Token) -> Tree:
        if len(group.items) == 1 and group.items[0].kind in _LEAVES:
            return self.inside(group.items)
        tokens = unbrace(group.items)
        try:
            return self.inside(pair(tokens))
        except Unbalanced as error:
            return self.inside(self.rebalanced(tokens, error.token))

    def rebalanced(self, tokens: list[Token], culprit: Token) -> list[Token]:
        for slip, fixed in repairs(tokens, culprit):
            try:
                paired = pair(fixed)
            except Unbalanced:
                continue
            self.slips.append(slip)
            return paired
        return [Token("unknown", "an unbalanced bracket", tokens[0].start, tokens[-1].end)]

    def row(self, tokens: Sequence[Token]) -> Tree:
        pending = [*tokens]
        pending.reverse()
        items = []
        while pending:
            item = self.atom(pending)
            if pending and pending[-1].kind in _ATTACHED:
                item = self.scripted(item, pending)
            items.append(item)
        return _over("row", "", items)

    def scripted(self, base: Tree, pending: list[Token]) -> Tree:
        scripts = 0
        while pending and pending[-1].kind in ("script", "postfix"):
            token = pending.pop()
            if (scripts := scripts + 1) > MAX_DEPTH:
                raise Unreadable(f"it nests more than {MAX_DEPTH} deep", token.start)
            if token.kind == "postfix":
                base = Tree("after", token.text, (base,), base.start, token.end)
                continue
            is_limit = token.text == "^" and base.op == "sub" and base.args[0].name == "int"
            script, end = self.argument(pending, token, one_digit=is_limit and _runs_into_integrand(pending))
            if _is_primes(script):
                for _ in range(sum(node.name == "'" for node in script.walk())):
                    base = Tree("after", "'", (base,), base.start, end)
            else:
                base = Tree("sup" if token.text == "^" else "sub", "", (base, script), base.start, end)
        if base.name == "e" and base.op == "letter" and pending and pending[-1].kind == "group":
            exponent = pending.pop()
            edit = TextEdit(exponent.start, exponent.start, "^")
            self.slips.append(Slip("The exponent lacks its ^.", "add ^", (edit,), base.start, exponent.end))
            base = Tree("sup", "", (base, self.braced(exponent)), base.start, exponent.end)
        if base.op == "sub" and base.args[0].name in ("sum", "prod") and pending and pending[-1].kind == "group":
            limit = pending.pop()
            edit = TextEdit(limit.start, limit.start, "^")
            self.slips.append(Slip("The upper limit lacks its ^.", "add ^", (edit,), limit.start, limit.end))
            base = Tree("sup", "", (base, self.braced(limit)), base.start, limit.end)
        return base

    def argument(self, pending: list[Token], command: Token, *, one_digit: bool = False) -> tuple[Tree, int]:
        """One TeX argument, and where it ends."""
        if not pending:
            return _over(
                "row", "", [Tree("unknown", "a missing argument", (), command.start, command.end)]
            ), command.end
        token = pending[-1]
        if token.kind == "group":
            return self.braced(pending.pop()), token.end
        # TeX takes one digit, but whoever types x^10 or √36 means them all.
        takes_all = (command.kind == "script" and not one_digit) or command.end - command.start == 1 < len(command.text)
        if token.kind == "number" and len(token.text) > 1 and token.text[0] != "." and not takes_all:
            rest = Token("number", token.text[1:], token.start + 1, token.end)
            pending[-1:] = [rest, Token("number", token.text[0], token.start, token.start + 1)]
        if self.depth >= MAX_DEPTH:
            raise Unreadable(f"it nests more than {MAX_DEPTH} deep", token.start)
        if token.kind in ("letter", "number"):
            row = _lone(pending.pop())
            return row, row.end
        self.depth += 1
        items = [self.atom(pending)]
        self.depth -= 1
        if token.kind == "sign" and command.text == "^" and pending and pending[-1].kind == "number":
            items.append(self.atom(pending))
        return _over("row", "", items), items[-1].end

    def atom(self, pending: list[Token]) -> Tree:
        token = pending.pop()
        if token.kind not in _COMPOUND:
            if token.text == "arg" and pending and pending[-1].text in ("max", "min"):
                return Tree("word", "arg" + pending[-1].text, (), token.start, pending.pop().end)
            return Tree("at" if token.kind == "bar" else token.kind, token.text, (), token.start, token.end)
        if token.kind == "bracket":
            return Tree("bracket", token.text, (self.inside(token.items),), token.start, token.end)
        if token.kind == "group":
            return Tree("braces", "", (self.braced(token),), token.start, token.end)
        if token.kind == "environment":
            return self.table(token)
        if token.kind == "accent":
            inner, end = self.argument(pending, token)
            return _accented(inner, token, end)
        return self.command(token, pending)

    def command(self, token: Token, pending: list[Token]) -> Tree:
        if token.text == "sqrt":
            return self.root(token, pending)
        if token.text in ("not", "over", "choose"):
            return Tree("unknown", "\\" + token.text, (), token.start, token.end)
        first, end = self.argument(pending, token)
        if token.text == "underbrace":
            while pending and pending[-1].kind == "script":
                slips = len(self.slips)
                _, end = self.argument(pending, pending.pop())
                del self.slips[slips:]
            return Tree("bracket", "invisible", (first,), token.start, end)
        second, end = self.argument(pending, token)
        if token.text == "frac" and _lacks_partial(first, second):
            edit = TextEdit(first.start, first.start, r"\partial ")
            self.slips.append(Slip("The numerator lacks its ∂.", r"add \partial", (edit,), token.start, end))
            first = first.with_args(Tree("word", "partial", (), first.start, first.start), *first.args)
        if token.text in ("frac", "binom"):
            return Tree(token.text, "", (first, second), token.start, end)
        base = second.args[0] if second.op == "row" and len(second.args) == 1 else second
        return Tree("sub" if token.text == "underset" else "sup", "", (base, first), token.start, end)

    def root(self, token: Token, pending: list[Token]) -> Tree:
        degree = []
        if len(pending) > 1 and pending[-1].kind == "bracket" and pending[-1].text == "[":
            degree.append(self.inside(pending.pop().items))
        if pending and pending[-1].kind == "bracket" and pending[-1].text == "(" and token.end - token.start > 1:
            start, end = pending[-1].start, pending[-1].end
            sized = bool(pending[-1].items) and pending[-1].items[0].start - start >= len(r"\left(")
            edits = TextEdit(start, start + (not sized), "{"), TextEdit(end - (not sized), end, "}")
            message = "The root covers only the opening bracket."
            self.slips.append(Slip(message, "use braces: \\sqrt{...}", edits, token.start, end))
        inner, end = self.argument(pending, token)
        return Tree("sqrt", "", (inner, *degree), token.start, end)

    def table(self, token: Token) -> Tree:
        rows = [split(row, "align") for row in split(unbrace(token.items), "newline") if row]
        if token.text.endswith("cases"):
            rows = [_value_and_condition(row) for row in rows]
        cells = [self.braced(Token("group", "", token.start, token.end, cell)) for row in rows for cell in row]
        if token.text.endswith("cases"):
            return Tree("cases", "", tuple(cells), token.start, token.end)
        if token.text not in MATRICES or len({len(row) for row in rows}) != 1:
            return Tree("unknown", f"the environment {token.text}", tuple(cells), token.start, token.end)
        table = Tree("table", str(len(rows[0])), tuple(cells), token.start, token.end)
        bracket = MATRICES[token.text]
        return Tree("bracket", bracket, (_over("row", "", [table]),), token.start, token.end) if bracket else table


def _is_primes(script: Tree) -> bool:
    if script.op != "row" or not script.args or script.args[0].name not in _PRIME_PARTS:
        return False
    return all(node.name in _PRIME_PARTS for node in script.walk())


def _runs_into_integrand(pending: list[Token]) -> bool:
    """The 12x of \\int_0^12x is the limit 1, and 2x."""
    digits, following = pending[-1:], pending[-2:-1]
    return bool(following) and digits[0].text[1:2] in "123456789" and digits[0].end == following[0].start


def _lacks_partial(top: Tree, bottom: Tree) -> bool:
    is_derivative = bottom.op == "row" and len(bottom.args) == 2 and bottom.args[0].name == "partial"
    return (
        is_derivative
        and top.op == "row"
        and bool(top.args)
        and not any(part.name in ("partial", "d", "nabla") for part in top.walk())
        and top.args[0].op != "number"
    )


def _value_and_condition(row: list[list[Token]]) -> list[list[Token]]:
    tokens = [token for cell in row for token in [*cell, Token("align", "&", -1, -1)]]
    first = next((at for at, token in enumerate(tokens) if token.kind != "align"), 0)
    cut = next((at for at, token in enumerate(tokens) if at > first and token.kind in ("align", "text", "gap")), 0)
    words = [token.text.strip() for token in tokens[cut:] if token.kind == "text"]
    condition = [token for token in tokens[cut:] if token.kind not in ("text", "align", "gap")]
    if any(word in ("or", "and") for word in words):
        condition.append(Token("unknown", "a condition in words", tokens[first].start, tokens[first].end))
    return [trimmed(tokens[:cut]), trimmed(condition)]


def trimmed(tokens: list[Token]) -> list[Token]:
    """Without the punctuation and spacing at either end."""
    start, end = 0, len(tokens)
    while start < end and tokens[start].kind in _LOOSE_ENDS:
        start += 1
    while start < end and tokens[end - 1].kind in _LOOSE_ENDS:
        end -= 1
    return tokens[start:end]


def _accented(inner: Tree, accent: Token, end: int) -> Tree:
    """The accent goes on the letter, so that \\hat{x_i} and \\hat{x}_i are one symbol."""
    letter = _marked(inner.args[0], accent, end) if inner.op == "row" and len(inner.args) == 1 else None
    return letter or Tree("accent", accent.text, (inner,), accent.start, end)


def _marked(item: Tree, accent: Token, end: int) -> Tree | None:
    if item.op in ("letter", "word"):
        return Tree("letter", item.name + accent.text, (), accent.start, end)
    on_script = item.op == "sub" or (item.op == "sup" and accent.text != "\u0304")
    base = _marked(item.args[0], accent, end) if on_script else None
    return base and Tree(item.op, "", (base, item.args[1]), accent.start, end)
