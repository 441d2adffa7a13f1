"""Whether a gradient or an update, as coded, is a constant multiple of the derivative of a loss."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from verify.checks.evaluation.compare import Comparison, compare, data_of, multiple
from verify.checks.proof import prove_positive_multiple
from verify.meaning.code.arrays import NotUnderstood
from verify.meaning.code.flow import Routine, Value
from verify.meaning.code.readings import ENTRY, SQUARE, Reading, read
from verify.meaning.code.training import Training
from verify.meaning.code.translation import FEATURES, SAMPLES, symbol_name
from verify.meaning.setting import Setting, Trait
from verify.results import Counterexample
from verify.terms import ONE, Term, neg, substitute, sym

_STOCK_TRAITS = {
    1: (Trait.BINARY, Trait.SIGN, Trait.SIMPLEX, Trait.CENTRED),
    2: (Trait.SYMMETRIC,),
    0: (Trait.BINARY, Trait.SIGN),
}
"""By the number of axes: what code often knows about an input without saying so."""


@dataclass(frozen=True)
class Assessment:
    sign: int = 0
    """Of the multiple; 0 if there is none."""
    differs: bool = False
    """It is no multiple under any reading."""
    is_plain: bool = False
    """Nothing in the code suggests a reading that we lack."""
    obstacle: str = ""
    readings: tuple[Reading, ...] = ()
    comparison: Comparison = field(default_factory=Comparison)
    binary: str = ""
    """An input that is taken for a Bernoulli label."""

    def is_proved(self, training: Training) -> bool:
        return all(
            prove_positive_multiple(
                reading.claimed if self.sign > 0 else neg(reading.claimed),
                reading.slope,
                _setting(reading, training, {self.binary: Trait.BINARY} if self.binary else {}),
            )
            for reading in self.readings
        )

    def counterexample(self, training: Training, sign: int) -> Counterexample | None:
        """Where the code, on the left, differs from the derivative with this sign."""
        # A reader expects a penalty's strength to be positive.
        scalars = [name for name, axes in self.readings[0].shapes.items() if not axes]
        return self._compare(training, sign, dict.fromkeys(scalars, Trait.POSITIVE)).counterexample

    def is_exact(self, training: Training) -> bool:
        """Whether the multiple is 1 or -1."""
        return self._compare(training, self.sign, {}).holds

    def _compare(self, training: Training, sign: int, traits: Mapping[str, Trait]) -> Comparison:
        reading = self.readings[0]
        slope = reading.slope if sign > 0 else neg(reading.slope)
        return compare(reading.claimed, slope, _setting(reading, training, traits))


def assess(training: Training, loss: Value, claimed: Value, functions: Mapping[str, Routine]) -> Assessment:
    try:
        readings = read(training, loss, claimed, functions)
    except NotUnderstood as error:
        return Assessment(obstacle=f"it uses {error}")
    natural = tuple(reading for reading in readings if reading.oddness == readings[0].oddness)
    results = [_multiple(reading, training, {}) for reading in natural]
    if all(result.holds and result.factor == results[0].factor != 0 for result in results):
        return Assessment(results[0].factor, readings=natural, comparison=results[0])
    results += [_multiple(reading, training, {}) for reading in readings[len(natural) :]]
    if not all(result.fails for result in results):
        return Assessment(obstacle="the answer depends on shapes or signs that the code does not state")
    return Assessment(differs=True, readings=natural, comparison=results[0])


def scrutinise(assessment: Assessment, training: Training, claimed: Value) -> Assessment:
    """Before a difference counts as an error, look for anything unstated that would explain it."""
    if not assessment.differs:
        return assessment
    reading = assessment.readings[0]
    if unresolved := _unresolved(reading, allowed=int(claimed is training.update)):
        return Assessment(obstacle=f"{unresolved} appears on only one side")
    for name, trait, result in _rescues(reading, training):
        if result.holds and result.factor and trait is Trait.BINARY and len(assessment.readings) == 1:
            return Assessment(result.factor, readings=(reading,), comparison=result, binary=name)
        if result.holds:
            return Assessment(obstacle=f"it holds if {name} is {trait or 'the number of samples'}")
    if reading.doubts:
        return Assessment(obstacle=min(reading.doubts))
    return replace(assessment, is_plain=not reading.oddness and not _wraps_a_sum(reading.loss))


def _setting(reading: Reading, training: Training, extra: Mapping[str, Trait]) -> Setting:
    """Step sizes and scales are positive: those are the numbers outside the loss, and those that it divides by."""
    divisors = {
        name
        for part in reading.loss.walk()
        if part.op == "div" and _is_product(part.args[1])
        for name in part.args[1].free
    }
    parameters = set(map(symbol_name, training.parameters))
    traits = {
        name: Trait.POSITIVE
        for name, axes in reading.shapes.items()
        if not axes and name not in parameters and (name in divisors or name not in reading.loss.free)
    }
    traits |= {SAMPLES: Trait.SIZE, FEATURES: Trait.SIZE, ENTRY.name: Trait.INDEX, **extra}
    ranges = {name: (ONE, sym(reading.shapes[name][-1])) for name in extra if reading.shapes[name]}
    return Setting(
        {name: frozenset([trait]) for name, trait in traits.items()}, ranges | {ENTRY.name: (ONE, sym(FEATURES))}
    )


def _is_product(term: Term) -> bool:
    return all(part.op in ("mul", "pow", "sym", "num") for part in term.walk())


def _multiple(reading: Reading, training: Training, extra: Mapping[str, Trait]) -> Comparison:
    setting = _setting(reading, training, extra)
    return multiple(
        reading.claimed, reading.slope, setting, data_of(reading.claimed, setting) | data_of(reading.slope, setting)
    )


def _unresolved(reading: Reading, allowed: int) -> str:
    """An input of one side alone, beyond the step size. A factor that only the loss has is a forgotten term."""
    only_claimed = [name for name in reading.shapes if name not in reading.loss.free]
    if len(only_claimed) > allowed or any(reading.shapes[name] for name in only_claimed):
        return only_claimed[0]
    factors = {
        name
        for part in reading.loss.walk()
        if part.op == "mul"
        for arg in part.args
        if _is_coefficient(arg)
        for name in arg.free
    }
    only_loss = [name for name in reading.shapes if name not in reading.claimed.free]
    return next((name for name in only_loss if reading.shapes[name] or name not in factors), "")


def _is_coefficient(term: Term) -> bool:
    return all(part.op in ("mul", "div", "sym", "num") for part in term.walk())


def _rescues(reading: Reading, training: Training) -> Iterator[tuple[str, Trait | None, Comparison]]:
    for name, axes in reading.shapes.items():
        if name in map(symbol_name, training.parameters):
            continue
        if not axes:
            size = {name: sym(SAMPLES)}
            sized = replace(reading, claimed=substitute(reading.claimed, size), slope=substitute(reading.slope, size))
            yield name, None, _multiple(sized, training, {})
        is_label_or_array = bool(axes) or not any(SAMPLES in other for other in reading.shapes.values())
        for trait in _STOCK_TRAITS[len(axes)] if is_label_or_array and (len(axes) < 2 or axes == SQUARE) else ():
            yield name, trait, _multiple(reading, training, {name: trait})


def _wraps_a_sum(loss: Term) -> bool:
    """A root or logarithm of the whole loss has the same optimum, so its gradient may rightly differ."""
    if loss.op in ("fn", "pow"):
        return any(part.op == "sum" for part in loss.walk())
    return loss.op != "sum" and any(map(_wraps_a_sum, loss.args))
