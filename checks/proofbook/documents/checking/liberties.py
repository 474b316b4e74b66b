"""What a proof takes for granted where it applies a fact at other values, or holds a symbol constant."""

from __future__ import annotations

from proofbook.documents.checking.readings import StepReading
from proofbook.documents.formulas.declarations import RANDOM_KINDS
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    Node,
    bound_in,
    head_of,
    indices,
    key_of,
    mentions,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.formulas.relations import are_rivals
from proofbook.documents.lexicon import BY_CHANCE
from proofbook.documents.scopes.steps import DEFINITION, StepProblem


def _is_by_chance(x: Node, problem: StepProblem) -> bool:
    """Whether the text says, or shows, that it depends on random data."""
    words = [word for key, said in problem.wording.remarks if key == key_of(x) for word in said.split()]
    is_said = problem.declared.adding(problem.described).says(x, *RANDOM_KINDS)
    return is_said or not BY_CHANCE.isdisjoint(words)


def _is_chosen(x: Node, problem: StepProblem) -> bool:
    """An estimate or an optimum is seldom independent of what it was chosen from."""
    values = [f.relation.right for f in problem.facts if key_of(head_of(f.relation.left)) == key_of(x)]
    return "hat" in x.text or any(value.op == "operator" for value in (x, *values))


def put_under_means(reading: StepReading, problem: StepProblem) -> list[Node]:
    """What took the place of a parameter under a mean. What holds of each fixed h may fail of ĥ."""
    found, bound = [], bound_in(*reading.form.relation.sides, *problem.relation.sides)
    for place, parameter, value in reading.put:
        fact = problem.facts[place]
        means = [part for part in walk(*fact.relation.sides) if part.op in AVERAGES]
        if fact.origin != DEFINITION and any(mentions(mean, parameter) for mean in means):
            is_lemma = problem.declared.adding(problem.described).says(parameter, *RANDOM_KINDS)
            is_lemma |= parameter.text[0].isupper()  # It is itself about any random variable.
            own = [x for x in walk(value) if x.op == "operator" or x in symbols(value)]
            found += [] if is_lemma else [x for x in own if x != parameter and x not in bound]
    return list(dict.fromkeys(found))


def is_contradicted(reading: StepReading, problem: StepProblem) -> bool:
    """Whether it needs a case that the text has left, or takes as constant what the text makes random."""
    guards = [*reading.form.guards, *[guard for given in reading.givens for guard in given.guards]]
    supposed = [fact.relation for fact in problem.facts if fact.is_in_force and not fact.every]
    if any(
        are_rivals(relation, guard) and guard not in supposed for relation in supposed for guard in guards
    ):
        return True
    sets = {r.left: r.right for r in supposed if r.op == "eq" and head_of(r.right).text == "set@@"}
    if any(guard.op == "eq" and sets.get(guard.left, guard.right) != guard.right for guard in guards):
        return True
    if reading.style.symmetric and any("symmetric" in said for _, said in problem.wording.remarks):
        return True
    put, constants = put_under_means(reading, problem), reading.translation.constants
    held = [*put, *constants, *symbols(*[index for x in constants for index in indices(x)])]
    return any(_is_by_chance(x, problem) for x in held) or any(_is_chosen(x, problem) for x in put)


def not_random(reading: StepReading, problem: StepProblem) -> list[str]:
    """The conditions that `put_under_means` calls for."""
    return [f"{plain_name(x)} is not random" for x in put_under_means(reading, problem)]


def widened(reading: StepReading, problem: StepProblem) -> list[tuple[int, str]]:
    """The facts that were used at other indices, though the text has no "for all", with those indices."""
    pairs = [(place, x.text) for place, x, _ in reading.put if x in problem.facts[place].implied]
    return list(dict.fromkeys(pairs))
