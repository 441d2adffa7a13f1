"""Which symbols of a typed claim are random, and which of those are independent."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

from verify.meaning.definitions import CHANCE, Definition
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.library import FUNCTIONS
from verify.meaning.preparation import SAMPLE, free_in
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.summaries import gathered, remembered
from verify.meaning.traits import Traits
from verify.syntax.letters import is_capital, unbold, undecorated
from verify.syntax.vocabulary import BAR, HAT
from verify.terms import TWO, Term, sym

_USUAL_CONSTANTS = frozenset("abcαβγλμνσθτ")
_LAWS = frozenset("pqPQπ")
_USUAL_LABELS = frozenset("pqPQπtηφϕψ")
"""Under an E, these name a law, a time or a parameter."""
_FREE_OF_OTHERS = frozenset({Trait.RANDOM, Trait.INDEPENDENT})


def independent_of_others_only(traits: Traits, scope: Scope) -> list[str]:
    """The random symbols that were called independent, but not of all the rest of those in this claim."""
    stems = {name: name.rstrip(STANDARD + CENTRED) for name, found in traits.items() if found >= _FREE_OF_OTHERS}
    if not stems:
        return []
    groups = [*scope.independent, *({stem} for stem in sorted(stems.values()))]
    kept = max((set(stems.values()) & group for group in groups), key=len)
    return [name for name, stem in stems.items() if stem not in kept]


def with_dependent_members(terms: Sequence[Term], scope: Scope) -> set[str]:
    """The families of which several members meet in one expectation, though nothing says that those are independent."""
    found = set()
    for body in [each.args[0] for term in terms if scope.only_across for each in _expectations(term)]:
        members = {part for part in body.walk() if part.op == "sym" and part.args}
        for name, count in Counter(part.name for part in members).items():
            is_summed = any(part.name == name and not part.free <= body.free for part in members)
            if (count > 1 or is_summed) and unbold(name).rstrip(STANDARD + CENTRED) in scope.only_across:
                found.add(name)
    return found


def as_good_as_independent(terms: Sequence[Term], traits: Traits, scope: Scope) -> set[str]:
    """Uncorrelated symbols in a claim about second moments; or the sample, and the noise of a new observation."""
    random = {name for name, found in traits.items() if Trait.RANDOM in found}
    stems = {unbold(name).rstrip(STANDARD + CENTRED) for name in random}
    expectations = [each for term in terms for each in _expectations(term)]
    if SAMPLE in random:
        is_lone = not any(part.name in random and part.args for each in expectations for part in each.walk())
        # Any other symbol may be made of the sample.
        is_fresh = scope.has_fresh_noise and "ε" in map(undecorated, stems)
        is_fresh |= any(Trait.INDEPENDENT in traits[name] for name in random)
        is_estimate = any(HAT in name or BAR in name for name in random)
        return random if is_fresh and is_lone and len(random) == 2 and not is_estimate else set()
    is_said = all(scope.has(stem, Trait.UNCORRELATED) for stem in stems) and any(
        map(stems.issubset, scope.uncorrelated)
    )
    is_enough = is_said and all(len(each.args) == 1 and _degree(each.args[0], random) <= 2 for each in expectations)
    return random - with_dependent_members(terms, scope) if is_enough else set()


def _degree(term: Term, random: set[str]) -> float:
    """As a polynomial in these symbols."""
    if term.op == "expect" or term.free.isdisjoint(random):
        return 0
    degrees = [_degree(arg, random) for arg in term.args]
    if term.op == "sym":
        return inf if any(degrees) else 1
    if term.op in ("add", "neg", "transpose", "trace", "sum") or (term.op == "div" and not degrees[1]):
        return max(degrees)
    if term.op == "mul":
        return sum(degrees)
    return 2 * degrees[0] if term.op == "pow" and term.args[1] == TWO else inf if any(degrees) else 0


def _parameters(terms: Sequence[Term], scope: Scope) -> set[str]:
    """What the note's laws and moments are given in, and the t of a generating function e^{tX}."""
    found = {name for moments in scope.moments.values() for each in moments.values() for name in map(unbold, each.free)}
    return found.union(*[_generating(term) for term in terms if term.holds("fn")])


@gathered
def _fitted_at(term: Term) -> Iterable[str]:
    """The x of f̂(x)."""
    return term.free if term.op == "call" and sym(SAMPLE) in term.args else ()


@gathered
def _generating(term: Term) -> tuple[str, ...]:
    if term.op != "fn" or term.name != "exp" or term.args[0].op != "mul":
        return ()
    first = term.args[0].args[0]
    return (first.name,) if first.name in ("t", "s") and not first.args else ()


@remembered
def _expectations(term: Term) -> list[Term]:
    inner = [each for arg in term.args if arg.holds("expect") for each in _expectations(arg)]
    return [term, *inner] if term.op == "expect" else inner


@remembered
def _outside(term: Term) -> frozenset[str]:
    """The symbols that stand outside every expectation."""
    if term.op == "expect":
        return frozenset()
    return frozenset([term.name] if term.op == "sym" else []).union(*map(_outside, term.args))


@gathered
def _arrays(term: Term) -> tuple[str, ...]:
    return (term.name,) if term.shape else ()


@gathered
def covered_in(term: Term) -> Iterable[tuple[str, str]]:
    """The q and the z of q(z | x), which E_q averages over."""
    may_be_a_density = term.op == "call" and not is_capital(term.name)
    items = term.args[0].args if term.op == "density" else term.args if may_be_a_density else ()
    return [(term.name, item.name) for item in items]


def _looks_random(
    name: str, beside: frozenset[str], terms: Sequence[Term], scope: Scope, *, is_conditional: bool
) -> bool:
    """It is random though it also stands outside the expectation: a sample, a noise, an estimator, or a plain X."""
    stem = undecorated(name)
    # The ε of P(|X| > ε) is a tolerance.
    is_noise = stem == "ε" and not any(term.holds("indicator") for term in terms)
    if scope.has(name, Trait.IDENTICAL) or is_noise or (HAT in name and not stem.isascii() and not is_conditional):
        return True
    is_plain = stem in "XYZ" and name == stem and all(map(is_capital, beside))
    return is_plain and not any(name in _arrays(term) for term in terms)


def still_varying(left: Term, right: Term, scope: Scope) -> frozenset[str]:
    """The untyped sides both hold Var[θ], so the author does not take it for 0."""
    if not (left.holds("variance") and right.holds("variance")):
        return frozenset()
    return frozenset(map(unbold, _with_variance(left) & _with_variance(right) & left.free)) - scope.constants


@gathered
def _with_variance(term: Term) -> tuple[str, ...]:
    return (term.args[0].name,) if term.op == "variance" and term.args[0].op == "sym" else ()


def random_symbols(terms: Sequence[Term], scope: Scope, traits: Traits) -> set[str]:
    """The cautious reading: a symbol under an expectation is random unless something shows it to be constant."""
    expectations = [each for term in terms if term.holds("expect") for each in _expectations(term)]
    if not expectations:
        return set()
    outside = frozenset().union(*map(_outside, terms))
    free = free_in(terms)
    counters = {Trait.SIZE, Trait.INDEX}
    candidates = {name for name in free if counters.isdisjoint(traits.get(name, ()))}
    averaged = set(map(unbold, scope.averaged))
    points = frozenset().union(*map(_fitted_at, terms)) if SAMPLE in free else ()
    settled = _parameters(terms, scope).union(points) - averaged
    subjects = scope.covered.union(*map(covered_in, terms))
    with_a_law = {name for law, name in scope.covered if law in _LAWS}
    random: set[str] = set()
    for expectation in dict.fromkeys(reversed(expectations)):
        body, *given = expectation.args
        names = body.free & candidates
        for name in names:
            is_usual_constant = _is_usual_constant(name)
            is_sample_mean = name.endswith(BAR) and scope.has(name[:-1], Trait.INDEPENDENT)
            is_declared = (
                name[-1] in STANDARD + CENTRED or name == SAMPLE or scope.has(name, Trait.RANDOM) or is_sample_mean
            )
            if ((name in scope.constants or name in settled) and not is_declared) or name.startswith("mean of "):
                continue
            # The x of E_x is what is averaged over.
            is_parameter = (name in _USUAL_LABELS or is_usual_constant) and name not in with_a_law
            is_averaged_over = name == expectation.name and not is_parameter
            if (
                is_declared
                or (expectation.name, name) in subjects
                or is_averaged_over
                or _looks_random(name, names, terms, scope, is_conditional=bool(given))
                or (name in averaged and not (is_usual_constant and name in outside))
                or not (is_usual_constant or name in outside)
            ):
                random.add(name)
        if names.isdisjoint(random):
            random |= (
                {name for name in names - outside if not name.startswith("mean of ")}
                if not any(name[-1] in STANDARD + CENTRED for name in free)
                else set()
            )
        random |= {
            item.name
            for item in given
            if item.op == "sym"
            and item.name in candidates
            and (item.name in averaged or is_capital(item.name))
            and item.name != "D"
        }
    inside = candidates.intersection(free_in(each.args[0] for each in expectations))
    if not random:
        # Nobody takes expectations where nothing varies.
        labels = {each.name for each in expectations}
        unsettled = inside - scope.constants - settled
        random = {name for name in unsettled if name in labels or not (_is_usual_constant(name) or " " in name)}
    varying = {name.rstrip(STANDARD + CENTRED) for name in random}
    varying.update(name for each in expectations for law, name in subjects if law == each.name)
    return random | {name for name in inside - random if _is_made_of_chance(name, varying, scope)}


def _is_usual_constant(name: str) -> bool:
    return undecorated(name) in _USUAL_CONSTANTS and HAT not in name and BAR not in name


def _is_made_of_chance(name: str, varying: set[str], scope: Scope) -> bool:
    """With u = X², u is as random as X. Data stay fixed, though, while something else is averaged over."""
    forms = [each for each in scope.forms(sym(name)) if each.head.op == "sym" and not each.under_chance]
    if not forms or forms[0].section != scope.section or _may_be_a_summary(forms[0], scope):
        return False
    sources = set(map(unbold, forms[0].value.free))
    return not sources.isdisjoint(varying) if varying else any(scope.has(each, Trait.RANDOM) for each in sources)


def _may_be_a_summary(definition: Definition, scope: Scope) -> bool:
    """A moment, or one that we do not read as such: EX, sd(X), ρ(X, Y)."""
    value = definition.value
    calls = {part.name for part in value.walk() if part.op == "call"} - FUNCTIONS.keys()
    # σ(X) is a sigmoid, except in σ = σ(X).
    names_itself = definition.head.name in calls & {"μ", "σ"}
    has_operator = names_itself or any(scope.lexicon.is_summary(name) or _is_word(name) for name in calls)
    return value.holds(*CHANCE) or has_operator or not value.free.isdisjoint("ED")


def _is_word(name: str) -> bool:
    return len(name) > 1 and name.isascii() and name.isalpha()
