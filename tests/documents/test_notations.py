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
