"""Check the three central limit theorems by simulation.

>>> from simulations import Settings, lindeberg_levy
>>> print(lindeberg_levy("gamma(a=2)", Settings(sizes=(16, 256), repetitions=20_000)).verdict)
converges
"""

from simulations.base import InvalidInput, Status
from simulations.results import BinomialErrors, Condition, Result, Row, Verdict
from simulations.settings import Settings
from simulations.summands import Sampler
from simulations.theorems import THEOREMS, de_moivre_laplace, lindeberg_levy, lyapunov

__all__ = [
    "THEOREMS",
    "BinomialErrors",
    "Condition",
    "InvalidInput",
    "Result",
    "Row",
    "Sampler",
    "Settings",
    "Status",
    "Verdict",
    "de_moivre_laplace",
    "lindeberg_levy",
    "lyapunov",
]
