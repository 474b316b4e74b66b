"""The order in which the methods are tried."""

from __future__ import annotations

from contextlib import suppress

from proofbook.kernel import Goal, Proof
from proofbook.language.terms import fresh
from proofbook.search.inequalities.factors import by_factors
from proofbook.search.inequalities.preparation import link_like_atoms, normalise_unknowns, use_equations
from proofbook.search.inequalities.relevance import binding, rings
from proofbook.search.inequalities.shapes import functions_in, is_comparison
from proofbook.search.inequalities.signs import Signs, evident
from proofbook.search.inequalities.solver import Disproved, is_linear, kept, linear, with_lemmas
from proofbook.search.tactics import Forward, by


class Prover(Signs):
    def prove(self, goal: Goal) -> Proof | None:
        self.budget.spend(1)
        if found := evident(goal):
            return found
        op = goal.conclusion.op
        if op == "and":
            return by(goal, "split", (), self.prove)
        if op == "implies":
            return by(goal, "suppose", (), self.prove)
        if op == "forall":
            (body,) = goal.conclusion.args
            return by(goal, "fix", (fresh(body.hint or "x", body.data, *goal.terms),), self.prove)
        steps = Forward(goal)
        link_like_atoms(steps, self)
        steps.step("keep", (binding(steps.goal),))
        if found := self._identity(steps.goal) or linear(steps.goal, self.budget):
            return steps.finish(found)
        normalise_unknowns(steps)
        use_equations(steps, self)
        steps.step("keep", (binding(steps.goal),))
        for ring in rings(steps.goal):
            focused = Goal(ring, steps.goal.conclusion)
            with suppress(Disproved):
                if self.plausible(focused) and (found := self._identity(focused) or self.solve(focused)):
                    return steps.finish(kept(ring, found))
        return None

    def _identity(self, goal: Goal) -> Proof | None:
        if (
            goal.conclusion.op != "eq"
            or not is_comparison(goal.conclusion)
            or is_linear(goal.conclusion)
            and not functions_in(goal.conclusion)
        ):
            return None
        simpler, step = self.simplify(goal, goal.conclusion, factor=True)
        found = evident(goal.show(simpler))
        return found and step(found)

    def solve(self, goal: Goal) -> Proof | None:
        def lemmas(part: Goal) -> Proof | None:
            return with_lemmas(part, self.budget, 10, 60)

        if found := evident(goal) or lemmas(goal):
            return found
        if not is_comparison(goal.conclusion) or goal.conclusion.op == "eq":
            return None
        simpler, step = self.simplify(goal, goal.conclusion, factor=True)
        found = by_factors(goal.show(simpler), self, lemmas, lemmas)
        return found and step(found)
