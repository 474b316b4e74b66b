"""Checks that what a run's record shows is what the kernel ruled on."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook import results
from proofbook.language.build import TRUE
from proofbook.language.compact import compact
from proofbook.language.latex import to_latex
from proofbook.language.meaning import Claim, holds
from proofbook.language.terms import Term
from proofbook.language.text import to_text
from proofbook.replay.runs import LINES, PRINTED, PRINTED_LINES, STATEMENT, ItemRun, Ruling, StepLink


def disagreement(run: ItemRun) -> str:
    """The first, or nothing."""
    return next(_disagreements(run), "")


def _disagreements(run: ItemRun) -> Iterator[str]:
    lines_alone = Claim(TRUE, run.claim.givens)
    about = {STATEMENT: run.claim, PRINTED: run.claim, LINES: lines_alone, PRINTED_LINES: lines_alone}
    for name, ruling in run.rulings.items():
        if ruling.judgement.claim != about.get(name, ruling.judgement.claim):
            yield f"the evidence for its {name} is about another claim"
    yield from _misprints(run.record, run.claim, run.rulings.get(STATEMENT))
    if len(run.links) != len(run.record["steps"]):
        yield f"it shows {len(run.record['steps'])} steps, and {len(run.links)} are stored"
    hosts = {link.ruling for link in run.links if link.lies_in} & run.rulings.keys()
    lines = {name: set(_lines_of(run.rulings[name])) for name in hosts}
    for number, (step, link) in enumerate(zip(run.record["steps"], run.links, strict=False), 1):
        if run.record["kind"] == "section" and not step["text"] and link.ruling not in run.rulings:
            continue  # It was not read, so it shows no formula.
        own = None if link.lies_in else run.rulings.get(link.ruling)
        yield from (f"step {number}: {fault}" for fault in _misprints(step, link.shown, own))
        if own and not _is_about(own.judgement.claim, link, run.claim):
            yield f"step {number}: its evidence is about another claim"
        if link.lies_in and link.ruling in lines and holds(link.shown.statement) not in lines[link.ruling]:
            yield f"step {number}: it is not a line of the stored proof"


def _shows(formula: results.Formula, term: Term) -> bool:
    return (formula["text"], formula["latex"]) == (to_text(term), to_latex(term))


def _misprints(shown: results.Checked, claim: Claim, ruling: Ruling | None) -> Iterator[str]:
    if not _shows(shown, claim.statement):
        yield f"the statement that is shown is not the stored one, {claim.statement}"
    if len(shown["given"]) != len(claim.givens) or not all(map(_shows, shown["given"], claim.givens)):
        yield f"the hypotheses that are shown are not the stored ones, {list(claim.givens)}"
    if ruling and ruling.evidence.witness:
        values = {
            variable.name: to_text(compact(value)) for variable, value in ruling.evidence.witness.values
        }
        for name, value in shown.get("witness", {}).items():
            if values.get(name, value) != value:
                yield f"the witness that is shown is not the stored one, which has {name} = {values[name]}"


def _is_about(claim: Claim, link: StepLink, whole: Claim) -> bool:
    local = set(link.shown.givens)
    if not set(claim.givens) <= local | set(whole.givens):
        return False
    # A line about a typical point is ruled on with its block around it.
    return claim.statement.op == "almost" or (
        claim.statement == link.shown.statement and local <= set(claim.givens)
    )


def _lines_of(ruling: Ruling) -> Iterator[Term]:
    evidence = ruling.evidence
    pending = [
        evidence.witness.proof if evidence.verdict == "refuted" and evidence.witness else evidence.proof
    ]
    while pending:
        if proof := pending.pop():
            pending += proof.children
            if proof.rule == "cut":
                yield proof.parameters[0]
