"""Start-up and reruns, each as a ratio that does not depend on the machine."""

import json
import statistics
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks.comparison import Row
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
