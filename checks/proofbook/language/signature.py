"""Every operator, the sorts that it takes and gives, and what it means.

The logic is total: an operation outside its domain has the value 0 (the zero array; some fixed law).
No verdict depends on that choice, since `meaning.py` adds each domain condition to what must be proved.
`f` and `p` below are `lam` terms, of a value and of a statement.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Protocol

from proofbook.language import sorts as s
from proofbook.language.sorts import BOOL, INFINITE, INT, REAL, Sort, SortError


class Argument(Protocol):
    """What a typing rule may ask of a term."""

    op: str
    args: Any
    data: Any
    hint: str
    sort: Sort
    loose: frozenset[tuple[int, Sort]]


Args = Sequence[Argument]
# A typing rule gives None, or raises ValueError, when the arguments do not suit the operator.
Typing = Callable[[Args, Any], Sort | None]
TYPINGS: dict[str, Typing] = {}

WITH_DATA = frozenset(("num", "var", "bound", "lam", "named", "dim", "zero", "identity"))
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
MIRRORED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}  # with the sides exchanged


def sort_of(op: str, args: Args, data: Any) -> Sort:
    """The sort of an operator at some arguments. Raises `SortError` if they do not suit it."""
    if op not in TYPINGS:
        raise SortError(f"unknown operator {op!r}")
    if data is not None and op not in WITH_DATA:
        raise SortError(f"{op} carries no data")
    try:
        sort = TYPINGS[op](args, data)
    except (ValueError, IndexError):
        sort = None
    if sort is None:
        raise SortError(f"{op} cannot take {', '.join(str(arg.sort) for arg in args) or repr(data)}")
    return sort


def _typing(*ops: str) -> Callable[[Typing], Typing]:
    def register(typing: Typing) -> Typing:
        TYPINGS.update(dict.fromkeys(ops, typing))
        return typing

    return register


def declare(ops: tuple[str, ...], takes: tuple[Sort, ...], gives: Sort) -> None:
    """List operators that take arguments of fixed sorts."""

    def typing(args: Args, _: Any) -> Sort | None:
        for arg, sort in zip(args, takes, strict=True):
            if arg.sort != sort and not s.fits(arg.sort, sort):
                return None
        return gives

    TYPINGS.update(dict.fromkeys(ops, typing))


def _join(args: Args) -> Sort | None:
    """The least sort that holds all of `args`."""
    least = args[0].sort
    for arg in args:
        if arg.sort != least and (least := s.widen(least)) != s.widen(arg.sort):
            return None
    return least


def _is_linear(sort: Sort | None) -> bool:
    return sort is not None and (s.is_number(sort) or s.is_array(sort))


def _body(f: Argument, parameter: Sort) -> Sort:
    if f.op != "lam":
        raise ValueError
    if f.data != parameter:
        wanted = "an integer" if parameter == INT else parameter
        raise SortError(f"the bound variable {f.hint} must be {wanted}, but it is {f.data}")
    return f.sort.args[1]


def _inside(term: Argument, kind: str) -> Sort:
    if term.sort.kind != kind:
        raise ValueError
    return term.sort.args[0]


def _are_limits(*limits: Argument) -> bool:
    return all(s.is_number(limit.sort) or limit.sort == INFINITE for limit in limits)


# Leaves and binding.

declare(("pi", "e"), (), REAL)
declare(("oo", "minus_oo"), (), INFINITE)
declare(("true", "false"), (), BOOL)


@_typing("num")
def _number(args: Args, value: Any) -> Sort | None:
    if args or type(value) is not Fraction:
        return None
    return INT if value.denominator == 1 else REAL


@_typing("var", "bound")
def _variable(args: Args, data: Any) -> Sort | None:
    """The data is a name or a de Bruijn index, and a sort."""
    _, sort = data
    return sort if not args and isinstance(sort, Sort) and s.is_variable_sort(sort) else None


@_typing("lam")
def _lambda(args: Args, parameter: Any) -> Sort | None:
    (body,) = args
    if not isinstance(parameter, Sort) or not s.is_variable_sort(parameter) or body.sort == INFINITE:
        return None
    consistent = all(sort == parameter for index, sort in body.loose if index == 0)
    return s.function(parameter, body.sort) if consistent else None


@_typing("apply", "named")
def _application(args: Args, template: Any) -> Sort | None:
    """apply(g, x...) is a function variable's value. named(definition, x...) abbreviates the definition
    at x..., and its data is the LaTeX to show, with #1, #2... for the arguments."""
    head, *actual = args
    if not isinstance(template, str) and (template is not None or head.op not in ("var", "bound")):
        return None
    sort = head.sort
    for arg in actual:
        if not s.is_function(sort) or not s.fits(arg.sort, sort.args[0]):
            return None
        sort = sort.args[1]
    return None if s.is_function(sort) else sort


# Numbers. x/0 is 0, and 0^0 is 1. `functions.py` declares the functions of one number.

declare(("floor", "ceiling", "sign"), (REAL,), INT)
declare(("div", "pow", "binomial"), (REAL, REAL), REAL)
declare(("indicator",), (BOOL,), INT)
TYPINGS["add"] = lambda args, _: _join(args) if len(args) >= 2 and _is_linear(args[0].sort) else None
TYPINGS["sub"] = lambda args, _: _join(args) if len(args) == 2 and _is_linear(args[0].sort) else None
TYPINGS["neg"] = lambda args, _: _join(args) if len(args) == 1 and _is_linear(args[0].sort) else None
TYPINGS["abs"] = lambda args, _: _join(args) if len(args) == 1 and s.is_number(args[0].sort) else None


@_typing("mul", "min", "max")
def _several_numbers(args: Args, _: Any) -> Sort | None:
    return _join(args) if len(args) >= 2 and s.is_number(args[0].sort) else None


@_typing("ite")
def _choice(args: Args, _: Any) -> Sort | None:
    condition, then, _otherwise = args
    return _join(args[1:]) if condition.sort == BOOL and s.is_value(then.sort) else None


# Statements.

declare(("lt", "le", "gt", "ge"), (REAL, REAL), BOOL)
declare(("not",), (BOOL,), BOOL)
declare(("implies", "iff"), (BOOL, BOOL), BOOL)


@_typing("eq", "ne")
def _equality(args: Args, _: Any) -> Sort | None:
    return BOOL if len(args) == 2 and s.is_value(args[0].sort) and _join(args) else None


@_typing("and", "or")
def _connective(args: Args, _: Any) -> Sort | None:
    return BOOL if len(args) >= 2 and _join(args) == BOOL else None


@_typing("forall", "exists")
def _quantifier(args: Args, _: Any) -> Sort | None:
    (p,) = args
    return BOOL if _body(p, p.data) == BOOL else None


@_typing("defined")
def _definedness(args: Args, _: Any) -> Sort | None:
    """defined(t) abbreviates the domain conditions of t."""
    return BOOL if len(args) == 1 else None


# Analysis. Each limiting operation has a predicate, with the same arguments, that says that it exists.


@_typing("sum", "product")
def _series(args: Args, _: Any) -> Sort | None:
    """sum(f, a, b) runs over the integers from a to b, and is 0 if there are none."""
    f, low, high = args
    body = _body(f, INT)
    allowed = s.is_number(body) or (s.is_array(body) and INFINITE not in (low.sort, high.sort))
    return (REAL if body == INT else body) if allowed and _are_limits(low, high) else None


def _only_numbers(typing: Typing) -> Typing:
    return lambda args, data: REAL if typing(args, data) == REAL else None


def _predicate(typing: Typing) -> Typing:
    return lambda args, data: BOOL if typing(args, data) else None


def _over_reals(body: Sort, limits: int) -> Typing:
    def typing(args: Args, _: Any) -> Sort | None:
        suits = len(args) == 1 + limits and s.fits(_body(args[0], REAL), body) and _are_limits(*args[1:])
        return body if suits else None

    return typing


TYPINGS["product"] = _only_numbers(_series)
TYPINGS["sum_converges"] = TYPINGS["product_converges"] = _predicate(TYPINGS["product"])
# integral(f, a, b) is the improper Riemann integral, with finitely many singular points.
TYPINGS["integral"] = _over_reals(REAL, 2)
TYPINGS["integral_converges"] = _predicate(TYPINGS["integral"])
# limit(f, a) is two-sided and finite. derivative(f, a) is f'(a).
TYPINGS["limit"] = _over_reals(REAL, 1)
TYPINGS["derivative"] = lambda args, _: TYPINGS["limit"](args, _) if args[1].sort != INFINITE else None
TYPINGS["limit_exists"] = _predicate(TYPINGS["limit"])
TYPINGS["differentiable"] = _predicate(TYPINGS["derivative"])
# nearly_all(p, a, b): p holds at all but finitely many points between a and b, in either order.
TYPINGS["nearly_all"] = _over_reals(BOOL, 2)
# near(p, a): p holds on a punctured neighbourhood of a.
TYPINGS["near"] = _over_reals(BOOL, 1)


@_typing("sup", "inf")
def _supremum(args: Args, _: Any) -> Sort | None:
    """sup(p, f) is the least upper bound of f where p holds. inf abbreviates -sup(p, -f)."""
    p, f = args
    return REAL if _body(p, p.data) == BOOL and s.is_number(_body(f, p.data)) else None


# has_sup(p, f): p holds somewhere, and f is bounded above where it does.
TYPINGS["has_sup"] = _predicate(_supremum)

# Vectors and matrices.

TYPINGS["dim"] = lambda args, size: INT if not args and s.is_valid_dimension(size) else None
# zero is the zero array. In any other space it is some fixed value.
TYPINGS["zero"] = lambda args, sort: sort if not args and s.is_value(sort) else None
TYPINGS["identity"] = lambda args, n: s.symmetric(n) if not args and s.is_valid_dimension(n) else None


@_typing("vector")
def _vector(args: Args, _: Any) -> Sort | None:
    return s.vector(s.dimension(len(args))) if args and all(s.is_number(a.sort) for a in args) else None


@_typing("matrix")
def _matrix(rows: Args, _: Any) -> Sort | None:
    if any(row.op != "vector" for row in rows) or _join(rows) is None:
        return None
    size, width = s.dimension(len(rows)), rows[0].sort.args[0]
    mirrored = size == width and all(
        row.args[j] == rows[j].args[i] for i, row in enumerate(rows) for j in range(i)
    )
    return s.symmetric(size) if mirrored else s.matrix(size, width)


@_typing("component")
def _component(args: Args, _: Any) -> Sort | None:
    """Components count from 1."""
    v, index = args
    return REAL if v.sort.kind == "vector" and index.sort == INT else None


@_typing("scale")
def _scale(args: Args, _: Any) -> Sort | None:
    factor, array = args
    return array.sort if s.is_number(factor.sort) and s.is_array(array.sort) else None


@_typing("dot")
def _dot(args: Args, _: Any) -> Sort | None:
    u, v = args
    return REAL if _inside(u, "vector") == _inside(v, "vector") else None


@_typing("outer")
def _outer(args: Args, _: Any) -> Sort | None:
    u, v = args
    rows, columns = _inside(u, "vector"), _inside(v, "vector")
    return s.symmetric(rows) if u == v else s.matrix(rows, columns)


@_typing("matmul")
def _matmul(args: Args, _: Any) -> Sort | None:
    left, right = (arg.sort for arg in args)
    if not (s.is_matrix(left) and s.is_array(right) and left.args[1] == right.args[0]):
        return None
    return s.matrix(left.args[0], right.args[1]) if s.is_matrix(right) else s.vector(left.args[0])


@_typing("transpose")
def _transpose(args: Args, _: Any) -> Sort | None:
    (m,) = args
    return Sort(m.sort.kind, m.sort.args[::-1]) if s.is_matrix(m.sort) else None


@_typing("inverse")
def _square(args: Args, _: Any) -> Sort | None:
    (m,) = args
    return m.sort if s.is_matrix(m.sort) and m.sort.args[0] == m.sort.args[1] else None


TYPINGS["trace"] = lambda args, _: REAL if _square(args, _) else None
TYPINGS["det"] = TYPINGS["trace"]
TYPINGS["invertible"] = _predicate(_square)

# Pairs and sequences.


@_typing("pair")
def _pair(args: Args, _: Any) -> Sort | None:
    first, second = (s.widen(arg.sort) for arg in args)
    return s.pair(first, second) if s.is_value(first) and s.is_value(second) else None


TYPINGS["first"] = lambda args, _: _inside(args[0], "pair") if len(args) == 1 else None
TYPINGS["second"] = lambda args, _: args[0].sort.args[1] if TYPINGS["first"](args, _) else None
TYPINGS["at"] = lambda args, _: _inside(args[0], "sequence") if [a.sort for a in args[1:]] == [INT] else None


@_typing("sequence")
def _sequence(args: Args, _: Any) -> Sort | None:
    (f,) = args
    values = s.widen(_body(f, INT))
    return s.sequence(values) if s.is_value(values) else None


# Probability. Expectation is against the completed measure.


@_typing("expect")
def _expectation(args: Args, _: Any) -> Sort | None:
    """expect(D, f) is the mean of f under the law D. A probability is the mean of an indicator."""
    law, f = args
    body = _body(f, _inside(law, "law"))
    return (REAL if body == INT else body) if _is_linear(body) else None


TYPINGS["integrable"] = _predicate(_expectation)
# variance(D, f) abbreviates the mean of (f - mean f)^2.
TYPINGS["variance"] = _only_numbers(_expectation)


@_typing("almost")
def _almost_surely(args: Args, _: Any) -> Sort | None:
    """almost(D, p): p holds outside a set of probability 0."""
    law, p = args
    return BOOL if _body(p, _inside(law, "law")) == BOOL else None


@_typing("finite")
def _finite_law(args: Args, _: Any) -> Sort | None:
    """finite(p1, x1, p2, x2...) gives the value xi the probability pi."""
    values = _join(args[1::2])
    if len(args) % 2 or values is None or not s.is_value(values):
        return None
    return s.law(s.widen(values)) if all(s.is_number(weight.sort) for weight in args[::2]) else None


# normal(mean, variance) has a positive variance. uniform(a, b) has a < b.
declare(("normal", "uniform"), (REAL, REAL), s.law(REAL))


@_typing("with_density")
def _law_with_density(args: Args, _: Any) -> Sort | None:
    """with_density(f, a, b) is the law on the interval from a to b whose density there is f."""
    return s.law(REAL) if TYPINGS["integral"](args, None) else None


@_typing("power")
def _sample(args: Args, _: Any) -> Sort | None:
    """power(D, n) fills places 1 to n of a sequence with independent draws, and the rest with zero."""
    law, size = args
    return s.law(s.sequence(_inside(law, "law"))) if size.sort == INT else None


@_typing("draws")
def _endless_sample(args: Args, _: Any) -> Sort | None:
    """draws(K) fills each place i of a sequence with an independent draw from K(i): an infinite product."""
    (laws,) = args
    law = _body(laws, INT)
    return s.law(s.sequence(law.args[0])) if law.kind == "law" else None


@_typing("conditional")
def _conditional_law(args: Args, _: Any) -> Sort | None:
    """conditional(D, g, y) is the law of a draw x from D, given that g(x) = y. It is some version that is
    jointly Borel in y and the law of (g(x), x), so it is determined only for almost all y."""
    law, g, y = args
    observed = _body(g, _inside(law, "law"))
    return law.sort if s.is_value(observed) and s.widen(y.sort) == s.widen(observed) else None


@_typing("bind")
def _compound_law(args: Args, _: Any) -> Sort | None:
    """bind(D, K) draws x from D, then a value from the law K(x): products, images and mixtures."""
    law, kernel = args
    result = _body(kernel, _inside(law, "law"))
    return result if result.kind == "law" else None


@_typing("has_density")
def _absolutely_continuous(args: Args, _: Any) -> Sort | None:
    """has_density(Q, P): Q is absolutely continuous with respect to P."""
    q, p = args
    return BOOL if _inside(q, "law") == _inside(p, "law") else None


@_typing("density")
def _density(args: Args, _: Any) -> Sort | None:
    """density(Q, P, x) is a non-negative version of dQ/dP at x, jointly Borel in all three."""
    q, _p, x = args
    return REAL if _absolutely_continuous(args[:2], None) and s.fits(x.sort, q.sort.args[0]) else None
