"""proofbook in the process that is timed: it reads, searches, replays and cross-checks as `check` does."""

from typing import Any

from proofbook.language.parser import parse_claim
from proofbook.search import decide
from proofbook.settings import Settings

# Processor time a claim, in timeouts. The timeout covers the search, and not the replay.
ALLOWANCE = 1.5


def verdict(row: dict[str, Any], seconds: float) -> str:
    claim = parse_claim(row["claim"], row.get("given", []), row.get("integers", []))
    return decide(claim, Settings(seconds / ALLOWANCE)).verdict
