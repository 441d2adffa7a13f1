"""The `verify` command."""

import gc
import io
import os
import sys

from verify.auditing.tuning import run_tuned
lazy from verify.cli import audit
lazy from verify.cli.app import build_app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        run_tuned(_run)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As in `verify audit . | head`. A normal exit would flush, and fail again.
        os._exit(1)
    finally:
        gc.freeze()  # Spares the interpreter a last full collection.


def _run() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["audit"]:
        audit.main(arguments[1:])
    build_app(arguments)(arguments, prog_name="verify")


if __name__ == "__main__":
    main()
