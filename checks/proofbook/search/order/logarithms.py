"""Taking logarithms: of the goal, and of the hypotheses on its terms, where both sides are positive."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.language import build as b
from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term, make
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import facing, notable, on_its_terms, opaque_terms
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, apart
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic

MAX_HYPOTHESES = 2


def logarithm(term: Term) -> Term:
    """What it comes to if every factor is positive."""
    if term.op == "mul":
        return b.total([logarithm(factor) for factor in term.args])
    if term.op == "div":
        return logarithm(term.args[0]) - logarithm(term.args[1])
    if term.op == "pow":
        return term.args[1] * logarithm(term.args[0])
    return term.args[0] if term.op == "exp" else b.log(term)


def _is_exponential(side: Term) -> bool:
    if side.op in ("mul", "div"):
        return any(map(_is_exponential, side.args))
    return side.op == "exp" or (side.op == "pow" and side.args[1].op != "num")


def _gains(relation: Term, wanted: Term) -> bool:
    """Whether a relation is plainer in logarithms, or then speaks of those that the goal has."""
    if relation.op not in ORDER or b.ZERO in relation.args or not opaque_terms(relation):
        return False
    has_its_logarithm = any(b.log(side) in notable(wanted) for side in relation.args)
    return has_its_logarithm or any(map(_is_exponential, relation.args))


def _chosen(goal: Goal) -> list[Term]:
    wanted = goal.conclusion
    if not (_gains(wanted, wanted) or any(term.op == "log" for term in notable(wanted))):
        return []
    return [h for h in on_its_terms(goal) if _gains(h, wanted)][-MAX_HYPOTHESES:]


def _in_logarithms(prover: Search, forward: Forward, relation: Term) -> tuple[Term, list[Term]] | None:
    """The relation between the logarithms, and what was added to show that it is equivalent."""
    op, (smaller, larger) = facing(relation).op, facing(relation).args
    sides = [logarithm(smaller), logarithm(larger)]
    signs = [term.args[0] > 0 for side in sides for term in notable(side) if term.op == "log"]
    if not all(forward.have(sign, prover.briefly) for sign in signs):
        return None
    known = [smaller > 0, larger > 0, b.Eq(b.log(smaller), sides[0]), b.Eq(b.log(larger), sides[1])]
    for statement in known:
        if not forward.have(
            statement, lambda goal: apart(Goal(tuple(signs), goal.conclusion), prover.scalar)
        ):
            return None
    return make(op, *sides), [*known, add_fact(forward, "log-order", x=smaller, y=larger)]


def _is_transformed(relation: Term) -> bool:
    return any(
        _is_exponential(side) or (side.op == "log" and _is_exponential(side.args[0]))
        for side in relation.args
    )


@tactic(ORDER, Cost.STRUCTURAL, when=_chosen)
def by_taking_logarithms(prover: Search, goal: Goal) -> Proof | None:
    forward, chosen = Forward(goal), _chosen(goal)
    for hypothesis in chosen:
        if found := _in_logarithms(prover, forward, hypothesis):
            statement, used = found
            forward.have(statement, lambda part: Forward(part).follows(hypothesis, *used))  # noqa: B023
    wanted, reasons = goal.conclusion, list[Term]()
    if _gains(wanted, b.TRUE) and (found := _in_logarithms(prover, forward, wanted)):
        wanted, reasons = found
    plain = Goal(
        tuple(h for h in forward.goal.hypotheses if h.op not in RELATIONS or not _is_transformed(h)), wanted
    )
    if not forward.have(wanted, lambda _: apart(plain, lambda part: prover.scalar(part, Allowance.GUESS))):
        return None
    return forward.follows(wanted, *reasons)
