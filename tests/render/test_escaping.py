"""A workbook's or a document's words stay words in every form of the report."""

import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from proofbook.language.latex import text_to_latex
from proofbook.render import render_report, terminal

ODD = '<script>alert(1)</script> a|b $x$ #panic("!") *c* [red]d[/red](e) `f` \\g &amp; <!--/fold-->'
PROSE = {
    "title",
    "comment",
    "intuition",
    "why",
    "at",
    "about",
    "caption",
    "prompt",
    "hint",
    "solution",
    "label",
}


def odd(data):
    if isinstance(data, dict):
        return {key: ODD if key in PROSE and value else odd(value) for key, value in data.items()}
    return [odd(part) for part in data] if isinstance(data, list) else data


@pytest.fixture
def spoilt(results):
    book = odd(results["workbooks"][0])
    book["items"][0]["latex"] = f"x = {text_to_latex(ODD)}"
    book["items"][1]["latex"] = r"\unknown{" + ODD
    book["items"][1]["text"] = ODD
    return results | {"workbooks": [book]}


def test_html(spoilt, results, visit):
    page, plain = visit(spoilt), visit(results)
    assert page.title().endswith(ODD)
    for selector in (
        ".result h3",
        ".step small",
        ".exercise p + h3 + p",
        "figcaption b",
        ".legend td + td",
        "code.plain",
    ):
        assert ODD in page.locator(selector).first.text_content(), selector
    page.fill("#search", "alert")
    assert ODD in page.locator("#hits a").first.text_content()
    assert page.locator("script").count() == plain.locator("script").count()


def test_markdown(spoilt, results):
    def markdown(results):
        return "\n\n".join(text.decode() for name, text in render_report(results).items() if ".md" in name)

    page, plain = (MarkdownIt().enable("table").render(markdown(each)) for each in (spoilt, results))
    assert "<script" not in page and "<!--" not in page and "<em>" not in page
    assert page.count("<table>") == plain.count("<table>")
    assert 'href="e"' not in page
    for pattern in ("<h3>(.*)</h3>", r"<td>(&lt;script.*?)</td>"):
        assert html.unescape(re.sub("<[^>]*>", "", re.search(pattern, page)[1])).endswith(ODD)
    assert "$" not in re.sub(r"\$`.*?`\$", "", markdown(spoilt))


def test_figures(spoilt):
    drawings = [content for name, content in render_report(spoilt).items() if name.endswith(".svg")]
    assert len(drawings) == len(spoilt["workbooks"][0]["figures"])
    for drawing in map(ElementTree.fromstring, drawings):
        assert ODD in "".join(drawing.itertext()) and not drawing.findall(".//{*}script")


def test_pdf(spoilt, tmp_path):
    pytest.importorskip("typst", reason="the pdf extra is not installed")
    (path := tmp_path / "report.pdf").write_bytes(render_report(spoilt, pdf=True)["report.pdf"])
    if not shutil.which("pdftotext"):
        pytest.skip("the PDF was made, but reading it back needs pdftotext")
    text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True).stdout.decode()
    assert "".join(text.split()).count("".join(ODD.split())) > 20


def test_terminal(spoilt):
    spoilt["workbooks"][0]["items"][0]["intuition"] += "\x1b[2J"
    console = Console(width=200)
    with console.capture() as capture:
        console.print(terminal.result_view(spoilt, "tail-bounds", "parabola"))
    assert capture.get().count(ODD) == 2 and "\x1b[2J" not in capture.get()
