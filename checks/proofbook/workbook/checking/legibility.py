"""Refuses a claim in which two things would be printed alike, so that what is shown is what is checked."""

from __future__ import annotations

from proofbook.language.formulas import lookalikes
from proofbook.language.meaning import Claim
from proofbook.workbook.authoring.hints import WorkbookError


def require_legible(claim: Claim) -> None:
    """Raises `WorkbookError` if two things in the claim would be printed alike."""
    if clash := lookalikes(claim):
        raise WorkbookError(f"{clash}: rename one")
