"""Quick answers to small questions, such as the sign of a factor, and simplification with their help."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.laws import Knows, Laws, simplified
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language.terms import Term
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import kept
from proofbook.search.inequalities.relevance import binding, rings
from proofbook.search.inequalities.samples import Column, Samples, samples_under
from proofbook.search.inequalities.shapes import parts
from proofbook.search.inequalities.solver import Disproved, Effort, with_lemmas

T = TypeVar("T")
QUICK = Effort(rounds=4, work=15, retries=0)
VALUES_A_UNIT = 1200


def evident(goal: Goal) -> Proof | None:
    if goal.conclusion in goal.hypotheses:
        return Proof("assumption")
    return Proof("ranges") if ranges_under(goal.hypotheses).shows(goal.conclusion) else None


class Signs:
    """The cheap layer of one search. It remembers its answers."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._answers: dict[Goal, Proof | None] = {}
        self._owed = 0.0
        self._sampled: set[tuple[Term, ...]] = set()

    def samples(self, hypotheses: tuple[Term, ...]) -> Samples:
        if hypotheses not in self._sampled:
            self._sampled.add(hypotheses)
            self.charge(1 + sum(hypothesis.size for hypothesis in hypotheses) / 10)
        return samples_under(hypotheses)

    def values(self, samples: Samples, term: Term) -> Column:
        self.charge(len(parts(term)) * (samples.size + 4) / VALUES_A_UNIT)
        return samples.of(term)

    def charge(self, work: float) -> None:
        """Spend work that may be less than a unit."""
        whole, self._owed = divmod(self._owed + work, 1)
        self.budget.spend(int(whole))

    def plausible(self, goal: Goal) -> bool:
        self.values(self.samples(goal.hypotheses), goal.conclusion)
        return not self.samples(goal.hypotheses).refute(goal.conclusion)

    def quick(self, goal: Goal) -> Proof | None:
        if goal not in self._answers:
            self.charge(0.3 + len(parts(goal.conclusion)) / 20)
            self._answers[goal] = evident(goal) or self._by_solver(goal)
        return self._answers[goal]

    def _by_solver(self, goal: Goal) -> Proof | None:
        if not self.plausible(goal):
            return None
        focused = Goal(rings(Goal(binding(goal), goal.conclusion))[-1], goal.conclusion)
        with suppress(Disproved):
            proof = with_lemmas(focused, self.budget, QUICK)
            return proof and kept(focused.hypotheses, proof)
        return None

    def vouch(self, goal: Goal) -> Proof | None:
        """Prove the condition of a law of algebra."""
        return self.quick(goal)

    def consulting(self, goal: Goal, compute: Callable[[Knows], T]) -> tuple[T, dict[Term, Proof]]:
        """The result of a computation that asks about side conditions, and the proofs of those it used."""
        used: dict[Term, Proof] = {}

        def knows(condition: Term) -> bool:
            proof = used.get(condition) or self.vouch(goal.show(condition))
            if proof is not None:
                used[condition] = proof
            return proof is not None

        return compute(knows), used

    def simplify(self, goal: Goal, statement: Term, factor: bool) -> tuple[Term, Callable[[Proof], Proof]]:
        """The simpler statement, and the step that leads to the goal with it."""
        self.budget.spend(1 + statement.size // 12)
        simpler, used = self.consulting(goal, lambda knows: simplified(Laws(knows), statement, factor))
        self.budget.spend(simpler.size // 12)
        return simpler, lambda rest: Proof(
            "simplify", (statement, factor, tuple(used)), (*used.values(), rest)
        )
