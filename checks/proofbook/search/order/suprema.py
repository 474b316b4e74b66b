"""A supremum is an upper bound of its members, and the least one."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, call, make, subterms
from proofbook.search.core.forms import is_known, linear_parts, shows, sides_of
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import WEAK, Cost, Search, knowledge, tactic

MAX_MEMBERS = 4


@knowledge(["sup"])
def members_of_a_supremum(prover: Search, forward: Forward, supremum: Term) -> None:
    p, f = supremum.args
    is_over_all = normal(p).args[0] == b.TRUE
    if f.args[0].op == "num" and is_over_all:
        prover.use(forward, "sup_is_least", p=p, f=f, c=f.args[0])
    if is_known(forward.goal, make("has_sup", p, f)):
        members = [t for t in subterms(forward.goal.conclusion) if t.sort == p.data and t.op in ("var", "at")]
        if is_over_all and s.is_value(p.data):
            members = members or [Term("zero", (), p.data)]
        for member in members[:MAX_MEMBERS]:
            if forward.have(call(p, member), prover.evident):
                prover.use(forward, "sup_is_upper_bound", p=p, f=f, y=member)


@tactic(WEAK, Cost.STRUCTURAL, when=shows("sup"))
def by_least_upper_bound(prover: Search, goal: Goal) -> Proof | None:
    """A supremum on the smaller side is bounded by bounding each of its members."""
    sides = sides_of(goal.conclusion)
    parts = linear_parts(sides[0] - sides[1], lambda term: term.op == "sup", b.ONE) if sides else []
    if not sides or not parts:
        return None
    forward = Forward(goal)
    if goal.conclusion.op == "eq":
        both = b.And(sides[0] <= sides[1], sides[1] <= sides[0])
        return forward.finish(prover.scalar(forward.goal)) if forward.have(both, prover.prove) else None
    for factor, supremum in parts:
        if forward.have(factor > 0, prover.evident):
            rest = normal(sides[1] - sides[0] + factor * supremum)
            bound = normal(rest / factor)
            if prover.use(forward, "sup_is_least", p=supremum.args[0], f=supremum.args[1], c=bound):
                return forward.finish(prover.scalar(forward.goal))
            return None
    return None
