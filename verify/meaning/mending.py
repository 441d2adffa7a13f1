"""Repairs to whole statements, made before they are resolved."""

from dataclasses import replace

from verify.meaning.distributions import family_called
from verify.meaning.trees import base_of, is_bracket, parts, row_of
from verify.syntax.brackets import Slip, TextEdit
from verify.syntax.statements import Parse, Relation, Side, Statement
from verify.syntax.tree import Tree


def mended(statement: Statement, text: str) -> list[Statement]:
    if not statement.relations:
        return [_with_tilde(statement, text) or statement]
    return _run_on(statement, text) or [statement]


def _side(tree: Tree, slips: tuple[Slip, ...] = ()) -> Side:
    return Side((Parse(tree, slips),), tree.start, tree.end)


def _with_tilde(statement: Statement, text: str) -> Statement | None:
    """Nothing can be subtracted from a distribution, so the dash of `x - N(0, 1)` stands for ∼."""
    tree = statement.sides[0].parses[0].tree if statement.sides[0].parses else None
    row = tree.args[1] if tree and tree.op == "given" else tree
    if not (tree and row and row.op == "row" and len(row.args) > 3 and row.args[-1].op == "bracket"):
        return None
    dash, name, bracket = row.args[-3:]
    count = len(parts(bracket.args[0]))
    if dash.name != "-" or not family_called(name.name, count, 0) or (count < 2 and name.op != "word"):
        return None
    edit = TextEdit(dash.start, dash.end, r"\sim" + " " * (text[dash.end : dash.end + 1] != " "))
    slip = Slip("A dash stands where “is distributed as” is meant.", r"write \sim", (edit,), dash.start, dash.end)
    left = row_of(row.args[:-3])
    left = left if row is tree else tree.with_args(tree.args[0], left)
    sides = [_side(left), _side(row_of(row.args[-2:]), (slip,))]
    return replace(statement, sides=sides, relations=[Relation("~", dash.start, dash.end)])


def _run_on(statement: Statement, text: str) -> list[Statement] | None:
    """`p(1) = a p(0) = b` is two statements with only a space between them."""
    if len(statement.sides) != 3 or not all(len(side.parses) == 1 for side in statement.sides):
        return None
    first, middle, _ = (side.parses[0].tree for side in statement.sides)
    if first.op != "row" or middle.op != "row" or len(first.args) != 2 or len(middle.args) < 3:
        return None
    before, name, bracket = middle.args[-3:]
    shape = [(part.op, part.name if part.op != "number" else "") for part in first.args[1].walk()]
    is_twin = (
        name == first.args[0]
        and [(part.op, part.name if part.op != "number" else "") for part in bracket.walk()] == shape
    )
    if not (
        is_twin and is_bracket(bracket, "(") and bracket != first.args[1] and text[before.end : name.start].isspace()
    ):
        return None
    if base_of(before).op in ("sign", "times", "slash", "word") or bracket.args[0].op == "row":
        return None
    return [
        replace(
            statement, sides=[statement.sides[0], _side(row_of(middle.args[:-2]))], relations=statement.relations[:1]
        ),
        replace(
            statement, sides=[_side(row_of(middle.args[-2:])), statement.sides[2]], relations=statement.relations[1:]
        ),
    ]
