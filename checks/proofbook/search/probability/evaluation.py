"""Rewrites means as polynomials in the simplest means: those of monomials that nothing takes apart."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import MAX_UNROLLED_TERMS, normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, lam, make, open_lam
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import surface
from proofbook.search.core.hypotheses import instantiate
from proofbook.search.core.steps import Forward, detach, need
from proofbook.search.core.tactics import Search
from proofbook.search.logic import equations
from proofbook.search.probability import conditioning, means
from proofbook.search.probability.arithmetic import forget_steps, has_mean, means_in, vector_means_in
from proofbook.search.probability.independence import twins
from proofbook.search.probability.monomials import collect
from proofbook.search.probability.scopes import almost_surely, chained, for_all, rewritten

MAX_MEANS = 80


def detach_evident(prover: Search, forward: Forward, start: int) -> None:
    """Bring out what the hypotheses from `start` on say of means under a guard that is evident."""
    for hypothesis in forward.goal.hypotheses[start:]:
        if hypothesis.op == "implies" and has_mean(hypothesis.args[1]):
            is_new = not set(b.conjuncts(hypothesis.args[1])) <= set(forward.goal.hypotheses)
            if is_new and forward.have(hypothesis.args[0], prover.evident):
                detach(forward, hypothesis)


class MeanValues:
    """`values` has each mean that was met, by its normal form. `working` are the equations on the way, and
    `instances` are what the universal hypotheses say of those means."""

    def __init__(self, prover: Search, forward: Forward) -> None:
        self.prover, self.forward = prover, forward
        self.values: dict[Term, Term] = {}
        self.working: set[Term] = set()
        self.instances: set[Term] = set()
        self._open: set[Term] = set()
        samples = [t for t in subterms(forward.goal.conclusion) if t.op == "power"]
        self._sizes = list(dict.fromkeys(law.args[1] for law in samples))

    def changes(self, *terms: Term) -> dict[Term, Term]:
        """The value of each mean in these terms that is not among the simplest. The equations are known."""
        for term in surface(*terms):
            if term.op in ("dot", "trace") and has_mean(term):
                self.prover.attempt(partial(self._pass_through, term), Allowance.GUESS)
        found = {mean: self._value(mean) for mean in (*vector_means_in(*terms), *means_in(*terms))}
        return {mean: value for mean, value in found.items() if normal(value) != normal(mean)}

    def evaluated(self, term: Term) -> Term:
        """A number in the simplest means, with its equation added; or a hypothesis, added in that form."""
        changes = self.changes(term)
        count = len(self.forward.goal.hypotheses)
        result = rewritten(self.forward, term, changes)
        self.working.update(h for h in self.forward.goal.hypotheses[count:] if h != result)
        return result

    def specialise(self, about: Term) -> None:
        """Use the universal hypotheses at the terms of `about`."""
        count = len(self.forward.goal.hypotheses)
        instantiate(self.prover, self.forward, about)
        detach_evident(self.prover, self.forward, count)
        self.instances.update(self.forward.goal.hypotheses[count:])

    @contextmanager
    def _working(self) -> Iterator[None]:
        before = self.forward.goal
        try:
            yield
        finally:
            forget_steps(self.forward, before)
            self.working.update(self.forward.goal.hypotheses[len(before.hypotheses) :])

    def _value(self, mean: Term) -> Term:
        key = normal(mean)
        if key in self._open or (key not in self.values and len(self.values) >= MAX_MEANS):
            return mean
        if key not in self.values:
            self._open.add(key)
            try:
                value = self.prover.attempt(partial(self._reduce, mean), Allowance.DEAR_TACTIC)
            finally:
                self._open.discard(key)
            self.values[key] = mean if value is None else value
        return self.values[key]

    def _reduce(self, mean: Term) -> Term | None:
        key = normal(mean)
        if not s.is_number(mean.sort):
            return self._of_a_vector(mean)
        is_spelt_out = key.op != "expect" if mean.op == "expect" else _is_short(mean)
        if is_spelt_out:
            self._open.discard(key)
            return self.evaluated(key)
        if mean.op != "expect":
            with self._working():
                steps = self._of_terms(mean)
                if not steps or not chained(self.forward, mean, *steps):
                    return None
            # The hypotheses may speak of a mean that has come out of the terms.
            for outside in means_in(steps[-1]):
                if outside.op == "expect":
                    self._value(outside)
            return steps[-1]
        self.specialise(mean)
        with self._working():
            step = self._of_a_mean(mean)
        if step is None:
            return self._given_value(mean)
        value = self.evaluated(step)
        with self._working():
            return value if chained(self.forward, mean, step, value) else None

    def _of_a_mean(self, mean: Term) -> Term | None:
        """What one step makes of a mean, if anything."""
        prover, forward = self.prover, self.forward
        law, f = mean.args
        for size in self._sizes if law.op == "power" else ():
            if normal(size) != normal(law.args[1]) and means.on_a_shorter_sample(prover, forward, mean, size):
                return make("expect", make("power", law.args[0], size), f)
        count = len(forward.goal.hypotheses)
        if means.compute(prover, forward, law, f) or means.expand(prover, forward, law, f):
            equations.spell_out(forward, *forward.goal.hypotheses[count:])
            for step in means.stated_values(forward.goal, mean):
                if all(normal(part) not in self._open for part in means_in(step)):
                    return step
        if (g := with_inner_values(prover, forward, law, f)) and means.equate(prover, forward, law, f, g):
            return make("expect", law, g)
        # The means inside an event or a function are evaluated too, so that equal events look alike.
        inside = [t for t in subterms(f) if t.op == "expect" and s.is_number(t.sort)]
        step = rewritten(forward, mean, self.changes(*inside))
        return None if normal(step) == normal(mean) else step

    def _of_a_vector(self, mean: Term) -> Term | None:
        """A hypothesis may give it, or that of a vector with the same distribution."""
        self.specialise(mean)
        if (value := self._given_value(mean)) is not None:
            return value
        law, f = mean.args
        x, body = open_lam(f, *self.forward.goal.terms)
        if conditioning.by_the_tower_law(self.prover, self.forward, law, x, body):
            plain = make("expect", law, body.args[1])
            value = self._value(plain)
            return value if chained(self.forward, mean, plain, value) else None
        for values in twins(self.forward, law, x, body):
            if self.prover.use(self.forward, "same_distribution_vectors", **values):
                twin = b.Expect(call(values["f"], call(values["Y"], x)), x, law)
                value = self._value(twin)
                return value if chained(self.forward, mean, twin, value) else None
        return None

    def _given_value(self, mean: Term) -> Term | None:
        """What a hypothesis says that one of the simplest means is, if that has no mean in it."""
        return next((v for v in means.stated_values(self.forward.goal, mean) if not has_mean(v)), None)

    def _of_terms(self, binder: Term) -> list[Term]:
        """The steps to a sum or a product with each term evaluated."""
        prover, forward = self.prover, self.forward
        f, low, high = binder.args
        i, term = open_lam(f, binder, *forward.goal.terms)
        place = self._diagonal(binder, i, term) if binder.op == "sum" else None
        guard = b.And(b.between(i, low, high), b.TRUE if place is None else b.Ne(i, place))
        equation = for_all(
            forward, i, guard, lambda inner: b.Eq(term, MeanValues(prover, inner).evaluated(term))
        )
        if equation is None:
            return []
        g = lam(i, equation.args[1])
        steps = [make(binder.op, g, low, high)]
        if place is not None:
            need(prover.use(forward, "sum_except", f=f, g=g, a=low, n=high, k=place))
            steps = [steps[0] + call(f, place) - call(g, place)]
            steps.append(rewritten(forward, steps[0], self.changes(call(f, place), call(g, place))))
        elif normal(equation) != b.TRUE:
            need(prover.use(forward, f"{binder.op}_congr", f=f, g=g, a=low, b=high))
        factor = normal(equation.args[1])
        is_power = binder.op == "product" and i not in factor.free
        if is_power and prover.use(forward, "product_const", c=factor, a=low, b=high):
            steps.append(factor ** normal(high - low + 1))
        steps.append(self.counted(normal(steps[-1]), low, high))
        return [] if normal(steps[-1]) == normal(binder) else steps

    def _diagonal(self, total: Term, i: Term, term: Term) -> Term | None:
        """The one other index, within the range, at which a mean in the i-th term reads the same family."""
        reads = [
            t for t in subterms(term, closed=False) if t.op in ("apply", "at") and t.args[1].sort == s.INT
        ]
        ours = {t.args[0] for t in reads if t.args[1] == i and t.loose}
        places = {t.args[1] for t in reads if t.args[0] in ours and t.loose and not t.args[1].loose} - {i}
        if len(places) != 1 or i in (place := places.pop()).free:
            return None
        return (
            place
            if self.forward.have(b.between(place, total.args[1], total.args[2]), self.prover.evident)
            else None
        )

    def counted(self, value: Term, low: Term, high: Term) -> Term:
        """`value` with n for max(0, n), which is how the normal form counts the terms of a sum."""
        count = normal(high - low + 1)
        cautious = normal(b.Max(0, count))
        if cautious in surface(value) and self.forward.have(b.Eq(cautious, count), self.prover.glance):
            return rewritten(self.forward, value, {cautious: count})
        return value

    def _pass_through(self, product: Term) -> None:
        """An inner product, a form or a trace passes through the mean of a vector or of a matrix."""
        count = len(self.forward.goal.hypotheses)
        if product.op == "trace":
            (matrix,) = product.args
            identity = Term("identity", (), matrix.sort.args[0])
            factor, mean = matrix.args if matrix.op == "matmul" else (identity, matrix)
            if mean.op == "expect":
                self.prover.use(self.forward, "trace_mean", D=mean.args[0], F=mean.args[1], M=factor)
        for u, v in (product.args, product.args[::-1]) if product.op == "dot" else ():
            if v.op == "expect":
                self.prover.use(self.forward, "vector_mean", D=v.args[0], f=v.args[1], u=u)
            elif v.op == "matmul" and v.args[0].op == "expect":
                law, function = v.args[0].args
                self.prover.use(self.forward, "matrix_mean", D=law, F=function, u=u, v=v.args[1])
        equations.spell_out(self.forward, *self.forward.goal.hypotheses[count:])
        for added in self.forward.goal.hypotheses[count:]:
            for mean in means_in(added) if added.op == "eq" else ():
                self._value(mean)


def with_inner_values(prover: Search, forward: Forward, law: Term, f: Term) -> Term | None:
    """`f` with its means over a further draw evaluated, if that changes it. Their equality is added."""
    x, body = open_lam(f, *forward.goal.terms)
    inner = [mean for mean in means_in(body) if x in mean.free and mean.op == "expect"]
    if all(mean.args[0].op == "conditional" or _is_a_monomial(mean.args[1]) for mean in inner):
        return None

    def derive(point: Forward) -> Term | None:
        value = MeanValues(prover, point).evaluated(body)
        return None if normal(value) == normal(body) else b.Eq(body, value)

    equation = almost_surely(forward, law, x, derive)
    return None if equation is None else lam(x, equation.args[1])


def _is_a_monomial(f: Term) -> bool:
    y, body = open_lam(f)
    return list(collect(body, y).values()) == [P.constant(1)]


def _is_short(binder: Term) -> bool:
    """Whether the normal form writes out the terms of a sum or a product."""
    low, high = map(normal, binder.args[1:])
    return low.op == high.op == "num" and high.data - low.data < MAX_UNROLLED_TERMS
