"""One offline page: each note typeset, with every step marked by its verdict and its evidence a click away."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from verify.auditing.batch import TIMEOUT
from verify.auditing.workers import Lost, run_tasks
from verify.documents.formats import format_of
from verify.documents.model import Document, Span
from verify.output import Options
from verify.output.escaping import visible
from verify.output.evidence import MARKS, evidence, line_name
from verify.output.mathml import Stretch, typeset
from verify.output.statistics import summary, tables
from verify.reports import FileReport, count_verdicts
from verify.results import Claim, Verdict

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_CHINESE = re.compile("[\u4e00-\u9fff]")


class Step(NamedTuple):
    name: str
    """The id of the card that holds its evidence."""
    claim: Claim


class Block(NamedTuple):
    kind: str
    content: Markup
    level: int = 0


def render(reports: Sequence[FileReport], options: Options) -> str:
    return _fill("page.html", reports, options)


def note_fragment(report: FileReport) -> str:
    """The same without a page around it, for Jupyter."""
    return _fill("audit.html", [report], Options())


def claims_fragment(claims: Sequence[Claim]) -> str:
    """The evidence for claims that belong to no note, for Jupyter."""
    return _environment().get_template("claims.html").render(claims=claims, path="")


def _fill(template: str, reports: Sequence[FileReport], options: Options) -> str:
    page = _environment().get_template(template)
    return page.render(
        reports=reports,
        articles=_articles(reports, options.jobs),
        summary=summary(reports),
        counts=count_verdicts(reports),
        statistics=tables(reports) if options.statistics else [],
    )


def _articles(reports: Sequence[FileReport], jobs: int) -> list[Markup]:
    """Typesetting a book takes longer than reading its verdicts from the cache, so workers share the notes."""
    shared = reports if min(jobs, len(reports)) > 1 else []
    results = run_tasks(_article, shared, jobs=jobs, timeout=TIMEOUT)
    done = {id(report): result for report, result in results if not isinstance(result, Lost)}
    return [done.get(id(report)) or _article(report) for report in reports]


def _article(report: FileReport) -> Markup:
    # Several results can share a notebook's page, so ids depend on the content.
    prefix = sha256(ascii([report.path, report.claims]).encode()).hexdigest()[:10]
    steps = [Step(f"step-{prefix}-{number}", claim) for number, claim in enumerate(report.claims)]
    blocks = list(_blocks(report.document, steps)) if report.document else []
    language = "zh" if report.document and _CHINESE.search(report.document.source) else "en"
    article = _environment().get_template("note.html")
    return Markup(article.render(report=report, steps=steps, blocks=blocks, language=language))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value), "\n\t"),
    )
    environment.globals.update(marks=MARKS, evidence=evidence, line_name=line_name, shown=_shown, format_of=format_of)
    return environment


def _blocks(document: Document, steps: Sequence[Step]) -> Iterator[Block]:
    spans = [span for span in document.spans if span.kind != "directive"]
    steps_of: dict[int, list[Step]] = defaultdict(list)
    for step in steps:
        steps_of[max(bisect_left(spans, step.claim.place.end, key=lambda span: span.start) - 1, 0)].append(step)
    paragraph = Markup()
    for number, span in enumerate(spans):
        if span.kind == "inline":
            paragraph += _formula(span, steps_of[number])
        elif span.kind == "prose":
            first, *others = _PARAGRAPH_BREAK.split(span.text)
            paragraph += _text(first)
            for text in others:
                yield Block("paragraph", paragraph)
                paragraph = _text(text)
            paragraph += _badges(steps_of[number])
        else:
            yield Block("paragraph", paragraph)
            paragraph = Markup()
            yield _block(span, steps_of[number])
    yield Block("paragraph", paragraph)


def _block(span: Span, steps: Sequence[Step]) -> Block:
    if span.kind == "display":
        return Block("display", _formula(span, steps))
    return Block(span.kind, _text(span.text.strip("\r\n")) + _badges(steps), span.level)


def _formula(span: Span, steps: Sequence[Step]) -> Markup:
    """Marks each step where it stands. Failing that, the marks follow the formula, or its source."""
    display = span.kind == "display"
    stretches = [_stretch(span, step) for step in steps]
    if not span.problem and (marked := typeset(span.text, display=display, stretches=stretches)):
        return Markup(marked)
    plain = None if span.problem else typeset(span.text, display=display)
    return (Markup(plain) if plain else _source(span.text)) + _badges(steps)


def _stretch(span: Span, step: Step) -> Stretch:
    place = step.claim.place
    if span.origins is None:
        start, end = max(place.start - span.start, 0), min(place.end - span.start, len(span.text))
    else:
        inside = [at for at, (first, last) in enumerate(span.origins) if first < place.end and place.start < last]
        start, end = (inside[0], inside[-1] + 1) if inside else (0, len(span.text))
    return Stretch(start, end, f"step {step.claim.verdict}", _badges([step]))


def _shown(claim: Claim, latex: str, *, corrected: bool = False) -> Markup:
    as_source = claim.rule == "code" or (claim.verdict is Verdict.SLIP and not corrected)
    page = None if as_source else typeset(latex, display=True)
    return Markup(page) if page else _source(latex)


def _badges(steps: Sequence[Step]) -> Markup:
    button = Markup('<button class="mark {0}" popovertarget="{1}" title="{0}" aria-label="{0}">{2}</button>')
    return Markup().join(button.format(claim.verdict, name, MARKS[claim.verdict]) for name, claim in steps)


def _source(latex: str) -> Markup:
    return Markup("<code>{}</code>").format(_text(latex))


def _text(words: str) -> Markup:
    return escape(visible(words.replace("\r", ""), "\n\t"))
