"""`verify fit`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

lazy from verify.cli.errors import complain, fail
lazy from verify.documents import UnreadableFile, find_notes
lazy from verify.oracle import fit_note, fit_standard
lazy from verify.output.fits import FORMATS, render_markdown


def command(
    notes: Annotated[
        list[str] | None, typer.Argument(help="Notes whose update rules to run; by default, the derived rules.")
    ] = None,
    format: Annotated[Literal["text", "json", "markdown"], typer.Option(help="How to write the fits.")] = "text",
    output: Annotated[
        Path | None, typer.Option(help="Write to a file. Markdown's figures go to a folder beside it.")
    ] = None,
) -> None:
    """Run update rules on data, and hold the fitted coefficients against statsmodels."""
    fits, is_unreadable = [] if notes else fit_standard(), False
    for path in find_notes(notes, ()) if notes else ():
        try:
            fits += fit_note(path)
        except UnreadableFile as error:
            complain(str(error))
            is_unreadable = True
    if output is None:
        sys.stdout.write(FORMATS[format](fits))
    else:
        try:
            figures = output.parent / f"{output.stem}-figures"
            output.write_text(
                render_markdown(fits, figures) if format == "markdown" else FORMATS[format](fits), "utf-8"
            )
        except OSError as error:
            fail(f"cannot write {error.filename or output}: {error.strerror}")
    raise typer.Exit(2 if is_unreadable else any(fit.verdict.blames_the_rule for fit in fits))
