"""Sums and products of indicators, double sums, and sums of binomial coefficients."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.sums import a, b, each, f, i, j, k, total

A, g = function("A", Integers, Statements), function("g", Integers, Integers, Reals)
h, m, n = integers("h m n")
t = symbols("t")

sum_negative = book.lemma(
    "sum-negative",
    total(f(i)) < 0,
    given=[each(f(i) <= 0), between(j, a, b), f(j) < 0],
    title="One negative term among none that is positive makes a sum negative",
    by=fact("sum_mono_strict")(f=f, g=Lambda(i, 0), a=a, b=b, j=j),
)


@book.lemma(
    "full-count",
    each(A(i)),
    given=[total(indicator(A(i))) > b - a],
    title="A count that misses less than one misses none",
)
def full_count(proof: Script) -> None:
    """One failure is at most the number of failures."""
    failure = Lambda(i, 1 - indicator(A(i)))
    with proof.fix(j, given=[between(j, a, b)]):
        proof.start(failure(j))
        proof.le(total(failure(i)), by=fact("sum_term_le")(f=failure, a=a, b=b, j=j))
        proof.lt(1)
        proof.have(A(j))


@book.lemma(
    "product-of-indicators",
    Eq(Product(indicator(A(i)), (i, a, b)), indicator(each(A(i)))),
    title="A product of indicators is the indicator that all hold",
)
def product_of_indicators(proof: Script) -> None:
    """One factor 0 is enough."""
    holds = Lambda(i, indicator(A(i)))
    with proof.assume(each(A(i))):
        proof.have(Eq(Product(holds(i), (i, a, b)), 1))
    with proof.assume(~each(A(i))):
        proof.obtain(j, between(j, a, b) & ~A(j))
        proof.have(Eq(Product(holds(i), (i, a, j)), 0), by=fact("product_last")(f=holds, a=a, b=j))
        proof.have(Eq(Product(holds(i), (i, a, b)), 0))


@book.lemma(
    "product-below-power",
    between(Product(f(i), (i, 1, n)), 0, exp(n * t)),
    given=[n >= 1, ForAll(i, between(f(i), 0, exp(t)), where=between(i, 1, n))],
    title="A product of factors that have a common bound",
)
def product_below_power(proof: Script) -> None:
    """Bound each factor, and add the exponents."""
    bound = Product(exp(t), (i, 1, n))
    factors = fact("product_mono")(f=f, g=Lambda(i, exp(t)), a=1, b=n)
    proof.have(between(Product(f(i), (i, 1, n)), 0, bound), by=factors)
    proof.have(Eq(bound, exp(n * t)), by=fact("exp_sum")(f=Lambda(i, t), a=1, b=n))


@book.lemma(
    "double-sum-triangle",
    abs(Sum(Sum(g(i, k), (k, 1, m)), (i, 1, n))) <= Sum(abs(Sum(g(i, k), (i, 1, n))), (k, 1, m)),
    title="The triangle inequality along the inner index of a double sum",
)
def double_sum_triangle(proof: Script) -> None:
    """Exchange the sums first."""
    column = Lambda(k, Sum(g(i, k), (i, 1, n)))
    proof.start(abs(Sum(Sum(g(i, k), (k, 1, m)), (i, 1, n))))
    proof.eq(abs(Sum(column(k), (k, 1, m))), by=fact("sum_swap")(h=g, a=1, b=n, m=1, n=m))
    proof.le(Sum(abs(column(k)), (k, 1, m)), by=fact("sum_abs")(f=column, a=1, b=m))


def binomial_sum(size: Any, most: Any) -> Any:
    """The number of subsets that have at most `most` of `size` elements."""
    return Sum(binomial(size, i), (i, 0, most))


binomial_nonnegative = book.lemma(
    "binomial-nonnegative",
    binomial(n, k) >= 0,
    given=[n >= 0],
    title="A binomial coefficient is not negative",
    by=fact("pascal_triangle")(n=n, k=k),
)


@book.lemma(
    "binomial-sum-step",
    Eq(binomial_sum(n + 1, h), binomial_sum(n, h) + binomial_sum(n, h - 1)),
    given=[n >= 0, h >= 0],
    title="Pascal's rule for binomial sums",
)
def binomial_sum_step(proof: Script) -> None:
    """Apply Pascal's rule to each term, and shift the index."""
    below = Lambda(i, binomial(n, i - 1))
    proof.have(Eq(binomial_sum(n + 1, h), binomial_sum(n, h) + Sum(below(i), (i, 0, h))))
    proof.have(Eq(binomial(n, -1), 0))
    proof.start(Sum(below(i), (i, 0, h)))
    proof.eq(Sum(below(i), (i, 1, h)), by=fact("sum_first")(f=below, a=0, b=h))
    proof.eq(binomial_sum(n, h - 1), by=fact("sum_shift")(f=below, a=1, b=h, j=1))


@book.lemma(
    "binomial-sum-positive",
    binomial_sum(n, h) >= 1,
    given=[n >= 0, h >= 0],
    title="A binomial sum is at least 1",
)
def binomial_sum_positive(proof: Script) -> None:
    """Its first term is 1."""
    with proof.fix(i):
        proof.use(binomial_nonnegative(k=i))
    proof.have(Eq(binomial(n, 0), 1))
    proof.conclude(fact("sum_term_le")(f=Lambda(i, binomial(n, i)), a=0, b=h, j=0))


@book.lemma(
    "partial-binomial-theorem",
    Sum(binomial(n, i) * t**i, (i, 0, h)) <= (t + 1) ** n,
    given=[between(h, 0, n), t > 0],
    title="The first terms of the binomial theorem",
)
def partial_binomial_theorem(proof: Script) -> None:
    """The other terms are not negative."""
    weighted = Lambda(i, binomial(n, i) * t**i)
    with proof.fix(i):
        proof.use(binomial_nonnegative(k=i))
        proof.have(weighted(i) >= 0)
    proof.have(Sum(weighted(i), (i, h + 1, n)) >= 0)
    proof.start(Sum(weighted(i), (i, 0, h)))
    proof.le(Sum(weighted(i), (i, 0, n)), by=fact("sum_split")(f=weighted, a=0, b=n, j=h))
    proof.eq((t + 1) ** n, by=fact("binomial_theorem")(x=t, y=1, n=n))
