"""Notation that a step spells out: each kind proves a standard step, and not its false neighbour."""

import pytest

from proofbook.documents.checking.outcomes import ACCEPTED

ELBO = r"\mathbb{E}_{q(u|v)}[\log p(v, u) - \log q(u|v)]"
RATIO = r"\frac{p(v, u)}{q(u)}"
SPACE = r"_{\mathcal{K}}"
# A step, and the same with one thing wrong.
PAIRS = {
    "product rule": (r"\log p(v, u) = \log p(v \mid u) + \log p(%s)", "u", "v"),
    "chain of conditionals": (r"p(a, b, c) = p(a) p(b \mid a) p(c \mid %s)", "b, a", "b"),
    "marginal": (r"p(v) = \int %s \, du", r"p(v \mid u) p(u)", r"p(v \mid u)"),
    "marginal over a part": (r"p(v) = \int%s p(v, u) \, du", r"_{-\infty}^{\infty}", "_0^1"),
    "Bayes": (r"p(u \mid v) = \frac{p(v \mid u) p(u)}{\sum_u p(v \mid u) p(%s)}", "u", "v"),
    "transition kernel": (r"p(%s \mid u) p(u) = p(u \mid %s) p(%s)", ("v",) * 3, ("u'",) * 3),
    "divergence": (
        rf"{ELBO} = \mathbb{{E}}_{{q(u|v)}}[\log p(v|u)] - \mathrm{{KL}}(%s)",
        r"q(u|v) \| p(u)",
        r"p(u) \| q(u|v)",
    ),
    "evidence": (rf"\log p(v) = {ELBO} %s \mathrm{{KL}}(q(u|v) \| p(u|v))", "+", "-"),
    "Jensen": (rf"\log \int q(u) {RATIO} du %s \int q(u) \log {RATIO} du", r"\ge", r"\le"),
    "change of measure": (
        r"\mathbb{E}_R[g] = \mathbb{E}_S\Big[g \frac{%s}{%s}\Big]",
        ("dR", "dS"),
        ("dS", "dR"),
    ),
    "total probability": (r"\mathbb{P}(Y > 2) = \sum_k \mathbb{P}(Y > 2 %s K = k)", ",", r"\mid"),
    "total expectation": (r"\mathbb{E}[Y] = \sum_k \mathbb{E}[Y \mid K = k] %s", r"\mathbb{P}(K = k)", ""),
    "mean of a function": (r"\mathbb{E}[g(K)] = \sum_k %s \mathbb{P}(K = k)", "g(k)", "k"),
    "union over a set": (
        r"\mathbb{P}(\exists a \in A : Y_a > c) \le \%s_{a \in A} \mathbb{P}(Y_a > c)",
        "sum",
        "max",
    ),
    "an event beside a relation": (
        r"\mathbb{P}(Y > c) = \mathbb{P}(Y > c, F) + \mathbb{P}(Y > c, F%s)",
        "^c",
        "",
    ),
    "chain rule of entropy": (r"H(U) + H(V) - H(U, V) = H(U) - H(%s)", r"U \mid V", r"V \mid U"),
    "conditioning": (r"H(U \mid V, W) %s H(U \mid V)", r"\le", r"\ge"),
    "information": (r"I(U; V \mid W) \le I(U; V%s)", ", W", ""),
    "differential entropy": (r"%s(U \mid V) \ge 0", "H", "h"),
    "inner product": (
        rf"\|f - g\|{SPACE}^2 = \|f\|{SPACE}^2 - %s \langle f, g \rangle{SPACE} + \|g\|{SPACE}^2",
        "2",
        "",
    ),
    "two spaces": (rf"\langle f, g \rangle{SPACE} \le \|f\|{SPACE} \|g\|_{{\mathcal{{%s}}}}", "K", "G"),
    "sup norm": (r"|f(s) - g(%s)| \le \|f - g\|_\infty", "s", "t"),
    "trace": (r"\operatorname{tr}(UV) = \sum_{i=1}^n \sum_{j=1}^n U_{ij} V_{%s}", "ji", "ij"),
    "quadratic form": (r"u^\top V u = \sum_{i,j} V_{ij} u_i u_%s", "j", "i"),
    "entry of a product": (r"(UV)_{ij} = \sum_{k=1}^n U_{%s} V_{kj}", "ik", "ki"),
    "Frobenius norm": (r"\|V\|%s^2 = \sum_{i,j} V_{ij}^2", "_F", "_2"),
    "score": (r"\nabla_w p(v; w) = %s \nabla_w \log p(v; w)", "p(v; w)", ""),
    "weights": (r"\Big|\sum_{a \in A} w(a) g(a)\Big| \le \sum_{a \in A} w(a) %s", "|g(a)|", "|g(a)|^2"),
    "listed members": (r"\sum_{C \in \{U, V\}} g(C) = g(U) + g(%s)", "V", "U"),
    "product rule of derivatives": (r"\frac{d}{ds} (e^{c s} u(s)) = e^{c s} (u'(s) %s c u(s))", "+", "-"),
    "chain rule": (r"\frac{d}{ds} f(g(s)) = f'(g(s)) %s", "g'(s)", "g(s)"),
    "quotient rule": (r"\frac{d}{ds} \frac{f(s)}{g(s)} = \frac{f'(s) g(s) %s f(s) g'(s)}{g(s)^2}", "-", "+"),
    "energy": (r"\frac{d}{dt} \|u(t)\|^2 = %s \langle u(t), \dot u(t) \rangle", "2", ""),
    "gradient of a mean": (
        r"\nabla_w \mathbb{E}_{%s}[g(U, w)] = \mathbb{E}_{%s}[\nabla_w g(U, w)]",
        "PP",
        "ww",
    ),
    "limit of an integral": (
        r"\frac{d}{ds} \int_0^%s g(u, s) du = \int_0^%s \frac{d}{ds} g(u, s) du",
        "11",
        "ss",
    ),
    "fundamental theorem": (r"\int_a^b g'(s) \, ds = g(b) %s g(a)", "-", "+"),
    "argmin": (r"\arg\max_u g(u) = \arg\min_u %s 3 g(u) + c", "-", ""),
    "likelihood": (r"\arg\max_w p(v; w) = \arg\%s_w \log p(v; w)", "max", "min"),
    "pulls": (r"\sum_{k=1}^K \sum_{t=1}^T \mathbb{1}\{A_t = k\} g(k) = \sum_{t=1}^T g(%s)", "A_t", "t"),
    "a count that may be 0": (r"\sum_{k=1}^K \mathbb{P}(%s = k) = 1", "A_t", "X"),
    "a condition on an index": (
        r"\sum_{t : A_t = k} u_t = \sum_{t=1}^T \mathbb{1}\{A_t %s k\} u_t",
        "=",
        r"\ne",
    ),
    "parts of an integral": (r"\int_B g(u) du + \int_{%s} g(u) du = \int g(u) du", "B^c", "C"),
    "against a measure": (r"\Big|\int g \, d\mu\Big| \le \int |g| \, d\%s", "mu", "nu"),
    "a measure of dx": (r"\int 2 g(u) \, \mu(du) = 2 \int g(u) \, d\%s(u)", "mu", "nu"),
    "a sum of functions": (r"(f - g)(u) = f(u) %s g(u)", "-", "+"),
    "a composition": (r"(f \circ g)(u) = %s", "f(g(u))", "g(f(u))"),
    "normal density": (
        r"\log \mathcal{N}(u; m, s^2) + \log \sqrt{2 \pi s^2} = -\frac{(u - m)^2}{%s s^2}",
        "2",
        "",
    ),
    "a complement": (r"P(A) + P(%s) = 1", "A^c", "B^c"),
    "limits at two points": (r"\lim_{t \to 2^-} g(2t) = \lim_{s \to 0^+} g(4 %s 2s)", "-", "+"),
    "ReLU": (r"\mathrm{ReLU}(u) %s \mathrm{ReLU}(-u) = u", "-", r"\cdot"),
    "geometric sum": (r"(1 - r)(1 + r + \cdots + r^{n}) = 1 - r^{%s}", "n+1", "n"),
}


@pytest.mark.parametrize(("step", "right", "wrong"), PAIRS.values(), ids=PAIRS)
def test_the_step_is_accepted_and_its_neighbour_is_not(last, step, right, wrong):
    steps = [step % (tuple(choice) if step.count("%s") > 1 else choice) for choice in (right, wrong)]
    verdicts = [last(rf"\[ c_0 = {one} \]")["verdict"] for one in steps]
    assert verdicts[0] in ACCEPTED and verdicts[1] not in ACCEPTED


def test_a_variant_names_what_it_assumes(last):
    entry = last(r"\[ c_0 = \log p(v, u) = \log p(v \mid u) + \log p(u) \]")
    assert entry["verdict"] == "conditional" and "conditional densities" in " ".join(entry["conditions"])


def test_a_factorisation_may_rest_on_independence(last):
    assert last(r"\[ c_0 = 2 p(a, b, c) = 2 p(a) p(b \mid a) p(c \mid b) \]")["verdict"] == "needs-context"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $q$ be the proposal. \[ c_0 = q(v \mid u) q(u) = q(u \mid v) q(v) \]",
        r"Let $H$ be the cross entropy. \[ c_0 = H(U, V) = H(V, U) \]",
        r"\[ \|f + g\|_{X}^2 + \|f - g\|_{X}^2 = 2\|f\|_{X}^2 + 2\|g\|_{X}^2 \]",
        r"Let $f, g$ be complex. \[ c_0 = \langle f, g \rangle_K = \langle g, f \rangle_K \]",
    ],
)
def test_notation_with_another_meaning_is_not_spelled_out(last, text):
    assert last(text)["verdict"] not in ACCEPTED


def test_a_count_in_ones_may_end_in_a_power(last):
    assert last(r"\[ 1 + 2 + \cdots + 2^n = 2^{n+1} - 1 \]")["verdict"] == "unread"


def test_what_bounds_each_member_bounds_the_infimum(last):
    text = (
        r"Suppose that $D(a \otimes b) \ge 2$ for all $a$. Then \[ \inf_{a \in A} D(a \otimes b) \ge %s. \]"
    )
    assert [last(text % bound)["verdict"] in ACCEPTED for bound in (1, 3)] == [True, False]


def test_a_variable_called_pi_is_one_in_a_subscript_too(last):
    text = (
        r"Let $\pi \le 1/2$. Suppose that $B_\alpha(c) \le \alpha$ for all $\alpha$. \[ 2 B_\pi(c) \le 1 \]"
    )
    assert last(text)["verdict"] in ACCEPTED


def test_a_set_of_one_member_is_no_factor(last):
    assert last(r"Let $m > 0$. \[ c_0 = m(\{0\}) + 1 = 1 \]")["verdict"] not in ACCEPTED


@pytest.mark.parametrize("values", [r"0, 1, 2, \dots", "1, 2, 3"])
def test_a_list_of_values_is_a_range(check, values):
    entries = check(rf"\[ k^2 + k \ge 0, \qquad k = {values} \]")
    assert [entry["verdict"] for entry in entries] == ["proved", "hypothesis"]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"Let $G = \{U > c\}$. \[ c_0 = \mathbb{P}(G^c) = \mathbb{P}(U %s c) \]", r"\le", "<"),
        (r"Let $\rho$ be a metric. \[ c_0 = \rho(a, b) \le \rho(c, a) + \rho(%s, b) \]", "c", "e_1"),
        (r"Let $s$ be the sigmoid. \[ c_0 = s(u) + s(%s u) = 1 \]", "-", "2"),
        (r"Let $Z_t$ be a supermartingale. \[ c_0 = \mathbb{E}[Z_t] %s \mathbb{E}[Z_0] \]", r"\le", r"\ge"),
        (r"Let $V$ be %s. \[ c_0 = \|V u\|^2 = \|u\|^2 \]", "orthogonal", "orthogonal to $W$"),
        (r"Let $v = %s$. \[ c_0 = \frac{d}{ds} (v g(s)) = v g'(s) \]", "3", "3s"),
    ],
)
def test_what_the_text_says_of_a_name_is_used(last, text, right, wrong):
    assert [last(text % choice)["verdict"] in ACCEPTED for choice in (right, wrong)] == [True, False]


def test_a_bound_may_need_only_that_probabilities_are_at_most_one(last):
    text = r"Let $0 < a < 1$. \[ c_0 = \mathbb{P}_1(E)^a \mathbb{P}_2(E^c)^{1-a} %s \mathbb{P}_1(E)^a \]"
    assert [last(text % sign)["verdict"] in ACCEPTED for sign in (r"\le", r"\ge")] == [True, False]


STEP = r"\[ h(v) - h(u) \le %s \|u - v\| \]"


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Let $h$ be Lipschitz continuous with constant $K$.", True),
        ("Suppose that $h$ is Lipschitz with the parameter $K > 0$.", True),
        ("Suppose that the gradient of $h$ is Lipschitz with constant $K$.", False),
        ("Suppose that $h$ is locally Lipschitz with constant $K$.", False),
        ("Suppose that $h$ is convex and $g$ is Lipschitz with constant $K$.", False),
        ("Suppose that $h$ is convex and $g$ is $K$-Lipschitz.", False),
    ],
)
def test_a_constant_may_follow_its_property(last, text, holds):
    assert (last(text + STEP % "K")["verdict"] in ACCEPTED) == holds


def test_a_function_with_the_index_of_a_point_is_its_value_there(last):
    text = r"Let $f$ be a function. Let $f$ be $K$-Lipschitz. %s \[ f_1 - f_2 \le K \|x_1 - x_2\| \]"
    assert "f_1 is the value of f at x_1" in last(text % "")["conditions"]
    assert last(text % "Let $f_k = 3 f(x_k)$.")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(("extreme", "holds"), [("max", True), ("min", False)])
def test_some_member_is_large_if_the_largest_is(last, extreme, holds):
    text = rf"\[ c_0 = P(\exists k \in [m] : Y_k > c) = P(\{extreme}_{{k \in [m]}} Y_k > c) \]"
    assert (last(text)["verdict"] in ACCEPTED) == holds


def test_random_limits_are_taken_to_be_in_order(last):
    text = r"\[ c_0 = E[\sum_{k=1}^{m} \sum_{t=u_k}^{v_k - 1} 1] = E[\sum_{k=1}^{m} (v_k - u_k%s)] \]"
    assert "almost surely" in str(last(text % "")["conditions"])
    assert last(text % " + 1")["verdict"] not in ACCEPTED
