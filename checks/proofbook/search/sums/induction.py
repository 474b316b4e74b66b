"""Induction on an integer that ends a sum or indexes a sequence.

A hypothesis on the integer is kept if it passes down from n + 1 to n, as `n <= M` does. What a sum reads at
n + 1 is carried along. If the plain induction fails, the other indices of its sequences are made universal.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, substitute, variables
from proofbook.language.vocabulary import for_all
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import facing, has_unknown_terms, is_finite, notable, sides_of
from proofbook.search.core.hypotheses import arguments
from proofbook.search.core.steps import Forward, Tactic, apart, attempt, by, detach
from proofbook.search.core.tactics import COMPARISONS, ORDER, Cost, Search, tactic
from proofbook.search.sums.telescoping import end_term

_INDUCTING = "inducting"


def _passing_down(prover: Search, goal: Goal, n: Term, start: Term) -> tuple[Term, ...]:
    fixed = Goal(tuple(h for h in goal.hypotheses if n not in h.free), b.TRUE).assume(n >= start)

    def passes(hypothesis: Term) -> bool:
        is_bound = hypothesis.op in ORDER and all(x.sort == INT for x in hypothesis.free)
        is_ranged = hypothesis.op == "forall" and hypothesis.args[0].data == INT
        step = fixed.assume(substitute(hypothesis, {n: n + 1})).show(hypothesis)
        return (is_bound or is_ranged) and prover.briefly(step) is not None

    return tuple(h for h in goal.hypotheses if h in fixed.hypotheses or passes(h))


def _plainly(prover: Search, goal: Goal, n: Term, start: Term, then: Tactic) -> Proof | None:
    narrow = Goal(_passing_down(prover, goal, n, start), goal.conclusion)
    moving = b.And(*[h for h in narrow.hypotheses if n in h.free])

    def base(first: Goal) -> Proof | None:
        return by(first, "assumption") or then(first)

    def step(later: Goal) -> Proof | None:
        forward = Forward(later)
        if not forward.have(moving, prover.prove):
            return None
        detach(forward, b.Implies(moving, goal.conclusion))
        return forward.finish(then(forward.goal))

    return apart(narrow, lambda whole: by(whole, "induction", (n, start), prover.prove, base, step))


def _other_indices(goal: Goal, n: Term) -> list[Term]:
    applied = [t for t in subterms(goal.conclusion) if t.op in ("apply", "at") and n in t.free]
    found = [arg for term in applied for _, arg in arguments(term) if arg.op == "var" and arg != n]
    return [x for x in dict.fromkeys(found) if not any({x, n} <= h.free for h in _bounds(goal))]


def _bounds(goal: Goal) -> list[Term]:
    return [h for h in goal.hypotheses if h.op in ORDER and not notable(h)]


def _generally(prover: Search, goal: Goal, n: Term, start: Term, then: Tactic) -> Proof | None:
    others, forward = _other_indices(goal, n), Forward(goal)
    guard = b.And(*[h for h in _bounds(goal) if not h.free.isdisjoint(others)])
    statement = for_all(others, b.Implies(guard, goal.conclusion))
    general = Goal(tuple(h for h in goal.hypotheses if h.free.isdisjoint(others)), statement)
    if not forward.have(statement, lambda _: apart(general, lambda g: _plainly(prover, g, n, start, then))):
        return None
    for x in others:
        forward.step("specialise", (statement, x))
        statement = statement.args[0](x)
    return forward.conclude(guard == b.TRUE or detach(forward, statement))


def by_induction_on(prover: Search, goal: Goal, n: Term, start: Term, then: Tactic) -> Proof | None:
    """`n >= start` is among the hypotheses. `then` proves the base and the step."""
    with prover.within(_INDUCTING):
        plainly = partial(_plainly, prover, goal, n, start, then)
        if not _other_indices(goal, n):
            return plainly()
        found = attempt(prover.budget, plainly, prover.budget.left * 2 // 3)
        return found or _generally(prover, goal, n, start, then)


def _counters(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """An integer that a sum ends at or a recurrence reaches, with the greatest lower bound that is stated."""
    wanted = normal(goal.conclusion)
    ends = [term.args[2] for term in notable(wanted) if is_finite(term)]
    stepped = {
        place[0]
        for hypothesis in goal.hypotheses
        if hypothesis.op == "forall" and hypothesis.args[0].data == INT
        for place in _stepped(hypothesis)
    }
    ends += [index for (head, _), index in arguments(wanted) if head in stepped]
    for n in [x for x in variables(*ends) if x.sort == INT]:
        lows = [facing(h) for h in _bounds(goal) if facing(h).args[1] == n]
        starts = [h.args[0] if h.op == "le" else normal(h.args[0] + 1) for h in lows]
        starts = [start for start in starts if start.sort == INT and n not in start.free]
        numerals = [start for start in starts if start.op == "num"]
        if starts:
            yield (
                n,
                max(numerals, key=lambda start: start.data) if len(numerals) == len(starts) else starts[-1],
            )


def _stepped(hypothesis: Term) -> list[tuple[Term | None, int]]:
    """The places at which a universal hypothesis reads one sequence at two indices."""
    k = b.symbols("k'", INT)[0]
    places = [place for place, index in arguments(hypothesis.args[0](k)) if k in index.free]
    return [place for place in places if places.count(place) > 1]


@tactic(
    COMPARISONS,
    Cost.DEAR,
    when=lambda goal: has_unknown_terms(goal) and next(_counters(goal), None) is not None,
    routine=False,
)
def by_induction(prover: Search, goal: Goal) -> Proof | None:
    def on(n: Term, start: Term) -> Proof | None:
        forward = Forward(goal)
        if not forward.have(n >= start, prover.evident):
            return None
        prove = partial(by_induction_on, prover, n=n, start=start, then=prover.prove)
        spare, sides = end_term(goal.conclusion, n), sides_of(goal.conclusion)
        if (
            sides
            and spare != b.ZERO
            and goal.conclusion.op != "eq"
            and forward.have(spare >= 0, prover.briefly)
        ):
            stronger = sides[0] + spare <= sides[1]
            return forward.follows(stronger, spare >= 0) if forward.have(stronger, prove) else None
        return forward.finish(prove(forward.goal))

    if prover.is_within(_INDUCTING):
        return None
    return prover.first([partial(on, *counter) for counter in _counters(goal)], Allowance.DEAR_TACTIC)
