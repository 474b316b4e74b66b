"""The first sample size at which a bound says something: at which it drops below 1."""

from __future__ import annotations

from dataclasses import dataclass

from flint import ctx, fmpq

from proofbook.kernel.enclosures.enclosure import Encloser, closed_truth
from proofbook.kernel.enclosures.intervals import closed
from proofbook.language.build import And, conjuncts
from proofbook.language.meaning import Claim, holds, unfold
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, num, substitute, variables
from proofbook.language.text import to_text
from proofbook.results import FirstUseful
from proofbook.workbook.authoring.hints import WorkbookError

LARGEST_SIZE = 2**60
_MAX_RANGES = 3000


@dataclass(frozen=True)
class SizeQuestion:
    """Asks at what sample size a bound first drops below 1."""

    bound: Term
    size: Term
    setting: tuple[tuple[Term, Term], ...]
    note: str = ""

    def __post_init__(self) -> None:
        if not is_number(self.bound.sort) or self.size not in self.bound.free:
            raise WorkbookError(f"first_useful needs a number that depends on {self.size}")
        unset = [x.name for x in variables(self.bound) if x != self.size and x not in dict(self.setting)]
        if unset:
            raise WorkbookError(f"first_useful needs a value for {', '.join(unset)}")


def first_useful(claim: Claim, question: SizeQuestion) -> FirstUseful:
    """The least size that the givens allow. Ball arithmetic rules out each range of smaller sizes."""
    n, values = question.size, {x: unfold(value) for x, value in question.setting}
    givens = [part for part in conjuncts(claim.premise) if part.free <= {n, *values} and part.op != "forall"]
    useful = substitute(And(*givens, holds(question.bound < 1)), values)
    size, trouble = _least(useful, n)
    setting = ", ".join(f"{x.name} = {to_text(value)}" for x, value in question.setting)
    row: FirstUseful = {"setting": setting, "size": size}
    if question.note or trouble:
        row["note"] = "; ".join(filter(None, (question.note, trouble)))
    return row


def _may_hold(statement: Term, n: Term, low: int, high: int) -> bool:
    with ctx.workprec(128):
        return Encloser({n: closed(fmpq(low), fmpq(high))}).truth(statement) is not False


def _least(statement: Term, n: Term) -> tuple[int | None, str]:
    pending = [(2**k, 2 ** (k + 1) - 1) for k in reversed(range(LARGEST_SIZE.bit_length() - 1))]
    for _ in range(_MAX_RANGES):
        if not pending:
            return None, "it stays at 1 or more up to 10^18"
        low, high = pending.pop()
        if low == high:
            answer = closed_truth(substitute(statement, {n: num(low)}))
            if answer is not False:
                return (low, "") if answer else (None, f"it cannot be computed at {n.name} = {low}")
        elif _may_hold(statement, n, low, high):
            middle = (low + high) // 2
            pending += [(middle + 1, high), (low, middle)]
    return None, f"the search stopped at {n.name} = {pending[-1][0] if pending else LARGEST_SIZE}"
