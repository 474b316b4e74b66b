"""Constants, functions of numbers, and the operators that bind a variable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from proofbook.language import build as b
from proofbook.language import extended_limits, vocabulary
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, lam, make, num
from proofbook.workbook.authoring.expressions import Expression, lifted, operation, term_of
from proofbook.workbook.authoring.notation.statements import true

pi, e, oo = map(Expression, (b.PI, b.EULER, b.OO))


def _function(name: str) -> Callable[..., Expression]:
    return operation(name, f"{name}(x), which has a value only where that is real.")


sqrt, exp, log, sin, cos, tan = map(_function, ("sqrt", "exp", "log", "sin", "cos", "tan"))
asin, acos, atan, sinh, cosh, tanh = map(_function, ("asin", "acos", "atan", "sinh", "cosh", "tanh"))
erf, erfc, gamma, digamma, zeta = map(_function, ("erf", "erfc", "gamma", "digamma", "zeta"))
factorial = operation("factorial", "x!, which is gamma(x + 1).")
binomial = operation("binomial", "binomial(n, k), which is 0 for integers k > n >= 0.")
sign = operation("sign", "-1, 0 or 1.")
floor = operation("floor", "The greatest integer that is at most x.")
ceiling = operation("ceiling", "The least integer that is at least x.")
indicator = operation("indicator", "1 where a statement holds, and 0 elsewhere.")
If = operation("ite", "If(test, a, b) is a where the test holds, and b elsewhere.")
Phi, sigmoid, kl = lifted(vocabulary.Phi), lifted(vocabulary.sigmoid), lifted(vocabulary.kl)
beta, cbrt = lifted(vocabulary.beta), lifted(vocabulary.cbrt)


def Rational(numerator: int, denominator: int = 1) -> Expression:
    """An exact fraction."""
    return Expression(num(numerator, denominator))


def LambertW(x: Any, branch: int = 0) -> Expression:
    """The w with w exp(w) = x, on the branch 0 or -1."""
    if branch not in (0, -1):
        raise SortError("the real branches of LambertW are 0 and -1")
    return Expression((b.lambertw_lower if branch else b.lambertw)(term_of(x)))


def _extremum(which: str, values: Sequence[Any]) -> Expression:
    if len(values) == 2 and isinstance(values[1], tuple | list):
        return lifted(vocabulary.maximum if which == "max" else vocabulary.minimum)(values[0], *values[1])
    return lifted(partial(make, which))(*values)


def Max(*values: Any) -> Expression:
    """The greatest of several numbers, or over a range of integers: `Max(x[i], (i, 1, n))`."""
    return _extremum("max", values)


def Min(*values: Any) -> Expression:
    """The least of several numbers, or over a range of integers: `Min(x[i], (i, 1, n))`."""
    return _extremum("min", values)


def Sum(body: Any, limits: Sequence[Any]) -> Expression:
    """As in sympy, `Sum(f, (k, a, b))`, but it is 0 if b < a."""
    return lifted(b.Sum)(body, *limits)


def Product(body: Any, limits: Sequence[Any]) -> Expression:
    """As in sympy, `Product(f, (k, a, b))`, but it is 1 if b < a."""
    return lifted(b.Product)(body, *limits)


def Integral(body: Any, limits: Sequence[Any]) -> Expression:
    """The improper Riemann integral `Integral(f, (x, a, b))`."""
    return lifted(b.Integral)(body, *limits)


Derivative = lifted(b.Derivative, "Derivative(f, x) is the derivative of f by x, at x.")


def Limit(body: Any, x: Any, point: Any, dir: str = "+-") -> Expression:
    """The limit as x tends to `point`: from both sides, or with `dir` "+" or "-" from one.

    It has a value only if it is finite, but `Eq(Limit(...), oo)` says that it is infinite.
    """

    def limit(function: Term, end: Term) -> Term:
        return extended_limits.limit(extended_limits.LimitPoint(function, end, "" if dir == "+-" else dir))

    return lifted(lambda value, variable, end: limit(lam(variable, value), end))(body, x, point)


def Sup(body: Any, x: Any, where: Any = true) -> Expression:
    """The least upper bound of `body` over the x at which `where` holds."""
    return lifted(b.Sup)(body, x, where)


def Inf(body: Any, x: Any, where: Any = true) -> Expression:
    """The greatest lower bound of `body` over the x at which `where` holds."""
    return Expression(make("inf", *Sup(body, x, where).term.args))
