"""The sign of a product, from the signs of its factors."""

from __future__ import annotations

from functools import partial
from itertools import combinations

from proofbook.kernel import Goal, Proof
from proofbook.language.build import Eq, Ne, exp
from proofbook.language.terms import Term
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.steps import Forward, Tactic, by, kept
from proofbook.search.inequalities.samples import Samples
from proofbook.search.inequalities.shapes import functions_in, positive, unknowns
from proofbook.search.inequalities.signs import Signs, evident


def factors_of(term: Term, count: int = 1) -> list[tuple[Term, int]]:
    """The factors of a product, each with 1 if its sign matters, and 2 if it is squared."""
    if term.op in ("mul", "div"):
        return [factor for arg in term.args for factor in factors_of(arg, count)]
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1:
        return factors_of(term.args[0], count if term.args[1].data % 2 else 2)
    return [(term, count)]


def denominators(product: Term) -> tuple[Term, ...]:
    """What a factored product is divided by. An exponential factor is taken to have been cleared too."""
    factors = product.args if product.op == "mul" else (product,)
    return tuple(x.args[1] if x.op == "div" else exp(-x.args[0]) for x in factors if x.op in ("div", "exp"))


def by_signs(goal: Goal, term: Term, tactic: Tactic) -> Proof | None:
    """Prove the goal where `term` is positive, where it is negative, and where it is 0."""

    def case(statement: Term, reason: Tactic) -> Tactic:
        def restated(branch: Goal) -> Proof | None:
            clean = goal.assume(statement)
            return by(
                branch,
                "cut",
                (statement,),
                reason,
                lambda _: (p := tactic(clean)) and kept(clean.hypotheses, p),
            )

        return restated

    def rest(branch: Goal) -> Proof | None:
        return by(branch, "cases", (term < 0,), case(term < 0, evident), case(Eq(term, 0), _trichotomy))

    return by(goal, "cases", (term > 0,), tactic, rest)


def _trichotomy(goal: Goal) -> Proof | None:
    return evident(goal) or by_linear(goal)


def _plainer(samples: Samples, factor: Term) -> Term | None:
    """A term of degree 1 that seems to change sign just where a transcendental factor does."""
    names = list(unknowns(factor)) if functions_in(factor) else []
    for line in (*names, *[x - 1 for x in names], *[x - y for x, y in combinations(names, 2)]):
        if {1, -1} <= samples.signs(line) and not {1, -1} <= samples.signs(line * factor):
            return line
    return None


def by_factors(goal: Goal, signs: Signs, prove_factor: Tactic, prove: Tactic) -> Proof | None:
    """For a conclusion that compares a product with 0. `prove_factor` gets `factor > 0` or `factor >= 0`."""
    if found := evident(goal):
        return found
    samples, strict = signs.samples(goal.hypotheses), goal.conclusion.op in ("gt", "lt", "ne")
    wanted, again = [], partial(by_factors, signs=signs, prove_factor=prove_factor, prove=prove)
    for factor, count in sorted(factors_of(goal.conclusion.args[0]), key=lambda pair: pair[0].size):
        claims = {1: positive(factor, strict), -1: positive(-factor, strict)}
        any_sign = count == 2 or goal.conclusion.op == "ne"
        settled = [*claims.values(), Ne(factor, 0)] if any_sign else list(claims.values())
        if (count == 2 and not strict) or any(evident(goal.show(claim)) for claim in settled):
            continue
        seen = [claim for sign, claim in claims.items() if sign in samples.signs(factor)]
        if len(seen) == 2 and not any_sign:
            if (line := _plainer(samples, factor)) is not None:
                return by_signs(goal, line, prove)
            return by_signs(goal, factor, prove) if strict else by(goal, "cases", (factor >= 0,), again)
        wanted.append([Ne(factor, 0)] if len(seen) == 2 else seen or list(claims.values()))
    steps = Forward(goal)
    for options in wanted:
        proofs = {claim: proof for claim in options if (proof := prove_factor(goal.show(claim)))}
        if not proofs:
            return None
        for claim, proof in proofs.items():
            steps.step("cut", (claim,), kept(goal.hypotheses, proof))
    return steps.finish(signs.quick(steps.goal))
