"""How every command reports bad input."""

import sys
from typing import NoReturn

from verify.output.escaping import printable


def complain(message: str, level: str = "error") -> None:
    print(printable(f"{level}: {message}"), file=sys.stderr)


def fail(message: str) -> NoReturn:
    complain(message)
    raise SystemExit(2)
