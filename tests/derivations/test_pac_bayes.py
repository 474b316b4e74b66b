"""The PAC-Bayes parts of both texts: planted slips are refuted, and the faults reach what they should."""

from dataclasses import replace
from importlib import import_module

import pytest

from proofbook import Eq, Instance, Rational, defined, exp, finite, matrix, vector
from proofbook.language.meaning import Claim
from proofbook.runner.loading import bundled_folder, load_workbook
from proofbook.settings import Settings
from proofbook.workbook.checking.results import STATEMENT, check_item

PAPER, LECTURE = (load_workbook(bundled_folder() / name) for name in ("honorio_jaakkola_2014", "shi_2014"))


def module(book, item, name):
    return import_module(f"{book[item].writer.__module__.rpartition('.')[0]}.{name}")


N, shares, last = (module(PAPER, "lemma-7", name) for name in ("notation", "shares", "theorem_14"))
gibbs = module(LECTURE, "mcallester", "gibbs")
share, x, y, q, p = shares.ratio, last.x, last.y, gibbs.q, gibbs.p
TILTED = Instance({N.Q: finite({vector(1): 1}), N.mu: vector(1), N.Sigma: matrix([2])})
# The variance is -1 and the second moment 0, which only the dropped hypothesis rules out.
DEGENERATE = Instance({**TILTED.values, N.Sigma: matrix([-1])})


def rulings(item, claim, counterexample):
    changed = replace(item, claim=claim, counterexample=counterexample, writer=None, hints=())
    return {
        name: ruling.judgement.verdict for name, ruling in check_item(changed, Settings()).rulings.items()
    }


@pytest.mark.parametrize(
    ("item", "statement", "counterexample"),
    [
        (PAPER["eq-26"], Eq(1 / (1 + N.F_Q), 1 + share), TILTED),
        (PAPER["eq-26"], Eq(1 / (2 + N.F_Q), 1 - share), TILTED),
        (PAPER["eq-35"], Eq(exp(-N.F_Q / 2), exp(-share / (1 - share))), TILTED),
        (PAPER["eq-35"], Eq(exp(-N.F_Q / 2), exp(-share / (2 * (1 + share)))), TILTED),
        (PAPER["lipschitz-best"], abs(last.phi(x) - last.phi(y)) <= Rational(7, 4) * abs(x - y), None),
        (LECTURE["pinsker"], gibbs.kl(q, p) >= Rational(21, 10) * (q - p) ** 2, None),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_a_wrong_constant_or_sign_is_refuted(item, statement, counterexample):
    assert rulings(item, Claim(statement.term, item.claim.givens), counterexample)[STATEMENT] == "refuted"


@pytest.mark.parametrize("id", ["eq-26", "eq-35"])
def test_without_a_second_moment_the_identity_has_no_value(id):
    item = PAPER[id]
    claim = Claim(defined(item.statement).term, item.claim.givens[:1])
    assert rulings(item, claim, DEGENERATE)[STATEMENT] == "refuted"


def test_theorem_14_stands_although_eq_37_falls(bundled):
    (paper,) = [book for book in bundled.results["workbooks"] if book["id"] == PAPER.id]
    items = {item["id"]: item for item in paper["items"]}
    (finding,) = [
        finding for finding in paper["findings"] if (finding["item"], finding["step"]) == ("eq-37", None)
    ]
    assert {"lemma-13", "theorem-14"} <= set(finding["survives"])
    assert [items[id]["printed_proof"] for id in ("lemma-13", "theorem-14")] == ["broken", "broken"]
    assert "lemma-13" in items["eq-34"]["rests_on"] and "eq-34" in items["theorem-14"]["rests_on"]
