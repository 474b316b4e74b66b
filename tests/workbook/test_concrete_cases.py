import math

import pytest

import proofbook as pb
from proofbook.settings import Settings
from proofbook.workbook.authoring.hints import WorkbookError
from proofbook.workbook.checking.results import check_item

n, i = pb.integers("n i")
x, epsilon, delta = pb.symbols("x epsilon delta")
D, S = pb.symbols("D", pb.Laws(pb.Reals)), pb.symbols("S", pb.Sequences(pb.Reals))
half, tenth = pb.Rational(1, 2), pb.Rational(1, 10)
tail = pb.P(pb.Sum(S[i], (i, 1, n)) / n - pb.E(x, (x, D)) >= epsilon, (S, pb.sample(D, n)))
BOUNDED = [n >= 1, epsilon > 0, pb.almost_surely(pb.between(x, 0, 1), (x, D))]


def rows(constant, *tests):
    bound = pb.exp(-constant * n * epsilon**2)
    item = pb.Workbook("concrete").assumption("tail", tail <= bound, given=BOUNDED, tests=tests)
    return check_item(item, Settings()).record["laws"]


def test_a_result_is_tested_on_small_laws_and_a_large_sample_unasked():
    found = rows(2)
    assert {(row["outcome"], row["method"][:5]) for row in found} == {("holds", "exact")}
    assert "n = 60" in found[-1]["setting"]


def test_an_exact_binomial_tail_breaks_too_good_a_constant():
    row = rows(8, {D: pb.finite({0: half, 1: half}), n: 100, epsilon: tenth})[0]
    assert (row["outcome"], row["method"][:5]) == ("fails", "exact")
    assert float(row["left"]) == pytest.approx(
        sum(math.comb(100, k) for k in range(60, 101)) / 2**100, rel=1e-5
    )


def test_a_continuous_sample_is_simulated_and_the_interval_covers_the_truth():
    row = rows(2, {D: pb.uniform(0, 1), n: 2, epsilon: pb.Rational(1, 4)})[0]
    low, high = map(float, row["left"].partition("(")[2].rstrip(")").split(" to "))
    assert row["method"].startswith("simulation") and row["outcome"] == "holds"
    assert low < 1 / 8 < high < low + 0.05


def test_a_law_outside_the_hypotheses_does_not_count():
    assert rows(2, {D: pb.finite({5: 1})})[0]["outcome"].startswith("hypotheses not met")


def sizes(bound, *settings, given=()):
    item = pb.Workbook("concrete").assumption("bound", bound >= 0, given=[n >= 1, *given])
    item.first_useful(bound, n, *settings)
    return [row["size"] for row in check_item(item, Settings()).record["first_useful"]]


def test_the_first_useful_size_is_the_least():
    radius = pb.sqrt(500 * pb.log(1 / delta) / n)
    assert sizes(radius, {delta: tenth}, {delta: half}) == [1152, 347]
    assert sizes(abs(n - 1000) + half) == [1000]
    assert sizes(100 * pb.log(n) / n) == [1] and sizes(100 * pb.log(n) / n, given=[n >= 2]) == [648]
    assert sizes(1 + 1 / n) == [None]


def test_a_setting_must_give_every_other_variable():
    with pytest.raises(WorkbookError, match="needs a value for delta"):
        sizes(delta / n)


@pytest.mark.parametrize(("largest", "outcome"), [(1, "holds"), (half, None)])
def test_a_value_for_a_bound_variable_is_tried_under_a_supremum(largest, outcome):
    at_seventeen = pb.almost_surely(pb.between(x, 16, 17), (x, D))
    worst = pb.Sup(pb.E(x - 16, (x, D)), D, where=at_seventeen)
    item = pb.Workbook("concrete").assumption("sup", pb.Eq(worst, largest), tests=[{D: pb.finite({17: 1})}])
    row = check_item(item, Settings()).record["laws"][0]
    assert (row["outcome"] == "holds") == (outcome == "holds")
    assert outcome is None or (row["law"], row["left"]) == ("D = {17: 1}", "1")
