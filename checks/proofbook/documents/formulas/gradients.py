"""Reads a gradient off the kernel's derivative along a direction."""

from __future__ import annotations

from proofbook.kernel import Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.analysis.calculus import derivative, smooth
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import unfold
from proofbook.language.terms import Term, fresh, open_lam, substitute


def gradient_of(body: Term, x: Term) -> Term | None:
    """The vector whose inner product with each v is the slope along v. None unless smooth everywhere."""
    t, v = fresh("t", s.REAL, body), fresh("v", x.sort, body)
    moved = substitute(unfold(body), {x: x + t * v})
    try:
        if normal(smooth(moved, t)) != b.TRUE:
            return None
        slope = normal(substitute(derivative(moved, t), {t: b.ZERO}))
    except Refusal:
        return None
    found = _beside(slope, v)
    return found if found is not None and normal(found @ v - slope) == b.ZERO else None


def _beside(form: Term, v: Term) -> Term | None:
    """A guess at the vector that a linear form pairs with v."""
    if v not in form.free:
        return Term("zero", (), v.sort)
    if form.op == "dot":
        fixed, moving = sorted(form.args, key=lambda side: v in side.free)
        while moving.op == "matmul":
            fixed, moving = b.transpose(moving.args[0]) @ fixed, moving.args[1]
        return fixed if v not in fixed.free else None
    if form.op == "sum":
        i, each = open_lam(form.args[0], form)
        inside = _beside(each, v)
        return None if inside is None else b.Sum(inside, i, *form.args[1:])
    parts = [_beside(arg, v) for arg in form.args if v in arg.free]
    found = [part for part in parts if part is not None]
    if len(found) < len(parts) or form.op not in ("add", "mul"):
        return None
    factors = [arg for arg in form.args if v not in arg.free]
    return b.total(found) if form.op == "add" else b.product_of(factors) * found[0]
