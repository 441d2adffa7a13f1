"""Checks the mathematics in machine-learning and statistics course notes."""

# pytest imports this package in every run, and `verify --help` needs none of these.
lazy from verify.auditing.formulas import assert_holds, check
lazy from verify.auditing.note import audit
lazy from verify.derivations import derive
lazy from verify.oracle import fit
lazy from verify.results import Verdict

__all__ = ["Verdict", "assert_holds", "audit", "check", "derive", "fit"]
__version__ = "0.1.0"
