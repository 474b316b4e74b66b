"""sympy expressions as terms."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from proofbook.language import build as b
from proofbook.language import extended_limits, products, randomness, vocabulary
from proofbook.language import sorts as s
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import INT, REAL, Sort, SortError
from proofbook.language.subterms import subterms
from proofbook.language.sympy_bridge.writing import CONSTANTS, HEADS
from proofbook.language.terms import Term, call, fresh, lam, make, num, replace, var

_OPERATORS = {head: op for op, head in HEADS.items()}


def from_sympy(expression: Any) -> Term:
    """The term for a sympy expression, an integer or a fraction. Anything else is a SortError."""
    term = _term(expression)
    is_of_matrices = isinstance(expression, sympy.Basic) and expression.has(sympy.MatrixExpr)
    return with_dimensions(term, term) if is_of_matrices else term


def with_dimensions(term: Term, *beside: Term) -> Term:
    """Where the symbol n is the size of a `MatrixSymbol`, it stands for that dimension."""
    sizes = {size for part in subterms(*beside, closed=False) for size in s.sort_variables(part.sort)}
    names = {size.name for size in sizes if size.kind == "dimension"}
    numbers = [x for x in term.free if s.is_number(x.sort) and x.name in names]
    return replace(term, {x: Term("dim", (), s.dimension(x.name)) for x in numbers})


def _term(expression: Any) -> Term:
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
    for constant, value in CONSTANTS.items():
        if expression is value:
            return constant
    # By name, so that sympy.stats need not be imported.
    for kind in type(expression).__mro__:
        is_own = (kind.__module__ or "").startswith(("sympy.", "proofbook."))
        if is_own and not isinstance(kind, UndefinedFunction) and kind.__name__ in _CONVERTERS:
            return _CONVERTERS[kind.__name__](expression)
    if expression.func not in _OPERATORS:
        return _respelt(expression)
    return make(_OPERATORS[expression.func], *map(_term, expression.args))


def _variable(symbol: Any) -> Term:
    if not symbol.is_commutative:
        raise SortError(f"the symbol {symbol} does not commute, so it is not a number")
    name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
    return var(name, INT if symbol.is_integer else REAL)


def _sum(expression: Any) -> Term:
    rest = expression.as_ordered_terms()
    first = rest.pop(next((k for k, part in enumerate(rest) if not part.could_extract_minus_sign()), 0))
    result = _term(first)
    for part in rest:
        negative = part.is_Mul and part.args[0].is_Rational and part.args[0] < 0
        if negative or (part.is_Rational and part < 0):
            result -= (
                _product_of((-part.args[0], *part.as_coeff_Mul()[1].as_ordered_factors()))
                if negative
                else _term(-part)
            )
        else:
            result += _term(part)
    return result


def _product_of(factors: tuple[Any, ...]) -> Term:
    top, bottom = [], []
    for factor in factors:
        if factor.is_Rational:
            if factor.p != 1:
                top.append(num(int(factor.p)))
            if factor.q != 1:
                bottom.append(num(int(factor.q)))
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
            bottom.append(_power(factor.base, -factor.exp))
        else:
            top.append(_term(factor))
    if any(s.is_array(factor.sort) for factor in top):
        raise SortError("sympy reorders factors, so it cannot multiply a workbook's vectors or matrices")
    if len(top) > 1 and top[0] == num(-1):
        top[:2] = [-top[1]]
    return b.product_of(top) / b.product_of(bottom) if bottom else b.product_of(top)


def _power(base: Any, exponent: Any) -> Term:
    if exponent.is_Rational and exponent < 0:
        return 1 / _power(base, -exponent)
    if exponent is sympy.S.Half:
        return b.sqrt(_term(base))
    return _term(base) if exponent is sympy.S.One else _term(base) ** _term(exponent)


def _function(body: Term, symbol: Any, sort: Sort) -> Term:
    """Bind `symbol` as a variable of the sort that the binder needs, whatever sympy assumed of it."""
    old = _term(symbol)
    new = old if old.sort == sort else fresh(old.name, sort, body)
    return Term("lam", lam(new, replace(body, {old: new})).args, sort, old.name)


def _ranged(op: str, expression: Any) -> Term:
    result = _term(expression.function)
    for symbol, *ends in expression.limits:
        if len(ends) != 2:
            raise SortError(f"{expression} needs both its limits")
        result = make(op, _function(result, symbol, REAL if op == "integral" else INT), *map(_term, ends))
    return result


def _derivative(expression: Any) -> Term:
    result = _term(expression.expr)
    for symbol in expression.variables:
        result = make("derivative", _function(result, symbol, REAL), _term(symbol))
    return result


def _substitution(expression: Any) -> Term:
    values = zip(expression.variables, expression.point, strict=True)
    return replace(_term(expression.expr), {_term(x): _term(value) for x, value in values})


def _limit(expression: Any) -> Term:
    body, symbol, point, direction = expression.args
    side = "" if str(direction) == "+-" else str(direction)
    function = _function(_term(body), symbol, REAL)
    return extended_limits.limit(extended_limits.LimitPoint(function, _term(point), side))


def _piecewise(expression: Any) -> Term:
    result = vocabulary.UNDEFINED
    for value, test in reversed(expression.args):
        case = vocabulary.UNDEFINED if value is sympy.nan else _term(value)
        result = case if test is sympy.true else b.ite(_term(test), case, result)
    return result


def _lambert(expression: Any) -> Term:
    x, branch = (*expression.args, 0)[:2]
    if branch not in (0, -1):
        raise SortError(f"{expression} is not on a real branch")
    return make("lambertw_lower" if branch == -1 else "lambertw", _term(x))


def _harmonic(n: Term, order: Term = b.ONE) -> Term:
    if n.sort != INT:
        raise SortError(f"harmonic takes an integer, and {n} need not be one")
    k = fresh("k", INT, n, order)
    return vocabulary.restricted(b.Sum(1 / (k if order == b.ONE else k**order), k, 1, n), b.against("ge", n))


# Sequences and unknown functions.


def _indexed(expression: Any) -> Term:
    indices = [_term(index) for index in expression.indices]
    if any(index.sort != INT for index in indices):
        raise SortError(f"each index of {expression} must be an integer: use Idx, or integer=True")
    sort = INT if expression.is_integer else REAL
    for _ in indices:
        sort = s.sequence(sort)
    term = var(expression.base.name, sort)
    for index in indices:
        term = term[index]
    return term


def _unknown_function(expression: Any) -> Term:
    arguments = [_term(argument) for argument in expression.args]
    sorts = [*[s.widen(argument.sort) for argument in arguments], INT if expression.is_integer else REAL]
    function: Term = getattr(expression, "variable", None) or var(
        expression.name, s.function(*sorts, borel=True)
    )
    return function(*arguments)


# Matrices. One with a single column is a vector, and a product with a single entry is a number.


def _size(size: Any) -> Sort:
    if not (size.is_Integer or size.is_Symbol):
        raise SortError(f"the size of a matrix is a number or a symbol, and {size} is neither")
    return s.dimension(int(size) if size.is_Integer else size.name)


def _shape(expression: Any) -> Sort:
    rows, columns = expression.shape
    if rows == 1 and columns != 1:
        raise SortError(f"{expression} is a row: make it a column, and use its transpose in a product")
    if columns == 1:
        return REAL if rows == 1 else s.vector(_size(rows))
    return s.matrix(_size(rows), _size(columns))


def _factor(expression: Any) -> products.Factor:
    is_row = expression.is_Matrix and expression.shape[0] == 1 and expression.shape[1] != 1
    return products.RowVector(_term(expression.T)) if is_row else _term(expression)


def _of_a_matrix(op: str) -> Callable[[Any], Term]:
    def convert(expression: Any) -> Term:
        matrix = _term(expression.args[0])
        if s.is_number(matrix.sort):
            return 1 / matrix if op == "inverse" else matrix
        if op == "transpose" and matrix.sort.kind == "vector":
            raise SortError(f"the row {expression} must be multiplied by a column")
        return make(op, matrix)

    return convert


def _entry(expression: Any) -> Term:
    whole, row, _ = map(_term, expression.args)
    if s.is_matrix(whole.sort):
        raise SortError(f"proofbook has no entries of a matrix, such as {expression}")
    # sympy counts from 0.
    return whole if s.is_number(whole.sort) else whole[num(row.data + 1) if row.op == "num" else row + 1]


def _explicit_matrix(expression: Any) -> Term:
    rows = [make("vector", *map(_term, row)) for row in expression.tolist()]
    kind = _shape(expression).kind
    if kind == "matrix":
        return make("matrix", *rows)
    return make("vector", *[row.args[0] for row in rows]) if kind == "vector" else rows[0].args[0]


def _zeros(expression: Any) -> Term:
    return b.ZERO if _shape(expression) == REAL else Term("zero", (), _shape(expression))


def _respelt(expression: Any) -> Term:
    """A function that sympy writes in a more general one, as it does digamma(x) in polygamma(0, x)."""
    for name in FUNCTIONS.keys() & HEADS.keys() if expression.args else ():
        general = HEADS[name](sympy.Dummy())
        if general.func is expression.func and general.args[:-1] == expression.args[:-1]:
            return make(name, _term(expression.args[-1]))
    return _refuse(expression)


def _refuse(expression: Any) -> Term:
    raise SortError(f"proofbook has no counterpart of sympy's {expression.func.__name__}")


def _on_terms(builder: Callable[..., Term]) -> Callable[[Any], Term]:
    return lambda expression: builder(*map(_term, expression.args))


def _conditioned(plain: Callable[..., Term], given: Callable[..., Term]) -> Callable[[Any], Term]:
    return _on_terms(lambda value, *rest: given(value, *rest) if rest else plain(value))


def _covariance(expression: Any) -> Term:
    if len(expression.args) > 2:
        raise SortError(f"proofbook has no conditional covariance, such as {expression}")
    return randomness.covariance(*map(_term, expression.args))


# What sympy has a name for, and proofbook writes with other functions.
_DEFINITIONS: dict[str, Callable[..., Term]] = {
    "cot": lambda x: b.cos(x) / b.sin(x),
    "sec": lambda x: 1 / b.cos(x),
    "csc": lambda x: 1 / b.sin(x),
    "coth": lambda x: b.cosh(x) / b.sinh(x),
    "asinh": lambda x: b.log(x + b.sqrt(x**2 + 1)),
    "acosh": lambda x: b.log(x + b.sqrt(x**2 - 1)),
    "atanh": lambda x: b.log((1 + x) / (1 - x)) / 2,
    "beta": lambda x, y=None: vocabulary.beta(x, y or x),
    # Below 0, sympy's is not real even where gamma is positive.
    "loggamma": lambda x: vocabulary.restricted(b.log(b.gamma(x)), b.against("gt", x)),
    "harmonic": _harmonic,
    "KroneckerDelta": lambda i, j: b.indicator(b.Eq(i, j)),
    "Equality": extended_limits.equation,
    "OpaqueFunction": call,
    "MatAdd": lambda *terms: b.total(terms),
    "MatPow": products.raised,
    "DotProduct": vocabulary.inner,
}
_CONVERTERS: dict[str, Callable[[Any], Term]] = {
    **{name: _on_terms(definition) for name, definition in _DEFINITIONS.items()},
    "Symbol": _variable,
    "Add": _sum,
    "Mul": lambda e: _product_of(tuple(e.as_ordered_factors())),
    "Pow": lambda e: _power(*e.args),
    "Sum": lambda e: _ranged("sum", e),
    "Product": lambda e: _ranged("product", e),
    "Integral": lambda e: _ranged("integral", e),
    "Derivative": _derivative,
    "Subs": _substitution,
    "Limit": _limit,
    "Piecewise": _piecewise,
    "LambertW": _lambert,
    "Idx": lambda e: var(e.name, INT),
    "Indexed": _indexed,
    "AppliedUndef": _unknown_function,
    "MatrixSymbol": lambda e: var(e.name, _shape(e)),
    "MatMul": lambda e: products.multiplied([_factor(factor) for factor in e.args]),
    "Transpose": _of_a_matrix("transpose"),
    "Inverse": _of_a_matrix("inverse"),
    "Trace": _of_a_matrix("trace"),
    "Determinant": _of_a_matrix("det"),
    "Identity": lambda e: b.ONE if e.rows == 1 else Term("identity", (), _size(e.rows)),
    "ZeroMatrix": _zeros,
    "MatrixElement": _entry,
    "ImmutableDenseMatrix": _explicit_matrix,
    "RandomSymbol": lambda e: randomness.random_variable(e.symbol.name),
    **dict.fromkeys(("RandomIndexedSymbol", "RandomMatrixSymbol", "JointRandomSymbol"), _refuse),
    "Expectation": _conditioned(randomness.mean, randomness.conditional_mean),
    "Probability": _conditioned(randomness.probability, randomness.conditional_probability),
    "Variance": _conditioned(randomness.variance, randomness.conditional_variance),
    "Covariance": _covariance,
}
