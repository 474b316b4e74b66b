"""The bundled audit as a whole, and the copy of its report that is committed."""

import os
import re
import subprocess
import sys
from pathlib import Path

from proofbook.render import words

COMMITTED = Path(__file__).parents[1] / "report"
SYMBOLS = "".join(look.symbol for look in words.LOOKS.values())


def verdicts(folder):
    """The verdicts under each anchor, in order."""
    pages = [folder / "README.md", *sorted(folder.glob("pages/*.md"))]
    _, *parts = re.split(r'<a id="([^"]+)"></a>', "".join(page.read_text("utf-8") for page in pages))
    badges = [re.findall(rf"[{SYMBOLS}]&nbsp;([a-z-]+)", text) for text in parts[1::2]]
    return dict(zip(parts[::2], badges, strict=True))


def test_the_bundled_audit_passes(bundled):
    assert bundled.status == 0, bundled.output


def test_its_stored_proofs_replay_without_z3(bundled, tmp_path):
    # On the path, so that no worker can import z3 either.
    (tmp_path / "z3.py").write_text("raise ImportError('z3 is not installed')")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    command = [sys.executable, "-m", "proofbook", "recheck", bundled.folder]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_committed_verdicts_are_not_stale(bundled):
    fresh = verdicts(bundled.folder)
    assert sum(map(len, fresh.values())) >= sum(len(book["items"]) for book in bundled.results["workbooks"])
    assert verdicts(COMMITTED) == fresh, "run `make report`, and commit report/"
