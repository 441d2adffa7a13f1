"""`verify derive`."""

import sys
from typing import Annotated, Literal

import typer

lazy from verify.cli.errors import fail
lazy from verify.derivations import NAMES, derive
lazy from verify.output.derivations import FORMATS


def command(
    names: Annotated[list[str] | None, typer.Argument(help="The derivations to show; all of them by default.")] = None,
    format: Annotated[Literal["text", "json", "markdown"], typer.Option(help="How to write them.")] = "text",
    list_names: Annotated[bool, typer.Option("--list", help="Only list the derivations.")] = False,
) -> None:
    """Derive the standard results step by step, and check each step."""
    if list_names:
        print("\n".join(f"{name:27}{writer.__doc__}" for name, writer in NAMES.items()))
        return
    if unknown := [name for name in names or () if name not in NAMES]:
        fail(f"there is no derivation named {unknown[0]!r}; `verify derive --list` shows them all")
    derivations = derive(*names or ())
    sys.stdout.write(FORMATS[format](derivations))
    raise typer.Exit(not all(derivation.holds for derivation in derivations))
