"""The points at which the page tests an answer to an exercise. No verdict depends on them.

The page can only do arithmetic. So a random variable becomes one number for each of three outcomes, and a
mean becomes a weighted sum.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from random import Random

from proofbook import results
from proofbook.language import build as b
from proofbook.language.background import AMBIENT, OUTCOME, at_the_outcome
from proofbook.language.formulas import formula
from proofbook.language.meaning import unfold
from proofbook.language.randomness import random_variable
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, num, replace, var
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.points import Sampler
from proofbook.workbook.teaching.curves import NotPlottable, to_tree
from proofbook.workbook.teaching.exercises import Exercise

WEIGHTS = (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6))
_POINTS, _ATTEMPTS = 100, 300
_STYLES = ("simple", "random", "boundary", "random")
# Double precision must be enough to tell a wrong answer from a right one.
_SMALLEST, _LARGEST = 1e-3, 1e3


def _at_outcome(name: str, outcome: int) -> Term:
    return var(f"{name}#{outcome}")


def _expanded(term: Term, random: list[str]) -> Term:
    if term.op in ("expect", "almost") and (body := at_the_outcome(term.args[1], term.args[0])) is not None:
        inner = _expanded(body, random)
        cases = [
            replace(inner, {random_variable(name): _at_outcome(name, outcome) for name in random})
            for outcome in range(len(WEIGHTS))
        ]
        if term.op == "almost":
            return b.And(*cases)
        return b.total([num(weight) * case for weight, case in zip(WEIGHTS, cases, strict=True)])
    return term.with_args([_expanded(part, random) for part in term.args]) if AMBIENT in term.free else term


def _tree(term: Term) -> results.Tree:
    with suppress(NotPlottable):
        return to_tree(term)
    return None


def trial(exercise: Exercise) -> results.AnswerTrial:
    """It has no points if the exercise is about more than numbers and real random variables."""
    numbers = [x for x in exercise.answerable if is_number(x.sort)]
    random = [x.name for x in exercise.answerable if x not in numbers]
    line, solution, *givens = (
        _expanded(unfold(term), random) for term in (exercise.lines[0], exercise.answer, *exercise.givens)
    )
    unknowns = numbers + [_at_outcome(name, k) for name in random for k in range(len(WEIGHTS))]
    record: results.AnswerTrial = {
        "names": [x.name for x in unknowns],
        "symbols": {x.name: formula(var(x.name))["latex"] for x in exercise.answerable},
        "weights": [str(weight) for weight in WEIGHTS] if random else [],
        "blank": exercise.blank.name if exercise.blank is not None else "",
        "allowed": [x.name for x in exercise.allowed],
        "line": _tree(line),
        "solution": _tree(solution),
        "points": [],
        "holds": [],
    }
    if b.And(line, *givens).free - {exercise.blank, OUTCOME} <= set(unknowns):
        _add_points(record, unknowns, givens, b.And(line, solution) if exercise.blank is None else None, line)
    return record


def _add_points(
    record: results.AnswerTrial, unknowns: list[Term], givens: list[Term], about: Term | None, line: Term
) -> None:
    evaluator = Evaluator(20)
    conditions = [part for given in givens for part in b.conjuncts(given)]
    sampler = Sampler(unknowns, conditions, evaluator, Random(0), about)
    for attempt in range(_ATTEMPTS):
        point = sampler.draw(_STYLES[attempt % len(_STYLES)] if attempt > _POINTS // 5 else _STYLES[0])
        if len(record["points"]) >= _POINTS:
            return
        if point is None:
            continue
        values = [evaluator.value(x, point) for x in unknowns]
        row = [float(value) for value in values if value is not None]
        is_moderate = all(value == 0 or _SMALLEST <= abs(value) <= _LARGEST for value in row)
        if len(row) < len(unknowns) or not is_moderate or row in record["points"]:
            continue
        if about is not None:
            if (status := evaluator.outcome(line, point).status) not in ("holds", "fails", "undefined"):
                continue
            record["holds"].append(status == "holds")
        record["points"].append(row)
