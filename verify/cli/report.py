"""`verify report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verify.cli.errors import complain, fail, finish

if TYPE_CHECKING:
    from verify.reports import FileReport

# A theorem, its argument, and whether the sums should tend to the normal law.
_SIMULATIONS: tuple[tuple[str, Any, bool], ...] = (
    ("lindeberg-levy", "expon", True),
    ("lindeberg-levy", "cauchy", False),
    ("lyapunov", "uniform(scale=k)", True),
    ("lyapunov", "bernoulli(p=1/k**2)", False),
    ("de-moivre-laplace", 0.3, True),
    ("de-moivre-laplace", 0, False),
)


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


def _audit(paths: list[str], output: Path) -> list["FileReport"]:
    from verify.auditing.batch import audit_notes, gather
    from verify.auditing.config import BadSettings

    try:
        notes = gather(paths)
    except BadSettings as error:
        fail(str(error))
    return audit_notes([note for note in notes if Path(note.path).resolve().parent != output.resolve()])


def _write(reports: list["FileReport"], output: Path) -> bool:
    """Whether the standard results all came out as they should."""
    from simulations import THEOREMS, Settings
    from verify.derivations import derive
    from verify.oracle import fit_note, fit_standard
    from verify.output import bundle

    derivations, standard = derive(), fit_standard()
    written = [fit for report in reports if not report.error for fit in fit_note(report.path)]
    settings = Settings(repetitions=50_000)
    simulated = [(THEOREMS[name](argument, settings), converges) for name, argument, converges in _SIMULATIONS]
    parts = [
        *([bundle.audit_part(reports)] if reports else []),
        bundle.derivations_part(derivations),
        bundle.fits_part(standard + written, output / "figures"),
        bundle.theorems_part([result for result, _ in simulated], output / "figures"),
    ]
    for name, page in bundle.pages(parts).items():
        (output / name).write_text(page, encoding="utf-8", newline="")
    return (
        all(derivation.holds for derivation in derivations)
        and not any(fit.verdict.blames_the_rule for fit in standard)
        and all((result.verdict == "converges") == converges for result, converges in simulated)
    )
