"""What is put in for a parameter, a bound variable or a bounded term."""

import pytest

ACCEPTED = ("proved", "conditional")
DIVERGENCE = r"Define \[ D(p, q) = \sum_x p(x) \log \frac{p(x)}{q(x)}. \]"
ENERGY = r"Define \[ J(f) = \int_0^1 f(x)^2 dx. \]"
MOMENT = r"Define \[ M(p) = \mathbb{E}_p[X^2]. \]"
SQUARES = r"Define \[ S(x) = \sum_{i=1}^n x_i^2. \]"
LASSO = r"Define \[ S(x) = \|x\|^2 + \sum_{i=1}^n |x_i|. \]"
KERNEL = r"Define \[ S(x) = \sum_{i=1}^n k(x, x_i). \]"
SUP = r"\sup_{f \in \mathcal{F}}"


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [
        (DIVERGENCE, r"2 D(r, s) = 2 \sum_x r(x) \log \frac{r(x)}{s(x)}", "D(r, s) + D(s, r) = 2 D(r, s)"),
        (ENERGY, r"2 J(g) = 2 \int_0^1 g(x)^2 dx", "J(g) + J(h) = 2 J(g)"),
        (ENERGY, r"2 J(g) = 2 \int_0^1 g(x)^2 dx", "J(g + h) + J(g - h) = 2 J(g + h)"),
        (MOMENT, r"2 M(r) = 2 \mathbb{E}_r[X^2]", "M(r) + M(s) = 2 M(r)"),
        (SQUARES, r"2 S(u) = 2 \sum_{i=1}^n u_i^2", "S(u) + S(v) = 2 S(u)"),
        (LASSO, r"S(x) - \|x\|^2 = \sum_{i=1}^n |x_i|", r"S(u) - S(v) = \|u\|^2 - \|v\|^2"),
        (KERNEL, r"2 S(u) = 2 \sum_{i=1}^n k(u, x_i)", r"2 S(u) = 2 \sum_{i=1}^n k(u, u_i)"),
        (
            "",
            rf"\mathbb{{E}} {SUP} f(X) \ge {SUP} \mathbb{{E}} f(X)",
            rf"\mathbb{{E}} {SUP} f(X) \le {SUP} \mathbb{{E}} f(X)",
        ),
        (
            "",
            rf"{SUP} (f(a) + f(b)) \le {SUP} f(a) + {SUP} f(b)",
            rf"{SUP} (f(a) + f(b)) = {SUP} f(a) + {SUP} f(b)",
        ),
        ("", r"\sum_{h \in H} g(c) = |H| g(c)", r"\sum_{h \in H} h(c) = |H| h(c)"),
    ],
)
def test_a_function_or_a_vector_may_be_a_parameter(last, said, right, wrong):
    assert last(rf"{said} Then \[ z = {right} \]")["verdict"] in ACCEPTED
    assert last(rf"{said} Then \[ z = {wrong} \]")["verdict"] not in ACCEPTED


LINES = r"We know \[ g(a) \le h(a) + \|u\|^2, \] and \[ h(a) < 3 c, \] and \[ \|u\| \le r. \]"


@pytest.mark.parametrize(
    ("step", "is_accepted"),
    [
        (r"\eta g(a) - s \le \eta (3c + r^2) - s", True),
        (r"e^{-g(a)} \ge e^{-3c - r^2}", True),
        (r"\eta g(a) - s \ge \eta (3c + r^2) - s", False),
        (r"e^{-g(a)} \le e^{-3c - r^2}", False),
        (r"(\eta - s) g(a) \le (\eta - s) (3c + r^2)", False),
        (r"g(a)^2 \le (3c + r^2)^2", False),
        (r"\frac{1}{g(a)} \le \frac{1}{3c + r^2}", False),
        (r"\sup_{a \in A} g(a) \le 3c + r^2", False),
    ],
)
def test_a_bound_is_put_in_only_where_the_formula_grows_with_its_term(last, step, is_accepted):
    entry = last(rf"{LINES} Hence \[ {step} \]")
    conditions = " ".join(entry.get("conditions", []))
    assert (entry["verdict"] in ACCEPTED) if is_accepted else ("a bound may take" not in conditions)


@pytest.mark.parametrize(("value", "is_accepted"), [("2c", True), ("c", False)])
def test_a_bound_on_each_term_bounds_the_limit(last, value, is_accepted):
    text = rf"We know \[ a_k \le \frac{{2ck + 1}}{{k}}. \] So \[ \lim_{{k \to \infty}} a_k \le {value} \]"
    assert (last(text)["verdict"] in ACCEPTED) == is_accepted


@pytest.mark.parametrize(("start", "is_accepted"), [("N + 1", True), ("1", False)])
def test_a_bound_that_holds_from_some_index_keeps_that_range(last, start, is_accepted):
    said = r"There is an integer $N$ such that $a_i \le c$ for all $i > N$."
    entry = last(rf"{said} So \[ \sum_{{i={start}}}^m a_i \le \sum_{{i={start}}}^m c \]")
    assert (entry["verdict"] in ACCEPTED) == is_accepted


@pytest.mark.parametrize(("bound", "verdict"), [(10, "proved"), (11, "refuted")])
def test_the_range_of_a_subscript_is_in_scope(last, bound, verdict):
    text = rf"Let $n \ge 10$. Suppose that $a_k \le 1/k$ for all $k \ge 1$. Then \[ {bound} a_n \le 1 \]"
    assert last(text)["verdict"] == verdict
