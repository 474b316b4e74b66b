"""Ties each statement that a run shows to the evidence that gives it its verdict."""

from __future__ import annotations

from collections import defaultdict

from proofbook.kernel import Proof
from proofbook.language.build import TRUE, And, conjuncts
from proofbook.language.formulas import lookalikes
from proofbook.language.meaning import Claim, holds, unfold
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, call, var
from proofbook.replay.lines import ProvedLine, proved_lines
from proofbook.replay.runs import LINES, PRINTED, PRINTED_LINES, STATEMENT, ItemRun, StepLink

KINDS = ("theorem", "lemma", "claim", "assumption", "section")
Draws = tuple[tuple[Term, Term], ...]


class Disagreement(Exception):
    """What a run shows is not what the kernel ruled on."""


def require_own_evidence(run: ItemRun) -> None:
    """Each ruling is about the statement that takes its verdict from it."""
    lines_alone = Claim(TRUE, run.claim.givens)
    about = {STATEMENT: run.claim, PRINTED: run.claim, LINES: lines_alone, PRINTED_LINES: lines_alone}
    for name in about.keys() & run.rulings.keys():
        if run.rulings[name].judgement.claim != about[name]:
            raise Disagreement(f"the evidence for its {name} is about another claim")
    _require_shape(run)
    for number, link in enumerate(run.links, 1):
        if link.lies_in and link.ruling and link.ruling not in about:
            raise Disagreement(f"step {number} lies in a proof of another claim")
        if not link.lies_in and link.ruling in run.rulings:
            draws = draws_around(run.rulings[link.ruling].judgement.claim, link.shown, run.claim)
            if draws != link.draws:
                raise Disagreement(f"step {number}: its evidence is about another claim")


def _require_shape(run: ItemRun) -> None:
    kind = run.record["kind"]
    if "#" in run.key:
        raise Disagreement("its id has a #, so it could be taken for a step of another result")
    for claim in (run.claim, *[link.shown for link in run.links]):
        names = [x.name for x in claim.variables if is_number(x.sort)]
        if len(set(names)) < len(names):
            raise Disagreement(f"two variables of {claim.statement} have one name")
    if clash := lookalikes(run.claim):
        raise Disagreement(clash)
    if "" in run.rulings:
        # A step with no ruling has this name for it, and would take its verdict unexamined.
        raise Disagreement("one of its rulings has no name")
    if kind not in KINDS:
        raise Disagreement(f"its kind is given as {kind}, and there is no such kind")
    if len(run.links) != len(run.record["steps"]):
        raise Disagreement(f"it shows {len(run.record['steps'])} steps, and {len(run.links)} are stored")
    if run.printed_ruling not in ("", STATEMENT, PRINTED):
        raise Disagreement("the evidence for its printed proof is not about its statement")
    has_own_proof = run.printed_ruling or STATEMENT in run.rulings or any(link.lies_in for link in run.links)
    if kind == "section" and (run.claim != Claim(TRUE) or has_own_proof):
        raise Disagreement("it is given as a section of a document, which states nothing itself")


def draws_around(claim: Claim, shown: Claim, whole: Claim) -> Draws | None:
    """The typical points at which `claim` is the line `shown`, under just the hypotheses of the line and of
    the `whole` result. None if it is another claim."""
    statement, givens, draws = claim.statement, list(claim.givens), list[tuple[Term, Term]]()
    while statement != shown.statement:
        if statement.op == "implies" and draws:
            premise, statement = statement.args
            givens.append(premise)
        elif statement.op == "almost" or (statement.op == "forall" and draws):
            body = statement.args[-1]
            point = var(body.hint, body.data)
            if point in And(statement, *givens).free:
                return None
            if statement.op == "almost":
                draws.append((point, statement.args[0]))
            statement = call(body, point)
        else:
            return None
    wanted = {part for given in (*whole.givens, *shown.givens) for part in conjuncts(given)}
    return tuple(draws) if {part for given in givens for part in conjuncts(given)} == wanted else None


def _host(run: ItemRun, name: str) -> Proof | None:
    """The proof in which lines may lie. That of a vacuous or a conditional verdict assumes too much."""
    evidence = run.rulings[name].evidence
    if evidence.verdict == "refuted" and evidence.witness:
        return evidence.witness.proof
    return evidence.proof if evidence.verdict == "proved" else None


def places_of_lines(run: ItemRun) -> list[list[ProvedLine]]:
    """For each step, the places in its ruling's proof where it is proved under the hypotheses shown."""
    found: dict[tuple[str, Term], list[ProvedLine]] = defaultdict(list)
    for name in {link.ruling for link in run.links if link.lies_in} & run.rulings.keys():
        wanted = {holds(link.shown.statement) for link in run.links if link.ruling == name}
        for line in proved_lines(proof, wanted) if (proof := _host(run, name)) else ():
            found[name, line.statement].append(line)
    return [_fitting(found[link.ruling, holds(link.shown.statement)], link) for link in run.links]


def _fitting(lines: list[ProvedLine], link: StepLink) -> list[ProvedLine]:
    allowed = set(conjuncts(link.shown.premise))
    return [line for line in lines if link.lies_in and line.context.assumed <= allowed]


def is_drawn_as_shown(line: ProvedLine, link: StepLink) -> bool:
    """Whether the step shows just the typical points that its proof takes."""
    return set(line.context.draws) == {(point, unfold(law)) for point, law in link.draws}
