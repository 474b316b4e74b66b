"""Evaluates arithmetic at many points at once, in machine floats. It steers a search, and proves nothing.

A number is a row of floats, one for each point. A statement is a row of margins, positive where it holds.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp

from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term
from proofbook.numerics import reals
from proofbook.numerics.evaluator import FAILURES

Rows: TypeAlias = Any  # a numpy array

# Numbers that are this close, for their size, count as equal.
TOLERANCE = 1e-9
_SLOW_STEPS = 300

_OPERATIONS: dict[str, Callable[..., Rows]] = {
    **{
        name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "abs")
    },
    **{name: getattr(np, f"arc{name[1:]}") for name in ("asin", "acos", "atan")},
    "sub": np.subtract,
    "neg": np.negative,
    "not": np.negative,
    "div": np.divide,
    "pow": np.power,
    "sqrt": lambda x: np.sqrt(np.where(x > -TOLERANCE, np.abs(x), np.nan)),
    "sign": lambda x: np.sign(x) * (np.abs(x) > TOLERANCE),
    "floor": lambda x: np.floor(x + TOLERANCE),
    "ceiling": lambda x: np.ceil(x - TOLERANCE),
    "indicator": lambda margin: np.where(margin > 0, 1.0, 0.0),
    "ite": lambda margin, then, otherwise: np.where(margin > 0, then, otherwise),
}
_FOLDS = {
    "add": np.add,
    "mul": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.minimum,
    "or": np.fmax,
}
_CONSTANTS = {"pi": math.pi, "e": math.e, "true": 1.0, "false": -1.0}
_MARGINS: dict[str, Callable[[Rows], Rows]] = {
    "ge": lambda gap: gap + TOLERANCE,
    "gt": lambda gap: gap - TOLERANCE,
    "le": lambda gap: TOLERANCE - gap,
    "lt": lambda gap: -TOLERANCE - gap,
    "eq": lambda gap: TOLERANCE - np.abs(gap),
    "ne": lambda gap: np.abs(gap) - TOLERANCE,
}


def _one_by_one(op: str, *args: float) -> float:
    try:
        return float(reals.FUNCTIONS[op](*map(mp.mpf, args))) if all(map(math.isfinite, args)) else math.nan
    except (reals.Undefined, *FAILURES):
        return math.nan


class Tape:
    """The steps that compute some terms from the `inputs`. `definitions` give the other variables."""

    def __init__(
        self, inputs: Sequence[Term], definitions: Mapping[Term, Term], outputs: Sequence[Term]
    ) -> None:
        self._definitions = definitions
        self._slots = {x: slot for slot, x in enumerate(inputs)}
        self._start: list[Any] = [None] * len(inputs)
        self._uses = [1 << slot for slot in range(len(inputs))]
        self._steps: list[tuple[int, Callable[..., Rows], tuple[int, ...]]] = []
        self._softness: Rows = 1.0
        self._gaps: list[Rows] = []
        self.cost = 10  # in the evaluator's steps
        # Each comparison, and which inputs it depends on.
        self.comparisons: list[Term] = []
        self._outputs = [self._slot(term) for term in outputs]
        masks = [self._uses[self._slots[comparison]] for comparison in self.comparisons]
        self.depends = np.array([[mask >> slot & 1 for slot in range(len(inputs))] for mask in masks], bool)

    def _slot(self, term: Term) -> int:
        if term in self._definitions:
            return self._slot(self._definitions[term])
        if term not in self._slots:
            args = tuple(map(self._slot, term.args))
            self._slots[term] = slot = len(self._start)
            self._uses.append(reduce(int.__or__, [self._uses[arg] for arg in args], 0))
            if term.op == "num":
                self._start.append(np.float64(float(reals.to_float(term.data))))
            elif term.op in _CONSTANTS:
                self._start.append(np.float64(_CONSTANTS[term.op]))
            else:
                self._start.append(None)
                self._steps.append((slot, self._operation(term), args))
        return self._slots[term]

    def _operation(self, term: Term) -> Callable[..., Rows]:
        op = term.op
        self.cost += len(term.args) / 12  # type: ignore[assignment]
        if op in RELATIONS:
            self.comparisons.append(term)
            self.cost += 1
            return partial(self._compare, _MARGINS[op])
        if op in _FOLDS:
            return _FOLDS[op] if len(term.args) == 2 else lambda *rows: reduce(_FOLDS[op], rows)
        if op in _OPERATIONS:
            return _OPERATIONS[op]
        self.cost += _SLOW_STEPS
        return np.vectorize(partial(_one_by_one, op), otypes=[float])

    def _compare(self, margin: Callable[[Rows], Rows], left: Rows, right: Rows) -> Rows:
        self._gaps.append(gap := left - right)
        # An undefined side gives a margin of -1.
        return np.fmax(margin(gap / (self._softness + np.abs(left) + np.abs(right))), -1.0)

    def run(self, points: Rows, softness: Rows) -> tuple[Rows, Rows]:
        """The outputs, and each comparison's left side minus its right, at the columns of `points`.

        A margin is that difference over the sizes of the sides plus the `softness`.
        """
        self._softness, self._gaps = softness, []
        rows = [*points, *self._start[len(points) :]]
        with np.errstate(all="ignore"):
            for slot, operation, args in self._steps:
                rows[slot] = operation(*[rows[arg] for arg in args])
        return _stacked([rows[slot] for slot in self._outputs], softness), _stacked(self._gaps, softness)


def _stacked(rows: Sequence[Rows], like: Rows) -> Rows:
    result = np.empty((len(rows), len(like)))
    for place, row in enumerate(rows):
        result[place] = row
    return result
