"""What the field's words and signs usually say: smooth, Lipschitz, a minimiser, a subgradient.

A text may mean something else by them, so a step that uses one is conditional on the usual meaning.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from proofbook.documents import lexicon
from proofbook.documents.formulas.chains import Chain
from proofbook.documents.formulas.cursor import Usage
from proofbook.documents.formulas.events import whole_space
from proofbook.documents.formulas.nodes import (
    ONE,
    ZERO,
    Node,
    Relation,
    bound_in,
    flattened,
    head_of,
    indices,
    is_capital,
    key_of,
    mentions,
    node,
    plain_name,
    replaced,
    symbol,
    walk,
)
from proofbook.documents.formulas.relations import COMPARISONS, read_side, relations_in, relations_of
from proofbook.documents.formulas.tidy import tidy
from proofbook.documents.scopes.descriptions import Description, is_typed_function, subjects_of
from proofbook.documents.scopes.links import Link
from proofbook.documents.scopes.sentences import CLAIMS, Item, Mention, Sentence
from proofbook.documents.scopes.traits import Trait
from proofbook.documents.source.tokens import SourceToken, Unread, split, tokens_of

POINTS = tuple(symbol(f"{letter}@") for letter in "xyz")
_TANGENT, _CURVATURE = r"f(x) + \langle \nabla f(x), y - x \rangle", r"\frac{c}{2} \|y - x\|^2"
_PARABOLA = f"{_TANGENT} + {_CURVATURE}"
_SMOOTH = (
    rf"f(y) \le {_PARABOLA}",
    *[rf"\|\nabla f(y) - \nabla f(x)\|{dual} \le c \|y - x\|" for dual in ("", "_*")],
    rf"f(y) \ge {_TANGENT} - {_CURVATURE}",
)
_REGULARITIES = {
    "smooth": (*_SMOOTH, "c > 0"),
    "strongly convex": (rf"f(y) \ge {_PARABOLA}", "c > 0"),
    "lipschitz": (r"|f(y) - f(x)| \le c \|y - x\|", r"\|\nabla f(x)\| \le c", "c > 0"),
}
_WEAKER = ("locally", "piecewise", "coordinatewise", "wise", "sided", "restricted", "relatively")
_MATRICES = {
    **dict.fromkeys(("skewsymmetric", "antisymmetric"), (r"A^\top = -A",)),
    **dict.fromkeys(("idempotent", "projection"), ("A A = A",)),
    "orthogonal projection": ("A A = A", r"A^\top = A"),
    **dict.fromkeys(("orthogonal", "orthonormal"), (r"A^\top A = I",)),
}
_DISTANCE = (
    *[rf"f(x, z) \le f({a}) + f({b})" for a in ("x, y", "y, x") for b in ("y, z", "z, y")],
    "f(x, y) = f(y, x)",
    "f(x, x) = 0",
    r"f(x, y) \ge 0",
)
_FUNCTIONS = {
    "metric": _DISTANCE,
    "sigmoid": (r"f(x) = \frac{1}{1 + e^{-x}}",),
    "relu": (r"f(x) = \max(x, 0)",),
}
_MARTINGALES = {"martingale": "=", "supermartingale": r"\le", "submartingale": r"\ge"}
_SUBGRADIENT = r"f(y) \ge f(p) + \langle g, y - p \rangle"
_MINIMISERS = frozenset(("minimizer", "minimiser", "minimizes", "minimises", "minimum"))
_MAXIMISERS = frozenset(("maximizer", "maximiser", "maximizes", "maximises"))
IN_THE_SET = "and the points that it is compared with lie in its set"


class Meaning(NamedTuple):
    """The relations hold at all `POINTS`, if what `condition` says is so."""

    condition: str
    relations: tuple[Relation, ...]
    token: SourceToken
    unless: tuple[tuple[str, Trait], ...] = ()  # the keys of symbols, and the traits that rule it out


@cache
def parsed(law: str) -> Relation:
    """A law in LaTeX, in which f is a function."""
    return relations_in(tokens_of(law), Usage(functions={"f"}))[0]


def filled(tree: Node, values: Mapping[Node, Node]) -> Node:
    """Unlike `replaced`, it also renames a function."""
    if tree in values or tree.op == "opaque":
        return values.get(tree, tree)
    return tree._replace(args=tuple(filled(arg, values) for arg in tree.args))


def laws_of(*laws: str, **values: Node) -> tuple[Relation, ...]:
    """With `values` for their letters, and the `POINTS` for x, y and z."""
    known = {symbol(point.text[0]): point for point in POINTS} | {symbol(x): v for x, v in values.items()}
    relations = map(parsed, laws)
    return tuple(Relation(r.op, *[flattened(filled(side, known)) for side in r.sides]) for r in relations)


def _regularity(after: list[Item], before: Sequence[Item] = ()) -> str:
    words = [item for item in after[:3] if item != "continuous"]
    near = {word.rstrip("s") for word in (*before[-5:], *words[1:2]) if isinstance(word, str)}
    if words[:1] == ["lipschitz"] and near & {"hessian", "second", "jacobian"}:
        return ""
    if words[:1] == ["lipschitz"] and (near & {"gradient", "derivative"} or words[1:2] == ["smooth"]):
        return "smooth"
    if words[:2] == ["strongly", "convex"]:
        return "strongly convex"
    return str(words[0]) if words[:1] in (["smooth"], ["lipschitz"]) else ""


def _functions_in(item: Item, usage: Usage) -> list[Node]:
    """The functions that a formula names. A gradient is given as such."""
    if not isinstance(item, Mention) or item.formula.displayed:
        return []
    tokens = tidy(item.formula.tokens)
    if tokens[:1] and tokens[0].text == r"\nabla":
        with suppress(Unread):
            named = head_of(read_side(tokens[1:], Usage()))
            return [node("gradient", named)] if named.op == "sym" else []
    heads = map(head_of, subjects_of(item))
    return [head for head in heads if key_of(head) in usage.applied | usage.functions]


def _owners(items: list[Item], place: int, usage: Usage) -> list[Node]:
    """The function that follows the word "function", the subject of "is", or else the last that was named."""
    ahead = zip(items[place:], items[place + 1 : place + 7], strict=False)
    named = [item for before, item in ahead if before == "function"]
    others = [item for at, item in enumerate(items[:place]) if not _regularity(items[at + 1 :])]
    last = next((at for at in range(place - 1, -1, -1) if isinstance(items[at], Mention)), place)
    subject = items[last]
    if isinstance(subject, Mention) and last < place and items[last + 1] in ("is", "be") and not named:
        return _functions_in(subject, usage) or [x for x in subjects_of(subject) if x.op == "sym"]
    owner = next((item for item in (*named, *others[::-1]) if _functions_in(item, usage)), None)
    if owner is None:
        return []
    # "f and g are L-smooth"
    at = items.index(owner)
    is_listed = at > 1 and items[at - 1] == "and" and items[at + 1 : at + 2] == ["are"]
    return [*_functions_in(owner, usage), *(_functions_in(items[at - 2], usage) if is_listed else ())]


def in_words(sentence: Sentence, usage: Usage, is_stated: bool) -> Iterator[Meaning]:
    """As in "f is L-smooth", and "let p be a minimiser of f". What a theorem concludes gives nothing."""
    items = sentence.items
    if not lexicon.WITHHOLDING.isdisjoint(sentence.words) or "or" in sentence.words:
        return
    for place, item in enumerate(items):
        if not isinstance(item, Mention) or (
            is_stated and item.mood == CLAIMS and item.cue not in ("", "since")
        ):
            continue
        subjects, token = subjects_of(item), item.formula.tokens[0]
        yield from _independent_of(subjects, items[place + 1 : place + 6], token)
        if len(subjects) != 1 or subjects[0].op != "sym":
            continue
        yield from _regular(*_with_the_constant_first(items, place), subjects[0], usage, token)
        yield from _optimum(subjects[0], items[place + 1 : place + 8], usage, token)


def _with_the_constant_first(items: list[Item], place: int) -> tuple[list[Item], int]:
    """ "Smooth with constant L" is put as "L-smooth". The place is that of the constant."""
    end = place - next((n for n in range(2, min(place, 4) + 1) if items[place - n] == "with"), 0)
    if end == place or items[place - 1] not in ("constant", "parameter", "modulus"):
        return items, place
    start = next((at for at in range(max(end - 3, 0), end) if _regularity(items[at:end])), None)
    if start is None or items[start - 1] in _WEAKER:
        return items, place
    return [*items[:start], items[place], *items[start:end]], start


def _regular(items: list[Item], place: int, c: Node, usage: Usage, token: SourceToken) -> Iterator[Meaning]:
    """As in "f is L-smooth", where the constant stands at `place`."""
    kind = _regularity(items[place + 1 :], items[:place])
    for owner in _owners(items, place, usage) if kind else ():
        if owner.op == "sym" or kind == "lipschitz" or items[place + 1] == "lipschitz":
            meant, function = (kind, owner) if owner.op == "sym" else ("smooth", owner.args[0])
            relations = laws_of(*_REGULARITIES[meant], f=function, c=c)
            yield Meaning(
                f"{plain_name(function)} is {meant}, and that has its usual meaning", relations, token
            )


def _independent_of(subjects: Sequence[Node], after: list[Item], token: SourceToken) -> Iterator[Meaning]:
    """As in "X is independent of Y". That is also said of constants, of which the equation holds too."""
    words = [item for item in after if item not in (*lexicon.LINKING, "random", "variable")]
    if words[:2] in (["independent", "of"], ["uncorrelated", "with"]) and isinstance(
        other := [*words, ""][2], Mention
    ):
        pairs = product(subjects, subjects_of(other))
        yield from (_uncorrelated(x, y, token) for x, y in pairs if is_capital(x) and is_capital(y))


def _optimum(point: Node, after: list[Item], usage: Usage, token: SourceToken) -> Iterator[Meaning]:
    words = [item for item in after if isinstance(item, str)]
    named = next((item for item in after if isinstance(item, Mention)), None)
    said = set(after[: after.index(named)]) if named else set()
    if named is None or "local" in words or not said & (_MINIMISERS | _MAXIMISERS) or said & {"value", ","}:
        return
    if "minimum" in said and "point" not in said and "global" not in said:
        return  # It may be the least value.
    for function in [f for f in _functions_in(named, usage) if f.op == "sym"][:1]:
        law = r"f(p) \le f(x)" if said & _MINIMISERS else r"f(p) \ge f(x)"
        yield Meaning(
            f"{plain_name(point)} is an optimum, {IN_THE_SET}", laws_of(law, f=function, p=point), token
        )
        ways = zip(("x - p", "p - x"), (r"\ge", r"\le")[:: 1 if said & _MINIMISERS else -1], strict=True)
        slopes = [rf"\langle \nabla f(p), {way} \rangle {sign} 0" for way, sign in ways]
        condition = f"{plain_name(point)} is an optimum over a convex set, {IN_THE_SET}"
        yield Meaning(condition, laws_of(*slopes, f=function, p=point), token)


def _uncorrelated(x: Node, y: Node, token: SourceToken) -> Meaning:
    laws = laws_of(r"\mathbb{E}[u v] = \mathbb{E}[u] \mathbb{E}[v]", u=x, v=y)
    return Meaning(f"{plain_name(x)} and {plain_name(y)} are uncorrelated", laws, token)


def _of_a_martingale(term: Node, kind: str, token: SourceToken) -> Meaning:
    (t,), law = indices(term), rf"\mathbb{{E}}[v] {_MARTINGALES[kind]} \mathbb{{E}}[w]"
    relations = laws_of(law, v=term, w=replaced(term, {t: ZERO}))
    return Meaning(f"{plain_name(term)} is a {kind}, from time 0", relations, token)


def of_description(said: Description, usage: Usage, sentence: Sentence) -> Iterator[Meaning]:
    """Of a unit vector, some kinds of matrix and a probability measure."""
    token, words = said.mention.formula.tokens[0], said.unknown.split()
    if words[:1] == ["unit"] and ("vector" in said.kinds or words[1:2] in (["norm"], ["length"])):
        for x in said.subjects if said.is_assumed else ():
            yield Meaning(f"{plain_name(x)} has length 1", laws_of(r"\|v\| = 1", v=x), token)
    # Matrices that are orthogonal to each other, and a random projection, are other things.
    is_plain = {"mutually", "pairwise", "other", "random"}.isdisjoint(sentence.words)
    is_plain &= ("orthogonal", "to") not in pairwise(sentence.words)
    is_lone = len(said.subjects) == 1 and is_capital(said.subjects[0]) and not said.subjects[0].args
    is_a_matrix = "matrix" in said.kinds or (is_lone and words == ["orthogonal"] and not said.kinds)
    for x in said.subjects if said.is_assumed and is_a_matrix and words and is_plain else ():
        if kind := next((kind for kind in (" ".join(words[:2]), *words[:1]) if kind in _MATRICES), ""):
            yield Meaning(
                f"{plain_name(x)} is {kind}, in the usual sense", laws_of(*_MATRICES[kind], A=x), token
            )
    for x in said.subjects if said.is_assumed and not said.is_object and len(words) == 1 else ():
        if words[0] in _FUNCTIONS and key_of(x) in usage.applied | usage.functions:
            laws = laws_of(*_FUNCTIONS[words[0]], f=x)
            yield Meaning(f"{plain_name(x)} is a {words[0]}, in the usual sense", laws, token)
    for x in (
        said.subjects
        if said.is_assumed and words and words[0] in _MARTINGALES and words[1:2] in ([], ["respect"])
        else ()
    ):
        if [script.op for script in x.args] == ["lower"] and [i.op for i in indices(x)] == ["sym"]:
            yield _of_a_martingale(x, words[0], token)
    for x in (
        said.subjects if words[:1] in (["binary"], ["boolean"]) and set(said.kinds) <= {"random"} else ()
    ):
        yield Meaning(f"{plain_name(x)} is 0 or 1", laws_of("v^2 = v", v=x), token)
    for x, y in [said.subjects] if words[:1] == ["uncorrelated"] and len(said.subjects) == 2 else ():
        yield _uncorrelated(x, y, token)
    for x in said.subjects if "integer" in said.kinds and words in (["even"], ["odd"]) else ():
        law = rf"2 \lfloor n/2 \rfloor = n - {int(words[0] == 'odd')}"
        yield Meaning(f"{plain_name(x)} is {words[0]}", laws_of(law, n=x), token)
    if said.is_of_measures and "probability" in said.unknown.split()[:2]:
        for x in [x for x in said.subjects if x.text in usage.measures]:
            relations = (Relation("eq", whole_space(x), ONE),)
            yield Meaning(f"{x.text} has mass 1", relations, token)


def of_codomain(said: Description) -> Iterator[Relation]:
    """The bounds that `f: X \\times Y \\to [0, 1]` puts on f. Under a mean, f may stand with no argument."""
    if not is_typed_function(said.mention):
        return
    chain, value = said.mention.chains[-1], symbol("v")
    points = POINTS[: len(split(chain.sides[0], r"\cdot"))]
    member = Chain([tokens_of("v"), chain.sides[1]], [chain.signs[0].becomes(r"\in")])
    with suppress(Unread):
        for op, left, right in relations_of(member, Usage()) if chain.signs[0].text == r"\to" else ():
            for f in said.subjects if op in COMPARISONS and left == value else ():
                yield Relation(op, Node("call", (f, *points), " ".join("," * (len(points) - 1))), right)
                yield Relation(op, f, right)


def of_link(link: Link) -> Iterator[Meaning]:
    """As in `p = argmin F`, `p \\in argmin F` and `g \\in \\partial f(p)`."""
    named, value = link.trees
    if link.sign.text == r"\perp" and named and value and not link.mention.is_denied:
        if is_capital(named) and is_capital(value) and "cal" not in named.text + value.text:
            yield _uncorrelated(named, value, link.sign)
        elif not any(map(is_capital, (named, value))):
            laws = laws_of(r"\langle u, v \rangle = 0", u=named, v=value)
            yield Meaning("⊥ marks orthogonal vectors", laws, link.sign)
    if named is None or value is None or link.is_denied or link.sign.text not in ("=", ":=", r"\in"):
        return
    if value.op == "operator" and value.text in ("argmin", "argmax") and value.args[1].op != "operator":
        yield from _of_an_optimum(named, value, link.sign)
    is_subdifferential = head_of(value).text == "partial@@" and len(value.args) == 2
    applied = value.args[-1] if is_subdifferential and link.sign.text == r"\in" else None
    if applied and applied.op == "call" and len(applied.args) == 2:
        relations = laws_of(_SUBGRADIENT, f=applied.args[0], p=applied.args[1], g=named)
        yield Meaning("∂ is the subdifferential", relations, link.sign)


def _of_an_optimum(point: Node, operator: Node, token: SourceToken) -> Iterator[Meaning]:
    variable, body, where = operator.args
    if point.op != "sym" or not mentions(body, variable) or hides(body, variable):
        return
    best, other = (flattened(replaced(body, {variable: x})) for x in (point, POINTS[0]))
    extreme = Node("total", (variable, body, where), operator.text[3:])
    relations = (
        Relation("le" if operator.text == "argmin" else "ge", best, other),
        Relation("eq", extreme, best),
    )
    yield Meaning(f"the {operator.text} is attained, {IN_THE_SET}", relations, token)


def hides(body: Node, variable: Node) -> bool:
    """Whether the body may depend on the variable in a way that does not show, as p_i does on p."""
    parts = list(walk(body, scripts=True))
    kin = [part for part in parts if part.op == "sym" and part.text == variable.text and part != variable]
    is_unparsed = any(part.op in ("opaque", "label") and variable in part.args for part in parts)
    # Beside x, an x_t whose index is free is a fixed point.
    return is_unparsed or any(mentions(x, i) for x in kin for i in bound_in(body))
