"""A remark, an example or an alternative does not restrict a claim, and a case that is announced does."""

import pytest


def theorem(text):
    return rf"\begin{{theorem}} {text} \end{{theorem}}"


CUBE = r"$$ t^3 \ge 0 $$"
FALSE_CLAIMS = {
    "equality": r"For all $u, v > 0$, $$ u^2 + v^2 \le 2uv, $$ and equality holds if and only if $u = v$.",
    "an optimum": rf"For all real $t$, {CUBE} and the minimum is attained at $t = 0$.",
    "an example": rf"For all real $t$, including $t = 1$, {CUBE}",
    "an exception": rf"For all real $t$ except for $t = 0$, {CUBE}",
    "a concession": rf"Let $t$ be real. Regardless of whether $t \ge 1$, {CUBE}",
    "a corollary": rf"For all real $t$, {CUBE} so in particular $t^5 > 0$ for $t = 2$.",
    "a sign in words": r"Suppose $g(t) \le 1$ for all positive $t$. Then $$ g(-2) \le 1 $$",
    "whole arguments": r"Suppose $g(m) \le 1$ for every integer $m$. Then $$ g(1/3) \le 1 $$",
    "some index": r"Suppose $b_m \le 1$ for some $m$. Then for all $m$, $$ b_m \le 3 $$",
    "either sign": rf"Let $t$ be positive or negative. Then {CUBE}",
    "either symbol": rf"Suppose that $s$ or $t$ is positive. Then {CUBE}",
    "another's sign": rf"Let $t$ be a real number less than a positive integer $m$. Then {CUBE}",
    "a guard": rf"Suppose that $s \ge 0$ whenever $t > 0$. Then {CUBE}",
    "an earlier part": r"(a) Suppose $t > 0$. Then $t^3 > 0$. (b) Suppose $t < 2$. Then $t^2 < 4$.",
    "an integer": r"Let $m$ be real. If $m$ is an integer, then $m^2 \ge m$. In general, $$ m^4 \ge m $$",
}
RIGHT_STEPS = {
    "a base case": r"Base case: $m = 1$. We have $$ 3^m = 3 = m + 2 $$",
    "a numbered case": r"There are two cases, $m \ge 0$ and $m < 0$. In the first case, $$ |m| + m = 2m $$",
    "a case in words": r"If it is negative, $$ |m| + 3m = 2m $$",
}


@pytest.mark.parametrize(("name", "text"), FALSE_CLAIMS.items(), ids=FALSE_CLAIMS)
def test_a_false_claim_is_not_proved(check, name, text):
    claims = [entry for entry in check(theorem(text)) if entry["verdict"] not in ("hypothesis", "definition")]
    assert claims[0 if name == "a corollary" else -1]["verdict"] != "proved"


@pytest.mark.parametrize("proof", RIGHT_STEPS.values(), ids=RIGHT_STEPS)
def test_a_step_within_its_case_is_not_refuted(check, proof):
    text = theorem(r"For all $m$, $m^2 \ge 0$.") + rf"\begin{{proof}} {proof} \end{{proof}}"
    assert "refuted" not in [entry["verdict"] for entry in check(text)]


def test_what_holds_in_particular_is_claimed(last):
    assert last(r"For all $t$ we have $t^2 \ge 0$, in particular $t^2 + 1 \ge 2$.")["verdict"] == "refuted"


def test_the_proof_of_the_theorem_is_not_that_of_a_later_lemma(last):
    lemma = r"\begin{lemma} Let $t \ge 0$. Then $t^3 \ge 0$. \end{lemma}"
    proof = r"\begin{proof}[Proof of the main theorem] We have $$ |t| - t = -2t $$ \end{proof}"
    assert last(theorem(r"Let $t \le 0$. Then $|t| \ge t$.") + lemma + proof)["verdict"] == "proved"
