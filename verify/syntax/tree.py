"""The nodes of a syntax tree. The parser lists their operators."""

from dataclasses import dataclass, field


@dataclass(slots=True, unsafe_hash=True)
class Tree:
    """Never changed once made. Unlike a `Term` it has no fingerprint, since trees are many and seldom compared."""

    op: str
    name: str
    args: tuple[Tree, ...]
    start: int = field(compare=False)
    end: int = field(compare=False)

    def with_args(self, *args: Tree) -> Tree:
        return Tree(self.op, self.name, args, self.start, self.end)

    def walk(self) -> list[Tree]:
        """Every node, parents first, from left to right."""
        nodes, pending = [], [self]
        while pending:
            nodes.append(node := pending.pop())
            if node.args:
                pending += node.args[::-1]
        return nodes

    def holds(self, op: str) -> bool:
        return op in [node.op for node in self.walk()]
