"""`verify clt`."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich.console import Console
lazy from rich.progress import Progress

from verify.cli.errors import complain, fail
lazy from simulations import THEOREMS, InvalidInput, Result, Settings
lazy from verify.output.limit_theorems import render_json, render_markdown, render_text

# The options that each theorem takes, beyond those that all share.
_OWN_OPTIONS = {"lindeberg-levy": ("--dist",), "lyapunov": ("--dist", "--delta"), "de-moivre-laplace": ("--p",)}
_FORMATS = ("text", "json", "markdown")
_INTERRUPTED = 130


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


_DIST_HELP = (
    "A scipy.stats distribution, whose parameters may depend on the index k: 'gamma(a=2)', 'bernoulli(p=1/k)'. "
    "Default: expon, or uniform(scale=k) for lyapunov."
)


# Numbers arrive as text, so that 1e6 is a count and a mistake gets a one-line message.
def command(
    theorem: Annotated[str, typer.Argument(help="lindeberg-levy, lyapunov or de-moivre-laplace.")],
    dist: Annotated[str | None, _option("--dist", "TEXT", _DIST_HELP)] = None,
    p: Annotated[str | None, _option("--p", "P", "Chance of success, for de-moivre-laplace. Default: 0.5.")] = None,
    n: Annotated[str | None, _option("--n", "N,N,...", "Numbers of summands. Default: 1,4,16,64,256,1024.")] = None,
    reps: Annotated[str | None, _option("--reps", "COUNT", "Repetitions. Default: 200000.")] = None,
    delta: Annotated[str | None, _option("--delta", "δ", "Lyapunov's δ. Default: 1, or less for heavy tails.")] = None,
    error_rate: Annotated[
        str | None, _option("--error-rate", "RATE", "Chance that any distance leaves its band. Default: 0.001.")
    ] = None,
    seed: Annotated[str | None, _option("--seed", "SEED", "Default: 0.")] = None,
    jobs: Annotated[str | None, _option("--jobs", "COUNT", "Threads. Default: one for each core.")] = None,
    format: Annotated[str, _option("--format", "FORMAT", "text, json or markdown. Default: text.")] = "text",
    output: Annotated[
        Path | None, _option("--output", "FILE", "Write to a file. Markdown's figures go to a folder beside it.")
    ] = None,
) -> None:
    """Check a central limit theorem by simulation. Exit status 1 means that it fails."""
    name = _theorem_name(theorem)
    for option, value in {"--dist": dist, "--p": p, "--delta": delta}.items():
        if value is not None and option not in _OWN_OPTIONS[name]:
            fail(f"{option} does not apply to {name}, which takes {' and '.join(_OWN_OPTIONS[name])}")
    if format not in _FORMATS:
        fail(f"unknown format {format!r}: choose from {', '.join(_FORMATS)}")
    if output is not None and (os.path.isdir(output) or not os.path.isdir(output.parent)):  # noqa: PTH112, never raises
        fail(f"cannot write {output}: give the name of a file in a folder that exists")
    own = _given(summands=dist, p=_number("--p", p), delta=_number("--delta", delta))
    shared = _given(
        sizes=_sizes(n),
        repetitions=_number("--reps", reps),
        error_rate=_number("--error-rate", error_rate),
        seed=_number("--seed", seed),
        jobs=_number("--jobs", jobs),
    )
    try:
        result = _simulate(name, own, shared)
        _write(result, format, output)
    except KeyboardInterrupt:
        complain("the simulation was stopped before it reached a verdict", level="interrupted")
        raise typer.Exit(_INTERRUPTED) from None
    raise typer.Exit(int(result.verdict == "fails"))


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _theorem_name(text: str) -> str:
    """Accept a name as it is printed, such as Lindeberg–Lévy."""
    name = "-".join(re.findall(r"[^\W_]+", text.lower().replace("é", "e")))
    if name not in _OWN_OPTIONS:
        fail(f"unknown theorem {text!r}: choose from {', '.join(_OWN_OPTIONS)}")
    return name


def _number(option: str, text: str | None) -> float | None:
    """Read 1000, 1,000, 1e3 or 1/3."""
    if text is None:
        return None
    plain = unicodedata.normalize("NFKC", text).strip()
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", plain):
        plain = plain.replace(",", "")
    numerator, slash, denominator = plain.partition("/")
    try:
        return int(plain) if plain.isdecimal() else float(numerator) / (float(denominator) if slash else 1)
    except ValueError, ZeroDivisionError:
        fail(f"{option} needs a number, not {text[:40]!r}")


def _sizes(text: str | None) -> tuple[float | None, ...] | None:
    if text is None:
        return None
    parts = re.findall(r"[^\s,;、]+", unicodedata.normalize("NFKC", text))
    if any(re.fullmatch(r"0\d\d", part) for part in parts):
        fail("commas in --n separate the sizes: write 1024, not 1,024")
    return tuple(_number("--n", part) for part in parts)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A bar on a terminal. Logs and pipes get nothing."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Simulating", total=1)
        yield lambda share: bar.update(task, completed=share)


def _simulate(name: str, own: dict[str, Any], shared: dict[str, Any]) -> Result:
    try:
        with _progress() as progress:
            return THEOREMS[name](**own, settings=Settings(**shared, progress=progress))
    except InvalidInput as error:
        fail(str(error))


def _render(result: Result, format: str, output: Path | None) -> str:
    if format != "markdown":
        return render_json(result) if format == "json" else render_text(result)
    if output is not None:
        return render_markdown(result, output.with_name(f"{output.stem}-figures"))
    if sys.stdout.isatty():
        complain("add --output FILE to get the figures", level="note")
    return render_markdown(result, embed=not sys.stdout.isatty())


def _write(result: Result, format: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(_render(result, format, None))
        return
    try:
        output.write_text(_render(result, format, output), encoding="utf-8")
    except OSError as error:
        fail(f"cannot write {error.filename or output}: {error.strerror}")
