"""Code does not state its shapes, so try each shape for each input and keep the choices that fit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from verify.meaning.code.arrays import Axes, Mismatch, NotUnderstood
from verify.meaning.code.flow import Routine, Value
from verify.meaning.code.training import Training
from verify.meaning.code.translation import FEATURES, SAMPLES, Frame, ShapeNeeded, Translator, symbol_name
from verify.terms import Term, minus, node, sym

ENTRY = sym("j")
SQUARE = (FEATURES, FEATURES)
_PARAMETER_SHAPES: tuple[Axes, ...] = ((FEATURES,), ())
_SHAPES: tuple[Axes, ...] = ((), (SAMPLES,), (FEATURES,), (SAMPLES, FEATURES), (FEATURES, SAMPLES), SQUARE)
_MAX_TRIALS = 3000
_MAX_READINGS = 24


@dataclass(frozen=True)
class Reading:
    """Scalar terms. For a vector of parameters, `claimed` and `slope` are entry j."""

    loss: Term
    slope: Term
    """The loss's derivative by the parameter."""
    claimed: Term
    """The gradient as coded, or the change that the update makes."""
    shapes: Mapping[str, Axes]
    oddness: int
    doubts: frozenset[str]


def read(training: Training, loss: Value, claimed: Value, functions: Mapping[str, Routine]) -> list[Reading]:
    """Every reading, the most natural first. Raises `NotUnderstood` when there is none."""
    parameters = set(map(symbol_name, training.parameters))
    readings: list[Reading] = []
    pending: list[dict[str, Axes]] = [{}]
    for _ in range(_MAX_TRIALS):
        if not pending:
            break
        shapes = pending.pop()
        try:
            readings.append(_translate(training, loss, claimed, Translator(training.parameters, functions, shapes)))
        except ShapeNeeded as need:
            (name,) = need.args
            pending += [shapes | {name: axes} for axes in (_PARAMETER_SHAPES if name in parameters else _SHAPES)[::-1]]
        except Mismatch:
            continue
    readings.sort(key=lambda reading: reading.oddness)
    readings = list(_distinct(readings, claimed is training.update))
    readings = [reading for reading in readings if reading.oddness <= readings[0].oddness + 1]
    if pending or len(readings) > _MAX_READINGS:
        raise NotUnderstood("inputs whose shapes the code leaves open")
    if not readings:
        raise NotUnderstood("arrays other than one vector of parameters and one table of data")
    return readings


def _translate(training: Training, loss: Value, claimed: Value, translator: Translator) -> Reading:
    parameter = translator.input(training.parameter)
    total = translator.definition(loss, Frame())
    if total.axes:
        raise Mismatch
    coded = translator.definition(claimed, Frame())
    if coded.axes != parameter.axes:
        raise Mismatch
    indices = [ENTRY] * len(parameter.axes)
    entry, term = parameter.entry(*indices), coded.entry(*indices)
    used = total.entry().free | term.free | entry.free
    return Reading(
        loss=total.entry(),
        slope=node("diff", total.entry(), entry),
        claimed=minus(term, entry) if claimed is training.update else term,
        shapes={name: axes for name, axes in translator.shapes.items() if name in used},
        oddness=translator.oddness + 2 * (SQUARE in translator.shapes.values()),
        doubts=frozenset(translator.doubts),
    )


def _distinct(readings: list[Reading], is_update: bool) -> Iterator[Reading]:
    """Drop those that only swap the names of the sizes, or that give a step size a shape."""
    swap = {SAMPLES: FEATURES, FEATURES: SAMPLES}
    seen = []
    for reading in readings:
        extras = reading.claimed.free - reading.loss.free
        has_shaped_rate = is_update and any(
            {**reading.shapes, name: ()} == other.shapes
            for name in extras
            if reading.shapes.get(name)
            for other in readings
        )
        swapped = {name: tuple(swap[axis] for axis in axes) for name, axes in reading.shapes.items()}
        if swapped not in seen and reading.shapes not in seen and not has_shaped_rate:
            seen.append(reading.shapes)
            yield reading
