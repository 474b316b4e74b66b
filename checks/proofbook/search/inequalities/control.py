"""What the methods share: the way back into the prover, and the small steps that join their proofs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from proofbook.kernel import Goal, Proof
from proofbook.language.build import conjuncts
from proofbook.language.terms import Operand, Term
from proofbook.search.algebra import factoring as F
from proofbook.search.algebra.laws import Rewriter
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.library import entry_named
from proofbook.search.core.steps import Forward, Tactic, apart, by, each_apart, need, outcome
from proofbook.search.inequalities.lemmas import values_for
from proofbook.search.inequalities.shapes import denial, is_transcendental, parts
from proofbook.search.inequalities.signs import Signs, evident
from proofbook.search.inequalities.solver import linear

Attempt = Callable[[], Proof | None]
MAX_DEPTH = 22
# What an attempt at the top holds back of the work that is left, in hundredths. A deeper one holds back less.
RESERVE = 25


class Control(Signs, ABC):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.depth = 0
        self._vouching = False
        self._vouched: dict[Goal, Proof | None] = {}

    @abstractmethod
    def prove(self, goal: Goal) -> Proof | None:
        """Any goal."""

    @abstractmethod
    def compare(self, goal: Goal) -> Proof | None:
        """A goal whose conclusion is a comparison, and whose hypotheses are few."""

    def part_of_budget(self, whole: bool = False) -> AbstractContextManager[None]:
        left = self.budget.left
        held_back = 0 if whole else left * RESERVE // (100 + 50 * self.depth)
        return self.budget.at_most(max(left - held_back, Allowance.GLANCE))

    def first(self, attempts: Iterable[Attempt]) -> Proof | None:
        """Try each in turn, keeping some work back for the others. One that ran out gets the rest."""
        unfinished = []
        for attempt in attempts:
            unfinished.append(attempt)
            with self.part_of_budget():
                if proof := outcome(attempt):
                    return proof
                unfinished.pop()
        return outcome(unfinished[0]) if unfinished else None

    def deeper(self, attempt: Attempt) -> Proof | None:
        self.depth += 1
        try:
            return attempt() if self.depth <= MAX_DEPTH else None
        finally:
            self.depth -= 1

    def vouch(self, goal: Goal) -> Proof | None:
        """A condition that seems to hold, but is not quick, gets a little of the full search."""
        if (
            (found := self.quick(goal))
            or self._vouching
            or not any(map(is_transcendental, parts(goal.conclusion)))
        ):
            return found
        if goal not in self._vouched and self.samples(goal.hypotheses).support(goal.conclusion):
            self._vouching, self._vouched[goal] = True, None
            try:
                with self.budget.at_most(Allowance.SIDE):
                    self._vouched[goal] = self.deeper(lambda: self.prove(goal))
            finally:
                self._vouching = False
        return self._vouched.get(goal)

    def each(self, goal: Goal, tactic: Tactic) -> Proof | None:
        """Prove each conjunct of the conclusion from the hypotheses alone."""
        return evident(goal) or each_apart(goal, tactic)

    def side(self, goal: Goal) -> Proof | None:
        """A side condition: most are quick, but one may be a theorem of its own."""
        return self.each(goal, lambda part: self.quick(part) or self.prove(part))

    def close(self, steps: Forward, *statements: Term) -> Proof | None:
        """End a proof whose conclusion follows from some of its hypotheses by linear arithmetic."""
        used = tuple(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
        return steps.finish(linear(Goal(used, steps.goal.conclusion), self.budget))

    def cases(self, goal: Goal, test: Term, then: Tactic, otherwise: Tactic | None = None) -> Proof | None:
        """Where a comparison holds, and where the opposite comparison does."""

        def denied(branch: Goal) -> Proof | None:
            steps = Forward(branch)
            steps.step("cut", (denial(test),), Proof("assumption"))
            return steps.finish(apart(goal.assume(denial(test)), otherwise or then))

        return by(goal, "cases", (test,), then, denied)

    def hopeful_laws(self, goal: Goal, term: Term) -> Rewriter:
        """For a look ahead: a side condition is granted if it holds at the sample points."""
        samples = self.samples(goal.hypotheses)
        self.budget.spend(1 + len(parts(term)) // 10)
        return Rewriter(samples.support)

    def factors(self, goal: Goal, term: Term) -> F.Powers:
        """What the factors of a term seem to be."""
        laws = self.hopeful_laws(goal, term)
        laws.find_angle_steps(term)
        found = laws.factored(laws.expand(term))[1]
        self.budget.spend(sum(base.size for base, _ in found) // 25)
        return found

    def expanded(self, goal: Goal, term: Term) -> Term:
        """What a term seems to simplify to."""
        laws = self.hopeful_laws(goal, term)
        return F.to_term(laws.multiplied_out(laws.expand(term)))


def learn(steps: Forward, goal: Goal, tactic: Tactic) -> bool:
    """Prove a goal that has some of the hypotheses of `steps`, and add its conclusion to them."""
    return steps.have(goal.conclusion, lambda _: apart(goal, tactic))


def add_law(steps: Forward, name: str, *values: Operand) -> Term:
    """Add an instance of an elementary fact or lemma, whose values go by place."""
    law = need(entry_named(name))
    return law.add(steps, values_for(law, *values), ())
