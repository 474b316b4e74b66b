"""The probability space of the random variables, which a formula leaves unsaid."""

from __future__ import annotations

from proofbook.language import sorts as s
from proofbook.language.terms import Term, call, var

# Random variables are functions of one outcome, whose law is `AMBIENT`.
OUTCOME = var("omega", s.space("Omega"))
AMBIENT = var("Pr", s.law(OUTCOME.sort))


def at_the_outcome(function: Term, law: Term = AMBIENT) -> Term | None:
    """The body of a `lam`, if its draw can go unsaid: not under another law, nor beside a second outcome."""
    unsaid = law == AMBIENT and function.data == OUTCOME.sort and OUTCOME not in function.free
    return call(function, OUTCOME) if unsaid else None
