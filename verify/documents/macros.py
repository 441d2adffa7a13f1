"""The author's definitions: one small parser for each command that makes them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from verify.documents import vocabulary
from verify.documents.limits import MAX_NOTE_TOKENS, TOKENS_PER_CHARACTER
from verify.documents.tokens import TEX, Malformed, Overspent, Stream, spell, split


class Parameter(NamedTuple):
    kind: Literal["required", "optional", "star", "until"] = "required"
    tokens: tuple[str, ...] = ()
    """The default of an optional parameter, or what ends a delimited one."""


@dataclass(frozen=True)
class Macro:
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    """What must come between the name and the first argument, as in `\\def\\pair(#1,#2)`."""
    final: bool = False
    """The body means what it does in plain LaTeX, even if the author redefines it later."""


class Definition(NamedTuple):
    name: str
    meaning: Macro | str
    """A macro, or the name whose present meaning is copied."""
    overrides: bool = True


def macro(body: str, arguments: int = 0, default: str | None = None) -> Macro:
    return Macro(split(body), _parameters(arguments, None if default is None else split(default)))


def _parameters(count: int, default: tuple[str, ...] | None) -> tuple[Parameter, ...]:
    optional = () if default is None else (Parameter("optional", default),)
    return optional + (Parameter(),) * (count - len(optional))


_BUILT_IN = {r"\ensuremath": macro("#1", 1), r"\xspace": macro(""), r"\mathchoice": macro("#1", 4)}


class Macros:
    """The definitions in force at a point of a note, and what their expansion may still cost."""

    def __init__(self, note_length: int = 0) -> None:
        self.table = dict(_BUILT_IN)
        self.allowance = MAX_NOTE_TOKENS + TOKENS_PER_CHARACTER * note_length

    def define(self, definitions: Iterable[Definition]) -> None:
        for name, meaning, overrides in definitions:
            if name in vocabulary.STRUCTURAL or (name in self.table and not overrides):
                continue
            if isinstance(meaning, str):
                meaning = self.table.get(meaning) or Macro((meaning,), final=True)
            # `\let\Pr\relax` only frees a name, and a body made of LaTeX's internals says less than the name does.
            if meaning.body in ((r"\relax",), (r"\undefined",)) or any(map(_is_internal, meaning.body)):
                self.table.pop(name, None)
            else:
                self.table[name] = meaning


def _is_internal(token: str) -> bool:
    return token[0] == "\\" and "@" in token[1:] and token != r"\@"


def _name(stream: Stream) -> str:
    stream.accept("*")
    name = stream.word()
    if not name.startswith("\\"):
        raise Malformed
    return name


def _signature(stream: Stream) -> tuple[Parameter, ...]:
    count = "".join(spell(stream.option() or ())).strip() or "0"
    if not re.fullmatch("[0-9]", count):
        raise Malformed
    default = stream.option()
    return _parameters(int(count), None if default is None else spell(default))


def _body(stream: Stream) -> tuple[str, ...]:
    body = spell(stream.argument())
    if body[:1] == (r"\ifmmode",) and r"\else" in body:
        return (r"\ensuremath", "{", *body[1 : body.index(r"\else")], "}")
    return body


def _newcommand(stream: Stream, overrides: bool = True) -> list[Definition]:
    name, parameters = _name(stream), _signature(stream)
    return [Definition(name, Macro(_body(stream), parameters), overrides)]


def _document_command(stream: Stream) -> list[Definition]:
    name, specification = _name(stream), stream.word()
    parameters = []
    for letter, default in re.findall(r"([^\s+!])(?:\{([^{}]*)\})?", specification):
        if letter not in "moOs":
            raise Malformed
        parameters.append(
            Parameter("required" if letter == "m" else "star" if letter == "s" else "optional", split(default))
        )
    return [Definition(name, Macro(_body(stream), tuple(parameters)))]


def _def(stream: Stream) -> list[Definition]:
    name = _name(stream)
    parts: list[list[str]] = [[]]
    while stream.peek() != "{":
        text = stream.take_visible().text
        if text in DEFINERS or text == "}":
            raise Malformed
        if text[0] == "#":
            parts.append([])
        else:
            parts[-1].append(text)
    parameters = tuple(Parameter("until", tuple(part)) if part else Parameter() for part in parts[1:])
    return [Definition(name, Macro(_body(stream), parameters, tuple(parts[0])))]


def _let(stream: Stream) -> list[Definition]:
    name = _name(stream)
    stream.accept("=")
    return [Definition(name, stream.word() or r"\relax")]


def _operator(stream: Stream) -> list[Definition]:
    star = ("*",) if stream.accept("*") else ()
    name = _name(stream)
    return [Definition(name, Macro((r"\operatorname", *star, "{", *_body(stream), "}")))]


def _paired_delimiter(stream: Stream, with_body: bool = False) -> list[Definition]:
    name = _name(stream)
    parameters = _signature(stream) if with_body else (Parameter(),)
    left, right = (spell(stream.argument()) or (".",) for _ in range(2))
    inner = [token for token in _body(stream) if token != r"\delimsize"] if with_body else ["#1"]
    # A star and a size come before the author's own parameters.
    shifted = (f"#{int(token[1]) + 2}" if re.fullmatch("#[1-7]", token) else token for token in inner)
    body = (r"\left", *left, *shifted, r"\right", *right)
    return [Definition(name, Macro(body, (Parameter("star"), Parameter("optional"), *parameters)))]


def _environment(stream: Stream) -> list[Definition]:
    stream.accept("*")
    name, parameters = stream.word(), _signature(stream)
    opening, closing = _body(stream), _body(stream)
    # `\equation ... \endequation` is how one environment is built on another.
    opening = tuple(rf"\begin{{{token[1:]}}}" if vocabulary.is_mathematics(token[1:]) else token for token in opening)
    closing = tuple(rf"\end{{{token[4:]}}}" if vocabulary.is_mathematics(token[4:]) else token for token in closing)
    wrapped = (token.partition("{")[2][:-1] for token in opening)
    if vocabulary.is_mathematics(name) or not (
        {"$", r"\[", r"\("} & {*opening} or any(map(vocabulary.is_mathematics, wrapped))
    ):
        return []
    return [
        Definition(rf"\begin{{{name}}}", Macro(opening, parameters)),
        Definition(rf"\end{{{name}}}", Macro(closing)),
    ]


def _theorem(stream: Stream) -> list[Definition]:
    stream.accept("*")
    name = stream.word()
    stream.option()
    title = stream.word()
    stream.option()
    if vocabulary.label_of(name):
        return []
    return [Definition(rf"\begin{{{name}}}", macro(rf"\par {title}: ")), Definition(rf"\end{{{name}}}", macro(r"\par"))]


DEFINERS: dict[str, Callable[[Stream], list[Definition]]] = {
    **dict.fromkeys((r"\newcommand", r"\renewcommand", r"\DeclareRobustCommand"), _newcommand),
    r"\providecommand": partial(_newcommand, overrides=False),
    **dict.fromkeys((r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"), _document_command),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": partial(_paired_delimiter, with_body=True),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    r"\newtheorem": _theorem,
}
DEFINER = rf"\\(?:{'|'.join(name[1:] for name in DEFINERS)})(?![a-zA-Z])"


class Input(NamedTuple):
    """A file that a note pulls in."""

    name: str


_INPUT = (
    r"\\(?:input|include|subfile|usepackage|RequirePackage|documentclass|LoadClass|(?:sub)?import)(?![a-zA-Z])\*?\s*"
    r"(?:\[[^\]]{0,300}\]\s*)?(?:\{[^{}]{1,300}\}(?:\{[^{}]{1,300}\})?|(?<=\s)[\w./-]+)"
)
INPUT = re.compile(_INPUT)
_STATEMENT = re.compile(rf"{DEFINER}|{_INPUT}|\\[\\%]|%[^\n]*|{vocabulary.UNREAD_OPENING}")


def inputs(command: str) -> list[Input]:
    """The files named by a match of INPUT."""
    names = re.findall(r"\{([^{}]+)\}", re.sub(r"\[[^\]]*\]", "", command)) or command.split()[-1:]
    if re.match(r"\\(sub)?import", command):
        return [Input("/".join(names))]
    if re.match(r"\\(input|include|subfile)", command):
        return [Input(names[0].strip())]
    suffix = ".sty" if re.match(r"\\(usepackage|RequirePackage)", command) else ".cls"
    return [Input(name.strip() + suffix) for name in names[0].split(",")]


def statements(text: str) -> Iterator[Definition | Input]:
    """The definitions and inputs of a TeX file in order, without reading the rest of it."""
    stream = Stream(text, TEX, MAX_NOTE_TOKENS + len(text))
    while match := _STATEMENT.search(text, stream.at):
        stream.at = match.end()
        stream.mark()
        if match[0] in DEFINERS:
            try:
                yield from DEFINERS[match[0]](stream)
            except Malformed:
                stream.rewind()
            except Overspent:
                return
        elif INPUT.match(match[0]):
            yield from inputs(match[0])
        else:
            stream.at = vocabulary.end_of_unread(text, match[0], stream.at)
