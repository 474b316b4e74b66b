"""Holds each proof against mpmath, which shares no arithmetic with the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofbook.kernel.verdicts import witness_formula
from proofbook.language.meaning import Claim
from proofbook.numerics.sources import Example
from proofbook.numerics.verify import examine, shown
from proofbook.results import NumericCheck
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.refute.examples import CONFIRMATION_WORK, confirm

CONTRADICTED = "confirmed: "


class SoundnessError(RuntimeError):
    """The kernel has accepted both a proof of a claim and a counterexample to it."""


def second_check(
    claim: Claim, digits: int, examples: Sequence[Example] = (), is_proved: bool = False
) -> NumericCheck:
    """If a point seems to break the claim, the `note` starts with "it fails at"."""
    examination = examine(claim, digits, examples, effort=1 if is_proved else 3)
    doubts = [("refuted", examination.breaks), ("conditional", examination.undefined)]
    for verdict, points in doubts if is_proved else ():
        for values, sorts in points[:1]:
            with suppress(Exhausted):
                if confirm(witness_formula(claim, verdict), values, Budget(CONFIRMATION_WORK), sorts):
                    raise SoundnessError(
                        f"{claim.statement} has a proof, yet fails at {shown((values, sorts))}"
                    )
    check = examination.summary(claim.statement)
    if not is_proved and examination.held and examination.suspects and not examination.breaks:
        check["note"] = f"it fails at {shown(examination.suspects[0])}, as far as trial values can tell"
    return check
