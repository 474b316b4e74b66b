"""triples as a peer. It is under the GPL, so nothing depends on it: `pip install triples` to run it."""

from importlib import import_module

import sympy as sp

from benchmarks.peers.algebra import to_sympy
from benchmarks.peers.syntax import Claim, Tree


def peer_triples(c: Claim, timeout: float) -> str:
    """It proves weak inequalities, and takes each strict given as a weak one."""
    symbols = {name: sp.Symbol(name) for name in c.names}

    def gap(relation: Tree) -> sp.Expr:
        left, right = (to_sympy(side, symbols) for side in relation[1:])
        return right - left if relation[0] in ("<", "<=") else left - right

    if c.goal[0] not in ("<=", ">="):
        return "undecided"
    bounds = [gap(given) for given in c.given if given[0] not in ("=", "!=")]
    equations = [gap(given) for given in c.given if given[0] == "="]
    found = import_module("triples").sum_of_squares(gap(c.goal), bounds, equations, time_limit=timeout)
    return "undecided" if found is None else "proved"
