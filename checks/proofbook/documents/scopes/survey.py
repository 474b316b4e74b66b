"""A first reading of each section, which learns which letters are functions and which are arrays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from proofbook.documents import lexicon
from proofbook.documents.formulas.chains import Chain, chains_of
from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.declarations import FUNCTION_KINDS, Declared
from proofbook.documents.formulas.nodes import (
    CONSTANTS,
    ZERO,
    Node,
    Relation,
    bound_in,
    flattened,
    indices,
    is_raised,
    key_of,
    symbols,
    walk,
)
from proofbook.documents.formulas.relations import read_side, relations_of, variable_constants
from proofbook.documents.formulas.shapes import (
    Arrays,
    uses_prime_as_transpose,
    uses_t_as_number,
    with_primes_transposed,
    with_raised_indices,
    with_transposes,
    with_unknown_inner_products,
    with_unknown_norms,
)
from proofbook.documents.scopes.descriptions import Description, descriptions_in
from proofbook.documents.scopes.sentences import Mention, Sentence
from proofbook.documents.source.events import Comment, Event, Heading
from proofbook.documents.source.tokens import Unread, outermost, spell
from proofbook.language.latex_names import LETTERS

_BARE_NORM = re.compile(r"(\\\||\\lVert|\|\|) ?\{?(\\cdot|\.)\}? ?(\\\||\\rVert|\|\|)")
_ORDER = re.compile(r"\\ell ?[_^]\{?(1|p|q|\\infty)\}?")
_OTHER_NORM = re.compile(
    r"(\\\||\\lVert)([a-z])(\\\||\\rVert)=(\\(max|sup|sum)[^|]*\|\2_\w\|$|\1\2\3_\{?(?!2))"
)
_WEIGHTED_PRODUCT = re.compile(r"\\langle([a-z]),([a-z])\\rangle=\1\^\{?(\\top|T)\}?\\?[A-Z]\w*\2$")
_OF_NOTATION = lexicon.LASTING | {"denote", "write", "use", "fix"}
_BASES = {
    "2": Node("num", (), "2"),
    "two": Node("num", (), "2"),
    "binary": Node("num", (), "2"),
    "10": Node("num", (), "10"),
    "e": None,
    "natural": None,
}
_EUCLIDEAN = frozenset(
    ("euclidean", "spectral", "operator", "frobenius", "inner", "hilbert", "standard", "usual")
)


@dataclass
class Passage:
    """What lies between two headings."""

    heading: Heading | None
    contents: list[Sentence | Event] = field(default_factory=list)
    descriptions: dict[int, list[Description]] = field(default_factory=dict)  # by the place of the sentence
    usage: Usage = field(default_factory=Usage)
    arrays: frozenset[str] = frozenset()
    t_is_number: bool = False
    prime_is_transpose: bool = False
    has_own_norm: bool = False  # the text has said that ‖·‖ is some other norm than the Euclidean
    has_own_inner_product: bool = False
    counters: frozenset[str] = frozenset()  # the small letters that some sum, integral or extremum runs over

    def read(self, tree: Node, declared: Declared) -> Node:
        """With its superscripts and norms as the section means them."""
        tree = with_unknown_norms(tree, self.has_own_norm, declared)
        tree = with_unknown_inner_products(tree) if self.has_own_inner_product else tree
        tree = flattened(with_primes_transposed(tree)) if self.prime_is_transpose else tree
        if all(part.op != "pow" or part.args[1].text == "2" for part in walk(tree, scripts=True)):
            return tree
        return with_transposes(with_raised_indices(tree, self.arrays), self.t_is_number, declared)


def surveyed(contents: Sequence[Sentence | Event]) -> list[Passage]:
    """A letter that is a function anywhere is one in each section that does not use it as a number."""
    stretches = [Passage(None)]
    for item in contents:
        if isinstance(item, Heading):
            stretches.append(Passage(item))
        else:
            stretches[-1].contents.append(item)
    sides = [_survey(stretch) for stretch in stretches]
    has_primes = uses_prime_as_transpose([side for some in sides for side in some])
    read: list[Node] = []
    for stretch, own in zip(stretches, sides, strict=True):
        stretch.prime_is_transpose, stretch.t_is_number = has_primes, uses_t_as_number(own)
        trees = [stretch.read(side, Declared()) for side in own]
        stretch.arrays = _arrays_in(trees) | _numbered(stretch)
        if stretch.arrays:  # They make raised indices, which may show more arrays.
            trees = [stretch.read(side, Declared()) for side in own]
            stretch.arrays |= _arrays_in(trees)
        read += trees
    raised = {f"^{i.text}" for x in symbols(*read) if is_raised(x) for i in symbols(*indices(x)[-1:])}
    counters = frozenset(x.text for x in bound_in(*read) if x.text.islower() and len(x.text) == 1)
    for stretch in stretches:
        stretch.arrays, stretch.counters = stretch.arrays | raised, counters
    _heed_conventions(stretches)
    applied = {key for stretch in stretches for key in stretch.usage.applied | stretch.usage.functions}
    after_means = {opener for stretch in stretches for opener in stretch.usage.after_means}
    measures = {name for stretch in stretches for name in stretch.usage.measures}
    bare: set[str] = set()
    for usage in (stretch.usage for stretch in stretches):
        usage.applied |= applied - usage.bare
        bare |= usage.bare
        usage.bare |= bare - usage.applied
        usage.variables |= stretches[0].usage.variables
        usage.after_means, usage.measures = after_means, measures
    return stretches


def _heed_conventions(stretches: list[Passage]) -> None:
    """What the text says of its norm and of the base of its logarithms, from there on."""
    has_own_norm, base = False, None
    for stretch in stretches:
        stretch.has_own_norm = has_own_norm
        for sentence in (item for item in stretch.contents if isinstance(item, Sentence)):
            words = set(sentence.words)
            stretch.has_own_inner_product |= _defines(sentence, _WEIGHTED_PRODUCT)
            if stretch.has_own_inner_product or _defines(sentence, _OTHER_NORM) or _chooses_a_norm(sentence):
                stretch.has_own_norm = True
                has_own_norm |= bool(words & {"all", *_OF_NOTATION})
            elif "norm" in words and _names_the_norm(sentence):
                stretch.has_own_norm = not _is_euclidean(sentence)
                has_own_norm = stretch.has_own_norm if words & _OF_NOTATION else has_own_norm
            if (
                {"bits", "measured"} <= words
                and words & {"entropy", "information"}
                and not words & {"nats", "if"}
            ):
                base = _BASES["2"]
            if words & {"base", "natural", "binary"} and words & {"logarithm", "logarithms", "log", "logs"}:
                words |= {spell(mention.formula.tokens) for mention in sentence.mentions}
                named = [_BASES[word] for word in sorted(words) if word in _BASES]
                is_general = bool(words & {"all", "logarithms", "logs", *_OF_NOTATION})
                base = (named[0] if len(named) == 1 else base) if is_general else base
        stretch.usage.base = base


def _names_the_norm(sentence: Sentence) -> bool:
    return any(
        _BARE_NORM.fullmatch(spell(chain.sides[0])) for x in sentence.mentions for chain in x.chains[:1]
    )


def _defines(sentence: Sentence, definition: re.Pattern[str]) -> bool:
    chains = [
        c for x in sentence.mentions for c in x.chains[:1] if c.signs and c.signs[0].text in ("=", ":=")
    ]
    starts = [c for c in chains if c.sides[0][:1] and c.sides[0][0].text in (r"\|", r"\lVert", r"\langle")]
    return any(definition.match(f"{spell(c.sides[0])}={spell(c.sides[1])}".replace(" ", "")) for c in starts)


def _chooses_a_norm(sentence: Sentence) -> bool:
    """As in "we equip the space with the l_1 norm"."""
    is_chosen = any(
        re.fullmatch(r"(equip|endow|measur)\w*|all|throughout|respect", x) for x in sentence.words
    )
    return is_chosen and any(
        isinstance(name, Mention)
        and noun in ("norm", "norms")
        and _ORDER.fullmatch(spell(name.formula.tokens))
        for name, noun in pairwise(sentence.items)
    )


def _is_euclidean(sentence: Sentence) -> bool:
    """What is said of matrices leaves the norm of a vector as it is."""
    spelled = " ".join(spell(mention.formula.tokens) for mention in sentence.mentions)
    return not _EUCLIDEAN.isdisjoint(sentence.words) or bool(re.search(r"[_^]\{?2|\b2\b|langle", spelled))


def _survey(stretch: Passage) -> list[Node]:
    """Fill in its usage, and give the sides of its formulas."""
    usage, sides, relations = stretch.usage, list[Node](), list[Relation]()
    for place, item in enumerate(stretch.contents):
        chains = []
        if isinstance(item, Sentence):
            stretch.descriptions[place] = list(descriptions_in(item))
            chains = [chain for mention in item.mentions for chain in mention.chains]
        elif isinstance(item, Comment) and item.keywords == "given":
            chains = chains_of(item.tokens)
        for chain in chains:
            with suppress(Unread):
                if any(spell(side) in ("e", r"\pi") for side in chain.sides[:2]):
                    relations += relations_of(chain, Usage())
            for number, side in enumerate(chain.sides):
                with suppress(Unread):
                    is_set = bool(number) and chain.signs[number - 1].text in (r"\in", r"\to", r"\sim")
                    # A letter alone in prose, as in "the function $f$", is no sign that it is a number.
                    is_alone = not chain.signs and read_side(side, Usage()).op == "sym"
                    tree = read_side(side, Usage() if is_alone or is_set else usage)
                    usage.mentioned |= {key_of(tree)} if is_alone else set()
                    sides += [] if is_set else [tree]
    usage.variables = variable_constants(relations)
    for said in (description for some in stretch.descriptions.values() for description in some):
        if set(said.kinds) & set(FUNCTION_KINDS):
            usage.functions.update(map(key_of, said.subjects))
        elif said.kinds or said.sign:
            usage.bare.update(map(key_of, said.subjects))
        if said.is_of_measures:
            usage.measures.update(x.text for x in said.subjects if x.text in LETTERS and x.text.islower())
        if (said.kinds or said.unknown) and not said.mention.chains[0].signs:
            usage.variables |= {*said.subjects} & {*CONSTANTS}
    return sides


def _stepped(chain: Chain) -> list[str]:
    """The u of u^{n+1} = u^n + ..., which as a power would be an equation to solve."""
    step = re.fullmatch(r"(\\?[a-zA-Z]+)\^\{([a-z])\+1\}", spell(chain.sides[0]))
    if not step or [sign.text for sign in chain.signs] not in (["="], [":="]):
        return []
    name, value = re.escape(step[1]), spell(chain.sides[1])
    has_power, has_base = (
        re.search(rf"(?<![\\a-z]{{2}}){name}{end}", value) for end in (rf"\^\{{?{step[2]}", r"(?![\^a-z])")
    )
    is_a_sum = any(token.text in "+-" for _, token in outermost(chain.sides[1]))
    return [step[1].lstrip("\\") + "^"] if has_power and is_a_sum and not has_base else []


def _numbered(stretch: Passage) -> set[str]:
    """The letters whose superscripts count. In "let Z^n be", nobody introduces a power."""
    found = set()
    for items in (sentence.items for sentence in stretch.contents if isinstance(sentence, Sentence)):
        if "power" in items:
            continue
        mentions = [item for item in items if isinstance(item, Mention)]
        found |= {letter for x in mentions for chain in x.chains for letter in _stepped(chain)}
        listed = [item for item in items if item not in ("and", ",")]
        for before, named, after in zip(listed, listed[1:], listed[2:], strict=False):
            is_let = (before == "let" or before in mentions and listed[0] == "let") and after == "be"
            if is_let and isinstance(named, Mention) and len(named.chains) == 1:
                with suppress(Unread):
                    tree = read_side(named.chains[0].sides[0], Usage())
                    is_a_count = (
                        tree.op == "pow" and tree.args[1].text not in ("2", "T") and tree.args[1].op != "neg"
                    )
                    found |= {f"{tree.args[0].text}^"} if is_a_count and not named.chains[0].signs else set()
    return found


def _arrays_in(sides: list[Node]) -> frozenset[str]:
    return frozenset(Arrays([Relation("le", side, ZERO) for side in dict.fromkeys(sides)], Declared()).stems)
