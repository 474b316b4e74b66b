"""Brings sums and products to one index and one range, by shifting them and peeling off their end terms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, lam, make, open_lam, replace
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.forms import has_unknown_terms, is_finite, is_known, notable, range_of, surface
from proofbook.search.core.hypotheses import arguments
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, detach
from proofbook.search.core.tactics import COMPARISONS, Cost, Search, knowledge, tactic

MAX_PEELED, MAX_STEPS, NEARBY = 3, 16, 12
_ALIGNING = "aligning sums"

# The name of a fact, and the values that it takes besides the function and the limits.
Change = tuple[str, dict[str, Term]]


def _ranged(statement: Term) -> list[Term]:
    return [term for term in notable(normal(statement)) if is_finite(term)]


def _known(goal: Goal) -> list[Term]:
    relations = [h for h in goal.hypotheses if h.op in RELATIONS and _ranged(h)]
    return [term for h in relations[-NEARBY:] for term in _ranged(h)]


def _is_just_above(larger: Term, smaller: Term) -> bool:
    gap = normal(larger - smaller)
    return gap.op == "num" and 0 < gap.data <= MAX_PEELED


def _shift(total: Term) -> Change | None:
    """The change of index after which the earliest term that it reads is the k-th."""
    k, body = open_lam(total.args[0])
    indices = [index for _, index in arguments(body) if index.sort == INT and k in index.free]
    for sign, name in ((1, "sum_shift"), (-1, "sum_reverse")):
        offsets = [normal(index - sign * k) for index in indices]
        if offsets and all(k not in offset.free for offset in offsets):
            if not all(normal(offset - offsets[0]).op == "num" for offset in offsets):
                return None
            least = min(offsets, key=lambda offset: normal(offset - offsets[0]).data)
            return None if sign > 0 and least == b.ZERO else (name, {"j": normal(-sign * least)})
    return None


def _unshifted(term: Term) -> Term:
    k, body = open_lam(term.args[0])
    name, values = _shift(term) or ("sum_shift", {"j": b.ZERO})
    return normal(lam(k, term.args[0](values["j"] + k if name == "sum_shift" else values["j"] - k)))


def _changes(term: Term, others: list[Term]) -> Iterator[Change]:
    _, low, high = term.args
    if _is_just_above(low, high):
        yield f"{term.op}_empty", {}
    if term.op == "sum" and others and (shift := _shift(term)):
        yield shift
    is_short = _is_just_above(high + 1, low)
    if is_short or any(_is_just_above(high, other.args[2]) for other in others):
        yield f"{term.op}_last", {}
    if any(_is_just_above(other.args[1], low) for other in others):
        yield ("sum_first", {}) if term.op == "sum" else ("product_split", {"j": low})
    for f, start, end in (other.args for other in others if other.op == term.op):
        # A part of the same sum, whose other end is not near.
        if f == term.args[0] and start == low and normal(high - end).op != "num":
            yield f"{term.op}_split", {"j": end}
        if f == term.args[0] and end == high and normal(start - low).op != "num":
            yield f"{term.op}_split", {"j": normal(start - 1)}


def _powers(total: Term, k: Term) -> list[Term]:
    return [t for t in surface(total.args[0](k)) if t.op == "pow" and k in t.args[1].free - t.args[0].free]


def _rescalings(total: Term, others: list[Term]) -> Iterator[Change]:
    """The terms of a sum as a multiple of another's, where one exponent differs, as in q^(n + 1 - k)."""
    k, body = open_lam(total.args[0], *others)
    for ours in _powers(total, k)[:1] if total.op == "sum" else ():
        for other, theirs in ((x, power) for x in others if x.op == "sum" for power in _powers(x, k)[:1]):
            gap = normal(ours.args[1] - theirs.args[1])
            is_alike = normal(replace(body, {ours: theirs})) == normal(other.args[0](k))
            if is_alike and ours.args[0] == theirs.args[0] and gap.op == "num" and gap.data > 0:
                yield "sum_congr", {"g": lam(k, ours.args[0] ** gap * other.args[0](k))}


def _pending(goal: Goal) -> Iterator[tuple[Term, Change]]:
    """Shifts go first, since they move the limits."""
    ours = _ranged(goal.conclusion)
    every = list(dict.fromkeys([*ours, *_known(goal)]))
    found = []
    for term in every:
        # A sum among the hypotheses counts only beside one with the same terms.
        others = [
            other
            for other in (every if term in ours else ours)
            if other != term and ({term, other} <= set(ours) or _unshifted(term) == _unshifted(other))
        ]
        found += [(term, change) for change in _changes(term, others)]
        found += [(term, change) for change in _rescalings(term, every if term in ours else ours)]
    yield from sorted(found, key=lambda entry: entry[1][0] not in ("sum_shift", "sum_reverse"))


def _put_in(forward: Forward, earlier: tuple[Term, ...], term: Term, value: Term) -> None:
    """Replace a sum throughout. Each relation is first given its normal form, in which the sum stands."""

    def spelt_out(relation: Term) -> Term:
        has_it = relation.op in RELATIONS and term in _ranged(relation)
        return make(relation.op, *map(normal, relation.args)) if has_it else relation

    equation, hypotheses = b.Eq(term, value), tuple(dict.fromkeys(map(spelt_out, earlier)))
    forward.step("restate", (spelt_out(forward.goal.conclusion),))
    forward.have(b.And(equation, *hypotheses), lambda _: Proof("assumption"))
    forward.step("keep", ((*hypotheses, equation),))
    forward.step("rewrite", (term, value), Proof("assumption"))
    forward.step(
        "keep", (tuple(h for h in forward.goal.hypotheses if h != equation and normal(h) != b.TRUE),)
    )


def align(prover: Search, forward: Forward) -> None:
    """Make every change whose condition is evident, in the conclusion and in the hypotheses."""
    refused: list[tuple[Term, Change]] = []
    for _ in range(MAX_STEPS):
        entry = next((e for e in _pending(forward.goal) if e not in refused), None)
        if entry is None:
            return
        term, (name, values) = entry
        f, low, high = term.args
        branch = Forward(forward.goal)
        equation = add_fact(branch, name, f=f, a=low, b=high, **values)
        method = prover.guess if name == "sum_congr" else prover.evident
        if equation.op != "implies" or (branch.have(equation.args[0], method) and detach(branch, equation)):
            value = (equation.args[1] if equation.op == "implies" else equation).args[1]
            _put_in(branch, forward.goal.hypotheses, term, normal(value))
            forward.adopt(branch)
        else:
            refused.append(entry)


def _is_out_of_line(goal: Goal) -> bool:
    return (
        is_number(goal.conclusion.args[0].sort)
        and has_unknown_terms(goal)
        and next(_pending(goal), None) is not None
    )


def _has_one_range(goal: Goal) -> bool:
    """Then its terms may well compare as they are."""
    ranges = [range_of(term) for term in notable(goal.conclusion) if is_finite(term)]
    return len(ranges) > len(set(ranges)) == 1


@tactic(COMPARISONS, Cost.STRUCTURAL, when=lambda goal: not _has_one_range(goal) and _is_out_of_line(goal))
@tactic(COMPARISONS, Cost.MODERATE, when=lambda goal: _has_one_range(goal) and _is_out_of_line(goal))
def by_aligning_sums(prover: Search, goal: Goal) -> Proof | None:
    if prover.is_within(_ALIGNING):
        return None
    forward = Forward(goal)
    align(prover, forward)
    with prover.within(_ALIGNING):
        return None if forward.goal == goal else forward.finish(prover.prove(forward.goal))


@knowledge(["sum", "product"])
def a_range_with_terms(prover: Search, forward: Forward, term: Term) -> None:
    """Weights that sum to 1 are not none, so a text need not say that n >= 1."""
    if not is_finite(term) or is_known(forward.goal, term.args[1] <= term.args[2]):
        return
    _, low, high = term.args
    for hypothesis in [h for h in forward.goal.hypotheses if h.op in ("eq", "lt", "gt")]:
        for total, value in (hypothesis.args, hypothesis.args[::-1]):
            if total.op == "sum" and total.args[1:] == (low, high) and value.op == "num":
                forward.have(low <= high, partial(_since_it_is_not_empty, prover, total))
                return


@knowledge(["sum"])
def a_geometric_sum(prover: Search, forward: Forward, total: Term) -> None:
    """Among unknown terms, as in an unrolled recurrence. By itself it is left to analysis."""
    k, body = open_lam(total.args[0])
    is_geometric = body.op == "pow" and body.args[1] == k and k not in body.args[0].free
    if is_geometric and is_finite(total) and has_unknown_terms(forward.goal):
        prover.use(forward, "geometric_sum", r=body.args[0], a=total.args[1], b=total.args[2])


def _since_it_is_not_empty(prover: Search, total: Term, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    add_fact(forward, "sum_empty", f=total.args[0], a=total.args[1], b=total.args[2])
    return forward.finish(by_linear(forward.goal))
