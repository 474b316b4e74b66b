"""What is kept of checking one result: its entry in the report, and the kernel's rulings under it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from proofbook import results
from proofbook.kernel import Evidence, Judgement
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term

STATEMENT, LINES, PRINTED, PRINTED_LINES = "statement", "lines", "printed", "printed-lines"


@dataclass(frozen=True)
class Ruling:
    """Evidence about one claim, and what the kernel made of it."""

    evidence: Evidence
    judgement: Judgement


@dataclass(frozen=True)
class StepLink:
    """Which ruling gives a step its verdict. A line that `lies_in` a larger proof is proved with it.

    `draws` are the typical points that it is about, each with its distribution. `leans_on` is not
    stored: it says which results the proof has used by this line.
    """

    shown: Claim
    ruling: str = ""
    lies_in: bool = False
    label: str = ""
    draws: tuple[tuple[Term, Term], ...] = ()
    leans_on: frozenset[str] = frozenset()


@dataclass
class ItemRun:
    """The verdicts in `record` are provisional: `settled_entries` replaces them from the rulings."""

    key: str
    claim: Claim
    record: results.ItemRecord
    rulings: dict[str, Ruling] = field(default_factory=dict)
    links: list[StepLink] = field(default_factory=list)
    printed_ruling: str = ""  # the one that would make the printed proof valid, if the source prints one
    is_routine: bool = False  # that ruling's proof only joins the printed lines; this is not stored
    cut_by_clock: bool = False

    def without_proofs(self) -> ItemRun:
        """Once the proofs are stored, the verdicts and witnesses are all that a report needs."""
        rulings = {
            name: replace(ruling, evidence=replace(ruling.evidence, proof=None, example=None))
            for name, ruling in self.rulings.items()
        }
        return replace(self, rulings=rulings)

    @property
    def needs(self) -> list[str]:
        """The keys of the results that must be in the same run."""
        used = {key for ruling in self.rulings.values() for key, _ in ruling.judgement.basis.lemmas}
        return sorted(used | set(self.record["invokes"]))
