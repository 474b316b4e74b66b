"""Events that speak of every index of a finite range, or of some index, also by way of a maximum."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, call, fresh
from proofbook.language.vocabulary import range_of
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import Forward, by, need
from proofbook.search.core.tactics import Search
from proofbook.search.order.maxima import attain
from proofbook.search.probability.monomials import degree, summands
from proofbook.search.probability.scopes import replace_throughout


class Quantified(NamedTuple):
    """That `member` holds for every `place` from `low` to `high`, or else for some."""

    is_every: bool
    place: Term
    low: Term
    high: Term
    member: Term

    @property
    def denial(self) -> Quantified:
        """The opposite event."""
        return self._replace(is_every=not self.is_every, member=b.Not(self.member))


def quantified(event: Term, x: Term, *avoid: Term) -> Quantified | None:
    """How an event of the draw x ranges over indices, if it does."""
    event = normal(event)
    if event.op == "not":
        found = quantified(event.args[0], x, *avoid)
        return found and found.denial
    i = fresh("i", INT, event, x, *avoid)
    if event.op == "forall" and event.args[0].data == INT:
        limits = limits_in(b.Not(normal(call(event.args[0], i))), i, x)
        return limits and Quantified(True, i, limits[0], limits[1], b.Not(limits[2]))
    for monomial, c in polynomial(event.args[0]).items() if event.op == "ge" else ():
        largest = monomial[0][0] if degree(monomial) == 1 else b.ZERO
        if (maximum := as_a_maximum(largest, x)) is not None:
            member = normal(event.args[0] + c * (call(largest.args[1], i) - largest)) >= 0
            return Quantified(c < 0, i, *need(range_of(maximum)), member)
    return None


def learn_equivalence(
    prover: Search, forward: Forward, law: Term, x: Term, event: Term, form: Quantified
) -> bool:
    """Add that an event is almost surely what `quantified` made of it: a maximum is one of the members."""
    if not form.is_every:
        event, form = b.Not(event), form.denial
    said = b.ForAll(form.place, b.Implies(b.between(form.place, form.low, form.high), form.member))

    def there(goal: Goal) -> Proof | None:
        inner = Forward(goal)
        for largest in surface(event):
            if (maximum := as_a_maximum(largest, x)) is not None:
                replace_throughout(inner, {largest: attain(prover, inner, maximum)})
        return inner.finish(prover.prove(inner.goal))

    statement = b.Almost(b.Iff(event, said), x, law)
    return forward.have(
        statement, lambda goal: by(goal, "assumption") or by(goal, "almost_surely", (x,), there)
    )


def as_a_maximum(term: Term, x: Term) -> Term | None:
    """`term` with its range written out, if it is a maximum of functions of x over a fixed, finite range."""
    if term.op != "sup" or term.args[0].data != INT or x not in term.free:
        return None
    i = fresh("i", INT, term)
    limits = limits_in(normal(call(term.args[0], i)), i, x)
    if limits is None or limits[2] != b.TRUE:
        return None
    return b.Sup(call(term.args[1], i), i, b.between(i, limits[0], limits[1]))


def limits_in(statement: Term, i: Term, x: Term) -> tuple[Term, Term, Term] | None:
    """The limits that a normal conjunction sets to i whatever the draw x, and its other parts."""
    limits: dict[Term, Term] = {}
    others = []
    for part in b.conjuncts(statement):
        constant, terms = (
            summands(part.args[0], i) if part.op == "ge" and x not in part.free else (b.ZERO, [])
        )
        if len(terms) == 1 and terms[0][1] == i and terms[0][0] in (b.ONE, -b.ONE) and constant.sort == INT:
            limits[terms[0][0]] = normal(-constant * terms[0][0])
        else:
            others.append(part)
    return (limits[b.ONE], limits[-b.ONE], b.And(*others)) if len(limits) == 2 else None
