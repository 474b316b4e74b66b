"""Finds the functions that a goal applies, what its hypotheses say of them, and where they are applied."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language import vocabulary
from proofbook.language.meaning import holds
from proofbook.language.memory import remembered
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, var
from proofbook.search.core.forms import leanings
from proofbook.search.core.steps import Forward

MAX_POINTS = 6


@dataclass(frozen=True)
class UnknownFunction:
    """A real function variable, in its last argument. `indices` are the others, as t is in f_t."""

    variable: Term
    indices: tuple[Term, ...] = ()

    @property
    def domain(self) -> s.Sort:
        """The sort of its argument."""
        return vocabulary.parameter_sorts(self.variable)[-1]

    def lemma(self, name: str) -> str:
        """The name of the toolbox's lemma for this domain."""
        return name if self.domain == s.REAL else f"{name}_vectors"

    def curried(self, variable: Term | None = None, sign: int = 1) -> Term:
        """This function, or another with the same indices, as a `lam` of one argument."""
        x = fresh("x", self.domain, *self.indices)
        value = (variable or self.variable)(*self.indices, x)
        return lam(x, value if sign > 0 else -value)

    @property
    def gradient(self) -> Term:
        """The variable for its gradient."""
        return vocabulary.gradient_variable(self.variable)

    def argument(self, term: Term) -> Term | None:
        """Where `term` applies this function or its gradient, if it does."""
        applies = term.op == "apply" and term.args[0] in (self.variable, self.gradient)
        return term.args[-1] if applies and term.args[1:-1] == self.indices else None

    def is_value(self, term: Term) -> bool:
        """Whether `term` applies the function itself."""
        return self.argument(term) is not None and term.args[0] == self.variable

    def lean(self, relation: Term, point: Term) -> int:
        """1 if the relation gains as the value at `point` grows, -1 if it loses, and else 0."""
        return leanings(relation).get(normal(self.variable(*self.indices, point)), 0)

    def points(self, goal: Goal) -> list[Term]:
        """The arguments that no binder reaches into, those of the conclusion first."""
        parts = subterms(goal.conclusion, *reversed(goal.hypotheses))
        found = [point for part in parts if (point := self.argument(part)) is not None]
        return list({normal(point): point for point in reversed(found)}.values())[::-1][:MAX_POINTS]


@remembered(1 << 12)
def unknowns(term: Term) -> tuple[UnknownFunction, ...]:
    """The functions that a statement applies, or whose gradients it does."""
    found = []
    for part in subterms(term, closed=False):
        if part.op == "apply" and part.args[0].op == "var" and not any(x.loose for x in part.args[1:-1]):
            head, sorts = part.args[0], vocabulary.parameter_sorts(part.args[0])
            function = var(head.name.removeprefix(vocabulary.NABLA), s.function(*sorts, s.REAL, borel=True))
            is_shaped = sorts[-1] == s.REAL or sorts[-1].kind == "vector"
            if is_shaped and (head == function or head == vocabulary.gradient_variable(function)):
                found.append(UnknownFunction(function, part.args[1:-1]))
    return tuple(dict.fromkeys(found))


def _instances(hypothesis: Term, indices: tuple[Term, ...]) -> Iterator[tuple[Term, Term]]:
    for index in indices:
        if hypothesis.op != "forall" or hypothesis.args[0].data != s.INT or index.sort != s.INT:
            return
        yield hypothesis, index
        hypothesis = call(hypothesis.args[0], index)


def assumed(forward: Forward, unknown: UnknownFunction, statement: Term) -> bool:
    """Whether a statement is a hypothesis. If one says it of a whole family, it is made one."""
    wanted = holds(statement)
    if wanted in forward.goal.hypotheses:
        return True
    for hypothesis in forward.goal.hypotheses if unknown.indices else ():
        steps = list(_instances(hypothesis, unknown.indices))
        if steps and call(steps[-1][0].args[0], steps[-1][1]) == wanted:
            for step in steps:
                forward.step("specialise", step)
            return True
    return False


def sign_of(forward: Forward, unknown: UnknownFunction, *opposites: Callable[[Term], Term]) -> int:
    """1 if the function has the first of two properties, -1 if it has the second, and else 0."""
    for sign, quality in zip((1, -1), opposites, strict=True):
        if assumed(forward, unknown, quality(unknown.curried())):
            return sign
    return 0


def curvature(forward: Forward, unknown: UnknownFunction) -> int:
    """1 if it is convex, -1 if it is concave, and else 0."""
    return sign_of(forward, unknown, vocabulary.convex, vocabulary.concave)


def direction(forward: Forward, unknown: UnknownFunction) -> int:
    """1 if it is increasing, -1 if it is decreasing, and else 0."""
    if unknown.domain != s.REAL:
        return 0
    return sign_of(forward, unknown, vocabulary.increasing, vocabulary.decreasing)


def _with_arguments(abbreviation: Term, *arguments: Term) -> Term:
    return abbreviation.with_args([abbreviation.args[0], *arguments])


def _alone(unknown: UnknownFunction) -> Term:
    return var("f", s.function(unknown.domain, s.REAL, borel=True))


def is_differentiable(forward: Forward, unknown: UnknownFunction) -> bool:
    """Whether a hypothesis ties the function to its gradient."""
    functions = unknown.curried(), unknown.curried(unknown.gradient)
    return assumed(forward, unknown, _with_arguments(vocabulary.differentiable(_alone(unknown)), *functions))


def constants(forward: Forward, unknown: UnknownFunction) -> Iterator[tuple[str, Term]]:
    """("smooth", L) and ("strongly convex", mu), as the hypotheses have them."""
    alone = _alone(unknown)
    for hypothesis in [h for h in forward.goal.hypotheses if h.op == "forall"]:
        if unknown.variable not in hypothesis.free and unknown.gradient not in hypothesis.free:
            continue
        for c in [part for part in subterms(hypothesis) if s.is_number(part.sort)][:MAX_POINTS]:
            lipschitz = _with_arguments(vocabulary.smooth(alone, c), unknown.curried(unknown.gradient), c)
            if assumed(forward, unknown, lipschitz):
                yield "smooth", c
            if assumed(forward, unknown, vocabulary.strongly_convex(unknown.curried(), c)):
                yield "strongly convex", c


@remembered(1 << 12)
def _defines_a_shape(hypothesis: Term) -> bool:
    """Whether it speaks of a function at every two points, as convexity and smoothness do."""
    while hypothesis.op == "forall" and hypothesis.args[0].data == s.INT:
        hypothesis = hypothesis.args[0].args[0]
    inner = hypothesis.args[0].args[0] if hypothesis.op == "forall" else b.TRUE
    return inner.op == "forall" and any(s.is_function(x.sort) for x in inner.free)


def unknowns_of(goal: Goal) -> list[UnknownFunction]:
    """The functions of a goal whose shape a hypothesis may give, those of the conclusion first."""
    shaped = frozenset().union(*[h.free for h in goal.hypotheses if _defines_a_shape(h)])
    parts = [goal.conclusion, *[h for h in goal.hypotheses if h.op != "forall"]] if shaped else []
    return list(dict.fromkeys(x for part in parts for x in unknowns(part) if x.variable in shaped))


def applies_a_function(goal: Goal) -> bool:
    """Whether some function of the goal may be known to be convex, smooth or monotone."""
    return bool(unknowns_of(goal))
