"""Finds points that meet some conditions, and has the kernel confirm them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from random import Random

from proofbook.kernel import Goal, Point, Proof, Refusal
from proofbook.kernel.enclosures.enclosure import closed_truth
from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.kernel.verdicts import example_formula, point_goal
from proofbook.language.build import FALSE, Eq, conjuncts
from proofbook.language.meaning import Claim, holds
from proofbook.language.sorts import INT, SortError, is_number
from proofbook.language.terms import Term, as_term, subterms
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.machine import Assignment
from proofbook.numerics.points import STYLES, Sampler
from proofbook.search import scalar
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import by
from proofbook.search.inequalities.solver import ask, linear

SEARCH_DIGITS = 24
STEPS_A_UNIT = 100
CONFIRMATION_WORK = 600
_MODEL_WORK = 60


class Meter(Evaluator):
    """An evaluator whose steps are paid for from a budget."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(SEARCH_DIGITS)
        self.budget, self._paid = budget, 0

    def pay(self, extra_steps: int = 10) -> None:
        self.steps_used += extra_steps
        due = self.steps_used // STEPS_A_UNIT - self._paid
        self._paid += due
        self.budget.spend(due)


def values_of(point: Assignment, unknowns: Sequence[Term]) -> Values:
    return tuple((x, as_term(point[x])) for x in unknowns)


def _by_equality(goal: Goal, budget: Budget) -> Proof | None:
    """If no precision parts two plain numbers, they are likely to be equal."""
    relation = goal.conclusion.args[0] if goal.conclusion.op == "not" else goal.conclusion
    if relation.op not in ("lt", "le", "gt", "ge") or any(t.op == "lam" for t in subterms(relation)):
        return None
    equation = Eq(*relation.args)
    return by(goal, "cut", (equation,), partial(scalar.prove, budget=budget), partial(linear, budget=budget))


def confirm(formula: Term, values: Values, budget: Budget, sorts: Sorts = ()) -> Point | None:
    """The point, with a proof that `formula` holds there."""

    def part(goal: Goal) -> Proof | None:
        if closed_truth(goal.conclusion):
            return Proof("evaluate")
        return _by_equality(goal, budget) or scalar.prove(goal, budget)

    budget.spend(1)
    with suppress(Refusal, SortError), budget.at_most(CONFIRMATION_WORK):
        goal = point_goal(formula, values, sorts)
        truth = closed_truth(goal.conclusion)
        proof = Proof("evaluate") if truth else by(goal, "split", (), part) if truth is None else None
        return Point(values, proof, sorts) if proof else None
    return None


def _from_model(sampler: Sampler, budget: Budget) -> Iterator[Assignment]:
    """Points near z3's solution, in which each transcendental term is just an unknown."""
    goal = Goal((), FALSE).assume(*map(holds, sampler.conditions))
    has_integers = any(x.sort == INT for x in sampler.unknowns)
    try:
        answer, _ = ask(goal, "integer" if has_integers else "real", _MODEL_WORK, budget)
    except Refusal:
        return
    if answer.status == "sat":
        model = {x: answer.model.get(x, Fraction(1)) for x in sampler.unknowns if is_number(x.sort)}
        for fixed in [model, *[{y: v for y, v in model.items() if y != x} for x in model]]:
            if (point := sampler.draw("simple", fixed)) is not None:
                yield point


def solutions(
    unknowns: Sequence[Term], conditions: Sequence[Term], meter: Meter, draws: int
) -> Iterator[Assignment]:
    """Distinct points that seem to meet the conditions, simple ones first."""
    parts = [part for condition in conditions for part in conjuncts(condition)]
    sampler = Sampler(unknowns, parts, meter, Random(0))

    def attempts() -> Iterator[Assignment | None]:
        yield sampler.draw("simple", {x: Fraction(1) for x in unknowns if is_number(x.sort)})
        for index in range(draws if unknowns else 0):
            if index == min(draws // 2, 12):
                yield from _from_model(sampler, meter.budget)
            yield sampler.draw("simple" if index < 8 else STYLES[index % len(STYLES)])

    seen = set()
    for point in attempts():
        meter.pay(30)
        if point is not None and (values := values_of(point, unknowns)) not in seen:
            seen.add(values)
            yield point


def find_example(claim: Claim, budget: Budget, verdict: str = "proved", draws: int = 300) -> Point | None:
    """A point at which the givens hold, and for `conditional` the statement is defined too."""
    formula, unknowns = example_formula(claim, verdict), claim.variables
    if not formula.free:
        ones = tuple((x, as_term(1)) for x in unknowns if is_number(x.sort))
        return confirm(formula, ones, budget)
    has_value = [Term("defined", (claim.statement,))] if verdict == "conditional" else []
    for point in islice(solutions(unknowns, [*claim.givens, *has_value], Meter(budget), draws), 12):
        if found := confirm(formula, values_of(point, unknowns), budget):
            return found
    return None
