"""Derivatives, continuity, and the mean value theorem.

`derivative(f, x)` is right wherever `smooth(f, x)` holds, and that is an open set of x. `continuous(f, x)`
is weaker: f is continuous on the set where it holds, ends included. A part without x is a constant.
Each refuses an operation that it has no formula for.
"""

from __future__ import annotations

from collections.abc import Callable

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.goals import Goal, require
from proofbook.language import build as b
from proofbook.language.build import FALSE, ONE, TRUE, ZERO, And, Eq, ForAll, Implies, Ne, Or, is_integer
from proofbook.language.functions import FUNCTIONS
from proofbook.language.memory import remembered
from proofbook.language.sorts import INFINITE, INT, REAL, is_number
from proofbook.language.terms import Term, call, fresh, lam, make, num, open_lam, substitute

_SLOPES: dict[str, Callable[[Term], Term]] = {
    **{name: function.slope for name, function in FUNCTIONS.items() if function.slope},
    "neg": lambda _: num(-1),
    "abs": b.sign,
    **dict.fromkeys(("sign", "floor", "ceiling"), lambda _: ZERO),
}
_DIFFERENTIABLE = {*_SLOPES, "add", "sub", "mul", "div", "pow", "min", "max", "derivative"}
_LINEAR = ("dot", "trace")  # The normal form takes numbers out of these.


def _is_finite_sum(term: Term, x: Term) -> bool:
    return term.op == "sum" and term.sort in (INT, REAL) and _are_fixed(term.args[1:], x)


def _are_fixed(limits: tuple[Term, ...], *variables: Term) -> bool:
    return all(limit.sort == INT and limit.free.isdisjoint(variables) for limit in limits)


def _times(*factors: Term) -> Term:
    return ZERO if ZERO in factors else b.product_of([factor for factor in factors if factor != ONE])


def _plus(*terms: Term) -> Term:
    return b.total([term for term in terms if term != ZERO])


def _spelt_out(term: Term) -> Term:
    """An extremum in terms of abs, or a derivative in terms of its formula."""
    if term.op == "derivative":
        y, body = open_lam(term.args[0], term)
        return substitute(derivative(body, y), {y: term.args[1]})
    first, *others = term.args
    second = others[0] if len(others) == 1 else make(term.op, *others)
    return (first + second + (1 if term.op == "max" else -1) * abs(first - second)) / 2


@remembered(1 << 13)
def derivative(term: Term, x: Term) -> Term:
    """The formula for the derivative of a term."""
    require(x.op == "var" and x.sort == REAL, "only a real variable can be differentiated by")
    if x not in term.free or term == x:
        return ONE if term == x else ZERO
    op, args = term.op, term.args
    if _is_finite_sum(term, x):
        i, body = open_lam(args[0], term, x)
        return b.Sum(derivative(body, x), i, *args[1:])
    if op in _LINEAR and normal(term) != term:
        return derivative(normal(term), x)
    require(op in _DIFFERENTIABLE and is_number(term.sort), f"there is no formula for the derivative of {op}")
    if op in ("min", "max", "derivative"):
        return derivative(_spelt_out(term), x)
    slopes = [derivative(arg, x) for arg in args]
    if op in ("add", "sub"):
        return _plus(*slopes) if op == "add" else _plus(slopes[0], _times(num(-1), slopes[1]))
    if op == "mul":
        return _plus(*[_times(*args[:i], slope, *args[i + 1 :]) for i, slope in enumerate(slopes)])
    if op == "div":
        return _plus(_times(slopes[0], 1 / args[1]), _times(num(-1), args[0], slopes[1], 1 / args[1] ** 2))
    if op == "pow":
        base, k = args
        lower = num(k.data - 1) if k.op == "num" else k - 1
        return _plus(
            _times(k, base if lower == ONE else base**lower, slopes[0]), _times(term, b.log(base), slopes[1])
        )
    return _times(_SLOPES[op](args[0]), slopes[0])


def _power_condition(base: Term, k: Term, x: Term, inside: bool) -> Term:
    if x not in k.free and k.sort == INT:
        return (TRUE if k.data >= 0 else Ne(base, 0)) if k.op == "num" else Or(k >= 0, Ne(base, 0))
    if inside:
        return base > 0
    if k.op == "num":
        return base >= 0 if k.data > 0 else base > 0
    return Or(base > 0, And(base >= 0, k >= 0 if x not in k.free else k > 0))


def _own_condition(term: Term, x: Term, inside: bool) -> Term:
    op, u = term.op, term.args[0]
    if op == "div":
        return Ne(term.args[1], 0) if x in term.args[1].free else TRUE
    if op == "pow":
        return _power_condition(u, term.args[1], x, inside)
    if op in FUNCTIONS:
        return FUNCTIONS[op].smooth_at(u) if inside else FUNCTIONS[op].continuous_at(u)
    if op in ("floor", "ceiling"):
        return b.Not(is_integer(u))
    return Ne(u, 0) if op == "sign" or (op == "abs" and inside) else TRUE


@remembered(1 << 13)
def _conditions(term: Term, x: Term, inside: bool) -> Term:
    if x not in term.free or term == x:
        return TRUE
    if _is_finite_sum(term, x):
        i, body = open_lam(term.args[0], term, x)
        each = _conditions(body, x, inside)
        return TRUE if each == TRUE else ForAll(i, Implies(b.between(i, term.args[1], term.args[2]), each))
    if term.op in _LINEAR and normal(term) != term:
        return _conditions(normal(term), x, inside)
    known = term.op in _DIFFERENTIABLE or (not inside and term.op in FUNCTIONS)
    require(known and is_number(term.sort), f"{term.op} is not known to be continuous and differentiable")
    if term.op == "derivative":
        y, body = open_lam(term.args[0], term)
        require(x not in term.args[0].free, "a derivative depends on the variable in another way")
        there = substitute(smooth(body, y), {y: term.args[1]})
        return And(smooth(term.args[1], x), there, smooth(_spelt_out(term), x))
    if term.op in ("min", "max"):
        return _conditions(_spelt_out(term), x, inside)
    return And(*[_conditions(arg, x, inside) for arg in term.args], _own_condition(term, x, inside))


def smooth(term: Term, x: Term) -> Term:
    """An open set of x on which the formula for the derivative is right."""
    return _conditions(term, x, True)


def continuous(term: Term, x: Term) -> Term:
    """A set of x on which the term is continuous."""
    return _conditions(term, x, False)


def _require_slope(given: Term, computed: Term) -> None:
    require(given == computed or normal(given) == normal(computed), "that is not the derivative")


def differentiate(goal: Goal, term: Term, value: Term) -> list[Goal]:
    """A derivative has the value of its formula, where each operation in the function is differentiable."""
    require(term.op == "derivative", "the term is not a derivative")
    _require_slope(value, _spelt_out(term))
    x, body = open_lam(term.args[0], term)
    there = substitute(smooth(body, x), {x: term.args[1]})
    return [goal.show(there), goal.assume(make("differentiable", *term.args), Eq(term, value))]


def _with_room(statement: Term, x: Term) -> Term:
    """A condition on x under which `statement` holds on a whole neighbourhood of x."""
    op, args = statement.op, statement.args
    if x not in statement.free:
        return statement
    if op in ("and", "or"):
        return (And if op == "and" else Or)(*[_with_room(part, x) for part in args])
    if op in ("lt", "le", "gt", "ge", "ne") and is_number(args[0].sort):
        strict = make({"le": "lt", "ge": "gt"}.get(op, op), *args)
        return And(smooth(args[0], x), smooth(args[1], x), strict)
    if op == "forall" and args[0].data == INT and args[0].args[0].op == "implies":
        # Finitely many neighbourhoods have one in common.
        i, body = open_lam(args[0], statement, x)
        within, each = body.args
        limits = tuple(side for bound in within.args for side in bound.args if side != i)
        if len(limits) == 2 and _are_fixed(limits, x, i) and within == b.between(i, *limits):
            return ForAll(i, Implies(within, _with_room(each, x)))
    if op == "differentiable":
        return smooth(make("derivative", *args), x)
    if op == "near" and x not in args[0].free and args[1].sort != INFINITE:
        y, body = open_lam(args[0], statement)
        return And(smooth(args[1], x), substitute(_with_room(body, y), {y: args[1]}))
    return FALSE


def neighbourhood(goal: Goal) -> list[Goal]:
    """A strict comparison of differentiable functions that holds at a point holds near it."""
    require(goal.conclusion.op == "near", "the conclusion is not about a neighbourhood")
    statement, point = goal.conclusion.args
    require(point.sort != INFINITE, "the point must be finite")
    x, body = open_lam(statement, point)
    return [goal.show(substitute(_with_room(body, x), {x: point}))]


def approach(f: Term, end: Term, side: int) -> Term:
    """The limit of f at one end of an interval, from above (`side` 1) or below, as a limit at infinity."""
    t = fresh("t", REAL, f, end)
    return make("limit", lam(t, call(f, -side * t if end.sort == INFINITE else end + side / t)), b.OO)


def monotone(
    goal: Goal,
    f: Term,
    ends: tuple[Term, Term],
    closed: tuple[bool, bool],
    points: tuple[Term, Term],
    strict: bool,
    slopes: Term,
) -> list[Goal]:
    """A continuous function whose derivative is not negative rises along an interval.

    It rises strictly if the derivative is positive. At an open end of the interval its limit stands in.
    """
    (low, high), (start, finish) = ends, points
    require(f.op == "lam" and f.data == REAL and is_number(f.args[0].sort), "f must be a real function")
    require(low != b.OO and high != b.MINUS_OO, "the interval is empty")
    closed = (closed[0] and low.sort != INFINITE, closed[1] and high.sort != INFINITE)

    def within(y: Term) -> Term:
        return And(b.between(y, low, b.OO, not closed[0]), b.between(y, b.MINUS_OO, high, not closed[1]))

    values, placed, limits = [], [], []
    for point, end, is_closed, side in ((start, low, closed[0], 1), (finish, high, closed[1], -1)):
        if point == end and not is_closed:
            values.append(approach(f, end, side))
            limits.append(make("limit_exists", *values[-1].args))
        else:
            values.append(call(f, point))
            placed.append(within(point))
    require(bool(placed), "one of the points must lie in the interval")
    rises = values[0] <= values[1]
    if strict:
        rises = And(rises, Implies(TRUE if limits else start < finish, values[0] < values[1]))
    x, body = open_lam(f, *goal.terms, low, high, slopes)
    _require_slope(slope := call(slopes, x), derivative(body, x))
    at_ends = ForAll(x, Implies(within(x), continuous(body, x))) if any(closed) else TRUE
    inside = Implies(
        b.between(x, low, high, strict=True), And(smooth(body, x), slope > 0 if strict else slope >= 0)
    )
    arranged = And(*placed, TRUE if limits else start <= finish)
    return [*map(goal.show, (arranged, And(*limits), at_ends, ForAll(x, inside))), goal.assume(rises)]


def concave(
    goal: Goal, f: Term, ends: tuple[Term, Term], point: Term, strict: bool, bends: Term
) -> list[Goal]:
    """A continuous function whose second derivative is not positive is least at an end of an interval.

    It is greater inside the interval if the second derivative is negative.
    """
    low, high = ends
    require(f.op == "lam" and f.data == REAL and is_number(f.args[0].sort), "f must be a real function")
    require(INFINITE not in (low.sort, high.sort), "the interval must be bounded")
    x, body = open_lam(f, *goal.terms, low, high, bends)
    slope = derivative(body, x)
    _require_slope(bend := call(bends, x), derivative(slope, x))
    bent = And(smooth(body, x), smooth(slope, x), bend < 0 if strict else bend <= 0)
    at_ends = ForAll(x, Implies(b.between(x, low, high), continuous(body, x)))
    inside = ForAll(x, Implies(b.between(x, low, high, strict=True), bent))
    above = Or(*[make("gt" if strict else "ge", call(f, point), call(f, end)) for end in ends])
    return [*map(goal.show, (b.between(point, low, high, strict), at_ends, inside)), goal.assume(above)]
