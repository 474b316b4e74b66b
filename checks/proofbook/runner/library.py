"""Stores the toolbox as data for the prover: `python -m proofbook.runner.library [--fresh] [ID...]`.

A lemma is proved again only if it has changed, or the kernel no longer accepts its stored proof.
"""

from __future__ import annotations

import gzip
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from proofbook.kernel import settle
from proofbook.language.encoding import TermWriter
from proofbook.replay.runs import STATEMENT
from proofbook.runner.fingerprint import Fingerprint
from proofbook.runner.items import Checker, Done, places_of
from proofbook.search import STORED, proof_path
from proofbook.settings import Settings
from proofbook.toolbox import book
from proofbook.workbook.authoring.book import Item
from proofbook.workers import available_cores


def statement_files() -> dict[Path, str]:
    """The statements of each of the toolbox's files, as they should be stored."""
    by_file: dict[str, list[Item]] = {}
    for item in book.items:
        by_file.setdefault(Path(item.place.file).stem, []).append(item)
    files = {}
    for name, items in by_file.items():
        writer = TermWriter()
        lemmas = {item.key: writer.claim(item.claim) for item in items}
        files[STORED / f"{name}.json"] = (
            json.dumps({"lemmas": lemmas, **writer.tables()}, separators=(",", ":")) + "\n"
        )
    return files


def _keep(item: Item, done: Done) -> None:
    fingerprint = Fingerprint(item, Settings())
    entry = {
        "content": fingerprint.content,
        "record": {**done.run.record, "seconds": 0},
        "stored": json.loads(done.stored),
        "places": places_of(fingerprint),
    }
    proof_path(item.key).write_bytes(
        gzip.compress(json.dumps(entry, separators=(",", ":")).encode(), mtime=0)
    )


def store_toolbox(only: Sequence[str] = (), fresh: bool = False) -> list[str]:
    """Gives a line for each lemma that is not proved."""
    files = statement_files()
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    wanted = {*files, *[proof_path(item.key) for item in book.items]}
    for path in {*STORED.glob("*.json"), *STORED.glob("proofs/*")} - wanted:
        path.unlink()
    items = {item.key: item for item in book.items}
    keys = [key for key, item in items.items() if not only or item.id in only]
    checker = Checker((), Settings(), use_stored=not fresh)
    done = checker.run(keys, available_cores(), lambda finished, found: None, items)
    rulings = {key: done[key].run.rulings.get(STATEMENT) for key in keys}
    verdicts = settle({key: ruling.judgement for key, ruling in rulings.items() if ruling})
    faults = []
    for key, ruling in rulings.items():
        record = done[key].run.record
        if ruling is None or ruling.judgement.verdict not in ("proved", "cited"):
            open_lines = [f"\n  line {s['line']}: {s['reason']}" for s in record["steps"] if "reason" in s]
            faults.append(
                f"{key}: {record.get('reason', 'refuted')}{''.join(open_lines)}{done[key].traceback[-1500:]}"
            )
        elif not done[key].from_cache:
            _keep(items[key], done[key])
        if ruling and "circular" in verdicts[key][1]:
            faults.append(f"{key}: {verdicts[key][1]}")
    return faults


if __name__ == "__main__":
    ids = [argument for argument in sys.argv[1:] if argument != "--fresh"]
    sys.exit("\n".join(store_toolbox(ids, "--fresh" in sys.argv)) or 0)
