"""Tells the scripts that belong to a name from indices, powers and transposes."""

import re
from typing import TYPE_CHECKING

from verify.meaning.lexicon import RATES, is_upper_index
from verify.meaning.trees import base_of, letters, only_item, only_letter, parts, peel, placed, row_of, spelled
from verify.syntax.letters import is_bold, is_capital
from verify.syntax.tree import Tree
from verify.terms import INFINITY, PI, ZERO, E, Term, div, fn, mul, node, num, power, sym

if TYPE_CHECKING:
    from verify.meaning.resolve import Resolver

_CONSTANT_WORDS = frozenset({"const", "constant", "Const", "cst", "constants"})
_FILLED = {"𝟏": "1", "𝟙": "1", "𝟎": "0"}
_CONSTANTS = ("∞", "e", "π")
RESERVED = frozenset({*_FILLED, *_CONSTANT_WORDS, *_CONSTANTS})
"""Any other name with no scripts is simply a symbol."""


def symbol(r: Resolver, base: Tree, scripts: list[Tree], *, after_number: bool = False) -> tuple[Term, list[Tree]]:
    """The symbol, and the scripts that are left to act on it."""
    if base.name in _FILLED:
        return filled(r, _FILLED[base.name], scripts)
    if base.name in _CONSTANT_WORDS:
        return node("constant"), [script for script in scripts if script.op != "sub"]
    if base.name in _CONSTANTS and (constant := _constant(r, base.name, scripts, after_number)):
        return constant, scripts
    if base.name in ("I", "𝐈") and len(scripts) <= 2 and scripts and (size := _size(scripts[0])):
        return Term("identity", size, (), None, base.start, scripts[0].end), scripts[1:]
    if base.name == "C" and (binomial := _binomial(r, scripts[:2])):
        return placed(binomial, base.start, scripts[1].end), scripts[2:]
    name, end = base.name, base.end
    upper: list[Term] = []
    lower: list[Term] = []
    rest: list[Tree] = []
    for script in scripts:
        if script.op == "sub":
            label, indices = _subscript(r, base.name, script.args[1])
            name, lower = name + label, lower + indices
        elif script.op == "after" and script.name == "'" and not rest and not r.lexicon.prime_transposes:
            name += "'"
        elif script.op == "sup" and (found := _upper_index(r, base.name, script.args[1])):
            upper += found
            if len(script.args[1].args) > 1 and is_upper_index(script.args[1]):
                rest.append(Tree("after", "⊤", (), script.start, script.end))
        elif script.op == "sup" and re.fullmatch(r"\*\d", spelled(script.args[1])):
            name += "^*"
            rest.append(Tree("sup", script.name, (base, row_of(script.args[1].args[1:])), script.start, script.end))
        elif script.op == "sup" and (_is_label(script.args[1]) or _labels_array(base.name, spelled(script.args[1]))):
            name += "^" + spelled(script.args[1])
        else:
            rest.append(script)
            continue
        end = script.end if not rest else end
    return Term("sym", name, (*upper, *lower), None, base.start, end), rest


def filled(r: Resolver, digit: str, scripts: list[Tree]) -> tuple[Term, list[Tree]]:
    """A vector of ones or zeros."""
    size = _size(scripts[0]) if scripts else ""
    ones = Term("ones", size)
    if scripts and scripts[0].op == "sub" and not size:
        return (ZERO if digit == "0" else r.unread(scripts[0], "an array of ones of this size")), scripts[1:]
    return (ones if digit == "1" else mul(ZERO, ones)), scripts[bool(size) :]


def _binomial(r: Resolver, scripts: list[Tree]) -> Term | None:
    """C_n^k, as against the square of a C_k."""
    found = {script.op: script.args[1] for script in scripts if script.op != "after"}
    if len(found) < 2 or not all(re.fullmatch(r"[\d+\-ijkrxmnMN]+", spelled(each)) for each in found.values()):
        return None
    total, chosen = spelled(found["sub"]), spelled(found["sup"])
    is_count = int(total) >= max(int(chosen), 2) if (total + chosen).isdigit() else not set(total).isdisjoint("mnMN")
    if not is_count or chosen.startswith("-") or r.unusual("C with two scripts"):
        return None
    return fn("binom", r.term(found["sub"]), r.term(found["sup"]))


def _size(script: Tree) -> str:
    item = only_item(script.args[1]) if script.op == "sub" else None
    is_size = item is not None and item.op in ("letter", "number") and item.name not in ("i", "j")
    return item.name if item and is_size else ""


def _constant(r: Resolver, name: str, scripts: list[Tree], after_number: bool) -> Term | None:
    if name == "∞":
        return INFINITY
    if any(script.op == "sub" or _is_transpose(r, script, name) for script in scripts):
        return None
    is_variable = name in r.lexicon.assigned or name in r.lexicon.subscripts or name in r.lexicon.called
    if name == "π":
        return PI if after_number or not is_variable else None
    if scripts and scripts[0].op == "sup":
        exponent = only_item(scripts[0].args[1])
        is_square = exponent is not None and exponent.op == "number"
        return None if is_variable and (is_square or is_upper_index(scripts[0].args[1])) else E
    return None if is_variable else E


def _subscript(r: Resolver, name: str, below: Tree) -> tuple[str, list[Term]]:
    """What the subscript adds to the name, and its indices."""
    used = letters(below)
    if below.op == "list" and below.name == ":" and all(part.args for part in below.args):
        return "", [r.term(below)]
    is_word = len(below.args) > 2 and all(item.op == "letter" for item in below.args) and bool(used & set("aeou"))
    varies = not used.isdisjoint(r.bound) or (
        (not name or name in r.lexicon.families) and (not used or any(map(r.lexicon.is_index, used)))
    )
    if is_word or not varies:
        return "_" + spelled(below), []
    # X_{(1)} is the least of a sample, and not its first.
    only = only_item(below)
    label, indices = "_(·)" * bool(name and only and only.op == "bracket" and only.name == "("), []
    for part in parts(below):
        if part.op != "row" or not part.args:
            return "_" + spelled(below), [sym(letter) for letter in sorted(used) if r.lexicon.is_index(letter)]
        if len(part.args) > 1 and any(item.op == "sign" for item in part.args[1:]):
            indices.append(r.term(part))
            continue
        for item in part.args:
            base = base_of(item)
            is_variable = r.lexicon.is_index(base.name) or base.name in r.bound or len(part.args) > 1
            if item.op == "number" and len(item.name) == 2 and name in r.lexicon.two_indexed and part is below:
                indices += [num(int(digit)) for digit in item.name]
            elif base.op in ("number", "bracket", "frac") or (base.op == "letter" and is_variable):
                indices.append(r.expression((item,)))
            else:
                label += (
                    "_"
                    + (base.name or spelled(base))
                    + "".join("^" + spelled(each.args[-1]) for each in peel(item)[1] if each.op != "sub")
                )
                indices += [r.term(script.args[1]) for script in peel(item)[1] if script.op == "sub"]
    return label, indices


def _upper_index(r: Resolver, name: str, above: Tree) -> list[Term]:
    if is_upper_index(above) and not above.holds("word"):
        return r.arguments(above.args[0].args[0])
    first = above.args[0].name if above.op == "row" and above.args else ""
    is_step = is_bold(name) and not is_capital(name) and r.lexicon.is_index(first)
    is_member = len(above.args) == 1 and (first in r.lexicon.indices - r.lexicon.sizes or first in ("0", "1"))
    return [r.term(above)] if is_step or (name in r.lexicon.upper_indexed and is_member) else []


def _labels_array(name: str, above: str) -> bool:
    """The 12 of a block Σ^{12}, or a Greek letter over a bold one."""
    is_greek = len(above) == 1 and above.isalpha() and not above.isascii()
    return (is_capital(name) and above in ("11", "12", "21", "22")) or (is_bold(name) and is_greek)


def _is_label(above: Tree) -> bool:
    if above.op != "row":
        return True
    kinds = {item.op for item in above.args}
    is_word = len(above.args) == 1 and kinds <= {"word", "bracket"} and above.holds("word")
    return kinds <= {"times", "sign", "postfix", "infix", "text"} or is_word or spelled(above) in ("new", "old", "o")


def _is_transpose(r: Resolver, script: Tree, name: str = "") -> bool:
    if script.op == "after":
        return script.name == "⊤" or (script.name == "'" and r.lexicon.prime_transposes)
    letter = only_letter(script.args[1]) if script.op == "sup" else ""
    # T is also the length of a sequence, and then γ^T is a power.
    may_count = letter == "T" and "T" in r.lexicon.sizes and len(name) == 1 and name in RATES
    is_count = may_count and not r.numbers.has_transpose
    return letter == "⊤" or (letter == "T" and not is_count)


def scripted(r: Resolver, term: Term, scripts: list[Tree]) -> Term:
    """Apply powers, transposes, factorials and entry subscripts."""
    # (u)^2_+ is the square of the positive part.
    is_swapped = len(scripts) == 2 and scripts[1].op == "sub" and spelled(scripts[1].args[1]) == "+"
    for script in scripts[::-1] if is_swapped else scripts:
        term = placed(_apply(r, term, script), term.start, max(script.end, term.end))
    return term


def _apply(r: Resolver, term: Term, script: Tree) -> Term:
    if _is_transpose(r, script, term.name) and term.op != "num":
        return node("transpose", Term("tuple", "[", term.args) if term.op == "tuple" and term.name == "(" else term)
    if script.op == "after":
        if script.name == "!":
            is_double = term.op == "fn" and term.name == "factorial" and term.end == script.end - 1
            return node("opaque", term.args[0], name="!!") if is_double else fn("factorial", term)
        if script.name == "%":
            return div(term, num(100))
        return node("opaque", term, name=script.name)
    content = script.args[1]
    if script.op == "sub" and spelled(content) == "+":
        return fn("max", term, ZERO)
    if script.op == "sub":
        label, indices = _subscript(r, "", content)
        return node("opaque", term, *indices, name=label) if label else node("entry", term, *indices)
    if (text := spelled(content)) in ("-T", "-⊤"):
        return node("transpose", power(term, num(-1)))
    if _is_label(content):
        return node("opaque", term, name="^" + text)
    exponent = r.term(content)
    return fn("exp", exponent) if term == E else power(term, exponent)
