"""A slice of the benchmark. Work is counted and the clock is far off, so no machine's speed matters."""

import json
from collections import Counter
from pathlib import Path

from benchmarks.comparison import RIGHT

from proofbook.language.parser import parse_claim
from proofbook.search.decide import decide
from proofbook.settings import Settings

FILES = [Path(__file__).parent / "data" / name for name in ("sources.jsonl", "field.jsonl")]
SLICE = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()][::7]
FLOORS = {"proved": 21, "refuted": 15, "conditional": 2, "vacuous": 1}


def verdict(row):
    claim = parse_claim(row["claim"], row.get("given", ()), row.get("integers", ()))
    return decide(claim, Settings(timeout=1), clock_margin=1000).verdict


def test_none_is_wrong_and_enough_are_right():
    decided = [(row, found) for row in SLICE if (found := verdict(row)) in RIGHT.values()]
    assert not [row["id"] for row, found in decided if found != RIGHT[row["expect"]]]
    assert Counter(found for _, found in decided) >= Counter(FLOORS)
