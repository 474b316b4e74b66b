"""One checked result as the Markdown that Jupyter typesets."""

from __future__ import annotations

from proofbook.render.content.index import Index
from proofbook.render.content.texts import result_card
from proofbook.render.markdown import JUPYTER
from proofbook.render.model import Strong, Tier, facts, paragraph, up_to
from proofbook.results import FORMAT, ItemRecord, Trusted, WorkbookRecord


def result_markdown(item: ItemRecord) -> str:
    """With no report around it, so the results that it rests on are only named."""
    book = WorkbookRecord(
        id="", title="", source="", about="", items=[item], findings=[], coverage=[], standings=[]
    )
    trusted = Trusted(rules=[], facts=[], citations=[], versions={})
    index = Index({"format": FORMAT, "settings": {}, "workbooks": [book], "trusted": trusted})
    index.entries[0].faults.clear()
    title = paragraph(Strong(item["title"])) if item["title"] else ()
    blocks = up_to(Tier.CHECKS, result_card(index, index.entries[0], alone=True).blocks)
    return JUPYTER.text([*title, *blocks, *facts([("Rests on", [", ".join(item["rests_on"])])])])
