"""Telescoping: what stands beside a sum at its first index is a potential, which falls term by term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, fresh, lam, make
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import has_unknown_terms, is_finite, linear_parts, notable, shows, sides_of
from proofbook.search.core.hypotheses import arguments
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import WEAK, Cost, Search, tactic
from proofbook.search.order.termwise import by_comparing_terms


def _reads(term: Term, index: Term) -> bool:
    return any(arg.sort == INT and normal(arg) == normal(index) for _, arg in arguments(term))


def _moved(term: Term, old: Term, new: Term) -> Term:
    """`term`, reading its sequences at another index."""
    args = [_moved(arg, old, new) for arg in term.args]
    if term.op in ("at", "apply"):
        args[1:] = [
            new if x.sort == INT and not x.loose and normal(x) == normal(old) else x for x in args[1:]
        ]
    return term.with_args(args)


def _summands(gap: Term) -> list[Term]:
    """As written, so that a squared norm stays whole. A factor that all share is multiplied in."""
    whole = ("add", "sub", "neg", "mul", "div")
    parts = linear_parts(gap, lambda term: term.op not in whole and bool(arguments(term)), b.ONE)
    return [
        factor * part for factor, part in parts if part.op != "sum" or not is_finite(part) or _has_ends(part)
    ]


def _has_ends(total: Term) -> bool:
    """A sum over something else, such as the experts, may be the potential."""
    return any(arg.sort == INT for _, arg in arguments(total))


def _potentials(gap: Term, low: Term, high: Term, t: Term) -> Iterator[tuple[Term, Term]]:
    """A potential at t, and the terms of `gap` that stand at the far end."""
    summands = _summands(gap)
    for lag in (0, 1):
        first = [term for term in summands if _reads(term, low - lag)]
        last = [term for term in summands if term not in first and _reads(term, high + 1 - lag)]
        if first:
            yield _moved(b.total(first), low - lag, t - 1 if lag else t), b.total(last)


def _telescoped(
    prover: Search, goal: Goal, gap: Term, total: Term, t: Term, potential: Term, last: Term
) -> Proof | None:
    _, low, high = total.args
    at, forward, relation = lam(t, potential), Forward(goal), "eq" if goal.conclusion.op == "eq" else "ge"
    falls = b.Sum(at(t + 1) - at(t), t, low, high)
    at_the_end = make(relation, at(high + 1) + last, 0)
    each_step = make(relation, gap - at(low) - last - falls, 0)
    if not forward.have(at_the_end, prover.prove) or not forward.have(
        each_step, partial(by_comparing_terms, prover)
    ):
        return None
    if not prover.use(forward, "sum_telescopes", f=falls.args[0], g=at, a=low, b=high):
        return None
    return forward.follows(at_the_end, each_step, b.Eq(falls, at(high + 1) - at(low)))


@tactic(WEAK, Cost.STRUCTURAL, when=lambda goal: shows("sum")(goal) and has_unknown_terms(goal))
def by_telescoping(prover: Search, goal: Goal) -> Proof | None:
    sides = sides_of(goal.conclusion)
    if sides is None:
        return None
    gap, t = sides[1] - sides[0], fresh("t", INT, *goal.terms)
    ranges = {tuple(map(normal, x.args[1:])): x for x in notable(gap) if x.op == "sum" and is_finite(x)}
    ways = [
        partial(_telescoped, prover, goal, gap, total, t, *found)
        for total in ranges.values()
        for found in _potentials(gap, total.args[1], total.args[2], t)
    ]
    return prover.first(ways, Allowance.TACTIC)


def end_term(wanted: Term, n: Term) -> Term:
    """What the last term of a sum up to n reads at n + 1, as it counts toward an inequality.

    An induction must carry it along, since the next term cancels it.
    """
    sides = sides_of(wanted)
    parts = (
        linear_parts(sides[1] - sides[0], lambda t: t.op == "sum" and is_finite(t), b.ONE) if sides else []
    )
    last = b.total([factor * total.args[0](n) for factor, total in parts if total.args[2] == n])
    return b.total([term for term in _summands(last) if _reads(term, n + 1) and not _reads(wanted, n + 1)])
