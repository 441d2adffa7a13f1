"""Runs the examples in the README and the manual.

A fence whose info string has `file=NAME` is written to that file. Then, in order, `pycon` fences run as doctests and
`console` fences in a shell, in a folder that holds `examples/`. In expected output, `...` stands for anything.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from markdown_it import MarkdownIt

from verify.cli.app import COMMANDS, build_app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def fences(page: Path) -> list[tuple[str, str]]:
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


def has_examples(page: Path) -> bool:
    return any(info in ("console", "pycon") for info, _ in fences(page))


def check_console(session: str) -> None:
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        command = command.replace("make demo", "verify audit examples --exit-zero").replace(".venv/bin/", "")
        if not re.search(r"(^|\| )(verify|pytest --verify-notes) ", command):
            continue
        done = subprocess.run(f"{command} 2>&1", shell=True, env=environment, capture_output=True, encoding="utf-8")
        matches = doctest.OutputChecker().check_output(expected, done.stdout, FLAGS)
        assert matches if expected else done.returncode in (0, 1), f"$ {command}\n{done.stdout}"


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
def test_examples(page: Path, write: Callable[[str, str], Path]) -> None:
    shutil.copytree(ROOT / "examples", "examples")
    names: dict[str, Any] = {}
    for info, content in fences(page):
        if file := re.search(r"file=(\S+)", info):
            write(file[1], content)
        elif info == "console":
            check_console(content)
        elif info == "pycon":
            example = doctest.DocTestParser().get_doctest(content, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(example, clear_globs=False).failed
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page: Path) -> None:
    targets = re.findall(r'href="([^":#]+)["#]', MarkdownIt().enable("table").render(page.read_text(encoding="utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_rules_page_is_current(run: Callable[..., Any]) -> None:
    assert (ROOT / "docs/rules.md").read_text(encoding="utf-8") == run("rule", "--all").stdout, "run `make docs`"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command: str) -> None:
    from typer.testing import CliRunner

    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    options = set(re.findall(r"--[a-z-]+", CliRunner().invoke(build_app(), [command, "--help"]).stdout))
    assert options > {"--help"}
    assert [option for option in options if option not in manual] == []
