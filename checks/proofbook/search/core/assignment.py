"""Values for the variables of a general statement, and the sorts that they imply."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.language import sorts as s
from proofbook.language.sorts import Sort, SortError
from proofbook.language.terms import Term


def unify_sorts(general: Sort, special: Sort, sorts: dict[Sort, Sort], exact: bool = False) -> None:
    """Add to `sorts` what the sort variables of `general` stand for in `special`."""
    if general.kind in ("space", "dimension"):
        sorts.setdefault(general, special if exact else s.widen(special))
    for index, (inner, other) in enumerate(zip(general.args, special.args, strict=False)):
        unify_sorts(inner, other, sorts, exact=not (s.is_function(general) and index))


@dataclass
class Assignment:
    """What a user or a tactic gives for the variables of a result."""

    values: dict[Term, Term] = field(default_factory=dict)
    sorts: dict[Sort, Sort] = field(default_factory=dict)

    def assign(self, variable: Term, value: Term) -> None:
        """Give a variable its value, and learn from that what its sort variables stand for."""
        unify_sorts(variable.sort, value.sort, self.sorts)
        if not s.fits(value.sort, s.replace_sorts(variable.sort, self.sorts)):
            raise SortError(
                f"{value} is {value.sort}, and cannot stand for {variable}, which is {variable.sort}"
            )
        self.values[variable] = value

    @property
    def parameters(self) -> tuple[Values, Sorts]:
        return tuple(self.values.items()), tuple((a, b) for a, b in self.sorts.items() if a != b)
