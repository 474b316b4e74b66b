"""Eq. (4) fits the margin to the sample, while the margin bound fixes it first. A union over a grid mends
that."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .complexity import F
from .labellings import each, k
from .margin_bound import (
    READINGS,
    by_the_ramp,
    error,
    margin,
    margin_bound_sharpened,
    mean_ramp,
    ramp,
    ramp_under_slack,
    setting,
    slack,
    trace_term,
)
from .notation import Parameters, book, delta, i, is_sign, j, n, theta, training_set
from .rademacher_bound import deviation
from .unit_ball import ball_complexity, margins, one_draw

C, N, least = symbols("C"), integers("N"), symbols("gamma_0")
other_margin = symbols("gamma_2")


def soft_margin(size: Any, count: Any, features: Any, labels: Any, price: Any) -> tuple[Any, Any]:
    """The constraints and the objective of eq. (4), as functions of w, gamma and xi."""
    w, xi = symbols("w", Vectors(size)), symbols("xi", Sequences(Reals))
    constraints = each((labels[i] * (features[i] @ w) >= margin - xi[i]) & (xi[i] >= 0), count) & Eq(w @ w, 1)
    return Lambda((w, margin, xi), constraints), Lambda(
        (w, margin, xi), -margin + price * Sum(xi[i], (i, 1, count))
    )


phi, y = symbols("phi", Sequences(Vectors("d"))), symbols("y", Sequences(Reals))
(w, other_w), (xi, other_xi) = symbols("w w_2", Vectors("d")), symbols("xi xi_2", Sequences(Reals))
feasible, cost = soft_margin("d", n, phi, y, C)
ours, rival = (w, margin, xi), (other_w, other_margin, other_xi)
opposite_labels = sequence(3 - 2 * i, i)
one_point_twice = Instance(
    {dim("d"): 1, n: 2, C: 2, phi: sequence(vector(1), i), y: opposite_labels}
    | {w: vector(1), margin: -1, xi: sequence(0, i)}
)


@one_point_twice
def no_rival_does_better(proof: Script) -> None:
    allowed, price = soft_margin(1, 2, sequence(vector(1), i), opposite_labels, 2)
    on_a_line = symbols("w_2", Vectors(1))
    with proof.fix(on_a_line, other_margin, other_xi, given=[allowed(on_a_line, other_margin, other_xi)]):
        proof.have(Eq(on_a_line[1] ** 2, 1))
        proof.have(price(on_a_line, other_margin, other_xi) >= 1)


fitted_is_positive = book.claim(
    "eq-4-margin-positive",
    margin > 0,
    given=[
        n >= 1,
        C > 0,
        each(is_sign(y[i]), n),
        feasible(*ours),
        ForAll(rival, cost(*ours) <= cost(*rival), where=feasible(*rival)),
    ],
    title="The solution of eq. (4) has a positive margin",
    readings=[
        "The slide does not state this. The margin bound needs it, to apply at the fitted γ.",
        "The features φ(xᵢ) are written φᵢ.",
    ],
    intuition="Give one point both labels. At C = 2 the cheapest solution has no slack, and the margin −1.",
    counterexample=one_point_twice,
)


def on_grid(step: Any) -> Any:
    return least * 2 ** (step - 1)


def brackets(count: Any) -> Any:
    return between(k, 1, count) & between(margin, on_grid(k), 2 * on_grid(k))


@book.lemma(
    "margin-grid",
    Implies(between(margin, least, least * 2**N), Exists(k, brackets(N))),
    given=[N >= 1],
    title="Each margin is within a factor 2 of a point of the grid",
)
def margin_grid(proof: Script) -> None:
    """One more point doubles the range."""
    with proof.assume(between(margin, least, 2 * least)):
        proof.have(Exists(k, brackets(1)), by=exhibit(1))
    with (
        proof.fix(j, given=[j >= 1, Implies(between(margin, least, least * 2**j), Exists(k, brackets(j)))]),
        proof.assume(between(margin, least, least * 2 ** (j + 1))),
    ):
        with proof.assume(margin <= least * 2**j):
            proof.obtain(k, brackets(j))
            proof.have(Exists(k, brackets(j + 1)), by=exhibit(k))
        with proof.assume(margin > least * 2**j):
            proof.have(Exists(k, brackets(j + 1)), by=exhibit(j + 1))
        proof.have(Exists(k, brackets(j + 1)))
    proof.conclude(induction(N, 1))


@book.lemma(
    "smaller-margin",
    by_the_ramp.subs(margin, other_margin) <= slack() / (n * margin) + 4 * trace_term + 3 * deviation(delta),
    given=[
        n >= 1,
        other_margin > 0,
        between(margin, other_margin, 2 * other_margin),
        defined(trace_term, deviation(delta)),
    ],
    title="The sharpened bound at a margin that is up to twice too small",
    example={**one_draw, margin: 1, other_margin: 1, delta: 1},
)
def smaller_margin(proof: Script) -> None:
    """A narrower ramp is lower, and the trace term at most doubles."""
    u = symbols("u")
    with proof.fix(u):
        proof.have(ramp(u, other_margin) <= ramp(u), by=cases(u >= 0))
    with proof.fix(i):
        value = margins.sampled
        proof.have(ramp(value, other_margin) <= ramp(value))
    proof.have(Sum(ramp(value, other_margin), (i, 1, n)) <= Sum(ramp(value), (i, 1, n)))
    proof.start(mean_ramp.subs(margin, other_margin))
    proof.le(mean_ramp)
    proof.le(slack() / (n * margin), by=ramp_under_slack)
    proof.have(trace_term.subs(margin, other_margin) <= 2 * trace_term)


# One variable for the function and its margin, so that the event is known to be measurable.
fit = symbols("p", Pairs(Parameters, Reals))
fitted, fitted_margin = first(fit), second(fit)
penalty = 4 * trace_term + 3 * deviation(delta / N)
within = (error(theta) <= slack() / (n * margin) + penalty).subs(theta, fitted).subs(margin, fitted_margin)
in_range = F(fitted) & between(fitted_margin, least, least * 2**N)
all_within = ForAll(fit, within, where=in_range)


def near_the_grid(grid: Any) -> Any:
    return F(fitted) & Exists(k, between(k, 1, N) & between(fitted_margin, grid(k), 2 * grid(k)))


grid = function("c", Integers, Reals)
near_within = ForAll(fit, within, where=near_the_grid(grid))


@book.lemma(
    "margin-bound-on-a-grid",
    P(near_within, training_set) >= 1 - delta,
    given=[*setting, N >= 1, ForAll(k, grid(k) > 0)],
    title="The margin bound for every margin that is near one of N",
    example={**one_draw, grid: Lambda(k, 1)},
)
def on_any_grid(proof: Script) -> None:
    """The sharpened bound may fail with chance δ/N at each of the N. If it fails at none, it serves for every
    margin that is up to twice as large."""
    sharp = (error(theta) <= by_the_ramp).subs(delta, delta / N).subs(margin, grid(k))
    for_the_class = ForAll(theta, sharp, where=F(theta))
    holds = indicator(for_the_class)
    count, is_near = Sum(holds, (k, 1, N)), between(k, 1, N) & between(fitted_margin, grid(k), 2 * grid(k))
    proof.have(log(N / delta) >= 0)
    proof.have(defined(deviation(delta / N)))
    with proof.fix(fit, given=[near_the_grid(grid)]):
        proof.obtain(k, is_near)
        proof.have(grid(k) > 0)
        proof.have(fitted_margin > 0)
    with proof.fix(k):
        proof.use(margin_bound_sharpened(gamma=grid(k), delta=delta / N))
    with proof.almost_surely(*training_set):
        proof.use(ball_complexity)
        proof.show(defined(count))
        proof.have(count <= N)
        with proof.assume(count > N - 1), proof.fix(fit, given=[near_the_grid(grid)]):
            proof.obtain(k, is_near)
            proof.have(for_the_class, by=toolbox.full_count(A=Lambda(k, for_the_class), a=1, b=N))
            proof.have(
                within, by=smaller_margin(theta=fitted, gamma=fitted_margin, gamma_2=grid(k), delta=delta / N)
            )
        proof.show(indicator(near_within) >= count - (N - 1))
    proof.start(P(near_within, training_set))
    proof.ge(E(count, training_set) - (N - 1))
    proof.eq(Sum(E(holds, training_set), (k, 1, N)) - (N - 1))
    proof.ge(1 - delta)


@book.theorem(
    "margin-bound-fitted",
    P(all_within, training_set) >= 1 - delta,
    given=[*setting, least > 0, N >= 1],
    title="The margin bound for a fitted margin, with log(N/δ)",
    readings=[*READINGS, "The pair p is a function's parameter and a margin."],
    example=one_draw,
)
def margin_bound_fitted(proof: Script) -> None:
    """Apply the sharpened bound at N margins, each twice the last. The factor 2 that it saves pays for the
    gaps between them, so only the confidence term changes."""
    proof.have(ForAll(k, on_grid(k) > 0))
    proof.use(on_any_grid(c=Lambda(k, on_grid(k))))
    with proof.fix(fit, given=[in_range]):
        proof.have(Exists(k, brackets(N)).subs(margin, fitted_margin), by=margin_grid(gamma=fitted_margin))
    near = near_the_grid(on_grid)
    with proof.almost_surely(*training_set):
        with proof.assume(ForAll(fit, within, where=near)):
            proof.have(all_within)
    proof.have(P(all_within, training_set) >= P(ForAll(fit, within, where=near), training_set))


book.finding(
    "margin-is-fitted",
    fitted_is_positive,
    severity="remark",
    rank=1,
    at="An example, first item",
    title="The margin bound fixes γ before the sample, and eq. (4) fits it",
    why="The bound applies to the fitted weights at any γ that was chosen beforehand. To use the fitted γ "
    "takes one more step, and that γ may even be negative. No counterexample is known where it is positive, "
    "and a union over N margins covers a range of 2ᴺ with log(N/δ) in place of log(2/δ).",
    evidence=margin_bound_fitted,
    repair=margin_bound_fitted,
)
book.finding(
    "stray-index",
    concerns=ball_complexity,
    severity="slip",
    at="An example, second item",
    title="The class is defined with φ(xᵢ) for φ(x)",
    why="The left side is a function of x, and no index i is in scope.",
    transcription="A typing slip, on the slide or in the transcription.",
)
book.covers(
    "eq. (4)",
    fitted_is_positive,
    margin_bound_fitted,
    note="An optimisation problem. What is said of it is checked.",
)
