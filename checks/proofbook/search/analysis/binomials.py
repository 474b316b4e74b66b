"""Binomial coefficients: their standard upper bounds, and the recurrences between neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from proofbook.kernel import FACTS, Fact, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts import integers as Z
from proofbook.language import build as b
from proofbook.language.build import And, Eq
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, replace
from proofbook.search.analysis.ranged import gap_of, whole_gap
from proofbook.search.analysis.work import Step, Work
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import apart, need
from proofbook.search.inequalities.shapes import linear_in

MAX_NEIGHBOURS = 9


def by_binomial_bounds(work: Work) -> Proof | None:
    wanted = work.goal.conclusion
    need(wanted.op not in ("eq", "ne"))
    rows = [t for t in subterms(wanted) if t.op == "binomial" and t.args[0].sort == t.args[1].sort == INT]
    for row in rows:
        for bound, justify in _bounds(wanted, row, rows):
            if found := work.search.run(partial(_with_bound, row, bound, justify), work.goal, 0.6):
                return found
    return None


def by_recurrences(work: Work) -> Proof | None:
    """Where the top may be negative there are no factorials, but neighbours are still related."""
    rows = [t.args for t in subterms(work.goal.conclusion) if t.op == "binomial" and t.args[1].sort == INT]
    need(len(rows) > 1 and work.goal.conclusion.op == "eq")
    tops, bottoms = ([need(whole_gap(row[side], rows[0][side])) for row in rows] for side in (0, 1))
    need((max(tops) - min(tops) + 1) * (max(bottoms) - min(bottoms) + 1) <= MAX_NEIGHBOURS)
    for i, j in product(range(min(tops), max(tops) + 1), range(min(bottoms), max(bottoms) + 1)):
        x, k = normal(rows[0][0] + i), normal(rows[0][1] + j)
        add_fact(work, "falling_product", x=x, k=k - 1)
        if i < max(tops):
            add_fact(work, "pascal_rule", x=x, k=k)
    return work.search.plain.prove(work.goal)


def _bounds(wanted: Term, row: Term, rows: list[Term]) -> Iterator[tuple[Term, Step]]:
    n, k = row.args

    def by_fact(bound: Term, fact: Fact, **values: Term) -> tuple[Term, Step]:
        def justify(work: Work) -> Term:
            work.use(fact, n=n, k=k, **values)
            return row <= bound

        return bound, justify

    def as_a_term(x: Term, y: Term) -> tuple[Term, Step]:
        weight = x**k * y ** (n - k)
        bound = (x + y) ** n / weight

        def justify(work: Work) -> Term:
            work.show(And(1 / weight > 0, Eq(row * weight / weight, row)))
            work.use(Z.binomial_term_bound, n=n, k=k, x=x, y=y)
            add_fact(
                work,
                "sign_of_combination",
                c=1 / weight,
                x=(x + y) ** n - row * weight,
                r=0,
                y=bound - row,
            )
            return row <= bound

        return bound, justify

    yield from (by_fact(t, Z.binomial_central, j=t.args[1]) for t in rows if t.args[0] == n and t != row)
    powers = [t.args for t in subterms(wanted) if t.op == "pow"]
    xs, ys = ([base for base, e in powers if normal(e) == normal(exponent)] for exponent in (k, n - k))
    yield from (as_a_term(x, y) for x in xs[:1] for y in ys[:1])
    yield as_a_term(b.ONE, b.ONE)
    yield by_fact(n**k / b.factorial(k), Z.binomial_power_bound)
    yield as_a_term(k, n - k)


def _with_bound(row: Term, bound: Term, justify: Step, work: Work) -> Proof | None:
    search, wanted, name = work.search, work.goal.conclusion, fresh("row", REAL, *work.goal.terms)
    is_logged = b.log(row) in subterms(wanted)
    small, large = (b.log(row), b.log(bound)) if is_logged else (row, bound)
    slope, _ = need(linear_in(replace(gap_of(wanted), {small: name}), name))
    weaker = replace(wanted, {small: large})
    need(work.known(slope <= 0) and search.plausible(work.goal.show(weaker)))
    proof = need(apart(work.goal.show(weaker), search.side_by_side))
    work.show(slope <= 0)
    if is_logged:
        work.use(FACTS["log-order"], x=row, y=bound)
    need(work.attempt(justify))
    work.step("cut", (weaker,), proof)
    add_fact(work, "sign_of_combination", c=-slope, x=large - small, r=gap_of(weaker), y=gap_of(wanted))
    return work.linearly(work.goal)
