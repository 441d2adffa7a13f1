"""A definition, a model assumption, a hypothesis or an equation to solve is `given`: later steps may use it.

It is never an error to define something. A name can be defined again; the old meaning then lapses. A statement that the
author introduces as a mistake is `given` too, and is not used.

Given: `J(w) = \\sum_{i=1}^n (y_i - w x_i)^2`
"""

from verify.checks import verdicts
from verify.checks.case import Case
from verify.checks.verdicts import Ruling

_MESSAGES = {
    "~": "This is a model assumption.",
    "∈": "This states a domain.",
    "←": "This is an assignment.",
    "⊥": "This states an independence.",
    "!=": "This is a hypothesis, or denies an identity.",
}


def check(case: Case) -> Ruling:
    if case.step.chain.is_mistake:
        return verdicts.given(case, "The note shows this as a mistake.")
    if message := _MESSAGES.get(case.step.relation.name):
        return verdicts.given(case, message)
    return verdicts.unchecked(case, "definition", "relation", "Statements with this relation are not checked.")
