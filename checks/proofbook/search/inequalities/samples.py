"""Values at a few points where the hypotheses hold. They steer the search away from what is false.

Each term has a column of balls, a ball a point. Where a term is undefined its ball is NaN. Columns are
shared, so none is changed in place.
"""

from __future__ import annotations

import operator
import random
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import compress
from typing import Any

from flint import arb, ctx, fmpq

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.intervals import Interval
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language.functions import FUNCTIONS, Function
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INT
from proofbook.language.terms import Term, num
from proofbook.search.inequalities.shapes import is_comparison, is_unknown, solved, unknowns, unknowns_of

# The prover sets Arb to this many bits while it runs.
PRECISION = 192
BATCH, ENOUGH, MAX_BATCHES = 40, 14, 4
NAN, ZERO, TINY = arb.nan(), arb(0), arb(2) ** -100
Ball = Any
Column = list[Any]


def ball(value: Fraction | int) -> Ball:
    """A fraction as one of Arb's balls."""
    return arb(fmpq(value.numerator, value.denominator))


def sign_of(x: Ball) -> int | None:
    """A ball that holds 0 counts as 0 if it is tiny, and has no sign if it is not."""
    return 1 if x > ZERO else -1 if x < ZERO else 0 if x.rad() < TINY and x.is_finite() else None


def _root(x: Ball) -> Ball:
    return ZERO if sign_of(x) == 0 else x.sqrt()


def _power(x: Ball, y: Ball) -> Ball:
    if sign_of(x) == 0 and y > 0:
        return ZERO
    return x**y if x.is_finite() else NAN


def _of_record(function: Function) -> Callable[[Ball], Ball]:
    """Arb is slow on a huge argument, unless the function is bounded or slow to grow there."""
    is_tame = function.inverse or function.name in ("log", "tanh", "erf")
    return function.ball if is_tame else lambda x: function.ball(x) if abs(x) < 10**12 else NAN


_FUNCTIONS: dict[str, Callable[..., Ball]] = {
    "sub": operator.sub,
    "neg": operator.neg,
    "div": operator.truediv,
    "abs": abs,
    "pow": _power,
    **{name: _of_record(function) for name, function in FUNCTIONS.items()},
    "sqrt": _root,
    "floor": arb.floor,
    "ceiling": arb.ceil,
    "sign": arb.sgn,
}
_FOLDS = {"add": operator.add, "mul": operator.mul, "min": arb.min, "max": arb.max}
_HOLDS_FOR = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}


def _all(*values: bool | None) -> bool | None:
    return False if False in values else None if None in values else True


def _not(value: bool | None) -> bool | None:
    return None if value is None else not value


def _any(*values: bool | None) -> bool | None:
    return _not(_all(*map(_not, values)))


_CONNECTIVES: dict[str, Callable[..., bool | None]] = {
    "not": _not,
    "and": _all,
    "or": _any,
    "implies": lambda p, q: _any(_not(p), q),
    "iff": lambda p, q: None if None in (p, q) else p == q,
}


def _compared(relation: str, left: Column, right: Column) -> Column:
    holds_for = _HOLDS_FOR[relation]
    return [
        None if sign is None else sign in holds_for for sign in map(sign_of, map(operator.sub, left, right))
    ]


def _chosen(truths: Column, then: Column, otherwise: Column) -> Column:
    return [NAN if p is None else x if p else y for p, x, y in zip(truths, then, otherwise, strict=True)]


@remembered(1 << 12)
def _operated(term: Term, size: int, _precision: int, *args: Column) -> Column:
    """Goals share most of their hypotheses, and so the very same columns come again and again."""
    op = term.op
    if op in ("num", "pi", "e"):
        return [ball(term.data) if op == "num" else arb.pi() if op == "pi" else arb.const_e()] * size
    if op in _HOLDS_FOR:
        return _compared(op, *args)
    if op in _FOLDS:
        return reduce(lambda left, right: list(map(_FOLDS[op], left, right)), args)
    if op in ("ite", "indicator"):
        return _chosen(args[0], *(args[1:] or ([arb(1)] * size, [ZERO] * size)))
    return list(map(_CONNECTIVES.get(op) or _FUNCTIONS[op], *args))


@remembered(64)
def _always(truth: bool, size: int) -> Column:
    return [truth] * size


class Samples:
    """An unknown number that has no column is drawn freely. An unknown statement holds if it is `stated`."""

    def __init__(
        self, size: int, columns: Mapping[Term, Column], stated: frozenset[Term] = frozenset()
    ) -> None:
        self.size, self.columns, self.stated = size, dict(columns), stated

    def of(self, term: Term) -> Column:
        column = self.columns.get(term)
        if column is None:
            column = self.columns[term] = self._computed(term)
        return column

    def _computed(self, term: Term) -> Column:
        if term.op in ("true", "false"):
            return _always(term.op == "true" or term in self.stated, self.size)
        if not is_unknown(term):
            return _operated(term, self.size, ctx.prec, *map(self.of, term.args))
        if normal(term) != term:
            return self.of(normal(term))
        if term.sort == BOOL:
            return _always(term in self.stated, self.size)
        generator = random.Random(term.key)
        return [_draw(generator, None, None, term.sort == INT) for _ in range(self.size)]

    def signs(self, term: Term) -> set[int | None]:
        return set(map(sign_of, self.of(term)))

    def support(self, statement: Term) -> bool:
        truths = self.of(statement)
        return True in truths and False not in truths

    def is_defined(self, term: Term) -> bool:
        """Whether it has a value at most of the points."""
        return 2 * sum(value.is_finite() for value in self.of(term)) >= self.size

    def refute(self, statement: Term) -> bool:
        """Whether `statement` fails at a point. A strict comparison that is too close to call does not."""
        if is_comparison(statement) and statement.op in ("lt", "gt", "ne"):
            gaps = list(map(operator.sub, *map(self.of, statement.args)))
            ties = [sign_of(gap) == 0 and (gap.is_zero() or gap.rad() > 0) for gap in gaps]
            close = [tie and not gap.is_zero() for tie, gap in zip(ties, gaps, strict=True)]
            return any(holds is False and not c for holds, c in zip(self.of(statement), close, strict=True))
        return False in self.of(statement)

    def where(self, statements: tuple[Term, ...], names: list[Term]) -> dict[Term, Column]:
        """The columns of `names`, at the points where all the statements hold."""
        kept = [True] * self.size
        for statement in statements:
            if any(kept) and not all(truths := self.of(statement)):
                kept = list(map(all, zip(kept, truths, strict=True)))
        return {name: list(compress(self.of(name), kept)) for name in names}


def constant(term: Term) -> Ball:
    """The ball of a term with no unknowns."""
    return Samples(1, {}).of(term)[0]


def _draw(generator: random.Random, low: Ball | None, high: Ball | None, whole: bool) -> Ball:
    kind, u = generator.random(), generator.random()
    if low is not None and high is not None:
        near = 10 ** (-4 * u * u - 0.7)
        share = u if kind < 0.5 else near if kind < 0.68 else 1 - near if kind < 0.86 else float(kind < 0.93)
        x = high if share == 1 else low + (high - low) * share
    else:
        step = 0 if kind < 0.08 else 10 ** (1.6 * u - 0.8) if kind < 0.6 else 10 ** (5.5 * u - 3)
        if low is not None:
            x = low + step
        else:
            x = arb(step if generator.random() < 0.5 else -step) if high is None else high - step
    return (x.mid().floor() if low is None else x.mid().ceil()) if whole else x


def _draw_column(samples: Samples, unknown: Term, known: Interval, about: list[Term], seed: int) -> Column:
    """Values within the bounds that the hypotheses give in terms of the unknowns that are already drawn."""
    lines: list[Any] = []
    for hypothesis in about:
        line = solved(hypothesis, unknown)
        if line is None or line.relation == "ne":
            continue
        if all(other in samples.columns or other == unknown for other in unknowns(hypothesis)):
            lines += [line.relation == "eq", samples.of(line.slope), samples.of(line.rest)]
    low, high = (num(end) if isinstance(end, Fraction) else None for end in known[:2])
    return _drawn_between(unknown, seed, low, high, *lines)


@remembered(1 << 11)
def _drawn_between(unknown: Term, seed: int, low: Term | None, high: Term | None, *lines: Any) -> Column:
    """Three of `lines` give one bound: whether it is an equation, and the columns of its slope and rest."""
    lows, highs = ([None if end is None else ball(end.data)] * BATCH for end in (low, high))
    for is_equation, slopes, rests in zip(lines[::3], lines[1::3], lines[2::3], strict=True):
        for i, (slope, rest) in enumerate(zip(slopes, rests, strict=True)):
            root = -rest / slope
            if (is_equation or slope > ZERO) and (lows[i] is None or not root < lows[i]):
                lows[i] = root
            if (is_equation or slope < ZERO) and (highs[i] is None or not root > highs[i]):
                highs[i] = root
    generator, whole = random.Random(unknown.key + seed), unknown.sort == INT
    return [_draw(generator, *ends, whole) for ends in zip(lows, highs, strict=True)]


@remembered(256, by_parts=True)
def samples_under(hypotheses: tuple[Term, ...]) -> Samples:
    """Points at which the hypotheses hold. There may be none."""
    with ctx.workprec(PRECISION):
        return _sampled(hypotheses)


def _sampled(hypotheses: tuple[Term, ...]) -> Samples:
    names = [name for name in unknowns_of(*hypotheses) if name.sort != BOOL]
    about: dict[Term, list[Term]] = {}
    for hypothesis in hypotheses:
        for name in unknowns(hypothesis):
            about.setdefault(name, []).append(hypothesis)
    # An unknown that is hard to solve for is drawn first.
    names.sort(key=lambda name: -sum(solved(h, name) is None for h in about[name]))
    stated, ranges = frozenset(map(normal, hypotheses)), ranges_under(hypotheses)
    columns: dict[Term, Column] = {name: [] for name in names}
    size = 0 if names else BATCH
    for seed in range(MAX_BATCHES if names else 0):
        batch = Samples(BATCH, {}, stated)
        for name in names:
            batch.columns[name] = _draw_column(batch, name, ranges.of(name), about[name], seed)
        for name, column in batch.where(hypotheses, names).items():
            columns[name] += column
        size = len(columns[names[0]])
        if size >= ENOUGH * min(len(names), 2):
            break
    if not names and not all(Samples(1, {}, stated).of(h)[0] for h in hypotheses):
        size = 0
    return Samples(size, columns, stated)
