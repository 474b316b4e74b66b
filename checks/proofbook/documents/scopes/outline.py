"""The sections and blocks that are open, and which proof belongs to which statement."""

from __future__ import annotations

import re

from proofbook.documents.scopes.ledger import Frame
from proofbook.documents.scopes.steps import RESULT, STATEMENT, Part, Premise, Step
from proofbook.documents.source.events import BLOCKS, Closing, Heading, Opening, Reference, Words

_LINES_FOR_A_STATEMENT = 12


class Outline:
    """`frame` is the innermost open one, and `parts` are the report's items so far."""

    def __init__(self, name: str) -> None:
        self.parts = [Part("", name, 1)]
        self.root = self.frame = Frame("document", self.parts[0], -1)
        self.statements: list[Frame] = []
        self._is_fresh = False  # nothing has been said since the block opened
        self._has_left_statement = False  # a section on something else has begun since the last statement
        self._names_another = False  # the last proof's title says what it proves

    @property
    def section(self) -> Frame:
        """The innermost section."""
        frame = self.frame
        while frame.parent and frame.kind != "section":
            frame = frame.parent
        return frame

    @property
    def at_stake(self) -> list[Frame]:
        """The statements that are open or being proved."""
        frames, frame = [], self.frame
        while frame.parent:
            frames += [frame.statement] if frame.statement else [frame] if frame.kind == "theorem" else []
            frame = frame.parent
        return frames

    @property
    def proving(self) -> list[Frame]:
        """Those at stake, and all after them, which may rest on them and so serve only if they are cited."""
        if not (frames := self.at_stake):
            return []
        return [*frames, *self.statements[min(self.statements.index(frame) for frame in frames) :]]

    def afterlife(self, block: Frame) -> Frame:
        """Where what a definition or an assumption says is kept."""
        return block if block.kind == "assumption" else block.parent or block

    def enter(self, heading: Heading) -> None:
        """Start a section. Within a block that has a marked end, a heading is only a title."""
        while self.frame.parent and not self.frame.is_closed_by_mark:
            self._close()
        if self.frame.kind in BLOCKS.values():
            return
        while self.frame.parent and self.frame.level >= heading.level:
            self._close()
        self._has_left_statement |= not re.fullmatch(r"\W*(\w+ )?proofs?\W*", heading.title.lower())
        self.parts.append(Part(heading.title, heading.token.source.name, heading.token.line))
        self.frame = Frame("section", self.parts[-1], heading.level, self.frame)

    def follow(self, event: Opening | Closing | Words | Reference) -> None:
        """Open or close a block, or give it a label."""
        frame = self.frame
        if isinstance(event, Opening):
            self._open(event)
        elif isinstance(event, Reference):
            frame.labels += [event.label] if frame.kind in BLOCKS.values() else []
        elif isinstance(event, Words):
            # With no marked end, only a statement or a proof runs on over paragraphs.
            if not frame.is_closed_by_mark and frame.kind not in ("theorem", "proof") and not self._is_fresh:
                self._close()
        elif event.is_tombstone:
            if frame.kind == "proof" and not frame.is_closed_by_mark:
                self._close()
        else:
            while self.frame.parent and not self.frame.is_closed_by_mark:
                self._close()
            if self.frame.kind in BLOCKS.values():
                self._close()

    def _close(self) -> None:
        frame = self.frame
        frame.is_open = False
        self.root.stage += frame.kind == "theorem"
        if frame.statement:
            frame.statement.is_open = False
        self.frame = frame.parent or frame

    def _open(self, opening: Opening) -> None:
        # Under the heading "Proof of Theorem 1", the environment that follows is that proof.
        announced = self.frame if self.frame.kind == "proof" and not self.frame.is_closed_by_mark else None
        while self.frame.parent and not self.frame.is_closed_by_mark:
            self._close()
        kind, token = BLOCKS[opening.name], opening.token
        self.parts.append(Part(opening.title, token.source.name, token.line, opening.name, opening.at))
        self.frame = Frame(kind, self.parts[-1], parent=self.frame, is_closed_by_mark=opening.is_closed)
        self._is_fresh = True
        if kind == "theorem":
            self.statements.append(self.frame)
            self._has_left_statement = False
        elif kind == "proof":
            title = opening.title.lower().removeprefix("proof of ")
            named = [
                frame
                for frame in self.statements
                if frame.part.at.lower() == title or opening.cites in frame.labels
            ]
            waiting = [frame for frame in self.statements[-1:] if not frame.has_proof and not frame.is_open]
            if announced and opening.is_closed and (announced.statement or self._names_another):
                waiting = [announced.statement] if announced.statement else []
            elif self._has_left_statement:
                waiting = []
            if kinds := [name for name in BLOCKS if title.endswith(name) and BLOCKS[name] == "theorem"]:
                # As in "Proof of the main theorem".
                waiting = [x for x in self.statements if x.part.block in kinds and not x.has_proof][-1:]
            self._names_another = bool(opening.cites) or title != opening.title.lower()
            if found := named or ([] if opening.cites or opening.name == "solution" else waiting):
                self._attach(found[-1])

    def _attach(self, statement: Frame) -> None:
        """A proof has its statement's hypotheses, and shares its item."""
        self.frame.statement, self.frame.part = statement, statement.part
        statement.is_open = statement.has_proof = True
        self.parts.pop()

    def note_sentence(self) -> None:
        """The innermost block is no longer empty."""
        self._is_fresh = False

    def note_line(self, line: Premise) -> None:
        """Offer what a proof says to its statement. `checking/standing.py` decides whether it may serve."""
        statement = self.frame.statement
        if statement:
            for step in _stated(statement.part):
                own = [premise for premise in step.premises if premise.must_stand]
                if len(own) >= _LINES_FOR_A_STATEMENT:
                    step.premises.remove(own[-1])
                step.premises.insert(0, line._replace(must_stand=True))

    def offer_to_statement(self, cited: Premise) -> None:
        """An earlier result that a proof cites is one that its statement rests on."""
        statement = self.frame.statement
        for step in _stated(statement.part) if statement and cited.fact.origin == RESULT else ():
            others = [premise for premise in step.premises if premise.steps != cited.steps]
            step.premises = [cited, *others]


def _stated(part: Part) -> list[Step]:
    return [step for step in part.steps[:40] if step.role == STATEMENT and step.problem]
