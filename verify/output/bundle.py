"""The pages that `verify report` writes."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from verify.output import markup, render
from verify.output.evidence import location
from verify.reports import FileReport
lazy from simulations import Result
lazy from verify.derivations import Derivation
lazy from verify.oracle import Fit
lazy from verify.output import derivations, fits, limit_theorems

# Each part is written by its own worker, which should load only that part's libraries.


class Part(NamedTuple):
    title: str
    pages: dict[str, str]
    """By file name. The index links to each."""
    verdicts: list[tuple[str, str]]
    """Pairs of a subject and its verdict."""
    sound: bool = True
    """Whether the standard results in it came out as they should."""


def audit_part(reports: Sequence[FileReport]) -> Part:
    verdicts = [(location(each.path, claim.place), str(claim.verdict)) for each in reports for claim in each.claims]
    pages = {"audit.md": render(reports, "markdown"), "audit.html": render(reports, "html")}
    return Part("Audit of the notes", pages, verdicts)


def derivations_part(worked: Sequence[Derivation]) -> Part:
    verdicts = [
        (f"{each.name} {step.name}", str(verdict))
        for each in worked
        for step in each.steps
        for verdict in step.verdicts
    ]
    return Part(
        "Derivations",
        {"derivations.md": derivations.render_markdown(worked)},
        verdicts,
        all(each.holds for each in worked),
    )


def fits_part(runs: Sequence[Fit], figures: Path) -> Part:
    verdicts = [
        (f"{f'{run.path}:{run.line} ' if run.path else ''}{run.name} on {run.dataset}", str(run.verdict))
        for run in runs
    ]
    sound = not any(run.verdict.blames_the_rule for run in runs if not run.path)
    return Part("Update rules against statsmodels", {"fits.md": fits.render_markdown(runs, figures)}, verdicts, sound)


def theorems_part(results: Sequence[Result], figures: Path) -> Part:
    opening = "# Limit theorems\n\nEach theorem is simulated where its hypotheses hold, and where they are broken.\n"
    page = "\n".join([opening, *(limit_theorems.render_markdown(result, figures) for result in results)])
    verdicts = [(f"{result.theorem} {result.summands}", str(result.verdict)) for result in results]
    sound = all((result.verdict == "converges") == (result.hypotheses == "hold") for result in results)
    return Part("Limit theorems", {"limit-theorems.md": page}, verdicts, sound)


def pages(parts: Sequence[Part]) -> dict[str, str]:
    """Every part's pages, an index, and the verdicts alone, which do not vary with the machine as numbers do."""
    rows = [
        [part.title, ", ".join(f"[{name}]({name})" for name in part.pages), _tally(part.verdicts)] for part in parts
    ]
    index = f"# Reports\n\nWritten by `verify report`.\n\n{markup.table(['Part', 'Pages', 'Verdicts'], rows)}\n"
    verdicts = {part.title: [f"{subject}: {verdict}" for subject, verdict in part.verdicts] for part in parts}
    written = {name: page for part in parts for name, page in part.pages.items()}
    return {"verdicts.json": json.dumps(verdicts, indent=1) + "\n", "README.md": index, **written}


def _tally(verdicts: Iterable[tuple[str, str]]) -> str:
    counts = Counter(verdict for _, verdict in verdicts)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()) or "none"
