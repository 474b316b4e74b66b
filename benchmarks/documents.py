"""Measure the document reader on a folder of test documents, and print Markdown tables.

The folder holds `formulas.jsonl`, documents with a `NAME.lines.json` each, and a folder for each corpus.
`docs/documents.md` describes the method.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import slips
from proofbook.documents.checking.outcomes import ACCEPTED
from proofbook.documents.checking.rounds import Rounds
from proofbook.documents.entries import Entries
from proofbook.documents.files import Sources, read_documents
from proofbook.documents.formulas.claims import parse_latex_claim
from proofbook.language.parser import ParseError
from proofbook.settings import Settings

MET: dict[str, Callable[[set[str]], bool]] = {
    "wrong": lambda found: "refuted" in found,
    "holds": lambda found: bool(found & set(ACCEPTED)) and "refuted" not in found,
    "quiet": lambda found: "refuted" not in found,
    "unproved": lambda found: not found & set(ACCEPTED),
    "unsure": lambda found: "proved" not in found,
    "seen": bool,
}


def processor_seconds() -> float:
    return sum(os.times()[:4])


def checked(paths: list[Path], jobs: int) -> tuple[Rounds, list[dict[str, Any]]]:
    """The rounds, and the report's entry for each step."""
    rounds = Rounds(read_documents(Sources(tuple(paths))), Settings(), jobs)
    rounds.run()
    return rounds, [
        entry for index in range(len(rounds.documents)) for entry in Entries(rounds, index).entries
    ]


def formulas(folder: Path, options: argparse.Namespace) -> None:
    """The readings are printed beside the labels, to be compared by eye: the two notations differ."""
    counts = Counter[tuple[bool, bool]]()
    for line in (folder / "formulas.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        is_relation = re.search(r"(?<!_\{[a-z])[=<]|\\(le|ge)(?!f)", row["latex"])
        try:
            claim = parse_latex_claim(row["latex"] if is_relation else row["latex"] + " = 0")
            reading: object = claim.statement if is_relation else claim.statement.args[0]
        except ParseError as error:
            reading = f"REFUSED: {error.reason}"
        counts[row["means"] in ("ambiguous", "invalid"), isinstance(reading, str)] += 1
        print(f"{row['means']}    ~    {reading}")
    print(f"\nWith one meaning: {counts[False, False]} read, {counts[False, True]} refused.")
    print(f"Ambiguous or invalid: {counts[True, True]} refused, {counts[True, False]} read.")


def labelled(folder: Path, options: argparse.Namespace) -> None:
    total, met = Counter[str](), Counter[str]()
    for labels in sorted(folder.rglob("*.lines.json")):
        document = labels.with_name(labels.name.removesuffix(".lines.json"))
        own = [
            entry
            for entry in checked([document], options.jobs)[1]
            if Path(entry["file"]).name == document.name
        ]
        for label, lines in json.loads(labels.read_text(encoding="utf-8")).items():
            for line in lines:
                found = {entry["verdict"] for entry in own if entry["line"] == line}
                total[label] += 1
                met[label] += MET[label](found)
                if not MET[label](found):
                    print(f"{document.name}:{line}: {label}, but {', '.join(sorted(found)) or 'no step'}")
    print(", ".join(f"{label} {met[label]} of {total[label]}" for label in total))


def corpora(folder: Path, options: argparse.Namespace) -> None:
    """A corpus is a folder with no labels in it. Its `main.tex` is read, or else all its documents."""
    folders = [
        path for path in sorted(folder.iterdir()) if path.is_dir() and not any(path.rglob("*.lines.json"))
    ]
    print("\n| Corpus | Displayed steps | Read | Claims | Proved or conditional | Refuted | Seconds |")
    print("|---" * 7 + "|")
    refuted, everything = [], []
    for path in folders:
        began = processor_seconds()
        rounds, entries = checked([path / "main.tex" if (path / "main.tex").exists() else path], options.jobs)
        shown = Counter(entry["verdict"] for entry in entries if not entry.get("inline"))
        cells = [
            shown.total(),
            shown.total() - shown["unread"],
            shown.total() - shown["definition"] - shown["hypothesis"],
        ]
        cells += [
            sum(shown[verdict] for verdict in ACCEPTED),
            shown["refuted"],
            round(processor_seconds() - began),
        ]
        print(f"| {path.name} | {' | '.join(map(str, cells))} |")
        refuted += [entry for entry in entries if entry["verdict"] == "refuted"]
        everything.append(rounds)
    print(
        "\nRefuted:", *[f"{entry['file']}:{entry['line']}: {entry['source']}" for entry in refuted], sep="\n"
    )
    slips.measure(everything, options.slips, options.seed, options.jobs)


def scale(folder: Path, options: argparse.Namespace) -> None:
    """One long section of distinct displays, audited by the command: cold, and then from the cache."""
    print("\n| Displays | Cold, seconds | Cached, seconds |\n|---|---|---|")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as name:
            paper, seconds = Path(name, "paper.tex"), []
            paper.write_text(
                "\n".join(rf"\[ (x + {k})^2 = x^2 + {2 * k} x + {k * k} \]" for k in range(1, size + 1))
            )
            for _ in range(2):
                began = processor_seconds()
                command = [
                    "audit",
                    str(paper),
                    "--out",
                    str(Path(name, "report")),
                    "--jobs",
                    str(options.jobs),
                ]
                subprocess.run([sys.executable, "-m", "proofbook", *command], capture_output=True, check=True)
                seconds.append(f"{processor_seconds() - began:.1f}")
        print(f"| {size} | {' | '.join(seconds)} |")


def main() -> None:
    parts = {part.__name__: part for part in (formulas, labelled, corpora, scale)}
    parser = argparse.ArgumentParser("python -m benchmarks.documents", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--slips", type=int, default=200, help="how many to plant in the corpora")
    parser.add_argument("--sizes", type=int, nargs="+", default=[600, 6000], help="of the long documents")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.folder, options)


if __name__ == "__main__":
    main()
