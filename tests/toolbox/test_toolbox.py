"""The toolbox is proved from the rules, and its reference page lists it."""

import re
import runpy
from pathlib import Path

import proofbook
from proofbook import toolbox
from proofbook.kernel import Basis, Judgement
from proofbook.language.build import TRUE
from proofbook.language.meaning import Claim
from proofbook.runner.library import statement_files
from proofbook.search.core.library import STORED, settled
from proofbook.settings import Settings
from proofbook.workbook.checking.in_process import check_result

DOCS = Path(__file__).parents[2] / "docs"


def test_every_result_is_proved(bundled):
    """The bundled audit has checked most of them already."""
    (audited,) = [book["items"] for book in bundled.results["workbooks"] if book["id"] == "toolbox"]
    verdicts = {entry["id"]: entry["verdict"] for entry in audited}
    for item in reversed(toolbox.book.items):
        if item.id not in verdicts:
            verdicts[item.id] = check_result(item, Settings())["verdict"]
    assert verdicts == {item.id: "proved" for item in toolbox.book.items}


def test_the_reference_is_current_and_names_all_that_is_public():
    """If this fails, run `make library`."""
    page = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert page == runpy.run_path(str(DOCS / "make_reference.py"))["page"]()
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", page))))
    assert {*proofbook.__all__, *toolbox.__all__} <= named


def test_the_stored_statements_are_current():
    """If this fails, run `make library`."""
    assert {path: path.read_text(encoding="utf-8") for path in STORED.glob("*.json")} == statement_files()


def test_the_kernel_accepts_every_stored_proof():
    basis = Basis(lemmas=frozenset((item.key, item.claim.formula) for item in toolbox.book.items))
    assert settled(Judgement(Claim(TRUE), "proved", basis)) == ("proved", "")


def test_a_lemma_with_another_statement_gives_no_verdict():
    basis = Basis(lemmas=frozenset([(toolbox.markov.key, toolbox.chebyshev.claim.formula)]))
    assert settled(Judgement(Claim(TRUE), "proved", basis))[0] == "undecided"


def test_a_fact_that_is_not_in_the_kernel_leads_to_the_lemma():
    book = proofbook.Workbook("by-name")
    by_name = proofbook.fact("linear_dependence")(k=2, m=3)
    m, k = proofbook.integers("m k")
    item = book.lemma("three-rows", toolbox.linear_dependence.statement.subs({k: 2, m: 3}), by=by_name)
    entry = check_result(item, Settings())
    assert (entry["verdict"], entry["rests_on"]) == ("proved", ["toolbox/linear-dependence"])
