"""What a part of the campaign counted, and the faults that it found."""

import traceback
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Tally:
    counts: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)
    remarks: list = field(default_factory=list)

    @contextmanager
    def watching(self, case):
        """A crash is a fault like any other, and the campaign goes on."""
        try:
            yield
        except Exception:
            self.faults.append(f"crash on {case}\n{traceback.format_exc(limit=-3)}")

    def __str__(self):
        counts = ", ".join(f"{count} {what}" for what, count in sorted(self.counts.items()))
        return f"{len(self.faults)} faults; {counts}"

    def absorb(self, other):
        self.counts += other.counts
        self.faults += other.faults
        self.remarks += other.remarks
