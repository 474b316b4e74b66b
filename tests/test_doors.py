"""A typed claim, a workbook and a declared document state the same thing, and so get the same verdict."""

import json
from pathlib import Path

import pytest

from proofbook import Workbook, check
from proofbook.documents.checking.rounds import Rounds
from proofbook.documents.entries import Entries
from proofbook.documents.files import Sources, read_documents
from proofbook.documents.formulas.claims import parse_latex_claim
from proofbook.documents.formulas.names import Style
from proofbook.documents.formulas.translation import translate
from proofbook.kernel.algebra.normal import normal
from proofbook.language.declarations import DIMENSION, is_finiteness
from proofbook.language.meaning import holds
from proofbook.language.parser import parse_claim
from proofbook.language.sorts import sort_variables
from proofbook.language.terms import substitute
from proofbook.language.text import to_text
from proofbook.settings import Settings
from proofbook.workbook.authoring.expressions import Expression

LINES = (Path(__file__).parent / "data" / "steps.jsonl").read_text(encoding="utf-8").splitlines()
ROWS = {row["id"]: {"given": [], "integers": [], "declare": [], **row} for row in map(json.loads, LINES)}
VERDICTS = {"true": "proved", "false": "refuted"}


def from_latex(row):
    return parse_latex_claim(row["claim"], row["given"], row["integers"], row["declare"])


def in_plain_text(row):
    """The claim and its written givens as they are printed. The declarations must supply the rest."""
    claim = from_latex(row)
    written = [given for given in claim.givens if not is_finiteness(given)][: len(row["given"])]
    return to_text(claim.statement), [*map(to_text, written)], row["integers"], row["declare"]


def in_a_workbook(row):
    claim = from_latex(row)
    return Workbook("doors").claim("claim", Expression(claim.statement), [*map(Expression, claim.givens)])


def in_a_document(row, folder):
    said = [
        *row["declare"],
        *[f"integer {n}" for n in row["integers"]],
        *[f"given {g}" for g in row["given"]],
    ]
    path = folder / "paper.tex"
    comments = "".join(f"% proofbook: {line}\n" for line in said)
    path.write_text(f"{comments}\\[ {row['claim']} \\]\n", encoding="utf-8")
    (document,) = read_documents(Sources((path,)))
    return document


def meaning(claim):
    """A document gives a dimension of its own to each size that its formula leaves free."""
    sizes = {
        size: DIMENSION
        for x in claim.variables
        for size in sort_variables(x.sort)
        if size.kind == "dimension"
    }
    statement, *givens = (normal(holds(substitute(x, {}, sizes))) for x in (claim.statement, *claim.givens))
    return statement, set(givens)


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_every_door_builds_the_same_claim(row, tmp_path):
    expected = meaning(from_latex(row))
    assert meaning(parse_claim(*in_plain_text(row))) == expected
    assert meaning(in_a_workbook(row).claim) == expected
    (step,) = in_a_document(row, tmp_path).steps
    assert meaning(translate((step.problem.relation,), step.problem.declared, Style()).claim) == expected


@pytest.mark.parametrize(
    "id", ["expectation-38", "tails-16", "sums-16", "vectors-20", "matrices-16", "convexity-07"]
)
def test_every_door_gives_the_same_verdict(id, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "proofbook.documents.checking.rounds.run_tasks", lambda work, tasks, *_: ((t, work(t)) for t in tasks)
    )
    row = ROWS[id]
    text, givens, integers, declare = in_plain_text(row)
    rounds = Rounds([in_a_document(row, tmp_path)], Settings())
    rounds.run()
    verdicts = [
        check(text, givens, integers=integers, declare=declare).verdict,
        check(in_a_workbook(row)).verdict,
        Entries(rounds, 0).entries[-1]["verdict"],
    ]
    assert verdicts == [VERDICTS[row["expect"]]] * 3
