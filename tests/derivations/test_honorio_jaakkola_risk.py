"""The bounds on the risk and the appendices: planted slips are refuted, and the quoted figures are
computed."""

from dataclasses import replace
from importlib import import_module

import pytest
from mpmath import mp, mpf

from proofbook import Eq, Instance, Rational, defined, exp, finite, matrix, normal, vector
from proofbook.language.meaning import Claim
from proofbook.runner.loading import bundled_folder, load_workbook
from proofbook.settings import Settings
from proofbook.workbook.checking.results import STATEMENT, check_item

BOOK = load_workbook(bundled_folder() / "honorio_jaakkola_2014")
PACKAGE = BOOK["theorem-1"].writer.__module__.rpartition(".")[0]
N, lambert, squares, first = (
    import_module(f"{PACKAGE}.{name}") for name in ("notation", "lambert", "appendix_b", "preliminaries")
)
eps, q, t, sigma = lambert.eps, lambert.q_lower, squares.t, squares.sigma
total = squares.series(squares.term)
COIN = first.COIN
RARE_MISTAKE = {
    N.Z: finite({vector(0): Rational(1, 5), vector(1): Rational(4, 5)}),
    N.mu: vector(Rational(4, 5)),
    N.Sigma: matrix([Rational(4, 25)]),
    N.w: vector(1),
}
BACKWARDS = {**COIN.values, N.w: vector(-1), N.Q: finite({vector(-1): 1})}
STANDARD = {squares.D: normal(0, 1), sigma: 1, t: Rational(1, 4)}


def verdict(id, counterexample, statement=None, without=None):
    """What the kernel makes of a changed result. With no counterexample, the search has to find one."""
    item = BOOK[id]
    givens = tuple(given for given in item.claim.givens if without is None or given != without.term)
    claim = Claim(item.claim.statement if statement is None else statement.term, givens)
    assert claim != item.claim
    witness = Instance(counterexample) if isinstance(counterexample, dict) else counterexample
    changed = replace(item, claim=claim, counterexample=witness, writer=None, hints=(), as_printed=False)
    rulings = check_item(changed, Settings()).rulings
    return rulings[STATEMENT].judgement.verdict if STATEMENT in rulings else "open"


@pytest.mark.parametrize(
    ("id", "statement", "counterexample"),
    [
        ("theorem-5-lambert-identity", Eq(q, exp(-(eps**2) / (2 * q))), None),
        ("theorem-5-lambert-identity", Eq(q, exp(eps**2 / (4 * q))), None),
        ("appendix-b-series", Eq(total, 4 * t**2 * sigma**4 / (1 - 2 * t * sigma**2)), None),
        ("appendix-b-series", Eq(total, 8 * t**2 * sigma**4 / (1 + 2 * t * sigma**2)), None),
        ("theorem-1", N.risk <= 1 / (2 + N.F), COIN),
        ("theorem-1", N.risk < 1 / (1 + N.F), COIN),
        ("theorem-4", N.risk <= exp(-N.F), COIN),
        ("theorem-6", N.gibbs_risk <= 1 / (1 + 2 * N.F_Q), COIN),
        ("eq-37-centred", squares.generating_function <= exp(t**2 * sigma**4), STANDARD),
    ],
)
def test_a_wrong_constant_or_sign_is_refuted(id, statement, counterexample):
    assert verdict(id, counterexample, statement) == "refuted"


@pytest.mark.parametrize(
    ("id", "hypothesis", "counterexample"),
    [
        ("theorem-1", N.w @ N.mu > 0, BACKWARDS),
        ("theorem-4", N.is_sub_gaussian(N.Z), RARE_MISTAKE),
        ("eq-37-centred", Eq(squares.mu_s, 0), {**STANDARD, squares.D: normal(2, 1)}),
    ],
)
def test_a_dropped_hypothesis_is_refuted(id, hypothesis, counterexample):
    assert verdict(id, counterexample, without=hypothesis) == "refuted"


def test_outside_its_range_each_identity_has_no_value():
    assert verdict("theorem-5-lambert-identity", {eps: 2}, defined(q), lambert.RANGE[1]) == "refuted"
    assert verdict("appendix-b-series", {t: 1, sigma: 1}, defined(total), squares.small) == "refuted"


@pytest.mark.parametrize(
    ("id", "left", "right"),
    [
        ("theorem-2-witness", "0.125", "0.9"),
        ("theorem-5-principal-branch", "-0.87072923042389205831", "0"),
        ("theorem-5-lower-branch", "1.0161244638956396655", "1.0149561079193069255"),
        ("bounded-is-sub-gaussian", "1.1133505914567223183", "1.0982851403078258487"),
        ("bayes-twice-gibbs", "0.25", "0.2"),
        ("theorem-11", "0.2", "0.13533528323661269189"),
        ("appendix-b-moments", "5", "4"),
        ("eq-37", "2.9938901350377120419", "2.7182818284590452354"),
    ],
)
def test_the_audit_computes_both_sides_at_the_witness(id, left, right):
    run = check_item(replace(BOOK[id], printed_writer=None), Settings())
    assert run.rulings[STATEMENT].judgement.verdict == "refuted"
    with mp.workdps(30):
        for side, quoted in zip(run.record["values"].values(), (left, right), strict=True):
            assert abs(mpf(side) - mpf(quoted)) < 1e-18


def test_every_repair_stands(bundled):
    (book,) = [book for book in bundled.results["workbooks"] if book["id"] == BOOK.id]
    verdicts = {
        item["id"] if other is book else f"{other['id']}/{item['id']}": item["verdict"]
        for other in bundled.results["workbooks"]
        for item in other["items"]
    }
    assert {verdicts[finding["repair"]] for finding in book["findings"] if finding["repair"]} == {"proved"}
