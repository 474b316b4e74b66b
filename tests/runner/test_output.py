import errno
import gc
import json
import os
import signal
from pathlib import Path

import pytest

from proofbook.runner.output import ForeignFile, write_report


def report(word):
    return {"README.md": word, "results.json": b'{"word": "%s"}' % word, "figures/a.svg": b"<svg/>"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_our_own_files_are_replaced_and_stale_ones_removed(tmp_path):
    write_report(tmp_path, {**report(b"old"), "figures/b.svg": b"<svg/>"})
    (tmp_path / "figures/mine.svg").write_text("<svg/>")
    write_report(tmp_path, report(b"new"))
    assert json.loads((tmp_path / "results.json").read_text())["word"] == "new"
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == ["a.svg", "mine.svg"]


def test_a_file_that_someone_else_wrote_is_kept(tmp_path):
    write_report(tmp_path, report(b"old"))
    (tmp_path / "README.md").write_text("My notes on proofbook")
    before = contents(tmp_path)
    with pytest.raises(ForeignFile, match="README.md"):
        write_report(tmp_path, report(b"new"))
    assert contents(tmp_path) == before


def test_a_full_disk_leaves_the_previous_report_whole(tmp_path, monkeypatch):
    write_report(tmp_path, report(b"old"))
    before, room = contents(tmp_path), [1, 2]

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        write_report(tmp_path, report(b"new"))
    assert contents(tmp_path) == before


def test_ctrl_c_cannot_leave_half_of_each_report(tmp_path, monkeypatch):
    write_report(tmp_path, report(b"old"))
    replace = Path.replace
    gc.callbacks.clear()  # Hypothesis leaves one, in which the interrupt could land and be lost.
    monkeypatch.setattr(Path, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT)))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write_report(tmp_path, report(b"new"))
    signal.signal(signal.SIGINT, previous)
    assert not any(b"old" in content for content in contents(tmp_path).values())


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.95])
def test_a_report_of_ours_that_was_cut_short_is_replaced(tmp_path, share):
    files = {**report(b"old " * 99), "results.json": b'{"format": 2, "settings": {"digits": 50}}'}
    files |= {"index.html": b"<!doctype html>" * 50, "report.pdf": b"%PDF-1.7 " * 50}
    write_report(tmp_path, files)
    whole = contents(tmp_path)
    for path, content in whole.items():
        path.write_bytes(content[: int(share * len(content))])
    write_report(tmp_path, files)
    assert contents(tmp_path) == whole


def test_notes_that_were_added_to_a_report_are_kept(tmp_path):
    write_report(tmp_path, report(b"old"))
    with (tmp_path / "README.md").open("a") as file:
        file.write("My notes")
    with pytest.raises(ForeignFile, match="README.md"):
        write_report(tmp_path, report(b"new"))
