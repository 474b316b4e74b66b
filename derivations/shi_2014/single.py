"""The margin bound for a single linear classifier: false as stated, and true if the features are bounded."""

from typing import Any

from proofbook import *
from proofbook import toolbox
from proofbook.toolbox import (
    chernoff,
    one_term,
    pac_bayes_root,
    smoothed_frequency,
    smoothed_risk,
)

from .average import SIZES, margin_size
from .notation import (
    SIGN_READING,
    D,
    Inputs,
    any_input,
    binary_labels,
    book,
    delta,
    example,
    i,
    is_sign,
    j,
    n,
    sgn,
    training_set,
    x,
    x_i,
    y,
    y_i,
    z,
)

C, K, t = symbols("C K t")
AT = "PAC-Bayesian bound on Single Classifier"
READINGS = [
    SIGN_READING,
    "There are two labels, so |Y| is 2. The risk compares the label with the sign of the score.",
    "O(·) is read as one constant for all n ≥ 2.",
]


def complexity(squared_norm: Any, margin: Any = margin_size, confidence: Any = delta) -> Any:
    return sqrt((margin**-2 * squared_norm / 2 * log(2 * n) + log(n) + log(1 / confidence)) / n)


# The bound as stated. Its constant must serve for every dimension d, so a vector is a sequence of d numbers.
d, k = integers("d k")
weights = symbols("w", Sequences(Reals))


def as_stated(inputs: Any) -> Any:
    """The bound with the constant C, and the variables that it must hold for."""
    examples = Pairs(inputs, Reals)
    z, law, S = symbols("z", examples), symbols("P", Laws(examples)), symbols("S", Sequences(examples))
    phi = function("phi", inputs, Integers, Reals)
    score = define(
        r"\langle #1, \phi(#2) \rangle",
        Sum(weights[j] * phi(symbols("u", inputs), j), (j, 1, d)),
        weights,
        symbols("u", inputs),
    )
    x, y = define("x", first(z)), define("y", second(z))
    x_i, y_i = define("x_{#1}", first(S[i]), i)(i), define("y_{#1}", second(S[i]), i)(i)
    margin_error = Sum(indicator(y_i * score(weights, x_i) <= margin_size), (i, 1, n)) / n
    holds = P(Ne(sgn(score(weights, x)), y), (z, law)) <= margin_error + C * complexity(
        Sum(weights[j] ** 2, (j, 1, d))
    )
    bound = P(ForAll(weights, holds), (S, sample(law, n))) >= 1 - delta
    variables = (d, n, delta, margin_size, law, phi)
    return (
        ForAll(variables, bound, where=And(d >= 1, *SIZES, almost_surely(is_sign(y), (z, law)))),
        variables,
        holds,
    )


u, points = symbols("u"), symbols("x", Sequences(Reals))
spot = uniform(0, 2 * n)


@book.lemma(
    "unseen-cells",
    P(Exists(i, Eq(ceiling(u), ceiling(points[i])), where=between(i, 1, n)), (u, spot)) <= Rational(1, 2),
    given=[n >= 1],
    title="n points visit at most half of 2n cells",
)
def unseen_cells(proof: Script) -> None:
    """Each cell has probability at most 1/(2n), and the union bound adds them."""
    with proof.fix(i):
        top = ceiling(points[i])
        proof.start(P(Eq(ceiling(u), top), (u, spot)))
        proof.le(P(between(u, top - 1, top), (u, spot)))
        proof.le(1 / (2 * n), by=toolbox.uniform_short_interval(L=2 * n, a=top - 1, b=top))
    proof.conclude(toolbox.union_bound(A=Lambda((i, u), Eq(ceiling(u), ceiling(points[i]))), D=spot, N=n))


@book.lemma(
    "radius-vanishes",
    C * complexity(8 / n, Rational(1), Rational(1, 2)) < Rational(1, 2),
    given=[n >= 2, n >= 2000 * C**4],
    title="For large n the claimed radius is below 1/2",
)
def radius_vanishes(proof: Script) -> None:
    """A logarithm grows more slowly than a square root."""
    inside = 8 / n / 2 * log(2 * n) + log(n) + log(2)
    proof.have(between(log(2 * n), 0, 2 * sqrt(n)) & Eq(log(n) + log(2), log(2 * n)))
    proof.have(between(inside, 0, 6 * sqrt(n)))
    proof.have(sqrt(n) >= 44 * C**2)
    proof.have(C * sqrt(inside / n) < Rational(1, 2))


@book.lemma(
    "one-feature",
    Eq(Sum(weights[j] * indicator(Eq(j, k)), (j, 1, d)), weights[k]),
    given=[between(k, 1, d)],
    title="A single feature picks out a single weight",
)
def one_feature(proof: Script) -> None:
    """Every other term of the inner product is 0."""
    with proof.fix(j):
        proof.have(Eq(weights[j] * indicator(Eq(j, k)), weights[k] * indicator(Eq(j, k))), by=cases(Eq(j, k)))
    proof.conclude(one_term(n=d))


@Instance({})
def memorise_the_sample(proof: Script) -> None:
    claimed, (_, _, _, _, law, phi), holds = as_stated(Reals)
    z, S = symbols("z", Pairs(Reals, Reals)), symbols("S", Sequences(Pairs(Reals, Reals)))
    # 2n equally likely cells, all labelled +1. Each has a feature of its own, of size n.
    cells, features = law_of(pair(u, 1), (u, spot)), Lambda((u, j), n * indicator(Eq(j, ceiling(u))))
    seen = Exists(i, Eq(k, ceiling(first(S[i]))), where=between(i, 1, n))
    memory = symbols("v", Sequences(Reals))
    values = {d: 2 * n, delta: Rational(1, 2), margin_size: 1, law: cells, phi: features}
    score = Sum(memory[j] * features(u, j), (j, 1, 2 * n))
    with proof.fix(C), proof.assume(claimed):
        proof.obtain(n, (n >= 2) & (n >= 2000 * C**4), by=exhibit(ceiling(2000 * C**4) + 2))
        proof.use(radius_vanishes)
        in_range = (u > 0) & (u <= 2 * n)
        proof.have(almost_surely(in_range, (u, spot)), by=toolbox.uniform_range(L=2 * n))
        typical = Eq(second(z), 1) & in_range.subs(u, first(z))
        proof.have(almost_surely(typical.subs(z, pair(u, 1)), (u, spot)))
        proof.have(
            almost_surely(typical, (z, cells)),
            by=toolbox.almost_surely_of_image(D=spot, g=Lambda(u, pair(u, 1)), B=Lambda(z, typical)),
        )
        with proof.almost_surely(S, sample(cells, n)):
            remember = If(seen, 2 / n, -2 / n)
            proof.obtain(memory, ForAll(k, Eq(memory[k], remember)), by=exhibit(sequence(remember, k)))
            with proof.fix(j):
                proof.have(Eq(memory[j] ** 2, 4 / n**2))
            length = Sum(memory[j] ** 2, (j, 1, 2 * n))
            proof.have(Eq(length, 8 / n), "the weights are small")
            with proof.fix(u, given=[in_range]):
                proof.have(Eq(score, n * memory[ceiling(u)]), by=one_feature(w=memory, k=ceiling(u), d=2 * n))
                proof.have(Eq(memory[k], remember).subs(k, ceiling(u)))
                proof.have(Eq(score, If(seen.subs(k, ceiling(u)), 2, -2)), by=cases(seen.subs(k, ceiling(u))))
            with proof.fix(i, given=[between(i, 1, n)]):
                proof.have(typical.subs(z, S[i]))
                proof.have(seen.subs(k, ceiling(first(S[i]))), by=exhibit(i))
                proof.have(second(S[i]) * score.subs(u, first(S[i])) > 1)
            proof.have(
                Eq(Sum(indicator(second(S[i]) * score.subs(u, first(S[i])) <= 1), (i, 1, n)), 0),
                "no margin error",
            )
            with proof.almost_surely(u, spot):
                proof.have(indicator(Ne(sgn(score), 1)) + indicator(seen.subs(k, ceiling(u))) >= 1)
            fooled = holds.subs({**values, weights: memory})
            proof.start(fooled.lhs)
            proof.eq(P(Ne(sgn(score), 1), (u, spot)))
            proof.ge(1 - P(seen.subs(k, ceiling(u)), (u, spot)), "every unseen cell is a mistake")
            proof.ge(Rational(1, 2), by=unseen_cells(x=sequence(first(S[i]), i)))
            proof.gt(fooled.rhs)
            every = ForAll(weights, holds.subs(values))
            with proof.assume(every):
                proof.have(false)
        always = P(every, (S, sample(cells, n)))
        proof.have(
            always >= Rational(1, 2), by=specialise(claimed, 2 * n, n, Rational(1, 2), 1, cells, features)
        )
        proof.have(always <= 0)
        proof.have(false)


single_classifier = book.theorem(
    "single-classifier",
    Exists(C, as_stated(Inputs)[0]),
    title="The margin bound for a single classifier",
    number="Theorem (Single)",
    at=AT,
    readings=[
        *READINGS,
        "The features are any d real functions of the input. The prior plays no part in the statement.",
        "The constant is also the same for every distribution, feature map and d, as the lecture lets the "
        "dimension be infinite. The counterexample changes all three with n.",
    ],
    intuition="Making the features larger makes the weights smaller, and changes no prediction. So a bound "
    "on the weights alone cannot measure anything.",
    counterexample=memorise_the_sample,
)

# The repair.
w, noise, v = symbols("w g v", Vectors("d"))
phi = function("phi", Inputs, Vectors("d"))
gaussian = symbols("G", Laws(Vectors("d")))
is_standard = ForAll(v, Eq(E(exp(v @ noise), (noise, gaussian)), exp(v @ v / 2)))


@book.lemma(
    "gaussian-tail",
    P(v @ noise >= t, (noise, gaussian)) <= exp(-(t**2) / 2),
    given=[ForAll(v, E(exp(v @ noise), (noise, gaussian)) <= exp(v @ v / 2)), v @ v <= 1, t >= 0],
    title="The tail of a Gaussian margin",
    example={gaussian: finite({vector(0): 1}), v: vector(0)},
)
def gaussian_tail(proof: Script) -> None:
    """Chernoff's bound at the rate t."""
    light = ForAll(v, E(exp(v @ noise), (noise, gaussian)) <= exp(v @ v / 2))
    proof.have(
        E(exp(t * (v @ noise)), (noise, gaussian)) <= exp(t**2 * (v @ v) / 2), by=specialise(light, t * v)
    )
    proof.start(P(v @ noise >= t, (noise, gaussian)))
    proof.le(
        exp(-t * t) * E(exp(t * (v @ noise)), (noise, gaussian)),
        by=chernoff(X=v @ noise, c=t).under(noise, gaussian),
    )
    proof.le(exp(-t * t) * exp(t**2 * (v @ v) / 2))
    proof.le(exp(-(t**2) / 2))


@book.lemma(
    "single-constant",
    2 / sqrt(n) + sqrt((2 * log(n) * K / margin_size**2 + log((n + 1) / delta)) / (2 * n))
    <= 4 * complexity(K),
    given=[*SIZES, K >= 0],
    title="The constant 4",
)
def single_constant(proof: Script) -> None:
    """Each term is at most a multiple of the slide's square root, because ln n is at least ln 2."""
    inside, first_term = margin_size**-2 * K / 2 * log(2 * n) + log(n) + log(1 / delta), Rational(241, 100)
    price = 2 * log(n) * K / margin_size**2 + log((n + 1) / delta)
    proof.have(between(log(n), Rational(69, 100), log(2 * n)) & (log(1 / delta) >= 0))
    proof.have(between(log(n) * K / margin_size**2, 0, log(2 * n) * K / margin_size**2))
    proof.have(between(log((n + 1) / delta), 0, 2 * log(n) + log(1 / delta)))
    proof.have((inside >= Rational(69, 100)) & between(price, 0, 4 * inside))
    proof.have(2 / sqrt(n) <= first_term * complexity(K))
    proof.have(sqrt(price / (2 * n)) <= (4 - first_term) * complexity(K))


feature = phi(x)
margin = y * (w @ feature)
margin_error = define(
    r"\Pr_S\left(y\langle w, \phi(x)\rangle \le \gamma\right)",
    Sum(indicator(y_i * (w @ phi(x_i)) <= margin_size), (i, 1, n)) / n,
)
risk = define("R(#1)", P(Ne(sgn(w @ feature), y), example), w)(w)
bound = ForAll(w, risk <= margin_error + 4 * complexity(w @ w))


@book.theorem(
    "single-classifier-repaired",
    P(bound, training_set) >= 1 - delta,
    given=[binary_labels, ForAll(any_input, phi(any_input) @ phi(any_input) <= 1), *SIZES],
    title="The margin bound for a single classifier, with bounded features",
    restates=single_classifier,
    condition="the features have norm at most 1",
    readings=[*READINGS, "The constant is 4. The feature space has any finite dimension."],
    example={D: finite({pair(0, 1): 1}), phi: Lambda(t, vector(1)), n: 2},
)
def repaired(proof: Script) -> None:
    """Add Gaussian noise to a long multiple of w. A large margin survives the noise, and the Gibbs bound
    applies to the noisy classifier, at a divergence of half its squared length."""
    h, law = symbols("h", Vectors("d")), symbols("Q", Laws(Vectors("d")))
    proof.obtain(gaussian, is_standard, by=toolbox.standard_gaussian(d=dim("d")))
    proof.obtain(t, (t >= 0) & Eq(t**2, log(n)), by=exhibit(sqrt(log(n))))
    proof.have(Eq(exp(-(t**2) / 2), 1 / sqrt(n)))
    stretch, fails, eta = 2 * t / margin_size, y * (h @ feature) <= t, 1 / sqrt(n)
    noisy, one_noise = law_of(noise + stretch * w, (noise, gaussian)), (noise, gaussian)
    with proof.fix(w, z, given=[is_sign(y)]):
        proof.have(Eq(y**2 * (feature @ feature), feature @ feature))
        shifted = y * (noise @ feature) + stretch * margin <= t
        proof.have(Eq(P(fails, (h, noisy)), P(shifted, one_noise)))
        with proof.assume(margin <= 0) as wrong:
            proof.have(stretch * margin <= 0)
            proof.have(P(shifted, one_noise) >= 1 - P((y * feature) @ noise >= t, one_noise))
            proof.have(P(fails, (h, noisy)) >= 1 - eta, by=gaussian_tail(v=y * feature))
        with proof.assume(margin > margin_size) as safe:
            proof.have(stretch * margin >= 2 * t)
            proof.have(P(shifted, one_noise) <= P((-y * feature) @ noise >= t, one_noise))
            proof.have(P(fails, (h, noisy)) <= eta, by=gaussian_tail(v=-y * feature))
        proof.show(wrong.statement)
        proof.show(safe.statement)
    failing = {"A": Lambda((h, z), fails), "D": D}
    seen, true_rate = (
        E(Sum(indicator(y_i * (h @ phi(x_i)) <= t), (i, 1, n)) / n, (h, law)),
        E(P(fails, example), (h, law)),
    )
    price = KL(law, gaussian) + log((n + 1) / delta)
    with proof.fix(w):
        proof.have((w @ w >= 0) & (log(n) >= 0) & (log(2 * n) >= 0) & (log(1 / delta) >= 0))
        proof.have(complexity(w @ w) >= 0)
    with proof.on_event(pac_bayes_root(**failing, P=gaussian)), proof.fix(w):
        distance = 2 * log(n) * (w @ w) / margin_size**2
        proof.have(
            Eq(KL(noisy, gaussian), distance), by=toolbox.gaussian_divergence(G=gaussian, u=stretch * w)
        )
        proof.have((true_rate <= seen + sqrt(price / (2 * n))).subs(law, noisy))
        proof.use(single_constant(K=w @ w))
        proof.have(
            Eq(sqrt(price / (2 * n)).subs(law, noisy), sqrt((distance + log((n + 1) / delta)) / (2 * n)))
        )
        proof.have(
            risk <= margin_error + 4 * complexity(w @ w),
            by=[
                smoothed_frequency(A=failing["A"], Q=noisy, C=Lambda(z, margin <= margin_size), eta=eta),
                smoothed_risk(**failing, Q=noisy, B=Lambda(z, Ne(sgn(w @ feature), y)), eta=eta),
            ],
        )


repaired.first_useful(
    4 * complexity(K),
    n,
    {delta: Rational(1, 20), K: 1, margin_size: Rational(1, 2)},
    note="the O(·) term, for weights of squared length K",
)
book.finding(
    "single-classifier-features",
    single_classifier,
    severity="minor",
    kind="missing-hypothesis",
    rank=4,
    at=AT,
    title="The bound for a single classifier needs bounded features",
    why="The slide leaves out the usual normalisation of the features. Take 2n equally likely inputs, all "
    "labelled +1, and give each a feature of its own, of size n. Weights of ±2/n then fit any sample with "
    "margin 2 and get every unseen input wrong. The risk is at least 1/2, while the claimed radius tends to "
    "0. So no one constant serves for all feature maps. The example does not rule out an O(·) whose "
    "constant depends on the features.",
    transcription="Unlikely to be the transcription's: the slide nowhere bounds the features.",
    repair=repaired,
)
book.finding(
    "tilde-for-membership",
    concerns=[repaired, single_classifier],
    severity="slip",
    at=AT,
    title="The quantifier has w ∼ W for w ∈ W",
    why="The bound is for every weight vector, and none is drawn.",
    transcription="A typing slip, on the slide or in the transcription.",
)
