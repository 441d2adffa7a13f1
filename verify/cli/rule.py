"""`verify rule`."""

from typing import Annotated

import typer

from verify.cli.errors import fail
lazy from verify.auditing.rules import explain, rule_modules, summarise, unknown_name


def command(
    name: Annotated[str | None, typer.Argument(help="The rule to explain. Without it, all are listed.")] = None,
    manual: Annotated[bool, typer.Option("--all", help="Print every rule's entry as one Markdown page.")] = False,
) -> None:
    """Explain a rule."""
    rules = rule_modules()
    if manual:
        print("# Rules\n\nEvery claim names the rule that decided it. `verify rule NAME` prints the rule's entry, and")
        print("`make docs` writes this page from the docstrings in `verify/checks/rules/`.")
        for rule in rules:
            print(f"\n## {rule}\n\n{explain(rule)}")
    elif name is None:
        for rule in rules:
            print(f"{rule:{max(map(len, rules))}}  {summarise(rule)}")
    elif name in rules:
        print(f"# {name}\n\n{explain(name)}")
    else:
        fail(unknown_name("rule", name, rules))
