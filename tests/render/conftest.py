import json
import shutil
from pathlib import Path

import pytest

from proofbook.runner.audit import Request, run_audit

LESSON = Path(__file__).parents[2] / "examples" / "tail_bounds.py"


@pytest.fixture(scope="session")
def lesson():
    audit = run_audit(Request((LESSON,)))
    assert not (audit.faults or audit.undecided or audit.crashes)
    return json.dumps(audit.results)


@pytest.fixture
def lesson_path():
    return LESSON


@pytest.fixture
def results(lesson):
    """The example lesson's results, which a test may change."""
    return json.loads(lesson)


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with playwright.sync_playwright() as driver:
        if program is None and not Path(driver.chromium.executable_path).exists():
            pytest.skip("the browser tests need Chromium: install it, or run `playwright install chromium`")
        yield (running := driver.chromium.launch(executable_path=program))
        running.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report, given as results or as a file. The test fails on any console error or request."""
    from proofbook.render import render_report

    troubles, pages = [], []

    def open_page(report, anchor="", file="index.html", **options):
        if not isinstance(report, Path):
            (path := tmp_path / f"{len(pages)}.html").write_bytes(render_report(report)[file])
            report = path
        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(60_000)
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("request", lambda r: r.url.startswith((report.as_uri(), "data:")) or troubles.append(r.url))
        page.goto(f"{report.as_uri()}#{anchor}")
        if options.get("java_script_enabled", True):
            page.wait_for_selector("html[data-ready]", state="attached")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not troubles
