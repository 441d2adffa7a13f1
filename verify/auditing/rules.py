"""The rules' names and manual entries, read from their modules without importing the engine."""

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path
lazy from difflib import get_close_matches


@cache
def rule_modules() -> dict[str, Path]:
    folder = Path(__file__).parents[1] / "checks" / "rules"
    return {module.stem.replace("_", "-"): module for module in sorted(folder.glob("[!_]*.py"))}


def explain(rule: str) -> str:
    """The rule's manual entry, in Markdown."""
    return ast.get_docstring(ast.parse(rule_modules()[rule].read_bytes())) or ""


def summarise(rule: str) -> str:
    return " ".join(explain(rule).partition("\n\n")[0].split())


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a misspelt rule, setting or comment."""
    choices = sorted(known)
    close = get_close_matches(name, choices, n=1)
    return f"unknown {kind} '{name}'; " + (f"did you mean '{close[0]}'?" if close else f"use {', '.join(choices)}")
