"""The core of the mpmath evaluator: variables, arithmetic and connectives. `evaluator.py` adds the rest.

A value is a number, a truth value, a tuple (a vector, a matrix's rows, a pair), a Python function of one
argument (a function or a sequence), or a `laws.Law`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from mpmath import mp, mpf

from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, variables
from proofbook.numerics import reals
from proofbook.numerics.reals import Inconclusive, Real, Undefined, tidy, to_float

Value: TypeAlias = Any
Bound: TypeAlias = tuple[Value, ...]  # the values of the bound variables, innermost first
# A term here may mention other variables of the same assignment.
Assignment: TypeAlias = Mapping[Term, Fraction | Term]
Meaning: TypeAlias = Callable[["Machine", Term, Bound], Value]

MEANINGS: dict[str, Meaning] = {}
ROUGH_DIGITS = 8


class TooLong(Inconclusive):
    """The steps that an evaluation was allowed have run out."""

    def __str__(self) -> str:
        return "the evaluation is too long"


def meaning(*ops: str) -> Callable[[Meaning], Meaning]:
    """Give some operators a meaning that takes the machine, the term and the bound values."""

    def register(function: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(ops, function))
        return function

    return register


def strict(op: str, function: Callable[..., Value]) -> None:
    """Give an operator a meaning that takes the machine and the values of the arguments."""

    def applied(machine: Machine, term: Term, bound: Bound) -> Value:
        args, value = term.args, machine.value
        if len(args) == 1:  # The commonest cases, which are much faster without a list.
            return function(machine, value(args[0], bound))
        if len(args) == 2:
            return function(machine, value(args[0], bound), value(args[1], bound))
        return function(machine, *[value(arg, bound) for arg in args])

    MEANINGS[op] = applied


@dataclass(frozen=True)
class Sample:
    """A sequence with draws in places 1 to n, and a filler in the others."""

    draws: tuple[Value, ...]
    filler: Value

    def __call__(self, index: int) -> Value:
        return self.draws[index - 1] if 1 <= index <= len(self.draws) else self.filler


class _Result(NamedTuple):
    """A value or the error in its place, with the steps that it took and the flags that it raised."""

    value: Value
    error: Exception | None
    steps: int
    roughness: Real
    flags: tuple[str, ...]


_DEAR = frozenset(("expect", "variance", "almost", "forall", "exists", "sup", "inf", "integral", "limit"))
_RECALLED: dict[tuple[object, ...], _Result] = {}
_MOST_RECALLED = 1 << 13


@remembered(1 << 12)
def _ranged_sorts(term: Term) -> frozenset[Sort]:
    """The sorts, other than the integers, that a term's quantifiers and suprema run over."""
    own = [term.args[0].data] if term.op in ("forall", "exists", "sup", "inf", "has_sup") else []
    return frozenset(own).union(*map(_ranged_sorts, term.args)) - {s.INT}


def _is_at_hand(sort: Sort, ranged: Collection[Sort]) -> bool:
    return sort in ranged or sort.kind == "symmetric" or (sort.kind == "law" and sort.args[0] in ranged)


class Machine:
    """Evaluates at one point, at mpmath's current precision.

    With `total`, a function outside its domain is 0, as in the kernel's logic, and is not `Undefined`.
    """

    def __init__(
        self,
        point: Assignment,
        sorts: Mapping[Sort, Sort] | None = None,
        steps: int = 200_000,
        total: bool = False,
    ) -> None:
        self.point, self.sorts, self.steps, self.total = point, sorts or {}, steps, total
        self.known: dict[Term, Value] = {}
        self.longest_sum = steps // 2
        self.cancelled = False  # a sum lost all its digits, and was taken as 0
        self.keeps_noise = False  # such a sum is instead taken as the largest that it could be
        self.lost_bits = 0  # the most that any one difference lost, short of all
        self.absorbed = False  # a term was too small to change a sum
        self.small_spaces: Collection[Sort] = ()  # the abstract spaces that hold just `catalogue.OUTCOMES`
        self.tied = False  # two inexact numbers were taken as equal
        self.roughness: Real = 0  # the size of the largest value that has only ROUGH_DIGITS
        self.by_trial = False  # a quantifier or a supremum ran over trial values alone
        self.branches: list[int] | None = None  # if a list, each comparison's outcome is added to it
        self._closed_steps = 0  # spent on what is now `known`

    def forget(self) -> None:
        """The functions that it knows refer back to it, and a worker seldom collects such cycles."""
        self.known.clear()

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooLong

    def value(self, term: Term, bound: Bound = ()) -> Value:
        if term.loose:
            if term.op == "bound":
                return bound[term.data[0]]
            self.steps -= 1
            if self.steps < 0:
                raise TooLong
            return MEANINGS[term.op](self, term, bound)
        if term.op == "num":
            return term.data.numerator if term.sort is s.INT else term.data
        result = self.known.get(term)
        if result is None:
            before, closed_before = self.steps, self._closed_steps
            self.spend(1)
            branches, self.branches = self.branches, None
            try:
                is_dear = term.op in _DEAR and (s.is_number(term.sort) or term.sort == s.BOOL)
                result = self.known[term] = (
                    self._recalled(term) if is_dear else MEANINGS[term.op](self, term, ())
                )
            finally:
                self.branches = branches
            self._closed_steps = closed_before + before - self.steps
        return result

    def tabulated(self, body: Term, bound: Bound = ()) -> Callable[[Value], Value]:
        """A function that keeps its values, since nested sums and means ask a point's tables again and again.

        A kept value costs the steps that computing it again would, so the work allowed buys the same points.
        """
        # Each entry holds its argument, so that no other can take its id.
        table: dict[tuple[int, int], tuple[Value, int, Value]] = {}

        def function(x: Value) -> Value:
            if self.branches is not None:
                return self.value(body, (x, *bound))
            if (entry := table.get(key := (id(x), mp.prec))) is not None and entry[1] <= self.steps:
                self.steps -= entry[1]
                return entry[0]
            before = self.steps + self._closed_steps
            result = self.value(body, (x, *bound))
            if body.op == "lam" and body.loose:
                result = self.tabulated(body.args[0], (x, *bound))
            if not (self.cancelled or self.roughness):
                table[key] = result, before - self.steps - self._closed_steps, x
            return result

        return function

    def _recalled(self, term: Term) -> Value:
        """The lines of a proof share their givens, their sides and their points, so a dear value is kept.

        It is computed apart, and costs the same steps when recalled, so that what ran before changes nothing.
        """
        entries = [(x, self.point.get(x)) for x in variables(term)]
        if ranged := _ranged_sorts(term):
            # A quantifier also runs over the values that the point has at hand.
            entries += [pair for pair in self.point.items() if _is_at_hand(pair[0].sort, ranged)]
        if any(isinstance(value, Term) and value.free for _, value in entries):
            return MEANINGS[term.op](self, term, ())
        settings = mp.prec, self.total, self.keeps_noise, self.longest_sum, *self.small_spaces
        key = term, *entries, *self.sorts.items(), *settings
        found = _RECALLED.get(key)
        if found is None or (isinstance(found.error, TooLong) and found.steps <= self.steps):
            if len(_RECALLED) >= _MOST_RECALLED:
                _RECALLED.clear()
            found = self._apart(term)
            # Whether a law is too large to go through depends on the steps that are left.
            if found.error is None or type(found.error) in (Undefined, TooLong):
                _RECALLED[key] = found
        self.spend(min(found.steps, self.steps + 1))
        self.roughness = max(self.roughness, found.roughness)
        for flag in found.flags:
            setattr(self, flag, True)
        if found.error is not None:
            raise found.error.with_traceback(None)
        return found.value

    def _apart(self, term: Term) -> _Result:
        inner = Machine(self.point, self.sorts, self.steps, self.total)
        inner.longest_sum, inner.small_spaces, inner.keeps_noise = (
            self.longest_sum,
            self.small_spaces,
            self.keeps_noise,
        )
        value, error = None, None
        try:
            value = MEANINGS[term.op](inner, term, ())
        except (Undefined, Inconclusive) as trouble:
            error = trouble.with_traceback(None)
        inner.forget()
        flags = tuple(flag for flag in ("cancelled", "absorbed", "tied", "by_trial") if getattr(inner, flag))
        return _Result(value, error, self.steps - inner.steps, inner.roughness, flags)

    def arguments(self, term: Term, bound: Bound) -> list[Value]:
        args = term.args
        if len(args) == 2:
            return [self.value(args[0], bound), self.value(args[1], bound)]
        return [self.value(arg, bound) for arg in args]

    def satisfies(self, statement: Term, bound: Bound = ()) -> bool:
        try:
            return bool(self.value(statement, bound))
        except Undefined:
            return False

    def concrete(self, sort: Sort) -> Sort:
        return s.replace_sorts(sort, self.sorts)

    def rough(self, value: Real, size: Real = 0) -> Real:
        self.roughness = max(self.roughness, abs(to_float(value)), size)
        return value

    def add(self, x: Value, y: Value) -> Value:
        if not x or not y:
            return x or y
        if type(x) is tuple:
            return tuple(map(self.add, x, y))
        if type(x) is not mpf and type(y) is not mpf:
            (top, bottom), (other_top, other_bottom) = x.as_integer_ratio(), y.as_integer_ratio()
            return reals.ratio(top * other_bottom + other_top * bottom, bottom * other_bottom)
        x, y = to_float(x), to_float(y)
        result = x + y
        self.absorbed |= result in (x, y)
        if not result or (loss := mp.mag(x) - mp.mag(result)) > 3 * mp.prec // 4:
            return self.lost(x)
        self.lost_bits = max(self.lost_bits, loss)
        return result

    def lost(self, size: Real) -> Real:
        """What is left where all the digits of a number of this size have cancelled."""
        self.cancelled = True
        return mp.ldexp(abs(size), -3 * mp.prec // 4) if self.keeps_noise else 0

    def sum(self, values: Iterable[Value]) -> Value:
        return reduce(self.add, values)

    def order(self, x: Real, y: Real) -> int:
        """The sign of x - y, with 0 if only rounding parts them."""
        if type(x) is not mpf and type(y) is not mpf:
            # Much faster than two comparisons of fractions.
            (top, bottom), (other_top, other_bottom) = x.as_integer_ratio(), y.as_integer_ratio()
            gap = top * other_bottom - other_top * bottom
            outcome = (gap > 0) - (gap < 0)
        else:
            x, y = to_float(x), to_float(y)
            gap = x - y
            close = not gap or mp.mag(gap) < mp.mag(x) - 3 * mp.prec // 4
            if self.roughness and self.branches is None:
                close = close or abs(gap) * 10**ROUGH_DIGITS < max(abs(x), self.roughness)
            self.tied |= close
            # A gap may be all noise, if a difference has already lost some of the digits.
            self.cancelled |= not close and mp.mag(gap) < mp.mag(x) + self.lost_bits + 16 - mp.prec
            outcome = 0 if close else 1 if gap > 0 else -1
        if self.branches is not None:
            self.branches.append(outcome)
        return int(outcome)

    def equal(self, x: Value, y: Value) -> bool:
        if x is y:
            return True
        if type(x) is tuple:
            return all(map(self.equal, x, y))
        if type(x) is type(y) is Sample:
            return all(self.equal(x(i), y(i)) for i in range(max(len(x.draws), len(y.draws)) + 1))
        if hasattr(x, "equals"):
            return bool(x.equals(self, y))
        if callable(x):
            self.by_trial = True
            return all(self.equal(x(index), y(index)) for index in range(-1, 8))
        return self.order(x, y) == 0


def scale(factor: Real, x: Value) -> Value:
    """A multiple of a number or of an array."""
    return tuple([scale(factor, part) for part in x]) if type(x) is tuple else reals.multiply(factor, x)


def negative(x: Value) -> Value:
    """The opposite of a number or of an array."""
    if type(x) is Fraction:
        return reals.ratio(-x.numerator, x.denominator)
    return tuple(map(negative, x)) if type(x) is tuple else -x


@meaning("var")
def _variable(machine: Machine, term: Term, _: Bound) -> Value:
    if term not in machine.point:
        raise Inconclusive(f"{term.name} has no value")
    value = machine.point[term]
    return machine.value(value) if isinstance(value, Term) else tidy(value)


@meaning("apply", "named")
def _application(machine: Machine, term: Term, bound: Bound) -> Value:
    result, *arguments = machine.arguments(term, bound)
    for argument in arguments:
        result = result(argument)
    return result


@meaning(*reals.FUNCTIONS)
def _function(machine: Machine, term: Term, bound: Bound) -> Value:
    arguments = machine.arguments(term, bound)
    is_inexact = mpf in map(type, arguments)
    try:
        if term.op == "log" and is_inexact and abs(arguments[0] - 1) * 2**40 < 1:
            excess = machine.add(arguments[0], -1)
            return excess and mp.log1p(excess)
        result = reals.FUNCTIONS[term.op](*arguments)
    except Undefined:
        # A pole is found to within rounding, so an inexact argument may only be near one.
        machine.tied |= is_inexact and term.op in reals.WITH_POLES
        if machine.total:
            return 0
        raise
    if is_inexact and type(result) is not mpf and all(arguments):
        # The argument was taken for a special value, as cos(x) is for 1 if x is tiny.
        return to_float(result) if result else machine.lost(1)
    return result


@meaning("floor", "ceiling")
def _rounding(machine: Machine, term: Term, bound: Bound) -> Value:
    x, side = machine.value(term.args[0], bound), 1 if term.op == "floor" else -1
    result = side * reals.floor(side * x)
    machine.tied |= not reals.is_exact(x) and reals.whole(x) is not None
    if machine.branches is not None:
        machine.branches.append(result)
    return result


def every(check: Callable[[Any], Value], cases: Iterable[Any], wanted: bool = True) -> bool:
    """Whether all cases give the wanted answer. One that does not settles it, whatever the others do."""
    trouble: Exception | None = None
    for case in cases:
        try:
            if bool(check(case)) != wanted:
                return False
        except TooLong:
            raise
        except (Undefined, Inconclusive) as error:
            trouble = trouble if isinstance(trouble, Inconclusive) else error
    if trouble is not None:
        raise trouble
    return True


@meaning("and", "or")
def _connective(machine: Machine, term: Term, bound: Bound) -> bool:
    wanted = term.op == "and"
    return every(lambda arg: machine.value(arg, bound), term.args, wanted) == wanted


@meaning("implies")
def _implication(machine: Machine, term: Term, bound: Bound) -> bool:
    return not machine.satisfies(term.args[0], bound) or machine.value(term.args[1], bound)


@meaning("ite")
def _choice(machine: Machine, term: Term, bound: Bound) -> Value:
    return machine.value(term.args[1 if machine.value(term.args[0], bound) else 2], bound)


@meaning("defined")
def _definedness(machine: Machine, term: Term, bound: Bound) -> bool:
    try:
        machine.value(term.args[0], bound)
    except Undefined:
        return False
    return True


@meaning("lam")
def _abstraction(machine: Machine, term: Term, bound: Bound) -> Callable[[Value], Value]:
    (body,) = term.args
    return (lambda x: machine.value(body, (x, *bound))) if term.loose else machine.tabulated(body)


_STRICT: dict[str, Callable[..., Value]] = {
    "true": lambda _: True,
    "false": lambda _: False,
    "not": lambda _, p: not p,
    "iff": lambda _, p, q: p == q,
    "indicator": lambda _, p: int(p),
    "eq": Machine.equal,
    "ne": lambda machine, x, y: not machine.equal(x, y),
    "lt": lambda machine, x, y: machine.order(x, y) < 0,
    "le": lambda machine, x, y: machine.order(x, y) <= 0,
    "gt": lambda machine, x, y: machine.order(x, y) > 0,
    "ge": lambda machine, x, y: machine.order(x, y) >= 0,
    "add": lambda machine, *xs: reduce(machine.add, xs),
    "sub": lambda machine, x, y: machine.add(x, negative(y)),
    "neg": lambda _, x: negative(x),
    "mul": lambda _, *xs: reduce(reals.multiply, xs),
    "scale": lambda _, factor, x: scale(factor, x),
    "abs": lambda machine, x: -x if machine.order(x, 0) < 0 else x,
    "sign": lambda machine, x: machine.order(x, 0),
    "min": lambda machine, *xs: reduce(lambda x, y: x if machine.order(x, y) <= 0 else y, xs),
    "max": lambda machine, *xs: reduce(lambda x, y: x if machine.order(x, y) >= 0 else y, xs),
    "pair": lambda _, x, y: (x, y),
    "first": lambda _, pair: pair[0],
    "second": lambda _, pair: pair[1],
    "sequence": lambda _, function: function,
    "at": lambda _, sequence, index: sequence(index),
}
for _op, _operation in _STRICT.items():
    strict(_op, _operation)
