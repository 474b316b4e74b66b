"""Checks one result on its own. The lemmas that it uses are taken as stated, until `assembly` settles
them."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, cast

from proofbook import results
from proofbook.kernel import Evidence, Point, Refusal, judge
from proofbook.kernel.verdicts import main_goal
from proofbook.language.build import TRUE
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term
from proofbook.replay.agreement import Disagreement
from proofbook.replay.entries import described
from proofbook.replay.runs import LINES, PRINTED, PRINTED_LINES, STATEMENT, ItemRun, Ruling, StepLink
from proofbook.search import (
    CONTRADICTED,
    Budget,
    Decision,
    SoundnessError,
    certified,
    decide,
    describe_witness,
    doubt,
    hiding,
    method,
    outline,
    second_check,
    used,
)
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import Item, Writer
from proofbook.workbook.authoring.hints import Application, Hint, Instance, WorkbookError
from proofbook.workbook.authoring.script import Place, Script
from proofbook.workbook.checking.instances import concrete_assignment, confirm, is_scalar
from proofbook.workbook.checking.interpreter import Interpreter, LineOutcome, Reading
from proofbook.workbook.checking.law_tests import tests_on_laws
from proofbook.workbook.checking.records import relative_path
from proofbook.workbook.teaching.differences import add_differences
from proofbook.workbook.teaching.reasons import add_reasons
from proofbook.workbook.teaching.sample_sizes import first_useful

# The clock allows this many times what the counted work should take, so a slow machine changes no verdict.
CLOCK_MARGIN = 30

Fields = dict[str, Any]


def check_item(item: Item, settings: Settings) -> ItemRun:
    """A result's entry, and the kernel's rulings under it."""
    started = time.perf_counter()
    keys = [other.key for other in item.book.items]
    with hiding(keys[keys.index(item.key) :]):
        run = _ItemCheck(item, settings).whole()
    try:
        run = described(run)
    except Disagreement as fault:
        raise SoundnessError(f"the record of {item.key} differs from the kernel's rulings: {fault}") from None
    add_reasons(run)
    add_differences(run)
    run.record["seconds"] = round(time.perf_counter() - started, 3)
    return run


def unchecked_item(item: Item, settings: Settings, reason: str) -> ItemRun:
    """Stands for a check that did not finish."""
    check = _ItemCheck(item, settings)
    check.record["reason"] = reason
    return described(check.run)


def _entry(place: Place) -> Fields:
    """The formulas are added by `described`, from the evidence."""
    return {"verdict": "undecided", "method": "", "file": relative_path(place.file), "line": place.line}


class _ItemCheck:
    def __init__(self, item: Item, settings: Settings) -> None:
        self.item, self.settings = item, settings
        self.record: Fields = _entry(item.place) | {
            "id": item.id,
            "kind": item.kind,
            "title": item.title,
            "at": item.at,
            "readings": list(item.readings),
            "intuition": item.intuition,
            "invokes": [],
            "steps": [],
            **({"open": item.open} if item.open else {}),
            **item.role,
        }
        self.run = ItemRun(item.key, item.claim, cast(results.ItemRecord, self.record))
        self.run.printed_ruling = PRINTED if item.printed_writer else STATEMENT if item.as_printed else ""
        self.unmet: list[tuple[set[Term], results.NumericCheck]] = []

    def budget(self) -> Budget:
        return Budget(int(1000 * self.settings.timeout), CLOCK_MARGIN * self.settings.timeout)

    def whole(self) -> ItemRun:
        item, claim = self.item, self.item.claim
        if item.counterexample is not None:
            reading = self._refute(STATEMENT, claim, item.counterexample, self.record)
            # A ruling that was reached in another way says nothing of this script's lines.
            self._lines(reading, "" if "reason" in self.record else STATEMENT, False, True)
        elif item.contradiction is not None:
            self._contradict(item.contradiction)
        elif item.kind == "assumption":
            self._test(claim, self.record, False)
            if "fails" in self.record["numeric"].get("note", ""):
                self.record["reason"] = "it is assumed, but fails at a test point"
                self._fall_back(STATEMENT, claim, self.record)
        elif item.writer or item.hints or (item.example and not is_scalar(claim.statement, *claim.givens)):
            self._prove()
        else:
            self._decide(STATEMENT, claim, self.record)
            if STATEMENT not in self.run.rulings and (item.example or not is_scalar(claim.statement)):
                # The script's prover starts from the author's example, and says where it is stuck.
                self.record.pop("reason", None)
                self._prove(is_decided=True)
        if item.printed_writer is not None:
            self._follow(item.printed_writer, PRINTED, PRINTED_LINES, True)
        self._try_out()
        return self.run

    def _try_out(self) -> None:
        """The tables of concrete cases. They inform the reader, and change no verdict."""
        item = self.item
        chosen = [concrete_assignment(item.claim, given, every_value=True).parameters for given in item.tests]
        example = concrete_assignment(item.claim, item.example).parameters if item.example else None
        tables = {
            "laws": tests_on_laws(item.claim, chosen, example),
            "first_useful": [first_useful(item.claim, question) for question in item.size_questions],
        }
        self.record |= {key: rows for key, rows in tables.items() if rows}

    def _rule(self, name: str, claim: Claim, evidence: Evidence) -> str:
        """Put evidence to the kernel, and give its objection if it has one."""
        evidence = certified(claim, evidence)
        try:
            self.run.rulings[name] = Ruling(evidence, judge(claim, evidence))
        except Refusal as refusal:
            return str(refusal)
        return ""

    @cached_property
    def example(self) -> tuple[Point | None, str]:
        given = self.item.example or Instance(
            self.item.counterexample.values if self.item.counterexample else {}
        )
        point, reading = confirm(self.item.claim, "proved", given, self.budget)
        self.run.cut_by_clock |= reading.cut_by_clock
        return point, f"no example is confirmed to meet the givens: {_first_failure(reading)}"

    @cached_property
    def instances(self) -> list[Instance]:
        confirmed = [Instance(dict(self.example[0].values))] if self.example[0] else []
        return [*confirmed, *self.item.tests]

    def _prove(self, is_decided: bool = False) -> None:
        claim = self.item.claim
        reading = self._follow(self.item.writer, STATEMENT, LINES, self.item.as_printed)
        if reading.proof and STATEMENT in self.run.rulings:
            self.record["method"] = "from its lines" if reading.outcomes else method(reading.proof)
            self.record |= {} if reading.outcomes else {"outline": outline(reading.proof)}
            self._test(claim, self.record, True)
        else:
            self.record["reason"] = reading.reason
            # The statement may yet be proved some other way, which would say nothing for the printed lines.
            self.run.printed_ruling = PRINTED if self.run.printed_ruling else ""
            if not is_decided:
                self._fall_back(STATEMENT, claim, self.record)

    def _contradict(self, hints: tuple[Hint, ...]) -> None:
        claim = self.item.claim
        reading = Interpreter(self.budget, claim.givens).read(Script(), main_goal(claim, "vacuous"), hints)
        self.run.cut_by_clock |= reading.cut_by_clock
        if reading.proof and not self._rule(STATEMENT, claim, Evidence("vacuous", reading.proof)):
            self.record |= {
                "method": method(reading.proof),
                "outline": outline(reading.proof),
            }
        else:
            self.record["reason"] = f"the givens are not shown to contradict each other: {reading.reason}"

    def _follow(self, writer: Writer | None, name: str, lines_name: str, printed: bool) -> Reading:
        """Run a script, and have the kernel rule on its statement, or failing that on its lines."""
        claim, script = self.item.claim, Script.written_by(writer, self.item.claim.variables)
        hints = self.item.hints if name == STATEMENT else ()
        if script.invoked and not printed:
            raise WorkbookError(
                "invoke() is for the source's proof; add as_printed=True, or use @result.printed"
            )
        is_false = (
            STATEMENT in self.run.rulings and self.run.rulings[STATEMENT].judgement.verdict == "refuted"
        )
        reading = Interpreter(self.budget, claim.givens).read(
            script, main_goal(claim), hints, claim.statement, is_false, routine=name == PRINTED
        )
        self.run.cut_by_clock |= reading.cut_by_clock
        example, trouble = self.example
        if example is None:
            reading.reason = trouble if reading.proof else f"{reading.reason}; and {trouble}"
        elif reading.proof:
            reading.reason = self._rule(name, claim, Evidence("proved", reading.proof, example))
        if name not in self.run.rulings and example and reading.outcomes:
            self._rule(
                lines_name, Claim(TRUE, claim.givens), Evidence("proved", reading.lines_proof, example)
            )
        if printed:
            applied = [
                key
                for o in reading.outcomes
                if o.proof and not o.line.aside
                for key in used(o.proof, "lemma")
            ]
            closing = [hint for hint in (*script.closing_hints, *hints) if isinstance(hint, Application)]
            applied += [hint.key for hint in closing if not hint.is_fact]
            self.record["invokes"] = list(dict.fromkeys([*script.invoked, *applied]))
            self.record |= {"printed_gap": reading.reason} if reading.reason else {}
        self._lines(reading, name if name in self.run.rulings else lines_name, printed)
        return reading

    def _lines(self, reading: Reading, ruling: str, printed: bool, at_witness: bool = False) -> None:
        for outcome in reading.outcomes:
            line, own = outcome.line, f"step-{len(self.run.links)}"
            shown = Claim(line.statement, outcome.local_givens)
            draws = tuple((block.variables[0], block.law) for block in outcome.draws if block.law is not None)
            step = self._step(outcome, printed and not line.aside)
            step |= {"aside": True} if printed and line.aside else {}
            if outcome.proof:
                step["method"] = method(outcome.proof)
                step["uses"] = used(outcome.proof, "lemma")
                self._test(outcome.claim, step, ruling in self.run.rulings, at_witness)
                self.run.links.append(StepLink(shown, ruling, True, line.label, draws))
                continue
            if outcome.is_void:
                step["reason"] = outcome.reason
            elif line.counterexample is not None:
                self._refute(own, outcome.claim, line.counterexample, step)
            else:
                step["reason"] = outcome.reason
                self._fall_back(own, outcome.claim, step)
            self.run.links.append(StepLink(shown, own, False, line.label, draws))

    def _step(self, outcome: LineOutcome, printed: bool) -> Fields:
        line = outcome.line
        step = _entry(line.place) | {"printed": printed}
        optional = {"depth": outcome.depth, "comment": line.comment, "at": line.at}
        step |= {key: value for key, value in optional.items() if value}
        if line.link is not None:
            step["relation"] = line.link[0]
        self.record["steps"].append(step)
        return step

    def _test(self, claim: Claim, entry: Fields, is_proved: bool, at_witness: bool = False) -> None:
        starts = (
            []
            if at_witness
            else [concrete_assignment(self.item.claim, given).parameters for given in self.instances]
        )
        # In a proof by contradiction no point meets the givens, and one search for one is enough.
        known = next((check for givens, check in self.unmet if givens <= set(claim.givens)), None)
        try:
            check = known or second_check(claim, self.settings.digits, starts, is_proved)
        except SoundnessError as error:
            # The proof may lean on a false lemma. That is known only once all the verdicts are settled.
            check = {"points": 1, "digits": self.settings.digits, "note": f"{CONTRADICTED}{error}"}
        entry["numeric"] = check
        if "none was found" in check.get("note", ""):
            self.unmet.append((set(claim.givens), check))

    def _decide(self, name: str, claim: Claim, entry: Fields, how: Callable[..., Decision] = decide) -> None:
        decision = how(claim, self.settings, CLOCK_MARGIN)
        entry |= decision.fields()
        self.run.cut_by_clock |= decision.cut_by_clock
        if decision.evidence and decision.judgement:
            self.run.rulings[name] = Ruling(decision.evidence, decision.judgement)

    def _refute(self, name: str, claim: Claim, given: Instance, entry: Fields) -> Reading:
        witness, reading = confirm(claim, "refuted", given, self.budget)
        self.run.cut_by_clock |= reading.cut_by_clock
        objection = self._rule(name, claim, Evidence("refuted", witness=witness)) if witness else ""
        if witness and not objection:
            entry |= describe_witness(claim, witness.values, witness.sorts)
            entry |= {
                "method": f"counterexample: {method(witness.proof)}",
                "outline": outline(witness.proof),
            }
            entry.pop("reason", None)
        else:
            entry["reason"] = f"the counterexample is not confirmed: {objection or _first_failure(reading)}"
            self._fall_back(name, claim, entry)
        return reading

    def _fall_back(self, name: str, claim: Claim, entry: Fields) -> None:
        """What was meant to be proved may be false, and what was meant to be refuted may be true."""
        reason = entry["reason"]
        if is_scalar(claim.statement, *claim.givens):
            self._decide(name, claim, entry)
        else:
            # The prover has had its turn already.
            starts = [concrete_assignment(self.item.claim, given).parameters for given in self.instances]
            self._decide(name, claim, entry, partial(doubt, examples=starts))
        entry["reason"] = reason


def _first_failure(reading: Reading) -> str:
    failed = next((outcome for outcome in reading.outcomes if not outcome.proof), None)
    return reading.reason if failed is None else f"line {failed.line.place.line}: {failed.reason}"
