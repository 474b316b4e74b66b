"""The page of the example lesson, in headless Chromium."""

import math
import re

import mpmath
import pytest

from proofbook.numerics.trees import OPERATIONS, evaluate
from proofbook.render import html

DEAD_LINKS = """[...document.querySelectorAll('a')].map(a => a.getAttribute('href'))
    .filter(href => href[0] !== '#' || !document.getElementById(href.slice(1)))"""
IDS = "[...document.querySelectorAll('[id]')].map(node => node.id)"
PROSE = """() => {
    const copy = document.querySelector('main').cloneNode(true);
    copy.querySelectorAll('code').forEach(node => node.remove());
    return copy.textContent;
}"""
PAPER = "getComputedStyle(document.body).backgroundColor"


def shown(page, selector):
    return page.locator(f"{selector}:visible").evaluate_all("nodes => nodes.map(node => node.id)")


def hits(page):
    return page.locator("#hits li > a").evaluate_all("links => links.map(link => link.hash.slice(1))")


def test_the_lesson_has_no_dead_anchor_and_no_raw_latex(visit, results):
    page = visit(results)
    ids = page.evaluate(IDS)
    assert len(ids) == len(set(ids)) and not page.evaluate(DEAD_LINKS)
    assert page.locator("math").count() > 50 and not page.locator("code.plain, merror").count()
    assert not re.findall(r"\\[A-Za-z]+|[_^]\{", page.evaluate(PROSE))


def test_search_ranks_titles_first_marks_its_hits_and_ignores_kinds_of_dash(visit, results):
    page = visit(results)
    page.fill("#search", "one–sided CHEBYSHEV")
    assert hits(page)[0] == "tail-bounds.one-sided"
    assert page.locator("#hits mark").first.inner_text() == "one-sided Chebyshev"
    page.fill("#search", "Lambert’s function")
    assert hits(page)[0] == "tail-bounds.lambert"
    page.fill("#search", "Prove a statement, then use it")
    assert hits(page)[0] == "trusted.rules.cut"
    page.fill("#search", "no such zebra")
    assert page.inner_text("#matches") == "Nothing matches."
    page = visit(results)
    page.select_option("#filter", "broken")
    assert hits(page) == ["tail-bounds.radius"]


def test_back_and_reload_keep_the_search_the_place_and_the_theme(visit, results):
    page = visit(results, "exercises", color_scheme="light")
    light, link = page.evaluate(PAPER), page.locator(".exercise .kicker span a").last
    page.click("#theme")
    link.scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.press("Enter")
    assert shown(page, ".card") == ["tail-bounds.one-sided"]
    page.go_back()
    page.wait_for_function("top => top > 500 && scrollY === top", arg=top)
    assert link.evaluate("link => link === document.activeElement")

    page.fill("#search", "Chernoff")
    page.locator("#hits a").first.click()
    page.go_back()
    page.wait_for_selector("#hits a")
    page.reload()
    assert page.input_value("#search") == "Chernoff" and hits(page) and page.evaluate(PAPER) != light
    page.fill("#search", "")
    page.wait_for_function("top => location.hash === '#exercises' && scrollY === top", arg=top)


def test_skipping_to_the_report_leaves_a_page_to_reload(visit, results):
    page = visit(results)
    page.locator(".skip").press("Enter")
    assert page.evaluate("document.activeElement.id") == "content"
    page.reload()
    assert shown(page, ".page") == shown(visit(results, "content"), ".page") == ["summary"]


def test_an_axis_follows_its_slider_and_the_slider_can_return(visit, results):
    figure = visit(results, "tail-bounds.figure.radii").locator("[id='tail-bounds.figure.radii']")
    slider, ticks = figure.locator("input").last, figure.locator(".y-axis text")
    home, before = (
        slider.input_value(),
        ticks.evaluate_all("ticks => ticks.map(tick => +tick.getAttribute('y'))"),
    )
    slider.fill("0")
    assert ticks.evaluate_all("ticks => ticks.map(tick => +tick.getAttribute('y'))") != before
    for curve in figure.locator(".curve").all():
        heights = [float(y) for y in re.findall(r" (-?[\d.]+)", curve.get_attribute("d"))]
        assert sum(12 <= y <= 286 for y in heights) > 0.8 * len(heights)
    slider.fill(home)
    assert figure.locator("output").last.inner_text() == "0.05"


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

    page = visit(results, "tail-bounds.four-points")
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


def test_print_is_in_light_colours(visit, results):
    page = visit(results, color_scheme="dark")
    page.emulate_media(media="print")
    assert page.evaluate(PAPER) == "rgb(255, 255, 255)"


@pytest.mark.parametrize("limit", [html.PACK_ABOVE, 0], ids=["plain", "packed"])
def test_a_line_shows_its_reason_and_opens_to_how_it_was_checked(visit, results, monkeypatch, limit):
    monkeypatch.setattr(html, "PACK_ABOVE", limit)
    page = visit(results, "findings")
    page.get_by_role("link", name="line 2").press("Enter")
    assert "Witness" in page.locator("[id='tail-bounds.radius.printed.2']").inner_text()
    page = visit(results, "tail-bounds.one-sided.step.3")
    assert "Left minus right" in page.locator("[id='tail-bounds.one-sided.step.3']").inner_text()
    line = page.locator("[id='tail-bounds.one-sided.step.2']")
    assert "linearity of expectation" in line.inner_text() and "tail_bounds.py" not in line.inner_text()
    line.locator("summary").press("Enter")
    assert "tail_bounds.py:" in line.inner_text() and "Kernel’s method" in line.inner_text()
    page.keyboard.press("/")
    page.keyboard.type("indicator lies under")
    assert hits(page)[0] == "tail-bounds.one-sided"
