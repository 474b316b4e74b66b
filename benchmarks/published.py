"""proofbook on a folder of published problems, and beside triples on the olympiad's."""

import sys
from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.comparison import RIGHT, Row, attempt, read_rows, write_rows
from benchmarks.measure import run, table
from benchmarks.peers.ourselves import ALLOWANCE

OLYMPIAD = "olympiad"


def _processor_times(tool: str, claims: list[Row], options: Namespace) -> dict[str, float]:
    """Of each claim that a tool gets right."""
    path, answers = write_rows(options.store / "claims.jsonl", claims), options.store / f"{tool}-alone.jsonl"
    limits = ("--timeout", options.timeout * ALLOWANCE, "--processor-time", "--jobs", options.jobs)
    with answers.open("w") as output:
        run(sys.executable, "-m", "benchmarks.peers", path, "--peer", tool, *limits, output=output)
    pairs = zip(claims, read_rows(answers), strict=True)
    return {row["id"]: row["seconds"] for claim, row in pairs if row["verdict"] == RIGHT[claim["expect"]]}


def _beside_triples(claims: list[Row], options: Namespace) -> None:
    if find_spec("triples") is None:
        print("triples is not installed, so there is nothing to compare with: pip install triples\n")
        return
    times = {tool: _processor_times(tool, claims, options) for tool in ("proofbook", "triples")}
    both = times["proofbook"].keys() & times["triples"].keys()
    totals = {tool: sum(own[name] for name in both) for tool, own in times.items()}
    rows = [
        [tool, len(own), f"{totals[tool]:.1f} s", f"{median([own[name] for name in both] or [0]):.2f} s"]
        + [f"{totals[tool] / totals['triples']:.2f}" if both else ""]
        for tool, own in times.items()
    ]
    header = ["Tool", "Right", f"Processor time on the {len(both)} that both prove", "Median", "Ratio"]
    table(f"{len(claims)} olympiad problems, side by side", header, rows)


def published(_: list[Row], options: Namespace) -> None:
    """One row for each claim file in the folder."""
    folder: Path | None = options.published
    if folder is None:
        print("Published problems are not in the repository: give their folder with --published.\n")
        return
    suites = {path.stem: read_rows(path)[:: options.every] for path in sorted(folder.glob("*.jsonl"))}
    if not suites:
        raise SystemExit(f"{folder} has no claim file that ends in .jsonl")
    outcomes = {
        name: attempt("proofbook", claims, options.timeout, options) for name, claims in suites.items()
    }
    counts = {
        name: (len(suites[name]), len(o.right), len(o.wrong), o.seconds) for name, o in outcomes.items()
    }
    counts["All"] = tuple(map(sum, zip(*counts.values(), strict=True)))  # type: ignore[assignment]
    rows = [
        [name, count, f"{right} ({right / count:.1%})", wrong, f"{seconds:.0f} s"]
        for name, (count, right, wrong, seconds) in counts.items()
    ]
    table(
        f"Published problems, {options.timeout:g} s", ["Suite", "Claims", "Right", "Wrong", "Wall time"], rows
    )
    missed = [row["id"] for name, o in outcomes.items() for row in suites[name] if row["id"] not in o.right]
    print(f"Not right: {', '.join(missed) or 'none'}\n")
    if OLYMPIAD in suites:
        _beside_triples(suites[OLYMPIAD], options)
    if wrong := set().union(*[outcome.wrong for outcome in outcomes.values()]):
        raise SystemExit(f"proofbook is wrong on {', '.join(sorted(wrong))}")
