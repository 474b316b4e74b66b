"""Steps on one term of a sum, and on what one word says of a symbol."""

import pytest

from proofbook.documents.checking.outcomes import ACCEPTED

SHARE = r"\frac{e^{u_k}}{\sum_{l=1}^m e^{u_l}}"


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (SHARE, rf"{SHARE} (1 - {SHARE})", SHARE),
        (r"\sum_{l=1}^m c_l u_l^3", "3 c_k u_k^2", "2 c_k u_k^2"),
        (
            r"\log \sum_{l=1}^m (1 + u_l^2)",
            r"\frac{2 u_k}{\sum_{l=1}^m (1 + u_l^2)}",
            r"\frac{2 u_k}{1 + u_k^2}",
        ),
        (r"\Big(b - \sum_{l=1}^m a_l u_l\Big)^2", r"-2 a_k \Big(b - \sum_{l=1}^m a_l u_l\Big)", "0"),
    ],
)
def test_a_derivative_in_one_term_reaches_into_the_sum(last, left, right, wrong):
    good, bad = (last(rf"\[ \frac{{\partial}}{{\partial u_k}} {left} = {side} \]") for side in (right, wrong))
    assert good["verdict"] == "conditional" and "k <= m" in good["conditions"]
    assert bad["verdict"] not in ACCEPTED


def test_a_derivative_in_an_entry_of_a_double_sum_is_not_refuted(last):
    step = r"\[ \frac{\partial}{\partial w_{kl}} \Big(w_{kl} + \sum_{i=1}^n \sum_{j=1}^n w_{ij}\Big) = 2 \]"
    assert last(step)["verdict"] != "refuted"


@pytest.mark.parametrize(
    ("words", "step", "wrong"),
    [
        (r"Let $c_i \ge 0$ for all $i$.", r"c_k \le \sum_{i=1}^m c_i", r"c_{m+1} \le \sum_{i=1}^m c_i"),
        ("Let $m$ be an even integer.", r"\lceil m/2 \rceil = m/2", r"\lceil m/2 \rceil = (m + 1)/2"),
        (r"Let $u = (2, -1)^\top$.", r"u^\top u = 5", r"u^\top u = 3"),
        (
            "Suppose that $U$ is independent of $V$.",
            r"\mathbb{E}[U (V + 1)] = \mathbb{E}[U] (\mathbb{E}[V] + 1)",
            r"\mathbb{E}[U (U + V)] = \mathbb{E}[U] \mathbb{E}[U + V]",
        ),
        (
            r"Let $g: \mathbb{R}^d \to \mathbb{R}$ be $M$-smooth.",
            r"g(v) - g(u) - \langle \nabla g(u), v - u \rangle \ge -\frac{M}{2} \|v - u\|^2",
            r"g(v) - g(u) - \langle \nabla g(u), v - u \rangle \ge 0",
        ),
        (
            r"Let $g: \mathbb{R}^d \to \mathbb{R}$, and let $w$ be a minimiser of $g$.",
            r"\langle \nabla g(w), w - v \rangle \le 0",
            r"\langle \nabla g(v), w - v \rangle \le 0",
        ),
    ],
)
def test_it_accepts_the_step_and_not_its_neighbour(last, words, step, wrong):
    assert last(rf"{words} Then \[ {step} \]")["verdict"] in ACCEPTED
    assert last(rf"{words} Then \[ {wrong} \]")["verdict"] not in ACCEPTED
