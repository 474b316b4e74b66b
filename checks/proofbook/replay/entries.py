"""Builds a result's entry from its evidence. The audit writes this, and `recheck` compares with it.

Of the record that a run comes with, only the keys that `results.py` marks as unchecked are kept.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NotRequired, cast, get_args, get_origin, get_type_hints

from proofbook import results
from proofbook.kernel import Basis
from proofbook.language.background import OUTCOME, at_the_outcome
from proofbook.language.build import TRUE
from proofbook.language.formulas import abbreviations, definition, draw, formula, ranges, witness_keys
from proofbook.language.meaning import Claim, holds
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term
from proofbook.replay.agreement import Disagreement, is_drawn_as_shown, places_of_lines, require_own_evidence
from proofbook.replay.lines import ProvedLine, steps_of
from proofbook.replay.routine import follows_routinely
from proofbook.replay.runs import STATEMENT, ItemRun, Ruling, StepLink

Fields = dict[str, Any]


@cache
def unchecked_keys(shape: type) -> frozenset[str]:
    """The keys of a part of the results that the evidence does not determine."""
    hints = get_type_hints(shape, include_extras=True)
    plain = {
        key: get_args(hint)[0] if get_origin(hint) is NotRequired else hint for key, hint in hints.items()
    }
    return frozenset(key for key, hint in plain.items() if results.UNCHECKED in get_args(hint))


def unchecked_part(part: Mapping[str, Any], shape: type) -> Fields:
    """What is taken from a part of the results as it is."""
    return {key: value for key, value in part.items() if key in unchecked_keys(shape)}


def described(run: ItemRun) -> ItemRun:
    """The run with every formula of its record printed from the evidence. Raises `Disagreement`."""
    require_own_evidence(run)
    ruling = run.rulings.get(STATEMENT)
    basis = ruling.judgement.basis if ruling else Basis()
    links, steps = _steps(run)
    listed, indices = _definitions(run)
    record = _checked(run.record, results.ItemRecord, run.claim, ruling) | {
        "kind": run.record["kind"],
        "variables": ranges(run.claim.variables),
        "definitions": listed,
        "printed_proof": "none",
        "steps": steps,
        **_lemmas(ruling),
        "rules": sorted(basis.rules),
        "facts": sorted(basis.facts),
        "citations": [],
    }
    for part, shown in zip((record, *steps), indices, strict=True):
        if shown:
            part["defines"] = shown
    return replace(run, record=cast(results.ItemRecord, record), links=links, is_routine=_is_routine(run))


def _is_routine(run: ItemRun) -> bool:
    ruling = run.rulings.get(run.printed_ruling)
    if ruling is None or ruling.evidence.verdict != "proved" or ruling.evidence.proof is None:
        return False
    lines = {holds(link.shown.statement) for link in run.links if link.ruling == run.printed_ruling}
    return follows_routinely(run.claim, ruling.evidence.proof, lines, run.record["invokes"])


def _checked(part: results.Checked, shape: type, claim: Claim, ruling: Ruling | None) -> Fields:
    """The verdict is provisional: `settled_entries` keeps it only if it claims nothing of the kernel."""
    entry = {
        **formula(claim.statement),
        "given": [formula(given) for given in claim.givens],
        "verdict": part["verdict"],
        **unchecked_part(part, shape),
    }
    if ruling and ruling.evidence.witness and ruling.evidence.verdict in ("refuted", "conditional"):
        witness = ruling.evidence.witness
        return entry | witness_keys(ruling.judgement.claim, witness.values, witness.sorts)
    return entry | ({"suspect": part["witness"]} if "witness" in part else {})


def _definitions(run: ItemRun) -> tuple[list[results.Definition], list[list[int]]]:
    """All that the run shows, and the indices of those of its statement and of each step."""
    places: dict[str, int] = {}
    listed: list[results.Definition] = []
    indices: list[list[int]] = []
    for link in (StepLink(run.claim), *run.links):
        indices.append([])
        for equation in abbreviations(
            link.shown.statement, *link.shown.givens, *[law for _, law in link.draws]
        ):
            # A document's notation is often only a way to print a term.
            if run.record["kind"] != "section" or str(equation.args[0]) != str(equation.args[1]):
                entry = definition(equation)
                if (place := places.setdefault(entry["text"], len(listed))) == len(listed):
                    listed.append(entry)
                if place not in indices[-1]:
                    indices[-1].append(place)
    return listed, indices


def _lemmas(ruling: Ruling | None) -> Fields:
    """What only the example needs is not something that the result rests on."""
    every = {key for key, _ in ruling.judgement.basis.lemmas} if ruling else set()
    if not (every and ruling and ruling.evidence.proof and ruling.evidence.verdict == "proved"):
        return {"rests_on": sorted(every)}
    used = {step.parameters[0] for step in steps_of(ruling.evidence.proof) if step.rule == "lemma"}
    return {"rests_on": sorted(used)} | ({"example_uses": sorted(every - used)} if every - used else {})


def _steps(run: ItemRun) -> tuple[list[StepLink], list[Fields]]:
    links: list[StepLink] = []
    steps: list[Fields] = []
    rows = zip(run.record["steps"], run.links, places_of_lines(run), strict=True)
    for number, (written, link, places) in enumerate(rows, 1):
        own = None if link.lies_in else run.rulings.get(link.ruling)
        step = _checked(written, results.StepRecord, link.shown, own) | _scope(link, run.claim)
        if run.record["kind"] == "section" and own is None and link.shown == Claim(TRUE):
            step |= {"latex": "", "text": ""}  # It was not read.
        if "relation" in written and links:
            step |= _continuation(links[-1], link)
        if link.lies_in and link.ruling in run.rulings:
            line = _place(number, written, link, places)
            step["uses"] = line.uses
            link = replace(link, leans_on=line.context.lemmas)
        links.append(link)
        steps.append(step)
    return links, steps


def _place(number: int, written: results.StepRecord, link: StepLink, places: list[ProvedLine]) -> ProvedLine:
    """A statement may be proved more than once. The place that the record describes is then meant."""
    fitting = [line for line in places if is_drawn_as_shown(line, link)]
    if not fitting:
        raise Disagreement(f"step {number}: it is not a line of the stored proof, under the hypotheses shown")
    return next((line for line in fitting if line.uses == written.get("uses")), fitting[0])


def _scope(link: StepLink, whole: Claim) -> Fields:
    """A step's other variables are real numbers, unless it lists them."""
    outer = whole.variables
    names = {x.name for x in outer}
    own = [x for x in link.shown.variables if x not in outer and x != OUTCOME]
    keys = {
        "variables": ranges(x for x in own if x.sort != REAL or x.name in names),
        "draws": [draw(point, law) for point, law in link.draws],
    }
    return {key: value for key, value in keys.items() if value}


def relation_of(statement: Term) -> Term | None:
    """The comparison that a line of a chain makes, which may be meant almost surely."""
    inner = at_the_outcome(statement.args[1], statement.args[0]) if statement.op == "almost" else statement
    return inner if inner is not None and inner.op in RELATIONS else None


def _continuation(before: StepLink, link: StepLink) -> Fields:
    """The left side may go unsaid only if it is the right side of the step just before."""
    earlier, relation = relation_of(before.shown.statement), relation_of(link.shown.statement)
    if earlier is None or relation is None or earlier.args[1] != relation.args[0]:
        return {}
    if (before.shown.givens, before.draws) != (link.shown.givens, link.draws):
        return {}
    return {"relation": relation.op, "right": formula(relation.args[1])}


def with_references(entry: results.ItemRecord, spelt: Callable[[str], str]) -> results.ItemRecord:
    """A copy in which each reference to another result is spelt anew."""
    copy = entry.copy()
    copy["rests_on"], copy["invokes"] = (
        list(map(spelt, entry["rests_on"])),
        list(map(spelt, entry["invokes"])),
    )
    if "example_uses" in entry:
        copy["example_uses"] = list(map(spelt, entry["example_uses"]))
    copy["steps"] = [step.copy() for step in entry["steps"]]
    for step in copy["steps"]:
        if "uses" in step:
            step["uses"] = list(map(spelt, step["uses"]))
    return copy


def whole_key(book: str, reference: str) -> str:
    """A reference within a workbook leaves out the workbook's id."""
    return reference if "/" in reference else f"{book}/{reference}"


def reference_to(book: str, key: str) -> str:
    """The inverse of `whole_key`."""
    return key.removeprefix(f"{book}/")
