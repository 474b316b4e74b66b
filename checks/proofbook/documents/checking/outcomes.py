"""What checking one step gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from proofbook.language.meaning import Claim
from proofbook.replay.runs import Ruling

ACCEPTED = ("proved", "cited", "conditional")


@dataclass(frozen=True)
class StepOutcome:
    """`fields` are keys of `results.Step`. The standing of the `used` facts may yet lower the verdict."""

    verdict: str
    claim: Claim | None = None
    ruling: Ruling | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    used: tuple[int, ...] = ()  # places among the problem's facts
    is_exact: bool = False  # nothing in the claim stands in for something else
    is_final: bool = True  # more facts would not change it
    cut_by_clock: bool = False
    seconds: float = 0
