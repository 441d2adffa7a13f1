"""The standard results, computed by SymPy from their models and checked by the audit."""

from verify.derivations.catalogue import NAMES, work_out
from verify.derivations.note import check
from verify.derivations.steps import Derivation

__all__ = ["NAMES", "Derivation", "derive", "work_out"]


def derive(*names: str) -> list[Derivation]:
    """The named derivations, or all of them, with a verdict on each line. An unknown name raises `ValueError`."""
    return [check(derivation) for derivation in [work_out(name) for name in names or NAMES]]
