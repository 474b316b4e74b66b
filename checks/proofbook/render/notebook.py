"""One checked result as the Markdown that Jupyter typesets."""

from __future__ import annotations

from proofbook.render.blocks import checked_blocks
from proofbook.render.markdown import JUPYTER
from proofbook.results import Item


def result_markdown(item: Item) -> str:
    return JUPYTER.text(checked_blocks(item))
