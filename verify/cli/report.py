"""`verify report`."""

from functools import partial
from operator import call
from pathlib import Path
from typing import Annotated, Any

import typer

from verify.cli.errors import complain, fail, finish
lazy from simulations import THEOREMS, Settings
lazy from verify.auditing.batch import audit_notes, gather
lazy from verify.auditing.config import BadSettings
lazy from verify.auditing.workers import Lost, available_cores, run_tasks
lazy from verify.derivations import derive
lazy from verify.oracle import fit_note, fit_standard
lazy from verify.output import bundle
lazy from verify.output.bundle import Part, derivations_part, fits_part, theorems_part
lazy from verify.reports import FileReport

# Each theorem with an argument that meets its hypotheses, and one that breaks them.
_SIMULATIONS: tuple[tuple[str, Any], ...] = (
    ("lindeberg-levy", "expon"),
    ("lindeberg-levy", "cauchy"),
    ("lyapunov", "uniform(scale=k)"),
    ("lyapunov", "bernoulli(p=1/k**2)"),
    ("de-moivre-laplace", 0.3),
    ("de-moivre-laplace", 0),
)
_SECONDS_FOR_A_PART = 3600


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder, or an earlier report.")],
    paths: Annotated[list[str] | None, typer.Argument(metavar="NOTE", help="Notes or folders to audit.")] = None,
) -> None:
    """Write the audit, derivations, fits and limit theorems to a folder, as Markdown with figures."""
    try:
        _prepare(output)
        reports = _audit(paths, output) if paths else []
        sound = _write(reports, output)
    except OSError as error:
        fail(f"--output: cannot write {error.filename or output}: {error.strerror}")
    complain(str(output / "README.md"), "wrote")
    finish([report.error for report in reports], failed=not sound)


def _prepare(output: Path) -> None:
    """A report has a README.md, so it must not land on somebody's own."""
    output.mkdir(parents=True, exist_ok=True)
    visible = {entry.name for entry in output.iterdir() if not entry.name.startswith(".")} - {"figures"}
    if visible and "verdicts.json" not in visible:
        fail(f"--output: {output} holds other files; give a new folder, or one with an earlier report")
    (output / "figures").mkdir(exist_ok=True)


def _audit(paths: list[str], output: Path) -> list[FileReport]:
    try:
        notes = gather(paths)
    except BadSettings as error:
        fail(str(error))
    return audit_notes([note for note in notes if Path(note.path).resolve().parent != output.resolve()])


def _write(reports: list[FileReport], output: Path) -> bool:
    """Whether the standard results all came out as they should."""
    notes, figures = tuple(report.path for report in reports if not report.error), output / "figures"
    tasks = [partial(_derivations), partial(_fits, notes, figures), partial(_theorems, figures)]
    # Results are keyed by their task, so the order of the parts does not depend on which one ends first.
    results = dict(run_tasks(call, tasks[::-1], jobs=available_cores(), timeout=_SECONDS_FOR_A_PART))
    parts = [bundle.audit_part(reports)] if reports else []
    for task in tasks:
        if isinstance(part := results[task], Lost):
            fail(f"the {task.func.__name__.strip('_')} were not written: {part.cause}")
        parts.append(part)
    for name, page in bundle.pages(parts).items():
        (output / name).write_text(page, encoding="utf-8", newline="")
    return all(part.sound for part in parts)


def _derivations() -> Part:
    return derivations_part(derive())


def _fits(notes: tuple[str, ...], figures: Path) -> Part:
    return fits_part(fit_standard() + [fit for note in notes for fit in fit_note(note)], figures)


def _theorems(figures: Path) -> Part:
    settings = Settings(repetitions=50_000)
    return theorems_part([THEOREMS[name](argument, settings) for name, argument in _SIMULATIONS], figures)
