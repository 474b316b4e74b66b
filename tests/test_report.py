"""The bundled audit as a whole, and the copy of its report that is committed."""

import re
from pathlib import Path

from proofbook.render import words

COMMITTED = Path(__file__).parents[1] / "report" / "README.md"
SYMBOLS = "".join(look.symbol for look in (*words.VERDICTS.values(), *words.PROOFS.values()))


def verdicts(readme):
    """The verdicts under each anchor, in order."""
    _, *parts = re.split(r'<a id="([^"]+)"></a>', readme.read_text("utf-8"))
    badges = [re.findall(rf"[{SYMBOLS}]&nbsp;([a-z-]+)", text) for text in parts[1::2]]
    return dict(zip(parts[::2], badges, strict=True))


def test_the_bundled_audit_passes(bundled):
    assert bundled.status == 0, bundled.output


def test_its_stored_proofs_replay(bundled, cli):
    done = cli("recheck", bundled.folder)
    assert done.status == 0, done.out


def test_the_committed_verdicts_are_not_stale(bundled):
    fresh = verdicts(bundled.folder / "README.md")
    assert sum(map(len, fresh.values())) >= sum(len(book["items"]) for book in bundled.results["workbooks"])
    assert verdicts(COMMITTED) == fresh, "run `make report`, and commit report/"
