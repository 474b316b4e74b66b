"""Events of high probability, and the union bound that joins them, for `Script.on_event`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language.terms import Term, call, open_lam
from proofbook.workbook.authoring.hints import WorkbookError


class LikelyEvent(NamedTuple):
    """`probability` is at least 1 - `risk`, or, if its event is one to avoid, at most `risk`."""

    probability: Term
    is_avoided: bool
    risk: Term

    @property
    def failure(self) -> Term:
        return self.probability if self.is_avoided else 1 - self.probability


def _is_probability(term: Term) -> bool:
    return term.op == "expect" and term.args[1].args[0].op == "indicator"


def likely_event(bound: Term) -> LikelyEvent:
    if bound.op in ("le", "lt", "ge", "gt"):
        smaller, larger = bound.args if bound.op in ("le", "lt") else bound.args[::-1]
        if _is_probability(larger):
            is_complement = smaller.op == "sub" and smaller.args[0] == b.ONE
            return LikelyEvent(larger, False, smaller.args[1] if is_complement else 1 - smaller)
        if _is_probability(smaller):
            return LikelyEvent(smaller, True, larger)
    raise WorkbookError(
        f"on_event() takes bounds such as P(A) >= 1 - delta or P(B) <= delta, and not {bound}"
    )


def common_draw(events: Sequence[LikelyEvent]) -> tuple[Term, Term, tuple[Term, ...]]:
    """The variable that is drawn, its distribution, and what holds of it if nothing goes wrong."""
    if len({event.probability.args[0] for event in events}) != 1:
        raise WorkbookError("on_event() takes one or more bounds, all under one distribution")
    law, first = events[0].probability.args
    point, _ = open_lam(first)
    inside = [call(event.probability.args[1], point).args[0] for event in events]
    return point, law, tuple(b.Not(x) if e.is_avoided else x for x, e in zip(inside, events, strict=True))


def union_bound(outcome: Term, point: Term, events: Sequence[LikelyEvent]) -> list[tuple[Term, str]]:
    """The lines that bound the probability of what follows from the events, each with its reason."""
    probability = b.Prob(outcome, point, events[0].probability.args[0])
    return [
        (probability >= 1 - b.total([event.failure for event in events]), "the union bound"),
        (probability >= 1 - b.total([event.risk for event in events]), ""),
    ]
