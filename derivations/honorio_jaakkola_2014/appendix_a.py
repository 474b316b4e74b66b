"""Appendix A: the squared distance from the mean to the mistakes, in the metric of the covariance, is F."""

from proofbook import *
from proofbook import toolbox

from .minimax import ON_TWO_LINES, eq_6_supremum, worst_risk
from .notation import F, Sigma, book, mu, w, z
from .preliminaries import definite_form

u, x = symbols("u x", Vectors("n"))
multiplier = symbols("lambda")
distance = (z - mu) @ inverse(Sigma) @ (z - mu)
d_squared = define("d^2", Inf(distance, z, where=w @ z <= 0))
lagrangian = define(r"\mathcal{L}(#1, #2)", distance + multiplier * (w @ z), z, multiplier)
g = define("g(#1)", Inf(lagrangian(z, multiplier), z), multiplier)
z_star = define(r"\mathbf{z}^*", -multiplier / 2 * (Sigma @ w) + mu)
best = define(r"\lambda^*", 2 * (w @ mu) / (w @ Sigma @ w))
parabola = -(multiplier**2) / 4 * (w @ Sigma @ w) + multiplier * (w @ mu)


@book.lemma(
    "completing-the-square",
    (x @ inverse(Sigma) @ x >= 2 * (u @ x) - u @ Sigma @ u)
    & Eq((Sigma @ u) @ inverse(Sigma) @ (Sigma @ u), u @ Sigma @ u),
    given=[positive_definite(Sigma)],
    title="Completing the square in the metric of the covariance",
)
def completing_the_square(proof: Script) -> None:
    """The gap is the form of Σ at the difference between u and the solution of Σ y = x."""
    solution = inverse(Sigma) @ x
    proof.have(defined(inverse(Sigma)))
    proof.have(Eq(u @ Sigma @ solution, u @ x))
    proof.have(Eq(solution @ Sigma @ solution, x @ solution))
    proof.have(Eq((Sigma @ u) @ inverse(Sigma) @ (Sigma @ u), u @ Sigma @ u))
    proof.conclude(definite_form(w=solution - u))


@book.lemma(
    "dual-function",
    Eq(g(multiplier), lagrangian(z_star, multiplier)) & Eq(lagrangian(z_star, multiplier), parabola),
    given=[positive_definite(Sigma)],
    title="The Lagrange dual function",
    at="Appendix A, the chain for g",
    as_printed=True,
)
def dual_function(proof: Script) -> None:
    """The Lagrangian is a convex quadratic in z, so its stationary point is its minimum."""
    shift = -multiplier / 2 * w
    proof.have(
        Eq(lagrangian(z_star, multiplier), parabola), by=completing_the_square(u=shift, x=w), at="line 3"
    )
    with proof.fix(z):
        proof.have(
            lagrangian(z, multiplier) >= parabola,
            by=completing_the_square(u=shift, x=z - mu),
            at="z* is the minimum",
        )
    proof.have(
        Eq(g(multiplier), lagrangian(z_star, multiplier)),
        by=toolbox.infimum_attained(p=Lambda(z, true), f=Lambda(z, lagrangian(z, multiplier)), y=z_star),
        at="lines 1 and 2",
    )


mistakes = {"p": Lambda(z, w @ z <= 0), "f": Lambda(z, distance)}


@book.theorem(
    "appendix-a",
    Eq(d_squared, F),
    given=[positive_definite(Sigma), w @ mu > 0],
    title="The Lagrangian dual gives d² = F",
    at="Appendix A, eq. (36)",
    readings=["The paper takes strong duality for granted. Here it is shown: z* is feasible at λ*."],
    as_printed=True,
)
def appendix_a(proof: Script) -> None:
    """Measured in standard deviations, the nearest mistake lies at the squared distance F from the mean. That
    is how the bound of Marshall and Olkin for convex sets becomes eq. (6)."""
    nearest, dual = z_star.subs(multiplier, best), Sup(g(multiplier), multiplier, where=multiplier >= 0)
    proof.have(best >= 0, at="λ* is not negative")
    proof.have(Eq(g(best), F), by=dual_function(**{"lambda": best}), aside=True)
    with proof.fix(multiplier):
        proof.use(dual_function)
        proof.have(g(multiplier) <= F, at="λ* is the maximum")
    multipliers = {"p": Lambda(multiplier, multiplier >= 0), "f": Lambda(multiplier, g(multiplier))}
    proof.have(Eq(dual, g(best)), by=toolbox.supremum_attained(**multipliers, y=best), aside=True)
    proof.have(
        Eq(w @ nearest, 0) & Eq(distance.subs(z, nearest), F),
        "z* is feasible",
        by=completing_the_square(u=-best / 2 * w, x=w),
        aside=True,
    )
    with proof.fix(z, given=[w @ z <= 0]):
        proof.have(
            distance >= F, "weak duality", by=completing_the_square(u=-best / 2 * w, x=z - mu), aside=True
        )
    proof.have(Eq(d_squared, F), by=toolbox.infimum_attained(**mistakes, y=nearest), aside=True)
    proof.start(d_squared)
    proof.eq(dual, at="last chain, line 1")
    proof.eq(g(best), at="last chain, line 2")
    proof.eq(F, at="last chain, lines 3 and 4")


@book.claim(
    "appendix-a-wrong-side",
    Eq(d_squared, 0),
    given=[positive_definite(Sigma), w @ mu <= 0],
    title="If the mean is itself a mistake, d² is 0",
    at="Appendix A, before eq. (36)",
    example={w: vector(1), mu: vector(0)},
    as_printed=True,
)
def wrong_side(proof: Script) -> None:
    """No distance is negative, and the mean is at distance 0."""
    with proof.fix(z):
        proof.have(distance >= 0, by=completing_the_square(u=zero(Vectors("n")), x=z - mu))
    proof.conclude(toolbox.infimum_attained(**mistakes, y=mu))


quoted = book.claim(
    "appendix-a-quoted",
    Eq(worst_risk, 1 / (1 + d_squared)),
    given=[positive_definite(Sigma), w @ mu > 0],
    title="The quoted bound of Marshall and Olkin, for the half-space of mistakes",
    at="Appendix A, second display",
    readings=["The mean margin is positive, which is the case that the appendix goes on to use."],
    intuition="The appendix derives eq. (6) from this. Here eq. (6) is proved directly, and this follows.",
    tests=[ON_TWO_LINES],
    by=[eq_6_supremum, appendix_a, rewrite(d_squared, F)],
)

book.covers("eq. (36)", appendix_a)
book.covers(
    "Appendix A, first display",
    quoted,
    note="Quoted for every half-space. Only the one that the paper uses is checked.",
)
