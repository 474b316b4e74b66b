"""Terms to sympy and back. Importing this module imports sympy.

sympy simplifies as it builds and forgets domains, so what comes back from it is only a suggestion.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from proofbook.language import build as b
from proofbook.language.signature import FUNCTIONS
from proofbook.language.sorts import BOOL, INT, REAL, Sort, SortError, is_number
from proofbook.language.terms import Term, call, fresh, lam, make, num, open_lam, replace, var, variables

_HEADS = {
    **{name: getattr(sympy, name) for name in FUNCTIONS if name != "sqrt" and "lambertw" not in name},
    **{name: getattr(sympy, name) for name in ("floor", "ceiling", "sign", "binomial")},
    **{op: getattr(sympy, op.capitalize()) for op in ("add", "mul", "pow", "abs", "min", "max")},
    **{op: getattr(sympy, op.capitalize()) for op in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{op: getattr(sympy, op.capitalize()) for op in ("and", "or", "not", "implies")},
    "iff": sympy.Equivalent,
}
_OPERATORS = {head: op for op, head in _HEADS.items()}
_CONSTANTS = {
    b.PI: sympy.pi,
    b.EULER: sympy.E,
    b.OO: sympy.oo,
    b.MINUS_OO: -sympy.oo,
    b.TRUE: sympy.true,
    b.FALSE: sympy.false,
}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **_HEADS,
    "sub": lambda x, y: x - y,
    "div": lambda x, y: x / y,
    "neg": lambda x: -x,
    "sqrt": sympy.sqrt,
    "lambertw": sympy.LambertW,
    "lambertw_lower": lambda x: sympy.LambertW(x, -1),
    "ite": lambda test, then, otherwise: sympy.Piecewise((then, test), (otherwise, True)),
    "indicator": lambda test: sympy.Piecewise((1, test), (0, True)),
}
_RANGED = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}


class Opaque(sympy.Symbol):  # type: ignore[misc]
    """Stands for a term that sympy lacks, such as an expectation. `from_sympy` gives the term back."""

    term: Term

    def __new__(cls, term: Term) -> Opaque:
        assumptions = {} if term.sort == BOOL else {"integer": True} if term.sort == INT else {"real": True}
        atom: Opaque = sympy.Symbol.__xnew__(cls, f"[{term}]", **assumptions)
        atom.term = term
        return atom

    def __getnewargs_ex__(self) -> tuple[tuple[Term], dict[str, Any]]:
        return (self.term,), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), self.term.key)


class OpaqueFunction(sympy.Function):  # type: ignore[misc]
    """An opaque term at the values of the numbers that it depends on, so that sympy sees the dependence."""

    is_real = True

    def _eval_derivative(self, symbol: Any) -> None:
        return None


def to_sympy(term: Term, moving: tuple[Term, ...] = ()) -> Any:
    """A closed number or statement as sympy would evaluate it.

    What sympy lacks becomes an opaque symbol, or an opaque function of those variables that are bound
    around it or listed in `moving`. List there any that you will differentiate by or substitute for.
    """
    op, args = term.op, term.args
    if op == "num":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if term in _CONSTANTS:
        return _CONSTANTS[term]
    if op == "var" and is_number(term.sort):
        return sympy.Symbol(term.name, **{"integer" if term.sort == INT else "real": True})
    if op == "named":
        return to_sympy(call(*args), moving)
    if op in _BUILDERS and all(is_number(arg.sort) or arg.sort == BOOL for arg in args):
        return _BUILDERS[op](*[to_sympy(arg, moving) for arg in args])
    if op in (*_RANGED, "limit", "derivative") and is_number(term.sort):
        return _binder_to_sympy(term, moving)
    changing = [x for x in variables(term) if x in moving]
    if not changing or term.sort == BOOL:
        return Opaque(term)
    for x in reversed(changing):
        term = lam(x, term)
    return OpaqueFunction(Opaque(term), *map(to_sympy, changing))


def _binder_to_sympy(term: Term, moving: tuple[Term, ...]) -> Any:
    function, *limits = term.args
    x, body = open_lam(function, term)
    inner, symbol = to_sympy(body, (*moving, x)), to_sympy(x)
    ends = [to_sympy(limit, moving) for limit in limits]
    if term.op == "limit":
        return sympy.Limit(inner, symbol, ends[0], "+-")
    if term.op == "derivative":
        return sympy.Subs(sympy.Derivative(inner, symbol), symbol, ends[0])
    return _RANGED[term.op](inner, (symbol, *ends))


def from_sympy(expression: Any) -> Term:
    """The term for a sympy expression, an integer or a fraction. Anything else is a SortError."""
    if isinstance(expression, Term):
        return expression
    if isinstance(expression, bool):
        return b.TRUE if expression else b.FALSE
    if isinstance(expression, int | Fraction):
        return num(expression)
    if isinstance(expression, float | sympy.Float):
        raise SortError(f"{expression} is a float, which is not exact: write a fraction, as Rational(1, 2)")
    if not isinstance(expression, sympy.Basic):
        raise SortError(f"{expression!r} is not a sympy expression")
    if isinstance(term := getattr(expression, "term", None), Term):
        return term
    if expression.is_Rational:
        return num(int(expression.p), int(expression.q))
    if expression.is_Symbol:
        return _variable(expression)
    for constant, value in _CONSTANTS.items():
        if expression is value:
            return constant
    for head, convert in _CONVERTERS.items():
        if isinstance(expression, head):
            return convert(expression)
    if expression.func not in _OPERATORS:
        raise SortError(f"proofbook has no counterpart of sympy's {expression.func.__name__}")
    return make(_OPERATORS[expression.func], *map(from_sympy, expression.args))


def givens_of(*expressions: Any) -> tuple[Term, ...]:
    """What the assumptions of the free symbols say, such as x > 0 for a positive x. Integers are a sort."""
    symbols = {x for e in expressions if isinstance(e, sympy.Basic) for x in e.free_symbols}
    plain = [x for x in symbols if x.is_Symbol and not hasattr(x, "term")]
    return tuple(given for x in sorted(plain, key=sympy.default_sort_key) for given in _assumed(x))


def _assumed(symbol: Any) -> list[Term]:
    x = _variable(symbol)
    if symbol.is_prime or symbol.is_composite or symbol.is_irrational or symbol.is_real is False:
        raise SortError(f"proofbook cannot state the assumptions of the symbol {symbol}")
    signs = {"positive": x > 0, "negative": x < 0, "zero": b.Eq(x, 0), "nonnegative": x >= 0}
    signs |= {"nonpositive": x <= 0, "nonzero": b.Ne(x, 0)}
    givens = [given for name, given in signs.items() if getattr(symbol, f"is_{name}")][:1]
    if symbol.is_even or symbol.is_odd:
        givens.append(b.Eq(x - 2 * b.floor(x / 2), int(bool(symbol.is_odd))))
    return givens + ([b.Ne(b.floor(x), x)] if symbol.is_integer is False else [])


def _variable(symbol: Any) -> Term:
    if not symbol.is_commutative:
        raise SortError(f"the symbol {symbol} does not commute, so it is not a number")
    name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
    return var(name, INT if symbol.is_integer else REAL)


def _sum(expression: Any) -> Term:
    first, *rest = expression.args
    result = from_sympy(first)
    for part in rest:
        negative = part.is_Mul and part.args[0].is_Rational and part.args[0] < 0
        if negative or (part.is_Rational and part < 0):
            result -= _product_of((-part.args[0], *part.args[1:])) if negative else from_sympy(-part)
        else:
            result += from_sympy(part)
    return result


def _product_of(factors: tuple[Any, ...]) -> Term:
    top, bottom = [], []
    for factor in factors:
        if factor.is_Rational:
            top += [num(int(factor.p))] * (factor.p != 1)
            bottom += [num(int(factor.q))] * (factor.q != 1)
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            bottom.append(_power(factor.base, -factor.exp))
        else:
            top.append(from_sympy(factor))
    if len(top) > 1 and top[0] == num(-1):
        top[:2] = [-top[1]]
    return b.product_of(top) / b.product_of(bottom) if bottom else b.product_of(top)


def _power(base: Any, exponent: Any) -> Term:
    if exponent.is_Rational and exponent < 0:
        return 1 / _power(base, -exponent)
    if exponent is sympy.S.Half:
        return b.sqrt(from_sympy(base))
    return from_sympy(base) if exponent is sympy.S.One else from_sympy(base) ** from_sympy(exponent)


def _function(body: Term, symbol: Any, sort: Sort) -> Term:
    """Bind `symbol` as a variable of the sort that the binder needs, whatever sympy assumed of it."""
    old = from_sympy(symbol)
    new = old if old.sort == sort else fresh(old.name, sort, body)
    return Term("lam", lam(new, replace(body, {old: new})).args, sort, old.name)


def _ranged(op: str, expression: Any) -> Term:
    result = from_sympy(expression.function)
    for symbol, *ends in expression.limits:
        if len(ends) != 2:
            raise SortError(f"{expression} needs both its limits")
        result = make(
            op, _function(result, symbol, REAL if op == "integral" else INT), *map(from_sympy, ends)
        )
    return result


def _derivative(expression: Any) -> Term:
    result = from_sympy(expression.expr)
    for symbol in expression.variables:
        result = make("derivative", _function(result, symbol, REAL), from_sympy(symbol))
    return result


def _substitution(expression: Any) -> Term:
    values = zip(expression.variables, expression.point, strict=True)
    return replace(from_sympy(expression.expr), {from_sympy(x): from_sympy(value) for x, value in values})


def _limit(expression: Any) -> Term:
    body, symbol, point, direction = expression.args
    if str(direction) != "+-" and not point.is_infinite:
        raise SortError(f"{expression} is one-sided: write dir='+-' for a two-sided limit")
    return make("limit", _function(from_sympy(body), symbol, REAL), from_sympy(point))


def _piecewise(expression: Any) -> Term:
    *cases, (last, always) = expression.args
    if always is not sympy.true:
        raise SortError(f"{expression} needs a last case whose condition is True")
    result = from_sympy(last)
    for value, test in reversed(cases):
        result = b.ite(from_sympy(test), from_sympy(value), result)
    return result


def _lambert(expression: Any) -> Term:
    x, branch = (*expression.args, 0)[:2]
    if branch not in (0, -1):
        raise SortError(f"{expression} is not on a real branch")
    return make("lambertw_lower" if branch == -1 else "lambertw", from_sympy(x))


_CONVERTERS: dict[type, Callable[[Any], Term]] = {
    sympy.Add: _sum,
    sympy.Mul: lambda e: _product_of(e.args),
    sympy.Pow: lambda e: _power(*e.args),
    sympy.Sum: lambda e: _ranged("sum", e),
    sympy.Product: lambda e: _ranged("product", e),
    sympy.Integral: lambda e: _ranged("integral", e),
    sympy.Derivative: _derivative,
    sympy.Subs: _substitution,
    sympy.Limit: _limit,
    sympy.Piecewise: _piecewise,
    sympy.LambertW: _lambert,
    OpaqueFunction: lambda e: call(*map(from_sympy, e.args)),
}
