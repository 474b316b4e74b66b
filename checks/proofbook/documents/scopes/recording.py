"""Enters what a sentence describes, assumes or claims in the ledger, for as far and as much as it holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from proofbook.documents import lexicon
from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.declarations import Declared
from proofbook.documents.formulas.events import within
from proofbook.documents.formulas.nodes import (
    ZERO,
    Node,
    Relation,
    head_of,
    is_capital,
    key_of,
    mentions,
    plain_name,
    symbols,
    walk,
)
from proofbook.documents.formulas.parser import Parser
from proofbook.documents.formulas.relations import (
    from_statement,
    is_kind,
    is_plain_range,
    is_setting,
)
from proofbook.documents.formulas.symbols import symbols_in
from proofbook.documents.formulas.tidy import tidy
from proofbook.documents.scopes import meanings
from proofbook.documents.scopes.descriptions import Description, subjects_of
from proofbook.documents.scopes.generality import Generality
from proofbook.documents.scopes.ledger import Frame, keys_of
from proofbook.documents.scopes.links import Link, defined_name, quantified_by
from proofbook.documents.scopes.outline import Outline
from proofbook.documents.scopes.remarks import Remarks
from proofbook.documents.scopes.sentences import SUPPOSES, Mention, Sentence
from proofbook.documents.scopes.steps import (
    CLAIM,
    DEFINITION,
    HYPOTHESIS,
    LAPSED,
    LINE,
    RESULT,
    USUAL,
    Premise,
    Stated,
    Step,
)
from proofbook.documents.scopes.survey import Passage
from proofbook.documents.source.tokens import Unread


class Recorder:
    """`begin` comes first for each sentence."""

    def __init__(self, outline: Outline, remarks: Remarks, generality: Generality) -> None:
        self.outline, self.remarks, self.generality = outline, remarks, generality
        self.ledger = remarks.ledger
        self.restrictions: list[tuple[Node, str]] = []
        self.fixed: list[Node] = []  # the symbols of which the sentence picks one value
        self.run = 0  # in which what it supposes is sure, or 0 if that lasts
        self.is_unsure = False  # it speaks of what is likely, or of the average
        self.is_by_cases = False  # it has a condition after "if"
        self.case_in_words = ""  # as in "whenever the step is accepted"
        self.domains: dict[Link, tuple[Relation, ...]] = {}  # of the functions that it defines
        self.case: list[Link] = []  # of the claim in hand, if its sentence lists cases

    def begin(self, sentence: Sentence, links: list[Link], descriptions: list[Description], run: int) -> None:
        """Note what qualifies all that a sentence says."""
        self.run = run if lexicon.LASTING.isdisjoint(sentence.words) else 0
        quantified = [pair for mention in sentence.mentions for pair in quantified_by(mention)]
        self.restrictions = _restrictions(sentence, links, descriptions)
        self.fixed = _picked(quantified, descriptions)
        self.is_unsure = not lexicon.UNSURE.isdisjoint(sentence.words) or _is_on_an_event(sentence)
        ranges = [link for link in links if link.role == HYPOTHESIS and link.is_local and not link.is_denied]
        self.domains = {link: _domain(link, sentence, links) for link in links if link.role == DEFINITION}
        self.case_in_words = _case_in_words(sentence)
        self.is_by_cases = any(link.mention.cue in lexicon.IF for link in ranges)

    def describe(self, said: Description, frame: Frame) -> None:
        """Enter what some words say of their subjects."""
        mention, token = said.mention, said.mention.formula.tokens[0]
        is_fresh = (
            mention.mood == SUPPOSES
            and mention.cue in ("let", "fix")
            and not said.is_object
            and not any(sign.text in ("=", ":=") for sign in mention.chains[0].signs)
        )
        for subject in said.subjects:
            if is_fresh and not subject.args:
                self.ledger.renew(key_of(subject), frame)
            if said.sign:
                fact = Stated(
                    Relation(said.sign, subject, ZERO),
                    HYPOTHESIS if said.is_assumed else LAPSED,
                    self.generality.running(subject),
                )
                self.ledger.state(Premise(fact, (), (token.source.name, token.line)), frame)
        for bound in meanings.of_codomain(said) if said.is_assumed else ():
            fact = Stated(bound, HYPOTHESIS, self.generality.points(bound))
            self.ledger.state(Premise(fact, (), (token.source.name, token.line)), frame)
        self.remarks.describe(said, frame)

    def clause(self, link: Link, sentence: Frame) -> Frame | None:
        """How far a theorem's hypothesis surely reaches, if that may be less than the whole theorem."""
        mention = link.mention
        if mention.cue in lexicon.IF or (mention.cue == "for" and not mention.quantifier):
            return sentence
        is_added = self.outline.frame.conclusions and mention.cue in ("suppose", "assume")
        return self.outline.frame if is_added else None

    def assume(
        self,
        link: Link,
        step: Step | None,
        frame: Frame,
        every: tuple[Node, ...],
        guards: tuple[Relation, ...],
        clause: Frame | None = None,
    ) -> None:
        """Enter a hypothesis or a definition."""
        if link.is_denied or not link.relations:
            self.remarks.stray(link, frame)
            return
        for relation in link.relations:
            if is_kind(relation):
                self.remarks.give_kind(relation, frame)
                continue
            name = defined_name(relation) if link.role == DEFINITION else None
            old = self.generality.definition(name) if name else None
            is_repeated = old is not None and old.relation == relation
            is_next_case = old is not None and bool(old.guards) and self.is_by_cases
            if name and frame.part.block == "algorithm" and self._is_another_branch(relation, frame):
                self.ledger.change(key_of(head_of(name)), frame)
                self.remarks.stray(link, frame)
                continue
            if name and not (is_repeated or is_next_case) and (old or self.generality.is_defined(name)):
                self.ledger.renew(key_of(head_of(name)), frame, head_of(name), bool(old and old.is_far))
            is_range, is_guarded = link.is_local and link.is_range, self.is_by_cases and not link.is_local
            general = self.generality.general(
                relation, () if is_range else every, self.fixed if link.mention.cue != "define" else ()
            )
            if name:
                # "For any d, let t = 1/d" names one number, so no other value can be put for d.
                general = tuple(x for x in general if mentions(name, x))
            kept = (
                ()
                if is_range
                else tuple(
                    g
                    for g in guards
                    if g != relation and (is_guarded or keys_of(g) & set(map(key_of, general)))
                )
            )
            kept = tuple(dict.fromkeys((*kept, *self.domains.get(link, ()))))
            home = frame
            if frame.kind in ("definition", "assumption") and not (
                is_range and keys_of(relation) & set(map(key_of, every))
            ):
                home = self.outline.afterlife(frame)
            fact = Stated(
                relation, link.role if name or link.role == HYPOTHESIS else HYPOTHESIS, general, kept
            )
            premise = self._restricted(fact, (step.number,) if step else (), link, every)
            if _is_supposed(link, relation):
                premise = premise._replace(supposed_in=self.run)
            is_notation = frame.kind == "theorem" and link.mention.cue == "where"
            if name and general and (is_notation or frame.part.block == "algorithm"):
                # Notation that a theorem brings in is used after it too, as are an algorithm's rules.
                self.ledger.state(
                    premise, Frame("section", frame.part, parent=self.outline.root, is_open=False)
                )
            self.ledger.state(premise, home, [*link.chain.labels, *frame.labels], clause=clause)
            self.remarks.introduce(relation, link, home)
            if name and any(_is_made_of_entries(part) for part in walk(relation.right)):
                self.remarks.stray(link, home)  # A witness would give the name other entries.
            if not name and any(x not in general for x in self.generality.labels(relation)):
                self.remarks.stray(link, home)  # It may yet be meant of each such label.
            if frame.kind == "proof":
                self.outline.note_line(premise)

    def _is_another_branch(self, update: Relation, algorithm: Frame) -> bool:
        """Whether an algorithm has already given the same term another value."""
        said = [premise.fact.relation for premise in self.ledger.said_in(algorithm, keys_of(update))]
        return any(other.op == "eq" and other.left == update.left and other != update for other in said)

    def state(
        self,
        relation: Relation,
        numbers: tuple[int, ...],
        link: Link,
        every: tuple[Node, ...],
        guards: tuple[Relation, ...],
    ) -> None:
        """Enter a claim, as a line of its block or as the result of its theorem."""
        frame, place = self.outline.frame, (link.sign.source.name, link.sign.line)
        said, every = every, self.generality.general(relation, every, self.fixed)
        # A guard may be on the indices alone, as in "for i != j".
        keys = keys_of(relation) | set(map(key_of, every))
        case = tuple(r for condition in self.case for r in condition.relations if not is_kind(r))
        is_conditional = link.mention.follows_if
        guards = case or tuple(guard for guard in guards if is_conditional or keys_of(guard) & keys)
        fact = Stated(relation, LINE, every, guards)
        if frame.kind != "theorem":
            line = self._restricted(fact, numbers, link, said)
            home = frame if frame.kind != "definition" else self.outline.afterlife(frame)
            self.ledger.state(line, home, link.chain.labels)
            self.outline.note_line(line)
            is_shown = frame.kind == "proof" and link.mention.formula.displayed
            if is_shown and (points := self.generality.arbitrary_points(fact)):
                anywhere = fact._replace(every=(*fact.every, *points), restricted=points)
                names = ", ".join(map(plain_name, points))
                self.ledger.state(Premise(anywhere, numbers, place, condition=f"all {names}"), home)
            return
        own = [p.fact for p in self.ledger.said_in(frame, keys_of(relation))]
        general = [x for x in symbols(*relation.sides) if not x.args and self.generality.is_general(x, frame)]
        guards = case + tuple(f.relation for f in own if f.origin == HYPOTHESIS and not f.every)
        named = [f for f in own if f.origin == DEFINITION]
        guards += tuple(f.relation for f in named if f.relation.left.op == "sym" or not f.every)
        result = Stated(
            relation, RESULT, tuple(dict.fromkeys((*fact.every, *general))), guards, is_unsure=self.is_unsure
        )
        self.ledger.state(
            Premise(result, numbers, place, frame.part.at),
            self.outline.root,
            [*link.chain.labels, *frame.labels],
            frame,
        )

    def usual(self, found: Iterable[meanings.Meaning], stretch: Passage) -> Iterator[Premise]:
        """The premises that say what some words or notation usually mean."""
        for meaning in found:
            if any(trait in self.remarks.traits(key) for key, trait in meaning.unless):
                continue
            place = meaning.token.source.name, meaning.token.line
            for relation in meaning.relations:
                if stretch.has_own_norm:
                    relation = Relation(relation.op, *[stretch.read(x, Declared()) for x in relation.sides])
                fact = Stated(relation, USUAL, self.generality.points(relation))
                yield Premise(fact, (), place, condition=meaning.condition)

    def _restricted(
        self, fact: Stated, numbers: tuple[int, ...], link: Link, every: tuple[Node, ...]
    ) -> Premise:
        """With what its sentence says of the values for which it holds, and which is not read."""
        found = dict.fromkeys(said for x, said in self.restrictions if x in fact.every)
        found |= dict.fromkeys([f'the case "{self.case_in_words}"'] if self.case_in_words else [])
        fact = fact._replace(
            restricted=tuple(x for x, _ in self.restrictions if x in fact.every),
            implied=tuple(x for x in self.generality.implied(fact.relation, every) if x in fact.every),
            fixed=tuple(x for x in self.fixed if any(mentions(side, x) for side in fact.relation.sides)),
            is_unsure=self.is_unsure,
        )
        return Premise(fact, numbers, (link.sign.source.name, link.sign.line), condition=" and ".join(found))


def _is_supposed(link: Link, relation: Relation) -> bool:
    """Whether it may be one case or an aside. What brings a symbol in lasts as long as the symbol."""
    cue = link.mention.cue
    if cue in ("let", "fix", "where", "define") or link.sign.text == ":=":
        return False
    is_a_sign = relation.op != "eq" and ZERO in relation.sides and cue not in ("suppose", "assume")
    return not is_a_sign and (link.role == HYPOTHESIS or is_setting(relation))


def _is_made_of_entries(tree: Node) -> bool:
    return tree.op == "call" and tree.args[0].text in ("tuple@@", "list@@", "diag@", "Diag@")


def _domain(link: Link, sentence: Sentence, links: list[Link]) -> tuple[Relation, ...]:
    """Where a function has its formula: "f(x) = 2x on [0, 1]", or "f(x) = 2x, 0 < x < 1"."""
    name = link.trees[0]
    if name is None or name.op != "call" or len(name.args) != 2 or name.args[1].op != "sym":
        return ()
    x, (joint, after, *_) = name.args[1], [*sentence.items[sentence.items.index(link.mention) + 1 :], "", ""]
    if not isinstance(after, Mention) or joint not in ("on", ",", "for"):
        return ()
    if joint == "on":
        with suppress(Unread):
            return tuple(map(from_statement, within(Parser([], Usage(), 0), x, tidy(after.formula.tokens))))
    ranges = [r for other in links if other.mention is after for r in other.relations]
    return tuple(r for r in ranges if is_plain_range(r) and x in r.sides)


def _case_in_words(sentence: Sentence) -> str:
    """The unknown words of a condition that trails a formula, and has none of its own."""
    items = sentence.items
    for place, word in enumerate(items):
        if word in ("if", "when", "whenever", "provided") and place and isinstance(items[place - 1], Mention):
            clause = list(takewhile(lambda item: item not in (",", ";", ":", "then"), items[place:]))
            if all(isinstance(item, str) for item in clause):
                return " ".join(str(item) for item in clause if not lexicon.is_known(str(item)))
    return ""


def _is_on_an_event(sentence: Sentence) -> bool:
    """As in "X < 1 on A"."""
    return any(
        word == "on"
        and isinstance(said, Mention)
        and isinstance(where, Mention)
        and any(chain.signs for chain in said.chains)
        and (any(map(is_capital, subjects_of(where))) or where.formula.tokens[0].text == r"\{")
        for said, word, where in zip(sentence.items, sentence.items[1:], sentence.items[2:], strict=False)
    )


def _restrictions(
    sentence: Sentence, links: list[Link], descriptions: list[Description]
) -> list[tuple[Node, str]]:
    """Each symbol with the unread conditions and the unknown words that a sentence puts on it."""
    quantified = [said for said in descriptions if said.unknown and said.mention.quantifier == "every"]
    found = [(x, f'"{said.unknown}" {plain_name(x)}') for said in quantified for x in said.subjects]
    for before, word, item, after, place in zip(
        *[["", "", *sentence.items, "", ""][n:] for n in range(5)], strict=False
    ):
        is_within = after in ("in", "near", "on", "of", "outside") and isinstance(place, str)
        if isinstance(item, Mention) and word in lexicon.EVERY and (is_within or before == "almost"):
            found += [(x, f"each {plain_name(x)} that its words allow") for x in subjects_of(item)]
    whole = [x for said in descriptions if "integer" in said.kinds for x in said.subjects]
    whole += [r.left for link in links for r in link.relations if r.op == "integer"]
    every = [x for mention in sentence.mentions for word, x in quantified_by(mention) if word == "every"]
    calls = [part for link in links for r in link.relations for part in walk(*r.sides) if part.op == "call"]
    found += [(x, f"whole {plain_name(x)}") for x in whole if x in every and any(x in f.args for f in calls)]
    for link in links:
        if link.role != CLAIM and (link.is_denied or not link.relations):
            tokens = [*link.sides[0], *[token for item in link.chain.subjects for token in item]]
            tokens += link.sides[1] if link.sign.text != r"\in" else []
            found += [(x, link.source) for x in symbols_in(tokens)]
    return found


def _picked(quantified: list[tuple[str, Node]], descriptions: list[Description]) -> list[Node]:
    """The x of "let x be such that", and of "for each x there is a C", since that C serves one x."""
    last = max((place for place, (word, _) in enumerate(quantified) if word == "some"), default=0)
    named = [said for said in descriptions if said.mention.mood == SUPPOSES and said.mention.is_first]
    bare = [said for said in named if not said.mention.quantifier and not said.mention.chains[0].signs]
    return [
        *[x for word, x in quantified[:last] if word == "every"],
        *[x for said in bare for x in said.subjects],
        *[x for word, x in quantified if word == "some" and not x.args],
    ]
