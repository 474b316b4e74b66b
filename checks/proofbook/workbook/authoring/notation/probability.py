"""Means, probabilities, laws and independence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from proofbook.language import randomness
from proofbook.language.background import AMBIENT, OUTCOME
from proofbook.language.terms import Term, lam, make, var
from proofbook.workbook.authoring.expressions import Expression, lifted, operation, term_of, variable_of
from proofbook.workbook.authoring.notation.numbers import Integral, Rational, indicator, log
from proofbook.workbook.authoring.notation.variables import define

Pr, omega = Expression(AMBIENT), Expression(OUTCOME)

# A draw is a pair (variable, law). With none, the random variables' own space is meant.

Draw = tuple[Any, Any]


def _under(op: str, body: Term, draws: Sequence[Draw]) -> Expression:
    for x, law in reversed(draws or [(omega, Pr)]):
        body = make(op, term_of(law), lam(variable_of(x), body))
    return Expression(body)


def E(value: Any, *draws: Draw) -> Expression:
    """The mean. Several draws are made one after the other, so they are independent unless a law uses one."""
    return _under("expect", term_of(value), draws)


def P(event: Any, *draws: Draw) -> Expression:
    """The probability of an event, with draws as for `E`."""
    return E(indicator(event), *draws)


def Var(value: Any, draw: Draw = (omega, Pr)) -> Expression:
    """The variance."""
    return _under("variance", term_of(value), [draw])


def almost_surely(statement: Any, *draws: Draw) -> Expression:
    """That a statement holds with probability 1."""
    return _under("almost", term_of(statement), draws)


def finite(weights: Mapping[Any, Any] | Sequence[tuple[Any, Any]]) -> Expression:
    """The law that gives each value its probability: `finite({-1: p, 1: 1 - p})`."""
    entries = weights.items() if isinstance(weights, Mapping) else weights
    return lifted(partial(make, "finite"))(*[part for value, weight in entries for part in (weight, value)])


def law_of(value: Any, *draws: Draw) -> Expression:
    """The law of `value` when its variables are drawn as given."""
    return _under("bind", finite([(value, 1)]).term, draws)


def mixture(law: Any, *draws: Draw) -> Expression:
    """The law of a draw from `law`, when its own variables are drawn first."""
    return _under("bind", term_of(law), draws)


def with_density(density: Any, limits: Sequence[Any]) -> Expression:
    """The law with this density on an interval: `with_density(f, (x, a, b))`."""
    return Expression(make("with_density", *Integral(density, limits).term.args))


normal = operation("normal", "normal(mean, variance), whose variance is positive.")
uniform = operation("uniform", "uniform(a, b), where a < b.")
sample = operation(
    "power", "sample(D, n) is the law of a sequence whose terms 1 to n are independent draws from D."
)
has_density = operation("has_density", "has_density(Q, P): Q is absolutely continuous with respect to P.")
density = operation("density", "density(Q, P, x) is dQ/dP at x.")
signs = finite({-1: Rational(1, 2), 1: Rational(1, 2)})


def KL(posterior: Any, prior: Any) -> Expression:
    """It has a value just where the divergence is finite, which `defined(KL(Q, P))` says."""
    sort = term_of(prior).sort
    q, p, w = (Expression(var(name, of)) for name, of in (("Q", sort), ("P", sort), ("w", sort.args[0])))
    return Expression(
        define(r"\mathrm{KL}(#1 \,\|\, #2)", E(log(density(q, p, w)), (w, q)), q, p)(posterior, prior).term
    )


def chi_squared(posterior: Any, prior: Any) -> Expression:
    """The chi-squared divergence. It has a value just where it is finite."""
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
