"""Holds each proof against mpmath, which shares no arithmetic with the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofbook.kernel.verdicts import witness_formula
from proofbook.language.background import AMBIENT
from proofbook.language.build import TRUE, conjuncts
from proofbook.language.meaning import Claim
from proofbook.language.memory import remembered
from proofbook.language.sorts import SortError, is_number
from proofbook.language.terms import Term
from proofbook.numerics.grounding import Ungroundable
from proofbook.numerics.sources import Example
from proofbook.numerics.verify import FEW, Examination, examine, examine_at, shown
from proofbook.results import NumericCheck
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.refute.confirmation import confirm

CONTRADICTED = "confirmed: "


class SoundnessError(RuntimeError):
    """The kernel has accepted both a proof of a claim and a counterexample to it."""


@remembered(256, by_parts=True)
def _solved_points(givens: tuple[Term, ...]) -> tuple[Example, ...]:
    """Points for givens that chance does not meet, such as a recurrence. The steps of a proof share them."""
    from proofbook.search.refute.shapes import GENERIC_SIZES
    from proofbook.search.refute.structures import Structures

    found: list[Example] = []
    with suppress(Exhausted, Ungroundable, SortError):
        structures = Structures(Claim(TRUE, givens), Budget(Allowance.TEST_POINTS))
        for size in GENERIC_SIZES:
            if len(found) < FEW - 1:
                found += structures.generic(size, "proved")[0]
    return tuple(found)


def _without_independence(givens: Sequence[Term]) -> tuple[Term, ...]:
    parts = tuple(part for given in givens for part in conjuncts(given))
    if all(AMBIENT not in part.free for part in parts):
        return parts
    from proofbook.search.probability.models import independence_of

    return tuple(part for part in parts if AMBIENT not in part.free or not independence_of(part))


def examined(claim: Claim, digits: int, examples: Sequence[Example] = (), effort: int = 1) -> Examination:
    """The claim at random points, and if those are too few, at points that are solved for."""
    examination = examine(claim, digits, examples, effort)
    if all(is_number(x.sort) for x in claim.variables) or examination.breaks or not claim.givens:
        return examination
    # A space that is built to make variables independent may be too large to test that on.
    others = _without_independence(claim.givens)
    if len(examination.held) < FEW - 1 or len(others) < sum(
        len([*conjuncts(given)]) for given in claim.givens
    ):
        examine_at(Claim(claim.statement, others), _solved_points(claim.givens), examination)
    return examination


def second_check(
    claim: Claim, digits: int, examples: Sequence[Example] = (), is_proved: bool = False
) -> NumericCheck:
    """If a point seems to break the claim, the `note` starts with "it fails at"."""
    examination = examined(claim, digits, examples, effort=1 if is_proved else 3)
    doubts = [("refuted", examination.breaks), ("conditional", examination.undefined)]
    for verdict, points in doubts if is_proved else ():
        for values, sorts in points[:1]:
            with suppress(Exhausted):
                if confirm(witness_formula(claim, verdict), values, Budget(Allowance.CONFIRMATION), sorts):
                    raise SoundnessError(
                        f"{claim.statement} has a proof, yet fails at {shown((values, sorts))}"
                    )
    return examination.summary(claim.statement, is_proved)
