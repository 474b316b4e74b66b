"""Audits the derivations of an earlier commit with that commit's code and with this checkout's, in turn."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from argparse import Namespace
from pathlib import Path

from benchmarks.comparison import Row
from benchmarks.measure import PROOFBOOK, ROOT, Run, run, table


def _audits(checkout: Path, derivations: Path, options: Namespace) -> list[Run]:
    """Into an empty folder, and then unchanged."""
    environment = {**os.environ, "PYTHONPATH": str(checkout / "checks")}
    run(sys.executable, "-m", "compileall", "-q", checkout / "checks")
    with tempfile.TemporaryDirectory() as out:
        audit = (*PROOFBOOK, "audit", derivations, "--out", out, "--jobs", options.jobs)
        return [run(*audit, cwd=derivations.parent, environment=environment) for _ in range(2)]


def against_release(_claims: list[Row], options: Namespace) -> None:
    archive = subprocess.run(
        ["git", "archive", options.release], cwd=ROOT, stdout=subprocess.PIPE, check=True
    )
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        then, now = (_audits(code, Path(folder, "derivations"), options) for code in (Path(folder), ROOT))
    rows = [
        [name, *[f"{t:.1f} s" for t in (old.seconds, new.seconds)], f"{new.seconds / old.seconds:.2f}"]
        + [f"{new.processor_seconds / old.processor_seconds:.2f}"]
        for name, old, new in zip(("Cold", "Unchanged"), then, now, strict=True)
    ]
    header = ["Audit", options.release, "This checkout", "Ratio", "Ratio of processor time"]
    table(f"The derivations of {options.release}", header, rows)
