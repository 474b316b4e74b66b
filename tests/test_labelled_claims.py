"""A slice of the labelled claims; `python -m benchmarks.lost_verdicts` compares them all.

Work is counted and the clock is far off, so no machine's speed matters.
"""

import pytest
from benchmarks.comparison import RIGHT
from benchmarks.lost_verdicts import RELEASED, TIMEOUT, labelled_claims, was_settled

from proofbook.language.parser import parse_claim
from proofbook.search.decision import decide
from proofbook.settings import Settings

SLICE = labelled_claims(["sources", "field"])[::7]


@pytest.mark.parametrize("row", SLICE, ids=lambda row: row["id"])
def test_a_claim_keeps_its_verdict_and_gets_no_wrong_one(row):
    claim = parse_claim(row["claim"], row.get("given", ()), row.get("integers", ()))
    verdict = decide(claim, Settings(timeout=TIMEOUT if was_settled(row) else 1), clock_margin=1000).verdict
    if was_settled(row):
        assert verdict == RELEASED[row["id"]]
    else:
        assert verdict in (RIGHT[row["expect"]], "supported", "undecided")
