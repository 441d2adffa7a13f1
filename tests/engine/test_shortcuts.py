"""The short ways to read a lone letter or expression give what the long ways do."""

import pytest

from verify.meaning.lexicon import Lexicon, Operands
from verify.meaning.resolve import Reading, Resolver
from verify.meaning.symbols import symbol
from verify.syntax.statements import read_statements
from verify.syntax.tree import Tree
from verify.syntax.vocabulary import TOKENS

LETTERS = {text for kind, text in TOKENS.values() if kind == "letter"} | {*"CEITdex𝐈𝟏𝟙𝟎", "const"}


def test_a_lone_letter_is_the_symbol_of_that_name() -> None:
    resolver = Resolver(Lexicon(), Reading(), Operands())
    for name in LETTERS:
        letter = Tree("letter", name, (), 0, 1)
        assert resolver.expression((letter,)) == symbol(resolver, letter, [])[0]


@pytest.mark.parametrize("text", ["x", "{x}+1", r"\frac{a}{b}^2", "(x", r"{a \over b}", r"\mathbf{1}_n", "a--b"])
def test_a_lone_expression_is_read_as_it_is_before_a_full_stop(text: str) -> None:
    assert read_statements(text) == read_statements(text + " .")
