"""Puts chosen definitions into a claim."""

from collections.abc import Sequence

from verify.meaning.conditioning import informed_by_conditions
from verify.meaning.definitions import CHANCE, Bindings, Definition
from verify.meaning.resolve import DEEPEST
from verify.meaning.sequences import tidied
from verify.meaning.summaries import named_parts
from verify.meaning.workings import CONTEXTUAL, Context, Note, Workings
from verify.syntax.letters import is_bold, twin, unbold
from verify.terms import BINDERS, Term, node, substitute, sym

LARGEST_UNFOLDING = 600
_HELD = "∂"
"""Among the names that move, it says that we are in a derivative, and in no expectation within that."""
_AVERAGED = "∂E"
"""We are in an expectation within a derivative, so a law moves with its parameters."""
_BINDING = BINDERS | {"diff", "let"}
_SPECIAL = _BINDING | {"density", "gradient", *CHANCE}
"""The arguments of any other operator are unfolded as the whole is."""
_USED, _OPEN, _REQUIRED = range(3)


class TooLarge(Exception):
    pass


class Unfolding:
    """Applies a plan of definitions, and notes which others could still be applied, and which must.

    In its methods, `within` is the mask of the definitions whose values we are in.
    """

    def __init__(self, plan: Sequence[Definition], workings: Workings) -> None:
        workings.refresh()
        self.plan, self.workings, self.view = plan, workings, workings.view
        self.plain, self.marks = workings.plain, workings.marks
        self.planned, self.order = workings.marked(plan)
        self.asked = 0
        """The bits of `planned` and `within` that the term at hand has depended on so far."""
        self.notes: list[Note] = []

    def findings(self) -> tuple[tuple[Definition, ...], tuple[Definition, ...], tuple[Definition, ...]]:
        """The definitions that were used, those that are open, and those of which one is required.

        The last are the choices for the first symbol that hides a variable from a derivative, an integral or a call.
        """
        found: tuple[list[Definition], ...] = [], [], []
        for note in dict.fromkeys(self.notes):
            if note.role != _REQUIRED or not found[_REQUIRED]:
                found[note.role].extend(note.definitions)
        return tuple(dict.fromkeys(found[_USED])), tuple(dict.fromkeys(found[_OPEN])), tuple(found[_REQUIRED])

    def term(self, term: Term) -> Term:
        return self.part(term, self.workings.outermost, 0)

    def part(self, term: Term, context: Context, within: int) -> Term:
        if (key := term.key) in self.plain:
            return term
        state = self.planned | within
        if (known := context.asked.get(key, 0)) and (found := context.done.get((key, state & known))):
            self.asked |= found[0]
            self.notes += found[2]
            return found[1]
        outer, self.asked, before = self.asked, 0, len(self.notes)
        options = self.view.options(term)
        if term.op == "sym" and term.name in context.bound:
            result, self.asked = term, CONTEXTUAL if options or term.args else 0
        elif options:
            result = self.unfolded(term, options, context, within)
        else:
            result = self.inside(term, context, within) if term.args else term
        if asked := self.asked:
            # The term may have been met again within itself, which has added to its mask.
            known = context.asked[key] = context.asked.get(key, 0) | asked
            context.done[key, state & known] = asked, result, self.notes[before:]
        else:
            self.plain.add(key)
        self.asked |= outer
        return result

    def outside(self, options: list[Definition], within: int) -> list[Definition]:
        """Those whose values we are not in."""
        found = []
        for definition in options:
            marks = self.marks[definition]
            self.asked |= marks.all
            if not within & marks.entered:
                found.append(definition)
        return found

    def chosen(self, choices: list[Definition]) -> Definition | None:
        """The first of the plan that is among these."""
        found = [each for each in self.plan if each in choices]
        if len(found) > 1:
            self.asked |= self.order
        return found[0] if found else None

    def use(self, definition: Definition) -> None:
        self.notes.append(Note(_USED, [definition]))
        self.workings.values[definition] = definition.value

    def entering(self, definition: Definition, within: int) -> int:
        marks = self.marks[definition]
        return within | marks.entered | marks.head

    def unfolded(self, term: Term, options: list[Definition], context: Context, within: int) -> Term:
        choices, bound, moving = self.outside(options, within), context.bound, context.moving
        if bound and term.op != "sym":
            choices = [each for each in choices if self.is_free(each, bound)]
        if _HELD in moving and term.op == "sym":
            choices = [each for each in choices if not each.under_chance]
        if definition := self.chosen(choices):
            return self.applied(definition, term, context, within)
        if not (within and any(within & self.marks[each].head for each in choices)):
            self.notes.append(Note(_OPEN, choices))
            if moving and term.op in ("sym", "call") and (hiding := self.hiding(choices, term, moving)):
                self.notes.append(Note(_REQUIRED, hiding))
        return self.inside(term, context, within) if term.args else term

    def is_free(self, definition: Definition, bound: frozenset[str]) -> bool:
        """A fact about E[X] says nothing of an X that is bound here."""
        return definition.head.op in ("sym", "call", "density") or bound.isdisjoint(
            definition.head.free - definition.parameters
        )

    def hiding(self, choices: list[Definition], term: Term, moving: frozenset[str]) -> list[Definition]:
        """Those that hide something that moves."""
        found = []
        for each in choices:
            if each.special or each.shifted or (each.under_chance and _AVERAGED not in moving):
                continue
            unsaid = each.parameters if term.op == "sym" and each.head.op == "call" else ()
            if not (moving.isdisjoint(self.view.depends(each)) and moving.isdisjoint(map(unbold, unsaid))):
                found.append(each)
        return found

    def inside(self, term: Term, context: Context, within: int) -> Term:
        if term.op in _SPECIAL:
            if term.op == "density":
                return term
            if term.op == "gradient":
                return self.gradient(term, context, within)
            if term.op in _BINDING:
                return self.binding(term, context, within)
            if _HELD in context.moving:
                context = self.workings.context(context.bound, context.moving - {_HELD} | {_AVERAGED})
            if informed := informed_by_conditions(term, self.view.scope):
                context = self.workings.context(context.bound | informed, context.moving)
        # This is `Term.map`, without a call for each of the many arguments that are plain.
        args, plain, is_same = [], self.plain, True
        for arg in term.args:
            args.append(changed := arg if arg.key in plain else self.part(arg, context, within))
            if changed is not arg:
                is_same = False
        return term if is_same else Term(term.op, term.name, tuple(args), term.shape, term.start, term.end)

    def binding(self, term: Term, context: Context, within: int) -> Term:
        body, variable, *rest = term.args
        names = {each.name for each in variable.args} if variable.op == "tuple" else {variable.name}
        bound = context.bound | names
        moving = context.moving if term.op in ("sum", "prod") else context.moving.union(map(unbold, names))
        if term.op == "diff":
            inner = self.workings.context(bound | {twin(variable.name)}, moving | {_HELD})
            return self.derivative(term, inner, context, within)
        body = self.part(body, self.workings.context(bound, moving), within)
        return term.with_args([body, variable, *[self.part(arg, context, within) for arg in rest]])

    def derivative(self, term: Term, inner: Context, context: Context, within: int) -> Term:
        """`inner` is the context of its body."""
        self.asked |= CONTEXTUAL
        (body, variable), bound = term.args, context.bound
        if body.op == "sym" and body.name == variable.name and body != variable:
            return self.one_step_back(term, context, within)
        body = self.part(body, inner, within)
        if body != term.args[0] and variable.name not in bound and variable.name not in body.free:
            body = self.refolded(body, variable)
        result = term.with_args([body, variable])
        result = result if _HELD in context.moving else self.with_moments(result, context, within)
        # The derivative in a defined symbol is taken first, and its definition goes in afterwards.
        for definition in self.outside(self.view.options(variable), within) if variable.name not in bound else ():
            if definition.head.op == "sym" and not (definition.special and definition.value.free):
                if definition in self.plan:
                    return node("let", result, definition.head, self.part(definition.head, context, within))
                self.notes.append(Note(_OPEN, [definition]))
        return result

    def with_moments(self, slope: Term, context: Context, within: int) -> Term:
        """An observation stays as it is while a parameter of its law moves, so its moments go in afterwards."""
        symbols = [part for part in named_parts(slope).values() if part.op == "sym" and part.name not in context.bound]
        for definition in dict.fromkeys(
            each for part in symbols for each in self.view.options(part) if each.under_chance
        ):
            self.asked |= self.marks[definition].planned
            if definition in self.plan:
                self.use(definition)
                slope = node("let", slope, definition.head, self.part(definition.value, context, within))
            else:
                self.notes.append(Note(_OPEN, [definition]))
        return slope

    def refolded(self, body: Term, variable: Term) -> Term:
        """∂f/∂q, where q names a part of f that f spells out."""
        for definition in self.view.options(variable):
            if (
                definition.head == variable
                and not definition.special
                and not body.free.isdisjoint(definition.value.free)
            ):
                folded = _folded(body, definition.value, variable)
                if folded == body:
                    return node("call", body, variable, name="its dependence")
                self.use(definition)
                return folded
        return body

    def one_step_back(self, term: Term, context: Context, within: int) -> Term:
        """∂h_t/∂h_{t-1}, where a recurrence ties the two."""
        body, variable = term.args
        for definition in self.view.options(body) if body.name not in context.bound else ():
            if body.name in definition.value.free and definition.head.op == "sym":
                value = substitute(definition.value, definition.match(body) or {})
                if {tidied(part) for part in value.walk() if part.name == body.name} != {tidied(variable)}:
                    return node("opaque", body, variable, name="∂")
                self.use(definition)
                return self.part(term.with_args([value, variable]), context, self.entering(definition, within))
        return term

    def gradient(self, term: Term, context: Context, within: int) -> Term:
        """∇J is in the one parameter of J."""
        self.asked |= CONTEXTUAL
        body = term.args[0]
        heads = [each.head for each in self.view.options(body) if each.head.op == "call" and len(each.head.args) == 1]
        if body.op != "sym" or not heads or heads[0].args[0].op != "sym":
            return term
        for _ in range(int(term.name) if term.name.isdigit() else 1):
            body = node("diff", body, heads[0].args[0])
        return self.part(body, context, within)

    def applied(self, definition: Definition, term: Term, context: Context, within: int) -> Term:
        self.use(definition)
        inner = self.entering(definition, within)
        if definition.rewrite:
            return self.part(definition.rewrite(term) or term, context, inner)
        bindings = self.workings.bindings(definition, term)
        if bindings:
            bindings = {name: self.part(value, context, within) for name, value in bindings.items()}
        # Indices go in first, so that y_1 can meet a definition of its own; arguments last, to reach hidden uses.
        if not bindings:
            value = self.part(definition.value, context, inner)
        elif definition.head.op == "sym":
            value = self.part(self.workings.substitution(bindings).put(definition.value), context, inner)
        else:
            called = self.workings.context(context.bound.union(bindings), context.moving.union(map(unbold, bindings)))
            value = _with_arguments(self.part(definition.value, called, inner), bindings, self.workings)
        if term.op == definition.head.op == "sym" and (extra := term.args[len(definition.head.args) :]):
            return node("entry", value, *extra)
        if value.size > LARGEST_UNFOLDING or value.depth > DEEPEST:
            raise TooLarge
        return value


def _folded(term: Term, value: Term, name: Term) -> Term:
    """With the name put for the value, also where that is only some of the terms of a sum or a product."""
    if term == value:
        return name
    term, width = term.map(lambda arg: _folded(arg, value, name)), len(value.args)
    for at in range(len(term.args) - width + 1 if term.op == value.op and term.op in ("add", "mul") else 0):
        if term.args[at : at + width] == value.args:
            return term.with_args([*term.args[:at], name, *term.args[at + width :]])
    return term


def _with_arguments(body: Term, arguments: Bindings, workings: Workings) -> Term:
    values = dict(arguments)
    for name, value in arguments.items():
        if is_bold(name):
            values[twin(name)] = Term("sym", unbold(value.name), value.args) if value.op == "sym" else value
    shielded = {
        name for name, value in arguments.items() if not is_bold(name) and value.op != "sym" and _is_query(body, name)
    }
    if not shielded:
        return workings.substitution(values).put(body)

    def renamed(term: Term) -> Term:
        return (
            sym(term.name + "~~") if term.op == "sym" and not term.args and term.name in shielded else term.map(renamed)
        )

    return substitute(renamed(body), {name + "~~" * (name in shielded): value for name, value in values.items()})


def _is_query(body: Term, name: str) -> bool:
    """The x of k(x, x_i) is not the array of the x_i."""
    uses = [part for part in named_parts(body).values() if part.op == "sym" and part.name == name]
    return (
        any(part.args for part in uses) and not all(part.args for part in uses) and not body.holds("transpose", "norm")
    )
