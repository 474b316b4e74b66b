"""A sample with one more draw. The inductions on the size of a sample all take this step."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book

i, n = integers("i n")


def each(statement: Any, count: Any, index: Any = i) -> Any:
    """The statement holds at each index from 1 to `count`."""
    return ForAll(index, statement, where=between(index, 1, count))


def extended(draws: Any, count: Any, last: Any) -> Any:
    """The sequence with `last` in the place after `count`."""
    place = integers("l")
    return sequence(If(Eq(place, count + 1), last, draws[place]), place)


A, B = Space("A"), Space("B")
x, D, S = symbols("x", A), symbols("D", Laws(A)), symbols("S", Sequences(A))
w = function("w", Integers, A, Reals, borel=False)


@book.lemma(
    "sum-extended",
    Eq(Sum(w(i, extended(S, n, x)[i]), (i, 1, n + 1)), Sum(w(i, S[i]), (i, 1, n)) + w(n + 1, x)),
    given=[n >= 0],
    title="A sum over a sample with one more draw",
)
def sum_extended(proof: Script) -> None:
    """The new draw is in the last term alone."""
    term = Lambda(i, w(i, extended(S, n, x)[i]))
    proof.have(Eq(Sum(term(i), (i, 1, n)), Sum(w(i, S[i]), (i, 1, n))))
    proof.conclude(fact("sum_last")(f=term, a=1, b=n + 1))


y, R, M = symbols("y", B), symbols("R", Laws(B)), symbols("M")
h = function("h", A, B, Reals, borel=False)


@book.lemma(
    "exchange-bounded",
    Eq(E(h(x, y), (x, D), (y, R)), E(h(x, y), (y, R), (x, D))),
    given=[ForAll((x, y), between(h(x, y), -M, M))],
    title="Exchanging two means of a bounded function",
    example={h: Lambda((x, y), 0), M: 1},
)
def exchange_bounded(proof: Script) -> None:
    """Every mean of a bounded function exists, which is all that Fubini's theorem asks."""
    proof.use(fact("fubini")(D=D, R=R, h=h))


sigma, s = symbols("sigma", Sequences(Reals)), symbols("s")
F = function("F", Sequences(Reals), Reals, borel=False)


def random_signs(count: Any) -> tuple[Any, Any]:
    """The draw of this many fair signs."""
    return sigma, sample(signs, count)


@book.lemma(
    "last-sign",
    Eq(
        2 * E(F(sigma), random_signs(n + 1)),
        E(F(extended(sigma, n, 1)), random_signs(n)) + E(F(extended(sigma, n, -1)), random_signs(n)),
    ),
    given=[n >= 0],
    title="A mean over random signs, by the value of the last",
)
def last_sign(proof: Script) -> None:
    """The last sign is independent of the others, and takes each value half of the time."""
    proof.have(defined(E(F(sigma), random_signs(n + 1))))
    proof.start(E(F(sigma), random_signs(n + 1)))
    proof.eq(E(F(extended(sigma, n, s)), random_signs(n), (s, signs)), by=fact("sample_step")(D=signs, G=F))
    proof.eq(E((F(extended(sigma, n, 1)) + F(extended(sigma, n, -1))) / 2, random_signs(n)))
    proof.eq(
        (E(F(extended(sigma, n, 1)), random_signs(n)) + E(F(extended(sigma, n, -1)), random_signs(n))) / 2
    )
