"""What stands of a text: the status of each numbered result, and of its printed proof.

Everything here is a function of a workbook's entry in the results, so `recheck` can confirm it.
"""

from __future__ import annotations

from proofbook import results

SEVERITIES = ("major", "minor", "slip", "remark")
STATUS_WORDS = {
    "holds": "holds",
    "holds-with-condition": "holds with a condition added",
    "depends-on-reading": "depends on the reading",
    "false": "false",
    "vacuous": "vacuous",
    "assumed": "rests on an assumption",
    "undecided": "undecided",
}
# From the best to the worst, after `none`.
PROOF_WORDS = {
    "none": "none printed",
    "valid": "valid",
    "valid-after-slip": "valid after a slip",
    "incomplete": "not confirmed",
    "gap": "has a gap",
}

_SEVERITY_OF_KIND = {"false-statement": "major", "slip": "slip", "remark": "remark"}
_STATUS_OF_VERDICT = {
    "proved": "holds",
    "cited": "assumed",
    "conditional": "holds-with-condition",
    "refuted": "false",
    "vacuous": "vacuous",
}
_TRUE, _UNTRUE = {"holds", "assumed", "holds-with-condition"}, {"false", "vacuous"}


def default_severity(kind: str) -> str:
    """The severity of a finding that is given only a kind."""
    return _SEVERITY_OF_KIND.get(kind, "minor")


def severity_of(finding: results.FindingRecord) -> str:
    """One of `SEVERITIES`."""
    return finding.get("severity") or default_severity(finding["kind"])


def ranked(findings: list[results.FindingRecord]) -> list[results.FindingRecord]:
    """The gravest first, and otherwise in the order given."""
    return sorted(findings, key=lambda finding: SEVERITIES.index(severity_of(finding)))


def mistakes(book: results.WorkbookRecord) -> list[results.FindingRecord]:
    """The text's distinct mistakes: the findings that are neither slips nor remarks."""
    return [finding for finding in ranked(book["findings"]) if severity_of(finding) in ("major", "minor")]


def standings(book: results.WorkbookRecord) -> list[results.Standing]:
    """A row for each numbered result. Where none has a number, the text's theorems and lemmas serve."""
    numbered = [item for item in book["items"] if "number" in item]
    if not numbered:
        own = [item for item in book["items"] if item["at"] and "restates" not in item]
        numbered = [item for item in own if item["kind"] in ("theorem", "lemma")]
    proofs = _PrintedProofs(book)
    return [_standing(item, book, proofs) for item in numbered]


def _status(item: results.ItemRecord) -> str:
    return _STATUS_OF_VERDICT.get(item["verdict"], "undecided")


def _across(readings: list[results.ItemRecord]) -> str:
    """One status for all the readings of a statement."""
    found = {_status(item) for item in readings}
    if found & _TRUE and found & _UNTRUE:
        return "depends-on-reading"
    weakest_first = ("undecided", "false", "vacuous", "assumed", "holds-with-condition", "holds")
    return next(status for status in weakest_first if status in found)


def _standing(
    item: results.ItemRecord, book: results.WorkbookRecord, proofs: _PrintedProofs
) -> results.Standing:
    variants = [other for other in book["items"] if other.get("restates") == item["id"]]
    readings = [item, *[variant for variant in variants if "condition" not in variant]]
    status, condition, conditional_item = _across(readings), "", None
    if status == "holds-with-condition":
        condition = "; ".join(text for reading in readings for text in reading.get("conditions", []))
    repairs = [variant for variant in variants if "condition" in variant and variant["verdict"] == "proved"]
    if status == "false" and repairs:
        status = "holds-with-condition"
        condition, conditional_item = repairs[0]["condition"], repairs[0]["id"]
    if len(variants) < len(item.get("variants", [])):
        # Only a part of the workbook was audited, and the rest could change the status.
        status, condition, conditional_item = "undecided", "", None
    own = {reading["id"] for reading in readings}
    rows: list[results.ReadingVerdict] = [
        {"reading": r.get("reading", ""), "item": r["id"], "verdict": r["verdict"], "proof": proofs.of(r)}
        for r in readings
    ]
    return {
        "number": item.get("number", item["at"]),
        "item": item["id"],
        "status": status,
        "condition": condition,
        "conditional_item": conditional_item,
        "proof": proofs.of(item),
        "readings": rows if len(rows) > 1 else [],
        "findings": [f["id"] for f in ranked(book["findings"]) if not own.isdisjoint(_bears_on(f))],
    }


def _faults(finding: results.FindingRecord) -> list[tuple[str, int | None]]:
    also = [(place["item"], place["step"]) for place in finding.get("also", [])]
    return [(finding["item"], finding["step"]), *also]


def _bears_on(finding: results.FindingRecord) -> list[str]:
    # A mistake is passed on to the proofs that lean on it. A slip is listed only where it is made.
    is_passed_on = severity_of(finding) in ("major", "minor")
    inherited = finding["affects"] if is_passed_on else []
    return [*[item for item, _ in _faults(finding)], *finding.get("concerns", []), *inherited]


class _PrintedProofs:
    """A printed proof is no better than the printed proofs of the results that it leans on."""

    def __init__(self, book: results.WorkbookRecord) -> None:
        self.items = {item["id"]: item for item in book["items"]}
        grave = {fault for finding in mistakes(book) for fault in _faults(finding)}
        self.slight = {fault for finding in book["findings"] for fault in _faults(finding)} - grave

    def of(self, item: results.ItemRecord) -> str:
        if item["printed_proof"] == "none":
            return "none"
        leaned_on, pending = {item["id"]: item}, [item]
        while pending:
            for id in pending.pop()["invokes"]:
                if id in self.items and id not in leaned_on:
                    leaned_on[id] = self.items[id]
                    pending.append(self.items[id])
        standing = [other for other in leaned_on.values() if other is item or _status(other) in _TRUE]
        return max(map(self._alone, standing), key=list(PROOF_WORDS).index)

    def _alone(self, item: results.ItemRecord) -> str:
        if item["printed_proof"] != "broken":
            return item["printed_proof"]
        faults: list[tuple[str, int | None]] = [
            (item["id"], index)
            for index, step in enumerate(item["steps"])
            if step["printed"] and step["verdict"] == "refuted"
        ]
        faults += [
            (id, None) for id in item["invokes"] if id in self.items and _status(self.items[id]) == "false"
        ]
        if not faults or not self.slight.issuperset(faults):
            return "gap"
        # To call a fault a slip is the workbook's word. That the rest proves the statement is the kernel's.
        return "valid-after-slip" if item.get("printed_closes") else "incomplete"
