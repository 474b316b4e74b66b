"""Bounds a search by counted work, so that its result repeats. Processor time is only a backstop."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final


class Allowance:
    """The most work that each kind of attempt may take. A unit is meant to take about a millisecond."""

    A_SECOND: Final = 1000  # of the user's timeout
    A_SECOND_OF_STRUCTURES: Final = 2500  # Steps on means, sums and vectors take less time a unit.
    PRODUCTS: Final = 12  # a certificate with a few products of hypotheses
    GLANCE: Final = 60  # a goal that is either evident or not worth the trouble
    LINEAR: Final = 100  # logic and linear arithmetic
    SIGN: Final = 120  # the sign of one term, or one guard
    SIDE: Final = 200  # a side condition of a rule or a fact
    FIRST_TRY: Final = 250  # a goal that arithmetic may settle at once
    FIRST_ROUND: Final = 500  # each tactic, before any is given more
    TERMWISE: Final = 800  # a statement about the terms of a sum or an integral
    GUESS: Final = 1000  # a statement that would help, and may be false
    TACTIC: Final = 2500
    DEAR_TACTIC: Final = 5000
    CONFIRMATION: Final = 600  # that a formula holds at one point
    CLIMB: Final = 8  # rounds of the optimiser at one size, in a quick search
    LONG_CLIMB: Final = 40
    TEST_POINTS: Final = 40  # points for the second check, where drawing them at random finds too few
    EXPLAINING: Final = 400  # a simpler witness, and a repair
    CERTIFYING: Final = 2000  # another proof of a step that rests on z3


class Exhausted(Exception):
    """The work or the time that a search was allowed has run out."""


class Budget:
    """What is left of the work and the time of one search."""

    def __init__(self, work: int, seconds: float | None = None) -> None:
        self.left, self.spent = work, 0
        self.deadline = None if seconds is None else time.process_time() + seconds
        self.cut_by_clock, self._next_look = False, 0.0

    def spend(self, work: int = 1) -> None:
        self.left -= work
        self.spent += work
        if self.deadline is not None and time.monotonic() >= self._next_look:
            # Processor time is slow to read, and runs no faster than the wall's.
            remaining = self.deadline - time.process_time()
            self.cut_by_clock, self._next_look = remaining < 0, time.monotonic() + remaining
        if self.left < 0 or self.cut_by_clock:
            raise Exhausted

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        """Give one attempt part of what is left. If only that part runs out, go on after the block."""
        held_back = max(0, self.left - work)
        self.left -= held_back
        try:
            yield
        except Exhausted:
            if self.cut_by_clock or not held_back:
                raise
        finally:
            self.left += held_back
