"""A claim at one shape, as conditions on real parameters, with its equations solved."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from proofbook.language import build as b
from proofbook.language.build import FALSE, ZERO, conjuncts
from proofbook.language.memory import remembered
from proofbook.language.signature import MIRRORED, OPPOSITE
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, as_term, open_lam, substitute, variables
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.folding import combine, folded, merged
from proofbook.numerics.grounding import Grounder, Ungroundable
from proofbook.numerics.solver import solutions
from proofbook.numerics.templates import Templates, open_sorts

_SOLVED_SIZE, _STEPS_FOR_A_GIVEN = 400, 5000


class Limits(NamedTuple):
    """What the conditions say of one parameter alone. None is no limit."""

    low: Fraction | None = None
    high: Fraction | None = None
    low_open: bool = False
    high_open: bool = False

    def admits(self, x: Fraction) -> bool:
        above = self.low is None or x > self.low or (x == self.low and not self.low_open)
        return above and (self.high is None or x < self.high or (x == self.high and not self.high_open))

    @property
    def is_empty(self) -> bool:
        return self.low is not None and self.high is not None and not self.admits((self.low + self.high) / 2)

    def narrowed(self, op: str, limit: Fraction) -> Limits:
        if op in ("ge", "gt") and self._replace(high=None).admits(limit):
            return self._replace(low=limit, low_open=op == "gt")
        if op in ("le", "lt") and self._replace(low=None).admits(limit):
            return self._replace(high=limit, high_open=op == "lt")
        return self


@remembered(1 << 12)
def _positive(statement: Term) -> Term:
    """The statement with each negation taken into the comparisons, so that an undefined one is never met."""
    if statement.op in ("and", "or"):
        return combine(statement.op, *map(_positive, statement.args))
    inner = statement.args[0] if statement.op == "not" else statement
    if inner is statement:
        return statement
    if inner.op in ("and", "or"):
        return combine("and" if inner.op == "or" else "or", *[_positive(b.Not(part)) for part in inner.args])
    return combine(OPPOSITE[inner.op], *inner.args)


def _limit(condition: Term) -> tuple[Term, str, Fraction] | None:
    if condition.op in MIRRORED:
        left, right = condition.args
        if left.op == "var" and right.op == "num":
            return left, condition.op, right.data
        if left.op == "num" and right.op == "var":
            return right, MIRRORED[condition.op], left.data
    return None


class Problem:
    """Parameters are wanted that meet the `conditions`, and the `target` by as wide a margin as may be.

    The `givens` and the `goal` hold no abbreviation. A given that cannot be unrolled is left out: whoever
    uses a solution has to check it anyway. Raises `Ungroundable` if the goal cannot be.
    """

    def __init__(
        self,
        givens: Sequence[Term],
        goal: Term,
        values: Mapping[Term, Term],
        templates: Templates,
        reach: int,
    ) -> None:
        self.values, self.templates = dict(values), templates
        self._grounder = Grounder(templates.shape, values, templates.positive, reach)
        self.definitions: dict[Term, Term] = {}
        self.limits: dict[Term, Limits] = {}
        self.conditions: list[Term] = []
        self._statements = givens, goal
        self.target = b.TRUE

    @property
    def steps(self) -> int:
        """The work so far, in the evaluator's steps."""
        return self._grounder.steps

    @property
    def is_sampled(self) -> bool:
        """Whether the conditions are only some instances of the givens."""
        return self._grounder.is_sampled

    @property
    def is_rough(self) -> bool:
        """Whether an integral or a series was approximated."""
        return self._grounder.is_rough

    def unroll(self, steps: int) -> bool:
        """Make the conditions and the target, in so many steps. False if the givens plainly fail."""
        givens, goal = self._statements
        found: list[Term] = []
        for given in givens:
            self._grounder.last_step = min(self.steps + _STEPS_FOR_A_GIVEN, steps * 2 // 3)
            with suppress(Ungroundable):
                found += conjuncts(_positive(self._ground(given)))
            if FALSE in found:
                return False
        self._grounder.last_step = steps
        wanted = conjuncts(_positive(self._ground(goal)))
        self._grounder.last_step += _STEPS_FOR_A_GIVEN
        found += conjuncts(b.And(*[self._grounder.value(term > 0) for term in self.templates.positive]))
        self.conditions = list(dict.fromkeys(found))
        self.target = b.And(*[part for part in wanted if part not in found])
        for x, op, value in filter(None, map(_limit, self.conditions)):
            self.limits[x] = self.limits.get(x, Limits()).narrowed(op, value)
        return FALSE not in self.conditions and not any(limits.is_empty for limits in self.limits.values())

    def _ground(self, statement: Term) -> Term:
        """A value that is said to exist gets a template of its own."""
        if statement.op == "and":
            return b.And(*map(self._ground, statement.args))
        if statement.op == "exists" and not self.templates.shape.is_discrete(statement.args[0].data):
            x, body = open_lam(statement.args[0], *self._grounder.values)
            self._grounder.values[x] = self.templates.value(x.sort)
            return self._ground(body)
        result: Term = self._grounder.value(statement)
        return result

    def solve_equations(self, random: Random, leave: float = 0, with_target: bool = True) -> None:
        """Let each equation determine a parameter. With the chance `leave`, a hard one is left alone."""
        wanted = [*self.conditions, *conjuncts(self.target if with_target else b.TRUE)]
        equations = [condition for condition in wanted if condition.op == "eq"]
        equations.sort(key=lambda equation: not any(self._is_lone(x, equation) for x in equation.args))
        for equation in equations:
            lone = [x for x in equation.args if self._is_lone(x, equation)]
            if self._define(equation, lone) or random.random() < leave or self._follows(equation):
                continue
            # A step function meets an equation on a whole interval, and solving would only flatten it.
            if any(part.op in ("indicator", "sign") for part in subterms(equation)) and random.random() < 0.8:
                continue
            if not self._define(equation, self._ranked(equation, random)):
                spelt_out = self._spelt_out(equation)
                if spelt_out != equation and spelt_out.op == "eq" and spelt_out.size < _SOLVED_SIZE:
                    self._define(spelt_out, self._ranked(spelt_out, random))

    def _follows(self, equation: Term) -> bool:
        """Whether an equation holds at a generic point, and so by the definitions that were made already."""
        if equation.free.isdisjoint(self.definitions):
            return False
        generic = {x: Fraction(3 + x.key % 89, 101) for x in self._reach(equation.free)}
        evaluator = Evaluator(20)
        holds = evaluator.accepts(equation, {**generic, **self.definitions})
        self._grounder.steps += evaluator.steps_used
        return holds

    def _breaks_a_condition(self, x: Term, number: Term) -> bool:
        strict = [condition for condition in self.conditions if x in condition.free and condition.op != "eq"]
        return any(folded(substitute(condition, {x: number})) == FALSE for condition in strict[:6])

    def _is_lone(self, x: Term, equation: Term) -> bool:
        return x.op == "var" and sum(x in side.free for side in equation.args) == 1

    def _ranked(self, equation: Term, random: Random) -> list[Term]:
        """The parameters of an equation: first those that are no weights and have no limits."""
        weights = self.templates.weights
        return sorted(
            variables(equation), key=lambda x: 2 * (x in weights) + (x in self.limits) + 1.5 * random.random()
        )

    def _define(self, equation: Term, candidates: Sequence[Term]) -> bool:
        fallback = None
        for x in candidates:
            if x in self.definitions or x in self._reach(equation.free - {x}):
                continue
            self._grounder.steps += min(equation.size, _SOLVED_SIZE)
            for root in map(folded, solutions(equation.args[0], equation.args[1], x)[:1]):
                if root.op == "num" and self._breaks_a_condition(x, root):
                    continue
                # A rational solution gives a witness that is easier to read, and to confirm.
                if all(
                    part.op not in ("sqrt", "log", "pow") or part in set(subterms(equation))
                    for part in subterms(root)
                ):
                    self.definitions[x] = root
                    return True
                fallback = fallback or (x, root)
        if fallback:
            self.definitions[fallback[0]] = fallback[1]
        return fallback is not None

    def _reach(self, start: frozenset[Term]) -> frozenset[Term]:
        """Some parameters, with all those that their values are computed from."""
        further = start.union(*[self.definitions[x].free for x in start if x in self.definitions])
        return start if further == start else self._reach(further)

    def _spelt_out(self, term: Term) -> Term:
        while defined := {x: self.definitions[x] for x in term.free if x in self.definitions}:
            term = substitute(term, defined)
        return folded(term)

    @property
    def used(self) -> frozenset[Term]:
        """The parameters that matter."""
        return self._reach(self.target.free.union(*[condition.free for condition in self.conditions]))

    @property
    def unknowns(self) -> list[Term]:
        """Those of them that no equation determines."""
        used = self.used
        return [x for x in self.templates.parameters if x in used and x not in self.definitions]

    @property
    def requirements(self) -> list[Term]:
        """The conditions, less those that the limits of the unknowns stand for."""
        return [c for c in self.conditions if (found := _limit(c)) is None or found[0] in self.definitions]

    def point(self, chosen: Mapping[Term, Fraction | Term]) -> dict[Term, Term]:
        """Each parameter's exact value. One that does not matter repeats its neighbour, or is 0 or 1."""
        values = {x: as_term(value) for x, value in chosen.items()}
        for template in self.values.values():
            _repeat_neighbours(template, values, self.definitions)
        for x in self.templates.parameters:
            if x not in self.definitions:
                values.setdefault(
                    x,
                    b.ONE
                    if x in self.values.values() or any(x in t.free for t in self.templates.positive)
                    else ZERO,
                )

        def resolve(x: Term) -> Term:
            if x not in values:
                definition = self.definitions[x]
                values[x] = folded(substitute(definition, {y: resolve(y) for y in definition.free}))
            return values[x]

        return {x: resolve(x) for x in self.templates.parameters}

    def instance(self, point: Mapping[Term, Term]) -> tuple[tuple[Term, Term], ...]:
        """The claim's variables, with their values at these parameters."""
        sorts, values = self.templates.shape.sorts, dict(point)

        def resolve(x: Term) -> Term:
            if x not in values:
                template = self.values[x]
                inner = {y: resolve(y) for y in template.free}
                is_general = not self.values.keys().isdisjoint(inner) or open_sorts([template])
                values[x] = merged(folded(substitute(template, inner, sorts if is_general else None)))
            return values[x]

        return tuple((x, resolve(x)) for x in self.values)


def _repeat_neighbours(template: Term, values: dict[Term, Term], defined: Mapping[Term, Term]) -> None:
    for part in subterms(template, closed=False):
        entries = []
        while part.op == "ite":
            entries.append(part.args[1])
            part = part.args[2]
        entries = [x for x in (*entries, part) if entries and x.op == "var"]
        for order in (entries, entries[::-1]):
            for earlier, x in zip(order, order[1:], strict=False):
                if earlier in values and x not in defined:
                    values.setdefault(x, values[earlier])
