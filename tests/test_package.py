"""The wheel works away from the checkout. `make test-install` also installs it, with its dependencies."""

import json
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder(str(ROOT))
    folder = tmp_path_factory.mktemp("site")
    (wheel,) = builder.build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def names(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix() for path in files}


def test_the_wheel_carries_every_file(site):
    derivations = {f"derivations/{name}" for name in names(ROOT / "derivations")}
    assert names(site / "proofbook") == names(ROOT / "checks" / "proofbook") | derivations
    assert (site / "proofbook" / "py.typed").exists()


def test_the_wheel_audits_its_own_workbooks_in_any_folder(site, python, tmp_path):
    process = python(
        "-m", "proofbook", "audit", "--only", "eq-26", cwd=tmp_path, env={"PYTHONPATH": str(site)}
    )
    output = process.communicate()
    assert process.returncode == 0, output
    books = json.loads((tmp_path / "proofbook-report" / "results.json").read_bytes())["workbooks"]
    item = next(item for item in books[0]["items"] if item["id"] == "eq-26")
    assert item["verdict"] == "proved" and item["file"].startswith("derivations/honorio_jaakkola_2014/")


def test_the_version_is_the_wheels(site, cli):
    (metadata,) = site.glob("*.dist-info")
    assert cli("--version").out.split() == metadata.stem.split("-")
