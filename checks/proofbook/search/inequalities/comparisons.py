"""From any goal to comparisons of real functions, by way of the cheap methods that settle most goals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import And, Implies, Not
from proofbook.language.terms import Term, make
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.steps import Forward, Tactic, apart, attempt, by, kept, take_apart
from proofbook.search.inequalities import pieces, preparation, regions, restatements, taylor
from proofbook.search.inequalities.control import Attempt
from proofbook.search.inequalities.integers import by_least_values, by_roundings
from proofbook.search.inequalities.multipliers import by_a_multiplier
from proofbook.search.inequalities.relevance import binding, rings
from proofbook.search.inequalities.shapes import (
    as_sign,
    functions_in,
    is_comparison,
    is_polynomial,
    is_rational,
    plain_comparison,
    unknowns,
)
from proofbook.search.inequalities.signs import evident
from proofbook.search.inequalities.solver import Disproved, Effort, is_linear, is_steep, linear
from proofbook.search.inequalities.strategy import BRIEF, LEAF, Strategy

PATIENT, LAST_RESORT = Effort(rounds=8, work=150, retries=4), Effort(rounds=14, work=400, retries=4)
# With this many unknowns the calculus has too many choices, so the solver gets a longer first try.
MANY_UNKNOWNS = 4
# With this many, a polynomial inequality is a matter for cones and sums of squares.
SEVERAL_UNKNOWNS = 3
INTEGERS_TRIED = 3
MAX_NESTING = 24
MAX_FACTORED_SIZE = 50


class Comparisons(Strategy):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._contraposed = False
        self._nesting = 0

    def prove(self, goal: Goal) -> Proof | None:
        self.budget.spend(1)
        self._nesting += 1
        try:
            return evident(goal) or (self._by_form(goal) if self._nesting <= MAX_NESTING else None)
        finally:
            self._nesting -= 1

    def _by_form(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if wanted.op == "and":
            return take_apart(goal, partial(self._conjunct, goal))
        if wanted.op in ("implies", "forall"):
            return take_apart(goal, self.prove)
        if wanted.op == "near":
            return by(goal, "neighbourhood", (), self.prove)
        if not wanted.free and (found := by(goal, "evaluate")):
            return found
        steps = Forward(goal)
        preparation.compute_derivatives(steps, self.side)
        preparation.link_floors(steps)
        preparation.chain_angles(steps, self)
        preparation.exclude_zeros(steps, self)
        preparation.link_like_atoms(steps, self)
        steps.step("keep", (binding(steps.goal),))
        if found := evident(steps.goal) or self._identity(steps.goal) or self._linear(steps.goal):
            return steps.finish(found)
        if not self.depth and (found := self._as_a_whole(steps.goal)):
            return steps.finish(found)
        preparation.normalise_unknowns(steps)
        preparation.use_equations(steps, self)
        preparation.relate_gammas(steps, self)
        if (plain := normal(steps.goal.conclusion)).free != steps.goal.conclusion.free:
            # The hypotheses on a variable that cancels are about to go, so it must go too.
            steps.step("restate", (plain,))
        steps.step("keep", (binding(steps.goal),))
        return steps.finish(self._among_rings(steps.goal))

    def _conjunct(self, whole: Goal, part: Goal) -> Proof | None:
        """The conjuncts before it help, but a disjunction among them would only invite cases."""
        useful = tuple(h for h in part.hypotheses if h.op != "or" or h in whole.hypotheses)
        return (
            self.prove(part)
            if useful == part.hypotheses
            else apart(Goal(useful, part.conclusion), self.prove)
        )

    def _linear(self, goal: Goal) -> Proof | None:
        return linear(goal, self.budget) if not self.depth or is_linear(goal.conclusion) else None

    def _algebraically(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if not is_comparison(wanted) or wanted.op in ("eq", "ne") or functions_in(wanted):
            return None
        is_curved = not is_linear(wanted) or any(h.op == "eq" and not is_linear(h) for h in goal.hypotheses)
        if not is_curved or len(unknowns(wanted)) < 2 or not self.plausible(goal):
            return None
        from proofbook.search.positivity.entry import by_positivity
        from proofbook.search.positivity.reduction import Depth

        is_hard = len(unknowns(wanted)) >= SEVERAL_UNKNOWNS and all(x.op == "var" for x in unknowns(wanted))
        work = self.budget.left * 3 // 4 if is_hard else Allowance.GLANCE
        if found := attempt(self.budget, partial(by_positivity, goal, self.budget, Depth.CONES), work):
            return found
        if not is_hard:
            return None
        # z3 settles a small problem sooner than the solver for sums of squares loads.
        methods = (partial(self.solve, goal, BRIEF), partial(by_positivity, goal, self.budget, Depth.SQUARES))
        with suppress(Disproved):
            return next(
                filter(None, (attempt(self.budget, way, self.budget.left * 2 // 3) for way in methods)), None
            )
        return None

    def _as_a_whole(self, goal: Goal) -> Proof | None:
        """The methods that go before equations are substituted, which hides symmetry and degrees."""
        count = len(goal.conclusion.free)
        methods: list[Tactic] = [partial(taylor.with_room, self), self._algebraically]
        if count >= SEVERAL_UNKNOWNS:
            methods.insert(0 if count > MANY_UNKNOWNS else len(methods), self._by_a_multiplier)
        return next(filter(None, (method(goal) for method in methods)), None)

    def _by_a_multiplier(self, goal: Goal) -> Proof | None:
        way = partial(self.deeper, partial(by_a_multiplier, self, goal))
        return attempt(self.budget, way, self.budget.left // 2)

    def _identity(self, goal: Goal) -> Proof | None:
        """An equation that the laws of algebra show, or a small rational inequality whose factors do."""
        wanted = goal.conclusion
        if not is_comparison(wanted):
            return None
        if wanted.op == "eq":
            promising = not is_polynomial(wanted)
        else:
            promising = wanted.size <= MAX_FACTORED_SIZE and is_rational(wanted) and not is_linear(wanted)
        if not promising or (wanted.op != "eq" and is_steep(Goal((), wanted))):
            return None
        simpler, step = self.simplify(goal, factor=True)
        found = evident(goal.show(simpler))
        return found and step(found)

    def _among_rings(self, goal: Goal) -> Proof | None:
        """Each method is tried with few hypotheses and then with more, before the next method is."""
        candidates = [Goal(ring, goal.conclusion) for ring in rings(goal)]
        methods: list[Tactic] = [self._glance, self._analyse]
        methods += [] if self.depth else [self._patiently, self._last_resort]
        # The last resorts are for the solver, and seldom help with a transcendental goal.
        final = self._analyse if functions_in(goal.conclusion) else methods[-1]
        for method in methods:
            for focused in list(candidates):
                try:
                    if not self.plausible(focused):
                        raise Disproved
                    with self.part_of_budget(
                        whole=focused is candidates[-1] and method in (final, methods[-1])
                    ):
                        if found := method(focused):
                            return kept(focused.hypotheses, found)
                except Disproved:
                    candidates.remove(focused)
        return None

    def _glance(self, goal: Goal) -> Proof | None:
        if found := evident(goal) or self._identity(goal):
            return found
        if self.depth and is_comparison(goal.conclusion) and self.samples(goal.hypotheses).size:
            return None
        tangled = len(unknowns(goal.conclusion)) >= MANY_UNKNOWNS or len(functions_in(*goal.hypotheses)) > 1
        return self.solve(goal, LEAF if tangled else BRIEF)

    def _patiently(self, goal: Goal) -> Proof | None:
        """For an algebraic goal: the same again, with more work for the solver."""
        if functions_in(*goal.terms):
            return None
        self.leaf, self.compared = PATIENT, {old: proof for old, proof in self.compared.items() if proof}
        try:
            return self._analyse(goal)
        finally:
            self.leaf = LEAF

    def _last_resort(self, goal: Goal) -> Proof | None:
        return self.solve(
            goal, LAST_RESORT._replace(work=120, retries=1) if functions_in(*goal.terms) else LAST_RESORT
        )

    def _analyse(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if wanted.op == "or":
            return self.first(self._disjuncts(goal))
        if wanted.op == "iff":
            return by(goal, "restate", (And(Implies(*wanted.args), Implies(*wanted.args[::-1])),), self.prove)
        if (comparison := plain_comparison(wanted)) not in (None, wanted):
            return by(goal, "restate", (comparison,), self._analyse)
        split = pieces.sign_split(self, goal)
        return self.first(self._routes(goal)) if split is None else self.deeper(split)

    def _disjuncts(self, goal: Goal) -> Iterator[Attempt]:
        options = goal.conclusion.args
        for option in options:
            if self.plausible(goal.show(option)):
                yield partial(by, goal, "cut", (option,), self.prove, evident)
        implication = make("implies", And(*map(Not, options[:-1])), options[-1])
        yield partial(by, goal, "restate", (implication,), self.prove)

    def _routes(self, goal: Goal) -> Iterator[Attempt]:
        yield from by_roundings(self, goal)
        steps = Forward(goal)
        real = regions.plain_region(self, steps)
        holds_for_reals = self.plausible(real)

        def over_reals(tactic: Tactic) -> Attempt:
            return lambda: steps.finish(apart(real, tactic))

        numerically = over_reals(lambda plain: self.first(taylor.as_written(self, plain)))
        is_open = holds_for_reals and not self.depth and is_comparison(real.conclusion)
        far = restatements.at_infinity(self, real) if is_open else None
        is_numerical = is_open and taylor.looks_numerical(real)
        if far is not None and (is_numerical or restatements.has_inner_roots(real.conclusion)):
            yield over_reals(partial(self._deeper, far))
            far = None
        elif is_numerical:
            yield numerically
        if holds_for_reals and (split := regions.gap_split(self, real)) is not None:
            yield over_reals(partial(self._deeper, split))
        elif holds_for_reals and is_comparison(real.conclusion):
            yield over_reals(self.compare)
        if is_open and (periodic := restatements.by_periods(self, real)) is not None:
            yield over_reals(lambda _: periodic())
        if holds_for_reals and not self.depth:
            yield numerically
        if far is not None:
            yield over_reals(partial(self._deeper, far))
        if holds_for_reals and not self._contraposed:
            curved = [h for h in real.hypotheses if as_sign(h) is not None and functions_in(h)]
            for hypothesis in sorted(curved, key=lambda h: -h.size)[:2]:
                yield over_reals(partial(self._contrapose, hypothesis))
        if not holds_for_reals or self.depth < INTEGERS_TRIED:
            yield from by_least_values(self, goal)

    def _deeper(self, way: Attempt, _: Goal) -> Proof | None:
        return self.deeper(way)

    def _contrapose(self, hypothesis: Term, goal: Goal) -> Proof | None:
        self._contraposed = True
        try:
            return regions.by_contraposition(self, goal, hypothesis)
        finally:
            self._contraposed = False
