"""A run's claims and evidence as JSON. No judgement is stored: reading one back asks the kernel again."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any

from proofbook import results
from proofbook.kernel import Evidence, Refusal, judge
from proofbook.language.encoding import expect, fields
from proofbook.language.meaning import Claim
from proofbook.replay.encoding import ProofReader, ProofWriter
from proofbook.replay.runs import ItemRun, Ruling, StepLink

Stored = dict[str, Any]


def store(run: ItemRun) -> Stored:
    """Everything but the run's key and record."""
    writer = ProofWriter()
    return {
        "claim": writer.claim(run.claim),
        "rulings": {
            name: {
                "claim": writer.claim(ruling.judgement.claim),
                "evidence": writer.evidence(ruling.evidence),
            }
            for name, ruling in run.rulings.items()
        },
        "steps": [_stored_link(writer, link) for link in run.links],
        "printed_ruling": run.printed_ruling,
        **writer.tables(),
    }


def _stored_link(writer: ProofWriter, link: StepLink) -> list[Any]:
    draws = [[writer.term(point), writer.term(law)] for point, law in link.draws]
    return [writer.claim(link.shown), link.ruling, link.lies_in, link.label, draws]


def _link(reader: ProofReader, row: Any) -> StepLink:
    shown, ruling, lies_in, label, draws = fields(row, 5, "a step")
    pairs = [fields(pair, 2, "a draw") for pair in expect(draws, list, "a step's draws")]
    return StepLink(
        reader.claim(shown),
        expect(ruling, str, "a step's ruling"),
        expect(lies_in, bool, "a step's place"),
        expect(label, str, "a step's label"),
        tuple((reader.term(point), reader.term(law)) for point, law in pairs),
    )


def _as_it_is(claim: Claim, evidence: Evidence) -> Ruling:
    return Ruling(evidence, judge(claim, evidence))


def replay(
    key: str, record: results.ItemRecord, stored: Any, rule: Callable[[Claim, Evidence], Ruling] = _as_it_is
) -> ItemRun:
    """Raises `DamagedData` if `stored` cannot be read, and `Refusal` if the kernel does not accept it."""
    reader = ProofReader(stored)
    run = ItemRun(key, reader.claim(stored.get("claim")), record)
    run.printed_ruling = expect(stored.get("printed_ruling"), str, "a ruling's name")
    run.links = [_link(reader, row) for row in expect(stored.get("steps"), list, "the steps")]
    for name, ruling in expect(stored.get("rulings"), dict, "the rulings").items():
        claim = reader.claim(expect(ruling, dict, "a ruling").get("claim"))
        try:
            run.rulings[name] = rule(claim, reader.evidence(ruling.get("evidence")))
        except Refusal as refusal:
            raise Refusal(f"the kernel refuses the evidence for its {name}: {refusal}") from None
    return run


def canonical(part: Mapping[str, Any]) -> str:
    """The one text of an entry, or of its stored proofs, that a seal is made from. It has no timing."""
    kept = {key: value for key, value in part.items() if key not in ("seconds", "seal")}
    return json.dumps(kept, sort_keys=True, separators=(",", ":"))


def seal(entry: Mapping[str, Any], stored: Mapping[str, Any] | str = "") -> str:
    """Ties an entry of `results.json` to its proofs, or their `canonical` text. It is no signature."""
    text = canonical(entry) + (stored if isinstance(stored, str) else canonical(stored))
    return hashlib.sha256(text.encode()).hexdigest()


def workbook_seal(book: Mapping[str, Any]) -> str:
    """Covers a workbook's findings and other parts, and the list of its results."""
    return seal({**book, "items": [item["id"] for item in book["items"]]})


def report_seal(whole: Mapping[str, Any]) -> str:
    """Covers the settings, what is trusted, and the list of workbooks."""
    return seal({**whole, "workbooks": [book["id"] for book in whole["workbooks"]], "generator": ""})
