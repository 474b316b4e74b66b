"""Names each labelled claim that release 0.1 settled at 5 s, and that gets another verdict now.

python -m benchmarks.lost_verdicts [--jobs N] [sources] [field] [analysis]
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.comparison import RIGHT, Row, read_rows, write_rows
from benchmarks.measure import PROOFBOOK, ROOT, run

DATA = ROOT / "tests" / "data"
SETS = ("sources", "field", "analysis")
TIMEOUT = 5
RELEASED = json.loads((DATA / "release-verdicts.json").read_bytes())


def labelled_claims(sets: Sequence[str] = SETS) -> list[Row]:
    """Each claim's id is its set and its own id, or its line if it has none."""
    return [
        row | {"id": f"{name}/{row.get('id', line)}"}
        for name in sets
        for line, row in enumerate(read_rows(DATA / f"{name}.jsonl"), 1)
    ]


def was_settled(claim: Row) -> bool:
    return RELEASED.get(claim["id"]) in RIGHT.values()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--jobs", default=1)
    options = parser.parse_args()
    claims = list(filter(was_settled, labelled_claims(options.sets)))
    with tempfile.TemporaryDirectory() as folder:
        path, answers = write_rows(Path(folder, "claims.jsonl"), claims), Path(folder, "answers.jsonl")
        with answers.open("w") as output:
            arguments = ("--json", "--file", path, "--timeout", TIMEOUT, "--jobs", options.jobs)
            run(*PROOFBOOK, "check", *arguments, output=output)
        lost = [answer for answer in read_rows(answers) if answer["verdict"] != RELEASED[answer["id"]]]
    for answer in lost:
        print(f"{answer['id']}: was {RELEASED[answer['id']]}, is {answer['verdict']}: {answer['claim']}")
    print(f"{len(lost)} of {len(claims)} verdicts are lost.")
    raise SystemExit(bool(lost))


if __name__ == "__main__":
    main()
