"""The divergence kl(q, p) between two coins, and the PAC-Bayes bound that is stated with it.

kl is the sum of two parts, one for each side of the coin. Each part is a supremum of functions that are
linear in q and p. That gives its convexity and Chernoff's bound alike, and needs no limit at 0 or 1.
"""

from typing import Any

from proofbook import (
    E,
    Eq,
    ForAll,
    If,
    Lambda,
    Laws,
    P,
    Script,
    Sequences,
    Space,
    Statements,
    Sum,
    abbreviate,
    almost_surely,
    between,
    cases,
    define,
    defined,
    exhibit,
    exp,
    fact,
    false,
    floor,
    function,
    indicator,
    induction,
    integers,
    log,
    random,
    rewrite,
    sample,
    specialise,
    symbols,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.samples import sample_generating_function
from proofbook.toolbox.tails import chernoff

q, p, a, b, c = symbols("q p a b c")
# With 0 log 0 = 0. It has no value where it is infinite: if p is 0 or 1, and q is not.
kl = define(
    r"\mathrm{kl}(#1, #2)",
    If(q > 0, q * log(q / p), 0) + If(q < 1, (1 - q) * log((1 - q) / (1 - p)), 0),
    q,
    p,
)
part = define(r"d(#1, #2)", If((q > 0) & (p > 0), q * log(q / p) - q + p, p), q, p)
# This agrees with kl wherever that is finite, and has a value everywhere.
parts = define(r"\widetilde{\mathrm{kl}}(#1, #2)", part(q, p) + part(1 - q, 1 - p), q, p)
covered = define(r"#1 \ll #2", ((q > 0) >> (p > 0)) & ((q < 1) >> (p < 1)), q, p)
COINS = [between(q, 0, 1), between(p, 0, 1)]


def line(slope: Any, q: Any, p: Any) -> Any:
    return q * log(slope) - p * slope + p


@book.lemma(
    "kl-from-parts",
    Eq(kl(q, p), parts(q, p)),
    given=[*COINS, covered(q, p)],
    title="kl is the sum of its two parts",
)
def kl_from_parts(proof: Script) -> None:
    """The linear terms of the two parts cancel."""
    proof.have(Eq(If(q > 0, q * log(q / p), 0), part(q, p) + q - p), by=cases(q > 0))
    proof.have(
        Eq(If(q < 1, (1 - q) * log((1 - q) / (1 - p)), 0), part(1 - q, 1 - p) + p - q), by=cases(q < 1)
    )


@book.lemma(
    "kl-part-over-lines",
    line(a, q, p) <= part(q, p),
    given=[q >= 0, p >= 0, (q > 0) >> (p > 0), a > 0],
    title="Each part of kl lies over a family of planes",
)
def part_over_lines(proof: Script) -> None:
    """This is log x <= x - 1, at x = a p / q."""
    with proof.assume(q > 0):
        proof.have(line(a, q, p) <= q * log(q / p) - q + p)


under_all = ForAll(a, line(a, q, p) <= c, where=a > 0)


@book.lemma(
    "kl-part-is-least",
    ((q > 0) >> (p > 0)) & (part(q, p) <= c),
    given=[q >= 0, p >= 0, under_all],
    title="Each part of kl is the least such function",
    example={q: 0, p: 0, c: 0},
)
def part_is_least(proof: Script) -> None:
    """The plane at a = q/p touches it. If q or p is 0, a small or a large a does as well."""
    with proof.assume(q > 0, p <= 0):
        proof.have(q * log(exp((c + 1) / q)) <= c, by=specialise(under_all, exp((c + 1) / q)))
        proof.have(false)
    with proof.assume(q > 0, p > 0):
        proof.have(q * log(q / p) - q + p <= c, by=specialise(under_all, q / p))
    proof.have(c >= 0, by=specialise(under_all, 1))
    with proof.assume(q <= 0, p > c):
        proof.have(false, by=specialise(under_all, (p - c) / (2 * p)))


under_both = ForAll((a, b), line(a, q, p) + line(b, 1 - q, 1 - p) <= c, where=(a > 0) & (b > 0))


@book.lemma(
    "kl-is-least",
    covered(q, p) & (parts(q, p) <= c),
    given=[*COINS, under_both],
    title="A bound on all the planes bounds kl",
    example={q: 1, p: 1, c: 1},
)
def kl_is_least(proof: Script) -> None:
    """Take the supremum over one part, then over the other."""
    with proof.fix(b, given=[b > 0]) as first_part:
        with proof.fix(a, given=[a > 0]):
            proof.have(line(a, q, p) <= c - line(b, 1 - q, 1 - p), by=specialise(under_both, a, b))
        proof.use(part_is_least(c=c - line(b, 1 - q, 1 - p)))
    proof.have((q > 0) >> (p > 0), by=specialise(first_part, 1))
    with proof.fix(a, given=[a > 0]):
        proof.have(line(a, 1 - q, 1 - p) <= c - part(q, p), by=specialise(first_part, a))
    proof.use(part_is_least(q=1 - q, p=1 - p, c=c - part(q, p)))


X, Y = random("X Y")


@book.lemma(
    "kl-is-convex",
    kl(E(X), E(Y)) <= E(parts(X, Y)),
    given=[between(X, 0, 1), between(Y, 0, 1), covered(X, Y), defined(E(parts(X, Y)))],
    title="Jensen's inequality for kl",
    example={X: 1, Y: 1},
)
def kl_is_convex(proof: Script) -> None:
    """Each plane passes through the means, and lies under kl."""
    proof.have(between(E(X), 0, 1) & between(E(Y), 0, 1))
    with proof.fix(a, b, given=[a > 0, b > 0]):
        plane = line(a, X, Y) + line(b, 1 - X, 1 - Y)
        with proof.almost_surely():
            proof.have(
                plane <= parts(X, Y), by=[part_over_lines(q=X, p=Y), part_over_lines(q=1 - X, p=1 - Y, a=b)]
            )
        proof.start(line(a, E(X), E(Y)) + line(b, 1 - E(X), 1 - E(Y)))
        proof.eq(E(plane))
        proof.le(E(parts(X, Y)))
    proof.use(kl_is_least(q=E(X), p=E(Y), c=E(parts(X, Y))))
    proof.use(kl_from_parts(q=E(X), p=E(Y)))


inside_pinsker = book.lemma(
    "pinsker-inside",
    q * log(q / p) + (1 - q) * log((1 - q) / (1 - p)) >= 2 * (q - p) ** 2,
    given=[q > 0, q < 1, p > 0, p < 1],
    title="Pinsker's inequality for two coins that can fall either way",
    intuition="The difference vanishes at p = q, and its slope in p has the sign of p − q.",
)


@book.lemma(
    "binary-pinsker",
    kl(q, p) >= 2 * (q - p) ** 2,
    given=[*COINS, defined(kl(q, p))],
    title="Pinsker's inequality for two coins",
)
def binary_pinsker(proof: Script) -> None:
    """A coin that always falls one way leaves a single logarithm."""
    with proof.assume(q > 0, q < 1):
        proof.have((p > 0) & (p < 1))
        proof.use(inside_pinsker)
    with proof.assume(Eq(q, 0)):
        proof.have(p < 1)
        proof.have(log(1 / (1 - p)) >= 2 * p**2)
        proof.have(kl(q, p) >= 2 * (q - p) ** 2, by=rewrite(q, 0))
    with proof.assume(Eq(q, 1)):
        proof.have(p > 0)
        proof.have(log(1 / p) >= 2 * (1 - p) ** 2)
        proof.have(kl(q, p) >= 2 * (q - p) ** 2, by=rewrite(q, 1))


Z = Space("A")
z, D, S = symbols("z", Z), symbols("D", Laws(Z)), symbols("S", Sequences(Z))
A = function("A", Z, Statements)
n, i, k = integers("n i k")
draws = (S, sample(D, n))
count, chance = Sum(indicator(A(S[i])), (i, 1, n)), P(A(z), (z, D))


@book.lemma(
    "count-is-whole",
    Eq(floor(count), count) & between(count, 0, n),
    given=[n >= 1],
    title="A count is a whole number",
)
def count_is_whole(proof: Script) -> None:
    """Each draw adds 0 or 1."""
    proof.have(between(count, 0, n))
    so_far, further = count.subs(n, k), count.subs(n, k + 1)
    with proof.fix(k, given=[k >= 0, Eq(floor(so_far), so_far)]):
        whole = floor(so_far) + indicator(A(S[k + 1]))
        proof.have(Eq(further, whole), by=fact("sum_last")(f=Lambda(i, indicator(A(S[i]))), a=1, b=k + 1))
        proof.have(Eq(floor(further), further), by=rewrite(further, whole))
    proof.have(Eq(floor(count), count), by=induction(n, 0))


undo_logarithm = book.lemma(
    "undo-logarithm",
    p * exp(c) <= 1,
    given=[p > 0, c <= -log(p)],
    title="A bound on a logarithm, undone",
    intuition="The exponential increases.",
)
take_logarithm = book.lemma(
    "take-logarithm",
    log(p) <= a + b,
    given=[p > 0, p <= exp(a) * exp(b)],
    title="The logarithm of a bound",
    intuition="The logarithm increases.",
)
exactly = P(Eq(count, k), draws)


@book.lemma(
    "count-probability",
    (exactly > 0) >> (covered(k / n, chance) & (exactly * exp(n * parts(k / n, chance)) <= 1)),
    given=[n >= 1, between(k, 0, n)],
    title="Chernoff's bound for one value of a count",
)
def count_probability(proof: Script) -> None:
    """Every plane gives a bound on the probability of seeing the event just k times, and so their supremum
    does."""
    proof.have(between(chance, 0, 1) & between(k / n, 0, 1))
    with proof.assume(exactly > 0):
        with proof.fix(a, b, given=[a > 0, b > 0]):
            score = log(b) + (log(a) - log(b)) * indicator(A(z))
            total, level = Sum(score.subs(z, S[i]), (i, 1, n)), k * log(a) + (n - k) * log(b)
            rate = chance * a + (1 - chance) * b - 1
            proof.start(E(exp(score), (z, D)))
            proof.eq(E(b + (a - b) * indicator(A(z)), (z, D)))
            proof.eq(rate + 1)
            proof.le(exp(rate), by=abbreviate(rate))
            proof.use(sample_generating_function(f=Lambda(z, score), t=1, c=rate))
            proof.start(exactly)
            proof.le(P(total >= level, draws))
            proof.le(exp(-level) * E(exp(total), draws), by=chernoff(X=total, c=level, t=1).under(*draws))
            proof.le(exp(-level) * exp(n * rate))
            proof.have(log(exactly) <= n * rate - level, by=take_logarithm(p=exactly, a=-level, b=n * rate))
            proof.have(line(a, k / n, chance) + line(b, 1 - k / n, 1 - chance) <= -log(exactly) / n)
        proof.use(kl_is_least(q=k / n, p=chance, c=-log(exactly) / n))
        proof.have(n * parts(k / n, chance) <= -log(exactly), by=abbreviate(parts(k / n, chance)))
        proof.use(undo_logarithm(p=exactly, c=n * parts(k / n, chance)))
        proof.have(covered(k / n, chance) & (exactly * exp(n * parts(k / n, chance)) <= 1))


@book.lemma(
    "kl-moment",
    almost_surely(covered(count / n, chance), draws) & (E(exp(n * parts(count / n, chance)), draws) <= n + 1),
    given=[n >= 1],
    title="The exponential moment of kl is at most n + 1",
)
def kl_moment(proof: Script) -> None:
    """A count has n + 1 values, and each adds at most 1 to the mean."""
    weight = exp(n * parts(k / n, chance))
    term = weight * indicator(Eq(count, k))
    with proof.fix(k, given=[between(k, 0, n)]):
        proof.use(count_probability)
        proof.have(exactly >= 0)
        proof.show(E(term, draws) <= 1, by=abbreviate(weight))
    with proof.fix(k):
        with proof.assume(between(k, 0, n), ~covered(k / n, chance)):
            proof.use(count_probability)
            proof.have(exactly >= 0)
            proof.use(fact("mean_zero")(D=draws[1], f=Lambda(S, indicator(Eq(count, k)))))
        proof.have(
            almost_surely((between(k, 0, n) & Eq(count, k)) >> covered(k / n, chance), draws),
            by=cases(between(k, 0, n) & ~covered(k / n, chance)),
        )
    proof.use(
        fact("almost_all")(
            D=draws[1], p=Lambda((k, S), (between(k, 0, n) & Eq(count, k)) >> covered(k / n, chance))
        )
    )
    j = integers("j")
    with proof.almost_surely(*draws):
        proof.use(count_is_whole)
        proof.obtain(j, Eq(count, j), by=exhibit(floor(count)))
        proof.have(covered(j / n, chance))
        proof.have(
            weight.subs(k, j) <= Sum(term, (k, 0, n)),
            by=fact("sum_term_le")(f=Lambda(k, term), a=0, b=n, j=j),
        )
        proof.show(covered(count / n, chance))
        proof.show(exp(n * parts(count / n, chance)) <= Sum(term, (k, 0, n)), by=rewrite(count, j))
    proof.start(E(exp(n * parts(count / n, chance)), draws))
    proof.le(E(Sum(term, (k, 0, n)), draws))
    proof.eq(
        Sum(E(term, draws), (k, 0, n)), by=fact("mean_of_sum")(D=draws[1], F=Lambda((k, S), term), a=0, b=n)
    )
    proof.le(n + 1)
