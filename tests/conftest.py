import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

os.environ.setdefault("SYMPY_GROUND_TYPES", "python")  # As the command line does.
ROOT = Path(__file__).parents[1]


@pytest.fixture
def cli(capfd):
    """Runs a command line in this process, and gives its `status`, `out` and `err`."""
    from proofbook.cli import run

    def call(*arguments):
        status = run(list(map(str, arguments)))
        return SimpleNamespace(status=status, **capfd.readouterr()._asdict())

    return call


@pytest.fixture(scope="session")
def python():
    """Starts Python in a process of its own, with this checkout on its path and its output piped."""

    def start(*arguments, env=None, **options):
        env = {**os.environ, "PYTHONPATH": str(ROOT / "checks"), "PYTHONUTF8": "1", **(env or {})}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([sys.executable, *map(str, arguments)], env=env, **pipes, **options)

    return start


@pytest.fixture(scope="session")
def bundled(python, tmp_path_factory):
    """The whole bundled audit, run cold and once: its `status`, `output`, `folder` and `results`."""
    home = tmp_path_factory.mktemp("bundled")
    process = python("-m", "proofbook", "audit", cwd=home)
    output, folder = "".join(process.communicate()), home / "report"
    assert (folder / "results.json").exists(), output
    results = json.loads((folder / "results.json").read_bytes())
    return SimpleNamespace(status=process.returncode, output=output, folder=folder, results=results)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of the bundled audit go to one worker, so that it runs once."""
    for item in items:
        if "bundled" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("bundled"))
