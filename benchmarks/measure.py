"""Times whole processes, and lays out the results."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

import psutil

ROOT = Path(__file__).parents[1]
PROOFBOOK = (sys.executable, "-m", "proofbook")
VERDICT_STATUSES = (0, 1, 3)


class Run(NamedTuple):
    seconds: float
    megabytes: float
    processor_seconds: float


def _processor_seconds() -> float:
    """Of the processes that have ended, with their workers."""
    times = os.times()
    return times.children_user + times.children_system


def run(
    *command: object,
    output: IO[str] | None = None,
    cwd: Path | str = ROOT,
    watch_memory: bool = False,
    environment: Mapping[str, str] | None = None,
) -> Run:
    """Wall time, and with `watch_memory` the peak resident size of the largest process."""
    began, worked, peak = time.perf_counter(), _processor_seconds(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=output or subprocess.DEVNULL, cwd=cwd, env=environment
    )
    while watch_memory and process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *[part.memory_info().rss for part in (process, *process.children())])
        time.sleep(0.05)
    # Not psutil's own wait, which polls.
    process.communicate()
    if process.returncode not in (VERDICT_STATUSES if command[: len(PROOFBOOK)] == PROOFBOOK else (0,)):
        raise SystemExit(f"{' '.join(map(str, command))} failed with status {process.returncode}")
    return Run(time.perf_counter() - began, peak / 2**20, _processor_seconds() - worked)


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)]
    print(f"### {title}\n", *lines, "", sep="\n", flush=True)
