"""Sets aside what the words have said of a symbol's shape, where a formula cannot be read with it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from proofbook.documents.formulas.declarations import ARRAY_KINDS, Said, covers
from proofbook.documents.formulas.nodes import (
    RANGED,
    Node,
    bound_in,
    head_of,
    key_of,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.scopes.steps import StepProblem

_SHAPES = (*ARRAY_KINDS, "real", "invertible")
_MOST_SUBJECTS = 6


def without_kinds(problem: StepProblem) -> Iterator[StepProblem]:
    """With fewer descriptions, the fewest left out first. The reading is then one of two.

    What the text says in the step's own section is kept, unless the symbol is bound or counts something.
    """
    sides = problem.relation.sides
    heads = [head_of(part) for part in walk(*sides) if part.op in ("sym", "call")]
    limits = symbols(*[limit for part in walk(*sides) if part.op in RANGED for limit in part.args[2:]])
    applied = [part.args[0] for part in walk(*sides) if part.op == "call"]
    local = {*bound_in(*sides), *limits, *applied}

    def is_doubtful(kind: str, subject: Node) -> bool:
        is_used_otherwise = subject in local or (key_of(subject) in problem.arrays) == (kind == "real")
        is_entry = subject not in heads
        return any(covers(subject, x) for x in heads) and (
            key_of(subject) in problem.stale or is_used_otherwise or is_entry
        )

    said = [(kind, x) for kind, subjects in problem.described if kind in _SHAPES for x in subjects]
    doubtful = list(dict.fromkeys(x for kind, x in said if is_doubtful(kind, x)))[:_MOST_SUBJECTS]
    choices = [*combinations(doubtful, 1), *combinations(doubtful, 2), tuple(doubtful)]
    for dropped in dict.fromkeys(filter(None, choices)):
        yield _without(problem, dropped)


def _without(problem: StepProblem, dropped: tuple[Node, ...]) -> StepProblem:
    described = tuple(
        Said(kind, tuple(x for x in subjects if kind not in _SHAPES or x not in dropped))
        for kind, subjects in problem.described
    )
    notes = [f"{plain_name(x)} has here another shape than the text gave it before" for x in dropped]
    wording = problem.wording._replace(ambiguities=(*problem.wording.ambiguities, *notes))
    return problem._replace(described=described, wording=wording)
