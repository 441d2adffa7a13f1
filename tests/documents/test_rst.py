from verify.documents import parse_document

NOTE = """\
=====
Title
=====

Part
----

Take :math:`a` and ``:math:`b```, as in :eq:`one`.

.. math::
   :label: one

   c &= d \\\\
     &= e

   f = g

.. math:: h = i

.. a comment with :math:`j`

.. proof::

   .. math::

      k = l

   Done::

      :math:`m`

.. code-block:: python

   n = 1
"""


def test_every_construct() -> None:
    spans = parse_document(NOTE, "note.rst").spans
    assert [(span.kind, span.text, span.level) for span in spans if span.kind != "prose"] == [
        ("heading", "Title", 1),
        ("heading", "Part", 2),
        ("inline", "a", 0),
        ("display", "c &= d \\\\\n     &= e", 0),
        ("display", "f = g", 0),
        ("display", "h = i", 0),
        ("display", "k = l", 0),
        ("code", "      :math:`m`", 0),
        ("code", "   n = 1", 0),
    ]
    prose = "".join(span.text for span in spans if span.kind == "prose")
    assert r"as in \eqref{one}." in prose
    assert "Proof:" in prose
    assert "comment" not in prose
