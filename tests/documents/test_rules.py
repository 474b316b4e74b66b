"""Each rule of reading applies to one passage and spares another, and the docs list them all."""

from pathlib import Path

import pytest

from proofbook.documents.rules.base import Proviso
from proofbook.documents.rules.table import RULES, table


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_a_rule_applies_to_its_passage_and_spares_the_other(last, rule):
    fired, spared = last(rule.fires), last(rule.spares)
    assert rule.id in fired["rules"]
    assert fired["verdict"] in ("needs-context", "conditional")
    assert rule.id not in spared.get("rules", ())
    assert spared["verdict"] != "unread"


def test_each_rule_has_a_reason_and_lowers_something():
    assert all(rule.reason and rule.proviso > Proviso.NONE for rule in RULES)


def test_the_docs_hold_the_table():
    assert table() in (Path(__file__).parents[2] / "docs" / "documents.md").read_text("utf-8")
