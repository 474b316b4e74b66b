import pytest

from proofbook.documents.entries import Entries
from proofbook.documents.files import Sources, read_documents
from proofbook.documents.verdicts import Verdicts
from proofbook.settings import Settings


@pytest.fixture
def read(tmp_path):
    """Writes a document, and gives what is read from it."""

    def call(text, name="paper.tex", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        (document,) = read_documents(Sources((path,), **options))
        return document

    return call


@pytest.fixture
def check(read, monkeypatch):
    """The report's entries for a document's steps, checked in this process."""
    monkeypatch.setattr(
        "proofbook.documents.verdicts.run_tasks", lambda work, tasks, *_: ((t, work(t)) for t in tasks)
    )

    def call(text, name="paper.tex", **options):
        document = read(text, name, **options)
        verdicts = Verdicts([document.steps], Settings(), 1, lambda *_: None)
        verdicts.run()
        return Entries(document, [verdicts.outcomes[0, step.number] for step in document.steps]).entries

    return call
