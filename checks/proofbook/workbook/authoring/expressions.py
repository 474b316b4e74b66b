"""The expressions of a workbook: sympy expressions that stay exactly as they were written.

sympy simplifies as it builds, and so loses domains: its `x/x` is 1. An `Expression` holds its term
unevaluated, and shows sympy the evaluated form as its argument. What sympy makes of that form comes back
with the domain that the term had. A variable is also a sympy symbol.
"""

from __future__ import annotations

import inspect
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial, update_wrapper
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.functions import FUNCTIONS
from proofbook.language.latex import to_latex
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import SortError
from proofbook.language.subterms import subterms
from proofbook.language.sympy_bridge import Opaque, from_sympy, givens_of, to_sympy
from proofbook.language.terms import Operand, Term, as_term, fresh, make, replace, substitute
from proofbook.language.vocabulary import power
from proofbook.search import Assignment
from proofbook.workbook.authoring.rewriting import keeping_domain, plain, rewritten

# Where sympy passes on an operator that a user wrote.
_DISPATCHERS = ("sympy.core.decorators", "sympy.core.numbers", "sympy.core.expr")
_OPERATOR = re.compile(r"__r?(add|sub|mul|truediv|pow)__|_pow|_func|__sympifyit_wrapper|binary_op_wrapper")


def term_of(value: Any) -> Term:
    """The term for an expression, a plain sympy expression or an exact number."""
    if isinstance(value, Expression):
        return value.term
    if isinstance(value, float):
        raise SortError(f"{value} is a float, which is not exact: write Rational(1, 10), or 1/Rational(10)")
    if isinstance(value, bool):
        raise SortError("Python has already decided this comparison: write Eq(a, b) or Ne(a, b) for == or !=")
    if isinstance(value, Term | int | Fraction):
        return as_term(value)
    if isinstance(value, sympy.Basic):
        return from_sympy(value)
    raise SortError(f"a {type(value).__name__} is not an expression")


def variable_of(value: Any) -> Term:
    """The variable that a symbol, a function or a random variable stands for."""
    term = term_of(value)
    if term.op == "apply" and term.args[1:] == (OUTCOME,):
        return term.args[0]
    if term.op != "var":
        raise SortError(f"{term} is not a variable")
    return term


def dimension_of(size: Any) -> s.Sort:
    """From a name, a whole number or a `dim(...)`."""
    if isinstance(size, str):
        return s.dimension(size)
    term = term_of(size)
    if term.op != "dim" and not (term.op == "num" and term.sort == s.INT):
        raise SortError(f"a dimension is a name, a whole number or dim(...), and {term} is none of them")
    return s.dimension(int(term.data)) if term.op == "num" else term.data


def statement_of(value: Any) -> Term:
    """A statement about random variables is meant almost surely."""
    term = term_of(value)
    if term.sort != s.BOOL:
        raise SortError(f"{term} is not a statement")
    return b.Almost(term, OUTCOME, AMBIENT) if OUTCOME in term.free else term


def _operand(value: Any) -> Term:
    """A term has no place for the assumptions of a sympy symbol, and to lose them would change the claim."""
    if not isinstance(value, Expression) and (assumed := givens_of(value)):
        raise SortError(
            f"sympy's assumption {assumed[0]} would be lost: use a plain symbol, and give that as a given"
        )
    return term_of(value)


def lifted(function: Callable[..., Term], doc: str = "") -> Callable[..., Expression]:
    """`function`, on expressions instead of terms. It keeps its docstring, unless another is given."""

    def on_expressions(*args: Any) -> Expression:
        return Expression(function(*map(_operand, args)))

    update_wrapper(on_expressions, function, assigned=(), updated=())  # for its signature
    on_expressions.__doc__ = doc or function.__doc__
    return on_expressions


def operation(op: str, doc: str) -> Callable[..., Expression]:
    """An operator of `signature.py`, on expressions."""
    return lifted(partial(make, op), doc)


def _operator(function: Callable[..., Any], swapped: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        operands = operands[::-1] if swapped else operands
        if any(map(_is_sympys_own, operands)):
            return _IN_SYMPY[function](*_evaluated(operands))
        return Expression(function(*map(_operand, operands)))

    return method


def _power(base: Operand, exponent: Operand) -> Term:
    return power(as_term(base), as_term(exponent))


_IN_SYMPY: dict[Callable[..., Any], Callable[..., Any]] = {
    operator.add: sympy.Add,
    operator.sub: lambda left, right: sympy.Add(left, sympy.Mul(-1, right)),
    operator.mul: sympy.Mul,
    operator.truediv: lambda left, right: sympy.Mul(left, sympy.Pow(right, -1)),
    _power: sympy.Pow,
}


def _is_sympys_own(value: Any) -> bool:
    """Inside its algorithms, sympy computes with things that no term stands for."""
    is_plain = isinstance(value, sympy.Basic) and not isinstance(value, Expression)
    return is_plain and bool(value.has(sympy.I, sympy.Dummy, sympy.Wild, sympy.zoo, sympy.nan))


class Expression(sympy.Expr):  # type: ignore[misc]
    """A number, an array, a law or a statement. `&`, `|`, `~` and `>>` join statements."""

    term: Term
    is_commutative = True
    # sympy would decide a comparison between two numbers, and it is not an oracle.
    is_number = False
    _op_priority = 1000.0
    _iterable = False

    def __new__(cls, term: Term) -> Expression:
        expression: Expression
        if term.op == "var" and s.is_number(term.sort):
            kind = {"integer" if term.sort == s.INT else "real": True}
            expression = sympy.Symbol.__xnew__(_Variable, term.name, **kind)
        else:
            expression = sympy.Expr.__new__(_Compound if cls is Expression else cls)
        expression.term = term
        return expression

    def __reduce_ex__(self, _protocol: object) -> tuple[Any, ...]:
        return Expression, (self.term,)

    def __hash__(self) -> int:
        return hash(self.term.data) if self.term.op == "num" else self.term.key

    def __eq__(self, other: object) -> bool:
        if self.term.op == "num" and isinstance(other, int | Fraction | sympy.Integer):
            return bool(other == self.term.data)
        return isinstance(other, Expression) and self.term == other.term

    def __bool__(self) -> bool:
        return bool(self.term)

    def doit(self, **_: Any) -> Any:
        """The expression as sympy evaluates it, which may have a larger domain."""
        return _with_variables(to_sympy(self.term))

    def subs(self, values: Any, new: Any = None, **_: Any) -> Any:
        """Replace variables or parts, all at once and without evaluating: `subs(x, 1)` or `subs({x: 1})`."""
        pairs = tuple(dict(values).items()) if new is None else ((values, new),)
        if any(_is_sympys_own(value) for _, value in pairs):
            return sympy.Basic.subs(_evaluated(self), _evaluated(pairs), simultaneous=True)
        assignment = Assignment()
        stand_ins: dict[Term, Term] = {}
        for old, value in pairs:
            part = term_of(old)
            if part.op != "var" and part.args[1:] != (OUTCOME,):
                stand_ins[part] = fresh("part", part.sort, self.term, *stand_ins.values())
            assignment.assign(variable_of(stand_ins.get(part, part)), _operand(value))
        term = replace(self.term, stand_ins)
        return Expression(substitute(term, assignment.values, dict(assignment.parameters[1])))

    def _sympystr(self, _printer: Any) -> str:
        return repr(self.term)

    def _latex(self, _printer: Any) -> str:
        return to_latex(self.term)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {to_latex(self.term)}$"

    @property
    def lhs(self) -> Expression:
        """The left side of a relation."""
        return self._side(0)

    @property
    def rhs(self) -> Expression:
        """The right side of a relation."""
        return self._side(1)

    def _side(self, which: int) -> Expression:
        if self.term.op not in RELATIONS:
            raise SortError(f"{self.term} is not an equation or an inequality, so it has no sides")
        return Expression(self.term.args[which])

    @property
    def T(self) -> Expression:
        """The transpose of a matrix."""
        return Expression(make("transpose", self.term))

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, swapped=True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, swapped=True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, swapped=True)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _operator(operator.truediv, swapped=True)
    __pow__, __rpow__ = _operator(_power), _operator(_power, swapped=True)
    __neg__, __abs__, __matmul__ = lifted(operator.neg), lifted(operator.abs), lifted(operator.matmul)
    __lt__, __le__, __gt__, __ge__ = map(lifted, (operator.lt, operator.le, operator.gt, operator.ge))
    __and__, __or__, __invert__, __rshift__ = lifted(b.And), lifted(b.Or), lifted(b.Not), lifted(b.Implies)
    __getitem__, __call__ = lifted(operator.getitem), lifted(Term.__call__)
    __iter__ = None


# Variables.


class _Variable(Expression, sympy.Symbol):  # type: ignore[misc]
    """A real or an integer variable."""


def _is_called_by_sympy() -> bool:
    frame = inspect.currentframe()
    while frame is not None:
        module = str(frame.f_globals.get("__name__"))
        if module != __name__ and not (module in _DISPATCHERS and _OPERATOR.fullmatch(frame.f_code.co_name)):
            return module.startswith("sympy.")
        frame = frame.f_back
    return False


def _for_either_caller(name: str) -> Callable[..., Any]:
    """sympy's algorithms must find a plain symbol, or `solve` would take `x - 1` for a new unknown.

    Only the caller shows who is computing: a user's `sympy.Rational(1, 2)*x` must stay as it is written.
    """

    def method(self: Expression, *args: Any, **options: Any) -> Any:
        is_plain = not any(isinstance(arg, _Compound) for arg in args) and _is_called_by_sympy()
        return getattr(sympy.Symbol if is_plain else Expression, name)(self, *args, **options)

    return method


for _name in ("add", "sub", "mul", "truediv", "pow", "radd", "rsub", "rmul", "rtruediv", "rpow"):
    setattr(_Variable, f"__{_name}__", _for_either_caller(f"__{_name}__"))
for _name in ("__neg__", "__abs__", "__lt__", "__le__", "__gt__", "__ge__", "subs"):
    setattr(_Variable, _name, _for_either_caller(_name))


def _with_variables(value: Any) -> Any:
    """What `to_sympy` gave, with the variables that the user holds in place of its symbols."""
    labels = {base.label for base in value.atoms(sympy.IndexedBase)}
    symbols = [x for x in value.atoms(sympy.Symbol) - labels if not isinstance(x, Opaque)]
    return value.xreplace({x: Expression(from_sympy(x)) for x in symbols})


def _evaluated(value: Any) -> Any:
    """`value`, with each expression in it as sympy evaluates it."""
    if isinstance(value, list | tuple | sympy.Tuple):
        return tuple(map(_evaluated, value))
    if isinstance(value, dict):
        return {_evaluated(key): _evaluated(entry) for key, entry in value.items()}
    return _with_variables(plain(value.term)) if isinstance(value, _Compound) else value


# All other expressions, and what sympy's functions find when they look inside.


def _is_expressible(value: Any) -> bool:
    try:
        _operand(value)
    except SortError:
        return False
    return not _is_sympys_own(value)


def _rewriting(rewrite: Callable[..., Any], arrays: bool = False) -> Callable[..., Any]:
    """A method that gives an equal expression. If only sympy can write the result, it gives sympy's."""

    def method(self: Expression, *args: Any, **options: Any) -> Any:
        def apply(value: Any) -> Any:
            return rewrite(_with_variables(value), *_evaluated(args), **options)

        try:
            return Expression(rewritten(self.term, apply, arrays))
        except SortError:
            return apply(to_sympy(self.term))

    return method


def _delegated(name: str) -> Callable[..., Any]:
    """A method of sympy's that does not give an equal expression, and so gives plain sympy."""

    def method(self: Expression, *args: Any, **options: Any) -> Any:
        return getattr(_evaluated(self), name)(*_evaluated(args), **_evaluated(options))

    return method


class _Compound(Expression):
    """A constant, or anything else that is not a variable for a number."""

    def _hashable_content(self) -> tuple[int, str]:
        return self.term.key, repr(self.term)

    def sort_key(self, order: Any = None) -> Any:
        """Where it stands among the terms of a sum."""
        return (2, 0, "Expression"), (1, (repr(self.term),)), sympy.S.One.sort_key(order), sympy.S.One

    @property
    def precedence(self) -> int:
        """How tightly it holds together, so that sympy brackets it inside an expression of its own."""
        is_atom = self.term.op in ("var", "apply", "at", *FUNCTIONS) or repr(self.term).isdecimal()
        return int(PRECEDENCE["Atom" if is_atom else "Add"])

    @cached_property
    def args(self) -> tuple[Any, ...]:
        """The evaluated form of a number, or the two sides of a relation."""
        if s.is_number(self.term.sort):
            return (_evaluated(self),)
        return (self.lhs, self.rhs) if self.term.op in RELATIONS else ()

    def func(self, *args: Any) -> Any:
        """This expression with other `args`, which sympy has rewritten."""
        if args == self.args:
            return self
        if self.term.op in RELATIONS:
            return Expression(self.term.with_args(map(term_of, args)))
        return self._on_its_domain(sympy.Add(*args))

    def _on_its_domain(self, value: Any) -> Any:
        return Expression(keeping_domain(self.term, term_of(value))) if _is_expressible(value) else value

    def _guarded(self) -> Any:
        """Plain sympy, in a `Piecewise` if it would otherwise have a larger domain."""
        return _with_variables(to_sympy(rewritten(self.term, lambda value: value)))

    @property
    def free_symbols(self) -> set[Any]:
        """Its free variables of every sort, random ones included."""
        free = [x for x in self.term.free if x not in (AMBIENT, OUTCOME)]
        return {Expression(x(OUTCOME) if x.sort.args[:1] == (OUTCOME.sort,) else x) for x in free}

    def has(self, *patterns: Any) -> bool:
        """Whether it has any of these parts, as it is written or as sympy evaluates it."""
        parts = {part.term for part in patterns if isinstance(part, Expression)}
        is_written = not parts.isdisjoint(subterms(self.term)) or not self.free_symbols.isdisjoint(patterns)
        return is_written or bool(super().has(*patterns))

    def _subs(self, old: Any, new: Any, **_: Any) -> Any:
        return self._xreplace({old: new})[0]

    def _xreplace(self, rule: Any) -> tuple[Any, bool]:
        if self in rule:
            return rule[self], True
        pairs = {old: new for old, new in rule.items() if self.has(old)}
        if not pairs:
            return self, False
        if all(map(_is_expressible, (*pairs, *pairs.values()))):
            with suppress(SortError):
                return self.subs(pairs), True
        return self._guarded().xreplace(_evaluated(pairs)), True

    def replace(self, *args: Any, **options: Any) -> Any:
        """sympy's replacement by patterns, which gives plain sympy."""
        return self._guarded().replace(*_evaluated(args), **options)

    def diff(self, *symbols: Any, **options: Any) -> Any:
        """The derivative as sympy computes it, on this expression's domain."""
        if not s.is_number(self.term.sort):
            raise SortError(f"only a number can be differentiated, and {self.term} is {self.term.sort}")
        return self._on_its_domain(_evaluated(self).diff(*_evaluated(symbols), **options))

    _eval_derivative = diff

    def expand(self, *args: Any, **hints: Any) -> Any:
        """Multiply out, also under means and in inner products."""
        result = _rewriting(sympy.expand, arrays=True)(self, *args, **hints)
        is_number = isinstance(result, _Compound) and s.is_number(result.term.sort)
        return _Terms(result.term) if is_number else result

    simplify = _eval_simplify = _rewriting(sympy.simplify, arrays=True)
    factor = _eval_factor = _rewriting(sympy.factor)
    trigsimp = _eval_trigsimp = _rewriting(sympy.trigsimp)
    together, cancel, apart = map(_rewriting, (sympy.together, sympy.cancel, sympy.apart))
    collect, powsimp = _rewriting(sympy.collect), _rewriting(sympy.powsimp)
    rewrite = _rewriting(lambda value, *args, **hints: value.rewrite(*args, **hints))
    series, limit, integrate = map(_delegated, ("series", "limit", "integrate"))
    as_poly, coeff, equals = map(_delegated, ("as_poly", "coeff", "equals"))

    def as_real_imag(self, *_: Any, **__: Any) -> tuple[Any, Any]:
        """It is real wherever it has a value."""
        return self, sympy.S.Zero

    def as_numer_denom(self) -> tuple[Any, Any]:
        """A numerator, which keeps the domain, and a denominator."""
        if not s.is_number(self.term.sort):
            return self, sympy.S.One
        top, bottom = _evaluated(self).as_numer_denom()
        return (self, bottom) if bottom == 1 else (self._on_its_domain(top), Expression(term_of(bottom)))

    def evalf(self, *args: Any, **options: Any) -> Any:
        """Its value as a decimal, which is nan where it has none."""
        values = _evaluated(options.pop("subs", None) or {})
        return sympy.Basic.subs(self._guarded(), values).evalf(*args, **options)

    n = evalf

    def __float__(self) -> float:
        return float(self.evalf())

    def _eval_Integral(self, *limits: Any, **options: Any) -> Any:
        return sympy.Integral(_evaluated(self), *_evaluated(limits), **options)

    def _code(self, printer: Any) -> Any:
        return printer._print(self._guarded())

    # For `lambdify`, and sympy's other printers.
    _pythoncode = _lambdacode = _mpmathcode = _numpycode = _ccode = _pretty = _code


class _Terms(_Compound, sympy.Add):  # type: ignore[misc]
    """What `expand` gives. sympy makes a polynomial by expanding, and then takes only an `Add` apart."""

    is_Add = False

    @cached_property
    def args(self) -> tuple[Any, ...]:
        """The terms of the evaluated form."""
        return tuple(sympy.Add.make_args(_evaluated(self)))
