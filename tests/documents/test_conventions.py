"""A document may give its notation another meaning, or take back what it said."""

import pytest

SQUARE = r"\[ y = |z|^2 + 1 = z^2 + 1 \]"


@pytest.mark.parametrize("words", ["unless", "except when", "except for"])
def test_an_exception_is_the_opposite_of_a_given(last, words):
    wrong = last(rf"\[ x^2 + x = x \quad \text{{{words} }} x = 0 \]")
    right = last(rf"\[ \frac{{x^2}}{{x}} + 1 = x + 1 \quad \text{{{words} }} x = 0 \]")
    assert wrong["verdict"] not in ("proved", "conditional")
    assert (right["verdict"], [given["text"] for given in right["given"]]) == ("proved", ["x != 0"])


@pytest.mark.parametrize("conditions", [r"x > 1 \text{ or } x < -1", r"x > 1 \lor y > 1"])
def test_alternative_conditions_are_not_all_assumed(last, conditions):
    entry = last(rf"\[ x^3 + y^2 > x^2 + y^2 \quad \text{{if }} {conditions} \]")
    assert entry["verdict"] not in ("proved", "vacuous", "refuted")
    assert not any("-1" in given["text"] for given in entry["given"])


def test_one_of_two_alternatives_is_no_definition(check):
    entries = check(r"\[ x = a \quad \text{or} \quad x = b \] \[ y = 2x + a = 3a \]")
    assert not {"definition"} & {entry["verdict"] for entry in entries[:2]}
    assert entries[-1]["verdict"] not in ("proved", "refuted")


@pytest.mark.parametrize(
    "display",
    [r"0 \wedge x + x = 2x", r"x + x = 2x \text{ minus one}", r"1 \text{ km} = 1000 \text{ m}"],
)
def test_no_part_of_a_side_is_cut_off(check, display):
    assert {entry["verdict"] for entry in check(rf"\[ {display} \]")} == {"unread"}


def test_a_wedge_that_is_set_apart_joins_two_relations(check):
    entries = check(r"\[ x + x = 2x \quad \wedge \quad x x = x^2 \]")
    assert [entry["verdict"] for entry in entries] == ["proved", "proved"]


@pytest.mark.parametrize(
    ("first", "change", "step"),
    [
        (r"\lambda := 2\mu", r"From here on we take $\lambda := 3\mu$.", r"\lambda + \mu = 3\mu"),
        (r"\lambda := 2\mu", r"\[ \lambda := 3\mu \]", r"\lambda + \mu = 3\mu"),
        ("f(x) := x^2", "Now let $f(t) = t^3$.", "f(2a) = 4a^2"),
        ("c := 2", r"\section{Next} Let $c$ be any real number.", "c^2 + c = 3c"),
        (r"c := 2a \] \[ d := c + a", "For every $c$,", "d + a = 4a"),
    ],
)
def test_a_definition_ends_where_its_name_is_introduced_again(last, first, change, step):
    assert last(rf"\section{{One}} \[ {first} \] So \[ y = {step} \]")["verdict"] == "proved"
    changed = last(rf"\section{{One}} \[ {first} \] {change} \[ y = {step} \]")
    assert changed["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize("words", ["Recall that $c = 2a$.", "Note $c$.", r"\section{Next}"])
def test_a_definition_outlasts_a_mention(last, words):
    assert last(rf"\[ c := 2a \] {words} \[ y = c + a = 3a \]")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("group", "verdict"),
    [
        (r"{\renewcommand{\k}{3} text}", "refuted"),
        (r"\begingroup \def\k{3} \endgroup", "refuted"),
        (r"\begin{proof} \renewcommand{\k}{3} \end{proof}", "refuted"),
        (r"$\renewcommand{\k}{3} \k$", "refuted"),
        (r"{\gdef\k{3}}", "proved"),
        (r"{\global\def\k{3}}", "proved"),
        (r"\AtBeginDocument{\renewcommand{\k}{3}}", "proved"),
    ],
)
def test_a_macro_is_local_to_its_group(last, group, verdict):
    assert last(rf"\newcommand{{\k}}{{2}} {group} \[ y = \k x + x = 4x \]")["verdict"] == verdict


def test_a_macro_in_a_markdown_formula_holds_for_the_page(last):
    text = "$\\newcommand{\\k}{3}$\n\n$$ y = \\k x + x = 4x $$"
    assert last(text, name="notes.md")["verdict"] == "proved"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (r"Let $u, v \in \mathbb{C}^n$.", r"u^\top v + 1 = v^\top u + 1"),
        ("Here $[x]$ denotes the floor of $x$.", "[a + b] = [a] + [b]"),
        ("We write $f * g$ for convolution.", "2 * (a + 1) = 2 * a + 2"),
        ("Let $x^i$ denote a coordinate.", "x^1 x^2 = x^3"),
        (r"Let $\Gamma(t)$ be the decay width.", r"\Gamma(t + 1) = t \Gamma(t)"),
        ("All angles are in degrees.", r"2\sin(\pi) = 0"),
        ("These are Grassmann numbers.", "ab + ba = 2ab"),
        ("We use integer division.", "2 (n / 2) = n"),
        ("Let $G$ be a group.", "gh + hg = 2gh"),
        ("We work in floating-point arithmetic.", "(a + b) - b = a"),
        ("We work in a Banach space.", r"\|u + v\|^2 + \|u - v\|^2 = 2\|u\|^2 + 2\|v\|^2"),
    ],
)
def test_a_proof_among_unknown_words_is_conditional(last, words, step):
    assert last(rf"{words} \[ y = {step} \]")["verdict"] == "conditional"


def test_a_convention_in_a_section_with_no_formula_is_heeded(last):
    text = r"\section{Notation} Angles are in degrees. \section{Result} \[ y = 2\sin(30) = 1 \]"
    assert last(text)["verdict"] == "needs-context"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (r"The charge is $e = 1.6 \times 10^{-19}$.", "2e > 5"),
        (r"Let $\pi$ denote the share of voters.", r"2\pi > 6"),
        (r"Take a prior $\pi$.", r"2\pi > 6"),
    ],
)
def test_e_and_pi_may_name_something_else(last, words, step):
    assert last(rf"\[ y = {step} \]")["verdict"] == "proved"
    assert last(rf"{words} \[ y = {step} \]")["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Each $x$ is either zero or one.", "x^2 (1 + a) = x + a x"),
        ("Each spin $s$ points up or down.", "s^2 (1 + a) + s = 1 + a + s"),
        ("The ratio $k$ is at least one.", r"k^2 + k \ge 2k"),
        ("Let $q$ be the complement of $p$.", "p (p + q) + q = p + q"),
        ("We work modulo $2$.", "(a + b)^2 = a^2 + b^2"),
        ("In Boolean algebra,", "a + a b + b = a + b"),
        ("The constant $C$ may change from line to line.", r"C x + 2 C x \le C x"),
        ("In decibels,", r"10 \log 2 = 3.01"),
        ("", r"\frac{(x + 1)^2}{2} + C = \frac{x^2}{2} + x + C"),
    ],
)
def test_a_right_step_draws_no_false_alarm(last, words, step):
    assert last(rf"{words} \[ y = {step} \]")["verdict"] != "refuted"


@pytest.mark.parametrize(
    ("declared", "display"),
    [
        ("convex f", r"f(y) \ge f(x) + f'(x)(y - x)"),
        ("symmetric A", "A^* + A = 2A"),
        ("random X", r"X^+ + X^- \ge |X|"),
        ("random X, Y", r"\mathbb{E}_X[XY] = Y \mathbb{E}_X[X]"),
    ],
)
def test_a_script_on_a_declared_symbol_refutes_no_true_step(last, declared, display):
    assert last(f"% proofbook: {declared}\n\\[ {display} \\]")["verdict"] != "refuted"


@pytest.mark.parametrize(
    ("declared", "display"),
    [
        ("convex f", r"f^{-1}((x + y)/2) \le (f^{-1}(x) + f^{-1}(y))/2"),
        ("iid X_i", r"\mathbb{E}[X_{(1)}] = \mathbb{E}[X_1]"),
        ("iid X_i", r"\mathbb{E}[X_{\max} X_1] = \mathbb{E}[X_{\max}] \mathbb{E}[X_1]"),
        ("random X", r"\mathbb{E}[XZ] = \mathbb{E}[X] \mathbb{E}[Z]"),
    ],
)
def test_a_declaration_proves_no_false_step_about_another_symbol(last, declared, display):
    assert last(f"% proofbook: {declared}\n\\[ {display} \\]")["verdict"] != "proved"


@pytest.mark.parametrize("mean", [r"{\rm I\!E}", r"\mathrm{I\!E}", r"I\!E", r"{\mathbb E}"])
def test_a_blackboard_letter_may_be_drawn_with_an_i(last, mean):
    entry = last(rf"Let $X$ be random. \[ {mean}[X]^2 \le {mean}[X^2] \]")
    assert (entry["verdict"], entry["text"]) == ("conditional", "E[X]^2 <= E[X^2]")


@pytest.mark.parametrize(
    "display",
    [
        r"\int_0^1 e^{2x} {\rm d}x = \frac{e^2 - 1}{2}",
        r"\int_0^1 2x \, {\mathrm{d}}x = 1",
        r"\frac{\rm d}{{\rm d}x} x^2 = 2x",
        r"\sum_{i=1}^n -2 x_i + 1 = 1 - 2 \sum_{i=1}^n x_i",
        r"\mathbb{E}\left[\mathbb{E}\left[X \biggr\lvert Y\right]\right] = \mathbb{E}[X]",
    ],
)
def test_older_and_looser_typesetting_is_read(last, display):
    assert last(rf"Let $X$ and $Y$ be random. \[ {display} \]")["verdict"] in ("proved", "conditional")


@pytest.mark.parametrize("verb", ["corresponds to", "means", "indicates"])
def test_a_value_that_is_explained_is_not_set(last, verb):
    entry = last(rf"Let $y$ be the label, where $y = 0$ {verb} a failure. \[ 3y + y^2 = 5y \]")
    assert entry["verdict"] not in ("proved", "conditional")


def test_a_choice_is_not_made_again_at_another_value(last):
    entry = last(
        r"For any $\delta \in (0, 1]$, let $t = g(z)/\sqrt{\delta}$. \[ t \le g(z)/\sqrt{\delta^2} + t^2 \]"
        r"Then \[ g(z)/\sqrt{\delta} = g(z)/\sqrt{\delta/2} \]"
    )
    assert entry["verdict"] not in ("proved", "conditional")


def test_a_definition_from_a_closed_section_is_a_condition(last):
    example, claim = r"\section{A} Let $f(x) = x^2$. ", r"For real $u$, \[ f(u) + f(-u) \ge 0 \]"
    near, far = last(example + claim), last(example + r"\section{B} " + claim)
    assert set(far["conditions"]) - set(near["conditions"]) == {"the definition on line 1 still holds"}


@pytest.mark.parametrize("mark", ["d", r"\mathcal{D}", r"\text{law}", r"\rm d", r"\text{dist.}"])
def test_equality_in_distribution_is_no_equation(check, mark):
    first, second = check(rf"Note $s \overset{{{mark}}}{{=}} -s$. Then \[ 2s + s = 0 \]")
    assert first["verdict"] == "unread" and second["verdict"] not in ("proved", "conditional")


def test_a_label_on_a_sign_leaves_it_an_equation(last):
    assert last(r"For real $s$, \[ s + s \overset{(d)}{=} 2s \]")["verdict"] == "proved"


def test_what_is_called_obvious_is_claimed(check):
    entries = check(r"Let $g(x) = x^3$. It is obvious that $g(x) = g(-x)$.")
    assert entries[-1]["verdict"] not in ("definition", "proved", "conditional")


def test_signs_are_not_assumed_that_add_up_to_the_step(last):
    assert last(r"\[ g(u) + h(u) \ge 0 \]")["verdict"] not in ("proved", "conditional")


def test_a_quantifier_does_not_reach_the_next_formula(last):
    entry = last(
        r"Let $X$ be random. For all $p \ge 1$ $\mathbb{E}[X^2] \le 2$ and, if $\mathbb{E}[X] = 0$, then"
        r" $\mathbb{E}[\exp(X)] \le 1/2$."
    )
    assert entry["verdict"] not in ("proved", "conditional")


@pytest.mark.parametrize(("second", "is_accepted"), [("2", True), ("1", False)])
def test_a_line_keeps_its_condition_on_the_indices(last, second, is_accepted):
    entry = last(
        r"Hence $a_i a_j + b_i b_j = 0$ for $i \ne j$. "
        rf"So \[ 3 (a_1 a_{second} + b_1 b_{second}) + c^2 = c \cdot c \]"
    )
    assert (entry["verdict"] in ("proved", "conditional")) == is_accepted
