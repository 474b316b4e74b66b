"""Suprema and infima over any set."""

from proofbook import *
from proofbook.toolbox.base import book

Points = Space("X")
x, y = symbols("x y", Points)
p, f, c = function("p", Points, Statements), function("f", Points, Reals, borel=False), symbols("c")
largest, least = Sup(f(x), x, p(x)), Inf(f(x), x, p(x))

below_supremum = book.lemma(
    "below-supremum",
    f(y) <= largest,
    given=[defined(largest), p(y)],
    title="A member is at most the supremum",
    by=fact("sup_is_upper_bound")(p=p, f=f, y=y),
)
supremum_below = book.lemma(
    "supremum-below",
    largest <= c,
    given=[Exists(x, p(x)), ForAll(x, f(x) <= c, where=p(x))],
    title="A bound on every member bounds the supremum",
    by=fact("sup_is_least")(p=p, f=f, c=c),
)
supremum_attained = book.lemma(
    "supremum-attained",
    Eq(largest, f(y)),
    given=[p(y), ForAll(x, f(x) <= f(y), where=p(x))],
    title="A largest member is the supremum",
    by=[supremum_below(c=f(y)), below_supremum(y=y)],
)
infimum_attained = book.lemma(
    "infimum-attained",
    Eq(least, f(y)),
    given=[p(y), ForAll(x, f(x) >= f(y), where=p(x))],
    title="A least member is the infimum",
    by=supremum_attained(p=p, f=Lambda(x, -f(x)), y=y),
)
