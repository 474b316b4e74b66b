"""The field's words for norms, matrices and functions, as builders on terms.

Nearly all are abbreviations, so the kernel sees only their definitions. Every door builds them here.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Final

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, REAL, Sort, SortError
from proofbook.language.spelling import EXTREMA
from proofbook.language.subterms import subterms
from proofbook.language.terms import (
    Operand,
    Term,
    as_term,
    call,
    fresh,
    lam,
    make,
    num,
    open_lam,
    var,
    variables,
)

FROBENIUS: Final = "F"
# No user's name starts with this, so the gradient of f cannot be mistaken for another function.
NABLA: Final = "∇"
_EXTREMA = {which: template for template, which in EXTREMA.items()}


def for_all(variables: Sequence[Term], statement: Term) -> Term:
    """`statement`, for all values of several variables."""
    for x in reversed(variables):
        statement = b.ForAll(x, statement)
    return statement


def _abbreviated(template: str, definition: Callable[..., Term], **arguments: Operand) -> Term:
    values = [as_term(value) for value in arguments.values()]
    sorts = [REAL if value.sort == INT else value.sort for value in values]
    parameters = [var(name, sort) for name, sort in zip(arguments, sorts, strict=True)]
    function = reduce(lambda body, x: lam(x, body), reversed(parameters), definition(*parameters))
    return Term("named", (function, *values), template)


# Values with a stated domain.

UNDEFINED: Final = Term("named", (b.ONE / b.ZERO,), r"\text{undefined}")


def restricted(value: Term, condition: Term) -> Term:
    """A number where `condition` holds, and no value elsewhere."""
    return value if condition == b.TRUE else b.ite(condition, value, UNDEFINED)


# Functions of numbers.


def Phi(x: Operand) -> Term:
    """The distribution function of the standard normal distribution."""
    return _abbreviated(r"\Phi(#1)", lambda x: (1 + b.erf(x / b.sqrt(2))) / 2, x=x)


def sigmoid(x: Operand) -> Term:
    """The logistic function, 1/(1 + exp(-x))."""
    return _abbreviated(r"\operatorname{sigmoid}(#1)", lambda x: 1 / (1 + b.exp(-x)), x=x)


def kl(q: Operand, p: Operand) -> Term:
    """The divergence of a coin with bias q from one with bias p. 0 log 0 is 0; infinity is no value."""

    def definition(q: Term, p: Term) -> Term:
        return b.ite(q > 0, q * b.log(q / p), 0) + b.ite(q < 1, (1 - q) * b.log((1 - q) / (1 - p)), 0)

    return _abbreviated(r"\mathrm{kl}(#1, #2)", definition, q=q, p=p)


def beta(x: Operand, y: Operand) -> Term:
    """Euler's beta function, as a ratio of gamma functions."""
    return _abbreviated(
        r"\mathrm{B}(#1, #2)", lambda x, y: b.gamma(x) * b.gamma(y) / b.gamma(x + y), x=x, y=y
    )


def cbrt(x: Operand) -> Term:
    """The real cube root, which a negative number has too."""
    return _abbreviated(r"\sqrt[3]{#1}", lambda x: b.sign(x) * abs(x) ** num(1, 3), x=x)


# Maxima over a range.


def extremum(which: str, function: Term, low: Operand, high: Operand) -> Term:
    """The `max` or the `min` of a `lam` over the integers from `low` to `high`. An empty range has none."""
    if function.data != INT:
        raise SortError(f"the bound variable {function.hint} must be an integer, but it is {function.data}")
    limits = as_term(low), as_term(high)
    if not all(s.is_number(part.sort) for part in (function.args[0], *limits)):
        raise SortError(f"a {which} over a range takes a number, and two finite limits")
    f, first, last = var("f", s.function(INT, REAL)), var("a"), var("b")
    i = var(function.hint or "i", INT)
    body = make("sup" if which == "max" else "inf", lam(i, b.between(i, first, last)), lam(i, f(i)))
    return Term("named", (lam(f, lam(first, lam(last, body))), function, *limits), _EXTREMA[which])


def maximum(body: Operand, i: Term, low: Operand, high: Operand) -> Term:
    """The greatest value of `body` for the integers i from `low` to `high`."""
    return extremum("max", lam(i, body), low, high)


def minimum(body: Operand, i: Term, low: Operand, high: Operand) -> Term:
    """The least value of `body` for the integers i from `low` to `high`."""
    return extremum("min", lam(i, body), low, high)


def range_of(extremum: Term) -> tuple[Term, Term] | None:
    """The limits of a `sup` or an `inf`, if it is an unfolded `maximum` or `minimum`."""
    member = extremum.args[0]
    if member.data != INT:
        return None
    i = fresh("i", INT, member)
    parts = list(b.conjuncts(call(member, i)))
    if [part.op for part in parts] != ["le", "le"] or parts[0].args[1] != i or parts[1].args[0] != i:
        return None
    low, high = parts[0].args[0], parts[1].args[1]
    return None if i in low.free | high.free else (low, high)


# Vectors and matrices.


def _over_components(binder: Callable[..., Term], u: Term, each: Callable[[Term], Term]) -> Term:
    i = var("i", INT)
    return binder(each(abs(u[i])), i, 1, Term("dim", (), u.sort.args[0]))


def norm(u: Term, p: Operand | str | None = None) -> Term:
    """A vector's Euclidean norm, or its p-norm, where p may be `build.OO`.

    A matrix has no usual norm, so p must be `FROBENIUS`, or 2 for the spectral norm.
    """
    if s.is_matrix(u.sort):
        return _matrix_norm(u, p)
    if u.sort.kind != "vector":
        raise SortError(f"a norm is taken of a vector or a matrix, but {u} is {u.sort}")
    if isinstance(p, str):
        raise SortError(f"the Frobenius norm is taken of a matrix, but {u} is a vector")
    order = num(2) if p is None else as_term(p)
    if order == num(2):
        return _abbreviated(r"\|#1\|", lambda u: b.sqrt(u @ u), u=u)
    if order == b.ONE:
        return _abbreviated(r"\|#1\|_1", lambda u: _over_components(b.Sum, u, lambda size: size), u=u)
    if order == b.OO:
        return _abbreviated(r"\|#1\|_\infty", lambda u: _over_components(maximum, u, lambda size: size), u=u)
    if not s.is_number(order.sort) or (order.op == "num" and order.data <= 0):
        raise SortError(f"the order of a norm is a positive number or oo, but it is {order}")

    def definition(u: Term, p: Term) -> Term:
        return _over_components(b.Sum, u, lambda size: size**p) ** (1 / p)

    return _abbreviated(r"\|#1\|_{#2}", definition, u=u, p=order)


def power(base: Term, exponent: Term) -> Term:
    """A power of a number. A squared length is an inner product, with no root to take and undo."""
    array = base.args[-1] if base.op == "named" and exponent == num(2) else b.ZERO
    if array.sort.kind == "vector" and base == norm(array):
        return _abbreviated(r"\|#1\|^{2}", lambda u: u @ u, u=array)
    if s.is_matrix(array.sort) and base == norm(array, FROBENIUS):
        return _abbreviated(r"\|#1\|_F^{2}", lambda m: b.trace(b.transpose(m) @ m), M=array)
    return make("pow", base, exponent)


def _matrix_norm(matrix: Term, p: Operand | str | None) -> Term:
    if p == FROBENIUS:
        return _abbreviated(r"\|#1\|_F", lambda m: b.sqrt(b.trace(b.transpose(m) @ m)), M=matrix)
    if p is None or isinstance(p, str) or as_term(p) != num(2):
        raise SortError(f"say which norm of the matrix {matrix} is meant: F for Frobenius, or 2 for spectral")
    u = var("u", s.vector(matrix.sort.args[1]))
    return _abbreviated(r"\|#1\|_2", lambda m: b.Sup(norm(m @ u), u, u @ u <= 1), M=matrix)


def det(matrix: Term) -> Term:
    """The determinant of a square matrix."""
    return make("det", matrix)


def _test_vector(matrix: Term) -> Term:
    if not s.is_matrix(matrix.sort):
        raise SortError(f"only a matrix can be definite, but {matrix} is {matrix.sort}")
    return var("u", s.vector(matrix.sort.args[0]))


def positive_definite(matrix: Term) -> Term:
    """The quadratic form is positive away from 0. Symmetry is a matter of the matrix's sort."""
    u = _test_vector(matrix)
    return _abbreviated(r"#1 \succ 0", lambda m: b.ForAll(u, b.Implies(u @ u > 0, u @ m @ u > 0)), M=matrix)


def positive_semidefinite(matrix: Term) -> Term:
    """The quadratic form is never negative."""
    u = _test_vector(matrix)
    return _abbreviated(r"#1 \succeq 0", lambda m: b.ForAll(u, u @ m @ u >= 0), M=matrix)


# Properties of functions. Each takes a function variable or a `lam`, of one number or one vector.


def _domain_of(f: Term) -> Sort:
    if not s.is_function(f.sort) or not s.is_number(f.sort.args[1]):
        raise SortError(f"{f} is not a real function of one argument")
    domain = f.sort.args[0]
    if domain != REAL and not s.is_array(domain):
        raise SortError(f"{f} must be a function of a real number, a vector or a matrix, not of {domain}")
    return domain


def _property(words: str, f: Term, definition: Callable[[Term, Term, Term], Term]) -> Term:
    x, y = b.symbols("x y", _domain_of(f))
    any_function = var("f", s.function(x.sort, REAL, borel=True))
    statement = for_all([x, y], definition(any_function, x, y))
    return Term("named", (lam(any_function, statement), f), rf"#1 \text{{ is {words}}}")


def _against_chords(op: str) -> Callable[[Term, Term, Term], Term]:
    def definition(f: Term, x: Term, y: Term) -> Term:
        t = var("t")
        compared = make(op, f(t * x + (1 - t) * y), t * f(x) + (1 - t) * f(y))
        return b.ForAll(t, b.Implies(b.between(t, 0, 1), compared))

    return definition


def convex(f: Term) -> Term:
    """f(t x + (1 - t) y) <= t f(x) + (1 - t) f(y), for all x and y and all t from 0 to 1."""
    return _property("convex", f, _against_chords("le"))


def concave(f: Term) -> Term:
    """f(t x + (1 - t) y) >= t f(x) + (1 - t) f(y), for all x and y and all t from 0 to 1."""
    return _property("concave", f, _against_chords("ge"))


def _monotone(words: str, op: str, f: Term) -> Term:
    if _domain_of(f) != REAL:
        raise SortError(f"only a function of a number can be {words}, but {f} takes a {f.sort.args[0].kind}")
    return _property(words, f, lambda f, x, y: b.Implies(x <= y, make(op, f(x), f(y))))


def increasing(f: Term) -> Term:
    """f(x) <= f(y) whenever x <= y. It need not be strict."""
    return _monotone("increasing", "le", f)


def decreasing(f: Term) -> Term:
    """f(x) >= f(y) whenever x <= y. It need not be strict."""
    return _monotone("decreasing", "ge", f)


# Gradients. That of f is a second function variable, which `differentiable(f)` ties to f.


def parameter_sorts(f: Term) -> list[Sort]:
    """The sorts of a function's arguments, in order."""
    sorts, rest = [], f.sort
    while s.is_function(rest):
        sorts.append(rest.args[0])
        rest = rest.args[1]
    return sorts


def gradient_variable(f: Term) -> Term:
    """The variable that stands for the gradient of the function variable f, in its last argument."""
    sorts = parameter_sorts(f)
    if f.op != "var" or not sorts or f.sort != s.function(*sorts, REAL, borel=True):
        raise SortError(f"a gradient is taken of the name of a real function, and {f} is not one")
    if sorts[-1] != REAL and sorts[-1].kind != "vector":
        raise SortError(f"{f} has no gradient: it must be a function of a real number or of a vector")
    return var(NABLA + f.name, s.function(*sorts, sorts[-1], borel=True))


def gradient(f: Term, *arguments: Operand) -> Term:
    """The gradient of f, or its derivative if it takes a number. `differentiable(f)` must be a given."""
    return gradient_variable(f)(*arguments)


def inner(u: Term, v: Term) -> Term:
    """The inner product of two vectors, of two matrices, or of two numbers."""
    if s.is_number(u.sort) and s.is_number(v.sort):
        return make("mul", u, v)
    return b.trace(b.transpose(u) @ v) if s.is_matrix(u.sort) and s.is_matrix(v.sort) else make("dot", u, v)


def differentiable(f: Term) -> Term:
    """At every x and along every v, the derivative of f is the inner product of its gradient with v."""
    slope = gradient_variable(f)
    any_function, any_slope = var("f", f.sort), var("g", slope.sort)
    *leading, last = parameter_sorts(f)
    others = [var(f"k{place}", sort) for place, sort in enumerate(leading, 1)]
    x, v, t = var("x", last), var("v", last), var("t")
    along = make("derivative", lam(t, any_function(*others, x + t * v)), 0)
    statement = for_all([*others, x, v], b.Eq(along, inner(any_slope(*others, x), v)))
    definition = lam(any_function, lam(any_slope, statement))
    return Term("named", (definition, f, slope), r"#1 \text{ has the gradient } #2")


def _length(u: Term) -> Term:
    return abs(u) if s.is_number(u.sort) else norm(u)


def smooth(f: Term, constant: Operand) -> Term:
    """The gradient of f is Lipschitz: ||∇f(x) - ∇f(y)|| <= constant ||x - y||, for all x and y."""
    slope, c = gradient_variable(f), var("c")
    x, y = b.symbols("x y", _domain_of(f))
    g = var("g", slope.sort)
    definition = lam(g, lam(c, for_all([x, y], _length(g(x) - g(y)) <= c * _length(x - y))))
    return Term("named", (definition, slope, as_term(constant)), r"#1 \text{ is Lipschitz with constant } #2")


def strongly_convex(f: Term, constant: Operand) -> Term:
    """f(x) - constant ||x||^2 / 2 is convex."""
    x, c = var("x", _domain_of(f)), var("c")
    any_function = var("f", s.function(x.sort, REAL, borel=True))
    definition = lam(any_function, lam(c, convex(lam(x, any_function(x) - c / 2 * inner(x, x)))))
    return Term(
        "named", (definition, f, as_term(constant)), r"#1 \text{ is strongly convex with constant } #2"
    )


@remembered(1 << 10)
def is_definition_of_a_shape(statement: Term) -> bool:
    """Whether an unfolded statement is `convex`, `concave` or `differentiable`, perhaps of a whole family."""
    bound: list[Term] = []
    while statement.op == "forall":
        x, statement = open_lam(statement.args[0], *bound)
        if x.sort != INT:
            bound.append(x)
    if len(bound) == 3 and bound[2].sort == REAL and bound[0].sort == bound[1].sort:
        x, y, t = bound
        return (x.sort == REAL or s.is_array(x.sort)) and t * x + (1 - t) * y in subterms(statement)
    slopes = [part for part in subterms(statement) if part.op == "derivative" and part.args[1] == b.ZERO]
    return len(bound) == 2 and any(slope.free >= set(bound) for slope in slopes)


def differentiability(*terms: Term) -> list[Term]:
    """`differentiable(f)` for each f whose gradient these terms mention."""
    slopes = [x for x in variables(*terms) if x.name.startswith(NABLA)]
    functions = [var(x.name[1:], s.function(*parameter_sorts(x), REAL, borel=True)) for x in slopes]
    return [differentiable(f) for f in functions]
