"""Run an off-the-shelf tool over a claim file, as a competent user would out of the box.

Prints one JSON line a claim, in order; why a peer gave up goes to stderr. No peer is asked
whether a claim is defined everywhere or whether its givens can hold. POSIX only (fork).
"""

import argparse
import contextlib
import json
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import sympy as sp

from benchmarks.peers.algebra import peer_sympy
from benchmarks.peers.sampling import peer_sampling
from benchmarks.peers.smt import peer_cvc5, peer_z3
from benchmarks.peers.squares import peer_triples
from benchmarks.peers.syntax import Claim, free, relation

PEERS = {
    "sympy": peer_sympy,
    "z3": peer_z3,
    "cvc5": peer_cvc5,
    "sampling": peer_sampling,
    "triples": peer_triples,
}


def run(peer: str, timeout: float, row: dict[str, Any]) -> dict[str, Any]:
    """Judge one claim in a fresh child, which is killed at the timeout."""

    def child() -> None:
        try:
            goal, *given = map(relation, [row["claim"], *row.get("given", [])])
            names = sorted(set().union(*map(free, [goal, *given])))
            send.send(PEERS[peer](Claim(goal, given, row.get("integers", []), names), timeout))
        except Exception as error:  # noqa: BLE001 - whatever stops a peer, it has not decided
            print(f"{row['id']}: {error!r:.150}", file=sys.stderr)

    receive, send = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    start, verdict = time.monotonic(), "undecided"
    process.start()
    send.close()
    with contextlib.suppress(EOFError):  # the child gave up or crashed
        verdict = receive.recv() if receive.poll(timeout) else verdict
    seconds = round(time.monotonic() - start, 3)
    process.kill()
    process.join()
    return {"id": row["id"], "verdict": verdict, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--timeout", type=float, default=5, help="wall-clock seconds a claim")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    rows = [json.loads(s) for s in args.claims.read_text("utf-8").splitlines() if s.strip()]
    sys.set_int_max_str_digits(0)
    sp.ask(sp.simplify(sp.exp(sp.Dummy()) + 1) > 0)  # sympy's lazy imports are not timed
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("fork")) as pool:
        for result in pool.map(partial(run, args.peer, args.timeout), rows):
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
