import json
from pathlib import Path

import pytest

from verify.documents import UnreadableFile, comment, edited_bytes, parse_document, read_document
from verify.documents.limits import MAX_TEXT_LENGTH

NOTE = "第一节讲的是平方和的公式。\n\n我们先展开，然后得到 $a = b$ 这个结果。\n\n$$\nθ = c\n$$\n"


def saved(text: str, encoding: str, line_end: str) -> bytes:
    mark = "\ufeff" if encoding in ("utf-16-le", "utf-16-be", "utf-32-le") else ""
    return (mark + text.replace("\n", line_end).replace(" =", "\u00a0=")).encode(encoding)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32-le", "gb18030"])
def test_how_a_note_is_saved_changes_no_span_and_survives_an_edit(tmp_path: Path, encoding: str, line_end: str) -> None:
    file = tmp_path / "note.md"
    file.write_bytes(saved(NOTE, encoding, line_end))
    assert read_document(str(file)).spans == parse_document(NOTE, "note.md").spans
    edits = [(NOTE.index("c"), NOTE.index("c") + 1, "-c\n+ d"), (NOTE.index("b"), NOTE.index("b"), "2")]
    expected = NOTE.replace("c", "-c\n+ d").replace("b", "2b")
    assert edited_bytes(str(file), edits) == saved(expected, encoding, line_end)


@pytest.mark.parametrize("text", ["", "x²", "$θ²≤∑_{i}(α−β)^{−1}$", "é", r"$\{^_^\}$ ×"])
def test_valid_utf8_is_never_taken_for_something_else(text: str) -> None:
    assert read_document("note.md", content=text.encode()).source == text


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_a_notebook_is_placed_by_cell_and_edited_in_place(ensure_ascii: bool) -> None:
    def notebook(last: str) -> bytes:
        cells = [
            {"cell_type": "markdown", "source": r"$\def\k{2}$ 𝜃 $$"},
            {"cell_type": "code", "outputs": [{"source": "$z$"}], "source": ["x = 1"]},
            {"cell_type": "raw", "source": []},
            {"cell_type": "markdown", "source": ['"θ"\r\n', last]},
        ]
        return json.dumps({"cells": cells}, indent=1, ensure_ascii=ensure_ascii).encode()

    content = notebook(r"So $\k = b$")
    document = read_document("note.ipynb", content=content)
    _, code, formula = (span for span in document.spans if span.kind != "prose")
    assert (code.text, code.language, formula.text) == ("x = 1\n", "python", "2 = b")
    assert document.position(formula.start) == (2, 5, 4)
    edit = (formula.end - 1, formula.end, r"\beta θ")
    assert edited_bytes("note.ipynb", [edit], content=content) == notebook(r"So $\k = \beta θ$")


def test_overlapping_edits_are_refused() -> None:
    with pytest.raises(ValueError, match="overlap"):
        edited_bytes("note.md", [(0, 2, "x"), (1, 3, "y")], content=b"abcd")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.md", None, "no such file"),
        ("image.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ("cut.ipynb", b'{"cells": [', "not valid JSON"),
        ("list.ipynb", b"[1]", "not a Jupyter notebook"),
        ("long.md", b"x" * (MAX_TEXT_LENGTH + 1), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_named_with_its_cause(
    tmp_path: Path, name: str, content: bytes | None, cause: str
) -> None:
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableFile, match=f"{name}: .*{cause}"):
        read_document(str(tmp_path / name))


@pytest.mark.parametrize("name", ["a.md", "a.Rmd", "a.tex", "a.rst", "a.txt"])
def test_the_comment_that_we_suggest_is_read_as_a_directive(name: str) -> None:
    document = parse_document(f"Words.\n\n{comment(name, 'assume x > 0')}\n\nMore.", name)
    assert [(span.kind, span.text) for span in document.spans if span.kind != "prose"] == [
        ("directive", "assume x > 0")
    ]
