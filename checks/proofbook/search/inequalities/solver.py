"""Polynomial arithmetic, with the cheapest true lemmas that z3's models break added round by round."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.arithmetic import MAX_EFFORT, STEPS_A_SECOND
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import Not
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, variables
from proofbook.search.certificates.finder import find
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.steps import Stuck, kept
from proofbook.search.inequalities.lemmas import Lemma, range_lemmas, tiers
from proofbook.search.inequalities.samples import Samples, ball
from proofbook.search.inequalities.shapes import (
    degree,
    is_transcendental,
    is_unknown,
    parts,
    unknowns_of,
)
from proofbook.search.inequalities.z3_answers import SolverAnswer, solve

Z3_STEPS_A_UNIT = STEPS_A_SECOND // 1000
COST_OF_A_CALL = {"linear": 2, "real": 4, "integer": 4}
LEMMAS_A_ROUND = 6
MAX_DEGREE = 14

_trusts_z3 = ContextVar("trusts_z3", default=True)


class Effort(NamedTuple):
    """Rounds of lemmas, the work for each call of z3, and how often a call that runs out is made anew."""

    rounds: int
    work: int
    retries: int


class Disproved(Stuck):
    """A point meets the hypotheses and breaks the conclusion, so there is no proof to look for."""


@remembered(1 << 13)
def is_linear(statement: Term) -> bool:
    for part in parts(normal(statement)):
        if part.op in ("div", "sqrt", "pow"):
            return False
        if part.op == "mul" and sum(arg.op != "num" for arg in part.args) > 1:
            return False
    return True


def is_steep(goal: Goal) -> bool:
    """Whether the degree is so high that z3 may run on for minutes, deaf to its limit and to interrupts."""
    return max(map(degree, goal.terms)) > (MAX_DEGREE if len(variables(*goal.terms)) > 1 else 3 * MAX_DEGREE)


@contextmanager
def certificates_only() -> Iterator[None]:
    """Within this, z3's `unsat` counts only with a certificate, so the search looks for other ways."""
    token = _trusts_z3.set(False)
    try:
        yield
    finally:
        _trusts_z3.reset(token)


def ask(goal: Goal, mode: str, work: int, budget: Budget, seed: int = 0) -> tuple[SolverAnswer, Proof | None]:
    """Whether a goal's denial can hold, and the proof if it cannot."""
    budget.spend(COST_OF_A_CALL[mode] + len(goal.hypotheses) // 8)
    if mode == "linear":
        proof, _, values = find(goal, work)
        if values is not None:
            return SolverAnswer("sat", values), None
        budget.spend(0 if proof else work)
        return SolverAnswer("unsat" if proof else "unknown"), proof
    effort = min(Z3_STEPS_A_UNIT * max(2, min(work, budget.left)), MAX_EFFORT)
    answer = solve((*goal.hypotheses, Not(goal.conclusion)), mode, effort, seed)
    cost = answer.steps // Z3_STEPS_A_UNIT
    if answer.status != "unsat":
        budget.spend(cost)
        return answer, None
    # A proof that is in hand is not thrown away for its price.
    budget.spend(min(cost, budget.left))
    if _trusts_z3.get():
        return answer, Proof("arithmetic", (goal.hypotheses, mode, effort, seed))
    proof, spent, _ = find(goal, Allowance.GLANCE, multiply=True)
    budget.spend(min(spent, budget.left))
    return answer, proof


def linear(goal: Goal, budget: Budget) -> Proof | None:
    """By linear reasoning, in which each monomial is an unknown of its own."""
    return ask(goal, "linear", Allowance.LINEAR, budget)[1]


def _nonlinear(goal: Goal, work: int, budget: Budget, retries: int) -> tuple[SolverAnswer, Proof | None]:
    if all(map(is_linear, goal.terms)):
        answer, proof = ask(goal, "linear", Allowance.LINEAR, budget)
        if answer.status != "sat":
            return answer, proof
        # z3 is worth asking only if a lemma or a whole number may rule these values out.
        seen = [x for term in goal.terms for x in parts(term)]
        if any(map(is_transcendental, seen)) or _has_fractional_integer(answer.model):
            return ask(goal, "integer", Allowance.LINEAR, budget)
        if all(x.sort != INT or x.op == "num" for x in seen):
            raise Disproved
        return answer, None
    if is_steep(goal):
        answer, proof = ask(goal, "linear", Allowance.LINEAR, budget)
        return answer if answer.status == "unsat" else SolverAnswer("unknown"), proof
    # nlsat is complete, but its time swings with the order of the variables, and soars with their number.
    attempts = [("real", 0), ("integer", 0), ("real", 1), ("real", 2), ("real", 3)]
    if len(unknowns_of(*goal.terms)) > 7:
        attempts[:2] = attempts[1::-1]
    for mode, seed in attempts[: retries + 1]:
        answer, proof = ask(goal, mode, work, budget, seed)
        if answer.status != "unknown":
            break
    return answer, proof


def _check_for_counterexample(goal: Goal, model: dict[Term, Fraction]) -> None:
    values = {atom: value for atom, value in model.items() if is_unknown(atom)}
    if all(atom.sort != INT or value.denominator == 1 for atom, value in values.items()):
        point = Samples(
            1,
            {atom: [ball(value)] for atom, value in values.items()},
            frozenset(map(normal, goal.hypotheses)),
        )
        if all(point.of(h)[0] for h in goal.hypotheses) and point.refute(goal.conclusion):
            raise Disproved


def _broken(goal: Goal, model: dict[Term, Fraction], used: dict[Term, Lemma], budget: Budget) -> list[Lemma]:
    found = [lemma for lemma in range_lemmas(goal, model) if lemma.statement not in used]
    point = Samples(1, {atom: [ball(value)] for atom, value in model.items()})
    for tier in tiers([atom for atom in model if is_transcendental(atom)]):
        offered = [lemma for lemmas in tier for lemma in lemmas if lemma.statement not in used]
        budget.spend(len(offered) // 4)
        broken = [lemma for lemma in offered if point.of(lemma.statement)[0] is False]
        found += sorted(broken, key=lambda lemma: lemma.statement.size)[:LEMMAS_A_ROUND]
        if found:
            break
    return found


def with_lemmas(goal: Goal, budget: Budget, effort: Effort) -> Proof | None:
    """Raises `Disproved` if a model turns out to be a true counterexample."""
    used: dict[Term, Lemma] = {}
    rounds, work, retries = effort
    for _ in range(rounds):
        widened = Goal((*goal.hypotheses, *used), goal.conclusion)
        answer, proof = _nonlinear(widened, work, budget, retries)
        if answer.status == "sat":
            _check_for_counterexample(goal, answer.model)
            broken = _broken(goal, answer.model, used, budget)
            used.update((lemma.statement, lemma) for lemma in broken)
            if not broken and not is_steep(widened) and _has_fractional_integer(answer.model):
                answer, proof = ask(widened, "integer", work, budget)
            elif broken:
                continue
        return proof and _justified(proof, list(used.values()), goal)
    return None


def _has_fractional_integer(model: dict[Term, Fraction]) -> bool:
    return any(atom.sort == INT and value.denominator > 1 for atom, value in model.items())


def _justified(proof: Proof, lemmas: list[Lemma], goal: Goal) -> Proof:
    for lemma in lemmas:
        if lemma.source:
            proof = Proof(*lemma.source.step(lemma.values), (proof,))
        else:
            proof = Proof("cut", (lemma.statement,), (kept(goal.hypotheses, Proof("ranges")), proof))
    return proof
