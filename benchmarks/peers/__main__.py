"""Run an off-the-shelf tool over a claim file, as a competent user would out of the box.

Prints one JSON line a claim, in order; why a peer gave up goes to stderr. No peer is asked
whether a claim is defined everywhere or whether its givens can hold. POSIX only (fork).
"""

import argparse
import contextlib
import json
import multiprocessing
import os
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import sympy as sp

from benchmarks.peers.syntax import Claim, free, relation

# The module of each, which is loaded only if it is run.
PEERS = {"sympy": "algebra", "z3": "smt", "cvc5": "smt", "sampling": "sampling", "triples": "squares"}
PEERS["proofbook"] = "ourselves"
# Whatever a tool loads only when it first needs it, this makes it load before any claim is timed.
WARM_UP = {"id": "warm-up", "claim": "(x^2 + y^2 + z^2)^3 >= 7*(x^3*y^3 + y^3*z^3 + z^3*x^3) + x^5*y/2"}
# With a limit on processor time, the wall's clock only guards against a child that hangs.
PATIENCE = 10


def answer(peer: str, timeout: float, row: dict[str, Any]) -> str:
    module = import_module(f"benchmarks.peers.{PEERS[peer]}")
    if peer == "proofbook":
        return str(module.verdict(row, timeout))
    goal, *given = map(relation, [row["claim"], *row.get("given", [])])
    names = sorted(set().union(*map(free, [goal, *given])))
    return str(getattr(module, f"peer_{peer}")(Claim(goal, given, row.get("integers", []), names), timeout))


def run(peer: str, timeout: float, by_processor: bool, row: dict[str, Any]) -> dict[str, Any]:
    """Judge one claim in a fresh child, which is killed at the timeout."""

    def child() -> None:
        if by_processor:
            signal.setitimer(signal.ITIMER_PROF, timeout)
        try:
            send.send((answer(peer, timeout, row), time.process_time()))
        except Exception as error:  # noqa: BLE001 - whatever stops a peer, it has not decided
            print(f"{row['id']}: {error!r:.150}", file=sys.stderr)

    receive, send = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child)
    start, verdict, used = time.monotonic(), "undecided", timeout
    process.start()
    send.close()
    with contextlib.suppress(EOFError):  # the child gave up or crashed
        if receive.poll(timeout * PATIENCE if by_processor else timeout):
            verdict, used = receive.recv()
    seconds = round(used if by_processor else time.monotonic() - start, 3)
    process.kill()
    process.join()
    return {"id": row["id"], "verdict": verdict, "seconds": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--timeout", type=float, default=5, help="wall-clock seconds a claim")
    parser.add_argument("--processor-time", action="store_true", help="limit and report that instead")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    rows = [json.loads(s) for s in args.claims.read_text("utf-8").splitlines() if s.strip()]
    sys.set_int_max_str_digits(0)
    sp.ask(sp.simplify(sp.exp(sp.Dummy()) + 1) > 0)  # sympy's lazy imports are not timed
    if args.processor_time:
        # Idle threads of BLAS would spin, and count.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        answer(args.peer, args.timeout * PATIENCE, WARM_UP)
    import_module(f"benchmarks.peers.{PEERS[args.peer]}")
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("fork")) as pool:
        for result in pool.map(partial(run, args.peer, args.timeout, args.processor_time), rows):
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
