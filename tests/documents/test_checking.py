import pytest


def verdicts(entries):
    return [entry["verdict"] for entry in entries]


def displays(*lines):
    return "\n".join(
        f"% proofbook: {line[1:]}" if line[0] == "%" else line[1:] if line[0] == " " else rf"\[ {line} \]"
        for line in lines
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["(a-b)(a+b) = a^2 - b^2"],
        [r"p(x \mid y) (1 + q(x)) = p(x \mid y) + q(x) \, p(x \mid y)"],
        ["%given t > 0", r"\log(t^3) = 3 \log t"],
        ["%integer m", r"%given m \ge 1", r"\sum_{j=1}^m (2 y_j + 1) = m + 2 \sum_{j=1}^m y_j"],
        [r"(u + v)^\top (u + v) = u^\top u + 2 u^\top v + v^\top v"],
        ["%vector u", "%positive definite S", r"u^\top S^{-1} S u = u^\top u"],
        ["s := t + 1", "s^2 - 1 = t^2 + 2t"],
        [r"\pi = \frac{1}{1 + e^{-t}}", r"z = 1 - \pi = \frac{1}{1 + e^t}"],
        ["%vector u", "%positive definite S", r"u^\top S u + \|u\|^2 \ge 0"],
        ["g(t) = t^3", "g(2u) - g'(u) = 8u^3 - 3u^2"],
        ["%given a + b = 1", "a^2 - b^2 = a - b"],
    ],
)
def test_proved(check, lines):
    assert check(displays(*lines))[-1]["verdict"] == "proved"


@pytest.mark.parametrize(
    ("lines", "condition"),
    [
        ([r"\frac{a^2}{a} + 1 = a + 1"], "a != 0"),
        ([r"\sqrt{s^2} + 1 = s + 1"], "s > 0"),
        (["(A + B)^2 = A^2 + 2AB + B^2"], "commute"),
        ([r"u^\top M v + v^\top M u = 2 u^\top M v"], "M is symmetric"),
        ([r"\mathbb{E}[cX + 1] = c \mathbb{E}[X] + 1"], "c is constant"),
        ([r"\frac{d}{dt} (c t^2) = 2 c t"], "c does not depend on t"),
        ([r"\int_0^1 2 g(t) \, dt = 2 \int_0^1 g(t) \, dt"], "converges"),
        ([r"\log \prod_{j=1}^m y_j = \sum_{j=1}^m \log y_j"], "y[j] > 0"),
        ([r"(M^\top M)^{-1} M^\top M v = v"], "invertible"),
        ([r"2 \log 2 = \log 4 = 1.386"], "rounded"),
        ([r"h = \log 8 = 3"], "base 2"),
        ([r"z = \operatorname{tr}(M^{-1} M) = \operatorname{tr}(I_m)"], "as large as"),
        ([r" Let $w \in \mathbb{C}$.", "z = (w + 1)^2 = w^2 + 2w + 1"], "w is real"),
        (["a^2 + b^2 = 1", "(a + b)^2 = 1 + 2ab"], "line 1 is right"),
    ],
)
def test_conditional_names_its_condition(check, lines, condition):
    last = check(displays(*lines))[-1]
    assert last["verdict"] == "conditional"
    assert condition in "; ".join(last["conditions"])


@pytest.mark.parametrize(
    "lines",
    [
        ["(a + b)^2 = a^2 + b^2"],
        ["%given -1 < s < 1", r"\sqrt{s^2} + 1 = s + 1"],
        ["%random X", r"\mathbb{E}[(X + 1)^2] = \mathbb{E}[X^2] + \mathbb{E}[X] + 1"],
        ["%matrix A, B", "(A + B)^2 = A^2 + 2AB + B^2"],
        [r"\sum_{j=1}^m (y_j - 1)^2 = \sum_{j=1}^m y_j^2 - m"],
        [r"\int_0^a 2t \, dt = 2 a^2"],
        [r"\frac{d}{dt} e^{3t} = e^{3t}"],
        ["s := t + 1", "s^2 - 1 = t^2 + t"],
        ["g(t) = t^3", "g(2) = 6"],
        [r"2 \log 2 = \log 4 = 1.286"],
        ["%random X", r"\mathbb{E}[X^2] \le \mathbb{E}[X]^2"],
        ["%given t > 0", r"\log t \le t - 2"],
        ["(t + 1)^2 = t^2 + 1"],
        [r"y = t (1 - t) \le \frac{1}{5}"],
        [
            r"\sum_{j=1}^m c_j = 0",
            r"\sum_{j=1}^m c_j y_j = 1",
            r"z = \sum_{j=1}^m c_j (y_j + 1)^2 = \sum_{j=1}^m (c_j y_j^2 + 3 c_j y_j + c_j)",
        ],
        [r"z = \int_0^2 \frac{t^2}{g(a)} \, dt = \frac{1}{g(a)} \int_0^2 t^3 \, dt"],
        [" For $x < 0$,", r"z = \sqrt{4 x^2} = 2x"],
        [" For $t < 5$ and for $t > 5$,", "z = 2 (t + 1) = 2t + 3"],
        [
            r"v := (M^\top M)^{-1} M^\top u",
            r"z = (u - M v)^\top (u - M v) = u^\top u - 3 u^\top M v + v^\top M^\top M v",
        ],
    ],
)
def test_refuted(check, lines):
    last = check(displays(*lines))[-1]
    assert last["verdict"] == "refuted"
    assert "witness" in last


@pytest.mark.parametrize(
    "lines",
    [
        ["3t - 6 = 0"],
        ["3t + 1 = t + 5"],
        ["P^2 = P"],
        [r"z = \det(c M) \, m = c^m \det(M) \, m"],
        [r"z = u^2 + v^2 + \underbrace{2uv}_{=0} = u^2 + v^2"],
        [r"0 < \pi < 1", r"\pi = 0.5"],
        ["z = (1 + i)^2 = 2i"],
        [r"z = \frac{s}{\sqrt{2}} = 0.707 s"],
        [" Let $u v = 0$.", "z = (u + v)^2 = (u - v)^2"],
        ["y = m + r", r"z = \frac{d}{dm} (y - m)^2 = -2 (y - m)"],
        [" We solve", "t^2 + 1 = 3t - 1"],
        [r"t^2 = 2t \implies t = 2"],
        [r"\mathbb{E}[X] = \mu"],
        [r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]"],
        [r"z = \sum_{j=1}^m (y_j - \bar y)^2 = \sum_{j=1}^m y_j^2 - m \bar y^2"],
        [r"z = (1 + t)^2 = 1 + t + O(t^2)"],
        [r"z = \int 2t \, dt = t^2"],
        [r"z = a + b \overset{\eqref{elsewhere}}{=} a b"],
        [r"z = \int_{-1}^1 t \, g(t^2) \, dt = -\int_{-1}^1 t \, g(t^2) \, dt"],
        [" For $0 < r < 1$,", r"z = r^2 \le r"],
        [r"0 \le t < 2\pi"],
        ["z = c (a + b) + r - ca = cb", " since the remainder vanishes."],
        ["z = c (a + b) + r - ca = cb", " as $r = 0$."],
        [r"z = c (a + b) + r - ca \overset{(3)}{=} cb"],
        [r"z = \sum_{j=1}^m (y_j + r_j) = \sum_{j=1}^m y_j"],
        ["z = g(b) - g(0) = g(b)"],
        [" The noise is Gaussian.", r"z = \mathbb{E}[X + U] = \mathbb{E}[X]"],
        [r"z = u^\top u + u^\top v + v^\top u + v^\top v = u^\top u + v^\top v", " by orthogonality."],
        [r"z = \frac{1}{1 + j w} = \frac{1 - j w}{1 + w^2}"],
        [r"z = (a \, dx + b \, dy)^2 = a^2 \, dx^2 + 2ab \, dx \, dy + b^2 \, dy^2"],
        [" To first order in $x$,", "z = (1 + x)^3 = 1 + 3x"],
        [" For a photon,", "z = p^2 c^2 + m^2 c^4 = p^2 c^2"],
        [" At resonance,", r"z = \sqrt{r^2 + (w - 1/w)^2} = r"],
        [" In characteristic two,", "z = a^2 + 2ab + b^2 = a^2 + b^2"],
        [" On the sphere,", r"z = \|u\|^2 - 2 u^\top v + \|v\|^2 = 2 - 2 u^\top v"],
        [r" As $y \in \{-1, 1\}$,", "z = 1 - 2ys + s^2 = (1 - ys)^2"],
        ["(I - P)^2 = I - 2P + P^2 = I - P"],
        [r"z = a a^\dagger + a^\dagger a = 2 a^\dagger a + 1"],
        [r"z = t + t^2 + O(t^2) = t + 2 t^2 + O(t^2)"],
        [r"z = \frac12 \log |I_m| = \frac12 \log 1"],
    ],
)
def test_no_false_alarm(check, lines):
    assert "refuted" not in verdicts(check(displays(*lines)))


def test_a_sign_is_not_assumed_of_a_variable_of_integration(check):
    last = check(displays(r"z = \int_{-1}^1 |t| g(t) \, dt = \int_{-1}^1 t \, g(t) \, dt"))[-1]
    assert last["verdict"] not in ("proved", "conditional")


def test_a_symbol_that_is_defined_by_the_variable_is_not_constant(check):
    assert check(displays("y := t^2", r"z = \frac{d}{dt} (t y) = y"))[-1]["verdict"] not in (
        "proved",
        "conditional",
    )


def test_a_process_is_not_constant_under_an_expectation(check):
    last = check(displays(r"z = \mathbb{E}[W(t)^2] = \mathbb{E}[W(t)]^2"))[-1]
    assert last["verdict"] not in ("proved", "conditional")


def test_a_value_from_another_case_does_not_hide_a_slip(check):
    assert check(displays("v = 0", "z = 2u + 2v = 2 (u - v)"))[-1]["verdict"] == "refuted"


def test_a_side_is_refuted_if_the_chain_comes_back_without_it(check):
    assert verdicts(check(displays("z = c (a + b) + r - ca = cb")))[1] == "needs-context"
    assert verdicts(check(displays("z = c (a + b) + r - ca = cb = r + bc")))[1] == "refuted"
    assert verdicts(check(displays("z = a + b = s = b + a")))[1] == "needs-context"


def test_the_variable_that_a_mean_names_is_not_constant(check):
    lines = [r"B(w) := \mathbb{E}_w[w]", r"z = \mathbb{E}_w[w^2] + B(w) = \mathbb{E}_w[w]^2 + B(w)"]
    assert check(displays(*lines))[-1]["verdict"] not in ("proved", "conditional")


def test_a_value_that_may_be_one_case_is_a_condition(check):
    step = "z = (w - 1)^2 + k w = w^2 - 2w + 1"
    assert "the value from line 1 still holds" in check(displays("k = 0", step))[-1]["conditions"]
    assert check(displays("k := 0", step))[-1]["verdict"] == "proved"
    ruled_out = check(displays("k = 0", step + r" \quad \text{for } k > 0"))[-2]
    assert ruled_out["verdict"] == "needs-context"


def test_a_slip_comes_with_its_repair(check):
    (entry,) = check(displays("(t + 3)^2 = t^2 + 3t + 9"))
    assert entry["suggestion"]["text"] == "(t + 3)^2 = t^2 + 6*t + 9"


def test_the_lines_that_are_used_are_named_with_their_standing(check):
    entries = check(displays("s := 2t", r"\mathbb{E}[X] = s", r"z = 3 \mathbb{E}[X] = 6t"))
    assert "line 1 (a definition)" in entries[-1]["comment"]
    assert "line 2 (not itself proved)" in entries[-1]["comment"]
    assert entries[-1]["verdict"] == "conditional"


def test_a_refuted_equation_is_never_used(check):
    entries = check(displays("w = (a + b)^2 = a^2 + b^2", "z = w + 1 = a^2 + b^2 + 1"))
    assert verdicts(entries) == ["definition", "refuted", "definition", "refuted"]


def test_givens_that_contradict_each_other_prove_nothing(check):
    assert verdicts(check(displays("%given t > 1", "%given t < 0", "t + t = 2t"))) == ["vacuous"]


def test_facts_that_contradict_each_other_shield_no_slip(last):
    cases = r"Let $c_1 \ne c_2$. Let $c_1 = c_2$. "
    assert last(cases + r"\[ z = c_k (a + b)^2 = c_k a^2 + 3 c_k a b + c_k b^2 \]")["verdict"] == "refuted"
    assert last(cases + r"\[ z = c_k (a + b) = c_k a + c_1 b \]")["verdict"] != "refuted"


def test_a_slip_is_found_where_a_denominator_may_vanish(last):
    entry = last(r"The flux is thus \[ z = \frac{a}{h} + \frac{2a + b}{h} = \frac{4a + b}{h} \]")
    assert entry["verdict"] == "refuted" and entry["suggestion"]["text"].endswith("(3*a + b)/h")


@pytest.mark.parametrize(
    ("words", "verdict"), [("We need", "refuted"), ("We need not have", "needs-context")]
)
def test_a_goal_excuses_the_end_of_a_chain_and_not_its_working(check, words, verdict):
    chain = r"z = (a + b)^2 + (a - b)^2 + (a + 1)^2 = 3a^2 + 2b^2 + 4a + 1 = 7"
    assert verdicts(check(rf"{words} \[ {chain} \]"))[1:] == [verdict, "needs-context"]


def test_series_are_compared_term_by_term(last):
    series = r"1 + \sum_{k=1}^\infty \frac{3k \, 3^k x^k \Gamma(k)}{k!} = 1 + \sum_{k=1}^\infty 3^{k+1} x^k"
    assert last(rf"\[ z = {series} \]")["verdict"] == "conditional"


@pytest.mark.parametrize(
    ("step", "verdict"), [("2 a_0 + y = 2 a_0 + 3 y", "refuted"), ("a_3 - a_0 + y = 2y", "conditional")]
)
def test_a_term_is_not_defined_by_itself(last, step, verdict):
    assert last(rf"Define $a_n = a_0 + y$. Then \[ z = {step} \]")["verdict"] == verdict


def test_a_sign_is_not_assumed_of_what_stands_in_a_bounded_distance(check):
    text = r"Suppose that $|u - v| \le r$. \[ z = u (u - v) \le r u \]"
    assert check(text)[-1]["verdict"] not in ("proved", "conditional")
