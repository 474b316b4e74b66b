"""Proving one comparison: it is factored, and the methods are tried on each factor in a fixed order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.language.build import FALSE
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, make
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import Forward, apart, by
from proofbook.search.inequalities import pieces, regions, remainders, restatements, substitutions, transforms
from proofbook.search.inequalities.control import Attempt, Control, learn
from proofbook.search.inequalities.factors import by_factors, denominators
from proofbook.search.inequalities.line import along_line, by_bisection
from proofbook.search.inequalities.shapes import functions_in, is_transcendental, parts, unknowns
from proofbook.search.inequalities.signs import evident
from proofbook.search.inequalities.slopes import by_slopes
from proofbook.search.inequalities.solver import Disproved, Effort, is_steep, with_lemmas

MAX_SIZE = 1500
BRIEF, LEAF = Effort(rounds=3, work=25, retries=1), Effort(rounds=8, work=40, retries=1)


class Strategy(Control):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self.leaf = LEAF
        self.compared: dict[Goal, Proof | None] = {}

    def solve(self, goal: Goal, effort: Effort | None = None) -> Proof | None:
        return with_lemmas(goal, self.budget, effort or self.leaf)

    def compare(self, goal: Goal) -> Proof | None:
        if goal not in self.compared:
            self.budget.spend(1)
            # A goal that comes back while it is being worked on fails there.
            self.compared[goal] = None
            try:
                self.compared[goal] = self.deeper(partial(self._compare, goal))
            except Disproved:
                pass
            except BaseException:
                del self.compared[goal]
                raise
        return self.compared[goal]

    def _compare(self, goal: Goal) -> Proof | None:
        if found := evident(goal):
            return found
        if not self.plausible(goal):
            return None
        if not self.samples(goal.hypotheses).size and self.quick(goal.show(FALSE)):
            return by(goal, "cut", (FALSE,), self.quick, evident)
        split = pieces.piece_split(self, goal)
        if split is not None:
            return self.first([split] if functions_in(*goal.terms) else [partial(self.solve, goal), split])
        if is_steep(Goal((), goal.conclusion)) and (found := transforms.by_whole_sides(self, goal)):
            return found
        simpler, step = self.simplify(goal, factor=True)
        if simpler.op == "eq":
            found = evident(goal.show(simpler))
            return step(found) if found else transforms.by_sine(self, goal) or self._both_ways(goal)
        factor = partial(self._factor, denominators(simpler.args[0]))
        found = by_factors(goal.show(simpler), self, factor, self.prove)
        return found and step(found)

    def _both_ways(self, goal: Goal) -> Proof | None:
        steps, bounds = Forward(goal), [make(op, *goal.conclusion.args) for op in ("le", "ge")]
        if all(learn(steps, goal.show(bound), self.compare) for bound in bounds):
            return self.close(steps, *bounds)
        return None

    def _factor(self, divisors: tuple[Term, ...], goal: Goal) -> Proof | None:
        """The sign of a sum that does not factor."""
        if not self.plausible(goal) or goal.conclusion.size > MAX_SIZE:
            return None
        if not goal.conclusion.free and (found := by(goal, "evaluate")):
            return found
        steps = Forward(goal)
        tidy = regions.tidied(steps)
        return steps.finish(apart(tidy, lambda _: self.first(self._attempts(tidy, divisors))))

    def _attempts(self, goal: Goal, divisors: tuple[Term, ...]) -> Iterator[Attempt]:
        f = goal.conclusion.args[0]
        functions = functions_in(f)
        is_sum = (f.args[0] if f.op == "neg" else f).op == "add"
        smooth = goal.conclusion.op != "ne" and all(x.op == "var" and x.sort == REAL for x in unknowns(f))
        # On a line, the calculus is also quicker than the solver at bounding constants such as e.
        curved = bool(functions) or (len(f.free) == 1 and any(map(is_transcendental, parts(f))))
        if not (curved and is_sum and smooth) or sum(g.op.startswith("lambertw") for g in functions) > 1:
            yield partial(self.solve, goal)
        if goal.conclusion.op == "ne" and functions and (split := pieces.excluded_point_split(self, goal)):
            yield split
        if not smooth:
            return
        if (narrow := regions.focused(self, goal)) is not None:
            yield narrow
        # Nothing is lost by these splits, so nothing else is tried if they fail.
        split = pieces.piece_split(self, goal) or pieces.excluded_point_split(self, goal)
        if split is not None:
            yield split
            return
        yield from restatements.by_separation(self, goal, divisors)
        yield from restatements.with_angles_apart(self, goal)
        yield from substitutions.by_lambert(self, goal)
        yield from transforms.by_exponentials(self, goal)
        yield from remainders.by_gamma_bounds(self, goal)
        yield from transforms.by_logarithms(self, goal, eager=True)
        yield from remainders.by_dropping_terms(self, goal)
        squares_first = not functions or any(part.op == "sqrt" and functions_in(part) for part in parts(f))
        if squares_first:
            yield from transforms.by_squares(self, goal)
        if not any(function.op in ("gamma", "factorial") for function in functions):
            yield from self._by_calculus(goal, divisors)
        yield from remainders.by_hypotheses(self, goal)
        if curved and is_sum:
            yield partial(self.solve, goal, BRIEF if len(f.free) == 1 else None)
        yield from restatements.on_the_circle(self, goal)
        yield from transforms.by_logarithms(self, goal, eager=False)
        if not squares_first:
            yield from transforms.by_squares(self, goal)
        yield from filter(None, [pieces.disjunction_split(self, goal), pieces.edge_split(self, goal, f)])
        yield partial(by_bisection, self, goal, self.budget.left)

    def _by_calculus(self, goal: Goal, divisors: tuple[Term, ...]) -> Iterator[Attempt]:
        count = len(goal.conclusion.free)
        if count == 1:
            yield partial(along_line, self, goal, divisors)
        if count > 1 or any(len(hypothesis.free) > 1 for hypothesis in goal.hypotheses):
            yield from by_slopes(self, goal, divisors, substitutions.by_combinations(self, goal))
