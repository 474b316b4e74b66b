"""A step of a document, with all that is in force where it stands."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from proofbook.documents.formulas.declarations import Declared, Said
from proofbook.documents.formulas.nodes import Node, Relation
from proofbook.documents.scopes.traits import Trait

# How a fact comes to be in scope. The first two are firm: a proof from them needs no condition.
HYPOTHESIS, DEFINITION, LAPSED, LINE, RESULT = "hypothesis", "definition", "lapsed", "line", "result"
USUAL = "usual"  # what a word such as "smooth" means, unless the text has a definition of its own
CLAIM, STATEMENT = "claim", "statement"


class Stated(NamedTuple):
    """A relation that the text states, for `every` value of some symbols that meets the `guards`."""

    relation: Relation
    origin: str
    every: tuple[Node, ...] = ()
    guards: tuple[Relation, ...] = ()
    is_cited: bool = False
    is_far: bool = False  # it was stated in a section that has ended
    is_accepted: bool = False  # it was itself proved, so a counterexample need not be asked to meet it
    implied: tuple[Node, ...] = ()  # those of `every` of which the text does not say "for all"
    fixed: tuple[Node, ...] = ()  # it is about one value of each of these
    is_unsure: bool = False  # it holds with some probability, or in expectation
    restricted: tuple[Node, ...] = ()  # those of `every` that range over a set which is not read

    @property
    def is_firm(self) -> bool:
        """Whether it is a hypothesis or a definition that has not lapsed."""
        return self.origin in (HYPOTHESIS, DEFINITION)

    @property
    def is_in_force(self) -> bool:
        """Whether it is firm, and no definition of a section that has ended."""
        return self.is_firm and not self.is_far


class Premise(NamedTuple):
    """A fact, and where it is stated."""

    fact: Stated
    steps: tuple[int, ...] = ()
    place: tuple[str, int] = ("", 0)
    at: str = ""  # the author's name for the result
    condition: str = ""  # what must be granted for it to apply
    supposed_in: int = 0  # the run of sentences in which alone it surely holds, if it is only supposed
    must_stand: bool = False  # a line of a theorem's own proof serves its statement only if it is proved
    stage: int = 0  # how many theorems had been stated before it


class Wording(NamedTuple):
    """What the words round a step say, and what is not understood of them. Symbols go by their keys."""

    introduced: tuple[str, ...] = ()  # the text says what they are, or what they range over
    quantified: tuple[str, ...] = ()  # this sentence or statement says "for all" of them
    remarks: tuple[tuple[str, str], ...] = ()  # a symbol, and unknown words that describe it
    strays: tuple[tuple[str, str], ...] = ()  # a symbol, and a relation on it that is not read
    acted_on: tuple[tuple[str, str], ...] = ()  # a symbol, and an unknown word that may change its value
    thresholds: tuple[str, ...] = ()  # the text says only that they exist, or are large or small enough
    traits: tuple[tuple[str, Trait], ...] = ()
    is_among_words: bool = False  # its own sentence, or the one before, has an unknown word
    is_in_an_unread_case: bool = False  # its proof or its section has supposed something in words alone
    governor: str = ""  # the word that brings it in, if that does not assert it
    qualifier: str = ""  # unknown words that say when the step holds
    reason: str = ""  # unknown words, or a reference, that say why
    withheld: str = ""  # what shows that it is not asserted for all values
    explained: str = ""  # a sign in it to which the text gives a meaning
    has_background: bool = False  # the document has words that are not understood
    is_plain: bool = True  # its own block or section has none
    names_a_result: bool = False
    has_independence: bool = False  # its block or section speaks of it
    topics: tuple[str, ...] = ()  # the keys of `lexicon.TOPICS` that its block or section speaks of
    sizes: tuple[tuple[str, str], ...] = ()  # an array, and the superscript of its R^{n \times d}
    ambiguities: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    is_only_sought: bool = False  # it is withheld as a goal or a condition, and is not denied
    resumes: bool = False  # its left side is taken from an earlier display, across other text

    def having(self, trait: Trait) -> frozenset[str]:
        """The keys of the symbols with a trait."""
        return frozenset(key for key, own in self.traits if own == trait)


class StepProblem(NamedTuple):
    """All that a step's verdict depends on. It does not say where the step stands."""

    relation: Relation
    declared: Declared = Declared()  # by `proofbook:` comments
    described: tuple[Said, ...] = ()  # by the text's words
    facts: tuple[Stated, ...] = ()
    wording: Wording = Wording()
    arrays: tuple[str, ...] = ()  # the stems that the section writes as arrays
    is_alone: bool = False  # it is its chain's only relation
    continues: bool = False  # it is not its chain's first
    is_stated: bool = False  # by a theorem
    later: tuple[Node, ...] = ()  # the next sides that its chain sets equal to it
    following: tuple[Node, ...] = ()  # the next side of its chain, whatever the sign
    stale: tuple[str, ...] = ()  # the keys of the symbols that only other sections describe


@dataclass
class Step:
    """One relation sign. It has a `problem` unless it is `unread`."""

    number: int
    file: str
    line: int
    source: str
    role: str = CLAIM
    inline: bool = False
    run: int = 0  # see `CaseKeeper.run`
    problem: StepProblem | None = None
    unread: str = ""
    known: str = ""
    premises: list[Premise] = field(default_factory=list)
    stage: int = 0

    @property
    def is_checked(self) -> bool:
        """Whether it is claimed, and not supposed or defined."""
        return self.role in (CLAIM, STATEMENT)


@dataclass
class Part:
    """An item of the report: a section's own steps, or a theorem with its proof."""

    title: str
    file: str
    line: int
    block: str = ""
    at: str = ""
    steps: list[Step] = field(default_factory=list)
