"""Rigorous values of terms about numbers, and truth values of statements about them. Trusted.

A variable stands for a number or for a `Span` of them. An enclosure holds the term's value at every such
point, and is given only if the term is defined at them all. A truth value is True, False, or None for
"cannot tell"; it is the logic's, so a part of a statement that cannot matter need not be defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from proofbook.kernel.enclosures import balls, integration, spans
from proofbook.kernel.enclosures.balls import Undefined, Unknown, Unsupported, tidy
from proofbook.kernel.enclosures.spans import INFINITY, MINUS_INFINITY, Span, as_span, hull
from proofbook.language.build import conjuncts
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, uses_parameter

Value: TypeAlias = Any  # an `fmpq`, an `arb` or a `Span`
Bound: TypeAlias = tuple[Value, ...]  # the values of the bound variables, innermost first
# A variable's value, or the two ends of its range, with None for no end.
Box: TypeAlias = Mapping[Term, Fraction | tuple[Fraction | None, Fraction | None]]

PRECISIONS = (64, 192, 768, 4096)
MAX_STEPS = 1_500_000
MAX_TERMS = 30_000
_MAX_PIECES = 400
_MAX_BITS = 1 << 16
_MIRROR = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


def apply(op: str, *args: Value) -> Value:
    if Span in map(type, args):
        return spans.OPERATIONS[op](*map(as_span, args))
    return tidy(balls.OPERATIONS[op](*args))


def compare(op: str, left: Value, right: Value) -> bool | None:
    if op in ("gt", "ge"):
        op, left, right = _MIRROR[op], right, left
    (a, b), (c, d) = [x if type(x) is Span else (x, x) for x in (left, right)]
    if op == "le":
        return True if b <= c else False if a > d else None
    if op == "lt":
        return True if b < c else False if a >= d else None
    return op == "ne" if b < c or a > d else op == "eq" if b <= c and a >= d else None


def every(answers: Iterable[bool | None]) -> bool | None:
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
            result = apply(op, *args[:2])
            for arg in args[2:]:
                result = apply(op, result, arg)
            return result
        if op in ("ite", "indicator"):
            return self._choice(term, bound)
        if op in LIMITING:
            return LIMITING[op](self, term, bound)
        raise Unsupported(f"{op} has no enclosure")

    def _choice(self, term: Term, bound: Bound) -> Value:
        test = self.truth(term.args[0], bound)
        reached = [index for index, side in ((1, True), (2, False)) if test in (side, None)]
        try:
            values = [self.value(term.args[i], bound) if term.op == "ite" else fmpq(2 - i) for i in reached]
        except Undefined as error:
            raise Unknown("a branch is undefined") if test is None else error from None
        return values[0] if test is not None else hull(*as_span(values[0]), *as_span(values[1]))

    def truth(self, statement: Term, bound: Bound = ()) -> bool | None:
        op, args = statement.op, statement.args
        if op in ("true", "false"):
            return op == "true"
        if op == "not":
            return _opposite(self.truth(args[0], bound))
        if op == "and":
            return every(self.truth(arg, bound) for arg in args)
        if op == "or":
            return _opposite(every(_opposite(self.truth(arg, bound)) for arg in args))
        if op in ("implies", "iff"):
            first = self.truth(args[0], bound)
            if op == "implies" and first is False:
                return True
            second = self.truth(args[1], bound)
            return first == second if None not in (first, second) else (op == "implies" and second) or None
        try:
            answer = self._atom(statement, bound)
        except (Undefined, Unsupported):
            return None
        except Unknown:
            answer = None
        self.wants_precision |= answer is None
        return answer

    def _atom(self, statement: Term, bound: Bound) -> bool | None:
        op, args = statement.op, statement.args
        if op in ("eq", "ne", *_MIRROR):
            return compare(op, self.value(args[0], bound), self.value(args[1], bound))
        if op in ("forall", "exists") and is_number(args[0].data):
            answer = self._always(args[0], op == "forall", bound)
            return answer if op == "forall" else _opposite(answer)
        if op in LIMITING:
            return LIMITING[op](self, statement, bound) is not None or None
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
                        pending.extend(halves(piece))

        return every(answers())

    def _range(self, guard: Term | None, bound: Bound) -> Span:
        """A span outside which the guard of a quantifier is false."""
        low, high = MINUS_INFINITY, INFINITY
        for part in conjuncts(guard) if guard is not None else ():
            if part.op in _MIRROR:
                left, right = part.args
                for op, x, limit in ((part.op, left, right), (_MIRROR[part.op], right, left)):
                    if x.op == "bound" and x.data[0] == 0 and not uses_parameter(limit):
                        ends = as_span(self.value(limit, (None, *bound)))
                        low, high = (
                            (low, min(high, ends.high)) if op[0] == "l" else (max(low, ends.low), high)
                        )
        return Span(min(low, high), high)


def _integers(piece: Span) -> list[Value]:
    low, high = (rational(end) for end in piece)
    return [fmpq(k) for k in range(-(-low // 1), high // 1 + 1)]


def halves(piece: Span) -> list[Span]:
    """Two spans that cover one, the one nearer to 0 last."""
    low, high = piece
    if piece.is_bounded:
        middle = ((low + high) / 2).mid()
    elif low.is_finite() or high.is_finite():
        middle = (low + abs(low) + 1 if low.is_finite() else high - abs(high) - 1).mid()
    else:
        middle = arb(0)
    middle = min(max(middle, low), high)
    return [Span(middle, high), Span(low, middle)][:: 1 if high > 0 else -1]


def whole_limit(encloser: Encloser, limit: Term, bound: Bound) -> int:
    value = encloser.value(limit, bound)
    if not balls.is_whole(value):
        raise (Undefined if balls.is_exact(value) else Unknown)("a limit is not known to be an integer")
    return int(value.p)


def fold(encloser: Encloser, op: str, f: Term, indices: range, bound: Bound) -> Value:
    """The sum (`add`) or the product (`mul`) of some terms."""
    if indices.stop - indices.start > MAX_TERMS:
        raise Unsupported("there are too many terms")
    encloser.spend(len(indices))
    result = fmpq(op == "mul")
    for k in indices:
        result = apply(op, result, encloser.value(f.args[0], (fmpq(k), *bound)))
    return result


def _finite(encloser: Encloser, term: Term, bound: Bound) -> Value:
    low, high = (whole_limit(encloser, limit, bound) for limit in term.args[1:])
    return fold(encloser, "add" if term.op == "sum" else "mul", term.args[0], range(low, high + 1), bound)


# Operations that bind a variable. A predicate is here if finding an enclosure shows that it holds.
LIMITING: dict[str, Callable[[Encloser, Term, Bound], Value]] = {
    "sum": _finite,
    "product": _finite,
    "integral": integration.integral,
    "integral_converges": integration.integral,
}


def rational(end: Value) -> Fraction:
    """An exact number, or an end of a span, as a fraction."""
    if balls.is_exact(end):
        return Fraction(int(end.p), int(end.q))
    if not end.is_finite():
        raise Unknown("a range is unbounded")
    mantissa, exponent = map(int, end.man_exp())
    if abs(exponent) > _MAX_BITS:
        raise Unsupported("a number is too long to write down")
    return Fraction(mantissa) * Fraction(2) ** int(exponent)


def _entries(box: Box | None) -> dict[Term, Value]:
    def entry(value: Fraction | tuple[Fraction | None, Fraction | None]) -> Value:
        if not isinstance(value, tuple):
            return balls.exact(value)
        ends = zip(value, (MINUS_INFINITY, INFINITY), strict=True)
        return hull(*[far if end is None else balls.exact(end) for end, far in ends])

    return {variable: entry(value) for variable, value in (box or {}).items()}


def enclose(term: Term, box: Box | None = None, bits: int = 64) -> tuple[Fraction | None, Fraction | None]:
    """A lower and an upper bound on `term` over a box, with None for no bound. Raises `Unknown`."""
    with ctx.workprec(bits):
        value = Encloser(_entries(box)).value(term)
        if balls.is_exact(value):
            return rational(value), rational(value)
        low, high = as_span(value)
        return _outward(low, -1), _outward(high, 1)


def _outward(end: Value, side: int) -> Fraction | None:
    large = arb(2) ** (_MAX_BITS // 8)
    if not abs(end) < large:
        return None if end * side > 0 or not end.is_finite() else rational(large) * -side
    if end != 0 and abs(end) * large < 1:
        return side / rational(large) if end * side > 0 else Fraction(0)
    return rational(end)


def truth(statement: Term, box: Box | None = None, bits: int = 64) -> bool | None:
    """True or False if the statement is so at every point of the box."""
    with ctx.workprec(bits):
        return Encloser(_entries(box)).truth(statement)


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
