"""Contraction: a Lipschitz map does not raise a class's correlation with random signs."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.elimination import picked_term
from proofbook.toolbox.extension import each, extended, last_sign, random_signs, sigma, sum_extended

Parameters = Space("Theta")
theta, eta = symbols("theta eta", Parameters)
G = function("G", Parameters, Statements)
f, h, p, q = function("f h p q", Parameters, Reals)
a, b = function("a b", Parameters, Integers, Reals)
phi = function("phi", Reals, Reals)
i, j, k, n = integers("i j k n")
B, L, M, K, s, u, v = symbols("B L M K s u v")
has_member = Exists(theta, G(theta))


def largest(value: Any) -> Any:
    """The supremum over the class."""
    return Sup(value, theta, G(theta))


def is_within(value: Any, bound: Any) -> Any:
    """The value is at most `bound` in size, throughout the class."""
    return ForAll(theta, between(value, -bound, bound), where=G(theta))


def includes(value: Any, member: Any = theta) -> Any:
    """The hint that the supremum is at least this member's value."""
    return fact("sup_is_upper_bound")(p=Lambda(theta, G(theta)), f=Lambda(theta, value), y=member)


def at_most(value: Any, bound: Any) -> Any:
    """The hint that there is a supremum, no larger than a bound on every member's value."""
    return fact("sup_is_least")(p=Lambda(theta, G(theta)), f=Lambda(theta, value), c=bound)


ZERO = {p: Lambda(theta, 0), q: Lambda(theta, 0), h: Lambda(theta, 0), a: Lambda((theta, i), 0), M: 0, K: 0}


@book.lemma(
    "equal-suprema",
    Eq(largest(p(theta)), largest(q(theta))),
    given=[ForAll(theta, Eq(p(theta), q(theta)), where=G(theta)), defined(largest(q(theta)))],
    title="Equal functions have equal suprema",
    example=ZERO,
)
def equal_suprema(proof: Script) -> None:
    """Each supremum bounds the other function."""
    proof.have(has_member)
    for one, other in ((p, q), (q, p)):
        with proof.fix(theta, given=[G(theta)]):
            proof.have(one(theta) <= largest(other(theta)), by=includes(other(theta)))
        proof.have(
            largest(one(theta)) <= largest(other(theta)), by=at_most(one(theta), largest(other(theta)))
        )


def both_signs(value: Any) -> Any:
    """Twice the mean, over a fair sign, of the largest h(theta) plus the signed value."""
    return largest(h(theta) + value) + largest(h(theta) - value)


@book.lemma(
    "contraction-step",
    both_signs(p(theta)) <= both_signs(q(theta)),
    given=[
        ForAll((theta, eta), abs(p(theta) - p(eta)) <= abs(q(theta) - q(eta))),
        defined(both_signs(q(theta)), both_signs(p(theta))),
    ],
    title="Contraction, for one sign",
    example=ZERO,
)
def contraction_step(proof: Script) -> None:
    """Of any two members, the one with the larger q takes the positive sign."""
    bound, lower = both_signs(q(theta)), h(theta) - p(theta)
    proof.have(has_member)
    with proof.fix(eta, given=[G(eta)]):
        with proof.fix(theta, given=[G(theta)]):
            members = [
                includes(h(theta) + side * q(theta), member) for side in (1, -1) for member in (theta, eta)
            ]
            proof.have(abs(p(eta) - p(theta)) <= abs(q(eta) - q(theta)))
            proof.have(lower <= bound - h(eta) - p(eta), by=members)
        proof.have(h(eta) + p(eta) <= bound - largest(lower), by=at_most(lower, bound - h(eta) - p(eta)))
    proof.conclude(at_most(h(theta) + p(theta), bound - largest(lower)))


def correlation(values: Any, count: Any, labels: Any = sigma) -> Any:
    return Sum(labels[i] * values(theta, i), (i, 1, count))


def complexity(offset: Any, values: Any, count: Any) -> Any:
    return E(largest(offset + correlation(values, count)), random_signs(count))


def has_bounded_entries(values: Any, count: Any) -> Any:
    return ForAll(theta, each(between(values(theta, i), -M, M), count), where=G(theta))


@book.lemma(
    "complexity-by-last-sign",
    Eq(
        2 * complexity(h(theta), a, k + 1),
        complexity(h(theta) + a(theta, k + 1), a, k) + complexity(h(theta) - a(theta, k + 1), a, k),
    ),
    given=[k >= 0, has_member, is_within(h(theta), K), has_bounded_entries(a, k + 1)],
    title="The last random sign joins the offset",
    example={**ZERO, k: 0},
)
def by_last_sign(proof: Script) -> None:
    """Take the mean over that sign first."""
    proof.have(is_within(a(theta, k + 1), M))
    for side in (1, -1):
        longer = h(theta) + correlation(a, k + 1, extended(sigma, k, side))
        shorter = h(theta) + side * a(theta, k + 1) + correlation(a, k)
        with proof.almost_surely(*random_signs(k)):
            with proof.fix(theta):
                split = sum_extended(w=Lambda((i, s), s * a(theta, i)), S=sigma, n=k, x=side)
                proof.have(Eq(longer, shorter), by=split)
            proof.use(equal_suprema(p=Lambda(theta, longer), q=Lambda(theta, shorter)))
        proof.have(Eq(E(largest(longer), random_signs(k)), E(largest(shorter), random_signs(k))))
    proof.have(defined(complexity(h(theta), a, k + 1)))
    proof.conclude(last_sign(F=Lambda(sigma, largest(h(theta) + correlation(a, k + 1))), n=k))


moves_less = ForAll((i, theta, eta), abs(b(theta, i) - b(eta, i)) <= abs(a(theta, i) - a(eta, i)))


def contracts(count: Any) -> Any:
    compared = complexity(f(theta), b, count) <= complexity(f(theta), a, count)
    return ForAll((f, B), compared, where=is_within(f(theta), B))


@book.lemma(
    "contraction-with-offset",
    complexity(h(theta), b, n) <= complexity(h(theta), a, n),
    given=[
        n >= 0,
        is_within(h(theta), K),
        has_member,
        moves_less,
        has_bounded_entries(a, n),
        has_bounded_entries(b, n),
    ],
    title="Contraction, with a bounded function added",
    example={**ZERO, b: Lambda((theta, i), 0)},
)
def with_offset(proof: Script) -> None:
    """Replace one coordinate at a time. The coordinates that are done go into the added function."""
    with proof.fix(f, B, given=[is_within(f(theta), B)]):
        proof.have(complexity(f(theta), b, 0) <= complexity(f(theta), a, 0))
    with proof.fix(j, given=[j >= 0, (j <= n) >> contracts(j)]), proof.assume(j + 1 <= n):
        proof.have(contracts(j))
        with proof.fix(f, B, given=[is_within(f(theta), B)]):
            new, old, offset = b(theta, j + 1), a(theta, j + 1), f(theta) + correlation(b, j)
            proof.have(is_within(new, M) & is_within(old, M))
            with proof.almost_surely(*random_signs(j)):
                proof.use(
                    contraction_step(h=Lambda(theta, offset), p=Lambda(theta, new), q=Lambda(theta, old))
                )
            for side in (1, -1):
                moved = f(theta) + side * old
                proof.have(is_within(moved, B + M))
                proof.have(
                    complexity(moved, b, j) <= complexity(moved, a, j),
                    by=specialise(contracts(j), Lambda(theta, moved), B + M),
                )
            proof.start(2 * complexity(f(theta), b, j + 1))
            proof.eq(
                complexity(f(theta) + new, b, j) + complexity(f(theta) - new, b, j),
                by=by_last_sign(h=f, K=B, a=b, k=j),
            )
            proof.le(complexity(f(theta) + old, b, j) + complexity(f(theta) - old, b, j))
            proof.le(complexity(f(theta) + old, a, j) + complexity(f(theta) - old, a, j))
            proof.eq(2 * complexity(f(theta), a, j + 1), by=by_last_sign(h=f, K=B, k=j))
            proof.have(complexity(f(theta), b, j + 1) <= complexity(f(theta), a, j + 1))
    with proof.fix(k, given=[k >= 0]) as every_size:
        proof.have((k <= n) >> contracts(k), by=induction(k, 0))
    proof.have(contracts(n), by=specialise(every_size, n))
    proof.conclude(specialise(contracts(n), h, K))


def signed_complexity(value: Any) -> Any:
    return E(largest(2 * Sum(sigma[i] * value, (i, 1, n)) / n), random_signs(n))


before, best = signed_complexity(a(theta, i)), largest(2 * correlation(a, n) / n)
spread = n * E(abs(best), random_signs(n))


@book.lemma(
    "finite-complexity",
    between(a(theta, j), -spread, spread),
    given=[between(j, 1, n), G(theta), defined(before)],
    title="A class of finite complexity is bounded",
    example={**ZERO, j: 1, n: 1},
)
def finite_complexity(proof: Script) -> None:
    """A value is the covariance of its own sign with the correlation, which the supremum bounds."""
    draws, mine = random_signs(n), correlation(a, n)
    with proof.fix(i, given=[between(i, 1, n)]):
        with proof.assume(Eq(i, j)):
            proof.have(Eq(E(sigma[j] * sigma[i], draws), 1), by=rewrite(i, j))
        with proof.assume(Ne(i, j)):
            proof.have(Eq(E(sigma[j] * sigma[i], draws), 0))
        proof.have(Eq(E(sigma[i], draws), 0))
        proof.show(Eq(E(sigma[i] * a(theta, i), draws), 0))
        proof.show(
            Eq(E(sigma[j] * sigma[i] * a(theta, i), draws), indicator(Eq(i, j)) * a(theta, i)),
            by=cases(Eq(i, j)),
        )
    proof.start(E(mine, draws))
    proof.eq(Sum(E(sigma[i] * a(theta, i), draws), (i, 1, n)))
    proof.eq(0)
    proof.start(E(sigma[j] * mine, draws))
    proof.eq(
        Sum(E(sigma[j] * sigma[i] * a(theta, i), draws), (i, 1, n)),
        by=fact("mean_of_sum")(D=draws[1], F=Lambda((i, sigma), sigma[j] * sigma[i] * a(theta, i)), a=1, b=n),
    )
    proof.eq(Sum(indicator(Eq(i, j)) * a(theta, i), (i, 1, n)))
    proof.eq(a(theta, j), by=picked_term(f=Lambda(i, a(theta, i)), r=j, m=n))
    for side in (1, -1):
        with proof.almost_surely(*draws):
            proof.have(Eq(sigma[j], -1) | Eq(sigma[j], 1))
            proof.have(2 * mine / n <= best, by=includes(2 * mine / n))
            proof.have(mine + side * sigma[j] * mine <= n * abs(best), by=abbreviate(best, mine))
        proof.have(E(mine, draws) + side * E(sigma[j] * mine, draws) <= spread)


stretches = ForAll((u, v), abs(phi(u) - phi(v)) <= L * abs(u - v))


@book.lemma(
    "contraction",
    signed_complexity(phi(a(theta, i))) <= L * before,
    given=[n >= 1, stretches, defined(before)],
    title="The contraction inequality, without absolute values",
    example={**ZERO, phi: Lambda(u, u), L: 1, n: 1},
)
def contraction(proof: Script) -> None:
    """A map with Lipschitz constant L multiplies the mean of a class's largest correlation with random signs
    by at most L."""
    mapped, scaled = Lambda((theta, i), 2 * phi(a(theta, i)) / n), Lambda((theta, i), 2 * L * a(theta, i) / n)
    proof.have(L >= 0, by=specialise(stretches, 1, 0))
    with proof.almost_surely(*random_signs(n)):
        proof.have(has_member)
    proof.have(has_member)
    proof.obtain(K, Eq(K, spread), by=exhibit(spread))
    proof.obtain(M, Eq(M, 2 * (abs(phi(0)) + L * K) / n), by=exhibit(2 * (abs(phi(0)) + L * K) / n))
    with proof.fix(theta, given=[G(theta)]), proof.fix(i, given=[between(i, 1, n)]):
        proof.have(between(a(theta, i), -K, K), by=finite_complexity(j=i))
        proof.have(
            abs(phi(a(theta, i)) - phi(0)) <= L * abs(a(theta, i)), by=specialise(stretches, a(theta, i), 0)
        )
        proof.have(L * abs(a(theta, i)) <= L * K)
        proof.have(between(mapped(theta, i), -M, M) & between(scaled(theta, i), -M, M), by=abbreviate(spread))
    with proof.fix(i, theta, eta):
        proof.have(
            abs(mapped(theta, i) - mapped(eta, i)) <= abs(scaled(theta, i) - scaled(eta, i)),
            by=specialise(stretches, a(theta, i), a(eta, i)),
        )
    with proof.almost_surely(*random_signs(n)):
        with proof.fix(theta, given=[G(theta)]):
            proof.have(2 * correlation(a, n) / n <= best, by=includes(2 * correlation(a, n) / n))
            proof.have(correlation(scaled, n) <= L * best, by=abbreviate(best))
        proof.have(largest(correlation(scaled, n)) <= L * best, by=at_most(correlation(scaled, n), L * best))
    at_the_end = with_offset(a=scaled, b=mapped, h=Lambda(theta, 0), K=0)
    proof.start(signed_complexity(phi(a(theta, i))))
    proof.le(complexity(0, scaled, n), by=at_the_end)
    proof.le(L * before)
