"""What a proof takes for granted where it applies a fact at other values, or holds a symbol constant."""

from __future__ import annotations

from proofbook.documents.checking.readings import StepReading
from proofbook.documents.formulas.declarations import RANDOM_KINDS
from proofbook.documents.formulas.nodes import (
    AVERAGES,
    INDEX_LETTERS,
    NO_LAW,
    ONE,
    Node,
    bound_in,
    head_of,
    indices,
    key_of,
    keys_in,
    mentions,
    node,
    plain_name,
    symbol,
    symbols,
    walk,
)
from proofbook.documents.formulas.relations import are_opposed
from proofbook.documents.lexicon import BY_CHANCE
from proofbook.documents.scopes.steps import DEFINITION, StepProblem
from proofbook.documents.scopes.traits import Trait

_OF_REALS = ("abs", "norm", "inner", "sqrt", "log", "variance", "covariance")  # Others have other laws.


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


def _is_ahead(x: Node, laws: set[Node]) -> bool:
    """Whether it is an x_{t+1} under a mean given the past at t."""
    times = [node("add", symbol(law.args[1].text), ONE) for law in laws if law != NO_LAW]
    return any(index in times for index in indices(x))


def _holds_still_what_varies(reading: StepReading, problem: StepProblem) -> bool:
    """What is random may be constant under a mean that is conditional, or draws something else."""
    means = [part for part in walk(*problem.relation.sides) if part.op in AVERAGES]
    laws, constants = {mean.args[0] for mean in means}, reading.translation.constants
    is_partial = any(len(mean.args) > 2 and mean.op != "covariance" for mean in means) or any(
        law.args[0].args or law.args[1].text[:1] in INDEX_LETTERS for law in laws - {NO_LAW}
    )
    averaged = [part for part in walk(*reading.form.relation.sides) if part.op in AVERAGES]
    operands = walk(*[mean.args[1] for mean in averaged])
    inside = {head_of(x) for x in operands if x.op in ("sym", "call", "opaque")}
    if len(averaged) > 1 and constants and inside <= {*constants}:
        return True  # Nobody takes several means of constants alone.
    random = () if is_partial else problem.wording.having(Trait.RANDOM)
    dependent = problem.wording.having(Trait.DEPENDENT)
    return any(key_of(x) in random or _is_ahead(x, laws) for x in constants) or any(
        key_of(x) in dependent for x in reading.translation.held_fixed
    )


def _overrules_a_trait(reading: StepReading, problem: StepProblem) -> bool:
    """An identity of polynomials holds of complex numbers too, and one without products of operators."""
    wording, translation, op = problem.wording, reading.translation, problem.relation.op
    is_asymmetric = wording.having(Trait.ASYMMETRIC) or any(
        "symmetric" in said for _, said in wording.remarks
    )
    if reading.style.symmetric and is_asymmetric:
        return True
    parts = list(walk(*problem.relation.sides, *reading.form.relation.sides))
    if any(part.op in _OF_REALS and keys_in(part) & wording.having(Trait.COMPLEX) for part in parts):
        return True
    factors = set(map(key_of, translation.reals)) & wording.having(Trait.NONCOMMUTING)
    if op == "eq" and any(part.op in ("mul", "pow") and len(keys_in(part) & factors) > 1 for part in parts):
        return True
    return _holds_still_what_varies(reading, problem)


def is_contradicted(reading: StepReading, problem: StepProblem) -> bool:
    """Whether it needs a case that the text has left, or takes a symbol for what the text says it is not."""
    guards = [*reading.form.guards, *[guard for given in reading.givens for guard in given.guards]]
    supposed = [fact.relation for fact in problem.facts if fact.is_in_force and not fact.every]
    if any(
        are_opposed(relation, guard) and guard not in supposed for relation in supposed for guard in guards
    ):
        return True
    sets = {r.left: r.right for r in supposed if r.op == "eq" and head_of(r.right).text == "set@@"}
    if any(guard.op == "eq" and sets.get(guard.left, guard.right) != guard.right for guard in guards):
        return True
    if _overrules_a_trait(reading, problem):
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
