"""Proves a relation between means, sums, products and suprema by going inside them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING

from proofbook.kernel import Goal, Proof, discrete
from proofbook.kernel.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.signature import RELATIONS
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam, replace, subterms
from proofbook.search.auto import context, equations, means
from proofbook.search.auto.matching import is_known, surface
from proofbook.search.tactics import Forward, by

if TYPE_CHECKING:
    from proofbook.search.auto.engine import Engine

GLANCE, FIRST_TRY, TRY = 60, 200, 2500
MAX_MEANS, NEARBY = 60, 8
_BINDERS = ("expect", "sum", "product", "sup")


def prove(engine: Engine, goal: Goal) -> Proof | None:
    wanted = goal.conclusion
    if wanted.op == "eq" and s.is_array(wanted.args[0].sort) and normal(wanted).op == "eq":
        return engine.scalar(goal, GLANCE) or _by_extensionality(engine, goal)
    forward = Forward(goal)
    _learn_about_atoms(engine, forward)
    goal = forward.goal
    inside = list(surface(normal(wanted)))
    if not any(t.op in _BINDERS or (t.op == "indicator" and not context.is_plain(t)) for t in inside):
        if (
            engine.guessing
            or wanted.op not in RELATIONS
            or all(t.op != "expect" for t in surface(*goal.hypotheses))
        ):
            return forward.finish(engine.scalar(goal))
        if proof := engine.scalar(goal, engine.budget.left // 2):
            return forward.finish(proof)
        return forward.finish(
            engine.attempt(partial(_by_exploring, engine, goal), 2 * TRY) or engine.scalar(goal)
        )
    # An equation between means under different laws, or a mean and its value, is seldom true point by point.
    alike = len({_range(t) for t in surface(wanted) if t.op in _BINDERS}) == 1
    two_sided = wanted.op == "eq" and all(
        any(t.op in _BINDERS for t in surface(side)) for side in wanted.args
    )
    inwards = [(_pointwise, TRY), (_by_computing, 2 * TRY)]
    tactics: list[tuple[Callable[[Engine, Goal], Proof | None], int]] = [
        (_at_once, FIRST_TRY),
        (_by_both_signs, 2 * TRY),
        (_by_events, TRY),
        (_by_supremum, TRY),
        *(inwards if wanted.op != "eq" or (alike and two_sided) else reversed(inwards)),
        (_by_exploring, 2 * TRY),
    ]
    for tactic, work in tactics:
        if proof := engine.attempt(partial(tactic, engine, goal), work):
            return forward.finish(proof)
    # Once more without a cap, so that a hard scalar core gets the whole budget, and a failure is reported.
    if not engine.guessing and (proof := _pointwise(engine, goal)):
        return forward.finish(proof)
    return forward.finish(engine.scalar(goal))


def _at_once(engine: Engine, goal: Goal) -> Proof | None:
    # Events are compared by logic, and means that nothing is known of by going inside them.
    if any(t.op == "indicator" and not context.is_plain(t) for t in surface(goal.conclusion)):
        return engine.glance(goal)
    return engine.scalar(goal, FIRST_TRY)


def _by_extensionality(engine: Engine, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    left, right = goal.conclusion.args
    if left.sort.kind == "vector":
        proved = engine.use(forward, "equal_vectors", u=left, v=right)
    else:
        proved = engine.use(forward, "equal_matrices", M=left, N=right)
    return forward.finish(by(forward.goal, "assumption")) if proved else None


def _learn_about_atoms(engine: Engine, forward: Forward) -> None:
    """Add what is cheap and often needed: signs, members of suprema, and equations between arrays."""
    wanted = forward.goal.conclusion
    for term in surface(wanted, normal(wanted)):
        if term.op == "dot" and term.args[0] == term.args[1] and normal(term).op != "num":
            engine.use(forward, "norm_nonnegative", u=term.args[0])
        if term.op == "density" and discrete.outcomes(term.args[1]):
            engine.use(forward, "density_at_atom", Q=term.args[0], D=term.args[1], y=term.args[2])
        if term.op == "sup" and term.args[1].args[0].op == "num" and normal(term.args[0]).args[0] == b.TRUE:
            engine.use(forward, "sup_is_least", p=term.args[0], f=term.args[1], c=term.args[1].args[0])
        if term.op == "sup" and is_known(forward.goal, make("has_sup", *term.args)):
            members = [t for t in subterms(wanted) if t.sort == term.args[0].data and t.op in ("var", "at")]
            if normal(term.args[0]).args[0] == b.TRUE and s.is_value(term.args[0].data):
                members = members or [Term("zero", (), term.args[0].data)]
            for member in members[:4]:
                if forward.have(call(term.args[0], member), engine.evident):
                    engine.use(forward, "sup_is_upper_bound", p=term.args[0], f=term.args[1], y=member)
    equations.spell_out(forward, wanted)


def _sides(relation: Term) -> tuple[Term, Term] | None:
    """The smaller and the larger side of a weak inequality or an equation between numbers."""
    if relation.op not in ("le", "ge", "eq") or not s.is_number(relation.args[0].sort):
        return None
    return (
        (relation.args[1], relation.args[0]) if relation.op == "ge" else (relation.args[0], relation.args[1])
    )


def _linear(term: Term, belongs: Callable[[Term], bool], factor: Term) -> list[tuple[Term, Term]]:
    """The members of a family of which `term` is a linear combination as written, with their factors."""
    op, args = term.op, term.args
    if belongs(term):
        return [(normal(factor), term)]
    if op in ("add", "sub", "neg"):
        signs = {"add": [1] * len(args), "sub": [1, -1], "neg": [-1]}[op]
        return [
            part
            for sign, arg in zip(signs, args, strict=True)
            for part in _linear(arg, belongs, sign * factor)
        ]
    if op == "div":
        return _linear(args[0], belongs, factor / args[1])
    for index in reversed(range(len(args))) if op == "mul" else []:
        if parts := _linear(args[index], belongs, b.product_of([factor, *args[:index], *args[index + 1 :]])):
            return parts
    return []


def _function(binder: Term) -> Term:
    return binder.args[0 if binder.op in ("sum", "product") else 1]


def _range(binder: Term) -> tuple[object, ...]:
    return (binder.op, *[normal(arg) for arg in binder.args if arg is not _function(binder)])


def _pointwise(engine: Engine, goal: Goal) -> Proof | None:
    """A relation that is linear in means under one law, or in sums over one range, holds if it does inside."""
    sides = _sides(goal.conclusion)
    if sides is None:
        return None
    gap = sides[1] - sides[0]
    members = _linear(gap, lambda t: t.op in ("expect", "sum") and s.is_number(t.sort), b.ONE)
    for family in dict.fromkeys(_range(member) for _, member in sorted(members, key=lambda m: -m[1].size)):
        parts = _linear(gap, lambda t, r=family: t.op in _BINDERS and _range(t) == r, b.ONE)  # type: ignore[misc]
        constant = normal(gap - b.total([factor * member for factor, member in parts]))
        lift = _lift_mean if family[0] == "expect" else _lift_sum
        if proof := lift(engine, Forward(goal), constant, parts):
            return proof
    return None


def _lift_mean(
    engine: Engine, forward: Forward, constant: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    law, first = parts[0][1].args
    x = fresh(first.hint, first.data, *forward.goal.terms)
    functions = [(factor, mean.args[1]) for factor, mean in parts]
    gap = b.total([*[factor * call(f, x) for factor, f in functions], constant])
    is_equation = forward.goal.conclusion.op == "eq"
    if not forward.have(b.Almost(b.Eq(gap, 0) if is_equation else gap >= 0, x, law), engine.prove):
        return None
    if not all(forward.have(make("integrable", law, f), engine.prove) for _, f in functions):
        return None
    means.combine(forward, law, constant, functions)
    if is_equation:
        means.combine(forward, law, b.ZERO, [])
        engine.use(forward, "mean_of_equals", D=law, f=lam(x, gap), g=lam(x, 0))
    else:
        engine.use(forward, "mean_nonnegative", D=law, f=lam(x, gap))
    return forward.finish(engine.scalar(forward.goal))


def _lift_sum(
    engine: Engine, forward: Forward, constant: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    first, low, high = parts[0][1].args
    if low.sort != s.INT or high.sort != s.INT:
        return None
    i = fresh(first.hint, s.INT, *forward.goal.terms)
    share = [] if constant == b.ZERO else [constant / normal(high - low + 1)]
    if share and not forward.have(low <= high, engine.evident):
        return None
    gap = b.total([*[factor * call(member.args[0], i) for factor, member in parts], *share])
    name = "sum_congr" if forward.goal.conclusion.op == "eq" else "sum_mono"
    if not engine.use(forward, name, f=lam(i, 0), g=lam(i, gap), a=low, b=high):
        return None
    return forward.finish(engine.scalar(forward.goal))


def _by_both_signs(engine: Engine, goal: Goal) -> Proof | None:
    """An absolute value is small if the number and its opposite are."""
    sides = _sides(goal.conclusion)
    if not sides or goal.conclusion.op == "eq" or sides[0].op != "abs":
        return None
    forward, (inside,) = Forward(goal), sides[0].args
    both = b.And(inside <= sides[1], -inside <= sides[1])
    return forward.finish(engine.scalar(forward.goal)) if forward.have(both, engine.prove) else None


def _by_supremum(engine: Engine, goal: Goal) -> Proof | None:
    """A supremum on the smaller side is bounded by bounding each of its members."""
    sides = _sides(goal.conclusion)
    parts = _linear(sides[0] - sides[1], lambda term: term.op == "sup", b.ONE) if sides else []
    if not sides or not parts:
        return None
    forward = Forward(goal)
    if goal.conclusion.op == "eq":
        both = b.And(sides[0] <= sides[1], sides[1] <= sides[0])
        return forward.finish(engine.scalar(forward.goal)) if forward.have(both, engine.prove) else None
    for factor, supremum in parts:
        if forward.have(factor > 0, engine.evident):
            rest = normal(sides[1] - sides[0] + factor * supremum)
            bound = normal(rest / factor)
            if engine.use(forward, "sup_is_least", p=supremum.args[0], f=supremum.args[1], c=bound):
                return forward.finish(engine.scalar(forward.goal))
            return None
    return None


def _by_events(engine: Engine, goal: Goal) -> Proof | None:
    """Split on an event with a quantifier: one whose truth would hurt is assumed, and one that helps, proved."""
    sides = _sides(goal.conclusion)
    parts = _linear(sides[1] - sides[0], lambda term: term.op == "indicator", b.ONE) if sides else []
    if all(context.is_plain(event) for _, event in parts):
        return None

    def urgency(part: tuple[Term, Term]) -> tuple[bool, bool]:
        # Of the events that help, prove the one with a quantifier: to deny it would hide its witness.
        may_help = normal(part[0]).op != "num" or normal(part[0]).data > 0
        return may_help, context.is_plain(part[1]) == may_help

    factor, event = min(parts, key=urgency)
    statement, forward = event.args[0], Forward(goal)
    if_true, if_false = (replace(goal.conclusion, {event: value}) for value in (b.ONE, b.ZERO))
    if normal(factor).op == "num" and normal(factor).data > 0:
        others = b.And(*[b.Not(other.args[0]) for _, other in parts if other != event])
        cases = b.And(if_true, b.Implies(b.And(b.Not(if_false), others), statement))
    else:
        cases = b.And(b.Implies(statement, if_true), b.Implies(b.Not(statement), if_false))
    return forward.finish(engine.scalar(forward.goal)) if forward.have(cases, engine.prove) else None


def _by_computing(engine: Engine, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    if not _compute_means(engine, forward, [goal.conclusion], set()):
        return None
    return forward.finish(engine.scalar(forward.goal, TRY))


def _by_exploring(engine: Engine, goal: Goal) -> Proof | None:
    """Learn signs, compute the means in nearby hypotheses, compare like terms, and see if each is enough."""
    if engine.exploring:
        return None
    forward, wanted = Forward(goal), goal.conclusion
    atoms = {t for t in subterms(normal(wanted), closed=False) if t.op in ("var", "dot")}
    nearby = [
        h
        for h in goal.hypotheses
        if h.op in RELATIONS and not atoms.isdisjoint(subterms(normal(h), closed=False))
    ]
    done: set[Term] = set()
    _compute_means(engine, forward, [wanted], done)
    with engine.exploration():
        binders = [t for t in surface(wanted) if t.op in _BINDERS and normal(t).op != "num"]
        equated = [side for h in nearby if h.op == "eq" for side in h.args if side.op in _BINDERS]
        steps = [
            lambda: [
                _learn_sign(engine, forward, t)
                for t in dict.fromkeys(binders + equated[-4:])
                if wanted.op != "eq"
            ],
            lambda: _compute_means(engine, forward, nearby[-NEARBY:], done),
            lambda: [_compare(engine, forward, *pair) for pair in list(combinations(binders, 2))[:6]],
        ]
        for step in steps:
            before = forward.goal
            step()
            if forward.goal != before and (proof := engine.scalar(forward.goal, FIRST_TRY)):
                return forward.finish(proof)
    return forward.finish(engine.scalar(forward.goal))


def _compute_means(engine: Engine, forward: Forward, statements: list[Term], done: set[Term]) -> bool:
    start = len(forward.goal.hypotheses)
    pending = list(surface(*statements))
    while pending and len(done) < MAX_MEANS:
        term = pending.pop(0)
        count = len(forward.goal.hypotheses)
        if term.op in ("expect", "sum", "product", "dot") and normal(term) not in done:
            done.add(normal(term))
            engine.attempt(partial(_compute, engine, forward, term), TRY // 2)
            pending += surface(*[h for h in forward.goal.hypotheses[count:] if h.op == "eq"])
    return len(forward.goal.hypotheses) > start


def _compute(engine: Engine, forward: Forward, term: Term) -> None:
    count = len(forward.goal.hypotheses)
    if term.op == "expect" and s.is_number(term.sort) and normal(term).op == "expect":
        law, f = term.args
        if not means.compute(engine, forward, law, f):
            means.expand(engine, forward, law, f)
    elif term.op == "expect" and term.args[0].op == "finite":
        means.compute(engine, forward, *term.args)
    elif term.op == "dot":
        _pass_through(engine, forward, term)
    elif term.op == "product" and all(limit.sort == s.INT for limit in term.args[1:]):
        i, factor = open_lam(term.args[0])
        if i not in normal(factor).free:
            engine.use(forward, "product_const", c=normal(factor), a=term.args[1], b=term.args[2])
    elif term.op == "sum" and s.is_number(term.sort):
        _sum_of_marginals(engine, forward, term)
    equations.spell_out(forward, *forward.goal.hypotheses[count:])


def _pass_through(engine: Engine, forward: Forward, product: Term) -> None:
    for u, v in (product.args, product.args[::-1]):
        if v.op == "expect":
            engine.use(forward, "vector_mean", D=v.args[0], f=v.args[1], u=u)
        elif v.op == "matmul" and v.args[0].op == "expect":
            engine.use(forward, "matrix_mean", D=v.args[0].args[0], F=v.args[0].args[1], u=u, v=v.args[1])


def _sum_of_marginals(engine: Engine, forward: Forward, total: Term) -> None:
    """A sum over i of means of the i-th draw is a sum of means of one draw."""
    i, mean = open_lam(total.args[0], *forward.goal.terms)
    if mean.op == "expect" and mean.args[0].op == "power":
        sample, body = open_lam(mean.args[1], i, *forward.goal.terms)
        draw = fresh("z", sample.sort.args[0], body, i, *forward.goal.terms)
        single = replace(body, {sample[i]: draw})
        if sample not in single.free:
            marginal = lam(i, b.Expect(single, draw, mean.args[0].args[0]))
            engine.use(forward, "sum_congr", f=total.args[0], g=marginal, a=total.args[1], b=total.args[2])


def _learn_sign(engine: Engine, forward: Forward, term: Term) -> None:
    if not s.is_number(term.sort) or term in engine.signing:
        return
    engine.signing.add(term)
    try:
        _add_sign(engine, forward, term)
    finally:
        engine.signing.remove(term)


def _add_sign(engine: Engine, forward: Forward, term: Term) -> None:
    if _sides(forward.goal.conclusion) in ((b.ZERO, term), (term, b.ONE)):
        return
    body = _function(term).args[0]
    if term.op == "expect" and body.op == "exp":
        engine.attempt(partial(_mean_is_positive, engine, forward, term), FIRST_TRY * 3)
    elif term.op in ("expect", "sum") and body.op in (
        "indicator",
        "abs",
        "pow",
        "exp",
        "max",
        "sqrt",
        "expect",
        "sum",
    ):
        forward.have(term >= 0, partial(engine.guess, work=3 * FIRST_TRY))
    if term.op == "expect" and body.op == "indicator":
        forward.have(term <= 1, partial(engine.guess, work=3 * FIRST_TRY))


def _mean_is_positive(engine: Engine, forward: Forward, mean: Term) -> None:
    def positive(goal: Goal) -> Proof | None:
        inner = Forward(goal)
        inner.step("contradiction")
        law, f = mean.args
        x, body = open_lam(f, *goal.terms)
        known = engine.use(inner, "mean_nonnegative", D=law, f=f) and engine.use(
            inner, "mean_zero", D=law, f=f
        )
        known = known and inner.have(
            b.Almost(b.FALSE, x, law), lambda g: by(g, "almost_surely", (x,), engine.scalar)
        )
        return inner.finish(by(inner.goal, "assumption")) if known else None

    forward.have(mean > 0, positive)


def _compare(engine: Engine, forward: Forward, left: Term, right: Term) -> None:
    wanted = forward.goal.conclusion
    if _range(left) != _range(right) or normal(left) == normal(right) or not s.is_number(left.sort):
        return
    if left.op == "product":
        low, high = left.args[1:]
        for name, f, g in [
            *[("product_congr", left, right)] * (wanted.op == "eq"),
            ("product_mono", left, right),
            ("product_mono", right, left),
        ]:
            use = partial(engine.use, forward, name, f=f.args[0], g=g.args[0], a=low, b=high)
            if engine.attempt(lambda use=use: Proof("") if use() else None, TRY // 3):  # type: ignore[misc]
                return
    elif {left, right} != set(wanted.args):
        ordered = (
            []
            if wanted.op == "eq"
            else [left <= right, right <= left][:: -1 if wanted.op in ("ge", "gt") else 1]
        )
        for relation in [b.Eq(left, right), *ordered]:
            if forward.have(relation, partial(engine.guess, work=TRY // 3)):
                return
