"""Finds the losses, gradients and updates of a block of code, and which of them belong together."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from verify.meaning.code.flow import Routine, Value, name_of

_GRADIENT = re.compile(r"(^|_)(grad|grads|gradient|gradients)(_|$)|^d_?(j|l|loss|cost)?_?d?_?(w|b|theta|beta)\d?$")
_USUAL_PARAMETER = re.compile(r"(w|theta|beta|weights?|params?|coefs?)_?")
_DIRECTIONS = (
    (re.compile(r"(^|_)(loss|cost|nll|neg(ative)?_?log\w*|cross_entropy)(_|$)"), -1),
    (re.compile(r"(^|_)(ll|log_?lik(elihood)?|log_?l)(_|$)"), 1),
    (re.compile(r"(^|_)(j|l|f|obj|objective|mse|sse|rss|bce)$"), 0),
)
"""What a name says that the code wants of the value: less, more, or perhaps only to watch it."""


@dataclass(frozen=True)
class Loss:
    value: Value
    direction: int
    is_beside: bool
    """Only a loss in the same loop, function or block can refute a gradient."""


@dataclass(frozen=True)
class Training:
    """How one parameter is trained. It has a gradient, an update or both."""

    parameter: str
    parameters: frozenset[str]
    """With those that are trained along with it."""
    losses: tuple[Loss, ...]
    gradient: Value | None
    update: Value | None
    is_whole: bool = True
    """No other statement changes the parameter too."""

    @property
    def only_follows_gradient(self) -> bool:
        """Whether the update depends on the parameter only as in `w - rate * gradient`."""
        if not (self.update and self.update.expression and self.gradient and self.gradient.expression):
            return False
        inside = set(ast.walk(self.gradient.expression))
        names = [name_of(node) for node in ast.walk(self.update.expression) if node not in inside]
        others = [each for each in self.update.operands if each.name in names and each is not self.gradient]
        return names.count(self.parameter) == 1 and sum(self.parameter in each.sources for each in others) == 1


def _plain(name: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", "_", name.removeprefix("self.")).lower()


def _is_gradient(value: Value) -> bool:
    names = [value.name, name_of(value.expression.func) if isinstance(value.expression, ast.Call) else ""]
    return (
        bool(value.expression) and not _is_collection(value) and any(_GRADIENT.search(_plain(name)) for name in names)
    )


def _gradients_in(value: Value) -> list[Value]:
    """Those that its expression names, or calls a function for."""
    calls = [node for node in ast.walk(value.expression or ast.Pass()) if isinstance(node, ast.Call)]
    called = [replace(value, name=name_of(call.func), expression=call) for call in calls]
    return [each for each in [*value.operands, *called] if _is_gradient(each)]


def _is_collection(value: Value) -> bool:
    return isinstance(value.expression, ast.List | ast.Dict | ast.Tuple | ast.Constant)


def _direction(value: Value) -> int | None:
    if not value.expression or _is_gradient(value) or _is_collection(value):
        return None
    return next((direction for pattern, direction in _DIRECTIONS if pattern.search(_plain(value.name))), None)


def _final(values: Sequence[Value]) -> list[Value]:
    """Without those that are only parts of another, as the data term is of a loss with a penalty."""
    parts = {part for value in values for part in value.ancestry() if part is not value}
    return [value for value in values if value not in parts]


def _updated(value: Value) -> str:
    """The parameter that the statement moves by an amount that depends on it, if any."""
    match value.expression:
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=right) if value.origin == "assigned":
            pass
        case _:
            return ""
    move = replace(value, expression=right)
    operands, uses_gradient = move.operands, bool(_gradients_in(move))
    # The new value may take another name, as in `w_new = w - rate * grad`.
    name = name_of(left) if uses_gradient and name_of(left) else value.name
    old = value.scope.get(name)
    is_kept = name in {name_of(node) for node in ast.walk(left)}
    if not is_kept or _is_gradient(value) or _direction(value) is not None:
        return ""
    is_repeated = old is not None and old.origin == "carried"
    return name if (uses_gradient or is_repeated) and any(name in operand.sources for operand in operands) else ""


def find_trainings(routines: Sequence[Routine], elsewhere: Mapping[str, Routine]) -> list[Training]:
    """Those with an update come first. `elsewhere` holds the functions of the note's earlier blocks."""
    with_update, without = [], []
    for routine in routines:
        updates = {value: name for value in routine.values if (name := _updated(value))}
        for update, parameter in updates.items():
            together = [other for other in routine.values if other.loops[:1] == update.loops[:1]]
            parameters = frozenset(updates[other] for other in together if other in updates)
            gradients = _gradients_in(update)
            changes = [
                v for v in together if v.name == parameter and v is not update and (v.loops or parameter in _inputs(v))
            ]
            losses = _losses(update, parameter, routine, routines, elsewhere)
            gradient = gradients[0] if len(gradients) == 1 else None
            with_update.append(Training(parameter, parameters, losses, gradient, update, not changes))
        for gradient in _final([value for value in routine.values if _is_gradient(value) and not updates]):
            if parameter := _parameter_of(gradient):
                losses = _losses(gradient, parameter, routine, routines, elsewhere)
                without.append(Training(parameter, frozenset([parameter]), losses, gradient, None))
    return with_update + without


def _inputs(value: Value) -> set[str]:
    return {part.name for part in value.ancestry() if part is not value}


def _parameter_of(gradient: Value) -> str:
    """Without an update to show it: the input that the gradient's name ends in, or the one with a usual name."""
    if gradient.is_returned and name_of(gradient.expression or ast.Pass()):
        gradient = gradient.operands[0] if _is_gradient(gradient.operands[0]) else gradient
    suffix = re.sub(r"^d_?(j|l|loss|cost)?_?d?_?|_?grad(ient)?s?_?", "", _plain(gradient.name))
    names = sorted(_inputs(gradient))
    named = [name for name in names if _plain(name) == suffix]
    is_general = not suffix or gradient.is_returned
    usual = named or [name for name in names if is_general and _USUAL_PARAMETER.fullmatch(_plain(name))]
    return usual[0] if len(usual) == 1 else ""


def _losses(
    site: Value, parameter: str, routine: Routine, routines: Sequence[Routine], elsewhere: Mapping[str, Routine]
) -> tuple[Loss, ...]:
    """The nearest ring of candidates that depend on the parameter is beside it; farther ones can only confirm."""
    own = [value for value in routine.values if _direction(value) is not None]
    rings = [
        [value for value in own if value.loops[:1] == site.loops[:1]],
        [other.result for other in routines if other is not routine and other.result],
        [other.result for other in elsewhere.values() if other.result],
    ]
    losses: list[Loss] = []
    for distance, ring in enumerate(rings):
        found = _final([value for value in ring if _direction(value) is not None and parameter in _inputs(value)])
        losses += [Loss(value, _direction(value) or 0, not losses and distance < 2) for value in found]
    return tuple(losses)
