"""Reads a document from its start to its end, and gives each step what is in scope for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from proofbook.documents import lexicon
from proofbook.documents.formulas.declarations import ARRAY_KINDS
from proofbook.documents.formulas.nodes import (
    ZERO,
    Node,
    Relation,
    key_of,
    keys_in,
    walk,
)
from proofbook.documents.formulas.quadratic import AS_FORMS, ORDER_SIGNS
from proofbook.documents.formulas.relations import (
    COMPARISONS,
    as_statement,
    from_statement,
    is_kind,
    is_setting,
    is_value,
)
from proofbook.documents.formulas.shapes import stem, with_dot_products
from proofbook.documents.scopes import distributions, meanings, relevance
from proofbook.documents.scopes.cases import CaseKeeper, cases_among, cases_of
from proofbook.documents.scopes.changes import ValueChange, changes_in, is_a_choice, unnamed_change
from proofbook.documents.scopes.clauses import with_moods
from proofbook.documents.scopes.comments import Instructions
from proofbook.documents.scopes.descriptions import Description
from proofbook.documents.scopes.generality import Generality
from proofbook.documents.scopes.increments import with_increments
from proofbook.documents.scopes.joining import joined
from proofbook.documents.scopes.ledger import Frame, Ledger, keys_of
from proofbook.documents.scopes.links import Link, Roles, buried_signs, links_of, lone_term, quantified_by
from proofbook.documents.scopes.offering import offered
from proofbook.documents.scopes.outline import Outline
from proofbook.documents.scopes.recording import Recorder
from proofbook.documents.scopes.remarks import Remarks
from proofbook.documents.scopes.sentences import CONDITIONS, Sentence, sentences_in
from proofbook.documents.scopes.steps import (
    CLAIM,
    DEFINITION,
    HYPOTHESIS,
    STATEMENT,
    Part,
    Step,
    StepProblem,
)
from proofbook.documents.scopes.survey import Passage, surveyed
from proofbook.documents.scopes.wording import Prose
from proofbook.documents.source.events import Closing, Comment, Event, Gap, Opening, Reference, Words
from proofbook.documents.source.tokens import SourceToken

SKIPPED = "it is skipped by a declaration"
_LATER_SIDES, _RESUMED_WITHIN, _PARAMETERS = 2, 4, 8
_STILL_STATED = (
    "",
    "some",
    "implies",
    "large",
    "small",
    "sufficiently",
    "enough",
    "only",
    "must",
    "if",
    "generic",
    "bounded",
    "changed",
    "contradiction",
    "even",
    "odd",
    "prime",
    "than",
    "goal",
)
_COMPOSED = {("le", "lt"): "lt", ("lt", "le"): "lt", ("ge", "gt"): "gt", ("gt", "ge"): "gt"}


@dataclass
class Document:
    """`missing` are the includes that could not be read, each as `file:line: cause`."""

    name: str
    parts: list[Part] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


def read_document(name: str, events: Iterable[Event]) -> Document:
    """Raises `DocumentError` for a declaration that cannot be read."""
    reader = _Reader(name)
    for stretch in surveyed(list(with_moods(sentences_in(with_increments(list(joined(events))))))):
        reader.read(stretch)
    reader.document.parts = [part for part in reader.outline.parts if part.steps or part.block]
    return reader.document


def _only_supposes(links: list[Link]) -> bool:
    return not links[0].is_local and all(link.role != CLAIM for link in links)


class _Reader:
    def __init__(self, name: str) -> None:
        self.document, self.outline, self.ledger = Document(name), Outline(name), Ledger()
        self.remarks = Remarks(self.ledger)
        self.prose = Prose(self.remarks)
        self.instructions: list[tuple[Frame, Instructions]] = [(self.outline.frame, Instructions())]
        self.generality = Generality(self.ledger, self.remarks, lambda: self.instructions[-1][1].declared)
        self.stretch, self.cases = Passage(None), CaseKeeper(self.ledger, self.remarks)
        self.seen: dict[str, Frame] = {}  # where each name last stood in a relation
        self.last_side: list[SourceToken] = []
        self.drawn = frozenset[str]()  # the letters to which the section gives a distribution
        self.parameters: list[Node] = []  # the last few symbols that were given numbers
        self.sentences_since = 0
        self.after: Sentence | None = None  # the one that follows the sentence in hand
        self.chain: list[tuple[Link, Step | None]] = []  # the links of the chain in hand, so far
        self.displayed_chain = self.chain  # which a later display may resume
        self.record = Recorder(self.outline, self.remarks, self.generality)

    def read(self, stretch: Passage) -> None:
        self.stretch, self.drawn = stretch, distributions.drawn_in(stretch.contents)
        self.generality.counters |= stretch.counters
        if stretch.heading:
            self.cases.start = self.ledger.serial + 1
            if not lexicon.TURNING.isdisjoint(lexicon.stems_in(stretch.heading.title)):
                self.cases.leave_latest(self.outline.frame)
            self.outline.enter(stretch.heading)
        self.instructions = [pair for pair in self.instructions if pair[0].is_open]
        self.instructions[-1][1].declared.heeded_by(stretch.usage)
        for place, item in enumerate(stretch.contents):
            if isinstance(item, Sentence):
                self.after = next(
                    (x for x in stretch.contents[place + 1 : place + 4] if isinstance(x, Sentence)), None
                )
                self.sentence(item, stretch.descriptions[place])
            elif isinstance(item, Comment):
                self.instruct(item)
            elif isinstance(item, Gap):
                self.gap(item)
            elif isinstance(item, Opening | Closing | Words | Reference):
                self.outline.follow(item)
                if isinstance(item, Opening):
                    self.resume(self.outline.frame)
                self.last_side = [] if isinstance(item, Opening | Closing) else self.last_side

    def resume(self, proof: Frame) -> None:
        """A proof that is put off means its theorem's symbols, whatever the text has since made of them."""
        stated = [step for step in proof.part.steps if step.problem] if proof.statement else []
        for key in {key for step in stated if step.problem for key in keys_of(step.problem.relation)}:
            since = [note for note in self.ledger.facts.about(key) if note.content.stage > stated[0].stage]
            if any(note.frame.is_open and note.content.fact.is_firm for note in since):
                self.remarks.unsettle([key], "changed", proof)

    def instruct(self, said: Comment) -> None:
        instructions = self.instructions[-1][1].after(said, self.stretch.usage)
        instructions.declared.heeded_by(self.stretch.usage)
        for kind, subjects in set(instructions.declared.said) - set(self.instructions[-1][1].declared.said):
            for subject in subjects if kind in ARRAY_KINDS else ():
                self.ledger.renew(key_of(subject), self.outline.section)
        self.instructions.append((self.outline.section, instructions))

    def step(self, token: SourceToken, source: str, unread: str = "") -> Step:
        step = Step(
            len(self.document.steps), token.source.name, token.line, source, run=self.cases.run, unread=unread
        )
        self.document.steps.append(step)
        self.outline.frame.part.steps.append(step)
        return step

    def gap(self, gap: Gap, inline: bool = False) -> None:
        token = gap.token
        self.step(
            token, " ".join(token.source.text[token.start :].partition("\n")[0][:120].split()), token.note
        )
        self.document.steps[-1].inline = inline or gap.is_missing
        if gap.is_missing and not self.instructions[-1][1].skip:
            self.document.missing.append(f"{token.place}: {token.note}")

    def sentence(self, sentence: Sentence, descriptions: list[Description]) -> None:
        """Its hypotheses are entered first, since they hold for its claims wherever in it they stand."""
        cited = [item.label for item in sentence.items if isinstance(item, Reference)]
        self.outline.note_sentence()
        self.cases.start = self.ledger.serial + 1
        self.cases.begin(sentence, self.outline.frame)
        self.sentences_since += 1
        if self.sentences_since > _RESUMED_WITHIN:
            self.last_side = []
        outer = self.outline.frame
        lasting = self.outline.root if lexicon.LASTING & set(sentence.words) else outer
        own = Frame("sentence", outer.part, parent=outer)
        local = outer if outer.kind in ("theorem", "assumption") else own
        quantified = [pair for mention in sentence.mentions for pair in quantified_by(mention)]
        every = tuple(dict.fromkeys(x for word, x in quantified if word == "every"))
        for x in [x for x in every if not self.remarks.is_quantified(x, outer)]:
            self.ledger.renew(key_of(x), local if outer.kind == "theorem" else own)
        for word, x in quantified:
            if word == "some" and not x.args:
                self.ledger.renew(key_of(x), outer)
        for said in descriptions:
            if outer.kind == "theorem" and said.mention.cue == "then":
                continue  # A conclusion in words is not a premise of its proof.
            self.record.describe(
                said, local if said.mention.mood == CONDITIONS and lasting is outer else lasting
            )
        self.remarks.quantify(quantified, local)
        self.prose.read(sentence, descriptions, outer)
        changes = [change for change in changes_in(sentence) if not change.unknown or self.is_chosen(change)]
        if verb := unnamed_change(sentence):
            changes += [ValueChange(x, sentence.items, verb) for x in self.parameters]
        links = self.links(sentence)
        values = [r for link in links if link.role == DEFINITION for r in link.relations if is_value(r)]
        self.parameters = [*self.parameters, *[r.left for r in values if r.left.op == "sym"]][-_PARAMETERS:]
        self.cases.turn(sentence, links, descriptions, own)
        is_stated = outer.kind in ("theorem", "assumption", "definition") and not self.cases.is_brief
        self.record.begin(sentence, links, descriptions, 0 if is_stated else self.cases.run)
        self.fix_indices(sentence, links)
        if outer.kind != "definition":
            usage = self.stretch.usage
            described = (
                found for said in descriptions for found in meanings.of_description(said, usage, sentence)
            )
            self.mean([*meanings.in_words(sentence, usage, outer.kind == "theorem"), *described], outer)
            self.mean(distributions.of_moments(sentence, descriptions), outer)
        for premise in self.ledger.premises((), cited, self.outline.at_stake, depth=0):
            self.outline.offer_to_statement(premise)
        steps = {
            link: self.step(link.sign, link.source, link.unread)
            for link in links
            if link.is_step or (link.relations and not all(map(is_kind, link.relations)))
        }
        for link in [link for link in links if link.role != CLAIM and link.mention.is_aside]:
            past = Frame("sentence", outer.part, parent=outer, is_open=False)
            self.record.assume(link, steps.get(link), past, (), ())
        assumed = [link for link in links if link.role != CLAIM and not link.mention.is_aside]
        conditions = [link for link in assumed if link.is_local and not link.is_denied]
        ranges = [link for link in conditions if link.role == HYPOTHESIS]
        guards = tuple(r for link in ranges for r in link.relations if not is_kind(r))
        signed = [said for said in descriptions if said.sign and said.mention.quantifier == "every"]
        guards += tuple(Relation(said.sign, x, ZERO) for said in signed for x in said.subjects)
        in_cases = cases_among(conditions)
        for link in assumed:
            is_local = link.is_local or ("if" in sentence.words and any(map(is_setting, link.relations)))
            if link not in in_cases:
                frame = local if is_local and lasting is outer else lasting
                if is_local and link.mention.cue in lexicon.IF and _only_supposes(links):
                    frame = own  # as in "suppose that A whenever B"
                clause = self.record.clause(link, own) if frame.kind == "theorem" else None
                case_of_it = tuple(r for case in cases_of(link, links, in_cases) for r in case.relations)
                self.record.assume(link, steps.get(link), frame, every, case_of_it or guards, clause)
        outer.conclusions += any(link.role == CLAIM and link.is_step for link in links)
        self.mean(self.meanings_of(assumed, sentence), lasting)
        # A reason comes before what it is given for.
        for link in sorted(links, key=lambda link: not link.is_reason):
            if link.role == CLAIM:
                self.change([change for change in changes if link.mention in change.rest], outer)
            case = Frame("sentence", outer.part, parent=outer)
            self.record.case = cases_of(link, links, in_cases) if link.role == CLAIM else []
            for condition in self.record.case:
                self.record.assume(condition, steps.get(condition), case, (), ())
            if link.is_resumed and not link.place:
                self.chain = self.displayed_chain
            if link in steps:
                self.pose(link, steps, sentence, cited)
            case.is_open = False
            self.extend_chain(link, steps.get(link), every, guards)
        if outer.kind != "theorem":
            # These come after the step itself, which they must not assume.
            self.mean(self.meanings_of([link for link in links if link.role == CLAIM], sentence), outer)
        for link in links:
            if AS_FORMS in link.ambiguities:
                self.remarks.stray(link, outer)  # A witness meets it only at the vectors of its own step.
        self.change(changes, outer)
        self.reassign([key for link in links for key in link.assigned], outer)
        self.cases.finish(sentence, links, outer)
        own.is_open = False

    def is_chosen(self, change: ValueChange) -> bool:
        old = self.generality.definition(change.symbol)
        return old is not None and is_a_choice(old.relation.right)

    def change(self, changes: list[ValueChange], frame: Frame) -> None:
        self.reassign([key_of(change.symbol) for change in changes if not change.unknown], frame)
        for change in changes:
            self.remarks.doubt_value(change.symbol, change.unknown, frame)

    def reassign(self, keys: Iterable[str], frame: Frame) -> None:
        for key in keys:
            self.ledger.change(key, frame)
            self.remarks.unsettle([key], "changed", frame)

    def mean(self, found: Iterable[meanings.Meaning], frame: Frame) -> None:
        for premise in self.record.usual(found, self.stretch):
            self.ledger.state(premise, frame)

    def meanings_of(self, links: list[Link], sentence: Sentence) -> Iterator[meanings.Meaning]:
        for link in links:
            yield from meanings.of_link(link)
            yield from distributions.of_distribution(link, sentence, self.drawn)

    def fix_indices(self, sentence: Sentence, links: list[Link]) -> None:
        """What a proof supposes of the k-th term is about one k."""
        outer = self.outline.frame
        if outer.kind == "proof" or not lexicon.INDUCTION.isdisjoint(sentence.words):
            supposed = [x for x in links if x.role == HYPOTHESIS and x.mention.cue in ("suppose", "assume")]
            every = tuple(x for mention in sentence.mentions for _, x in quantified_by(mention))
            for relation in (relation for link in supposed for relation in link.relations):
                self.remarks.fix(self.generality.implied(relation, every), outer)

    def links(self, sentence: Sentence) -> list[Link]:
        stretch, found = self.stretch, list[Link]()
        roles = Roles(self.outline.frame.kind, self.generality.is_defined, self.is_new)

        def read(tree: Node) -> Node:
            said = self.remarks.kinds(keys_in(tree))
            declared = self.instructions[-1][1].declared
            tree = stretch.read(tree, declared.adding(said))
            stale = self.remarks.stale(keys_in(tree)) if said else ()
            current = declared.adding(x for x in said if not any(key_of(y) in stale for y in x.subjects))
            if (dotted := with_dot_products(tree, current)) != tree:
                stretch.usage.ambiguities.append("a product of two vectors is their inner product")
            return dotted

        for mention in sentence.mentions:
            for said in mention.comments:
                if said.keywords not in ("skip", "known"):
                    self.instruct(said)
            links = list(links_of(mention, self.last_side, stretch.usage, read))
            for link in links:
                if link.sign.text in ORDER_SIGNS and self.prose.has_an_order_of_entries:
                    link.relations, link.unread = [], "the text compares entries with this sign"
                roles.assign(link)
                names = walk(*[tree for tree in link.trees if tree is not None])
                self.seen |= {_name_key(x): self.outline.frame for x in names if x.op in ("sym", "call")}
                if (
                    link.role == CLAIM
                    and link.chain.role == "claim"
                    and mention.formula.displayed
                    or link.role == DEFINITION
                    and mention.formula.displayed
                ):
                    self.last_side, self.sentences_since = link.sides[1], 0
            if mention.formula.displayed and (term := lone_term(mention)):
                self.last_side, self.sentences_since, self.displayed_chain = term, 0, []
            for sign, cause in buried_signs(mention, links, stretch.usage):
                self.gap(Gap(sign._replace(note=cause)), not mention.formula.displayed)
            found += links
        return found

    def is_new(self, name: Node) -> bool:
        frame = self.seen.get(_name_key(name))
        return frame is None or not frame.is_open

    def pose(self, link: Link, steps: dict[Link, Step], sentence: Sentence, cited: list[str]) -> None:
        """Give a link's step its role, and all that is needed to check it. `steps` are the sentence's."""
        step = steps[link]
        instructions = self.instructions[-1][1]
        for said in link.mention.comments:
            instructions = (
                instructions.after(said, self.stretch.usage)
                if said.keywords in ("skip", "known")
                else instructions
            )
        is_stated = link.role == CLAIM and self.outline.frame.kind == "theorem"
        step.role, step.known = STATEMENT if is_stated else link.role, instructions.known
        step.inline, step.stage = not link.mention.formula.displayed, self.outline.root.stage
        if instructions.skip and link.role == CLAIM:
            step.unread = SKIPPED
        compared = [relation for relation in link.relations if not is_kind(relation)]
        if step.unread or not compared:
            return
        relation = (
            compared[0]
            if len(compared) == 1
            else from_statement(Node("and", tuple(map(as_statement, compared))))
        )
        keys = keys_of(relation)
        if link.role == CLAIM:
            own = {step.number for _, step in self.chain if step and (link.place or link.is_resumed)}
            step.premises = offered(link, relation, cited, own, steps, self.record, self.stretch)
        reached = keys.union(*[keys_of(premise.fact.relation) for premise in step.premises])
        described = reached | relevance.subscripts(relation)
        declared = relevance.bearing(instructions.declared, keys)
        kinds = self.remarks.kinds(described)
        values = [p.fact.relation for p in step.premises if p.fact.origin == DEFINITION and not p.fact.is_far]
        names, shapes = relevance.named_arrays(values, keys, declared.adding(kinds))
        arrays, kinds = self.stretch.arrays | names, (*kinds, *shapes)
        step.problem = StepProblem(
            relation,
            declared,
            kinds,
            (),
            self.prose.wording(link, sentence, self.after, described, self.outline.frame)
            if link.role == CLAIM
            else StepProblem._field_defaults["wording"],
            tuple(sorted(x for x in arrays if x.removesuffix("()") in reached)),
            len(link.chain.signs) == 1 and not link.is_resumed,
            bool(link.place) or link.is_resumed,
            is_stated,
            stale=self.remarks.stale(keys),
        )

    def extend_chain(
        self, link: Link, step: Step | None, every: tuple[Node, ...], guards: tuple[Relation, ...]
    ) -> None:
        """A claim becomes a line for the steps after it, as does what its chain has shown so far."""
        if link.chain.role == "claim" or link.role == CLAIM:
            self.chain = [*(self.chain if link.place or link.is_resumed else []), (link, step)]
            if link.mention.formula.displayed and link.chain.role == "claim":
                self.displayed_chain = self.chain
        if link.role != CLAIM:
            return
        if step is None or not step.problem or step.problem.wording.withheld not in _STILL_STATED:
            self.remarks.stray(link, self.outline.frame)
        for _, before in self.chain[-2:-1]:
            if before and before.problem and link.trees[1]:
                before.problem = before.problem._replace(following=(link.trees[1],))
        for earlier, earlier_step in self.chain[-1 - _LATER_SIDES : -1]:
            is_equal = all(
                other.sign.text == "="
                for other, _ in self.chain[-1 - _LATER_SIDES :]
                if other.place >= earlier.place
            )
            if is_equal and earlier_step and earlier_step.problem and link.trees[1]:
                earlier_step.problem = earlier_step.problem._replace(
                    later=(*earlier_step.problem.later, link.trees[1])
                )
        if link.is_denied or (step and step.problem and step.problem.wording.withheld not in _STILL_STATED):
            return
        for relation, numbers in self.shown_by_chain(link, step):
            self.record.state(relation, numbers, link, every, guards)

    def shown_by_chain(self, link: Link, step: Step | None) -> Iterator[tuple[Relation, tuple[int, ...]]]:
        if step is None:
            return
        yield from ((relation, (step.number,)) for relation in link.relations if not is_kind(relation))
        first, op = self.chain[0][0].trees[0], "eq"
        for other, other_step in self.chain:
            new = (
                other.relations[0].op if len(other.relations) == 1 else "eq" if other.sign.text == "=" else ""
            )
            op = new if op == "eq" else op if new in ("eq", op) else _COMPOSED.get((op, new), "")
            if other_step is None or op not in COMPARISONS or op == "ne":
                return
        if len(self.chain) > 1 and first and link.trees[1]:
            yield Relation(op, first, link.trees[1]), tuple(s.number for _, s in self.chain if s)


def _name_key(name: Node) -> str:
    return stem(name) if name.op == "call" else repr(name)
