"""Finds the lines of a written proof inside the kernel's proof, each with what was assumed for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofbook.kernel import Proof
from proofbook.language.build import conjuncts
from proofbook.language.terms import Term, call

# The last subgoal of each of these differs from its goal only by hypotheses that follow from the others.
ADDS_CONSEQUENCES = ("fact", "lemma", "specialise", "detach", "outcomes")


@dataclass(frozen=True)
class Context:
    """What a place in a proof has beyond the hypotheses of the whole, and what the proof has used so far."""

    assumed: frozenset[Term] = frozenset()
    draws: tuple[tuple[Term, Term], ...] = ()
    lemmas: frozenset[str] = frozenset()

    def after(self, steps: list[Proof]) -> Context:
        lemmas = {step.parameters[0] for step in steps if step.rule == "lemma"}
        return replace(self, lemmas=self.lemmas | lemmas)


@dataclass(frozen=True)
class ProvedLine:
    """`statement` follows from the hypotheses of the whole and from what `context` assumes."""

    statement: Term
    context: Context
    uses: list[str]


def steps_of(proof: Proof) -> list[Proof]:
    """Every step of a proof, in the order in which it is read."""
    steps, pending = [], [proof]
    while pending:
        steps.append(step := pending.pop())
        pending += reversed(step.children)
    return steps


def proved_lines(proof: Proof, wanted: set[Term]) -> Iterator[ProvedLine]:
    """Each place where a proof that the kernel has accepted establishes one of the `wanted` statements.

    Only rules whose effect on the hypotheses is accounted for are followed. So what is proved in one case
    of a split, or on the way to a contradiction, is not a line.
    """
    pending: list[tuple[Proof, Term | None, Context]] = [(proof, None, Context())]
    while pending:
        step, conclusion, context = pending.pop()
        if step.rule == "cut":
            (statement,), (side, rest) = step.parameters, step.children
            inside = steps_of(side)
            later = context.after(inside)
            if statement in wanted:
                uses = dict.fromkeys(part.parameters[0] for part in inside if part.rule == "lemma")
                yield ProvedLine(statement, later, list(uses))
            pending += [(rest, None, later), (side, statement, context)]
        elif step.rule in ADDS_CONSEQUENCES:
            sides = [part for side in step.children[:-1] for part in steps_of(side)]
            pending.append((step.children[-1], None, context.after([step, *sides])))
        elif step.rule == "obtain":
            hypothesis, name = step.parameters
            assumed = context.assumed - {hypothesis} | set(conjuncts(call(hypothesis.args[0], name)))
            pending.append((step.children[0], None, replace(context, assumed=assumed)))
        elif conclusion is not None and (entered := _entered(step, conclusion, context)):
            pending.append((step.children[0], *entered))


def _entered(step: Proof, conclusion: Term, context: Context) -> tuple[Term, Context] | None:
    """The conclusion and the context inside a block, if the step opens one."""
    match step.rule:
        case "fix":
            return call(conclusion.args[0], step.parameters[0]), context
        case "suppose":
            premise, rest = conclusion.args
            return rest, replace(context, assumed=context.assumed | set(conjuncts(premise)))
        case "almost_surely":
            (law, statement), (point,) = conclusion.args, step.parameters
            return call(statement, point), replace(context, draws=(*context.draws, (point, law)))
    return None
