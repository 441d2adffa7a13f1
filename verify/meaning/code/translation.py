"""Turns a value of the code into an array of terms, for one choice of the shapes of its inputs."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from inspect import signature

from verify.meaning.code import arrays
from verify.meaning.code.arrays import Axes, Mismatch, NotUnderstood, Tensor, elementwise, scalar
from verify.meaning.code.flow import Routine, Value, name_of
from verify.terms import PI, Term, add, div, minus, mul, neg, num, sym

SAMPLES, FEATURES = "n", "d"
_MODULES = frozenset({"np", "numpy", "jnp", "math", "torch", "np.linalg", "numpy.linalg", "special", "scipy.special"})
_MAX_NODES = 600
_ARITHMETIC: dict[type[ast.operator], Callable[[Term, Term], Term]] = {
    ast.Add: add,
    ast.Sub: minus,
    ast.Mult: mul,
    ast.Div: div,
    ast.Pow: arrays.raised,
}


@dataclass(frozen=True)
class Frame:
    """Of the function that is being inlined. Its own names hide the caller's."""

    arguments: Mapping[Value, Callable[[], Tensor]] = field(default_factory=dict)
    assigned: frozenset[Value] = frozenset()


class ShapeNeeded(Exception):
    """The argument is the input that has no shape yet."""


@dataclass
class Translator:
    parameters: frozenset[str]
    functions: Mapping[str, Routine]
    shapes: Mapping[str, Axes]
    oddness: int = 0
    """How many operations are legal under these shapes, but unusual."""
    doubts: set[str] = field(default_factory=set)
    """Reasons why a difference may not be an error."""
    nodes: int = 0

    def value(self, value: Value, frame: Frame) -> Tensor:
        if value in frame.arguments:
            return frame.arguments[value]()
        if value.name in self.parameters and value not in frame.assigned:
            return self.input(value.name)
        return self.definition(value, frame)

    def definition(self, value: Value, frame: Frame) -> Tensor:
        if value.origin == "unknown":
            raise NotUnderstood(f"{value.name}, which is changed in a branch, in a loop or in place")
        if value.origin == "carried":
            self.doubts.add(f"{value.name} comes from the previous pass of the loop")
        if value.expression is None:
            return self.input(value.name)
        if isinstance(value.expression, ast.Constant) and value.expression.value:
            # A named number, such as n = 100, may stand for a size.
            return self.input(value.name, is_scalar=True)
        before = self.oddness, set(self.doubts)
        try:
            return self.expression(value.expression, value, frame)
        except NotUnderstood:
            if value in frame.assigned or not value.sources.isdisjoint(self.parameters) or self.nodes > _MAX_NODES:
                raise
        # Data that do not depend on the parameters are just data, however they were made.
        self.oddness, self.doubts = before
        is_remade = any(other.name == value.name for other in value.ancestry() if other is not value)
        return self.input(value.name + "′" * is_remade)

    def input(self, name: str, *, is_scalar: bool = False) -> Tensor:
        name = symbol_name(name)
        if name not in self.shapes:
            raise ShapeNeeded(name)
        if is_scalar and self.shapes[name]:
            raise Mismatch
        return Tensor(self.shapes[name], lambda *indices: sym(name, *indices))

    def expression(self, node: ast.expr, owner: Value, frame: Frame) -> Tensor:
        self.nodes += 1
        if self.nodes > _MAX_NODES:
            raise NotUnderstood(f"an expression of more than {_MAX_NODES} operations")

        def inner(part: ast.expr) -> Tensor:
            return self.expression(part, owner, frame)

        if name := name_of(node):
            return self.value(owner.scope.get(name) or Value(name, "input"), frame)
        match node:
            case ast.Constant(value=int() | float() as number):
                return self.number(number)
            case ast.UnaryOp(op=ast.USub()):
                return elementwise(neg, inner(node.operand))
            case ast.UnaryOp(op=ast.UAdd()):
                return inner(node.operand)
            case ast.BinOp(op=ast.MatMult()):
                return arrays.dot(inner(node.left), inner(node.right))
            case ast.BinOp() if type(node.op) in _ARITHMETIC:
                return self.arithmetic(node, inner(node.left), inner(node.right))
            case ast.Attribute(attr="T" | "size"):
                return (arrays.transpose if node.attr == "T" else arrays.size)(inner(node.value))
            case ast.Attribute(attr="pi"):
                return scalar(PI)
            case ast.Subscript(value=ast.Attribute(value=array, attr="shape"), slice=ast.Constant(value=int(axis))):
                return arrays.size(inner(array), axis)
            case ast.Subscript() if ast.unparse(node.slice) in ("(:, None)", "(:, np.newaxis)"):
                return arrays.column(inner(node.value))
            case ast.Subscript(value=ast.Call() as call, slice=ast.Constant(value=int(item))) if self.callee(call):
                return self.inlined(call, owner, frame, item)
            case ast.Call():
                return self.inlined(node, owner, frame) if self.callee(node) else self.library_call(node, inner)
        raise NotUnderstood(ast.unparse(node))

    def number(self, number: float) -> Tensor:
        if not abs(number) < 1e30:
            raise NotUnderstood("a huge number")
        if number > 4 or 0 < number < 1e-4:
            self.doubts.add(f"the number {number} may be a size or a guard against rounding")
        return scalar(num(Fraction(str(number + 0))))

    def arithmetic(self, node: ast.BinOp, left: Tensor, right: Tensor) -> Tensor:
        if isinstance(node.op, ast.Add | ast.Sub) and len(left.axes) != len(right.axes):
            smaller = min(left, right, key=lambda side: len(side.axes))
            term = None if smaller.axes else smaller.entry()
            self.oddness += term is None or not term.free <= set(map(symbol_name, self.parameters))
        return elementwise(_ARITHMETIC[type(node.op)], left, right)

    def callee(self, call: ast.Call) -> Routine | None:
        return self.functions.get(name_of(call.func).removeprefix("self."))

    def inlined(self, call: ast.Call, owner: Value, frame: Frame, item: int | None = None) -> Tensor:
        routine = self.callee(call)
        result = routine and routine.result
        if not (routine and routine.arguments and result and result.expression):
            raise NotUnderstood(f"the function {ast.unparse(call.func)}")
        given = _bind(routine.arguments, call)

        def argument(name: str) -> Callable[[], Tensor]:
            return lambda: self.expression(given[name], owner, frame)

        inputs = [value for value in result.ancestry() if value.name in given and value.origin == "input"]
        inside = Frame({value: argument(value.name) for value in inputs}, frozenset(routine.values))
        expression = result.expression
        if item is not None:
            if not isinstance(expression, ast.Tuple) or item >= len(expression.elts):
                raise NotUnderstood(f"an item of {ast.unparse(call)}")
            expression = expression.elts[item]
        return self.expression(expression, result, inside)

    def library_call(self, call: ast.Call, inner: Callable[[ast.expr], Tensor]) -> Tensor:
        name, operands = name_of(call.func), list(call.args)
        if isinstance(call.func, ast.Attribute):
            name = call.func.attr
            operands[:0] = [] if ast.unparse(call.func.value) in _MODULES else [call.func.value]
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if name == "reshape" and ast.unparse(ast.Tuple(operands[1:])).strip("(,)") in ("-1", "-1, 1"):
            name, operands = "ravel", operands[:1]
        if name in arrays.REDUCTIONS and operands and set(keywords) <= {"axis"}:
            axis = [ast.unparse(given) for given in [*operands[1:], *keywords.values()]]
            # Python's own sum runs along the first axis.
            axis = ["0", *axis] if name_of(call.func) == "sum" else axis
            if axis in ([], ["0"], ["1"], ["-1"]):
                array = inner(operands[0])
                self.oddness += len(array.axes) > 1 and not axis
                return arrays.REDUCTIONS[name](array, *map(int, axis))
        if name in arrays.FUNCTIONS and not keywords:
            try:
                signature(arrays.FUNCTIONS[name]).bind(*operands)
            except TypeError:
                raise NotUnderstood(ast.unparse(call)) from None
            return arrays.FUNCTIONS[name](*map(inner, operands))
        raise NotUnderstood(f"the function {ast.unparse(call.func)}")


def symbol_name(name: str) -> str:
    """Clear of the names of the sizes and indices."""
    return f"`{name}`" if name in (SAMPLES, FEATURES, "j") or name.startswith("k_") else name


def _bind(arguments: ast.arguments, call: ast.Call) -> dict[str, ast.expr]:
    names = [argument.arg for argument in arguments.args if argument.arg != "self"]
    given = dict(zip(names[::-1], arguments.defaults[::-1], strict=False)) | dict(zip(names, call.args, strict=False))
    given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
    if set(given) != set(names) or len(call.args) > len(names):
        raise NotUnderstood(f"the arguments of {ast.unparse(call.func)}")
    return given
