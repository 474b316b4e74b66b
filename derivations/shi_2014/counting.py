"""Counting the hypotheses: Hoeffding's inequality, the union bound, and the bound for a finite class."""

from typing import Any

from proofbook import (
    E,
    Eq,
    Exists,
    ForAll,
    Integers,
    Lambda,
    Laws,
    P,
    Rational,
    Reals,
    Script,
    Sequences,
    Space,
    Statements,
    Sum,
    almost_surely,
    between,
    exp,
    finite,
    function,
    integers,
    log,
    pair,
    random,
    sample,
    sequence,
    sqrt,
    symbols,
    toolbox,
)

from .notation import (
    SAMPLE_READING,
    D,
    Parameters,
    S,
    book,
    confidence,
    delta,
    empirical_risk,
    epsilon,
    g,
    i,
    j,
    loss,
    n,
    risk,
    sgn,
    theta,
    training_set,
    x,
    z,
)

N, a, b, t = integers("N"), *symbols("a b t")
Z = random("Z")
Points = Space("A")
u, Q, U = symbols("z", Points), symbols("D", Laws(Points)), symbols("S", Sequences(Points))
f, A = function("f", Points, Reals), function("A", Integers, Points, Statements)

book.lemma(
    "hoeffding-lemma",
    E(exp(t * (Z - E(Z)))) <= exp(t**2 * (b - a) ** 2 / 8),
    given=[between(Z, a, b)],
    by=toolbox.hoeffding_lemma(X=Z),
    title="Hoeffding's lemma",
    at="Proof (1)",
    readings=["The slides do not state it. It is the lemma under the inequality that they quote."],
    intuition="A variable that is confined to an interval has a generating function no larger than that of "
    "a normal variable whose standard deviation is half the interval's length.",
    example={Z: 0, a: 0, b: 1},
)

deviation = Sum(f(U[i]), (i, 1, n)) / n - E(f(u), (u, Q))
draws = (U, sample(Q, n))


@book.theorem(
    "hoeffding",
    P(abs(deviation) > epsilon, draws) <= 2 * exp(-2 * n * epsilon**2 / (b - a) ** 2),
    given=[almost_surely(between(f(u), a, b), (u, Q)), a < b, n >= 1, epsilon > 0],
    title="Hoeffding's inequality",
    at="Proof (1), Theorem (Hoeffding)",
    readings=["The bound divides by b - a, so a < b is understood."],
    example={a: -1, b: 1},
)
def hoeffding(proof: Script) -> None:
    """An average of n bounded, independent terms is rarely much farther than 1/sqrt(n) from its mean."""
    proof.start(P(abs(deviation) > epsilon, draws))
    proof.le(P(abs(deviation) >= epsilon, draws))
    proof.le(2 * exp(-2 * n * epsilon**2 / (b - a) ** 2), by=toolbox.hoeffding)


# Inputs 1, 2 and 3, labelled -1, +1 and +1, and classifiers that are +1 from a threshold on.
three_inputs = finite([(pair(place, label), Rational(1, 3)) for place, label in ((1, -1), (2, 1), (3, 1))])
thresholds = {g: Lambda((t, a), sgn(a - t)), D: three_inputs, delta: Rational(1, 20), n: 20}
AT_FIVE_PERCENT = {delta: Rational(1, 20)}


def gap(parameter: Any) -> Any:
    return risk(parameter) - empirical_risk(parameter)


as_a_loss = {"f": Lambda(z, loss(theta, z)), "D": D, "a": 0, "b": 1}
tail = exp(-2 * n * epsilon**2)

two_sided_tail = book.lemma(
    "hoeffding-zero-one",
    P(abs(gap(theta)) > epsilon, training_set) <= 2 * tail,
    given=[n >= 1, epsilon > 0],
    by=hoeffding(**as_a_loss),
    as_printed=True,
    title="Hoeffding's inequality for the zero-one loss",
    at="Proof (1)",
    intuition="The training error of a fixed classifier is an average of independent terms in [0, 1].",
)


@book.theorem(
    "single-hypothesis",
    P(risk(theta) <= empirical_risk(theta) + sqrt(log(2 / delta) / (2 * n)), training_set) >= 1 - delta,
    given=[n >= 1, *confidence],
    as_printed=True,
    title="The bound for one hypothesis",
    at="Proof (2)",
    readings=["In the formula for epsilon, /2n is read as /(2n).", SAMPLE_READING],
    tests=[{**thresholds, theta: 3}],
)
def single_hypothesis(proof: Script) -> None:
    """Set the tail bound equal to delta, and solve for the deviation."""
    radius = sqrt(log(2 / delta) / (2 * n))
    proof.have(radius > 0, aside=True)
    proof.have(Eq(2 * exp(-2 * n * radius**2), delta), at="Proof (2), the choice of epsilon")
    proof.start(P(risk(theta) <= empirical_risk(theta) + radius, training_set))
    proof.ge(1 - P(abs(gap(theta)) > radius, training_set))
    proof.ge(1 - delta, by=two_sided_tail(epsilon=radius), at="Proof (2), last line")


single_hypothesis.first_useful(sqrt(log(2 / delta) / (2 * n)), n, AT_FIVE_PERCENT)

union_bound = book.lemma(
    "union-bound",
    P(Exists(i, A(i, u), where=between(i, 1, N)), (u, Q)) <= Sum(P(A(i, u), (u, Q)), (i, 1, N)),
    by=toolbox.union_bound,
    title="The union bound",
    at="Proof (3)",
    intuition="Adding the probabilities counts an outcome once for each event that it lies in.",
)

# The finite class has the classifiers whose parameters are in places 1 to N.
members = symbols("vartheta", Sequences(Parameters))
member = members[j]
finite_class = [N >= 1, n >= 1]


def for_some(event: Any) -> Any:
    return P(Exists(j, event, where=between(j, 1, N)), training_set)


def for_all(event: Any) -> Any:
    return P(ForAll(j, event, where=between(j, 1, N)), training_set)


def over_the_class(event: Any) -> Any:
    return union_bound(A=Lambda((j, S), event), D=sample(D, n))


@book.lemma(
    "finite-class-tail",
    for_some(abs(gap(member)) > epsilon) <= 2 * N * tail,
    given=[*finite_class, epsilon > 0],
    as_printed=True,
    title="The tail bound for N hypotheses",
    at="Proof (3)",
)
def finite_class_tail(proof: Script) -> None:
    """Each hypothesis gets its own chance to mislead."""
    deviates = abs(gap(member)) > epsilon
    with proof.fix(j):
        proof.use(two_sided_tail(theta=member))
    proof.start(for_some(deviates))
    proof.le(Sum(P(deviates, training_set), (j, 1, N)), by=over_the_class(deviates), at="Proof (3), chain")
    proof.le(2 * N * tail, at="Proof (3), chain")


radius = sqrt((log(N) + log(1 / delta)) / (2 * n))
wider_radius = sqrt((log(N) + log(2 / delta)) / (2 * n))


@book.theorem(
    "finite-class",
    for_all(risk(member) <= empirical_risk(member) + radius) >= 1 - delta,
    given=[*finite_class, *confidence],
    title="The bound for N hypotheses",
    at="Counting the hypotheses, and Proof (3)",
    tests=[{**thresholds, N: 4, members: sequence(j, j)}],
    readings=[SAMPLE_READING],
)
def finite_class_bound(proof: Script) -> None:
    """The statement bounds the risk from above only, so one tail of Hoeffding's inequality is enough.
    Each hypothesis may then fail with probability delta/N."""
    misleads = gap(member) > radius
    proof.have(log(N) + log(1 / delta) >= 0)
    proof.have(Eq(exp(-2 * n * radius**2), delta / N))
    with proof.fix(j):
        proof.start(P(misleads, training_set))
        proof.le(P(gap(member) >= radius, training_set))
        one_tail = toolbox.hoeffding_lower(**as_a_loss | {"f": Lambda(z, loss(member, z))}, epsilon=radius)
        proof.le(delta / N, by=one_tail)
    proof.start(for_all(risk(member) <= empirical_risk(member) + radius))
    proof.ge(1 - for_some(misleads))
    proof.ge(1 - Sum(P(misleads, training_set), (j, 1, N)), by=over_the_class(misleads))
    proof.ge(1 - delta)


finite_class_bound.first_useful(radius, n, {**AT_FIVE_PERCENT, N: 100})


@finite_class_bound.printed
def finite_class_as_printed(proof: Script) -> None:
    with proof.fix(epsilon, given=[epsilon > 0, Eq(delta, 2 * N * tail)]):
        proof.use(finite_class_tail, at="Proof (3), chain")
        proof.have(
            Eq(epsilon, radius),
            "solving for epsilon",
            at="Proof (3), last line",
            label="radius",
            counterexample={N: 1, n: 1, delta: 2 * exp(-2), epsilon: 1},
        )


half = Rational(1, 2)
two_sided = book.claim(
    "finite-class-two-sided",
    for_all(abs(gap(member)) <= radius) >= 1 - delta,
    given=[*finite_class, *confidence],
    title="What the last step would prove",
    at="Proof (3), last line",
    readings=["The slide does not state this. It is what its two-sided tail would give at its radius."],
    intuition="One example with a fair label is classified either rightly or wrongly, so the training error "
    "is always 1/2 away from the risk.",
    counterexample={
        N: 1,
        n: 1,
        delta: Rational(2, 3),
        g: Lambda((theta, x), 1),
        D: finite([(pair(0, -1), half), (pair(0, 1), half)]),
    },
)


@book.theorem(
    "finite-class-two-sided-repaired",
    for_all(abs(gap(member)) <= wider_radius) >= 1 - delta,
    given=[*finite_class, *confidence],
    title="The two-sided bound for N hypotheses",
    at="Proof (3), repaired",
)
def two_sided_repaired(proof: Script) -> None:
    """Keeping the factor 2 turns log(1/delta) into log(2/delta)."""
    proof.have(log(N) + log(2 / delta) > 0)
    proof.have(Eq(2 * N * exp(-2 * n * wider_radius**2), delta))
    proof.start(for_all(abs(gap(member)) <= wider_radius))
    proof.ge(1 - for_some(abs(gap(member)) > wider_radius))
    proof.ge(1 - delta, by=finite_class_tail(epsilon=wider_radius))


two_sided_repaired.first_useful(wider_radius, n, {**AT_FIVE_PERCENT, N: 100})

book.finding(
    "finite-class-factor-two",
    finite_class_bound.line("radius"),
    two_sided,
    title="The last step for a finite class drops a factor of 2",
    kind="broken-proof",
    why="Solving delta = 2N exp(-2n epsilon^2) gives log(2/delta) where the slide has log(1/delta). At the "
    "printed radius the argument only bounds the failure probability by 2 delta, and the two-sided bound "
    "that it would prove is false. The stated bound is one-sided, and is true: it follows from one tail of "
    "Hoeffding's inequality.",
    transcription="Unlikely to be the transcription: the same radius is on three slides.",
    repair=finite_class_bound,
)


@book.theorem(
    "single-hypothesis-sharpened",
    P(risk(theta) <= empirical_risk(theta) + sqrt(log(1 / delta) / (2 * n)), training_set) >= 1 - delta,
    given=[n >= 1, *confidence],
    by=finite_class_bound(N=1, vartheta=sequence(theta, j)),
    title="The bound for one hypothesis, from one tail",
    at="Proof (2), sharpened",
)
def single_hypothesis_sharpened(proof: Script) -> None:
    """The bound for a class of one has log(1/delta) in place of log(2/delta)."""


single_hypothesis_sharpened.first_useful(sqrt(log(1 / delta) / (2 * n)), n, AT_FIVE_PERCENT)


@book.claim(
    "radius-grows",
    radius >= t,
    given=[n >= 1, *confidence, t >= 0, N >= exp(2 * n * t**2)],
    title="Infinitely many hypotheses give no bound",
    at="Counting outputs, N = infinity",
    readings=["An infinite radius is read as a limit: it passes every level t as N grows."],
    example={t: 0},
)
def radius_grows(proof: Script) -> None:
    """The radius grows slowly, like the square root of log N, but without limit."""
    proof.have(log(N) >= 2 * n * t**2)
    proof.have(log(1 / delta) > 0)


k = integers("k")
rival = members[k]
is_no_worse = (empirical_risk(member) <= empirical_risk(rival)) >> (
    risk(member) <= risk(rival) + 2 * wider_radius
)


@book.theorem(
    "estimation-error",
    for_all(ForAll(k, is_no_worse, where=between(k, 1, N))) >= 1 - delta,
    given=[*finite_class, *confidence],
    title="Minimising the training error nearly minimises the risk",
    at="eq. (2), for a finite class",
    readings=[
        "The slide leaves B_2 open, and omits 'with probability'. This supplies both for a finite class."
    ],
)
def estimation_error(proof: Script) -> None:
    """If every training error is close to its risk, then a classifier that trains at least as well as the best
    one is behind it by at most twice the radius."""
    proof.start(for_all(ForAll(k, is_no_worse, where=between(k, 1, N))))
    proof.ge(for_all(abs(gap(member)) <= wider_radius))
    proof.ge(1 - delta, by=two_sided_repaired)


book.covers(
    "eq. (1)", finite_class_bound, note="A pattern, with B_1 left open. Each later bound is an instance."
)
book.covers("eq. (2)", estimation_error, note="A pattern, with B_2 left open.")
book.covers(
    "eq. (3)",
    estimation_error,
    note="A pattern: eq. (2) with the approximation error R(g*) - R(g_bayes) added to B_2. That term does not "
    "depend on n, so B_3 tends to 0 only if the class is as good as the Bayes classifier.",
)
estimation_error.first_useful(2 * wider_radius, n, {**AT_FIVE_PERCENT, N: 100})
