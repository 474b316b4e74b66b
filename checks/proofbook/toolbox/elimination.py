"""Gaussian elimination: more than k vectors with k entries are dependent."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.extension import each
from proofbook.toolbox.samples import one_term

i, j, k, m, r = integers("i j k m r")
a = function("a", Integers, Integers, Reals, borel=False)
f = function("f", Integers, Reals, borel=False)
c, b = symbols("c b", Sequences(Reals))


def cancels(coefficients: Any, rows: Any, columns: Any, entry: Any = a) -> Any:
    """With these coefficients, the rows add up to 0 in each column."""
    return each(Eq(Sum(coefficients[i] * entry(i, j), (i, 1, rows)), 0), columns, j)


def is_not_zero(coefficients: Any, rows: Any) -> Any:
    """Some coefficient is not 0."""
    return Exists(i, Ne(coefficients[i], 0), where=between(i, 1, rows))


def is_nontrivial(coefficients: Any, rows: Any) -> Any:
    """Some coefficient is positive."""
    return Exists(i, coefficients[i] > 0, where=between(i, 1, rows))


@book.lemma(
    "picked-term",
    Eq(Sum(indicator(Eq(i, r)) * f(i), (i, 1, m)), f(r)),
    given=[between(r, 1, m)],
    title="An indicator picks one term of a sum",
)
def picked_term(proof: Script) -> None:
    """Every other term is 0."""
    with proof.fix(i):
        proof.have(Eq(indicator(Eq(i, r)) * f(i), f(r) * indicator(Eq(i, r))), by=cases(Eq(i, r)))
    proof.start(Sum(indicator(Eq(i, r)) * f(i), (i, 1, m)))
    proof.eq(Sum(f(r) * indicator(Eq(i, r)), (i, 1, m)))
    proof.eq(f(r), by=one_term(k=r, n=m))


def swapped(index: Any) -> Any:
    return If(Eq(index, r), m, index)


t, scale = symbols("t s")
restored = sequence(If(Eq(i, r), t, If(Eq(i, m), b[r], b[i])), i)


@book.lemma(
    "pivot-restored",
    Eq(Sum(restored[i] * f(i), (i, 1, m)), Sum(b[i] * If(Eq(i, r), f(m), f(i)), (i, 1, m - 1)) + t * f(r)),
    given=[between(r, 1, m)],
    title="A combination of rows, with the last row in the place of row r",
)
def pivot_restored(proof: Script) -> None:
    """The two sums differ in the places r and m alone."""
    ours, theirs = restored[i] * f(i), b[i] * If(Eq(i, r), f(m), f(i))
    change = t * f(i) - b[i] * f(m)
    proof.use(fact("sum_last")(f=Lambda(i, ours), a=1, b=m))
    with proof.assume(Eq(r, m)):
        proof.have(Eq(Sum(ours, (i, 1, m - 1)), Sum(theirs, (i, 1, m - 1))))
        proof.have(pivot_restored.statement)
    with proof.assume(r < m):
        with proof.fix(i, given=[between(i, 1, m - 1)]):
            proof.have(Eq(ours, theirs + indicator(Eq(i, r)) * change), by=cases(Eq(i, r)))
        proof.start(Sum(ours, (i, 1, m - 1)))
        proof.eq(Sum(theirs + indicator(Eq(i, r)) * change, (i, 1, m - 1)))
        proof.eq(Sum(theirs, (i, 1, m - 1)) + change.subs(i, r), by=picked_term(f=Lambda(i, change), m=m - 1))
        proof.have(pivot_restored.statement)


def are_dependent(columns: Any) -> Any:
    return ForAll((m, a), Exists(c, is_not_zero(c, m) & cancels(c, m, columns)), where=m > columns)


@book.lemma("elimination", are_dependent(k), given=[k >= 0], title="Gaussian elimination")
def elimination(proof: Script) -> None:
    """Clear the last column with a pivot row, and combine the other rows by induction."""
    ones, n = sequence(1, i), integers("n")
    with proof.fix(m, a, given=[m > 0]):
        proof.have(is_not_zero(ones, m), by=exhibit(1))
        proof.have(Exists(c, is_not_zero(c, m) & cancels(c, m, 0)), by=exhibit(ones))
    with proof.fix(n, given=[n >= 0, are_dependent(n)]) as step, proof.fix(m, a, given=[m > n + 1]):
        wanted = Exists(c, is_not_zero(c, m) & cancels(c, m, n + 1))
        has_pivot = Exists(r, Ne(a(r, n + 1), 0), where=between(r, 1, m))
        with proof.assume(~has_pivot):
            proof.obtain(b, is_not_zero(b, m) & cancels(b, m, n), by=specialise(are_dependent(n), m, a))
            proof.have(Eq(Sum(b[i] * a(i, n + 1), (i, 1, m)), 0))
            with proof.fix(j, given=[Eq(j, n + 1)]):
                proof.have(Eq(Sum(b[i] * a(i, j), (i, 1, m)), 0), by=rewrite(j, n + 1))
            proof.have(wanted, by=exhibit(b))
        with proof.assume(has_pivot):
            proof.obtain(r, between(r, 1, m) & Ne(a(r, n + 1), 0))
            proof.obtain(scale, Eq(scale * a(r, n + 1), 1), by=exhibit(1 / a(r, n + 1)))
            row = Lambda((i, j), If(Eq(i, r), a(m, j), a(i, j)))
            cleared = Lambda((i, j), row(i, j) - row(i, n + 1) * a(r, j) * scale)
            proof.obtain(
                b,
                is_not_zero(b, m - 1) & cancels(b, m - 1, n, cleared),
                by=specialise(are_dependent(n), m - 1, cleared),
            )
            pivot = -Sum(b[i] * row(i, n + 1), (i, 1, m - 1)) * scale
            found = restored.subs(t, pivot)
            with proof.fix(j, given=[between(j, 1, n + 1)]):
                total = Sum(b[i] * cleared(i, j), (i, 1, m - 1))
                with proof.assume(Eq(j, n + 1)):
                    proof.have(Eq(total, 0), by=rewrite(j, n + 1))
                proof.start(Sum(found[i] * a(i, j), (i, 1, m)))
                proof.eq(total, by=pivot_restored(f=Lambda(i, a(i, j)), t=pivot))
                proof.eq(0)
            proof.obtain(j, between(j, 1, m - 1) & Ne(b[j], 0))
            proof.have(is_not_zero(found, m), by=[exhibit(swapped(j)), cases(Eq(j, r))])
            proof.have(wanted, by=exhibit(found))
        proof.have(wanted, by=cases(has_pivot))
    proof.conclude([induction(k, 0), specialise(step, k)])


@book.lemma(
    "linear-dependence",
    Exists(c, is_nontrivial(c, m) & cancels(c, m, k)),
    given=[k >= 0, m > k],
    title="More than k vectors with k entries are linearly dependent",
)
def linear_dependence(proof: Script) -> None:
    """Eliminate, and scale the coefficients so that one is positive."""
    proof.obtain(
        b, is_not_zero(b, m) & cancels(b, m, k), by=[elimination, specialise(are_dependent(k), m, a)]
    )
    proof.obtain(r, between(r, 1, m) & Ne(b[r], 0))
    scaled = sequence(b[r] * b[i], i)
    proof.have(is_nontrivial(scaled, m), by=exhibit(r))
    proof.have(cancels(scaled, m, k))
    proof.conclude(exhibit(scaled))
