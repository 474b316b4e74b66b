"""Evaluates a probabilistic result on concrete laws: the author's, some small ones, and a large sample."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from random import Random

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.instances import Values
from proofbook.language import sorts as s
from proofbook.language.build import conjuncts
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import Sort
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, num, replace, var, variables
from proofbook.language.text import to_text
from proofbook.numerics.catalogue import OUTCOMES
from proofbook.numerics.evaluator import Evaluator, Outcome
from proofbook.numerics.machine import Assignment
from proofbook.numerics.reals import Real, is_exact
from proofbook.numerics.simulation import CONFIDENCE, estimate, outermost_means
from proofbook.numerics.sources import Example, PointSource, within
from proofbook.results import LawTest
from proofbook.search import comparisons, decimal, tidied, values_of

LARGE_SAMPLE = 60
_DIGITS, _SHOWN_DIGITS = 30, 6
_SMALL_LAWS, _DRAWS, _MAX_SIMULATED = 3, 30, 3
_STEPS_FOR_OURS, _STEPS_FOR_THE_AUTHOR = 15_000, 150_000


def tests_on_laws(claim: Claim, chosen: Sequence[Example], example: Example | None) -> list[LawTest]:
    """A row for each instance that the author chose, then ours. None if the claim has no mean in it."""
    parts = list(subterms(unfold(claim.statement), closed=False))
    if not any(part.op in ("expect", "almost") for part in parts):
        return []
    tester = _Tester(claim)
    rows = [tester.at(instance) for instance in chosen]
    ours = tester.explore([example] if example else [], (), _SMALL_LAWS)
    sizes = [part.args[1] for part in parts if part.op == "power" and part.args[1].op == "var"]
    if sizes:
        ours += tester.explore([], tuple((n, num(LARGE_SAMPLE)) for n in dict.fromkeys(sizes)), 1)
    return rows + [row for row in ours if row not in rows]


class _Tester:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.evaluator, self.random = claim, Evaluator(_DIGITS), Random(0)
        self.evaluator.longest_sum = 10_000
        parts = subterms(claim.statement, closed=False)
        ranged = [part.args[0] for part in parts if part.op in ("exists", "sup", "inf")]
        self.named = {*claim.variables, *[var(f.hint, f.data) for f in ranged]}
        self.sides = next((relation.args for relation in comparisons(claim.statement)), ())

    def _source(self, example: Example) -> PointSource:
        self.evaluator.by_trial = False
        return PointSource(self.claim, example, self.evaluator, self.random)

    def at(self, example: Example) -> LawTest:
        """The author's values, with simple ones for the rest. One for a bound variable is a trial value."""
        example = tuple(pair for pair in example[0] if pair[0] in self.named), example[1]
        self.evaluator.steps_each = _STEPS_FOR_THE_AUTHOR
        source = self._source(example)
        point = next(filter(None, (source.complete() for _ in range(_DRAWS))), None)
        if point is None:
            unmet = f"hypotheses not met, or not computed: {source.sampler.obstacle}"
            return self._row(example[0], ("", ""), unmet, "")
        values = values_of(point, variables(*point))
        return self._computed(point) or self._simulated(point) or self._row(values, ("", ""), "too large", "")

    def explore(self, examples: list[Example], fixed: Values, wanted: int) -> list[LawTest]:
        """Rows at points of our own: any that fail first, then those whose left side is not plain 0 or 1."""
        evaluator, rows = self.evaluator, []
        evaluator.steps_each, evaluator.steps_used = _STEPS_FOR_OURS, 0
        for example in [*examples, *[(fixed, ())] * _DRAWS]:
            point = self._source(within(example, self.claim)).complete()
            if point is not None and (row := self._computed(point)) and row not in rows:
                rows.append(row)
            telling = [row for row in rows if row["left"] not in ("0", "1")]
            if len(telling) >= wanted or evaluator.steps_used > _STEPS_FOR_OURS // (6 if rows else 2):
                break
        return sorted(rows, key=lambda row: (row["outcome"] != "fails", row["left"] in ("0", "1")))[:wanted]

    def _computed(self, point: Assignment) -> LawTest | None:
        outcome = self.evaluator.outcome(self.claim.statement, point)
        if outcome.status not in ("holds", "fails", "undefined") or self._is_doubtful(outcome):
            return None
        method = "quadrature" if outcome.rough else "exact"
        method += ", with quantifiers over trial values" if self.evaluator.by_trial else ""
        sides = [self.evaluator.value(side, point) for side in self.sides]
        left, right = map(_shown, sides or (None, None))
        return self._row(values_of(point, variables(*point)), (left, right), outcome.status, method)

    def _is_doubtful(self, outcome: Outcome) -> bool:
        """Trial values can let a false hypothesis through, and then a failure means nothing."""
        return outcome.status == "fails" and (self.evaluator.by_trial or not outcome.certain)

    def _simulated(self, point: Assignment) -> LawTest | None:
        evaluator, statement = self.evaluator, unfold(self.claim.statement)
        hard = [m for m in dict.fromkeys(outermost_means(statement)) if evaluator.value(m, point) is None]
        estimates = [e for mean in hard[:_MAX_SIMULATED] if (e := estimate(mean, point, evaluator))]
        if not hard or len(estimates) < len(hard):
            return None
        centre = {mean: num(e.mean) for mean, e in zip(hard, estimates, strict=True)}
        corners = [
            dict(zip(hard, map(num, ends), strict=True))
            for ends in product(*[(e.low, e.high) for e in estimates])
        ]
        held = [evaluator.accepts(replace(statement, corner), point) for corner in corners]
        is_equation = any(part.op == "eq" for part in conjuncts(statement))
        texts, spans = ["", ""], []
        for place, side in enumerate(map(unfold, self.sides)):
            found = [evaluator.value(replace(side, values), point) for values in (centre, *corners)]
            numbers = [float(value) for value in found if value is not None]
            if len(numbers) < len(found):
                return None
            middle, low, high = numbers[0], min(numbers), max(numbers)
            spans.append((low, high))
            texts[place] = f"{middle:.4g}" + (f" ({low:.4g} to {high:.4g})" if low < high else "")
        overlap = (
            len(spans) == 2 and is_equation and spans[0][0] <= spans[1][1] and spans[1][0] <= spans[0][1]
        )
        outcome = "holds" if all(held) else "within the interval" if any(held) or overlap else "fails"
        method = f"simulation, {min(e.draws for e in estimates)} draws, {CONFIDENCE} interval"
        return self._row(values_of(point, variables(*point)), (texts[0], texts[1]), outcome, method)

    def _row(self, values: Values, sides: tuple[str, str], outcome: str, method: str) -> LawTest:
        laws = [self._entry(x, value) for x, value in values if x.sort.kind == "law"]
        others = [self._entry(x, value) for x, value in values if x.sort.kind != "law"]
        law = ", ".join(laws) or "as stated"
        row: LawTest = {"law": law, "left": sides[0], "right": sides[1], "outcome": outcome, "method": method}
        if others:
            row["setting"] = ", ".join(others)
        return row

    def _entry(self, x: Term, value: Term) -> str:
        sort = x.sort
        places: list[str] = []
        while s.is_function(sort) and sort.args[0] in self.evaluator.small_spaces:
            sort, places = sort.args[1], [*places, f"{OUTCOMES[0]}..{OUTCOMES[-1]}"]
        if not places or s.is_function(sort):
            return f"{x.name} = {to_text(tidied(unfold(value)))}"
        return f"{x.name}({', '.join(places)}) = {self._table(value, x.sort)}"

    def _table(self, value: Term, sort: Sort) -> str:
        if s.is_function(sort):
            return f"[{', '.join(self._table(value(k), sort.args[1]) for k in OUTCOMES)}]"
        return to_text(normal(unfold(value)))


def _shown(value: Real | None) -> str:
    if value is None:
        return ""
    return (
        str(value)
        if is_exact(value) and abs(value.numerator) + value.denominator < 10**4
        else decimal(value, _SHOWN_DIGITS)
    )
