"""Puts the commands together."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from verify import __version__

COMMANDS = ("audit", "rule", "derive", "fit", "clt", "report")


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """When `arguments` name a command, only that one is loaded."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_main)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        app.command(name)(import_module(f"verify.cli.{name}").command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"verify {__version__}")
        raise typer.Exit


def _main(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Check the mathematics in machine-learning and statistics course notes."""
