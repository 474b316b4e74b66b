"""The connectives that need a choice: equivalence, denial, disjunction and existence."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.language import sorts as s
from proofbook.language.build import And, Not
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, make, num
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_plain, surface
from proofbook.search.core.hypotheses import with_names
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import Cost, Search, tactic
from proofbook.search.order.maxima import attain, maxima_in

MAX_WITNESSES = 6


@tactic(["iff"], Cost.EXACT)
def by_both_directions(prover: Search, goal: Goal) -> Proof | None:
    sides = goal.conclusion.args
    return by(goal, "restate", (And(make("implies", *sides), make("implies", *sides[::-1])),), prover.prove)


@tactic(["not"], Cost.EXACT, when=lambda goal: goal.conclusion.args[0].op in ("and", "forall", "exists"))
def by_contradiction(prover: Search, goal: Goal) -> Proof | None:
    return by(goal, "contradiction", (), partial(with_names, prover, len(goal.hypotheses)))


@tactic(["or"], Cost.EXACT, when=lambda goal: not is_plain(goal.conclusion))
def by_one_alternative(prover: Search, goal: Goal) -> Proof | None:
    *others, last = goal.conclusion.args
    first = prover.attempt(
        partial(by, goal, "cut", (others[0],), prover.prove, prover.evident), Allowance.GUESS
    )
    return first or by(goal, "restate", (make("implies", And(*map(Not, others)), last),), prover.prove)


@tactic(["exists"], Cost.EXACT)
def by_a_witness(prover: Search, goal: Goal) -> Proof | None:
    """Try the values that the hypotheses say exist, then the variables in sight, then simple values."""
    sort = goal.conclusion.args[0].data
    forward = Forward(goal)
    for hypothesis in goal.hypotheses:
        if hypothesis.op == "has_sup" and hypothesis.args[0].data == sort:
            prover.use(forward, "sup_has_member", p=hypothesis.args[0], f=hypothesis.args[1])
    for maximum in maxima_in(*goal.hypotheses) if sort == s.INT else ():
        prover.attempt(partial(attain, prover, forward, maximum), Allowance.FIRST_ROUND)
    if proof := by(forward.goal, "assumption"):
        return forward.finish(proof)
    named: list[Term] = []
    for hypothesis in forward.goal.hypotheses:
        if hypothesis.op == "exists":
            named.insert(0, fresh("y", hypothesis.args[0].data, *forward.goal.terms))
            forward.step("obtain", (hypothesis, named[0]))
    goal = forward.goal
    named += [t for t in (*subterms(goal.conclusion), *surface(*goal.hypotheses[::-1])) if t.op == "var"]
    simple = [num(1), num(0)] if s.is_number(sort) else [Term("zero", (), sort)] if s.is_value(sort) else []
    for value in [*dict.fromkeys(v for v in named if v.sort == sort)][:MAX_WITNESSES] + simple:
        if proof := prover.attempt(partial(by, goal, "exhibit", (value,), prover.prove), Allowance.GUESS):
            return forward.finish(proof)
    return None
