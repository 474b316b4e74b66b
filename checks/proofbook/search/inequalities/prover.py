"""The order in which the methods are tried."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.ranges import ranges_under
from proofbook.language.build import FALSE, And, Eq, Implies, Not
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import Term, fresh, make, num
from proofbook.search.budget import Budget
from proofbook.search.inequalities import pieces, regions, remainders, substitutions, transforms
from proofbook.search.inequalities.factors import by_factors, denominators
from proofbook.search.inequalities.line import along_line, by_bisection
from proofbook.search.inequalities.preparation import (
    compute_derivatives,
    link_like_atoms,
    normalise_unknowns,
    use_equations,
)
from proofbook.search.inequalities.relevance import binding, pruned, rings
from proofbook.search.inequalities.search import Attempt, Search, apart, learn
from proofbook.search.inequalities.shapes import (
    as_sign,
    functions_in,
    is_comparison,
    is_unknown,
    parts,
    plain_comparison,
    unknowns,
    unknowns_of,
)
from proofbook.search.inequalities.signs import evident
from proofbook.search.inequalities.slopes import by_slopes
from proofbook.search.inequalities.solver import Disproved, is_linear, kept, linear, with_lemmas
from proofbook.search.tactics import Forward, by

MAX_DEPTH = 16
MAX_SIZE = 1500
MAX_INTEGER_CASES = 12
# Rounds of lemmas, and the work for each call of z3: before the calculus, within it, and as the last resort.
GLANCE, LEAF, LAST_RESORT = (3, 25), (8, 40), (14, 400)


class Prover(Search):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._compared: dict[Goal, Proof | None] = {}
        self._depth = 0
        self._swapped = False

    def prove(self, goal: Goal) -> Proof | None:
        self.budget.spend(1)
        if found := evident(goal):
            return found
        wanted = goal.conclusion
        if wanted.op == "and":
            return by(goal, "split", (), self.prove)
        if wanted.op == "implies":
            return by(goal, "suppose", (), self.prove)
        if wanted.op == "forall":
            (body,) = wanted.args
            return by(goal, "fix", (fresh(body.hint or "x", body.data, *goal.terms),), self.prove)
        if not wanted.free and (found := by(goal, "evaluate")):
            return found
        steps = Forward(goal)
        compute_derivatives(steps, self.side)
        link_like_atoms(steps, self)
        steps.step("keep", (binding(steps.goal),))
        if found := evident(steps.goal) or self._identity(steps.goal) or self._linear(steps.goal):
            return steps.finish(found)
        normalise_unknowns(steps)
        use_equations(steps, self)
        steps.step("keep", (binding(steps.goal),))
        return steps.finish(self._among_rings(steps.goal))

    def _linear(self, goal: Goal) -> Proof | None:
        return linear(goal, self.budget) if not self._depth or is_linear(goal.conclusion) else None

    def _identity(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if (
            wanted.op != "eq"
            or not is_comparison(wanted)
            or (
                is_linear(wanted)
                and not any(
                    part.args and not is_unknown(part) and part.op not in ("add", "sub", "mul", "neg", "eq")
                    for part in parts(wanted)
                )
            )
        ):
            return None
        simpler, step = self.simplify(goal, wanted, factor=True)
        found = evident(goal.show(simpler))
        return found and step(found)

    def _among_rings(self, goal: Goal) -> Proof | None:
        """Each method is tried with few hypotheses and then with more, before the next method is."""
        candidates = [Goal(ring, goal.conclusion) for ring in rings(goal)]
        methods = [self._glance, self._analyse] + [partial(self._solve, LAST_RESORT, 4)] * (not self._depth)
        for method in methods:
            for focused in list(candidates):
                try:
                    if not self.plausible(focused):
                        raise Disproved
                    last = method == methods[-1] and focused == candidates[-1]
                    with self.budget.at_most(
                        self.budget.left if last else max(self.budget.left * 85 // 100, 60)
                    ):
                        if found := method(focused):
                            return kept(focused.hypotheses, found)
                except Disproved:
                    candidates.remove(focused)
        return None

    def _solve(self, limits: tuple[int, int], retries: int, goal: Goal) -> Proof | None:
        return with_lemmas(goal, self.budget, *limits, retries)

    def _glance(self, goal: Goal) -> Proof | None:
        found = evident(goal) or self._identity(goal)
        return found or (
            None
            if self._depth and self.samples(goal.hypotheses).size and is_comparison(goal.conclusion)
            else self._solve(GLANCE, 1, goal)
        )

    def _analyse(self, goal: Goal) -> Proof | None:
        """Bring a goal to a comparison of functions of real variables, within plain bounds."""
        wanted = goal.conclusion
        if wanted.op == "or":
            return self.first(self._disjuncts(goal))
        if wanted.op == "iff":
            return by(goal, "restate", (And(Implies(*wanted.args), Implies(*wanted.args[::-1])),), self.prove)
        comparison = plain_comparison(wanted)
        if comparison is not None and comparison != wanted:
            return by(goal, "restate", (comparison,), self._analyse)
        if (split := pieces.sign_split(self, goal)) is not None:
            return split()
        return self.first(self._routes(goal), 85)

    def _disjuncts(self, goal: Goal) -> Iterator[Attempt]:
        options = goal.conclusion.args
        for option in options:
            if self.plausible(goal.show(option)):
                yield partial(by, goal, "cut", (option,), self.prove, evident)
        implication = make("implies", And(*map(Not, options[:-1])), options[-1])
        yield partial(by, goal, "restate", (implication,), self.prove)

    def _routes(self, goal: Goal) -> Iterator[Attempt]:
        whole = [x for x in unknowns_of(*goal.terms) if x.sort == INT]
        steps = Forward(goal)
        regions.unfold_pieces(self, steps)
        signed = any(
            part.op == "pow"
            and part.args[1].sort == INT
            and part.args[1].free
            and not self.quick(goal.show(part.args[0] > 0))
            for part in parts(goal.conclusion)
        )
        if not signed:
            regions.as_real_variables(steps)
        steps.step("keep", (pruned(steps.goal).hypotheses,))
        regions.add_bounds(self, steps)
        real = pruned(steps.goal)
        if is_comparison(real.conclusion):
            yield lambda: steps.finish(apart(real, self.compare))
        curved = [h for h in real.hypotheses if as_sign(h) is not None and functions_in(h)]
        if not self._swapped and self.plausible(real):
            for hypothesis in sorted(curved, key=lambda h: -h.size)[:2]:
                yield lambda h=hypothesis: steps.finish(apart(real, partial(self._swap, h)))  # type: ignore[misc]
        if whole and (not self.plausible(real) or not self._depth):
            yield from self._integer_cases(goal, whole)

    def _swap(self, hypothesis: Term, goal: Goal) -> Proof | None:
        self._swapped = True
        try:
            return regions.by_contraposition(self, goal, hypothesis)
        finally:
            self._swapped = False

    def _integer_cases(self, goal: Goal, whole: list[Term]) -> Iterator[Attempt]:
        """What fails between the first few integers may hold at them."""
        for n in whole[:2]:
            low = ranges_under(goal.hypotheses).of(n).low
            if isinstance(low, Fraction) and self._depth < MAX_INTEGER_CASES:
                yield partial(
                    self._deeper,
                    partial(
                        self.cases, goal, Eq(n, num(low)), self.prove, partial(self._above, n, num(low + 1))
                    ),
                )

    def _above(self, n: Term, low: Term, goal: Goal) -> Proof | None:
        steps = Forward(goal)
        rest = Goal(goal.hypotheses[:-1], goal.conclusion).assume(n >= low)
        return (
            steps.finish(apart(rest, self.prove)) if learn(steps, goal.show(n >= low), self.quick) else None
        )

    def _deeper(self, attempt: Attempt) -> Proof | None:
        self._depth += 1
        try:
            return attempt() if self._depth <= MAX_DEPTH else None
        finally:
            self._depth -= 1

    def compare(self, goal: Goal) -> Proof | None:
        if goal not in self._compared:
            self.budget.spend(1)
            # A goal that comes back while it is being worked on fails there.
            self._compared[goal] = None
            try:
                self._compared[goal] = self._deeper(partial(self._compare, goal))
            except Disproved:
                pass
            except BaseException:
                del self._compared[goal]
                raise
        return self._compared[goal]

    def _compare(self, goal: Goal) -> Proof | None:
        if found := evident(goal):
            return found
        if not self.plausible(goal):
            return None
        if not self.samples(goal.hypotheses).size and (found := self.quick(goal.show(FALSE))):
            return by(goal, "cut", (FALSE,), lambda _: found, evident)
        split = pieces.piece_split(self, goal)
        if split is not None:
            return self.first(
                [partial(self._solve, LEAF, 1, goal)] * (not functions_in(*goal.terms)) + [split], 90
            )
        simpler, step = self.simplify(goal, goal.conclusion, factor=True)
        if simpler.op == "eq":
            found = evident(goal.show(simpler))
            return step(found) if found else self._both_ways(goal)
        factor = partial(self._factor, denominators(simpler.args[0]))
        found = by_factors(goal.show(simpler), self, factor, self.prove)
        return found and step(found)

    def _both_ways(self, goal: Goal) -> Proof | None:
        steps, bounds = Forward(goal), [make(op, *goal.conclusion.args) for op in ("le", "ge")]
        return (
            self.close(steps, *bounds)
            if all(learn(steps, goal.show(x), self.compare) for x in bounds)
            else None
        )

    def _factor(self, divisors: tuple[Term, ...], goal: Goal) -> Proof | None:
        """The sign of a sum that does not factor."""
        if not self.plausible(goal) or goal.conclusion.size > MAX_SIZE:
            return None
        if not goal.conclusion.free and (found := by(goal, "evaluate")):
            return found
        return self.first(self._attempts(goal, divisors), 80)

    def _attempts(self, goal: Goal, divisors: tuple[Term, ...]) -> Iterator[Attempt]:
        f = goal.conclusion.args[0]
        functions = functions_in(f)
        if not functions or goal.conclusion.op == "ne" or f.op not in ("add", "neg"):
            yield partial(self._solve, LEAF, 1, goal)
        if goal.conclusion.op == "ne" or any(x.op != "var" or x.sort != REAL for x in unknowns(f)):
            return
        if (narrow := regions.focused(self, goal)) is not None:
            yield narrow
        if (split := pieces.piece_split(self, goal)) is not None:
            yield split
            return
        yield from substitutions.by_lambert(self, goal)
        yield from transforms.by_exponentials(self, goal)
        yield from remainders.by_gamma_bounds(self, goal)
        yield from transforms.by_logarithms(self, goal, eager=True)
        under_roots = any(part.op == "sqrt" and functions_in(part) for part in parts(f))
        if under_roots or not functions:
            yield from transforms.by_squares(self, goal)
        if any(h.op == "ne" for h in goal.hypotheses):
            yield from pieces.hypothesis_splits(self, goal)
        if not any(g.op in ("gamma", "factorial") for g in functions):
            if len(f.free) == 1:
                yield partial(along_line, self, goal, divisors)
            if len(f.free) > 1:
                yield from substitutions.by_combinations(self, goal)
            if len(f.free) > 1 or any(len(h.free) > 1 for h in goal.hypotheses):
                yield from by_slopes(self, goal, divisors)
        yield from remainders.by_hypotheses(self, goal)
        if functions:
            yield partial(self._solve, LEAF, 1, goal)
        yield from transforms.by_logarithms(self, goal, eager=False)
        if functions and not under_roots:
            yield from transforms.by_squares(self, goal)
        yield from pieces.hypothesis_splits(self, goal)
        yield from pieces.edge_splits(self, goal)
        yield partial(by_bisection, self, goal, self.budget.left)
