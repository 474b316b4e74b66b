"""A run's claims and evidence as JSON. No judgement is stored: reading one back asks the kernel again."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from proofbook import results
from proofbook.kernel import Refusal, judge
from proofbook.language.encoding import expect, fields
from proofbook.replay.encoding import Reader, Writer
from proofbook.replay.runs import ItemRun, Ruling, StepLink

Stored = dict[str, Any]


def store(run: ItemRun) -> Stored:
    """Everything but the run's key and record."""
    writer = Writer()
    return {
        "claim": writer.claim(run.claim),
        "rulings": {
            name: {
                "claim": writer.claim(ruling.judgement.claim),
                "evidence": writer.evidence(ruling.evidence),
            }
            for name, ruling in run.rulings.items()
        },
        "steps": [[writer.claim(k.shown), k.ruling, k.lies_in, k.cites, k.label] for k in run.links],
        "printed_ruling": run.printed_ruling,
        **writer.tables(),
    }


def replay(key: str, record: results.Item, stored: Any) -> ItemRun:
    """Raises `DamagedData` if `stored` cannot be read, and `Refusal` if the kernel does not accept it."""
    reader = Reader(stored)
    run = ItemRun(key, reader.claim(stored.get("claim")), record)
    run.printed_ruling = expect(stored.get("printed_ruling"), str, "a ruling's name")
    for row in expect(stored.get("steps"), list, "the steps"):
        shown, *rest = fields(row, 5, "a step")
        parts: list[Any] = [
            expect(*pair, "a step's link") for pair in zip(rest, (str, bool, bool, str), strict=True)
        ]
        run.links.append(StepLink(reader.claim(shown), *parts))
    for name, ruling in expect(stored.get("rulings"), dict, "the rulings").items():
        claim = reader.claim(expect(ruling, dict, "a ruling").get("claim"))
        evidence = reader.evidence(ruling.get("evidence"))
        try:
            run.rulings[name] = Ruling(evidence, judge(claim, evidence))
        except Refusal as refusal:
            raise Refusal(f"the kernel refuses the evidence for its {name}: {refusal}") from None
    return run


def seal(entry: Mapping[str, Any], stored: Mapping[str, Any] | None = None) -> str:
    """Ties an entry of `results.json`, timing aside, to its proofs. It shows an edit, but is no signature."""
    parts = [
        {k: v for k, v in part.items() if k not in ("seconds", "seal", "items")}
        for part in (entry, stored or {})
    ]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
