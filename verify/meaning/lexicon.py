"""How a note uses its letters: as indices, sizes, functions or numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from verify.meaning.trees import base_of, is_bracket, letters, only_item, only_letter, parts, peel, script, spelled
from verify.syntax.letters import is_bold, is_capital, may_be_a_variate, unbold
from verify.syntax.tree import Tree

USUAL_INDICES = frozenset("ijk")
POSSIBLE_INDICES = frozenset("ijklmnt")
RATES = frozenset("γβλρ")
_PLAIN = frozenset({"sign", "number", "frac", "bracket"})
"""These show nothing about a letter's use."""
_MOMENTS = frozenset({"Var", "Cov", "var", "cov", "𝔼"})
_SUMMARIES = frozenset("EDVHIρ")
"""A mean, a variance, an entropy, an information and a correlation."""
_ENTROPIES = frozenset("HhI")
_LAST_BUT_SOME = re.compile(r"[A-Z]-\d")
_SHIFTED = re.compile(r"[a-z][-+]\d")


def use_of(item: Tree) -> str:
    """σ and σ_1 are often unrelated, so their uses are counted apart."""
    return base_of(item).name + "_" * (script(item, "sub") is not None)


@dataclass
class Lexicon:
    indices: set[str] = field(default_factory=lambda: set(USUAL_INDICES))
    sizes: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    """Followed somewhere by brackets that can only hold arguments."""
    operands: set[str] = field(default_factory=set)
    """Used somewhere in arithmetic with no brackets after it."""
    subscripts: dict[str, set[str]] = field(default_factory=dict)
    """The letters below each letter."""
    arities: Counter[tuple[str, int]] = field(default_factory=Counter)
    numbered: set[str] = field(default_factory=set)
    """Names such as σ_1."""
    bracketless: set[str] = field(default_factory=set)
    """E or D, in a note that writes EX = μ."""
    prefixes: Counter[tuple[str, bool]] = field(default_factory=Counter)
    """How often a bare E or D stands before a random variable (true), or before a bracket."""
    mentions: Counter[str] = field(default_factory=Counter)
    subscript_counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    families: set[str] = field(default_factory=set)
    """Letters whose subscripts pick one of many, rather than make a new name."""
    two_indexed: set[str] = field(default_factory=set)
    upper_indexed: set[str] = field(default_factory=set)
    inverted: set[str] = field(default_factory=set)
    """Capitals with the power -1."""
    assigned: set[str] = field(default_factory=set)
    differentiated: set[str] = field(default_factory=set)
    conditioned: set[str] = field(default_factory=set)
    """Followed somewhere by brackets that hold a bar or an event, as a probability is."""
    computed: set[str] = field(default_factory=set)
    """Differentiated with a prime or a ∇, as an ordinary function is."""
    many_valued: set[str] = field(default_factory=set)
    """Said, inside brackets, to equal something other than 0 or 1; in lower case."""
    functions: set[str] = field(default_factory=set)
    """Given a formula, as in V(s) = ..., or called a function."""
    speaks_of_entropy: bool = False
    speaks_of_frobenius: bool = False
    prime_transposes: bool = False
    speaks_of_chance: bool = False
    terse_normals: int = 0
    """How often a normal density is written with a single parameter."""
    speaks_of_samples: bool = False
    sums_silently: bool = False
    """A repeated index is summed over."""
    layout: str = ""
    """Of derivatives, where the note names one that is not our default."""
    names_numerator_layout: bool = False
    names_natural_log: bool = False
    log_base: int | None = None
    sections_with_base: set[int] = field(default_factory=set)
    """Those that state the base outright."""

    def is_index(self, letter: str) -> bool:
        return letter in self.indices or letter in self.sizes or letter in POSSIBLE_INDICES

    def is_subscript(self, letter: str) -> bool:
        return any(letter in below for below in self.subscripts.values())

    def is_summary(self, name: str) -> bool:
        """Whether the letter, applied to a random variable, gives a number that describes its law."""
        return (name in _ENTROPIES and self.speaks_of_entropy) or (name in _SUMMARIES and name not in self.functions)

    @property
    def plain_e_is_expectation(self) -> bool:
        return self.speaks_of_chance and "E" not in self.differentiated


def survey(trees: Iterable[Tree], left_sides: Iterable[Tree] = (), *, hints_at_chance: bool = False) -> Lexicon:
    lexicon = Lexicon()
    mentioned = []
    for tree in trees:
        for node in tree.walk():
            if node.op == "letter":
                mentioned.append(node.name)
            elif node.op == "row":
                # A letter alone in its row shows nothing about its use.
                items = node.args
                if len(items) != 1 or items[0].args or items[0].name in _MOMENTS:
                    _survey_row(lexicon, items)
            elif node.op == "rel" and node.name == "=" and spelled(node.args[1]) not in ("0", "1"):
                lexicon.many_valued.add(only_letter(node.args[0]).lower())
            elif node.op == "list" and any(_is_dots(part) for part in node.args):
                lexicon.families.update(base_of(item).name for part in node.args if (item := only_item(part)))
    lexicon.mentions.update(map(unbold, mentioned))
    for tree in left_sides:
        lexicon.assigned.add(only_letter(tree))
        if tree.op == "row" and len(tree.args) == 2 and _is_plain_argument(tree.args[1]):
            lexicon.functions.add(base_of(tree.args[0]).name)
        if (
            tree.op == "row"
            and len(tree.args) == 2
            and tree.args[0].name in ("E", "D")
            and _is_plain_capital(tree.args[1])
        ):
            lexicon.bracketless.add(tree.args[0].name)
    lexicon.bracketless = set("ED") - lexicon.assigned - lexicon.differentiated if "E" in lexicon.bracketless else set()
    for name in "ED" if hints_at_chance or lexicon.speaks_of_chance else "":
        # The D of DX + DY is no matrix, unless the note somewhere treats it as one.
        bare, bracketed = lexicon.prefixes[name, True], lexicon.prefixes[name, False]
        if bare and 1 < bare + bracketed == lexicon.mentions[name]:
            lexicon.bracketless.add(name)
    lexicon.speaks_of_chance |= bool(lexicon.bracketless)
    lexicon.operands -= lexicon.bracketless
    varying = lexicon.indices | (POSSIBLE_INDICES - lexicon.sizes - {"n", "m"})
    lexicon.families.update(name for name, below in lexicon.subscripts.items() if below & varying)
    lexicon.families.update(lexicon.upper_indexed)
    lexicon.families.update(unbold(name) for name in lexicon.operands | lexicon.assigned if name and is_bold(name))
    return lexicon


class Operands:
    """The letters that one statement uses as numbers. They are sought only when asked for, which is seldom."""

    def __init__(self, *trees: Tree) -> None:
        self._trees = trees

    @cached_property
    def uses(self) -> set[str]:
        rows = [node.args for tree in self._trees for node in tree.walk() if node.op == "row"]
        return {use_of(item) for row in rows for at, item in enumerate(row) if _is_operand(row, at)}

    @cached_property
    def has_transpose(self) -> bool:
        """A T stands over something that cannot be a rate, so it is no exponent elsewhere in the statement."""
        above = [node for tree in self._trees for node in tree.walk() if node.op == "sup"]
        bases = [base_of(node) for node in above if only_letter(node.args[1]) == "T"]
        return any(base.op == "letter" and base.name not in RATES for base in bases)

    def __contains__(self, use: str) -> bool:
        return use in self.uses


def _is_plain_capital(item: Tree) -> bool:
    base = base_of(item)
    return base.op == "letter" and base.name[0] in "STUVWXYZ"


def _is_plain_argument(item: Tree) -> bool:
    letter = only_letter(item.args[0]) if item.op == "bracket" and item.name == "(" else ""
    return letter.isascii() and letter.islower()


def _is_dots(tree: Tree) -> bool:
    return tree.op == "row" and any(item.op == "dots" for item in tree.args)


def _is_operand(items: tuple[Tree, ...], at: int) -> bool:
    if len(items) == 1:
        return items[0].op == "sup" and base_of(items[0]).op == "letter"
    if base_of(items[at]).op not in ("letter", "word") or (at + 1 < len(items) and is_bracket(items[at + 1], "([")):
        return False
    return not at or base_of(items[at - 1]).name not in ("partial", "nabla", "d")


def _survey_row(lexicon: Lexicon, items: tuple[Tree, ...]) -> None:
    if len(items) == 3 and items[2].name == "π" and items[1].name == "-" and items[0].name == "1":
        lexicon.assigned.add("π")
    has_dots = len(items) > 1 and "dots" in [item.op for item in items]
    for at, item in enumerate(items):
        if item.op in _PLAIN:
            continue
        base, scripts = peel(item)
        following = items[at + 1] if at + 1 < len(items) else None
        if following and item.name in ("E", "D"):
            is_bare = base_of(following).op == "letter" and may_be_a_variate(base_of(following).name)
            lexicon.prefixes[item.name, is_bare] += is_bare or is_bracket(following, "([")
        if base.op == "word" and base.name in ("sum", "prod"):
            _survey_limits(lexicon, item)
        elif base.name in ("partial", "nabla") and following:
            _survey_derivative(lexicon, following, base.name)
        elif base.name in _MOMENTS:
            lexicon.speaks_of_chance = True
        elif base.op in ("letter", "word"):
            if following and is_bracket(following, "(["):
                _survey_call(lexicon, item, following)
            elif (use := use_of(item) if scripts else base.name) not in lexicon.operands and _is_operand(items, at):
                lexicon.operands.add(use)
            if scripts:
                _survey_scripts(lexicon, base.name, scripts, has_dots)
        if following and item.op == "after" and item.name == "'":
            lexicon.prime_transposes |= _is_transposed(base, items[at + 1 :])


def _survey_limits(lexicon: Lexicon, item: Tree) -> None:
    below, above = script(item, "sub"), script(item, "sup")
    for part in parts(below) if below else ():
        letter = only_letter(part.args[0] if part.op == "rel" else part)
        if letter and (letter in POSSIBLE_INDICES or (part.op == "rel" and part.name == "=" and letter not in "xyz")):
            lexicon.indices.add(letter)
        if part.op == "rel" and part.name == "!=" and letter in lexicon.indices:
            lexicon.indices.update(filter(str.islower, [only_letter(part.args[1])]))
    if above and (letter := only_letter(above)) and letter != "∞":
        lexicon.sizes.add(letter)
    elif above and _LAST_BUT_SOME.fullmatch(text := spelled(above)):
        lexicon.sizes.add(text[0])


def _survey_derivative(lexicon: Lexicon, following: Tree, operator: str) -> None:
    base = base_of(following)
    lexicon.differentiated.add(base.name)
    above = script(following, "sup")
    if operator == "partial" and above and only_letter(above) in POSSIBLE_INDICES - {"n"}:
        lexicon.upper_indexed.add(base.name)


def _survey_call(lexicon: Lexicon, item: Tree, following: Tree) -> None:
    bracket = base_of(following)
    inside = bracket.args[0]
    name, count = base_of(item).name, len(parts(inside))
    if name == "E":
        lone = only_item(inside)
        is_parameter = inside.op == "list" or (lone is not None and not any(map(is_capital, letters(lone))))
        lexicon.speaks_of_chance |= bracket.name == "[" or not is_parameter
    lexicon.arities[name, count] += 1
    lexicon.terse_normals += name == "𝒩" and inside.name == ";" and count == 2
    if inside.op in ("given", "rel"):
        lexicon.conditioned.add(name)
    if item.op == "after":
        lexicon.computed.add(name)
    if bracket.name == "(" and "sup" not in (item.op, following.op) and holds_arguments(inside):
        lexicon.called.add(use_of(item))


def holds_arguments(inside: Tree) -> bool:
    """Nobody brackets a lone symbol or a list in order to multiply by it."""
    if inside.op in ("list", "given"):
        return True
    item = only_item(inside)
    if item is None or base_of(item).op not in ("letter", "number"):
        return False
    return all(node.op == "sub" or (node.op == "sup" and is_upper_index(node.args[1])) for node in peel(item)[1])


def is_upper_index(above: Tree) -> bool:
    """The (i) of x^{(i)}, or the [l+1] of W^{[l+1]}."""
    item = above.args[0] if above.op == "row" and above.args else None
    if item is None or item.op != "bracket" or item.name not in ("(", "["):
        return False
    if any(other.name not in ("T", "⊤") for other in above.args[1:]):
        return False
    return all(_is_shifted_letter(part) for part in parts(item.args[0]))


def _is_shifted_letter(tree: Tree) -> bool:
    kinds = [base_of(item).op for item in tree.args] if tree.op == "row" else []
    return kinds in (["number"], ["word"], ["letter", "sign", "number"]) or set(kinds) == {"letter"}


def _survey_scripts(lexicon: Lexicon, name: str, scripts: list[Tree], has_dots: bool) -> None:
    for node in scripts:
        if node.op == "sub":
            below = node.args[1]
            used, text = letters(below), spelled(below)
            lexicon.subscripts.setdefault(name, set()).update(used)
            for letter in used:
                lexicon.subscript_counts[name, letter] += 1
            if text.isdigit():
                lexicon.numbered.add(f"{name}_{text}")
            if below.op == "list" or (len(below.args) == 2 and used & POSSIBLE_INDICES):
                lexicon.two_indexed.add(name)
            if has_dots or _SHIFTED.fullmatch(text):
                lexicon.families.add(name)
        elif node.op == "sup" and is_capital(name) and spelled(node.args[1]) == "-1":
            lexicon.inverted.add(name)
        elif node.op == "sup" and name != "e" and (is_upper_index(node.args[1]) or _is_no_power(name, node, scripts)):
            lexicon.upper_indexed.add(name)


def _is_no_power(name: str, above: Tree, scripts: list[Tree]) -> bool:
    """A vector has no powers, and nobody writes x^0_1 for a power of x_1."""
    item = only_item(above.args[1])
    if item is None:
        return False
    is_vector = is_bold(name) and not is_capital(name) and item.name in POSSIBLE_INDICES
    return is_vector or (item.name in ("0", "1") and above is not scripts[-1] and scripts[-1].op == "sub")


def _is_transposed(base: Tree, rest: tuple[Tree, ...]) -> bool:
    """X'X, x'Ax or (y - Xb)'(y - Xb): a prime that can be neither a derivative nor part of a name."""
    later = [base_of(item) for item in rest[:3]]
    if base.op == "bracket":
        return later[0] == base or (later[0].op == "letter" and is_capital(later[0].name))
    if later[0].op != "letter":
        return False
    return base in later and any(is_capital(item.name) or is_bold(item.name) for item in (base, later[0]))
