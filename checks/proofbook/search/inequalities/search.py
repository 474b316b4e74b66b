"""What the methods share: the way back into the prover, and the small steps that join their proofs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress

from proofbook.kernel import Fact, Goal, Proof, Refusal
from proofbook.kernel import factoring as F
from proofbook.kernel.laws import Laws
from proofbook.language.build import conjuncts
from proofbook.language.terms import Operand, Term, as_term, substitute
from proofbook.search.inequalities.lemmas import values_for
from proofbook.search.inequalities.shapes import denial, parts
from proofbook.search.inequalities.signs import Signs, evident
from proofbook.search.inequalities.solver import Disproved, kept, linear
from proofbook.search.tactics import Forward, Tactic, by

Attempt = Callable[[], Proof | None]
# The part of the work left that one attempt may use, in hundredths, and the least that it is given.
SHARE, LEAST_SHARE = 65, 60


class Search(Signs, ABC):
    @abstractmethod
    def prove(self, goal: Goal) -> Proof | None:
        """Any goal."""

    @abstractmethod
    def compare(self, goal: Goal) -> Proof | None:
        """A goal whose conclusion is a comparison, and whose hypotheses are few."""

    def first(self, attempts: Iterable[Attempt], share: int = SHARE) -> Proof | None:
        """Try each in turn, keeping some work back for the others."""
        for attempt in attempts:
            with (
                suppress(Refusal, Disproved),
                self.budget.at_most(max(self.budget.left * share // 100, LEAST_SHARE)),
            ):
                if proof := attempt():
                    return proof
        return None

    def each(self, goal: Goal, tactic: Tactic) -> Proof | None:
        """Prove each conjunct of the conclusion from the hypotheses alone."""
        if found := evident(goal):
            return found
        return by(goal, "split", (), lambda part: apart(goal.show(part.conclusion), tactic))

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

    def hopeful_laws(self, goal: Goal, term: Term) -> Laws:
        """For a look ahead: a side condition is granted if it holds at the sample points."""
        samples = self.samples(goal.hypotheses)
        self.budget.spend(1 + len(parts(term)) // 10)
        return Laws(lambda condition: samples.support(condition))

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


def apart(goal: Goal, tactic: Tactic) -> Proof | None:
    """Prove a goal so that the proof also serves where there are more hypotheses."""
    proof = tactic(goal)
    return proof and kept(goal.hypotheses, proof)


def learn(steps: Forward, goal: Goal, tactic: Tactic) -> bool:
    """Prove a goal that has some of the hypotheses of `steps`, and add its conclusion to them."""
    return steps.have(goal.conclusion, lambda _: apart(goal, tactic))


def add_fact(steps: Forward, fact: Fact, *values: Operand) -> Term:
    pairs = values_for(fact, *map(as_term, values))
    steps.step("fact", (fact.name, pairs))
    return substitute(fact.formula, dict(pairs))
