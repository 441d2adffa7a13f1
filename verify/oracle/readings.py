"""The ways to cast a rule's symbols as parameters, response and constants. Recognition picks the one that fits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.driver import UpdateRule
from verify.oracle.axes import FEATURES, SAMPLES, Axes, find_axes
from verify.oracle.compiler import Key, key_of, obstacle_in
from verify.oracle.stage import Stage
from verify.terms import Term, rational, sym

_SAMPLE = sym("sample~")
_MAX_SYMBOLS = 5
"""Of each kind, because their roles are tried in every order."""


@dataclass(frozen=True)
class Reading:
    target: Term
    value: Term
    objective: Term | None
    rate: str | None
    others: frozenset[Key]
    """The targets of the note's other rules."""
    excluded: frozenset[int]
    """The entries of the target that have a rule of their own."""

    @property
    def terms(self) -> list[Term]:
        return [self.target, self.value, *([] if self.objective is None else [self.objective])]

    def stages(self) -> Iterator[Stage]:
        for reading_axes, parameters in self._parameters():
            for response in reading_axes.having(SAMPLES)[:_MAX_SYMBOLS]:
                yield Stage.build(reading_axes, parameters, response)

    def _parameters(self) -> Iterator[tuple[Axes, list[Key]]]:
        """The targets of the rules, then those with one more symbol, since a note may give only one of the rules."""
        present = list(dict.fromkeys(key_of(part) for term in self.terms for part in term.walk() if part.op == "sym"))
        known = [key for key in present if key in self.others or key == key_of(self.target)]
        spare = [key for key in present if key not in known and key[1] < 2 and key[0] != self.rate]
        for parameters in (known, *[[*known, key] for key in spare]):
            vectors = [key for key in parameters if key[1]]
            axes = find_axes(self.terms, (vectors or parameters)[0])
            is_possible = all(axes.signatures.get(key) in ((), (FEATURES,)) for key in parameters)
            if is_possible and len(vectors) < 2 and len(parameters) <= _MAX_SYMBOLS:
                yield axes, parameters


def readings(rule: UpdateRule, rules: Sequence[UpdateRule]) -> Iterator[Reading]:
    """Only where the note's objective is not known is the step itself the evidence of the model."""
    terms = [rule.target, rule.value, *([] if rule.objective is None else [rule.objective])]
    numbered = _only_numbered(terms)
    target, value, *objective = [_split_entries(term, numbered) for term in terms]
    targets = [_split_entries(other.target, numbered) for other in rules]
    numbers = [rational(other.args[0]) for other in targets if other.name == target.name and other.args]
    excluded = frozenset(
        int(number) for number in numbers if number is not None and target.args and target.free - {target.name}
    )
    plain = Reading(target, value, None, rule.rate, frozenset(map(key_of, targets)), excluded)
    reading = replace(plain, objective=objective[0]) if objective and _covers(objective[0], plain) else plain
    yield reading
    yield from _for_one_sample(reading)


def _covers(objective: Term, reading: Reading) -> bool:
    """A step with data that its objective lacks has a symbol that we cannot tie to the model."""

    def arrays(term: Term) -> set[Key]:
        return {key_of(part) for part in term.walk() if part.op == "sym" and key_of(part)[1] == 1}

    is_explicit = not obstacle_in(objective) and reading.target.name in objective.free
    return is_explicit and arrays(reading.value) <= arrays(objective)


def _only_numbered(terms: list[Term]) -> set[tuple[str, int]]:
    """Symbols whose last index is always a numeral, as in θ_0 + θ_1 x. Their entries are separate symbols."""
    uses = [part for term in terms for part in term.walk() if part.op == "sym" and key_of(part)[1]]
    return set(map(key_of, uses)) - {key_of(use) for use in uses if use.shape or rational(use.args[-1]) is None}


def _split_entries(term: Term, numbered: set[Key]) -> Term:
    if term.op == "sym" and key_of(term) in numbered and rational(term.args[-1]) is not None:
        return sym(f"{term.name}_{rational(term.args[-1])}", *term.args[:-1])
    return term.map(lambda arg: _split_entries(arg, numbered))


def _for_one_sample(reading: Reading) -> Iterator[Reading]:
    """A rule written for one example (x, y) has no index over samples, so give its data one."""
    keys = {key_of(part): None for term in reading.terms for part in term.walk() if part.op == "sym"}
    if any(rank > 1 for _, rank in keys) or key_of(reading.target)[1] != 1:
        return
    vectors = {key for key in keys if key[1] and key[0] != reading.target.name}
    for scalar in find_axes(reading.terms, key_of(reading.target)).having()[:_MAX_SYMBOLS]:
        _, value, *objective = [_indexed(term, {*vectors, scalar}) for term in reading.terms]
        if scalar[0] != reading.rate:
            yield replace(reading, value=value, objective=next(iter(objective), None))


def _indexed(term: Term, data: set[Key]) -> Term:
    if term.op == "sym" and key_of(term) in data:
        return sym(term.name, _SAMPLE, *term.args, shape=term.shape)
    return term.map(lambda arg: _indexed(arg, data))
