"""A choice between two values that are not numbers, which arithmetic cannot see into."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import Forward, by, detach, need
from proofbook.search.core.tactics import ANY, Cost, Search, tactic


def _selection(goal: Goal) -> Term | None:
    choices = (term for term in surface(normal(goal.conclusion)) if term.op == "ite")
    return next((term for term in choices if not s.is_number(term.sort)), None)


@tactic(ANY, Cost.STRUCTURAL, when=_selection)
def by_selected_branch(prover: Search, goal: Goal) -> Proof | None:
    """Put the branch in place of the choice, in each case of its condition that can arise."""
    choice = need(_selection(goal))
    condition, *branches = choice.args

    def in_case(case: Goal, truth: Term) -> Proof | None:
        forward, decided = Forward(case), choice.with_args([truth, *branches])
        forward.step("congruence", (choice, decided))
        implication = forward.goal.hypotheses[-1]
        need(forward.have(implication.args[0], prover.scalar) and detach(forward, implication))
        branch = branches[truth == b.FALSE]
        return forward.finish(by(forward.goal, "rewrite", (choice, branch), prover.evident, prover.prove))

    def by_cases(plain: Goal) -> Proof | None:
        forward = Forward(plain)
        for known, truth in ((condition, b.TRUE), (b.Not(condition), b.FALSE)):
            if forward.have(known, prover.glance):
                return forward.finish(in_case(forward.goal, truth))
        return by(plain, "cases", (condition,), lambda g: in_case(g, b.TRUE), lambda g: in_case(g, b.FALSE))

    return by(goal, "restate", (normal(goal.conclusion),), by_cases)
