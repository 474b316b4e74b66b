"""Quick answers to small questions, such as the sign of a factor, and simplification with their help."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.kernel.algebra.equality import are_same
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language.build import TRUE
from proofbook.language.terms import Term
from proofbook.search.algebra.laws import Knows, Rewriter, simplified
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import Forward, Tactic, kept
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
            self.charge(1 + sum(len(parts(hypothesis)) for hypothesis in hypotheses) / 8)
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

    def simplify(self, goal: Goal, factor: bool) -> tuple[Term, Callable[[Proof], Proof | None]]:
        """A simpler conclusion, and the step that leads from its proof to one of the goal.

        Most forms lead nowhere, so the kernel is not asked to agree until one has led to a proof.
        """
        wanted = goal.conclusion
        self.budget.spend(1 + wanted.size // 12)
        simpler, used = self.consulting(goal, lambda knows: simplified(Rewriter(knows), wanted, factor))
        self.budget.spend(simpler.size // 12)

        def step(rest: Proof) -> Proof | None:
            sides = self.restated(goal, wanted, simpler, used)
            return (
                None
                if sides is None
                else Proof("simplify", (wanted, simpler, tuple(sides)), (*sides.values(), rest))
            )

        return simpler, step

    def restated(self, goal: Goal, old: Term, new: Term, used: dict[Term, Proof]) -> dict[Term, Proof] | None:
        """The conditions under which the kernel finds two terms the same. `used` served to propose `new`."""
        informed = Forward(goal)
        for condition, proof in used.items():
            informed.step("cut", (condition,), kept(goal.hypotheses, proof))
        spelt = {normal(condition): (condition, proof) for condition, proof in used.items()}

        def conditions(prove: Tactic) -> dict[Term, Proof] | None:
            # The kernel goes by the normal form of a condition, so each has one answer.
            answers: dict[Term, tuple[Term, Proof | None]] = {}

            def knows(condition: Term) -> bool:
                if (plain := normal(condition)) not in answers:
                    answers[plain] = spelt.get(plain) or (
                        condition,
                        evident(goal.show(condition))
                        or informed.finish(prove(informed.goal.show(condition))),
                    )
                return answers[plain][1] is not None

            with suppress(Refusal):
                if are_same(Simplifier(knows), old, new):
                    return {c: proof for plain, (c, proof) in answers.items() if proof and plain != TRUE}
            return None

        attempts = map(conditions, (evident, self.quick, self.vouch))
        return next((found for found in attempts if found is not None), None)
