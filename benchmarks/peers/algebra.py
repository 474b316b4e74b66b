"""sympy as a peer."""

import contextlib
import signal
from collections.abc import Callable
from functools import partial
from typing import Any

import sympy as sp

from benchmarks.peers.syntax import BINDERS, FLIP, OPS, Claim, Tree, bounds

SYMPY: dict[str, Any] = OPS | {"^": sp.Pow, "abs": sp.Abs, "min": sp.Min, "max": sp.Max}
SYMPY["Limit"] = lambda f, x, a: sp.Limit(f, x, a, "+-" if a.is_finite else "+")


def to_sympy(t: Tree, env: dict[str, Any]) -> Any:
    if t[0] in ("num", "sym"):
        return sp.Rational(t[1]) if t[0] == "num" else env.get(t[1], sp.Symbol(t[1], real=True))
    if t[0] in BINDERS:
        k = sp.Dummy(real=True) if t[0] == "Integral" else sp.Dummy(integer=True)
        limits = (k, to_sympy(t[3], env), to_sympy(t[4], env))
        return getattr(sp, t[0])(to_sympy(t[1], env | {t[2][1]: k}), limits)
    args = [to_sympy(a, env) for a in t[1:]]
    if t[0] in FLIP:
        return sp.Rel(*args, "==" if t[0] == "=" else t[0])
    f = SYMPY.get(t[0]) or getattr(sp, t[0])
    return f(*args) if args else f


def peer_sympy(c: Claim, timeout: float) -> str:
    """Assumptions from the givens; then doit, simplify, equals, ask and solveset."""
    facts = {n: {"integer" if n in c.integers else "real": True} for n in c.names}
    env = {n: sp.Symbol(n, **facts[n]) for n in c.names}
    for name, op, other in [*bounds(c)] * 3:  # repeated, so 0 < a <= b makes b positive
        b = to_sympy(other, env)
        for way, s, strong, weak in (
            (">", b, "positive", "nonnegative"),
            ("<", -b, "negative", "nonpositive"),
        ):
            if op[0] in (way, "=") and s.is_nonnegative:
                facts[name][strong if op == way or s.is_positive else weak] = True
        if op == "!=" and b == 0:
            facts[name]["nonzero"] = True
        env[name] = sp.Symbol(name, **facts[name])
    for name, op, other in bounds(c):  # a given `x = ...` is a definition
        if op == "=" and name not in c.integers and env[name].is_Symbol:
            old, new = env[name], to_sympy(other, env)
            env = {n: v.subs(old, new) for n, v in env.items()}
    given = sp.And(*(to_sympy(g, env) for g in c.given))
    op = c.goal[0]
    gap = (to_sympy(c.goal[1], env) - to_sympy(c.goal[2], env)).doit()
    goal = partial(sp.Rel, rhs=0, rop="==" if op == "=" else op)

    def equals() -> bool | None:  # False means "not identically": no use under other givens
        same = gap.equals(0) if op == "=" else None
        return same if same or given is sp.true else None

    def solveset() -> Any:
        (v,) = gap.free_symbols | given.free_symbols
        x = sp.Dummy(real=True)
        plain = {n: x if e == v else e.subs(v, x) for n, e in env.items()}
        domain = sp.Reals
        for g in c.given:
            domain &= sp.solveset(to_sympy(g, plain), x, sp.Reals)
        bad = sp.solveset(~goal(gap.subs(v, x)), x, domain)
        if bad.has(sp.ConditionSet):  # unsolved
            return None
        return (bad & sp.Integers if v.is_integer else bad).is_empty

    steps: list[Callable[[], Any]] = [
        lambda: goal(gap),
        lambda: goal(sp.factor(gap)),
        lambda: goal(sp.simplify(gap)),
        lambda: goal(sp.simplify(sp.refine(sp.expand_func(gap), given).rewrite(sp.exp))),
        solveset,
        equals,
        lambda: sp.ask(goal(gap), given),
    ]
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    queue = [(step, timeout / 8) for step in steps]
    for step, limit in queue:  # a slow step is interrupted, and retried last with no limit
        with contextlib.suppress(Exception):  # sympy says "I cannot" in many ways
            try:
                signal.setitimer(signal.ITIMER_REAL, limit)
                if (answer := step()) in (True, False):
                    return "proved" if answer else "refuted"
            except KeyboardInterrupt:
                queue.append((step, 0))
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
    return "undecided"
