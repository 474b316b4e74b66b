from pathlib import Path
from typing import is_typeddict

from proofbook import results


def test_the_docs_describe_every_key():
    page = (Path(__file__).parents[1] / "docs" / "results.md").read_text(encoding="utf-8")
    keys = {key for shape in vars(results).values() if is_typeddict(shape) for key in shape.__annotations__}
    assert "printed_proof" in keys
    assert not {key for key in keys if f"`{key}`" not in page}
