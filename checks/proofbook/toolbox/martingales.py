"""Sequences whose next term is known only in conditional mean: Azuma's inequality, and stochastic descent."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.conditioning import tower
from proofbook.toolbox.sub_gaussian import sub_gaussian_tail
from proofbook.workbook.authoring.expressions import Expression

X = random_family("X")
n, m, i, j = integers("n m i j")
s, t, r = symbols("s t r")
c = symbols("c", Sequences(Reals))


def total(last: Expression) -> Expression:
    """X_1 + ... + X_last."""
    return Sum(X[i], (i, 1, last))


def spread(last: Expression) -> Expression:
    """The sum of the squares of the bounds."""
    return Sum(c[i] ** 2, (i, 1, last))


def is_fair(step: Expression) -> Expression:
    """That a step is bounded, and has mean 0 whatever came before it."""
    centred = Eq(conditional_mean(X[step], history(X[j], j, step - 1)), 0)
    return almost_surely(abs(X[step]) <= c[step]) & almost_surely(centred)


def are_fair(last: Expression) -> Expression:
    """That the steps up to `last` are bounded martingale differences."""
    return ForAll(i, is_fair(i), where=between(i, 1, last))


def is_under_a_gaussian(last: Expression) -> Expression:
    """The bound on the generating function of the sum up to `last`."""
    return E(exp(s * total(last))) <= exp(s**2 * spread(last) / 2)


@book.lemma(
    "martingale-step",
    is_under_a_gaussian(m + 1),
    given=[m >= 0, is_under_a_gaussian(m), is_fair(m + 1)],
    title="One more martingale difference, in the generating function",
)
def martingale_step(proof: Script) -> None:
    """Given the past, the sum so far is a constant, and Hoeffding's lemma bounds the new factor."""
    past, old, new = history(X[j], j, m), exp(s * total(m)), exp(s * X[m + 1])
    factor = exp(s**2 * c[m + 1] ** 2 / 2)
    proof.have(defined(E(new)))
    proof.have(defined(E(old * new)), by=dominated_by(old * exp(abs(s) * c[m + 1])))
    proof.use(tower(X=old * new, Y=past))
    with proof.almost_surely():
        proof.have(conditional_mean(new, past) <= factor)
        proof.start(conditional_mean(old * new, past))
        proof.eq(old * conditional_mean(new, past))
        proof.le(old * factor)
    proof.have(Eq(total(m + 1), total(m) + X[m + 1]))
    proof.have(Eq(spread(m + 1), spread(m) + c[m + 1] ** 2))
    proof.have(Eq(E(old * new), E(exp(s * total(m + 1)))))
    proof.start(E(old * new))
    proof.eq(E(conditional_mean(old * new, past)))
    proof.le(E(old * factor))
    proof.eq(E(old) * factor)
    proof.le(exp(s**2 * spread(m) / 2) * factor)
    proof.eq(exp(s**2 * spread(m + 1) / 2))


@book.lemma(
    "martingale-generating-function",
    is_under_a_gaussian(n),
    given=[n >= 0, are_fair(n)],
    title="A sum of bounded martingale differences is sub-Gaussian",
)
def martingale_generating_function(proof: Script) -> None:
    """Take the differences off one at a time."""
    with proof.fix(m, given=[m >= 0, m + 1 <= n, is_under_a_gaussian(m)]):
        proof.have(is_fair(m + 1), by=specialise(are_fair(n), m + 1))
        proof.use(martingale_step(m=m, s=s, c=c))
    with proof.fix(m, given=[between(m, 0, n)]) as every:
        proof.have(is_under_a_gaussian(m), by=induction(m, 0))
    proof.conclude(specialise(every, n))


@book.lemma(
    "azuma",
    P(total(n) >= t) <= exp(-(t**2) / (2 * spread(n))),
    given=[n >= 0, are_fair(n), spread(n) > 0, t >= 0],
    title="Azuma's inequality",
)
def azuma(proof: Script) -> None:
    """The sum is sub-Gaussian, so it has a Gaussian's tail."""
    with proof.fix(s):
        proof.use(martingale_generating_function(s=s, n=n, c=c))
    with proof.fix(r, given=[r > 0]):
        proof.have(E(exp(r * (total(n) - t))) <= exp(r * -t + r**2 * spread(n) / 2))
    proof.use(sub_gaussian_tail(X=total(n) - t, m=-t, v=spread(n)))


V = Vectors("d")
w, g = random_family("w g", V)
f, u, y = function("f", V, Reals), symbols("u", V), symbols("y", V)
eta, G, R = symbols("eta G R")
point, direction = random("w g", V)
is_unbiased = ForAll(y, f(y) >= f(point) + conditional_mean(direction, point) @ (y - point))
distance, after = (point - u) @ (point - u), (point - eta * direction - u) @ (point - eta * direction - u)


@book.lemma(
    "stochastic-step",
    2 * eta * (E(f(point)) - f(u)) <= E(distance) - E(after) + eta**2 * G**2,
    given=[is_unbiased, E(direction @ direction) <= G**2, defined(E(distance), E(f(point))), eta >= 0],
    title="One step of stochastic gradient descent",
)
def stochastic_step(proof: Script) -> None:
    """Expand the square. In conditional mean, the direction is a subgradient."""
    progress = direction @ (point - u)
    with proof.almost_surely():
        proof.have((point - u - direction) @ (point - u - direction) >= 0)
        proof.have((point - u + direction) @ (point - u + direction) >= 0)
        proof.have(abs(progress) <= abs(distance + direction @ direction))
    proof.have(defined(E(progress)), by=dominated_by(distance + direction @ direction))
    proof.have(Eq(E(after), E(distance) - 2 * eta * E(progress) + eta**2 * E(direction @ direction)))
    proof.use(tower(X=progress, Y=point))
    with proof.almost_surely():
        proof.have(f(u) >= f(point) + conditional_mean(direction, point) @ (u - point))
        proof.have(Eq(conditional_mean(progress, point), conditional_mean(direction, point) @ (point - u)))
        proof.have(f(point) - f(u) <= conditional_mean(progress, point))
    proof.have(E(f(point)) - f(u) <= E(conditional_mean(progress, point)))
    proof.have(E(f(point)) - f(u) <= E(progress))


def mean_square_distance(step: Expression | int) -> Expression:
    """From the iterate at a step to u."""
    return E((w[step] - u) @ (w[step] - u))


def at_each_step(statement: Expression) -> Expression:
    """For each i from 1 to n."""
    return ForAll(i, statement, where=between(i, 1, n))


subgradient = almost_surely(ForAll(y, f(y) >= f(w[i]) + conditional_mean(g[i], w[i]) @ (y - w[i])))


@book.lemma(
    "stochastic-gradient-descent",
    2 * eta * Sum(E(f(w[i])) - f(u), (i, 1, n)) <= R**2 + n * eta**2 * G**2,
    given=[
        at_each_step(almost_surely(Eq(w[i + 1], w[i] - eta * g[i]))),
        at_each_step(subgradient),
        at_each_step(E(g[i] @ g[i]) <= G**2),
        at_each_step(defined(E(f(w[i])), mean_square_distance(i))),
        mean_square_distance(1) <= R**2,
        eta >= 0,
        n >= 1,
    ],
    title="The rate of stochastic gradient descent",
    intuition="With eta = R / (G sqrt(n)), the average excess is at most R G / sqrt(n).",
)
def stochastic_gradient_descent(proof: Script) -> None:
    """The bounds on the steps telescope."""
    drop = mean_square_distance(i) - mean_square_distance(i + 1)
    with proof.fix(i, given=[between(i, 1, n)]):
        moved = w[i] - eta * g[i] - u
        proof.use(stochastic_step(w=w[i], g=g[i], f=f, u=u, eta=eta, G=G))
        proof.have(Eq(E(moved @ moved), mean_square_distance(i + 1)))
        proof.have(2 * eta * (E(f(w[i])) - f(u)) <= drop + eta**2 * G**2)
    proof.have(mean_square_distance(n + 1) >= 0)
    proof.start(2 * eta * Sum(E(f(w[i])) - f(u), (i, 1, n)))
    proof.le(Sum(drop + eta**2 * G**2, (i, 1, n)))
    proof.eq(mean_square_distance(1) - mean_square_distance(n + 1) + n * eta**2 * G**2)
