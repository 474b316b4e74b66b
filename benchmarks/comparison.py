"""proofbook and its peers on the same labelled claims."""

import hashlib
import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import PROOFBOOK, run, table

RIGHT = {"true": "proved", "false": "refuted", "partial": "conditional", "vacuous": "vacuous"}
SOLVERS = ("sympy", "z3", "cvc5")
PEERS = (*SOLVERS, "sampling")

Row = dict[str, Any]


class Outcome(NamedTuple):
    right: set[str]
    wrong: set[str]
    seconds: float


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def write_rows(path: Path, rows: list[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def score(claims: list[Row], results: list[Row], seconds: float) -> Outcome:
    verdicts = {claim["id"]: result["verdict"] for claim, result in zip(claims, results, strict=True)}
    right = {claim["id"] for claim in claims if verdicts[claim["id"]] == RIGHT[claim["expect"]]}
    return Outcome(right, {name for name in verdicts if verdicts[name] in RIGHT.values()} - right, seconds)


def attempt(tool: str, claims: list[Row], timeout: float, options: Namespace) -> Outcome:
    """A peer's run is stored by its claims and settings, and reused unless --rerun-peers is given."""
    digest = hashlib.sha256(json.dumps(claims).encode()).hexdigest()[:10]
    stored = options.store / f"{tool}-{digest}-{timeout:g}s-{options.jobs}jobs.jsonl"
    timing = stored.with_suffix(".seconds")
    if tool == "proofbook" or options.rerun_peers or not timing.exists():
        path = write_rows(options.store / "claims.jsonl", claims)
        peer = (sys.executable, "-m", "benchmarks.peers", path, "--peer", tool)
        command = (*PROOFBOOK, "check", "--json", "--file", path) if tool == "proofbook" else peer
        timing.unlink(missing_ok=True)
        with stored.open("w") as output:
            seconds = run(*command, "--timeout", timeout, "--jobs", options.jobs, output=output).seconds
        timing.write_text(str(seconds))
    return score(claims, read_rows(stored), float(timing.read_text()))


def compare(claims: list[Row], options: Namespace) -> None:
    full = options.timeout
    outcomes = {f"proofbook, {t:g} s": attempt("proofbook", claims, t, options) for t in (full, full / 5)}
    ours = next(iter(outcomes.values()))
    peers = {peer: attempt(peer, claims, full, options) for peer in options.peers}
    outcomes |= {f"{peer}, {full:g} s": outcome for peer, outcome in peers.items()}
    if solvers := [peer for peer in peers if peer in SOLVERS]:
        rights, wrongs, seconds = zip(*[peers[peer] for peer in solvers], strict=True)
        outcomes[f"any of {', '.join(solvers)}"] = Outcome(
            set().union(*rights), set().union(*wrongs), sum(seconds)
        )
    groups = {label: {c["id"] for c in claims if c["expect"] == label} for label in RIGHT}
    header = ["Tool", "Right", "Wrong", *[f"{RIGHT[k].title()} of {len(ids)}" for k, ids in groups.items()]]
    rows = [
        [name, len(right), len(wrong), *[len(right & ids) for ids in groups.values()], f"{seconds:.1f} s"]
        + [f"{seconds / ours.seconds:.2f}"]
        for name, (right, wrong, seconds) in outcomes.items()
    ]
    table(f"{len(claims)} claims, {options.jobs} jobs", [*header, "Wall time", "Times ours"], rows)
    missed = [claim["id"] for claim in claims if claim["id"] not in ours.right | ours.wrong]
    print(f"Left open by proofbook: {', '.join(missed) or 'none'}\n")
    if wrong := set().union(*[o.wrong for name, o in outcomes.items() if name.startswith("proofbook")]):
        raise SystemExit(f"proofbook is wrong on {', '.join(sorted(wrong))}")
