"""Finds numbers that meet some conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from random import Random

from proofbook.kernel import Goal, Point, Refusal
from proofbook.kernel.logic.instances import Values
from proofbook.kernel.verdicts import example_formula
from proofbook.language.build import FALSE, conjuncts
from proofbook.language.meaning import Claim, holds
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, as_term
from proofbook.numerics.machine import Assignment
from proofbook.numerics.points import STYLES, Sampler
from proofbook.search.core.budget import Budget
from proofbook.search.inequalities.solver import ask
from proofbook.search.refute.confirmation import confirm
from proofbook.search.refute.meter import Meter

_MODEL_WORK = 60


def values_of(point: Assignment, unknowns: Sequence[Term]) -> Values:
    """A point as the kernel takes it."""
    return tuple((x, as_term(point[x])) for x in unknowns)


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


def numeric_example(claim: Claim, budget: Budget, verdict: str = "proved", draws: int = 300) -> Point | None:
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
