"""What a sentence claims, what it only remarks, and how far each reaches."""

import pytest

from proofbook.documents.checking.outcomes import ACCEPTED


def lemma(statement, proof=""):
    return rf"\begin{{lemma}} {statement} \end{{lemma}}" + (
        proof and rf"\begin{{proof}} {proof} \end{{proof}}"
    )


def test_a_short_claim_after_its_range_is_no_hypothesis(check):
    entries = check(lemma(r"For every $t \ge 0$, $t^3 \le t$.", r"We get \[ t^3 - t \le 0. \]"))
    assert [entry["verdict"] for entry in entries[:2]] == ["hypothesis", "refuted"]
    assert entries[2]["verdict"] not in ACCEPTED


def test_a_list_of_ranges_before_a_claim_is_assumed(last):
    assert last(r"For all $s > 0$, $t > 1$, we have $s t > s$.")["verdict"] == "proved"


@pytest.mark.parametrize("words", ["Without loss of generality,", "W.l.o.g.", "WLOG"])
def test_what_loses_no_generality_is_supposed(check, words):
    entries = check(rf"Let $s, t$ be real. {words} $s \le t$. Then \[ |s - t| = t - s. \]")
    assert [entry["verdict"] for entry in entries] == ["hypothesis", "proved"]


@pytest.mark.parametrize(
    "aside",
    [
        "with equality when $s = t$",
        "and equality holds if $s = t$",
        "which is minimised for $s = t$",
        "and the bound is attained whenever $s = t$",
    ],
)
def test_a_remark_on_a_claim_gives_it_no_hypothesis(last, aside):
    false, true = (
        last(rf"Let $s, t > 0$. Then \[ 4st {sign} (s + t)^2, \] {aside}.") for sign in (r"\ge", r"\le")
    )
    assert false["verdict"] not in ACCEPTED and true["verdict"] == "proved"


def test_a_condition_after_a_claim_is_its_own(last):
    assert last(r"Then \[ t^2 \ge t, \] which holds whenever $t \ge 1$.")["verdict"] == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        r"Let $b_0 = 0$ and $b_{n+1} = (b_n + 3)/2$. Then $b_n < 3$ for all $n \ge 0$.",
        r"Let $r_1 \ge 2$ and $r_{n+1} \ge r_n + 1$ for all $n \ge 1$. Then $r_n \ge n$ for all $n \ge 1$.",
        r"There is a $t_0$ with this property. For all $t \ge t_0$, \[ 7 t \le t^3. \]",
        r"Let $s, t$ be real. One of the following holds: \item $s > t$; \item $s \le t$.",
    ],
)
def test_a_true_statement_is_not_refuted(check, statement):
    assert all(entry["verdict"] != "refuted" for entry in check(lemma(statement)))


@pytest.mark.parametrize(
    "text",
    [
        r"Neglecting the cross term, \[ z = (1 + s)(1 + t) = 1 + s + t. \]",
        r"To first order, \[ z = (1 + t)^3 = 1 + 3t. \]",
        r"Let $s, t$ be real. The loop stops once \[ (s + t)^2 \le s^2 + t^2. \]",
        r"For all $t$, \[ 3(t - 1) \stackrel{?}{=} 3t - 1. \]",
        r"Let $u = (2, 1)$ and $v = (1, 5)$. Then \[ z = u^\top v = 7. \]",
        r"Let $g(t) = 3t^2$ on $[0, 1]$, and zero elsewhere. Then \[ \int_0^3 g(t) \, dt = 1. \]",
    ],
)
def test_what_is_not_claimed_of_all_values_is_not_refuted(last, text):
    assert last(text)["verdict"] == "needs-context"


def test_a_formula_on_an_interval_holds_only_there(last):
    text = r"Let $g(t) = 3t^2$ on $[0, 1]$. Then \[ g(%s) + 1 = %s. \]"
    assert last(text % (1, 4))["verdict"] == "proved"
    assert last(text % (2, 13))["verdict"] not in ACCEPTED


def test_a_proof_under_a_heading_is_of_the_statement_that_it_names(last):
    text = lemma(r"\label{first} Let $t > 2$. Then $t^2 > t$.") + lemma("Let $t < 0$. Then $t^3 < 0$.")
    text += r"\section{Proof of Lemma~\ref{first}} \begin{proof} We have \[ t - 1 %s 1. \] \end{proof}"
    assert last(text % ">")["verdict"] == "proved"
    assert last(text % "<")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(("mark", "start"), [(r"\Delta", ""), (r"\delta", r"Let $\delta q$ be small.")])
def test_an_increment_is_one_symbol(last, mark, start):
    step = rf"{start} \[ (q + {mark} q)^2 = q^2 + 2 q {mark} q + {mark} q^2 \]"
    assert last(step)["verdict"] in ACCEPTED
    assert last(rf"Let ${mark} > 0$. {step}")["verdict"] not in ACCEPTED


@pytest.mark.parametrize(
    "aside", ["(For instance, take $c = 1$.)", "Suppose $c = 0$. Then $1 - c^3 = 1$. In any event:"]
)
def test_a_value_is_listed_where_both_sides_keep_its_name(last, aside):
    step = last(rf"Let $c \ge 0$. {aside} \[ (1 + c)^2 = 1 + 2c + c^3 \]")
    assert step["verdict"] != "proved"


def test_the_step_of_an_induction_leaves_its_base_case(last):
    text = r"First let $m = 1$. For the induction step, \[ m^2 + 2m + 1 = (m + 1)^2 m. \]"
    assert last(lemma(r"Let $m \ge 1$. Then $m^2 \ge m$.", text))["verdict"] not in ACCEPTED


@pytest.mark.parametrize("gap", [r"\hspace{2em}", r"\hspace*{1.5cm}", r"\;\;\;", "~~~~", r"\hfill"])
def test_a_wide_gap_parts_formulas(last, gap):
    assert last(rf"\[ |t| = t {gap} (t \ge 0) \]")["verdict"] == "proved"
    assert last(rf"\[ 2(t + 1) = 2t + 2 {gap} (3) \]")["verdict"] == "proved"


def test_the_time_of_a_scheme_is_no_power(last):
    scheme = r"Let $v^{m+1} = v^m - h v^m$. Then \[ v^{m+1} - v^m = %s \]"
    assert last(scheme % "-h v^m")["verdict"] in ACCEPTED
    assert last(scheme % "(v - 1) v^m")["verdict"] not in ACCEPTED


def test_two_vectors_side_by_side_make_their_inner_product(last):
    text = r"Let $p, q \in \mathbb{R}^n$. Then \[ (p \cdot q)^2 %s \|p\|^2 \|q\|^2 \]"
    assert "their inner product" in last(text % r"\le")["conditions"][0]
    assert last(text % "=")["verdict"] not in ACCEPTED


def test_a_second_claim_on_a_row_is_no_range(last):
    assert last(r"Let $t > 0$. We have \[ 1 + t \le e^t, \qquad t^3 \le t. \]")["verdict"] == "refuted"


def test_a_sign_that_is_an_html_entity_is_read(check):
    (entry,) = check("<p>$$ 1 &lt; 2 $$</p>", "notes.md")
    assert (entry["verdict"], entry["source"]) == ("proved", "1 < 2")


def test_bits_make_the_base_of_logarithms_two(last):
    assert last(r"Entropy is measured in bits. Then \[ z = \log 8 = 3 \]")["verdict"] in ACCEPTED
    assert (
        last(r"Entropy is measured in bits. For $t > 0$, \[ \log t \le t - 1 \]")["verdict"] not in ACCEPTED
    )


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let us expand \[ CLAIM. \]",
        r"Let's bound the product: \[ CLAIM. \]",
        "Together with $CLAIM$, this ends the proof.",
        "Combining the above with $CLAIM$ ends the proof.",
        "For the last term, $CLAIM$.",
        "For instance, $CLAIM$.",
        r"We get $0 \le s^2$, where $CLAIM$ by convexity.",
        "Then $s$ is such that $CLAIM$.",
    ],
)
def test_narrative_words_suppose_nothing(check, sentence):
    entries = check("Let $s, t$ be real. " + sentence.replace("CLAIM", r"5st \le s^2 + t^2"))
    assert entries[-1]["verdict"] in ("refuted", "needs-context")


@pytest.mark.parametrize(
    "statement",
    [
        r"Let $t > 0$. There is a $K$ such that $t \le K$ and $K \le 2$.",
        r"Let $t > 0$. Then $t^2 \le 9t$ only if $t \le 2$.",
    ],
)
def test_a_conclusion_is_no_premise_of_its_proof(last, statement):
    assert last(lemma(statement, r"We have $t + 1 \le 3$."))["verdict"] not in ACCEPTED


def test_what_is_supposed_to_exist_is_a_hypothesis(last):
    statement = r"Suppose that there exists $K > 1$ such that \[ t \ge K. \] Then $t^2 > t$."
    assert last(lemma(statement))["verdict"] == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{enumerate} \item Suppose $t \le 1$. Then $t^2 \le t$. \item Also CLAIM. \end{enumerate}",
        r"\begin{itemize} \item Suppose $t \le 1$. Then $t^2 \le t$. \end{itemize} Also CLAIM.",
        r"Suppose $t \le 1$. Then $t^2 \le t$. If not, CLAIM.",
        r"Suppose $t \le 1$. Then $t^2 \le t$. Without this assumption, CLAIM.",
        r"As a warm-up, assume $t \le 1$. Then $t^2 \le t$. Next we have CLAIM.",
        r"Suppose $t > 1$. Then $t^2 > t$. Suppose $t \le 1$. Then $t^2 \le t$. Thus CLAIM.",
        r"Case 1: $t > 1$. Then $t^2 > t$. Case 2: $t \le 1$. Then $t^2 \le t$. In sum, CLAIM.",
        r"Suppose that $t \le 1$ fails. Then CLAIM.",
        r"Suppose that one of the conditions $t \le 1$, $t \le 5$ holds. Then CLAIM.",
        r"Then $t^2 \le t$ if $t \le 1$, and CLAIM otherwise.",
    ],
)
def test_a_supposition_does_not_outlive_its_case(last, text):
    assert last(lemma("Let $t > 0$. " + text.replace("CLAIM", r"$t^3 \le t$")))["verdict"] != "proved"


def test_each_case_has_its_own_supposition(check):
    text = r"Let $s, t$ be real. Case 1: $s < t$. Then $|s - t| = t - s$. "
    text += r"Case 2 ($s \ge t$). Then $|s - t| = s - t$."
    assert [entry["verdict"] for entry in check(text)] == ["hypothesis", "proved"] * 2


def test_the_condition_of_a_later_clause_is_its_own(check):
    first, _, second = check(lemma(r"Let $t > 0$. Then $t^2 \le t$, and if $t \le 1$, then $t^3 \le t$."))[1:]
    assert (first["verdict"], second["verdict"]) == ("refuted", "proved")


@pytest.mark.parametrize(
    "text",
    [
        r"We impose the restriction \[ CLAIM. \]",
        r"Stability amounts to \[ CLAIM. \]",
        r"The stopping rule is \[ CLAIM. \]",
        r"We tune $h$ to get \[ CLAIM. \]",
        r"We make the following assumption. \[ CLAIM. \]",
        r"Do we have $CLAIM$?",
        r"Up to constants, \[ CLAIM. \]",
        r"Then \[ CLAIM. \] This holds for $h \le 1$.",
        r"Then $CLAIM$ in the regime $h \le 1$.",
        r"If $h > 1$ there is nothing to prove. Hence \[ CLAIM. \]",
        r"\begin{proof} We argue by contradiction. Negating the claim gives \[ CLAIM. \] \end{proof}",
    ],
)
def test_a_bound_that_is_not_asserted_is_not_refuted(check, last, text):
    claim = r"(1 - 2h)^2 \le 1"
    assert all(x["verdict"] != "refuted" for x in check("Let $h > 0$. " + text.replace("CLAIM", claim)))
    assert last(rf"Let $h > 0$. Then \[ {claim}. \]")["verdict"] == "refuted"


def test_a_witness_is_not_any_integer_where_the_text_wants_an_even_one(last):
    assert last(lemma(r"Let $m$ be an even positive integer. Then $m^3 \ge 4m$."))["verdict"] != "refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose $t \le 1$. Then $t^2 \le t$. Next, assume $t \ge 1$. Then CLAIM.",
        r"To prove one part, assume $t \le 1$. Then $t^2 \le t$. For the second part, CLAIM.",
        r"Suppose $t \le 1$. Then $t^2 \le t$, and we are done. So CLAIM.",
        r"In our experiments we set $t = 0.5$. We have CLAIM.",
        r"Earlier work assumed that $t \le 1$. Our analysis gives CLAIM.",
        r"Let $t < 9$ (for instance, $t = 1/2$). Then CLAIM.",
        r"This is known for $t \le 1$; we show that CLAIM.",
        r"Except when $t \le 1$, we have CLAIM.",
    ],
)
def test_a_supposition_is_sure_only_among_known_words(last, text):
    claim = r"$t^3 \le t$"
    assert last("Let $t > 0$. " + text.replace("CLAIM", claim))["verdict"] != "proved"
    assert last(rf"Let $t > 0$. Suppose $t \le 1$. Then $t^2 \le t$. Thus {claim}.")["verdict"] == "proved"


def test_a_condition_does_not_reach_back_over_a_clause(check):
    first, _, second = check(r"Let $t > 0$. Then $t^3 \ge t$, so for $t \ge 2$ we get $t^3 \ge 2$.")[1:]
    assert (first["verdict"], second["verdict"]) == ("refuted", "proved")


@pytest.mark.parametrize(
    "text",
    [
        r"Given $c > 0$, put $r = \min(1, c/5)$. Let $t$ satisfy $|t - 2| < r$. Then $|t + 2| < 5$.",
        r"Let $s, t$ be distinct reals. Then $s^2 + 4t^2 > 2st + 3t^2$.",
        r"Let $t$ be a real number between $0$ and $1$. Then \[ t^3 \le t. \]",
        r"Let $t > 0$. On $(0, 1)$ we have \[ t^3 + t \le 2t. \]",
        r"Let $t > 0$. Then \[ t^3 + t \le 2t. \] Here we assumed that $t \le 1$.",
        r"Let $s, t$ be real. If equality holds, then \[ s^2 + t^2 = 2st. \]",
    ],
)
def test_a_witness_overlooks_no_restriction(check, text):
    assert all(entry["verdict"] != "refuted" for entry in check(text))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $t > 0$ satisfy the following condition: \[ t \le 1. \] Then $t^3 \le t$.",
        r"Let $s, t \in \mathbb{R}$ be both positive. Then $(s + t)^2 > s^2$.",
        r"Let $U, V$ be independent random variables, each of mean $c$. Then $\mathbb{E}[UV] = c^2$.",
    ],
)
def test_a_hypothesis_in_these_words_is_used(last, text):
    assert last(lemma(text))["verdict"] in ACCEPTED


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        (
            r"Let $v = t^3$ and $g = t^2 v$. Then \[ \frac{\partial g}{\partial t} = 2 t v \]",
            ("2 t v", "3 t v"),
        ),
        (
            r"The separating surface is given by \[ (t - 2)^2 = (t + 2)^2 \]",
            ("The separating surface is given by", "For all $t$,"),
        ),
        (
            r"Absorbing the constant, \[ \frac{d}{dt} (1 - 3t)^2 = -(1 - 3t) \]",
            ("Absorbing the constant", "Hence"),
        ),
        (r"The feature map has side \[ (32 - 5)/2 + 1 = 14 \]", ("32", "33")),
    ],
)
def test_a_custom_of_the_field_is_not_refuted(last, text, slip):
    assert last(text)["verdict"] == "needs-context"
    assert last(text.replace(*slip))["verdict"] == "refuted"


@pytest.mark.parametrize(
    "sentence",
    [
        r"Dividing $s + 2 \le t$ by $t$, we are done.",
        r"Subtracting $s + 2 \le t$ and $t + 2 \le 3t$ we are done.",
        r"We plug this into $s + 2 \le 3t$.",
        r"Multiplying \[ s + 2 \le 3t \] by $s$ ends the proof.",
        r"We look at those obeying $3s + 1 \le s^2$.",
        r"The estimate $s^2 + 2 \le s + 2$ collapses far from the origin.",
        r"The inequality \[ s^2 + 2 \le s + 2 \] is reversed far from the origin.",
    ],
)
def test_a_bound_that_is_the_object_or_the_subject_of_a_verb_is_not_refuted(check, sentence):
    assert "refuted" not in [entry["verdict"] for entry in check(f"Let $s, t > 0$. {sentence}")]


@pytest.mark.parametrize(
    "sentence",
    [
        r"Dividing by $t$, we get $s^2 + 2 \le s + 2$.",
        r"Rearranging \[ s^2 + 2 \le s + 2. \]",
        r"The inequality $s^2 + 2 \le s + 2$ holds.",
        r"Then $s$ obeys $s^2 + 2 \le s + 2$.",
    ],
)
def test_a_bound_that_is_a_clause_is_refuted(last, sentence):
    assert last(f"Let $s, t > 0$. {sentence}")["verdict"] == "refuted"


def test_a_condition_after_the_second_claim_is_not_simply_assumed_of_the_first(check):
    def verdicts(joint):
        text = rf"Let $t > 0$. Then $t^4 \le t${joint} $t^5 \le t$ if $t \le 1$."
        return [entry["verdict"] for entry in check(text)[1:3]]

    assert verdicts(" and") == ["proved", "proved"]
    assert verdicts(", and") == ["conditional", "proved"]
    assert verdicts(" always, and") == ["needs-context", "proved"]


@pytest.mark.parametrize("others", ["larger $t$", "all other $t > 0$", "the remaining values of $t$"])
def test_other_values_leave_the_old_range(last, others):
    text = rf"Let $0 < t < 2$. Then $t^2 \le 2t$. For {others} we have $t^3 %s 4t$."
    assert [last(text % sign)["verdict"] for sign in (r"\le", r"\ge")] == ["needs-context"] * 2


@pytest.mark.parametrize(
    "words", ["sum of $s$ and $t$ is positive", "gap between $s$ and $t$ is nonnegative"]
)
def test_a_relation_in_words_may_rule_out_the_witness(last, words):
    assert last(rf"Let $s, t$ be real. The {words}. Then \[ s + 4t \le 3s + 6t. \]")["verdict"] != "refuted"


@pytest.mark.parametrize("turn", ["For the converse,", "Conversely,", r"($\Leftarrow$) We have"])
def test_a_converse_does_not_assume_the_if_of_its_statement(check, turn):
    statement = r"Let $t > 0$. If $t \le 2$ then $t^2 \le 2t$, and vice versa."
    entries = check(lemma(statement, rf"We have \[ 2 \cdot 2 \ge 2t. \] {turn} \[ t^4 \le 8t. \]"))
    assert entries[-2]["verdict"] == "proved"
    assert entries[-1]["verdict"] not in ACCEPTED or entries[-1]["conditions"] == ["t <= 2"]


def test_both_halves_of_an_equation_may_assume_its_if(last):
    text = lemma(r"If $t > 3$ then $|t - 3| = t - 3$.", r"For the other direction, \[ |t - 3| \le t - 3. \]")
    assert last(text)["verdict"] in ACCEPTED


TABLES = {
    "paper.tex": r"\begin{tabular}{cc} %s & %s \\ %s & %s \end{tabular}",
    "notes.md": "\n\n| Range | Bound |\n|---|---|\n| %s | %s |\n| %s | %s |\n\n",
    "page.md": "\n\n<table><tr><td>%s</td><td>%s</td></tr>\n<tr><td>%s</td><td>%s</td></tr></table>\n\n",
}


@pytest.mark.parametrize("name", TABLES)
def test_each_row_of_a_table_is_a_case(check, name):
    table = TABLES[name] % (r"$t \ge 2$", r"$2t \le t^2$", "near the origin", r"$t^2 + 1 \le |t| + 1$")
    after = r"For all $t$, \[ (t + 1)^2 = t^2 + 3t + 1. \]"
    verdicts = [entry["verdict"] for entry in check(f"Let $t$ be real. {table} {after}", name)]
    assert verdicts[:2] == ["hypothesis", "proved"]
    assert verdicts[2] not in (*ACCEPTED, "refuted") and verdicts[3] == "refuted"
