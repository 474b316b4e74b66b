"""The report of the two texts, as a referee and a student use it."""

import re
import shutil
import subprocess
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from runpy import run_path

import mpmath
import pytest

from proofbook.render import model
from proofbook.render.content.index import Index
from proofbook.render.content.notation import shown_by
from proofbook.render.content.report import report

PAPER = "honorio-jaakkola-2014"
DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 720}
CLIPPED = """[...document.querySelectorAll('.display, .line, dd, .statement p, p.formula')]
    .filter(node => node.offsetParent && node.scrollWidth > node.clientWidth + 1)
    .map(node => node.textContent)"""


@pytest.fixture(scope="module")
def index(bundled):
    return Index(bundled.results)


def test_the_files_are_small_enough(bundled):
    assert (bundled.folder / "README.md").stat().st_size < 60_000
    assert (bundled.folder / "index.html").stat().st_size < 4_000_000
    readme = (bundled.folder / "README.md").read_text("utf-8")
    assert all(f"(pages/{name}.md#" in readme for name in (PAPER, "shi-2014", "toolbox", "exercises"))


def test_the_first_screen_answers_a_referee_and_search_finds_a_theorem(visit, bundled):
    page = visit(bundled.folder / "index.html", viewport=DESKTOP)
    first = page.locator(".source, .lead, .start, .standings tr").evaluate_all(
        "all => all.filter(node => node.getBoundingClientRect().bottom <= 800).map(node => node.innerText)"
    )
    for words in ("Tight Bounds", "Lecture 12", "Of its 12 numbered results, 9 hold", "start with Theorem 1"):
        assert any(words in text for text in first), words
    rows = {text.split("\t")[0]: text for text in first}
    assert (
        "✓ holds" in rows["Theorem 9"] and "✗ false" in rows["Theorem 5"] and "holds if" in rows["Theorem 2"]
    )
    page.fill("#search", "Theorem 14")
    page.press("#search", "Enter")
    faults = page.locator(f"[id='{PAPER}.theorem-14'] .outline").first.inner_text()
    assert re.search(r"Theorem 14 → Lemma 13 → [^\n]*eq. \(37\)[^\n]*refuted\s+The checked route", faults)


def test_on_a_phone_the_menu_stays_in_reach_and_no_formula_is_clipped(visit, bundled):
    page = visit(bundled.folder / "index.html", viewport=PHONE)
    for anchor in (
        "summary",
        "findings",
        "exercises",
        f"text-{PAPER}",
        f"{PAPER}.theorem-9",
        f"{PAPER}.theorem-14",
    ):
        page.evaluate("anchor => location.hash = anchor", anchor)
        page.wait_for_selector(f"[id='{anchor}'].shown")
        assert not page.evaluate(CLIPPED) and not page.locator("code.plain:visible").count(), anchor
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], anchor
    page.evaluate("scrollTo(0, 1500)")
    assert 0 <= page.locator("#menu").bounding_box()["y"] < 50


def test_no_formula_defines_a_symbol_twice(index):
    for entry in index.entries:
        for part in (entry.item, *[step for step in entry.item["steps"] if step["printed"]]):
            symbols = Counter(definition["text"].split(" = ")[0] for definition in shown_by(entry.item, part))
            assert max(symbols.values(), default=1) == 1, (entry.item["id"], symbols)


def test_what_only_an_example_uses_is_not_rested_on(index):
    theorem = next(entry for entry in index.entries if entry.item.get("number") == "Theorem 1")
    under = list(theorem.rests_on)
    for entry in under:
        under += entry.rests_on
    assert "cantelli" in {entry.item["id"] for entry in under}
    assert not [entry for entry in under if "hoeffding" in entry.item["id"]]


def test_every_script_prints_the_values_that_are_shown(index, tmp_path):
    claims = [part for e in index.entries for part in (e.item, *e.item["steps"]) if "reproduce" in part]
    assert len(claims) > 10
    for claim in claims:
        (path := tmp_path / "reproduce.py").write_text(claim["reproduce"], "utf-8")
        with redirect_stdout(printed := StringIO()), mpmath.workdps(15):
            run_path(str(path))
        numbers = [float(line.split()[-1]) for line in printed.getvalue().splitlines()]
        assert numbers == pytest.approx(list(map(float, claim["values"].values())), 1e-7), claim["text"]


def test_the_pdf_typesets_every_formula_and_opens_with_at_most_fifteen_pages(index, tmp_path):
    pytest.importorskip("typst", reason="the PDF needs typst")
    from proofbook.render import pdf

    whole = report(index)
    _, formulas = pdf.typst_data(whole)
    assert formulas and not [formula["latex"] for formula in formulas if formula["typst"] is None]
    if not shutil.which("pdftotext"):
        pytest.skip("counting the pages needs pdftotext")
    front = model.Report(whole.title, [page for page in whole.pages if not page.is_appendix])
    (path := tmp_path / "front.pdf").write_bytes(pdf.pdf_document(front))
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout.decode()
    opening = text.partition("Appendices")[0]
    assert "Errata" in opening and opening.count("\f") <= 15
