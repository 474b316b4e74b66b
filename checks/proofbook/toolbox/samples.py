"""The mean of an independent, identically distributed sample of any size: its moments and generating
function."""

from proofbook import (
    E,
    Eq,
    Lambda,
    Laws,
    Ne,
    Product,
    Reals,
    Script,
    Sequences,
    Space,
    Sum,
    between,
    cases,
    defined,
    exp,
    fact,
    function,
    indicator,
    integers,
    rewrite,
    sample,
    symbols,
)
from proofbook.toolbox.base import book

A = Space("A")
z, D, S = symbols("z", A), symbols("D", Laws(A)), symbols("S", Sequences(A))
f = function("f", A, Reals)
n, i, j = integers("n i j")
t, c, v = symbols("t c v")
one, draws = (z, D), (S, sample(D, n))
total = Sum(f(S[i]), (i, 1, n))


@book.lemma(
    "sample-mean",
    Eq(E(total / n, draws), E(f(z), one)),
    given=[n >= 1, defined(E(f(z), one))],
    title="A sample mean is unbiased",
)
def sample_mean(proof: Script) -> None:
    """Each draw has the same mean."""
    proof.start(E(total / n, draws))
    proof.eq(Sum(E(f(S[i]), draws), (i, 1, n)) / n)
    proof.eq(E(f(z), one))


k = integers("k")
is_k = Lambda(j, indicator(Eq(j, k)))


@book.lemma(
    "one-term",
    Eq(Sum(is_k(j), (j, 1, n)), 1),
    given=[between(k, 1, n)],
    title="A sum with one term that is not zero",
)
def one_term(proof: Script) -> None:
    """Split the sum on either side of that term."""
    proof.use(fact("sum_split")(f=is_k, a=1, b=n, j=k))
    proof.use(fact("sum_last")(f=is_k, a=1, b=k))
    proof.have(Eq(Sum(is_k(j), (j, 1, k - 1)), 0))
    proof.have(Eq(Sum(is_k(j), (j, k + 1, n)), 0))


@book.lemma(
    "sample-variance",
    Eq(E((total / n) ** 2, draws), E(f(z) ** 2, one) / n),
    given=[n >= 1, Eq(E(f(z), one), 0), defined(E(f(z) ** 2, one))],
    title="The variance of a sample mean",
)
def sample_variance(proof: Script) -> None:
    """Products of different draws have mean zero, so only the n squares are left."""
    second_moment = E(f(z) ** 2, one)
    with proof.fix(i, given=[between(i, 1, n)]):
        with proof.fix(j, given=[between(j, 1, n)]):
            with proof.assume(Eq(i, j)):
                proof.have(Eq(E(f(S[i]) * f(S[j]), draws), second_moment), by=rewrite(j, i))
            with proof.assume(Ne(i, j)):
                proof.have(Eq(E(f(S[i]) * f(S[j]), draws), 0))
            proof.have(
                Eq(E(f(S[i]) * f(S[j]), draws), second_moment * indicator(Eq(j, i))), by=cases(Eq(i, j))
            )
        proof.start(E(f(S[i]) * total, draws))
        proof.eq(
            Sum(E(f(S[i]) * f(S[j]), draws), (j, 1, n)),
            by=fact("mean_of_sum")(D=draws[1], F=Lambda((j, S), f(S[i]) * f(S[j])), a=1, b=n),
        )
        proof.eq(Sum(second_moment * indicator(Eq(j, i)), (j, 1, n)))
        proof.eq(second_moment, by=one_term(k=i))
    proof.start(E(total**2, draws))
    proof.eq(
        Sum(E(f(S[i]) * total, draws), (i, 1, n)),
        by=fact("mean_of_sum")(D=draws[1], F=Lambda((i, S), f(S[i]) * total), a=1, b=n),
    )
    proof.eq(n * second_moment)


factors = Product(E(exp(t * f(z)), one), (i, 1, n))


@book.lemma(
    "sample-factors",
    Eq(E(exp(t * total), draws), factors),
    given=[n >= 1, defined(E(exp(t * f(z)), one))],
    title="The generating function of a sum of independent draws",
)
def sample_factors(proof: Script) -> None:
    """The exponential turns the sum into a product, and independence turns its mean into a product of
    means."""
    product = Product(exp(t * f(S[i])), (i, 1, n))
    with proof.fix(S):
        proof.have(Eq(product, exp(t * total)), by=fact("exp_sum")(f=Lambda(i, t * f(S[i])), a=1, b=n))
    proof.start(factors)
    proof.eq(E(product, draws), "independence")
    proof.eq(E(exp(t * total), draws))


@book.lemma(
    "sample-generating-function",
    E(exp(t * total), draws) <= exp(n * c),
    given=[n >= 1, E(exp(t * f(z)), one) <= exp(c)],
    title="A bound on the generating function of a sum",
)
def sample_generating_function(proof: Script) -> None:
    """A bound for one draw is raised to the power n."""
    proof.start(E(exp(t * total), draws))
    proof.eq(factors, by=sample_factors)
    proof.le(Product(exp(c), (i, 1, n)))
    proof.eq(exp(n * c), by=fact("exp_sum")(f=Lambda(i, c), a=1, b=n))
