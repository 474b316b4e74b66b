"""Finite sums, products and maxima of any terms."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.workbook.authoring.expressions import Expression

f, p, q = function("f p q", Integers, Reals)
a, b, i, j, k = integers("a b i j k")


def each(statement: Expression) -> Expression:
    return ForAll(i, statement, where=between(i, a, b))


def total(term: Expression) -> Expression:
    return Sum(term, (i, a, b))


sum_positive = book.lemma(
    "sum-positive",
    total(f(i)) > 0,
    given=[a <= b, each(f(i) > 0)],
    title="A sum of positive terms is positive",
    by=fact("sum_mono_strict")(f=Lambda(i, 0), g=f, a=a, b=b, j=a),
)


@book.lemma(
    "sum-of-one-term",
    Eq(total(f(i)), f(j)),
    given=[between(j, a, b), each(Implies(Ne(i, j), Eq(f(i), 0)))],
    title="A sum with one term that is not zero is that term",
)
def sum_of_one_term(proof: Script) -> None:
    """Split the sum on either side of that term."""
    proof.have(Eq(Sum(f(i), (i, a, j - 1)), 0))
    proof.have(Eq(Sum(f(i), (i, j + 1, b)), 0))
    proof.start(total(f(i)))
    proof.eq(Sum(f(i), (i, a, j)) + Sum(f(i), (i, j + 1, b)), by=fact("sum_split")(f=f, a=a, b=b, j=j))
    proof.eq(f(j))


r = symbols("r")
book.lemma(
    "geometric-sum",
    Eq((1 - r) * total(r**i), r**a - r ** (b + 1)),
    given=[r > 0, a <= b + 1],
    title="The sum of a geometric progression",
)


largest = Sup(f(i), i, where=between(i, a, b))


def is_largest(index: Expression, last: Expression) -> Expression:
    return between(index, a, last) & ForAll(i, f(i) <= f(index), where=between(i, a, last))


@book.lemma(
    "finite-maximum",
    Exists(j, is_largest(j, b) & Eq(largest, f(j))),
    given=[a <= b],
    title="A maximum of finitely many terms is attained",
)
def finite_maximum(proof: Script) -> None:
    """One more term either is the new largest, or leaves the old one."""
    with proof.fix(k, given=[k >= a, Exists(j, is_largest(j, k))]):
        proof.obtain(j, is_largest(j, k))
        proof.have(Exists(j, is_largest(j, k + 1)), by=exhibit(If(f(j) >= f(k + 1), j, k + 1)))
    proof.obtain(j, is_largest(j, b), by=induction(b, a))
    proof.have(largest <= f(j), by=fact("sup_is_least")(p=Lambda(i, between(i, a, b)), f=f, c=f(j)))
    proof.have(Eq(largest, f(j)))
    proof.conclude(by=exhibit(j))


average_below_maximum = book.lemma(
    "average-below-maximum",
    total(f(i)) / (b - a + 1) <= largest,
    given=[a <= b],
    title="An average is at most the largest term",
)


@book.lemma(
    "log-sum",
    total(p(i) * log(p(i) / q(i))) >= total(p(i)) * log(total(p(i)) / total(q(i))),
    given=[a <= b, each(p(i) > 0), each(q(i) > 0)],
    title="The log-sum inequality",
)
def log_sum(proof: Script) -> None:
    """With log x <= x - 1 in each term. For two distributions it is Gibbs' inequality."""
    ratio = total(p(i)) / total(q(i))
    proof.start(total(p(i) * log(p(i) / q(i))))
    proof.ge(total(p(i) * log(ratio) + p(i) - ratio * q(i)))
    proof.eq(total(p(i)) * log(ratio))


count = b - a + 1
average = total(f(i)) / count


@book.lemma(
    "am-gm",
    Product(f(i), (i, a, b)) <= average**count,
    given=[a <= b, each(f(i) >= 0)],
    title="The inequality of the arithmetic and geometric means",
)
def am_gm(proof: Script) -> None:
    """Each factor is at most A exp(f/A - 1), for the average A, and those exponents sum to 0."""
    with proof.assume(average > 0):
        proof.start(Product(f(i), (i, a, b)))
        proof.le(Product(exp(log(average) + f(i) / average - 1), (i, a, b)))
        proof.eq(exp(total(log(average) + f(i) / average - 1)))
        proof.eq(average**count)
    proof.have(average >= 0)
    with proof.assume(average <= 0):
        proof.have(f(b) <= total(f(i)))
        proof.have(Eq(Product(f(i), (i, a, b)), 0), by=fact("product_last")(f=f, a=a, b=b))
        proof.have(Product(f(i), (i, a, b)) <= average**count)


def _product(term: Expression, last: Expression) -> Expression:
    return Product(term, (i, a, last))


@book.lemma(
    "product-difference",
    abs(_product(p(i), b) - _product(q(i), b)) <= total(abs(p(i) - q(i))),
    given=[a <= b + 1, each(abs(p(i)) <= 1), each(abs(q(i)) <= 1)],
    title="Products of factors of size at most 1 differ by at most the sum of the differences",
)
def product_difference(proof: Script) -> None:
    """Change one factor at a time. The others have a product of size at most 1."""

    def upto(last: Expression) -> Expression:
        gap: Expression = abs(_product(p(i), last) - _product(q(i), last))
        return (gap <= Sum(abs(p(i) - q(i)), (i, a, last))) & (abs(_product(p(i), last)) <= 1)

    proof.have(upto(a - 1))
    with proof.fix(k, given=[k >= a - 1, k < b, upto(k)]):
        ours, theirs, new, other = _product(p(i), k), _product(q(i), k), p(k + 1), q(k + 1)
        proof.have((abs(new) <= 1) & (abs(other) <= 1))
        proof.have(abs(ours * (new - other)) <= abs(new - other))
        proof.have(abs((ours - theirs) * other) <= abs(ours - theirs))
        proof.have(abs(ours * new - theirs * other) <= abs(ours - theirs) + abs(new - other))
        proof.have(abs(ours * new) <= 1)
        proof.have(upto(k + 1))
    with proof.fix(k, given=[between(k, a - 1, b)]) as every:
        proof.have(upto(k), by=induction(k, a - 1))
    proof.conclude(specialise(every, b))


h = function("h", Integers, Integers, Reals)


def _by_rows(last: Expression) -> Expression:
    return Sum(Sum(h(i, j), (j, a, i)), (i, a, last))


def _by_columns(last: Expression) -> Expression:
    return Sum(Sum(h(i, j), (i, j, last)), (j, a, last))


@book.lemma(
    "sum-over-a-triangle",
    Eq(_by_rows(b), _by_columns(b)),
    given=[a <= b + 1],
    title="A sum over a triangle may be taken by rows or by columns",
)
def sum_over_a_triangle(proof: Script) -> None:
    """One more row adds a term to each column."""
    proof.have(Eq(_by_rows(a - 1), _by_columns(a - 1)))
    with proof.fix(k, given=[k >= a - 1, Eq(_by_rows(k), _by_columns(k))]):
        proof.start(_by_columns(k + 1))
        proof.eq(Sum(Sum(h(i, j), (i, j, k)) + h(k + 1, j), (j, a, k + 1)))
        proof.eq(_by_columns(k) + Sum(h(k + 1, j), (j, a, k + 1)))
        proof.eq(_by_rows(k + 1))
    proof.conclude(induction(b, a - 1))
