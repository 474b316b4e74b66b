"""Symmetrisation: a class's deviations from its means are bounded by its correlation with random signs.

The draws are given their signs one at a time, so no second sample is needed. The convex function is cut off
outside the range that matters, so that every mean exists.
"""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import supporting_line
from proofbook.toolbox.extension import (
    exchange_bounded,
    extended,
    last_sign,
    random_signs,
    sigma,
    sum_extended,
)
from proofbook.toolbox.random_signs import (
    G,
    Parameters,
    at_most,
    equal_suprema,
    has_member,
    includes,
    is_within,
    largest,
    theta,
)

A = Space("A")
z, D, S = symbols("z", A), symbols("D", Laws(A)), symbols("S", Sequences(A))
f, p, q = function("f p q", Parameters, A, Reals)
g, h = function("g h", Parameters, Reals)
phi, psi = function("phi psi", Reals, Reals)
i, j, k, n = integers("i j k n")
a, b, t, u, v, x, y, B, C, K, M, R = symbols("a b t u v x y B C K M R")
one = (z, D)


def increases(curve: Any) -> Any:
    return ForAll((u, v), curve(u) <= curve(v), where=u <= v)


midpoints = ForAll((u, v), 2 * phi((u + v) / 2) <= phi(u) + phi(v))


@book.lemma(
    "midpoint-convex",
    ForAll((x, u, y), (y - x) * phi(u) <= (y - u) * phi(x) + (u - x) * phi(y), where=(x < u) & (u < y)),
    given=[increases(phi), midpoints],
    title="An increasing function that is convex at midpoints is convex",
    example={phi: Lambda(u, u)},
)
def midpoint_convex(proof: Script) -> None:
    """Its excess over a chord is bounded. Each point is midway between an end and another point, so the
    largest excess is at most half of itself."""
    with proof.fix(x, y, given=[x < y]) as under_chords:
        excess = Lambda(t, (y - x) * phi(t) - (y - t) * phi(x) - (t - x) * phi(y))
        inside, crude = Lambda(t, between(t, x, y)), (y - x) * (phi(y) - phi(x))
        top, family = Sup(excess(t), t, inside(t)), {"p": inside, "f": excess}
        proof.have(Exists(t, inside(t)), by=exhibit(x))
        with proof.fix(t, given=[inside(t)]):
            proof.have((phi(t) <= phi(y)) & (phi(x) <= phi(y)))
            proof.have(excess(t) <= crude)
        proof.have(defined(top), by=fact("sup_is_least")(**family, c=crude))
        with proof.fix(t, given=[inside(t)]):
            for end, is_nearer in ((x, 2 * t <= x + y), (y, 2 * t >= x + y)):
                with proof.assume(is_nearer):
                    other = 2 * t - end
                    proof.have(2 * phi(t) <= phi(end) + phi(other), by=specialise(midpoints, end, other))
                    proof.have(2 * excess(t) <= excess(other))
                    proof.have(excess(t) <= top / 2, by=fact("sup_is_upper_bound")(**family, y=other))
            proof.have(excess(t) <= top / 2)
        proof.have(top <= 0, by=fact("sup_is_least")(**family, c=top / 2))
        with proof.fix(t, given=[inside(t)]):
            proof.have(excess(t) <= 0)
    with proof.fix(x, u, y, given=[x < u, u < y]):
        proof.have(excess(u) <= 0, by=specialise(under_chords, x, y, u))


is_bounded = ForAll(u, between(psi(u), -B, B))
cut_off = [increases(phi), midpoints, is_bounded, ForAll(u, Eq(psi(u), phi(u)), where=between(u, -R, R))]
ZERO = {
    **dict.fromkeys((phi, psi), Lambda(u, 0)),
    **dict.fromkeys((f, p, q), Lambda((theta, z), 0)),
    **dict.fromkeys((a, b, B, K, M, R), 0),
    h: Lambda(theta, 0),
    n: 1,
}


def is_at_most(values: Any, bound: Any = M) -> Any:
    return ForAll((theta, z), between(values(theta, z), -bound, bound), where=G(theta))


@book.lemma(
    "supremum-within",
    between(largest(h(theta)), -K, K),
    given=[has_member, is_within(h(theta), K)],
    title="A supremum keeps the bounds of its function",
    example=ZERO,
)
def supremum_within(proof: Script) -> None:
    """It is at least the value at any member."""
    member = symbols("eta", Parameters)
    proof.have(largest(h(theta)) <= K, by=at_most(h(theta), K))
    proof.obtain(member, G(member))
    proof.have(h(member) >= -K)
    proof.conclude(includes(h(theta), member))


def gains_a_sign(offset: Any, plain: Any, signed: Any) -> Any:
    either = psi(largest(offset + signed)) + psi(largest(offset - signed))
    return 2 * E(psi(largest(offset + plain)), one) <= E(either, one)


@book.lemma(
    "symmetrise-one-draw",
    gains_a_sign(h(theta), E(f(theta, z), one) - f(theta, z), 2 * f(theta, z)),
    given=[*cut_off, has_member, is_within(h(theta), K), is_at_most(f), R >= K + 2 * M],
    title="Symmetrisation, for one draw",
    example=ZERO,
)
def one_draw(proof: Script) -> None:
    """The centred draw is midway between twice its mean and twice its opposite. Convexity separates the two,
    and Jensen's inequality draws the mean afresh."""
    mean = E(f(theta, z), one)
    plus, minus, centred = (
        h(theta) + part for part in (2 * f(theta, z), -2 * f(theta, z), mean - f(theta, z))
    )
    with proof.fix(theta, given=[G(theta)]):
        proof.have(between(mean, -M, M))
    with proof.fix(z):
        for value in (plus, minus, centred):
            proof.show(between(largest(value), -R, R), by=supremum_within(h=Lambda(theta, value), K=R))
    top = E(largest(plus), one)
    proof.have(between(top, -R, R))
    proof.obtain(
        t, ForAll(y, phi(y) >= phi(top) + t * (y - top)), by=[midpoint_convex, supporting_line(f=phi, u=top)]
    )
    with proof.fix(theta, given=[G(theta)]):
        with proof.fix(z):
            proof.have(plus <= largest(plus), by=includes(plus))
        proof.have(h(theta) + 2 * mean <= top)
    with proof.fix(z):
        middle = (top + largest(minus)) / 2
        with proof.fix(theta, given=[G(theta)]):
            proof.have(centred <= middle, by=includes(minus))
        proof.have(largest(centred) <= middle, by=at_most(centred, middle))
        for value in (plus, minus, centred):
            proof.have(
                Eq(psi(largest(value)), phi(largest(value))), by=specialise(cut_off[-1], largest(value))
            )
        proof.have(
            phi(largest(centred)) <= phi(middle), by=specialise(increases(phi), largest(centred), middle)
        )
        proof.have(
            2 * phi(middle) <= phi(top) + phi(largest(minus)), by=specialise(midpoints, top, largest(minus))
        )
        proof.have(phi(largest(plus)) >= phi(top) + t * (largest(plus) - top))
        proof.have(
            2 * psi(largest(centred)) + t * (largest(plus) - top) <= psi(largest(plus)) + psi(largest(minus))
        )
    either = E(psi(largest(plus)) + psi(largest(minus)), one)
    proof.have(2 * E(psi(largest(centred)), one) + t * E(largest(plus) - top, one) <= either)
    proof.have(Eq(E(largest(plus) - top, one), 0))


def draws(count: Any) -> tuple[Any, Any]:
    return S, sample(D, count)


def total(count: Any, points: Any = S) -> Any:
    return Sum(p(theta, points[i]), (i, 1, count))


def signed_total(count: Any, points: Any = S, labels: Any = sigma) -> Any:
    return Sum(labels[i] * q(theta, points[i]), (i, 1, count))


def plain(offset: Any, count: Any) -> Any:
    return E(psi(largest(offset + total(count))), draws(count))


def signed(offset: Any, count: Any) -> Any:
    return E(psi(largest(offset + signed_total(count))), draws(count), random_signs(count))


BOUNDED = [is_bounded, has_member, is_at_most(p), is_at_most(q)]


@book.lemma(
    "last-plain-draw",
    Eq(plain(h(theta), k + 1), E(psi(largest(h(theta) + total(k) + p(theta, z))), draws(k), one)),
    given=[*BOUNDED, k >= 0, is_within(h(theta), K)],
    title="The last draw of a sum under a supremum",
    example=ZERO,
)
def last_plain_draw(proof: Script) -> None:
    """It is independent of the others."""
    longer, shorter = h(theta) + total(k + 1, extended(S, k, z)), h(theta) + total(k) + p(theta, z)
    with proof.fix(S, z):
        with proof.fix(theta):
            proof.have(Eq(longer, shorter), by=sum_extended(w=Lambda((i, z), p(theta, z)), n=k, x=z))
        proof.use(equal_suprema(p=Lambda(theta, longer), q=Lambda(theta, shorter)))
    proof.have(defined(plain(h(theta), k + 1)))
    proof.start(plain(h(theta), k + 1))
    whole = Lambda(S, psi(largest(h(theta) + total(k + 1))))
    proof.eq(E(psi(largest(longer)), draws(k), one), by=fact("sample_step")(G=whole, n=k))
    proof.eq(E(psi(largest(shorter)), draws(k), one))


@book.lemma(
    "last-signed-draw",
    Eq(
        2 * signed(h(theta), k + 1),
        E(signed(h(theta) + q(theta, z), k) + signed(h(theta) - q(theta, z), k), one),
    ),
    given=[*BOUNDED, k >= 0, is_within(h(theta), K)],
    title="The last draw of a signed sum joins the offset",
    example=ZERO,
)
def last_signed_draw(proof: Script) -> None:
    """Take the means over that draw and its sign last."""
    longer = extended(S, k, z)
    over_signs = Lambda(S, E(psi(largest(h(theta) + signed_total(k + 1))), random_signs(k + 1)))
    halves = [psi(largest(h(theta) + side * q(theta, z) + signed_total(k))) for side in (1, -1)]
    either = E(halves[0], random_signs(k)) + E(halves[1], random_signs(k))
    with proof.fix(S, z):
        for side, half in zip((1, -1), halves, strict=True):
            labels = extended(sigma, k, side)
            whole = h(theta) + signed_total(k + 1, longer, labels)
            parts = h(theta) + side * q(theta, z) + signed_total(k)
            with proof.almost_surely(*random_signs(k)):
                with proof.fix(theta):
                    proof.have(Eq(signed_total(k, S, labels), signed_total(k)))
                    proof.have(
                        Eq(whole, parts), by=sum_extended(w=Lambda((i, z), labels[i] * q(theta, z)), n=k, x=z)
                    )
                proof.use(equal_suprema(p=Lambda(theta, whole), q=Lambda(theta, parts)))
            proof.have(Eq(E(psi(largest(whole)), random_signs(k)), E(half, random_signs(k))))
        by_sign = last_sign(F=Lambda(sigma, psi(largest(h(theta) + signed_total(k + 1, longer)))), n=k)
        proof.show(Eq(over_signs(longer), either / 2), by=by_sign)
        for half in halves:
            proof.have(between(E(half, random_signs(k)), -B, B))
        proof.show(between(either / 2, -B, B))
    proof.have(defined(signed(h(theta), k + 1)))
    proof.start(signed(h(theta), k + 1))
    proof.eq(E(over_signs(longer), draws(k), one), by=fact("sample_step")(G=over_signs, n=k))
    proof.eq(E(either / 2, draws(k), one))
    proof.eq(
        E(either / 2, one, draws(k)),
        by=exchange_bounded(h=Lambda((S, z), either / 2), D=sample(D, k), R=D, M=B),
    )
    proof.eq(E(signed(h(theta) + q(theta, z), k) + signed(h(theta) - q(theta, z), k), one) / 2)


each_draw = ForAll(g, gains_a_sign(g(theta), p(theta, z), q(theta, z)), where=is_within(g(theta), n * M))


def is_symmetrised(count: Any) -> Any:
    compared = plain(h(theta), count) <= signed(h(theta), count)
    return ForAll(h, compared, where=is_within(h(theta), (n - count) * M))


@book.lemma(
    "symmetrise-each-draw",
    plain(0, n) <= signed(0, n),
    given=[*BOUNDED, n >= 0, M >= 0, each_draw],
    title="If one draw can be given a sign, all of them can",
    example=ZERO,
)
def all_draws(proof: Script) -> None:
    """The draws that are done go into a bounded function that is added under the supremum."""
    with proof.fix(h, given=[is_within(h(theta), n * M)]):
        proof.have(plain(h(theta), 0) <= signed(h(theta), 0))
    with proof.fix(j, given=[j >= 0, is_symmetrised(j)]):
        with proof.fix(h, given=[is_within(h(theta), (n - j - 1) * M)]):
            offset, size = h(theta) + total(j), (n - j - 1) * M
            halves = [psi(largest(offset + side * q(theta, z))) for side in (1, -1)]
            moved = [h(theta) + side * q(theta, z) for side in (1, -1)]
            with proof.fix(S):
                with proof.fix(theta, given=[G(theta)]):
                    proof.have(between(total(j), Sum(-M, (i, 1, j)), Sum(M, (i, 1, j))))
                    proof.have(between(total(j), -j * M, j * M), by=abbreviate(total(j)))
                    proof.have(between(offset, -n * M, n * M))
                proof.have(
                    gains_a_sign(offset, p(theta, z), q(theta, z)),
                    by=specialise(each_draw, Lambda(theta, offset)),
                )
            with proof.fix(S, z):
                proof.have(between(halves[0] + halves[1], -2 * B, 2 * B))
            with proof.fix(z):
                for value in moved:
                    proof.have(is_within(value, (n - j) * M))
                    proof.have(
                        plain(value, j) <= signed(value, j),
                        by=specialise(is_symmetrised(j), Lambda(theta, value)),
                    )
                proof.have(E(halves[0] + halves[1], draws(j)) <= signed(moved[0], j) + signed(moved[1], j))
            proof.start(2 * plain(h(theta), j + 1))
            proof.eq(
                2 * E(psi(largest(offset + p(theta, z))), draws(j), one), by=last_plain_draw(k=j, K=size)
            )
            proof.le(E(halves[0] + halves[1], draws(j), one))
            exchange = exchange_bounded(h=Lambda((S, z), halves[0] + halves[1]), D=sample(D, j), R=D, M=2 * B)
            proof.eq(E(halves[0] + halves[1], one, draws(j)), by=exchange)
            proof.le(E(signed(moved[0], j) + signed(moved[1], j), one))
            proof.eq(2 * signed(h(theta), j + 1), by=last_signed_draw(k=j, K=size))
            proof.have(plain(h(theta), j + 1) <= signed(h(theta), j + 1))
    with proof.fix(k, given=[k >= 0]) as every_size:
        proof.have(is_symmetrised(k), by=induction(k, 0))
    proof.have(is_symmetrised(n), by=specialise(every_size, n))
    proof.conclude(specialise(is_symmetrised(n), Lambda(theta, 0)))


deviation = E(f(theta, z), one) - Sum(f(theta, S[i]), (i, 1, n)) / n
correlation = 2 * Sum(sigma[i] * f(theta, S[i]), (i, 1, n)) / n


@book.lemma(
    "symmetrisation",
    E(phi(largest(deviation)), draws(n)) <= E(phi(largest(correlation)), draws(n), random_signs(n)),
    given=[
        n >= 1,
        has_member,
        ForAll(theta, ForAll(z, between(f(theta, z), a, b)), where=G(theta)),
        increases(phi),
        midpoints,
    ],
    title="Symmetrisation",
    example=ZERO,
)
def symmetrisation(proof: Script) -> None:
    """Under an increasing convex function, the largest deviation of a bounded class from its means is on
    average at most twice its largest correlation with random signs."""
    proof.obtain(C, (C >= abs(a)) & (C >= abs(b)), by=exhibit(abs(a) + abs(b)))
    clipped = Max(-4 * C, Min(4 * C, u))
    is_cut_off = ForAll(u, Eq(psi(u), phi(clipped)))
    proof.obtain(psi, is_cut_off, by=exhibit(Lambda(u, phi(clipped))))
    size = abs(phi(-4 * C)) + abs(phi(4 * C))
    with proof.fix(u):
        ends = [specialise(increases(phi), -4 * C, clipped), specialise(increases(phi), clipped, 4 * C)]
        proof.have(between(psi(u), -size, size), by=ends)
    with proof.fix(u, given=[between(u, -4 * C, 4 * C)]) as inside:
        proof.have(Eq(psi(u), phi(u)), by=[specialise(is_cut_off, u), rewrite(clipped, u)])
    proof.obtain(t, (t > 0) & Eq(n * t, 1), by=exhibit(1 / n))
    share = Lambda((theta, z), t * f(theta, z))
    centred, doubled = (
        Lambda((theta, z), E(share(theta, z), one) - share(theta, z)),
        Lambda((theta, z), 2 * share(theta, z)),
    )
    proof.have(is_at_most(share, C * t))
    with proof.fix(theta, given=[G(theta)]):
        proof.show(between(E(f(theta, z), one), -C, C))
        proof.show(Eq(E(share(theta, z), one), t * E(f(theta, z), one)))
    with proof.fix(theta, z, given=[G(theta)]):
        proof.have(between(E(share(theta, z), one), -C * t, C * t) & between(share(theta, z), -C * t, C * t))
        proof.have(between(centred(theta, z), -2 * C * t, 2 * C * t))
    proof.have(is_at_most(doubled, 2 * C * t))
    with proof.fix(g, given=[is_within(g(theta), n * (2 * C * t))]):
        proof.use(one_draw(f=share, h=g, K=n * (2 * C * t), M=C * t, R=4 * C, B=size))
    proof.use(all_draws(p=centred, q=doubled, M=2 * C * t, B=size))
    summed = total(n).subs(p, centred)
    with proof.fix(S):
        with proof.fix(theta, given=[G(theta)]):
            proof.have(between(Sum(f(theta, S[i]), (i, 1, n)), -n * C, n * C))
            proof.show(between(deviation, -4 * C, 4 * C))
            proof.show(Eq(summed, deviation))
        proof.use(supremum_within(h=Lambda(theta, deviation), K=4 * C))
        proof.use(equal_suprema(p=Lambda(theta, summed), q=Lambda(theta, deviation)))
        proof.show(
            Eq(phi(largest(deviation)), psi(largest(summed))), by=specialise(inside, largest(deviation))
        )
        with proof.almost_surely(*random_signs(n)):
            with proof.fix(theta, given=[G(theta)]):
                with proof.fix(i, given=[between(i, 1, n)]):
                    proof.have(between(f(theta, S[i]), -C, C) & (Eq(sigma[i], -1) | Eq(sigma[i], 1)))
                    proof.have(between(sigma[i] * f(theta, S[i]), -C, C))
                proof.have(between(Sum(sigma[i] * f(theta, S[i]), (i, 1, n)), -n * C, n * C))
                proof.have(between(correlation, -4 * C, 4 * C))
            proof.use(supremum_within(h=Lambda(theta, correlation), K=4 * C))
            proof.have(
                Eq(phi(largest(correlation)), psi(largest(correlation))),
                by=specialise(inside, largest(correlation)),
            )
        proof.show(
            Eq(E(phi(largest(correlation)), random_signs(n)), E(psi(largest(correlation)), random_signs(n)))
        )
    proof.start(E(psi(largest(summed)), draws(n)))
    proof.eq(E(phi(largest(deviation)), draws(n)))
    proof.have(defined(E(psi(largest(correlation)), draws(n), random_signs(n))), by=rewrite(t, 1 / n))
    proof.start(E(psi(largest(correlation)), draws(n), random_signs(n)))
    proof.eq(E(phi(largest(correlation)), draws(n), random_signs(n)))
    proof.conclude(rewrite(t, 1 / n))
