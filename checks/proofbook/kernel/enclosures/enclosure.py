"""Rigorous values of terms about numbers, and truth values of statements about them.

A variable stands for a number or for an `Interval` of them, and an enclosure holds the term's value at every
such point. A truth value is True, False, or None for "cannot tell". It is the logic's, so a part of a
statement that cannot matter need not be defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from flint import ctx, fmpq

from proofbook.kernel.enclosures import balls, integration
from proofbook.kernel.enclosures import intervals as I
from proofbook.kernel.enclosures.balls import Unknown, Unsupported, tidy
from proofbook.kernel.enclosures.intervals import INF, MINUS_INF, Interval, around, as_ball
from proofbook.language.build import conjuncts
from proofbook.language.meaning import own_condition
from proofbook.language.memory import remembered
from proofbook.language.signature import MIRRORED, OPPOSITE
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, uses_parameter

Value: TypeAlias = Any  # an `fmpq`, an `arb` or an `Interval`
Bound: TypeAlias = tuple[Value, ...]  # the values of the bound variables, innermost first

PRECISIONS = (64, 192, 768, 4096)
MAX_STEPS = 1_500_000
MAX_TERMS = 30_000
_MAX_PIECES = 400


def _apply(op: str, *args: Value) -> Value:
    if Interval in map(type, args):
        return I.rounded(I.OPERATIONS[op](*map(around, args)))
    return tidy(balls.OPERATIONS[op](*args))


def compare(op: str, left: Value, right: Value) -> bool | None:
    """Whether two enclosures stand in a relation."""
    if Interval in (type(left), type(right)):
        gap = I.plus(around(left), I.negate(around(right)))
        return True if gap.satisfies(op) else False if gap.satisfies(OPPOSITE[op]) else None
    if op in ("gt", "ge"):
        op, left, right = MIRRORED[op], right, left
    if op == "le":
        return True if left <= right else False if left > right else None
    if op == "lt":
        return True if left < right else False if left >= right else None
    return op == "ne" if left < right or left > right else op == "eq" if left <= right <= left else None


def _every(answers: Iterable[bool | None]) -> bool | None:
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def _opposite(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


class Encloser:
    """Works at Arb's current precision, for a bounded number of steps."""

    def __init__(self, values: Mapping[Term, Value], steps: int = MAX_STEPS) -> None:
        self.known = dict(values)
        self.steps = steps
        self.wants_precision = False

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Unsupported("the evaluation is too long")

    def value(self, term: Term, bound: Bound = ()) -> Value:
        if term.op == "bound":
            return bound[term.data[0]]
        if term.loose:
            return self._compute(term, bound)
        result = self.known.get(term)
        if result is None:
            result = self.known[term] = self._compute(term, ())
        return result

    def _compute(self, term: Term, bound: Bound) -> Value:
        op = term.op
        self.spend(1 + ctx.prec // 256)
        if op == "num":
            return balls.exact(term.data)
        if not is_number(term.sort):
            raise Unsupported(f"{op} is not a number")
        if op in balls.OPERATIONS:
            args = [self.value(arg, bound) for arg in term.args]
            try:
                result = _apply(op, *args[:2])
            except Unknown:
                if self.truth(own_condition(term), bound) is False:
                    raise Unsupported(f"{op} is outside its domain") from None
                raise
            for arg in args[2:]:
                result = _apply(op, result, arg)
            return result
        if op in ("ite", "indicator"):
            return self._choice(term, bound)
        if op in _LIMITING:
            return _LIMITING[op](self, term, bound)
        raise Unsupported(f"{op} has no enclosure")

    def _choice(self, term: Term, bound: Bound) -> Value:
        test = self.truth(term.args[0], bound)
        reached = [index for index, side in ((1, True), (2, False)) if test in (side, None)]
        try:
            values = [self.value(term.args[i], bound) if term.op == "ite" else fmpq(2 - i) for i in reached]
        except Unsupported as error:
            raise Unknown("a branch has no value") if test is None else error from None
        return values[0] if test is not None else I.hull(*map(around, values))

    def truth(self, statement: Term, bound: Bound = ()) -> bool | None:
        op, args = statement.op, statement.args
        if op in ("true", "false"):
            return op == "true"
        if op == "not":
            return _opposite(self.truth(args[0], bound))
        if op == "and":
            return _every(self.truth(arg, bound) for arg in args)
        if op == "or":
            return _opposite(_every(_opposite(self.truth(arg, bound)) for arg in args))
        if op in ("implies", "iff"):
            first = self.truth(args[0], bound)
            if op == "implies" and first is False:
                return True
            second = self.truth(args[1], bound)
            return first == second if None not in (first, second) else (op == "implies" and second) or None
        try:
            answer = self._atom(statement, bound)
        except Unsupported:
            return None
        except Unknown:
            answer = None
        self.wants_precision |= answer is None
        return answer

    def _atom(self, statement: Term, bound: Bound) -> bool | None:
        op, args = statement.op, statement.args
        if op in ("eq", "ne", *MIRRORED):
            return compare(op, self.value(args[0], bound), self.value(args[1], bound))
        if op in ("forall", "exists") and is_number(args[0].data):
            answer = self._always(args[0], op == "forall", bound)
            return answer if op == "forall" else _opposite(answer)
        if op in _LIMITING:
            return _LIMITING[op](self, statement, bound) is not None or None
        raise Unsupported(f"{op} cannot be evaluated")

    def _always(self, predicate: Term, wanted: bool, bound: Bound) -> bool | None:
        """Whether a predicate has the wanted truth value at every integer, or at every real number."""
        (body,) = predicate.args
        guard = body if not wanted else body.args[0] if body.op == "implies" else None
        whole = predicate.data == INT

        def answers() -> Iterator[bool | None]:
            pending, splits = [self._range(guard, bound)], 0
            while pending:
                piece = pending.pop()
                few = whole and piece.is_bounded and piece.high - piece.low < 32
                for x in _integers(piece) if few else [piece]:
                    self.spend(1)
                    answer = self.truth(body, (x, *bound))
                    if answer == wanted or few:
                        yield None if answer is None else answer == wanted
                    elif (splits := splits + 1) > _MAX_PIECES:
                        raise Unsupported("a range cannot be covered")
                    else:
                        pending.extend(_halves(piece))

        return _every(answers())

    def _range(self, guard: Term | None, bound: Bound) -> Interval:
        """An interval outside which the guard of a quantifier is false."""
        low, high = MINUS_INF, INF
        for part in conjuncts(guard) if guard is not None else ():
            if part.op in MIRRORED:
                left, right = part.args
                for op, x, limit in ((part.op, left, right), (MIRRORED[part.op], right, left)):
                    if x.op == "bound" and x.data[0] == 0 and not uses_parameter(limit):
                        ends = around(self.value(limit, (None, *bound)))
                        low, high = (
                            (low, min(high, ends.high)) if op[0] == "l" else (max(low, ends.low), high)
                        )
        return I.closed(min(low, high), high)


def _integers(piece: Interval) -> list[Value]:
    return [fmpq(k) for k in range(int(piece.low.ceil()), int(piece.high.floor()) + 1)]


def _middle(piece: Interval) -> Value:
    """A point at which to cut an interval."""
    low, high = piece[:2]
    if piece.is_bounded:
        return (low + high) / 2
    return (
        low + abs(low) + 1 if low is not MINUS_INF else high - abs(high) - 1 if high is not INF else fmpq(0)
    )


def _halves(piece: Interval) -> list[Interval]:
    """Two intervals that cover one, the one nearer to 0 last."""
    halves = [I.closed(_middle(piece), piece.high), I.closed(piece.low, _middle(piece))]
    return halves if piece.high > 0 else halves[::-1]


def _whole_limit(encloser: Encloser, limit: Term, bound: Bound) -> int:
    value = encloser.value(limit, bound)
    if not balls.is_whole(value):
        raise (Unsupported if balls.is_exact(value) else Unknown)("a limit is not known to be an integer")
    return int(value.p)


def _finite(encloser: Encloser, term: Term, bound: Bound) -> Value:
    low, high = (_whole_limit(encloser, limit, bound) for limit in term.args[1:])
    if high - low >= MAX_TERMS:
        raise Unsupported("there are too many terms")
    encloser.spend(max(high + 1 - low, 0))
    op, result = ("add", balls.ZERO) if term.op == "sum" else ("mul", balls.ONE)
    for k in range(low, high + 1):
        result = _apply(op, result, encloser.value(term.args[0].args[0], (fmpq(k), *bound)))
    return result


def _integral(encloser: Encloser, term: Term, bound: Bound) -> Value:
    f, *ends = term.args
    low, high = (as_ball(encloser.value(end, bound)) for end in ends)
    value, count = integration.integral(f.args[0], low, high, lambda t, x: encloser.value(t, (x, *bound)))
    encloser.spend(count * f.size)
    if value is None:
        raise Unsupported("the integrand may be unbounded")
    return value


# Operations that bind a variable. A predicate is here if finding an enclosure shows that it holds.
_LIMITING: dict[str, Callable[[Encloser, Term, Bound], Value]] = {
    "sum": _finite,
    "product": _finite,
    "integral": _integral,
    "integral_converges": _integral,
}


@remembered(4096)
def closed_truth(statement: Term) -> bool | None:
    """The truth value of a statement with no variables, at rising precision."""
    steps = MAX_STEPS
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            encloser = Encloser({}, steps)
            answer = encloser.truth(statement)
        if answer is not None or not encloser.wants_precision:
            return answer
        steps = encloser.steps
    return None
