"""Puts the commands together."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from verify import __version__
from verify.cli import audit

COMMANDS = ("audit", "rule", "derive", "fit", "clt", "report")
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """When `arguments` name a command, only that one is loaded."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_main)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        if name == "audit":
            app.command(name, help=audit.SUMMARY, add_help_option=False, context_settings=_PASS_THROUGH)(_audit)
        else:
            app.command(name)(import_module(f"verify.cli.{name}").command)
    return app


def _audit(context: typer.Context) -> None:
    audit.main(context.args)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"verify {__version__}")
        raise typer.Exit


def _main(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Check the mathematics in machine-learning and statistics course notes."""
