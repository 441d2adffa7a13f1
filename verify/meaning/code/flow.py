"""Follows assignments, so that each use of a name leads to the expression that gave it its value."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

Origin = Literal["assigned", "input", "carried", "unknown"]
"""A carried value comes from the previous pass of a loop. An unknown one was changed in a way that is not followed."""


@dataclass(frozen=True, eq=False)
class Value:
    name: str
    origin: Origin
    expression: ast.expr | None = None
    scope: Mapping[str, Value] = field(default_factory=dict)
    """What the names in the expression stood for."""
    statement: ast.stmt | None = None
    loops: tuple[ast.stmt, ...] = ()
    """Around the statement, outermost first."""
    is_returned: bool = False
    """Its name is then that of its function."""
    closures: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """For each function, the names that it reads from outside."""

    @cached_property
    def operands(self) -> list[Value]:
        names = dict.fromkeys(map(name_of, ast.walk(self.expression))) if self.expression else {}
        hidden = [outer for name in names for outer in sorted(self.closures.get(name.removeprefix("self."), ()))]
        return [self.scope.get(name) or Value(name, "input") for name in dict.fromkeys([*names, *hidden]) if name]

    def ancestry(self) -> Iterator[Value]:
        """Itself and every value that it is computed from."""
        seen, stack = {self}, [self]
        while stack:
            yield (value := stack.pop())
            stack += (fresh := [operand for operand in value.operands if operand not in seen])
            seen.update(fresh)

    @cached_property
    def sources(self) -> frozenset[str]:
        return frozenset(value.name for value in self.ancestry())


@dataclass
class Routine:
    """The body of a function, or the statements outside any."""

    name: str
    arguments: ast.arguments | None = None
    values: list[Value] = field(default_factory=list)
    """In the order of their assignments."""
    closure: frozenset[str] = frozenset()

    @property
    def result(self) -> Value | None:
        """What it returns, if it has just one way to."""
        returned = [value for value in self.values if value.is_returned]
        return returned[0] if len(returned) == 1 and not returned[0].loops else None


def name_of(node: ast.AST) -> str:
    """Of a variable or an attribute of `self`; otherwise empty."""
    if isinstance(node, ast.Attribute) and name_of(node.value) == "self":
        return f"self.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def follow(tree: ast.Module, elsewhere: Mapping[str, Routine]) -> list[Routine]:
    """The statements outside any function come first. `elsewhere` holds the functions of earlier blocks."""
    closures = {name: routine.closure for name, routine in elsewhere.items()}
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        read = set(map(name_of, ast.walk(function))) - _changed(function.body) - set(_arguments(function.args))
        closures[function.name] = frozenset(read).union(
            *[closures.get(name.removeprefix("self."), ()) for name in read]
        )
    routines = [Routine("")]
    _Follower(routines, routines[0], closures).block(tree.body, {}, ())
    return routines


def _arguments(arguments: ast.arguments) -> list[str]:
    return [node.arg for node in ast.walk(arguments) if isinstance(node, ast.arg)]


def _changed(statements: list[ast.stmt]) -> set[str]:
    """The names that these statements may assign to, or alter in place."""
    names = set()
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            names.add(_holder(node))
        elif isinstance(node, ast.keyword) and node.arg == "out":
            names.add(_holder(node.value))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names.add(_holder(getattr(node.value.func, "value", node)))
    return names - {"", "self"}


def _holder(node: ast.AST) -> str:
    while not name_of(node) and isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return name_of(node)


@dataclass
class _Follower:
    routines: list[Routine]
    routine: Routine
    closures: Mapping[str, frozenset[str]]

    def block(self, statements: list[ast.stmt], scope: dict[str, Value], loops: tuple[ast.stmt, ...]) -> None:
        for statement in statements:
            if isinstance(statement, ast.FunctionDef):
                self.function(statement.name, statement.args, statement.body, scope)
            elif isinstance(statement, ast.ClassDef):
                self.block(statement.body, dict(scope), loops)
            elif not self.simple(statement, scope, loops):
                self.compound(statement, scope, loops)

    def function(self, name: str, arguments: ast.arguments, body: list[ast.stmt], outer: dict[str, Value]) -> None:
        self.routines.append(routine := Routine(name, arguments, closure=self.closures.get(name, frozenset())))
        inputs = {argument: Value(argument, "input") for argument in _arguments(arguments)}
        _Follower(self.routines, routine, self.closures).block(body, outer | inputs, ())

    def simple(self, statement: ast.stmt, scope: dict[str, Value], loops: tuple[ast.stmt, ...]) -> bool:
        """Record an assignment or a return, if that is what the statement is."""
        before = dict(scope)
        if isinstance(statement, ast.Return):
            self.routine.values.append(
                Value(self.routine.name, "assigned", statement.value, before, statement, loops, True, self.closures)
            )
            return True
        pairs = _assignments(statement)
        for target, expression in pairs:
            if isinstance(expression, ast.Lambda):
                body = ast.copy_location(ast.Return(expression.body), expression.body)
                self.function(name_of(target), expression.args, [body], before)
            else:
                name = _holder(target)
                origin: Origin = "assigned" if name_of(target) else "unknown"
                scope[name] = Value(name, origin, expression, before, statement, loops, closures=self.closures)
                self.routine.values.append(scope[name])
        return bool(pairs)

    def compound(self, statement: ast.stmt, scope: dict[str, Value], loops: tuple[ast.stmt, ...]) -> None:
        changed, inside = _changed([statement]), dict(scope)
        if isinstance(statement, ast.For | ast.While):
            loops = (*loops, statement)
            inside |= {name: Value(name, "carried") for name in changed}
        if isinstance(statement, ast.For):
            inside |= {name: Value(name, "input") for name in map(name_of, ast.walk(statement.target))}
        for branch in ("body", "orelse"):
            self.block(getattr(statement, branch, []), dict(inside), loops)
        scope |= {name: Value(name, "unknown") for name in changed}


def _assignments(statement: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    if isinstance(statement, ast.AugAssign):
        return [
            (statement.target, ast.copy_location(ast.BinOp(statement.target, statement.op, statement.value), statement))
        ]
    if isinstance(statement, ast.AnnAssign) and statement.value:
        return [(statement.target, statement.value)]
    if isinstance(statement, ast.Assign):
        return [pair for target in statement.targets for pair in _unpack(target, statement.value)]
    return []


def _unpack(target: ast.expr, expression: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    if not isinstance(target, ast.Tuple | ast.List):
        return [(target, expression)]
    if isinstance(expression, ast.Tuple) and len(expression.elts) == len(target.elts):
        parts = expression.elts
    else:
        parts = [
            ast.copy_location(ast.Subscript(expression, ast.Constant(at)), expression) for at in range(len(target.elts))
        ]
    return [pair for inner, part in zip(target.elts, parts, strict=True) for pair in _unpack(inner, part)]
