from hypothesis import given, settings
from hypothesis import strategies as st

from verify.documents import parse_document

_MARKUP = r"""
$ $$ \[ \] \( \) { } [ ] ( ) % # #1 & = + _ ^ , . ` ``` ::: :: --- === > | \ \\ a x 5 so 则 （ θ
\begin{align} \end{align} \begin{verbatim} \end{verbatim} \begin{frame} \begin{document} \section
\def\a \newcommand \let \a \frac \text \ensuremath \iffalse \fi \item \input &lt; <!-- --> verify:
"""
FRAGMENTS = [
    *_MARKUP.split(),
    *(
        "\n",
        "\n\n",
        " ",
        "    ",
        ".. ",
        ".. math::",
        ":math:",
        "math",
        "def f(",
        "1、",
        "\\def\\a{x}",
        "\\def\\a#1{$#1#1$}",
    ),
]
NOTES = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


def check_spans(text: str, name: str) -> None:
    document = parse_document(text, name)
    starts = [span.start for span in document.spans]
    assert starts == sorted(starts)
    for span in document.spans:
        assert 0 <= span.start <= span.end <= len(text)
        if span.origins is not None:
            assert len(span.origins) == len(span.text)
            assert all(span.start <= first <= last <= span.end for first, last in span.origins)
        elif span.kind not in ("prose", "heading"):
            assert span.text == text[span.start : span.end]


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(NOTES, st.sampled_from(["a.md", "a.txt", "a.tex", "a.rst"]))
def test_any_text_gives_ordered_spans_that_point_into_it(text: str, name: str) -> None:
    check_spans(text, name)
