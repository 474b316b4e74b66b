"""Approximate integrals, to about eight digits.

mpmath's `quad` misses narrow peaks and is slow across a kink, so the range is first cut at both.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from mpmath import mp, mpf

from proofbook.numerics.machine import ROUGH_DIGITS, Machine
from proofbook.numerics.reals import Inconclusive, Real, Undefined, to_float

Function = Callable[[Real], Real]

_STEPS_A_NODE = 8
_MAX_CUTS = 24
_MAX_HALVINGS = 12
# An odd offset keeps the grid off the round numbers at which poles and kinks usually lie.
_OFFSET = Fraction(4099, 10007)
# Nodes that were symmetric in the range would cancel the two sides of a pole, as of 1/x on (-1, 1).
_SKEW = 1.0625


def grid(low: Real, high: Real) -> list[Real]:
    """Points strictly inside a range, at every moderate scale if it is unbounded."""
    low, high, offset = to_float(low), to_float(high), to_float(_OFFSET)
    if mp.isfinite(low) and mp.isfinite(high):
        return [low + (high - low) * (i + offset) / 24 for i in range(24)]
    steps = [mp.ldexp(1 + offset, k) for k in range(-6, 22)]
    if mp.isfinite(low):
        return [low + step for step in steps]
    left = [(high if mp.isfinite(high) else 0) - step for step in reversed(steps)]
    return left if mp.isfinite(high) else left + steps


def _probe(machine: Machine, f: Function, x: Real) -> tuple[Real, list[int]]:
    """The size of f at a point, and the branches that it takes there."""
    branches: list[int] = []
    machine.branches = branches
    return abs(to_float(f(x))), branches


def _kink(machine: Machine, f: Function, left: Real, right: Real, branches: list[int]) -> Real:
    for _ in range(48):
        middle = (left + right) / 2
        try:
            left, right = (middle, right) if _probe(machine, f, middle)[1] == branches else (left, middle)
        except Undefined:
            return middle
    return right


def _cuts(machine: Machine, f: Function, low: Real, high: Real) -> tuple[list[Real], Real]:
    """Where to cut the range, and the rough size of the integral of |f|."""
    points = grid(low, high)
    probes = [_probe(machine, f, x) for x in points]
    cuts = []
    for (left, (_, before)), (right, (_, after)) in pairwise(zip(points, probes, strict=True)):
        while before != after:
            left = _kink(machine, f, left, right, before)
            cuts.append(left)
            before = _probe(machine, f, left + (right - left) / 2**30)[1]
            if len(cuts) > _MAX_CUTS:
                raise Inconclusive("an integrand has too many kinks")
    masses = [max(probes[i][0], probes[i + 1][0]) * (b - a) for i, (a, b) in enumerate(pairwise(points))]
    if not (mp.isfinite(low) and mp.isfinite(high)):
        peak = masses.index(max(masses))
        cuts += [points[max(peak - 1, 0)], points[min(peak + 2, len(points) - 1)]]
    return sorted({low, high, *cuts}), sum(masses)


@lru_cache(maxsize=1 << 14)
def _substituted(t: Real, low: Real, high: Real, _precision: int) -> tuple[Real, Real]:
    """The point that t stands for, and the slope there. Most integrals have the same pieces and nodes."""
    u = 1 - t
    if mp.isfinite(low) and mp.isfinite(high):
        norm = t * t + _SKEW * u * u
        return low + (high - low) * t * t / norm, 2 * _SKEW * (high - low) * t * u / norm**2
    width = max([abs(end) for end in (low, high) if mp.isfinite(end)]) or 1
    step = width * (t / u) ** 2
    return low + step if mp.isfinite(low) else high - step, 2 * step / (t * u)


def _mapped(f: Function, low: Real, high: Real) -> Function:
    """The integrand on (0, 1), after a substitution that flattens it at both ends."""
    precision = mp.prec

    def integrand(t: Real) -> Real:
        if not t or t == 1:
            return mpf(0)
        with mp.workprec(precision):
            x, slope = _substituted(t, low, high, precision)
            return to_float(f(x)) * slope

    return integrand


def _piece(f: Function, low: Real, high: Real, size: Real) -> tuple[Real, bool]:
    g = _mapped(f, low, high)
    edge = mpf(10) ** -16
    if (abs(g(edge)) + abs(g(1 - edge))) * edge * 10 ** (ROUGH_DIGITS + 2) > size:
        raise Inconclusive("an integral converges too slowly, or not at all")
    with mp.workdps(ROUGH_DIGITS + 5):
        value, error = mp.quad(lambda t: g(t) / size, [0, 1], error=True, maxdegree=5)
    return value * size, bool(error * 10 ** (ROUGH_DIGITS + 4) < max(1, abs(value)))


def integrate(machine: Machine, integrand: Function, low: Real, high: Real) -> Real:
    """An integral to `ROUGH_DIGITS`. Either limit may be infinite."""
    low, high = to_float(low), to_float(high)
    if low >= high:
        return -integrate(machine, integrand, high, low) if low > high else 0
    outer = machine.branches

    def f(x: Real) -> Real:
        machine.spend(_STEPS_A_NODE)
        try:
            return integrand(x)
        except Undefined:
            # One point with no value does not matter, and a node can land on it.
            return integrand(x + (abs(x) or 1) * mpf(10) ** -20)

    try:
        cuts, size = _cuts(machine, f, low, high)
        machine.branches = []
        pending, parts, halvings = list(pairwise(cuts)), [], 0
        while pending:
            a, b = pending.pop()
            value, settled = _piece(f, a, b, size or mpf(1))
            if settled:
                parts.append(value)
            elif (halvings := halvings + 1) > _MAX_HALVINGS:
                raise Inconclusive("quadrature does not settle")
            else:
                middle = a + abs(a) + 1 if mp.isinf(b) else b - abs(b) - 1 if mp.isinf(a) else (a + b) / 2
                pending += [(a, middle), (middle, b)]
    finally:
        machine.branches = outer
    return machine.rough(mp.fsum(parts), max(size, mp.fsum(parts, absolute=True)))
