"""Reads a document into sections of steps, each with what was declared and said before it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path

from proofbook.documents.chains import Chain, chains_of
from proofbook.documents.conventions import Convention, conventions, log_base, set_aside
from proofbook.documents.cues import Cues, with_cues, with_descriptions
from proofbook.documents.declarations import SIDE_FILE_SUFFIX, Declarations, side_declarations
from proofbook.documents.descriptions import Description, descriptions
from proofbook.documents.lifetimes import Lifetimes
from proofbook.documents.nodes import CONSTANTS, Node, mentions, symbols, walk
from proofbook.documents.parser import Usage
from proofbook.documents.relations import (
    Relation,
    conditions_in,
    read_side,
    relations_in,
    relations_of,
    variable_constants,
)
from proofbook.documents.scanner import Declared, Heading, Math, Scan
from proofbook.documents.shapes import Evidence, evidence_in, stem
from proofbook.documents.source.tokens import Token, Unread, spell, written
from proofbook.documents.steps import Section, Step
from proofbook.documents.tidy import STEP_SIGNS, tidy

SKIPPED = "it is skipped by a declaration"
_LATER_SIDES = 2
_WRITTEN = {op: sign for sign, op in STEP_SIGNS.items() if op != "eq"}
_INTRODUCES = re.compile(
    r"\b(where|with|let|defin\w*|denot\w*|writ\w+|put|choose|introduc\w+)\b", re.IGNORECASE
)
_ABOUT_LAWS = re.compile(
    r"independen|uncorrelated|i\W*i\W*d\b|distribut|gauss|normal|symmetric|cent[er]{2}|mean.zero|zero.mean",
    re.IGNORECASE,
)
_ABOUT_OMITTING = re.compile(
    r"zero|\bnull|vanish|orthogon|orthonorm|perpendic|neglec|negligi|\bdrop|\bomit|ignor|discard|disappear"
    r"|cent[er]{2}|unbiased|uncorrelated|loss of generality|w\W*l\W*o\W*g\b|\bup to\b|modulo|approximat"
    r"|(first|second|leading|higher).order|independent of|not depend|irrelevant|\bsmall\b",
    re.IGNORECASE,
)


@dataclass
class _Part:
    """The events under one heading."""

    section: Section
    level: int
    events: list[Declared | Math] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    closing: str = ""  # its last words

    @cached_property
    def formulas(self) -> list[Math]:
        return [event for event in self.events if isinstance(event, Math)]

    @cached_property
    def described(self) -> list[Description]:
        return list(descriptions(self.formulas))


def read_sections(found: Scan, name: str, side_file: Path | None = None) -> list[Section]:
    beside = found.files[0].with_name(found.files[0].name + SIDE_FILE_SUFFIX)
    files = dict.fromkeys(path.resolve() for path in (side_file, beside) if path and path.is_file())
    extra = [entry for path in files for entry in side_declarations(path, found.macros)]
    parts = [_Part(Section("", name, 1), -1, [event for _, line, event in extra if not line])]
    for event in _merged(found.events, [entry for entry in extra if entry[1]], name):
        if isinstance(event, Heading):
            parts[-1].closing = event.before
            parts.append(_Part(Section(event.title, event.token.source.name, event.token.line), event.level))
        else:
            parts[-1].events.append(event)
    shapes = [_survey(part) for part in parts]
    functions = set().union(*[part.usage.applied for part in parts])
    reader, usual_base = _Reader(), ""
    for number, part in enumerate(parts):
        part.usage.applied |= functions - part.usage.bare
        part.usage.variables |= parts[0].usage.variables
        base, lasts = log_base(part.formulas, part.closing)
        part.usage.log_base, usual_base = base or usual_base, base if lasts else usual_base
        reader.read(number, part, shapes[number])
    return [part.section for part in parts if part.section.steps]


def _merged(
    events: Sequence[Heading | Declared | Math], extra: list[tuple[str, int, Declared]], main: str
) -> Iterator[Heading | Declared | Math]:
    """Put each line of a side file before the first thing that reaches its place."""
    for event in events:
        for token in event.tokens[-1:] if isinstance(event, Math) else [event.token]:
            for entry in list(extra):
                file, line, said = entry
                is_here = Path(token.source.name).match(file) if file else token.source.name == main
                if is_here and line + isinstance(event, Heading) <= token.line:
                    extra.remove(entry)
                    inside = isinstance(event, Math) and event.displayed and event.tokens[0].line < line
                    yield said._replace(in_display=inside)
        yield event


def _survey(part: _Part) -> Evidence:
    """A first reading, which learns which letters are functions and which are arrays."""
    sides, relations = [], list[Relation]()
    for event in part.events:
        is_read = isinstance(event, Math) or event.token.note.lower().startswith("given")
        for chain in chains_of(event.tokens, keep_all=True) if is_read else []:
            with suppress(Unread):
                has_constant = any(spell(side) in ("e", r"\pi") for side in chain.sides[:2])
                relations += relations_of(chain, Usage()) if has_constant else []
            for side in chain.sides:
                with suppress(Unread):
                    # A letter alone in prose, as in "the function $f$", is no sign that it is a number.
                    sides.append(read_side(side, part.usage if chain.signs or len(side) > 1 else Usage()))
    part.usage.variables = variable_constants(relations)
    part.usage.variables |= {d.symbol for d in part.described if d.is_no_constant} & {*CONSTANTS}
    return evidence_in(sides)


def _with_later_sides(steps: Sequence[Step]) -> Iterator[Step]:
    for place, step in enumerate(steps):
        following = steps[place + 1 : place + 1 + _LATER_SIDES]
        links = takewhile(lambda link: link.continues and link.op == "eq", following)
        yield replace(step, later=tuple(link.right for link in links if link.right))


@dataclass(frozen=True)
class _Scope:
    level: int
    path: tuple[int, ...] = ()
    declared: Declarations = field(default_factory=Declarations)
    prose: tuple[tuple[Relation, str], ...] = ()
    law_is_known: bool = False
    may_omit: bool = False
    cues: Cues = field(default_factory=Cues)


class _Reader:
    def __init__(self) -> None:
        self.scopes = [_Scope(-2)]
        self.count = self.chains = 0
        self.last_side: list[Token] = []
        self.lasting: list[Description] = []
        self.conventions: list[Convention] = []  # those that last
        self.lifetimes = Lifetimes()

    def read(self, number: int, part: _Part, shapes: Evidence) -> None:
        self.scopes = [scope for scope in self.scopes if scope.level < part.level]
        scope = replace(self.scopes[-1], level=part.level, path=(*self.scopes[-1].path, number))
        formulas, described = part.formulas, part.described
        self.lasting += [d for d in described if d.lasts]
        cues = with_descriptions(with_cues(scope.cues, formulas), [*self.lasting, *described])
        said_here = list(conventions(formulas, part.closing))
        self.conventions += [convention for convention in said_here if convention.lasts]
        known = dict.fromkeys([*cues.conventions, *self.conventions, *said_here])
        scope = replace(scope, cues=cues._replace(conventions=tuple(known)))
        arrays = shapes.arrays | {stem(d.symbol) for d in described if d.is_array}
        self.usage, self.shapes = part.usage, replace(shapes, arrays=arrays)
        places = count()
        self.seen: set[Node] = set()
        self.defined: set[Node] = set()
        local: list[Declared] = []
        for event in part.events:
            if isinstance(event, Declared):
                if event.in_display and event.token.note.lower().startswith(("skip", "known")):
                    local.append(event)
                else:
                    scope = replace(scope, declared=scope.declared.after(event, part.usage))
                continue
            place = next(places)
            if _ABOUT_LAWS.search(event.prose) or any(token.text == r"\sim" for token in event.tokens):
                scope = replace(scope, law_is_known=True)
            if _ABOUT_OMITTING.search(f"{event.prose} {event.after}"):
                scope = replace(scope, may_omit=True)
            if event.displayed:
                declared = scope.declared
                while local:
                    declared = declared.after(local.pop(), part.usage)
                part.section.steps += self.display(event, replace(scope, declared=declared))
            else:
                said = self.inline(event, [d for d in described if d.place == place])
                scope = replace(scope, prose=tuple(dict.fromkeys((*scope.prose, *said))))
        part.section.steps = list(_with_later_sides(part.section.steps))
        # What an abstract mentions in passing is no rule for the whole paper.
        self.scopes.append(scope if number else replace(scope, cues=cues))

    def inline(self, event: Math, described: Sequence[Description]) -> list[tuple[Relation, str]]:
        """What a formula in the prose and the words beside it state. Either may end a definition."""
        said = [(sign, f"{d.written} {_WRITTEN[sign.op]} 0") for d in described if (sign := d.sign)]
        with suppress(Unread):
            said += [(r, written(event.tokens)) for r in relations_in(tidy(event.tokens), self.usage)]
        for name in [d.symbol for d in described if d.is_new]:
            self.lifetimes.introduce(name)
        for relation, _ in said:
            self.lifetimes.state(relation)
        return said

    def display(self, event: Math, scope: _Scope) -> list[Step]:
        chains = chains_of(event.tokens)
        givens, guesses = conditions_in(chains, self.usage)
        scope = replace(scope, declared=scope.declared.assuming(givens))
        steps = [
            s for chain in chains if chain.role == "claim" for s in self.chain(chain, event, scope, guesses)
        ]
        self.seen |= {part for step in steps if step.relation for part in walk(*step.relation[1:])}
        return steps

    def chain(self, chain: Chain, event: Math, scope: _Scope, guesses: list[str]) -> Iterator[Step]:
        resumed = not chain.sides[0] and bool(self.last_side)
        sides = [self.last_side if resumed else chain.sides[0], *chain.sides[1:]]
        self.chains += not resumed
        self.last_side = sides[-1]
        for index, sign in enumerate(chain.signs):
            if sign.text not in STEP_SIGNS:
                continue
            left, right = sides[index : index + 2]
            step = Step(
                self.count,
                self.chains,
                scope.path,
                sign.source.name,
                sign.line,
                " ".join(
                    [written(left), written([sign]) if not sign.note else sign.text, written(right)]
                ).strip(),
                bool(index) or resumed,
                STEP_SIGNS[sign.text],
                alone=len(chain.signs) == 1 and not resumed,
                solving=chain.solving or chain.alternative,
                alternative=chain.alternative,
                conventions=set_aside([*left, sign, *right], scope.cues.conventions),
                ended=self.lifetimes.ended,
                lead_in=event.lead_in,
                labels=tuple(chain.labels),
                cites=f"{sign.note} {chain.remarks.get(index, '')}".strip(),
                declared=scope.declared,
                prose=scope.prose,
                law_is_known=scope.law_is_known,
                may_omit=scope.may_omit,
                cues=scope.cues,
                shapes=self.shapes,
            )
            self.count += 1
            self.usage.notes.clear()
            if any(
                token.text == "{" and token.note.startswith(("=", r"\to", r"\right", "0"))
                for token in left + right
            ):
                self.usage.notes.append("a brace gives the value of one of its terms, which is not read")
            (first, trouble), (second, more) = (self.side(side, scope) for side in (left, right))
            step = replace(
                step, left=first, right=second, unread=trouble or more, guesses=(*guesses, *self.usage.notes)
            )
            is_new = step.relation is not None and self.introduces(step, step.relation)
            step = replace(step, defines=sign.text in (":=", "=:") or is_new)
            if relation := step.relation:
                ends = relation[:0:-1] if sign.text == "=:" else relation[1:]
                self.lifetimes.display(step.number, Relation(relation.op, *ends), step.defines)
            yield step

    def side(self, tokens: list[Token], scope: _Scope) -> tuple[Node | None, str]:
        try:
            return (None, SKIPPED) if scope.declared.skip else (read_side(tokens, self.usage), "")
        except Unread as error:
            return None, str(error)

    def introduces(self, step: Step, relation: Relation) -> bool:
        """Whether the left side is a new symbol, or a new function of symbols."""
        name = relation.left
        if step.continues or step.solving or relation.op != "eq" or name in (*CONSTANTS, *self.defined):
            return False
        if name.op == "call":
            is_name = bool(symbols(name)) and all(arg.op in ("sym", "pow") for arg in name.args[1:])
            is_name &= not any(old.op == "call" and old.args[0] == name.args[0] for old in self.defined)
            is_name &= name.args[0].text != "Pbb" and not name.args[0].text.endswith("'")
        else:
            is_name = name.op == "sym"
        is_new = name not in self.seen or bool(_INTRODUCES.search(step.lead_in))
        if (
            not (is_name and is_new)
            or mentions(relation.right, name)
            or step.declared.bounds(name)
            and not _INTRODUCES.search(step.lead_in)
        ):
            return False
        self.defined.add(name)
        return True
