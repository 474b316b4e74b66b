"""Bounds a search by counted work, so that its result repeats. Processor time is only a backstop."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Exhausted(Exception):
    """The work or the time that a search was allowed has run out."""


class Budget:
    """A unit of work is meant to take about a millisecond."""

    def __init__(self, work: int, seconds: float | None = None) -> None:
        self.left = work
        self.deadline = None if seconds is None else time.process_time() + seconds
        self.cut_by_clock = False

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.deadline is not None and time.process_time() > self.deadline:
            self.cut_by_clock = True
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
