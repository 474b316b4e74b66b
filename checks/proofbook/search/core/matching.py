"""Finding the instance of a general statement that fits a term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from proofbook.kernel import FACTS, Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.instances import Sorts, Values, instance
from proofbook.language import sorts as s
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Operand, Term, as_term, call, fresh, lam, var
from proofbook.search.core.steps import Forward


@dataclass
class Assignment:
    values: dict[Term, Term] = field(default_factory=dict)
    sorts: dict[Sort, Sort] = field(default_factory=dict)

    def assign(self, variable: Term, value: Term) -> None:
        """Give a variable its value, and learn from that what its sort variables stand for."""
        self._unify(variable.sort, value.sort)
        if not s.fits(value.sort, s.replace_sorts(variable.sort, self.sorts)):
            raise SortError(
                f"{value} is {value.sort}, and cannot stand for {variable}, which is {variable.sort}"
            )
        self.values[variable] = value

    def _unify(self, general: Sort, special: Sort, exact: bool = False) -> None:
        if general.kind in ("space", "dimension"):
            self.sorts.setdefault(general, special if exact else s.widen(special))
        for index, (inner, other) in enumerate(zip(general.args, special.args, strict=False)):
            self._unify(inner, other, exact=not (s.is_function(general) and index))

    def match(self, pattern: Term, term: Term) -> bool:
        """Extend the assignment so that `pattern` becomes `term`, or leave it as it is."""
        trial = Assignment(dict(self.values), dict(self.sorts))
        with suppress(SortError):
            if trial._match(pattern, term, {}):
                self.values, self.sorts = trial.values, trial.sorts
                return True
        return False

    def _match(self, pattern: Term, term: Term, bound: dict[Term, Term]) -> bool:
        if pattern in bound:
            return bound[pattern] == term
        head, *parameters = pattern.args if pattern.op == "apply" else (pattern,)
        if head.op == "var":
            if head in self.values or any(p not in bound for p in parameters):
                return head in self.values
            for parameter in reversed(parameters):
                term = lam(bound[parameter], term)
            if not term.free.isdisjoint(bound.values()):
                return False
            self.assign(head, term)
            return True
        if pattern.op != term.op or len(pattern.args) != len(term.args):
            return False
        if pattern.op == "lam":
            self._unify(pattern.data, term.data, exact=True)
            x = fresh(term.hint, term.data, pattern, term, *bound.values())
            # The pattern keeps its own sorts, so each side gets its own copy of the bound variable.
            y = var(x.name, pattern.data)
            return self._match(call(pattern, y), call(term, x), {**bound, y: x})
        same = pattern.op != "num" or pattern.data == term.data
        return same and all(self._match(p, t, bound) for p, t in zip(pattern.args, term.args, strict=True))

    @property
    def parameters(self) -> tuple[Values, Sorts]:
        return tuple(self.values.items()), tuple((a, b) for a, b in self.sorts.items() if a != b)


def add_fact(forward: Forward, name: str, /, **values: Operand) -> Term:
    """Add an instance of a fact, with its sorts inferred from the values, and return it."""
    formula, assignment = FACTS[name].formula, Assignment()
    by_name = {variable.name: variable for variable in formula.free}
    for key, value in values.items():
        assignment.assign(by_name[key], as_term(value))
    forward.step("fact", (name, *assignment.parameters))
    return instance(formula, *assignment.parameters)


def surface(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm that lies under no binder, parents first."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen and term.op != "lam":
            seen.add(term)
            yield term
            pending.extend(reversed(term.args))


def is_known(goal: Goal, statement: Term) -> bool:
    wanted = normal(statement)
    return wanted.op == "true" or any(normal(hypothesis) == wanted for hypothesis in goal.hypotheses)
