"""What is known about the symbols of one claim. The evaluator samples from it and the prover assumes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from verify.terms import Term


class Trait(StrEnum):
    """Each value completes the sentence "x is ...". A trait of x holds for every x_i too."""

    POSITIVE = "positive"
    NONNEGATIVE = "nonnegative"
    NEGATIVE = "negative"
    UNIT = "between 0 and 1"
    BINARY = "0 or 1"
    SIGN = "plus or minus one"
    SIZE = "a positive integer"
    COUNT = "a nonnegative integer"
    INDEX = "an index"
    SIMPLEX = "a probability vector"
    """Positive, and summing to one over the last index."""
    CENTRED = "centred"
    """Summing to zero over the last index."""
    SYMMETRIC = "symmetric"
    DEFINITE = "symmetric positive definite"
    ORTHONORMAL = "orthonormal"
    """X^T X = I."""
    DIAGONAL = "diagonal"
    RANDOM = "random"
    INDEPENDENT = "independent"
    """Of every other random symbol, and from index to index."""
    UNCORRELATED = "uncorrelated"
    """As good as independent, in a claim about means and covariances."""
    IDENTICAL = "identically distributed"
    """From index to index."""
    ARBITRARY = "arbitrary"
    """The note says that nothing more is assumed."""


LABELS = Trait.BINARY, Trait.SIGN
UNRELATED = Trait.INDEPENDENT, Trait.UNCORRELATED
STRUCTURES = Trait.SYMMETRIC, Trait.DEFINITE, Trait.DIAGONAL, Trait.ORTHONORMAL
"""Only a matrix can have one of these."""


@dataclass(frozen=True)
class Setting:
    traits: Mapping[str, frozenset[Trait]] = field(default_factory=dict)
    """By the name of a symbol."""
    ranges: Mapping[str, tuple[Term, Term]] = field(default_factory=dict)
    """The first and last value of each free index, and of the last index of a SIMPLEX or CENTRED symbol."""
    moments: Mapping[str, tuple[Term, Term | None, Term | None]] = field(default_factory=dict)
    """For a random symbol: the symbol with parameters as indices (X_k), then its mean and variance where known."""
    constraints: tuple[Term, ...] = ()
    """Typed `rel` terms that the note states."""

    def has(self, name: str, *traits: Trait) -> bool:
        """Whether the symbol has any of these traits."""
        return name in self.traits and not self.traits[name].isdisjoint(traits)
