"""The shape of `results.json`. The renderer sees nothing else. `docs/results.md` describes each key."""

from __future__ import annotations

from typing import Annotated, Any, NotRequired, TypedDict, TypeVar

FORMAT = 2

# `recheck` builds each key of a workbook, a finding, an item and a step from the evidence, unless it has this
# mark. Mark only what cannot change the meaning of a verdict: prose, places, and tests at points.
UNCHECKED = "unchecked"
_Value = TypeVar("_Value")
Unchecked = Annotated[_Value, UNCHECKED]


class Formula(TypedDict):
    """One checked term, printed twice."""

    latex: str
    text: str


class NumericCheck(TypedDict):
    """What mpmath found at the test points."""

    points: int  # 0 if the step has no test point, and `note` then says why
    digits: int
    margin: NotRequired[str]  # the smallest; for an equation, the largest residual
    note: NotRequired[str]


class ProofLine(TypedDict):
    """One line of a kernel proof in readable form."""

    depth: int
    says: str
    fact: NotRequired[str]  # the name of the listed fact that it uses
    latex: NotRequired[str]


class Reason(TypedDict):
    """A part of why a line holds, in a textbook's words."""

    says: str
    lemma: NotRequired[str]  # the result that is applied, as "workbook/id"
    values: NotRequired[Formula]  # at which it is applied
    fact: NotRequired[str]
    step: NotRequired[int]  # an earlier line, as an index into the item's steps


class Definition(Formula):
    """What an abbreviation stands for."""

    symbol: NotRequired[str]  # its LaTeX, with #1, #2, ... for its arguments


class Checked(Formula):
    """What is recorded of any claim: an item's statement, or one step."""

    verdict: str
    method: Unchecked[str]
    given: list[Formula]  # for a step, only those beyond its item's
    file: Unchecked[str]
    line: Unchecked[int]
    reason: NotRequired[Unchecked[str]]  # why it is open, with the subgoal at which it stuck
    difference: NotRequired[Unchecked[Formula]]  # left side minus right side, simplified
    numeric: NotRequired[Unchecked[NumericCheck]]
    witness: NotRequired[dict[str, str]]  # a variable's name, and its value as text
    witness_latex: NotRequired[list[str]]  # each is "name = value"
    witness_tables: NotRequired[list[Formula]]  # the same by cases and by outcomes, if that reads better
    suspect: NotRequired[Unchecked[dict[str, str]]]  # like `witness`, but the kernel has not confirmed it
    values: NotRequired[Unchecked[dict[str, str]]]  # "left" and "right" at the witness, as decimals
    exact_values: NotRequired[Unchecked[dict[str, Formula]]]  # the same, where they have a short exact form
    reproduce: NotRequired[Unchecked[str]]  # plain mpmath that prints `values`
    conditions: NotRequired[Unchecked[list[str]]]
    suggestion: NotRequired[Unchecked[Formula]]  # a nearby claim that the kernel proves
    outline: NotRequired[Unchecked[list[ProofLine]]]
    because: NotRequired[Unchecked[list[Reason]]]
    defines: NotRequired[list[int]]  # the indices of the item's definitions that it and its hypotheses show
    on_z3: NotRequired[bool]  # its proof, or one under it, has a step for which only z3 vouches


class StepRecord(Checked):
    """A line of a proof, or a step of a document."""

    printed: Unchecked[bool]  # a line of the source's proof, not of ours
    aside: NotRequired[Unchecked[bool]]  # a line of ours within the printed proof
    relation: NotRequired[str]  # with `right`, set if the step continues the chain of the step before
    right: NotRequired[Formula]
    variables: NotRequired[list[Formula]]  # those beyond its item's that are not plain real numbers
    draws: NotRequired[list[Formula]]  # it is about a typical point of each of these
    depth: NotRequired[Unchecked[int]]  # how many blocks (fix, assume, ...) it lies in
    comment: NotRequired[Unchecked[str]]
    at: NotRequired[Unchecked[str]]
    uses: NotRequired[list[str]]  # references, as in `Item.rests_on`
    source: NotRequired[Unchecked[str]]  # in a document, the author's own LaTeX
    declaration: NotRequired[Unchecked[str]]  # in a document, a comment that would supply the missing context
    known: NotRequired[Unchecked[str]]  # in a document, the author's acknowledgement of a fault
    inline: NotRequired[Unchecked[bool]]  # in a document, it stands in running text
    role: NotRequired[Unchecked[str]]  # in a document, "statement" if a theorem states it
    rules: NotRequired[Unchecked[list[str]]]  # in a document, the rules of reading that lowered its verdict
    readings: NotRequired[Unchecked[list[str]]]  # in a document, how its notation was read


class FaultPlace(TypedDict):
    """A result, or one of its steps."""

    item: str
    step: int | None


class FindingRecord(TypedDict):
    """One fault, however many statements it touches."""

    id: Unchecked[str]
    title: Unchecked[str]
    kind: Unchecked[str]  # false-statement, broken-proof, missing-hypothesis, slip or remark
    severity: NotRequired[Unchecked[str]]  # major, minor, slip or remark
    at: NotRequired[Unchecked[str]]  # its place in the text
    evidence: NotRequired[Unchecked[list[str]]]  # the proved results that it rests on
    concerns: NotRequired[Unchecked[list[str]]]  # the text's results that it is about
    item: Unchecked[str]
    step: Unchecked[int | None]  # an index into the item's steps; None for its statement
    also: NotRequired[Unchecked[list[FaultPlace]]]  # the other results and lines that it explains
    why: Unchecked[str]
    transcription: Unchecked[str]  # whether the fault may be the transcription's
    repair: Unchecked[str | None]  # a reference to the item that repairs it
    affects: Unchecked[list[str]]  # items whose printed proof leans on the fault
    survives: list[str]  # those of them whose statement is proved or cited all the same


class LawTest(TypedDict):
    """An item's statement, evaluated on one concrete law."""

    law: str
    left: str
    right: str
    outcome: str  # holds, fails, or why the law does not count, such as "hypotheses not met"
    method: str  # such as "exact", "quadrature" or "simulation, 10000 draws"
    setting: NotRequired[str]  # the values of the other variables, such as "n = 100, delta = 1/20"


class FirstUseful(TypedDict):
    """The sample size at which a bound first drops below 1."""

    setting: str  # the values of the other variables
    size: int | None  # None if the search found no such size
    note: NotRequired[str]


class ItemRecord(Checked):
    """A result of a workbook, or a section of a document."""

    id: Unchecked[str]
    kind: str  # theorem, lemma, claim or assumption; section, in a document
    title: Unchecked[str]
    at: Unchecked[str]
    printed_proof: str  # valid, broken, incomplete or none
    rests_on: list[str]  # ids in this workbook, or "workbook/id" in another
    example_uses: NotRequired[list[str]]  # the same, for what only its example needs
    invokes: Unchecked[list[str]]  # the same, for the printed proof
    steps: list[StepRecord]
    readings: Unchecked[list[str]]
    intuition: Unchecked[str]
    definitions: list[Definition]  # of the abbreviations that the item shows
    variables: list[Formula]  # what each free variable ranges over
    rules: list[str]
    facts: list[str]
    citations: list[str]
    number: NotRequired[Unchecked[str]]  # such as "Theorem 9", if it has a row in the standings
    restates: NotRequired[Unchecked[str]]  # the numbered result of which it is a variant
    variants: NotRequired[
        Unchecked[list[str]]
    ]  # the results that restate it, whether or not they were checked
    reading: NotRequired[Unchecked[str]]  # the reading under which it states the numbered result
    condition: NotRequired[Unchecked[str]]  # the condition that it adds to the numbered result
    printed_closes: NotRequired[bool]  # the statement follows from the printed lines that stand, with ours
    printed_gap: NotRequired[Unchecked[str]]  # why the printed lines do not reach the statement
    open: NotRequired[Unchecked[str]]  # the workbook's acknowledgement that it is undecided
    laws: NotRequired[Unchecked[list[LawTest]]]  # tests on concrete laws
    first_useful: NotRequired[
        Unchecked[list[FirstUseful]]
    ]  # the sample size at which a bound first drops below 1
    block: NotRequired[Unchecked[str]]  # in a document, what the section is: "theorem", "proof", ...
    seconds: Unchecked[float]


class Coverage(TypedDict):
    """Where one part of the source is checked."""

    place: str  # such as "eq. (7)"
    items: list[str]
    note: str  # "definition", or why it is not checked


# A number, a variable's name, or a list of an operator and its arguments: see `numerics/trees.py`.
Tree = Any


class Axis(TypedDict):
    """The range of an axis or of a slider."""

    name: str
    label: str
    low: float
    high: float
    log: bool
    integer: bool
    start: float  # where the slider first stands


class Curve(TypedDict):
    """A curve of a plot."""

    label: str
    tree: Tree
    formula: Formula


class Region(TypedDict):
    """Shaded between `low` and `high` (the frame, if None), at each x `where` a statement holds."""

    label: str
    where: Tree
    low: Tree
    high: Tree


class Mark(TypedDict):
    """A point of a figure."""

    label: str
    x: Tree
    y: Tree


class Figure(TypedDict):
    """All that is needed to draw a figure, and to redraw it as its sliders move."""

    id: str
    kind: str  # plot or labellings
    item: str
    title: str
    caption: str
    x: Axis
    y: Axis
    sliders: list[Axis]
    curves: list[Curve]
    regions: list[Region]
    marks: list[Mark]  # in labellings, the points
    crossings: list[list[int]]  # pairs of indices into `curves`
    bias: NotRequired[bool]  # in labellings, whether a line may miss the origin
    finding: NotRequired[str]  # the id of the finding that shows it


class Choice(TypedDict):
    """What the grader makes of one line, as the answer to "which is false?"."""

    outcome: str
    message: str
    witness: dict[str, str]
    values: dict[str, str]


class AnswerTrial(TypedDict):
    """What the page needs to test a typed answer. A random variable X has the values X#0, X#1, ..."""

    names: list[str]  # of the columns of `points`
    symbols: dict[str, str]  # the LaTeX of each variable
    allowed: list[str]  # those that an answer may hold
    weights: list[str]  # the probabilities of the outcomes, if there are random variables
    blank: str
    line: Tree  # None if the page cannot evaluate it
    solution: Tree
    points: list[list[float]]  # each meets the exercise's hypotheses
    holds: list[bool]  # if a hypothesis is asked for, whether the claim holds at each point


class ExerciseRecord(TypedDict):
    """An exercise as the page shows it."""

    id: str
    kind: str  # false-step, hypothesis, next-line or constant
    item: str
    prompt: str
    variables: list[Formula]
    definitions: list[Definition]
    given: list[Formula]
    lines: list[Formula]
    hint: str
    answer: Formula
    solution: str
    grade: str  # what the grader makes of `answer`: correct, wrong or undecided
    choices: NotRequired[list[Choice]]
    trial: NotRequired[AnswerTrial]
    path: NotRequired[str]  # what to give `--from`, unless the workbook is a bundled one


class ReadingVerdict(TypedDict):
    """A numbered result under one of its readings."""

    reading: str
    item: str
    verdict: str
    proof: str


class Standing(TypedDict):
    """What stands of one numbered result. `status.py` computes it."""

    number: str
    item: str
    status: str  # a key of `status.STATUS_WORDS`
    condition: str  # the one with which it holds, if it needs one
    conditional_item: str | None  # the result that proves it under that condition
    proof: str  # of the printed proof: a key of `status.PROOF_WORDS`
    readings: list[ReadingVerdict]  # empty if there is only one
    findings: list[str]


class WorkbookRecord(TypedDict):
    """One text with its results and findings."""

    id: Unchecked[str]
    title: Unchecked[str]
    source: Unchecked[str]  # author, title and year
    about: Unchecked[str]
    items: list[ItemRecord]  # in reading order
    findings: list[FindingRecord]
    coverage: Unchecked[list[Coverage]]
    standings: NotRequired[list[Standing]]
    figures: NotRequired[Unchecked[list[Figure]]]
    exercises: NotRequired[Unchecked[list[ExerciseRecord]]]


class TrustedEntry(TypedDict):
    """A rule or a fact."""

    name: str
    about: str
    latex: NotRequired[str]
    reference: NotRequired[str]


class Trusted(TypedDict):
    """What the verdicts take on trust."""

    rules: list[TrustedEntry]
    facts: list[TrustedEntry]
    citations: list[TrustedEntry]
    versions: dict[str, str]


class Results(TypedDict):
    """The whole file."""

    format: int
    settings: dict[str, Any]
    workbooks: list[WorkbookRecord]
    trusted: Trusted
