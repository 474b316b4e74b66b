"""What is cited for VC classes: the split in the proof of Sauer's lemma, and two counts of dimension."""

from proofbook.kernel.facts.table import cite
from proofbook.language import sorts as s
from proofbook.language.build import (
    And,
    Eq,
    Exists,
    ForAll,
    Implies,
    Or,
    Prob,
    Sum,
    between,
    binomial,
    floor,
    symbols,
)
from proofbook.language.sorts import BOOL, INT, REAL
from proofbook.language.terms import Term, make, num, var

X, Theta = s.space("X"), s.space("Theta")
point, theta, sigma = var("u", X), var("theta", Theta), var("sigma", s.sequence(REAL))
x, y = symbols("x y", s.sequence(X))
g = var("g", s.function(Theta, X, REAL, borel=True))
G, H = symbols("G H", s.function(Theta, BOOL, borel=True))
i, j, k, m, n, p = symbols("i j k m n p", INT)


def each(index: Term, count: Term, statement: Term) -> Term:
    return ForAll(index, Implies(between(index, 1, count), statement))


def labellings(members: Term, points: Term, count: Term) -> Term:
    """How many of the 2^count vectors of signs some member gives to the points."""
    realised = Exists(theta, And(members(theta), each(i, count, Eq(g(theta, points[i]), sigma[i]))))
    signs = make("power", make("finite", num(1, 2), -1, num(1, 2), 1), count)
    return 2**count * Prob(realised, sigma, signs)


def shatters_some(members: Term, count: Term, among: Term) -> Term:
    chosen = each(i, count, Exists(j, And(between(j, 1, among), Eq(y[i], x[j]))))
    return Exists(y, And(chosen, Eq(labellings(members, y, count), 2**count)))


# H has one member for each labelling of the first n points that extends both ways. It is finite, so Borel.
cite(
    "one_point_split",
    "The labellings of n + 1 points are those of the first n, and once more those that extend both ways. "
    "Whatever the latter shatter, the whole class shatters together with the last point.",
    "Anthony and Bartlett, Neural Network Learning: Theoretical Foundations (1999), Section 3.3; "
    "Sauer, On the density of families of sets, J. Combinatorial Theory A 13 (1972)",
    Exists(
        H,
        And(
            Eq(labellings(G, x, n + 1), labellings(G, x, n) + labellings(H, x, n)),
            ForAll(k, Implies(And(k >= 0, shatters_some(H, k, n)), shatters_some(G, k + 1, n + 1))),
        ),
    ),
    n >= 0,
    ForAll(theta, ForAll(point, Or(Eq(g(theta, point), -1), Eq(g(theta, point), 1)))),
)

a = var("a", s.function(INT, INT, REAL))
c, v = symbols("c v", s.sequence(REAL))
is_nontrivial = Exists(i, And(between(i, 1, m), c[i] > 0))
cite(
    "linear_dependence",
    "More than k vectors with k entries are linearly dependent.",
    "Axler, Linear Algebra Done Right, 3rd edition (2015), 2.23",
    Exists(c, And(is_nontrivial, each(j, k, Eq(Sum(c[i] * a(i, j), i, 1, m), 0)))),
    k >= 0,
    m > k,
)

# An expansion is a number of terms, and a sequence of coefficients with their centres.
vectors = s.vector(s.dimension("d"))
u, w = var("x", s.sequence(vectors)), var("theta", s.pair(REAL, s.sequence(s.pair(REAL, vectors))))
term = make("second", w)[j]
expansion = Sum(make("first", term) * (u[i] @ make("second", term) + 1) ** p, j, 1, floor(make("first", w)))
interpolates = Exists(u, ForAll(v, Exists(w, each(i, k, Eq(expansion, v[i])))))
is_dependent = Exists(c, And(is_nontrivial, ForAll(w, Eq(Sum(c[i] * expansion, i, 1, m), 0))))
cite(
    "polynomial_dimension",
    "The functions (<x, w> + 1)^p of x span a space of dimension k = C(d + p, p): it takes any values at "
    "some k points, and its values at more than k points are linearly dependent.",
    "Shawe-Taylor and Cristianini, Kernel Methods for Pattern Analysis (2004), Section 9.1",
    And(interpolates, ForAll(m, Implies(m > k, ForAll(u, is_dependent)))),
    p >= 0,
    Eq(k, binomial(Term("dim", (), vectors.args[0]) + p, p)),
)
