"""A supremum is an upper bound of its members, and the least one."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, make
from proofbook.search.core.forms import facing, is_known, linear_parts, shows, sides_of
from proofbook.search.core.steps import Forward, need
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


def _like_suprema(goal: Goal) -> bool:
    left, right = goal.conclusion.args
    return left.op == right.op == "sup" and normal(left.args[0]) == normal(right.args[0])


@tactic(["le", "ge"], Cost.DECISIVE, when=_like_suprema)
def by_comparing_members(prover: Search, goal: Goal) -> Proof | None:
    """Two suprema over one set are in the order of their members."""
    smaller, larger = facing(goal.conclusion).args
    (p, f), g, forward = smaller.args, larger.args[1], Forward(goal)
    x = fresh(f.hint, f.data, *goal.terms)

    def below(member: Goal) -> Proof | None:
        inner = Forward(member)
        inner.step("fix", (x,))
        inner.step("suppose")
        need(inner.have(f(x) <= g(x), prover.prove))
        need(prover.use(inner, "sup_is_upper_bound", p=larger.args[0], f=g, y=x))
        return inner.follows(f(x) <= g(x), g(x) <= larger)

    need(forward.have(make("forall", lam(x, make("implies", p(x), f(x) <= larger))), below))
    return forward.conclude(prover.use(forward, "sup_is_least", p=p, f=f, c=larger))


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
