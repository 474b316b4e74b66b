"""Evidence that falls short of its verdict, and lemmas that cannot carry what rests on them."""

import pytest

from proofbook.kernel import Basis, Evidence, Judgement, Point, Proof, Refusal, judge, settle
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.build import Eq
from proofbook.language.meaning import Claim
from proofbook.language.terms import make, num, var

x, n, D = var("x"), var("n", s.INT), var("D", s.law(s.REAL))
EVIDENT = Proof("assumption")


def at(value, variable=x, proof=EVIDENT):
    return Point(((variable, num(value) if isinstance(value, int) else value),), proof)


positive, guarded = Claim(x > 0), Claim(x > 0, (x > 0,))
quotient = Claim(Eq(1 / x, 1 / x))
impossible = Claim(x > 5, (x > 0, x <= 0))
ABSURD = Proof("arithmetic", ((x > 0, x <= 0), "linear", 10**6))
UNSHOWN = "not among the hypotheses"

ACCEPTED = [
    ("proved", guarded, Evidence("proved", EVIDENT, at(1))),
    ("refuted", positive, Evidence("refuted", witness=at(0))),
    ("conditional", quotient, Evidence("conditional", EVIDENT, at(1), at(0))),
    ("vacuous", impossible, Evidence("vacuous", ABSURD)),
]
REFUSED = {
    "a verdict that is not the kernel's": ("no evidence can show", guarded, Evidence("supported")),
    "cited on request": ("no evidence can show", guarded, Evidence("cited", EVIDENT, at(1))),
    "no proof": ("needs a proof", guarded, Evidence("proved", example=at(1))),
    "no example": ("needs a point", impossible, Evidence("proved", ABSURD)),
    "an example outside the givens": (UNSHOWN, impossible, Evidence("proved", ABSURD, at(1))),
    "proved where it is undefined": (UNSHOWN, quotient, Evidence("proved", EVIDENT, at(1))),
    "no witness": ("needs a point", positive, Evidence("refuted")),
    "a witness at which it holds": (UNSHOWN, positive, Evidence("refuted", witness=at(1))),
    "a witness outside the givens": (UNSHOWN, guarded, Evidence("refuted", witness=at(0))),
    "a witness outside the domain": (UNSHOWN, Claim(Eq(x / x, 1)), Evidence("refuted", witness=at(0))),
    "an undefined witness": (UNSHOWN, positive, Evidence("refuted", witness=at(make("div", 1, 0)))),
    "a witness that is no law": (
        UNSHOWN,
        Claim(b.FALSE, (Eq(D, D),)),
        Evidence("refuted", witness=at(make("finite", 2, 1), D)),
    ),
    "a fraction for an integer": (
        "where integer",
        Claim(n * n >= n),
        Evidence("refuted", witness=at(num(1, 2), n)),
    ),
    "conditional, but defined": (UNSHOWN, quotient, Evidence("conditional", EVIDENT, at(1), at(2))),
    "conditional, but nowhere defined": (UNSHOWN, quotient, Evidence("conditional", EVIDENT, at(0), at(0))),
    "vacuous with givens that hold": (UNSHOWN, guarded, Evidence("vacuous", EVIDENT)),
}


@pytest.mark.parametrize(("verdict", "claim", "evidence"), ACCEPTED)
def test_enough_evidence(verdict, claim, evidence):
    assert judge(claim, evidence).verdict == verdict


@pytest.mark.parametrize("name", REFUSED)
def test_too_little_evidence(name):
    message, claim, evidence = REFUSED[name]
    with pytest.raises(Refusal, match=message):
        judge(claim, evidence)


def resting(verdict, *keys):
    return Judgement(positive, verdict, Basis(lemmas=frozenset((key, positive.formula) for key in keys)))


def test_a_lemma_in_a_witness_is_recorded():
    proof = Proof("lemma", ("key", b.FALSE, ()), (EVIDENT,))
    assert judge(positive, Evidence("refuted", witness=at(1, proof=proof))).basis.lemmas == {("key", b.FALSE)}


@pytest.mark.parametrize("weak", ["refuted", "conditional", "vacuous"])
def test_nothing_stands_on_a_lemma_that_does_not(weak):
    settled = settle(
        {"top": resting("proved", "middle"), "middle": resting("proved", "low"), "low": resting(weak)}
    )
    assert settled["middle"] == ("undecided", f"it rests on low, which is {weak}")
    assert settled["top"][0] == "undecided"


def test_a_missing_lemma():
    assert settle({"a": resting("proved", "b")})["a"] == ("undecided", "it rests on b, which is undecided")


def test_a_lemma_with_another_statement():
    settled = settle({"a": resting("proved", "b"), "b": Judgement(guarded, "proved", Basis())})
    assert settled["a"] == ("undecided", "it uses b with another statement")


@pytest.mark.parametrize("keys", ["a", "ab", "abc"])
def test_a_circle(keys):
    circle = {key: resting("proved", keys[index - 1]) for index, key in enumerate(keys)}
    for verdict, reason in settle({"outside": resting("proved", "a"), **circle}).values():
        assert verdict == "undecided" and "circular" in reason


def test_an_assumption_is_inherited_and_refutes_nothing():
    above = {"proof": resting("proved", "low"), "refutation": resting("refuted", "low")}
    for settled in (settle({**above, "low": resting("cited")}), settle(above, {"low": positive})):
        assert (settled["proof"][0], settled["refutation"][0]) == ("cited", "undecided")


def test_a_refuted_assumption_is_not_cited():
    settled = settle({"a": resting("proved", "b"), "b": resting("refuted")}, {"b": positive})
    assert (settled["a"][0], settled["b"][0]) == ("undecided", "refuted")
