"""Checks the mathematics in machine-learning and statistics course notes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.auditing.formulas import assert_holds, check
    from verify.auditing.note import audit
    from verify.derivations import derive
    from verify.oracle import fit
    from verify.results import Verdict

__all__ = ["Verdict", "assert_holds", "audit", "check", "derive", "fit"]
__version__ = "0.1.0"

# Loaded on first use: pytest imports this package in every run, and `verify --help` needs none of it.
_HOMES = {
    "Verdict": "verify.results",
    "assert_holds": "verify.auditing.formulas",
    "audit": "verify.auditing.note",
    "check": "verify.auditing.formulas",
    "derive": "verify.derivations",
    "fit": "verify.oracle",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verify' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
