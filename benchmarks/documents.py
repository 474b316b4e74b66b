"""Measure the document reader on a folder of test documents, and print Markdown tables.

The folder holds `formulas.jsonl`, `planted/` with a `NAME.lines.json` for each document, and a folder for
each corpus. `docs/documents.md` describes the method.
"""

import argparse
import json
import os
import re
from collections import Counter
from pathlib import Path

from benchmarks import slips
from benchmarks.slips import HOLDS
from proofbook.documents.chains import chains_of
from proofbook.documents.entries import Entries
from proofbook.documents.files import Sources, read_documents
from proofbook.documents.formulas.claims import parse_latex_claim
from proofbook.documents.scanner import Math, scan
from proofbook.documents.tidy import STEP_SIGNS
from proofbook.documents.verdicts import Verdicts
from proofbook.language.parser import ParseError
from proofbook.settings import Settings


def checked(paths, jobs):
    """The verdicts, and for each document its steps with their entries in the report."""
    documents = read_documents(Sources(tuple(paths)))
    verdicts = Verdicts([document.steps for document in documents], Settings(), jobs, lambda *_: None)
    verdicts.run()
    rows = []
    for index, document in enumerate(documents):
        outcomes = [verdicts.outcomes[index, step.number] for step in document.steps]
        rows.append(list(zip(document.steps, Entries(document, outcomes).entries, strict=True)))
    return verdicts, rows


def formulas(folder):
    """The readings are printed beside the labels, to be compared by eye: the two notations differ."""
    counts = Counter()
    for line in (folder / "formulas.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        is_relation = re.search(r"(?<!_\{[a-z])[=<]|\\(le|ge)(?!f)", row["latex"])
        try:
            claim = parse_latex_claim(row["latex"] + " = 0" * (not is_relation))
            reading = claim.statement if is_relation else claim.statement.args[0]
        except ParseError as error:
            reading = f"REFUSED: {error.reason}"
        counts[row["means"] in ("ambiguous", "invalid"), isinstance(reading, str)] += 1
        print(f"{row['means']}    ~    {reading}")
    print(f"\nWith one meaning: {counts[False, False]} read, {counts[False, True]} refused.")
    print(f"Ambiguous or invalid: {counts[True, True]} refused, {counts[True, False]} read.")


def planted(folder, jobs):
    for labels in sorted((folder / "planted").glob("*.lines.json")):
        lines = json.loads(labels.read_text(encoding="utf-8"))
        _, (rows,) = checked([labels.with_name(labels.name.removesuffix(".lines.json"))], jobs)
        refuted = {step.line for step, entry in rows if entry["verdict"] == "refuted"}
        held = {step.line for step, entry in rows if entry["verdict"] in HOLDS}
        print(
            f"{labels.name}: {len(refuted & {*lines['wrong']})} of {len(lines['wrong'])} wrong refuted, "
            f"{len(held & {*lines['holds']})} of {len(lines['holds'])} right ones proved or conditional, "
            f"{len(refuted - {*lines['wrong']})} others refuted"
        )


def relations_in(path):
    """All top-level relations in displays, with the ranges and conditions that the report does not list."""
    displays = [
        event for event in scan(path, path.name).events if isinstance(event, Math) and event.displayed
    ]
    return sum(
        sign.text in STEP_SIGNS for e in displays for chain in chains_of(e.tokens) for sign in chain.signs
    )


def corpora(folder, options):
    paths = [path for path in sorted(folder.iterdir()) if path.is_dir() and path.name != "planted"]
    began = sum(os.times()[:4])
    verdicts, documents = checked(paths, options.jobs)
    print(f"\n{sum(os.times()[:4]) - began:.0f} processor seconds, {len(verdicts.crashes)} crashes")
    print("\n| Corpus | Relations | Read | Continuing | Proved or conditional | Refuted |")
    print("|---" * 6 + "|")
    for path in paths:
        rows = [row for rows in documents for row in rows if path.name in Path(row[0].file).parts]
        files = [path / "main.tex"] if (path / "main.tex").exists() else sorted(path.glob("*.md"))
        later = Counter(entry["verdict"] for step, entry in rows if step.continues)
        every = Counter(entry["verdict"] for _, entry in rows)
        cells = [sum(map(relations_in, files)), every.total() - every["unread"], later.total()]
        cells += [later["proved"] + later["conditional"], every["refuted"]]
        print(f"| {path.name} | {' | '.join(map(str, cells))} |")
    print("\nRefuted:")
    for step, _entry in (row for rows in documents for row in rows if row[1]["verdict"] == "refuted"):
        print(f"{step.file}:{step.line}: {step.source}")
    return verdicts


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.documents", description=__doc__)
    parser.add_argument("folder", type=Path)
    parts = ["formulas", "planted", "corpora"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--slips", type=int, default=200, help="how many to plant in the corpora")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if "formulas" in options.parts:
        formulas(options.folder)
    if "planted" in options.parts:
        planted(options.folder, options.jobs)
    if "corpora" in options.parts:
        slips.measure(corpora(options.folder, options), options.slips, options.seed, options.jobs)


if __name__ == "__main__":
    main()
