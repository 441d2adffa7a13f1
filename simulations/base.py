"""The error and the small types that every module here shares."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Status(StrEnum):
    """What is known about a hypothesis."""

    HOLD = "hold"
    BROKEN = "broken"
    UNKNOWN = "unknown"


class InvalidInput(ValueError):
    """The request cannot be simulated. The message is one line and names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__("".join(letter if letter.isprintable() else " " for letter in message))
