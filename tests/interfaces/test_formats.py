"""Each output format, on hand-made claims."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from verify.output import FORMATS, markup, render
from verify.output.mathml import Stretch, typeset
from verify.output.terminal import describe
from verify.reports import FileReport
from verify.results import Counterexample, Edit, Repair, Verdict

ReportOn = Callable[..., FileReport]

HOSTILE = "\x1b[2J\n::error::x ##[group]y <script>z</script> <img src=x onerror=y> [a](http://b) \u202e|`$"


class Tags(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.found: list[tuple[str, dict[str, str | None]]] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, dict(attrs)))


@pytest.fixture
def wrong(report_on: ReportOn) -> FileReport:
    repair = Repair("change - to +", "2a = a + a", (Edit(11, 12, "-", "+"),), safe=True)
    example = Counterexample((("a", "1"),), "2", "0")
    return report_on("于是 $2a = a - a$。\n", "= a - a", latex="2a = a - a", repair=repair, counterexample=example)


@pytest.fixture
def hostile(report_on: ReportOn) -> list[FileReport]:
    formula = r"a = \text{<script>z</script>} \href{javascript:x}{b} \style{color:red}{c}"
    source = f"{HOSTILE[:-2]}\n\n# <b onclick=x>\n\n$${formula}$$ \x1b[1m\n\n```\n</pre><script>\n```\n"
    evidence = {"message": HOSTILE, "latex": formula + HOSTILE, "assumptions": (HOSTILE,), "condition": HOSTILE}
    report = report_on(source, formula[2:], f"::{HOSTILE}.md", repair=Repair(HOSTILE, HOSTILE), **evidence)
    return [report, FileReport(HOSTILE + "\udcff", None, (), HOSTILE)]


def test_a_finding_shows_line_caret_counterexample_and_fix(wrong: FileReport) -> None:
    assert describe(wrong.claims[0], wrong.document).splitlines() == [
        "note.md:1:8: refuted: The sides differ. [step]",
        "    1 | 于是 $2a = a - a$。",
        "      |          ^^^^^^^",
        "      = counterexample: at a = 1, the left side is 2 and the right side is 0",
        "      = fix: change - to +",
        "    1 | 于是 $2a = a + a$。",
        "      |              ~",
    ]


def test_a_long_line_is_cut_around_the_fault(report_on: ReportOn) -> None:
    report = report_on("word " * 200 + "$a = b$" + " word" * 200, "= b")
    line, carets = describe(report.claims[0], report.document).splitlines()[1:]
    assert len(line) < 125
    assert line[carets.index("^") :].startswith("= b$")


def test_a_copied_error_is_shown_under_its_origin_or_alone_without_it(wrong: FileReport) -> None:
    origin = wrong.claims[0]
    copy = replace(origin, place=replace(origin.place, column=9, start=8), caused_by=origin.place)
    together = render([replace(wrong, claims=(origin, copy))], "text")
    assert together.count("refuted:") == 1
    assert "copied at: note.md:1:9" in together
    assert "copies the error on line 1" in render([replace(wrong, claims=(copy,))], "text")


@pytest.mark.parametrize(
    ("path", "comment"), [("a.md", "<!-- verify: assume x > 0 -->"), ("a.tex", "% verify: assume x > 0")]
)
def test_a_conditional_shows_the_comment_that_settles_it(report_on: ReportOn, path: str, comment: str) -> None:
    assert comment in render(
        [report_on("$a = b$", "= b", path, verdict=Verdict.CONDITIONAL, condition="x > 0")], "text"
    )


def test_unchecked_claims_are_counted_and_explained_on_request(report_on: ReportOn) -> None:
    reports = [report_on("$a = b$", "= b", verdict=Verdict.UNCHECKED, message="b is unknown.", reason="unknown-symbol")]
    assert "1 unchecked" in render(reports, "text")
    assert "b is unknown." not in render(reports, "text")
    assert "b is unknown." in render(reports, "text", verbose=True)
    assert re.search(r"unknown-symbol +1", render(reports, "text", statistics=True))
    assert json.loads(render(reports, "json", statistics=True))["statistics"]["unchecked"] == {"unknown-symbol": 1}


def test_json_has_the_fixed_fields(wrong: FileReport) -> None:
    result = json.loads(render([wrong], "json"))
    claim = result["files"][0]["claims"][0]
    assert (result["schema"], result["files"][0]["path"]) == (1, "note.md")
    assert [claim[key] for key in ("line", "column", "end_line", "end_column", "verdict")] == [1, 8, 1, 15, "refuted"]
    assert claim["counterexample"] == {"values": [["a", "1"]], "left": "2", "right": "0"}


def test_a_github_annotation_escapes_its_properties(wrong: FileReport) -> None:
    line = render([replace(wrong, path="a,b:100%.md")], "github").splitlines()[0]
    assert line.startswith("::error title=refuted (step),file=a%2Cb%3A100%25.md,line=1,endLine=1,col=8,endColumn=15::")
    assert line.endswith("%0Afix: change - to +")


@pytest.mark.skipif("SARIF_SCHEMA" not in os.environ, reason="SARIF_SCHEMA names no copy of the schema")
def test_sarif_meets_the_schema(wrong: FileReport, hostile: list[FileReport], report_on: ReportOn) -> None:
    cell = {"cell_type": "markdown", "source": "$a = b$"}
    notebook = report_on(json.dumps({"cells": [cell], "nbformat": 4}), "= b", "a.ipynb")
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text(encoding="utf-8"))
    log = json.loads(render([wrong, notebook, *hostile], "sarif"))
    jsonschema.validate(log, schema)
    assert len(log["runs"][0]["results"]) == 3


def test_a_sarif_fingerprint_survives_a_move(report_on: ReportOn) -> None:
    logs = [json.loads(render([report_on(source, "= b")], "sarif")) for source in ("$a = b$", "Text.\n\n$a = b$")]
    first, moved = (log["runs"][0]["results"][0] for log in logs)
    assert first["locations"] != moved["locations"]
    assert first["partialFingerprints"] == moved["partialFingerprints"]


def test_markdown_gives_findings_before_steps(wrong: FileReport) -> None:
    page = render([wrong], "markdown")
    parts = ["1 refuted", "As written", "```math\n2a = a - a", "Why it fails", "```math\n2a = a + a", "$`2a = a - a`$"]
    assert sorted(parts, key=page.index) == parts


def test_markdown_mathematics_avoids_what_github_refuses() -> None:
    latex = r"\operatorname{tr}(A) \label{x} < \|x\| + P(a|b)"
    assert markup.inline_math(latex) == r"$`\mathrm{tr}(A) \lt  \Vert x\Vert  + P(a\vert b)`$"
    assert r"\begin{aligned} a &= b \\ &= c \end{aligned}" in markup.display_math("a &= b \\\\[2pt]\n &= c")


def test_html_is_the_same_from_workers(wrong: FileReport) -> None:
    reports = [wrong, FileReport("lost.md", None, (), "lost.md: <b>unreadable</b>"), wrong]
    assert render(reports, "html", jobs=2) == render(reports, "html")


def test_html_marks_each_step_and_links_it_to_its_evidence(wrong: FileReport) -> None:
    tags = Tags(render([wrong], "html")).found
    assert ("mrow", {"class": "step refuted"}) in tags
    cards = {attributes["id"] for tag, attributes in tags if tag == "aside"}
    assert {attributes["popovertarget"] for tag, attributes in tags if tag == "button"} == cards != set()


def test_a_step_that_runs_over_rows_is_marked_in_each() -> None:
    latex = r"\begin{align} a &= b \\ &\quad + \mathbf{c} \end{align}"
    page = typeset(latex, display=True, stretches=[Stretch(latex.index("="), latex.index(r" \end"), "step", "END")])
    assert page is not None
    marked = [re.sub("<.*?>", "", cell) for cell in page.split("<mtd") if 'class="step"' in cell]
    assert [cell.partition(">")[2] for cell in marked if cell.partition(">")[2]] == ["=b", "+𝐜END"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*'{}^_&<>"a1 ', r"\\", r"\text", r"\frac", r"\left", r"\href", r"\def", "&#x0003C;"])))
def test_any_formula_gives_only_mathml(tokens: list[str]) -> None:
    page = typeset("".join(tokens), display=True) or ""
    assert all(tag.startswith("m") and "href" not in attributes for tag, attributes in Tags(page).found)


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_lets_control_characters_through(hostile: list[FileReport], format: str) -> None:
    assert not re.search("[\x1b\u202e\udcff]", render(hostile, format, verbose=True))


@pytest.mark.parametrize(("format", "commands"), [("text", 0), ("json", 0), ("sarif", 0), ("github", 2)])
def test_a_note_cannot_issue_workflow_commands(hostile: list[FileReport], format: str, commands: int) -> None:
    log = render(hostile, format)
    assert sum(line.lstrip().startswith("::") for line in log.splitlines()) == commands
    assert "##[" not in log


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_a_note_cannot_put_markup_in_a_page(hostile: list[FileReport], format: str) -> None:
    page = render(hostile, format)
    for tag, attributes in Tags(page if format == "html" else MarkdownIt().enable("table").render(page)).found:
        assert tag not in ("script", "img")
        assert not {"onclick", "onerror", "src"} & set(attributes)
        assert (attributes.get("href") or "#").startswith("#")
        assert "color" not in (attributes.get("style") or "")
