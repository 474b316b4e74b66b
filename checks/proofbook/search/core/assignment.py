"""Finding the instance of a general statement that fits a term."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language import sorts as s
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Term, call, fresh, lam, var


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
