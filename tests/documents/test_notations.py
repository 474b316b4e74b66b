"""Distributions, remainders, subsets and matrices. Each step has a false twin that must not be accepted."""

import pytest

ACCEPTED = ("proved", "conditional")
SYMMETRIC = r"Let $A$ be a symmetric matrix and $v \in \mathbb{R}^d$. "
CONVEX = r"Let $x, x^* \in \mathbb{R}^d$, and let $f$ be a function with $f(x) - f(x^*) \le 3 r$. "


@pytest.mark.parametrize(
    ("context", "step", "true", "false"),
    [
        (r"Let $Y \sim \mathcal{N}(m, s^2)$.", r"\mathbb{E}[Y^2] = #", "m^2 + s^2", "m^2 + s"),
        (r"Let $Y \sim \mathcal{N}(0, 1)$.", r"\mathbb{E}[e^{3 t Y}] = #", "e^{9 t^2/2}", "e^{3 t^2/2}"),
        (r"Let $B \sim \mathrm{Bernoulli}(q)$.", r"\mathbb{E}[(B - q)^2] = #", "q - q^2", "q + q^2"),
        (r"Let $S \sim \mathrm{Bin}(m, q)$.", r"\mathbb{E}[2 S + 1] = #", "2 m q + 1", "2 q + 1"),
        (r"Let $Y \sim \mathrm{Poisson}(r)$.", r"\mathbb{E}[Y^2] = #", "r + r^2", "r^2"),
        (r"Let $U \sim \mathrm{Unif}(0, c)$.", r"\mathbb{E}[U^2] = #", "c^2/3", "c^2/4"),
        (
            "Let $Y$ be a random variable with mean $m$ and variance $v$.",
            r"\mathbb{E}[(Y - c)^2] = #",
            "v + (m - c)^2",
            "v + m^2 - c^2",
        ),
        ("Let $Y$ be a random variable in $[0, 1]$ with mean $m$.", r"\mathbb{E}[Y^2] \le #", "m", "m^2"),
        ("Let $Y$ be a Rademacher random variable.", r"\mathbb{E}[(a + Y)^2] = #", "a^2 + 1", "(a + 1)^2"),
        ("", r"\frac{3 n^2 + n \log n}{n + 1} = #", "O(n)", r"O(\log n)"),
        ("", r"\sqrt{T} \log T + 5 = #", "o(T)", r"o(\sqrt{T})"),
        ("", r"4 \sqrt{T} (\log T)^2 = #", r"\tilde O(\sqrt{T})", r"O(\sqrt{T})"),
        ("", r"(1 + h)^3 = # + O(h^2)", "1 + 3 h", "1 + 2 h"),
        ("", r"\limsup_{T \to \infty} \frac{2 \log T + 7}{\log T} \le #", "2", "1"),
        (
            "",
            r"\sum_{i \in A \cup B} w_i = \sum_{i \in A} w_i + #",
            r"\sum_{i \in B \setminus A} w_i",
            r"\sum_{i \in B} w_i",
        ),
        (
            "Let $p$ be a probability vector.",
            r"\sum_{i=1}^K p_i (a_i + 2) = \sum_{i=1}^K p_i a_i + #",
            "2",
            "2 K",
        ),
        (SYMMETRIC + r"Suppose that $A \preceq L I$.", r"v^\top A v # L \|v\|^2", r"\le", r"\ge"),
        (
            r"Let $Q$ be an orthogonal matrix and $v \in \mathbb{R}^d$.",
            r"\|2 Q v\|^2 = # \|v\|^2",
            "4",
            "2",
        ),
        ("Let $H$ be an idempotent matrix.", "(I - H)(I - H) = #", "I - H", "I + H"),
        (CONVEX, r"2 (f(x) - f^*) \le # r", "6", "5"),
        (
            r"Let $0 < q < 1$. Suppose that $a_{k+1} \le q a_k$ for all $k \ge 0$.",
            r"a_n \le # a_0",
            "q^n",
            "q^{n+1}",
        ),
    ],
)
def test_a_step_is_accepted_and_its_twin_is_not(last, context, step, true, false):
    right, wrong = (last(rf"{context} Then \[ {step.replace('#', part)} \]") for part in (true, false))
    assert right["verdict"] in ACCEPTED
    assert wrong["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    "text",
    [
        r"Let $Z^n$ be the estimate. Then \[ D = Z^{n+1} - Z^n = Z^n (Z - 1) \]",
        r"Let $Y \sim \mathcal{N}(0, s)$. Then \[ \mathbb{E}[Y^2] = s \]",
        r"Let $Y \sim \mathcal{N}(0, s)$. Then \[ \mathbb{E}[Y^2] = s^2 \]",
        r"Let $P^n$ be the matrix for $n$ steps. Then \[ D = P^{n+1} - P^n = P^n (P - 1) \]",
    ],
)
def test_what_has_two_readings_is_neither_proved_nor_refuted(last, text):
    assert last(text)["verdict"] not in ("proved", "refuted")


def test_all_that_remains_quantifies_nothing(last):
    step = r"\[ \frac{a}{b} - \frac{a}{c} = 0 \]"
    assert last(rf"All that remains of $a$ is zero, since {step}")["verdict"] != "refuted"
    assert last(rf"For all $a, b, c > 0$, {step}")["verdict"] == "refuted"


@pytest.mark.parametrize(
    "step",
    [
        r"\sum_{i > n} 2^{-i} = 2^{-n}",
        r"\sum_{i \le n} i = n(n+1)/2",
        r"\sum_{i < n} 1 \le n",
        r"\sum_{i < n} i \le \sum_{i < n} 2 i",
        r"\sum_{i \le n} (a_i + 1) = n + \sum_{i \le n} a_i",
        r"\sum_{i \le n} a_i = \sum_{i=0}^n a_i",
        r"\prod_{i \le n} i = n!",
        r"\max_{i < n} i \le n",
        r"\sum_{S \subseteq [n]} 1 = 2^n",
        r"\sum_{x \in \mathbb{Z}} n f(x + 1) = n \sum_{x \in \mathbb{Z}} f(x)",
    ],
)
def test_a_step_that_rests_on_its_range_is_not_refuted_on_another(last, step):
    assert last(rf"For all $n \ge 1$, \[ {step} \]")["verdict"] != "refuted"


def test_a_slip_under_a_sum_over_a_set_is_refuted(last):
    step = r"\sum_{i \in S} (a_i + b_i)^2 = \sum_{i \in S} (a_i^2 + a_i b_i + b_i^2)"
    assert last(rf"Then \[ z = {step} \]")["verdict"] == "refuted"


def test_the_order_of_matrices_refutes_nothing_that_it_implies(last):
    text = r"Let $A, B$ be matrices with $A \preceq B$. Then \[ \mathrm{tr}(A) \le \mathrm{tr}(B) \]"
    assert last(text)["verdict"] != "refuted"


@pytest.mark.parametrize(
    ("context", "step"),
    [
        ("Let $a < b$. We swap $a$ and $b$.", "a < b"),
        (r"Let $a < b$. Set $(a, b) \gets (b, a)$.", "a < b"),
        ("Let $h = 1$. Next $h$ is halved.", "2 h = 2"),
        (r"Let $X \sim \sigma \mathcal{N}(0, 1)$.", r"\mathbb{E}[X^2] = 1"),
        (r"Let $q \sim \mathrm{Unif}(0, 1)$ and $X \sim \mathrm{Bernoulli}(q)$.", r"\mathbb{E}[X] = q"),
        (r"Let $X \sim \mathcal{N}(0, 1)$, truncated to $[0, 1]$.", r"\mathbb{E}[X] = 0"),
        (r"Let $X$ be a random variable centered at $\mu$.", r"\mathbb{E}[X] = 0"),
        ("Let $X$ be the square of a standard normal random variable.", r"\mathbb{E}[X] = 0"),
        ("", "n d = O(n + d)"),
        (r"Let $h \to \infty$.", "h^2 = O(h)"),
        (r"Suppose that $m \ge n^2$.", r"\frac{m}{n} = o(1)"),
    ],
)
def test_what_the_text_qualifies_or_changes_is_not_used(last, context, step):
    assert last(rf"{context} Then \[ {step} \]")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    "change",
    [
        "If we double $h$, then",
        "Halving $h$, we get",
        "After rescaling $h$,",
        "Dividing $h$ by two, we get",
        "Dividing $h$ by five,",
        "Dividing $h$ by $1.5$,",
        "Dividing $h$ by a factor of two,",
        r"Multiplying $h$ by $\sqrt{2}$,",
        "We multiply $h$ by $3$. Then",
    ],
)
def test_a_change_in_words_ends_a_value_within_its_sentence(last, change):
    for claim in ("(4h + 1)^2 = 4", "(4h + 1)^2 = 9", "z = 4h + 1 = 2"):
        step = last(rf"Let $h = 1/4$. {change} \[ {claim} \]")
        assert step["verdict"] not in (*ACCEPTED, "refuted")


@pytest.mark.parametrize(
    "text",
    [
        r"Then \[ (4h + 1)^2 = 4, \] and we halve $h$.",
        r"Dividing by $h$, we get \[ (4h + 1)^2/h = 16 \]",
        r"We cut $h$ in half. Let $h = 1/8$. Then \[ (8h + 1)^2 = 4 \]",
        r"We substitute the step size $h$. \[ (4h + 1)^2 = 4 \]",
    ],
)
def test_a_value_lasts_until_it_is_changed(last, text):
    assert last(f"Let $h = 1/4$. {text}")["verdict"] == "proved"


@pytest.mark.parametrize(
    "change",
    [
        "Dividing $h$ by $m$, we get",
        "We cut the step size $h$ in half. Then",
        "Now $h$ is made ten times smaller. Then",
        "With a smaller $h$,",
        "As $h$ shrinks,",
    ],
)
def test_an_unknown_word_that_acts_on_a_parameter_puts_its_value_in_doubt(last, change):
    kept, other, slip = (
        last(rf"Let $h = 1/4$. {change} \[ {claim} \]")
        for claim in ("(4h + 1)^2 = 4", "(4h + 1)^2 = 9", "z = (h + 1)^2 = h^2 + 3h + 1")
    )
    assert kept["verdict"] == "conditional" and kept["conditions"][0].endswith("leaves h as it was")
    assert (other["verdict"], slip["verdict"]) == ("needs-context", "refuted")


@pytest.mark.parametrize(
    ("meaning", "is_identity"),
    [
        ("$I$ be the identity matrix", True),
        ("$I$ be of the same dimension", True),
        ("$I$ be the Fisher information matrix", False),
        (r"$I = \mathbb{E}[s s^\top]$", False),
    ],
)
def test_an_i_that_the_text_explains_otherwise_is_no_identity(last, meaning, is_identity):
    step = last(rf"Let {meaning}. For a vector $v$, \[ v^\top I v = v^\top v \]")
    assert (step["verdict"] in ACCEPTED) == is_identity


@pytest.mark.parametrize("words", ["roughly", "ignoring rounding", "rounded down"])
def test_a_quotient_that_is_said_to_be_rounded_is_not_refuted(last, words):
    assert last(f"We have $100/3 = 33$ groups, {words}.")["verdict"] == "needs-context"
    assert last("We have $100/3 = 33$.")["verdict"] == "refuted"


@pytest.mark.parametrize("start", ["&&", "& &", "&", ""])
def test_a_first_side_on_its_own_row_starts_the_chain(check, start):
    rows = rf"{start} (a + b)^2 \\ &=& a^2 + 2ab + b^2, \\ {start} (a - b)^2 \\ &=& a^2 - 3ab + b^2"
    entries = check(rf"Let \[ w = a + b. \] Then \begin{{eqnarray}} {rows} \end{{eqnarray}}")
    assert [entry["verdict"] for entry in entries] == ["definition", "proved", "refuted"]


def test_rows_of_implications_are_cases(check):
    rows = r"x > 1 &\implies x^2 > 1 \\ x < 0 &\implies x^3 < 0 \\ x < -1 &\implies x^3 > 0"
    verdicts = [entry["verdict"] for entry in check(rf"\begin{{align}} {rows} \end{{align}}")]
    assert verdicts == ["hypothesis", "proved", "hypothesis", "proved", "hypothesis", "needs-context"]


def test_a_converse_is_not_proved_in_the_place_of_an_implication(check):
    rows = r"x > 1 &\Longleftarrow x^2 > 1 \\ x < -2 &\Longleftarrow x^2 > 4"
    assert "proved" not in [entry["verdict"] for entry in check(rf"\begin{{align}} {rows} \end{{align}}")]


@pytest.mark.parametrize(
    "step", [r"y - \mathbb{E} y \le \mathbb{E}[X^2]", r"\sup_{b} (\mathbb{E} L(b) - L(b)) \le 0"]
)
def test_what_is_centred_is_not_taken_as_constant(last, step):
    assert last(rf"Let $X$ be a random variable. Then \[ {step} \]")["verdict"] not in ACCEPTED
