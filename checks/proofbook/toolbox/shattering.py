"""The labellings that a class of classifiers gives to points, and the split behind Sauer's lemma.

The labellings of n points are counted as 2^n times the chance that n fair signs form one of them.
"""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.extension import each, extended, last_sign, random_signs, sigma

Inputs, Parameters = Space("X"), Space("Theta")
u = symbols("u", Inputs)
theta, eta = symbols("theta eta", Parameters)
x, y = symbols("x y", Sequences(Inputs))
g = function("g", Parameters, Inputs, Reals)
G, H = function("G H", Parameters, Statements)
i, j, k, m, n = integers("i j k m n")
s = symbols("s")
binary = ForAll((theta, u), Eq(g(theta, u), -1) | Eq(g(theta, u), 1))
CONSTANT = {g: Lambda((theta, u), 1)}


def agrees(parameter: Any, labels: Any, points: Any, count: Any) -> Any:
    return each(Eq(g(parameter, points[i]), labels[i]), count)


def realises(members: Any, labels: Any, points: Any, count: Any) -> Any:
    return Exists(theta, members(theta) & agrees(theta, labels, points, count))


def share(members: Any, points: Any, count: Any) -> Any:
    return P(realises(members, sigma, points, count), random_signs(count))


def labellings(members: Any, points: Any, count: Any) -> Any:
    return 2**count * share(members, points, count)


def giving(label: Any, point: Any) -> Any:
    """The members that give the point this label."""
    return Lambda(theta, G(theta) & Eq(g(theta, point), label))


@book.lemma(
    "labelling-extended",
    Iff(realises(G, extended(sigma, n, s), x, n + 1), realises(giving(s, x[n + 1]), sigma, x, n)),
    given=[n >= 0],
    title="A labelling of one more point",
)
def labelling_extended(proof: Script) -> None:
    """The same member serves on both sides."""
    longer = extended(sigma, n, s)
    with proof.assume(realises(G, longer, x, n + 1)):
        proof.obtain(eta, G(eta) & agrees(eta, longer, x, n + 1))
        proof.have(Eq(g(eta, x[n + 1]), s), by=specialise(agrees(eta, longer, x, n + 1), n + 1))
        proof.have(realises(giving(s, x[n + 1]), sigma, x, n), by=exhibit(eta))
    with proof.assume(realises(giving(s, x[n + 1]), sigma, x, n)):
        proof.obtain(eta, giving(s, x[n + 1])(eta) & agrees(eta, sigma, x, n))
        with proof.fix(i, given=[Eq(i, n + 1)]):
            proof.have(Eq(g(eta, x[i]), s), by=rewrite(i, n + 1))
        proof.have(realises(G, longer, x, n + 1), by=exhibit(eta))


plus, minus = giving(1, x[n + 1]), giving(-1, x[n + 1])


@book.lemma(
    "labellings-by-last-point",
    Eq(2 * share(G, x, n + 1), share(plus, x, n) + share(minus, x, n)),
    given=[n >= 0],
    title="The labellings of n + 1 points, by the label of the last",
)
def by_last_point(proof: Script) -> None:
    """Each comes from the members that give the last point its label."""
    for label, members in ((1, plus), (-1, minus)):
        event = realises(G, extended(sigma, n, label), x, n + 1)
        with proof.fix(sigma):
            proof.use(labelling_extended(s=label))
            proof.have(Eq(indicator(event), indicator(realises(members, sigma, x, n))))
        proof.have(Eq(P(event, random_signs(n)), share(members, x, n)))
    proof.conclude(last_sign(F=Lambda(sigma, indicator(realises(G, sigma, x, n + 1)))))


T = symbols("t", Parameters)


def describes(borel_set: Any, members: Any, count: Any) -> Any:
    outputs = sequence(g(eta, x[i]), i)
    return ForAll(eta, Iff(borel_set(eta), realises(members, outputs, x, count)))


K, K_plus, K_minus = function("K K_1 K_2", Parameters, Statements)


def are_borel(count: Any) -> Any:
    return ForAll(G, Exists(K, describes(K, G, count)))


@book.lemma(
    "labellings-are-borel",
    are_borel(n),
    given=[n >= 0, binary],
    title="The classifiers that label n points as some member does form a Borel set",
    example=CONSTANT,
)
def labellings_are_borel(proof: Script) -> None:
    """There are finitely many labellings, and one more point splits each set in two."""
    outputs = sequence(g(eta, x[i]), i)
    with proof.fix(G):
        proof.have(Exists(K, describes(K, G, 0)), by=exhibit(Lambda(eta, Exists(theta, G(theta)))))
    with proof.fix(m, given=[m >= 0, are_borel(m)]) as step, proof.fix(G):
        last = x[m + 1]
        for half, label in ((K_plus, 1), (K_minus, -1)):
            proof.obtain(
                half,
                describes(half, giving(label, last), m),
                by=specialise(are_borel(m), giving(label, last)),
            )
        both = Lambda(eta, (Eq(g(eta, last), 1) & K_plus(eta)) | (Eq(g(eta, last), -1) & K_minus(eta)))
        with proof.fix(eta):
            for label in (1, -1):
                members = giving(label, last)
                with proof.assume(Eq(g(eta, last), label), realises(G, outputs, x, m + 1)):
                    proof.obtain(T, G(T) & agrees(T, outputs, x, m + 1))
                    proof.have(Eq(g(T, last), label), by=specialise(agrees(T, outputs, x, m + 1), m + 1))
                    proof.have(realises(members, outputs, x, m), by=exhibit(T))
                with proof.assume(Eq(g(eta, last), label), realises(members, outputs, x, m)):
                    proof.obtain(T, members(T) & agrees(T, outputs, x, m))
                    with proof.fix(i, given=[Eq(i, m + 1)]):
                        proof.have(Eq(g(T, x[i]), outputs[i]), by=rewrite(i, m + 1))
                    proof.have(realises(G, outputs, x, m + 1), by=exhibit(T))
            proof.have(Eq(g(eta, last), -1) | Eq(g(eta, last), 1), by=specialise(binary, eta, last))
            for half, label in ((K_plus, 1), (K_minus, -1)):
                known = describes(half, giving(label, last), m)
                proof.have(
                    Iff(half(eta), realises(giving(label, last), outputs, x, m)), by=specialise(known, eta)
                )
            proof.have(Iff(both(eta), realises(G, outputs, x, m + 1)))
        proof.have(Exists(K, describes(K, G, m + 1)), by=exhibit(both))
    proof.conclude([induction(n, 0), specialise(step, n)])


def is_among(count: Any, among: Any, points: Any = y) -> Any:
    return each(Exists(j, between(j, 1, among) & Eq(points[i], x[j])), count)


def shatters_some(members: Any, count: Any, among: Any) -> Any:
    return Exists(y, is_among(count, among) & Eq(labellings(members, y, count), 2**count))


def imitated(members: Any) -> Any:
    """Each member of H labels the first n points as one of `members` does."""
    return ForAll(eta, realises(members, sequence(g(eta, x[i]), i), x, n), where=H(eta))


z = symbols("z", Sequences(Inputs))


@book.lemma(
    "imitated-labellings",
    realises(G, sigma, z, k),
    given=[imitated(G), is_among(k, n), each(Eq(z[i], y[i]), k), realises(H, sigma, y, k)],
    title="A class that imitates another on n points has its labellings on any of them",
    example={k: 0, n: 0},
)
def imitated_labellings(proof: Script) -> None:
    """Take the member that imitates."""
    outputs = sequence(g(eta, x[i]), i)
    proof.obtain(eta, H(eta) & agrees(eta, sigma, y, k))
    proof.obtain(T, G(T) & agrees(T, outputs, x, n), by=specialise(imitated(G), eta))
    with proof.fix(i, given=[between(i, 1, k)]):
        proof.obtain(j, between(j, 1, n) & Eq(y[i], x[j]))
        proof.have(Eq(g(T, x[j]), g(eta, x[j])) & Eq(g(eta, y[i]), sigma[i]))
        proof.have(Eq(g(T, z[i]), sigma[i]), by=[rewrite(z[i], y[i]), rewrite(y[i], x[j])])
    proof.conclude(exhibit(T))


@book.lemma(
    "shatters-one-more",
    shatters_some(G, k + 1, n + 1),
    given=[n >= 0, k >= 0, imitated(plus), imitated(minus), shatters_some(H, k, n)],
    title="Labellings that extend both ways shatter one more point",
    example={k: 0, n: 0, g: Lambda((j, u), 2 * j - 1), G: Lambda(j, between(j, 0, 1)), H: Lambda(j, true)},
)
def shatters_one_more(proof: Script) -> None:
    """Add the last point to those that are shattered. Either label of it leaves them shattered."""
    proof.obtain(z, is_among(k, n, z) & Eq(labellings(H, z, k), 2**k))
    proof.have(Eq(share(H, z, k), 1))
    more = extended(z, k, x[n + 1])
    for members in (plus, minus):
        with proof.fix(sigma), proof.assume(realises(H, sigma, z, k)):
            proof.use(imitated_labellings(G=members, y=z, z=more))
        proof.have(share(members, more, k) >= share(H, z, k))
        proof.have(share(members, more, k) <= 1)
    proof.have(Eq(share(G, more, k + 1), 1), by=by_last_point(x=more, n=k))
    with proof.fix(i, given=[between(i, 1, k + 1)]):
        among = Exists(j, between(j, 1, n + 1) & Eq(more[i], x[j]))
        with proof.assume(i <= k):
            proof.obtain(m, between(m, 1, n) & Eq(z[i], x[m]))
            proof.have(among, by=exhibit(m))
        with proof.assume(i > k):
            proof.have(among, by=[rewrite(i, k + 1), exhibit(n + 1)])
        proof.have(among)
    proof.conclude(exhibit(more))


def splits(members: Any) -> Any:
    one_more = ForAll(k, shatters_some(G, k + 1, n + 1), where=(k >= 0) & shatters_some(members, k, n))
    return Eq(labellings(G, x, n + 1), labellings(G, x, n) + labellings(members, x, n)) & one_more


@book.lemma(
    "one-point-split",
    Exists(H, splits(H)),
    given=[n >= 0, binary],
    title="The split behind Sauer's lemma",
    example=CONSTANT,
)
def one_point_split(proof: Script) -> None:
    """The labellings of n + 1 points are those of the first n, and once more those that extend both ways.
    Whatever the latter shatter, the whole class shatters together with the last point."""
    outputs = sequence(g(eta, x[i]), i)
    proof.obtain(K, describes(K, minus, n), by=[labellings_are_borel, specialise(are_borel(n), minus)])
    both_ways = Lambda(theta, plus(theta) & K(theta))
    events = [realises(members, sigma, x, n) for members in (G, both_ways, plus, minus)]
    some, both, as_plus, as_minus = events
    with proof.fix(eta, given=[both_ways(eta)]):
        proof.show(realises(plus, outputs, x, n), by=exhibit(eta))
        proof.show(realises(minus, outputs, x, n), by=specialise(describes(K, minus, n), eta))
    with proof.fix(sigma):
        for half, members in ((as_plus, plus), (as_minus, minus)):
            with proof.assume(half):
                proof.obtain(T, members(T) & agrees(T, sigma, x, n))
                proof.have(some, by=exhibit(T))
        with proof.assume(some):
            proof.obtain(T, G(T) & agrees(T, sigma, x, n))
            proof.have(Eq(g(T, x[n + 1]), -1) | Eq(g(T, x[n + 1]), 1), by=specialise(binary, T, x[n + 1]))
            for half, label in ((as_plus, 1), (as_minus, -1)):
                with proof.assume(Eq(g(T, x[n + 1]), label)):
                    proof.have(half, by=exhibit(T))
            proof.have(indicator(as_plus) + indicator(as_minus) >= 1)
        with proof.assume(both):
            proof.obtain(eta, both_ways(eta) & agrees(eta, sigma, x, n))
            proof.show(as_plus, by=exhibit(eta))
            proof.obtain(T, minus(T) & agrees(T, outputs, x, n), by=specialise(describes(K, minus, n), eta))
            proof.show(as_minus, by=exhibit(T))
        with proof.assume(as_plus, as_minus):
            proof.obtain(eta, plus(eta) & agrees(eta, sigma, x, n))
            proof.obtain(T, minus(T) & agrees(T, sigma, x, n))
            proof.have(realises(minus, outputs, x, n), by=exhibit(T))
            proof.have(K(eta), by=specialise(describes(K, minus, n), eta))
            proof.have(both, by=exhibit(eta))
        proof.have(Eq(indicator(as_plus) + indicator(as_minus), indicator(some) + indicator(both)))
    proof.have(Eq(share(plus, x, n) + share(minus, x, n), share(G, x, n) + share(both_ways, x, n)))
    proof.use(by_last_point)
    proof.have(Eq(2 ** (n + 1), 2 * 2**n))
    proof.have(Eq(labellings(G, x, n + 1), labellings(G, x, n) + labellings(both_ways, x, n)))
    with proof.fix(k, given=[k >= 0, shatters_some(both_ways, k, n)]):
        proof.use(shatters_one_more(H=both_ways))
    proof.conclude(exhibit(both_ways))
