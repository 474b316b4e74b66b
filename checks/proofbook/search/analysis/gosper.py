"""Gosper's algorithm, with known sums beside it: f(k) = G(k + 1) - G(k) + c1 s1(k) + c2 s2(k) + ..."""

from __future__ import annotations

from proofbook.kernel.algebra.ratios import Ratio, added, multiplied
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.language.terms import Term, substitute
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis.work import Laws

MAX_SHIFT = 12
MAX_DEGREE = 24


def step_ratio(laws: Simplifier, f: Ratio, k: Term) -> Ratio | None:
    """f(k + 1)/f(k), if that is a rational function of k."""
    return quotient(laws, laws.ratio(substitute(A.written(f), {k: k + 1})), f, k)


def quotient(laws: Simplifier, f: Ratio, g: Ratio, k: Term) -> Ratio | None:
    ratio = laws.tidy(f / g) if g else None
    return ratio if ratio is not None and A.is_rational(ratio, k) else None


def distance(p: Ratio, q: Ratio, k: Term) -> int | None:
    """The j for which the polynomial p(k) is a multiple of q(k + j)."""
    ours, theirs = A.coefficients(p, k), A.coefficients(q, k)
    if not ours or not theirs or len(ours) != len(theirs) or len(ours) < 2:
        return None
    j = ((ours[-2] / ours[-1] - theirs[-2] / theirs[-1]) / (len(ours) - 1)).value
    if j is None or j.denominator != 1 or abs(j) > MAX_SHIFT:
        return None
    return None if A.moves(p / A.shifted(q, k, int(j)), k) else int(j)


def _normal_form(ratio: Ratio, k: Term) -> tuple[Ratio, Ratio, Ratio]:
    """a, b and c with ratio = a(k) c(k + 1) / (b(k) c(k)), where no factor of a is a later one of b."""
    c = A.ONE
    above = [p for p, m in ratio.factors[1] for _ in range(m)]
    below = [p for p, m in ratio.factors[1] for _ in range(-m)]
    for p in above:
        matches = [(j, q) for q in below if (j := distance(p, q, k)) is not None and j > 0]
        if matches:
            j, q = min(matches, key=lambda match: match[0])
            below.remove(q)
            c *= multiplied([A.shifted(q, k, i) for i in range(j)])
    rest = ratio * c / A.shifted(c, k, 1)
    return Ratio.of(rest.top), Ratio.of(rest.bottom), c


def reduction(laws: Laws, f: Ratio, k: Term, others: list[Ratio]) -> tuple[Ratio, list[Ratio]] | None:
    """G, and a coefficient for each of `others`, which are the known terms divided by f."""
    ratio = step_ratio(laws, f, k)
    if not ratio:
        return None
    if others and (plain := A.solve(laws, k, others, A.ONE)) is not None:
        return A.ZERO, plain
    q = A.common_denominator(others)
    a, b, c = _normal_form(ratio * q / A.shifted(q, k, 1), k)
    b = A.shifted(b, k, -1)
    known = [c * q * other for other in others]
    size = max(A.degree(p.top, k) for p in (c * q, *known)) + 2 + _extra_degree(a, b, k)
    if size > MAX_DEGREE:
        return None
    x = Ratio.of(k)
    found = A.solve(laws, k, [*[a * (x + 1) ** j - b * x**j for j in range(size)], *known], c * q)
    if found is None:
        return None
    y = added([coefficient * x**j for j, coefficient in enumerate(found[:size])])
    return laws.tidy(b * y * f / (c * q)), found[size:]


def _extra_degree(a: Ratio, b: Ratio, k: Term) -> int:
    """Where a and b start alike, the solution may have a degree that their second coefficients give."""
    ours, theirs = A.coefficients(a, k) or [], A.coefficients(b, k) or []
    if len(ours) != len(theirs) or len(ours) < 2 or ours[-1] - theirs[-1]:
        return 0
    gap = ((theirs[-2] - ours[-2]) / ours[-1]).value
    return int(gap) if gap is not None and gap.denominator == 1 and 0 < gap <= MAX_SHIFT else 0


def by_shifts(laws: Laws, f: Ratio, body: Term, k: Term) -> Term | None:
    """G as a combination of the summands of f and their neighbours, for terms such as log(1 + 1/k)."""
    summands = [A.written(part) for part in A.families(f, k)]
    summands += [part for part in body.args if k in part.free] if body.op in ("add", "sub") else []
    guesses = [substitute(part, {k: k - j}) for j in (0, 1, 2) for part in summands[:6]]
    steps = [laws.ratio(substitute(guess, {k: k + 1}) - guess) for guess in guesses]
    found = A.solve(laws, k, steps, f)
    if found is None:
        return None
    return sum((c.term * guess for c, guess in zip(found, guesses, strict=True) if c), start=A.ZERO.term)
