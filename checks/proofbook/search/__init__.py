"""Looks for proofs and counterexamples. Nothing here is trusted: the kernel checks what it finds.

This is the whole interface. A door calls `decide` for a claim's verdict, and `prove` for one goal.
"""

from proofbook.search.certificates.finder import by_linear
from proofbook.search.certificates.leaves import certified
from proofbook.search.core.assignment import Assignment
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.library import (
    STORED,
    TOOLBOX,
    entry_named,
    hiding,
    lemmas_under,
    proof_path,
    stored_run,
)
from proofbook.search.core.steps import Forward, by
from proofbook.search.decide import Decision, decide
from proofbook.search.engine import new_prover, prove
from proofbook.search.explain.summaries import formula

__all__ = [
    "STORED",
    "TOOLBOX",
    "Allowance",
    "Assignment",
    "Budget",
    "Decision",
    "Exhausted",
    "Forward",
    "by",
    "by_linear",
    "certified",
    "decide",
    "entry_named",
    "formula",
    "hiding",
    "lemmas_under",
    "new_prover",
    "proof_path",
    "prove",
    "stored_run",
]
