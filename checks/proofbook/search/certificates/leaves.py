"""Replaces the steps of a finished proof that rest on z3's word by certificates, wherever it finds one."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from proofbook.kernel import Evidence, Goal, Point, Proof, Refusal, reduce
from proofbook.kernel.verdicts import example_formula, main_goal, point_goal, witness_formula
from proofbook.language.meaning import Claim
from proofbook.language.memory import remembered
from proofbook.language.terms import Term
from proofbook.search import scalar
from proofbook.search.certificates.finder import find
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.steps import attempt, kept
from proofbook.search.core.tactics import ORDER
from proofbook.search.inequalities.solver import ask, certificates_only

ORACLE = "arithmetic"
# A hypothesis as small as a bound on one variable helps more often than it distracts.
_SMALL = 3
_DROPPING_WORK = 10


def certified(claim: Claim, evidence: Evidence) -> Evidence:
    """The same evidence with no appeal to z3, as far as that can be had. What is faulty is left as it is."""

    def at(formula: Term, point: Point | None) -> Point | None:
        if point is None or not _appeals(point.proof):
            return point
        return replace(point, proof=_replaced(point_goal(formula, point.values, point.sorts), point.proof))

    verdict = evidence.verdict
    with suppress(Refusal):
        proof = evidence.proof and _replaced(main_goal(claim, verdict), evidence.proof)
        example = evidence.example and at(example_formula(claim, verdict), evidence.example)
        witness = evidence.witness and at(witness_formula(claim, verdict), evidence.witness)
        return Evidence(verdict, proof, example, witness)
    return evidence


def _appeals(proof: Proof) -> set[Proof]:
    """The steps of a proof that have an appeal to z3 at or under them."""
    order = [proof]
    for step in order:
        order += step.children
    found: set[Proof] = set()
    for step in reversed(order):
        if step.rule == ORACLE or not found.isdisjoint(step.children):
            found.add(step)
    return found


def _replaced(goal: Goal, proof: Proof) -> Proof:
    appeals = _appeals(proof)
    # Proofs are too deep for recursion. Each entry is a goal, its step, and the place of its first child.
    order, firsts = [(goal, proof)], []
    for goal, step in order:
        firsts.append(len(order))
        if step in appeals and step.children:
            order += zip(reduce(goal, step.rule, *step.parameters), step.children, strict=False)
    steps = [step for _, step in order]
    for place in reversed(range(len(order))):
        goal, step = order[place]
        if step.rule == ORACLE:
            steps[place] = without_z3(Goal(step.parameters[0], goal.conclusion), step.parameters[1]) or step
        elif step in appeals:
            first = firsts[place]
            steps[place] = replace(step, children=tuple(steps[first : first + len(step.children)]))
    return steps[0]


@remembered(1 << 10, by_parts=True)
def without_z3(goal: Goal, mode: str) -> Proof | None:
    """A proof of a goal that z3 has settled in `mode`. It serves where there are more hypotheses too."""
    if proof := find(goal, Allowance.GLANCE, multiply=True).proof:
        return proof
    budget = Budget(Allowance.CERTIFYING)
    with suppress(Exhausted, Refusal):
        if goal.conclusion.op in ORDER and (proof := _by_cones(goal, budget)):
            return proof
        needed = _with_fewer_hypotheses(goal, mode, budget)
        if proof := find(needed, Allowance.SIGN, multiply=True).proof:
            return proof
        # The prover clears denominators and roots, factors and differentiates, which leaves easier goals.
        with certificates_only():
            for wanted in dict.fromkeys((needed, goal)):
                with budget.at_most(budget.left // 2):
                    if proof := scalar.prove(wanted, budget, into_sums=False):
                        return kept(wanted.hypotheses, proof)
    return None


def _by_cones(goal: Goal, budget: Budget) -> Proof | None:
    from proofbook.search.positivity.entry import by_positivity
    from proofbook.search.positivity.reduction import Depth

    return attempt(budget, lambda: by_positivity(goal, budget, Depth.CONES), Allowance.GLANCE)


def _with_fewer_hypotheses(goal: Goal, mode: str, budget: Budget) -> Goal:
    """Without the large hypotheses that z3 does not need. Each would bring products and cases of its own."""
    for hypothesis in sorted(goal.hypotheses, key=lambda h: -h.size):
        fewer = Goal(tuple(h for h in goal.hypotheses if h != hypothesis), goal.conclusion)
        if hypothesis.size > _SMALL and ask(fewer, mode, _DROPPING_WORK, budget)[1]:
            goal = fewer
    return goal
