"""The inequalities of Hölder, Lyapunov, Minkowski and Chebyshev for means, and means of sums of vectors."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.holder import conjugate, p, q, young
from proofbook.toolbox.norms import norm_of_sum, norm_scaling, squared_norm_of_sum
from proofbook.toolbox.second_moments import cauchy_schwarz_product

X, Y = random("X Y")
c, x, y = symbols("c x y")
F, G = E(abs(X) ** p), E(abs(Y) ** q)


@book.lemma(
    "holder-means",
    E(abs(X * Y)) <= F ** (1 / p) * G ** (1 / q),
    given=[*conjugate, defined(F, G)],
    title="Hölder's inequality for means",
    example={X: 0, Y: 0, p: 2, q: 2},
)
def holder_means(proof: Script) -> None:
    """Scale both to norm 1, and take means in Young's inequality. If a norm is 0, any scale will do."""
    with proof.fix(x, y, given=[x > 0, y > 0]) as scaled:
        bound = abs(X) ** p / x**p / p + abs(Y) ** q / y**q / q
        with proof.almost_surely():
            proof.use(young(x=abs(X) / x, y=abs(Y) / y))
            proof.have(Eq((abs(X) / x) ** p, abs(X) ** p / x**p))
            proof.have(Eq((abs(Y) / y) ** q, abs(Y) ** q / y**q))
            proof.have(Eq(abs(X * Y), abs(X) * abs(Y)))
            proof.have(abs(X * Y) / (x * y) <= bound)
        proof.have(defined(E(abs(X * Y) / (x * y))), by=dominated_by(bound))
        proof.have(E(abs(X * Y)) / (x * y) <= F / x**p / p + G / y**q / q)
    proof.have(defined(E(abs(X * Y))), by=specialise(scaled, 1, 1))
    mean = E(abs(X * Y))
    proof.have((F >= 0) & (G >= 0) & (F ** (1 / p) >= 0) & (G ** (1 / q) >= 0))
    for vanishing, rest, power, order in ((F, G, q, 1), (G, F, p, -1)):
        with proof.assume(vanishing <= 0, mean > 0):
            small = mean / (rest + 1)
            proof.have(Eq(vanishing, 0) & (small > 0))
            proof.have(mean / small <= rest / power, by=specialise(scaled, *(small, 1)[::order]))
            proof.have(mean <= 0)
    with proof.assume(F > 0, G > 0):
        left, right = F ** (1 / p), G ** (1 / q)
        proof.have((left > 0) & (right > 0) & Eq(left**p, F) & Eq(right**q, G))
        proof.start(E(abs(X * Y)) / (left * right))
        proof.le(F / left**p / p + G / right**q / q, by=specialise(scaled, left, right))
        proof.eq(1 / p + 1 / q)
        proof.have(E(abs(X * Y)) <= left * right)


@book.lemma(
    "lyapunov",
    E(abs(X) ** p) ** (1 / p) <= E(abs(X) ** q) ** (1 / q),
    given=[p > 0, p < q, defined(E(abs(X) ** q))],
    title="Lyapunov's inequality",
    example={X: 0, p: 1, q: 2},
)
def lyapunov(proof: Script) -> None:
    """Hölder's inequality, against the constant 1."""
    low, high = E(abs(X) ** p), E(abs(X) ** q)
    proof.have(Eq(abs(abs(X) ** p) ** (q / p), abs(X) ** q))
    proof.have(Eq(E(abs(abs(X) ** p) ** (q / p)), high))
    proof.use(holder_means(X=abs(X) ** p, Y=1, p=q / p, q=q / (q - p)))
    proof.have(Eq(low, E(abs(abs(X) ** p))))
    proof.have((low >= 0) & (high >= 0))
    proof.have(low <= high ** (p / q))
    proof.start(low ** (1 / p))
    proof.le((high ** (p / q)) ** (1 / p))
    proof.eq(high ** (1 / q))


U, V = (X - E(X)) ** 2, (Y - E(Y)) ** 2


@book.lemma(
    "deviation-triangle",
    sqrt(Var(X + Y)) <= sqrt(Var(X)) + sqrt(Var(Y)),
    given=[defined(Var(X), Var(Y))],
    title="The standard deviation of a sum is at most the sum of the standard deviations",
    example={X: 0, Y: 0},
)
def deviation_triangle(proof: Script) -> None:
    """Square both sides, and bound the covariance by Cauchy and Schwarz."""
    proof.use(cauchy_schwarz_product(Z=(X - E(X)) * (Y - E(Y)), U=U, V=V))
    proof.have(Eq(Var(X + Y), Var(X) + Var(Y) + 2 * Cov(X, Y)))
    proof.have((Var(X) >= 0) & (Var(Y) >= 0) & (Var(X + Y) >= 0))


f, g = function("f g", Reals, Reals)
other = symbols("omega_2", Space("Omega"))


@book.lemma(
    "association",
    E(f(X)) * E(g(X)) <= E(f(X) * g(X)),
    given=[ForAll((x, y), (f(x) - f(y)) * (g(x) - g(y)) >= 0), defined(E(f(X)), E(g(X)), E(f(X) * g(X)))],
    title="Chebyshev's association inequality",
    example={X: 0, f: Lambda(x, 0), g: Lambda(x, 0)},
)
def association(proof: Script) -> None:
    """The two functions move together from any point to X. Take the mean over X, and then over the point."""
    with proof.fix(y):
        proof.have((f(X) - f(y)) * (g(X) - g(y)) >= 0)
        proof.have(E(f(X) * g(X)) - f(y) * E(g(X)) - g(y) * E(f(X)) + f(y) * g(y) >= 0)
    gap = E(f(X) * g(X)) - f(X) * E(g(X)) - g(X) * E(f(X)) + f(X) * g(X)
    proof.have(gap >= 0)
    proof.have(E(gap) >= 0)


a, n, i = integers("a n i")
Z = random_family("X", Reals)
largest, powers = Sup(Z[i], i, where=between(i, a, n)), Sum(abs(Z[i]) ** p, (i, a, n))


@book.lemma(
    "maximum-moments",
    E(largest) <= Sum(E(abs(Z[i]) ** p), (i, a, n)) ** (1 / p),
    given=[p > 1, a <= n, ForAll(i, defined(E(abs(Z[i]) ** p)), where=between(i, a, n))],
    title="The mean of a maximum, by the moments of its members",
    example={
        function("X", Integers, Space("Omega"), Reals, borel=False): Lambda((i, omega), 0),
        a: 1,
        n: 1,
        p: 2,
    },
)
def maximum_moments(proof: Script) -> None:
    """The power of the largest is one term of the sum of the powers. Lyapunov's inequality takes the root."""
    moment = E(abs(largest) ** p)
    proof.have(abs(largest) ** p <= powers)
    proof.have(Eq(E(powers), Sum(E(abs(Z[i]) ** p), (i, a, n))))
    proof.have(defined(moment), by=dominated_by(powers))
    proof.have((moment >= 0) & (moment <= E(powers)))
    proof.have(E(abs(largest)) <= moment ** (1 / p), by=lyapunov(X=largest, p=1, q=p))
    proof.have(defined(E(largest)), by=dominated_by(abs(largest)))
    proof.have(E(largest) <= E(abs(largest)))
    proof.have(moment ** (1 / p) <= Sum(E(abs(Z[i]) ** p), (i, a, n)) ** (1 / p))


W = random_family("X", Vectors("d"))
total, terms = Sum(W[i], (i, a, n)), Lambda(i, W[i])
members = function("X", Integers, Space("Omega"), Vectors("d"), borel=False)
AT_THE_ORIGIN = {members: Lambda((i, omega), zero(Vectors("d"))), a: 1, n: 1}


@book.lemma(
    "mean-norm-of-sum",
    E(norm(c * total)) <= abs(c) * Sum(E(norm(W[i])), (i, a, n)),
    given=[ForAll(i, defined(E(norm(W[i]))), where=between(i, a, n))],
    title="The triangle inequality for the mean length of a sum",
    example=AT_THE_ORIGIN,
)
def mean_norm_of_sum(proof: Script) -> None:
    """It holds at each outcome."""
    lengths = Sum(norm(W[i]), (i, a, n))
    proof.have(norm(total) <= lengths, by=norm_of_sum(x=terms, a=a, b=n))
    proof.have(Eq(E(lengths), Sum(E(norm(W[i])), (i, a, n))))
    proof.have(Eq(norm(c * total), abs(c) * norm(total)), by=norm_scaling(c=c, u=total))
    proof.have(defined(E(norm(total))), by=dominated_by(lengths))
    proof.start(E(norm(c * total)))
    proof.eq(abs(c) * E(norm(total)))
    proof.le(abs(c) * E(lengths))


@book.lemma(
    "mean-square-of-sum",
    E(total @ total) <= (n - a + 1) * Sum(E(W[i] @ W[i]), (i, a, n)),
    given=[a <= n, ForAll(i, defined(E(W[i] @ W[i])), where=between(i, a, n))],
    title="The mean squared length of a sum, with no independence",
    example=AT_THE_ORIGIN,
)
def mean_square_of_sum(proof: Script) -> None:
    """It holds at each outcome."""
    squares = Sum(W[i] @ W[i], (i, a, n))
    proof.have(total @ total <= (n - a + 1) * squares, by=squared_norm_of_sum(x=terms, a=a, b=n))
    proof.have(Eq(E(squares), Sum(E(W[i] @ W[i]), (i, a, n))))
    proof.have(total @ total >= 0)
    proof.have(defined(E(total @ total)), by=dominated_by((n - a + 1) * squares))
    proof.have(E(total @ total) <= (n - a + 1) * E(squares))
