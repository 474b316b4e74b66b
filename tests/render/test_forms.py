"""What the Markdown and the PDF say, and how the results are arranged for every form."""

import importlib.util
import re
from fractions import Fraction

import pytest

from proofbook.render import MissingExtra, render_report, words
from proofbook.render.index import Index, anchor
from proofbook.render.labellings import separator
from proofbook.render.maths import mathml


def test_the_readme_links_only_to_what_is_there(results):
    files = render_report(results)
    readme = files["README.md"].decode()
    targets = {f"#{id}" for id in re.findall(r'<a id="([^"]+)"', readme)} | files.keys()
    links = set(re.findall(r"\]\(([^)]+)\)", readme))
    assert len(links) > 15 and links <= targets
    assert readme.index("## Findings") < readme.index("## A lesson")
    assert "F = 2.5129" in files["figures/tail-bounds.crossing.svg"].decode()


def test_the_readme_does_not_depend_on_the_machine(results):
    before = render_report(results)["README.md"]
    results["trusted"]["versions"]["sympy"], results["workbooks"][0]["items"][0]["seconds"] = "0", 99
    assert render_report(results)["README.md"] == before


def test_a_finding_has_its_witness_its_plot_and_its_repair(results):
    readme = render_report(results)["README.md"].decode()
    finding = readme[readme.index("### 1.") : readme.index("### 2.")]
    for part in ("Witness", "Left side", "Right side", "chernoff-always-gap.svg", "Repair", "from mpmath"):
        assert part in finding


def test_findings_are_ranked_by_kind_and_an_unexplained_fault_is_one(results):
    book = results["workbooks"][0]
    book["findings"][0]["kind"], book["items"][0]["verdict"] = "slip", "refuted"
    ranked = [fault.finding["id"] for fault in Index(results).faults]
    assert ranked == ["parabola-statement", "lost-half", "chernoff-always"]


def test_a_long_abbreviation_that_results_share_is_spelt_out_once(results):
    definition = {"latex": "Q(x) = " + " + ".join("abcdefghijklmnop"), "text": "Q(x) = ..."}
    for item in results["workbooks"][0]["items"]:
        item["definitions"] = [definition]
    readme = render_report(results)["README.md"].decode()
    assert readme[readme.index("## A lesson") :].count(definition["latex"]) == 1
    assert readme[: readme.index("## A lesson")].count(definition["latex"]) == 2  # Each finding stands alone.


def test_a_line_of_ours_keeps_its_place_in_a_printed_proof(results):
    item = results["workbooks"][0]["items"][-1]
    item["steps"][0] |= {"printed": False, "aside": True}
    (chain,) = words.chains(item)
    assert chain.steps == item["steps"] and "our line" in words.remark(chain.steps[0])


def test_distinct_ids_have_distinct_anchors():
    assert len({anchor("a.b", "c"), anchor("a", "b.c"), anchor("a", "b_c"), anchor("a", "b", "c")}) == 4


def test_a_formula_wraps_at_its_relation_before_it_does_inside_a_bracket():
    typeset = mathml({"latex": r"f(a + b + c + d + e + g) \le h(a - b - c - d - e)", "text": ""})
    parts = [re.sub("<[^>]*>", "", part) for part in typeset.split("</math>")[:-1]]
    assert parts == ["f(a+b+c+d+e+g)", "≤h(a−b−c−d−e)"]


def test_a_separator_separates_and_crossed_pairs_have_none():
    a, b, c, d = [(Fraction(x), Fraction(y)) for x in (0, 1) for y in (0, 1)]
    p, q, level = separator([a], [b, c, d])
    assert [p * x + q * y > level for x, y in (a, b, c, d)] == [True, False, False, False]
    assert separator([a, d], [b, c]) is None and separator([a], [d], bias=False) is None


def test_without_the_extra_the_pdf_says_how_to_install_it(results, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(MissingExtra, match="pip install typst tex2typst"):
        render_report(results, pdf=True)


def test_the_pdf_typesets_every_formula_of_the_bundled_audit(bundled):
    pytest.importorskip("typst", reason="the pdf extra is not installed")
    from proofbook.render import blocks, pdf

    report = list(blocks.report_blocks(Index(bundled.results), in_full=True))
    pdf.add_typst(report)
    formulas = list(pdf.formulas_in(report))
    assert formulas and not [formula["latex"] for formula in formulas if formula["typst"] is None]


def test_a_fault_that_another_finding_explains_is_not_listed_again(results):
    book = results["workbooks"][0]
    book["items"][0]["verdict"], book["findings"][1]["also"] = "refuted", [{"item": "parabola", "step": None}]
    index = Index(results)
    assert len(index.faults) == 2 and index.entries[0].faults == [index.faults[1]]


def test_a_readme_that_is_too_long_keeps_every_anchor_and_the_printed_proofs(results, monkeypatch):
    whole = render_report(results)["README.md"].decode()
    monkeypatch.setattr("proofbook.render.markdown.MAX_BYTES", 0)
    short = render_report(results)["README.md"].decode()
    assert re.findall("<a id.*", short) == re.findall("<a id.*", whole) and "The printed proof" in short
    assert "Our proof" in whole and "Our proof" not in short
