"""What statements are written with. Each name builds an unevaluated `Expression`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from proofbook.language import build as b
from proofbook.language import randomness, vocabulary
from proofbook.language import sorts as s
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Term, lam, make, num, substitute, var
from proofbook.search.core.assignment import Assignment
from proofbook.workbook.authoring.expressions import Expression, lifted, term_of, variable_of

# Sorts, for `symbols` and `function`.

Reals, Integers, Statements = s.REAL, s.INT, s.BOOL
Space, Laws, Sequences, Pairs = s.space, s.law, s.sequence, s.pair


def Vectors(size: str | int) -> Sort:
    """R^size. A name stands for every dimension from 1 up."""
    return s.vector(s.dimension(size))


def Matrices(rows: str | int, columns: str | int) -> Sort:
    return s.matrix(s.dimension(rows), s.dimension(columns))


def SymmetricMatrices(size: str | int) -> Sort:
    return s.symmetric(s.dimension(size))


# Variables. Each gives one expression for one name, and a tuple for several.


def _each(names: str, make_one: Callable[[str], Term]) -> Any:
    made = tuple(Expression(make_one(name)) for name in names.replace(",", " ").split())
    return made[0] if len(made) == 1 else made


def symbols(names: str, sort: Sort = Reals) -> Any:
    return _each(names, lambda name: var(name, sort))


def integers(names: str) -> Any:
    return symbols(names, Integers)


def function(names: str, *sorts: Sort, borel: bool = True) -> Any:
    """Jointly Borel functions from all but the last sort to the last. Into `Statements`, they are sets.

    With `borel=False` they need only be universally measurable, as a supremum over a class is.
    """
    return symbols(names, s.function(*sorts, borel=borel))


def random(names: str, sort: Sort = Reals) -> Any:
    """Random variables on one probability space, with no independence among them. Their law is `Pr`."""
    return _each(names, lambda name: randomness.random_variable(name, sort=sort))


@dataclass(frozen=True)
class RandomFamily:
    """Random variables `X[i]`, one for each integer i."""

    name: str
    sort: Sort

    def __getitem__(self, index: Any) -> Expression:
        return Expression(randomness.random_variable(self.name, term_of(index), sort=self.sort))

    # Without this, Python would iterate for ever through `__getitem__`.
    __iter__ = None


def random_family(names: str, sort: Sort = Reals) -> Any:
    """As `random`, for variables `X[i]` with an integer index."""
    made = tuple(RandomFamily(name, sort) for name in names.replace(",", " ").split())
    return made[0] if len(made) == 1 else made


def Lambda(variables: Any, body: Any) -> Expression:
    bound = variables if isinstance(variables, tuple | list) else [variables]
    return Expression(reduce(lambda inner, x: lam(variable_of(x), inner), reversed(bound), term_of(body)))


def define(latex: str, body: Any, *parameters: Any) -> Any:
    """Show `body` as `latex`. With parameters, #1, #2... in `latex`, it gives a function of them."""
    definition = Lambda(parameters, body).term
    for place, parameter in enumerate(parameters, 1):
        if f"#{place}" not in latex:
            raise SortError(f"{latex} has no #{place}, so it would not show the value of {parameter}")

    def named(*args: Term) -> Term:
        # What is defined for any space or dimension may be used in a particular one.
        assignment = Assignment()
        for parameter, arg in zip(parameters, args, strict=False):
            assignment.assign(variable_of(parameter), arg)
        return Term("named", (substitute(definition, {}, dict(assignment.parameters[1])), *args), latex)

    return lifted(named) if parameters else Expression(named())


# Numbers.

Pr, omega = Expression(AMBIENT), Expression(OUTCOME)
pi, e, oo, true, false = map(Expression, (b.PI, b.EULER, b.OO, b.TRUE, b.FALSE))
sqrt, exp, log, sign, floor, ceiling = map(lifted, (b.sqrt, b.exp, b.log, b.sign, b.floor, b.ceiling))
sin, cos, tan, asin, acos, atan = map(lifted, (b.sin, b.cos, b.tan, b.asin, b.acos, b.atan))
sinh, cosh, tanh, erf, erfc = map(lifted, (b.sinh, b.cosh, b.tanh, b.erf, b.erfc))
gamma, factorial, binomial, Min, Max = map(lifted, (b.gamma, b.factorial, b.binomial, b.Min, b.Max))
indicator, If = lifted(b.indicator), lifted(b.ite)


def Rational(numerator: int, denominator: int = 1) -> Expression:
    return Expression(num(numerator, denominator))


def LambertW(x: Any, branch: int = 0) -> Expression:
    if branch not in (0, -1):
        raise SortError("the real branches of LambertW are 0 and -1")
    return Expression((b.lambertw_lower if branch else b.lambertw)(term_of(x)))


def _over_a_range(binder: Callable[..., Term]) -> Callable[[Any, Sequence[Any]], Expression]:
    return lambda body, limits: lifted(binder)(body, *limits)


# As in sympy: Sum(f, (k, a, b)), Derivative(f, x), Limit(f, x, a).
Sum, Product, Integral = map(_over_a_range, (b.Sum, b.Product, b.Integral))
Derivative, Limit = lifted(b.Derivative), lifted(b.Limit)


def Sup(body: Any, x: Any, where: Any = true) -> Expression:
    return lifted(b.Sup)(body, x, where)


def Inf(body: Any, x: Any, where: Any = true) -> Expression:
    return Expression(make("inf", *Sup(body, x, where).term.args))


# Statements.

Eq, Ne, Iff = map(lifted, (b.Eq, b.Ne, b.Iff))
And, Or, Not, Implies = lifted(b.And), lifted(b.Or), lifted(b.Not), lifted(b.Implies)


def between(x: Any, low: Any, high: Any) -> Expression:
    return lifted(b.between)(x, low, high)


def _quantified(quantifier: Callable[[Term, Term], Term], variables: Any, body: Term) -> Expression:
    bound = variables if isinstance(variables, tuple | list) else [variables]
    return Expression(reduce(lambda inner, x: quantifier(variable_of(x), inner), reversed(bound), body))


def ForAll(variables: Any, statement: Any, where: Any = true) -> Expression:
    return _quantified(b.ForAll, variables, b.Implies(term_of(where), term_of(statement)))


def Exists(variables: Any, statement: Any, where: Any = true) -> Expression:
    return _quantified(b.Exists, variables, b.And(term_of(where), term_of(statement)))


def defined(*values: Any) -> Expression:
    """That each has a value: in particular, that its means, sums and suprema are finite."""
    return Expression(b.And(*[make("defined", term_of(value)) for value in values]))


# Vectors, matrices, pairs and sequences. `@` multiplies as in numpy; `v[i]` counts from 1.

outer, inverse, trace = map(lifted, (b.outer, b.inverse, b.trace))


def _operation(op: str) -> Callable[..., Expression]:
    return lifted(lambda *args: make(op, *args))


vector, pair, first, second = map(_operation, ("vector", "pair", "first", "second"))


def matrix(*rows: Sequence[Any]) -> Expression:
    return Expression(make("matrix", *[vector(*row).term for row in rows]))


def sequence(entry: Any, index: Any) -> Expression:
    return Expression(make("sequence", Lambda(index, entry).term))


def zero(sort: Sort) -> Expression:
    return Expression(Term("zero", (), sort))


def identity(size: str | int) -> Expression:
    return Expression(Term("identity", (), s.dimension(size)))


def dim(size: str) -> Expression:
    """The dimension that `Vectors(size)` has, as an integer."""
    return Expression(Term("dim", (), s.dimension(size)))


def norm(array: Any, p: Any = None) -> Expression:
    """A vector's Euclidean norm, or its p-norm for p up to `oo`. A matrix needs p = "F" or p = 2."""
    return Expression(vocabulary.norm(term_of(array), p if p is None or isinstance(p, str) else term_of(p)))


det, positive_semidefinite = lifted(vocabulary.det), lifted(vocabulary.positive_semidefinite)


def positive_definite(m: Any) -> Expression:
    term = term_of(m)
    u, any_matrix = Expression(var("u", s.vector(term.sort.args[0]))), Expression(var("M", term.sort))
    form = ForAll(u, u @ any_matrix @ u > 0, where=u @ u > 0)
    return Expression(define(r"#1 \succ 0", form, any_matrix)(m).term)


# Probability. A draw is a pair (variable, law). With none, the random variables' own space is meant.

Draw = tuple[Any, Any]


def _under(op: str, body: Term, draws: Sequence[Draw]) -> Expression:
    for x, law in reversed(draws or [(omega, Pr)]):
        body = make(op, term_of(law), lam(variable_of(x), body))
    return Expression(body)


def E(value: Any, *draws: Draw) -> Expression:
    """The mean. Several draws are made one after the other, so they are independent unless a law uses one."""
    return _under("expect", term_of(value), draws)


def P(event: Any, *draws: Draw) -> Expression:
    return E(indicator(event), *draws)


def Var(value: Any, draw: Draw = (omega, Pr)) -> Expression:
    return _under("variance", term_of(value), [draw])


def almost_surely(statement: Any, *draws: Draw) -> Expression:
    return _under("almost", term_of(statement), draws)


def finite(weights: Mapping[Any, Any] | Sequence[tuple[Any, Any]]) -> Expression:
    """The law that gives each value its probability: `finite({-1: p, 1: 1 - p})`."""
    entries = weights.items() if isinstance(weights, Mapping) else weights
    return _operation("finite")(*[part for value, weight in entries for part in (weight, value)])


def law_of(value: Any, *draws: Draw) -> Expression:
    """The law of `value` when its variables are drawn as given."""
    return _under("bind", finite([(value, 1)]).term, draws)


def mixture(law: Any, *draws: Draw) -> Expression:
    """The law of a draw from `law`, when its own variables are drawn first."""
    return _under("bind", term_of(law), draws)


def with_density(density: Any, limits: Sequence[Any]) -> Expression:
    return Expression(make("with_density", *Integral(density, limits).term.args))


# normal(mean, variance); sample(law, n); has_density(Q, P); density(Q, P, x).
normal, uniform, sample = map(_operation, ("normal", "uniform", "power"))
has_density, density = map(_operation, ("has_density", "density"))
signs = finite({-1: Rational(1, 2), 1: Rational(1, 2)})


def KL(posterior: Any, prior: Any) -> Expression:
    """It has a value just where the divergence is finite, which `defined(KL(Q, P))` says."""
    sort = term_of(prior).sort
    q, p, w = (Expression(var(name, of)) for name, of in (("Q", sort), ("P", sort), ("w", sort.args[0])))
    return Expression(
        define(r"\mathrm{KL}(#1 \,\|\, #2)", E(log(density(q, p, w)), (w, q)), q, p)(posterior, prior).term
    )


def chi_squared(posterior: Any, prior: Any) -> Expression:
    sort = term_of(prior).sort
    q, p, w = (Expression(var(name, of)) for name, of in (("Q", sort), ("P", sort), ("w", sort.args[0])))
    return Expression(
        define(r"\chi^2(#1 \,\|\, #2)", E(density(q, p, w), (w, q)) - 1, q, p)(posterior, prior).term
    )


# Random variables on their own space. E[X | Y] is `conditional_mean(X, Y)`, and `history(X[j], j, n)` is
# X_1 to X_n as one thing to condition on. `independent_family(X[i], i)` speaks of all integers i.
Cov, independent = lifted(randomness.covariance), lifted(randomness.mutually_independent)
independent_family = lifted(randomness.independent_family)
identically_distributed = lifted(randomness.identically_distributed)
conditional_mean, conditional_law = lifted(randomness.conditional_mean), lifted(randomness.conditional_law)
conditional_probability = lifted(randomness.conditional_probability)
conditional_variance, history = lifted(randomness.conditional_variance), lifted(randomness.history)
