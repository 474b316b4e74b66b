"""What a text says of a random variable's distribution, in words or after a ∼: its range and its moments."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from proofbook.documents import lexicon
from proofbook.documents.formulas.cursor import Usage, enclosed
from proofbook.documents.formulas.declarations import RANDOM_KINDS
from proofbook.documents.formulas.nodes import ONE, ZERO, Node, is_bold, is_capital, node, plain_name, symbols
from proofbook.documents.formulas.relations import read_side
from proofbook.documents.formulas.symbols import symbols_in
from proofbook.documents.scopes.descriptions import Description, subjects_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.meanings import Meaning, laws_of
from proofbook.documents.scopes.sentences import Item, Mention, Sentence
from proofbook.documents.source.events import Event
from proofbook.documents.source.tokens import SourceToken, Unread, outermost, spell, split


def _generating(operand: str, rest: str) -> tuple[str, str]:
    return rf"\mathbb{{E}}[e^{{x {operand}}}] {rest}", rf"\mathbb{{E}}[\exp(x {operand})] {rest}"


# X is the variable, and a and b are the parameters in their order.
_MEAN, _VARIANCE = r"\mathbb{E}[X] = a", r"\mathrm{Var}(X) = b"
_RANGE = (r"X \ge a", r"X \le b")
_SUB_GAUSSIAN = r"\le \exp(x^2 b / 2)"
_RADEMACHER = (r"\mathbb{E}[X] = 0", "X^2 = 1", *_generating("X", r"= \cosh(x)"))
_BINOMIAL = (r"\mathbb{E}[X] = a b", r"\mathrm{Var}(X) = a b \cdot (1 - b)", r"X \ge 0", r"X \le a")
_BERNOULLI = (r"\mathbb{P}(X = 1) = a", _MEAN, "X^2 = X", *_generating("X", "= 1 - a + a e^x"))
_UNIFORM = (r"\mathbb{E}[X] = (a + b)/2", r"\mathrm{Var}(X) = (b - a)^2/12", *_RANGE)
_NAMED = {
    ("N|Norm(al)?", 2): (_MEAN, _VARIANCE, *_generating("X", r"= \exp(x a + x^2 b / 2)")),
    ("Ber(n|noulli)?", 1): _BERNOULLI,
    ("Bin(om|omial)?", 2): _BINOMIAL,
    ("Poi(s|ss|sson)?", 1): (_MEAN, r"\mathrm{Var}(X) = a", r"X \ge 0"),
    ("U|Unif(orm)?", 2): _UNIFORM,
}
_NUMBERS = {"zero": ZERO, "0": ZERO, "one": ONE, "1": ONE, "unit": ONE}
_HAVING = ("with", "has", "have", "and", "common", "of")
# With one of these, a moment may be of something else than the variable itself.
_INDIRECT = lexicon.WITHHOLDING | {"or", "given", "whose", "under"}
_CLAUSE_ENDS = ("let", "then", "where", ";")
_COLLECTIONS = ("sequence", "family", "collection", "sample", "pair", "each")
_GAUSSIAN, _CENTRED = ("normal", "gaussian"), ("centered", "centred")


def _term(tokens: list[SourceToken]) -> Node | None:
    with suppress(Unread):
        return read_side(tokens, Usage())
    return None


def _value(item: Item | None) -> Node | None:
    """A number in words, or the first side of a formula."""
    if isinstance(item, Mention):
        return _term(item.chains[0].sides[0]) if len(item.chains) == 1 else None
    return _NUMBERS.get(item) if isinstance(item, str) else None


def _is_plain(items: Sequence[Item]) -> bool:
    """Whether no words may make a law or a moment one of something else, or of some cases alone."""
    words = [item for item in items if isinstance(item, str)]
    nouns = [before for before, word in pairwise(items) if word == "of"]
    is_known = all(lexicon.is_known(word) or word in lexicon.OF_LAWS for word in words)
    return is_known and _INDIRECT.isdisjoint(words) and all(noun in _COLLECTIONS for noun in nouns)


def _clause_of(mention: Mention, items: Sequence[Item], ends: Collection[Item]) -> Sequence[Item]:
    place = items.index(mention)
    marks = [at for at, item in enumerate(items) if item in ends and at != place]
    start = max((at + 1 for at in marks if at < place), default=0)
    return items[start : min((at for at in marks if at > place), default=len(items))]


def drawn_in(contents: Sequence[Sentence | Event]) -> frozenset[str]:
    """The letters to which some ∼ gives a distribution."""
    mentions = [mention for item in contents if isinstance(item, Sentence) for mention in item.mentions]
    chains = [c for mention in mentions for c in mention.chains if c.signs and c.signs[0].text == r"\sim"]
    return frozenset(
        x.text for c in chains for side in (*c.subjects, c.sides[0]) for x in symbols_in(side)[:1]
    )


def _stands_alone(link: Link, sentence: Sentence) -> bool:
    """Whether nothing qualifies the law: no case, no words or range after it, and no second law."""
    ends = [x for x in sentence.mentions if any(s.text == r"\sim" for c in x.chains for s in c.signs)]
    own = _clause_of(link.mention, sentence.items, [*ends, *_CLAUSE_ENDS])
    after = own[own.index(link.mention) + 1 :]
    has_rival = any(x is not link.mention and subjects_of(x) == subjects_of(link.mention) for x in ends)
    is_a_case = not {"under", "given", *lexicon.IF, *lexicon.ELSEWISE}.isdisjoint(sentence.words)
    return _is_plain(after) and not ({"in", "on", "integer"} & {*after} or has_rival or is_a_case)


def of_distribution(link: Link, sentence: Sentence, drawn: Collection[str]) -> Iterator[Meaning]:
    """As in X ∼ N(m, s^2). A bare second parameter of N may be a deviation or a precision."""
    named, tokens = subjects_of(link.mention) or link.trees[:1], link.sides[1]
    start = next((place for place, token in enumerate(tokens) if token.text in ("(", "[")), 0)
    inside = enclosed(tokens[start:], "(", "[")
    if link.sign.text != r"\sim" or link.is_denied or link.place or not inside:
        return
    name = re.sub(r"\\(math[a-z]+|text[a-z]*|operatorname|cal|rm|sf)|[{} ]", "", spell(tokens[:start]))
    values = [value for part in split(inside, ",") if (value := _term(part))]
    if len(values) != 1 + sum(token.text in (",", ";", "|", r"\mid") for _, token in outermost(inside)):
        return
    # With a random parameter, the law is a conditional one.
    if any(x.text in drawn for x in symbols(*values)) or not _stands_alone(link, sentence):
        return
    for (pattern, count), laws in _NAMED.items():
        if re.fullmatch(pattern, name) and len(values) == count:
            spread = values[-1]
            if name[0] == "N" and spread.op == "sym" and not (is_capital(spread) or is_bold(spread)):
                laws = laws[:1]
            for x in [x for x in named if x and x.op == "sym"]:
                relations = laws_of(*laws, X=x, a=values[0], b=values[-1])
                yield Meaning(f"{name} is the usual distribution of that name", relations, link.sign)


def _moment(items: Sequence[Item], names: tuple[str, ...]) -> Node | None:
    """The m of "with mean m", or the 0 of "zero mean"."""
    for before, word, after, beyond in zip(*[[None, *items, None, None][n:] for n in range(4)], strict=False):
        if word in names and before in ("zero", "unit"):
            return _value(before)
        if word in names and (before in _HAVING or after == "zero"):
            return _value(beyond if after in ("matrix", "vector") else after)
    return None


def _is_random(said: Description, words: Sequence[str]) -> bool:
    is_named = not {"rademacher", *_GAUSSIAN}.isdisjoint(said.unknown.split()) and "variable" in words
    return is_named or not set(said.kinds).isdisjoint(RANDOM_KINDS)


def of_moments(sentence: Sentence, descriptions: list[Description]) -> Iterator[Meaning]:
    """As in "random variables in [0, 1] with mean m", in a sentence that has no others."""
    items, words = sentence.items, sentence.words
    found = [said for said in descriptions if _is_random(said, words)]
    if len(found) != 1 or not found[0].is_assumed or not _INDIRECT.isdisjoint(words):
        return
    said = found[0]
    others = [x.mention for x in descriptions if x.kinds and x is not said]
    own = _clause_of(said.mention, items, [*_CLAUSE_ENDS, *others])
    for laws, a, b, words_for_it in _laws_in(own) if _is_plain(own) else ():
        for x in said.subjects:
            relations = laws_of(*laws, X=x, a=a, b=b)
            yield Meaning(f"{plain_name(x)} {words_for_it}", relations, said.mention.formula.tokens[0])


def _laws_in(items: Sequence[Item]) -> Iterator[tuple[tuple[str, ...], Node, Node, str]]:
    pairs = list(zip(items, items[1:], strict=False))
    is_standard = any(first == "standard" and second in _GAUSSIAN for first, second in pairs)
    is_shifted = any(first in _CENTRED and second in ("at", "on") for first, second in pairs)
    is_centred = is_standard or (not is_shifted and any(word in items for word in _CENTRED))
    mean = ZERO if is_centred else _moment(items, ("mean", "expectation"))
    variance = _moment(items, ("variance", "covariance") if "vector" in items else ("variance",))
    variance = variance or (ONE if is_standard and "vector" not in items else None)
    if mean:
        yield (_MEAN,), mean, ZERO, "has the mean that the words give it"
    if variance and "most" not in items:
        yield (_VARIANCE,), ZERO, variance, "has the variance that the words give it"
    if "rademacher" in items and "vector" not in items:
        yield _RADEMACHER, ZERO, ZERO, "is -1 or 1, with equal probability"
    for place, (first, second) in enumerate(pairs):
        is_of_a_moment = any(word in ("mean", "variance") for word in items[max(0, place - 2) : place])
        sides = second.chains[0].sides if isinstance(second, Mention) and len(second.chains) == 1 else []
        ends = split(enclosed(sides[0], "[", "(") or [], ",") if first == "in" and len(sides) == 1 else []
        if len(ends) == 2 and not is_of_a_moment and (low := _term(ends[0])) and (high := _term(ends[1])):
            yield _RANGE, low, high, "lies in that interval"
        if second in ("sub", "subgaussian") and "exponential" not in items and (size := _value(first)):
            proxy = size if size.op == "pow" else node("pow", size, Node("num", (), "2"))
            laws = _generating("X" if mean in (None, ZERO) else r"\cdot (X - a)", _SUB_GAUSSIAN)
            centre = "is centred and" if mean is None else "is"
            yield laws, mean or ZERO, proxy, f"{centre} sub-Gaussian, as a Gaussian of that size is"
