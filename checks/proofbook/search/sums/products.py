"""Products of unknown factors: compared factor by factor, or through their logarithms."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, fresh, lam, make, open_lam, replace
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import each_term, is_finite, linear_parts, notable, range_of, shows, sides_of
from proofbook.search.core.quotients import quotient
from proofbook.search.core.steps import Forward, apart
from proofbook.search.core.tactics import COMPARISONS, WEAK, Cost, Search, knowledge, tactic
from proofbook.search.order.logarithms import logarithm


@knowledge(["product"])
def equal_factors(prover: Search, forward: Forward, product: Term) -> None:
    i, factor = open_lam(product.args[0])
    if is_finite(product) and i not in normal(factor).free:
        prover.use(forward, "product_const", c=normal(factor), a=product.args[1], b=product.args[2])


def _as_product(prover: Search, forward: Forward, side: Term, model: Term) -> Term | None:
    """A product over the range of `model` that equals `side`, with that equation added."""
    _, low, high = model.args
    i, count = fresh("i", low.sort, *forward.goal.terms), high - low + 1
    if side.op == "product":
        return side if range_of(side) == range_of(model) else None
    if side.op == "pow" and normal(side.args[1]) == normal(count):
        known = prover.use(forward, "product_const", c=side.args[0], a=low, b=high)
        return b.Product(side.args[0], i, low, high) if known else None
    if side.op == "exp":
        (exponent,) = side.args
        parts = linear_parts(
            exponent, lambda t: t.op == "sum" and range_of(t)[1:] == range_of(model)[1:], b.ONE
        )
        rest = quotient(exponent - b.total([factor * total for factor, total in parts]), count)
        term = b.total([*[factor * total.args[0](i) for factor, total in parts], rest])
        prover.use(forward, "exp_sum", f=lam(i, term), a=low, b=high)
        product = b.Product(b.exp(term), i, low, high)
        return product if forward.have(b.Eq(side, product), prover.briefly) else None
    return (
        b.Product(1, i, low, high)
        if side == b.ONE and prover.use(forward, "product_const", c=1, a=low, b=high)
        else None
    )


def _has_a_product_for_a_side(goal: Goal) -> bool:
    return any(side.op == "product" and is_finite(side) for side in goal.conclusion.args)


@tactic(WEAK, Cost.STRUCTURAL, when=_has_a_product_for_a_side)
def by_comparing_factors(prover: Search, goal: Goal) -> Proof | None:
    forward, sides = Forward(goal), sides_of(goal.conclusion) or ()
    model = next(side for side in sides if side.op == "product" and is_finite(side))
    smaller, larger = (_as_product(prover, forward, side, model) for side in sides)
    if smaller is None or larger is None:
        return None
    name = "product_congr" if goal.conclusion.op == "eq" else "product_mono"
    if not prover.use(forward, name, f=smaller.args[0], g=larger.args[0], a=model.args[1], b=model.args[2]):
        return None
    return forward.finish(prover.scalar(forward.goal, Allowance.FIRST_TRY))


@tactic(COMPARISONS, Cost.MODERATE, when=shows("product"))
def by_logarithms(prover: Search, goal: Goal) -> Proof | None:
    """A product of positive factors is the exponential of a sum."""
    forward = Forward(goal)
    for product in [term for term in notable(goal.conclusion) if term.op == "product" and is_finite(term)]:
        f, low, high = product.args
        i, factor = open_lam(f, *forward.goal.terms)
        if forward.have(each_term(factor > 0, i, product), prover.briefly):
            total = b.Sum(b.log(factor), i, low, high)
            for name in ("product_pos", "log_product"):
                prover.use(forward, name, f=f, a=low, b=high)
            known = Goal((product > 0, b.Eq(b.log(product), total)), b.Eq(product, b.exp(total)))
            if proof := prover.scalar(known):
                forward.step("rewrite", known.conclusion.args, Proof("keep", (known.hypotheses,), (proof,)))
    if forward.goal.conclusion == goal.conclusion:
        return None
    wanted = forward.goal.conclusion
    logarithms = {
        t: logarithm(t.args[0])
        for t in notable(wanted)
        if t.op == "log" and any(x.op == "sum" for x in notable(t))
    }
    plainer = replace(wanted, logarithms) if logarithms else make(wanted.op, *map(logarithm, wanted.args))
    return forward.finish(prover.scalar(forward.goal)) if forward.have(plainer, prover.prove) else None


@knowledge(["pow"])
def one_more_factor(prover: Search, forward: Forward, power: Term) -> None:
    """A recurrence steps from c^n to c^(n + 1), whatever the sign of c."""
    base, exponent = power.args
    if exponent.sort == INT and exponent.op != "num":
        lower = normal(base ** (exponent - 1))
        if any(lower in notable(normal(statement)) for statement in forward.goal.terms):
            equation = b.Eq(power, base * lower)
            bounds = tuple(h for h in forward.goal.hypotheses if h.free <= equation.free)
            forward.have(equation, lambda _: apart(Goal(bounds, equation), prover.scalar))
