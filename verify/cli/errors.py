"""How every command reports bad input."""

import sys
from collections.abc import Iterable
from typing import NoReturn

from verify.output.escaping import printable


def complain(message: str, level: str = "error") -> None:
    print(printable(f"{level}: {message}"), file=sys.stderr)


def fail(message: str) -> NoReturn:
    complain(message)
    raise SystemExit(2)


def finish(errors: Iterable[str], *, failed: bool) -> NoReturn:
    """Ends a command that went on past bad input. Empty errors are none."""
    messages = list(filter(None, errors))
    for message in messages:
        complain(message)
    raise SystemExit(2 if messages else int(failed))
