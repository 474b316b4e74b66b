"""What a step may take from earlier lines, and a theorem's statement from its own proof.

A proof supposes things, goes through cases and names its own symbols. A line that leans on any of that
says nothing of the statement, unless it is a choice that can be made whatever the statement's symbols are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from proofbook.documents.formulas.matching import matches
from proofbook.documents.formulas.nodes import (
    INDEX_LETTERS,
    ZERO,
    Node,
    Relation,
    bound_in,
    head_of,
    is_bold,
    is_capital,
    key_of,
    keys_in,
    mentions,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.formulas.relations import as_statement, is_plain_range
from proofbook.documents.scopes.ledger import keys_of
from proofbook.documents.scopes.links import optimum_named
from proofbook.documents.scopes.relevance import free_indices
from proofbook.documents.scopes.steps import (
    DEFINITION,
    HYPOTHESIS,
    LAPSED,
    LINE,
    RESULT,
    Premise,
    Stated,
    Step,
)

_MERE_SHAPES = ("real", "vector", "matrix", "function", "random")
_DOMAINS = {"div": "ne", "sqrt": "ge", "root": "ge", "log": "gt", "pow": "gt"}
Used = Callable[[Step], Sequence[Premise] | None]


def _keys(*trees: Node) -> set[str]:
    """With those in scripts, since x_n depends on n."""
    parts = [head_of(part) for part in walk(*trees, scripts=True) if part.op in ("sym", "call")]
    return set(map(key_of, parts)) - set(map(key_of, bound_in(*trees)))


def _about(fact: Stated) -> set[str]:
    sides = [side for relation in (fact.relation, *fact.guards) for side in relation.sides]
    return _keys(*sides) - set(map(key_of, fact.every))


def _chosen(fact: Stated) -> str | None:
    """The key of the symbol that a definition names, or that a hypothesis compares with a number."""
    if fact.origin == DEFINITION:
        return key_of(head_of(fact.relation.left))
    is_range = fact.origin == HYPOTHESIS and is_plain_range(fact.relation) and not fact.guards
    return next(iter(keys_in(fact.relation.left) | keys_in(fact.relation.right))) if is_range else None


def _is_an_instance(fact: Stated, general: Stated) -> bool:
    """A proof may repeat the theorem's t_k = 1/k for t_i."""
    ours, theirs = (as_statement(one.relation) for one in (general, fact))
    return matches(ours, theirs, general.every, {})


def _domain(value: Node) -> Iterator[Relation]:
    """What a formula needs to have a value."""
    for part in [part for part in walk(value) if part.op in _DOMAINS]:
        inside, power = part.args[part.op == "div"], part.args[-1].text
        is_array = any(is_capital(x) or is_bold(x) for x in symbols(inside))
        is_total = part.op == "pow" and (is_array or power.isdigit() or power in INDEX_LETTERS)
        if not is_total and unknowns(inside) and not any(mentions(inside, x) for x in bound_in(value)):
            yield Relation(_DOMAINS[part.op], inside, ZERO)


def _with_domains(premise: Premise, below: Iterable[Premise]) -> Premise:
    """A proof that names the root of x has not shown that x has one."""
    fact = premise.fact
    named = [p.fact for p in below if p.fact.origin == DEFINITION and (p is premise or not p.fact.every)]
    guards = (*fact.guards, *[guard for one in named for guard in _domain(one.relation.right)])
    return premise._replace(fact=fact._replace(guards=tuple(dict.fromkeys(guards))))


def _has_other_kinds(step: Step, line: Stated, user: Step, keys: set[str]) -> bool:
    """Whether one of some symbols is an integer, convex or independent for a line, but not for its user."""
    assert step.problem and user.problem
    theirs, ours = (p.declared.adding(p.described) for p in (step.problem, user.problem))
    counters = free_indices(line.relation) | set(map(key_of, bound_in(*line.relation.sides)))
    at_stake = keys | set(map(key_of, line.every))
    return any(not keys.isdisjoint(keys_of(given)) for given in set(theirs.givens) - set(ours.givens)) or any(
        key_of(x) in (at_stake - counters if kind == "integer" else at_stake) and not ours.says(x, kind)
        for kind, subjects in theirs.said
        if kind not in _MERE_SHAPES
        for x in subjects
    )


def has_outlived(step: Step, line: Stated, support: Iterable[Premise], user: Step) -> bool:
    """Whether a line was proved from something that is no longer supposed where `user` takes it up."""
    assert user.problem
    keys = _keys(*user.problem.relation.sides)
    in_force = {premise.fact.relation: premise.fact.origin != LAPSED for premise in user.premises}
    supposed = [p.fact for p in support if p.fact.origin == HYPOTHESIS and p.fact.relation not in line.guards]
    return _has_other_kinds(step, line, user, keys) or not all(
        in_force.get(fact.relation, keys.isdisjoint(_about(fact))) for fact in supposed
    )


class OwnProof:
    """For one statement. `used` gives the premises on which a step is accepted, or None if it is not."""

    def __init__(self, statement: Step, steps: Sequence[Step], used: Used) -> None:
        assert statement.problem
        self.statement, self.problem, self.steps, self.used = statement, statement.problem, steps, used
        own = [premise.fact for premise in statement.premises if not premise.must_stand]
        self._granted = {fact.relation for fact in own}
        self._general = [fact for fact in own if fact.is_in_force and fact.every and not fact.guards]
        near = [fact for fact in own if fact.origin != RESULT and (fact.is_firm or not fact.is_far)]
        self._tied = _keys(*self.problem.relation.sides).union(*map(_about, near))
        offered = [premise for premise in statement.premises if premise.must_stand]
        later = [found for line in offered for found in self._later(line, set())]
        self._choose([*[p for p in offered if p.fact.origin != LINE], *later])

    def premises(self) -> list[Premise]:
        """The statement's, without those of its proof that may not serve it."""
        kept = [p for p in self.statement.premises if not p.must_stand or self._admits(p)]
        return [_with_domains(p, [p, *self._later(p, set())]) if p.must_stand else p for p in kept]

    def _admits(self, premise: Premise) -> bool:
        """Whether a line, a definition or a hypothesis of the proof may serve the statement."""
        if premise.fact.origin not in (LINE, RESULT):
            return premise.fact.relation in self._granted
        return all(self._stands(step, premise.fact) for step in self._own_steps(premise))

    def _own_steps(self, line: Premise) -> list[Step]:
        """What comes before the theorem is a listed condition, as it would be if the statement used it."""
        return [self.steps[number] for number in line.steps if number > self.statement.number]

    def _below(self, step: Step) -> list[Premise]:
        used = self.used(step) or ()
        return [p for p in used if p.fact.is_firm or all(number < step.number for number in p.steps)]

    def _is_later(self, premise: Premise) -> bool:
        return premise.fact.origin not in (LINE, RESULT) and premise.stage > self.statement.stage

    def _later(self, line: Premise, seen: set[int]) -> Iterator[Premise]:
        """What was supposed or defined after the theorem, and that a line rests on."""
        for step in [step for step in self._own_steps(line) if step.number not in seen]:
            seen.add(step.number)
            for premise in self._below(step):
                yield from [premise] if self._is_later(premise) else self._later(premise, seen)

    def _choose(self, candidates: list[Premise]) -> None:
        """Grant each that is about a symbol of which nothing else has been said."""
        ranged: dict[str, tuple[str, int]] = {}
        for premise in sorted(candidates, key=lambda p: (p.place[1], p.steps)):
            fact, key = premise.fact, _chosen(premise.fact)
            is_other_end = fact.origin == HYPOTHESIS and key in ranged and ranged[key] == premise.place
            is_notation = fact.relation.left == optimum_named(fact.relation.right)
            if any(_is_an_instance(fact, of) for of in self._general):
                self._granted.add(fact.relation)
            elif key and (key not in self._tied or is_other_end or is_notation):
                self._granted.add(fact.relation)
                self._tied |= _about(fact)
                if fact.origin == HYPOTHESIS:
                    ranged[key] = premise.place

    def _stands(self, step: Step, line: Stated) -> bool:
        if not step.is_checked:
            return True
        if self.used(step) is None or _has_other_kinds(step, line, self.statement, self._tied):
            return False
        return all(
            self._holds(premise.fact.relation, line) if self._is_later(premise) else self._serves(premise)
            for premise in self._below(step)
        )

    def _serves(self, premise: Premise) -> bool:
        return premise.fact.origin not in (LINE, RESULT) or self._admits(premise)

    def _holds(self, relation: Relation, line: Stated) -> bool:
        return relation in self._granted or relation in line.guards
