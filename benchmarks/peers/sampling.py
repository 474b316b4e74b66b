"""Sampling in floating point as a peer."""

import contextlib
import itertools
import math
import random
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import sympy as sp
from scipy import integrate, special

from benchmarks.peers.algebra import to_sympy
from benchmarks.peers.syntax import OPS, Claim, Tree, bounds, free

FLOAT: dict[str, Any] = vars(math) | OPS | {"^": math.pow, "abs": abs, "min": min, "max": max}
FLOAT |= {"E": math.e, "oo": math.inf, "ceiling": math.ceil, "sign": lambda x: (x > 0) - (x < 0)}
FLOAT |= {"factorial": lambda x: math.gamma(x + 1), "binomial": special.binom}
FLOAT["LambertW"] = lambda x, k=0: math.nan if (w := special.lambertw(x, int(k))).imag else w.real


@cache
def symbolic(t: Tree) -> Callable[..., float]:
    """Floats cannot take a derivative or a limit to 1e-9, so sympy does that step."""
    names = [sp.Symbol(n, real=True) for n in sorted(free(t))]
    return sp.lambdify(names, to_sympy(t, {}).doit(), "mpmath")  # type: ignore[no-any-return]


def value(t: Tree, at: dict[str, float]) -> float:
    match t:
        case ("num" | "sym", x):
            return float(x) if t[0] == "num" else at[x]
        case ("Derivative" | "Limit", *_):
            return float(symbolic(t)(*(at[n] for n in sorted(free(t)))))
        case ("Integral", f, (_, k), a, b):
            y, error, *_ = integrate.quad(
                lambda x: value(f, at | {k: x}), value(a, at), value(b, at), (), 1, 1e-13, 1e-12
            )
            return y if error <= 1e-10 * abs(y) or 0 < error < 1e-13 else math.nan
        case ("Sum" | "Product", f, (_, k), a, b):
            total, last, still = float(t[0] == "Product"), value(b, at), 0
            for i in itertools.islice(itertools.count(round(value(a, at))), 2000):
                if i > last or (still > 8 and last == math.inf):
                    return total
                old, total = total, OPS["+" if t[0] == "Sum" else "*"](total, value(f, at | {k: i}))
                still = still + 1 if total == old else 0
            return math.nan
    return float(FLOAT[t[0]](*(value(a, at) for a in t[1:])) if t[1:] else FLOAT[t[0]])


def draw(c: Claim, rng: random.Random) -> dict[str, float]:
    """A point within the simple bounds, on a mix of scales; defined names come last."""
    at: dict[str, float] = {}
    defined = [n for n, op, _ in bounds(c) if op == "="]
    order = sorted(rng.sample(c.names, len(c.names)), key=defined.__contains__)
    for name in order:
        known = [(op, value(b, at)) for n, op, b in bounds(c) if n == name and free(b) <= set(at)]
        lo = max((b for op, b in known if op[0] in ">="), default=-math.inf)
        hi = min((b for op, b in known if op[0] in "<="), default=math.inf)
        reach = rng.choice((3, 10, 100) if name in c.integers else (0.1, 1, 1, 10, 100))
        if math.isinf(lo):
            lo = -reach if math.isinf(hi) else hi - reach
        x = rng.uniform(lo, min(hi, max(lo, 0) + reach) if math.isinf(hi) else hi)
        at[name] = round(x) if name in c.integers else x
    return at


def holds(t: Tree, at: dict[str, float], tolerance: float) -> bool:
    a, b = value(t[1], at), value(t[2], at)
    if not math.isfinite(a - b):
        raise ValueError("undefined or out of range")
    if t[0] != "!=" and tolerance and math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance):
        return True
    return {"=": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[t[0]]


def peer_sampling(c: Claim, timeout: float) -> str:
    """1000 admissible points, or as many as fit in the time; undefined points are skipped."""
    rng, stop, passed = random.Random(0), time.monotonic() + 0.8 * timeout, 0
    for _ in range(100_000 if c.names else 1):
        if passed == 1000 or time.monotonic() > stop:
            break
        with contextlib.suppress(ArithmeticError, ValueError, TypeError):
            at = draw(c, rng)
            if all(holds(g, at, 1e-12 * (g[0] == "=")) for g in c.given):
                if not holds(c.goal, at, 1e-9):
                    return "refuted"
                passed += 1
    return "supported" if passed else "undecided"
