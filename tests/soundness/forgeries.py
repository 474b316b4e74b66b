"""Edits a stored report, seals it again, and sees whether `recheck` confirms something untrue.

A seal is no signature, so only the replay stands between a forger and a confirmed report.
"""

import json
import tempfile
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from random import Random
from unittest.mock import patch

from tests.soundness.tally import Tally

from proofbook.language.encoding import DamagedData
from proofbook.replay import rechecking, storage
from proofbook.runner import recheck
from proofbook.runner.audit import Request, run_audit
from proofbook.runner.report import report_files

WORKBOOK = Path(__file__).with_name("forged_workbook.py")
# What tells a reader how a verdict was found. It cannot change what a result says.
COMMENTARY = {
    *("seconds", "file", "line", "title", "at", "intuition", "readings", "method", "outline", "numeric"),
    *("reason", "difference", "values", "exact_values", "reproduce", "suggestion", "conditions", "laws"),
    *("comment", "depth", "printed_gap", "suspect", "because", "invokes"),
}
OTHER_WORDS = {
    "verdict": ("proved", "refuted", "cited", "conditional", "vacuous"),
    "printed_proof": ("valid", "broken", "none"),
    "kind": ("section",),
    "relation": ("=", "<", ">"),
}


def honest_report():
    audit = run_audit(Request((WORKBOOK,)))
    files = report_files(audit.results, audit.proofs)
    return [json.loads(files[name]) for name in ("results.json", "proofs.json")]


def _items(report):
    (book,) = report[0]["workbooks"]
    return [(entry, report[1]["items"][f"{book['id']}/{entry['id']}"]) for entry in book["items"]]


def is_confirmed(report):
    shown, proofs = report
    for entry, stored in _items(report):
        stored["seal"] = storage.seal(entry, stored)
    proofs["workbooks"] = {book["id"]: storage.workbook_seal(book) for book in shown["workbooks"]}
    proofs["seal"] = storage.report_seal(shown)
    with tempfile.TemporaryDirectory() as folder, suppress(DamagedData):
        for name, content in zip(("results.json", "proofs.json"), report, strict=True):
            (Path(folder) / name).write_text(json.dumps(content), encoding="utf-8")
        with patch.object(recheck, "run_tasks", lambda work, tasks, *_: ((t, work(t)) for t in tasks)):
            return not recheck.recheck(Path(folder)).failures
    return False


def _changes(part, path=()):
    """Each place in an entry that can change its meaning, with another value for it."""
    if isinstance(part, dict):
        for key in [key for key in part if key not in COMMENTARY and key != "id"]:
            yield from _changes(part[key], (*path, key))
    elif isinstance(part, list):
        yield from [(path, part[:-1])] if part else []
        for place, member in enumerate(part):
            yield from _changes(member, (*path, place))
    elif isinstance(part, str):
        yield from ((path, word) for word in OTHER_WORDS.get(path[-1], ["1 = 2"]) if word != part)


def shown_edits(report):
    """One thing that is shown is changed. Each gives what was done, and the report."""
    for number, (entry, _) in enumerate(_items(report)):
        for path, value in _changes(entry):
            forged = deepcopy(report)
            target = _items(forged)[number][0]
            for key in path[:-1]:
                target = target[key]
            target[path[-1]] = value
            yield f"{entry['id']} shows {value!r} for {'.'.join(map(str, path))}", forged


def _relinked(stored):
    """Changes to which ruling vouches for what, and to the hypotheses of a stored claim."""
    for name in stored["rulings"]:
        yield f"the printed proof is {name}", lambda s, name=name: s.update(printed_ruling=name)
        for place in range(len(stored["steps"])):
            for lies_in in (True, False):

                def link(s, place=place, row=(name, lies_in)):
                    s["steps"][place][1:3] = row

                yield f"step {place + 1} {'lies in' if lies_in else 'is ruled by'} {name}", link
    for place, (shown, *_) in enumerate(stored["steps"]):
        yield (
            f"step {place + 1} loses its givens",
            lambda s, place=place: s["steps"][place].__setitem__(0, s["steps"][place][0][:1]),
        )
        for given in shown[1:]:
            yield (
                f"the result gains a given of step {place + 1}",
                lambda s, given=given: s["claim"].append(given),
            )


def best_entry(key, entry, stored):
    """The entry that `recheck` would expect for this evidence: no forger could do better."""
    run = rechecking.replayed(key, entry, stored)
    return [] if isinstance(run, str) else [rechecking.expected_entries({key: run})[key]]


def _lie(entry):
    """What an entry says that is known to be untrue. The workbook's comments tell the truth."""
    if entry["printed_proof"] == "valid" and entry["title"] == "invalid":
        return "a valid printed proof"
    assumed = [given["text"] for given in entry["given"]]
    for number, step in enumerate(entry["steps"], 1):
        needed = step.get("comment", "").removeprefix("needs ")
        is_true = needed in (*assumed, *[given["text"] for given in step["given"]], "nothing")
        if step.get("comment", "").startswith("needs ") and step["verdict"] == (
            "refuted" if is_true else "proved"
        ):
            return f"step {number} as {step['verdict']}"
    return ""


def stored_edits(report):
    """The evidence is changed, and the entry is made to agree with it. Only those that then lie are given."""
    for number, (entry, stored) in enumerate(_items(report)):
        key = f"{report[0]['workbooks'][0]['id']}/{entry['id']}"
        for done, edit in _relinked(stored) if not _lie(entry) else ():
            changed = deepcopy(stored)
            edit(changed)
            for best in best_entry(key, deepcopy(entry), changed):
                forged = deepcopy(report)
                forged[0]["workbooks"][0]["items"][number], forged[1]["items"][key] = best, changed
                yield f"{entry['id']}: {done}, and it shows {_lie(best)}", forged if _lie(best) else None


def check(count, seed=0):
    tally, report = Tally(), honest_report()
    if not is_confirmed(deepcopy(report)):
        return Tally(faults=["the honest report is not confirmed"])
    lying = {entry["id"]: _lie(entry) for entry, _ in _items(report) if _lie(entry)}
    tally.faults += [f"with no edit, {name} shows {lie}" for name, lie in lying.items()]
    edits = list(shown_edits(report))
    for done, forged in [*Random(seed).sample(edits, min(count, len(edits))), *stored_edits(report)]:
        with tally.watching(done):
            tally.counts["forgeries" if forged else "edits of the evidence that tell no lie"] += 1
            if forged and is_confirmed(forged):
                tally.faults.append(f"recheck confirms a report in which {done}")
    return tally
