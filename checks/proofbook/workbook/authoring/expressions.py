"""The expressions of a workbook: sympy expressions that stay exactly as they were written.

sympy simplifies as it builds, and so loses domains: its `x/x` is 1. An `Expression` holds its term
unevaluated. `doit()` gives the plain sympy expression, for `simplify`, `diff`, `lambdify` and the rest.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.latex import to_latex
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import SortError
from proofbook.language.sympy_bridge import from_sympy, givens_of, to_sympy
from proofbook.language.terms import Term, as_term, make, substitute
from proofbook.search.core.assignment import Assignment


def term_of(value: Any) -> Term:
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


def lifted(function: Callable[..., Term]) -> Callable[..., Expression]:
    """`function`, on expressions instead of terms."""
    return lambda *args: Expression(function(*map(_operand, args)))


def _swapped(function: Callable[[Term, Term], Term]) -> Callable[..., Expression]:
    return lifted(lambda this, other: function(other, this))


class Expression(sympy.AtomicExpr):  # type: ignore[misc]
    """A number, an array, a law or a statement. `&`, `|`, `~` and `>>` join statements."""

    __slots__ = ("term",)
    term: Term
    is_commutative = True
    _op_priority = 1000.0
    _iterable = False

    def __new__(cls, term: Term) -> Expression:
        expression: Expression = sympy.AtomicExpr.__new__(cls)
        expression.term = term
        return expression

    def __getnewargs__(self) -> tuple[Term]:
        return (self.term,)

    def _hashable_content(self) -> tuple[int, str]:
        return self.term.key, repr(self.term)

    def __hash__(self) -> int:
        return self.term.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.term == other.term

    def __bool__(self) -> bool:
        return bool(self.term)

    def doit(self, **_: Any) -> Any:
        return to_sympy(self.term)

    def subs(self, values: Any, new: Any = None) -> Expression:
        """Replace variables, all at once and without evaluating: `subs(x, 1)` or `subs({x: 1})`."""
        pairs = dict(values).items() if new is None else [(values, new)]
        assignment = Assignment()
        for old, value in pairs:
            assignment.assign(variable_of(old), term_of(value))
        return Expression(substitute(self.term, assignment.values, dict(assignment.parameters[1])))

    def _eval_simplify(self, **options: Any) -> Any:
        return sympy.simplify(self.doit(), **options)

    def _sympystr(self, _printer: Any) -> str:
        return repr(self.term)

    def _latex(self, _printer: Any) -> str:
        return to_latex(self.term)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {to_latex(self.term)}$"

    @property
    def lhs(self) -> Expression:
        return self._side(0)

    @property
    def rhs(self) -> Expression:
        return self._side(1)

    def _side(self, which: int) -> Expression:
        if self.term.op not in RELATIONS:
            raise SortError(f"{self.term} is not an equation or an inequality, so it has no sides")
        return Expression(self.term.args[which])

    @property
    def T(self) -> Expression:
        """The transpose of a matrix."""
        return Expression(make("transpose", self.term))

    __add__, __radd__ = lifted(operator.add), _swapped(operator.add)
    __sub__, __rsub__ = lifted(operator.sub), _swapped(operator.sub)
    __mul__, __rmul__ = lifted(operator.mul), _swapped(operator.mul)
    __truediv__, __rtruediv__ = lifted(operator.truediv), _swapped(operator.truediv)
    __pow__, __rpow__ = lifted(operator.pow), _swapped(operator.pow)
    __neg__, __abs__, __matmul__ = lifted(operator.neg), lifted(operator.abs), lifted(operator.matmul)
    __lt__, __le__ = lifted(operator.lt), lifted(operator.le)
    __gt__, __ge__ = lifted(operator.gt), lifted(operator.ge)
    __and__, __or__, __invert__, __rshift__ = lifted(b.And), lifted(b.Or), lifted(b.Not), lifted(b.Implies)
    __getitem__, __call__ = lifted(operator.getitem), lifted(Term.__call__)
    __iter__ = None
