"""Independent families that need not be identical: products, generating functions and events."""

from proofbook import (
    E,
    Eq,
    ForAll,
    Iff,
    Implies,
    Integers,
    Lambda,
    Ne,
    Not,
    P,
    Product,
    Reals,
    Script,
    Space,
    Statements,
    Sum,
    between,
    cases,
    defined,
    exp,
    fact,
    false,
    function,
    independent_family,
    indicator,
    induction,
    integers,
    omega,
    random,
    random_family,
    specialise,
    symbols,
    true,
)
from proofbook.toolbox.base import book
from proofbook.workbook.authoring.expressions import Expression

a, n, m, i, k = integers("a n m i k")
f, g, p = function("f g p", Integers, Reals, borel=False)
z = symbols("z")


def each(statement: Expression, last: Expression = n) -> Expression:
    """That `statement` holds for each i from a to `last`."""
    return ForAll(i, statement, where=between(i, a, last))


@book.lemma(
    "sum-except",
    Eq(Sum(f(i), (i, a, n)), Sum(g(i), (i, a, n)) + f(k) - g(k)),
    given=[between(k, a, n), ForAll(i, Eq(f(i), g(i)), where=between(i, a, n) & Ne(i, k))],
    title="Sums that differ in one term",
    example={a: 1, n: 1, k: 1, f: Lambda(i, 0), g: Lambda(i, 0)},
)
def sum_except(proof: Script) -> None:
    """Split both on either side of that term."""
    for terms in (f, g):
        proof.use(fact("sum_split")(f=terms, a=a, b=n, j=k))
        proof.use(fact("sum_last")(f=terms, a=a, b=k))
    proof.use(fact("sum_congr")(f=f, g=g, a=a, b=k - 1))
    proof.use(fact("sum_congr")(f=f, g=g, a=k + 1, b=n))


X = random_family("X", Space("A"))
x, F = symbols("x", Space("A")), function("F", Integers, Space("A"), Reals, borel=False)
members = function("X", Integers, Space("Omega"), Space("A"), borel=False)
family, term = independent_family(X[i], i), F(i, X[i])
constants = {members: Lambda((i, omega), 0), F: Lambda((i, z), 0), a: 1, n: 1}


@book.lemma(
    "family-product",
    Eq(E(Product(term, (i, a, n))), Product(E(term), (i, a, n))),
    given=[family, each(defined(E(term)))],
    title="The mean of a product of independent variables",
    example=constants,
)
def family_product(proof: Script) -> None:
    """The last factor is independent of all the others, so it comes out; and so on."""
    factors, means, last = Lambda(i, term), Lambda(i, E(term)), F(m + 1, X[m + 1])

    def product(end: Expression) -> Expression:
        return Product(term, (i, a, end))

    def factorises(end: Expression) -> Expression:
        return Eq(E(product(end)), Product(E(term), (i, a, end)))

    def claim(end: Expression) -> Expression:
        return Implies(each(defined(E(term)), end), factorises(end))

    with proof.fix(m, given=[m < a]) as empty:
        with proof.almost_surely():
            proof.use(fact("product_empty")(f=factors, a=a, b=m))
        proof.have(Eq(E(product(m)), 1))
        proof.have(factorises(m), by=fact("product_empty")(f=means, a=a, b=m))
    with proof.fix(m, given=[m >= a - 1, claim(m), each(defined(E(term)), m + 1)]):
        proof.have(each(defined(E(term)), m))
        proof.have(factorises(m) & defined(E(last)))
        with proof.almost_surely():
            proof.use(fact("product_last")(f=factors, a=a, b=m + 1))
        proof.start(E(product(m)) * E(last))
        proof.eq(E(product(m) * last), "independence")
        proof.eq(E(product(m + 1)))
        proof.have(factorises(m + 1), by=fact("product_last")(f=means, a=a, b=m + 1))
    proof.have(factorises(a - 1), by=specialise(empty, a - 1))
    with proof.assume(n >= a):
        proof.have(claim(n), by=induction(n, a - 1))
        proof.have(factorises(n))
    with proof.assume(n < a):
        proof.have(factorises(n), by=specialise(empty, n))
    proof.conclude(cases(n < a))


total = Sum(term, (i, a, n))


@book.lemma(
    "family-exponential",
    Eq(E(exp(total)), Product(E(exp(term)), (i, a, n))),
    given=[family, each(defined(E(exp(term))))],
    title="The generating function of a sum of independent variables",
    example=constants,
)
def family_exponential(proof: Script) -> None:
    """The exponential turns the sum into a product."""
    with proof.almost_surely():
        proof.use(fact("exp_sum")(f=Lambda(i, term), a=a, b=n))
    proof.use(family_product(F=Lambda((i, x), exp(F(i, x)))))
    proof.have(Eq(E(Product(exp(term), (i, a, n))), E(exp(total))))


@book.lemma(
    "family-exponential-bound",
    E(exp(total)) <= exp(Sum(p(i), (i, a, n))),
    given=[family, each(E(exp(term)) <= exp(p(i)))],
    title="Bounds on the generating functions of an independent family multiply",
    example={**constants, p: Lambda(i, 0)},
)
def family_exponential_bound(proof: Script) -> None:
    """Factor by factor."""
    proof.use(family_exponential)
    proof.use(fact("product_mono")(f=Lambda(i, E(exp(term))), g=Lambda(i, exp(p(i))), a=a, b=n))
    proof.use(fact("exp_sum")(f=p, a=a, b=n))


holds = function("q", Integers, Statements, borel=False)


@book.lemma(
    "indicator-of-all",
    Eq(indicator(each(holds(i))), Product(indicator(holds(i)), (i, a, n))),
    title="The indicator of an intersection",
)
def indicator_of_all(proof: Script) -> None:
    """Either every factor is 1, or one is 0."""
    factors, product = Lambda(i, indicator(holds(i))), Product(indicator(holds(i)), (i, a, n))
    with proof.assume(each(holds(i))):
        proof.use(fact("product_congr")(f=factors, g=Lambda(i, exp(0)), a=a, b=n))
        proof.have(Eq(product, 1), by=fact("exp_sum")(f=Lambda(i, 0), a=a, b=n))
    with proof.assume(Not(each(holds(i)))):
        proof.obtain(k, between(k, a, n) & Not(holds(k)))
        proof.use(fact("product_split")(f=factors, a=a, b=n, j=k))
        proof.use(fact("product_last")(f=factors, a=a, b=k))
        proof.have(Eq(product, 0))


A, event = random("A", Statements), function("F", Integers, Space("A"), Statements, borel=False)
every, chances = each(event(i, X[i])), Product(P(event(i, X[i])), (i, a, n))
sure = {members: Lambda((i, omega), 0), event: Lambda((i, z), true), a: 1, n: 1}


@book.lemma(
    "family-intersection",
    Eq(P(A), chances),
    given=[family, Iff(A, every)],
    title="The probability that independent events all happen",
    example={**sure, A: true},
)
def family_intersection(proof: Script) -> None:
    """Its indicator is the product of theirs."""
    with proof.almost_surely():
        proof.use(indicator_of_all(q=Lambda(i, event(i, X[i]))))
        proof.have(Eq(indicator(A), Product(indicator(event(i, X[i])), (i, a, n))))
    proof.use(family_product(F=Lambda((i, x), indicator(event(i, x)))))


@book.lemma(
    "family-union",
    Eq(P(A), 1 - chances),
    given=[family, Iff(A, Not(every))],
    title="The probability that one of some independent events fails",
    example={**sure, A: false},
)
def family_union(proof: Script) -> None:
    """It is the opposite of their all happening."""
    proof.use(family_intersection(A=Not(A)))
