"""Plans why a monomial has a mean, from the polynomials that are known to have one.

The plan is made on the terms alone, so that no proof is begun that goes round in a circle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.polynomials import Monomial, Poly
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, call, lam, open_lam
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import Search
from proofbook.search.probability import means
from proofbook.search.probability.arithmetic import use
from proofbook.search.probability.monomials import collect, degree, term_of
from proofbook.search.probability.support import limits_of

MAX_DEPTH = 3
_BOUNDED = ("indicator", "sign", "sin", "cos", "tanh", "erf")


def known_integrable(goal: Goal, law: Term) -> list[Term]:
    """The functions into the numbers that are known to have a mean, the latest first."""
    found = [h.args[1] for h in goal.hypotheses if h.op == "integrable" and normal(h.args[0]) == normal(law)]
    return [f for f in reversed(found) if s.is_number(f.args[0].sort)]


class Domination(NamedTuple):
    """`step` adds that a function has a mean, once the monomials that it `needs` have theirs."""

    needs: list[Monomial]
    step: Callable[[], object]


class Planner:
    """For the functions of one draw `x`, under the law of a goal that says that one is integrable."""

    def __init__(self, prover: Search, goal: Goal) -> None:
        self.prover, self.forward = prover, Forward(goal)
        self.law, f = goal.conclusion.args
        self.x, self.body = open_lam(f, *goal.terms)
        written = [call(g, self.x) for g in known_integrable(goal, self.law)]
        self.known = {normal(body) for body in written}
        # Each polynomial, and the known function that is at least its size, if it is not known itself.
        self.sources: list[tuple[Term, Term | None]] = [(body, None) for body in written]
        for body in written:
            is_power = body.op == "pow" and body.args[1].op == "num" and body.args[1].data >= 1
            if (is_power or body.op == "abs") and len(collect(body.args[0], self.x)) > 1:
                self.sources.append((body.args[0], body))
        self._plans: dict[tuple[Monomial, int], Domination | None] = {}

    def proof(self) -> Proof | None:
        """Of the goal, if its function is a monomial for which there is a plan."""
        parts = collect(self.body, self.x)
        if len(parts) != 1 or P.constant(1) not in parts.values():
            return None
        (monomial,) = parts
        # The kernel's own rule is shorter for what is bounded.
        if all(self._size(atom) is not None for atom, _ in monomial):
            return None
        depth = next((d for d in range(1, MAX_DEPTH + 1) if self._plan(monomial, d, is_goal=True)), None)
        return None if depth is None else self.forward.conclude(self._follow(monomial, depth))

    def _follow(self, monomial: Monomial, depth: int) -> bool:
        if not monomial or normal(term_of(monomial)) in self.known:
            return True
        reason = self._plans[monomial, depth]
        if reason is None or not all(self._follow(part, depth - 1) for part in reason.needs):
            return False
        self.known.add(normal(term_of(monomial)))
        return bool(reason.step())

    def _plan(self, monomial: Monomial, depth: int, is_goal: bool = False) -> bool:
        if not monomial or normal(term_of(monomial)) in self.known:
            return True
        if (monomial, depth) not in self._plans:
            reasons = self._reasons(monomial) if depth else iter(())
            found = next((r for r in reasons if all(self._plan(m, depth - 1) for m in r.needs)), None)
            if found is None and not is_goal and self._has_a_formula(monomial):
                found = Domination([], partial(self._have, term_of(monomial)))
            self._plans[monomial, depth] = found
        return self._plans[monomial, depth] is not None

    def _has_a_formula(self, monomial: Monomial) -> bool:
        """Whether the law or the monomial has a shape from which the mean may be computed."""
        is_explicit = self.law.op not in ("var", "conditional")
        is_shared = any(
            h.op == "forall" and h.args[0].args[0].op == "eq" for h in self.forward.goal.hypotheses
        )
        return (is_explicit or is_shared or monomial[0][0].op in ("sum", "sup")) and len(monomial) == 1

    def _have(self, body: Term) -> bool:
        return self.forward.have(b.Integrable(body, self.x, self.law), self.prover.guess)

    def _reasons(self, monomial: Monomial) -> Iterator[Domination]:
        term = term_of(monomial)
        for place, (atom, k) in enumerate(monomial):
            if (size := self._size(atom)) is not None:
                lowered = ((atom, k - 1),) if k > 1 else ()
                rest = (*monomial[:place], *lowered, *monomial[place + 1 :])
                values = {"U": lam(self.x, atom), "V": lam(self.x, term_of(rest)), "t": size}
                yield Domination([rest], partial(self._use, "bounded_factor", **values))
                break
        for source, larger in self.sources:
            parts = collect(source, self.x)
            if P.as_constant(parts.get(monomial, {})):
                others = [other for other in parts if other != monomial]
                yield Domination(others, partial(self._isolate, monomial, source, parts, larger))
        if len(monomial) == 1:
            ((atom, k),) = monomial
            base = atom.args[0] if atom.op == "abs" else atom
            for source, _ in self.sources:
                for higher in collect(source, self.x):
                    is_alike = len(higher) == 1 and higher[0][0] in (base, normal(abs(base)))
                    if is_alike and higher != monomial and degree(higher) >= k:
                        yield Domination([higher], partial(self._dominate, term, term_of(higher)))
        for left, right in _halves(monomial):
            values = {"X": lam(self.x, term_of(left)), "Y": lam(self.x, term_of(right))}
            squares = [tuple((atom, 2 * k) for atom, k in half) for half in (left, right)]
            yield Domination(squares, partial(self._use, "product_mean_exists", **values))

    def _size(self, atom: Term) -> Term | None:
        if atom.op in _BOUNDED:
            return b.ONE
        limits = limits_of(self.forward, self.law, self.x, atom)
        return None if limits is None else abs(limits[0]) + abs(limits[1])

    def _use(self, name: str, /, **values: Term) -> bool:
        return use(self.prover, self.forward, name, Pr=self.law, **values)

    def _dominate(self, smaller: Term, power: Term) -> bool:
        """By 1 and the size of a power that has a mean."""
        larger = lam(self.x, 1 + abs(power))
        return use(self.prover, self.forward, "dominated", D=self.law, f=lam(self.x, smaller), g=larger)

    def _isolate(
        self, monomial: Monomial, source: Term, parts: dict[Monomial, Poly], larger: Term | None
    ) -> bool:
        """The monomial is a multiple of `source`, less its other terms."""
        if larger is not None and not self._dominate(source, larger):
            return False
        factor = 1 / P.to_term(parts[monomial])
        others = [
            (-factor * P.to_term(c), lam(self.x, term_of(m))) for m, c in parts.items() if m and m != monomial
        ]
        constant = -factor * P.to_term(parts.get((), {}))
        return means.combine(self.forward, self.law, constant, [(factor, lam(self.x, source)), *others])


def _halves(monomial: Monomial) -> Iterator[tuple[Monomial, Monomial]]:
    """Two factors with no atom in common, and two of like degree."""
    if len(monomial) < 2:
        return
    yield monomial[:1], monomial[1:]
    if len(monomial) > 2:
        yield monomial[:-1], monomial[-1:]
    for place, (atom, k) in enumerate(monomial):
        if (excess := k - degree(monomial) // 2) > 0:
            yield ((atom, k - excess),), (*monomial[:place], (atom, excess), *monomial[place + 1 :])
