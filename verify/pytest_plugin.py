"""`pytest --verify-notes PATH`: one test item for each claim. Without the flag nothing else of ours is imported."""

import warnings
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest


class NoteWarning(UserWarning):
    """A slip, or a step that needs a condition which the note does not state."""


class Case(NamedTuple):
    name: str
    line: int
    outcome: str
    text: str


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "the mathematics in notes")
    group.addoption("--verify-notes", action="append", metavar="PATH", help="Test each claim in this note or folder.")
    group.addoption("--verify-strict", action="store_true", help="Fail on slips and conditional steps too.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("verify_notes") and not config.getoption("help"):
        config.addinivalue_line("markers", "verify: a claim in a note")
        config.pluginmanager.register(_Notes(config), "verify-notes-collector")


class _Notes:
    def __init__(self, config: pytest.Config) -> None:
        # Under xdist the controller audits once, and hands the outcomes to its workers.
        handed = getattr(config, "workerinput", {}).get("verify")
        self.cases: dict[str, list[tuple[Any, ...]]] = _audit(config) if handed is None else handed
        self.chosen = self._claim_arguments(config)

    def _claim_arguments(self, config: pytest.Config) -> dict[Path, set[str]]:
        """Takes the notes out of pytest's own arguments, where its doctest plugin would execute them."""
        folder = config.invocation_params.dir
        notes = {(folder / path).resolve() for path in self.cases}
        chosen: dict[Path, set[str]] = {}
        arguments = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else []
        config.args = []
        for argument in arguments:
            path, _, name = argument.partition("::")
            if (file := (folder / path).resolve()) in notes:
                chosen.setdefault(file, set()).add(name)
            else:
                config.args.append(argument)
        return chosen

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["verify"] = self.cases

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result += self._files(collector)
        return report

    def _files(self, session: pytest.Session) -> Iterator[NoteFile]:
        from verify.output.escaping import printable

        root = session.config.rootpath
        for given, cases in self.cases.items():
            path = (session.config.invocation_params.dir / given).resolve()
            names = self.chosen.get(path, set()) if self.chosen else {""}
            shown = printable((path.relative_to(root) if path.is_relative_to(root) else path).as_posix())
            file = NoteFile.from_parent(session, path=root / shown, nodeid=shown)
            file.cases = [Case(*case) for case in cases if names & {"", case[0]}]
            yield file


class NoteFile(pytest.File):
    cases: list[Case]

    def collect(self) -> Iterator[ClaimItem]:
        return (ClaimItem.from_parent(self, name=case.name, case=case) for case in self.cases)


class ClaimItem(pytest.Item):
    def __init__(self, *, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case
        self.add_marker("verify")
        if case.outcome == "skip":
            self.add_marker(pytest.mark.skip(reason=case.text))

    def runtest(self) -> None:
        if self.case.outcome == "fail":
            pytest.fail(self.case.text, pytrace=False)
        if self.case.outcome == "warn":
            # Given the real file name, Python would print the note's line as it is, terminal escapes included.
            warnings.warn_explicit(self.case.text, NoteWarning, f"<{self.path.name}>", self.case.line)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        return self.case.text

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.line - 1, f"{self.path.name} {self.name}"


def _audit(config: pytest.Config) -> dict[str, list[tuple[Any, ...]]]:
    from verify.auditing.batch import audit_notes, gather
    from verify.auditing.config import BadSettings
    from verify.output.escaping import printable
    from verify.output.outcomes import outcomes

    try:
        reports = audit_notes(gather(config.getoption("verify_notes")))
    except BadSettings as error:
        raise pytest.UsageError(printable(str(error))) from None
    strict = config.getoption("verify_strict") or "--strict" in config.invocation_params.args
    return {report.path: list(outcomes(report, strict=strict)) for report in reports}
