"""What the report says, and how each printed form sets it."""

import importlib.util
import posixpath
import re
from fractions import Fraction

import pytest
from rich.console import Console

from proofbook.render import MissingExtra, render_report, terminal
from proofbook.render.content.index import Index, anchor
from proofbook.render.labellings import separator
from proofbook.render.maths import mathml
from proofbook.render.model import Math


def pages(results):
    return {name: text.decode() for name, text in render_report(results).items() if name.endswith(".md")}


def items(results):
    return {item["id"]: item for item in results["workbooks"][0]["items"]}


def test_the_markdown_links_only_to_what_is_there(results):
    files = render_report(results)
    texts = pages(results)
    targets = {f"{name}#{id}" for name, text in texts.items() for id in re.findall('<a id="(.*?)"', text)}
    links = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), link)) if link[0] != "#" else name + link
        for name, text in texts.items()
        for link in re.findall(r"\]\(([^)]+)\)", text)
    }
    assert len(links) > 25 and links <= targets | files.keys()
    assert "F = 2.5129" in files["figures/tail-bounds.crossing.svg"].decode()


def test_the_markdown_does_not_depend_on_the_machine(results):
    before = pages(results)
    results["trusted"]["versions"]["sympy"], results["workbooks"][0]["items"][0]["seconds"] = "0", 99
    assert pages(results) == before


def test_a_finding_has_its_words_then_the_claim_the_witness_and_the_repair(results):
    finding = pages(results)["pages/findings.md"].split("### ")[1]
    parts = [
        "permanent link",
        "Near zero",
        "The text’s claim",
        "Witness",
        "Left side",
        "Right side",
        "Repair.",
    ]
    places = [finding.index(part) for part in (*parts, "chernoff-always-gap.svg", "from mpmath")]
    assert places == sorted(places)
    assert "A fault of the transcription?" in pages(results)["pages/findings.md"]


def test_findings_go_by_severity_slips_share_a_table_and_an_unexplained_fault_is_one(results):
    book = results["workbooks"][0]
    book["findings"][0]["severity"], book["items"][0]["verdict"] = "slip", "refuted"
    ranked = [(fault.name, fault.finding["id"]) for fault in Index(results).texts[0].faults]
    assert ranked == [
        ("Mistake 1", "parabola-statement"),
        ("Mistake 2", "lost-half"),
        ("Slip 1", "chernoff-always"),
    ]
    assert '| <a id="tail-bounds.finding.chernoff-always"></a>[Slip 1]' in pages(results)["pages/findings.md"]


def test_a_fault_that_another_finding_explains_is_not_listed_again(results):
    book = results["workbooks"][0]
    book["items"][0]["verdict"], book["findings"][1]["also"] = "refuted", [{"item": "parabola", "step": None}]
    (text,) = Index(results).texts
    assert len(text.faults) == 2 and text.entries[0].faults == [text.faults[1]]


def test_what_many_results_share_is_stated_once(results):
    definition = {
        "latex": "Q(x) = " + " + ".join("abcdefghijklmnop"),
        "text": "Q(x) = ...",
        "symbol": "Q(#1)",
    }
    for item in items(results).values():
        item |= {"definitions": [definition], "defines": [0], "readings": ["Logarithms are natural."]}
    page = pages(results)["pages/tail-bounds.md"]
    assert page.count(definition["latex"]) == 1 and page.count("Logarithms are natural.") == 1


def test_a_formula_defines_only_the_symbols_that_it_shows(results):
    item = items(results)["one-sided"]
    item["definitions"] = [{"latex": f"{name} = 1", "text": "", "symbol": name} for name in "AB"]
    item["defines"], item["steps"][1]["defines"], item["steps"][2]["defines"] = [0], [0, 1], [1]
    statement, proof = pages(results)["pages/tail-bounds.md"].split("**Our proof**")
    assert ["A = 1" in statement, "B = 1" in statement, "A = 1" in proof, proof.count("B = 1")] == [
        1,
        0,
        0,
        1,
    ]


def test_a_line_of_ours_keeps_its_place_in_a_printed_proof(results):
    items(results)["radius"]["steps"][0] |= {"printed": False, "aside": True}
    assert re.search(
        r"The printed proof.*\| 1 \|[^\n]*our line", pages(results)["pages/tail-bounds.md"], re.DOTALL
    )


def test_the_terminal_ends_with_the_table_of_the_first_screen(results):
    console = Console(width=140)
    with console.capture() as capture:
        console.print(terminal.summary_view(results))
    title, verdict, *_, last = capture.get().partition("The audit finds 2 mistakes.\n")[2].splitlines()
    assert "section 1" in title and "Chebyshev" in title and "✓ holds" in verdict
    assert "✗ has a gap" in last and "Mistake 2" in last


def test_distinct_ids_have_distinct_anchors():
    assert len({anchor("a.b", "c"), anchor("a", "b.c"), anchor("a", "b_c"), anchor("a", "b", "c")}) == 4


def test_a_formula_wraps_at_its_relation_before_it_does_inside_a_bracket():
    typeset = mathml(Math(r"f(a + b + c + d + e + g) \le h(a - b - c - d - e)", ""))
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


def test_a_page_that_is_too_long_keeps_every_anchor_and_the_printed_proofs(results, monkeypatch):
    whole = pages(results)["pages/tail-bounds.md"]
    monkeypatch.setattr("proofbook.render.markdown.MAX_BYTES", 0)
    short = pages(results)["pages/tail-bounds.md"]
    assert re.findall("<a id.*", short) == re.findall("<a id.*", whole) and "The printed proof" in short
    assert "Our proof" in whole and "Our proof" not in short
