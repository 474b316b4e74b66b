"""Cuts a proof down to the steps and the hypotheses that it needs.

The search adds many instances in case they help. Without them a proof is replayed sooner, rests on no lemma
that it does not use, and serves again wherever its few hypotheses are known.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language.build import FALSE, conjuncts
from proofbook.language.terms import Term, call, replace
from proofbook.search.inequalities.relevance import rings

Needs = set[Term]

_LIST_THEIR_HYPOTHESES = ("certificate", "arithmetic")
_NAME_A_HYPOTHESIS = ("specialise", "detach", "obtain")
# These add the same hypotheses, and leave the same conclusions, whatever else is known.
_PASS_HYPOTHESES_ON = (
    *_NAME_A_HYPOTHESIS,
    *("cut", "cases", "split", "suppose", "contradiction", "restate", "fix", "exhibit"),
    *("fact", "lemma", "congruence", "linearity", "simplify"),
)


class Trimmed(Proof):
    """A `keep` step with just the hypotheses that the proof under it needs."""

    @property
    def needs(self) -> tuple[Term, ...]:
        return tuple(self.parameters[0])


class Proved:
    """Proofs by their conclusions. The lines of one written proof share them."""

    def __init__(self) -> None:
        self._proofs: dict[Term, list[Trimmed]] = {}

    def recall(self, goal: Goal) -> Proof | None:
        """A proof that needs no more than the goal's hypotheses."""
        found = self._proofs.get(goal.conclusion)
        known = set(goal.hypotheses) if found else set()
        return next((proof for proof in found or () if known.issuperset(proof.needs)), None)

    def add(self, goal: Goal, proof: Proof) -> Proof:
        """Keep a proof, and give it back trimmed."""
        self._proofs.setdefault(goal.conclusion, []).append(short := trimmed(goal, proof))
        return short


def trimmed(goal: Goal, proof: Proof) -> Trimmed:
    """A proof that serves for any goal with this conclusion that has its `needs`."""
    try:
        return _within(goal, *_cut_down(goal, proof))
    except Refusal:
        # A tactic's mistake is left whole, for the kernel to name.
        return _within(goal, set(goal.hypotheses), proof)


def _within(goal: Goal, needs: Needs, proof: Proof) -> Trimmed:
    if isinstance(proof, Trimmed):
        return proof
    return Trimmed("keep", (tuple(filter(needs.__contains__, goal.hypotheses)),), (proof,))


def _cut_down(goal: Goal, proof: Proof) -> tuple[Needs, Proof]:
    """The proof that is given serves with any of the goal's hypotheses among which are its needs."""
    # A long proof goes on in its last subgoals, too deep for recursion.
    spine = []
    while proof.children and not isinstance(proof, Trimmed):
        subgoals = reduce(goal, proof.rule, *proof.parameters)
        spine.append((goal, proof, subgoals))
        goal, proof = subgoals[-1], proof.children[-1]
    needs, proof = _end(goal, proof)
    for goal, step, subgoals in reversed(spine):
        known = set(goal.hypotheses)
        if subgoals[-1].conclusion != goal.conclusion or not needs <= known:
            needs, proof = _step(goal, step, subgoals, (needs, proof))
        elif step.rule not in _PASS_HYPOTHESES_ON and proof.rule not in _LIST_THEIR_HYPOTHESES:
            proof = _within(goal, needs, proof)
    return needs, proof


def _step(goal: Goal, step: Proof, subgoals: list[Goal], last: tuple[Needs, Proof]) -> tuple[Needs, Proof]:
    parts = [*map(_cut_down, subgoals[:-1], step.children), last]
    wanted = set().union(*[needs for needs, _ in parts])
    needs = wanted.intersection(goal.hypotheses)
    step = Proof(step.rule, step.parameters, tuple(proof for _, proof in parts))
    if step.rule in _PASS_HYPOTHESES_ON:
        return needs.union(step.parameters[:1] if step.rule in _NAME_A_HYPOTHESIS else ()), step
    needs.update(_sources(goal, step, subgoals[-1], wanted))
    fewer = _within(goal, needs, step)
    with suppress(Refusal):
        left = reduce(Goal(fewer.needs, goal.conclusion), step.rule, *step.parameters)
        if [new.conclusion for new in left] == [old.conclusion for old in subgoals] and all(
            own.issubset(new.hypotheses) for (own, _), new in zip(parts, left, strict=True)
        ):
            return needs, fewer
    return set(goal.hypotheses), _within(goal, set(goal.hypotheses), step)


def _sources(goal: Goal, step: Proof, last: Goal, wanted: Needs) -> Iterator[Term]:
    """The hypotheses from which a rule may have made those that are wanted."""
    rule, parameters, unchanged = step.rule, step.parameters, set(last.hypotheses)
    for hypothesis in goal.hypotheses:
        if rule in ("rewrite", "abbreviate", "normalise") and hypothesis not in unchanged:
            pairs = {"rewrite": [parameters], "abbreviate": [parameters[::-1]]}.get(rule, parameters[0])
            is_source = not wanted.isdisjoint(conjuncts(replace(hypothesis, dict(pairs))))
        elif rule == "almost_surely" and hypothesis.op == "almost":
            is_alike = normal(hypothesis.args[0]) == normal(goal.conclusion.args[0])
            is_source = is_alike and not wanted.isdisjoint(conjuncts(call(hypothesis.args[1], parameters[0])))
        elif rule == "induction":
            is_source = parameters[0] in hypothesis.free
        else:
            is_source = rule == "bounded" and hypothesis.op == "almost" and bool(wanted)
        if is_source:
            yield hypothesis


def _end(goal: Goal, proof: Proof) -> tuple[Needs, Proof]:
    if isinstance(proof, Trimmed) or proof.rule in _LIST_THEIR_HYPOTHESES:
        return set(proof.parameters[0]), proof
    if proof.rule in ("assumption", "ranges") and (stated := _stating(goal)) is not None:
        return stated, Proof("assumption")
    if proof.rule == "ranges":
        shows = partial(_is_shown, goal.conclusion)
        needs = set(next(filter(shows, rings(goal)), goal.hypotheses))
    else:
        is_alone = _is_accepted(Goal((), goal.conclusion), proof)
        needs = set() if is_alone else set(goal.hypotheses)
    return needs, _within(goal, needs, proof)


def _is_shown(conclusion: Term, hypotheses: tuple[Term, ...]) -> bool:
    return ranges_under(hypotheses).shows(conclusion)


def _is_accepted(goal: Goal, leaf: Proof) -> bool:
    with suppress(Refusal):
        return not reduce(goal, leaf.rule, *leaf.parameters)
    return False


def _stating(goal: Goal) -> Needs | None:
    """The hypotheses that say what the conclusion says, up to normal form."""
    wanted = set(conjuncts(goal.conclusion))
    needs = wanted.intersection(goal.hypotheses)
    missing = {part for statement in wanted - needs for part in conjuncts(normal(statement))}
    for hypothesis in goal.hypotheses:
        if not missing:
            break
        said = normal(hypothesis)
        if said.op == FALSE.op:
            return {hypothesis}
        if not missing.isdisjoint(conjuncts(said)):
            missing.difference_update(conjuncts(said))
            needs.add(hypothesis)
    return None if missing else needs
