"""Gives a proof rational bounds on its constants."""

from __future__ import annotations

import math
from fractions import Fraction

from flint import ctx

from proofbook.kernel import Goal, Proof
from proofbook.kernel.enclosures.balls import Unknown
from proofbook.kernel.enclosures.enclosure import Encloser
from proofbook.kernel.enclosures.intervals import around
from proofbook.language.build import And, Eq
from proofbook.language.terms import Term
from proofbook.search.core.steps import Forward, by


def enclose(constant: Term, bits: int = 64) -> tuple[Fraction | None, Fraction | None]:
    """A lower and an upper bound on a term without variables, with None for no bound. Raises `Unknown`."""
    with ctx.workprec(bits):
        low, high = around(Encloser({}).value(constant)).in_fractions()[:2]
    return low if isinstance(low, Fraction) else None, high if isinstance(high, Fraction) else None


def by_evaluation(goal: Goal) -> Proof | None:
    return by(goal, "evaluate")


def bracket(constant: Term, bits: int = 30) -> Term | None:
    """`low < constant < high` to about so many bits, or an equation if it is rational."""
    try:
        low, high = enclose(constant, bits=2 * bits + 64)
    except Unknown:
        return None
    if low is None or high is None:
        return None
    if low == high:
        return Eq(constant, low)
    size = max(abs(low), abs(high))
    step = Fraction(2) ** (size.numerator.bit_length() - size.denominator.bit_length() - bits)
    return And(constant > (math.ceil(low / step) - 1) * step, constant < (math.floor(high / step) + 1) * step)


def add_bracket(forward: Forward, constant: Term, bits: int = 30) -> bool:
    bounds = bracket(constant, bits)
    return bounds is not None and forward.have(bounds, by_evaluation)
