"""Looks for proofs and counterexamples. Nothing here is trusted: the kernel checks what it finds.

This is the whole interface. A door calls `decide` for a claim's verdict, and `prove` for one goal.
"""

from proofbook.language.formulas import formula
from proofbook.search.certificates.finder import by_linear
from proofbook.search.certificates.leaves import certified
from proofbook.search.core.assignment import Assignment
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.instances import Move, Use
from proofbook.search.core.library import (
    STORED,
    TOOLBOX,
    Entry,
    entry_named,
    hiding,
    lemmas_under,
    proof_path,
    stored_run,
)
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import ROUTINE
from proofbook.search.core.trimming import Proved, trimmed
from proofbook.search.crosscheck import CONTRADICTED, SoundnessError, second_check
from proofbook.search.decision import Decision, affirm, decide, doubt
from proofbook.search.engine import new_prover, prove
from proofbook.search.explain.edits import near_misses
from proofbook.search.explain.repairs import Repair, find_repair, likely_slips
from proofbook.search.explain.summaries import method, outline, used
from proofbook.search.lines import prove_line, with_supports
from proofbook.search.points import Trial, find_counterexample, find_example, guesses, trial
from proofbook.search.refute.confirmation import confirm
from proofbook.search.refute.examples import values_of
from proofbook.search.refute.simplest import tidied
from proofbook.search.refute.witness import comparisons, decimal, describe_witness

__all__ = [
    "used",
    "outline",
    "method",
    "SoundnessError",
    "CONTRADICTED",
    "decimal",
    "comparisons",
    "tidied",
    "values_of",
    "Allowance",
    "Assignment",
    "Budget",
    "Decision",
    "Entry",
    "Exhausted",
    "Forward",
    "Move",
    "Proved",
    "ROUTINE",
    "Repair",
    "STORED",
    "TOOLBOX",
    "Trial",
    "Use",
    "affirm",
    "by",
    "by_linear",
    "certified",
    "confirm",
    "decide",
    "describe_witness",
    "doubt",
    "entry_named",
    "find_counterexample",
    "find_example",
    "find_repair",
    "formula",
    "guesses",
    "hiding",
    "lemmas_under",
    "likely_slips",
    "near_misses",
    "new_prover",
    "proof_path",
    "prove",
    "prove_line",
    "second_check",
    "stored_run",
    "trial",
    "trimmed",
    "with_supports",
]
