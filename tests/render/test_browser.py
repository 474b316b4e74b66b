"""The page, in headless Chromium."""

import math
import re

import mpmath
import pytest

from proofbook.numerics.trees import OPERATIONS, evaluate
from proofbook.render import page as html

PHONE = {"width": 360, "height": 700}
DEAD_LINKS = """[...document.querySelectorAll('a')].map(a => a.getAttribute('href'))
    .filter(href => href[0] !== '#' || !document.getElementById(href.slice(1)))"""
IDS = "[...document.querySelectorAll('[id]')].map(node => node.id)"
PROSE = """() => {
    const copy = document.querySelector('main').cloneNode(true);
    copy.querySelectorAll('code').forEach(node => node.remove());
    return copy.textContent;
}"""


def shown(page, selector):
    return page.locator(f"{selector}:visible").evaluate_all("nodes => nodes.map(node => node.id)")


def assert_well_formed(page):
    ids = page.evaluate(IDS)
    assert len(ids) == len(set(ids)) and not page.evaluate(DEAD_LINKS)
    assert page.locator("math").count() > 50 and not page.locator("code.plain, merror").count()
    assert not re.findall(r"\\[A-Za-z]+|[_^]\{", page.evaluate(PROSE))


def assert_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    for link in page.locator("nav a").all():
        link.click()
        page.wait_for_selector(f"[id='{link.get_attribute('href')[1:]}'].shown")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], link.inner_text()


def test_the_lesson_has_no_dead_anchor_and_no_raw_latex_and_fits_a_phone(visit, results):
    page = visit(results)
    assert_well_formed(page)
    assert_fits_a_phone(page)


def test_nor_has_the_bundled_audit_which_is_under_4_mb(visit, bundled):
    assert (bundled.folder / "index.html").stat().st_size < 4_000_000
    page = visit(bundled.folder / "index.html")
    page.wait_for_function("() => !document.querySelector('[data-packed]')")
    assert_well_formed(page)
    assert_fits_a_phone(page)


def test_the_filter_and_the_search_narrow_the_page(visit, results):
    page = visit(results)
    page.select_option("#filter", "refuted")
    assert shown(page, ".result") == ["tail-bounds.chernoff-always"]
    page.select_option("#filter", "broken")
    assert shown(page, ".card") == ["tail-bounds.radius"]
    page.select_option("#filter", "")
    page.fill("#search", "LAMBERT root")
    assert shown(page, ".card") == ["tail-bounds.lambert"]
    page.fill("#search", "no such words")
    assert page.inner_text("#matches") == "Nothing matches."


def test_a_moved_slider_gives_the_value_that_mpmath_gives(visit, results):
    page = visit(results, "tail-bounds.figure.crossing")
    figure = page.locator("[id='tail-bounds.figure.crossing']")
    figure.locator("input").fill("150")
    F = mpmath.mpf(figure.locator("output").inner_text())
    values = [float(cell.get_attribute("title")) for cell in figure.locator(".value").all()]
    assert F == 7.5 and values == pytest.approx(
        [1 / (1 + F), mpmath.exp(-F / 2), mpmath.ncdf(-(F**0.5))], 1e-12
    )
    assert figure.locator(".marks text").text_content() == "F = 2.5129"

    figure = page.locator("[id='tail-bounds.figure.growth']")
    before = figure.locator(".curve").nth(1).get_attribute("d")
    figure.get_by_label("d").last.press("ArrowRight")
    assert float(figure.locator(".value").nth(1).get_attribute("title")) == sum(
        math.comb(20, k) for k in range(5)
    )
    assert figure.locator(".curve").nth(1).get_attribute("d") != before

    figure = page.locator("[id='tail-bounds.figure.three']")
    assert figure.locator(".separable").text_content() == "8"
    figure.locator("input").fill("100")  # The three points are now in line.
    assert figure.locator(".separable").text_content() == "6"


def test_the_page_and_mpmath_agree_on_every_operation(visit, results):
    numbers = [-7, -2.5, -1, -0.36, -0.01, 0, 0.3, 1, 2, 2.5, 6, 20]
    binary = {"sub", "pow", "div", "add", "mul", "min", "max", "binomial", "eq", "ne", "lt", "le", "gt", "ge"}
    trees = [[op, x] for op in OPERATIONS.keys() - binary for x in numbers]
    trees += [[op, x, y] for op in binary for x in numbers for y in numbers]
    found = visit(results).evaluate("trees => trees.map(tree => evaluate(tree, {}))", trees)
    for tree, value in zip(trees, found, strict=True):
        assert value == pytest.approx(evaluate(tree, {}), rel=1e-10, abs=1e-300, nan_ok=True), tree


def test_without_javascript_every_result_shows(visit, results):
    page = visit(results, java_script_enabled=False)
    assert all(card.is_visible() for card in page.locator(".card").all())
    assert page.locator(".result").count() == len(results["workbooks"][0]["items"])


def test_print_shows_every_page_in_light_colours_and_the_theme_switches(visit, results):
    page = visit(results, color_scheme="dark")
    paper = "getComputedStyle(document.body).backgroundColor"
    dark = page.evaluate(paper)
    page.click("#theme")
    assert page.evaluate(paper) != dark
    page.click("#theme")
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    assert len(shown(page, ".page")) == page.locator(".page").count()


@pytest.mark.parametrize("limit", [html.PACK_ABOVE, 0], ids=["plain", "packed"])
def test_the_keyboard_leads_from_a_finding_to_how_its_line_was_checked(visit, results, monkeypatch, limit):
    monkeypatch.setattr(html, "PACK_ABOVE", limit)
    page = visit(results, "findings")
    page.get_by_text("Line 2 of the printed proof").press("Enter")
    page.locator("[id='tail-bounds.radius.printed.2']").get_by_text("Witness").wait_for()
    line = page.locator("[id='tail-bounds.radius.printed.1']")
    line.locator("summary").press("Enter")
    line.get_by_text("mpmath at").wait_for()
    assert "tail_bounds.py:" in line.inner_text() and line.locator(".outline li").count()
    page.keyboard.press("/")
    assert page.evaluate("document.activeElement.id") == "search"


def test_a_link_to_a_line_of_a_packed_proof_opens_it(visit, results, monkeypatch):
    monkeypatch.setattr(html, "PACK_ABOVE", 0)
    page = visit(results, "tail-bounds.one-sided.step.2")
    page.locator("[id='tail-bounds.one-sided.step.2']").get_by_text("Stated at").wait_for()
    assert_well_formed(page)
    plain = visit(results, java_script_enabled=False)
    assert plain.locator(".result .statement").count() == len(results["workbooks"][0]["items"])


def test_the_graph_narrows_to_one_results_ancestors(visit, results):
    items = {item["id"]: item for item in results["workbooks"][0]["items"]}
    items["one-sided"]["rests_on"], items["radius"]["invokes"] = ["parabola"], ["one-sided"]
    items["lambert"]["rests_on"] = ["chernoff-later"]
    page = visit(results, "graph")
    assert len(shown(page, ".graph li")) == 5
    page.select_option("#ancestors", "ancestors.tail-bounds.radius")
    assert [id.split(".")[-1] for id in shown(page, ".graph li")] == ["parabola", "one-sided", "radius"]
