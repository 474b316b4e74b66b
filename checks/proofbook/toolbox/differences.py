"""McDiarmid's inequality, by induction on the size of the sample."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.bounded import hoeffding_lemma
from proofbook.toolbox.extension import extended
from proofbook.toolbox.tails import chernoff

A = Space("A")
(x, y), D, (S, T) = symbols("x y", A), symbols("D", Laws(A)), symbols("S T", Sequences(A))
f, g = function("f", Sequences(A), Reals, borel=False), function("g", A, Reals, borel=False)
i, j, k, m, n = integers("i j k m n")
c, t, M, epsilon = symbols("c t M epsilon")
FLAT = {f: Lambda(S, 0), g: Lambda(x, 0), c: 1, M: 0, n: 1}


@book.lemma(
    "hoeffding-oscillation",
    E(exp(t * (g(x) - E(g(x), (x, D)))), (x, D)) <= exp(t**2 * c**2 / 8),
    given=[ForAll((x, y), g(x) - g(y) <= c)],
    title="Hoeffding's lemma, for a function whose values are within c of each other",
    example=FLAT,
)
def hoeffding_oscillation(proof: Script) -> None:
    """The values lie within c below their supremum."""
    top = Sup(g(x), x)
    with proof.fix(y) as below:
        proof.have(top <= g(y) + c, by=fact("sup_is_least")(p=Lambda(x, true), f=g, c=g(y) + c))
    proof.obtain(y, true)
    proof.have(defined(top), by=specialise(below, y))
    with proof.fix(x):
        proof.have(between(g(x), top - c, top), by=fact("sup_is_upper_bound")(p=Lambda(x, true), f=g, y=x))
    proof.conclude(hoeffding_lemma(X=g(x), a=top - c, b=top).under(x, D))


def differ_at(place: Any, count: Any, one: Any = S, other: Any = T) -> Any:
    return between(place, 1, count) & ForAll(
        i, Eq(one[i], other[i]), where=between(i, 1, count) & Ne(i, place)
    )


def has_bounded_differences(value: Any, count: Any) -> Any:
    return ForAll((S, T), value(S) - value(T) <= c, where=Exists(j, differ_at(j, count)))


def is_close_from(place: Any) -> Any:
    agree = ForAll(i, Eq(S[i], T[i]), where=between(i, place + 1, n))
    return ForAll((S, T), f(S) - f(T) <= place * c, where=agree)


@book.lemma(
    "differences-add-up",
    (k <= n) >> is_close_from(k),
    given=[k >= 1, has_bounded_differences(f, n)],
    title="Changing k draws moves a function by at most k differences",
    example=FLAT,
)
def differences_add_up(proof: Script) -> None:
    """Change them one at a time."""
    bounded = has_bounded_differences(f, n)
    with proof.assume(1 <= n), proof.fix(S, T, given=[ForAll(i, Eq(S[i], T[i]), where=between(i, 2, n))]):
        proof.have(Exists(j, differ_at(j, n)), by=exhibit(1))
        proof.have(f(S) - f(T) <= c, by=specialise(bounded, S, T))
    with proof.fix(m, given=[m >= 1, (m <= n) >> is_close_from(m)]) as step, proof.assume(m + 1 <= n):
        proof.have(is_close_from(m))
        with proof.fix(S, T, given=[ForAll(i, Eq(S[i], T[i]), where=between(i, m + 2, n))]):
            middle = extended(S, m, T[m + 1])
            proof.have(Exists(j, differ_at(j, n, S, middle)), by=exhibit(m + 1))
            proof.have(f(S) - f(middle) <= c, by=specialise(bounded, S, middle))
            with proof.fix(i, given=[between(i, m + 1, n)]):
                with proof.assume(Eq(i, m + 1)):
                    proof.have(Eq(middle[i], T[i]), by=rewrite(i, m + 1))
                proof.have(Eq(middle[i], T[i]), by=cases(Eq(i, m + 1)))
            proof.have(f(middle) - f(T) <= m * c, by=specialise(is_close_from(m), middle, T))
            proof.have(f(S) - f(T) <= (m + 1) * c)
    proof.conclude([induction(k, 1), specialise(step, k)])


def generating_function(value: Any, count: Any) -> Any:
    draws = (S, sample(D, count))
    return E(exp(t * (value(S) - E(value(S), draws))), draws)


def is_light(count: Any) -> Any:
    is_bounded = ForAll(S, between(f(S), -M, M))
    light = generating_function(f, count) <= exp(count * t**2 * c**2 / 8)
    return ForAll(f, light, where=is_bounded & has_bounded_differences(f, count))


@book.lemma(
    "differences-generating-function",
    is_light(n),
    given=[n >= 1],
    title="The generating function of a bounded function with bounded differences",
)
def differences_generating_function(proof: Script) -> None:
    """Average over the last draw. Hoeffding's lemma pays for that, and the average has the same
    differences."""
    is_bounded, one_draw = ForAll(S, between(f(S), -M, M)), exp(t**2 * c**2 / 8)
    with proof.fix(f, given=[is_bounded, has_bounded_differences(f, 1)]):
        with proof.fix(S, T):
            proof.have(Exists(j, differ_at(j, 1)), by=exhibit(1))
            proof.have(f(S) - f(T) <= c, by=specialise(has_bounded_differences(f, 1), S, T))
        proof.use(hoeffding_oscillation(g=f, D=sample(D, 1)))
    with proof.fix(m, given=[m >= 1, is_light(m)]) as step:
        bounded, longer, draws = has_bounded_differences(f, m + 1), extended(S, m, x), (S, sample(D, m))
        with proof.fix(f, given=[is_bounded, bounded]):
            average, mean = Lambda(S, E(f(longer), (x, D))), E(f(S), (S, sample(D, m + 1)))
            with proof.fix(S, x):
                proof.have(between(f(longer), -M, M), by=specialise(is_bounded, longer))
            with proof.fix(S):
                proof.have(between(average(S), -M, M))
            with proof.fix(S, T, given=[Exists(j, differ_at(j, m))]):
                proof.obtain(k, differ_at(k, m))
                with proof.fix(x):
                    proof.have(Exists(j, differ_at(j, m + 1, longer, longer.subs(S, T))), by=exhibit(k))
                    proof.have(
                        f(longer) - f(longer.subs(S, T)) <= c,
                        by=specialise(bounded, longer, longer.subs(S, T)),
                    )
                proof.have(average(S) - average(T) <= c)
            proof.have(Eq(E(average(S), draws), mean), by=fact("sample_step")(G=f, n=m))
            with proof.fix(S):
                with proof.fix(x, y):
                    other = longer.subs(x, y)
                    proof.have(Exists(j, differ_at(j, m + 1, longer, other)), by=exhibit(m + 1))
                    proof.have(f(longer) - f(other) <= c, by=specialise(bounded, longer, other))
                inner, outer = exp(t * (f(longer) - average(S))), exp(t * (average(S) - mean))
                proof.use(hoeffding_oscillation(g=Lambda(x, f(longer))))
                proof.start(outer * one_draw)
                proof.ge(outer * E(inner, (x, D)))
                proof.eq(E(outer * inner, (x, D)))
                proof.eq(E(exp(t * (f(longer) - mean)), (x, D)))
            proof.have(defined(generating_function(f, m + 1)))
            proof.start(generating_function(f, m + 1))
            whole = Lambda(S, exp(t * (f(S) - mean)))
            proof.eq(E(whole(longer), draws, (x, D)), by=fact("sample_step")(G=whole, n=m))
            proof.le(one_draw * E(outer, draws))
            proof.eq(one_draw * generating_function(average, m), by=rewrite(E(average(S), draws), mean))
            proof.le(one_draw * exp(m * t**2 * c**2 / 8), by=specialise(is_light(m), average))
            proof.eq(exp((m + 1) * t**2 * c**2 / 8))
    proof.conclude([induction(n, 1), specialise(step, n)])


draws = (S, sample(D, n))


@book.lemma(
    "mcdiarmid",
    P(f(S) >= E(f(S), draws) + epsilon, draws) <= exp(-2 * epsilon**2 / (n * c**2)),
    given=[n >= 1, c > 0, epsilon >= 0, has_bounded_differences(f, n)],
    title="McDiarmid's inequality",
    example=FLAT,
)
def mcdiarmid(proof: Script) -> None:
    """If no one draw can change a function of a sample by more than c, it seldom exceeds its mean by much."""
    anchor, rate = symbols("U", Sequences(A)), 4 * epsilon / (n * c**2)
    proof.obtain(anchor, true)
    size = abs(f(anchor)) + n * c
    proof.have(is_close_from(n), by=differences_add_up(k=n))
    with proof.fix(S):
        both_ways = [specialise(is_close_from(n), S, anchor), specialise(is_close_from(n), anchor, S)]
        proof.have(between(f(S), -size, size), by=both_ways)
    light = proof.use(differences_generating_function(t=rate, M=size))
    moment = generating_function(f, n).subs(t, rate)
    proof.have(moment <= exp(n * rate**2 * c**2 / 8), by=specialise(light, f))
    proof.start(P(f(S) >= E(f(S), draws) + epsilon, draws))
    proof.le(
        exp(-rate * epsilon) * moment, by=chernoff(X=f(S) - E(f(S), draws), c=epsilon, t=rate).under(*draws)
    )
    proof.le(exp(-rate * epsilon) * exp(n * rate**2 * c**2 / 8))
    proof.eq(exp(-2 * epsilon**2 / (n * c**2)))
