"""What a rule of reading is, and what it looks at."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from proofbook.documents.formulas.nodes import Node, Relation, head_of, key_of, keys_in, plain_name, walk
from proofbook.documents.formulas.translation import Translation
from proofbook.documents.scopes.steps import Stated, StepProblem

LONG = 24  # nodes: nobody solves an equation this long with all its symbols on both sides


class Proviso(IntEnum):
    """What a step that fails needs before it is refuted."""

    NONE = 0
    SLIP = 1  # a proved repair of one place, which may put back a lost term
    TOKEN = 2  # a proved repair of one number, sign or power
    NEVER = 3


class Case:
    """One reading of a step. `used` facts were put into it, and its points need not meet the `unmet` ones."""

    def __init__(
        self,
        problem: StepProblem,
        relation: Relation,
        translation: Translation,
        used: tuple[Stated, ...],
        unmet: tuple[Stated, ...],
        gives_a_sign: bool,
    ) -> None:
        self.problem, self.relation, self.translation = problem, relation, translation
        self.used, self.unmet, self.wording = used, unmet, problem.wording
        self.gives_a_sign = gives_a_sign

    @cached_property
    def parts(self) -> list[Node]:
        """Of both sides."""
        return list(walk(*self.relation.sides))

    @cached_property
    def names(self) -> dict[str, Node]:
        """The free symbols and unknown functions, by their keys."""
        keys = keys_in(self.relation.left) | keys_in(self.relation.right)
        heads = [head_of(part) for part in self.parts if part.op in ("sym", "call")]
        return {
            key_of(x): x for x in reversed(heads) if key_of(x) in keys and x.text not in ("zerobm", "Ibm")
        }

    @cached_property
    def is_declared(self) -> bool:
        """Whether a `proofbook:` comment bears on it, so that its other symbols are any real numbers."""
        return is_declared(self.problem)

    def declares(self, key: str) -> bool:
        """Whether a comment is about this symbol."""
        return self.problem.declared.mentions(self.names[key])

    @cached_property
    def unintroduced(self) -> list[str]:
        """The keys of the symbols of which nothing understood is said."""
        if self.is_declared and not self.wording.has_background:
            return []
        known = {*self.wording.introduced, *[key + "_" for key in self.wording.introduced]}
        return sorted(key for key in self.names if key not in known and not self.declares(key))

    @cached_property
    def particular_values(self) -> list[Node]:
        """Those of its unknown functions, unless the text has one stand for any function."""
        special = {*self.unintroduced, *[key for key, _ in self.wording.remarks]}
        calls = [part for part in self.parts if part.op == "call" and "@@" not in part.args[0].text]
        # With one bare argument, nothing is negated or swapped.
        calls = [x for x in calls if x.args[0].args or x.args[2:] or x.args[1].op not in ("sym", "num")]
        return [call for call in calls if key_of(call.args[0]) in special or set(call.text) & set("|;")]

    @cached_property
    def one_sided(self) -> list[str]:
        """The keys of the symbols that only one side has."""
        return sorted(self.names.keys() & (keys_in(self.relation.left) ^ keys_in(self.relation.right)))

    @cached_property
    def has_a_term_that_returns(self) -> bool:
        """Whether the right side lacks a term that the sides before and after it both have."""
        left, right, following = (
            {term for part in walk(*sides) if part.op == "add" for term in part.args}
            for sides in ([self.problem.relation.left], [self.problem.relation.right], self.problem.following)
        )
        return bool(left & following - right - {self.problem.relation.right})

    @cached_property
    def has_a_term_that_stays(self) -> bool:
        """Whether a bracket of the left side is on the right but for a number, or a symbol that stays."""
        kept = set(walk(self.relation.right))
        brackets = [part for part in walk(*self.relation.left.args) if part.op == "add"]
        lost = [
            term.args[0] if term.op == "neg" else term
            for bracket in brackets
            for term in bracket.args
            if _without(bracket, term) in kept
        ]
        return any(term.op == "num" or (term.op == "sym" and term in kept) for term in lost)

    def shown(self, keys: list[str]) -> str:
        """A few symbols, for a message."""
        return ", ".join(plain_name(self.names[key]) for key in keys[:4]) + (" and more" if keys[4:] else "")


def _without(bracket: Node, term: Node) -> Node:
    rest = tuple(other for other in bracket.args if other != term)
    return rest[0] if len(rest) == 1 else bracket._replace(args=rest)


def is_declared(problem: StepProblem) -> bool:
    """Whether a `proofbook:` comment is about one of a step's symbols."""
    parts = walk(*problem.relation.sides)
    return any(problem.declared.mentions(part) for part in parts if part.op in ("sym", "call"))


class Caveat(NamedTuple):
    """Why a failure may be no fault, what a proof is conditional on, and a declaration that would tell."""

    excuse: str
    condition: str = ""
    advice: str = ""  # it gives only a kind, and so never assumes the step


class Rule(NamedTuple):
    """The rule applies to the last step of the passage that it `fires` on, and not to that of `spares`."""

    id: str
    proviso: Proviso
    reason: str
    fires: str
    spares: str
    test: Callable[[Case], Caveat | None]


def rule(proviso: Proviso, fires: str, spares: str) -> Callable[[Callable[[Case], Caveat | None]], Rule]:
    """Make a rule of a test. Its name is the id, and its docstring the reason."""
    return lambda test: Rule(
        test.__name__.replace("_", "-"), proviso, test.__doc__ or "", fires, spares, test
    )
