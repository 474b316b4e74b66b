"""No listed condition contradicts the text, and no witness overlooks what one word says."""

import pytest

from proofbook.documents.checking.outcomes import ACCEPTED

HOLDS = (*ACCEPTED, "supported")


@pytest.mark.parametrize(
    ("plain", "said", "step"),
    [
        (r"Let $z, w \in \mathbb{R}$.", r"Let $z, w \in \mathbb{C}$.", "|z - w|^2 = (z - w)^2"),
        ("Let $g$ be the gain.", "Let $g$ be the complex gain.", "|2g|^2 = 4 g^2"),
        ("Let $k = 3$.", r"Let $k = \sqrt{-1}$.", "|e^{k t}| = e^{k t}"),
        (
            r"Let $V$ be a Hilbert space and $u, v \in V$.",
            r"Let $V$ be a complex Hilbert space and $u, v \in V$.",
            r"\|u - v\|^2 = \|u\|^2 - 2 \langle u, v \rangle + \|v\|^2",
        ),
        ("Let $S$ and $T$ be prices.", "Let $S$ and $T$ be operators.", "(S - T)(S + T) = S^2 - T^2"),
        (r"Let $a, b \in F$.", r"Let $F$ be a group and $a, b \in F$.", "(ab)^2 = a^2 b^2"),
        (
            "Let $m$ be a guess.",
            "Let $m$ be the sample mean.",
            r"\mathbb{E}[m X] = m \mathbb{E}[X]",
        ),
        (
            "Let $z$ be a point.",
            r"Let $z \sim q$.",
            r"\mathbb{E}_q[f(W) - g(z)] = \mathbb{E}_q[f(W)] - g(z)",
        ),
        (
            r"Let $\bar y$ be the mean.",
            r"Let $\bar y$ be the weighted mean.",
            r"\sum_{j=1}^m (y_j - \bar y) = 0",
        ),
        ("", r"Let $\bar y = \sum_{j=1}^m c_j y_j$.", r"\sum_{j=1}^m (y_j - \bar y) = 0"),
        ("Let $r$ be the rate.", "Let $r$ be the rate, which can be negative.", r"\sqrt{4 r^2} = 2r"),
        (
            "Let $B$ be a matrix.",
            "Let $B$ be a matrix that is not necessarily symmetric.",
            r"u^\top B v = v^\top B u",
        ),
        (
            "Let $K$ be a closed set.",
            "Let $K$ be a non-convex set.",
            r"\|\Pi_K(u) - \Pi_K(v)\| \le \|u - v\|",
        ),
        ("The cost $c$ is known.", "The cost $c$ depends on the load.", r"\frac{d}{ds}(c s^2) = 2 c s"),
    ],
)
def test_no_condition_contradicts_the_text(last, plain, said, step):
    assert last(rf"{plain} Then \[ {step} \]")["verdict"] in ACCEPTED
    assert last(rf"{said} Then \[ {step} \]")["verdict"] not in HOLDS


def test_an_identity_of_polynomials_holds_of_complex_numbers(last):
    assert last(r"Let $z, w \in \mathbb{C}$. Then \[ (z - w)(z + w) = z^2 - w^2 \]")["verdict"] in ACCEPTED


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \mathbb{E}_k[c_{k+1} Y] = c_{k+1} \mathbb{E}_k[Y] \]",
        r"Let $Y_k$ be random and $c_k = 1 + Y_k^2$. Then \[ \mathbb{E}[c_k Y_k] = c_k \mathbb{E}[Y_k] \]",
    ],
)
def test_what_is_not_yet_known_does_not_leave_a_mean(last, text):
    assert last(text)["verdict"] not in HOLDS
    assert last(r"\[ \mathbb{E}_k[c_k Y] = c_k \mathbb{E}_k[Y] \]")["verdict"] in ACCEPTED


@pytest.mark.parametrize(
    "convention",
    [
        r"We endow the space with the $\ell_\infty$ norm.",
        r"Below, all norms are $\ell_1$ norms.",
        r"Define $\|z\| = \sum_k |z_k|$.",
        r"Let $\lVert z \rVert := \lVert z \rVert_\infty$.",
        r"We use the inner product $\langle y, z \rangle = y^\top H z$.",
    ],
)
def test_a_norm_that_the_text_chooses_is_not_euclidean(last, convention):
    step = r"For $u \in \mathbb{R}^d$, \[ u^\top u = \|u\|^2 \]"
    assert last(f"{convention} {step}")["verdict"] not in (*ACCEPTED, "refuted")
    assert last(rf"The $\ell_1$ norm comes later. {step}")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Let $(N_k)$ be a martingale. Then", r"\mathbb{E}[N_{k+1}] = \mathbb{E}[N_k]"),
        ("Indices wrap around. Then", r"\sum_{j=1}^m y_{j+1} = \sum_{j=1}^m y_j"),
        ("In equilibrium,", r"z = 3 p_{k+1} - p_k = 2 p_k"),
        ("Let $W$ be a continuous random variable. Then", r"\Pr(W \le 1) = 1 - \Pr(W \ge 1)"),
        ("Let $a, b > 0$. The curves cross at the optimum, where", r"a^2 + b^2 = 2ab"),
        ("A frequent mistake is to write", r"z = (a - b)^2 = a^2 - b^2"),
        ("It is tempting to conclude that", r"z = (a - b)^2 = a^2 + 2ab + b^2"),
        ("True or false? For all $a$ and $b$,", r"(a - b)^2 = a^2 - b^2"),
    ],
)
def test_a_step_that_the_words_explain_is_not_refuted(last, words, step):
    assert last(rf"{words} \[ {step} \]")["verdict"] != "refuted"


def test_a_step_that_is_taken_back_is_not_refuted(last):
    text = r"For all $a$ and $b$, \[ (a - b)^2 = a^2 - b^2. \]"
    assert last(f"{text} But this is plainly wrong.")["verdict"] == "needs-context"
    assert last(f"{text} This is plain.")["verdict"] == "refuted"


def test_a_wrong_subscript_among_known_words_is_refuted(last):
    assert last(r"Then \[ z = 3 p_{k+1} - p_k = 2 p_k \]")["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Let $b$ be a binary outcome.", "(b - q)^2 = b - 2bq + q^2"),
        (r"Suppose that $v \perp w$.", r"\|v - w\|^2 = \|v\|^2 + \|w\|^2"),
        (r"Let $U \perp V$.", r"\mathrm{Var}(U + V) = \mathrm{Var}(U) + \mathrm{Var}(V)"),
        ("Let $U$ and $V$ be uncorrelated random variables.", r"\mathrm{Cov}(U, V) = 0"),
    ],
)
def test_one_word_or_sign_gives_its_usual_equation(last, words, step):
    assert last(rf"{words} Then \[ {step} \]")["verdict"] == "conditional"
    assert last(rf"\[ {step} \]")["verdict"] not in ACCEPTED
