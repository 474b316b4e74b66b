"""Steps that papers take without a word, as they write them. Each has a false twin."""

import pytest

STEPS = [
    (r"\mathbb{E}[X] = \mathbb{E}[X \mid A] \Pr[A] + \mathbb{E}[X \mid \bar A] \Pr[\bar %s]", "A", "B"),
    (r"P(\bigcup_{i=1}^n E_i) %s \sum_{i=1}^n P(E_i)", r"\le", r"\ge"),
    (r"\mathbb{P}(\max_{i \le n} X_i > t) %s \sum_{i=1}^n \mathbb{P}(X_i > t)", r"\le", r"\ge"),
    (r"\mathbb{P}(S \ge t) \le e^{-%s \lambda t} \mathbb{E}[e^{\lambda S}]", "", "2"),
    (r"\mathbb{E}_q[\frac{p(u)}{q(u)} f(u)] = \mathbb{E}_%s[f(u)]", "p", "q"),
    (r"\lim_{\epsilon \to 0} \frac{\epsilon^{2.5}}{\epsilon^{1.5} - \epsilon^{2.5}} = %s", "0", "1"),
    (r"\lim_{t \downarrow 0} \frac{|t|}{t} = %s", "1", "-1"),
    (r"\lim_{t \to 0^-} \frac{|t|}{t} = %s", "-1", "1"),
    (r"\sum_{i=1}^n |r_i(t)| \le %s \|r(t)\|", r"\sqrt{n}", ""),
    (r"2 \langle x, y \rangle = \sum_{i=%s}^d 2 x_i y_i", "1", "2"),
    (r"\|(I - \eta G) u + v\| \le \|I - \eta G\| \|u\| %s \|v\|", "+", "-"),
    (r"x^\top A x %s \lambda_{\max}(A) \|x\|^2", r"\le", r"\ge"),
    (r"\langle x, y \rangle \le \|x\|_V \|y\|_{V%s}", "^{-1}", ""),
    (r"\sum_{s=0}^{t-1} (1 - \gamma)^s \le \frac{1}{%s \gamma}", "", "2"),
    (r"\sum_{k=0}^\infty \gamma^k R \le \frac{R}{1 %s \gamma}", "-", "+"),
    (r"\left| \int_a^b f(t) dt \right| %s \int_a^b |f(t)| dt", r"\le", r"\ge"),
    (r"\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 %s n \bar x^2", "-", "+"),
    (r"\mathbb{E}[X \mathbb{1}_A] \le \sqrt{\mathbb{E}[X^2] P(A)%s}", "", "^2"),
    (r"R(h) - L(h) \le \%s_{g \in H} (R(g) - L(g))", "sup", "inf"),
    (r"\sum_x p(x) (f(x) + c) = \sum_x p(x) f(x) + %s c", "", "2"),
    (r"\sum_x p(x) \log \frac{p(x)}{q(x)} %s 1 - \sum_x q(x)", r"\ge", r"\le"),
    (r"\sum_{x %s} p(x) (f(x) + 1) = \sum_{x \in \mathcal{X}} p(x) f(x) + 1", r"\in \mathcal{X}", "> 0"),
    (r"\sum_{i=1}^n (x_i - \bar x) + \sum_{i=1}^%s (x_i - \bar x) = 0", "n", "m"),
    (r"\mathbb{E}_f[\phi(X)] = \int \phi(x) %s(x) dx", "f", "g"),
    (r"\frac{1}{n} \sum_i (x_i - c) = \frac{1}{n} \sum_i x_i - %s c", "", "n"),
    (r"2 \|x\|^2 = \sum_{i %s} 2 x_i^2", "", r"\in S"),
    (r"|a + b| %s |a| + |b|", r"\le", r"\ge"),
    (r"\sum_{a \in \mathcal{A}} \sqrt{N_a} \le \sqrt{%s \sum_{a \in \mathcal{A}} N_a}", r"|\mathcal{A}|", ""),
    (r"\frac{1}{|%s|} \sum_{i \in S} (g_i - c) = \frac{1}{|S|} \sum_{i \in S} g_i - c", "S", "T"),
]


@pytest.mark.parametrize(("step", "right", "wrong"), STEPS)
def test_it_is_accepted_and_its_twin_is_not(last, step, right, wrong):
    assert last(rf"\[ z = {step % right} \]")["verdict"] in ("proved", "conditional")
    assert last(rf"\[ z = {step % wrong} \]")["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize("spelling", [r"{\mathcal{A}}_t", r"\mathcal A_{t}", r"{{\cal A}_t}"])
def test_a_set_is_one_set_however_it_is_braced(last, spelling):
    assert last(rf"\[ z = \sum_{{i \in {spelling}}} 2 = 2 |\mathcal{{A}}_t| \]")["verdict"] == "conditional"


def test_a_repair_does_not_show_the_stand_in_for_a_set(last):
    entry = last(r"\[ z = \sum_{i \in S} a_i x_i + \sum_{i \in S} a_i = \sum_{i \in S} a_i x_i + 1 \]")
    assert entry["verdict"] == "refuted" and "points" not in str(entry.get("suggestion"))
