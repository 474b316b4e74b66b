"""Start-up, scaling and reruns, each as a ratio that does not depend on the machine."""

import json
import statistics
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks.comparison import Row, write_rows
from benchmarks.measure import PROOFBOOK, run, table


def start_up(_claims: list[Row], options: Namespace) -> None:
    commands = {
        'python -c "import sympy"': (sys.executable, "-c", "import sympy"),
        'proofbook check "x^2 >= 0"': (*PROOFBOOK, "check", "x^2 >= 0"),
    }
    rounds = [[run(*command).seconds for command in commands.values()] for _ in range(options.repeats)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    rows = [
        [f"`{name}`", f"{t:.2f} s", f"{t / medians[0]:.2f}"]
        for name, t in zip(commands, medians, strict=True)
    ]
    table(f"Start-up, median of {options.repeats}", ["Command", "Wall time", "Ratio"], rows)


def _shifted(claims: list[Row], copy: int) -> list[Row]:
    """The same claims with a fresh symbol in a given, so that no run can merely remember an answer."""
    return [{**claim, "given": [*claim.get("given", ()), f"copy{copy} > 0"]} for claim in claims]


def scaling(claims: list[Row], options: Namespace) -> None:
    sample, runs = claims[:: max(1, len(claims) // 30)], {}
    for copies in (1, 10):
        rows = [claim for copy in range(copies) for claim in _shifted(sample, copy)]
        path = write_rows(options.store / "scaling.jsonl", rows)
        settings = ("--timeout", options.timeout / 5, "--jobs", options.jobs)
        runs[len(rows)] = run(*PROOFBOOK, "check", "--json", "--file", path, *settings, watch_memory=True)
    first = runs[len(sample)].seconds
    sizes = [[n, f"{t:.1f} s", f"{t / first:.1f}", f"{memory:.0f} MB"] for n, (t, memory) in runs.items()]
    table("Scaling", ["Claims", "Wall time", "Ratio", "Largest process"], sizes)


def reruns(_claims: list[Row], options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out, jobs = Path(folder) / "report", ("--jobs", options.jobs)
        audit = (*PROOFBOOK, "audit", *options.workbooks, "--out", out, *jobs)
        commands = {
            "Cold audit": audit,
            "Unchanged audit": audit,
            "Recheck": (*PROOFBOOK, "recheck", out, *jobs),
        }
        times = {name: run(*command).seconds for name, command in commands.items()}
        alone = Path(folder) / "alone"
        times["Cold audit, `--jobs 1`"] = run(*audit, "--out", alone, "--jobs", 1).seconds
        agree = _timeless(out) == _timeless(alone)
    rows = [[name, f"{t:.1f} s", f"{t / times['Cold audit']:.2f}"] for name, t in times.items()]
    table("Reruns", ["Run", "Wall time", "Ratio"], rows)
    if not agree:
        raise SystemExit("the results depend on --jobs")
    print("Timings aside, the results are the same with one job.")


def _timeless(report: Path) -> object:
    return json.loads((report / "results.json").read_bytes(), object_hook=lambda part: {**part, "seconds": 0})
