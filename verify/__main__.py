"""The `verify` command."""

import gc
import io
import os
import sys


def main() -> None:
    # Importing SymPy makes some 300,000 lasting objects; at the default threshold they are scanned again and again.
    gc.set_threshold(500_000)
    # CPython maps and unmaps a 16 KB block of frames whenever a call crosses its edge, which nested imports and tree
    # walks do thousands of times. One oversized frame makes it take a single block with a megabyte to spare.
    _run.__code__ = _run.__code__.replace(co_stacksize=2**17)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As in `verify audit . | head`. A normal exit would flush, and fail again.
        os._exit(1)
    finally:
        gc.freeze()  # Spares the interpreter a last full collection.


def _run(arguments: list[str]) -> None:
    if arguments[:1] == ["audit"]:
        from verify.cli import audit

        audit.main(arguments[1:])
    from verify.cli.app import build_app

    build_app(arguments)(arguments, prog_name="verify")


if __name__ == "__main__":
    main()
