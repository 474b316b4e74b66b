"""The connectives that need a choice: equivalence, denial, disjunction and existence."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.language import sorts as s
from proofbook.language.build import And, Not, conjuncts
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, make, num, open_lam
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


def _by_its_limits(predicate: Term) -> list[Term]:
    """Values at, beyond and between those that the body compares its variable with."""
    x, body = open_lam(predicate)
    limits, values = list[Term](), list[Term]()
    for part in conjuncts(body):
        for side in (0, 1) if part.op in ("eq", "le", "lt", "ge", "gt", "ne") else ():
            if part.args[side] == x and x not in (limit := part.args[1 - side]).free:
                is_below = (part.op[0] == "l") == (side == 0)
                limits.append(limit)
                values.append(
                    limit if part.op in ("eq", "le", "ge") else limit - 1 if is_below else limit + 1
                )
    values += [(limits[0] + limits[1]) / 2] if len(limits) == 2 else []
    return [value for value in values if s.fits(value.sort, x.sort)]


@tactic(["exists"], Cost.EXACT)
def by_a_witness(prover: Search, goal: Goal) -> Proof | None:
    """Try the values that the hypotheses say exist, the variables in sight, simple values, and its limits."""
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
    simple += _by_its_limits(goal.conclusion.args[0]) if s.is_number(sort) else []
    for value in [*dict.fromkeys(v for v in named if v.sort == sort)][:MAX_WITNESSES] + simple:
        if proof := prover.attempt(partial(by, goal, "exhibit", (value,), prover.prove), Allowance.GUESS):
            return forward.finish(proof)
    return None
