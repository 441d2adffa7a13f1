"""Seeded data for the symbols of a rule from a note, and the rule's terms as functions of one parameter vector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from verify.oracle.axes import FEATURES, SAMPLES, Axes
from verify.oracle.compiler import Array, Key, Scope, Values, compile_term, unsupported
from verify.terms import Term

_SETTING = 0.9
"""For a penalty's strength, a bandwidth or any other constant that the note leaves open."""


@dataclass(frozen=True)
class Stage:
    axes: Axes
    parameters: Sequence[Key]
    """In the order of θ: scalars, among them the intercept, come first."""
    response: Key
    design: Array
    tables: Values

    @classmethod
    def build(cls, axes: Axes, parameters: Sequence[Key], response: Key) -> Stage:
        rng = np.random.default_rng(0)
        rows, columns = axes.lengths[SAMPLES], axes.lengths[FEATURES]
        design = rng.normal(size=(rows, columns))
        if all(rank for _, rank in parameters):
            design[:, 0] = 1

        def table(signature: tuple[str, ...]) -> Array:
            # A list of numbers is positive, so that it can serve as weights as well as for a feature.
            tables: dict[tuple[str, ...], Array] = {
                (): np.asarray(_SETTING),
                (FEATURES,): (design[0] + design[1]) / 2,
                (SAMPLES,): rng.uniform(0.05, 2, rows),
                (SAMPLES, FEATURES): design,
                (FEATURES, SAMPLES): design.T,
                (SAMPLES, SAMPLES): np.diag(rng.uniform(0.05, 2, rows)),
            }
            if signature not in tables:
                raise unsupported(f"an array indexed by {' and '.join(signature)}")
            return tables[signature]

        tables = {key: table(signature) for key, signature in axes.signatures.items()}
        sizes = {(name, 0): np.asarray(size) for name, size in axes.sizes.items()}
        return cls(axes, sorted(parameters, key=lambda key: key[::-1]), response, design, tables | sizes)

    def place(self, parameter: Key) -> Array:
        """Its positions in θ."""
        counts = [self.axes.lengths[FEATURES] if rank else 1 for _, rank in self.parameters]
        at = self.parameters.index(parameter)
        return np.arange(sum(counts[:at]), sum(counts[: at + 1]))

    @property
    def size(self) -> int:
        return int(self.place(self.parameters[-1])[-1]) + 1

    def compile(self, term: Term, *inputs: str, over: str = "") -> Callable[..., Array]:
        """A function of θ, the response and the named scalars. Its result is flat, with an entry for each `over`."""
        axes = self.axes
        origins = {
            (key, at): axes.origins[kind] for key, kinds in axes.signatures.items() for at, kind in enumerate(kinds)
        }
        variables = frozenset([*inputs, self.response[0], *[name for name, _ in self.parameters]])
        scope = Scope(self.tables, variables, origins, axes.sides)
        if over:
            kind = axes.indices[over]
            scope = scope.with_index(over, np.arange(axes.lengths[kind], dtype=float) + axes.origins[kind])
        code = compile_term(term, scope)
        places = {key: self.place(key) if key[1] else self.place(key)[0] for key in self.parameters}

        def evaluate(theta: Array, response: Array, *scalars: float) -> Array:
            values = {key: np.asarray(theta[place]) for key, place in places.items()} | {self.response: response}
            return code(values | {(name, 0): np.asarray(x) for name, x in zip(inputs, scalars, strict=True)}).ravel()

        return evaluate
