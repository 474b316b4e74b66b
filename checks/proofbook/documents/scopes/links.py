"""Gives each relation sign of a sentence its sides and its role: a hypothesis, a definition or a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import permutations

from proofbook.documents import lexicon
from proofbook.documents.formulas.chains import Chain
from proofbook.documents.formulas.cursor import Usage, enclosed
from proofbook.documents.formulas.nodes import (
    CONSTANTS,
    Node,
    Relation,
    head_of,
    indices,
    key_of,
    symbol,
    symbols,
    unknowns,
    walk,
)
from proofbook.documents.formulas.quadratic import AS_FORMS, as_forms
from proofbook.documents.formulas.relations import is_kind, members, read_side, relations_of
from proofbook.documents.formulas.symbols import symbols_in
from proofbook.documents.formulas.tidy import LOOSE_SIGNS, STEP_SIGNS, signs_in_notes
from proofbook.documents.scopes.descriptions import is_typed_function
from proofbook.documents.scopes.sentences import CLAIMS, CONDITIONS, Mention
from proofbook.documents.scopes.steps import CLAIM, DEFINITION, HYPOTHESIS
from proofbook.documents.source.tokens import SourceToken, Unread, nesting, spell, split, written
from proofbook.language.signature import OPPOSITE

_DEFINING = (":=", "=:")


@dataclass(eq=False)
class Link:
    """One sign of a chain. A membership or a list of subjects gives several `relations`."""

    mention: Mention
    chain: Chain
    place: int
    sides: tuple[list[SourceToken], list[SourceToken]]
    is_resumed: bool
    relations: list[Relation] = field(default_factory=list)
    trees: tuple[Node | None, Node | None] = (None, None)
    unread: str = ""
    ambiguities: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    role: str = CLAIM
    is_local: bool = False  # it is assumed only for its own sentence
    is_denied: bool = False

    @property
    def sign(self) -> SourceToken:
        """Its relation sign."""
        return self.chain.signs[self.place]

    @property
    def source(self) -> str:
        """What the author typed."""
        left = (
            [*[token for item in self.chain.subjects for token in item], *self.sides[0]]
            if not self.place
            else self.sides[0]
        )
        typed = written([self.sign])  # Of an HTML entity, only its & is the sign.
        sign = self.sign.text if self.sign.note or len(typed) > 12 or typed == "&" else typed
        return " ".join([written(left), sign, written(self.sides[1])]).strip()

    @property
    def is_step(self) -> bool:
        """Whether the report lists it. A sign such as an arrow, or an unread membership, compares nothing."""
        return self.sign.text in STEP_SIGNS or (self.sign.text in LOOSE_SIGNS and not self.relations)

    @property
    def assigned(self) -> list[str]:
        """The keys of the variables to which it gives new values, as in pseudocode. It is no equation."""
        if self.sign.text in (r"\gets", r"\leftarrow"):
            targets = [*self.chain.subjects, *split(enclosed(self.sides[0], "(") or self.sides[0], ",")]
            letters = [x.text for target in targets for x in symbols_in(target)[:1]]
            return [key for letter in letters for key in (letter, f"{letter}_")]
        left, right = self.trees
        is_again = self.sign.text == ":=" and left and right and left.op == "sym" and left in walk(right)
        return [key_of(left)] if left and is_again else []

    @property
    def is_reason(self) -> bool:
        """Whether it is a claim that the text gives as the ground of another."""
        mention = self.mention
        is_inline = not mention.formula.displayed and mention.cue in ("since", "because", "use", "follow")
        return self.role == CLAIM and (self.chain.role == "reason" or is_inline)

    @property
    def is_range(self) -> bool:
        """Whether its chain only bounds bare symbols, or says what kind they are."""
        sides = self.chain.sides
        if self.sign.text == r"\in" or self.sign.text in LOOSE_SIGNS:
            return all(relation.left.op in ("sym", "or") for relation in self.relations)
        is_short = all(len(side) <= 12 for side in sides) and self.sign.text != "="
        is_short &= not any(
            x.op == "sym" and x in walk(y) for r in self.relations for x, y in permutations(r.sides)
        )
        return (
            is_short
            and any(tree is not None and tree.op == "sym" for tree in self.trees)
            or any(map(is_kind, self.relations))
        )


def lone_term(mention: Mention) -> list[SourceToken]:
    """The term of a formula with no sign, from which the next display may go on."""
    return mention.chains[0].sides[0] if len(mention.chains) == 1 and not mention.chains[0].signs else []


def links_of(
    mention: Mention, last_side: list[SourceToken], usage: Usage, read: Callable[[Node], Node]
) -> Iterator[Link]:
    """`last_side` is where the display before left off."""
    for chain in mention.chains if not is_typed_function(mention) else ():
        is_open = not chain.sides[0] and "ref" not in chain.said  # A reference stands for a side of its own.
        is_resumed = is_open and bool(last_side) and mention.formula.displayed
        sides = [last_side if is_resumed else chain.sides[0], *chain.sides[1:]]
        for place in range(len(chain.signs)):
            link = Link(mention, chain, place, (sides[place], sides[place + 1]), is_resumed)
            usage.ambiguities.clear()
            usage.guesses.clear()
            _read(link, usage, read)
            link.ambiguities, link.guesses = (
                tuple(dict.fromkeys(notes)) for notes in (usage.ambiguities, usage.guesses)
            )
            yield link


def _read(link: Link, usage: Usage, read: Callable[[Node], Node]) -> None:
    trees: list[Node | None] = []
    for side in link.sides:
        trees.append(None)
        with suppress(Unread):
            trees[-1] = read(read_side(side, usage if link.sign.text in STEP_SIGNS else Usage()))
    link.trees = trees[0], trees[1]
    alone = Chain(list(link.sides), [link.sign], subjects=[] if link.place else link.chain.subjects)
    try:
        if trees[0] and trees[1] and link.sign.text in STEP_SIGNS and not alone.subjects:
            link.relations = [Relation(STEP_SIGNS[link.sign.text], trees[0], trees[1])]
        else:
            link.relations = [
                Relation(op, read(left), read(right)) for op, left, right in relations_of(alone, usage)
            ]
    except Unread as error:
        if (
            trees[0]
            and trees[1]
            and not alone.subjects
            and (forms := as_forms(link.sign.text, trees[0], trees[1]))
        ):
            link.relations, usage.ambiguities = [forms], [*usage.ambiguities, AS_FORMS]
        else:
            link.unread = str(error)
    if link.sign.text == "=:":
        link.relations = [Relation(op, right, left) for op, left, right in link.relations]


def buried_signs(mention: Mention, links: list[Link], usage: Usage) -> Iterator[tuple[SourceToken, str]]:
    """Relation signs in a note, an unread side or a bare term, on lines that no step reports."""
    reported = {link.sign.line for link in links if link.is_step and link.unread}
    for side in (side for chain in mention.chains for side in chain.sides):
        signs = [token for token in _outside_scripts(side) if token.text in STEP_SIGNS]
        cause = (
            "it lies within a term, and nothing is said of that term"
            if mention.formula.displayed and not links
            else ""
        )
        try:
            if signs:
                read_side(side, usage)
        except Unread as error:
            cause = (
                str(error)
                if not reported
                or any(token.text.startswith(r"\begin") and "cases" not in token.text for token in side)
                else ""
            )
        for sign in signs if cause else ():
            if sign.line not in reported:
                reported.add(sign.line)
                yield sign, cause
    for sign in signs_in_notes(mention.formula.tokens, [link.sign for link in links]):
        if sign.line not in reported:
            reported.add(sign.line)
            yield sign, "it stands in words or in a note within the formula"


def _outside_scripts(tokens: list[SourceToken]) -> Iterator[SourceToken]:
    depth = 0
    for place, token in enumerate(tokens):
        if depth or (token.text == "{" and place and tokens[place - 1].text in ("_", "^")):
            depth = max(0, depth + nesting(token))
        else:
            yield token


def defined_name(relation: Relation) -> Node | None:
    """The symbol or the function that an equation would define."""
    name = relation.left
    if (
        relation.op != "eq"
        or name in CONSTANTS
        or name.op not in ("sym", "call")
        or name in walk(relation.right)
    ):
        return None
    if name.op == "call":
        is_general = bool(symbols(name)) and all(arg.op in ("sym", "pow", "opaque") for arg in name.args[1:])
        is_own = "@@" in name.args[0].text or name.args[0].text.endswith("'")
        return name if is_general and not is_own else None
    return name


def optimum_named(value: Node) -> Node | None:
    """The f* that usually stands for a value f(x*)."""
    function, *points = value.args if value.op == "call" else (value,)
    is_optimum = [x.op == "sym" and "star" in x.text and not x.args for x in points] == [True]
    return symbol(f"{function.text}star") if is_optimum and not function.args else None


def is_recurrence(relation: Relation) -> bool:
    """Whether it gives the next term of a sequence."""
    name = defined_name(relation)
    return name is not None and name.op == "sym" and any(index.op == "add" for index in indices(name))


class Roles:
    """`is_defined` and `is_new` say what the text has made of a name so far."""

    def __init__(
        self, block: str, is_defined: Callable[[Node], bool], is_new: Callable[[Node], bool]
    ) -> None:
        self.block, self.is_defined, self.is_new = block, is_defined, is_new

    def assign(self, link: Link) -> None:
        """Set a link's role, and how long it holds."""
        mention, chain = link.mention, link.chain
        link.is_denied = mention.is_denied or chain.alternative or bool(link.assigned)
        if mention.is_a_limit and [sign.text for sign in chain.signs] == ["="]:
            # "From s = 1 to s = t" gives s no value.
            link.role, link.is_local, link.is_denied = HYPOTHESIS, True, True
        elif chain.role in ("condition", "exception"):
            link.role, link.is_local = HYPOTHESIS, "where" not in chain.said
        elif chain.role == "claim":
            link.role, link.is_local = (
                self._role(link),
                mention.mood == CONDITIONS and mention.cue not in ("with", "exist", "choice"),
            )
            if self.block == "definition" and link.role == CLAIM and mention.follows_if and not link.place:
                # "f is called smooth if ..." is the condition that the word stands for.
                link.role, link.is_local = HYPOTHESIS, True
        name = defined_name(link.relations[0]) if len(link.relations) == 1 else None
        link.is_local |= link.role != CLAIM and mention.formula.is_in_a_table  # Each row is a case.
        if link.role == HYPOTHESIS and name and not link.place and not link.is_denied:
            link.role = DEFINITION
        if link.role != CLAIM and (chain.role == "exception" or mention.cue in lexicon.EXCEPTING):
            is_single = len(chain.signs) == len(link.relations) == 1 and link.relations[0].op in OPPOSITE
            is_single &= (
                sum(other.role == chain.role for other in mention.chains) == 1 and not chain.alternative
            )
            link.role, link.is_denied = HYPOTHESIS, not is_single
            link.relations = (
                [r._replace(op=OPPOSITE[r.op]) for r in link.relations] if is_single else link.relations
            )

    def _role(self, link: Link) -> str:
        mention, chain = link.mention, link.chain
        if link.sign.text in _DEFINING:
            return DEFINITION
        name = defined_name(link.relations[0]) if len(link.relations) == 1 else None
        is_first = not link.place and not link.is_resumed and not chain.solving and not link.is_denied
        is_conclusion = self.block == "theorem" and (
            mention.formula.displayed or (mention.cue in ("then", "have", "exist") and not mention.leads_on)
        )
        follows_a_name = link.place > 0 and chain.signs[0].text in ("=", r"\equiv", *_DEFINING)
        if (
            self.block in ("assumption", "definition")
            and not follows_a_name
            and mention.cue not in lexicon.CONCLUDING - {"have"}
        ):
            return HYPOTHESIS if self.block == "assumption" or name or mention.mood != CLAIMS else CLAIM
        # What follows "such that" is what the theorem finds, and no premise of its proof.
        is_found = mention.cue == "exist" and is_conclusion and (mention.is_strong or not link.is_range)
        if mention.mood != CLAIMS and not is_found:
            if follows_a_name or chain.solving or link.is_resumed:
                return HYPOTHESIS if link.sign.text != "=" and not mention.formula.displayed else CLAIM
            if mention.is_strong or link.is_range or mention.cue == "exist":
                return HYPOTHESIS
            if name and is_first and (mention.cue != "write" or not self.is_defined(name)):
                return DEFINITION
        if name and is_first and optimum_named(link.relations[0].right) == name and not self.is_defined(name):
            return DEFINITION
        if name and is_first and not mention.formula.displayed and not mention.cue:
            return DEFINITION
        if name and is_first and not mention.cue and not is_conclusion and is_recurrence(link.relations[0]):
            return DEFINITION
        is_fresh = name and (link.sign.text == r"\equiv" or (self.is_new(name) and not is_conclusion))
        if name and is_first and is_fresh and not self.is_defined(name):
            return DEFINITION
        is_apposed = (
            not mention.formula.displayed and not mention.cue and link.is_range and bool(link.relations)
        )
        subjects = [tree for tree in link.trees if tree is not None and tree.op == "sym"]
        if (
            is_apposed
            and not any(map(self.is_defined, subjects))
            and _bounds_a_new_symbol(link, subjects, self.is_new)
        ):
            return HYPOTHESIS
        return HYPOTHESIS if link.relations and all(map(is_kind, link.relations)) else CLAIM


def _bounds_a_new_symbol(link: Link, subjects: list[Node], is_new: Callable[[Node], bool]) -> bool:
    """As in "a step size h > 0", which brings the symbol in and claims nothing."""
    is_constant = link.sign.text == r"\in" or any(
        tree is not None and not unknowns(tree) for tree in link.trees
    )
    return is_constant or any(map(is_new, subjects))


def quantified_by(mention: Mention) -> Iterator[tuple[str, Node]]:
    """The symbols after "for all" or "there is", in words or in signs, each with "every" or "some"."""
    for chain in mention.chains:
        said = set(chain.said)
        quantifier = "some" if said & lexicon.SOME else "every" if said & lexicon.EVERY else ""
        if not mention.formula.displayed and chain is mention.chains[0]:
            quantifier = quantifier or mention.quantifier
        elif not chain.signs and said == {","}:
            quantifier = mention.quantifier
        is_between = len(chain.signs) > 1 and not symbols(*_readable(chain.sides[:1]))
        for tree in (
            _readable(chain.sides[1:2] if is_between else [*chain.subjects, chain.sides[0]])
            if quantifier
            else ()
        ):
            yield from (
                (quantifier, x) for x in ([head_of(tree)] if tree.op == "call" else symbols(tree)[:1])
            )


def _readable(items: list[list[SourceToken]]) -> list[Node]:
    with suppress(Unread):
        return members([item for item in items if spell(item)], Usage())
    return []
