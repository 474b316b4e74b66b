import pytest

from proofbook.documents.checking.rounds import Rounds
from proofbook.documents.entries import Entries
from proofbook.documents.files import Sources, read_documents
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
        "proofbook.documents.checking.rounds.run_tasks", lambda work, tasks, *_: ((t, work(t)) for t in tasks)
    )

    def call(text, name="paper.tex", **options):
        rounds = Rounds([read(text, name, **options)], Settings())
        rounds.run()
        return Entries(rounds, 0).entries

    return call


@pytest.fixture
def last(check):
    """The entry of a document's last claim."""
    return lambda *args, **options: [
        entry for entry in check(*args, **options) if entry["verdict"] not in ("hypothesis", "definition")
    ][-1]
