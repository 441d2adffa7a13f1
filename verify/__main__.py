"""The `verify` command."""

import gc
import io
import sys


def main() -> None:
    # Importing SymPy makes some 300,000 lasting objects; at the default threshold they are scanned again and again.
    gc.set_threshold(500_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    from verify.cli.app import build_app

    try:
        build_app(sys.argv[1:])(prog_name="verify")
    finally:
        gc.freeze()  # Spares the interpreter a last full collection.


if __name__ == "__main__":
    main()
