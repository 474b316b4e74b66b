"""What notation says without words neither raises a false alarm, nor overrules what the text does say."""

import pytest

from proofbook.documents.checking.outcomes import ACCEPTED

RIGHT = {
    "gradient of a conditional": r"\[ \nabla_u \log p(u|v) = \nabla_u \log p(v|u) + \nabla_u \log p(u) \]",
    "probabilities": r"\[ \sum_{k=1}^m (c v_k + d) p_k = c \sum_{k=1}^m v_k p_k + d \]",
    "weights": r"\[ \sum_{k=1}^m w_k (v_k - c) = \sum_{k=1}^m w_k v_k - c \]",
    "symmetric entries": r"Let $S$ be symmetric. \[ \sum_{j=1}^n (S_{kj} + S_{jk}) = 2\sum_{j=1}^n S_{kj} \]",
    "entry of a transpose": r"\[ \sum_{i=1}^n B^\top_{ji} v_i = \sum_{i=1}^n B_{ij} v_i \]",
    "pointwise sum": r"\[ (a f + b g)(t) = a f(t) + b g(t) \]",
    "pointwise ratio": r"\[ (f/g)(t) = f(t)/g(t) \]",
    "reach of a derivative": r"\[ \frac{d}{dt} t^3 - ct = 3t^2 - c \]",
    "reach of a sum": r"\[ \sum_{i=1}^m c v_i - d = c \sum_{i=1}^m v_i - m d \]",
    "even function": r"\[ \rho(0) + \rho(2) + \rho(-2) = \rho(0) + 2\rho(2) \]",
    "symmetric function": r"\[ d(u,w) + d(w,v) = d(u,w) + d(v,w) \]",
    "kernel": r"\[ \frac1b L\left(\frac{u-v}{b}\right) = \frac1b L\left(\frac{v-u}{b}\right) \]",
    "transform of a sum": r"\[ \log M_{3Y}(s) = \log M_Y(3s) \]",
    "arithmetic of laws": r"\[ m + s \mathcal{N}(0,1) = \mathcal{N}(m, s^2) \]",
    "powers of ten": r"\[ 2e-3 + 3e-3 = 5e-3 \]",
}
WRONG = {
    "transpose": r"Let $B$ be a matrix that is not symmetric. \[ B^T_{ij} - B_{ij} = 0 \]",
    "hidden variable": r"Let $r = \|v\|^2$. \[ \arg\min_v (L(v) + c r) = \arg\min_v L(v) \]",
    "minimax": r"\[ \min_A \max_B J = \max_B \min_A J \]",
    "moving law": r"Let $u \sim q_\psi$. \[ \nabla_\psi E[g(u,\psi)] = E[\nabla_\psi g(u,\psi)] \]",
    "sign of a bound variable": r"\[ \min_{v} (v^2 + 3v) \ge 0 \]",
    "outside the set": r"Suppose $g(t) \le 2$ for all $t \in B$. Then \[ \sup_{t \notin B} g(t) \le 2 \]",
    "excluded point": r"\[ \max_{k \ne m} v_k \ge v_m \]",
    "point of no member": r"Let $u \notin B$. \[ c_0 = \sup_{t \in B} g(t) \ge g(u) \]",
    "part of the space": r"\[ c_0 = \int_{\mathcal{C}} p(x) dx = 1 \]",
    "unnormalised": r"Let $q(u)$ be an unnormalized density. \[ c_0 = \int q(u) du = 1 \]",
    "proposal": r"We propose $v$ from $q(v|u)$. \[ \frac{q(u|v)}{q(v|u)} = \frac{q(u)}{q(v)} \]",
    "product of functions": r"Let $f$ and $g$ be functions. \[ \|fg\|_{L^2} = \|f\|_{L^2} \|g\|_{L^2} \]",
    "wrong size": r"Let $B \in \mathbb{R}^{m \times n}$. \[ (Bv)_i = \sum_{j=1}^m B_{ij} v_j \]",
    "entropy of a density": r"Let $U \sim \mathcal{N}(0, 1)$. \[ c_0 = I(U;V) \le H(U) \]",
    "distance to a set": r"Let $d$ be a metric and $B$ a set. \[ d(u,v) \le d(u,B) + d(v,B) \]",
    "signed measure": r"Let $\nu$ be a signed measure. \[ c_0 = \int g^2 d\nu \ge 0 \]",
    "total derivative": r"\[ \frac{d}{ds} g(u(s), s) = \frac{\partial}{\partial s} g(u(s), s) \]",
}


@pytest.mark.parametrize("text", RIGHT.values(), ids=RIGHT)
def test_a_step_that_is_right_in_its_usual_sense_is_not_refuted(last, text):
    assert last(text)["verdict"] != "refuted"


@pytest.mark.parametrize("text", WRONG.values(), ids=WRONG)
def test_a_usual_sense_does_not_carry_a_step_against_the_text(last, text):
    assert last(text)["verdict"] not in ACCEPTED


def test_probabilities_add_up_to_one_but_coefficients_need_not(last):
    step = r"\[ z = \sum_{k=1}^m %s_k (v_k + d) = \sum_{k=1}^m %s_k v_k + d \]"
    assert "add up to 1" in str(last(step % ("p", "p"))["conditions"])
    assert last(step % ("w", "w"))["verdict"] not in ACCEPTED


def test_a_value_that_is_copied_twice_is_a_slip(last):
    assert last(r"\[ \sum_{u \in \{1,2\}} g(u)^2 = g(1)^2 + g(1)^2 \]")["verdict"] == "refuted"


def test_a_parameter_that_words_change_has_no_firm_value(last):
    assert last(r"Let $h = 1/2$. The step size is then halved. \[ 4h + 1 = 3 \]")["verdict"] != "proved"
