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


def given_at_the_outcome(function: Term, law: Term) -> tuple[Term, list[Term]] | None:
    """The body of a `lam`, and the random variables on which `law` is conditional, as in E[X | Y, Z]."""
    body = at_the_outcome(function, law.args[0] if law.op == "conditional" else law)
    if body is None or law.op != "conditional":
        return None if body is None else (body, [])
    rest, given = law.args[2], []
    if at_the_outcome(law.args[1]) != rest:
        return None
    while rest.op == "pair":
        first, rest = rest.args
        given.append(first)
    return body, [*given, rest]
