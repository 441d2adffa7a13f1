"""Results -> text. A format is a module with a function `render(reports, options)`, and a line in `FORMATS`."""

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

lazy from verify.reports import FileReport

FORMATS = {
    "text": "terminal",
    "json": "json",
    "markdown": "markdown",
    "html": "html",
    "github": "github",
    "sarif": "sarif",
}


class Options(NamedTuple):
    colour: bool = False
    verbose: bool = False
    """Show every claim, in formats that otherwise show only findings."""
    statistics: bool = False
    """Add counts by rule and by the reason for `unchecked`."""
    jobs: int = 1
    """How many processes a slow format may use."""


def render(
    reports: Sequence[FileReport],
    format: str,
    *,
    colour: bool = False,
    verbose: bool = False,
    statistics: bool = False,
    jobs: int = 1,
) -> str:
    module = import_module(f"verify.output.{FORMATS[format]}")
    text: str = module.render(reports, Options(colour, verbose, statistics, jobs))
    return text
