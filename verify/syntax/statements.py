"""Cuts a formula into statements: chains of sides joined by relations, across rows and without margin notes."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.syntax.brackets import Slip, TextEdit, Unbalanced, pair, repairs
from verify.syntax.lexer import Token, tokenize
from verify.syntax.parser import Parser, split, trimmed, unbrace
from verify.syntax.tree import Tree
from verify.syntax.vocabulary import MATRICES

_OPERATORS = frozenset({"sign", "times", "slash", "infix"})
_SPACING = frozenset({"align", "gap", "label", "blank"})
_BREAKS = frozenset({"gap", "text", "connective", "reference"})
_CUTS = frozenset({*_BREAKS, "align", "separator"})
_STRUCTURE = frozenset({*_CUTS, *_SPACING, "relation", "newline"})
_REGROUPED = frozenset({"environment", "command", "relation"})
_BRACE = re.compile(r"\\[\\{}]|\{|\}")


class Parse(NamedTuple):
    tree: Tree
    slips: tuple[Slip, ...] = ()


class Side(NamedTuple):
    parses: tuple[Parse, ...]
    """More than one when a bracket can be repaired in several ways; none when the side is missing."""
    start: int
    end: int


class Relation(NamedTuple):
    name: str
    start: int
    end: int
    cites: tuple[str, ...] = ()
    """The labels of equations written over the sign."""
    remark: str = ""
    """Anything else written over it."""
    opens_row: bool = False


@dataclass
class Statement:
    sides: list[Side]
    relations: list[Relation]
    lead: str = ""
    """Words just before it inside the formula; "so" for an implication and "if" for a labelled hypothesis."""
    aside: bool = False
    """It follows another statement on its row."""
    labels: list[str] = field(default_factory=list)
    remarks: str = ""
    """Words in its margins."""


def read_statements(text: str) -> list[Statement]:
    """Raises `Unreadable` when braces or environments do not nest."""
    tokens = _flatten(tokenize(text))
    if tokens and _STRUCTURE.isdisjoint([token.kind for token in tokens]):
        # Most formulas are one expression, with nothing to cut.
        return [Statement([_with_braces(_side(tokens, 0), text)], [])]
    labels = [token.text for token in tokens if token.kind == "label"]
    statements: list[Statement] = []
    chain: Statement | None = None
    for line in _lines([token for token in tokens if token.kind != "label"] if labels else tokens):
        main = None
        for lead, piece in _pieces(line):
            if not piece:
                if remarked := main or chain:
                    remarked.remarks += " " + lead
                continue
            statement = _statement(piece, lead, aside=main is not None)
            if chain and main is None and not statement.sides[0].parses and lead != "so":
                chain.sides += statement.sides[1:]
                chain.relations += statement.relations
                main = chain
                continue
            statement.labels = labels
            statements.append(statement)
            if main is None or lead == "so" or not main.relations:
                main = statement
        chain = main or chain
    for statement in statements:
        statement.sides = [_with_braces(side, text) for side in statement.sides]
    return statements


def _with_braces(side: Side, text: str) -> Side:
    """Widen a side over the invisible braces that open or close inside it."""
    start, end = side.start, side.end
    depth = lowest = 0
    for brace in _BRACE.findall(text, start, end):
        if brace == "{":
            depth += 1
        elif brace == "}" and (depth := depth - 1) < lowest:
            lowest = depth
    if not depth and not lowest:
        return side
    for _ in range(-lowest):
        start = len(before) - 1 if (before := text[:start].rstrip()).endswith("{") else start
    for _ in range(depth - lowest):
        end = len(text) - len(after) + 1 if (after := text[end:].lstrip()).startswith("}") else end
    return Side(side.parses, start, end)


def _flatten(tokens: Sequence[Token]) -> list[Token]:
    """Open the environments that only lay rows out, and put each decorated relation in one token."""
    tokens = unbrace(tokens)
    flat: list[Token] = []
    resume = 0
    for at, token in enumerate(tokens):
        if at < resume:
            continue
        if token.kind not in _REGROUPED:
            flat.append(token)
        elif token.kind == "environment" and _is_layout(token, tokens):
            flat += _flatten(token.items)
        elif token.text in ("overset", "underset") and (sign := _relation_in(tokens[at + 2 : at + 3])):
            remark = tokens[at + 1]
            flat.append(Token("relation", sign.text, token.start, tokens[at + 2].end, remark.items or [remark]))
            resume = at + 3
        elif token.kind == "command" and token.text == "not" and (sign := _relation_in(tokens[at + 1 : at + 2])):
            flat.append(Token("relation", "!=" if sign.text == "=" else "other", token.start, sign.end))
            resume = at + 2
        elif token.kind == "relation" and flat and (flat[-1].text, token.text) in ((":", "="), ("=", "=")):
            flat[-1] = Token("relation", ":=" if flat[-1].text == ":" else "=", flat[-1].start, token.end)
        else:
            flat.append(token)
    return flat


def _relation_in(tokens: Sequence[Token]) -> Token | None:
    inner = tokens[0].items if tokens and tokens[0].kind == "group" else tokens
    return inner[0] if len(inner) == 1 and inner[0].kind == "relation" else None


def _is_layout(environment: Token, neighbours: list[Token]) -> bool:
    after_brace = any(
        token.kind == "open" and token.text == "{" and following is environment
        for token, following in itertools.pairwise(neighbours)
    )
    if environment.text in MATRICES or environment.text.endswith("cases") or after_brace:
        return all(token is environment or token.kind in (*_SPACING, "separator") for token in neighbours) and any(
            token.kind == "relation" for token in unbrace(environment.items)
        )
    return True


def _depths(tokens: list[Token]) -> list[int]:
    """The depth in visible brackets of each token. A bracket that is never closed does not count."""
    depths = [0] * len(tokens)
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.kind == "open" and token.text not in "|‖":
            opened.append(at)
        elif token.kind == "close" and token.text not in "|‖" and opened:
            depths[opened.pop()] += 1
            depths[at] -= 1
    return list(itertools.accumulate(depths))


def _outermost(tokens: list[Token], places: list[int]) -> list[int]:
    """Those of the places that lie in no bracket."""
    depths = _depths(tokens) if places else []
    return [at for at in places if not depths[at]]


def _outer_relations(tokens: list[Token]) -> list[int]:
    return _outermost(tokens, [at for at, token in enumerate(tokens) if token.kind == "relation"])


def _lines(tokens: list[Token]) -> list[list[Token]]:
    """Rows, with each one that merely continues an expression joined to the one above."""
    lines: list[list[Token]] = []
    for row in split(tokens, "newline"):
        seen = [token for token in row if token.kind not in _SPACING]
        if not seen:
            continue
        above = [token for token in lines[-1] if token.kind not in _SPACING] if lines else []
        if above and _continues(above, row, seen):
            while lines[-1][-1].kind in ("align", "gap"):
                lines[-1].pop()
            repeated = above[-1].kind in _OPERATORS and above[-1].text == seen[0].text and seen[0].text != "-"
            lines[-1] += row[row.index(seen[0]) + repeated :]
        else:
            lines.append(row)
    return lines


def _continues(above: list[Token], row: list[Token], seen: list[Token]) -> bool:
    if seen[0].kind in ("relation", "connective", "text", "dots"):
        return False
    if above[-1].kind in (*_OPERATORS, "relation"):
        return True
    depths = _depths(above + seen)[len(above) :]
    first = next(
        (token for token, depth in zip(seen, depths, strict=True) if token.kind == "relation" and not depth), None
    )
    if first is None:
        indented = row[0].kind in ("align", "gap") and above[-1].kind != "separator"
        return seen[0].kind in _OPERATORS or depths[0] > 0 or indented
    at = row.index(first)
    is_aligned = any(token.kind == "align" for token in row[max(at - 1, 0) : at + 2])
    return seen[0].kind in _OPERATORS and not is_aligned and row[0].kind in ("align", "gap")


def _pieces(line: list[Token]) -> list[tuple[str, list[Token]]]:
    """The statements of one line, each with the words that lead it."""
    pieces: list[tuple[str, list[Token]]] = [("", [])]
    cuts = [at for at, token in enumerate(line) if token.kind in _CUTS and token.text not in (",", ";")]
    start = 0
    for at in _outermost(line, cuts):
        token, (lead, piece) = line[at], pieces[-1]
        piece += line[start:at]
        start = at + 1
        if token.text == ":" and token.kind == "separator":
            pieces.append(("if", []))
        elif token.kind in ("gap", "align", "separator") and _is_spacing(line, at, piece):
            continue
        else:
            words = token.text if token.kind in ("text", "connective") else ""
            if not piece:
                pieces.pop()
            pieces.append(((lead + " " + words).strip() if not piece else words, []))
    pieces[-1][1].extend(line[start:])
    return [(lead, part) for lead, piece in pieces for part in _comma_parts(trimmed(piece)) if part or lead]


def _is_spacing(line: list[Token], at: int, piece: list[Token]) -> bool:
    if not piece or piece[-1].kind in _OPERATORS or piece[-1].kind == "relation":
        return True
    following = next((token for token in line[at + 1 :] if token.kind not in _SPACING), None)
    if following is None:
        return True
    if line[at].kind == "align" and not any(token.kind == "relation" for token in piece):
        return True
    return following.kind == "relation" or following.kind in _OPERATORS


def _comma_parts(piece: list[Token]) -> list[list[Token]]:
    """A comma ends a statement when another relation follows; otherwise it is part of a list."""
    commas = _outermost(piece, [at for at, token in enumerate(piece) if token.text in (",", ";")])
    if not commas:
        return [piece]
    if any(token.kind in _OPERATORS for token in piece):
        for at in [at for at in commas if _may_part_thousands(piece, at)]:
            piece[at] = Token("unknown", "a comma in a number", piece[at].start, piece[at].end)
        commas = [at for at in commas if piece[at].kind != "unknown"]
    parts, start = [], 0
    for before, after in itertools.pairwise(_outer_relations(piece)):
        if between := [at for at in commas if before < at < after]:
            is_range = any(token.kind == "dots" for token in piece[between[0] : between[-1]])
            cut = between[-1] if is_range else between[0]
            parts.append(piece[start:cut])
            start = cut + 1
    return [trimmed(part) for part in [*parts, piece[start:]]]


def _may_part_thousands(piece: list[Token], at: int) -> bool:
    if not 0 < at < len(piece) - 1:
        return False
    before, comma, after = piece[at - 1 : at + 2]
    is_tight = before.end == comma.start and comma.end == after.start
    return is_tight and before.kind == after.kind == "number" and len(after.text.partition(".")[0]) == 3


def _statement(piece: list[Token], lead: str, *, aside: bool) -> Statement:
    relations, sides, start = [], [], 0
    for at in _outer_relations(piece):
        token = piece[at]
        sides.append(_side(trimmed(piece[start:at]), token.start))
        cites = tuple([item.text for item in token.items if item.kind in ("reference", "number")])
        remark = " ".join([item.text for item in token.items if item.kind != "reference"])
        relations.append(Relation(token.text, token.start, token.end, cites, remark, opens_row=at == 0))
        start = at + 1
    sides.append(_side(trimmed(piece[start:]), piece[-1].end))
    return Statement(sides, relations, lead, aside)


def _side(tokens: list[Token], position: int) -> Side:
    if not tokens:
        return Side((), position, position)
    try:
        options: list[tuple[tuple[Slip, ...], list[Token]]] = [((), pair(tokens))]
    except Unbalanced as error:
        options = []
        # A blank delimiter says that the bracket goes on in a part that we were not given.
        if not any(token.kind == "blank" for token in tokens):
            for slip, fixed in repairs(tokens, error.token):
                try:
                    options.append(((slip,), pair(fixed)))
                except Unbalanced:
                    continue
        options = options or [((), [Token("unknown", "an unbalanced bracket", error.token.start, error.token.end)])]
    parses = []
    for slips, paired in options:
        parser = Parser()
        tree = parser.inside(paired)
        parses.append(Parse(tree, (*slips, *parser.slips, *_doubled_signs(tokens))))
    return Side(tuple(parses), tokens[0].start, tokens[-1].end)


def _doubled_signs(tokens: list[Token]) -> list[Slip]:
    return [
        Slip("The sign is doubled.", "remove one", (TextEdit(b.start, b.end, ""),), a.start, b.end, certain=False)
        for at in range(1, len(tokens) - 1)
        if (a := tokens[at]).kind == "sign"
        and (b := tokens[at + 1]).kind == "sign"
        and a.text == b.text
        and a.end == b.start
        and tokens[at - 1].kind not in ("script", "sign")
    ]
