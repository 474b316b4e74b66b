"""The range of a term, from the bounds that the hypotheses state: the cheap way to an evident sign."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from flint import ctx, fmpq

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.enclosures import intervals as I
from proofbook.kernel.enclosures.balls import ONE, ZERO, Number, exact
from proofbook.kernel.enclosures.intervals import EVERYTHING, Interval, around
from proofbook.kernel.logic.goals import Goal, require
from proofbook.language.build import FALSE, PI, TRUE, Not, conjuncts
from proofbook.language.memory import remembered
from proofbook.language.signature import OPPOSITE, RELATIONS
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term

# How many hypotheses in a row may pass a bound on, as x <= y and y <= 1 do to x.
REACH = 2
MAX_SHARED_TERMS = 4
MAX_ANGLE = 1000
PRECISION = 64
_FIXED = {"indicator": I.closed(ZERO, ONE), "dim": I.closed(ONE, I.INF)}


class _View(NamedTuple):
    """A term as `lead * part + constant`, where `part` is in a standard form."""

    part: Term
    lead: Number
    constant: Interval

    def of_part(self, whole: Interval) -> Interval:
        return I.times(_shifted(whole, I.negate(self.constant)), around(1 / self.lead))

    def of_whole(self, part: Interval) -> Interval:
        return _shifted(part if self.lead == 1 else I.times(part, around(self.lead)), self.constant)


@remembered(1 << 15)
def _once(operation: Callable[..., Interval], *operands: Any) -> Interval:
    """Goals share most of their terms and bounds, so the very same operands come again and again."""
    found = operation(*operands)
    return EVERYTHING if found.low is I.MINUS_INF and found == EVERYTHING else found


def _point(number: Term) -> Interval:
    return around(exact(number.data))


def _share(bound: Interval, c: Number, rest: Interval) -> Interval:
    """The range of x, where c * x + rest lies in `bound`."""
    return I.times(I.plus(bound, I.negate(rest)), around(1 / c))


def _narrowed(found: Interval, view: _View, bound: Interval) -> Interval:
    return I.meet(found, view.of_whole(bound))


def _shifted(a: Interval, by: Interval) -> Interval:
    return a if by.low == by.high == 0 else I.plus(a, by)


@remembered(1 << 15)
def _shapes(term: Term) -> tuple[frozenset[P.Monomial], ...]:
    """The monomials of each view. Comparing these spares most terms the making of their views."""
    poly = polynomial(term)
    return frozenset(filter(None, poly)), frozenset(m for m in poly if any(atom.free for atom, _ in m))


@remembered(1 << 15)
def _views(term: Term) -> tuple[_View, ...]:
    """An irrational constant is kept in the part, which is exact; and is also taken out, which rounds it."""
    poly = polynomial(term)
    views = []
    for shape in filter(None, dict.fromkeys(_shapes(term))):
        varying = {m: c for m, c in poly.items() if m in shape}
        lead, constant = P.leading(varying), P.to_term({m: c for m, c in poly.items() if m not in shape})
        views.append(_View(P.to_term(P.scale(varying, 1 / lead)), exact(lead), Ranges(()).within(constant)))
    return tuple(views)


@remembered(1 << 14)
def _bounds_in(hypothesis: Term) -> tuple[tuple[Term, Interval], ...]:
    return tuple(bound for part in conjuncts(normal(hypothesis)) for bound in _bound(part))


def _bound(statement: Term) -> Iterator[tuple[Term, Interval]]:
    denied = statement.op == "not"
    relation = statement.args[0] if denied else statement
    if relation.op not in ("eq", "ge") or not is_number(relation.args[0].sort):
        return
    if relation.op == "eq":
        value = Interval(nonzero=True) if denied else around(ZERO)
    else:
        value = I.negate(I.POSITIVE) if denied else I.NON_NEGATIVE
    for view in _views(relation.args[0]):
        bound = view.of_part(value)
        yield view.part, bound
        if view.part.op == "abs":
            within = Interval(-bound.high, bound.high, bound.high_open, bound.high_open)
            yield from ((inside.part, inside.of_part(within)) for inside in _views(view.part.args[0]))


@remembered(1 << 14)
def _shares(part: Term) -> tuple[tuple[Term, Number, Term], ...]:
    """Each monomial of a short sum, with its coefficient and the rest."""
    poly = polynomial(part)
    if not 1 < len(poly) <= MAX_SHARED_TERMS:
        return ()
    return tuple(
        (P.to_term({m: Fraction(1)}), exact(c), P.to_term({n: poly[n] for n in poly if n != m}))
        for m, c in poly.items()
    )


class Ranges:
    """The range of each term where some hypotheses hold. If they cannot hold, any range is right."""

    def __init__(self, hypotheses: tuple[Term, ...], reach: int = REACH) -> None:
        self.hypotheses, self.reach = hypotheses, reach
        self.found: dict[Term, Interval] = {}

    @cached_property
    def stated(self) -> set[Term]:
        return {normal(hypothesis) for hypothesis in self.hypotheses}

    @cached_property
    def given(self) -> dict[Term, Interval]:
        given: dict[Term, Interval] = {}
        for hypothesis in self.hypotheses:
            for part, bound in _bounds_in(hypothesis):
                given[part] = _once(I.meet, given[part], bound) if part in given else bound
        return given

    @cached_property
    def shared(self) -> dict[Term, list[tuple[Interval, Number, Term]]]:
        shared: dict[Term, list[tuple[Interval, Number, Term]]] = {}
        for part, bound in self.given.items():
            for monomial, c, rest in _shares(part):
                shared.setdefault(monomial, []).append((bound, c, rest))
        return shared

    @cached_property
    def shapes(self) -> set[frozenset[P.Monomial]]:
        return {shape for part in (*self.given, *self.shared) for shape in _shapes(part)}

    @cached_property
    def coarser(self) -> Ranges:
        coarser = Ranges(self.hypotheses, self.reach - 1)
        coarser.given, coarser.shared, coarser.shapes = self.given, self.shared, self.shapes
        return coarser

    def of(self, term: Term) -> Interval:
        """The range of a term, with ends that are fractions or infinite."""
        return self.within(term).in_fractions()

    def within(self, term: Term) -> Interval:
        """The range of a term, as the operations on intervals take it."""
        if term not in self.found:
            with ctx.workprec(PRECISION):
                return self._of(term)
        return self.found[term]

    def _of(self, term: Term) -> Interval:
        if term.op == "num":
            return _once(_point, term)
        if term not in self.found:
            if operation := I.OPERATIONS.get(term.op):
                found = _once(operation, *map(self._of, term.args))
            else:
                found = _FIXED.get(term.op, EVERYTHING)
            found = I.meet(found, self._arch(term)) if term.op in ("sin", "cos") else found
            # A large product is not expanded merely to look it up.
            modest = term.size < 40 or term.op not in ("mul", "pow", "div")
            if self.given and modest and not self.shapes.isdisjoint(_shapes(term)):
                for view in _views(term):
                    for bound in self._bounds_on(view.part):
                        found = _once(_narrowed, found, view, bound)
            is_whole = (term.args[0] if term.op in ("factorial", "gamma") else term).sort == INT
            found = _once(I.integers_in, found) if is_whole else found
            self.found[term] = found if found.low <= found.high else EVERYTHING
        return self.found[term]

    def _arch(self, wave: Term) -> Interval:
        """The sign of a sine or a cosine, if its angle stays between two zeros in a row."""
        angle, phase = wave.args[0], Fraction(wave.op == "cos", 2)
        low, high = self._of(angle)[:2]
        if not -MAX_ANGLE < low <= high < MAX_ANGLE:
            return EVERYTHING
        # Any whole number would be right here. This one is the likeliest to be of use.
        turn = int(((low + high) / 2 / fmpq(355, 113) + exact(phase)).floor())
        gaps = [
            self._of(normal(gap)) for gap in (angle - (turn - phase) * PI, (turn + 1 - phase) * PI - angle)
        ]
        if any(gap.low < 0 for gap in gaps):
            return EVERYTHING
        sign = I.POSITIVE if all(gap.above(0) for gap in gaps) else I.NON_NEGATIVE
        return I.negate(sign) if turn % 2 else sign

    def _bounds_on(self, part: Term) -> Iterator[Interval]:
        if part in self.given:
            yield self.given[part]
        for bound, c, rest in self.shared.get(part, ()) if self.reach else ():
            if (others := self.coarser._of(rest)) is not EVERYTHING:
                yield _once(_share, bound, c, others)

    def shows(self, statement: Term) -> bool:
        op, args = statement.op, statement.args
        if op in ("and", "or"):
            return (all if op == "and" else any)(map(self.shows, args))
        if op == "implies" and self.shows(args[1]):
            return True
        if op == "not" and args[0].op in RELATIONS:
            op, args = OPPOSITE[args[0].op], args[0].args
        if op in RELATIONS and is_number(args[0].sort):
            difference = args[0] if args[1].op == "num" and not args[1].data else args[0] - args[1]
            if self.within(difference).satisfies(op) or self.within(normal(difference)).satisfies(op):
                return True
        plain = normal(statement)
        return plain == TRUE or plain in self.stated or FALSE in self.stated or self._absurd(statement)

    def _absurd(self, statement: Term) -> bool:
        return statement.op == "implies" and self.shows(Not(statement.args[0]))


@remembered(256, by_parts=True)
def ranges_under(hypotheses: tuple[Term, ...]) -> Ranges:
    """The ranges of terms under some hypotheses, kept for the next question."""
    return Ranges(hypotheses)


def ranges(goal: Goal) -> list[Goal]:
    """The conclusion follows by interval arithmetic from the bounds that the hypotheses state."""
    require(ranges_under(goal.hypotheses).shows(goal.conclusion), "the ranges do not show the conclusion")
    return []
