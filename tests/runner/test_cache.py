import itertools
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from proofbook import workers
from proofbook.runner import cache, fingerprint, items, pages, report
from proofbook.runner.audit import Request, run_audit
from proofbook.runner.cache import Cache
from proofbook.settings import Settings

SAMPLE = (Path(__file__).parents[1] / "data" / "sample_workbook.py").read_text()
SMALL = 'from proofbook import *\nbook = Workbook("small")\nbook.lemma("one", symbols("x")**2 >= 0)\n'


def audit(source, folder, **request):
    """From a new folder each time, as Python loads a module only once."""
    home = next(folder / str(n) for n in itertools.count() if not (folder / str(n)).exists())
    home.mkdir()
    (home / "sample.py").write_text(source)
    return run_audit(Request((home / "sample.py",), **{"cache": Cache(folder / "cache"), **request}))


def timeless(done):
    results = json.dumps(done.results)
    return json.loads(results, object_hook=lambda part: {**part, "seconds": 0}), json.dumps(done.proofs)


@pytest.fixture(scope="module")
def cold(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cold")
    return folder, audit(SAMPLE, folder)


@pytest.fixture
def warm(cold, tmp_path):
    shutil.copytree(cold[0] / "cache", tmp_path / "cache")
    return tmp_path


def test_an_unchanged_audit_searches_for_nothing(cold, warm):
    again = audit(SAMPLE, warm)
    assert len(cold[1].searched) == 5 and not again.searched
    assert timeless(again) == timeless(cold[1])


def test_two_cold_runs_agree_whatever_the_jobs(cold, tmp_path):
    assert timeless(audit(SAMPLE, tmp_path, jobs=2)) == timeless(cold[1])


@pytest.mark.parametrize(
    ("old", "new", "searched"),
    [
        ("x**2 + 1 >= 2 * x", "x**2 >= 2 * x - 1", ["sample/square", "sample/chain"]),
        ("proof.ge(3 * y,", "proof.ge(y + 2 * y,", ["sample/chain"]),
        ("x - 1, given=[x > 0]", "x - 1, given=[x >= 1]", ["sample/strict"]),
    ],
)
def test_an_edit_reruns_only_that_result_and_those_that_use_it(warm, old, new, searched):
    assert audit(SAMPLE.replace(old, new), warm).searched == searched


def test_lines_that_only_moved_are_not_rerun(cold, warm):
    moved = audit("\n\n" + SAMPLE, warm)
    before, after = (done.results["workbooks"][0]["items"][2] for done in (cold[1], moved))
    assert not moved.searched
    assert [part["line"] - 2 for part in (after, *after["steps"])] == [
        p["line"] for p in (before, *before["steps"])
    ]


@pytest.mark.skipif(workers.start_method() != "fork", reason="the worker must see a patch")
def test_other_settings_or_another_checker_miss(tmp_path, monkeypatch):
    audit(SMALL, tmp_path)
    assert audit(SMALL, tmp_path, settings=Settings(digits=60)).searched
    monkeypatch.setattr(fingerprint, "checker_hash", lambda: "the next release")
    assert audit(SMALL, tmp_path).searched


@pytest.mark.skipif(workers.start_method() != "fork", reason="the worker must see a patch")
def test_what_the_clock_cut_is_not_kept(tmp_path, monkeypatch):
    real = items.check_item
    monkeypatch.setattr(items, "check_item", lambda *a: replace(real(*a), cut_by_clock=True))
    audit(SMALL, tmp_path)
    assert audit(SMALL, tmp_path).searched


@pytest.mark.parametrize(
    "damage", [b"", b"[1, 2", b"\xff\xfe\x00", b"[" * 100_000, b'["0", {}]', b"null"], ids=len
)
def test_a_damaged_entry_is_a_miss(tmp_path, damage):
    (tmp_path / "key.json").write_bytes(damage)
    assert Cache(tmp_path).get("key") is None


@pytest.mark.parametrize("forgery", ["proof", "claim", "shape"])
def test_the_kernel_replays_each_hit(tmp_path, forgery):
    honest = audit(SMALL, tmp_path)
    (path,) = (tmp_path / "cache").glob("*.json")
    entry = Cache(path.parent).get(path.stem)
    if forgery == "proof":
        entry["stored"]["proofs"] = [["assumption", [], []] for _ in entry["stored"]["proofs"]]
    elif forgery == "claim":
        entry["stored"]["claim"] *= 2
    else:
        del entry["record"]["steps"]
    Cache(path.parent).put(path.stem, entry)
    again = audit(SMALL, tmp_path)
    assert again.searched and timeless(again) == timeless(honest)


def test_a_cache_that_cannot_be_written_costs_nothing(tmp_path):
    (tmp_path / "cache").write_text("in the way")
    assert audit(SMALL, tmp_path).results["workbooks"][0]["items"][0]["verdict"] == "proved"


def test_only_old_entries_of_our_own_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SPARE_ENTRIES", 1)
    store, keys = Cache(tmp_path), [digit * 64 for digit in "1234"]
    (tmp_path / "notes.json").write_text("mine")
    for key in keys:
        store.put(key, "value")
    store.prune(keys[:1])
    assert store.get(keys[0]) and sum(bool(store.get(key)) for key in keys) == 2
    assert (tmp_path / "notes.json").exists()


def test_pages_are_made_again_only_for_other_results_or_another_renderer(cold, tmp_path, monkeypatch):
    made, render = [], pages.render_report
    monkeypatch.setattr(pages, "render_report", lambda results: made.append(1) or render(results))
    results, kept = json.loads(json.dumps(cold[1].results)), Cache(tmp_path)

    def page():
        return report.report_files(results, cold[1].proofs, cache=kept)["index.html"]

    first = page()
    item = results["workbooks"][0]["items"][0]
    item["seconds"] += 1
    item["verdict"] = item.pop("verdict")  # As a replay orders the keys.
    assert page() == first == render(results)["index.html"] and len(made) == 1
    item["title"] = "Another title"
    assert b"Another title" in page() and len(made) == 2
    monkeypatch.setattr(pages, "renderer_hash", lambda: "other")
    assert b"Another title" in page() and len(made) == 3
