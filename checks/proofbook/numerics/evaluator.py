"""Evaluates any term at a point with mpmath, raising the precision where digits cancel."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction

from mpmath import mp

from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import Sort, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term

# Each of these adds its operators' meanings as it is imported.
from proofbook.numerics import analysis, distributions, linear, quantifiers, reals  # noqa: F401
from proofbook.numerics.machine import Assignment, Machine, Value
from proofbook.numerics.reals import Inconclusive, Real, Undefined, to_float

# mpmath reports some arguments that it cannot handle in these ways.
FAILURES = (Inconclusive, OverflowError, ZeroDivisionError, ValueError, mp.NoConvergence)


@dataclass(frozen=True)
class Outcome:
    """`status` is holds, fails, undefined, unknown, or tied if it fails only should two numbers be equal.

    A failure is `certain` if nothing was only sampled.
    """

    status: str
    sides: tuple[Real, Real] | None = None
    certain: bool = True
    rough: bool = False
    by_trial: bool = False
    why: str = ""
    gap: Real = 0  # between the sides

    @property
    def is_wide(self) -> bool:
        return self.sides is not None and bool(self.gap * 10**6 > max(1, abs(self.sides[0])))


class Evaluator:
    """Holds the settings, and counts the steps of all its evaluations."""

    def __init__(
        self, digits: int = 50, sorts: Mapping[Sort, Sort] | None = None, total: bool = False
    ) -> None:
        self.digits, self.sorts, self.total = digits, dict(sorts or {}), total
        self.steps_each, self.steps_used = 150_000, 0
        self.longest_sum = 400
        self.small_spaces: Collection[Sort] = ()
        self.by_trial = False

    @property
    def working_digits(self) -> int:
        # The machine takes the last quarter of its digits as noise.
        return self.digits * 4 // 3 + 4

    def _run(self, term: Term, machine: Machine) -> Value:
        try:
            return machine.value(term)
        finally:
            self.steps_used += (self.steps_each - machine.steps + 2) * (1 + mp.dps // 200)

    def machine(self, point: Assignment) -> Machine:
        machine = Machine(point, self.sorts, self.steps_each, self.total)
        machine.longest_sum, machine.small_spaces = self.longest_sum, self.small_spaces
        return machine

    @contextmanager
    def _running(self, point: Assignment, factor: int) -> Iterator[Machine]:
        """A machine, at a multiple of the working precision."""
        machine, before = self.machine(point), mp.prec
        mp.dps = self.working_digits * factor
        try:
            yield machine
        finally:
            mp.prec = before
            machine.forget()

    def value(self, term: Term, point: Assignment) -> Real | None:
        """The value of a term, or None if it has none or none was found."""
        for factor in (1, 4):
            with self._running(point, factor) as machine:
                try:
                    result = self._run(term, machine)
                except (Undefined, *FAILURES):
                    result = None
            if not machine.cancelled or machine.roughness:
                break
        return result

    def number(self, term: Term, point: Assignment) -> tuple[Fraction, bool] | None:
        value = self.value(term, point)
        try:
            return None if value is None else (reals.to_fraction(value), reals.is_exact(value))
        except Inconclusive:
            return None

    def accepts(self, statement: Term, point: Assignment) -> bool:
        with self._running(point, 1) as machine:
            try:
                holds = bool(self._run(statement, machine))
            except (Undefined, *FAILURES):
                return False
        self.by_trial |= machine.by_trial
        return holds

    def _attempt(
        self, statement: Term, point: Assignment, factor: int, keeps_noise: bool = False
    ) -> tuple[Outcome, Machine]:
        with self._running(point, factor) as machine:
            machine.keeps_noise = keeps_noise
            try:
                status = "holds" if self._run(statement, machine) else "fails"
            except Undefined:
                return Outcome(
                    "undefined", certain=not (machine.cancelled or machine.tied or machine.by_trial)
                ), machine
            except FAILURES as error:
                why = str(error) if isinstance(error, Inconclusive) else "mpmath cannot compute a value"
                return Outcome("unknown", why=why), machine
            compares = statement.op in RELATIONS and is_number(statement.args[0].sort)
            left, right = machine.arguments(statement, ()) if compares else (None, None)
            sides = (to_float(left), to_float(right)) if compares else None
            gap = abs(sides[0] - sides[1]) if sides else 0
        self.by_trial |= machine.by_trial
        lost_digits = (machine.cancelled or machine.absorbed) and not machine.roughness
        certain = not (machine.tied or machine.by_trial or lost_digits)
        return Outcome(status, sides, certain, bool(machine.roughness), machine.by_trial, gap=gap), machine

    def outcome(self, statement: Term, point: Assignment) -> Outcome:
        """A failure counts only if it stays the same at a higher precision, and a success only if the digits
        that cancelled could not have moved its sides."""
        result, machine = self._attempt(statement, point, 1)
        if (
            result.rough
            or result.by_trial
            or (result.status in ("holds", "unknown") and not machine.cancelled)
        ):
            return result
        for factor in (4, 16):
            earlier, (result, machine) = result, self._attempt(statement, point, factor)
            if (
                result.status == "holds"
                and machine.cancelled
                and self._is_lost(statement, point, factor, result)
            ):
                result = Outcome("unknown", why="its digits are lost to cancellation")
            elif result.status in ("holds", "unknown") or (result.certain and _agree(earlier, result)):
                return result
        if result.by_trial or result.status in ("undefined", "unknown"):
            return result
        return replace(result, status="tied", why="two numbers cannot be told apart")

    def _is_lost(self, statement: Term, point: Assignment, factor: int, held: Outcome) -> bool:
        """Whether what was taken as 0 could have moved a side, had it been as large as rounding allows."""
        if held.sides is None or not _magnifies(statement):
            return False
        noisy, _ = self._attempt(statement, point, factor, keeps_noise=True)
        pairs = zip(held.sides, noisy.sides or held.sides, strict=True)
        return any(abs(a - b) * 10**self.digits > max(1, abs(a)) for a, b in pairs)


@remembered(1 << 12)
def _magnifies(term: Term) -> bool:
    """Whether a difference stands in a product, a quotient or a power, where a tiny error may grow."""
    parts = subterms(
        *[t for t in subterms(term, closed=False) if t.op in ("mul", "div", "pow")], closed=False
    )
    return any(part.op in ("add", "sub", "log", "named", "sum", "sin", "cos", "acos") for part in parts)


def _agree(first: Outcome, second: Outcome) -> bool:
    if first.sides is None or second.sides is None:
        return first.status == second.status
    pairs = zip(first.sides, second.sides, strict=True)
    return first.status == second.status and all(abs(a - b) <= abs(b) / 10**6 for a, b in pairs)
