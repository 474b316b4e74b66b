"""The lecture's objects: the data, classifiers and classes of them, and the two risks.

A class is a jointly Borel family g(theta, x) with a Borel set G of parameters. That covers every class
in the lecture, and makes each supremum over a class measurable.
"""

from typing import Any

from proofbook import *

book = Workbook(
    "shi-2014",
    title="Lecture 12: Learning Theory",
    source="Qinfeng (Javen) Shi, Introduction to Statistical Machine Learning, 27 October 2014",
    about="Generalisation bounds by four measures of capacity: the number of hypotheses, the number of "
    "their outputs, their ability to fit noise, and the divergence of a posterior from a prior. The results "
    "follow the slides, except that one which a proof needs comes before that proof. The text checked is a "
    "machine transcription, without the pictures. An example z = (x, y) is drawn from P, and the sample S "
    "holds n of them. A class has one function for each parameter θ for which G(θ) holds.",
)

i, j, n = integers("i j n")
delta, epsilon = symbols("delta epsilon")

# An example z = (x, y) is drawn from the lecture's P. In Python that is `D`, as `P` is the probability.
Inputs, Parameters = Space("X"), Space("Theta")
Examples = Pairs(Inputs, Reals)
any_input, z, D = symbols("u", Inputs), symbols("z", Examples), symbols("P", Laws(Examples))
S, sigma = symbols("S", Sequences(Examples)), symbols("sigma", Sequences(Reals))
example, training_set, random_signs = (z, D), (S, sample(D, n)), (sigma, sample(signs, n))

x, y = define("x", first(z)), define("y", second(z))
input_at, label_at = define("x_{#1}", first(S[i]), i), define("y_{#1}", second(S[i]), i)
x_i, y_i = input_at(i), label_at(i)
theta = symbols("theta", Parameters)
g, G = function("g", Parameters, Inputs, Reals), function("G", Parameters, Statements)


def is_sign(value: Any) -> Any:
    t = symbols("t")
    return define(r"#1 \in \{-1, 1\}", Eq(t, -1) | Eq(t, 1), t)(value)


def sgn(value: Any) -> Any:
    """A classifier must choose, so the sign of 0 is +1."""
    t = symbols("t")
    return define(r"\operatorname{sgn}\left(#1\right)", If(t >= 0, 1, -1), t)(value)


binary_labels = almost_surely(is_sign(y), example)
binary_class = ForAll((theta, any_input), is_sign(g(theta, any_input)))
nonempty_class = Exists(theta, G(theta))
confidence = [delta > 0, delta < 1]


def loss(parameter: Any, point: Any = x, label: Any = y) -> Any:
    return indicator(Ne(g(parameter, point), label))


risk = define("R(g_{#1})", E(loss(theta), example), theta)
empirical_risk = define("R_n(g_{#1})", Sum(loss(theta, x_i, y_i), (i, 1, n)) / n, theta)

CLASS_READING = "A class is a jointly Borel family of functions, indexed by a Borel set of parameters."
SAMPLE_READING = "The examples are independent, and the class is fixed before they are drawn."
SIGN_READING = "The sign of 0 is +1."
