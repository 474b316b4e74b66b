"""With one integer variable: compute the first cases, and estimate only the terms after them."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from proofbook.kernel import Proof
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.facts.sums import sum_split
from proofbook.language import build as b
from proofbook.language.build import Eq
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import Term, fresh, num
from proofbook.search.analysis import operations_in
from proofbook.search.analysis.ranged import Ranged
from proofbook.search.analysis.work import Work
from proofbook.search.constants import add_bracket, by_evaluation
from proofbook.search.core.steps import by, need

LENGTHS = (10, 120)


def by_long_head(work: Work) -> Proof | None:
    search, goal = work.search, work.goal
    terms = operations_in(goal.conclusion)
    need(len(terms) == 1 and terms[0].op == "sum" and goal.conclusion.op != "eq")
    r = Ranged.of(work, terms[0])
    need(goal.conclusion.free == {r.high} and r.high.sort == INT and r.low.op == "num" and not r.f.free)
    low = ranges_under(search.context(goal)).of(r.high).low
    need(
        isinstance(low, Fraction) and low < r.low.data + LENGTHS[0] and search.active.count(by_long_head) == 1
    )
    for length in LENGTHS:
        last = num(r.low.data + length)
        first_cases = partial(search.run, partial(_first_cases, r.high, num(int(low)), last))
        later = partial(search.run, partial(_later_terms, r, last), share=0.5)
        if found := by(goal, "cases", (r.high <= last,), first_cases, later):
            return found
    return None


def _first_cases(n: Term, low: Term, high: Term, work: Work) -> Proof | None:
    work.search.budget.spend(int(high.data - low.data) ** 2 // 100)
    general = b.ForAll(n, b.Implies(b.between(n, low, high), work.goal.conclusion))
    work.show(general, by_evaluation)
    work.step("specialise", (general, n))
    work.detach(work.goal.hypotheses[-1])
    return Proof("assumption")


def _later_terms(r: Ranged, last: Term, work: Work) -> Proof | None:
    head, name = r.but(high=last).term, fresh("head", REAL, *work.goal.terms)
    work.show(r.high > last)
    work.use(sum_split, f=r.f, j=last, **r.ends)
    work.rewrite(r.term, head + r.but(low=num(last.data + 1)).term, work.linearly)
    need(add_bracket(work, head))
    work.step("abbreviate", (name, head))
    work.forget(*[h for h in work.goal.hypotheses if operations_in(h) and name in h.free], Eq(name, head))
    return work.search.prove(work.goal)
