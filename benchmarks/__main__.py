"""Measure proofbook, and print Markdown tables. Run it on a quiet machine: every time is a wall time."""

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import comparison, published, release, sizes, speed
from benchmarks.measure import PROOFBOOK, ROOT, run

PARTS: dict[str, Callable[[list[comparison.Row], argparse.Namespace], None]] = {
    "claims": comparison.compare,
    "published": published.published,
    "start-up": speed.start_up,
    "sizes": sizes.sizes,
    "reruns": speed.reruns,
    "release": release.against_release,
}
FILES = [ROOT / "tests" / "data" / name for name in ("sources.jsonl", "field.jsonl")]


def absolute(text: str) -> Path:
    return Path(text).resolve()


def warm_up(options: argparse.Namespace) -> None:
    """Compile what the timed runs import."""
    with tempfile.TemporaryDirectory() as folder:
        run(*PROOFBOOK, "new", "paper", cwd=folder)
        run(*PROOFBOOK, "audit", "paper", cwd=folder)
    if "claims" in options.parts and options.peers:
        run(sys.executable, "-m", "benchmarks.peers", "--help")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--files", nargs="+", type=absolute, default=FILES, help="labelled claim files")
    parser.add_argument("--published", type=absolute, metavar="DIR", help="a folder of labelled claim files")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth claim")
    parser.add_argument("--peers", nargs="*", choices=comparison.PEERS, default=comparison.PEERS)
    parser.add_argument("--rerun-peers", action="store_true", help="do not reuse their stored results")
    parser.add_argument("--store", type=absolute, default=ROOT / "benchmarks" / "results", metavar="DIR")
    parser.add_argument(
        "--workbooks", nargs="+", type=absolute, default=[], help="instead of the bundled ones"
    )
    parser.add_argument("--release", default="7edbd22", metavar="COMMIT", help="to time audits against")
    parser.add_argument("--timeout", type=float, default=5, help="proofbook also runs with a fifth of it")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=9, help="of the start-up measurement")
    options = parser.parse_args()
    options.store.mkdir(parents=True, exist_ok=True)
    # Every tool is timed with its bytecode compiled, as it is once installed, and with this checkout's code.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(options.store / "bytecode")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT / "checks"), os.getenv("PYTHONPATH")]))
    warm_up(options)
    claims = [row for path in options.files for row in comparison.read_rows(path)][:: options.every]
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores", end=", ")
    print(f"Python {platform.python_version()}\n")
    for part in options.parts:
        PARTS[part](claims, options)


if __name__ == "__main__":
    main()
