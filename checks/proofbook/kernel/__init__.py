"""The trusted core. This is its whole interface.

A `Proof` is plain data. `reduce` applies one rule to a `Goal`; `check` replays a whole proof; `judge` turns
`Evidence` about a claim into a `Judgement`; and `settle` follows judgements down to the lemmas under them.
"""

from importlib import import_module
from pkgutil import walk_packages

from proofbook.kernel.algebra import normal
from proofbook.kernel.checker import Basis, check, reduce
from proofbook.kernel.facts import FACTS, Fact
from proofbook.kernel.logic.goals import RULES, Goal, Proof, Refusal
from proofbook.kernel.verdicts import Evidence, Judgement, Point, judge, settle

# Each module lists its rules as it is imported.
for _module in walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)

__all__ = [
    "FACTS",
    "RULES",
    "Basis",
    "Evidence",
    "Fact",
    "Goal",
    "Judgement",
    "Point",
    "Proof",
    "Refusal",
    "check",
    "judge",
    "normal",
    "reduce",
    "settle",
]
