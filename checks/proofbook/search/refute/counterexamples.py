"""Looks for a point at which a claim about numbers is false, or undefined."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, count, islice, product
from random import Random

from proofbook.kernel import Point
from proofbook.kernel.logic.instances import Values
from proofbook.kernel.verdicts import witness_formula
from proofbook.language.build import PI, Eq, Not, conjuncts, exp, floor
from proofbook.language.meaning import Claim, defined
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term
from proofbook.numerics.evaluator import Outcome
from proofbook.numerics.machine import Assignment
from proofbook.numerics.points import SIMPLE, STYLES, Sampler, between
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.refute.confirmation import confirm
from proofbook.search.refute.examples import solutions, values_of
from proofbook.search.refute.meter import SEARCH_DIGITS, STEPS_A_UNIT, Meter
from proofbook.search.refute.simplest import complexity, denominators

# The verdict that each outcome at a point would support.
SIGNS_OF = {"refuted": ("fails", "tied"), "conditional": ("undefined",)}
_PATIENCE, _QUICK_WORK = 4, 15
_RESONANCE_DIGITS = 100
_EXPONENTS = (1, 2, 3, 4, 6, 9, 13, 20, 30, 45, 70, 110, 200, 400)
_GRID, _SMALL_INTEGERS = 24, 130


class Found(Exception):
    """Ends a hunt from any depth."""


class Hunt:
    """One claim's search. Each method can be cut short, and all share what was seen."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget, self.unknowns = claim, budget, claim.variables
        self.meter, self.random = Meter(budget), Random(0)
        self.givens = [part for given in claim.givens for part in conjuncts(given)]
        self.sampler = Sampler(self.unknowns, self.givens, self.meter, self.random, claim.statement)
        determined = self.sampler.solved({})
        self.free = [x for x in self.unknowns if x not in determined]
        self.seen: dict[Values, Outcome] = {}
        self.witnesses: dict[str, Point] = {}
        self._attempts: Counter[str] = Counter()
        self._pressed: set[tuple[str, Values]] = set()

    def points(self, *statuses: str) -> list[Values]:
        """The points with one of these outcomes, simplest first."""
        found = [values for values, outcome in self.seen.items() if outcome.status in statuses]
        return sorted(found, key=lambda values: sum(complexity(value) for _, value in values))

    def gaps(self) -> list[Values]:
        """The points at which the claim is undefined, less those where only rounding may make it seem so."""
        confirmed = [point.values for verdict, point in self.witnesses.items() if verdict == "conditional"]
        return confirmed or [values for values in self.points("undefined") if self.seen[values].certain]

    def complete(self, fixed: Assignment) -> Assignment | None:
        """The point with these values, and with those that the givens then determine, if it meets them."""
        self.meter.pay(10 + 10 * len(self.unknowns))
        return self.sampler.draw("simple", fixed)

    def visit(self, point: Assignment | None, insist: bool = False) -> Outcome | None:
        """Evaluate at a point that meets the givens. Raises `Found` at a confirmed counterexample."""
        if point is None:
            return None
        values = values_of(point, self.unknowns)
        if values not in self.seen:
            outcome = self.seen[values] = self.meter.outcome(self.claim.statement, point)
            for verdict, statuses in SIGNS_OF.items():
                if outcome.status in statuses and verdict not in self.witnesses:
                    self._attempts[outcome.status] += 1
                    attempts = self._attempts[outcome.status]
                    # Once the kernel has failed at a few points, it is asked ever more seldom.
                    if attempts <= _PATIENCE or attempts.bit_count() == 1 or insist:
                        self._confirm(verdict, values, _QUICK_WORK * (8 if insist else 1))
            if outcome.status == "holds" and not (outcome.certain or outcome.rough):
                # The sides look equal, and the kernel can tell at many more digits.
                self._attempts["level"] += 1
                if self._attempts["level"] <= _PATIENCE // 2:
                    self._confirm("refuted", values, 1)
        self.meter.pay()
        return self.seen[values]

    def _confirm(self, verdict: str, values: Values, work: int) -> None:
        # Two sides that mpmath cannot part may be equal. That breaks no weak relation, and is dear to prove.
        outcome = self.seen[values]
        is_idle = (
            outcome.status == "tied" and not outcome.is_wide and self.claim.statement.op in ("le", "ge", "eq")
        )
        # Where the claim plainly fails, no proof of it will be found, so the work is best spent here.
        most = work if outcome.status == "fails" and outcome.is_wide else Allowance.CONFIRMATION
        with self.budget.at_most(1 if is_idle else work):
            if point := confirm(witness_formula(self.claim, verdict), values, self.budget, work=most):
                self.witnesses[verdict] = point
        if "refuted" in self.witnesses:
            raise Found

    def press(self, guess: bool = False) -> None:
        """Give the kernel longer at the simplest points that look bad, or at which mpmath has no answer."""
        rough = [values for values in self.points("holds") if self.seen[values].rough]
        for verdict, statuses in SIGNS_OF.items():
            guesses = [*self.points("unknown")[:2], *(rough[:1] if verdict == "refuted" else [])]
            suspects = [values for status in statuses for values in self.points(status)[:2]]
            for values in guesses if guess else suspects:
                if verdict not in self.witnesses and (verdict, values) not in self._pressed:
                    self._pressed.add((verdict, values))
                    self._confirm(verdict, values, self.budget.left // 2)

    def _draws(self) -> Iterator[Assignment | None]:
        for value in SIMPLE[:4]:
            yield self.complete(dict.fromkeys(self.free, value))
            if value == 1 and len(self.free) > 1:
                yield from self._beside_the_simplest()
        for index in count():
            self.meter.pay(10 + 20 * len(self.unknowns))
            self.sampler.stretch = self.random.choice((1, 1, 6, 20))
            yield self.sampler.draw("simple" if index < 6 else STYLES[index % len(STYLES)])

    def _beside_the_simplest(self) -> Iterator[Assignment | None]:
        """Many slips do not show where all the variables are equal. These points move one of them."""
        base: dict[Term, Fraction | Term] = {}
        for x in self.free:
            if not any(self.sampler.place(x, Fraction(value), base) for value in (0, 1, 2)):
                return
        for x in self.free[::-1][:3]:
            yield self.complete(base | {x: base[x] + 1})

    def sample(self, draws: int, largest_exponent: int = 12) -> None:
        self.sampler.largest_exponent = largest_exponent
        for point in islice(self._draws(), draws if self.unknowns else 1):
            self.visit(point)

    def solve_for_gaps(self) -> None:
        for condition in conjuncts(defined(self.claim.statement)):
            if "conditional" not in self.witnesses:
                self._solve(condition)

    def solve(self) -> None:
        self._solve(self.claim.statement)

    def _solve(self, broken: Term) -> None:
        condition = Eq(*broken.args) if broken.op == "ne" else Not(broken)
        for point in islice(solutions(self.unknowns, [*self.givens, condition], self.meter, 6), 3):
            self.visit(point, insist=condition.op == "eq")

    def enumerate(self) -> None:
        """All combinations of ever more simple values."""
        integers = [Fraction(k * side) for k in range(_SMALL_INTEGERS) for side in (1, -1)][1:]
        stocks = [integers if x.sort == INT else SIMPLE for x in self.free]
        for size in range(1, max(map(len, stocks), default=0) + 1):
            for place in range(len(stocks)):
                shell = [stock[: size - (i < place)] for i, stock in enumerate(stocks)]
                shell[place] = stocks[place][size - 1 : size]
                for values in product(*shell):
                    self.visit(self.complete(dict(zip(self.free, values, strict=True))))

    def start_at(self, values: Values) -> dict[Term, Fraction | Term]:
        return {x: value.data if value.op == "num" else value for x, value in values if x in self.free}

    def scan(self, starts: int) -> None:
        """Move one variable at a time through its range, and toward each edge and infinity at every scale."""
        for values in self.points("holds")[: 2 * starts : 2]:
            start = self.start_at(values)
            for x in self.free:
                for value in self._line(x, start):
                    self.visit(self.complete(start | {x: value}))

    def _line(self, x: Term, start: Assignment) -> Iterable[Fraction | Term]:
        others = {y: value for y, value in start.items() if y != x}
        ends = sorted({value for value, _ in self.sampler.edges_of(x, others)})
        anchors = dict.fromkeys([*ends, Fraction(0)])
        far = [Fraction(side * 10**k) for k in _EXPONENTS for side in (1, -1)]
        near = [end + 1 / step for step in far[:14] for end in anchors] + [1 / step for step in far[14:]]
        low, high = (ends[0], ends[-1]) if len(ends) > 1 else (min(anchors) - 12, max(anchors) + 12)
        grid = [between(low, high, Fraction(i, _GRID)) for i in range(1, _GRID)]
        towers = [exp(side * 10**k) for k in (3, 4, 5, 7, 10) for side in (1, -1)]
        if x.sort == INT:
            return chain((Fraction(round(value)) for value in grid + far), map(floor, towers[::2]))
        return chain(grid, near, far, towers)

    def resonate(self) -> None:
        """Try the integers at which a rounded term is nearly whole, or an angle nearly a multiple of pi."""
        parts = list(subterms(self.claim.statement))
        phases = [t.args[0] for t in parts if t.op in ("floor", "ceiling")]
        phases += [2 * t.args[0] / PI for t in parts if t.op in ("sin", "cos", "tan")]
        self.meter.digits = _RESONANCE_DIGITS
        try:
            for values, x, phase in product(self.points("holds")[:1], self.free, phases):
                start, far = self.start_at(values), Fraction(10**_RESONANCE_DIGITS)
                end = self.meter.number(phase, dict(values) | {x: far}) if x.sort == INT else None
                for size in denominators(end[0] / far, 10 ** (_RESONANCE_DIGITS // 4)) if end else ():
                    self.visit(self.complete(start | {x: Fraction(size)}), insist=True)
        finally:
            self.meter.digits = SEARCH_DIGITS

    def lengthen_sums(self, *sizes: int) -> None:
        """Try the points that were passed over for their long sums."""
        if not any(part.op in ("sum", "product") for part in subterms(self.claim.statement)):
            return
        for values in self.points("holds")[:1] if self.claim.statement.op != "eq" else ():
            start = self.start_at(values)
            for size in sizes:
                whole = [x for x in self.free if x.sort == INT]
                for moved in dict.fromkeys([*[(x,) for x in whole], tuple(whole)]):
                    if (point := self.complete(start | dict.fromkeys(moved, Fraction(size)))) is not None:
                        self._visit_at_length(point, 2 * size)

    def _visit_at_length(self, point: Assignment, terms: int) -> None:
        self.seen.pop(values_of(point, self.unknowns), None)
        meter, usual = self.meter, (self.meter.longest_sum, self.meter.steps_each)
        meter.longest_sum, meter.steps_each = terms, STEPS_A_UNIT * self.budget.left
        try:
            self.visit(point)
        finally:
            meter.longest_sum, meter.steps_each = usual
