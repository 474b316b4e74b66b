import pytest

SQUARE = r"\[ y = |z|^2 + 1 = z^2 + 1 \]"
EXPONENTIALS = r"\[ y = e^{A + B} = e^A e^B \]"


@pytest.mark.parametrize(
    "text",
    [
        f"Let $z$ be a complex number. {SQUARE}",
        f"For complex $w$ and $z$, {SQUARE}",
        f"Let $w, z$ be quaternions. {SQUARE}",
        f"{SQUARE} where $z$ is complex.",
        f"We work over the complex numbers. {SQUARE}",
        rf"\section{{Notation}} Throughout this paper $z$ is complex. \section{{Result}} {SQUARE}",
        f"Let $A$ and $B$ be Hermitian operators. {EXPONENTIALS}",
        rf"Let $A$ and $B$ be $n \times n$ matrices. {EXPONENTIALS}",
        r"For operators $a$ and $b$, \[ y = ab - ba + 1 = 1 \]",
    ],
)
def test_what_holds_only_for_reals_is_not_proved_of_other_things(check, text):
    assert check(text)[-1]["verdict"] not in ("proved", "refuted")


@pytest.mark.parametrize(
    "text",
    [
        f"Let $z$ be a real number and $w$ a complex one. {SQUARE}",
        f"Let $z$ be the modulus of a complex number. {SQUARE}",
        f"The square root of $z$ is complex. {SQUARE}",
        f"Here $z$ is not complex. {SQUARE}",
        f"Let $z$ be the vector dimension. {SQUARE}",
        rf"\section{{One}} Let $z$ be complex. \section{{Two}} {SQUARE}",
        r"For matrices $A$ and $B$, \[ Y = (A + B)^2 = A^2 + AB + BA + B^2 \]",
    ],
)
def test_words_about_something_else_give_no_kind(check, text):
    assert check(text)[-1]["verdict"] in ("proved", "conditional")


def test_a_sign_in_words_counts_as_one_in_symbols(check):
    wrong, right = (
        check(rf"Let $x$ be negative. \[ y = \sqrt{{4 x^2}} = {side} \]")[-1] for side in ("2x", "-2x")
    )
    assert wrong["verdict"] == "refuted"
    assert (right["verdict"], [given["text"] for given in right["given"]]) == ("proved", ["x < 0"])


def test_a_negative_log_likelihood_has_no_known_sign(read):
    (*_, step) = read(r"Let $x$ be the negative log-likelihood. \[ y = x + x \]").steps
    assert not step.premises


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("For a normalised vector $u$,", r"y = (2u)^\top (u + v) = 2 + 2 u^\top v"),
        ("Let $t$ be the golden ratio.", "y = t^3 - t^2 + t = 2t"),
        ("As $q$ is a flag,", "y = q^2 (1 + a) = q + a q"),
    ],
)
def test_a_constraint_in_words_draws_no_false_alarm(check, words, step):
    assert check(rf"{words} \[ {step} \]")[-1]["verdict"] == "needs-context"


def test_orthogonal_vectors_excuse_only_a_step_with_two_of_them(check):
    words = "Let $u$ and $v$ be orthogonal vectors."
    pair = check(rf"{words} \[ y = (u + v)^\top (u + v) = u^\top u + v^\top v \]")[-1]
    single = check(rf"{words} \[ y = a (u^\top u) = a \|u\| \]")[-1]
    assert (pair["verdict"], single["verdict"]) == ("needs-context", "refuted")
