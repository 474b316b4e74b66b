"""A maximum over finitely many indices is attained, and is at least the average."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, fresh, make, replace, variables
from proofbook.language.vocabulary import range_of
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import facing, leanings, notable
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, need
from proofbook.search.core.tactics import COMPARISONS, ORDER, Cost, Search, tactic
from proofbook.search.order.bounds import with_bound


def maxima_in(*statements: Term) -> list[Term]:
    """Those over finitely many indices."""
    return [
        term
        for term in dict.fromkeys(x for h in statements for x in notable(h))
        if term.op == "sup" and range_of(term)
    ]


def _maxima(goal: Goal) -> list[Term]:
    return maxima_in(goal.conclusion)


def attain(prover: Search, forward: Forward, maximum: Term) -> Term:
    """Name an index at which a finite maximum is attained, and give the term there."""
    (low, high), f = need(range_of(maximum)), maximum.args[1]
    statement = add_fact(forward, "finite_maximum", f=f, a=low, b=high)
    need(prover.discharge(forward, statement))
    j = fresh("j", INT, *forward.goal.terms)
    forward.step("obtain", (statement.args[1], j))
    return f(j)


@tactic(["has_sup"], Cost.EXACT, when=lambda goal: range_of(make("sup", *goal.conclusion.args)))
def by_finiteness(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    attain(prover, forward, make("sup", *goal.conclusion.args))
    return forward.conclude()


@tactic([*COMPARISONS, "or", "not"], Cost.STRUCTURAL, when=_maxima)
def by_the_largest_term(prover: Search, goal: Goal) -> Proof | None:
    forward, levels = Forward(goal), list[tuple[Term, Term]]()
    for maximum in _maxima(goal):
        before = variables(*forward.goal.terms)
        largest = attain(prover, forward, maximum)
        forward.step("rewrite", (maximum, largest), Proof("assumption"))
        for j in largest.free.difference(before):
            levels += _levelled(forward.goal.conclusion, maximum, j)
    attempts = [partial(with_bound, prover, forward.goal, *level) for level in levels]
    return forward.finish(prover.first(attempts, Allowance.GUESS) or prover.prove(forward.goal))


def _levelled(wanted: Term, maximum: Term, j: Term) -> Iterator[tuple[Term, Term]]:
    """Each sum of a function of the maximum's terms, and what it would be if all were like the j-th."""
    (low, high), unknowns = need(range_of(maximum)), maximum.args[1].free
    for total in notable(wanted) if wanted.op in ORDER else ():
        is_alike = total.op == "sum" and total.args[1:] == (low, high) and leanings(wanted).get(normal(total))
        if is_alike and all(x in unknowns or is_number(x.sort) for x in total.free):
            yield total, normal(high - low + 1) * total.args[0](j)


@tactic(ORDER, Cost.MODERATE, when=_maxima)
def by_the_average(prover: Search, goal: Goal) -> Proof | None:
    wanted, forward, averages = facing(goal.conclusion), Forward(goal), {}
    for maximum in _maxima(goal):
        if leanings(wanted).get(normal(maximum)) == 1:
            (low, high), f = need(range_of(maximum)), maximum.args[1]
            need(prover.use(forward, "average_below_maximum", f=f, a=low, b=high))
            averages[maximum] = make("sum", f, low, high) / normal(high - low + 1)
    if not averages or not forward.have(replace(wanted, averages), prover.prove):
        return None
    return forward.finish(prover.briefly(forward.goal))
