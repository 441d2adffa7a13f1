"""`verify audit`."""

import sys
from typing import Annotated

import typer


def command(
    paths: Annotated[list[str], typer.Argument()],
    format: Annotated[str, typer.Option()] = "text",
    jobs: Annotated[int | None, typer.Option(min=1)] = None,
    no_cache: Annotated[bool, typer.Option("--no-cache")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v")] = False,
    statistics: Annotated[bool, typer.Option("--statistics")] = False,
) -> None:
    """Check every claim in notes."""
    from verify.auditing.batch import audit_notes, gather
    from verify.cli.errors import complain
    from verify.output import render
    from verify.reports import fails

    reports = audit_notes(gather(paths, cache=not no_cache), jobs=jobs)
    sys.stdout.write(render(reports, format, colour=sys.stdout.isatty(), verbose=verbose, statistics=statistics))
    errors = [report.error for report in reports if report.error]
    for error in errors:
        complain(error)
    raise typer.Exit(2 if errors else any(fails(claim, strict=False) for report in reports for claim in report.claims))
