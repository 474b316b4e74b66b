"""A function that is built from bounded parts is bounded: so it is integrable, and has a supremum."""

from __future__ import annotations

from dataclasses import dataclass

from proofbook.kernel.logic.goals import Goal, require
from proofbook.kernel.probability.linearity import at_a_typical_point
from proofbook.language import build as b
from proofbook.language.measurability import is_measurable
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, call, fresh, make

_ALWAYS_BOUNDED = ("indicator", "sign", "sin", "cos", "tanh", "atan", "erf", "erfc")
_LOCALLY_BOUNDED = (
    *("add", "sub", "neg", "mul", "abs", "min", "max", "floor", "ceiling"),
    *("exp", "sqrt", "sinh", "cosh"),
)


@dataclass(frozen=True)
class MovingPart:
    """A term that must stay bounded as the `moving` variables range over what `known` allows."""

    term: Term
    known: Goal
    moving: frozenset[Term] = frozenset()

    def is_fixed(self, *terms: Term) -> bool:
        return all(self.moving.isdisjoint(term.free) for term in terms)

    def inside(self, binder: Term) -> MovingPart:
        # The name does not come from the binder's hint, which is no part of a term's identity.
        function = binder.args[0 if binder.op in ("sum", "product") else 1]
        x = fresh("u", function.data, binder, *self.known.terms, *self.moving)
        if binder.op in ("sum", "product"):
            # The index takes finitely many values, so a bound may depend on it.
            return MovingPart(
                call(function, x),
                self.known.assume(b.between(x, binder.args[1], binder.args[2])),
                self.moving,
            )
        if binder.op in ("sup", "has_sup"):
            return MovingPart(
                call(function, x), self.known.assume(call(binder.args[0], x)), self.moving | {x}
            )
        return MovingPart(
            call(function, x), at_a_typical_point(self.known, binder.args[0], x), self.moving | {x}
        )

    def parts(self) -> list[MovingPart] | None:
        """Smaller parts whose boundedness implies this one's, if its operation allows that."""
        op, args = self.term.op, self.term.args
        if self.is_fixed(self.term) or op in _ALWAYS_BOUNDED:
            return []
        if op in ("expect", "sup") or (op in ("sum", "product") and self._has_fixed_range()):
            return [self.inside(self.term)] if is_number(self.term.sort) else None
        whole_power = op == "pow" and args[1].op == "num" and args[1].sort == INT and args[1].data >= 0
        if whole_power or (op == "div" and self.is_fixed(args[1])):
            args = args[:1]
        elif op == "ite":
            args = args[1:]
        elif op not in _LOCALLY_BOUNDED:
            return None
        return [MovingPart(arg, self.known, self.moving) for arg in args]

    def _has_fixed_range(self) -> bool:
        limits = self.term.args[1:]
        return self.is_fixed(*limits) and all(is_number(limit.sort) for limit in limits)


def bounded(goal: Goal, bounds: tuple[tuple[Term, Term], ...]) -> list[Goal]:
    """A measurable function built from bounded parts is integrable; over a non-empty set it has a
    supremum."""
    wanted = goal.conclusion
    require(wanted.op in ("integrable", "has_sup"), "boundedness does not give this conclusion")
    require(
        wanted.op == "has_sup" or is_measurable(wanted.args[1]), "the function is not known to be measurable"
    )
    subgoals = [goal.show(make("exists", wanted.args[0]))] if wanted.op == "has_sup" else []
    unused, pending = list(bounds), [MovingPart(wanted, goal).inside(wanted)]
    require(is_number(pending[0].term.sort), "only a number can be bounded")
    while pending:
        part = pending.pop()
        if unused and unused[0][0] == part.term:
            _, bound = unused.pop(0)
            require(part.is_fixed(bound), "a bound may not depend on the variable")
            subgoals.append(part.known.show(b.between(part.term, -bound, bound)))
        else:
            parts = part.parts()
            require(parts is not None, f"no bound is given for {part.term.op}")
            pending.extend(reversed(parts or []))
    return subgoals
