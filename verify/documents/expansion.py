"""Expands the author's macros and removes comments, keeping the origin of every character."""

import re
from collections.abc import Callable

from verify.documents import vocabulary
from verify.documents.limits import MAX_CALL_TOKENS, MAX_MACRO_DEPTH
from verify.documents.macros import DEFINERS, INPUT, Input, Macro, Macros, Parameter, inputs
from verify.documents.tokens import EMBEDDED, TEX, Malformed, Overspent, Stream, Token
from verify.documents.traced import Traced

BREAK = "\x04"
"""Stands where a directive was. `normalise` has removed such characters from the note itself."""

_DIRECTIVE = re.compile(r"%+[ \t]*verify:([^\n]*)")
_UNREAD = re.compile(vocabulary.UNREAD_OPENING)
_LITERAL = re.compile(r"\\(?:verb\*?|lstinline)([^a-zA-Z\s{\[]).{0,300}?\1|\\(?:url|href)\{[^{}\n]{0,500}\}")
_ARGUMENT_COUNTS = {
    **{f"\\{name}": 2 for name in ("frac", "dfrac", "tfrac", "binom")},
    **{f"\\{name}": 1 for name in ("sqrt", "hat", "widehat", "bar", "overline", "tilde", "widetilde", "vec", "dot")},
}
_SECOND_ARGUMENT = re.compile(r"\s*(?:\w|\\[a-zA-Z]++|\{(?:[^{}]|\{[^{}]{0,80}\}){0,200}+\})\s*(\\[a-zA-Z]+)")
_PARAMETERS = {f"#{number}": number - 1 for number in range(1, 10)}


def needs_expansion(text: str, macros: Macros) -> bool:
    specials = EMBEDDED.special.findall(text)
    return "%" in text or not (macros.table.keys().isdisjoint(specials) and DEFINERS.keys().isdisjoint(specials))


class Expansion:
    """One pass over `text`, which starts at `base` in the source. With `load`, it is a whole TeX file."""

    def __init__(self, text: str, base: int, macros: Macros, load: Callable[[Input], None] | None = None) -> None:
        self.output = Traced()
        self.directives: list[tuple[int, int]] = []
        """Where in `text` the words of each `% verify:` comment are."""
        self._base, self._macros, self._load = base, macros, load
        self._stream = Stream(text, TEX if load else EMBEDDED, 0)
        self._failure = ""
        self._run()

    def _run(self) -> None:
        stream, copied = self._stream, 0
        while match := stream.syntax.special.search(stream.text, stream.at):
            name, stream.at = match[0], match.end()
            if name in self._macros.table or name in DEFINERS or name[0] == "%" or self._takes_bare_macro(name):
                self._emit(Token(stream.text[copied : match.start()], copied, match.start()))
                self._expand(Token(name, *match.span()))
                copied = stream.at
            elif self._load:
                self._pass_over(name, match.start(), self._load)
        self._emit(Token(stream.text[copied:], copied, len(stream.text)))

    def _pass_over(self, name: str, start: int, load: Callable[[Input], None]) -> None:
        stream = self._stream
        if _UNREAD.match(name):
            stream.at = vocabulary.end_of_unread(stream.text, name, stream.at)
        elif literal := _LITERAL.match(stream.text, start):
            stream.at = literal.end()
        elif command := INPUT.match(stream.text, start):
            for file in inputs(command[0]):
                load(file)

    def _takes_bare_macro(self, name: str) -> bool:
        stream = self._stream
        if name not in _ARGUMENT_COUNTS:
            return False
        if stream.peek() in self._macros.table:
            return True
        if _ARGUMENT_COUNTS[name] == 1:
            return False
        second = _SECOND_ARGUMENT.match(stream.text, stream.at)
        return bool(stream.pending) or (second is not None and second[1] in self._macros.table)

    def _expand(self, first: Token) -> None:
        stream = self._stream
        stream.allowance = granted = min(MAX_CALL_TOKENS, self._macros.allowance)
        self._failure = ""
        stream.push([first])
        while stream.pending:
            token = stream.pending.pop()
            if token.text in self._macros.table or token.text in DEFINERS or self._takes_bare_macro(token.text):
                self._attempt(token, first.text)
            elif token.text[0] == "%" and not token.depth and (self._load or token.is_comment):
                self._comment(token)
            else:
                self._emit(token)
        self._macros.allowance -= granted - max(stream.allowance, 0)

    def _attempt(self, token: Token, culprit: str) -> None:
        self._stream.mark()
        problem = self._failure
        try:
            if not problem and token.depth > MAX_MACRO_DEPTH:
                problem = self._failure = f"the macro {token.text} calls itself, or nests over {MAX_MACRO_DEPTH} deep"
            elif not problem:
                self._obey(token)
                return
        except Malformed:
            problem = f"{token.text} lacks an argument or a closing brace"
        except Overspent:
            problem = self._failure = f"{culprit} takes macro expansion past its limit"
        self._stream.rewind()
        self.output.add_problem(problem)
        self._emit(token)

    def _obey(self, token: Token) -> None:
        if token.text in DEFINERS:
            self._macros.define(DEFINERS[token.text](self._stream))
        elif macro := self._macros.table.get(token.text):
            self._call(token, macro)
        else:
            self._brace_arguments(token)

    def _brace_arguments(self, command: Token) -> None:
        """In `\\frac\\a\\b` each macro is a whole argument, however many tokens it becomes."""
        tokens: list[Token] = []
        for _ in range(_ARGUMENT_COUNTS[command.text]):
            macro = self._macros.table.get(self._stream.peek())
            if macro and macro.parameters:
                break
            already_taken = len(self._stream.taken)
            argument = self._stream.argument()
            if macro:
                (name,) = argument
                tokens += [Token("{", name.start, name.end, 1), name, Token("}", name.start, name.end, 1)]
            else:
                tokens += self._stream.taken[already_taken:]
        self._emit(command)
        self._stream.push(tokens)

    def _call(self, name: Token, macro: Macro) -> None:
        stream = self._stream
        if not all(map(stream.accept, macro.prefix)):
            raise Malformed
        arguments = [self._argument(parameter) for parameter in macro.parameters]
        start, end = name.start, max(name.end, stream.taken[-1].end) if stream.taken else name.end
        depth = name.depth + 1
        tokens: list[Token] = []
        for text in macro.body:
            index = _PARAMETERS.get(text, len(arguments))
            if index >= len(arguments):
                tokens.append(Token(text, start, end, depth))
                continue
            given = arguments[index]
            if given is None:
                given = [Token(default, start, end, depth) for default in macro.parameters[index].tokens]
            stream.spend(len(given))
            tokens += given
        stream.spend(len(macro.body))
        if macro.final:
            self._emit(Token("".join(macro.body), start, end, depth))
        else:
            stream.push(tokens)

    def _argument(self, parameter: Parameter) -> list[Token] | None:
        stream = self._stream
        if parameter.kind == "required":
            return stream.argument()
        if parameter.kind == "optional":
            return stream.option()
        if parameter.kind == "star":
            stream.accept("*")
            return None
        tokens = stream.until(parameter.tokens[0])
        if not all(map(stream.accept, parameter.tokens[1:])):
            raise Malformed
        return tokens

    def _comment(self, token: Token) -> None:
        if directive := _DIRECTIVE.match(token.text):
            self.directives.append((token.start + directive.start(1), token.start + directive.end(1)))
            self._emit(Token(BREAK, token.start, token.start + directive.end(), 1))

    def _emit(self, token: Token) -> None:
        self.output.add(token.text, self._base + token.start, self._base + token.end, copied=not token.depth)
