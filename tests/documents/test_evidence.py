"""What a proof may rest on, and what shows that a failure is a slip."""

import pytest

from proofbook.documents.formulas.gradients import gradient_of
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import sqrt
from proofbook.language.sorts import dimension, vector
from proofbook.language.terms import var

ACCEPTED = ("proved", "conditional")
WORDS = "Consider the spline basis. "  # Words that are not understood, so that a slip is needed.


@pytest.mark.parametrize("step", [r"D(p, q) \ge 0", r"a + r \ge a", r"2 g(x) + c > c"])
def test_no_condition_is_the_step_itself(last, step):
    entry = last(rf"\[ z = {step} \]")
    assert entry["verdict"] == "needs-context" and "gives-a-sign" in entry["rules"]


def test_no_hypothesis_of_a_lemma_is_the_step_itself(last):
    lemma = r"\begin{lemma}\label{a} If $g(x) \le 1$, then $2 g(x) \le 2$. \end{lemma}"
    assert last(rf"{lemma} By \ref{{a}}, \[ 2 g(y) \le 2 \]")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    ("loss", "gradient"),
    [
        (r"\frac12 \sum_{k=1}^K (b_k - w^\top a_k)^2", r"# \sum_{k=1}^K (w^\top a_k - b_k) a_k"),
        (r"\|Xw - y\|^2", r"# 2 X^\top (X w - y)"),
        (r"\sum_{k=1}^K e^{w^\top a_k}", r"# \sum_{k=1}^K e^{w^\top a_k} a_k"),
    ],
)
def test_the_gradient_of_a_loss_that_the_text_defines(last, loss, gradient):
    text = rf"{WORDS} The cost is \[ J(w) = {loss} \] and so \[ \nabla J(w) = {gradient} \]"
    assert last(text.replace("#", ""))["verdict"] == "conditional"
    assert last(text.replace("#", "-"))["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("operator", "sign", "verdict"),
    [
        (r"\lim_{s \to 0^+}", "=", "conditional"),
        (r"\arg\max_s", "=", "conditional"),
        (r"\limsup_{s \to \infty}", r"\le 1 +", "needs-context"),
    ],
)
def test_a_step_is_proved_under_an_operator_that_both_sides_apply(last, operator, sign, verdict):
    entry = last(rf"\[ z = {operator} f((1 - s) x + s y) {sign} {operator} f(x + s (y - x)) \]")
    assert entry["verdict"] == verdict


@pytest.mark.parametrize(
    "text",
    [
        r"Let $s = 1$. \[ z = \lim_{s \to 0^+} g(s) = \lim_{s \to 0^+} g(s^2) \]",
        r"\[ z = \arg\max_s g(s) \le \arg\max_s (g(s) + s^2) \]",
        r"\[ z = \lim_{s \to 0^+} g(s) < \lim_{s \to 0^+} (g(s) + e^{-1/s}) \]",
        r"\[ z = -\lim_{s \to 1^+} g(s) \le -\lim_{s \to 1^+} (g(s) + s^2) \]",
    ],
)
def test_what_stands_under_an_operator_proves_no_false_step(last, text):
    assert last(text)["verdict"] not in ACCEPTED


def test_a_family_is_a_sample_only_where_the_text_speaks_of_independence(last):
    step = r"\[ z = \mathbb{E}[e^{\sum_{i=1}^n V_i}] = \prod_{i=1}^n \mathbb{E}[e^{V}] \]"
    assert "the V_i are independent copies of V" in last(f"We draw them independently. {step}")["conditions"]
    assert last(f"We draw them. {step}")["verdict"] == "needs-context"
    assert last(f"They are not independent. {step}")["verdict"] == "needs-context"


def test_a_matrix_is_the_square_of_its_root(last):
    step = r"\[ z = \|\mathbf{S}^{1/2} \mathbf{u}\|^2 = \mathbf{u}^\top \mathbf{S} \mathbf{u} \]"
    assert last(step)["verdict"] == "conditional"


@pytest.mark.parametrize(
    ("chain", "verdict"),
    [
        (r"(a + b)^2 - 1 = a^2 + 2ab + b^2 \le 2a^2 + 2b^2 - 1", "refuted"),
        (r"(a + b)^2 - 1 = a^2 + 2ab + b^2 \le 2a^2 + 2b^2", "needs-context"),
        (r"\frac{a}{(a - t)^2} + a t = a \left( \frac{1}{(-t)^2} + t \right)", "refuted"),
        (r"\frac{c}{(a - t)^2} + c t = c \left( \frac{1}{(-t)^2} + t \right)", "needs-context"),
        (r"a + b - a - b = 1", "refuted"),
        (r"ab - ba = 1", "needs-context"),
    ],
)
def test_a_lost_term_is_a_slip_only_if_it_cannot_have_vanished(check, chain, verdict):
    assert check(rf"In the tangent frame, \[ z = {chain} \]")[1]["verdict"] == verdict


@pytest.mark.parametrize(("argument", "verdict"), [("1/t", "conditional"), ("t", "refuted")])
def test_a_precision_in_the_place_of_a_variance(last, argument, verdict):
    density = r"\[ p(y) = N(y; 2m, v) = \frac{1}{v} e^{-(y - 2m)^2 / v} \]"
    entry = last(rf"{WORDS} {density} \[ q(y) = N(y; 2m, {argument}) = t e^{{-t (y - 2m)^2}} \]")
    assert entry["verdict"] == verdict


def test_a_side_next_to_a_slip_refutes_no_later_line(check):
    chain = r"\[ L = g(a) = 2(a + b) = 2a + 3b \] \[ z = 3 g(a) = 6a + 9b \]"
    assert [entry["verdict"] for entry in check(WORDS + chain)].count("refuted") == 1


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (r"\int_0^1 \frac{2 g(t)}{3} \, dt = \frac23 \int_0^1 g(t) \, dt", "Integral(2*g(t)/3, (t, 0, 1)) ="),
        (r"\sum_{x \in S} \frac{g(x)}{2} = \frac12 \sum_{x \in S} g(x)", "sum(g(x)/2 over x in S) ="),
        (r"\mathbb{P}(B) + \mathbb{P}(B^c) = 1", "P[B] + P[not B] = 1"),
    ],
)
def test_a_stand_in_is_printed_as_what_it_stands_for(last, step, text):
    entry = last(rf"{WORDS} \[ z = {step} \]")
    assert entry["verdict"] in ACCEPTED and entry["text"].startswith(text)
    assert "%" not in entry["latex"] and "B is real" not in entry.get("conditions", ())


def test_a_claim_after_a_quantifier_is_no_condition(read):
    steps = read(r"So \[ t_k > 0 \quad \forall k, \quad \sum_{k=1}^n t_k^2 + 1 \le n^2 + 3 \]").steps
    assert [(step.role, step.source[:4]) for step in steps] == [("claim", "t_k "), ("claim", r"\sum")]


def test_a_display_goes_on_after_its_words(check):
    text = r"\begin{align} z &= (a + b)^2 \\ \intertext{and, as $ab = ba$,} &= a^2 + 2ab + b^2 \end{align}"
    assert [entry["verdict"] for entry in check(text)] == ["definition", "proved", "proved"]


def test_a_display_does_not_go_on_from_another_block(last):
    assert last(r"\begin{proof} \[ z = a + a \] \end{proof} \[ = 3a \]")["verdict"] == "unread"


def test_a_greek_subscript_need_not_be_an_integer(last):
    text = (
        r"Let $0 < \alpha < 1$. \[ z = \alpha R_{1 - \alpha} + R_\alpha = R_\alpha + R_{1 - \alpha} \alpha \]"
    )
    assert last(text)["verdict"] == "proved"


def test_a_name_with_another_label_ends_no_definition(last):
    text = r"Let $x_k = 2 y_k$, and $x_{\mathrm{best}} = a$. Now let $x_{\mathrm{best}} = b$."
    assert last(rf"{text} \[ z = x_k + y_k = 3 y_k \]")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (r"\[ z = \mathbb{E}[\mathbb{E}[Y \mid W]] = \mathbb{E}[Y] \]", "finite"),
        (
            r"\[ z = \mathbb{E}[2 \mathbb{E}_t[Y]] = 2 \mathbb{E}[Y] \]",
            "E_t is the expectation given the past",
        ),
        (
            r"""\begin{assumption} The $X_i$ are i.i.d., with $\mathbb{E}[X_1] = m$. \end{assumption}
            \[ z = \sum_{i=1}^n \mathbb{E}[X_i] = n m \]""",
            "identically distributed",
        ),
    ],
)
def test_means_are_put_on_one_space(last, text, condition):
    assert condition in "; ".join(last(text)["conditions"])


def test_a_conditional_mean_is_not_the_plain_one(last):
    assert last(r"\[ z = 1 + \mathbb{E}_t[Y] = \mathbb{E}[Y] + 1 \]")["verdict"] == "needs-context"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ z = 1 + \mathbb{E}[Y \mid W] = \mathbb{E}[Y] + 1 \]",
        r"\[ c = 2 Y \] \[ z = \mathbb{E}[Y^2] + c = \mathbb{E}[Y]^2 + c \]",
    ],
)
def test_a_name_for_a_random_variable_does_not_make_it_constant(last, text):
    assert last(text)["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    ("definition", "is_accepted"),
    [
        (r"Let $a_i = 2 b_i$ for all $i \ge 1$.", True),
        (r"Let $a_i = 2 b_i$ for $i = 1, \dots, n$.", True),
        (r"Let $a_i = 2 b_i$ for all $i \ge 2$.", False),
        (r"Let $a_i = 2 b_i$ for all $i \le m$.", False),
        (r"Let $a_i = 2 b_i$ for all $i \ne m$.", False),
    ],
)
def test_a_definition_for_some_indices_is_not_used_at_the_others(last, definition, is_accepted):
    entry = last(rf"{definition} \[ z = \sum_{{i=1}}^n (a_i + b_i) = 3 \sum_{{i=1}}^n b_i \]")
    assert (entry["verdict"] in ACCEPTED) == is_accepted


@pytest.mark.parametrize("over", [r"_{k=1}^n", r"_{k \in S}"])
def test_a_definition_at_one_index_is_not_used_under_a_sum(last, over):
    entry = last(rf"Fix $k$. Let $a_k = c$. \[ z = \sum{over} a_k b_k = c \sum{over} b_k \]")
    assert entry["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    "text",
    [
        r"We have \[ g(x) = 2x - 4 \] We now calculate the root: \[ g(x) = 0 = 2x - 4 \]",
        r"\[ z = \log(a^2 b^2) = \log(a^2)(b^2) = \log(a^2) + \log(b^2) \]",
        r"Let $u$ be a vector. "
        r"\[ z = \begin{pmatrix} u_1 & u_2 \end{pmatrix} \begin{pmatrix} 1 \\ 2 \end{pmatrix}"
        r" = \begin{pmatrix} u_2 & u_1 \end{pmatrix} \begin{pmatrix} 2 \\ 1 \end{pmatrix} = u_1 + 2 u_2 \]",
    ],
)
def test_a_side_between_two_equal_ones_need_not_be_a_slip(check, text):
    assert all(entry["verdict"] != "refuted" for entry in check(WORDS + text))


@pytest.mark.parametrize(("distance", "is_accepted"), [(1, True), (120, False)])
def test_a_condition_of_one_sentence_is_not_remembered_for_long(last, distance, is_accepted):
    between = " ".join(rf"Let $c_{{{k}}} > 0$." for k in range(distance))
    entry = last(rf"If $a \ge b^2$, we stop. {between} \[ z = 2a + 1 \ge a + b^2 \]")
    assert (entry["verdict"] in ACCEPTED) == is_accepted


def test_what_is_set_for_one_case_does_not_outlast_it(last):
    case = r"If $m \le 0$, then we take $y = m$ and are done."
    assert last(rf"{case} Otherwise \[ z = (y - m)^2 + 1 \le 1 \]")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    "text",
    [
        r"Let $S = \sum_i y_i$ and $t > 0$. \[ \Pr(S > \mathbb{E}[S] + t) \le e^{-t} \]",
        r"Let $b > 0$. \[ |w_i - \mathbb{E}[w_i]| \le b \]",
        r"Each $a_i \in \mathbb{R}$, and $a_{i_k} = c$. \[ z = 2 a_{i_k - 1} = 2 a_{i_k + 1} \]",
    ],
)
def test_no_reading_makes_everything_constant(last, text):
    assert last(text)["verdict"] not in ACCEPTED


def test_a_noun_does_not_reach_a_bound_that_follows_a_membership(last):
    text = r"Take a matrix $A \in \mathbb{R}^{n \times d}$ and $p \ge 2$. \[ z = 2^p \ge 4 \]"
    assert last(text)["verdict"] in ACCEPTED


@pytest.mark.parametrize("x", ["x", "x_1", "x^{(i)}"])
def test_what_is_said_of_each_symbol_is_not_said_of_every_term(last, x):
    assert last(rf"For each ${x}$, let ${x} = c$. \[ z = 1 + g(a) = 1 + h(b) \]")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    ("context", "step", "true", "false"),
    [
        ("", r"\int_# g(t)^2 dt \le \int_# (g(t)^2 + 1) dt", "0^1", "1^0"),
        ("Let $c < 0$.", r"# \lim_{s \to 0} g(s) \le # \lim_{s \to 0} (g(s) + 1)", "2", "c"),
    ],
)
def test_an_operator_that_reverses_the_order_is_not_taken_off(last, context, step, true, false):
    text = rf"{context} \[ z = {step} \]"
    assert last(text.replace("#", true))["verdict"] == "conditional"
    assert last(text.replace("#", false))["verdict"] not in ("proved", "conditional")


def test_a_gradient_is_worked_out_only_where_the_formula_is_smooth():
    x = var("x", vector(dimension("d")))
    assert normal(gradient_of(x @ x, x)) == normal(2 * x)
    assert gradient_of(sqrt(x @ x), x) is None


def test_a_gradient_that_the_proof_does_not_derive_is_a_listed_condition(last):
    said = r"Let $x \in \mathbb{R}^d$. "
    assert last(said + r"\[ \nabla_x \|x\|^2 = 2x \]")["verdict"] == "proved"
    nested = last(said + r"\[ \|\nabla_x \|x\|^2\|^2 = 4 \|x\|^2 \]")
    assert nested["verdict"] == "conditional" and "worked out" in nested["conditions"][0]
