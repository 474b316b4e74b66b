"""From results to HTML, Markdown, PDF and the terminal. Nothing here knows what was audited.

`content/` says what a report holds, as the blocks of `model.py`. Each back end sets those blocks.
"""

from __future__ import annotations

from proofbook.results import Results


class MissingExtra(Exception):
    """An optional dependency is not installed. The message says how to install it."""


def require_pdf() -> None:
    """Raise `MissingExtra` unless a PDF can be made, so that a run can stop before it does any work."""
    from importlib.util import find_spec

    if not (find_spec("typst") and find_spec("tex2typst")):
        raise MissingExtra("the PDF needs two more packages: pip install typst tex2typst")


def render_report(results: Results, pdf: bool = False) -> dict[str, bytes]:
    """The files of the report, by their relative paths. `results.json` is not among them."""
    from proofbook.render.content.index import Index
    from proofbook.render.content.report import handout, report
    from proofbook.render.html import html_page
    from proofbook.render.markdown import markdown_files

    if pdf:
        require_pdf()
    index = Index(results)
    whole = report(index)
    texts = markdown_files(whole) | {"index.html": html_page(whole)}
    if exercises := handout(index):
        texts["exercises.html"] = html_page(exercises)
    files = {name: text.encode() for name, text in texts.items()}
    if pdf:
        from proofbook.render.pdf import pdf_document

        files["report.pdf"] = pdf_document(whole)
    return files
