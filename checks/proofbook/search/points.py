"""Examples, counterexamples and quick trials for a claim of any sort, for a door that wants no whole verdict.

None of these raises `Exhausted`: when the work runs out, nothing has been found.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from proofbook.kernel import Point
from proofbook.language.meaning import Claim
from proofbook.language.sorts import SortError
from proofbook.numerics.grounding import Ungroundable
from proofbook.numerics.sources import Example
from proofbook.numerics.verify import examine
from proofbook.search.attempt import attempt_at, is_numeric
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.refute.meter import SEARCH_DIGITS

NOWHERE: Example = ((), ())


class Trial(NamedTuple):
    """`status` is holds, fails or unknown. It seems to do so at the `points`, which meet the givens."""

    status: str
    points: tuple[Example, ...] = ()


def find_example(claim: Claim, budget: Budget, start: Example = NOWHERE) -> Point | None:
    """A point with the values of `start` at which the kernel confirms the givens."""
    attempt = attempt_at(claim, budget, start)
    attempt.run(attempt.example_stages(), lambda: attempt.examples.get("proved"))
    return attempt.examples.get("proved")


def find_counterexample(claim: Claim, budget: Budget, start: Example = NOWHERE) -> Point | None:
    """A simple point with the values of `start` at which the kernel confirms that the claim fails."""
    attempt = attempt_at(claim, budget, start)
    attempt.run(attempt.refuting_stages())
    witness = attempt.witnesses.get("refuted")
    return witness and attempt.simplified("refuted", witness)


def guesses(claim: Claim, budget: Budget, kind: str, start: Example, count: int) -> list[Example]:
    """Up to `count` simple points that seem to be examples ("proved") or witnesses ("refuted")."""
    from proofbook.search.refute.structures import Structures

    structures, found = Structures(claim, budget, start), []
    with suppress(Exhausted):
        sizes = islice(structures.example_sizes(), 20)
        for example in islice(structures.candidates(kind, sizes, Allowance.CLIMB), count):
            found.append(example)
    return found


def trial(claim: Claim, budget: Budget) -> Trial:
    """How a claim fares at a few generic points that meet its givens. No verdict rests on it."""
    from proofbook.search.refute.shapes import GENERIC_SIZES, SIZES_FOR_A_BOUND
    from proofbook.search.refute.structures import Structures

    held: list[Example] = []
    with suppress(Exhausted):
        structures = Structures(claim, budget)
        try:
            # An equation that holds twice is no accident, but an inequality may well be.
            first = GENERIC_SIZES[:2] if claim.statement.op == "eq" else SIZES_FOR_A_BOUND
            for place, size in enumerate((*first, *GENERIC_SIZES[2:]), 1):
                failing, holding = structures.generic(size)
                if failing:
                    return Trial("fails", tuple(failing))
                held += holding
                if held and (place >= len(first) or not structures.drafts.has_choices):
                    break
        except (Ungroundable, SortError):
            if not held:
                return _by_mpmath(claim, budget)
    if not held and is_numeric(claim):
        return _by_mpmath(claim, budget)  # It reaches larger numbers.
    return Trial("holds" if held else "unknown", tuple(held))


def _by_mpmath(claim: Claim, budget: Budget) -> Trial:
    found = examine(claim, SEARCH_DIGITS, styles=("generic",))
    with suppress(Exhausted):
        budget.spend(found.steps // 100)
    if found.breaks and len(found.breaks) >= len(found.held) // 4:
        return Trial("fails", tuple(found.breaks))
    return Trial("holds" if found.held else "unknown", tuple(place.example for place in found.places))
