"""Small questions about syntax trees."""

from verify.syntax.tree import Tree
from verify.terms import Term

SCRIPTS = ("sub", "sup", "after")


def peel(item: Tree) -> tuple[Tree, list[Tree]]:
    """The base of an item, and its scripts from the innermost outwards."""
    scripts: list[Tree] = []
    while item.op in SCRIPTS:
        scripts.insert(0, item)
        item = item.args[0]
    return item, scripts


def base_of(item: Tree) -> Tree:
    while item.op in SCRIPTS:
        item = item.args[0]
    return item


def only_item(tree: Tree) -> Tree | None:
    return tree.args[0] if tree.op == "row" and len(tree.args) == 1 else None


def only_letter(tree: Tree) -> str:
    item = only_item(tree)
    return item.name if item and item.op == "letter" else ""


def script(item: Tree, op: str) -> Tree | None:
    """The item's first subscript or superscript."""
    found = None
    while item.op in SCRIPTS:
        found = item.args[1] if item.op == op else found
        item = item.args[0]
    return found


def is_bracket(item: Tree, kinds: str) -> bool:
    base = base_of(item)
    return base.op == "bracket" and len(base.name) == 1 and base.name in kinds


def letters(tree: Tree) -> set[str]:
    found = set()
    pending = [tree]
    for node in pending:
        if node.op == "letter":
            found.add(node.name)
        pending += node.args
    return found


def parts(tree: Tree) -> tuple[Tree, ...]:
    """The items of a list; anything else is a list of one."""
    if tree.op == "list" and tree.name in ",;":
        return tuple([part for arg in tree.args for part in parts(arg)])
    return (tree,)


def row_of(items: tuple[Tree, ...]) -> Tree:
    return Tree("row", "", items, items[0].start if items else -1, items[-1].end if items else -1)


def spelled(tree: Tree) -> str:
    """Compact text that is the same for the same mathematics, to label what is not understood."""
    if not tree.args:
        return tree.name
    if len(tree.args) == 1 and tree.op == "row":
        return spelled(tree.args[0])
    inner = list(map(spelled, tree.args))
    match tree.op:
        case "row" | "braces":
            return "".join(inner)
        case "list" | "given" | "rel":
            return tree.name.join(inner)
        case "sub" | "sup":
            mark = "_" if tree.op == "sub" else "^"
            return inner[0] + mark + (inner[1] if len(inner[1]) == 1 else f"{{{inner[1]}}}")
        case "after":
            return inner[0] + tree.name
        case "bracket" if tree.name == "(":
            return f"({inner[0]})"
    return f"{tree.op}{tree.name}({','.join(inner)})"


def placed(term: Term, start: int, end: int) -> Term:
    if term.start == start and term.end == end:
        return term
    return Term(term.op, term.name, term.args, term.shape, start, end)
