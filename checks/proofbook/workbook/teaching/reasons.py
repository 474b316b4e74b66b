"""The reason for each line of a proof, in a textbook's words, read off the kernel's proof of that line.

That proof also shows that each side is defined. What serves only that is left out here, by following what
the other steps need back from the end of the proof.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from proofbook.kernel import FACTS, Goal, Proof, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.verdicts import main_goal
from proofbook.language import build as b
from proofbook.language.background import AMBIENT, OUTCOME, at_the_outcome
from proofbook.language.formulas import formula
from proofbook.language.meaning import defined, holds, unfold
from proofbook.language.sorts import BOOL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, open_lam, replace, var
from proofbook.replay.runs import STATEMENT, ItemRun
from proofbook.results import Formula, Reason
from proofbook.search import trimmed

_MOST_REASONS, _LONGEST_VALUE, _MOST_VALUES = 4, 14, 3
_LIST_WHAT_THEY_USE = ("certificate", "arithmetic")
# The most telling first. A rule that is not here is bookkeeping.
_WORDS = {
    "induction": "induction",
    "contradiction": "contradiction",
    "cases": "a split into cases",
    "exhibit": "naming a value that serves",
    "concave": "concavity",
    "monotone": "the sign of a derivative",
    "antiderivative": "the fundamental theorem of calculus",
    "substitution": "a change of variable",
    "asymptotic_expansion": "a series expansion",
    "differentiate": "differentiation",
    "linearity": "linearity of expectation",
    "outcomes": "summing over the outcomes",
    "integrate": "integrating against the density",
    "separate_draws": "independence",
    "bounded": "a bounded variable has a mean",
    "beside_a_zero": "a Taylor model",
    "bisection": "bounds on small intervals",
}
# These are named only if there is nothing more to say.
_ROUTINE = {
    "square": "a square is not negative",
    "product": "multiplying inequalities",
    "simplify": "expand and cancel",
    "congruence": "putting equals for equals",
    "rewrite": "putting equals for equals",
    "linear": "rearranging",
    "evaluate": "calculation",
    "ranges": "the signs and sizes of its parts",
    "identity": "expand and cancel",
}
_LAWS_OF = {
    **dict.fromkeys(("exp", "log"), "exponentials and logarithms"),
    **dict.fromkeys(("lambertw", "lambertw_lower"), "Lambert’s W"),
    **dict.fromkeys(("sin", "cos", "tan"), "trigonometry"),
    "sqrt": "roots",
}
_FACT_NAMES = {"mean_nonnegative": "monotonicity of expectation", "fubini": "Fubini’s theorem"}


@dataclass
class _Basis:
    """The hypotheses that a proof needs, the results and facts that it applies, and its kinds of step."""

    needs: set[Term] = field(default_factory=set)
    applied: list[Proof] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)

    def add(self, other: _Basis) -> None:
        self.needs |= other.needs
        self.applied += other.applied
        self.kinds |= other.kinds


def _leaf(goal: Goal, step: Proof) -> _Basis:
    if step.rule == "assumption":
        wanted = set(b.conjuncts(normal(goal.conclusion)))
        needs = {h for h in goal.hypotheses if h == goal.conclusion or wanted & set(b.conjuncts(normal(h)))}
        return _Basis(needs, kinds=set() if needs else {"identity"})
    if step.rule not in _LIST_WHAT_THEY_USE:
        return _Basis(set(goal.hypotheses), kinds={step.rule})
    steps = step.parameters[1] if step.rule == "certificate" else ()
    summands = [summand for kind, data in steps if kind == "combine" for summand in data]
    kinds = {
        "square" if root != b.ONE else "product" if len(of) > 1 else "linear" for _, root, of in summands
    }
    return _Basis(set(step.parameters[0]), kinds=kinds or {"linear"})


def _basis(goal: Goal, proof: Proof) -> _Basis:
    """Of a trimmed proof, in which a leaf has only the hypotheses that it needs."""
    chain: list[tuple[Goal, Proof, list[Goal]]] = []
    while proof.children:
        chain.append((goal, proof, subgoals := reduce(goal, proof.rule, *proof.parameters)))
        goal, proof = subgoals[-1], proof.children[-1]
    basis = _leaf(goal, proof)
    for goal, step, subgoals in reversed(chain):
        added = set(subgoals[-1].hypotheses).difference(goal.hypotheses)
        is_forward = subgoals[-1].conclusion == goal.conclusion and step.rule not in ("cases", "split")
        if is_forward and basis.needs.isdisjoint(added):
            continue
        if not basis.needs.isdisjoint(added):
            # A rule that rewrites hypotheses does not say which came from which.
            basis.needs |= set(goal.hypotheses).difference(subgoals[-1].hypotheses)
        basis.needs -= added
        basis.needs.update(
            part for part in step.parameters if isinstance(part, Term) and part in goal.hypotheses
        )
        basis.kinds.add(step.rule)
        if step.rule in ("fact", "lemma"):
            basis.applied.insert(0, step)
        for subgoal, side in zip(subgoals[:-1], step.children, strict=False):
            if step.rule != "detach" and not _is_side_condition(subgoal.conclusion):
                basis.add(_basis(subgoal, side))
    return basis


def _is_side_condition(statement: Term) -> bool:
    return statement.op in ("integrable", "has_sup", "invertible", "sum_converges", "integral_converges")


def _without_domain(goal: Goal, proof: Proof, statement: Term) -> Iterator[tuple[Goal, Proof]]:
    """The parts of a line's proof that are not about where its terms are defined."""
    domain = set(b.conjuncts(defined(statement)))
    while proof.rule == "keep":
        goal, proof = Goal(proof.parameters[0], goal.conclusion), proof.children[0]
    if proof.rule != "split":
        yield goal, proof
        return
    parts = list(zip(reduce(goal, "split"), proof.children, strict=True))
    yield from [part for part in parts if part[0].conclusion not in domain] or parts


def _proofs_of(goal: Goal, proof: Proof, wanted: set[Term]) -> Iterator[tuple[Term, Goal, Proof]]:
    """Each line with its goal and its proof, in order. A block's lines are inside the proof of the block."""
    while proof.children:
        subgoals = reduce(goal, proof.rule, *proof.parameters)
        if proof.rule == "cut" and proof.parameters[0] in wanted:
            yield proof.parameters[0], subgoals[0], proof.children[0]
        if proof.rule == "cut" and proof.children[0].rule in ("fix", "suppose", "almost_surely"):
            yield from _proofs_of(subgoals[0], proof.children[0], wanted)
        goal, proof = subgoals[-1], proof.children[-1]


def _abbreviations_in(*statements: Term) -> dict[Term, Term]:
    """From what a line's abbreviations stand for back to them, since the kernel sees only the former."""
    return {unfold(part): part for part in subterms(*statements) if part.op in ("named", "variance")}


def _values(step: Proof, names: dict[Term, Term]) -> Formula | None:
    """Such as X = s^2, with functions first. A long value would hide the reason, and is left out."""
    sides: list[tuple[Formula, Formula]] = []
    for variable, value in sorted(step.parameters[2], key=lambda pair: pair[1].op != "lam"):
        if variable in (value, AMBIENT) or value.sort.kind == "law":
            continue
        left = variable
        if value.op == "lam" and value.args[0].sort == BOOL:
            continue
        if value.op == "lam" and variable.sort.args[0] == OUTCOME.sort:
            value = at_the_outcome(value) or open_lam(value)[1]
            left = var(variable.name, value.sort)
        elif value.op == "lam":
            point, body = open_lam(value)
            if body.op == "lam":
                continue
            left, value = call(var(variable.name, value.sort), point), body
        if _size(value := replace(value, names)) <= _LONGEST_VALUE and str(left) != str(value):
            sides.append((formula(left), formula(value)))
    if not (sides := sides[:_MOST_VALUES]):
        return None
    return {
        "latex": r",\ ".join(f"{left['latex']} = {right['latex']}" for left, right in sides),
        "text": ", ".join(f"{left['text']} = {right['text']}" for left, right in sides),
    }


def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.args[1:] if term.op == "named" else term.args))


def _fact_words(name: str) -> str:
    about = FACTS[name].about.partition(": ")[0].rstrip(".")
    is_named = about.split()[0].endswith("'s") or about[1:2].isupper() or "-" in about.split()[0]
    return _FACT_NAMES.get(name) or (about if is_named else about[:1].lower() + about[1:])


def _reasons(
    basis: _Basis, earlier: dict[Term, int], givens: set[Term], names: dict[Term, Term]
) -> list[Reason]:
    found: dict[str, Reason] = {}
    for step in sorted(basis.applied, key=lambda step: step.rule != "lemma"):
        name = step.parameters[0]
        if step.rule == "fact":
            found.setdefault(_fact_words(name), {"says": _fact_words(name), "fact": name})
        elif name not in found:
            found[name] = {"says": name.partition("/")[2], "lemma": name}
            if values := _values(step, names):
                found[name]["values"] = values
    # A result that is applied is the reason, and the rest only fits it to the line.
    if not any("lemma" in reason for reason in found.values()):
        found |= {says: {"says": says} for kind, says in _WORDS.items() if kind in basis.kinds}
    else:
        found = {name: reason for name, reason in found.items() if "lemma" in reason}
    reasons = list(found.values())[:_MOST_REASONS]
    lines = sorted({earlier[need] for need in basis.needs if need in earlier})
    sources: list[Reason] = [{"says": "an earlier line", "step": index} for index in lines]
    if not reasons and basis.needs & givens:
        sources.append({"says": "the hypotheses"})
    routine = [says for kind, says in _ROUTINE.items() if kind in basis.kinds]
    if not reasons and (routine or not sources):
        reasons.append({"says": routine[0] if routine else "the definitions"})
    return reasons + sources


def add_reasons(run: ItemRun) -> None:
    """Give `because` to each line that is proved, and to a statement that is proved with no lines."""
    ruled = defaultdict[str | None, list[int]](list)
    for index, link in enumerate(run.links):
        ruled[link.ruling].append(index)
    for name, ruling in run.rulings.items():
        if ruling.evidence.verdict != "proved" or ruling.evidence.proof is None:
            continue
        claim, proof = ruling.judgement.claim, ruling.evidence.proof
        goal = main_goal(claim)
        indices = [i for i in ruled[name] if run.links[i].lies_in]
        if not indices:
            own = [run.record["steps"][i] for i in ruled[name]]
            for entry in [run.record] if name == STATEMENT else own:
                entry["because"] = _because(
                    goal, proof, claim.statement, {}, set(goal.hypotheses), claim.givens
                )
            continue
        places: dict[Term, list[tuple[Goal, Proof]]] = {}
        for statement, at, side in _proofs_of(
            goal, proof, {holds(run.links[i].shown.statement) for i in indices}
        ):
            places.setdefault(statement, []).append((at, side))
        earlier: dict[Term, int] = {}
        for index in indices:
            shown = run.links[index].shown
            if found := places.get(holds(shown.statement)):
                givens = {*goal.hypotheses, *b.conjuncts(shown.premise)}
                at, side = found.pop(0) if len(found) > 1 else found[0]
                context = (*claim.givens, claim.statement)
                run.record["steps"][index]["because"] = _because(
                    at, side, shown.statement, earlier, givens, context
                )
            domain = set(b.conjuncts(defined(shown.statement)))
            earlier |= {part: index for part in b.conjuncts(holds(shown.statement)) if part not in domain}


def _because(
    goal: Goal,
    proof: Proof,
    statement: Term,
    earlier: dict[Term, int],
    givens: set[Term],
    context: tuple[Term, ...],
) -> list[Reason]:
    basis = _Basis()
    for part, side in _without_domain(goal, trimmed(goal, proof), statement):
        basis.add(_basis(part, side))
    if statement.op == "eq" and "ranges" in basis.kinds:
        basis.kinds.remove("ranges")  # Of an equation it sees only that the sides cancel.
        basis.kinds.add("identity")
    reasons = _reasons(basis, earlier, givens, _abbreviations_in(statement, *context))
    functions = sorted({part.op for part in subterms(unfold(statement), closed=False)} & _LAWS_OF.keys())
    if functions and reasons[0]["says"] == _ROUTINE["simplify"] and "simplify" in basis.kinds:
        reasons[0]["says"] = (
            f"the laws of {', and of '.join(dict.fromkeys(_LAWS_OF[name] for name in functions))}"
        )
    return reasons
